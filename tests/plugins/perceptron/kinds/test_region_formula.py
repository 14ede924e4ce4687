"""`perceptron/region` with a Boolean formula over linear inequalities."""

import random
from fractions import Fraction
from itertools import product

import pytest

from grader.api import Plot
from grader.testing import SheetError, pose
from tests.oracles import regions
from tests.oracles.boolean import get_codes
from tests.plugins.perceptron.kinds.region_helpers import KIND, check_net, make_unit, mutate_units
from tests.support.no_knowledge import generate_questions

UNION = {"region": "x1 >= 2 or x2 >= 3"}


def make_union_units(**changes):
    return {"a": make_unit(2, x1=1), "b": make_unit(3, x2=1), "y": make_unit(1, a=1, b=1)} | changes


def draw_formula(rng, size):
    """Small coefficients make parallel, equal and concurrent lines common."""
    if size == 1:
        a, b, c = (rng.randint(-1, 1) for _ in range(3))
        text = f"{a}*x1 + {b}*x2 {rng.choice(['<', '<=', '>', '>='])} {c}"
        text = rng.choice([text, text, text, f"-1 <= {text}"])
    else:
        left_size = rng.randint(1, size - 1)
        left, right = draw_formula(rng, left_size), draw_formula(rng, size - left_size)
        text = f"({left}) {rng.choice(['and', 'or'])} ({right})"
    return f"not ({text})" if rng.random() < 0.25 else text


def get_sheet_error(given):
    with pytest.raises(SheetError) as error:
        pose(KIND, given)
    return error.value.findings[0]


@pytest.mark.parametrize("count", [80, pytest.param(300, marks=pytest.mark.slow)])
def test_solutions_and_their_mutations_agree_with_the_oracle(count):
    rng, statuses = random.Random(count), set()
    for _ in range(count):
        given = {
            "region": draw_formula(rng, rng.randint(1, 4)),
            "boundary": rng.choice(["ignore", "inside"]),
            "at_zero": rng.choice(["positive", "negative"]),
            "values": [rng.choice([0, -1]), 1],
        }
        if any(regions.is_net_correct(given, {"y": make_unit(threshold)}) for threshold in (-1, 1)):
            statuses.add(get_sheet_error(given).code)
            continue
        question = pose(KIND, given | {"shortcuts": rng.choice(["yes", "no"])})
        solution = question.solution["units"]
        assert regions.is_net_correct(given, solution), given
        assert question.worked_solution
        other_rule = {"at_zero": "negative" if given["at_zero"] == "positive" else "positive"}
        for problem, units in [(given, mutate_units(rng, solution)), (given | other_rule, solution)]:
            status = check_net(problem, units).status
            assert status == ("correct" if regions.is_net_correct(problem, units) else "wrong"), (
                problem,
                units,
            )
            statuses.add(status)
    assert statuses == {"correct", "wrong", "constant-region"}


@pytest.mark.parametrize(
    ("text", "equivalent"),
    [
        ("x₁ ≥ 2 ∨ ¬(x_2 < 3)", "x1 >= 2 or x2 >= 3"),
        ("(x1>=2)||!(x2<3)", "x1 >= 2 or x2 >= 3"),
        ("x1 < 2 -> x2 >= 3", "x1 >= 2 or x2 >= 3"),
        ("NOT x1 < 2 OR\n  x2 >= 3 or false", "x1 >= 2 or x2 >= 3"),
        (r"$\left(x_1 \geq 2\right) \lor x_2 \ge 3$", "x1 >= 2 or x2 >= 3"),
        (r"x1 > 4 /\ 2 < x2", "x1 > 4 and x2 > 2"),
        ("((x1 + 1)/2 >= 1,5 and (2(x2 - x1) < 1))", "x1 >= 2 and 2*x2 - 2*x1 < 1"),
        ("x1 <-2 or x1 > 0 and x2 > 0", "x1 < -2 or (x1 > 0 and x2 > 0)"),
        ("x1 > 0 xor x2 > 0", "x1 > 0 and x2 <= 0 or x1 <= 0 and x2 > 0"),
        ("x1 > 0 <=> x2 > 0", "x1 > 0 and x2 > 0 or x1 <= 0 and x2 <= 0"),
        ("atleast(2, x1 > 0, x2 > 0, x1 > 1)", "x1 > 1 or x1 > 0 and x2 > 0"),
    ],
)
def test_formula_in_a_common_notation_has_its_usual_meaning(text, equivalent):
    units = pose(KIND, {"region": text, "boundary": "inside"}).solution["units"]
    assert regions.is_net_correct({"region": equivalent, "boundary": "inside"}, units)


