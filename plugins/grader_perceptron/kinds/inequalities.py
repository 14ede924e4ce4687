"""The kind `perceptron/inequalities`."""

from collections.abc import Iterable, Mapping, Sequence
from copy import replace
from typing import override

from grader.api import (
    Block,
    Budget,
    Finding,
    Kind,
    ListOf,
    Message,
    Record,
    Shape,
    Text,
    Verdict,
    join_sentences,
    show_number,
)
from grader.toolkit.boolean.target_shape import TARGET_FIELDS
from grader.toolkit.linear.inequalities import (
    Inequality,
    InfeasibleSubsystem,
    make_linear_budget,
    solve_system,
)
from grader.toolkit.threshold.misconceptions import MISCONCEPTION_CODES, confirm_hypothesis
from grader.toolkit.threshold.unit import ThresholdUnit
from grader.toolkit.threshold.unit_shape import AT_ZERO
from grader_perceptron.kinds.separation import validate_row_count, validate_separable
from grader_perceptron.solvers.inequalities import (
    InequalitiesProblem,
    System,
    Violation,
    apply_signs,
    find_interior_violation,
    find_violation,
    have_equal_closures,
)
lazy from grader.toolkit.algebra.formatting import to_ascii_operators
lazy from grader_perceptron.generators.targets import SeparableDataGenerator
lazy from grader_perceptron.kinds.inequality_system import (
    SYSTEM,
    InequalitySystem,
    ParsedInequality,
    parse_system,
)
lazy from grader_perceptron.messages import inequalities as messages
lazy from grader_perceptron.messages.notation import format_constraint, format_weighted_sum

MAX_ROWS = 1024
_PATH = ("inequalities",)

type Answer = Mapping[str, InequalitySystem]


class InequalitiesKind(Kind[InequalitiesProblem, Answer]):
    """Write the inequalities that the weights and the threshold of a unit must meet to compute a target.

    Any system with the same solutions is correct, so one that follows from the others may be left out.
    A system that is correct except for `<` against `≤` earns half. A hint never shows a unit that computes
    the target, since that may be the answer to another exercise.

    Limits: 1,024 rows or examples, and 5,000 inequalities in an answer.
    """

    name = "perceptron/inequalities"
    given = Record(InequalitiesProblem, **TARGET_FIELDS, at_zero=AT_ZERO)
    example = "formula: x1 and not x2\n"
    criteria = {
        "system": Message("the solutions are the target's, apart from their boundary"),
        "strictness": Message("and so is their boundary"),
    }
    codes = {
        "too-weak": "the system admits a unit that does not compute the target",
        "too-strong": "an inequality excludes a unit that computes the target",
        **MISCONCEPTION_CODES,
    }

    @property
    @override
    def generator(self) -> SeparableDataGenerator:
        return SeparableDataGenerator(example_count=5)

    @override
    def verify(self, problem: InequalitiesProblem) -> Iterable[Finding]:
        return validate_row_count(problem.target, MAX_ROWS) or validate_separable(problem)

    @override
    def describe(self, problem: InequalitiesProblem) -> Sequence[Block]:
        return messages.describe_question(problem)

    @override
    def answer_shape(self, problem: InequalitiesProblem) -> Shape[Answer]:
        system = ListOf(Text()).refine(SYSTEM, inputs=len(problem.target.inputs))
        return Record(dict, inequalities=system.about(messages.FIELD_HINT, label=Message("inequalities")))

    @override
    def solve(self, problem: InequalitiesProblem) -> Answer:
        texts = [
            to_ascii_operators(format_constraint(row, problem.at_zero)).replace("θ", "theta")
            for row in problem.target.rows
        ]
        return {"inequalities": parse_system(texts, len(problem.target.inputs))}

    @override
    def explain(self, problem: InequalitiesProblem) -> Sequence[Block]:
        return messages.explain_solution(problem)

    @override
    def grade(self, problem: InequalitiesProblem, answer: Answer) -> Verdict:
        budget = make_linear_budget()
        # Reversed, so that a repeated inequality maps to its first entry.
        entries = {entry.inequality: entry for entry in reversed(answer["inequalities"].entries)}
        actual, expected = list(reversed(entries)), list(problem.rows_by_constraint)
        excluded, admitted = (
            find_violation(expected, actual, budget),
            find_violation(actual, expected, budget),
        )
        if not excluded and not admitted:
            return Verdict({"system": 1, "strictness": 1})
        is_boundary_only = have_equal_closures(actual, expected, budget)
        findings = []
        # A witness on a boundary would suggest that only the strictness is wrong.
        if admitted:
            violation = find_interior_violation(actual, expected, budget) or admitted
            findings.append(_report_admitted_unit(problem, violation))
        if excluded:
            violation = find_interior_violation(expected, actual, budget) or excluded
            findings.append(_report_excluded_unit(problem, entries, violation, budget))
        if is_boundary_only:
            findings.append(Finding("rule-at-zero", messages.WRONG_STRICTNESS, _PATH))
        else:
            findings += _diagnose_signs(actual, expected, budget)
        return Verdict({"system": int(is_boundary_only), "strictness": 0}, findings)


