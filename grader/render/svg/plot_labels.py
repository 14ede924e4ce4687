"""Positions and draws the labels inside a plot."""

from collections.abc import Iterable, Iterator, Sequence

from markupsafe import Markup

from grader.api import Plot, PlotPoint
from grader.render.markup import build_markup
from grader.render.svg.elements import ACCENT_COLOR, AREA_COLOR, draw_label, draw_text
from grader.render.svg.geometry import (
    Box,
    PixelPoint,
    Segment,
    choose_label_position,
    estimate_text_width,
    interpolate_point,
    truncate_label,
)
from grader.render.svg.viewport import ClippedLine, Viewport

type ProjectedPoint = tuple[PixelPoint, PlotPoint]

MAX_LABEL_COUNT = 40
MAX_LABEL_LENGTH = 12
"""A longer label of a line or a polygon goes in the legend."""
_POINT_LABEL_DIRECTIONS = ((1, -1), (-1, -1), (1, 1), (-1, 1), (1, 0), (-1, 0), (0, -1), (0, 1))
_LINE_LABEL_FRACTIONS = (0.06, 0.94, 0.13, 0.87, 0.2, 0.8, 0.3, 0.7, 0.4, 0.6, 0.5)
_LINE_LABEL_STYLE = build_markup(t'fill="{ACCENT_COLOR}" font-weight="600"')
_POLYGON_LABEL_STYLE = build_markup(t'fill="{AREA_COLOR}" font-weight="600"')


def get_line_label(plot: Plot, index: int) -> str:
    """Return the text on a line: its label, or its number in the legend if the label is too long."""
    label = plot.lines[index].label
    if len(label) <= MAX_LABEL_LENGTH:
        return label
    return f"({index + 1})" if len(plot.lines) > 1 else ""


class PlotLabeler:
    """Positions labels one by one, each clear of the shapes and the earlier labels if possible."""

    def __init__(
        self,
        viewport: Viewport,
        points: Sequence[ProjectedPoint],
        lines: Sequence[ClippedLine],
        polygons: Sequence[Sequence[PixelPoint]],
    ) -> None:
        self._width, self._height = viewport.size
        self._points, self._lines, self._polygons = points, lines, polygons
        self._radii = {center: 6 for center, _ in points} | {
            center: 12 for center, point in points if point.marked
        }
        self._obstacles = [Box(x, y, radius, radius) for (x, y), radius in self._radii.items()]
        self._segments: list[Segment] = [line.segment for line in lines if line.segment]
        self._segments += [
            (corners[index - 1], corner) for corners in polygons for index, corner in enumerate(corners)
        ]

    def draw_labels(self, plot: Plot) -> list[Markup]:
        """Draw the labels of the points, lines and polygons of `plot`, in that order of priority."""
        return [*self._draw_point_labels(), *self._draw_line_labels(plot), *self._draw_polygon_labels(plot)]

    def _draw_point_labels(self) -> Iterator[Markup]:
        labels_all = len(self._points) <= MAX_LABEL_COUNT
        labels_by_center: dict[PixelPoint, list[str]] = {}
        for center, point in sorted(self._points, key=lambda entry: not entry[1].marked):
            if point.label and (point.marked or labels_all) and len(labels_by_center) < MAX_LABEL_COUNT:
                labels_by_center.setdefault(center, []).append(point.label)
        for (x, y), labels in labels_by_center.items():
            text, radius = truncate_label(", ".join(labels), 20), self._radii[x, y]
            x_offset, y_offset = radius + estimate_text_width(text) / 2 + 2, radius + 8.5
            centers = (
                (x + dx * (x_offset - 2 * abs(dy)), y + dy * y_offset) for dx, dy in _POINT_LABEL_DIRECTIONS
            )
            box = self._reserve_box(text, centers)
            yield draw_text(box.x, box.y, text)

    def _draw_line_labels(self, plot: Plot) -> Iterator[Markup]:
        for index, line in enumerate(self._lines[:MAX_LABEL_COUNT]):
            if line.segment and (text := get_line_label(plot, index)):
                # The label is on its own line, which therefore is no obstacle.
                self._segments.remove(line.segment)
                centers = [interpolate_point(*line.segment, fraction) for fraction in _LINE_LABEL_FRACTIONS]
                yield from draw_label(self._reserve_box(text, centers), text, _LINE_LABEL_STYLE)
                self._segments.append(line.segment)

    def _draw_polygon_labels(self, plot: Plot) -> Iterator[Markup]:
        for polygon, corners in zip(plot.polygons[:MAX_LABEL_COUNT], self._polygons, strict=False):
            if corners and 0 < len(polygon.label) <= MAX_LABEL_LENGTH:
                x, y = (sum(values) / len(corners) for values in zip(*corners, strict=True))
                centers = [(x, y), *(interpolate_point((x, y), corner, 0.5) for corner in corners[:12])]
                box = self._reserve_box(polygon.label, centers)
                yield draw_text(box.x, box.y, polygon.label, _POLYGON_LABEL_STYLE)

    def _reserve_box(self, text: str, centers: Iterable[PixelPoint]) -> Box:
        half_width = estimate_text_width(text) / 2 + 2
        candidates = (
            Box(
                max(min(x, self._width - half_width), half_width),
                max(min(y, self._height - 9), 9),
                half_width,
            )
            for x, y in centers
        )
        box = choose_label_position(candidates, self._obstacles, self._segments)
        self._obstacles.append(box)
        return box
