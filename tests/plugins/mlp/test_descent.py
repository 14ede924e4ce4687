"""mlp/descent: finite differences, follow-through, misconceptions and invalid problems."""

import math
from fractions import Fraction
from random import Random

import pytest

from grader.api import Plot
from grader.testing import SheetError, pose
from tests.oracles.networks import estimate_descent_step
from tests.plugins.mlp.answers import list_codes, write_table

FUNCTIONS = {
    "x^4/4 - x y + y^2": lambda x, y: x**4 / 4 - x * y + y**2,
    "(sigmoid(2x + y) - 3)^2 + y": lambda x, y: (1 / (1 + math.exp(-2 * x - y)) - 3) ** 2 + y,
    "ln(1 + x^2) + exp(y/2) tanh(x)": lambda x, y: math.log(1 + x * x) + math.exp(y / 2) * math.tanh(x),
    "max(x, 2y) + sqrt(x^2 + y^2 + 1)": lambda x, y: max(x, 2 * y) + math.sqrt(x * x + y * y + 1),
}
BOWL = {"f": "x^2 + x y + y^2", "start": {"x": 4, "y": 8}, "rate": "1/8", "steps": 2}


@pytest.mark.parametrize("f", FUNCTIONS)
@pytest.mark.parametrize("seed", range(4))
def test_finite_differences_are_right_and_carried_mistake_costs_one_cell(f, seed):
    rng = Random(seed)
    start = {name: rng.randint(50, 150) / 100 for name in "xy"}
    question = pose("mlp/descent", {"f": f, "start": start, "rate": 0.1, "steps": 4, "decimals": 4})
    for wrong_step in range(5):
        point, rows = start, []
        for step in range(1, 5):
            point = estimate_descent_step(FUNCTIONS[f], point, 0.1)
            point["y"] += 0.3 * (step == wrong_step)
            rows.append([step, *(f"{value:.4f}" for value in point.values())])
            if seed % 2:
                point = {name: round(value, 4) for name, value in point.items()}
        result = question.check(write_table(["step", "x", "y"], rows))
        assert result.credit == (Fraction(7, 8) if wrong_step else 1)
        assert [finding.witness["step"] for finding in result.findings] == (
            [wrong_step] if wrong_step else []
        )


@pytest.mark.parametrize(
    ("rows", "code"),
    [
        ([(6, 10.5)], "ascent"),
        ([(-12, -12)], "missing-rate"),
        ([(2, 5.75)], "sequential-update"),
        ([(-10, -6)], "function-value-used"),
        ([(2, 5.5), (0, 3)], "old-gradient"),
        ([(2, 5.5), (2, 3.875)], "unchanged-value"),
    ],
)
def test_misconception_is_named(rows, code):
    table = write_table(["step", "x", "y"], [(step, *row) for step, row in enumerate(rows, 1)])
    assert list_codes(pose("mlp/descent", BOWL).check(table))[0] == code


@pytest.mark.parametrize("row", [(0, 0), (4, 8)])
def test_minimum_or_start_in_each_row_earns_nothing(row):
    table = write_table(["step", "x", "y"], [(step, *row) for step in range(1, 6)])
    assert pose("mlp/descent", BOWL | {"steps": 5}).check(table).credit == 0


def test_undefined_value_costs_one_cell():
    question = pose("mlp/descent", "{f: x - ln(x), start: {x: 2}, rate: 1, steps: 3}")
    assert question.check(write_table(["step", "x"], [(1, 0), (2, "7/6"), (3, "43/42")])).credit == Fraction(
        2, 3
    )


def test_curve_omits_points_where_function_is_undefined():
    question = pose("mlp/descent", "{f: x - ln(x), start: {x: 0.1}, rate: 0.1, steps: 2, decimals: 2}")
    [plot] = [block for block in question.worked_solution if isinstance(block, Plot)]
    [curve] = plot.curves
    assert all(float(y) == pytest.approx(x - math.log(x)) for x, y in curve.points)
    assert [point.label for point in plot.points] == ["0", "1", "2"]


@pytest.mark.parametrize(
    ("changes", "text"),
    [
        ({"f": "exp(x) + y"}, "Give `decimals`"),
        ({"f": "x + z"}, "`z`"),
        ({"f": "ln(x - 4)"}, "undefined"),
        ({"f": "x^4", "rate": 1, "steps": 20, "decimals": 2}, "range"),
        ({"rate": 0.0001, "decimals": 2}, "first step"),
        ({"f": "abs(x - 4.001) + y", "decimals": 2}, "branch"),
        ({"rate": -1}, "greater than 0"),
        ({"f": "step^2", "start": {"step": 1}}, "another heading"),
        ({"start": {"1 x": 1}}, "such as"),
    ],
)
def test_invalid_problem_is_refused(changes, text):
    with pytest.raises(SheetError, match=text):
        pose("mlp/descent", BOWL | changes)
