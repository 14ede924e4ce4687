"""The kind mlp/descent."""

import re
from collections.abc import Iterator
from fractions import Fraction
from typing import override

from grader.api import (
    Block,
    Column,
    Finding,
    Kind,
    MapOf,
    Message,
    Number,
    Record,
    Text,
    Unreadable,
    Verdict,
    Whole,
)
from grader.toolkit.algebra.evaluation import UndefinedError, evaluate_term
from grader.toolkit.algebra.term_syntax import parse_term
from grader.toolkit.tables.calculation import CheckedCell
from grader.toolkit.tables.findings import Diagnosis
from grader.toolkit.tables.grading import CRITERIA
from grader.toolkit.tables.tolerance import DECIMALS
from grader_mlp.generators.descent import DescentGenerator
from grader_mlp.kinds.given import check_rate, prefix_path, verify_precision
from grader_mlp.kinds.tables import TABLE_CODES, NumericCalculation, TableAnswer, make_number_columns
from grader_mlp.messages import descent_solution, findings, questions
from grader_mlp.solvers.descent import Descent
from grader_mlp.solvers.misconceptions import list_descent_mistakes
from grader_mlp.solvers.network import Values

MAX_STEPS = 200


class DescentProblem(NumericCalculation):
    """One row for each step of `descent`."""

    def __init__(self, descent: Descent, decimals: int | None) -> None:
        self.descent = descent
        super().__init__(
            Column("step", Whole(1), Message("step"), ("iteration", "Schritt")),
            range(1, descent.step_count + 1),
            make_number_columns(list(descent.start)),
            start=descent.start,
            decimals=decimals,
        )

    @override
    def compute_cell(self, index: int, name: str, row: Values, previous: Values) -> Fraction:
        if previous == self.descent.points[index]:
            return self.descent.points[index + 1][name]
        return self.descent.update_variable(name, previous).value

    @override
    def diagnose_cell(self, cell: CheckedCell) -> Diagnosis:
        return self.match_mistake(
            cell, list_descent_mistakes(self.descent, cell.name, cell.previous, cell.row)
        )

    @override
    def is_guessable(self, cell: CheckedCell) -> bool:
        return self.accepts(cell.name, cell.previous[cell.name], cell.expected)


def _parse_problem(f: str, start: Values, rate: Fraction, steps: int, decimals: int | None) -> DescentProblem:
    check_rate(rate)
    if not start or not all(re.fullmatch(r"[^\W\d_]\w*", name) for name in start):
        message = "`start` needs a number for each variable, under a name such as `x` or `w1`."
        raise Unreadable(message, code="invalid-name", path=("start",))
    try:
        term = parse_term(f, list(start))
    except Unreadable as error:
        raise prefix_path(error, "f") from None
    return DescentProblem(Descent(term, start, rate, steps), decimals)


class DescentKind(Kind[DescentProblem, TableAnswer]):
    """Carry out steps of gradient descent on a function.

    Each cell is right if it is true, or follows from the student's previous row.
    """

    name = "mlp/descent"
    given = Record(
        _parse_problem,
        f=Text().about("The function, such as `x^2 + 3 x y + exp(-y)`."),
        start=MapOf(Number(), key="variable").about("The start value of each variable."),
        rate=Number().about("The learning rate."),
        steps=Whole(1, MAX_STEPS).about("The number of steps."),
        decimals=DECIMALS,
    )
    example = "f: w^4/4 - w^2 + w/2\nstart: {w: 2.2}\nrate: 0.05\nsteps: 4\ndecimals: 3"
    criteria = CRITERIA
    codes = TABLE_CODES | findings.DESCENT_CODES
    generator = DescentGenerator()

    @override
    def verify(self, problem: DescentProblem) -> Iterator[Finding]:
        yield from problem.verify_headings("start")
        descent = problem.descent
        try:
            points = descent.points
            for point in points:
                descent.evaluate_function(point)
            margins = {
                f"A difference that selects a branch of `f` in step {step}, number {index},": real.value
                for step, point in enumerate(points[:-1], 1)
                for index, real in enumerate((evaluate_term(term, point) for term in descent.comparisons), 1)
            }
        except UndefinedError:
            yield Finding("undefined", "`f` or its gradient is undefined at a point of the descent.", ("f",))
            return
        except ArithmeticError:
            yield Finding("out-of-range", "The values leave the range that can be computed.", ("rate",))
            return
        # Otherwise copies of `start` would be right.
        margins["The first step"] = max(abs(points[1][name] - x) for name, x in descent.start.items())
        values = [value for point in points for value in point.values()]
        yield from verify_precision(problem.tolerance.decimals, values, margins, is_exact=descent.is_exact)

    @override
    def describe(self, problem: DescentProblem) -> list[Block]:
        return questions.describe_descent(problem.descent, problem.tolerance)

    @override
    def answer_shape(self, problem: DescentProblem) -> Record[TableAnswer]:
        return Record(dict, table=problem.shape.about(questions.DESCENT_TABLE, label=Message("table")))

    @override
    def get_row_count(self, problem: DescentProblem) -> int:
        return len(problem.labels)

    @override
    def solve(self, problem: DescentProblem) -> TableAnswer:
        return {"table": problem.solve()}

    @override
    def explain(self, problem: DescentProblem) -> list[Block]:
        return descent_solution.explain_descent(problem.descent, problem.tolerance.decimals)

    @override
    def grade(self, problem: DescentProblem, answer: TableAnswer) -> Verdict:
        return problem.grade_rows(answer["table"])
