import random
from fractions import Fraction

import pytest

from grader.api import Plot
from grader.testing import SheetError, check_conformance, pose
from grader_perceptron.kinds.region import RegionKind
from tests.oracles import regions
from tests.oracles.boolean import get_codes
from tests.plugins.perceptron.kinds.region_helpers import KIND, check_net, make_unit, mutate_units

TRIANGLE = {"polygons": [[[0, 0], [4, 0], [0, 3]]]}
L_SHAPE = {"polygons": [[[0, 0], [2, 0], [2, 1], [1, 1], [1, 2], [0, 2]]]}


def make_triangle_units(**changes):
    units = {"left": make_unit(0, x1=1), "low": make_unit(0, x2=1), "slant": make_unit(-12, x1=-3, x2=-4)}
    return units | {"y": make_unit(3, left=1, low=1, slant=1)} | changes


def draw_solved_problem(rng, max_corners=5):
    while True:
        polygons = [
            [
                [rng.randint(0, 3), str(Fraction(rng.randint(0, 3), 2))]
                for _ in range(rng.randint(3, max_corners))
            ]
            for _ in range(rng.choice([1, 1, 1, 2]))
        ]
        given = {
            "polygons": polygons,
            "boundary": rng.choice(["ignore", "inside"]),
            "at_zero": rng.choice(["positive", "negative"]),
            "values": [rng.choice([0, -1]), 1],
        }
        try:
            return given, pose(KIND, given).solution["units"]
        except SheetError:
            continue


@pytest.mark.parametrize("count", [30, pytest.param(500, marks=pytest.mark.slow)])
def test_solutions_and_their_mutations_agree_with_the_oracle(count):
    rng, statuses = random.Random(count), set()
    for _ in range(count):
        given, solution = draw_solved_problem(rng, 4 if count < 100 else 6)
        for units in (solution, mutate_units(rng, solution), mutate_units(rng, solution)):
            other = (
                given | {"at_zero": rng.choice(["positive", "negative"])} if units is not solution else given
            )
            status = check_net(other, units).status
            # A true witness proves a rejection.
            assert status == "wrong" or (status == "correct" and regions.is_net_correct(other, units)), (
                other,
                units,
            )
            assert status == "correct" or units is not solution
            if status == "wrong" and other["boundary"] == "ignore":
                assert not regions.is_net_correct(other, units)
            statuses.add(status)
    assert statuses == {"correct", "wrong"}


def test_solution_of_a_random_polygon_fires_on_it():
    rng = random.Random(5)
    for _ in range(60):
        given, units = draw_solved_problem(rng, 9)
        for _ in range(10):
            point = [Fraction(rng.randint(0, 42), 14) + Fraction(1, 1009), Fraction(rng.randint(1, 150), 101)]
            assert regions.evaluate_net(given, units, point) == regions.is_in_region(given, point)


@pytest.mark.parametrize("sign", [1, -1])
def test_edge_shifted_by_1e_minus_12_is_wrong(sign):
    slant = make_unit(-12 + Fraction(sign, 10**12), x1=-3, x2=-4)
    assert get_codes(check_net(TRIANGLE, make_triangle_units(slant=slant))) == [
        "off-inside" if sign > 0 else "fires-outside",
        "edge-missing",
    ]


def test_tiny_distant_extra_area_is_wrong():
    distance = 10**9
    island = {
        "a": make_unit(distance, x1=1),
        "b": make_unit(distance, x2=1),
        "c": make_unit(-2 * distance - Fraction(1, distance), x1=-1, x2=-1),
    }
    units = (
        make_triangle_units()
        | island
        | {"isle": make_unit(3, a=1, b=1, c=1), "out": make_unit(1, y=1, isle=1)}
    )
    assert check_net(TRIANGLE, units).status == "wrong"


def test_missing_corner_is_wrong_only_if_the_boundary_counts():
    hole = {"a": make_unit(0, x1=-1, x2=-1), "out": make_unit(1, y=1, a=-1)}
    assert check_net(TRIANGLE, make_triangle_units() | hole).status == "correct"
    result = check_net(TRIANGLE | {"boundary": "inside"}, make_triangle_units() | hole)
    assert result.findings[0].witness == {"point": ["0", "0"]}


def test_open_edges_are_wrong_only_if_the_boundary_counts():
    given = TRIANGLE | {"at_zero": "negative"}
    units = make_triangle_units(y=make_unit(2.5, left=1, low=1, slant=1))
    assert check_net(given, units).status == "correct"
    assert get_codes(check_net(given | {"boundary": "inside"}, units)) == ["off-inside", "rule-at-zero"]


