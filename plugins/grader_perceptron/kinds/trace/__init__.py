"""perceptron/trace: the learning rule, worked by hand."""

from collections.abc import Iterator, Sequence
from typing import override

from grader.api import (
    Block,
    ExportedAnswer,
    Finding,
    Frame,
    Kind,
    Message,
    NetInputs,
    Shape,
    TraceEditor,
    Verdict,
)
from grader_perceptron.kinds.trace.answer_shape import TraceAnswer, estimate_row_count, make_answer_shape
from grader_perceptron.kinds.trace.grading import grade_answer
from grader_perceptron.kinds.trace.problem_shape import GIVEN
from grader_perceptron.kinds.trace.validation import validate_problem
from grader_perceptron.messages.trace import diagnosis
from grader_perceptron.messages.trace.question import describe_question
from grader_perceptron.solvers.trace.problem import TraceProblem
from grader_perceptron.solvers.trace.rows import DASH, convert_to_cells
lazy from grader.toolkit.boolean.messages import plot_editor_points
lazy from grader_perceptron.generators.trace import TraceGenerator
lazy from grader_perceptron.kinds.trace.export import export_weights
lazy from grader_perceptron.messages.trace.frames import generate_frames
lazy from grader_perceptron.messages.trace.notation import plot_weights
lazy from grader_perceptron.messages.trace.solution import explain_trace


class TraceKind(Kind[TraceProblem, TraceAnswer]):
    """Run the perceptron learning rule by hand, under the course's own conventions.

    Each row is checked from the student's own weights so far, and each cell from their own earlier cells, so
    one mistake costs one row. With N rows and U updates in the reference trace, a table earns
    1 − errors / N. An error is an invalid or a missing row. A table stops only on a final pass of valid
    rows; otherwise each row that it has fewer than the reference is an error. Rows that follow an error and
    show neither a sum, a later valid update nor a true stop are errors too. In a table without sums, valid
    updates do not help here once three rows, and a quarter of all, are invalid. A table with several errors,
    or without work of its own, earns at most 2 · (its valid updates) / U.

    Wrong weights are followed if one mistake explains them: one wrong weight, two swapped, an update that is
    missed, needless, reversed or of the wrong size, the wrong example, or outdated weights. Other weights
    end the follow-through, and the table then earns at most (its valid updates) / U. Under `lms` and
    `hebb` every step is an update, and all wrong weights are followed.

    A table that is right under another value of one of `update`, `at_zero`, `bias_input`, `mode`, `show`,
    `order` and `normalise` earns half, but `lms` and `hebb` never count as such a value. One that misuses the
    bias, the sign or the rate in the same way throughout loses one row. Valid rows after the stop, and rows
    that only show the start or the final weights, earn and cost nothing. A number of updates below 7 is easy
    to guess: where more is asked, it counts only beside right final weights or a table that earns half.

    Outputs and actions may be signs, or −1, 0 and 1. A dash, a ditto mark or an empty cell is an unchanged
    weight. Old and new weights may stand side by side, and a cell may show working, as in `0 + 1*1 = 1`.
    A number with no finite decimal expansion may be rounded or cut to two or more places, and a sum may be
    computed from such weights. Other rounding costs one row in all.

    Limits: the reference trace may have 50,000 rows and 200,000 steps (fewer with over ten weights), and an
    answer 100,000 rows. Under `lms` an exact weight may have about 400 digits, or 3,000 with a `tolerance`.
    """

    name = "perceptron/trace"
    given = GIVEN
    example = """\
examples:
  - {name: a, x: [1, 2], class: 1}
  - {name: b, x: [2, -1], class: -1}
  - {name: c, x: [-1, 0], class: 1}
start: {w0: 0, w1: 1, w2: -1}
update: sign
ask: [table, final]
"""
    criteria = {
        "table": Message("the share of the table that is valid"),
        "final": Message(
            "the final weights are the reference's, or follow from a table with credit and a valid stop"
        ),
        "updates": Message("the number of updates is the reference's, or follows from such a table"),
    }
    codes = {
        **diagnosis.CODES,
        "stopped-early": "the table ends before learning stops",
        "other-convention": "the table is right under another value of one setting",
        "too-few-updates": "the credit is capped, since few of the updates are valid",
        "wrong-final": "the final weights are not where learning stops",
        "unexplained-weights": "no single mistake explains some weights, which ends the follow-through",
        "unsupported-updates": "the number of updates is easy to guess, and no other part supports it",
        "wrong-updates": "the number of updates is wrong",
    }

    @property
    @override
    def generator(self) -> TraceGenerator:
        return TraceGenerator()

    @override
    def verify(self, problem: TraceProblem) -> Iterator[Finding]:
        return validate_problem(problem)

    @override
    def describe(self, problem: TraceProblem) -> Sequence[Block]:
        return describe_question(problem)

    @override
    def answer_shape(self, problem: TraceProblem) -> Shape[TraceAnswer]:
        return make_answer_shape(problem)

    @override
    def get_row_count(self, problem: TraceProblem) -> int:
        rule = problem.rule
        return estimate_row_count(len(rule.points), rule.max_steps, rule.max_epochs)

    @override
    def solve(self, problem: TraceProblem) -> TraceAnswer:
        end = problem.reference.end
        parts: TraceAnswer = {
            "final": problem.name_weights(problem.round_weights(end.weights)),
            "updates": end.update_count,
        }
        if "table" in problem.ask:
            rows = (convert_to_cells(problem, row) for row in problem.reference.rows)
            parts["table"] = [[cells[name] for name in problem.cell_names] for cells in rows]
        return {name: parts[name] for name in problem.ask}

    @override
    def explain(self, problem: TraceProblem) -> Sequence[Block]:
        return explain_trace(problem)

    @override
    def export_answer(
        self, problem: TraceProblem, answer: TraceAnswer, field: str, key: str
    ) -> ExportedAnswer:
        weights = answer.get("final") if field in ("", "final") else None
        return export_weights(problem, weights, key) if weights else ExportedAnswer()

    @override
    def grade(self, problem: TraceProblem, answer: TraceAnswer) -> Verdict:
        return grade_answer(problem, answer)

    @override
    def sketch(self, problem: TraceProblem, answer: TraceAnswer) -> Sequence[Block]:
        last_row = dict(zip(problem.cell_names, (answer.get("table") or [()])[-1], strict=False))
        named = answer.get("final") or last_row
        if any(named.get(name) in (None, DASH) for name in problem.weight_names):
            return ()
        weights = [named[name] * problem.rule.weight_scale for name in problem.weight_names]
        return plot_weights(
            problem, (0,) * problem.first_weight_index + tuple(weights), Message("Your last weights.")
        )

    @override
    def get_editor(self, problem: TraceProblem) -> TraceEditor | None:
        has_weights = "final" in problem.ask or ("table" in problem.ask and "weights" in problem.columns)
        plot = plot_editor_points(problem.target)
        return TraceEditor(plot) if plot and has_weights else None

    @override
    def simulate(self, problem: TraceProblem, answer: TraceAnswer, inputs: NetInputs) -> Sequence[Frame]:
        return list(generate_frames(problem, answer))
