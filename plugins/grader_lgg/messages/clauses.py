"""Findings on a clause that is not the LGG, or is not a reduction of the given clause."""

from copy import replace
from typing import assert_never

from grader.api import Code, Finding, Message, join_sentences
from grader_lgg.messages.terms import LGG_PATH
from grader_lgg.prolog.writer import (
    abbreviate_term,
    quote_functor,
    quote_term,
    quote_terms,
    write_substitution,
)
from grader_lgg.solvers.terms import HEAD, Clause, Literal
lazy from grader_lgg.messages.mismatches import build_conflict_witness, describe_conflict
lazy from grader_lgg.messages.questions import describe_keep_rule
lazy from grader_lgg.solvers.clause_diagnosis import MissingLiteral, SubsumptionConflict
lazy from grader_lgg.solvers.reduction import ReductionStep
lazy from grader_lgg.solvers.relative import ExclusionReason, KeepRule

CLAUSE_PATH = ("clause",)

# The findings without a witness, for when the search for one exceeds its step limit.
TOO_GENERAL = Finding(
    "too-general", Message("Your clause covers every input, but a more specific clause does too."), LGG_PATH
)
TOO_SPECIFIC = Finding(
    "too-specific", Message("Your clause has a literal that the question says not to keep."), LGG_PATH
)
DOES_NOT_SUBSUME_GIVEN = Finding(
    "not-a-generalisation", Message("Your clause does not θ-subsume the given clause."), CLAUSE_PATH
)
NOT_SUBSUMED_BY_GIVEN = Finding(
    "too-general",
    Message("The given clause does not θ-subsume your clause, so your clause is too general."),
    CLAUSE_PATH,
)


def report_uncovered_input(number: int) -> Finding:
    """Report that the answer does not θ-subsume input `number`."""
    message = Message("Your clause does not cover input {number}.", number=number)
    return Finding("not-a-generalisation", message, LGG_PATH, {"input": number})


def add_conflict(finding: Finding, conflict: SubsumptionConflict, specific: Clause) -> Finding:
    """Return `finding` with the literals that have no image in `specific`."""
    message = join_sentences(finding.message, describe_conflict(conflict, specific))
    return replace(finding, message=message, witness={**finding.witness, **build_conflict_witness(conflict)})


def add_conflict_as_spoiler(finding: Finding, conflict: SubsumptionConflict, specific: Clause) -> Finding:
    """Add a conflict whose literals form a correct answer. The hint names at most one of several."""
    finding = replace(finding, spoiler=[describe_conflict(conflict, specific)])
    if not conflict.others:
        return finding
    hint = Message(
        "No substitution maps both {literal} and the literals before it into your clause.",
        literal=quote_term(conflict.literal),
    )
    return replace(
        finding,
        message=join_sentences(finding.message, hint),
        witness={"literal": abbreviate_term(conflict.literal)},
    )


def report_missing_literal(missing: MissingLiteral) -> Finding:
    """Report the sources of a missing literal. The literal itself is a part of the solution."""
    literal, sources = missing.literal, missing.sources
    if literal[0] == HEAD:
        summary = Message("Your clause covers every input, but a head literal is missing.")
    else:
        summary = Message("Your clause covers every input, but a body literal is missing.")
    witness: dict[str, object]
    if len(set(sources)) == 1:
        hint = Message(
            "It has the predicate {predicate}, and it is the same in all inputs.",
            predicate=quote_functor(literal[1]),
        )
        witness = {"predicate": "{}/{}".format(*literal[1])}
    else:
        hint = Message(
            "Add the LGG of {literals}. Where your other literals already have a variable "
            "for the same subterms, use that variable.",
            literals=quote_terms(sources),
        )
        witness = {"literals": list(map(abbreviate_term, sources))}
    spoiler = Message("In the LGG, this literal is {literal}.", literal=quote_term(literal))
    return Finding("too-general", join_sentences(summary, hint), LGG_PATH, witness, spoiler=[spoiler])


def report_excluded_literal(literal: Literal, reason: ExclusionReason | None, rule: KeepRule) -> Finding:
    """Report a literal that has no image in the LGG that `rule` filtered."""
    quoted = quote_term(literal)
    match reason:
        case ExclusionReason.GROUND:
            message = Message("{literal} is not kept, because it has no variable.", literal=quoted)
        case ExclusionReason.VARIABLE_NOT_IN_HEAD:
            message = Message(
                "{literal} is not kept, because it has a variable that is not in the head.", literal=quoted
            )
        case ExclusionReason.ALL_HEAD_VARIABLES:
            message = Message(
                "{literal} is not kept, because it has all variables of the head.", literal=quoted
            )
        case None:
            message = Message("{literal} has no image among the literals that are kept.", literal=quoted)
        case _:
            assert_never(reason)
    witness = {"literal": abbreviate_term(literal)}
    return Finding("too-specific", join_sentences(message, describe_keep_rule(rule)), LGG_PATH, witness)


def report_not_reduced(key: str) -> Finding:
    """Report that the clause under `key` is not reduced, without naming a literal."""
    return Finding(
        "not-reduced", Message("The clause is not reduced: an equivalent clause has fewer literals."), (key,)
    )


def report_redundant_literal(step: ReductionStep, key: str) -> Finding:
    """Report the last literal that `step` drops from the clause under `key`."""
    literal, image = list(step.dropped.items())[-1]
    message = Message(
        "The clause is not reduced: {literal} is redundant. A substitution maps it to {image}, "
        "and maps the whole clause to a proper subset of itself.",
        literal=quote_term(literal),
        image=quote_term(image),
    )
    witness = {"literal": abbreviate_term(literal), "image": abbreviate_term(image)}
    return Finding("not-reduced", message, (key,), witness, spoiler=[Code(write_substitution(step.theta))])
