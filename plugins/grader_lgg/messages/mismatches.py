"""Why a pattern does not match a term, and why a clause does not θ-subsume another."""

from grader.api import Message, join_sentences
from grader_lgg.prolog.writer import abbreviate_term, quote_functor, quote_term, quote_terms
from grader_lgg.solvers.terms import HEAD, Clause, Literal, Term, find_subterm_end
lazy from grader_lgg.solvers.clause_diagnosis import MAX_ATTEMPTS, SubsumptionConflict
lazy from grader_lgg.solvers.matching import Mismatch, find_mismatch

RIGID_VARIABLE = Message(
    "A variable there is fixed, like a constant. Unification would bind it, but matching does not."
)


def describe_mismatch(pattern: Term, mismatch: Mismatch) -> str:
    """Name the subterm of `pattern` that fails to match, and what it would have to match."""
    own = quote_term(pattern[mismatch.index : find_subterm_end(pattern, mismatch.index)])
    if mismatch.earlier_index is None:
        message = Message("{pattern} does not match {term}.", pattern=own, term=quote_term(mismatch.subterm))
    else:
        message = Message(
            "{variable} would have to be both {first} and {second}.",
            variable=own,
            first=quote_term(mismatch.earlier_subterm),
            second=quote_term(mismatch.subterm),
        )
    return join_sentences(message, RIGID_VARIABLE if mismatch.is_unifiable else "")


def describe_conflict(conflict: SubsumptionConflict, specific: Clause) -> str:
    """Say why a literal has no image in `specific`. The sentence before this must name both clauses."""
    literal, others = conflict.literal, conflict.others
    if not others:
        return _describe_unmatched_literal(literal, specific)
    if len(others) > 1:
        return Message(
            "No substitution that gives {others} an image also gives {literal} an image.",
            others=quote_terms(others),
            literal=quote_term(literal),
        )
    return Message(
        "{literal} matches only {images}, and {other} matches only {other_images}. "
        "No choice of these images gives their shared variables the same values.",
        literal=quote_term(literal),
        images=_quote_images(literal, specific),
        other=quote_term(others[0]),
        other_images=_quote_images(others[0], specific),
    )


def build_conflict_witness(conflict: SubsumptionConflict) -> dict[str, object]:
    """Return the literals of `conflict` as the witness of a finding."""
    others = [abbreviate_term(other) for other in conflict.others[:MAX_ATTEMPTS]]
    return {"literal": abbreviate_term(conflict.literal), "with": others}


def _quote_images(literal: Literal, specific: Clause) -> str:
    return quote_terms(image for image in specific if find_mismatch(literal, image) is None)


def _describe_unmatched_literal(literal: Literal, specific: Clause) -> str:
    if literal[0] == HEAD:
        summary = Message("The head literal {literal} has no image.", literal=quote_term(literal))
    else:
        summary = Message("The body literal {literal} has no image.", literal=quote_term(literal))
    candidates = [
        (mismatch, other)
        for other in specific
        if other[:2] == literal[:2] and (mismatch := find_mismatch(literal, other))
    ]
    if not candidates:
        detail = Message(
            "An image must have the same sign and the predicate {predicate}, and there is no such literal.",
            predicate=quote_functor(literal[1]),
        )
        return join_sentences(summary, detail)
    mismatch, nearest = max(candidates, key=lambda candidate: (candidate[0].is_unifiable, candidate[0].index))
    if len(candidates) == 1:
        detail = Message("The only candidate is {literal}.", literal=quote_term(nearest))
    else:
        detail = Message("The closest candidate is {literal}.", literal=quote_term(nearest))
    return join_sentences(summary, detail, describe_mismatch(literal, mismatch))
