"""The closed set of shapes, so that a `match` on them can be checked for exhaustiveness."""

from typing import Any

from grader.api.shapes.base import Refined, Shape
from grader.api.shapes.lists import ListOf, MapOf
from grader.api.shapes.records import OneOf, Part, Record
from grader.api.shapes.scalars import Choice, Flag, Number, Text, Whole
from grader.api.shapes.table import Table

type AnyShape = (
    Number
    | Whole
    | Choice
    | Flag
    | Text
    | ListOf[Any]
    | MapOf[Any]
    | Table
    | Record[Any]
    | OneOf
    | Part[Any]
    | Refined[Any, Any]
)
"""`Row` is a subclass of `ListOf`, so its case must come first."""


def narrow_shape(shape: Shape[Any]) -> AnyShape:
    """Return `shape` as an `AnyShape`. Raise `TypeError` for a subclass of `Shape` that a plugin defined."""
    if isinstance(
        shape,
        Number | Whole | Choice | Flag | Text | ListOf | MapOf | Table | Record | OneOf | Part | Refined,
    ):
        return shape
    raise TypeError(f"{type(shape).__name__} is not one of the shapes of grader.api")
