"""Findings on a student's substitution."""

from collections.abc import Iterable, Mapping, Sequence
from copy import replace

from grader.api import Finding, Message, PluralMessage, join_sentences, quote_input
from grader_lgg.prolog.variables import VariableConvention
from grader_lgg.prolog.writer import MAX_SHOWN_SYMBOLS, abbreviate_term, quote_pair, quote_term, quote_terms
from grader_lgg.solvers.terms import (
    HEAD,
    Clause,
    Literal,
    Substitution,
    Term,
    apply_substitution,
    is_anonymous,
    is_literal,
    list_variables,
)
lazy from grader_lgg.solvers.matching import match_term
lazy from grader_lgg.solvers.term_diagnosis import Pair

SUBSTITUTION_PATH = ("substitution",)

NOT_MARKED = Finding(
    "substitution-not-marked",
    Message("The substitution is only marked if the LGG is correct."),
    SUBSTITUTION_PATH,
)
UNBOUND_ANONYMOUS_VARIABLE = Finding(
    "wrong-substitution",
    Message(
        "Each `_` in your LGG is a variable, so it also needs values. Give it a name, and bind that name."
    ),
    SUBSTITUTION_PATH,
    {"variable": "_"},
)


def report_value_count(name: str, pair: Pair, input_count: int) -> Finding:
    """Report that the variable `name` does not have one value for each input."""
    message = Message(
        "{variable} needs one value for each of the {count} inputs, but it has {pair}.",
        variable=quote_term((name,)),
        count=input_count,
        pair=quote_pair(pair),
    )
    return Finding(
        "wrong-substitution", message, (*SUBSTITUTION_PATH, name), {"variable": abbreviate_term((name,))}
    )


def report_unused_bindings(written: Iterable[str], used: Iterable[str]) -> list[Finding]:
    """Report the named variables of `written` that are not in `used`, if there are any."""
    used_names = set(used)
    unused = [(name,) for name in written if name not in used_names and not is_anonymous(name)]
    if not unused:
        return []
    message = PluralMessage(
        "The binding of {variables} is not used. This does not lower your mark.",
        "The bindings of {variables} are not used. This does not lower your mark.",
        count=len(unused),
        variables=quote_terms(unused),
    )
    return [Finding("unused-binding", message, SUBSTITUTION_PATH)]


def report_wrong_instance(
    general: Term,
    theta: Substitution,
    target: Clause,
    input_number: int | None,
    written: Mapping[str, object],
    convention: VariableConvention,
) -> Finding:
    """Report that `theta` does not map `general`, a literal or a whole term, into `target`.

    `input_number` is None for the clause D. `written` has all of the student's bindings.
    """
    instance = apply_substitution(general, theta, MAX_SHOWN_SYMBOLS)
    suspects = [name for name in list_variables([general]) if not is_anonymous(name) or name in theta]
    witness: dict[str, object] = {} if input_number is None else {"input": input_number}
    witness |= {
        "literal" if is_literal(general) else "term": abbreviate_term(general),
        "becomes": abbreviate_term(instance),
    }
    if is_literal(general):
        message = _describe_literal_instance(general, instance, input_number)
    else:
        expected = match_term(general, target[0]) or {}
        suspects = [
            name
            for name in suspects
            if abbreviate_term(theta.get(name, (name,))) != abbreviate_term(expected[name])
        ] or suspects
        message = _describe_term_instance(instance, input_number, suspects[0], theta)
    finding = Finding("wrong-substitution", message, SUBSTITUTION_PATH, witness)
    unbound = [name for name in suspects if name not in theta]
    return _add_unbound_variable(finding, unbound, written, convention) if unbound else finding


def _describe_literal_instance(literal: Literal, instance: Literal, number: int | None) -> str:
    summary = Message(
        "Your substitution maps {literal} to {instance}.",
        literal=quote_term(literal),
        instance=quote_term(instance),
    )
    if number is None and literal[0] == HEAD:
        detail = Message("This literal is not in the head of D.")
    elif number is None:
        detail = Message("This literal is not in the body of D.")
    elif literal[0] == HEAD:
        detail = Message("This literal is not in the head of input {number}.", number=number)
    else:
        detail = Message("This literal is not in the body of input {number}.", number=number)
    return join_sentences(summary, detail)


def _describe_term_instance(instance: Term, number: int | None, suspect: str, theta: Substitution) -> str:
    summary = Message(
        "Your substitution maps your term to {instance}, which is not input {number}.",
        instance=quote_term(instance),
        number=number,
    )
    if suspect not in theta:
        return summary
    detail = Message(
        "They differ where {variable} is replaced by {value}.",
        variable=quote_term((suspect,)),
        value=quote_term(theta[suspect]),
    )
    return join_sentences(summary, detail)


def _add_unbound_variable(
    finding: Finding, unbound: Sequence[str], written: Mapping[str, object], convention: VariableConvention
) -> Finding:
    """Name a variable without a binding, preferably one that was bound in the wrong letter case."""
    constants = {name.casefold(): name for name in written if not convention.is_variable(name)}
    name = next((name for name in unbound if name.casefold() in constants), unbound[0])
    code, variable, hint = finding.code, quote_input(name), ""
    if constant := constants.get(name.casefold()):
        code = "constant-for-variable"
        hint = Message(
            "{constant} is a constant, not the variable {variable}.",
            constant=quote_input(constant),
            variable=variable,
        )
    elif any(written[constant] == (name,) for constant in constants.values()):
        hint = Message("In a binding, write the variable before the `/` and its value after it.")
    message = join_sentences(finding.message, Message("{variable} has no binding.", variable=variable), hint)
    return replace(finding, code=code, message=message, witness={**finding.witness, "variable": name})
