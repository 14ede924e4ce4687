"""A sheet without its tests asks the same questions, and grades the same."""

from pathlib import Path

import pytest

from grader.integrations.bundles.redaction import redact_sheet
from grader.render.template import render_template
from grader.sheets.loading import parse_sheet

EDGE_CASE_SHEET = r"""
title: "Week 9: \"gates\" # and terms"
exercises:
  - &first
    id: a
    kind: perceptron/weights
    prompt: |
      Two lines,

      # and no comment.
    TESTS:  # SECRET
      - {name: SECRET, answer: &SECRET {weights: &pair [1, 1], bias: -2}, status: correct}
    given:
      formula: ! (A and B)   # SECRET
  - {<<: *first, id: b, given: {examples: [{x: *pair, class: 1}, {x: [0, 0], class: -1}]}}
  - id: c
    kind: lgg/terms
    given:
      terms: [f(a,b), f(c,d)]
  - id: d
    kind: lgg/terms
    given:
      terms:
        - [a, 'B', 2 *x|T]
        - [a, 'B', 3 *x]
  - id: e
    kind: lgg/clauses
    given:
      clauses:
        - p(a) :- q(a),
            r(a).
        - 'p(b) :- q(b), r(b).'
  - id: 010
    kind: mcp/gate
    given:
      table: 0001
      inputs: [x,   # SECRET
        y]
  - {id: g, kind: mcp/gate, generate: }
id: edge-cases
"""
JSON_SHEET = """{"exercises": [{"id": "a", "kind": "mcp/gate", "given": {"formula": "A"},
  "tests": [{"answer": "SECRET", "status": "invalid"}]}]}"""
BUNDLED_SHEETS = {
    path.name: path.read_text("utf-8") for path in (Path(__file__).parents[2] / "exercises").glob("*.yaml")
}


@pytest.mark.parametrize(
    "text",
    [EDGE_CASE_SHEET, JSON_SHEET, *BUNDLED_SHEETS.values()],
    ids=["edge-cases", "json", *BUNDLED_SHEETS],
)
def test_redacted_sheet_has_no_tests_and_grades_identically(tmp_path, text):
    sheet = parse_sheet(text.encode(), tmp_path / "sheet.yaml")
    source = redact_sheet(sheet)
    copy = parse_sheet(source, sheet.path)
    assert b"SECRET" not in source
    assert not any(exercise.tests for exercise in copy.exercises)
    assert copy.settings == sheet.settings
    assert render_template(copy, copy.get_instance("s1")) == render_template(sheet, sheet.get_instance("s1"))
    for name, question in sheet.fixed_instances.items():
        for test in question.exercise.tests:
            original, redacted = (
                version.grade_node(test.answer) for version in (question, copy.fixed_instances[name])
            )
            assert (original.status, original.score, original.findings) == (
                redacted.status,
                redacted.score,
                redacted.findings,
            )
