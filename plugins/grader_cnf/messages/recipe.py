"""The question and the worked solution of cnf/recipe."""

from grader.api import Block, Grid, Message, join_sentences, typeset
from grader.toolkit.boolean.normal_forms import CNF, DNF, NormalForm
from grader_cnf.solvers.recipe import VALUES
lazy from grader.toolkit.threshold.messages import describe_conventions

_SHARED_FIELDS = {
    "hidden_bias": Message("The bias for p positive and k negated literals, written like `7p - 3k + 1/4`."),
    "output_weight": Message("The weight of each hidden unit in the output unit."),
}
FIELDS = {
    CNF: {
        "positive": Message("The weight of a variable that is a positive literal of the clause."),
        "negated": Message("The weight of a variable that is negated in the clause."),
        "output_bias": Message("The output's bias for c clauses, written like `7c + 1/4`."),
        **_SHARED_FIELDS,
    },
    DNF: {
        "positive": Message("The weight of a variable that is a positive literal of the term."),
        "negated": Message("The weight of a variable that is negated in the term."),
        "output_bias": Message("The output's bias for c terms, written like `7c + 1/4`."),
        **_SHARED_FIELDS,
    },
}
LABELS = {
    "positive": Message("weight of a positive literal"),
    "negated": Message("weight of a negated literal"),
    "hidden_bias": Message("bias of a hidden unit"),
    "output_weight": Message("weight in the output unit"),
    "output_bias": Message("bias of the output unit"),
}
_HIDDEN, _OUTPUT = Message("hidden"), Message("output")
_HEADINGS = (Message("unit"), Message("case"), Message("sum"), _OUTPUT)
_NO_ZERO_SUM = Message("No sum is ever 0, so the rule for a sum of 0 does not matter.")


def describe_problem(form: NormalForm, at_zero: str) -> list[Block]:
    """Return the question."""
    symbols = {"p": typeset("p"), "k": typeset("k"), "c": typeset("c")}
    bounds = {"literal_bound": typeset("p + k ≥ 1"), "group_bound": typeset("c ≥ 1")}
    if form is CNF:
        task = Message(
            "Give a rule that turns any formula in conjunctive normal form into a net of two layers. The "
            "inputs are 0 for false and 1 for true. Each clause has a hidden unit, which reads the variables "
            "of its {p} positive and {k} negated literals ({literal_bound}). One output unit reads the "
            "hidden units of all {c} clauses ({group_bound}), and must fire exactly when the formula is "
            "true.",
            **symbols,
            **bounds,
        )
    else:
        task = Message(
            "Give a rule that turns any formula in disjunctive normal form into a net of two layers. The "
            "inputs are 0 for false and 1 for true. Each term has a hidden unit, which reads the variables "
            "of its {p} positive and {k} negated literals ({literal_bound}). One output unit reads the "
            "hidden units of all {c} terms ({group_bound}), and must fire exactly when the formula is "
            "true.",
            **symbols,
            **bounds,
        )
    restrictions = Message(
        "The weights are numbers. The hidden bias may be linear in {p} and {k}, and the output bias in {c}.",
        **symbols,
    )
    return [task, restrictions, describe_conventions(at_zero, VALUES)]


def explain_solution(form: NormalForm) -> list[Block]:
    """Derive both layers, and check them in the cases whose sums are nearest to 0."""
    return _explain_cnf() if form is CNF else _explain_dnf()


def _explain_cnf() -> list[Block]:
    rows = [
        [_HIDDEN, Message("no true literal"), "−k + (k − ½) = −½", "0"],
        [_HIDDEN, Message("one true literal"), "1 − k + (k − ½) = ½", "1"],
        [_OUTPUT, Message("one false clause"), "(c − 1) + (½ − c) = −½", "0"],
        [_OUTPUT, Message("no false clause"), "c + (½ − c) = ½", "1"],
    ]
    alternative = Message(
        "By De Morgan's laws there is a second solution: each hidden unit fires when its clause is "
        "false, and the output fires when no hidden unit fires."
    )
    return [
        Message(
            "A clause is true when at least one of its literals is true. Over 0 and 1, a positive literal "
            "is x and a negated literal is 1 − x. So with the weights 1 and −1, the number of true "
            "literals is the weighted sum plus k. It must be above ½, which gives the bias k − ½."
        ),
        Message(
            "The formula is true when all c clauses are true. With the weight 1, the output's weighted sum "
            "counts the true clauses. It must be above c − ½, which gives the bias ½ − c."
        ),
        Grid(_HEADINGS, rows),
        join_sentences(_NO_ZERO_SUM, alternative),
    ]


def _explain_dnf() -> list[Block]:
    rows = [
        [_HIDDEN, Message("one false literal"), "(p − 1) + (½ − p) = −½", "0"],
        [_HIDDEN, Message("no false literal"), "p + (½ − p) = ½", "1"],
        [_OUTPUT, Message("no true term"), "0 − ½ = −½", "0"],
        [_OUTPUT, Message("one true term"), "1 − ½ = ½", "1"],
    ]
    alternative = Message(
        "By De Morgan's laws there is a second solution: each hidden unit fires when its term is "
        "false, and the output fires unless all hidden units fire."
    )
    return [
        Message(
            "A term is true when all of its literals are true. Then its p positive variables are 1 and its "
            "negated variables are 0. With the weights 1 and −1, the weighted sum is then p, and each false "
            "literal lowers it by 1. It must be above p − ½, which gives the bias ½ − p."
        ),
        Message(
            "The formula is true when at least one term is true. With the weight 1, the output's weighted "
            "sum counts the true terms. It must be above ½, which gives the bias −½ for every c."
        ),
        Grid(_HEADINGS, rows),
        join_sentences(_NO_ZERO_SUM, alternative),
    ]
