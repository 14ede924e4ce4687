import random
from fractions import Fraction

import numpy
import pytest

from grader import load_sheet
from grader.api import Finding
from grader.grading.results import GradedExercise, GradedResult, ParsedAnswer
from grader.parsing.nodes import ScalarNode
from grader.parsing.yaml_text.writer import write_yaml
from grader.render.html.text import render_inline_html
from grader.services.class_report.report import render_class_report
from grader.services.class_report.statistics import MAX_LISTED, ClassStatistics
from grader.services.class_report.summary import summarize_result
from grader.testing.factories import get_registry
from tests.support.course import MOODLE_HEADER, RIGHT, WRONG, CourseFixture, parse_csv_rows
from tests.support.sheets import format_generated_exercise

SCRIPT = "<script>document.title='run'</script><img src=x onerror=alert(1)>"


def build_result(student, scores, answer="x"):
    exercises = [
        GradedExercise(
            exercise_id,
            "kind",
            "correct" if score == max_score else "wrong",
            Fraction(score),
            Fraction(max_score),
            grading_findings=[Finding("mistake", "A mistake.")] if score < max_score else [],
            answer=ParsedAnswer(ScalarNode(answer, 1)),
        )
        for exercise_id, score, max_score in zip(["q1", "q2"], scores, [2, 3], strict=True)
    ]
    return GradedResult("week9", "Week 9", student, exercises)


def collect_statistics(tmp_path, results):
    statistics = ClassStatistics(load_sheet(CourseFixture(tmp_path).sheet))
    for result in results:
        statistics.add(summarize_result(result, ""))
    return statistics, statistics.compute_distribution()


def test_statistics_agree_with_numpy(tmp_path):
    rng = random.Random(6)
    scores = [(first := rng.randint(0, 2), rng.randint(first, 3)) for _ in range(102)]
    results = [build_result(f"s{index}", pair) for index, pair in enumerate(scores)]
    statistics, distribution = collect_statistics(tmp_path, results)
    columns, totals = numpy.transpose(scores), numpy.sum(scores, axis=1)
    assert statistics.exercises[0].discrimination == pytest.approx(numpy.corrcoef(columns)[0, 1])
    assert statistics.exercises[1].mean_credit == pytest.approx(columns[1].mean() / 3)
    assert distribution.quartiles == list(numpy.percentile(totals, [0, 25, 50, 75, 100]))
    assert distribution.bins == list(numpy.histogram(totals, 10, (0, 5))[0])


def test_large_class_is_counted_in_full_and_listed_in_part(tmp_path):
    answers = ("common" if index % 10 == 0 else f"rare {index}" for index in range(15_000))
    results = (build_result(f"s{index}", (0, 3), answer) for index, answer in enumerate(answers))
    exercise = collect_statistics(tmp_path, results)[0].exercises[0]
    [group] = exercise.list_identical_answers()
    assert (group.text, group.count, len(group.items)) == ("common", 1500, MAX_LISTED)
    assert exercise.students_by_code["mistake"].count == 15_000 and exercise.discrimination is None


def test_report_of_empty_class_renders(tmp_path):
    sheet = load_sheet(CourseFixture(tmp_path).sheet)
    assert "No total is complete yet" in render_class_report(sheet, ClassStatistics(sheet))


@pytest.fixture
def course(tmp_path):
    """A graded course whose ids, names and answers look like formulas and HTML."""
    course = CourseFixture(tmp_path)
    files = {
        "=1+1.yaml": f"{WRONG}q2: =1+1\n",
        "<b>.yaml": f"{WRONG}q2: {SCRIPT}\n",
        "z3.yaml": f"student: {SCRIPT}\nq1: {SCRIPT}\n<script>: 1\n",
        "z4.yaml": f"q1: {SCRIPT}\n",
        "z5.yaml": RIGHT,
        "@SUM(1)<script>.yaml": RIGHT,
    }
    students = [["=1+1", "+cmd"], ["<b>", SCRIPT], ["z3", ""], ["z4", ""], ["z5", ""], ["z6", "-1"]]
    roster = course.write_csv("roster.csv", [["id", "name"], *students])
    course.arguments = course.write_zip(files), "--roster", roster
    course.grade(*course.arguments)
    return course


def test_formula_like_id_is_escaped_and_can_be_marked(course):
    cells = [cell for row in (*course.grades.values(), *course.to_mark) for cell in row.values()]
    assert "'=1+1" in cells and not any(cell.startswith(("=", "+", "-", "@")) for cell in cells)
    course.fill_to_mark(lambda row: {"score": "3"} if row["exercise"] == "q2" else None)
    course.grade(*course.arguments)
    assert course.scores["=1+1"] == 3


def test_report_and_pages_show_markup_as_text_in_browser(course, browser):
    page, console_messages = browser.new_page(viewport={"width": 390, "height": 800}), []
    page.on("console", lambda message: console_messages.append(message.text))
    for path in [*course.results.glob("feedback/*.html"), course.results / "report.html"]:
        page.goto(path.as_uri())
        assert page.locator("script, img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 390 and not console_messages
    reviews = page.locator("section", has=page.locator("h2", has_text="Requires manual review")).inner_text()
    assert all(text in reviews for text in ("@SUM(1)<script>.yaml", "z3", "=1+1", "z6"))
    group = page.locator("#exercise-1 tr", has=page.locator("pre", has_text="weights"))
    assert group.locator("a").all_inner_texts() == ["<b>", "=1+1"]
    group.locator("a").first.click()
    assert SCRIPT in page.locator("main").inner_text()
    page.close()


@pytest.mark.parametrize("level", ["format", "score", "hint", "solution"])
def test_pages_and_exports_show_only_what_level_allows_for_every_kind(tmp_path, level):
    """The student answers each exercise with the solution to another problem of its kind."""
    kinds = [kind for kind in get_registry().load_all_kinds() if kind.generator]
    exercises = "".join(format_generated_exercise(f"e{index}", kind) for index, kind in enumerate(kinds))
    course = CourseFixture(tmp_path, sheet=f"id: week9\nfeedback: {level}\nexercises:\n{exercises}")
    sheet = load_sheet(course.sheet)
    sheet.issue_variants(["s@x.edu"])
    answers = {instance.id: instance.solution for instance in sheet.get_instance("another").exercises}
    row = ["Participant 1", "S", "s@x.edu", "", "", "10", "", "", "", ""]
    worksheet = course.write_csv("worksheet.csv", [MOODLE_HEADER, row])
    arguments = course.write_directory({"s@x.edu.yaml": write_yaml(answers)}), "--roster", worksheet
    course.grade(*arguments)
    page = course.read("feedback/s@x.edu.html")
    comment = parse_csv_rows(course.export(worksheet).stdout_bytes)[0]["Feedback comments"]
    instances = sheet.get_instance("s@x.edu").exercises
    findings = [
        finding for instance in instances for finding in instance.check(answers[instance.id]).grading_findings
    ]
    assert len(findings) > 5
    for finding in findings:
        assert (render_inline_html(finding.message) in page) == (level in ("hint", "solution"))
        assert finding.message not in comment
        for spoiler in (block for block in finding.spoiler if isinstance(block, str)):
            assert (render_inline_html(spoiler) in page) == (level == "solution")
    assert page.count("An answer that earns full marks") == (len(kinds) if level == "solution" else 0)
    assert ("Total:" in page) == bool(comment) == (level != "format")
