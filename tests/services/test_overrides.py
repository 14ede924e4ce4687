from datetime import datetime

import pytest
from openpyxl import Workbook

from tests.support.course import DEADLINE, RIGHT, WRONG, CourseFixture

ROWS = [["student", "exercise", "score"], ["z1", "q1", 1.5]]
CSV = "student,exercise,score\nz1,q1,1.5\n"


@pytest.fixture
def course(tmp_path):
    return CourseFixture(tmp_path)


def grade_answer(course, text=WRONG, student="z1"):
    return course.grade(course.write_directory({f"{student}.yaml": text}))


def write_workbook(path, *worksheets):
    workbook = Workbook()
    for rows in worksheets:
        worksheet = workbook.create_sheet()
        for row in rows:
            worksheet.append(row)
    workbook.save(path)


def test_workbook_cells_are_read_as_displayed(tmp_path):
    course = CourseFixture(tmp_path, DEADLINE)
    rows = [["Marks"], [], [*ROWS[0], "submitted"], [1234567, "q1", 1.1 + 0.6, datetime(2027, 3, 6, 16)]]
    write_workbook(tmp_path / "week9.overrides.xlsx", [["Notes"]], rows)
    assert grade_answer(course, student="1234567").exit_code == 0
    assert course.records["1234567"]["exact"]["score"] == "6/5"


@pytest.mark.parametrize(
    ("worksheets", "message"),
    [
        ([ROWS, ROWS], "each have"),
        ([[ROWS[0], ["z1", "q1", "#N/A"]]], ":2:"),
        ([[["a"]]], "No line is a header"),
    ],
)
def test_unusable_workbook_stops_the_run(course, worksheets, message):
    write_workbook(course.root / "week9.overrides.xlsx", *worksheets)
    process = grade_answer(course)
    assert process.exit_code == 2 and message in process.stderr


def test_windows_1252_comment_reaches_the_page(course):
    course.write_overrides("student,exercise,score,comment\nz1,q1,1,Schön – weiter\n".encode("cp1252"))
    grade_answer(course)
    assert "Schön – weiter" in course.read("feedback/z1.html")


@pytest.mark.parametrize(
    "name",
    [
        "week9.overrides.csv.csv",
        "week9.overrides (1).csv",
        "week9-overrides.csv",
        "overrides.csv",
        "week9.override.csv",
    ],
)
def test_file_that_looks_like_overrides_is_named(course, name):
    course.write(name, CSV)
    process = grade_answer(course)
    assert process.exit_code == 1 and name in process.stdout and course.scores == {"z1": 0}


@pytest.mark.parametrize(("score", "expected_exit_code"), [(1.5, 0), (2, 1)])
def test_workbook_beside_csv_is_named_only_if_it_differs(course, score, expected_exit_code):
    course.write_overrides(CSV)
    write_workbook(course.root / "week9.overrides.xlsx", [ROWS[0], ["z1", "q1", score]])
    assert grade_answer(course).exit_code == expected_exit_code and course.scores == {"z1": 1.5}


def test_overrides_of_other_sheets_and_backups_are_ignored(course):
    files = {"week90.yaml": "", "week90.overrides.csv": CSV, "a.yaml": "id: lab\n", "lab.overrides.csv": CSV}
    course.write_directory(files | {"week9.overrides.csv.bak": CSV, "~$week9.overrides.xlsx": ""}, ".")
    assert grade_answer(course).exit_code == 0


def test_overrides_under_old_sheet_name_stop_the_run_until_carried_over(course):
    course.write("week8.overrides.csv", CSV)
    process = grade_answer(course)
    assert process.exit_code == 2 and "week9.overrides.csv" in process.stderr
    course.write("week9.yaml", "former_ids: [week8]\n" + course.sheet.read_text())
    assert grade_answer(course, f"sheet: week8\n{WRONG}").exit_code == 0 and course.scores == {"z1": 1.5}


