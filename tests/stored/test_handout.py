"""A stored handout, under `lint`, `check` and another run of `handout`."""

import json
import re
from pathlib import Path

import pytest

from tests.support.cli import run_cli

DIRECTORY = Path(__file__).with_name("format-1") / "every-kind"
TEMPLATE = "handout/s1/kinds-answers.yaml"
SCHEMA = "handout/s1/kinds-answers.schema.json"

# `lint` skips a notation whose name it does not know. So each has an answer that only that notation rejects.
UNREADABLE_ANSWERS = {
    "conflict": "perceptron-separable: {conflict: [nothing]}",
    "expression": "perceptron-recipe: {weight: 1, bias: n + z}",
    "formula": "cnf-convert: {formula: P and Z}",
    "inequalities": "perceptron-inequalities: {inequalities: [w9 < theta]}",
    "inequality": "perceptron-line: {fires_when: x2 < z}",
    "lgg/clause": "lgg-clauses: {lgg: 'p(X) :- ('}",
    "lgg/pairs": "lgg-terms: {lgg: X, substitution: 'X/{a'}",
    "lgg/substitution": "lgg-subsumes: {subsumes: yes, substitution: 'X/('}",
    "lgg/term": "lgg-terms: {lgg: 'f(X', substitution: 'X/{a, b}'}",
    "mcp-gate": "mcp-gate: {excite: [z], threshold: 1}",
    "mcp-net": "mcp-net: {units: {y: {excite: [z], threshold: 1}}}",
    "mcp-recurrent-net": "mcp-automaton: {units: {y: {excite: [z], threshold: 1}}, delay: 1}",
    "net": "perceptron-net: {units: {y: {weights: {z: 1}, bias: 0}}}",
    "polynomial": "perceptron-polynomial: {g: x1 + z}",
    "recipe": "perceptron-recipe: {weight: 1}",
    "truth-table": "mcp-analyse: {table: '011'}",
    "unit": "perceptron-weights: {weights: {z: 1}, bias: 0}",
}


def test_unreadable_answers_cover_every_stored_notation():
    names = re.findall(r'"notation": "([^"]+)"', (DIRECTORY / SCHEMA).read_text("utf-8"))
    # `mcp-unit` rejects nothing, but `mcp-gate` cannot read the stored solution without it.
    assert set(names) == {*UNREADABLE_ANSWERS, "mcp-unit"}


@pytest.mark.parametrize("notation", UNREADABLE_ANSWERS)
def test_lint_with_stored_schema_rejects_answer_that_breaks_a_notation(notation, tmp_path):
    path = tmp_path / "answers.yaml"
    path.write_text(UNREADABLE_ANSWERS[notation] + "\n")
    assert run_cli("lint", path, "--schema", DIRECTORY / SCHEMA, exit_codes=[1]).stderr == ""


@pytest.mark.parametrize("arguments", [[TEMPLATE], ["solutions.yaml", "--schema", SCHEMA]], ids=min)
def test_lint_with_stored_schema_accepts_stored_file(arguments):
    assert "perceptron-trace" in run_cli("lint", *arguments, cwd=DIRECTORY, exit_codes=[0]).stdout


@pytest.mark.parametrize(
    ("answer_file", "expected"), [(TEMPLATE, {"blank"}), ("solutions.yaml", {"correct", "pending"})]
)
def test_check_of_stored_answer_file_keeps_its_statuses(answer_file, expected):
    process = run_cli("check", "kinds.yaml", answer_file, "--format", "json", cwd=DIRECTORY, exit_codes=[1])
    result = json.loads(process.stdout)
    assert result["findings"] == []
    assert {exercise["status"] for exercise in result["exercises"]} == expected


@pytest.mark.parametrize(("work", "is_replaced"), [(b"", True), (b"manual: My answer.\n", False)])
def test_handout_replaces_stored_template_only_if_untouched(format_1, work, is_replaced):
    directory = format_1 / "every-kind"
    content = (directory / TEMPLATE).read_bytes() + work
    (directory / TEMPLATE).write_bytes(content)
    # With a new title the template differs, so only the schema's fingerprint shows that it is untouched.
    sheet = directory / "kinds.yaml"
    sheet.write_bytes(b"title: A new title\n" + sheet.read_bytes())
    run_cli("handout", "kinds.yaml", "-o", "handout", cwd=directory, exit_codes=[0])
    assert ((directory / TEMPLATE).read_bytes() != content) == is_replaced