@pytest.mark.parametrize(
    ("given", "code", "column"),
    [
        ({"region": "x1 >= 2 or x3 >= 3"}, "syntax", 12),
        ({"region": "x1 >= 2 or (x2 >= 3"}, "syntax", 12),
        ({"region": "x1 >= 2, x2 >= 3"}, "syntax", 8),
        ({"region": "x1 > 0 => x2 > 0"}, "syntax", 8),
        ({"region": "x1 > 0 or x2 = 1"}, "syntax", 14),
        ({"region": "x1 > 0 or x2"}, "not-an-inequality", None),
        ({"region": "x1 x2 > 0"}, "not-linear", None),
        ({"region": " or ".join(f"x1 > {n}" for n in range(101))}, "limit", None),
        ({"region": "0 <= x1 <= 0"}, "constant-region", None),
        ({"region": "0 < 1", "boundary": "inside"}, "constant-region", None),
        (UNION | {"polygons": [[[0, 0], [1, 0], [0, 1]]]}, "no-target", None),
        ({"layers": 2}, "no-target", None),
    ],
)
def test_invalid_region_is_refused_with_its_cause(given, code, column):
    finding = get_sheet_error(given)
    assert finding.code == code
    assert column is None or f"column {column}:" in finding.message


def test_strictness_counts_only_if_the_boundary_does():
    given = {"region": "x1 > 2 or x2 >= 3"}
    assert check_net(given, make_union_units()).status == "correct"
    result = check_net(given | {"boundary": "inside"}, make_union_units())
    assert get_codes(result) == ["fires-outside", "rule-at-zero"]
    assert result.findings[0].witness["point"][0] == "2"


def test_net_that_is_wrong_only_far_away_is_wrong():
    units = make_union_units(far=make_unit(10**30, x1=1), out=make_unit(1, y=1, far=-1))
    assert Fraction(check_net(UNION, units).findings[0].witness["point"][0]) > 10**30


@pytest.mark.parametrize(
    ("changes", "code"),
    [
        ({"y": make_unit(2, a=1, b=1)}, "and-or-swapped"),
        ({"y": make_unit(0, a=-1, b=-1)}, "signs-flipped"),
        ({"b": make_unit(4, x2=1)}, "edge-missing"),
    ],
)
def test_common_mistake_is_diagnosed(changes, code):
    assert get_codes(check_net(UNION, make_union_units(**changes)))[1] == code


@pytest.mark.parametrize(
    ("text", "limits"),
    [
        ("not x1 >= 2", {"layers": 1}),
        ("x1 > 2 and x1 > 1", {"units": 1}),
        ("x1 >= 2 or x2 >= 3", {"layers": 2, "units": 3}),
        ("0 < x1 < 1 and 0 <= x2 <= 1", {"layers": 2, "units": 5, "boundary": "inside"}),
        ("x1 >= 0 and x2 >= 0 or x1 + x2 >= 4", {"layers": 2}),
        ("0 <= x1 < 1 or 2 < x1 <= 3", {"layers": 2, "boundary": "inside", "values": [-1, 1]}),
    ],
)
def test_solution_meets_tight_limits(text, limits):
    given = {"region": text} | limits
    question = pose(KIND, given)
    assert regions.is_net_correct(given, question.solution["units"])
    assert question.check(question.solution).status == "correct"
    assert question.worked_solution


def test_plot_fills_the_region_and_includes_its_corners():
    given = {"region": "x1 >= 2 and not x2 >= 3 or x1 + x2 < -4"}
    (plot,) = [block for block in pose(KIND, given).description if isinstance(block, Plot)]
    for x, y in product([Fraction(3 * n + 1, 3) for n in range(-8, 9)], repeat=2):
        is_filled = any(all(line.a * x + line.b * y + line.c > 0 for line in piece) for piece in plot.region)
        assert is_filled == regions.is_in_region(given, (x, y))
    (left, bottom), (right, top) = plot.extent
    assert left < 2 < right
    assert bottom < -6
    assert top > 3


@pytest.mark.parametrize(("count", "convex"), list(product((2, 3, 4), ("yes", "no"))))
def test_generated_formulas_differ_and_need_all_their_inequalities(count, convex):
    questions = generate_questions(KIND, f"{{inequalities: {count}, convex: {convex}}}", student_count=6)
    solution = questions[0].solution
    assert [question.check(solution).status for question in questions] == ["correct"] + ["wrong"] * 5
    assert {len(question.problem.region.boundary_lines) for question in questions} == {count}
