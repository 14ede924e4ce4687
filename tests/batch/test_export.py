import csv
import html
import re
import zipfile

import pytest

from tests.support.course import (
    DEADLINE,
    MOODLE_HEADER,
    RIGHT,
    SHEET,
    WRONG,
    CourseFixture,
    invoke_cli,
    parse_csv_rows,
)

CANVAS = (
    "\ufeffStudent,ID,SIS User ID,SIS Login ID,Section,Week 8 (70),Week 9 (77),Current Score\r\n"
    ",,,,,,Manual Posting,\r\n"
    '"    Points Possible",,,,,5.00,10.00,(read only)\r\n'
    '"Li, Wei",11,007,z1,A,4.00,,80\r\n'
    '"Li, Wei",12,008,z2,A,EX,9.00,\r\n'
    '"Ray, Zoë",13,009,z3,"A",,7.00,\r\n'
    '"Ng, Al",14,010,z4,A,,EX,\r\n'
    '"Ng, Bo",15,011,z5,A,,3.00,'
)


@pytest.fixture
def course(tmp_path):
    course = CourseFixture(tmp_path)
    course.write_overrides("student,exercise,score,comment\nz1,q2,0.3333,Is 1 < 2?\n")
    files = {
        "z1.yaml": RIGHT,
        "z2.yaml": WRONG,
        "z3.yaml": "q2: Because.",
        "z4.yaml": RIGHT,
        "z9.yaml": RIGHT,
    }
    course.grade(course.write_directory(files))
    return course


def test_canvas_export_has_only_identity_columns_and_the_assignment(course):
    result = course.export(course.write("book.csv", CANVAS))
    assert result.stdout_bytes.decode().splitlines() == [
        "\ufeffStudent,ID,SIS User ID,SIS Login ID,Section,Week 9 (77)",
        ",,,,,Manual Posting",
        "    Points Possible,,,,,10.00",
        '"Li, Wei",11,007,z1,A,4.67',
        '"Li, Wei",12,008,z2,A,0.00',
        '"Ray, Zoë",13,009,z3,A,7.00',
        '"Ng, Al",14,010,z4,A,EX',
        '"Ng, Bo",15,011,z5,A,3.00',
    ]
    assert "Changed:\n  z2: 9.00 → 0.00\nNot filled in:" in result.stderr
    for listed in (
        "z3: q2: Requires manual review",
        "z4: Excused",
        "z5: Not among the results",
        "z9: Not in the gradebook",
    ):
        assert listed in result.stderr


def test_gradebook_keeps_its_delimiter_and_decimal_comma(course):
    gradebook = course.write("book.csv", CANVAS.replace(",", ";").replace(".00", ",00"))
    assert course.export(gradebook, "-o", course.root / "out.csv").stdout == ""
    assert parse_csv_rows((course.root / "out.csv").read_bytes(), ";")[2]["Week 9 (77)"] == "4,67"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Week 8", "week 9", "Several columns are called `Week 9`"),
        ("Week 9", "Week 9 quiz", "No assignment is called `Week 9`"),
        ("10.00", "", "No row `Points Possible`"),
        ("10.00", "0.00", "out of 0.00"),
        ("SIS User ID,SIS Login ID", "SIS Login ID,SIS User ID", "ids are in the column `SIS User ID`"),
        (CANVAS, "id,name\nz1,Wei\n", "neither a Canvas gradebook nor"),
    ],
)
def test_ambiguous_gradebook_is_rejected(course, old, new, message):
    result = course.export(course.write("book.csv", CANVAS.replace(old, new)))
    assert result.exit_code == 2 and message in result.stderr and result.stdout == ""


@pytest.mark.parametrize("name", ["Week 9 (70)", "70"])
def test_column_option_selects_the_assignment(course, name):
    result = course.export(course.write("book.csv", CANVAS.replace("Week 8", "Week 9")), "--column", name)
    assert parse_csv_rows(result.stdout_bytes)[1]["Week 9 (70)"] == "2.33"


