"""The worked solution of gradient descent."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction

from grader.api import Block, Bullets, Grid, Math, Message, Plot, PlotCurve, PlotPoint, show_number, typeset
from grader.toolkit.algebra.evaluation import evaluate_term
from grader.toolkit.algebra.rounding import round_to_decimals
from grader_mlp.messages.questions import typeset_equation
from grader_mlp.messages.solutions import ROUNDING_NOTE
from grader_mlp.solvers.descent import Descent
from grader_mlp.solvers.network import Values

_SAMPLE_COUNT = 80
_MAX_LABELLED_STEP = 6
_PLOT_DECIMALS = 15


def explain_descent(descent: Descent, decimals: int | None) -> list[Block]:
    """Return the gradient, a table of the steps, and their figures."""
    derivatives = [typeset_equation(_name_derivative(name), term) for name, term in descent.gradient.items()]
    figures = [_plot_curve(descent)] if len(descent.start) == 1 else [_plot_profile(descent)]
    if len(descent.start) == 2:
        figures.insert(0, _plot_path(descent))
    return [
        Message("First differentiate f."),
        Bullets(derivatives),
        *([ROUNDING_NOTE] if decimals else []),
        _tabulate_steps(descent, decimals),
        *figures,
    ]


def _name_derivative(name: str) -> Math:
    return Math(f"∂f/∂{name}", rf"\partial f / \partial {typeset(name).latex}")


def _tabulate_steps(descent: Descent, decimals: int | None) -> Grid:
    rows = []
    for step, point in enumerate(descent.points):
        numbers = list(point.values())
        if step < descent.step_count:
            numbers += [(x - descent.points[step + 1][name]) / descent.rate for name, x in point.items()]
        cells = [show_number(round_to_decimals(number, decimals)) for number in numbers]
        # f may be irrational even if the steps are exact.
        height = evaluate_term(descent.f, point)
        height_decimals = decimals or (None if height.is_exact else 6)
        cells += [""] * (2 * len(point) - len(cells))
        rows.append([str(step), *cells, show_number(round_to_decimals(height.value, height_decimals))])
    headings = [Message("step"), *map(typeset, descent.start), *map(_name_derivative, descent.start), "f"]
    return Grid(headings, rows, caption=Message("Each row is the previous one less η times its derivatives."))


def _plot_curve(descent: Descent) -> Plot:
    [name] = descent.start
    xs = [round(point[name], _PLOT_DECIMALS) for point in descent.points]
    margin = max(xs) - min(xs) or Fraction(1)
    curves = _sample_curves(descent, lambda x: {name: x}, min(xs) - margin, max(xs) + margin)
    positions = [(x, descent.evaluate_function(point)) for x, point in zip(xs, descent.points, strict=True)]
    caption = Message("The descent on the curve of f. The labels are step numbers.")
    return Plot(caption, _label_steps(positions), axes=(name, "f"), curves=curves, has_equal_scales=False)


def _plot_path(descent: Descent) -> Plot:
    first, second = descent.start
    positions = [(point[first], point[second]) for point in descent.points]
    caption = Message("The path of the descent. The labels are step numbers.")
    return Plot(caption, _label_steps(positions), axes=(first, second), curves=[PlotCurve(positions)])


def _plot_profile(descent: Descent) -> Plot:
    def interpolate_point(position: Fraction) -> Values:
        step = min(int(position), descent.step_count - 1)
        before, after = descent.points[step : step + 2]
        return {name: x + (position - step) * (after[name] - x) for name, x in before.items()}

    curves = _sample_curves(descent, interpolate_point, Fraction(0), Fraction(descent.step_count))
    points = [
        PlotPoint((Fraction(step), descent.evaluate_function(point)))
        for step, point in enumerate(descent.points)
    ]
    caption = Message("The value of f along the path of the descent.")
    return Plot(caption, points, axes=(Message("step"), "f"), curves=curves, has_equal_scales=False)


def _label_steps(positions: Sequence[tuple[Fraction, Fraction]]) -> list[PlotPoint]:
    last_step = len(positions) - 1
    return [
        PlotPoint(position, str(step) if step <= _MAX_LABELLED_STEP or step == last_step else "")
        for step, position in enumerate(positions)
    ]


def _sample_curves(
    descent: Descent, get_point: Callable[[Fraction], Values], low: Fraction, high: Fraction
) -> list[PlotCurve]:
    """Sample f at `get_point(x)` from `low` to `high`. Omit undefined values and those near a pole."""
    heights = [descent.evaluate_function(point) for point in descent.points]
    reach = max(heights) - min(heights) or 10 * (1 + abs(heights[0]))
    segments: list[list[tuple[Fraction, Fraction]]] = [[]]
    for index in range(_SAMPLE_COUNT + 1):
        x = low + (high - low) * index / _SAMPLE_COUNT
        with suppress(ArithmeticError):
            if min(heights) - reach <= (y := descent.evaluate_function(get_point(x))) <= max(heights) + reach:
                segments[-1].append((x, y))
                continue
        segments.append([])
    return [PlotCurve(segment) for segment in segments if len(segment) > 1]
