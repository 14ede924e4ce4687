"""The answer template, filled in as its comments say."""

import pytest
import yaml

from grader.render.template import render_template
from grader.services.check import check
from grader.testing.factories import build_sheet, get_registry


def build_template(kind, given, **keys):
    sheet = build_sheet(kind, given, **keys)
    return sheet, render_template(sheet, sheet.get_instance())


def grade_answer(sheet, text):
    return check(sheet, text.encode()).exercises[0]


def test_row_hint_shows_length_and_order():
    _, text = build_template("perceptron/weights", "formula: A and B and C")
    assert "`[?, ?, ?]`, for A, B and C" in " ".join(text.replace("#", "").split())


def test_unit_with_the_indentation_of_its_hint_is_correct():
    sheet, text = build_template("perceptron/net", "formula: A or B")
    [hint] = [line for line in text.splitlines() if "same indentation" in line]
    indent = hint[: hint.index("#")]
    answer = text.replace(hint, f"{hint}\n{indent}y: {{weights: [1, 1], bias: -1/2}}")
    assert grade_answer(sheet, answer).status == "correct"


def test_one_alternative_alone_is_correct():
    sheet, text = build_template("perceptron/separable", "formula: A xor B")
    assert text.index("EITHER") < text.index("weights:") < text.index("OR this") < text.index("  conflict:")
    answer = text.replace("  conflict:", "  conflict: [00, 01, 10, 11]")
    assert grade_answer(sheet, answer).status == "correct"


def test_free_text_may_contain_yaml_syntax():
    sheet, text = build_template("manual", "{}")
    result = grade_answer(sheet, text + "  Because: it's [not # linear\n")
    assert (result.status, result.normalized_answer) == ("pending", "Because: it's [not # linear")


def test_prompt_with_line_separators_stays_a_comment():
    prompt = '"One\\nq: injected\\u2028sheet: other\\rx: \\e[2J\\x85y: 1"'
    sheet, text = build_template("manual", "{}", prompt=prompt)
    assert yaml.safe_load(text) == {"sheet": sheet.settings.id, "q": ""}


@pytest.mark.parametrize("kind", get_registry().load_all_kinds(), ids=lambda kind: kind.name)
def test_notation_is_not_wrapped(kind):
    _, text = build_template(kind.name, kind.example)
    assert [line for line in text.splitlines() if line.count("`") % 2] == []
    assert "\xa0" not in text
