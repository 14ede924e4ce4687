"""The kind mlp/backprop."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any, override

from msgspec import Struct

from grader.api import (
    Block,
    Choice,
    ExportedAnswer,
    Finding,
    Kind,
    ListOf,
    Message,
    Number,
    Record,
    Unreadable,
    Verdict,
    quote_input,
)
from grader.toolkit.algebra.rounding import round_to_decimals
from grader.toolkit.tables.tolerance import DECIMALS, Tolerance
from grader_mlp.generators.networks import BackpropGenerator
from grader_mlp.kinds.backprop_answer import (
    BackpropAnswer,
    export_net,
    make_answer_shape,
    read_cells,
    write_cells,
)
from grader_mlp.kinds.backprop_grading import grade_cells
from grader_mlp.kinds.given import NETWORK_FIELDS, check_rate, name_values, parse_network, verify_precision
from grader_mlp.messages import findings, questions, solutions
from grader_mlp.solvers.backprop import FIELDS, GRADIENTS, LOSSES, OUTPUTS, UPDATED, TrainingStep
from grader_mlp.solvers.follow_through import AnswerCheck


class BackpropProblem(Struct, frozen=True):
    """`fields` are those that the answer has."""

    step: TrainingStep
    fields: Sequence[str]
    decimals: int | None


def _parse_problem(**given: Any) -> BackpropProblem:
    network, rate = parse_network(given), given["rate"]
    check_rate(rate)
    if rate is None and UPDATED in given["ask"]:
        raise Unreadable("`updated` needs a `rate`.", code="missing-key", path=("ask",))
    x = name_values(network.inputs, given["x"], ("x",))
    targets = name_values(network.outputs, given["target"], ("target",))
    step = TrainingStep(network, x, targets, given["loss"], rate or Fraction(0))
    return BackpropProblem(step, [field for field in FIELDS if field in given["ask"]], given["decimals"])


def _verify_differentiable(step: TrainingStep) -> Iterator[Finding]:
    network, targets = step.network, step.targets.values()
    if any(unit.activation == "step" for unit in network.units.values()):
        message = "A `step` unit has no gradient. Set `activation` to `linear`, `relu`, `sigmoid` or `tanh`."
        yield Finding("not-differentiable", message, ("activation",))
    elif step.loss == "cross_entropy":
        if any(network.units[name].activation not in ("sigmoid", "softmax") for name in network.outputs):
            yield Finding("invalid-loss", "`cross_entropy` needs `sigmoid` outputs, or `softmax`.", ("loss",))
        if not all(0 <= t <= 1 for t in targets) or (network.has_softmax and sum(targets) != 1):
            message = "`cross_entropy` needs targets from 0 to 1, whose sum is 1 under `softmax`."
            yield Finding("invalid-target", message, ("target",))


def _list_margins(problem: BackpropProblem) -> Iterator[tuple[str, Fraction]]:
    """Yield the named values that the tolerance must tell from 0."""
    step = problem.step
    for cell, value in step.reference.items():
        if cell.field == OUTPUTS:
            if step.network.units[cell.unit].activation == "relu" and problem.fields != [OUTPUTS]:
                yield f"The sum of the relu unit {quote_input(cell.unit)}", step.forward_pass.sums[cell.unit]
        elif cell.field == GRADIENTS and GRADIENTS in problem.fields:
            yield f"The gradient {findings.name_cell(cell)}", value
        elif cell.field == UPDATED and UPDATED in problem.fields:
            yield f"The change of {findings.name_parameter(cell)}", value - step.get_parameter(cell)


class BackpropKind(Kind[BackpropProblem, BackpropAnswer]):
    """Carry out one step of backpropagation on one example.

    Each number is right if it is true, or follows from the student's earlier numbers. The gradient of a bias
    is its unit's delta; without `gradients`, the updated bias shows it. A gradient of 0 or an unchanged
    weight is wrong wherever the true gradient is not 0. Ask for `outputs` too, so that a mistake in the
    forward pass costs once. A later part can use the updated net, as `net: {from: PART.updated}`.
    """

    name = "mlp/backprop"
    given = Record(
        _parse_problem,
        **NETWORK_FIELDS,
        x=ListOf(Number(), least=1).about("The value of each input."),
        target=ListOf(Number(), least=1).about("The target of each output unit."),
        loss=Choice(*LOSSES).optional(
            "half_squared", "Summed over the outputs. Without `softmax`, `cross_entropy` is the binary one."
        ),
        rate=Number().optional(None, "The learning rate, which `updated` needs."),
        ask=ListOf(Choice(*FIELDS), least=1).optional((GRADIENTS,), "The fields of the answer."),
        decimals=DECIMALS,
    )
    example = """\
inputs: [x1, x2]
net:
  units:
    h1: {weights: {x1: 0.4, x2: -0.6}, bias: 0.1}
    h2: {weights: {x1: -0.3, x2: 0.8}, bias: 0.2}
    o: {weights: {h1: 0.7, h2: -0.9}, bias: -0.2}
activation: sigmoid
x: [2, 0.5]
target: [1]
rate: 0.5
ask: [outputs, gradients, updated]
decimals: 4"""
    criteria = {
        OUTPUTS: Message("the share of the units' outputs that are valid"),
        GRADIENTS: Message("the share of the gradients that are valid"),
        UPDATED: Message("the share of the updated weights and biases that are valid"),
    }
    codes = findings.OUTPUT_CODES | findings.BACKPROP_CODES
    generator = BackpropGenerator()

    @override
    def verify(self, problem: BackpropProblem) -> list[Finding]:
        step = problem.step
        if errors := list(_verify_differentiable(step)):
            return errors
        try:
            is_exact, margins = step.forward_pass.is_exact, dict(_list_margins(problem))
        except ArithmeticError:
            return [Finding("out-of-range", "A weighted sum is too large for its activation.", ("net",))]
        return list(
            verify_precision(problem.decimals, [*step.reference.values()], margins, is_exact=is_exact)
        )

    @override
    def describe(self, problem: BackpropProblem) -> list[Block]:
        return questions.describe_backprop(problem.step, problem.fields, Tolerance(problem.decimals))

    @override
    def answer_shape(self, problem: BackpropProblem) -> Record[BackpropAnswer]:
        return make_answer_shape(problem.step.network, problem.fields)

    @override
    def solve(self, problem: BackpropProblem) -> BackpropAnswer:
        return write_cells(
            {
                cell: round_to_decimals(value, problem.decimals)
                for cell, value in problem.step.reference.items()
                if cell.field in problem.fields
            }
        )

    @override
    def explain(self, problem: BackpropProblem) -> list[Block]:
        return solutions.explain_backprop(problem.step, problem.fields, problem.decimals)

    @override
    def export_answer(
        self, problem: BackpropProblem, answer: BackpropAnswer, field: str, key: str
    ) -> ExportedAnswer:
        return export_net(problem.step, answer) if (field, key) == (UPDATED, "net") else ExportedAnswer()

    @override
    def grade(self, problem: BackpropProblem, answer: BackpropAnswer) -> Verdict:
        written = read_cells(answer, problem.step.cells)
        return grade_cells(AnswerCheck(problem.step, problem.decimals, written), problem.fields)
