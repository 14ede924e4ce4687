"""Findings on a term that is not the LGG. Those on variables also serve for clauses."""

from functools import partial

from grader.api import Finding, Message, join_sentences, quote_input
from grader_lgg.prolog.writer import abbreviate_term, quote_functor, quote_pair, quote_term
from grader_lgg.solvers.terms import CONS, Term, is_variable
lazy from grader_lgg.messages.mismatches import RIGID_VARIABLE, describe_mismatch
lazy from grader_lgg.solvers.matching import Mismatch
lazy from grader_lgg.solvers.term_diagnosis import (
    DuplicateVariables,
    LostStructure,
    OverloadedVariable,
    Pair,
    Position,
    find_parent,
)

LGG_PATH = ("lgg",)

UNIFIED = Finding(
    "unified",
    Message(
        "Your term is an instance of every input, like the result of unification. "
        "The LGG is the opposite: every input is an instance of the LGG."
    ),
    LGG_PATH,
)


def report_uncovered_input(
    answer: Term, number: int, mismatch: Mismatch, overloaded: OverloadedVariable | None
) -> Finding:
    """Report that `answer` does not match input `number`."""
    summary = Message("Your term does not cover input {number}.", number=number)
    if overloaded:
        return report_overloaded_variable(summary, overloaded, number)
    if mismatch.earlier_index is not None:
        details = [describe_mismatch(answer, mismatch)]
    elif mismatch.index:
        details = [_describe_position(Position(answer, mismatch.index)), describe_mismatch(answer, mismatch)]
    elif is_variable(mismatch.subterm):
        details = [Message("That input is a variable."), RIGID_VARIABLE]
    else:
        details = [
            Message(
                "The outermost symbol is {own} in your term, but {other} in the input.",
                own=quote_functor(answer[0]),
                other=quote_functor(mismatch.subterm[0]),
            )
        ]
    return Finding("not-a-generalisation", join_sentences(summary, *details), LGG_PATH, {"input": number})


def report_overloaded_variable(summary: str, overloaded: OverloadedVariable, number: int) -> Finding:
    """Report, after `summary`, that one variable would need two values in input `number`."""
    variable = quote_term((overloaded.name,))
    pairs = [list(map(abbreviate_term, pair)) for pair in overloaded.pairs]
    first, second = (pair[number - 1] for pair in pairs)
    sentences = [
        summary,
        *map(partial(_describe_occurrence, variable), overloaded.pairs, overloaded.positions, strict=True),
        Message(
            "In input {number}, {variable} cannot be both {first} and {second}.",
            number=number,
            variable=variable,
            first=quote_input(first),
            second=quote_input(second),
        ),
    ]
    if first == second and "_" in first:
        sentences.append(Message("Each `_` is a different variable."))
    witness = {"input": number, "variable": abbreviate_term((overloaded.name,)), "pairs": pairs}
    return Finding("not-a-generalisation", join_sentences(*sentences), LGG_PATH, witness)


def report_single_variable(answer: Term) -> Finding:
    """Report an answer that is only a variable."""
    message = Message(
        "A single variable is too general. "
        "All inputs have the same outermost symbol, so the LGG keeps that symbol."
    )
    return Finding("too-general", message, LGG_PATH, {"variable": abbreviate_term(answer)})


def report_general_variable(mistake: LostStructure | DuplicateVariables) -> Finding:
    """Report a variable that makes the answer more general than the LGG."""
    pair = list(map(abbreviate_term, mistake.pair))
    if isinstance(mistake, LostStructure):
        witness = {"variable": abbreviate_term((mistake.name,)), "pair": pair}
        return Finding("too-general", _describe_lost_structure(mistake), LGG_PATH, witness)
    first, second = names = [abbreviate_term((name,)) for name in mistake.names]
    message = Message(
        "{first} and {second} are different variables, but both stand for {pair}. "
        "The LGG uses the same variable wherever it replaces the same subterms.",
        first=quote_input(first),
        second=quote_input(second),
        pair=quote_pair(mistake.pair),
    )
    return Finding("too-general", message, LGG_PATH, {"variables": names, "pair": pair})


def report_constant_for_variable(name: str, variable: str, key: str) -> Finding:
    """Report that the constant `name` under `key` was probably meant as `variable`."""
    message = Message(
        "{constant} is a constant, and it occurs in no input. For a variable, write {variable}.",
        constant=quote_input(name),
        variable=quote_input(variable),
    )
    return Finding("constant-for-variable", message, (key,), {"constant": name})


def _describe_lost_structure(mistake: LostStructure) -> str:
    if len(set(mistake.pair)) == 1:
        reason = Message("These subterms are equal, so a variable is too general here.")
    else:
        reason = Message("These subterms have the same outermost symbol, so a variable is too general here.")
    variable = quote_term((mistake.name,))
    if mistake.position:
        return join_sentences(_describe_occurrence(variable, mistake.pair, mistake.position), reason)
    return join_sentences(
        Message("{variable} stands for {pair}.", variable=variable, pair=quote_pair(mistake.pair)), reason
    )


def _describe_position(position: Position) -> str:
    parent, number = find_parent(position)
    if number is None:
        return Message("The mismatch is in the tail of {parent}.", parent=quote_term(parent))
    if parent[0] == CONS:
        return Message(
            "The mismatch is in item {number} of {parent}.", number=number, parent=quote_term(parent)
        )
    return Message(
        "The mismatch is in argument {number} of {parent}.", number=number, parent=quote_term(parent)
    )


def _describe_occurrence(variable: str, pair: Pair, position: Position) -> str:
    parent, number = find_parent(position)
    values = {"variable": variable, "pair": quote_pair(pair), "parent": quote_term(parent)}
    if number is None:
        return Message("As the tail of {parent}, {variable} stands for {pair}.", **values)
    if parent[0] == CONS:
        return Message("As item {number} of {parent}, {variable} stands for {pair}.", number=number, **values)
    return Message("As argument {number} of {parent}, {variable} stands for {pair}.", number=number, **values)
