"""Chooses the part of the plane that a plot shows.

Coordinates are exact, since they may exceed the range of floats. Only pixel positions are floats.
"""

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from math import ceil, dist, floor, lcm, log10

from msgspec import Struct

from grader.api import Line, NumericText, Point, show_number
from grader.render.svg.geometry import PixelPoint, Segment, interpolate_point

_MAX_WIDTH, _MAX_HEIGHT, _MAX_STEP_PIXELS = 330, 290, 85
_MAX_STEP_COUNT = 7
_MAX_GROWTH = 2
"""A viewport grows to include a line only if the line is within this multiple of its size."""


class Axis(Struct, frozen=True):
    """Ticks at the multiples of `step` from `first` to `last`, with half a step beyond each end."""

    step: Fraction
    first: int
    last: int

    @property
    def tick_count(self) -> int:
        """Also the length of the axis in steps."""
        return self.last - self.first + 1

    def convert_to_steps(self, value: Fraction) -> float:
        """Return the distance of `value` from the start of the axis, in steps."""
        denominator = value.denominator * self.step.numerator
        return (value.numerator * self.step.denominator - self.first * denominator) / denominator + 0.5

    def format_labels(self, name: str) -> tuple[str, list[str]]:
        """Return the title and the tick labels. A narrow range far from 0 is labeled relative to its start.

        >>> Axis(Fraction(2), 10**9, 10**9 + 2).format_labels("x")
        ('x − 2000000000', ['0', '2', '4'])
        """
        origin, title = 0, name
        if abs(self.first) > 9999:
            origin = self.first
            title = f"{name} {'−' if origin > 0 else '+'} {_format_tick(abs(origin) * self.step, 14)}"
        return title, [
            _format_tick((tick - origin) * self.step, 7) for tick in range(self.first, self.last + 1)
        ]


class ClippedLine(Struct, frozen=True):
    """The visible parts of a line and of its positive half-plane."""

    positive_region: Sequence[PixelPoint]
    segment: Segment | None
    """Directed so that the positive side is on its left. None if the line is outside the viewport."""


