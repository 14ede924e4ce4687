"""`grader check --format`, read back as each platform reads it."""

import json
import re
import subprocess
import sys
from copy import replace
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from grader.api import Undecided
from grader.cli.check import FORMATS
from grader.grading.instance import ExerciseInstance
from grader.grading.results import ZERO, ReviewReason
from grader.sheets.registry import Registry
from tests.integrations.samples import (
    CORRECT,
    ESSAY_SHEET,
    GATE,
    GENERATED_SHEET,
    INJECTION_STRINGS,
    MALFORMED,
    NOT_YAML,
    SHEET,
    WRONG,
    build_injection_answers,
    write_file,
)
from tests.integrations.schemas import GRADESCOPE, PRAIRIELEARN, get_visible_text, parse_validated
from tests.support.course import invoke_cli

AT_ONCE = "release: at_once\n" + SHEET
ANNOTATION = re.compile(r"::(error|warning|notice) file=([^:,]+),line=(\d+),title=([^:,]+)::(.+)")


@pytest.fixture
def run_check(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("GITHUB_STEP_SUMMARY", raising=False)
    monkeypatch.delenv("GITHUB_WORKSPACE", raising=False)

    def run_check(output_format, answers, *options, sheet=SHEET, name="answers.yaml", **environment):
        write_file(tmp_path / "sheet.yaml", sheet)
        if answers is not None:
            write_file(tmp_path / name, answers)
        for variable, value in environment.items():
            monkeypatch.setenv(variable, value)
        return invoke_cli("check", "sheet.yaml", name, "--format", output_format, *options)

    return run_check


@pytest.fixture(
    params=[(Undecided("the search reached its limit"), "undecided"), (KeyError("a bug"), "error")]
)
def open_status(request, monkeypatch):
    """Make the exercise `unit` require manual review."""
    error, status = request.param

    def raise_error(*_):
        raise error

    monkeypatch.setattr(type(Registry().get_kind("perceptron/weights")), "grade", raise_error)
    return status


def parse_annotations(log):
    """As the runner does: a command is a line that starts with `::` once it is trimmed."""
    commands = [line.strip() for line in log.splitlines() if line.strip().startswith("::")]
    return [tuple(map(unquote, ANNOTATION.fullmatch(command).groups())) for command in commands]


def parse_test_cases(run):
    return {case.get("name"): case for case in ElementTree.fromstring(run.stdout_bytes).iter("testcase")}


def convert_to_html(markdown):
    return MarkdownIt("commonmark", {"html": True}).enable(["table", "strikethrough"]).render(markdown)


def get_visible_output(run, output_format):
    return (
        get_visible_text(parse_validated(run.stdout, GRADESCOPE))
        if output_format == "gradescope"
        else run.stdout
    )


@pytest.mark.parametrize("output_format", FORMATS)
def test_exit_status_reflects_result_and_format(run_check, output_format):
    failure = 0 if output_format in ("gradescope", "prairielearn") else 1
    statuses = [
        run_check(output_format, answers).exit_code for answers in (CORRECT, WRONG, MALFORMED, NOT_YAML, "")
    ]
    assert statuses == [0, failure, failure, failure, failure]
    assert run_check(output_format, WRONG, "--feedback", "format").exit_code == 0
    assert run_check(output_format, None, name="absent.yaml").exit_code == 2 * failure
    assert run_check(output_format, CORRECT, sheet="exercises: 3").exit_code == 2


@pytest.mark.parametrize("output_format", FORMATS)
def test_feedback_level_limits_output(run_check, output_format):
    def render_at_level(level, answers=WRONG):
        return get_visible_output(
            run_check(output_format, answers, "--feedback", level, sheet=AT_ONCE), output_format
        )

    output_by_level = {level: render_at_level(level) for level in ("format", "score", "hint", "solution")}
    assert [level for level, text in output_by_level.items() if "The sum is" in text] == ["hint", "solution"]
    # Gradescope shows solutions only once the grades are published.
    expected = [] if output_format == "gradescope" else ["solution"]
    assert [level for level, text in output_by_level.items() if "earns full marks" in text] == expected
    if output_format != "html":  # A page draws the student's own line.
        expected_output = render_at_level("format", CORRECT).replace("-2", "-1")
        assert re.sub(r"h[0-9a-f]{11}", "", output_by_level["format"]) == expected_output


def test_text_format_imports_no_other_format(run_check):
    run_check("text", CORRECT)
    script = (
        "import sys; from grader.cli import main\n"
        "main(['check', 'sheet.yaml', 'answers.yaml'], standalone_mode=False)"
    )
    run = subprocess.run([sys.executable, "-X", "importtime", "-c", script], capture_output=True, text=True)
    assert "Total: 3 / 3" in run.stdout
    assert not re.findall(r"grader\.(?:integrations|batch|render\.html|render\.markdown)|jinja2", run.stderr)


def test_markdown_has_scores_and_total(run_check):
    page = convert_to_html(run_check("markdown", WRONG).stdout)
    assert "<h1>Gates &amp; &lt;terms&gt;</h1>" in page
    assert re.findall("<td>(.*)</td>", page) == ["unit", "wrong", "0 / 2", "gate", "correct", "1 / 1"]
    assert "<strong>Total: 1 / 3</strong>" in page


def test_junit_has_findings_in_outcome_elements(run_check):
    run = run_check("junit", WRONG + "why: Because.\n", sheet=ESSAY_SHEET)
    test_cases = parse_test_cases(run)
    assert test_cases["unit"].attrib == {
        "classname": "week9",
        "name": "unit",
        "file": "answers.yaml",
        "time": "0",
    }
    assert re.match(r"wrong, 0 / 2\nanswers.yaml:\d+: ", test_cases["unit"].findtext("failure"))
    assert not {child.tag for child in test_cases["gate"]} & {"failure", "error", "skipped"}
    assert test_cases["why"].findtext("skipped").startswith("pending, ? / 3, requires manual review")
    counts = ElementTree.fromstring(run.stdout_bytes).find("testsuite").attrib
    assert counts == {"name": "week9", "tests": "3", "failures": "1", "errors": "0", "skipped": "1"}


def test_annotations_have_file_and_line(run_check, tmp_path):
    answers = GATE + "unit:\n  weights: [1, 1]\n  bias: 50%\nextra: 1\n"
    run = run_check("github", answers, name="week 9/a,b.yaml", GITHUB_WORKSPACE=str(tmp_path))
    error, warning = parse_annotations(run.stdout)
    assert error[:4] == ("error", "week 9/a,b.yaml", "6", "unit: invalid, 0 / 2")
    assert "`50%`" in error[4]
    assert warning[:3] == ("warning", "week 9/a,b.yaml", "7")


def test_step_summary_is_appended_within_size_limit(run_check, tmp_path):
    summary = write_file(tmp_path / "summary.md", "Earlier\n\n")
    run_check("github", WRONG, GITHUB_STEP_SUMMARY=str(summary))
    assert summary.read_text("utf-8") == f"Earlier\n\n{run_check('markdown', WRONG).stdout}\n"
    write_file(summary, "x" * (2**20 - 10))
    run_check("github", WRONG, GITHUB_STEP_SUMMARY=str(summary))
    assert summary.stat().st_size <= 2**20


def test_every_answer_gets_an_annotation_before_any_gets_two(run_check):
    names = [f"q{number}" for number in range(12)]
    sheet = "exercises:\n" + "".join(
        f"- {{id: {name}, kind: perceptron/weights, given: {{formula: A or B}}}}\n" for name in names
    )
    answers = "".join(f"{name}: {{weights: [a, b], bias: c}}\n" for name in names)
    titles = [
        title for _, _, _, title, _ in parse_annotations(run_check("github", answers, sheet=sheet).stdout)
    ]
    assert [title.partition(":")[0] for title in titles] == names[:10]


def test_gradescope_shows_readability_at_once_and_the_rest_after_the_due_date(run_check):
    results = parse_validated(run_check("gradescope", WRONG).stdout, GRADESCOPE)
    assert results["score"] == 1
    assert [
        (test["name"], test["score"], test["max_score"], test["status"]) for test in results["tests"]
    ] == [
        ("unit", 0, 2, "failed"),
        ("gate", 1, 1, "passed"),
    ]
    assert {test["visibility"] for test in results["tests"]} == {"after_due_date"}
    assert results["output_format"] == "text"
    right = parse_validated(run_check("gradescope", CORRECT).stdout, GRADESCOPE)
    assert get_visible_text(results) == get_visible_text(right).replace("-2", "-1")
    assert "not closed" in get_visible_text(
        parse_validated(run_check("gradescope", MALFORMED).stdout, GRADESCOPE)
    )


def test_gradescope_records_the_marks_of_a_sheet_that_shows_none(run_check):
    results = parse_validated(
        run_check("gradescope", CORRECT, "--feedback", "format", sheet=AT_ONCE).stdout, GRADESCOPE
    )
    assert results["score"] == 3
    assert {test["visibility"] for test in results["tests"]} == {"after_published"}


@pytest.mark.parametrize(("answers", "score"), [(CORRECT, 1), (WRONG, 1 / 3), (MALFORMED, 1 / 3), ("", 0)])
def test_prairielearn_scores_from_0_to_1(run_check, answers, score):
    assert parse_validated(run_check("prairielearn", answers).stdout, PRAIRIELEARN)["score"] == score


@pytest.mark.parametrize("answers", [None, NOT_YAML, "sheet: week8\n" + CORRECT])
def test_ungraded_file_gets_reason_and_no_score(run_check, answers):
    results = parse_validated(run_check("prairielearn", answers).stdout, PRAIRIELEARN)
    assert results["gradable"] is False
    assert len(results["format_errors"]) == 2
    results = parse_validated(run_check("gradescope", answers).stdout, GRADESCOPE)
    assert results["output"].startswith("Not graded")
    assert not any("score" in test for test in results["tests"])


def test_zero_point_sheet_reports_correctness(run_check):
    sheet = SHEET.replace("points: 2", "points: 0") + "    points: 0\n"
    assert parse_validated(run_check("prairielearn", WRONG, sheet=sheet).stdout, PRAIRIELEARN)["score"] == 0.5
    tests = parse_validated(run_check("gradescope", WRONG, sheet=sheet).stdout, GRADESCOPE)["tests"]
    assert [test["status"] for test in tests] == ["failed", "passed"]


def test_answer_requiring_review_never_looks_like_a_zero(run_check, open_status):
    assert f"| unit | {open_status} | ? / 2 |" in run_check("markdown", CORRECT).stdout
    outcome = "skipped" if open_status == "undecided" else "error"
    assert [child.tag for child in parse_test_cases(run_check("junit", CORRECT))["unit"]] == [outcome]
    assert [annotation[0] for annotation in parse_annotations(run_check("github", CORRECT).stdout)] == [
        "notice"
    ]
    test = parse_validated(run_check("gradescope", CORRECT).stdout, GRADESCOPE)["tests"][0]
    assert test["name"] == f"unit ({open_status}, ? / 2, requires manual review)"
    assert not test.keys() & {"score", "status"}
    results = parse_validated(run_check("prairielearn", CORRECT).stdout, PRAIRIELEARN)
    assert results["gradable"] is False
    # It uses no attempt, so it must not reveal which other answers are correct.
    assert not any("points" in test or "correct" in test["message"] for test in results["tests"])
    assert "`unit`" in results["format_errors"][-1]


def test_ambiguous_answer_never_looks_like_a_zero(run_check, monkeypatch):
    def grade_ambiguously(*arguments, original=ExerciseInstance.grade_node):
        result = original(*arguments)
        if result.id != "unit":
            return result
        return replace(
            result, status="invalid", score=ZERO, credit=ZERO, review_reason=ReviewReason.AMBIGUOUS
        )

    monkeypatch.setattr(ExerciseInstance, "grade_node", grade_ambiguously)
    assert [child.tag for child in parse_test_cases(run_check("junit", CORRECT))["unit"]] == ["skipped"]
    assert [annotation[0] for annotation in parse_annotations(run_check("github", CORRECT).stdout)] == [
        "notice"
    ]
    assert not parse_validated(run_check("gradescope", CORRECT).stdout, GRADESCOPE)["tests"][0].keys() & {
        "score",
        "status",
    }
    assert parse_validated(run_check("prairielearn", CORRECT).stdout, PRAIRIELEARN)["gradable"] is False


@pytest.mark.parametrize(
    ("settings", "has_hint"),
    [("", True), ("due: 2001-01-01 12:00 UTC\n", True), ("due: 2999-01-01 12:00 UTC\n", False)],
)
def test_prairielearn_releases_hints_by_policy_and_never_solutions(run_check, settings, has_hint):
    output = run_check("prairielearn", WRONG, sheet=f"feedback: solution\n{settings}{SHEET}").stdout
    assert parse_validated(output, PRAIRIELEARN)["score"] == 1 / 3
    assert ("The sum is" in output, "earns full marks" in output) == (has_hint, False)


@pytest.mark.parametrize("text", [*INJECTION_STRINGS, "a raw \0 byte"])
def test_student_text_is_escaped_in_every_format(run_check, text):
    runs = {
        output_format: run_check(output_format, build_injection_answers(text), sheet=ESSAY_SHEET)
        for output_format in FORMATS
    }
    for output_format, run in runs.items():
        assert not re.search(r"[\x00-\x08\x0b-\x1f]", run.stdout), output_format
        if output_format not in ("json", "html"):
            assert "##[" not in run.stdout
        if output_format not in ("github", "html"):
            assert not parse_annotations(run.stdout)
    for _, file, _, title, _ in parse_annotations(runs["github"].stdout):
        assert file == "answers.yaml"
        assert title.startswith(("unit:", "gate:", "why:", "week9"))
    assert list(parse_test_cases(runs["junit"])) == ["unit", "gate", "why"]
    parse_validated(runs["gradescope"].stdout, GRADESCOPE)
    parse_validated(runs["prairielearn"].stdout, PRAIRIELEARN)
    page = convert_to_html(runs["markdown"].stdout)
    assert set(re.findall(r"<(\w+)", page)) <= {
        "h1",
        "h2",
        "p",
        "strong",
        "code",
        "pre",
        "table",
        "thead",
        "tbody",
        "tr",
        "th",
        "td",
    }
    assert page.count("<h1>") == 1


def test_large_feedback_is_truncated_and_scores_are_kept(run_check, tmp_path):
    names = [f"why{number}" for number in range(300)]
    sheet = SHEET + "".join(f"  - {{id: {name}, kind: manual}}\n" for name in names)
    essay = ("\n  " + '𝜃"' * 140) * 12
    answers = WRONG + "".join(f"{name}: |{essay}\n" for name in names)
    run = run_check("prairielearn", answers, sheet=sheet)
    assert len(run.stdout_bytes) < 10**6
    assert parse_validated(run.stdout, PRAIRIELEARN)["tests"][1]["name"] == "gate"
    summary = tmp_path / "summary.md"
    run_check("github", answers, sheet=sheet, GITHUB_STEP_SUMMARY=str(summary))
    assert summary.stat().st_size <= 2**20
    assert "| why299 | pending | ? / 1 |" in summary.read_text("utf-8")


@pytest.mark.parametrize("essay", ["why: Because.\n", "", "why: One.\nwhy: Two.\n"])
@pytest.mark.parametrize(("answers", "share"), [(CORRECT, 1), (WRONG, 1 / 3)])
def test_prairielearn_gets_automatic_share_beside_essay(run_check, answers, essay, share):
    results = parse_validated(
        run_check("prairielearn", answers + essay, sheet=ESSAY_SHEET).stdout, PRAIRIELEARN
    )
    assert (results["gradable"], results["score"]) == (True, share)
    assert sum(test.get("max_points", 0) for test in results["tests"]) == 3


def test_prairielearn_does_not_score_answer_under_unknown_key(run_check):
    output = run_check("prairielearn", CORRECT.replace("unit:", "unti:")).stdout
    assert parse_validated(output, PRAIRIELEARN)["gradable"] is False


@pytest.mark.parametrize(
    "data", [{"variant_seed": 7, "params": {}}, {"variant_seed": 8, "params": {"student": 7}}]
)
@pytest.mark.parametrize("target", ["student", "student/answers.yaml"])
def test_prairielearn_variant_comes_from_data_and_not_from_upload(tmp_path, data, target):
    sheet = write_file(tmp_path / "tests/sheet.yaml", GENERATED_SHEET)
    write_file(tmp_path / "data/data.json", json.dumps(data))
    write_file(tmp_path / "student/data/data.json", '{"variant_seed": 8}')
    own, other = (invoke_cli("solve", sheet, "--student", student).stdout for student in (7, 8))
    for answers, score in [(own, 1), (own[own.index("unit:") :], 1), (other, None)]:
        write_file(tmp_path / "student/answers.yaml", answers)
        output = invoke_cli("check", sheet, tmp_path / target, "--format", "prairielearn").stdout
        assert parse_validated(output, PRAIRIELEARN).get("score") == score
