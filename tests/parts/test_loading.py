"""Groups are flattened when a sheet is loaded, and their errors have a line."""

import pytest

from grader import SheetError
from grader.integrations.bundles.redaction import redact_sheet
from grader.render.html import render_questions
from grader.render.template import render_template
from grader.services.validation import collect_warnings, validate_test_cases
from tests.support.course import CourseFixture

WEIGHTS = "{id: a, kind: perceptron/weights, given: {formula: A and B}}"
GROUP = """
title: Points in $R^2$
prompt: THE STEM
given:
  examples: [{name: pos, x: [2, 71], class: 1}, {name: neg, x: [-1, -2], class: -1}]
  at_zero: negative
parts:
- {id: a, kind: perceptron/weights, title: By eye}
- id: b
  full_id: learning
  kind: perceptron/trace
  given: {start: {w0: 0, w1: -1, w2: -1}, update: sign, at_zero: mistake}
- id: c
  kind: perceptron/line
  given: {unit: {from: a}}
  tests:
  - {from: {a: {weights: [1, 2], bias: 4}}, answer: {fires_when: x2 > -2 - x1/2}, status: correct}
  - {answer: {fires_when: x2 > -2 - x1/2}, status: wrong, code: from-solution}
- {id: d, kind: manual}
"""


def test_parts_become_exercises_that_take_keys_of_group(load_group):
    sheet = load_group(GROUP)
    assert sheet.exercise_ids == ["qa", "learning", "qc", "qd"]
    weights, trace, *_ = (exercise.problem for exercise in sheet.exercises)
    assert (weights.at_zero, trace.conventions.at_zero) == ("negative", "mistake")
    assert weights.target.examples == trace.target.examples
    assert list(collect_warnings(sheet)) == []


def test_part_has_problem_id_of_same_exercise_outside_group(load_group):
    grouped = load_group("given: {formula: A and B}\nparts: [{id: a, kind: perceptron/weights}]")
    alone = load_group("kind: perceptron/weights\ngiven: {formula: A and B}")
    assert grouped.fixed_instances["qa"].problem_id == alone.fixed_instances["q"].problem_id


def test_stem_and_common_data_appear_once(load_group):
    sheet = load_group(GROUP)
    page = render_questions(sheet, sheet.get_instance(), "answers.yaml")
    for text in (page, render_template(sheet, sheet.get_instance())):
        assert (text.count("THE STEM"), text.count("By eye")) == (1, 1)
    assert page.count(">71</td>") == 1
    assert "<msup>" in page and "<h3>By eye</h3>" in page and "<h3>learning</h3>" in page


def test_tests_run_with_earlier_answers_and_stay_out_of_bundles(load_group):
    sheet = load_group(GROUP)
    assert list(validate_test_cases(sheet)) == []
    assert b"tests" not in redact_sheet(sheet)
    assert [error.line for error in validate_test_cases(load_group(GROUP.replace("bias: 4", "bias: 5")))] == [
        19
    ]


@pytest.mark.parametrize(
    ("lines", "code", "line"),
    [
        (["given:", "  colour: red", "parts:", f"- {WEIGHTS}"], "unknown-key", 5),
        (["shared: [colour]", "parts:", f"- {WEIGHTS}"], "unknown-key", 4),
        (["shared: [examples]", "parts:", f"- {WEIGHTS}"], "bad-shared-key", 4),
        (["points: 2", "parts:", f"- {WEIGHTS}"], "unknown-key", 4),
        (["parts:", f"- {WEIGHTS}", f"- {WEIGHTS}"], "repeated-id", 6),
        (["parts:", "- {kind: manual}"], "missing-key", 5),
        (["parts:", "- {id: a, kind: manual, parts: []}"], "unknown-key", 5),
        (
            ["parts:", "- {id: z, kind: perceptron/line, given: {unit: {from: a}}}", f"- {WEIGHTS}"],
            "bad-reference",
            5,
        ),
        (["parts:", "- {id: z, kind: perceptron/line, given: {unit: {from: z}}}"], "bad-reference", 5),
        (
            ["parts:", f"- {WEIGHTS}", "- {id: z, kind: perceptron/line, given: {unit: {from: a.x}}}"],
            "bad-reference",
            6,
        ),
        (
            ["parts:", f"- {WEIGHTS}", "- {id: z, kind: perceptron/line, given: {unit: {from: a.bias}}}"],
            "wrong-shape",
            6,
        ),
        (
            [
                "parts:",
                "- {id: a, kind: manual}",
                "- {id: z, kind: cnf/convert, given: {formula: {from: a}}}",
            ],
            "bad-reference",
            6,
        ),
        (["kind: perceptron/line", "given: {unit: {from: a}}"], "bad-reference", 5),
        (
            [
                "parts:",
                f"- {WEIGHTS}",
                "- {id: z, kind: manual, tests: [{from: {a: 1}, answer: x, status: pending}]}",
            ],
            "bad-reference",
            6,
        ),
        (["kind: manual", "rubric: {Reason: 0}"], "unreadable", 5),
    ],
)
def test_error_has_code_and_line(load_group, lines, code, line):
    with pytest.raises(SheetError) as error:
        load_group("\n".join(lines))
    assert [(finding.code, finding.line) for finding in error.value.findings] == [(code, line)]


def test_rubric_is_shown_to_markers_and_with_the_mark(tmp_path):
    sheet = "exercises: [{id: why, kind: manual, points: 6, rubric: {Many lines: 1, The order: 2}}]"
    course = CourseFixture(tmp_path, sheet=sheet)
    submissions = course.write_directory({"z1.yaml": "why: Because."})
    course.grade(submissions)
    assert "Many lines (2 points); The order (4 points)" in course.read("to-mark.csv")
    assert "Many lines" not in course.read("feedback/z1.html")
    course.fill_to_mark(lambda row: {"score": "4"})
    course.grade(submissions)
    assert "Many lines (2 points)" in course.read("feedback/z1.html")
