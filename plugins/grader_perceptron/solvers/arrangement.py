"""The cells of a line arrangement that touch one of its lines.

Lines divide the plane into faces, edges and vertices, together called cells. Every cell touches a line, so
the cells along all lines cover the plane. A set of cells is a bit mask.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import ceil, floor

from grader.api import Point
lazy from grader_perceptron.solvers.geometry import CanonicalLine

ABOVE, BELOW, EDGE, VERTEX = range(4)
"""The bits of each segment of a line: the faces on its two sides, its interior, and the vertex at its end."""


class LineCells:
    """The cells along `line`, and their position relative to each of `lines`."""

    def __init__(self, line: CanonicalLine, lines: Sequence[CanonicalLine]) -> None:
        self.line, self._lines = line, lines
        a, b, c = line
        # On `line`, the sum of another line is (slope·t + offset)/(b or a). t is x, or y if b is 0.
        sums = [(p * b - q * a, r * b - q * c) if b else (q * a, r * a - p * c) for p, q, r in lines]
        # Different crossings differ within this many binary digits, so integers can represent them.
        precision = 2 * max([abs(slope) for slope, _ in sums]).bit_length()
        keys = [(-offset << precision) // slope if slope else None for slope, offset in sums]
        self._sum_by_key = dict(zip(keys, sums, strict=True))
        self._sorted_keys = sorted([key for key in self._sum_by_key if key is not None])
        bit_by_key = dict(zip(self._sorted_keys, range(VERTEX, 4 * len(lines), 4), strict=False))

        self.count = 4 * len(bit_by_key) + 3
        self.all = all_cells = (1 << self.count) - 1
        self.above = (1 << self.count + 1) // 15
        self.faces = self.above | self.above << BELOW
        self.signs: dict[CanonicalLine, tuple[int, int]] = {}
        """For each line, the cells where its sum is positive, and those where it is 0."""
        for other, key, (slope, offset) in zip(lines, keys, sums, strict=True):
            if key is not None:
                vertex = 1 << bit_by_key[key]
                self.signs[other] = (all_cells + 1 - 2 * vertex if slope > 0 else vertex - 1), vertex
            elif offset:
                self.signs[other] = (all_cells if offset > 0 else 0), 0
            else:
                self.signs[other] = self.above, all_cells ^ self.faces

    def select_side(self, line: CanonicalLine, *, is_reversed: bool, is_closed: bool) -> int:
        """Return the cells where the sum of `line` is positive, or negative if `is_reversed`."""
        positive, zero = self.signs[line]
        side = positive ^ self.all ^ zero if is_reversed else positive
        return side | zero if is_closed else side

    def choose_point(self, cells: int) -> Point:
        """Return a point with short coordinates in one of `cells`, if possible between two vertices."""
        candidates = (cells >> 3 << 3 & self.all >> 3) or cells
        segment, bit = divmod((candidates & -candidates).bit_length() - 1, 4)
        start, end = self._locate_vertex(segment - 1), self._locate_vertex(segment)
        t = end if bit == VERTEX and end is not None else choose_short_number(start, end)
        # Swap the axes for a vertical line, so that t is always x.
        is_vertical = not self.line[1]
        lines = [(b, a, c) if is_vertical else (a, b, c) for a, b, c in (self.line, *self._lines)]
        numerator, denominator = t.as_integer_ratio()
        y, *other_ys = [Fraction(-a * numerator - c * denominator, b * denominator) for a, b, c in lines if b]
        if bit == ABOVE:
            y = choose_short_number(y, min([other for other in other_ys if other > y], default=None))
        elif bit == BELOW:
            y = choose_short_number(max([other for other in other_ys if other < y], default=None), y)
        return (y, t) if is_vertical else (t, y)

    def _locate_vertex(self, index: int) -> Fraction | None:
        """Return t at the vertex `index`, or None beyond the first and the last."""
        if not 0 <= index < len(self._sorted_keys):
            return None
        slope, offset = self._sum_by_key[self._sorted_keys[index]]
        return Fraction(-offset, slope)


def choose_short_number(low: Fraction | None, high: Fraction | None) -> Fraction:
    """Return a number with few digits strictly between `low` and `high`. None is no bound.

    >>> [str(choose_short_number(Fraction(1), high)) for high in (None, Fraction(2), Fraction(1001, 1000))]
    ['2', '3/2', '2001/2000']
    """
    if low is None:
        return Fraction(0 if high is None else ceil(high) - 1)
    if high is None:
        return Fraction(floor(low) + 1)
    (a, b), (c, d) = low.as_integer_ratio(), high.as_integer_ratio()
    scale = 1
    while True:
        rounded_midpoint = ((a * d + c * b) * scale + b * d) // (2 * b * d)
        if a * scale < rounded_midpoint * b and rounded_midpoint * d < c * scale:
            return Fraction(rounded_midpoint, scale)
        scale = {1: 2, 2: 10}.get(scale, 10 * scale)


def iter_single_cells(cells: int) -> Iterator[int]:
    """Yield the mask of each of `cells`."""
    while cells:
        yield cells & -cells
        cells &= cells - 1
