from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from fractions import Fraction

import pytest

from grader.api import (
    Grid,
    Math,
    Message,
    NumericText,
    Plot,
    PlotPoint,
    PluralMessage,
    listing,
    show_number,
    typeset,
)
from grader.grading.masking import intersect_descriptions
from grader.messages.languages import use_language
from grader.messages.message import translate
from grader.render.html import render_blocks_html
from grader.render.text import render_text

HALF = Fraction(1, 2)


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (-HALF, "−0,5"),
        (1.25, "1,25"),
        (Fraction(1, 3), "1/3"),
        (NumericText("(0.5, −1)"), "(0,5; −1)"),
        (typeset("(1, 2)"), "(1; 2)"),
        (typeset("x1 = 0, x2 = 1"), "x1 = 0, x2 = 1"),
        (listing(map(show_number, [HALF, 1, 2])), "0,5; 1 und 2"),
        (listing(map(show_number, [0, 1, 2])), "0, 1 und 2"),
        ("see 1.2, 3", "see 1.2, 3"),
        (Message("`{value}`", value=HALF), "`0.5`"),
        (Message("{count:,}", count=12000), "12\xa0000"),
        (datetime(2027, 3, 5, 17, tzinfo=UTC), "Freitag, 5. März 2027, 17:00 UTC"),
    ],
)
def test_parameter_is_formatted_once_in_german(value, expected):
    with use_language("de"):
        assert translate(translate(Message("{value}", value=value))) == expected


def test_mathml_has_a_decimal_comma_without_space_and_a_semicolon():
    with use_language("de"):
        assert translate(Math("(0.5, 1)", r"(0.5,\, 1)")).latex == r"(0{,}5;\, 1)"
        html = render_blocks_html([typeset("(0.5, 1)")])
    assert "<mo>,</mo>" not in html and "0.5" not in html and ">;</mo>" in html


def test_cached_rendering_follows_the_language():
    blocks = [Message("Correct"), Plot("", [PlotPoint((HALF, HALF), style="on")]), Grid([Message("sum")], [])]
    english = render_blocks_html(blocks), render_text(blocks)
    with use_language("de"):
        html = render_blocks_html(blocks)
    assert all(word in html for word in ("Richtig", "positiv<", "Summe"))
    assert (render_blocks_html(blocks), render_text(blocks)) == english


def test_language_is_local_to_its_thread_and_block():
    message = Message("Correct")
    with use_language("de"), ThreadPoolExecutor() as executor:
        assert (message, str(message)) == ("Correct", "Richtig")
        assert executor.submit(str, message).result() == "Correct"
    assert str(message) == "Correct"


def test_masked_question_is_translated_without_the_masked_value():
    first, second = (
        [
            Message("The unit has the weights {weights} and the bias {bias}.", weights="w", bias=value),
            PluralMessage("{count} point", "{count} points", count=value),
        ]
        for value in (1, 7)
    )
    blocks = intersect_descriptions(first, second, "", "[a]")
    with use_language("de"):
        assert "Das Neuron hat die Gewichte w und den Bias [a]." in map(str, blocks)
        assert not any(character.isdigit() for character in render_text(blocks))