class Viewport(Struct, frozen=True):
    """Two axes, and the number of pixels per step of each."""

    x: Axis
    y: Axis
    x_scale: float
    y_scale: float

    @property
    def size(self) -> tuple[float, float]:
        """The width and height in pixels."""
        return self.x.tick_count * self.x_scale, self.y.tick_count * self.y_scale

    def project_point(self, point: Point) -> PixelPoint:
        """Return the position of `point` in pixels from the top left corner."""
        x, y = self.x.convert_to_steps(point[0]), self.y.convert_to_steps(point[1])
        return x * self.x_scale, (self.y.tick_count - y) * self.y_scale

    def evaluate_corners(self, line: Line) -> tuple[int, int, int, int]:
        """Return a positive multiple of a·x + b·y + c at each corner, clockwise from the top left."""
        terms = line.a * self.x.step, line.b * self.y.step, 2 * line.c
        scale = lcm(*[term.denominator for term in terms])
        a, b, c = [term.numerator * (scale // term.denominator) for term in terms]
        left, right = a * (2 * self.x.first - 1), a * (2 * self.x.last + 1)
        bottom, top = b * (2 * self.y.first - 1) + c, b * (2 * self.y.last + 1) + c
        return left + top, right + top, right + bottom, left + bottom

    def clip_line(self, line: Line) -> ClippedLine:
        """Clip the viewport's rectangle to the positive side of `line` (Sutherland–Hodgman)."""
        width, height = self.size
        corners = (0.0, 0.0), (width, 0.0), (width, height), (0.0, height)
        values = self.evaluate_corners(line)
        region: list[PixelPoint] = []
        entry_point = exit_point = None
        for index, corner in enumerate(corners):
            previous_value, value = values[index - 1], values[index]
            if (previous_value > 0) != (value > 0):
                crossing = interpolate_point(
                    corners[index - 1], corner, previous_value / (previous_value - value)
                )
                region.append(crossing)
                if value > 0:
                    entry_point = crossing
                else:
                    exit_point = crossing
            if value > 0:
                region.append(corner)
        if entry_point and exit_point and dist(entry_point, exit_point) > 1:
            return ClippedLine(region, (entry_point, exit_point))
        return ClippedLine(region, None)

    def clip_convex_piece(self, lines: Sequence[Line]) -> list[PixelPoint]:
        """Return the corners, clockwise, of the part of the viewport where all `lines` are positive."""
        # Exact coordinates in the unit square, from the top left.
        corners = [(Fraction(u), Fraction(v)) for u, v in ((0, 0), (1, 0), (1, 1), (0, 1))]
        for line in lines:
            origin, right, _, bottom = self.evaluate_corners(line)
            vertices = [(u, v, origin + (right - origin) * u + (bottom - origin) * v) for u, v in corners]
            corners = []
            for (u0, v0, value0), (u, v, value) in pairwise(vertices[-1:] + vertices):
                if (value0 > 0) != (value > 0):
                    fraction = value0 / (value0 - value)
                    corners.append((u0 + (u - u0) * fraction, v0 + (v - v0) * fraction))
                if value > 0:
                    corners.append((u, v))
        width, height = self.size
        return [(float(u) * width, float(v) * height) for u, v in corners]


def choose_viewport(
    points: Sequence[Point], lines: Sequence[Line], *, has_equal_scales: bool = True
) -> Viewport:
    """Return a viewport with all `points`, and with each line near enough to keep the points distinct."""
    lines = [line for line in lines if line.a or line.b]
    if len(points) < 2:
        points = [*points, *_list_origin_and_intercepts(lines)]
    viewport = _fit_points(points, has_equal_scales=has_equal_scales)
    hidden_lines = [
        line for line in lines if min(values := viewport.evaluate_corners(line)) >= 0 or max(values) <= 0
    ]
    if not hidden_lines:
        return viewport
    x, y = points[0]
    max_distance = _MAX_GROWTH * max(axis.tick_count * axis.step for axis in (viewport.x, viewport.y))
    projections = []
    for line in hidden_lines:
        factor = Fraction(line.a * x + line.b * y + line.c, line.a**2 + line.b**2)
        dx, dy = line.a * factor, line.b * factor
        if max(abs(dx), abs(dy)) <= max_distance:
            projections.append((x - dx, y - dy))
    return _fit_points([*points, *projections], has_equal_scales=has_equal_scales)


def _list_origin_and_intercepts(lines: Sequence[Line]) -> list[Point]:
    """Omit the intercept with an axis to which the line is nearly parallel."""
    zero = Fraction(0)
    points = [(zero, zero)]
    points += [(Fraction(-line.c, line.a), zero) for line in lines if abs(line.b) <= 5 * abs(line.a)]
    points += [(zero, Fraction(-line.c, line.b)) for line in lines if abs(line.a) <= 5 * abs(line.b)]
    return points


def _fit_points(points: Sequence[Point], *, has_equal_scales: bool) -> Viewport:
    xs, ys = zip(*points, strict=True)
    return _fit_bounds(min(xs), max(xs), min(ys), max(ys), has_equal_scales=has_equal_scales)


@lru_cache(maxsize=256)
def _fit_bounds(
    left: Fraction, right: Fraction, bottom: Fraction, top: Fraction, *, has_equal_scales: bool
) -> Viewport:
    max_span = max(right - left, top - bottom) or max(abs(left), abs(bottom)) or Fraction(4)
    ranges = [_extend_to_nearby_zero(left, right, max_span), _extend_to_nearby_zero(bottom, top, max_span)]
    spans = [high - low for low, high in ranges]
    # Equal scales preserve angles, but would flatten a plot whose spans are very different.
    if not min(spans) or (has_equal_scales and 8 * min(spans) >= max(spans)):
        step = _choose_step(max(*spans, max_span))
        x, y = [_build_axis(low, high, step) for low, high in ranges]
        scale = min(_MAX_WIDTH / x.tick_count, _MAX_HEIGHT / y.tick_count, _MAX_STEP_PIXELS)
        return Viewport(x, y, scale, scale)
    x, y = [_build_axis(low, high, _choose_step(high - low)) for low, high in ranges]
    return Viewport(x, y, _MAX_WIDTH / x.tick_count, _MAX_HEIGHT / y.tick_count)


def _extend_to_nearby_zero(
    low: Fraction, high: Fraction, default_span: Fraction
) -> tuple[Fraction, Fraction]:
    span = high - low or default_span
    return Fraction(0 if 0 < low <= span else low), Fraction(0 if 0 < -high <= span else high)


def _choose_step(span: Fraction) -> Fraction:
    """Return the smallest 1, 2 or 5 times a power of ten that covers `span` in a few steps."""
    power = Fraction(10) ** (floor(log10(span.numerator) - log10(span.denominator)) - 1)
    max_step_count = _MAX_STEP_COUNT if span > 1 else 4
    step = next(power * factor for factor in (1, 2, 5, 10, 20, 50) if power * factor * max_step_count >= span)
    return max(step, Fraction(1)) if span >= 2 else step


def _build_axis(low: Fraction, high: Fraction, step: Fraction) -> Axis:
    first, last = floor(low / step), ceil(high / step)
    return Axis(step, first - 1, last + 1) if first == last else Axis(step, first, last)


def _format_tick(value: Fraction, max_length: int) -> str:
    """Use scientific notation for a `value` that is longer than `max_length`.

    >>> [_format_tick(Fraction(text), 7) for text in ("-1/2", "25e40", "-1e-9")]
    ['−0.5', '2.5e41', '−1e−9']
    """
    if len(text := show_number(value)) <= max_length:
        return text
    mantissa, _, exponent = f"{(Decimal(value.numerator) / value.denominator).normalize():e}".partition("e")
    if len(mantissa) > max_length:
        mantissa = mantissa[:max_length] + "…"
    return NumericText(f"{mantissa}e{int(exponent)}".replace("-", "−"))