@pytest.mark.parametrize(("keys", "expected"), [("renamed: {Old: q1}", 2), ("withdrawn: [old]", 0)])
def test_old_exercise_id_stops_the_run_until_declared(tmp_path, keys, expected):
    course = CourseFixture(tmp_path)
    course.write_overrides("student,exercise,score\nz1,old,2\n")
    assert "renamed: {old: NEW_ID}" in grade_answer(course).stderr
    course = CourseFixture(tmp_path, keys)
    assert grade_answer(course).exit_code == 0 and course.scores == {"z1": expected}


@pytest.mark.parametrize(("keys", "expected"), [("renamed: {old: q1}", 2), ("withdrawn: [old]", 0)])
def test_answer_under_declared_old_id_causes_no_finding(tmp_path, keys, expected):
    course = CourseFixture(tmp_path, keys)
    assert grade_answer(course, RIGHT.replace("q1", "old")).exit_code == 0
    assert (course.scores["z1"], course.list_finding_codes("z1")) == (expected, [])


@pytest.mark.parametrize("keys", ["renamed: {old: q9}", "renamed: {q2: q1}", "withdrawn: [q1]"])
def test_inconsistent_renaming_is_an_error_in_the_sheet(tmp_path, keys):
    assert grade_answer(CourseFixture(tmp_path, keys)).exit_code == 2


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("z1,2027-03-12 17:00,2027-03-12 16:59", 2),
        ("z1,2027-03-12 17:00,2027-03-12 06:01 UTC", 1.5),
        ("z1,2027-03-01 17:00,2027-03-05 17:00", 2),
        ("z1,2027-03-06 17:00,2027-03-08 12:00\nz1,2027-03-09 17:00,", 2),
    ],
)
def test_times_take_sheet_zone_and_extension_never_shortens_deadline(tmp_path, rows, expected):
    course = CourseFixture(tmp_path, DEADLINE)
    course.write_overrides(f"student,due,submitted\n{rows}\n")
    assert grade_answer(course, RIGHT).exit_code == 0 and course.scores == {"z1": expected}


def test_row_for_unknown_student_is_reported(course):
    course.write_overrides("student,exercise,score\n7,q1,2\n")
    process = grade_answer(course, student="007")
    assert process.exit_code == 1 and "zeros of `007`" in process.stdout and course.scores == {"007": 0}


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("student,exercise,score\nz1,q1,3\n", ":2: The score `3` is not from 0 to 2"),
        ("student,exercise,score\nz1,q1,3/2\n", ":2: The score `3/2` is not from 0 to 2"),
        ("student,exercise,score\nz1,q1,-1\n", ":2: The score `-1`"),
        ("student,exercise,score\nz1,q11,1\n", "Did you mean `q1`?"),
        ("student,exercise,score\nz1,q1,good\n", ":2:"),
        ("student,exercise,score\nz1,q1,1,5\n", ":2: This row has more cells"),
        ("student,exercise,score\n,q1,1\n", ":2: This row names no student"),
        ("student,exercise,scroe\nz1,q1,1\n", "Did you mean `score`?"),
        ("student,exercise,points\nz1,q1,1\n", "no column `score`"),
        ("student,question,score\nz1,q1,1\n", "no column `exercise`"),
        ("student;exercise;score\nz1,q1,1\n", ":2: This row has another delimiter"),
        ("student,due\nz1,2027-03-06 17:00\n", ":2: `2027-03-06 17:00` has no time zone"),
    ],
)
def test_invalid_row_stops_the_run_and_writes_nothing(course, rows, message):
    course.write_overrides(rows)
    process = grade_answer(course)
    assert process.exit_code == 2 and message in process.stderr and not course.results.exists()


@pytest.mark.parametrize("times", ["46451.75,46453.5", ",46453.5", ",7 March 2027 12:00", ",7 March at noon"])
def test_unreadable_times_are_not_taken_for_a_row_of_to_mark(tmp_path, times):
    course = CourseFixture(tmp_path, DEADLINE)
    course.write_overrides(
        f"student,exercise,score,comment,answer_hash,due,submitted,file\nz1,,,,,{times},\n"
    )
    result = grade_answer(course)
    assert result.exit_code == 2 and "week9.overrides.csv:2" in result.stderr
