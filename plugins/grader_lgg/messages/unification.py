"""The question, the findings and the worked solution of lgg/unify."""

from collections.abc import Sequence
from itertools import islice
from typing import assert_never

from grader.api import Block, Bullets, Code, Finding, Message, join_sentences, quote_input
from grader_lgg.messages.questions import adapt_example, describe_convention, number_inputs
from grader_lgg.prolog.variables import VariableConvention
from grader_lgg.prolog.writer import abbreviate_term, quote_term, quote_terms, write_substitution, write_term
from grader_lgg.solvers.terms import Term, is_variable
lazy from grader_lgg.solvers.unification import (
    BindingCycle,
    Disagreement,
    NeedlessBinding,
    Unification,
    UnifierMistake,
)

_PATH = ("unifier",)
_MAX_STEPS_SHOWN = 100


def describe_problem(terms: Sequence[Term], convention: VariableConvention) -> list[Block]:
    """Return the question."""
    return [
        Message("Give a most general unifier (MGU) of these terms, or `none` if they have no unifier."),
        number_inputs(map(write_term, terms)),
        join_sentences(
            describe_convention(convention),
            Message(
                "The terms share their variables, and are compared as syntax. Use the occurs check. "
                "A value may contain a variable that you also bind: your bindings are applied until no "
                "bound variable is left, so no variable may depend on itself."
            ),
        ),
    ]


def describe_field(convention: VariableConvention) -> str:
    """Describe the answer."""
    return Message(
        "The bindings, such as {example}, or `none`. The empty substitution is `{{}}`.",
        example=adapt_example("`X/a, Y/k(b)`", convention),
    )


def explain_unification(unification: Unification) -> list[Block]:
    """Return the worked solution."""
    steps = [
        Message("Bind {variable} to {value}.", variable=quote_term(variable), value=quote_term(value))
        for variable, value in islice(unification.iter_steps(), _MAX_STEPS_SHOWN)
    ]
    if len(unification.bindings) > len(steps):
        steps.append(Message("Continue in the same way."))
    method = Message(
        "Compare the terms from left to right. At the first difference, bind the variable to the other "
        "subterm, and apply this binding to the terms and to the earlier bindings. Then repeat."
    )
    return [method, Bullets([*steps, _describe_outcome(unification)], numbered=True)]


def _describe_outcome(unification: Unification) -> str:
    if not unification.failure:
        return Message("The terms are now equal.")
    left, right = unification.build_failure()
    if is_variable(left):
        return Message(
            "{variable} must equal {value}, which contains it. "
            "The occurs check fails, so there is no unifier.",
            variable=quote_term(left),
            value=quote_term(right),
        )
    return Message(
        "{left} and {right} differ in their symbol or in their number of arguments, so there is no unifier.",
        left=quote_term(left),
        right=quote_term(right),
    )


def report_unifiable(unification: Unification) -> Finding:
    """Report a wrong `none`. The unifier is a spoiler."""
    spoiler = [Code(write_substitution(unification.build_unifier()))]
    if not (step := next(unification.iter_steps(), None)):
        message = Message("The terms have a unifier. Look for a position at which they differ.")
        return Finding("unifiable", message, _PATH, {"differences": 0}, spoiler=spoiler)
    message = Message(
        "The terms have a unifier. They first differ at the variable {variable}, which can be bound. "
        "Variables of all terms may be bound.",
        variable=quote_term(step[0]),
    )
    return Finding("unifiable", message, _PATH, {"variable": abbreviate_term(step[0])}, spoiler=spoiler)


def report_bound_constant(name: str) -> Finding:
    """Report a binding of `name`, which is not a variable."""
    message = Message("{name} is a constant. Only a variable can be bound.", name=quote_input(name))
    return Finding("constant-for-variable", message, _PATH, {"constant": name})


def report_mistake(mistake: UnifierMistake, unification: Unification) -> Finding:
    """Report wrong bindings. That there is no unifier is a spoiler, because it is the whole answer."""
    spoiler = [_describe_outcome(unification)] if unification.failure else []
    match mistake:
        case BindingCycle(variables):
            message = Message(
                "The occurs check fails: {variable} depends on itself through your bindings of {variables}.",
                variable=quote_term((variables[0],)),
                variables=quote_terms((name,) for name in variables),
            )
            return Finding("occurs-check", message, _PATH, {"variables": variables[:10]}, spoiler=spoiler)
        case Disagreement(number, instances, subterms):
            message = Message(
                "Your substitution maps term 1 to {first}, and term {number} to {second}. "
                "They first differ at {left} and {right}.",
                first=quote_term(instances[0]),
                number=number,
                second=quote_term(instances[1]),
                left=quote_term(subterms[0]),
                right=quote_term(subterms[1]),
            )
            witness = {"term": number, "subterms": list(map(abbreviate_term, subterms))}
            return Finding("not-a-unifier", message, _PATH, witness, spoiler=spoiler)
        case NeedlessBinding(variables, value):
            witness = {"variables": variables, "value": abbreviate_term(value)}
            return Finding("too-specific", _describe_needless_binding(variables, value), _PATH, witness)
        case _:
            assert_never(mistake)


def _describe_needless_binding(variables: Sequence[str], value: Term) -> str:
    names = quote_terms((name,) for name in variables)
    if len(variables) == 1:
        detail = Message(
            "It maps {variable} to {value}, but another unifier leaves it a variable.",
            variable=names,
            value=quote_term(value),
        )
    else:
        detail = Message(
            "It makes {variables} equal, but another unifier keeps them distinct.", variables=names
        )
    return join_sentences(Message("Your substitution is a unifier, but it is not most general."), detail)
