"""cnf/recipe: the rule that builds the two-layer net of any formula in a normal form."""

from collections.abc import Mapping
from copy import replace
from fractions import Fraction
from typing import Any, override

from grader.api import Block, Choice, Finding, Kind, Message, Number, Record, Shape, Verdict
from grader.toolkit.algebra.expression import (
    make_constant_expression,
    make_expression_shape,
    parse_expression,
)
from grader.toolkit.algebra.polynomial import make_monomial
from grader.toolkit.boolean.normal_forms import CNF, DNF, NormalForm
from grader.toolkit.threshold.misconceptions import (
    MISCONCEPTION_CODES,
    Hypothesis,
    confirm_hypothesis,
    list_common_hypotheses,
)
from grader.toolkit.threshold.unit_shape import AT_ZERO
from grader_cnf.messages import recipe as messages
from grader_cnf.solvers.recipe import HiddenRule, OutputRule
lazy from grader_cnf.messages import recipe_findings

type Answer = Mapping[str, Any]

_OUTPUT_GATES = {(CNF, False): "and", (CNF, True): "nor", (DNF, False): "or", (DNF, True): "nand"}
"""The gate of the output, by the normal form and by whether the hidden units are negated."""
_DUAL_GATES = {"and": "or", "or": "and", "nor": "nand", "nand": "nor"}
_SOLUTION_BIASES = {CNF: ("k - 1/2", "1/2 - c"), DNF: ("1/2 - p", "-1/2")}


class RecipeProblem:
    """The normal form, and the rule at zero under which the recipe must work."""

    def __init__(self, form: str, at_zero: str) -> None:
        self.form: NormalForm = CNF if form == "cnf" else DNF
        self.at_zero = at_zero


class RecipeKind(Kind[RecipeProblem, Answer]):
    """Give a rule that builds a two-layer net for any formula in conjunctive or disjunctive normal form.

    There is one hidden unit for each clause. It may compute its clause, with an AND as the output, or the
    clause's negation, with a NOR. The rule is decided for all sizes. One right layer earns half, but a
    NOR counts only if the hidden weights have the signs that negate a clause.

    With `form: dnf` there is one hidden unit for each term, and `c` counts the terms. The output is the OR
    of the terms, or the NAND of their negations. An OR counts only if the hidden weights have the signs
    that compute a term, and the hidden bias depends on `p` or `k`.

    Limits: an expression of 1,000,000 characters.
    """

    name = "cnf/recipe"
    given = Record(
        RecipeProblem,
        form=Choice("cnf", "dnf").optional("cnf", "The normal form of the formulas."),
        at_zero=AT_ZERO,
    )
    example = "at_zero: positive\n"
    criteria = {
        "hidden": Message("each hidden unit computes its clause or term, or each its negation"),
        "output": Message("the output unit combines the hidden units into the formula"),
    }
    codes = {
        "hidden-rule-fails": "for some clause or term the hidden unit is wrong",
        "output-rule-fails": "for some number of clauses or terms the output unit is wrong",
        **MISCONCEPTION_CODES,
        "negations-not-counted": "the hidden bias of a clause leaves out the negated literals",
        "negations-counted": "the hidden bias of a term expects 1 from each negated literal",
        "other-form": "the hidden unit computes a term in place of a clause, or the reverse",
        "counts-swapped": "p and k are swapped in the hidden bias",
        "and-or-swapped": "the output unit is an OR where an AND is needed, or the reverse",
        "layers-disagree": "one layer works with the clauses or terms, and the other with their negations",
        "nor-without-negation": "the output unit is a NOR, but the hidden weights do not negate a clause",
        "or-without-terms": "the output is an OR, but the hidden unit has wrong signs or a constant bias",
    }

    @override
    def describe(self, problem: RecipeProblem) -> list[Block]:
        return messages.describe_problem(problem.form, problem.at_zero)

    @override
    def answer_shape(self, problem: RecipeProblem) -> Shape[Answer]:
        shapes: dict[str, Shape[Any]] = {
            "positive": Number(),
            "negated": Number(),
            "hidden_bias": make_expression_shape(["p", "k"], "linear"),
            "output_weight": Number(),
            "output_bias": make_expression_shape(["c"], "linear"),
        }
        descriptions = messages.FIELDS[problem.form]
        fields = {
            name: shape.about(descriptions[name], label=messages.LABELS[name])
            for name, shape in shapes.items()
        }
        return Record(dict, **fields)

    @override
    def solve(self, problem: RecipeProblem) -> Answer:
        hidden_bias, output_bias = _SOLUTION_BIASES[problem.form]
        return {
            "positive": Fraction(1),
            "negated": Fraction(-1),
            "hidden_bias": parse_expression(hidden_bias, ["p", "k"]),
            "output_weight": Fraction(1),
            "output_bias": parse_expression(output_bias, ["c"]),
        }

    @override
    def explain(self, problem: RecipeProblem) -> list[Block]:
        return messages.explain_solution(problem.form)

    @override
    def grade(self, problem: RecipeProblem, answer: Answer) -> Verdict:
        bias_terms = map(answer["hidden_bias"].get_coefficient, (make_monomial(0), make_monomial(1), 0))
        hidden = HiddenRule(answer["positive"], answer["negated"], *bias_terms)
        output = OutputRule(make_constant_expression(answer["output_weight"]), answer["output_bias"])
        # The sign of a layer's weight leaves only one reading in which that layer can be correct.
        is_hidden_negated, is_output_negated = hidden.positive < 0, answer["output_weight"] < 0
        is_hidden_correct = not hidden.find_failure(
            problem.form, problem.at_zero, is_negated=is_hidden_negated
        )
        output_gate = _OUTPUT_GATES[problem.form, is_output_negated]
        if is_hidden_correct or output.find_failure(output_gate, problem.at_zero):
            findings = _check_output(problem, output, is_negated=is_hidden_negated)
            if is_hidden_correct:
                return Verdict({"hidden": 1, "output": int(not findings)}, findings)
            findings = _check_hidden(problem, hidden, is_negated=is_hidden_negated) + findings
            return Verdict({"hidden": 0, "output": 0}, findings)
        # Only the output is correct, so it determines the reading.
        findings = _check_hidden(problem, hidden, is_negated=is_output_negated)
        # A NOR and an OR do not depend on c, so small constants give them by chance.
        if output_gate == "nor" and not hidden.positive < 0 < hidden.negated:
            return Verdict({"hidden": 0, "output": 0}, [*findings, recipe_findings.NOR_WITHOUT_NEGATION])
        # The OR needs more evidence: a copy of the literals' signs with the bias −1 in both layers has one.
        is_term_attempt = hidden.negated < 0 < hidden.positive and (hidden.per_p or hidden.per_k)
        if output_gate == "or" and not is_term_attempt:
            return Verdict({"hidden": 0, "output": 0}, [*findings, recipe_findings.OR_WITHOUT_TERMS])
        return Verdict({"hidden": 0, "output": 1}, findings)


