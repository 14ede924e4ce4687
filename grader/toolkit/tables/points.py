"""The field `points` of a `given`: named inputs, one for each row of a table. The errors are for staff."""

from collections.abc import Mapping, Sequence
from typing import Any

from grader.api import ListOf, Number, Record, Text, Unreadable, listing, quote_input
from grader.toolkit.linear.rational import Rational

type Points = Mapping[str, tuple[Rational, ...]]

POINT_FIELDS = {
    "name": Text().optional(None, "Its name; 1, 2, … by default."),
    "x": ListOf(Number(), least=1).about("Its inputs."),
}
POINTS = ListOf(Record(dict, **POINT_FIELDS), least=1).about("The points, each like `{name: a, x: [0, 1]}`.")


def parse_points(
    records: Sequence[Mapping[str, Any]], inputs: Sequence[str], field: str = "points"
) -> Points:
    """Return the inputs of each of `records` by name. `field` is their key in `given`, for errors."""
    points: dict[str, tuple[Rational, ...]] = {}
    for index, record in enumerate(records):
        name = record["name"] or str(index + 1)
        if name in points:
            raise Unreadable(
                f"Two {field} are named {quote_input(name)}.", code="repeated-name", path=(field, index)
            )
        if len(record["x"]) != len(inputs):
            message = f"Expected {len(inputs)} numbers (for {listing(inputs)}), but found {len(record['x'])}."
            raise Unreadable(message, code="wrong-length", path=(field, index, "x"))
        points[name] = tuple(map(narrow_to_integer, record["x"]))
    return points


def narrow_to_integer(value: Rational) -> Rational:
    """Return `value` as an `int` if it is one, since arithmetic on fractions is many times slower."""
    return value.numerator if value.denominator == 1 else value
