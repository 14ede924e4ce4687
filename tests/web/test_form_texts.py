"""What a form and its preview say: labels instead of keys, and no syntax of answer files."""

import re

import pytest

from grader.api import Message
from grader.grading.student_view import build_student_exercise
from grader.render.html import render_blocks_html
from grader.render.template import render_template
from grader.sheets.registry import Registry
from grader.sheets.shape_json import serialize_shape
from grader.testing.factories import build_sheet
from grader.web.forms.form_values import serialize_form_value
from grader.web.forms.readout import render_readout
from grader.web.tasks.presentation import build_preview
from tests.web.course import make_record

KINDS = {kind.name: kind for kind in Registry().load_all_kinds() if not kind.name.startswith("fake/")}


def build_example(name):
    return build_sheet(name, KINDS[name].example)


def iter_outlines(outline):
    yield outline
    children = [outline.get(key) for key in ("inner", "item", "value")]
    children += [field["value"] for field in outline.get("fields", outline.get("alternatives", []))]
    for child in filter(None, children):
        yield from iter_outlines(child)


@pytest.mark.parametrize("name", KINDS)
def test_form_has_translatable_labels_and_no_file_syntax(name):
    for outline in iter_outlines(serialize_shape(build_example(name).get_instance().exercises[0].shape)):
        for field in outline.get("fields", []):
            is_name_from_problem = re.fullmatch(r"[A-Za-z]\d*", field["name"])
            assert isinstance(field["label"], Message) or is_name_from_problem
            assert not re.search(r"`\[|[`{]\w+: |\bmapping\b|\blist\b", field["doc"])
        if outline["shape"] == "one_of" and not outline["spellings"]:
            assert all(isinstance(option["label"], Message) for option in outline["alternatives"])


@pytest.mark.parametrize("name", KINDS)
def test_question_does_not_quote_the_keys_of_answer_files(name):
    instance = build_example(name).get_instance().exercises[0]
    outlines = iter_outlines(serialize_shape(instance.shape))
    keys = {field["name"] for outline in outlines for field in outline.get("fields", []) if field["label"]}
    quoted_texts = re.findall(r"<code>(\w+)</code>", render_blocks_html(instance.description))
    assert keys.isdisjoint(quoted_texts)


@pytest.mark.parametrize(
    ("name", "value", "expected_html"),
    [
        ("basic/expression", make_record(expression="h/(1 - y)"), "<mfrac><mi>h</mi>"),
        ("cnf/convert", make_record(formula="not P or Q"), "∨"),
        ("mcp/analyse", make_record(formula="x1 and x2"), "∧"),
        ("perceptron/line", make_record(fires_when="x2 >= x1/3"), "≥</mo><mfrac>"),
        ("perceptron/polynomial", make_record(g="(x1 - 1)^2"), "<msup>"),
        ("perceptron/inequalities", make_record(inequalities="0,5 w1 < theta"), "<mn>0.5</mn>"),
        ("perceptron/recipe", make_record(weight="1/n"), "<mfrac><mn>1</mn><mi>n</mi>"),
        ("cnf/recipe", make_record(positive="one", hidden_bias="k/2"), "<mfrac><mi>k</mi>"),
        ("lgg/terms", make_record(lgg="'<b>'"), "&lt;b&gt;"),
    ],
)
def test_readout_typesets_each_field_that_can_be_read(name, value, expected_html):
    sheet = build_example(name)
    instance = sheet.get_instance().exercises[0]
    result = instance.parse_answer(serialize_form_value(sheet, "q", value)[1], 1)
    assert expected_html in render_readout(instance.shape, result.answer)


def test_template_does_not_explain_each_nested_number():
    sheet = build_example("mlp/backprop")
    template = render_template(sheet, sheet.get_instance())
    assert ("        x1:\n        x2:\n" in template, "Write a number" in template) == (True, False)


@pytest.mark.parametrize(
    ("name", "value", "expected_text"),
    [
        ("cnf/recipe", make_record(positive="1"), "Not filled in: bias of a hidden unit."),
        ("lgg/unify", make_record(unifier={"choice": "text", "value": "X/f(a"}), "is not closed"),
        ("lgg/inverse-resolution", make_record(clauses="p(X) :- q(X), r(X)"), "with a period"),
        (
            "mcp/unweight",
            make_record(excite={"choice": "copies", "value": make_record(x1="")}),
            "whole number",
        ),
    ],
)
def test_finding_beside_a_form_has_no_file_syntax(name, value, expected_text):
    sheet = build_example(name)
    result = sheet.get_instance().exercises[0].parse_answer(serialize_form_value(sheet, "q", value)[1], 1)
    html = "".join(
        finding.html for finding in build_preview(build_student_exercise(result, "format"), "").findings
    )
    assert expected_text in html
    assert not re.search("hidden_bias|: value|<code>- ", html)
