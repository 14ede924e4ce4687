import re
from contextlib import suppress
from gettext import NullTranslations

import pytest

from grader.api import (
    BadSyntax,
    Budget,
    Choice,
    Column,
    Flag,
    ListOf,
    MapOf,
    Message,
    Notation,
    Number,
    OneOf,
    Record,
    Row,
    Table,
    Text,
    Undecided,
    Whole,
)
from grader.api.shapes.any_shape import narrow_shape
from grader.api.shapes.base import ParseAbortedError, ParseContext
from grader.api.shapes.scalars import ScalarShape
from grader.messages.languages import Language, use_language
from grader.parsing.yaml_text.parser import RecoveringParser

UNIT_OR_CONFLICT = OneOf(unit=Record(dict, bias=Number()), conflict=Record(dict, conflict=ListOf(Text())))
WEIGHTS = OneOf(list=Row(Number(), 2), names=MapOf(Number(), key="input"))
STOP = OneOf(rule=Choice("clean", "separated"), count=Record(dict, epochs=Number()))
TABLE = Table(Column("A", Number(), "A"), Column("B", Number(), "B"))


def raise_syntax_error(text):
    raise BadSyntax(Message("A bracket is not closed."), text, 1)


def find_first_error(shape, text):
    context = ParseContext()
    with suppress(ParseAbortedError):  # A table reports its errors and still returns rows.
        context.parse_value(shape, RecoveringParser(1000, len(text)).parse_document(text))
    return context.errors[0]


@pytest.mark.parametrize(
    ("shape", "text", "forms"),
    [
        (UNIT_OR_CONFLICT, "no, XOR is not separable", ["`bias:`", "`conflict:`"]),
        (UNIT_OR_CONFLICT, "[a, b]", ["`bias:`", "`conflict:`"]),
        (UNIT_OR_CONFLICT, "separable: no", ["`bias:`", "`conflict:`"]),
        (WEIGHTS, "many", ["a list", "`input: value`"]),
        (STOP, "never", ["`clean`", "`separated`", "`epochs:`"]),
        (STOP, "[1]", ["`clean`", "`separated`", "`epochs:`"]),
    ],
)
def test_value_matching_no_alternative_lists_all_forms(shape, text, forms):
    message = find_first_error(shape, text).message
    assert [form for form in forms if form in message] == forms


def test_error_inside_one_alternative_lists_no_other_form():
    error = find_first_error(UNIT_OR_CONFLICT, "bias: low")
    assert error.code == "not-a-number" and "conflict" not in error.message


@pytest.mark.parametrize(
    ("shape", "text", "code"),
    [
        (Number(), "1,000", "ambiguous-number"),
        (WEIGHTS, "{a: '2,500'}", "ambiguous-number"),
        (Row(Number(), 2), "[1,000, 2]", "ambiguous-number"),
        (Record(dict, bias=Number()), "{bias: 1,000}", "ambiguous-number"),
        (Record(dict, bias=Number()), "bias:\n  - 5", "ambiguous-dash"),
        (
            ListOf(Text().refine(Notation("rule", str, may_be_one_item=lambda first, _: ":-" in first))),
            "p :- q, r",
            "ambiguous-list",
        ),
        (Row(Number(), 2), "[1,5,2]", "wrong-length"),
    ],
)
def test_text_with_two_interpretations_is_ambiguous(shape, text, code):
    error = find_first_error(shape, text)
    assert (error.code, error.is_ambiguous) == (code, True)


@pytest.mark.parametrize("text", ["[1, 5, 2]", "[1,5,2,3,4]", "[1]"])
def test_row_of_wrong_length_is_not_ambiguous(text):
    error = find_first_error(Row(Number(), 2), text)
    assert (error.code, error.is_ambiguous) == ("wrong-length", False)
    assert error.message.parameters["length"] == 2


class UpperCaseCatalog(NullTranslations):
    """Translates all text outside the replacement fields to upper case."""

    def gettext(self, message):
        return re.sub(
            r"\{\w+(:,)?\}|[a-z]", lambda match: match[0] if len(match[0]) > 1 else match[0].upper(), message
        )

    def ngettext(self, singular, plural, count):
        return self.gettext(singular if count == 1 else plural)


@pytest.mark.parametrize(
    ("shape", "text"),
    [
        (UNIT_OR_CONFLICT, "[a, b]"),
        (UNIT_OR_CONFLICT, "bais: 1"),
        (UNIT_OR_CONFLICT, "{bias: 1, conflict: a}"),
        (WEIGHTS, "many"),
        (WEIGHTS, "[1, 2"),
        (WEIGHTS, "{a: 1, a: 2}"),
        (STOP, "never"),
        (Flag(), "[1, 2]"),
        (Whole(0, 5), "6"),
        (ListOf(Number(), least=2), "[1]"),
        (Number(), "1,000"),
        (TABLE, "|\n  A\n  1"),
        (TABLE, "|\n  A B\n  1 oops"),
        (TABLE, "|\n  A B\n  1 2\n  1 2 3"),
        (Text().refine(Notation("test/invalid", raise_syntax_error)), "f(x"),
    ],
)
def test_wrapped_error_is_fully_translatable(shape, text):
    translation = convert_to_upper_case(find_first_error(shape, text).message)
    assert not re.search("[a-z]", re.sub("`.*?`", "", translation)), translation


def convert_to_upper_case(message):
    with use_language(Language("en", UpperCaseCatalog(), has_decimal_comma=False)):
        return str(message)


def test_exceeded_budget_raises_translatable_message():
    budget = Budget(2, Message("The search"))
    budget.spend(2)
    with pytest.raises(Undecided) as raised:
        budget.spend()
    assert raised.value.message.parameters["steps"] == 2
    assert convert_to_upper_case(raised.value.message).isupper()


def test_shape_outside_closed_set_is_rejected():
    class CustomShape(ScalarShape):
        def parse(self, text):
            return text

    with pytest.raises(TypeError, match="CustomShape"):
        narrow_shape(CustomShape())
