from fractions import Fraction

import pytest

from grader.api import Ambiguous, Unreadable
from grader.toolkit.algebra.derivatives import differentiate_term
from grader.toolkit.algebra.evaluation import OutOfRangeError, Real, UndefinedError, evaluate_term
from grader.toolkit.algebra.term_syntax import format_term, parse_term


def evaluate_text(text, **point):
    return evaluate_term(parse_term(text, list(point)), point)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("sqrt(9/4) + 8^(1/3)", "7/2"),
        ("sigmoid(0) + σ(0) + tanh(0) + exp(0) + ln(1)", "2"),
        ("ln(8)/log(2)", "3"),
        ("sqrt(2)^2 - 2", "0"),
        ("ln(e) + pi/π", "2"),
        ("max(0,1-3) + min(4, 2, 3) + ReLU(-e) + abs(-0,5)", "5/2"),
        (r"\sqrt{16} + √(4) + (-2)^3 + 0^0.5", "-2"),
        ("(-1)^(10^30)", "1"),
    ],
)
def test_rational_value_is_exact(text, expected):
    assert evaluate_text(text) == Real(Fraction(expected), is_exact=True)


@pytest.mark.parametrize("text", ["e", "sqrt(2)", "sigmoid(300)", "exp(-900)", "exp(400)", "1.1^5000"])
def test_irrational_or_long_value_is_inexact(text):
    assert not evaluate_text(text).is_exact


def test_cancellation_keeps_50_digits():
    difference, direct = evaluate_text("1 - sigmoid(500)").value, evaluate_text("sigmoid(-500)").value
    assert abs(difference / direct - 1) < Fraction(1, 10**50)


@pytest.mark.parametrize("text", ["1/0", "ln(0)", "ln(-e)", "sqrt(-1)", "(-8)^(1/2)", "0^-1", "e/relu(-e)"])
def test_operand_outside_domain_is_undefined(text):
    with pytest.raises(UndefinedError):
        evaluate_text(text)


@pytest.mark.parametrize(
    "text", ["9^9^9", "9^9^9^9^9", "exp(exp(exp(9)))", "2^-9^9", "(" * 300 + "e" + ")^99999" * 300]
)
def test_tower_of_powers_is_out_of_range(text):
    with pytest.raises(OutOfRangeError):
        evaluate_text(text)


def test_declared_names_shadow_builtin_names():
    assert evaluate_text("e pi σ max(2)", e=2, pi=3, σ=5, max=7).value == 420
    assert evaluate_text("ln + ln(1)", l=2, n=3).value == 6


@pytest.mark.parametrize(
    "text", ["sin(x)", "ln x", "max(x)", "log(x, 2)", "x < 1", "|x|", "__import__('os')"]
)
def test_malformed_text_is_syntax_error(text):
    with pytest.raises(Unreadable) as error:
        parse_term(text, ["x"])
    assert error.value.finding.code == "syntax"


@pytest.mark.parametrize("text", ["max(0,5, x)", "1,000 x"])
def test_comma_with_two_readings_is_ambiguous(text):
    with pytest.raises(Ambiguous):
        parse_term(text, ["x"])


@pytest.mark.parametrize(
    ("text", "expected"),
    [("3 x^2 - x", "3*2*x - 1"), ("2^x", "2^x*ln(2)"), ("ln(1 - x)", "-1/(1 - x)"), ("e^(-x)", "-e^(-x)")],
)
def test_derivative_omits_zeros_and_ones(text, expected):
    assert format_term(differentiate_term(parse_term(text, ["x"]), "x")) == expected


def test_deep_term_needs_no_recursion():
    term = parse_term("+".join(["x"] * 4000), ["x"])
    assert evaluate_term(differentiate_term(term, "x"), {}).value == 4000
