"""Checks that a sheet's ids agree with each other and with the problems that were issued."""

from collections.abc import Collection, Iterator

from grader.api import Finding
from grader.sheets.sheet import Sheet
from grader.storage.variant_store import SUFFIX, list_variants_files
lazy from grader.sheets.sidecars import has_sheet_named


def find_inconsistencies(sheet: Sheet, reissued_ids: Collection[str]) -> Iterator[Finding]:
    """Yield the errors that prevent using `sheet`. The issued problems of `reissued_ids` are ignored."""
    yield from _find_renaming_errors(sheet)
    if sheet.settings.id:
        yield from _find_issue_conflicts(sheet, reissued_ids)
        yield from _find_orphaned_variants(sheet)
    elif sheet.has_variants:
        message = "With `generate` the sheet needs an `id`, on which each student's problem depends."
        yield Finding("missing-key", message, line=sheet.generated_exercises[0].line)


def _find_renaming_errors(sheet: Sheet) -> Iterator[Finding]:
    current_ids = set(map(str.casefold, sheet.exercise_ids))
    for old_id in (*sheet.settings.renamed, *sheet.settings.withdrawn):
        if old_id.casefold() in current_ids:
            message = f"`{old_id}` is listed as renamed or withdrawn, so no exercise can have that id."
            yield Finding("bad-id", message)
    for old_id, new_id in sheet.settings.renamed.items():
        if new_id.casefold() not in current_ids:
            message = f"`{old_id}` is renamed to `{new_id}`, which is not an exercise of this sheet."
            yield Finding("bad-id", message)


def _find_issue_conflicts(sheet: Sheet, reissued_ids: Collection[str]) -> Iterator[Finding]:
    issued_kinds: dict[str | None, set[str]] = {}
    for stored_id, kind_name in sorted(sheet.variant_store.kinds):
        issued_kinds.setdefault(sheet.resolve_exercise_id(stored_id), set()).add(kind_name)
    removed_ids = [old_id for old_id in issued_kinds if old_id and old_id not in sheet.exercise_ids]
    filename = sheet.variant_store.path.name
    for exercise in sheet.exercises:
        is_generated, kind_names = exercise.problem is None, issued_kinds.get(exercise.id, set())
        old_ids = [old_id for old_id in removed_ids if exercise.kind.name in issued_kinds[old_id]]
        if kind_names and not is_generated:
            message = (
                f"{filename} has generated `{min(kind_names)}` problems under this id. Restore `generate`, "
                f"or give this exercise another id and add `withdrawn: [{exercise.id}]` to the sheet."
            )
        elif (other_kinds := kind_names - {exercise.kind.name}) and exercise.id not in reissued_ids:
            message = (
                f"{filename} has `{min(other_kinds)}` problems under this id. Restore that `kind`, or run "
                f"`grader handout` with `--reissue {exercise.id}` and without --roster or --student."
            )
        elif is_generated and not kind_names and old_ids:
            message = (
                f"{filename} has problems of this kind for `{old_ids[0]}`, which is no longer in the sheet. "
                f"If it was renamed, add `renamed: {{{old_ids[0]}: {exercise.id}}}` to the sheet. "
                f"Otherwise add `withdrawn: [{old_ids[0]}]`."
            )
        else:
            continue
        yield Finding("variants", f"{exercise.id}: {message}", line=exercise.line)


def _find_orphaned_variants(sheet: Sheet) -> Iterator[Finding]:
    """Detect a sheet whose file and id were both renamed, which would otherwise get new problems."""
    if not sheet.has_variants or sheet.variant_store.kinds:
        return
    directory, kind_names = sheet.path.parent, {exercise.kind.name for exercise in sheet.generated_exercises}
    for path, record in list_variants_files(directory):
        names = (path.name.removesuffix(f".{SUFFIX}"), record.sheet)
        shares_kind = any(problem.kind in kind_names for problem in record.problems.values())
        if shares_kind and not any(has_sheet_named(directory, name) for name in names):
            message = (
                f"{path.name} has problems for the sheet `{record.sheet}`, which is not in this directory. "
                f"If this is that sheet, add `former_ids: [{record.sheet}]` to it. "
                "Otherwise move that file to another directory."
            )
            yield Finding("variants", message)
