"""perceptron/multiclass: the learning rule with one weight vector for each class."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import override

from grader.api import Block, Finding, Kind, Message, Number, Part, Record, Shape, Verdict
from grader.toolkit.tables import grading
from grader.toolkit.tables.calculation import Values
from grader.toolkit.tables.findings import Rows
from grader.toolkit.tables.follow_through import CheckedRow
from grader.toolkit.tables.points import narrow_to_integer
from grader_perceptron.kinds.multiclass_problem import GIVEN, MAX_CELLS, MulticlassProblem
from grader_perceptron.kinds.trace import TraceKind
from grader_perceptron.kinds.trace.answer_shape import TraceAnswer, estimate_row_count, select_parts
from grader_perceptron.kinds.trace.grading import check_update_count
from grader_perceptron.messages import multiclass as messages
lazy from grader_perceptron.generators.multiclass import MulticlassGenerator
lazy from grader_perceptron.messages.trace.findings import COUNT_MISTAKES, report_few_updates

_TRACE_CODES = ("stopped-early", "too-few-updates", "wrong-final", "unsupported-updates", "wrong-updates")


class MulticlassKind(Kind[MulticlassProblem, TraceAnswer]):
    """Run the multiclass perceptron learning rule by hand.

    After a mistake, the weights of the right class gain ηx and those of the predicted class lose it. The
    table has the columns `example`, `sum(A)` for each class A, `output`, and `w0(A)`, `w1(A)`, … for each
    class. A dash or an empty cell is an unchanged weight.

    Each cell follows from the student's earlier cells. With N rows and U updates in the reference, a table
    earns 1 − errors / N, where an error is an invalid or a missing row. Unless it has only one wrong cell, it
    earns at most 2 · (its valid updates) / U, where an update of only one class counts half. `final` and
    `updates` may follow from a table that stops validly and is not capped. A number of updates below 7 counts
    as for perceptron/trace.

    Limit: the reference may have 300,000 cells.
    """

    name = "perceptron/multiclass"
    given = GIVEN
    example = """\
examples:
  - {name: a, x: [2, 0], class: A}
  - {name: b, x: [0, 2], class: B}
  - {name: c, x: [-2, -1], class: C}
