"""The kind `perceptron/weights`."""

from collections.abc import Iterable, Sequence
from typing import override

from grader.api import (
    Block,
    ExportedAnswer,
    Finding,
    Frame,
    Kind,
    LineEditor,
    Message,
    NetInputs,
    Shape,
    Verdict,
)
from grader.toolkit.threshold.unit import ThresholdUnit
from grader.toolkit.threshold.unit_shape import make_unit_shape
from grader_perceptron.kinds.separation import (
    SEPARATION_SHAPE,
    UNIT_CODES,
    check_unit,
    make_line_editor,
    validate_separable,
)
from grader_perceptron.solvers.separation import SeparationProblem
lazy from grader.toolkit.threshold.exports import export_unit
lazy from grader_perceptron.generators.targets import SeparableDataGenerator
lazy from grader_perceptron.messages import separation as messages


class WeightsKind(Kind[SeparationProblem, ThresholdUnit]):
    """Find weights and a bias with which one unit computes a target.

    The target is a formula, a truth table or a list of examples, and must be linearly separable.
    Every unit that classifies all of it is correct.

    Limits: none on the number of inputs or examples. A sheet is refused if its inequalities take over
    300,000,000 steps to solve. Up to 20 inputs every row is checked. A formula of more goes to a SAT solver,
    and past its limits on wires and steps the answer is undecided.
    """

    name = "perceptron/weights"
    given = SEPARATION_SHAPE
    example = """\
examples:
  - {name: a, x: [0, 2], class: 1}
  - {name: b, x: [1, 0], class: -1}
  - {name: c, x: [3, 2], class: -1}
  - {name: d, x: [2, 3], class: 1}
"""
    criteria = {"answer": Message("the unit classifies everything")}
    codes = UNIT_CODES

    @property
    @override
    def generator(self) -> SeparableDataGenerator:
        return SeparableDataGenerator(example_count=7)

    @override
    def verify(self, problem: SeparationProblem) -> Iterable[Finding]:
        return validate_separable(problem)

    @override
    def describe(self, problem: SeparationProblem) -> Sequence[Block]:
        return messages.describe_weights_question(problem)

    @override
    def answer_shape(self, problem: SeparationProblem) -> Shape[ThresholdUnit]:
        return make_unit_shape(problem.target.inputs)

    @override
    def solve(self, problem: SeparationProblem) -> ThresholdUnit:
        return problem.unit

    @override
    def explain(self, problem: SeparationProblem) -> Sequence[Block]:
        return messages.explain_unit(problem, problem.unit)

    @override
    def export_answer(
        self, problem: SeparationProblem, answer: ThresholdUnit, field: str, key: str
    ) -> ExportedAnswer:
        return export_unit(answer, field, key, problem.at_zero, problem.target.values)

    @override
    def grade(self, problem: SeparationProblem, answer: ThresholdUnit) -> Verdict:
        findings = check_unit(problem, answer)
        return Verdict({"answer": int(not findings)}, findings)

    @override
    def sketch(self, problem: SeparationProblem, answer: ThresholdUnit) -> Sequence[Block]:
        return messages.sketch_unit(problem.target, answer)

    @override
    def get_editor(self, problem: SeparationProblem) -> LineEditor | None:
        return make_line_editor(problem)

    @override
    def simulate(
        self, problem: SeparationProblem, answer: ThresholdUnit, inputs: NetInputs
    ) -> Sequence[Frame]:
        return [Frame(line=answer.to_line())]
