"""A German sheet has no English sentence in any output for students."""

import json
import re
from html import unescape

import pytest

from grader import check, load_sheet
from grader.cli.check import FORMATS
from tests.support.cli import invoke_cli, run_cli

ENGLISH = (
    r"(?i)\b(the|your|is|of|with|must|marks|requires|answers to|could|write|weights are|total:)(?![\w-])"
)
SHEET = """
id: w
language: de
feedback: solution
due: 2020-03-05 17:00 UTC
late: {per_day: 2.5%}
exercises:
- {id: gatter, points: 1.5, kind: perceptron/weights, given: {formula: A and B}}
- id: lernen
  kind: perceptron/trace
  given: {examples: [{x: [0], class: 0}, {x: [1], class: 1}], start: {w0: 0, w1: 0}, update: error, rate: 0.5}
- {id: formel, kind: cnf/convert, given: {formula: A -> B}}
- {id: netz, kind: mcp/net, given: {formula: A xor B}}
"""
ANSWERS = "gatter: {weights: [1, 1], bias: -0.5}\nformel: {formula: A oder}\nfremd: 1\n"


@pytest.fixture(autouse=True)
def directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "w.yaml").write_text(SHEET, "utf-8")
    (tmp_path / "a.yaml").write_text(ANSWERS, "utf-8")
    return tmp_path


def assert_german(text):
    text = unescape(re.sub(r"(?s)<style.*?</style>|class=\"[^\"]*\"", "", text))
    assert re.search(r"\b(Sie|Ihre|Antwort|Aufgabe)", text)
    assert [text[max(match.start() - 30, 0) : match.end() + 30] for match in re.finditer(ENGLISH, text)] == []


def test_english_sheet_fails_this_check(directory):
    (directory / "w.yaml").write_text(SHEET.replace("language: de", ""), "utf-8")
    with pytest.raises(AssertionError):
        assert_german("Sie " + invoke_cli("check", "w.yaml", "a.yaml").output)


@pytest.mark.parametrize("output_format", FORMATS)
def test_check_is_german(output_format):
    assert_german(
        invoke_cli("check", "w.yaml", "a.yaml", "--format", output_format, "--feedback", "solution").output
    )


def test_python_api_returns_german_messages_and_the_same_witness(directory):
    finding = check(load_sheet("w.yaml"), "a.yaml", feedback="hint").exercises[0].findings[0]
    assert "1·0 + 1·1 − 0,5 = 0,5. Also feuert" in finding.message
    (directory / "w.yaml").write_text(SHEET.replace("language: de", ""), "utf-8")
    english = check(load_sheet("w.yaml"), "a.yaml", feedback="hint").exercises[0].findings[0]
    assert (finding.code, finding.witness) == (english.code, english.witness)


@pytest.mark.parametrize("options", [[], ["--paper", "--versions", "1"]])
def test_handouts_and_keys_are_german_and_the_summary_for_staff_is_not(directory, options):
    summary = invoke_cli("handout", "w.yaml", "-o", "h", "--solutions", *options).output
    assert "Wrote" in summary and " und " not in summary
    paths = [path for path in directory.glob("h*/*") if not path.name.endswith((".csv", "solutions.yaml"))]
    assert len(paths) > 1
    for path in paths:
        text = path.read_text("utf-8")
        assert_german(text)
        assert path.suffix != ".html" or '<html lang="de">' in text


def test_lint_is_german_with_and_without_the_schema(directory):
    invoke_cli("template", "w.yaml", "-o", "t.yaml")
    assert_german(invoke_cli("lint", "t.yaml").output + " Sie")
    invoke_cli("handout", "w.yaml", "-o", "h")
    assert_german(invoke_cli("lint", "a.yaml", "--schema", "h/w-answers.schema.json").output)


def test_solution_is_german_and_correct_on_the_english_sheet(directory):
    solution = invoke_cli("solve", "w.yaml").output
    assert "subtrahieren" in solution
    (directory / "w.yaml").write_text(SHEET.replace("language: de", ""), "utf-8")
    assert check(load_sheet("w.yaml"), solution.encode(), feedback="score").passed


def test_feedback_page_of_a_class_run_is_german(directory):
    (directory / "in").mkdir()
    (directory / "in/z1.yaml").write_text(ANSWERS, "utf-8")
    run_cli("grade", "w.yaml", "in", "-o", "out")
    assert_german((directory / "out/feedback/z1.html").read_text("utf-8"))
    assert json.loads((directory / "out/results.jsonl").read_bytes())["exercises"][0]["status"] == "wrong"


def test_pytest_reports_german_findings(capsys):
    pytest.main(["--sheet", "w.yaml", "a.yaml", "-p", "no:cacheprovider", "--sheet-feedback", "hint"])
    output = capsys.readouterr().out
    assert "Betrachten Sie die Eingabe" in output and "wrong, 0 / 1,5" in output and "Total" not in output


def test_readme_of_a_repository_is_german(directory):
    invoke_cli("bundle", "github", "w.yaml", "-o", "repository")
    assert_german((directory / "repository/README.md").read_text("utf-8"))


@pytest.mark.parametrize(("code", "expected"), [("DE", "de"), ("de-CH", "de"), ("en_GB", "en")])
def test_language_may_have_capitals_and_a_region(directory, code, expected):
    (directory / "w.yaml").write_text(SHEET.replace(": de\n", f": {code}\n"), "utf-8")
    assert load_sheet("w.yaml").language == expected


def test_unknown_language_is_an_error_that_lists_the_known_ones(directory):
    (directory / "w.yaml").write_text(SHEET.replace(": de\n", ": deutsch\n"), "utf-8")
    result = invoke_cli("validate", "w.yaml")
    assert result.exit_code and re.search(r"w.yaml:3: .*`de` or `en`", result.output)
