"""`grader term`, from results directories to a gradebook."""

import pytest

from tests.support.course import (
    CANVAS_HEADER,
    RIGHT,
    WRONG,
    CourseFixture,
    invoke_cli,
    parse_csv_rows,
    snapshot_directory,
)

ESSAY = "q2: An essay.\n"


@pytest.fixture
def course(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    course = CourseFixture(tmp_path)
    course.results = tmp_path / "results/term"
    return course


def grade_sheet(course, name, files, overrides="", points=(2, 3)):
    course.write(
        f"{name}.yaml",
        "exercises:\n"
        f"  - {{id: q1, kind: perceptron/weights, points: {points[0]}, given: {{formula: A and B}}}}\n"
        f"  - {{id: q2, kind: manual, points: {points[1]}}}\n",
    )
    course.write(f"{name}.overrides.csv", f"student,exercise,score\n{overrides}")
    directory = course.write_directory({f"{student}.yaml": text for student, text in files.items()}, name)
    assert invoke_cli("grade", f"{name}.yaml", directory, "--no-pages", "-j1").exit_code in (0, 1)


def run_term(course, *options):
    return invoke_cli("term", *sorted(course.root.glob("results/*")), *options, "-o", course.results)


def test_missing_sheet_counts_as_zero_and_excused_sheet_does_not_count(course):
    grade_sheet(course, "w1", {"z1": RIGHT, "z2": RIGHT, "z3": RIGHT}, "z3,,EX")
    grade_sheet(course, "w2", {"Z2": WRONG, "z3": WRONG}, "z2,,EX\nz3,,EX")
    grade_sheet(course, "practice", {"z1": RIGHT}, points=(0, 0))
    result = run_term(course)
    assert result.exit_code == 0
    assert "z1: w2" in result.stdout
    assert [
        [row[key] for key in ("score", "w1", "w2", "missing", "status")] for row in course.grades.values()
    ] == [
        ["20", "2", "", "w2", "graded"],
        ["40", "2", "EX", "", "graded"],
        ["", "EX", "EX", "", "excused"],
    ]
    # The pattern now matches the output too.
    assert run_term(course, "--best", 1).exit_code == 0
    assert course.scores == {"z1": 40, "z2": 40, "z3": None}


def test_score_is_withheld_only_if_the_review_could_change_it(course):
    grade_sheet(course, "w1", {"z1": RIGHT, "z2": RIGHT, "z3": RIGHT}, "z1,,3\nz2,,3\nz3,,4")
    grade_sheet(course, "w2", {"z1": WRONG + ESSAY, "z2": RIGHT + ESSAY, "z3": "sheet: other\n" + WRONG})
    assert run_term(course, "--best", 1).exit_code == 1
    assert course.scores == {"z1": 60, "z2": None, "z3": None}
    assert course.grades["z2"]["score"] == ""


def test_export_fills_final_scores_and_refuses_outdated_ones(course):
    grade_sheet(course, "w1", {"z1": RIGHT, "z2": ESSAY})
    grade_sheet(course, "w2", {"z1": RIGHT}, points=(1, 0))
    run_term(course)
    rows = [["Points Possible", "", "", "", "", "30"], *(["N", n, f"z{n}", f"z{n}", "S", ""] for n in (1, 2))]
    gradebook = course.write_csv("canvas.csv", [[*CANVAS_HEADER, "Term (7)"], *rows])
    result = course.export(gradebook)
    assert [row["Term (7)"] for row in parse_csv_rows(result.stdout_bytes)] == ["30", "15.00"]
    assert "z2: w1: Requires manual review." in result.stderr
    course.write("w1.overrides.csv", "student,exercise,score\nz2,q2,3\n")
    assert (course.export(gradebook).exit_code, run_term(course).exit_code) == (2, 2)
    grade_sheet(course, "w1", {"z1": RIGHT, "z2": RIGHT})
    assert "`grader term` again" in course.export(gradebook).stderr


def test_results_of_a_sheet_are_never_overwritten(course):
    grade_sheet(course, "w1", {"z1": RIGHT})
    before = snapshot_directory(course.root / "results")
    assert invoke_cli("term", "results/w1", "-o", "results/w1").exit_code == 2
    assert snapshot_directory(course.root / "results") == before


def test_two_directories_of_one_sheet_are_refused(course):
    grade_sheet(course, "w1", {"z1": RIGHT})
    invoke_cli("grade", "w1.yaml", "w1", "-o", "results/copy", "-j1")
    assert "also has results" in run_term(course).stderr


def test_participant_numbers_of_moodle_are_refused(course):
    download = course.write_zip({"A B_17_assignsubmission_file/a.yaml": RIGHT})
    invoke_cli("grade", course.sheet, download, "-j1")
    assert "participant number" in run_term(course).stderr


def test_identifiers_of_blind_marking_are_refused(course):
    course.write(
        "roster.csv", "Identifier,Status,Grade,Maximum grade\nParticipant 17,Submitted for grading,,20\n"
    )
    download = course.write_zip({"Participant_17_assignsubmission_file/a.yaml": RIGHT})
    invoke_cli("grade", course.sheet, download, "--roster", "roster.csv", "-j1")
    assert "participant number" in run_term(course).stderr


def test_names_stay_text(course):
    course.write("roster.csv", "id,name\nz1,=<script>\n")
    directory = course.write_directory({"z1.yaml": RIGHT})
    invoke_cli("grade", course.sheet, directory, "--roster", "roster.csv", "-j1")
    run_term(course)
    assert course.grades["z1"]["name"] == "'=<script>"
    assert "=&lt;script&gt;" in course.read("report.html")