def test_download_graded_without_roster_is_matched_by_number(course):
    invoke_cli(
        "grade", course.sheet, course.write_zip({"li_12_1_a.yaml": RIGHT}), "-o", course.results, "--force"
    )
    rows = parse_csv_rows(course.export(course.write("book.csv", CANVAS.replace("z1", "12"))).stdout_bytes)
    assert [row["Week 9 (77)"] for row in rows if row["ID"] in ("11", "12")] == ["4.00"]


def test_windows_1252_gradebook_gives_the_same_export_as_utf8(course):
    expected = course.export(course.write("book.csv", CANVAS[1:])).stdout_bytes
    assert "Zoë".encode() in expected
    assert course.export(course.write("book.csv", CANVAS[1:].encode("cp1252"))).stdout_bytes == expected


GERMAN = [
    "ID", "Vollständiger Name", "E-Mail-Adresse", "Status", "Bewertung", "Bestwertung", "Änderbar",
    "Zuletzt geändert (Abgabe)", "Zuletzt geändert (Bewertung)", "Feedback als Kommentar",
]  # fmt: skip


def write_worksheet(course, header=MOODLE_HEADER, first=1):
    word = "Participant " if header is MOODLE_HEADER else "Teilnehmer/in"
    rows = [
        [f"{word}{first + index}", "Wei_Li/Ó", f"s{index}@x.edu", "", "", "100,00", "Yes", "-", "-", comment]
        for index, comment in enumerate(["See me.", ""])
    ]
    return course.write_csv("book.csv", [header, *rows])


def grade_moodle_course(tmp_path, header=MOODLE_HEADER, terms=""):
    course = CourseFixture(tmp_path, sheet=SHEET.format(terms=terms))
    course.write_overrides("student,exercise,score,comment\ns0@x.edu,q2,0.3333,Is 1 < 2?\n")
    course.grade(
        course.write_zip({"W_1_assignsubmission_file/a.yaml": RIGHT}),
        "--roster",
        write_worksheet(course, header),
    )
    return course


@pytest.mark.parametrize("header", [MOODLE_HEADER, GERMAN])
def test_moodle_export_has_grades_comments_and_pages(tmp_path, header):
    course = grade_moodle_course(tmp_path, header)
    result = course.export(course.root / "book.csv")
    graded, missing = (list(row.values()) for row in parse_csv_rows(result.stdout_bytes))
    assert (graded[4], missing[4], missing[9]) == ("46,67", "", "") and "s1@x.edu: Missing" in result.stderr
    assert graded[9] == "See me. [Autograded: 2.3333 of 5. q1: 2 of 2. q2: 0.3333 of 3 – Is 1 &lt; 2?]"
    assert course.export(course.write("again.csv", result.stdout_bytes)).stdout_bytes == result.stdout_bytes
    with zipfile.ZipFile(course.results / "feedback-for-moodle.zip") as archive:
        [name] = archive.namelist()
        assert name == "Wei Li Ó_1_assignsubmission_file_feedback.html"
        assert archive.read(name) == (course.results / "feedback/s0@x.edu.html").read_bytes()


def test_german_moodle_comment_is_replaced_by_the_next_export(tmp_path):
    course = grade_moodle_course(tmp_path, terms="language: de")
    data = course.export(course.root / "book.csv").stdout_bytes
    comment = parse_csv_rows(data)[0]["Feedback comments"]
    assert comment.startswith("See me. [Automatisch bewertet: 2,3333 von 5. q1: 2 von 2.")
    assert course.export(course.write("again.csv", data)).stdout_bytes == data


def test_level_format_writes_no_moodle_comment(tmp_path):
    course = grade_moodle_course(tmp_path, terms="feedback: format")
    assert (
        parse_csv_rows(course.export(course.root / "book.csv").stdout_bytes)[0]["Feedback comments"]
        == "See me."
    )
    assert "Is 1" not in course.read("feedback/s0@x.edu.html")


def test_worksheet_of_another_assignment_is_rejected(tmp_path):
    course = grade_moodle_course(tmp_path)
    result = course.export(write_worksheet(course, first=50))
    assert result.exit_code == 2 and "another assignment" in result.stderr