def _check_hidden(problem: RecipeProblem, rule: HiddenRule, *, is_negated: bool) -> list[Finding]:
    if not (case := rule.find_failure(problem.form, problem.at_zero, is_negated=is_negated)):
        return []

    def is_correct(variant: HiddenRule, at_zero: str = problem.at_zero) -> bool:
        return not variant.find_failure(problem.form, at_zero, is_negated=is_negated)

    unit = rule.build_unit(case)
    hypotheses: list[Hypothesis] = [
        (
            "negations-not-counted" if problem.form is CNF else "negations-counted",
            recipe_findings.NEGATION_AS_MINUS[problem.form],
            lambda: is_correct(replace(rule, per_k=rule.per_k - rule.negated)),
        ),
        *list_common_hypotheses(
            lambda weight_sign, bias_sign, at_zero: is_correct(
                rule.apply_signs(weight_sign, bias_sign), at_zero
            ),
            problem.at_zero,
            unit.compute_sum(case.active_counts),
            "bias",
        ),
        (
            "other-form",
            recipe_findings.OTHER_FORM[problem.form],
            lambda: (
                not rule.find_failure(
                    DNF if problem.form is CNF else CNF, problem.at_zero, is_negated=is_negated
                )
            ),
        ),
        (
            "counts-swapped",
            recipe_findings.COUNTS_SWAPPED,
            lambda: is_correct(replace(rule, per_p=rule.per_k, per_k=rule.per_p)),
        ),
    ]
    failure = recipe_findings.report_hidden_failure(case, unit, problem.at_zero, is_negated=is_negated)
    return [failure, *confirm_hypothesis(hypotheses, recipe_findings.HIDDEN_PATH)]


def _check_output(problem: RecipeProblem, rule: OutputRule, *, is_negated: bool) -> list[Finding]:
    gate = _OUTPUT_GATES[problem.form, is_negated]
    if not (case := rule.find_failure(gate, problem.at_zero)):
        return []

    def is_variant_correct(weight_sign: int, bias_sign: int, at_zero: str) -> bool:
        return not rule.apply_signs(weight_sign, bias_sign).find_failure(gate, at_zero)

    unit = rule.build_unit(case)
    hypotheses: list[Hypothesis] = [
        (
            "layers-disagree",
            recipe_findings.LAYERS_DISAGREE[problem.form, is_negated],
            lambda: not rule.find_failure(_OUTPUT_GATES[problem.form, not is_negated], problem.at_zero),
        ),
        (
            "and-or-swapped",
            recipe_findings.AND_OR_SWAPPED[problem.form],
            lambda: not rule.find_failure(_DUAL_GATES[gate], problem.at_zero),
        ),
        *list_common_hypotheses(
            is_variant_correct, problem.at_zero, unit.compute_sum([case.active_count]), "bias"
        ),
    ]
    failure = recipe_findings.report_output_failure(
        problem.form, case, unit, problem.at_zero, is_negated=is_negated
    )
    return [failure, *confirm_hypothesis(hypotheses, recipe_findings.OUTPUT_PATH)]
