"""Draws the grid, the axes and the tick labels of a plot."""

from math import ceil

from markupsafe import Markup

from grader.messages.languages import cache_by_language
from grader.render.markup import build_markup, join_markup
from grader.render.svg.elements import BORDER_COLOR, GRID_COLOR, MUTED_COLOR, draw_text
from grader.render.svg.geometry import estimate_text_width, truncate_label
from grader.render.svg.viewport import Viewport

_ALIGN_LEFT, _ALIGN_RIGHT = Markup('text-anchor="start"'), Markup('text-anchor="end"')


@cache_by_language(maxsize=256)
def draw_axes(viewport: Viewport, x_name: str, y_name: str) -> tuple[int, Markup]:
    """Return the left margin that the tick labels need, and the drawing."""
    width, height = viewport.size
    x_title, x_labels = viewport.x.format_labels(truncate_label(x_name, 20))
    y_title, y_labels = viewport.y.format_labels(truncate_label(y_name, 20))
    xs = [(index + 0.5) * viewport.x_scale for index in range(viewport.x.tick_count)]
    ys = [height - (index + 0.5) * viewport.y_scale for index in range(viewport.y.tick_count)]
    vertical_lines = [f"M{x:.1f} 0V{height:.1f}" for x in xs]
    horizontal_lines = [f"M0 {y:.1f}H{width:.1f}" for y in ys]
    zero_lines = [
        lines[-axis.first]
        for axis, lines in ((viewport.x, vertical_lines), (viewport.y, horizontal_lines))
        if axis.first <= 0 <= axis.last
    ]
    label_interval = ceil((max(map(estimate_text_width, x_labels)) + 6) / viewport.x_scale)
    tick_labels = [
        draw_text(x, height + 12, label)
        for tick, (x, label) in enumerate(zip(xs, x_labels, strict=True), viewport.x.first)
        if tick % label_interval == 0
    ]
    tick_labels += [draw_text(-6, y, label, _ALIGN_RIGHT) for y, label in zip(ys, y_labels, strict=True)]
    left_margin = ceil(max(map(estimate_text_width, y_labels))) + 8
    return left_margin, build_markup(
        t'<path d="{"".join(vertical_lines + horizontal_lines)}" stroke="{GRID_COLOR}"/>'
        t'<path d="{"".join(zero_lines)}" stroke="{MUTED_COLOR}"/>'
        t'<rect width="{width:.1f}" height="{height:.1f}" fill="none" stroke="{BORDER_COLOR}"/>'
        t'<g fill="{MUTED_COLOR}">{join_markup(tick_labels)}</g>'
        t"{draw_text(width, height + 31, x_title, _ALIGN_RIGHT)}"
        t"{draw_text(2 - left_margin, -15, y_title, _ALIGN_LEFT)}"
    )
