"""Parses and validates a target function in `given`. The errors are for staff.

A kind puts `TARGET_FIELDS`, `BOOLEAN_FIELDS` or `EXAMPLE_FIELDS` in its `given`, and calls `make_target`:

>>> make_target(table="01-0", inputs=("A", "B")).rows[-1]
Example(name='11', x=(1, 1), is_positive=False)
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from copy import replace
from fractions import Fraction
from typing import Any

from grader.api import (
    Choice,
    Field,
    Finding,
    ListOf,
    Notation,
    Number,
    Record,
    Row,
    Text,
    Unreadable,
    listing,
    quote_input,
    show_number,
)
from grader.toolkit.boolean.formula import Formula, make_formula_shape, parse_formula
from grader.toolkit.boolean.target import Example, TargetFunction, make_input_names
from grader.toolkit.boolean.truth_table_text import check_table_length, parse_outputs
from grader.toolkit.linear.rational import Rational
lazy from grader.toolkit.boolean.messages import format_row


def make_target(
    formula: Formula | None = None,
    table: str | None = None,
    examples: Sequence[Mapping[str, Any]] | None = None,
    inputs: tuple[str, ...] | None = None,
    values: tuple[int, int] | None = None,
) -> TargetFunction:
    """Build a target from the fields of `given`, or raise `Unreadable`."""
    if formula and not (table or examples):
        return _make_formula_target(formula, inputs or formula.variables, values or (0, 1))
    if examples and not (formula or table):
        return _make_example_target(examples, inputs, values)
    if table and not (formula or examples):
        inputs = inputs or make_input_names(max(1, len(table).bit_length() - 1))
        check_table_length(table, len(inputs), ("table",))
        return TargetFunction(inputs, values or (0, 1), table=table)
    message = "Give exactly one target: a `formula`, a `table` or, where the kind takes them, `examples`."
    raise Unreadable(message, code="no-target")


def find_contradictions(target: TargetFunction) -> Iterator[Finding]:
    """Yield a finding for each example that repeats an earlier point with the other class, for `verify`."""
    first_by_point: dict[tuple[Rational, ...], Example] = {}
    for index, example in enumerate(target.examples):
        first = first_by_point.setdefault(example.x, example)
        if first.is_positive != example.is_positive:
            message = (
                f"Example {format_row(target, example)} is the same point as {first.name}, "
                "with the other class."
            )
            yield Finding(
                "contradictory-examples", message, ("examples", index), target.make_witness(example)
            )


def _make_formula_target(
    formula: Formula, inputs: tuple[str, ...], values: tuple[int, int]
) -> TargetFunction:
    if not inputs:
        raise Unreadable("The formula has no variable, so list its `inputs`.", path=("formula",))
    if not set(formula.variables) <= set(inputs):
        try:  # The formula may only spell a subscript differently.
            formula = parse_formula(formula.text, inputs)
        except Unreadable as error:
            raise Unreadable(str(error), code="unknown-name", path=("formula",)) from None
    return TargetFunction(inputs, values, formula)


def _make_example_target(
    records: Sequence[Mapping[str, Any]], inputs: tuple[str, ...] | None, values: tuple[int, int] | None
) -> TargetFunction:
    inputs = inputs or make_input_names(len(records[0]["x"]))
    values = values or ((-1, 1) if any(fields["class"] == "-1" for fields in records) else (0, 1))
    examples: dict[str, Example] = {}
    for index, fields in enumerate(records):
        name, label = fields["name"] or str(index + 1), int(fields["class"])
        if name in examples:
            message = f"Two examples are named {quote_input(name)}."
            raise Unreadable(message, code="repeated-name", path=("examples", index))
        if len(fields["x"]) != len(inputs):
            message = f"Expected {len(inputs)} numbers (for {listing(inputs)}), but found {len(fields['x'])}."
            raise Unreadable(message, code="wrong-length", path=("examples", index, "x"))
        if label not in values:
            message = (
                f"The classes are {listing(map(show_number, values))}, but this is {show_number(label)}."
            )
            raise Unreadable(message, code="unknown-class", path=("examples", index, "class"))
        x = tuple([value.numerator if value.denominator == 1 else value for value in fields["x"]])
        examples[name] = Example(name, x, label == 1)
    return TargetFunction(inputs, values, examples=tuple(examples.values()))


def _parse_values(pair: tuple[Fraction, ...]) -> tuple[int, int]:
    if pair[0] not in (0, -1) or pair[1] != 1:
        raise Unreadable("The values for off and on are [0, 1] or [-1, 1].", code="out-of-range")
    return int(pair[0]), 1


def _parse_inputs(names: tuple[str, ...]) -> tuple[str, ...]:
    name, count = Counter(names).most_common(1)[0]
    if count > 1:
        raise Unreadable(f"The input {quote_input(name)} is listed twice.", code="repeated-name")
    return names


INPUTS = ListOf(Text(), least=1).refine(Notation("inputs", _parse_inputs))
VALUES = (
    Row(Number(), ("off", "on"))
    .refine(Notation("values", _parse_values))
    .optional(None, "Off and on: [0, 1] or [-1, 1]. The default is [-1, 1] if a class is −1, else [0, 1].")
)
_CLASS = Choice("1", "0", "-1", aliases={"+1": "1", "1.0": "1", "+1.0": "1", "0.0": "0", "-1.0": "-1"})
_EXAMPLE: Record[dict[str, Any]] = Record(
    dict,
    **{
        "name": Text().optional(None, "Its name; 1, 2, … by default."),
        "x": ListOf(Number(), least=1).about("Its inputs."),
        "class": _CLASS.about("1 where the output must be on; 0 or -1 where it must be off."),
    },
)
EXAMPLE_FIELDS: Mapping[str, Field] = {
    "examples": ListOf(_EXAMPLE, least=1).about("The examples, each like `{name: a, x: [0, 1], class: -1}`."),
    "inputs": INPUTS.optional(None, "The inputs' names in order: a formula's variables, or x1, x2, …"),
    "values": VALUES,
}
BOOLEAN_FIELDS: Mapping[str, Field] = {
    "formula": make_formula_shape().optional(None, "The target as a formula, such as `(A or B) and not C`."),
    "table": Text()
    .refine(Notation("outputs", parse_outputs))
    .optional(None, "The target's outputs in binary counting order, such as `0110`; `-` is either."),
    "inputs": EXAMPLE_FIELDS["inputs"],
}
"""Without `values`, which a kind with weighted units adds as `values=VALUES`."""
TARGET_FIELDS: Mapping[str, Field] = {
    **BOOLEAN_FIELDS,
    "examples": replace(EXAMPLE_FIELDS["examples"], default=None),
    "values": VALUES,
}
