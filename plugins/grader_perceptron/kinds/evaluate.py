"""perceptron/evaluate: the sum and the output of a given unit."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any, override

from grader.api import (
    Block,
    Choice,
    Column,
    Finding,
    Kind,
    Message,
    Number,
    Record,
    Shape,
    Unreadable,
    Verdict,
)
from grader.toolkit.linear.rational import Rational
from grader.toolkit.tables import grading
from grader.toolkit.tables.calculation import Calculation, CheckedCell, Values, make_example_column
from grader.toolkit.tables.findings import Diagnosis, Rows
from grader.toolkit.tables.points import parse_points
from grader_perceptron.kinds.evaluate_shape import FIELDS, make_classifier
from grader_perceptron.kinds.trace.answer_shape import OUTPUT_ALIASES, OUTPUT_FALLBACK_ALIASES, SUM_ALIASES
lazy from grader_perceptron.generators.evaluate import EvaluateGenerator
lazy from grader_perceptron.messages import evaluate as messages


class EvaluateProblem(Calculation):
    """A row for each point. An output is a word, so that a form offers the two outputs."""

    def __init__(self, *, omitted_constant: Rational = 0, **given: Any) -> None:
        self.given = given
        self.classifier = make_classifier(given)
        self.points = parse_points(given["points"], self.classifier.inputs)
        self.omitted_constant = omitted_constant
        """The term that a student leaves out of each sum, and compares the sum with instead."""
        off = str(self.classifier.values[0])
        aliases = dict.fromkeys(["+", "+1", "1.0"], "1") | dict.fromkeys(["0", "0.0", "-1", "-1.0"], off)
        columns = [
            Column("sum", Number(), Message("sum"), [*SUM_ALIASES, "g", "g(x)"]),
            Column(
                "output",
                Choice(off, "1", aliases=aliases),
                Message("output"),
                [*OUTPUT_ALIASES, "class", "Klasse"],
                OUTPUT_FALLBACK_ALIASES,
                {"-": off},
            ),
        ]
        columns = [column for column in columns if column.name in given["columns"]]
        if not columns:
            raise Unreadable("Ask for `sum` or `output`.", code="conflicting-settings", path=("columns",))
        names = list(self.points)
        super().__init__(
            make_example_column(names),
            names,
            columns,
            cell_names=["sum", "output"],
            decimals=given["decimals"],
            exact_names={"output"},
        )

    @override
    def compute_cell(self, index: int, name: str, row: Values, previous: Values) -> Any:
        if name == "sum":
            return self.classifier.compute_sum(self.points[self.labels[index]]) - self.omitted_constant
        return str(self.classifier.compute_output(row["sum"] + self.omitted_constant))

    @override
    def diagnose_cell(self, cell: CheckedCell) -> Diagnosis:
        name = self.labels[cell.index]
        if cell.name == "sum":
            return messages.diagnose_sum(self.classifier, name, self.points[name], cell)
        return messages.diagnose_output(name, cell)


class EvaluateKind(Kind[EvaluateProblem, Mapping[str, Rows]]):
    """Compute the sum and the output of a given unit or polynomial at some points.

    The credit is the share of the cells that are true or follow from the student's own sum. The rows may be
    in any order. An output is easy to guess, so the outputs count in full only if at least half of the sums
    are right. In a table without sums, each wrong output cancels a right one. A table whose sums all omit the
    constant term, and whose outputs are right, earns half.

    Outputs may be signs, and 0 and −1 both mean off. A cell may show working, as in `2 + 1 - 5 = -2`.
    """

    name = "perceptron/evaluate"
    given = Record(EvaluateProblem, **FIELDS)
    example = """\
unit: {weights: [3, -2], bias: 1}
points:
  - {name: a, x: [2, 1]}
  - {name: b, x: [-1, 4]}
  - {name: c, x: [1, 2]}
"""
    criteria = grading.CRITERIA
    codes = {
        **grading.CODES,
        "wrong-sum": "the sum is wrong",
        "bias-not-in-sum": "the bias, the threshold or the constant term is left out of the sum",
        "bias-sign": "the constant term has the wrong sign",
        "inputs-swapped": "the inputs are used in reverse order",
        "wrong-output": "the output does not follow from the student's sum",
        "rule-at-zero": "the output is wrong for a sum of 0",
        "other-convention": "no sum includes the constant term, but the outputs are right",
    }

    @property
    @override
    def generator(self) -> EvaluateGenerator:
        return EvaluateGenerator()

    @override
    def verify(self, problem: EvaluateProblem) -> Iterator[Finding]:
        for index, (name, row) in enumerate(zip(problem.labels, problem.reference, strict=True)):
            if row["sum"] == 0 and problem.classifier.at_zero == "mistake":
                message = f"The sum of {name} is 0, which has no output under `at_zero: mistake`."
                yield Finding("conflicting-settings", message, ("points", index))
            elif row["sum"] and problem.tolerance.decimals and problem.tolerance.accepts(0, row["sum"]):
                message = f"The sum of {name} is within the tolerance of 0. Increase `decimals`."
                yield Finding("too-few-decimals", message, ("points", index))

    @override
    def describe(self, problem: EvaluateProblem) -> Sequence[Block]:
        return messages.describe_question(problem.classifier, problem.points, problem)

    @override
    def answer_shape(self, problem: EvaluateProblem) -> Shape[Mapping[str, Rows]]:
        return Record(dict, table=problem.shape.about(messages.TABLE_DOC, label=Message("table")))

    @override
    def get_row_count(self, problem: EvaluateProblem) -> int:
        return len(problem.labels)

    @override
    def solve(self, problem: EvaluateProblem) -> Mapping[str, Rows]:
        return {"table": problem.solve()}

    @override
    def explain(self, problem: EvaluateProblem) -> Sequence[Block]:
        return messages.explain_evaluation(problem.classifier, problem.points, problem)

    @override
    def grade(self, problem: EvaluateProblem, answer: Mapping[str, Rows]) -> Verdict:
        grade = grading.grade_table(problem, answer["table"])
        if 2 * grade.credit < 1 and len(problem.columns) == 2:
            variant = EvaluateProblem(omitted_constant=problem.classifier.constant, **problem.given)
            if grading.grade_table(variant, answer["table"]).credit == 1:
                return Verdict(
                    {"table": Fraction(1, 2)}, [messages.report_omitted_constant(), grade.findings[0]]
                )
        return Verdict({"table": grade.credit}, grade.findings)
