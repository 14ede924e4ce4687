"""The colors and SVG elements that plots and diagrams share.

The `draw_` functions run for every element of every figure, so they use f-strings, which are faster than
`build_markup`. Apart from the text that `draw_text` escapes, they format only numbers and `Markup`.
"""

from collections.abc import Iterable, Sequence

from markupsafe import Markup
from msgspec import Struct

from grader.render.markup import build_markup, escape_text, join_markup, mark_safe
from grader.render.svg.geometry import Box, PixelPoint

type LegendEntry = tuple[Markup, str]
"""An icon, which may be empty, and its label as plain text."""

# The variables of style.css. The fallbacks are for a figure in another site's page.
TEXT_COLOR = Markup("var(--text,#1b2029)")
MUTED_COLOR = Markup("var(--text-muted,#565f6d)")
BORDER_COLOR = Markup("var(--border-strong,#808997)")
GRID_COLOR = Markup("var(--border,#dde1e7)")
SURFACE_COLOR = Markup("var(--surface,#fff)")
ACCENT_COLOR = Markup("var(--accent,#2456c4)")
SOFT_ACCENT_COLOR = Markup("var(--accent-soft,#e9effc)")
ALERT_COLOR = Markup("var(--danger,#b42a22)")
AREA_COLOR = Markup("var(--success,#146c3c)")
_BASELINE_OFFSET = 4.5
_NO_STYLE = Markup()
_BORDERED_BACKGROUND = build_markup(t'fill="{SURFACE_COLOR}" stroke="{BORDER_COLOR}"')
_PLAIN_BACKGROUND = build_markup(t'fill="{SURFACE_COLOR}" stroke="none"')


class SvgFigure(Struct, frozen=True):
    """An `svg` element, its width in pixels, and the legend that goes in its caption."""

    svg: Markup
    width: float
    legend: Sequence[LegendEntry]


def draw_text(x: float, y: float, text: str, style: Markup = _NO_STYLE) -> Markup:
    """Draw `text` centered on (x, y). `style` holds presentation attributes, here and below."""
    return mark_safe(f'<text x="{x:.1f}" y="{y + _BASELINE_OFFSET:.1f}" {style!s}>{escape_text(text)}</text>')


def draw_label(box: Box, text: str, style: Markup = _NO_STYLE, *, has_border: bool = True) -> list[Markup]:
    """Draw `text` on the page's color. Without the border, a line through it would look like a minus."""
    background = _BORDERED_BACKGROUND if has_border else _PLAIN_BACKGROUND
    return [draw_rectangle(box, 5, background), draw_text(box.x, box.y, text, style)]


def draw_rectangle(box: Box, corner_radius: float, style: Markup) -> Markup:
    """Draw `box` with rounded corners."""
    return mark_safe(
        f'<rect x="{box.x - box.half_width:.1f}" y="{box.y - box.half_height:.1f}" '
        f'width="{2 * box.half_width:.1f}" height="{2 * box.half_height:.1f}" '
        f'rx="{corner_radius:.0f}" {style!s}/>'
    )


def draw_circle(center: PixelPoint, style: Markup) -> Markup:
    """Draw a circle whose radius is in `style`."""
    return mark_safe(f'<circle cx="{center[0]:.1f}" cy="{center[1]:.1f}" {style!s}/>')


def draw_polygon(corners: Iterable[PixelPoint], style: Markup) -> Markup:
    """Draw a closed polygon."""
    return mark_safe(f'<polygon points="{format_coordinates(corners)}" {style!s}/>')


def format_coordinates(points: Iterable[PixelPoint]) -> str:
    """Format `points` for the attributes `points` and `d`."""
    return " ".join([f"{x:.1f},{y:.1f}" for x, y in points])


def render_svg(width: float, height: float, description: str, elements: Iterable[Markup]) -> Markup:
    """Return the `svg` element. Screen readers announce `description`."""
    return build_markup(
        t'<svg width="{width:.0f}" height="{height:.0f}" viewBox="0 0 {width:.0f} {height:.0f}" role="img" '
        t'aria-label="{description.replace("`", "")}" font-family="system-ui, sans-serif" font-size="13" '
        t'text-anchor="middle" fill="{TEXT_COLOR}">{join_markup(elements)}</svg>'
    )


def render_legend_icon(*elements: Markup) -> Markup:
    """Return a small `svg` element whose center is (0, 0)."""
    return build_markup(
        t'<svg width="26" height="24" viewBox="-13 -12 26 24" aria-hidden="true">'
        t"{join_markup(elements)}</svg>"
    )
