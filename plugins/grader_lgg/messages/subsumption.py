"""Findings on an answer to the question whether C θ-subsumes D."""

from collections.abc import Sequence

from grader.api import Code, Finding, Message, join_sentences
from grader_lgg.messages.substitutions import SUBSTITUTION_PATH
from grader_lgg.prolog.writer import abbreviate_term, quote_term, quote_terms, write_substitution
from grader_lgg.solvers.terms import Clause, Substitution

SUBSUMES_PATH = ("subsumes",)

DOES_NOT_SUBSUME = Finding(
    "does-not-subsume",
    Message("C does not θ-subsume D: no substitution maps all literals of C into D."),
    SUBSUMES_PATH,
)
NO_SUBSTITUTION = Finding(
    "no-substitution",
    Message("The answer yes is correct. For full marks, also give a substitution."),
    SUBSTITUTION_PATH,
)


def report_subsumption(general: Clause, theta: Substitution) -> Finding:
    """Report a wrong no. `theta` is always a spoiler, because another exercise may ask for it."""
    message: str = Message(
        "There is a substitution that maps every literal of C to a literal of D. "
        "Two literals may have the same image, and D may have additional literals."
    )
    witness = {}
    if general:
        hint = Message(
            "Start with {literal}, and try each of its possible images.", literal=quote_term(general[0])
        )
        message, witness = join_sentences(message, hint), {"literal": abbreviate_term(general[0])}
    return Finding("does-subsume", message, SUBSUMES_PATH, witness, spoiler=[Code(write_substitution(theta))])


def report_bound_rigid_variables(names: Sequence[str]) -> Finding:
    """Report bindings of the variables `names` of D."""
    message = Message(
        "You bind {variables} of D, as in unification. "
        "In θ-subsumption, only the variables of C may be bound.",
        variables=quote_terms((name,) for name in names),
    )
    return Finding("unified", message, SUBSTITUTION_PATH, {"variable": names[0]})
