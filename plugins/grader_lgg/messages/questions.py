"""The questions on generalisation and subsumption, and the descriptions of their answer fields."""

import re
from collections.abc import Iterable, Sequence
from itertools import batched
from typing import assert_never

from grader.api import Block, Code, Message, join_sentences, listing
from grader_lgg.prolog.variables import LOWERCASE, VariableConvention
from grader_lgg.prolog.writer import write_clause, write_term
from grader_lgg.solvers.terms import Clause, Term
lazy from grader_lgg.solvers.relative import KeepRule

SUBSUMES_LABEL = Message("Does C θ-subsume D?")

_ASK_SUBSTITUTION = Message("Also give the value of each of its variables in each input.")
_RIGID_INPUTS = Message("Variables in the inputs are fixed, like constants.")
CLAUSE_SYNTAX = Message(
    "A clause is a set of literals. Write it as `H :- B1, B2` or `H1 ; H2 :- B`. Write `:- B` if it has "
    "no head, and `:- true` if it is empty. You may also write `B1 ∧ B2 → H`, `H ∨ ¬B1 ∨ ¬B2` "
    "or `{{H, ¬B1, ¬B2}}`."
)
_NEED_NOT_REDUCE = Message("The clause does not have to be reduced.")


def describe_terms_problem(
    terms: Sequence[Term], convention: VariableConvention, *, asks_substitution: bool
) -> list[Block]:
    """Return the question of lgg/terms."""
    return [
        join_sentences(
            Message("Give the least general generalisation (LGG) of these terms."),
            _ASK_SUBSTITUTION if asks_substitution else "",
        ),
        number_inputs(map(write_term, terms)),
        join_sentences(
            Message("Terms are written as in Prolog and compared as syntax, so `a + b` is not `b + a`."),
            describe_convention(convention),
            Message("You may choose the names of your variables."),
            _RIGID_INPUTS,
        ),
    ]


def describe_clauses_problem(
    clauses: Sequence[Clause], convention: VariableConvention, *, asks_substitution: bool, must_reduce: bool
) -> list[Block]:
    """Return the question of lgg/clauses."""
    return [
        join_sentences(
            Message("Give the least general generalisation (LGG) of these clauses under θ-subsumption."),
            _ASK_SUBSTITUTION if asks_substitution else "",
            Message("The clause must be reduced: no literal may be redundant.")
            if must_reduce
            else _NEED_NOT_REDUCE,
        ),
        number_inputs(map(write_clause, clauses)),
        join_sentences(CLAUSE_SYNTAX, describe_convention(convention), _RIGID_INPUTS),
    ]


def describe_reduce_problem(clause: Clause, convention: VariableConvention) -> list[Block]:
    """Return the question of lgg/reduce."""
    return [
        Message(
            "Reduce this clause. "
            "Give a clause that θ-subsumes it, is θ-subsumed by it, and has no redundant literal."
        ),
        Code(write_clause(clause)),
        join_sentences(CLAUSE_SYNTAX, describe_convention(convention)),
    ]


def describe_subsumes_problem(
    general: Clause, specific: Clause, convention: VariableConvention, *, asks_substitution: bool
) -> list[Block]:
    """Return the question of lgg/subsumes."""
    return [
        join_sentences(
            Message(
                "Does C θ-subsume D? That is, is there a substitution θ such that every literal "
                "of Cθ is a literal of D?"
            ),
            Message("If so, give such a θ.") if asks_substitution else "",
        ),
        Code(f"C:  {write_clause(general)}\nD:  {write_clause(specific)}"),
        join_sentences(
            Message("A head literal must map to a head literal, and a body literal to a body literal."),
            describe_convention(convention),
            Message(
                "Only the variables of C may be bound, and all bindings are applied at the same time. "
                "The variables of D are fixed, even if they have the same names as variables of C."
            ),
        ),
    ]


