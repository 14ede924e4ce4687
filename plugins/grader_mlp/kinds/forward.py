"""The kind mlp/forward."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any, override

from grader.api import Block, Finding, Kind, ListOf, Message, Record, Text, Verdict, quote_input
from grader.toolkit.tables.calculation import CheckedCell, make_example_column
from grader.toolkit.tables.findings import Diagnosis
from grader.toolkit.tables.grading import CRITERIA
from grader.toolkit.tables.points import POINTS, parse_points
from grader.toolkit.tables.tolerance import DECIMALS
from grader_mlp.generators.networks import ForwardGenerator
from grader_mlp.kinds.given import (
    NETWORK_FIELDS,
    check_unit_names,
    parse_network,
    verify_precision,
)
from grader_mlp.kinds.tables import TABLE_CODES, NumericCalculation, TableAnswer, make_number_columns
from grader_mlp.messages import findings, questions, solutions
from grader_mlp.solvers.misconceptions import list_output_mistakes
from grader_mlp.solvers.network import ForwardPass, Network, Values


class ForwardProblem(NumericCalculation):
    """One row for each of `points`, with the outputs of the units `columns`."""

    def __init__(
        self, network: Network, points: Mapping[str, Values], columns: Sequence[str], decimals: int | None
    ) -> None:
        self.network, self.points = network, points
        super().__init__(
            make_example_column(list(points)),
            list(points),
            make_number_columns(columns),
            cell_names=list(network.units),
            decimals=decimals,
            exact_names={name for name, unit in network.units.items() if unit.activation == "step"},
        )

    @cached_property
    def passes(self) -> Mapping[str, ForwardPass]:
        return {name: self.network.run_forward_pass(x) for name, x in self.points.items()}

    @override
    def compute_cell(self, index: int, name: str, row: Values, previous: Values) -> Fraction:
        return self.network.follow_output(name, self._add_inputs(index, row), self.tolerance.decimals)

    @override
    def diagnose_cell(self, cell: CheckedCell) -> Diagnosis:
        values = self._add_inputs(cell.index, cell.row)
        return self.match_mistake(cell, list_output_mistakes(self.network.units[cell.name], values))

    @override
    def is_guessable(self, cell: CheckedCell) -> bool:
        if self.network.is_remainder(cell.name):
            return True
        activation = self.network.units[cell.name].activation
        limits = {"linear": [0], "relu": [0], "tanh": [-1, 0, 1]}.get(activation, [0, 1])
        return any(self.accepts(cell.name, limit, cell.expected) for limit in limits)

    def _add_inputs(self, index: int, row: Values) -> Values:
        return {**self.points[self.labels[index]], **row}


def _parse_problem(**fields: Any) -> ForwardProblem:
    network = parse_network(fields)
    points = {
        name: dict(zip(network.inputs, map(Fraction, x), strict=True))
        for name, x in parse_points(fields["points"], network.inputs).items()
    }
    columns = fields["columns"] or list(network.units)
    check_unit_names(columns, list(network.units), "columns")
    return ForwardProblem(network, points, columns, fields["decimals"])


class ForwardKind(Kind[ForwardProblem, TableAnswer]):
    """Compute the outputs of the units of a network at some points.

    Each cell is right if it is true, or follows from the student's earlier cells in its row.
    """

    name = "mlp/forward"
    given = Record(
        _parse_problem,
        **NETWORK_FIELDS,
        points=POINTS,
        columns=ListOf(Text(), least=1).optional(None, "The units to report; by default all."),
        decimals=DECIMALS,
    )
    example = """\
inputs: [x1, x2]
net:
  units:
    h1: {weights: {x1: 2, x2: -1}, bias: 1}
    h2: {weights: {x1: -1, x2: 3}, bias: -2}
    y: {weights: {h1: 0.5, h2: -0.25}, bias: -1, activation: sigmoid}
activation: relu
points: [{name: a, x: [1, 2]}, {name: b, x: [2, -1]}]
decimals: 3"""
    criteria = CRITERIA
    codes = TABLE_CODES | findings.OUTPUT_CODES | {"step-at-zero": "a step unit stays off at a sum of 0"}
    generator = ForwardGenerator()

    @override
    def verify(self, problem: ForwardProblem) -> Iterator[Finding]:
        yield from problem.verify_headings("net")
        try:
            passes = problem.passes
        except ArithmeticError:
            yield Finding("out-of-range", "A weighted sum is too large for its activation.", ("net",))
            return
        margins = {
            f"The sum of the step unit {quote_input(name)} at {quote_input(point)}": z
            for point, forward in passes.items()
            for name, z in forward.sums.items()
            if name in problem.exact_names
        }
        values = [value for forward in passes.values() for value in forward.values.values()]
        is_exact = all(forward.is_exact for forward in passes.values())
        yield from verify_precision(problem.tolerance.decimals, values, margins, is_exact=is_exact)

    @override
    def describe(self, problem: ForwardProblem) -> list[Block]:
        names = [column.name for column in problem.columns]
        return questions.describe_forward(problem.network, problem.points, names, problem.tolerance)

    @override
    def answer_shape(self, problem: ForwardProblem) -> Record[TableAnswer]:
        return Record(dict, table=problem.shape.about(questions.FORWARD_TABLE, label=Message("table")))

    @override
    def get_row_count(self, problem: ForwardProblem) -> int:
        return len(problem.labels)

    @override
    def solve(self, problem: ForwardProblem) -> TableAnswer:
        return {"table": problem.solve()}

    @override
    def explain(self, problem: ForwardProblem) -> list[Block]:
        return solutions.explain_forward(problem.network, problem.passes, problem.tolerance.decimals)

    @override
    def grade(self, problem: ForwardProblem, answer: TableAnswer) -> Verdict:
        return problem.grade_rows(answer["table"])
