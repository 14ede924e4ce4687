from pathlib import Path

import pytest

import grader
from grader.grading.answer_files import parse_answer_file
from grader.render.template import render_template
from grader.services.check import grade_answer_file
from grader.sheets.loading import parse_sheet
from grader.web.forms.form_import import build_form_value

SHEET = parse_sheet(
    b"""
exercises:
  - {id: why, kind: manual, prompt: "Why is example #1 misclassified?"}
  - {id: how, kind: manual, prompt: "It's a second question."}
  - {id: unit, kind: perceptron/weights, given: {formula: A}}
""",
    Path("essays.yaml"),
)
TEMPLATE = render_template(SHEET, SHEET.get_instance(None))
ESSAYS = {
    "why: Take #3, then # 4.": "Take #3, then # 4.",
    "why: #3 is between them.": "#3 is between them.",
    "why: One\n  #2 two # three\n  four": "One\n#2 two # three\nfour",
    "why:\n  # of updates is finite": "# of updates is finite",
    "why:  # A hint.\n  See #3.": "See #3.",
    "why: |  # A hint.\n  # Title\n  See #3.": "# Title\nSee #3.",
    "why: |\nSee #3.\n#4 too.": "See #3.\n#4 too.",
    "why: It's this\n#4 too.": "It's this\n#4 too.",
    "why:\n\tSee #3.\n\t#4 too.": "See #3.\n#4 too.",
    "why:\n  - See #3.\n  - And #4.": "- See #3.\n- And #4.",
    "why: First #1\n  Note: also #2": "First #1\nNote: also #2",
    "why: First\n  Note: also": "First\nNote: also",
    'why: "See #3."': "See #3.",
    'why: "XOR" #3 fails': '"XOR" #3 fails',
}


def grade_essay(text):
    return grade_answer_file(SHEET, text.encode(), None).exercises[0]


@pytest.mark.parametrize(("entry", "expected"), ESSAYS.items())
def test_result_and_form_contain_complete_essay(entry, expected):
    for text in (entry, TEMPLATE.replace("why: |\n  \n", entry + "\n")):
        result = grade_essay(text)
        assert (result.status, result.answer_text) == ("pending", expected)
        answers = parse_answer_file(text.encode(), SHEET.exercise_ids).entries["why"]
        assert build_form_value(SHEET.get_instance(None).exercises[0], answers) == expected


@pytest.mark.parametrize(
    "text", [TEMPLATE, TEMPLATE.replace("  ", "\t"), TEMPLATE.replace("why: |", "why:  # A hint.")]
)
def test_template_comments_are_not_answers(text):
    assert {result.status for result in grader.check(SHEET, text.encode()).exercises} == {"blank"}


def test_change_after_number_sign_changes_hash():
    assert grade_essay("why: See #3.").answer_hash != grade_essay("why: See #4.").answer_hash
