"""The kind `perceptron/recipe`."""

from collections.abc import Mapping, Sequence
from copy import replace
from typing import Any, override

from grader.api import (
    Block,
    Choice,
    Finding,
    Kind,
    Message,
    Notation,
    Record,
    Shape,
    Text,
    Unreadable,
    Verdict,
    quote_input,
)
from grader.toolkit.algebra.expression import make_expression_shape, parse_expression
from grader.toolkit.algebra.polynomial import get_degree
from grader.toolkit.algebra.roots import compute_sign
from grader.toolkit.boolean.target_shape import VALUES
from grader.toolkit.threshold.misconceptions import (
    MISCONCEPTION_CODES,
    Hypothesis,
    confirm_hypothesis,
    list_common_hypotheses,
)
from grader.toolkit.threshold.parametric_gates import GATES, find_smallest_counterexample, make_recipe_budget
from grader.toolkit.threshold.unit import ThresholdUnit, compute_activation
from grader.toolkit.threshold.unit_shape import AT_ZERO, get_constant_key
from grader_perceptron.messages import recipe as messages
from grader_perceptron.solvers.recipe import GateRecipeProblem, ParametricUnit, construct_recipe
lazy from grader.toolkit.algebra.formatting import to_ascii_operators

_MAX_SHOWN_BITS = 20_000
_DUAL_GATES = frozendict({"and": "or", "or": "and", "nand": "nor", "nor": "nand"})


def _make_problem(gate: str, size: str, at_zero: str, values: tuple[int, int] | None) -> GateRecipeProblem:
    if not (size.isalpha() and len(size) == 1):
        raise Unreadable(f"{quote_input(size)} is not one letter.", path=("size",))
    return GateRecipeProblem(gate, size, at_zero, values or (0, 1))


def _parse_recipe(fields: Mapping[str, Any]) -> ParametricUnit:
    key = get_constant_key(fields)
    return ParametricUnit(fields["weight"], fields[key], key)


RECIPE: Notation[dict[str, Any], ParametricUnit] = Notation(
    "recipe", _parse_recipe, lambda unit: {"weight": unit.weight, unit.constant_key: unit.constant}
)


class GateRecipeKind(Kind[GateRecipeProblem, ParametricUnit]):
    """Give the weight and the bias of a unit that is an AND, OR, NAND or NOR of any number of inputs.

    Both may be rational expressions in that number. The recipe is decided for every number from 1 on,
    and fails wherever it divides by zero as it is written.

    Limits: an expression may have the degree 1,000, and take 2,000,000 products to expand. Past
    20,000,000 steps of the search for a failing size, the answer is undecided.
    """

    name = "perceptron/recipe"
    given = Record(
        _make_problem,
        gate=Choice(*GATES).about("The gate to build."),
        size=Text().optional("n", "The letter for the number of inputs."),
        at_zero=AT_ZERO,
        values=replace(VALUES, doc="Off and on: [0, 1], the default, or [-1, 1]."),
    )
    example = "gate: nand\n"
    criteria = {"answer": Message("the unit is the gate, for every number of inputs")}
    codes = {
        "fails-at-size": "with some number of inputs the unit is not the gate",
        "division-by-zero": "with some number of inputs the recipe divides by zero",
        **MISCONCEPTION_CODES,
        "and-or-swapped": "the recipe is that of the gate with AND and OR swapped",
        "size-not-used": "the recipe does not depend on the number of inputs, and must",
    }

    @override
    def describe(self, problem: GateRecipeProblem) -> Sequence[Block]:
        return messages.describe_question(problem)

    @override
    def answer_shape(self, problem: GateRecipeProblem) -> Shape[ParametricUnit]:
        expression = make_expression_shape([problem.size], "rational")
        fields: Record[dict[str, Any]] = Record(
            dict,
            weight=expression.about(messages.describe_weight_field(problem.size), label=Message("weight")),
            bias=expression.optional(None, messages.BIAS_HINT, label=Message("bias")),
            threshold=expression.optional(None, messages.THRESHOLD_HINT, label=Message("threshold")),
        )
        return fields.refine(RECIPE)

    @override
    def solve(self, problem: GateRecipeProblem) -> ParametricUnit:
        recipe = construct_recipe(problem)
        bias = parse_expression(
            to_ascii_operators(messages.format_bias(recipe, problem.size)), [problem.size]
        )
        return ParametricUnit(parse_expression(str(recipe.weight), []), bias, "bias")

    @override
    def explain(self, problem: GateRecipeProblem) -> Sequence[Block]:
        return messages.explain_solution(problem, construct_recipe(problem))

    @override
    def grade(self, problem: GateRecipeProblem, answer: ParametricUnit) -> Verdict:
        counterexample = find_smallest_counterexample(
            problem.gate, answer.weight, answer.bias, problem.at_zero, problem.values, make_recipe_budget()
        )
        if not counterexample:
            return Verdict({"answer": 1})
        n, case = counterexample.n, counterexample.constraint
        if not case:
            return Verdict({"answer": 0}, [_report_division_by_zero(problem, answer, n)])
        findings = _report_wrong_output(problem, answer, n, case.count_active_inputs(n), must_fire=case.fires)
        return Verdict({"answer": 0}, findings)


