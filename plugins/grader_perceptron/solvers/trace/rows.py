"""Converts the cells of a table to rows of scaled numbers, and a reference row to cells."""

from collections.abc import Iterator, Mapping, Sequence
from copy import replace
from typing import Any

from msgspec import Struct

from grader.api import Message
from grader.toolkit.linear.rational import Rational
from grader.toolkit.tables.calculation import UNCHANGED
from grader.toolkit.tables.findings import Rows
from grader_perceptron.solvers.trace.learning import TraceRow, Weights, get_sign
from grader_perceptron.solvers.trace.problem import TraceProblem

type Cells = Mapping[str, Any]

ACTIONS = {1: "add", -1: "subtract", 0: "none"}
ACTION_LABELS = {"add": Message("add"), "subtract": Message("subtract"), "none": Message("none")}
DASH = UNCHANGED
"""The value of a dash. It is an unchanged weight, a negative output, a zero, or an action."""


class WrittenRow(Struct, frozen=True):
    """A student's row, scaled as in `learning`. An empty or unreadable cell is None."""

    example: int | None
    total: Rational | None
    output: Rational | None
    error: Rational | None
    action: tuple[int, ...]
    """The signs of the update that the cell can mean."""
    changes: tuple[Rational | None, ...]
    weights: tuple[Any, ...]
    """Numbers, None, or `DASH` for a dash below an unreadable weight. Without a bias, w0 is omitted."""
    input_weights: Weights
    """The weights for this row's sum as the student last wrote them, and so perhaps rounded."""
    is_bare: bool
    """Whether the row may show weights alone."""
    continues_rounded: bool = False
    """Whether the student calculates with rounded numbers as they are written."""

    def has_same_cells(self, other: WrittenRow) -> bool:
        """Return True if the student wrote the same in both rows."""
        names = ("example", "total", "output", "error", "action", "changes", "weights")
        return all(getattr(self, name) == getattr(other, name) for name in names)


def list_row_readings(problem: TraceProblem, table: Rows) -> Iterator[list[WrittenRow]]:
    """Yield the student's rows, once for each way in which `table` can be meant."""
    for rows in _list_dash_readings(problem, table):
        yield rows
        if problem.rule.is_linear:
            yield [replace(row, continues_rounded=True) for row in rows]


def _list_dash_readings(problem: TraceProblem, table: Rows) -> Iterator[list[WrittenRow]]:
    """Yield the student's rows, once for each meaning that a dash under `action` can have in `table`."""
    records = [dict(zip(problem.cell_names, row, strict=True)) for row in table]
    actions = {record.get("action") for record in records}
    if "weights" in problem.columns or DASH not in actions:
        # The weights of each row show which is meant.
        yield list(_convert_rows(problem, records, (-1, 0) if "none" in actions else (0, -1)))
    else:
        for meaning in [sign for sign in (0, -1) if ACTIONS[sign] not in actions] or [0]:
            yield list(_convert_rows(problem, records, (meaning,)))


def convert_to_cells(problem: TraceProblem, row: TraceRow) -> Cells:
    """Return every cell that a reference row can show, by name."""
    cells: dict[str, Any] = problem.name_weights(problem.round_weights(row.weights))
    if step := row.step:
        cells["example"] = problem.example_names[step.example]
        cells["sum"] = problem.round_value(problem.unscale_sum(step.total))
        cells["output"] = problem.round_value(step.output)
        cells["error"] = problem.round_value(problem.rule.classes[step.example] - step.output)
        cells["action"] = ACTIONS[get_sign(step.change)]
        if "changes" in problem.columns:
            update = problem.round_weights(problem.rule.compute_update(step.change, step.example))
            cells |= {f"d{name}": value for name, value in problem.name_weights(update).items()}
    return cells


def _convert_rows(
    problem: TraceProblem, records: Sequence[Cells], dash_meanings: tuple[int, ...]
) -> Iterator[WrittenRow]:
    rule = problem.rule
    indices = {name: index for index, name in enumerate(problem.example_names)}
    actions: dict[Any, tuple[int, ...]] = {word: (sign,) for sign, word in ACTIONS.items()}
    actions[DASH] = dash_meanings
    outputs = _map_output_notation(problem, records)
    names = problem.weight_names if "weights" in problem.columns else ()
    change_names = [f"d{name}" for name in problem.weight_names if "changes" in problem.columns]
    latest = rule.start
    changes: tuple[Rational | None, ...] = ()
    weights: tuple[Any, ...] = rule.start[problem.first_weight_index :]
    for record in records:
        example, total, output, action = map(record.get, ("example", "sum", "output", "action"))
        weights = _fill_dashes([_scale_cell(record[name], rule.weight_scale) for name in names], weights)
        previous, latest = latest, overwrite_weights(latest, weights)
        output, error = _scale_cell(output, 1), record.get("error")
        if change_names:
            changes = tuple([_scale_difference(record[name], rule.weight_scale) for name in change_names])
        shows_update = action == "add" or error not in (None, DASH) or any(changes)
        yield WrittenRow(
            example=indices.get(example or ""),
            total=_scale_cell(total, rule.sum_scale),
            output=outputs.get(output, output),
            error=None if error is None else _scale_difference(error, 1),
            action=actions.get(action, ()),
            changes=changes,
            weights=weights,
            input_weights=latest if rule.shows_before else previous,
            is_bare=example is None and total is None and output in (None, DASH) and not shows_update,
        )


def _map_output_notation(problem: TraceProblem, records: Sequence[Cells]) -> dict[Any, int]:
    """Return the outputs that signs stand for. A table may also use 0 for −1 throughout, or −1 for 0."""
    rule = problem.rule
    if rule.is_linear:
        return {}
    outputs: dict[Any, int] = {"+": rule.on, DASH: rule.off}
    if len(rule.outputs) == 2 and not any(record.get("output") in (rule.off, DASH) for record in records):
        outputs |= dict.fromkeys((0, -1), rule.off)
    return outputs


def _fill_dashes(written: Sequence[Any], above: Sequence[Any]) -> tuple[Any, ...]:
    pairs = zip(written, above, strict=False)
    return tuple([old if new is DASH and old is not None else new for new, old in pairs])


def overwrite_weights(weights: Weights, written: Sequence[Any]) -> Weights:
    """Return `weights` with the numbers among `written`, which may omit w0."""
    offset = len(weights) - len(written)
    return weights[:offset] + tuple(
        [
            weights[index] if value is None or value is DASH else value
            for index, value in enumerate(written, offset)
        ]
    )


def _scale_difference(value: Any, scale: int) -> Any:
    return 0 if value == DASH else _scale_cell(value, scale)


def _scale_cell(value: Any, scale: int) -> Any:
    if value is None or isinstance(value, str):
        return DASH if value == DASH else value
    numerator, denominator = value.as_integer_ratio()
    return value * scale if scale % denominator else numerator * scale // denominator
