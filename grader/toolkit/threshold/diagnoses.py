"""Recognises a common mistake in a net, by checking whether undoing it makes the net correct."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from grader.api import (
    FieldPath,
    Finding,
    Message,
    PluralMessage,
    Undecided,
    join_sentences,
    listing,
    quote_input,
)
from grader.toolkit.boolean.backend import ONE_ROW, BooleanBackend, build_truth_tables
from grader.toolkit.boolean.normal_forms import CNF, DNF, Group, NormalForm, extract_groups
from grader.toolkit.boolean.target import Example, TargetFunction
from grader.toolkit.threshold.integer_net import IntegerNet, IntegerUnit
from grader.toolkit.threshold.misconceptions import MISCONCEPTION_CODES
from grader.toolkit.threshold.net import Net
lazy from grader.toolkit.boolean.circuit import Circuit

NET_CODES = {
    "wrong-output": "the output is wrong on the input or example shown",
    "and-or-swapped": "the output unit is an AND where an OR is needed, or the reverse",
    "missing-clause": "each hidden unit stands for a clause, but a clause has no unit",
    "missing-term": "each hidden unit stands for a term, but a term has no unit",
    "other-output": "another unit than the output computes the target",
    "unused-units": "the output does not depend on some units",
}
WEIGHT_CODES = {
    "zero-sum": "a sum is exactly 0 where that is never allowed",
    **MISCONCEPTION_CODES,
    "negations-not-counted": "the biases leave out the negated literals",
    "other-values": "the net is right for the other coding of off and on",
    "weights-for-hidden-units": "the output unit's list of weights was applied to the hidden units",
}

_MAX_TABLE_INPUTS = 14
_OTHER_RULES = {
    "positive": Message(
        "The net would be right if a sum of exactly 0 made a unit fire, but the question's rule differs."
    ),
    "negative": Message(
        "The net would be right if a sum of exactly 0 left a unit off, but the question's rule differs."
    ),
}


class CandidateFix(Struct, frozen=True):
    """A possible mistake, and the net with that mistake undone."""

    code: str
    message: str
    net: IntegerNet
    path: FieldPath = ("units",)


def confirm_fix(target: TargetFunction, row: Example, fixes: Iterable[CandidateFix]) -> list[Finding]:
    """Report the first fix that computes `target`. A fix whose check reaches a step limit is skipped."""
    for fix in fixes:
        with suppress(Undecided):
            if fix.net.computes_target(target, row):
                return [Finding(fix.code, fix.message, fix.path, target.make_witness(row))]
    return []


def diagnose_net(
    net: Net[Any], compiled: IntegerNet, target: TargetFunction, row: Example, fixes: Iterable[CandidateFix]
) -> list[Finding]:
    """Report the common mistake, if any, that makes `net` wrong on `row`."""
    if missing := _report_missing_group(compiled, target, row):
        # The unit may exist but be unconnected.
        return [*report_unused_units(net), *missing]
    return confirm_fix(target, row, fixes) or report_unused_units(net)


def generate_weight_fixes(net: IntegerNet, inputs: Sequence[str]) -> Iterator[CandidateFix]:
    """Yield fixes for the rule at zero, the biases and the signs."""
    for rule, message in _OTHER_RULES.items():
        if rule != net.at_zero:
            yield CandidateFix("rule-at-zero", message, replace(net, at_zero=rule))
    message = Message(
        "The net would be right with the sign of each bias or threshold reversed. "
        "A bias is added to the sum and a threshold is subtracted from it, so threshold = −bias."
    )
    units = [replace(unit, bias=-unit.bias) for unit in net.units]
    yield CandidateFix("bias-threshold-confused", message, replace(net, units=units))
    *hidden, output = net.units
    if not net.values[0] and any(min(unit.weights, default=0) < 0 for unit in hidden):
        message = Message(
            "The biases do not count the negated literals. With a negative weight, such a literal adds 0 "
            "when it is true and lowers the sum when it is false. So each one must raise the bias."
        )
        input_set = set(inputs)
        units = [_add_negations_to_bias(unit, input_set) for unit in net.units]
        yield CandidateFix("negations-not-counted", message, replace(net, units=units))
    negated = output.reverse_signs()
    message = Message(
        "On and off are swapped: all the signs in {name} are reversed.", name=quote_input(output.name)
    )
    # The exact complement of a unit also has the opposite rule at zero.
    for offset in {"positive": (0, -1), "negative": (0, 1), "mistake": (0,)}[net.at_zero]:
        units = [*hidden, replace(negated, bias=negated.bias + offset)]
        yield CandidateFix("signs-flipped", message, replace(net, units=units), ("units", output.name))
    if hidden:
        message = Message("The net would be right with the sign of every weight and bias reversed.")
        units = [unit.reverse_signs() for unit in net.units]
        yield CandidateFix("signs-flipped", message, replace(net, units=units, at_zero="mistake"))


def generate_encoding_fixes(net: IntegerNet) -> Iterator[CandidateFix]:
    """Yield the fix that swaps 0 and −1 as the value of off."""
    other = -1 - net.values[0]
    message = Message(
        "The net would be right if off were {other}, but here off is {off}.", other=other, off=net.values[0]
    )
    yield CandidateFix("other-values", message, replace(net, values=(other, 1)))


def generate_and_or_fixes(net: IntegerNet, path: FieldPath) -> Iterator[CandidateFix]:
    """Yield the fix that turns an OR output into an AND, or the reverse."""
    *hidden, output = net.units
    if len(output.weights) < 2:
        return
    off, on = net.values
    min_sum = sum([weight * (off if weight > 0 else on) for weight in output.weights])
    max_sum = sum([weight * (on if weight > 0 else off) for weight in output.weights])
    step = min(map(abs, output.weights)) * (on - off)
    threshold = (net.at_zero != "positive") - output.bias
    # The weights are doubled, so that the bias is halfway between two sums and suits every rule at zero.
    if min_sum < threshold <= min_sum + step:
        bias = 1 - 2 * max_sum
        message = Message(
            "AND and OR are swapped: the output unit is an OR of its inputs, but it must be an AND."
        )
    elif max_sum - step < threshold <= max_sum:
        bias = -1 - 2 * min_sum
        message = Message(
            "AND and OR are swapped: the output unit is an AND of its inputs, but it must be an OR."
        )
    else:
        return
    swapped = replace(output, weights=[2 * weight for weight in output.weights], bias=bias)
    yield CandidateFix("and-or-swapped", message, replace(net, units=[*hidden, swapped]), path)


def generate_output_fixes(
    net: Net[Any], compile_net: Callable[[Net[Any]], IntegerNet]
) -> Iterator[CandidateFix]:
    """Yield the fix that makes the deepest unused unit the output."""
    if unused := net.unused_names:
        name = max(unused, key=net.layer.__getitem__)
        message = Message(
            "The unit {name} computes the required function, but the output is {output}. "
            "Write the name of the output unit under `output`.",
            name=quote_input(name),
            output=quote_input(net.output),
        )
        yield CandidateFix(
            "other-output", message, compile_net(Net(net.inputs, net.units, name)), ("output",)
        )


def report_unused_units(net: Net[Any]) -> list[Finding]:
    """Report the units that the output does not depend on, if there are any."""
    if not (unused := net.unused_names):
        return []
    message = PluralMessage(
        "The output {output} does not depend on {names}, so that unit is not counted.",
        "The output {output} does not depend on {names}, so those units are not counted.",
        count=len(unused),
        output=quote_input(net.output),
        names=listing(map(quote_input, unused)),
    )
    hint = Message("A unit reads only the inputs and units that it names.")
    return [
        Finding("unused-units", join_sentences(message, hint), ("units", unused[0]), {"units": unused[:100]})
    ]


class ClauseUnitMatching(Struct, frozen=True):
    """The groups that no hidden unit computes or negates, and the hidden units that match no group."""

    missing_groups: list[Group]
    unmatched_units: list[str]


def match_groups(
    net: IntegerNet, inputs: Sequence[str], form: NormalForm, groups: Sequence[Group]
) -> ClauseUnitMatching:
    """Match hidden units with `groups`. With many inputs the match is exact only in the first layer."""
    backend: BooleanBackend
    if len(inputs) <= _MAX_TABLE_INPUTS:
        backend, columns = build_truth_tables(inputs)
    else:
        backend = Circuit(len(inputs))
        columns = dict(zip(inputs, backend.inputs, strict=True))

    def ignore_negation(function: int) -> int:
        return min(function, function ^ backend.true)

    hidden = net.units[:-1]
    on, zero = replace(net, units=hidden).evaluate_units(backend, columns)
    by_unit = {unit.name: None if zero.get(unit.name) else ignore_negation(on[unit.name]) for unit in hidden}
    by_group = [ignore_negation(form.evaluate_group(backend, group, on)) for group in groups]
    computed, expected = set(by_unit.values()), set(by_group)
    return ClauseUnitMatching(
        [group for group, function in zip(groups, by_group, strict=True) if function not in computed],
        [name for name, function in by_unit.items() if function not in expected],
    )


def _add_negations_to_bias(unit: IntegerUnit, inputs: set[str]) -> IntegerUnit:
    edges = zip(unit.sources, unit.weights, strict=True)
    return replace(
        unit, bias=unit.bias - sum([weight for source, weight in edges if weight < 0 and source in inputs])
    )


@lru_cache(maxsize=16)
def _detect_normal_form(target: TargetFunction) -> tuple[NormalForm, list[Group]]:
    clauses = extract_groups(target.formula, CNF) or []
    return (CNF, clauses) if len(clauses) > 1 else (DNF, extract_groups(target.formula, DNF) or [])


def _report_missing_group(net: IntegerNet, target: TargetFunction, row: Example) -> list[Finding]:
    """Report the group that decides `row` and has no unit, if each hidden unit matches a group."""
    form, groups = _detect_normal_form(target)
    if not 1 < len(net.units) <= len(groups) or row.is_positive != (form is DNF):
        return []
    try:
        matching = match_groups(net, target.inputs, form, groups)
    except Undecided:
        return []
    bits = target.get_bits(row)
    deciding = (
        group
        for group in matching.missing_groups
        if form.evaluate_group(ONE_ROW, group, bits) == row.is_positive
    )
    if matching.unmatched_units or (group := next(deciding, None)) is None:
        return []
    text, witness = quote_input(form.format_group(group)), target.make_witness(row)
    if form is CNF:
        message = Message(
            "A clause is missing: no hidden unit stands for {clause}, which is false on that input.",
            clause=text,
        )
        return [Finding("missing-clause", message, ("units",), witness)]
    message = Message(
        "A term is missing: no hidden unit stands for {term}, which is true on that input.", term=text
    )
    return [Finding("missing-term", message, ("units",), witness)]
