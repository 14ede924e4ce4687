"""What a student reads about a target function, its rows and its normal forms."""

from collections.abc import Collection, Sequence
from copy import replace
from fractions import Fraction
from functools import lru_cache
from itertools import product
from typing import assert_never

from grader.api import (
    Block,
    Code,
    Grid,
    Line,
    Message,
    NumericText,
    Plot,
    PlotPoint,
    PluralMessage,
    listing,
    show_number,
    typeset,
)
from grader.toolkit.boolean.backend import build_truth_tables
from grader.toolkit.boolean.target import Example, TargetFunction
lazy from grader.toolkit.boolean.normal_forms import CNF, Group, NormalForm, extract_groups
lazy from grader.toolkit.boolean.typesetting import typeset_formula

FORMULA_SYNTAX = Message("Write `not`, `and`, `or` (or `¬ ∧ ∨`, or `! & |`) and brackets.")

_MAX_PLOTTED_POINTS = 200
_MAX_LISTED_VALUES = 12
_MAX_TYPESET_NODES = 40
_MAX_GRID_INPUTS = 6
_MAX_DERIVATION_INPUTS = 5


def format_row(target: TargetFunction, row: Example) -> str:
    """Format `row` as a parameter: `b = (2, 0)` for an example, and otherwise `A = 0, B = 1`."""
    if target.examples:
        return NumericText(f"{row.name} = ({', '.join(map(show_number, row.x))})")
    if len(target.inputs) <= _MAX_LISTED_VALUES:
        pairs = zip(target.inputs, row.x, strict=True)
        return ", ".join([f"{name} = {show_number(value)}" for name, value in pairs])
    rare_bit = min("10", key=row.name.count)
    names = [name for name, bit in zip(target.inputs, row.name, strict=True) if bit == rare_bit]
    rare_value, common_value = target.values[::-1] if rare_bit == "1" else target.values
    if not names:
        return f"{target.inputs[0]} = … = {target.inputs[-1]} = {show_number(common_value)}"
    return Message(
        "{names} = {value} (all others = {other_value})",
        names=listing(names, max_count=100),
        value=rare_value,
        other_value=common_value,
    )


def introduce_row(target: TargetFunction, row: Example) -> Message:
    """Return the first sentence of a finding about `row`."""
    if target.examples:
        return Message("Consider example {row}.", row=format_row(target, row))
    return Message("Consider the input {row}.", row=format_row(target, row))


def describe_expected_output(target: TargetFunction, row: Example) -> Message:
    """Return the sentence that follows a wrong output on `row`."""
    value = target.values[row.is_positive]
    match target.source:
        case "examples":
            return Message("But the class of this example is {value}.", value=value)
        case "formula":
            return Message("But the formula gives {value}.", value=value)
        case "table":
            return Message("But the table gives {value}.", value=value)
        case _:
            assert_never(target.source)


def describe_target(target: TargetFunction) -> list[Block]:
    """Return the data of a question: the formula, the table, or the examples with their plot."""
    off, on = target.values
    if target.formula:
        encoding = PluralMessage(
            "The only input is {inputs}. False is {off} and true is {on}.",
            "The inputs are {inputs}. False is {off} and true is {on}.",
            count=len(target.inputs),
            inputs=listing(map(typeset, target.inputs)),
            off=off,
            on=on,
        )
        # A typeset formula does not wrap.
        is_short = len(target.formula.nodes) <= _MAX_TYPESET_NODES
        return [typeset_formula(target.formula) if is_short else Code(target.formula.text), encoding]
    if target.examples:
        return [_build_example_grid(target), *plot_target(target, Message("The examples."))]
    if len(target.inputs) <= _MAX_GRID_INPUTS:
        return [_build_truth_table_grid(target)]
    order = Message(
        "These are the outputs for {inputs} in binary counting order. The first input is the most "
        "significant bit. A 0 stands for {off}, a 1 for {on}, and - for either.",
        inputs=listing(target.inputs),
        off=off,
        on=on,
    )
    return [order, Code(target.table)]


def plot_target(
    target: TargetFunction, caption: str, lines: Sequence[Line] = (), marked: Collection[str] = ()
) -> list[Block]:
    """Plot the rows, and mark those named in `marked`. Return [] unless they are few points in a plane."""
    if len(target.inputs) != 2 or len(target.rows) > _MAX_PLOTTED_POINTS:
        return []
    points = [
        replace(point, marked=True) if point.label in marked else point for point in _list_points(target)
    ]
    return [Plot(caption, points, lines, axes=(target.inputs[0], target.inputs[1]))]