def test_unit_with_inputs_and_units_as_sources_is_graded():
    """The upper bound on x2 drops from 2 to 1 to the right of x1 = 1."""
    units = {
        "right": make_unit(1, x1=1),
        "top": make_unit(-2, x2=-1, right=-1),
        "a": make_unit(0, x1=1),
        "b": make_unit(0, x2=1),
        "c": make_unit(-2, x1=-1),
        "y": make_unit(4, top=1, a=1, b=1, c=1),
    }
    assert check_net(L_SHAPE, units).status == "correct"
    assert check_net(L_SHAPE | {"shortcuts": "no"}, units).status == "partial"
    assert check_net(L_SHAPE, units | {"top": make_unit(-2, x2=-1, right=-0.75)}).status == "wrong"


@pytest.mark.parametrize(
    ("changes", "code"),
    [
        ({"y": make_unit(1, left=1, low=1, slant=1)}, "and-or-swapped"),
        ({"y": make_unit(-2.5, left=-1, low=-1, slant=-1)}, "signs-flipped"),
        (
            {"y": make_unit(-3, left=1, low=1, slant=1), "slant": make_unit(12, x1=-3, x2=-4)},
            "bias-threshold-confused",
        ),
        ({"y": make_unit(2, left=1, low=1)}, "edge-missing"),
        ({"z": make_unit(0, x1=1)}, "other-output"),
    ],
)
def test_common_mistake_is_diagnosed(changes, code):
    result = check_net(TRIANGLE, make_triangle_units(**changes))
    assert get_codes(result)[1] == code
    assert next(block for block in result.findings[0].blocks if isinstance(block, Plot)).points[0].marked


def test_net_for_the_other_values_is_diagnosed():
    signed = TRIANGLE | {"values": [-1, 1]}
    assert (
        get_codes(check_net(TRIANGLE, make_triangle_units(y=make_unit(2, left=1, low=1, slant=1))))[1]
        == "other-values"
    )
    assert check_net(signed, make_triangle_units(y=make_unit(2, left=1, low=1, slant=1))).status == "correct"


def test_net_past_the_line_limit_is_undecided():
    units = {f"h{n}": make_unit(n, x1=1, x2=n) for n in range(5001)}
    result = check_net(TRIANGLE, units | {"y": make_unit(1, **dict.fromkeys(units, 1))})
    assert result.status == "undecided"
    assert "5,000 different lines" in result.findings[0].message


def test_convex_hull_is_diagnosed():
    hull = {"polygons": [[[0, 0], [2, 0], [2, 1], [1, 2], [0, 2]]]}
    assert get_codes(check_net(L_SHAPE, pose(KIND, hull).solution["units"])) == [
        "fires-outside",
        "convex-hull",
    ]


@pytest.mark.parametrize("unit", [make_unit(0), make_unit(1), make_unit(0, x1=1), make_unit(0, x1=0, x2=0)])
def test_constant_or_half_plane_earns_nothing(unit):
    assert check_net(TRIANGLE | {"layers": 2, "units": 4}, {"y": unit}).credit == 0


def test_correct_region_beyond_a_limit_earns_half():
    assert check_net(TRIANGLE | {"layers": 2}, make_triangle_units(z=make_unit(1, y=1))).credit == Fraction(
        1, 2
    )


def test_polygons_that_make_a_convex_region_need_two_layers():
    halves = [[[0, 0], [1, 0], [1, 1], [0, 1], [0, 0]], [[1, 0], [1, 1], [2, 1], [2, 0]]]
    assert len(pose(KIND, {"polygons": halves, "layers": 2, "boundary": "inside"}).solution["units"]) == 5


@pytest.mark.parametrize(
    "polygon",
    [
        [[0, 0], [2, 2], [2, 0], [0, 2]],
        [[0, 0], [1, 1], [2, 2]],
        [[0, 0], [4, 0], [4, 4], [2, 0], [0, 4]],
        [[0, 0], [4, 0], [2, 0], [2, 2]],
        [[0, 0], [0, 0], [1, 1]],
    ],
)
def test_polygon_that_is_not_simple_is_refused(polygon):
    with pytest.raises(SheetError) as error:
        pose(KIND, {"polygons": [polygon]})
    assert error.value.findings[0].code == "not-simple"


@pytest.mark.parametrize("settings", [{}, {"corners": 8}, {"corners": 3}, {"corners": 6, "convex": "no"}])
def test_generated_regions_differ(settings):
    questions = [pose(KIND, {"boundary": "inside"}, generate=settings, student=f"s{n}") for n in range(12)]
    assert [question.check(questions[0].solution).status for question in questions] == ["correct"] + [
        "wrong"
    ] * 11


def test_kind_conforms_to_the_plugin_contract():
    check_conformance(RegionKind())
