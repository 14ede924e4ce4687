"""The kind `perceptron/separable`."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import override

from grader.api import (
    Block,
    Chosen,
    ExportedAnswer,
    Finding,
    Frame,
    Kind,
    LineEditor,
    ListOf,
    Message,
    NetInputs,
    Notation,
    OneOf,
    Record,
    Shape,
    Text,
    Unreadable,
    Verdict,
)
from grader.toolkit.boolean.target import Example
from grader.toolkit.threshold.unit import ThresholdUnit
from grader.toolkit.threshold.unit_shape import make_unit_shape
from grader_perceptron.kinds.separation import (
    SEPARATION_SHAPE,
    UNIT_CODES,
    check_unit,
    make_line_editor,
    validate_decidable,
)
from grader_perceptron.messages.separation import sketch_unit
from grader_perceptron.solvers.separation import SeparationProblem, fit_unit
lazy from grader.toolkit.threshold.exports import export_unit
lazy from grader_perceptron.generators.targets import SeparableGenerator
lazy from grader_perceptron.messages import separable as messages
lazy from grader_perceptron.solvers.conflicts import find_partial_fit, is_nearly_minimal, select_rows


def _parse_conflict(
    items: Sequence[str], names: Sequence[str] | None = None, bits: int = 0
) -> tuple[str, ...]:
    """Parse a list of example `names`, or else of rows with so many `bits`. Drop repetitions."""
    known_names = set(names or ())
    conflict: dict[str, None] = {}
    for index, item in enumerate(items):
        if item in known_names:
            words = [item]
        elif len(row := re.sub(r"[\s,()\[\]]", "", item)) == bits:
            words = [row]
        else:
            words = item.replace(";", " ").split()
        for word in words:
            if names and word not in known_names:
                message = messages.describe_unknown_example(word, names)
                raise Unreadable(message, code="unknown-name", path=(index,))
            if not names and (len(word) != bits or word.strip("01")):
                raise Unreadable(
                    messages.describe_unknown_row(word, bits), code="unknown-name", path=(index,)
                )
            conflict[word] = None
    if not conflict:
        raise Unreadable(messages.EMPTY_CONFLICT, code="wrong-length")
    return tuple(conflict)


CONFLICT: Notation[tuple[str, ...], tuple[str, ...]] = Notation(
    "conflict", _parse_conflict, lambda conflict, **_: conflict
)


class SeparableKind(Kind[SeparationProblem, Chosen]):
    """Decide whether one unit can compute a target, and prove it either way.

    The answer is a unit that classifies everything, or a `conflict`: examples (or rows, named by their bits)
    that no unit fits, and of which none can be left out. A conflict with one or two examples too many earns
    half, if it omits at least three examples for each of those. A longer list earns nothing.

    Limits: none on the number of inputs or examples. A sheet is refused if its inequalities take over
    300,000,000 steps to solve. Up to 20 inputs every row is checked. A formula of more goes to a SAT solver,
    and past its limits on wires and steps the answer is undecided.
    """

    name = "perceptron/separable"
    given = SEPARATION_SHAPE
    example = "formula: (A and B) or (not A and C)\n"
    criteria = {
        "proof": Message(
            "the unit classifies everything, or no unit fits the conflict and it is nearly minimal"
        ),
        "least": Message("and a conflict is minimal"),
    }
    codes = {
        **UNIT_CODES,
        "not-a-conflict": "some unit fits all the listed examples or rows",
        "not-least": "the conflict is not minimal",
    }

    @property
    @override
    def generator(self) -> SeparableGenerator:
        return SeparableGenerator(example_count=8)

    @override
    def verify(self, problem: SeparationProblem) -> Iterable[Finding]:
        return validate_decidable(problem)

    @override
    def describe(self, problem: SeparationProblem) -> Sequence[Block]:
        return messages.describe_question(problem)

    @override
    def answer_shape(self, problem: SeparationProblem) -> Shape[Chosen]:
        target = problem.target
        if target.examples:
            conflict = ListOf(Text()).refine(CONFLICT, names=[row.name for row in target.examples])
        else:
            conflict = ListOf(Text()).refine(CONFLICT, bits=len(target.inputs))
        field = conflict.about(messages.describe_conflict_field(target), label=Message("conflict"))
        return OneOf(
            unit=make_unit_shape(target.inputs).about("", label=Message("There is such a unit")),
            conflict=Record(dict, conflict=field).about("", label=Message("There is no such unit")),
        )

    @override
    def solve(self, problem: SeparationProblem) -> Chosen:
        if isinstance(problem.outcome, ThresholdUnit):
            return Chosen("unit", problem.outcome)
        return Chosen("conflict", {"conflict": tuple(row.name for row in problem.outcome.rows)})

    @override
    def explain(self, problem: SeparationProblem) -> Sequence[Block]:
        return messages.explain_solution(problem)

    @override
    def export_answer(
        self, problem: SeparationProblem, answer: Chosen, field: str, key: str
    ) -> ExportedAnswer:
        if answer.name == "conflict":
            return ExportedAnswer()
        return export_unit(answer.value, field, key, problem.at_zero, problem.target.values)

    @override
    def grade(self, problem: SeparationProblem, answer: Chosen) -> Verdict:
        if answer.name == "conflict":
            return _grade_conflict(problem, answer.value["conflict"])
        findings = check_unit(problem, answer.value)
        return Verdict(dict.fromkeys(self.criteria, int(not findings)), findings)

    @override
    def sketch(self, problem: SeparationProblem, answer: Chosen) -> Sequence[Block]:
        if answer.name == "conflict":
            return messages.sketch_conflict(problem.target, answer.value["conflict"])
        return sketch_unit(problem.target, answer.value)

    @override
    def get_editor(self, problem: SeparationProblem) -> LineEditor | None:
        return make_line_editor(problem)

    @override
    def simulate(self, problem: SeparationProblem, answer: Chosen, inputs: NetInputs) -> Sequence[Frame]:
        return [Frame(line=answer.value.to_line())] if answer.name == "unit" else []


def _grade_conflict(problem: SeparationProblem, names: Sequence[str]) -> Verdict:
    target = problem.target
    rows = select_rows(target, names)
    outcome = fit_unit(target.inputs, list(rows.values()))
    if isinstance(outcome, ThresholdUnit):
        return Verdict({"proof": 0, "least": 0}, [_report_false_conflict(problem, names, rows, outcome)])
    necessary_names = {row.name for row in outcome.rows}
    redundant_name = next((name for name in names if name not in necessary_names), None)
    if redundant_name is None:
        return Verdict({"proof": 1, "least": 1})
    earns_credit = is_nearly_minimal(target, list(rows.values()), len(names))
    finding = Finding(
        "not-least",
        messages.describe_redundant_row(redundant_name, earns_credit=earns_credit),
        ("conflict", names.index(redundant_name)),
        target.make_witness(rows.get(redundant_name) or Example(redundant_name, (), is_positive=False)),
        messages.plot_redundant_row(target, redundant_name),
    )
    return Verdict({"proof": int(earns_credit), "least": 0}, [finding])


def _report_false_conflict(
    problem: SeparationProblem, names: Sequence[str], rows: Mapping[str, Example], unit: ThresholdUnit
) -> Finding:
    """Show a unit that fits `rows`. One that fits all rows is an answer, and goes in the spoiler."""
    partial_fit = find_partial_fit(problem, rows, unit)
    message = messages.describe_false_conflict(names, partial_fit)
    if not partial_fit:
        spoiler = messages.reveal_false_conflict(problem.target, names, rows, unit)
        return Finding("not-a-conflict", message, ("conflict",), {"examples": list(names)}, spoiler=spoiler)
    witness = {"examples": list(names), "weights": list(partial_fit.weights), "bias": partial_fit.bias}
    blocks = messages.explain_false_conflict(problem.target, names, rows, partial_fit)
    return Finding("not-a-conflict", message, ("conflict",), witness, blocks)