def _diagnose_signs(actual: System, expected: System, budget: Budget) -> list[Finding]:
    def is_correct(weight_sign: int, bias_sign: int) -> bool:
        return have_equal_closures(apply_signs(actual, weight_sign, bias_sign), expected, budget)

    hypotheses = [
        ("signs-flipped", messages.SIGNS_FLIPPED, lambda: is_correct(-1, -1)),
        ("bias-threshold-confused", messages.WRONG_THRESHOLD_SIGN, lambda: is_correct(1, -1)),
    ]
    return confirm_hypothesis(hypotheses, _PATH)


def _build_unit(problem: InequalitiesProblem, violation: Violation) -> ThresholdUnit:
    return ThresholdUnit(problem.target.inputs, tuple(violation.point[:-1]), violation.point[-1])


def _report_admitted_unit(problem: InequalitiesProblem, violation: Violation) -> Finding:
    target, unit = problem.target, _build_unit(problem, violation)
    row = problem.rows_by_constraint[violation.inequality]
    message = messages.describe_admitted_unit(problem, unit, row)
    plot = messages.plot_admitted_unit(target, unit, row)
    if not problem.is_solution_under_some_rule(unit):
        witness = {"weights": list(unit.weights), "threshold": -unit.bias, **target.make_witness(row)}
        return Finding("too-weak", message, _PATH, witness, plot)
    equation = f"{format_weighted_sum(row.x)} = θ"
    hint = messages.describe_admitted_zero(target, row, equation)
    witness = {"equation": equation, **target.make_witness(row)}
    return Finding("too-weak", hint, _PATH, witness, spoiler=[message, *plot])


def _report_excluded_unit(
    problem: InequalitiesProblem,
    entries: Mapping[Inequality, ParsedInequality],
    violation: Violation,
    budget: Budget,
) -> Finding:
    """Put the excluded unit only in the spoiler, since it solves `perceptron/weights` for the same target."""
    target, entry = problem.target, entries[violation.inequality]
    witness: dict[str, object] = {"inequality": entry.text}
    blocks: list[Block] = []
    ordered = sorted(entries.values(), key=lambda other: other.index)
    system = [other.inequality for other in ordered]
    if row := problem.rows_by_constraint.get(replace(entry.inequality, strict=False)):
        witness |= target.make_witness(row)
        evidence = messages.describe_excluded_zero(target, row)
    elif isinstance(conflict := solve_system(system, budget), InfeasibleSubsystem):
        terms = [(ordered[i].text, system[i], factor) for i, factor in conflict.multipliers.items()]
        witness["contradiction"] = [
            {"inequality": messages.format_inequality(inequality), "factor": show_number(factor)}
            for _, inequality, factor in terms
        ]
        evidence, table = messages.explain_contradiction(terms)
        blocks.append(table)
    else:
        witness["opposite"] = opposite = messages.format_inequality(entry.inequality.get_complement())
        evidence = messages.describe_satisfiable_opposite(opposite)
    message = join_sentences(messages.describe_excluding_inequality(entry.text), evidence)
    spoiler = messages.reveal_excluded_unit(target, _build_unit(problem, violation), entry.text)
    return Finding("too-strong", message, (*_PATH, entry.index), witness, blocks, spoiler)