def _report_division_by_zero(problem: GateRecipeProblem, answer: ParametricUnit, n: int) -> Finding:
    budget = make_recipe_budget()
    is_weight_defined = all(compute_sign(divisor, n, budget) for divisor in answer.weight.divisors)
    key, expression = (
        (answer.constant_key, answer.constant) if is_weight_defined else ("weight", answer.weight)
    )
    message = messages.describe_division_by_zero(problem, n, expression.text)
    return Finding("division-by-zero", message, (key,), {"n": n})


def _report_wrong_output(
    problem: GateRecipeProblem, answer: ParametricUnit, n: int, true_count: int, *, must_fire: bool
) -> list[Finding]:
    path, witness = (answer.constant_key,), {"n": n, "true_inputs": true_count}
    polynomials = (
        answer.weight.numerator,
        answer.weight.denominator,
        answer.constant.numerator,
        answer.constant.denominator,
    )
    if max(map(get_degree, polynomials)) * n.bit_length() > _MAX_SHOWN_BITS:
        return [Finding("fails-at-size", messages.describe_wrong_size(problem, n, true_count), path, witness)]
    weight, bias = answer.weight.evaluate_at(n), answer.bias.evaluate_at(n)
    input_sum = true_count * problem.values[1] + (n - true_count) * problem.values[0]
    unit, budget = ThresholdUnit((), (weight,), bias), make_recipe_budget()

    def computes_gate(gate: str, weight_sign: int, bias_sign: int, rule: str) -> bool:
        signed_weight, signed_bias = answer.weight.apply_sign(weight_sign), answer.bias.apply_sign(bias_sign)
        return not find_smallest_counterexample(
            gate, signed_weight, signed_bias, rule, problem.values, budget
        )

    def is_correct(weight_sign: int, bias_sign: int, rule: str) -> bool:
        # Most variants already fail on the witness.
        fires = compute_activation(weight_sign * weight * input_sum + bias_sign * bias, rule)
        return fires is must_fire and computes_gate(problem.gate, weight_sign, bias_sign, rule)

    dual_gate, is_constant = _DUAL_GATES[problem.gate], answer.weight.is_number() and answer.bias.is_number()
    hypotheses: list[Hypothesis] = [
        *list_common_hypotheses(is_correct, problem.at_zero, weight * input_sum + bias, answer.constant_key),
        (
            "and-or-swapped",
            messages.describe_other_gate(problem, dual_gate),
            lambda: computes_gate(dual_gate, 1, 1, problem.at_zero),
        ),
        (
            "size-not-used",
            messages.describe_unused_size(problem),
            lambda: is_constant and construct_recipe(problem).bias_slope != 0,
        ),
    ]
    message = messages.describe_wrong_sum(problem, unit, n, true_count, input_sum, must_fire=must_fire)
    return [Finding("fails-at-size", message, path, witness), *confirm_hypothesis(hypotheses, path)]