ask: [table, final]
"""
    criteria = TraceKind.criteria
    codes = {
        **{code: meaning for code, meaning in grading.CODES.items() if code != "unsupported-cells"},
        **messages.CODES,
        **{code: TraceKind.codes[code] for code in _TRACE_CODES},
    }

    @property
    @override
    def generator(self) -> MulticlassGenerator:
        return MulticlassGenerator()

    @override
    def verify(self, problem: MulticlassProblem) -> Iterator[Finding]:
        if len(problem.rule.classes) < 2:
            yield Finding("one-class", "Give examples of at least two classes.", ("examples",))
        elif problem.shape.find_confusable_columns():
            yield Finding("repeated-name", "Two classes differ only in letter case or markup.", ("examples",))
        elif not problem.is_finished(len(problem.reference), problem.end):
            message = (
                f"Learning repeats itself, or does not stop within the limit of {MAX_CELLS:,} cells. "
                "Use examples that are separable, or a `stop` such as {epochs: 2}."
            )
            yield Finding("never-stops", message, ("examples",))
        elif not problem.reference and "table" in problem.ask:
            yield Finding(
                "empty-trace",
                "The start weights make no mistake, so the table would have no row.",
                ("start",),
            )

    @override
    def describe(self, problem: MulticlassProblem) -> Sequence[Block]:
        return messages.describe_question(problem.rule, problem.inputs, problem, problem.ask)

    @override
    def answer_shape(self, problem: MulticlassProblem) -> Shape[TraceAnswer]:
        weights: Record[TraceAnswer] = Record(
            dict, **{f"w{index}": Number() for index in range(len(problem.inputs) + 1)}
        )
        final = dict.fromkeys(problem.rule.classes, weights.about(""))
        return select_parts(
            problem.ask, Part(problem.shape).about(messages.TABLE_DOC, label=Message("table")), final
        )

    @override
    def get_row_count(self, problem: MulticlassProblem) -> int:
        limits = {problem.rule.stop: problem.rule.stop_count}
        return estimate_row_count(len(problem.labels), limits.get("steps", 0), limits.get("epochs", 0))

    @override
    def solve(self, problem: MulticlassProblem) -> TraceAnswer:
        parts = {
            "table": problem.solve(),
            "final": problem.rule.name_weights(problem.end),
            "updates": problem.end["updates"],
        }
        return {name: parts[name] for name in problem.ask}

    @override
    def explain(self, problem: MulticlassProblem) -> Sequence[Block]:
        return messages.explain_learning(problem.rule, problem)

    @override
    def grade(self, problem: MulticlassProblem, answer: TraceAnswer) -> Verdict:
        criteria: dict[str, Fraction | int] = dict.fromkeys(problem.ask, 0)
        findings: list[Finding] = []
        ends = [problem.end]
        if (table := answer.get("table")) is not None:
            criteria["table"], findings, own_end = _grade_table(problem, table)
            ends += [own_end] if own_end else []
        if (final := answer.get("final")) is not None:
            errors = _check_final(problem, final, ends)
            criteria["final"] = int(not errors)
            findings += errors
        if (update_count := answer.get("updates")) is not None:
            errors = check_update_count(
                update_count, [end["updates"] for end in ends], criteria, COUNT_MISTAKES
            )
            criteria["updates"] = int(not errors)
            findings += errors
        return Verdict(criteria, findings)


def _grade_table(problem: MulticlassProblem, table: Rows) -> tuple[Fraction, list[Finding], Values | None]:
    """Return the credit, the findings, and the last row if `final` and `updates` may follow from it."""
    table = [
        [narrow_to_integer(value) if type(value) is Fraction else value for value in row] for row in table
    ]
    checked = grading.check_table(problem, table)
    rows, findings = [row for row in checked.rows if not row.is_surplus], list(checked.findings)
    row_count, update_count = len(problem.reference), problem.end["updates"]
    has_stopped = checked.end is not None and (
        problem.rule.stop_count > 0 or problem.rule.find_misclassified(checked.end) is None
    )
    error_count = sum(row.error_count for row in rows)
    if not has_stopped:
        error_count += max(checked.end is None, row_count - (rows[-1].state.row_count if rows else 0))
    credit = Fraction(max(0, row_count - error_count), row_count)
    class_counts = [_count_updated_classes(problem, row) for row in rows]
    has_one_wrong_cell = sum(len(row.errors) + row.missing_row_count for row in rows) == 1
    is_exempt = not findings or (has_one_wrong_cell and checked.end and checked.end["updates"])
    if not is_exempt and sum(class_counts) < credit * update_count:
        return (
            Fraction(sum(class_counts), update_count),
            [*findings, report_few_updates(class_counts.count(2))],
            None,
        )
    return credit, findings, checked.end if credit and (has_stopped or error_count == 1) else None


def _count_updated_classes(problem: MulticlassProblem, row: CheckedRow) -> int:
    """Return how many of the two classes of an update are valid, if the sums and the output are."""
    cells = problem.rule.weight_cells
    if row.state.exact["correct_count"] or any(cell.name not in cells for cell in row.errors):
        return 0
    return max(0, 2 - len({cells[cell.name][0] for cell in row.errors}))


def _check_final(
    problem: MulticlassProblem, final: Mapping[str, Mapping[str, Fraction]], ends: Sequence[Values]
) -> list[Finding]:
    rule = problem.rule
    written = {name: final[label][f"w{index}"] for name, (label, index) in rule.weight_cells.items()}
    for end in ends:
        wrong = [name for name, value in written.items() if not problem.accepts(name, value, end[name])]
        if not wrong:
            return []
    misclassified = None if problem.rule.stop_count else rule.find_misclassified(written)
    return [messages.report_wrong_final(rule, wrong[0], written, problem.end, misclassified)]