def plot_editor_points(target: TargetFunction) -> Plot | None:
    """Return the rows as the plot of an editor, or None unless they are few points in a plane."""
    caption = Message("The examples.") if target.examples else Message("The rows of the truth table.")
    return next((block for block in plot_target(target, caption) if isinstance(block, Plot)), None)


def define_normal_form(form: NormalForm) -> Message:
    """Return the definition of `form`, for a question."""
    if form is CNF:
        return Message(
            "In conjunctive normal form, clauses are joined by `and`, and each clause is one or more "
            "literals joined by `or`. A literal is a variable or its negation."
        )
    return Message(
        "In disjunctive normal form, terms are joined by `or`, and each term is one or more "
        "literals joined by `and`. A literal is a variable or its negation."
    )


def explain_normal_form(target: TargetFunction, form: NormalForm, groups: Sequence[Group]) -> list[Block]:
    """Derive the `groups` of `compute_normal_form`, for a worked solution."""
    if extract_groups(target.formula, form) is not None:
        if form is CNF:
            return [Message("The formula is already in conjunctive normal form.")]
        return [Message("The formula is already in disjunctive normal form.")]
    if len(target.inputs) > _MAX_DERIVATION_INPUTS:
        return [_describe_conversion(form)]
    blocks: list[Block] = []
    if target.formula:
        blocks += [Message("Start from the truth table."), _build_truth_table_grid(target)]
    blocks.append(_describe_covering(form))
    if groups:
        blocks.append(_build_cover_grid(target.inputs, form, groups))
    return blocks


def _describe_conversion(form: NormalForm) -> Message:
    if form is CNF:
        return Message(
            "First find the conjunctive normal form. From a formula: replace each operator by `and`, `or` "
            "and `not`, move each `not` to a variable by De Morgan's laws, and distribute `or` over `and`. "
            "From a table: write a clause for each false row, and merge clauses that differ in one input."
        )
    return Message(
        "First find the disjunctive normal form. From a formula: replace each operator by `and`, `or` "
        "and `not`, move each `not` to a variable by De Morgan's laws, and distribute `and` over `or`. "
        "From a table: write a term for each true row, and merge terms that differ in one input."
    )


def _describe_covering(form: NormalForm) -> Message:
    if form is CNF:
        return Message(
            "Each row where the output is false needs a clause that is false there. If two such rows "
            "differ in one input, one clause without that input covers both."
        )
    return Message(
        "Each row where the output is true needs a term that is true there. If two such rows "
        "differ in one input, one term without that input covers both."
    )


def _build_cover_grid(inputs: Sequence[str], form: NormalForm, groups: Sequence[Group]) -> Grid:
    backend, columns = build_truth_tables(inputs)
    cells = []
    for group in groups:
        covered = form.evaluate_group(backend, group, columns) ^ (backend.true if form is CNF else 0)
        names = [f"{index:0{len(inputs)}b}" for index in range(1 << len(inputs)) if covered >> index & 1]
        cells.append([form.format_group(group), listing(names, max_count=16)])
    if form is CNF:
        return Grid([Message("clause"), Message("false in the rows")], cells)
    return Grid([Message("term"), Message("true in the rows")], cells)


def _build_example_grid(target: TargetFunction) -> Grid:
    cells = [
        [row.name, *map(show_number, (*row.x, target.values[row.is_positive]))] for row in target.examples
    ]
    return Grid([Message("example"), *target.inputs, Message("class")], cells)


def _build_truth_table_grid(target: TargetFunction) -> Grid:
    labels = {"0": show_number(target.values[0]), "1": show_number(target.values[1]), "-": Message("either")}
    rows = zip(product("01", repeat=len(target.inputs)), target.outputs, strict=True)
    cells = [["".join(bits), *(labels[bit] for bit in (*bits, output))] for bits, output in rows]
    return Grid([Message("row"), *target.inputs, Message("output")], cells)


@lru_cache(maxsize=16)
def _list_points(target: TargetFunction) -> list[PlotPoint]:
    return [
        PlotPoint((Fraction(row.x[0]), Fraction(row.x[1])), row.name, "on" if row.is_positive else "off")
        for row in target.rows
    ]
