"""The findings of cnf/recipe. `is_negated` means that hidden units fire for false clauses or terms."""

from grader.api import Finding, Message, PluralMessage, join_sentences
from grader.toolkit.boolean.normal_forms import CNF, DNF, NormalForm
from grader.toolkit.threshold.messages import describe_mismatch
from grader.toolkit.threshold.unit import ThresholdUnit
from grader_cnf.solvers.recipe import GroupCase, OutputCase

HIDDEN_PATH, OUTPUT_PATH = ("hidden_bias",), ("output_bias",)
NEGATION_AS_MINUS = {
    CNF: Message(
        "The hidden bias does not count the negated literals. Over 0 and 1, `not x` is 1 − x and not −x."
    ),
    DNF: Message(
        "The hidden bias counts the negated literals too. But when `not x` is true, x is 0, "
        "so it adds nothing to the weighted sum."
    ),
}
OTHER_FORM = {
    CNF: Message(
        "Your hidden unit is correct for a term, an AND of literals. But a clause is an OR of literals."
    ),
    DNF: Message(
        "Your hidden unit is correct for a clause, an OR of literals. But a term is an AND of literals."
    ),
}
COUNTS_SWAPPED = Message(
    "In the hidden bias, p and k are swapped: p counts the positive literals, and k the negated literals."
)
AND_OR_SWAPPED = {
    CNF: Message(
        "AND and OR are swapped: the output fires when one clause is true, but all clauses must be true."
    ),
    DNF: Message(
        "AND and OR are swapped: the output fires only when all terms are true, but one term is enough."
    ),
}
LAYERS_DISAGREE = {
    (CNF, False): Message(
        "The output unit needs hidden units that fire for false clauses, but yours fire for true clauses."
    ),
    (CNF, True): Message(
        "The output unit needs hidden units that fire for true clauses, but yours fire for false clauses."
    ),
    (DNF, False): Message(
        "The output unit needs hidden units that fire for false terms, but yours fire for true terms."
    ),
    (DNF, True): Message(
        "The output unit needs hidden units that fire for true terms, but yours fire for false terms."
    ),
}
NOR_WITHOUT_NEGATION = Finding(
    "nor-without-negation",
    Message(
        "Your output unit is a NOR, which needs hidden units that fire for false clauses. "
        "Your hidden weights have the wrong signs for that, so the output unit earns no marks."
    ),
    ("output_weight",),
)
OR_WITHOUT_TERMS = Finding(
    "or-without-terms",
    Message(
        "Your output unit is an OR, which needs hidden units that fire for true terms. "
        "It earns marks only if the hidden weights have the correct signs "
        "and the hidden bias is not constant."
    ),
    ("output_weight",),
)
_GROUP_VALUES = {
    (CNF, True): Message("But the clause is true."),
    (CNF, False): Message("But the clause is false."),
    (DNF, True): Message("But the term is true."),
    (DNF, False): Message("But the term is false."),
}
_NEGATED_REQUIREMENTS = {
    CNF: Message("In your rule, a hidden unit must fire exactly when its clause is false."),
    DNF: Message("In your rule, a hidden unit must fire exactly when its term is false."),
}


def report_hidden_failure(case: GroupCase, unit: ThresholdUnit, at_zero: str, *, is_negated: bool) -> Finding:
    """Report a `case` in which the hidden `unit` is wrong."""
    counts = case.active_counts
    computation = Message(
        "Then {positive_count} of its positive variables and {negated_count} of its negated variables "
        "are 1. The hidden sum is {arithmetic}.",
        positive_count=counts[0],
        negated_count=counts[1],
        arithmetic=unit.format_arithmetic(counts),
    )
    expectation: str = _GROUP_VALUES[case.form, case.is_true]
    if is_negated:
        expectation = join_sentences(expectation, _NEGATED_REQUIREMENTS[case.form])
    message = join_sentences(
        _introduce_clause(case) if case.form is CNF else _introduce_term(case),
        computation,
        describe_mismatch(unit.compute_sum(counts), at_zero, expectation),
    )
    witness = {
        "p": case.p,
        "k": case.k,
        "true_positive": case.true_positive,
        "true_negated": case.true_negated,
    }
    return Finding("hidden-rule-fails", message, HIDDEN_PATH, witness)


def _introduce_clause(case: GroupCase) -> str:
    if case.true_positive:
        literals = Message("Exactly one literal is true, and it is positive.")
    elif case.true_negated:
        literals = Message("Exactly one literal is true, and it is negated.")
    else:
        literals = Message("No literal is true.")
    return join_sentences(
        Message("Consider a clause with p = {p} and k = {k}.", p=case.p, k=case.k), literals
    )


def _introduce_term(case: GroupCase) -> str:
    if case.true_positive < case.p:
        literals = Message("Exactly one literal is false, and it is positive.")
    elif case.true_negated < case.k:
        literals = Message("Exactly one literal is false, and it is negated.")
    else:
        literals = Message("Every literal is true.")
    return join_sentences(Message("Consider a term with p = {p} and k = {k}.", p=case.p, k=case.k), literals)


def report_output_failure(
    form: NormalForm, case: OutputCase, unit: ThresholdUnit, at_zero: str, *, is_negated: bool
) -> Finding:
    """Report a `case` in which the output `unit` is wrong."""
    true_count = case.c - case.active_count if is_negated else case.active_count
    if form is CNF:
        introduction = PluralMessage(
            "Consider c = {c}, with {count} true clause.",
            "Consider c = {c}, with {count} true clauses.",
            c=case.c,
            count=true_count,
        )
        is_true, witness = true_count == case.c, {"c": case.c, "true_clauses": true_count}
    else:
        introduction = PluralMessage(
            "Consider c = {c}, with {count} true term.",
            "Consider c = {c}, with {count} true terms.",
            c=case.c,
            count=true_count,
        )
        is_true, witness = true_count > 0, {"c": case.c, "true_terms": true_count}
    computation = PluralMessage(
        "Then {count} hidden unit should fire, and the output's sum is {arithmetic}.",
        "Then {count} hidden units should fire, and the output's sum is {arithmetic}.",
        count=case.active_count,
        arithmetic=unit.format_arithmetic([case.active_count]),
    )
    expectation = Message("But the formula is true.") if is_true else Message("But the formula is false.")
    mismatch = describe_mismatch(unit.compute_sum([case.active_count]), at_zero, expectation)
    return Finding(
        "output-rule-fails", join_sentences(introduction, computation, mismatch), OUTPUT_PATH, witness
    )
