from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.api import Plot
from grader.testing import SheetError, pose
from grader.toolkit.algebra.expression import parse_expression
from tests.oracles import separation as oracle
from tests.oracles.boolean import get_codes

KIND = "perceptron/polynomial"
POWERS = [(i, j) for i, j in product(range(4), repeat=2) if i + j <= 3]


@given(
    st.dictionaries(st.sampled_from(POWERS), oracle.HALVES, min_size=1, max_size=5),
    st.lists(st.tuples(oracle.HALVES, oracle.HALVES), min_size=1, max_size=5, unique=True),
    oracle.AT_ZERO_RULES,
    st.sampled_from([None, *POWERS]),
)
def test_mutated_polynomial_is_graded_as_by_brute_force(terms, points, at_zero, mutated):
    def g(x):
        return sum(c * x[0] ** i * x[1] ** j for (i, j), c in terms.items())

    rows = {f"e{index}": (x, g(x) > 0) for index, x in enumerate(points)}
    problem = {"examples": oracle.build_examples(rows), "at_zero": at_zero}
    lifted = [
        ([x[0] ** i * x[1] ** j for i, j in POWERS if i + j <= 2], is_positive)
        for x, is_positive in rows.values()
    ]
    if not oracle.is_separable(lifted):
        with pytest.raises(SheetError):
            pose(KIND, problem)
        return
    question = pose(KIND, problem)
    assert question.check(question.solution_text).status == "correct"
    if mutated:
        terms[mutated] = terms.get(mutated, 0) + 1
    result = question.check({"g": " + ".join(f"{c} x1^{i}x2^{j}" for (i, j), c in terms.items())})
    misclassified = [
        name
        for name, (x, is_positive) in rows.items()
        if not oracle.is_output_correct(g(x), is_positive, at_zero)
    ]
    is_cubic = any(c and sum(powers) > 2 for powers, c in terms.items())
    assert result.status == ("wrong" if misclassified else "partial" if is_cubic else "correct")
    assert not misclassified or result.findings[0].witness == {"example": misclassified[0]}


@pytest.mark.parametrize(
    ("text", "status", "last_code"),
    [
        ("g(x1, x2) = 2x1 + 2x2 – 4x1x2 − 1", "correct", None),
        ("(x1 - x2)² - ½ + x1^3 - x1^3", "correct", None),
        ("(x1 - x2)² - ½ + x1^3 - x1^2", "partial", "degree-too-high"),
        ("(x1 - x2)^1000 - ½", "partial", "degree-too-high"),
        ("½ - (x1 - x2)²", "wrong", "signs-flipped"),
        ("(x1 - x2)²", "wrong", "rule-at-zero"),
        ("0", "wrong", "misclassified"),
        ("1", "wrong", "misclassified"),
        ("x1", "wrong", "misclassified"),
        ("x1 xor x2", "invalid", "syntax"),
        ("x1^x2", "invalid", "syntax"),
        ("(x1 + x2 + 1)^1000", "invalid", "limit"),
    ],
)
def test_answer_for_xor_has_expected_status_and_code(text, status, last_code):
    result = pose(KIND, "formula: x1 xor x2").check(f"g: {text}")
    assert (result.status, get_codes(result)[-1:]) == (status, [last_code] if last_code else [])


def test_inputs_take_the_configured_values():
    assert pose(KIND, "{formula: A xor B, values: [-1, 1]}").check("g: -AB").status == "correct"


def test_parity_below_its_full_degree_is_refused():
    with pytest.raises(SheetError, match="No polynomial of degree 3"):
        pose(KIND, "{formula: a xor b xor c xor d, degree: 3}")
    assert "a b c d" in pose(KIND, "{formula: a xor b xor c xor d, degree: 4}").solution_text


def list_shaded_labels(plot):
    (curve,) = plot.curves
    return [
        point.label
        for point in plot.points
        if sum(c * point.position[0] ** i * point.position[1] ** j for c, i, j in curve.terms) > 0
    ]


def sketch_answer(question, text):
    return question.kind.sketch(question.problem, {"g": parse_expression(text, ["x1", "x2"], "polynomial")})


def test_worked_solution_shades_the_positive_rows():
    (plot,) = [block for block in pose(KIND, "formula: x1 xor x2").worked_solution if isinstance(block, Plot)]
    assert list_shaded_labels(plot) == ["01", "10"]


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("x1^2 - x2 - 1/2", ["10"]),
        ("(x1 x2 - 1/2)/(-3)", ["00", "01", "10"]),
        ("x2 - 1/2", ["01", "11"]),
        ("0", []),
    ],
)
def test_sketch_and_finding_shade_where_the_answer_is_positive(text, labels):
    question = pose(KIND, "formula: x1 xor x2")
    plots = [*sketch_answer(question, text), *question.check({"g": text}).findings[0].blocks]
    assert list(map(list_shaded_labels, plots)) == [labels, labels]


@pytest.mark.parametrize("text", ["(x1 - x2)^1000 - 1/2", "10^100 x1 x2 - 1"])
def test_answer_past_the_drawing_limits_is_sketched_without_a_curve(text):
    (plot,) = sketch_answer(pose(KIND, "formula: x1 xor x2"), text)
    assert (len(plot.points), plot.curves) == (4, ())
