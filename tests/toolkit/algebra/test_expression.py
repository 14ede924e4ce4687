import operator
from contextlib import suppress
from fractions import Fraction as F

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import astuple

from grader.api import Unreadable
from grader.toolkit.algebra.expression import parse_comparisons, parse_expression
from grader.toolkit.algebra.formatting import format_terms
from grader.toolkit.algebra.polynomial import evaluate_polynomial

NAMES = ["x1", "x2"]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("9/8 x1", F(27, 8)),
        ("9/8x1", F(27, 8)),
        ("2x1x2", 30),
        ("x1x2^2", 75),
        ("x1^2x2", 45),
        ("x1(x2+1)(2)", 36),
        ("½x1 + 1½ + 1 ½", F(9, 2)),
        ("−x1 – 2 — 1", -6),
        ("2·x1×x2 ⋅ 2 ÷ 4", 15),
        ("-x1²", -9),
        ("x1¹⁰ x1⁻⁹", 3),
        ("2^3^2", 512),
        ("2^-1 x1", F(3, 2)),
        ("x1**2 - x1^{2}", 0),
        ("0,5 x1 + .5", 2),
        ("2e-3 + 2E−3 + 1e1x1", F(30004, 1000)),
        ("x_1 + x₂ + x_{1}", 11),
        ("x1 - -x2", 8),
        ("1 - x1 - x2", -7),
        ("30/x1/x2", 2),
        ("[x1 + 1]\u00a0* 2", 8),
        (r"$2 \cdot x_1$", 6),
        ("0.1 + 0.2 - 0.3", 0),
    ],
)
def test_reads_arithmetic_as_people_type_it(text, value):
    assert parse_expression(text, NAMES).evaluate_at(3, 5) == value


def test_names_of_any_length():
    assert parse_expression("2AB^2", ["A", "B"]).evaluate_at(3, 5) == 150
    assert parse_expression("2 rain r - ab", ["r", "rain", "a", "b", "ab"]).evaluate_at(2, 3, 5, 7, 11) == 1


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x12", "not a variable"),
        ("X1", "Did you mean `x1`"),
        ("max(x1)", "`max` is not a variable"),
        ("1 1/2", "operator is missing"),
        ("1 000", "operator is missing"),
        ("x1.5", "Write `*`"),
        ("1,000 x1", "two readings"),
        ("2^x1", "integer"),
        ("4^(1/2)", "integer"),
        ("x1 > 2", "not an inequality"),
        ("x1 = 2", "no meaning"),
        ("(x1", "never closed"),
        ("__import__('os')", "A number or a variable"),
        ("9^9^9^9", "1,000 digits"),
        ("10^1000", "1,000 digits"),
        ("1e100000000", "1,000 digits"),
        ("1e999 * 1e999 * 1e999", "1,000 digits"),
        ("(x1+x2+1)^1000", "2,000,000 steps"),
        ("x1^1e999", "degree exceeds"),
        pytest.param("-" * 1_000_001 + "1", "1,000,000 characters", id="long"),
        pytest.param("(" * 1001 + "1" + ")" * 1001, "nested", id="deep"),
    ],
)
def test_invalid_expression_error_names_cause(text, cause):
    with pytest.raises(Unreadable) as error:
        parse_expression(text, NAMES)
    assert cause in error.value.finding.message


def test_an_exponent_that_may_be_a_variable_is_refused():
    assert parse_expression("2e - 3", ["e"]).evaluate_at(5) == 7
    with pytest.raises(Unreadable, match="ambiguous"):
        parse_expression("2e-3", ["e"])


@pytest.mark.parametrize("text", ["1/x1", "x1^-1", "x1/(2-2)", "0^-1"])
def test_a_polynomial_divides_by_numbers_only(text):
    with pytest.raises(Unreadable, match="divide"):
        parse_expression(text, NAMES, "polynomial")


def test_long_sums_and_deep_brackets():
    assert parse_expression("x1+" * 20_000 + "0", NAMES).evaluate_at(1, 0) == 20_000
    assert parse_expression("(" * 1000 + "x1" + ")" * 1000, NAMES).evaluate_at(7, 0) == 7


def test_comparisons():
    links = parse_comparisons("1/2 < x1 =< x2/3", NAMES)
    assert [astuple(link.to_inequality(2).normalize_scale()) for link in links] == [
        ((2, 0), -1, True),
        ((-3, 1), 0, False),
    ]
    for text in ("x1", "x1 x2 > 0", "x1^3 > 0", "(x1 < 2) + 1", "x1 < (x2 < 1)", "-(x1 < 2)"):
        with pytest.raises(Unreadable):
            parse_comparisons(text, NAMES)


OPERATIONS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
trees = st.recursive(
    st.sampled_from(["x1", "x2", "0", "1", "2", "0.5"]),
    lambda sub: (
        st.tuples(st.sampled_from("+-*/"), sub, sub) | st.tuples(st.just("^"), sub, st.integers(-2, 3))
    ),
    max_leaves=8,
)


def format_tree(tree):
    return (
        f"({format_tree(tree[1])}{tree[0]}{format_tree(tree[2])})" if isinstance(tree, tuple) else str(tree)
    )


def evaluate_tree(tree, point):
    if not isinstance(tree, tuple):
        return F(dict(zip(NAMES, point, strict=True)).get(tree, tree))
    return OPERATIONS.get(tree[0], operator.pow)(evaluate_tree(tree[1], point), evaluate_tree(tree[2], point))


@settings(max_examples=300)
@given(trees, st.tuples(st.integers(-2, 2), st.integers(-2, 2)))
def test_has_the_value_of_the_text_and_none_where_that_divides_by_zero(tree, point):
    expression = parse_expression(format_tree(tree), NAMES)
    undefined = any(evaluate_polynomial(divisor, point) == 0 for divisor in expression.divisors)
    if undefined:
        with pytest.raises(ZeroDivisionError):
            evaluate_tree(tree, point)
    else:
        assert expression.evaluate_at(*point) == evaluate_tree(tree, point)


@settings(max_examples=400)
@given(st.text("x12 0.,e+-*/^()²½₁_{}<=\\$ⅷ٣é\n", max_size=10))
def test_any_text_is_read_or_refused(text):
    with suppress(Unreadable):
        assert parse_expression(text, NAMES).denominator


@given(st.lists(st.fractions(-3, 3, max_denominator=8), min_size=3, max_size=3))
def test_formatted_terms_round_trip(numbers):
    text = format_terms(zip(numbers, [*NAMES, ""], strict=True))
    assert (
        parse_expression(text, NAMES).evaluate_at(100, 10_000)
        == 100 * numbers[0] + 10_000 * numbers[1] + numbers[2]
    )
