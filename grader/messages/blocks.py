"""The content blocks of questions, findings and worked solutions, without markup or pixels.

A `str` is a paragraph. Every renderer accepts every block, so a plugin is independent of the output format.
"""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Literal

from msgspec import Struct

type Point = tuple[Fraction, Fraction]
type NetInputs = Sequence[Mapping[str, Fraction | int]]
"""The value of each input of a net, at each tick. A net without cycles has one tick."""


class Code(Struct, frozen=True):
    """Preformatted text. In a text of one line, `marked` holds each highlighted (start, end), in order."""

    text: str
    marked: Sequence[tuple[int, int]] = ()
    caption: str = ""


class Markdown(Struct, frozen=True):
    """An instructor's text, rendered like a prompt. `label` is the letter of an option, such as `a`.

    It must never hold a student's text.
    """

    text: str
    label: str = ""


class Bullets(Struct, frozen=True):
    """A bulleted or numbered list."""

    items: Sequence[str]
    numbered: bool = False


class Grid(Struct, frozen=True):
    """A table. `marked` holds the zero-based (row, column) of each highlighted cell."""

    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    marked: Sequence[tuple[int, int]] = ()
    caption: str = ""


class PlotPoint(Struct, frozen=True):
    """A point of a plot. The styles `on` and `off` are the two classes. `marked` highlights a witness."""

    position: Point
    label: str = ""
    style: Literal["on", "off", "plain"] = "plain"
    marked: bool = False


class Line(Struct, frozen=True):
    """The line a·x + b·y + c = 0. With `shaded`, the half-plane where the sum is positive is shaded."""

    a: Fraction
    b: Fraction
    c: Fraction
    label: str = ""
    shaded: bool = True


class PlotPolygon(Struct, frozen=True):
    """A filled polygon of a plot."""

    corners: Sequence[Point]
    label: str = ""


class PlotCurve(Struct, frozen=True):
    """A curve through `points` in order, such as samples of the graph of a function."""

    points: Sequence[Point]


class PolynomialCurve(Struct, frozen=True):
    """The curve on which the sum of c·xⁱ·yʲ over the `terms` (c, i, j) is 0. Its positive side is shaded."""

    terms: Sequence[tuple[int | Fraction, int, int]]


class Plot(Struct, frozen=True):
    """A figure of the plane. Text output omits it, so another block must state the same facts."""

    caption: str
    points: Sequence[PlotPoint] = ()
    lines: Sequence[Line] = ()
    polygons: Sequence[PlotPolygon] = ()
    axes: tuple[str, str] = ("x1", "x2")
    curves: Sequence[PlotCurve | PolynomialCurve] = ()
    region: Sequence[Sequence[Line]] = ()
    """A filled union of convex pieces, each where all its lines are positive. It may be unbounded."""
    extent: Sequence[Point] = ()
    """Points that the figure includes but does not draw."""
    has_equal_scales: bool = True
    """False if the axes measure different things, as in the graph of a function."""


class Vertex(Struct, frozen=True):
    """A vertex of a diagram. `label` is drawn inside it, and `value` beside it."""

    name: str
    role: Literal["input", "unit", "output"] = "unit"
    label: str = ""
    value: str = ""


class Edge(Struct, frozen=True):
    """A directed edge between the vertices named `source` and `target`. `is_active` highlights it."""

    source: str
    target: str
    label: str = ""
    inhibits: bool = False
    is_active: bool = False


class Diagram(Struct, frozen=True):
    """A directed graph, such as a net or an automaton. It may have cycles and self-loops."""

    caption: str
    vertices: Sequence[Vertex]
    edges: Sequence[Edge]
    inputs: NetInputs | None = None
    """The inputs that gave the values. A net editor runs the student's net on those of a finding."""


type Block = str | Markdown | Code | Bullets | Grid | Plot | Diagram