def test_comment_added_in_moodle_is_kept_by_the_next_export(tmp_path):
    course = grade_moodle_course(tmp_path)
    edited = course.export(course.root / "book.csv").stdout_bytes.replace(b"2?]", b"2?] Well done.")
    comment = parse_csv_rows(course.export(course.write("again.csv", edited)).stdout_bytes)[0][
        "Feedback comments"
    ]
    assert comment.startswith("See me. Well done. [Autograded: 2.3333") and comment.count("Autograded") == 1


@pytest.mark.parametrize("section", ['"A"', " A ", ' "A, B"', '"A ""1"",\r\nB"', '5" disk', ""])
def test_identity_cells_of_a_filled_row_are_unchanged(course, section):
    gradebook = CANVAS.replace("z1,A,", f"z1,{section},")
    course.export(course.write("book.csv", gradebook), "-o", course.root / "new/out.csv")
    expected = next(csv.reader([f"{section},"], skipinitialspace=True))[0]
    row = parse_csv_rows((course.root / "new/out.csv").read_bytes())[2]
    assert (row["Section"], row["Week 9 (77)"]) == (expected, "4.67")


def test_sheet_with_zero_points_fills_no_cell(tmp_path):
    course = CourseFixture(tmp_path, sheet=re.sub(r"points: \d", "points: 0", SHEET.format(terms="")))
    course.grade(course.write_directory({"z2.yaml": RIGHT}))
    result = course.export(course.write("book.csv", CANVAS))
    assert "z2,A,9.00" in result.stdout and "z2: The sheet is out of 0" in result.stderr


@pytest.mark.parametrize("cell", ["N/A", "B+"])
def test_canvas_cell_that_takes_no_points_is_unchanged(course, cell):
    result = course.export(course.write("book.csv", CANVAS.replace("EX,9.00", f"EX,{cell}")))
    assert f"z2,A,{cell}" in result.stdout and cell in result.stderr


def test_canvas_row_with_a_blank_cell_is_omitted(course):
    result = course.export(course.write("book.csv", CANVAS.replace(",7.00,", ",,")))
    assert "z3" not in result.stdout and "z3" in result.stderr


def test_canvas_split_names_and_integration_id_are_kept(course):
    header = "LastName,FirstName,ID,SIS User ID,SIS Login ID,Integration ID,Section,Notes,Week 9 (77)"
    result = course.export(
        course.write("b.csv", f"{header}\nPoints Possible,,,,,,,,10\nLi,Wei,11,7,z1,i,A,x,\n")
    )
    assert result.stdout.splitlines() == [
        header.replace("Notes,", ""),
        "Points Possible,,,,,,,10",
        "Li,Wei,11,7,z1,i,A,4.67",
    ]


@pytest.mark.parametrize("filename", ["week9.yaml", "week9.overrides.csv"])
def test_outdated_results_are_rejected(course, filename):
    course.write(filename, (course.root / filename).read_text().replace("2", "1"))
    result = course.export(course.write("book.csv", CANVAS))
    assert result.exit_code == 2 and filename in result.stderr and result.stdout == ""


def test_results_of_renamed_sheet_file_are_rejected_until_graded_again(course):
    course.sheet = course.sheet.rename(course.root / "week10.yaml")
    gradebook = course.write("book.csv", CANVAS)
    result = course.export(gradebook)
    assert result.exit_code == 2 and "week9.yaml" in result.stderr
    course.grade(course.write_directory({"z1.yaml": RIGHT}, "new"), "--force")
    assert course.export(gradebook).exit_code == 0


