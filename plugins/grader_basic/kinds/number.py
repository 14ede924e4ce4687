"""`basic/number`: a number, a list, a matrix, or several of them by name."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any, override

from grader.api import (
    Block,
    Chosen,
    ExportedAnswer,
    FieldPath,
    Finding,
    Kind,
    ListOf,
    MapOf,
    MarkdownText,
    Message,
    Number,
    OneOf,
    Part,
    Record,
    Row,
    Shape,
    Text,
    Unreadable,
    Verdict,
    Whole,
    serialize_number,
)
from grader.toolkit.algebra.evaluation import OutOfRangeError, UndefinedError, evaluate_term
from grader.toolkit.algebra.rounding import round_to_decimals
from grader.toolkit.algebra.terms import Term
from grader_basic.generators.number import NumberGenerator
from grader_basic.kinds.given import check_names, parse_given_term
from grader_basic.kinds.notations import make_answer_shape
from grader_basic.messages import number as messages
from grader_basic.solvers.number import Cells, Mistake, Nested, NumberProblem, iter_cells, replace_cells

MAX_DECIMALS = 40

_LIST = ListOf(OneOf(expression=Text(), row=ListOf(Text(), least=1)), least=1)
_VALUE = OneOf(expression=Text(), list=_LIST, mapping=MapOf(OneOf(expression=Text(), list=_LIST)))


def build_problem(
    expected: Chosen,
    decimals: int | None,
    variables: Mapping[str, Fraction],
    mistakes: Sequence[Mapping[str, Any]],
) -> NumberProblem:
    """Parse the expressions of `given`."""
    check_names(variables, ("variables",))
    key = _parse_value(expected, list(variables), ("expected",))
    parsed_mistakes = [
        Mistake(
            dict(iter_cells(_parse_value(mistake["value"], list(variables), ("mistakes", index, "value")))),
            mistake["feedback"],
        )
        for index, mistake in enumerate(mistakes)
    ]
    return NumberProblem(key, decimals, variables, tuple(parsed_mistakes))


def _parse_value(value: Chosen | str, names: Sequence[str], path: FieldPath) -> Nested[Term]:
    content = value.value if isinstance(value, Chosen) else value
    if isinstance(content, str):
        return parse_given_term(content, names, *path)
    if not content:
        raise Unreadable("The mapping is empty.", code="wrong-shape", path=path)
    if isinstance(content, Mapping):
        return {name: _parse_value(item, names, (*path, name)) for name, item in content.items()}
    items = tuple(_parse_value(item, names, (*path, index)) for index, item in enumerate(content))
    if len({len(item) if isinstance(item, tuple) else 0 for item in items}) > 1:
        raise Unreadable(
            "The items must be all numbers, or all rows of one length.", code="wrong-shape", path=path
        )
    return items


def _build_shape(expected: Nested[Term]) -> Shape[Any]:
    if isinstance(expected, dict):
        return Record(dict, **{name: Part(_build_shape(item)) for name, item in expected.items()})
    return Row(_build_shape(expected[0]), len(expected)) if isinstance(expected, tuple) else Number()


class NumberKind(Kind[NumberProblem, Nested[Fraction]]):
    """Calculate a number, a list, a matrix, or several of them by name.

    `expected` may be any expression in `variables`, but the student answers with numbers only. The question
    shows the names and the sizes of lists. `{{w}}` in the prompt prints the variable `w`. `expected` and
    `mistakes` are read from the current sheet, so correcting them regrades everybody.
    """

    name = "basic/number"
    given = Record(
        build_problem,
        expected=_VALUE.about("an expression, a list, a list of rows, or a mapping of these; secret"),
        decimals=Whole(0, MAX_DECIMALS).optional(
            None, "accept a number within 10^−decimals; without it values are exact, and must be rational"
        ),
        variables=MapOf(Number()).optional(
            {}, "values for the expressions and the prompt; a drawn value wins"
        ),
        mistakes=ListOf(
            Record(
                dict,
                value=_VALUE.about("like `expected`; for a mapping, some of its entries or a single number"),
                feedback=MarkdownText().about("the hint for a student who gives that value"),
            )
        ).optional((), "wrong values that you anticipate"),
    )
    example = """\
variables: {w: 1.5, x: -1}
expected: sigmoid(w x + 1)
decimals: 3
mistakes:
  - {value: sigmoid(w x), feedback: Add the bias.}
