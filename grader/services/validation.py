"""Validates what loading does not: a sheet's solutions, its rendering, its variants and its `tests`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction

from grader.api import Block, Finding, TextTree, Undecided, listing, quote_input, show_number
from grader.grading.exercise import SheetTestCase
from grader.grading.instance import ExerciseInstance, NoSolutionError
from grader.grading.results import GradedExercise
from grader.parsing.nodes import text_tree_to_node
from grader.parsing.yaml_text.writer import to_text_tree
from grader.render.text import render_text
from grader.services.markdown_validation import validate_markdown
from grader.sheets.loading import parse_sheet_nodes
from grader.sheets.schemas import build_sheet_schema, find_schema_violations
from grader.sheets.sheet import Sheet
from grader.storage.errors import SheetError
lazy from grader.render.html import render_blocks_html

SAMPLE_STUDENTS = [f"sample-{number}" for number in range(1, 11)]
_SCORE_TOLERANCE = Fraction(1, 200)
"""Lets a test give a score such as 2/3 to two decimals."""


def validate_problems(sheet: Sheet, students: Sequence[str] = ()) -> Iterator[Finding]:
    """Yield an error for each problem that cannot be generated, solved or rendered, and for invalid Markdown.

    `students` defaults to those with issued problems, or else to `SAMPLE_STUDENTS`.
    """
    yield from validate_markdown(sheet)
    for instance in sheet.fixed_instances.values():
        if error := _find_error(instance):
            yield Finding("unsolved", f"{instance.id}: {error}", line=instance.exercise.line)
    if not sheet.has_variants:
        return
    try:
        for student in students or sheet.variant_store.students or SAMPLE_STUDENTS:
            for instance in sheet.get_variant(student).instances.values():
                if error := _find_error(instance):
                    message = f"{instance.id} (the variant of {quote_input(student)}): {error}"
                    yield Finding("unsolved", message, line=instance.exercise.line)
    except SheetError as sheet_error:
        yield from sheet_error.findings


def _find_error(instance: ExerciseInstance) -> str | None:
    try:
        # Loading does not verify issued problems, because they can no longer change.
        if instance.exercise.problem is None:
            for finding in instance.kind.verify(instance.problem):
                return finding.message
        result = instance.grade_node(text_tree_to_node(instance.solution, 1))
        return find_rendering_error(instance, result) or _find_unused_weights(instance, result)
    except NoSolutionError as error:
        return str(error)
    except Undecided as limit:
        return f"The problem is too large: {limit}."
    except Exception as error:
        return f"The plugin failed: {error!r}"


def find_rendering_error(instance: ExerciseInstance, solution_result: GradedExercise) -> str | None:
    """Return why a block of `instance` cannot be rendered as text or HTML, or None if all can."""
    blocks_by_method: dict[str, Sequence[Block]] = {
        "describe": instance.description,
        "explain": instance.worked_solution,
        "sketch": instance.sketch_answer(solution_result.answer.value) if solution_result.answer else (),
    }
    for method, blocks in blocks_by_method.items():
        try:
            render_text(blocks)
            render_blocks_html(blocks)
        except Exception as error:
            return f"`{method}` of `{instance.kind.name}` returned a block that cannot be rendered: {error!r}"
    return None


def _find_unused_weights(instance: ExerciseInstance, result: GradedExercise) -> str | None:
    rubric = instance.exercise.rubric
    unused = [name for name, weight in rubric.items() if weight != 1 and name not in result.criteria]
    if unused and instance.kind.criteria:
        return f"The rubric weighs {listing(map(quote_input, unused))}, which this exercise does not ask for."
    return None


def find_most_rejecting_part(sheet: Sheet, students: Sequence[str] = ()) -> str | None:
    """Return the id of the part that rejects the most draws of its group, or None if none rejects any."""
    if not any(exercise.shared_from or exercise.references for exercise in sheet.generated_exercises):
        return None
    rejections = sum(
        (sheet.get_variant(student).rejections for student in students or SAMPLE_STUDENTS), Counter[str]()
    )
    return max(rejections, key=rejections.__getitem__, default=None)


def get_test_name(index: int, test: SheetTestCase) -> str:
    """Return the name of the exercise's test at the zero-based `index`."""
    return test.name or f"test {index + 1}"


def validate_test_cases(sheet: Sheet) -> Iterator[Finding]:
    """Yield an error for each entry of `tests` whose answer does not get the expected result."""
    for instance in sheet.fixed_instances.values():
        for index, test in enumerate(instance.exercise.tests):
            if mismatch := describe_test_mismatch(test, instance.grade_test(test)):
                message = f"{instance.id}: {quote_input(get_test_name(index, test))} {mismatch}"
                yield Finding("test", message, line=test.answer.line)


def describe_test_mismatch(test: SheetTestCase, result: GradedExercise) -> str | None:
    """Return how `result` differs from what `test` expects, or None if it does not."""
    findings = result.findings
    if test.statuses and result.status not in test.statuses:
        detail = " ".join([*(finding.message for finding in findings[:1]), result.error_detail])
        return f"is {result.status}, not {listing(test.statuses, 'or')}. {detail}".strip()
    if test.score is not None and (result.score is None or abs(result.score - test.score) > _SCORE_TOLERANCE):
        actual = "no score" if result.score is None else f"the score {show_number(result.score)}"
        return f"has {actual}, not {show_number(test.score)}."
    codes = [finding.code for finding in findings]
    if test.code and test.code not in codes:
        actual = listing(map(quote_input, codes)) or "none"
        return f"has no finding with the code {quote_input(test.code)}, only {actual}."
    witnesses = [to_text_tree(finding.witness) for finding in findings if finding.witness]
    if test.witness and not any(_matches_witness(test, witness) for witness in witnesses):
        return f"has no witness with {test.witness}, only {witnesses}."
    return None


def _matches_witness(test: SheetTestCase, witness: TextTree) -> bool:
    return isinstance(witness, dict) and all(witness.get(key) == value for key, value in test.witness.items())


def collect_warnings(sheet: Sheet) -> Iterator[Finding]:
    """Yield schema violations and ignored edits, neither of which makes `sheet` unusable."""
    kinds = {exercise.kind.name: exercise.kind for exercise in sheet.exercises}
    schema = build_sheet_schema(list(kinds.values()))
    yield from find_schema_violations(schema, parse_sheet_nodes(sheet.source, sheet.path))
    yield from sheet.find_ignored_edits()