def test_results_from_before_a_reissue_are_rejected(tmp_path):
    sheet = "id: week9\ntitle: Week 9\nexercises: [{id: q1, kind: perceptron/weights, generate: {}}]\n"
    course = CourseFixture(tmp_path, sheet=sheet)
    handout = ("handout", course.sheet, "--student", "z1", "-o", tmp_path / "out")
    invoke_cli(*handout)
    solution = invoke_cli("solve", course.sheet, "--student", "z1").stdout
    course.grade(course.write_directory({"z1.yaml": solution}))
    gradebook = course.write("book.csv", CANVAS)
    assert course.export(gradebook).exit_code == 0
    invoke_cli(*handout, "--reissue", "q1")
    result = course.export(gradebook)
    assert result.exit_code == 2 and "week9.variants.jsonl" in result.stderr


@pytest.mark.parametrize(
    ("options", "expected", "note"),
    [
        ([], ["2.00", "0.00", "7.00", "3.00"], "The grades include"),
        (["--no-late-penalty"], ["4.00", "4.00", "4.00", "3.00"], "The grades do not include"),
    ],
)
def test_late_penalty_is_exported_unless_disabled(tmp_path, options, expected, note):
    course = CourseFixture(tmp_path, DEADLINE)
    # z1 is 2 days late, z2 is past the limit, z3 has no time, and z5's file also names another student.
    course.write_overrides("student,submitted\nz1,2027-03-07 10:00\nz2,2027-04-01 10:00\n")
    files = {
        "liwei_LATE_11_1_a.yaml": RIGHT,
        "liwei_LATE_12_2_a.yaml": RIGHT,
        "rayzoë_LATE_13_3_a.yaml": RIGHT,
        "ngbo_LATE_15_4_a.yaml": f"student: z1\n{RIGHT}",
    }
    gradebook = course.write("book.csv", CANVAS)
    course.grade(course.write_zip(files), "--roster", gradebook)
    result = course.export(gradebook, *options)
    cells = {row["SIS Login ID"]: row["Week 9 (77)"] for row in parse_csv_rows(result.stdout_bytes)}
    assert [cells[student] for student in ("z1", "z2", "z3", "z5")] == expected and note in result.stderr


def test_no_late_penalty_option_is_rejected_for_moodle(tmp_path):
    course = grade_moodle_course(tmp_path)
    assert course.export(course.root / "book.csv", "--no-late-penalty").exit_code == 2


@pytest.mark.parametrize(("header", "word"), [(MOODLE_HEADER, "No"), (GERMAN, "Nein")])
def test_locked_moodle_row_is_listed_and_not_filled(tmp_path, header, word):
    course = grade_moodle_course(tmp_path, header)
    course.export(course.root / "book.csv")
    locked = (course.root / "book.csv").read_bytes().replace(b"Yes", word.encode(), 1)
    result = course.export(course.write("locked.csv", locked))
    assert result.stdout_bytes == locked and "s0@x.edu: Locked" in result.stderr
    assert not (course.results / "feedback-for-moodle.zip").exists()


def test_worksheet_older_than_the_last_export_is_reported(tmp_path):
    course = grade_moodle_course(tmp_path)
    first = course.export(course.root / "book.csv")
    assert "will skip" not in first.stderr
    assert "will skip the rows of s0@x.edu" in course.export(course.root / "book.csv").stderr
    downloaded = first.stdout_bytes.replace(b"Yes,-,-", b'Yes,-,"Monday, 8 March 2027, 9:00 AM"', 1)
    assert "will skip" not in course.export(course.write("new.csv", downloaded)).stderr
    assert "will skip" in course.export(course.root / "book.csv").stderr


@pytest.mark.parametrize(
    "comment", ["Try [2, 3] next time", "Use (0, 1] here", "Use [0, 1) here", "a ] b [ c"]
)
def test_brackets_in_a_comment_leave_no_remainder_in_the_next_export(tmp_path, comment):
    course = grade_moodle_course(tmp_path)
    course.write_overrides(f'student,exercise,score,comment\ns0@x.edu,q2,1,"{comment}"\n')
    course.grade(course.root / "download.zip", "--roster", course.root / "book.csv")
    first = course.export(course.root / "book.csv").stdout_bytes
    decoded = html.unescape(first.decode())  # As Moodle returns it.
    assert course.export(course.write("again.csv", decoded)).stdout_bytes == first