"""
    criteria = {"answer": Message("every number agrees; for a mapping, the share of its entries that do")}
    codes = {
        "wrong-value": "a number is wrong; the witness is the student's `value` in the first wrong cell",
        "known-mistake": "the value is one of `mistakes`",
        "too-few-decimals": "the number is the right one, rounded more than is allowed",
    }
    generator = NumberGenerator()
    marking_keys = ("expected", "mistakes")

    @override
    def verify(self, problem: NumberProblem) -> Iterator[Finding]:
        for path, term in problem.terms.items():
            if finding := _verify_cell(problem, term, ("expected", *path)):
                yield finding
                return
        for index, mistake in enumerate(problem.mistakes):
            if not _has_same_structure(problem, mistake):
                message = "The `value` of a mistake must have the structure of `expected`."
                yield Finding("wrong-shape", message, ("mistakes", index))
        # With variables, a mistake may be right by coincidence for the values of one student.
        for index in [] if problem.variables else problem.find_unusable_mistakes():
            message = "The `value` of this mistake is undefined, or would be accepted as right."
            yield Finding("unusable-mistake", message, ("mistakes", index))

    @override
    def get_prompt_values(self, problem: NumberProblem) -> Mapping[str, str]:
        return {name: serialize_number(value) for name, value in problem.variables.items()}

    @override
    def describe(self, problem: NumberProblem) -> Sequence[Block]:
        return messages.describe_question(problem)

    @override
    def answer_shape(self, problem: NumberProblem) -> Shape[Nested[Fraction]]:
        expected = problem.expected
        field = _build_shape(expected).about(
            "", label=Message("your answer"), file_example=messages.format_layout(expected)
        )
        return make_answer_shape("value", field, list(expected) if isinstance(expected, dict) else ())

    @override
    def solve(self, problem: NumberProblem) -> Nested[Fraction]:
        values = {
            path: round_to_decimals(real.value, problem.decimals) for path, real in problem.values.items()
        }
        return replace_cells(problem.expected, values)

    @override
    def explain(self, problem: NumberProblem) -> Sequence[Block]:
        return messages.explain_values(problem)

    @override
    def export_answer(
        self, problem: NumberProblem, answer: Nested[Fraction], field: str, key: str
    ) -> ExportedAnswer:
        cells = list(iter_cells(answer))
        named = [value for path, value in cells if path and str(path[0]).casefold() in field.split(".")]
        return ExportedAnswer(is_trivial=not any(named or (value for _, value in cells)))

    @override
    def grade(self, problem: NumberProblem, answer: Nested[Fraction]) -> Verdict:
        cells: Cells[Fraction] = dict(iter_cells(answer))
        # The core reports an entry that is blank or unreadable.
        answered = {
            entry: paths for entry, paths in problem.entries.items() if cells.get(paths[0]) is not None
        }
        findings = []
        for entry, paths in answered.items():
            if wrong_paths := [path for path in paths if not problem.is_right(path, cells[path])]:
                path = wrong_paths[0]
                findings.append(
                    messages.report_wrong_value(
                        problem, path, cells[path], problem.find_mistake(entry, cells)
                    )
                )
        return Verdict({"answer": Fraction(len(answered) - len(findings), len(problem.entries))}, findings)


def _verify_cell(problem: NumberProblem, term: Term, path: FieldPath) -> Finding | None:
    try:
        real = evaluate_term(term, problem.variables)
    except UndefinedError:
        return Finding("undefined", "`expected` is undefined, as 1/0 or ln(0) is.", path)
    except OutOfRangeError:
        return Finding(
            "limit", "`expected` is beyond the range from 10^−990 to 10^990, or divides by 0.", path
        )
    if problem.decimals is None and not real.is_exact:
        return Finding("missing-key", "`expected` has no exact decimal or fraction. Add `decimals`.", path)
    if not real.is_exact and abs(real.value) * 10 ** (problem.decimals or 0) > 10**48:
        return Finding("limit", "`expected` is computed to 50 digits, which is too few for `decimals`.", path)
    return None


def _has_same_structure(problem: NumberProblem, mistake: Mistake) -> bool:
    if () in mistake.cells:
        return any(entry in problem.terms for entry in problem.entries)
    given_paths = {path for paths in problem.entries.values() if paths[0] in mistake.cells for path in paths}
    return given_paths == mistake.cells.keys()
