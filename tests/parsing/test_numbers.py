from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.api import Unreadable, parse_number, serialize_number, show_number


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("-0.5", "-1/2"), ("-.5", "-1/2"), ("+2", "2"), ("5.", "5"), ("010", "10"), ("0.1", "1/10"),
        ("1 / 3", "1/3"), ("1/-2", "-1/2"), ("1e-3", "1/1000"), ("2.5E+2", "250"), ("½", "1/2"),
        ("−2¼", "-9/4"), ("–3", "-3"), ("0,5", "1/2"), ("0,125", "1/8"), ("1,25", "5/4"),
        ("1234,567", "1234567/1000"), ("1.000", "1"),
    ],
)  # fmt: skip
def test_valid_number_is_parsed_exactly(text, value):
    assert parse_number(text) == Fraction(value)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("1,000", "ambiguous-number"), ("-12,345", "ambiguous-number"), ("1,000.5", "not-a-number"),
        ("1 1/2", "not-a-number"), ("1/0", "not-a-number"), ("nan", "not-a-number"), ("1_0", "not-a-number"),
        ("0x10", "not-a-number"), ("--1", "not-a-number"), ("", "not-a-number"), ("2²", "not-a-number"),
        ("1e1000", "limit"), ("1e-100000000", "limit"), ("9" * 1001, "limit"), ("1e" + "9" * 5000, "limit"),
    ],
    ids=lambda text: text[:12],
)  # fmt: skip
def test_invalid_number_raises_error_with_code(text, code):
    with pytest.raises(Unreadable) as raised:
        parse_number(text)
    assert raised.value.finding.code == code


@given(st.fractions() | st.decimals(-1000, 1000, places=12).map(Fraction))
def test_serialized_number_round_trips(value):
    assert parse_number(serialize_number(value)) == parse_number(show_number(value)) == value


@given(st.text("0123456789+-−.,/eE½ ", max_size=8))
def test_any_text_is_parsed_or_raises_unreadable(text):
    try:
        assert isinstance(parse_number(text), Fraction)
    except Unreadable as error:
        assert error.finding.message


def test_ambiguous_comma_suggests_both_signed_values():
    with pytest.raises(Unreadable) as raised:
        parse_number("-1,500")
    parameters = raised.value.finding.message.parameters
    assert (parameters["integer"], parameters["decimal"]) == ("-1500", "-1.500")
