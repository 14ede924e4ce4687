"""Pixel geometry and label placement, shared by plots and diagrams."""

from collections.abc import Iterable, Sequence
from math import inf

from msgspec import Struct

type PixelPoint = tuple[float, float]
type Segment = tuple[PixelPoint, PixelPoint]

TEXT_HEIGHT = 16
_OVERLAP_COST = 10
"""The cost of covering a box, relative to that of covering a segment."""


class Box(Struct, frozen=True):
    """An axis-aligned rectangle whose center is (x, y)."""

    x: float
    y: float
    half_width: float
    half_height: float = TEXT_HEIGHT / 2

    @property
    def center(self) -> PixelPoint:
        """The point (x, y)."""
        return self.x, self.y

    def add_margin(self, margin: float) -> Box:
        """Return this box with `margin` added on every side."""
        return Box(self.x, self.y, self.half_width + margin, self.half_height + margin)

    def overlaps_box(self, other: Box) -> bool:
        """Return True if the interiors intersect."""
        return (
            abs(self.x - other.x) < self.half_width + other.half_width
            and abs(self.y - other.y) < self.half_height + other.half_height
        )

    def intersects_segment(self, segment: Segment) -> bool:
        """Return True if no axis separates this box from `segment`."""
        x, y, half_width, half_height = self.x, self.y, self.half_width, self.half_height
        (x1, y1), (x2, y2) = segment
        dx, dy = abs(x2 - x1), abs(y2 - y1)
        return (
            abs(y1 + y2 - 2 * y) < dy + 2 * half_height
            and abs(x1 + x2 - 2 * x) < dx + 2 * half_width
            and abs((x - x1) * (y2 - y1) - (y - y1) * (x2 - x1)) <= half_width * dy + half_height * dx
        )


def interpolate_point(start: PixelPoint, end: PixelPoint, fraction: float) -> PixelPoint:
    """Return the point at `fraction` of the way from `start` to `end`."""
    return start[0] + fraction * (end[0] - start[0]), start[1] + fraction * (end[1] - start[1])


def choose_label_position(
    candidates: Iterable[Box], obstacles: Sequence[Box], segments: Sequence[Segment]
) -> Box:
    """Return the first of the `candidates` that cover the fewest `obstacles` and `segments`."""
    best_cost, best_box = inf, Box(0, 0, 0)
    for box in candidates:
        cost = _OVERLAP_COST * sum(map(box.overlaps_box, obstacles))
        if cost < best_cost and (cost := cost + sum(map(box.intersects_segment, segments))) < best_cost:
            best_cost, best_box = cost, box
        if not cost:
            break
    return best_box


def estimate_text_width(text: str) -> float:
    """Return the width of `text` in a wide font, since the reader's font is unknown."""
    return sum(
        4.5 if char in " .,:;/|!'()il" else 13 if char in "MWmw…" or char > "\u2e7f" else 8.5 for char in text
    )


def truncate_label(text: str, max_length: int) -> str:
    """Replace the middle of a long `text` with an ellipsis.

    >>> truncate_label("1234567890", 7)
    '1234…90'
    """
    return text if len(text) <= max_length else f"{text[: max_length - 3]}…{text[-2:]}"
