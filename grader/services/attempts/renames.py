"""Finds stored answers that a renamed exercise or sheet would lose."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from grader.api import listing, quote_input
from grader.parsing.nodes import TextTree, find_child, node_to_text_tree
from grader.sheets.loading import load_sheet, parse_sheet_nodes
from grader.sheets.sheet import Sheet
from grader.sheets.sidecars import has_sheet_named
from grader.storage.database import Database
from grader.storage.errors import InputFileError
from grader.storage.sqlite import make_database_error
from grader.storage.stored_answers import AnsweredProblem, list_answered_problems


def check_exercise_ids(database: Database, sheet: Sheet) -> None:
    """Raise `InputFileError` if there are answers under an exercise id that `sheet` does not account for."""
    stored_ids = {
        problem.exercise_id
        for problem in list_answered_problems(database)
        if problem.sheet_name in sheet.stored_names
    }
    check_stored_ids(database.path, sheet, stored_ids)


def check_stored_ids(database_path: Path, sheet: Sheet, stored_ids: Iterable[str]) -> None:
    """Raise `InputFileError` if `sheet` does not account for one of the exercise ids `stored_ids`."""
    messages = [
        f"There are answers or marks for the exercise {quote_input(stored_id)}, which {sheet.path.name} "
        f"does not have. If it was renamed, add `renamed: {{{_quote_id(stored_id)}: NEW_ID}}` to the sheet. "
        f"If it was withdrawn, add `withdrawn: [{_quote_id(stored_id)}]`."
        for stored_id in sorted(stored_ids)
        if sheet.resolve_exercise_id(stored_id) not in (None, *sheet.exercise_ids)
    ]
    if messages:
        raise make_database_error(database_path, *messages)


def check_sheet_name(database: Database, sheet: Sheet, served_sheets: Sequence[Sheet]) -> str:
    """Raise `InputFileError` if `sheet` has no answers, but its problems may have some under another name.

    One database holds the sheets of many weeks, so a name is suspect only if no sheet has it any more.
    Return a warning if only exercise ids match, and otherwise "".
    """
    problems = list_answered_problems(database)
    if any(problem.sheet_name in sheet.stored_names for problem in problems):
        return ""
    suspects = [
        problem
        for problem in problems
        if sheet.resolve_exercise_id(problem.exercise_id) in sheet.exercise_ids or _may_be_in(problem, sheet)
    ]
    names = {problem.sheet_name for problem in suspects}
    names -= {name for served_sheet in served_sheets for name in served_sheet.stored_names}
    if names:
        names -= set(_list_sheet_names({sheet.path.resolve().parent, database.path.resolve().parent}))
    if not names:
        return ""
    message = (
        f"There are no attempts at the sheet {quote_input(sheet.name)}, but there are at "
        f"{listing(map(quote_input, sorted(names)))}, for exercises that match it. "
        f"{describe_former_names(sheet, sorted(names))}"
    )
    if any(problem.sheet_name in names and _may_be_in(problem, sheet) for problem in suspects):
        raise make_database_error(database.path, f"{message} If it is a new sheet, pass `--new-sheet`.")
    return f"{database.path}: {message}"


def check_served_sources(database_path: Path, sheet: Sheet, source_by_name: Mapping[str, bytes]) -> None:
    """Raise `InputFileError` if a sheet that is gone has most of the exercises of `sheet`, word for word."""
    exercises = _list_exercise_trees(sheet.source, sheet.path)
    for name, source in source_by_name.items():
        if has_sheet_named(sheet.path.parent, name):
            continue
        former_exercises = _list_exercise_trees(source, database_path)
        if 2 * sum(exercise in former_exercises for exercise in exercises) > len(exercises):
            raise make_database_error(
                database_path,
                f"There are marks from the console for the sheet {quote_input(name)}, which has the "
                f"exercises of {quote_input(sheet.name)}. {describe_former_names(sheet, [name])} "
                "Otherwise move the database to another directory.",
            )


def _list_exercise_trees(source: bytes, path: Path) -> list[TextTree]:
    node = find_child(parse_sheet_nodes(source, path), "exercises")
    trees = node_to_text_tree(node) if node else []
    return trees if isinstance(trees, list) else [trees]


def describe_former_names(sheet: Sheet, names: Sequence[str]) -> str:
    """Return the advice for a `sheet` that may have had one of `names`."""
    former_id = _quote_id(names[0]) if len(names) == 1 else "OLD_ID"
    return f"If the sheet was renamed, add `former_ids: [{former_id}]` to {sheet.path.name}."


def _may_be_in(problem: AnsweredProblem, sheet: Sheet) -> bool:
    """Return True unless `problem` is known to differ from the problems of `sheet`."""
    if any(instance.problem_id == problem.problem_id for instance in sheet.fixed_instances.values()):
        return True
    exercise_id = sheet.resolve_exercise_id(problem.exercise_id)
    # The sheet's name seeds its generated problems, so renaming it may change them.
    is_comparable = problem.problem_id and exercise_id in sheet.fixed_instances
    return exercise_id in sheet.exercise_ids and not is_comparable


def _list_sheet_names(directories: set[Path]) -> Iterator[str]:
    for directory in directories:
        for path in (*directory.glob("*.yaml"), *directory.glob("*.yml")):
            with suppress(InputFileError):
                yield from load_sheet(path).stored_names


def _quote_id(stored_id: str) -> str:
    """Return `stored_id` as it can be pasted into a YAML list or mapping."""
    is_plain = stored_id.replace("-", "").replace("_", "").isalnum()
    return stored_id if is_plain else json.dumps(stored_id, ensure_ascii=False)