def describe_relative_problem(
    examples: Clause, background: Clause, rule: KeepRule, convention: VariableConvention
) -> list[Block]:
    """Return the question of lgg/relative."""
    return [
        Message(
            "Give the relative least general generalisation of these examples. This is the LGG of the "
            "input clauses `example :- background`, one for each example."
        ),
        number_inputs(map(write_term, examples)),
        *_describe_background(background),
        join_sentences(
            describe_keep_rule(rule),
            _NEED_NOT_REDUCE,
            Message("Write it as `H :- B1, B2`."),
            describe_convention(convention),
        ),
    ]


def describe_keep_rule(rule: KeepRule) -> str:
    """Say which body literals of a relative LGG to keep."""
    match rule:
        case KeepRule.ALL:
            return Message("Keep all body literals of the LGG.")
        case KeepRule.NONGROUND:
            return Message("Keep only the body literals that have a variable.")
        case KeepRule.HEAD_VARIABLES:
            return Message(
                "Keep a body literal only if it has a variable and all its variables are in the head."
            )
        case KeepRule.FEWER_VARIABLES:
            return Message(
                "Keep a body literal only if its variables are a non-empty proper subset of the "
                "variables of the head."
            )
        case _:
            assert_never(rule)


def describe_term_field(convention: VariableConvention) -> str:
    """Describe an answer that is a term."""
    return Message("One term, such as {example}.", example=adapt_example("`k(X, [a, b | Y])`", convention))


def describe_clause_field(convention: VariableConvention) -> str:
    """Describe an answer that is a clause."""
    return Message(
        "One clause, such as {example}.", example=adapt_example("`k(X) :- m(X, Y), n(Y, a)`", convention)
    )


def describe_pairs_field(convention: VariableConvention, input_count: int) -> str:
    """Describe the substitution of an LGG of `input_count` inputs."""
    ellipsis = ", …" if input_count > 2 else ""
    return Message(
        "The value of each variable in each input, in order, such as {by_variable} or {by_input}.",
        by_variable=adapt_example(f"`X/{{a, k(b){ellipsis}}}, Y/{{c, d{ellipsis}}}`", convention),
        by_input=adapt_example(f"`θ1 = {{X/a, Y/c}}, θ2 = {{X/k(b), Y/d}}{ellipsis}`", convention),
    )


def describe_substitution_field(convention: VariableConvention) -> str:
    """Describe the substitution of lgg/subsumes."""
    return Message(
        "For yes, the bindings, such as {example}. For no, leave this empty.",
        example=adapt_example("`X/a, Y/k(b)`", convention),
    )


def describe_convention(convention: VariableConvention) -> str:
    """Say which names are variables."""
    if convention.is_prolog:
        return Message("A variable starts with a capital letter or `_`.")
    if convention.setting == LOWERCASE:
        return Message(
            "A variable starts with a lowercase letter or `_`, and a constant with a capital letter."
        )
    return Message(
        "The variables are {names}, with or without a number after them. All other names are constants.",
        names=listing(f"`{stem}`" for stem in convention.stems),
    )


def _describe_background(background: Clause) -> list[Block]:
    if not background:
        return [Message("The background is empty.")]
    facts_by_predicate: dict[object, list[str]] = {}
    for fact in background:
        facts_by_predicate.setdefault(fact[1], []).append(f"{write_term(fact)}.")
    lines = [
        "  ".join(row) for facts in facts_by_predicate.values() for row in batched(facts, 3, strict=False)
    ]
    return [Message("The background has these facts:"), Code("\n".join(lines))]


def number_inputs(texts: Iterable[str]) -> Block:
    """Return `texts` as numbered lines."""
    return Code("\n".join(f"{number}.  {text}" for number, text in enumerate(texts, 1)))


def adapt_example(example: str, convention: VariableConvention) -> str:
    """Rename the variables X and Y and the constants a to d of `example` to follow `convention`."""
    if convention.is_prolog:
        return example
    names = dict(zip("XY", convention.iter_fresh_names([]), strict=False))
    names |= {name: name.upper() for name in "abcd" if convention.is_variable(name)}
    return re.sub(r"\b[XYa-d]\b", lambda name: names.get(name[0], name[0]), example)
