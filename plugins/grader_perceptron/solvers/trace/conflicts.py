"""Finds settings that have no meaning together. The messages are for staff."""

from collections.abc import Iterator, Sequence

from grader.api import listing
from grader_perceptron.solvers.trace.learning import Conventions

type Conflict = tuple[str, str]
"""The key of `given` at which to report a conflict, and its message."""


def find_conflicts(
    conventions: Conventions, values: tuple[int, int], columns: Sequence[str]
) -> Iterator[Conflict]:
    """Yield the conflicts of `conventions` with the classes `values`. Without a table, `columns` is empty."""
    if conventions.at_zero == "zero" and values != (-1, 1):
        yield "at_zero", "`at_zero: zero` needs the classes −1 and 1, so that the output 0 is neither."
    if conventions.normalise and (conventions.update != "sign" or conventions.threshold):
        yield "normalise", "`normalise: true` needs `update: sign` and the threshold 0."
    if conventions.always_updates:
        setting = f"`update: {conventions.update}`"
        if conventions.stop not in ("epochs", "steps", "list"):
            yield "stop", f"{setting} updates at every step, so it needs a `stop` such as {{epochs: 2}}."
        if conventions.order in ("restart", "any"):
            yield "order", f"{setting} needs `order: cyclic` or a list of names."
    yield from _find_order_conflicts(conventions, columns)
    if conventions.has_epoch_rows:
        if others := [f"`{name}`" for name in columns if name != "weights"]:
            yield "columns", f"Each row is a whole epoch, so it has no {listing(others, 'or')}."
    elif conventions.rows == "steps" and set(columns) == {"example"}:
        yield "columns", "A table of `example` alone shows no work. Ask for another column too."


def _find_order_conflicts(conventions: Conventions, columns: Sequence[str]) -> Iterator[Conflict]:
    if conventions.mode == "batch" and conventions.order in ("restart", "any"):
        yield "order", f"`order: {conventions.order}` has no whole epochs for `mode: batch` to add up."
    if conventions.order == "any":
        if "example" not in columns:
            yield "order", "With `order: any`, ask for the `table`, with the column `example`."
        if conventions.rows == "epochs" or (conventions.rows, conventions.stop) == ("updates", "epochs"):
            yield "order", "With `order: any` there are no epochs. Count `steps` or `updates`."
