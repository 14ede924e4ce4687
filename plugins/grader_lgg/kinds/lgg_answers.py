"""The shape of an answer with an LGG, and the marking of its substitution."""

from collections.abc import Mapping, Sequence
from typing import Any

from grader.api import Chosen, Field, Finding, Message, Part, Record, Shape, Verdict
from grader_lgg.kinds.notations import build_pairs_shape
from grader_lgg.prolog.variables import VariableConvention
from grader_lgg.solvers.terms import Clause, Pairs, is_anonymous, list_variables
lazy from grader_lgg.messages import substitutions as messages
lazy from grader_lgg.messages.questions import describe_pairs_field
lazy from grader_lgg.solvers.substitution_target import SubstitutionTarget

type Answer = Mapping[str, Any]

LGG_CODES = {
    "not-a-generalisation": (
        "an input is not covered; the finding shows where, and both pairs if one variable has two"
    ),
    "too-general": "one pair has two variables, shared structure is lost, or a literal is missing",
    "constant-for-variable": "a constant stands where a variable was probably meant",
}
SUBSTITUTION_CODES = {
    "wrong-substitution": "the substitution does not map the term or clause into the input",
    "unused-binding": "a binding is not used, which does not lower the mark",
}
PAIRS_CODES = {
    **SUBSTITUTION_CODES,
    "substitution-not-marked": "the substitution is only marked if the LGG is correct",
}
SUBSTITUTION_CRITERION = Message("the substitution maps a correct LGG into each input, if it is asked for")


def build_answer_shape(
    lgg_field: Field, convention: VariableConvention, input_count: int, *, asks_substitution: bool
) -> Shape[Answer]:
    """Return the shape of an LGG of `input_count` inputs and, if asked for, its substitution."""
    if not asks_substitution:
        return Record(dict, lgg=lgg_field)
    substitution_field = Part(build_pairs_shape(convention)).about(
        describe_pairs_field(convention, input_count), label=Message("substitution")
    )
    return Record(dict, lgg=lgg_field, substitution=substitution_field)


def grade_substitution(
    lgg_verdict: Verdict,
    general: Clause | None,
    written: Chosen | None,
    inputs: Sequence[SubstitutionTarget],
    convention: VariableConvention,
) -> Verdict:
    """Return `lgg_verdict` with the criterion and the findings of the substitution `written`."""
    lgg_credit, is_correct = lgg_verdict.criteria["lgg"], False
    findings: list[Finding] = []
    if general is not None and lgg_credit:
        # An LGG without variables needs no bindings.
        if written or not list_variables(general):
            is_correct, findings = _check_pairs(general, written.value if written else {}, inputs, convention)
    elif general is not None and written:
        findings = [messages.NOT_MARKED]
    return Verdict({"lgg": lgg_credit, "substitution": int(is_correct)}, [*lgg_verdict.findings, *findings])


def _check_pairs(
    general: Clause, pairs: Pairs, inputs: Sequence[SubstitutionTarget], convention: VariableConvention
) -> tuple[bool, list[Finding]]:
    """Return whether `pairs` maps `general` into each input, and the findings."""
    variables = list_variables(general)
    used = {name: pairs[name] for name in variables if name in pairs and not is_anonymous(name)}
    if len(used) < len(variables) and (anonymous := list(filter(is_anonymous, variables))):
        anonymous_pairs = [pair for name, pair in pairs.items() if is_anonymous(name)]
        if len(anonymous_pairs) != len(anonymous):
            return False, [messages.UNBOUND_ANONYMOUS_VARIABLE]
        used |= zip(anonymous, anonymous_pairs, strict=True)
    for name, pair in used.items():
        if len(pair) != len(inputs):
            return False, [messages.report_value_count(name, pair, len(inputs))]
    for index, target in enumerate(inputs):
        theta = {name: pair[index] for name, pair in used.items()}
        if literal := target.find_missing_literal(general, theta):
            return False, [
                messages.report_wrong_instance(literal, theta, target.clause, index + 1, pairs, convention)
            ]
    return True, messages.report_unused_bindings(pairs, variables) if len(pairs) > len(used) else []
