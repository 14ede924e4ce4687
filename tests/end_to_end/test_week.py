"""An instructor's week with 400 made-up students, each with their own problem."""

import re
import shutil
import zipfile

import pytest

from grader import load_sheet
from grader.render.template import render_solutions
from tests.support.course import (
    CANVAS_HEADER,
    DEADLINE,
    MOODLE_HEADER,
    CourseFixture,
    invoke_cli,
    parse_csv_rows,
    snapshot_directory,
)

SHEET = f"""\
id: week9
title: Week 9
student_id: ID number
{DEADLINE}
exercises:
  - {{id: own, kind: perceptron/weights, points: 4, generate: {{}}}}
  - {{id: gate, kind: perceptron/weights, points: 3, given: {{formula: A or B}}}}
  - {{id: why, kind: manual, points: 3}}
"""
ZEROS, NAMESAKE, ACCENTS, LATE, AGAIN, PDF, FRIEND, MISSING, BY_EMAIL = range(9)
IDS = ["0007", *(f"z{number:03}" for number in range(1, 400))]
NAMES = [
    "Wei Li",
    "Wei Li",
    "Zoë Ó Sé",
    *(f"Madeup Student {'abcdefghij'[index % 10]}" for index in range(397)),
]


class Canvas:
    column, heading = "Week 9 (77)", "SIS User ID"

    def build_gradebook(self):
        rows = [
            [name, 5000 + index, IDS[index], f"login{index}", "A", "7.00", ""]
            for index, name in enumerate(NAMES)
        ]
        points = ["    Points Possible", "", "", "", "", "10.00", "20.00"]
        return [[*CANVAS_HEADER, "Week 8 (70)", self.column], points, *rows]

    def make_filename(self, index, file, attempt=0):
        sortable = NAMES[index].lower().replace(" ", "") + ("_LATE" if index == LATE else "")
        return f"{sortable}_{5000 + index}_{90000 + 1000 * attempt + index}_{file}"


class Moodle:
    column, heading = "Grade", "ID number"

    def build_gradebook(self):
        rows = [[*MOODLE_HEADER[:2], self.heading, *MOODLE_HEADER[2:]]]
        for index, name in enumerate(NAMES):
            time = "Saturday, 6 March 2027, 9:00 AM" if index == LATE else "Friday, 5 March 2027, 4:59 PM"
            status = "Submitted for grading - 16 hours late" if index == LATE else "Submitted for grading"
            cells = [f"s{index}@example.edu", status, "", "20.00", "Yes", time, "-", ""]
            rows.append([f"Participant {800 - index}", name, IDS[index], *cells])
        return rows

    def make_filename(self, index, file, attempt=0):
        return f"{NAMES[index]}_{800 - index}_assignsubmission_file_/{file}"


def build_answer_file(course, sheet, index):
    """Return answers with a wrong `own` for an odd `index`, and with AND for `gate`."""
    template = (course.root / "handout" / IDS[index] / "week9-answers.yaml").read_text(encoding="utf-8")
    header = "".join(re.findall(r"(?m)^(?:sheet|student|variant):.*\n", template))
    own = re.search(r"(?m)^own:.*\n(?: .*\n)+", render_solutions(sheet, sheet.get_instance(IDS[index])))[0]
    own = re.sub(r"(bias|threshold):.*", r"\1: 1000", own) if index % 2 else own
    return f"{header}{own}gate: {{weights: [1, 1], bias: -1.5}}\nwhy: One line cannot part them.\n"


@pytest.mark.parametrize("lms", [Canvas(), Moodle()], ids=["canvas", "moodle"])
def test_week_from_handout_to_export_gives_expected_grades(tmp_path, lms):
    course = CourseFixture(tmp_path, sheet=SHEET.replace("ID number", lms.heading))
    gradebook = course.write_csv("gradebook.csv", lms.build_gradebook())
    assert (
        invoke_cli("handout", course.sheet, "-o", course.root / "handout", "--roster", gradebook).exit_code
        == 0
    )

    sheet = load_sheet(course.sheet)
    files = [build_answer_file(course, sheet, index) for index in range(400)]
    submissions = dict(enumerate(files)) | {AGAIN: "gate: unfinished\n", FRIEND: files[FRIEND + 10]}
    download = {
        lms.make_filename(index, "answers.yaml"): content
        for index, content in submissions.items()
        if index not in (PDF, MISSING, BY_EMAIL)
    }
    download |= {lms.make_filename(PDF, "scan.pdf"): b"%PDF-1.7", "__MACOSX/._x": "x"}
    sources = (
        course.write_zip(download),
        course.write_zip({lms.make_filename(AGAIN, "answers-1.yaml", 1): files[AGAIN]}, "second.zip"),
        course.write_directory({f"{IDS[BY_EMAIL]}.yaml": files[BY_EMAIL]}),
    )
    arguments = *sources, "--roster", gradebook
    assert course.grade(*arguments, "--no-pages").exit_code == 1
    assert set(course.scores.values()) == {None} and list(course.scores) == IDS
    assert course.grades[IDS[MISSING]]["status"] == "missing"
    assert (course.list_finding_codes(IDS[PDF]), course.list_finding_codes(IDS[FRIEND])[0]) == (
        ["not-text"],
        "other-variant",
    )
    # Canvas gives no time for the late file, and Moodle no order for the two downloads.
    reviewed_students = [IDS[LATE if isinstance(lms, Canvas) else AGAIN], IDS[PDF], IDS[FRIEND]]
    assert [row["student"] for row in course.to_mark if not row["exercise"]] == reviewed_students

    manual_marks = {
        IDS[LATE]: {"submitted": "2027-03-06 09:00 +11:00"},
        IDS[PDF]: {"score": "6"},
        IDS[AGAIN]: {"comment": "Resubmitted."},
    }
    course.fill_to_mark(
        lambda row: (
            {"score": "2", "comment": "Which line?"} if row["exercise"] else manual_marks.get(row["student"])
        )
    )
    assert "Marks changed for 398" in course.grade(*arguments, "--no-pages").stdout

    course.write("week9.yaml", course.sheet.read_text().replace("A or B", "A and B"))
    stdout = course.grade(*arguments, "--jobs", 2).stdout
    assert "Marks changed for 397" in stdout
    assert "0007: 6 / 10 → 9 / 10 (gate 0 → 3:" in stdout
    expected = [5 if index % 2 else 9 for index in range(400)]
    expected[LATE], expected[PDF], expected[FRIEND], expected[MISSING] = 4, 6, None, None
    assert list(course.scores.values()) == expected
    assert all(text in course.read(f"feedback/{IDS[ACCENTS]}.html") for text in ("Zoë Ó Sé", "Which line?"))

    parallel_results = snapshot_directory(course.results)
    shutil.rmtree(course.results)
    course.grade(*arguments, "--jobs", 1)
    assert snapshot_directory(course.results) == parallel_results

    result = course.export(gradebook)
    before, after = (
        {row[lms.heading]: row for row in parse_csv_rows(data) if row[lms.heading]}
        for data in (gradebook.read_bytes(), result.stdout_bytes)
    )
    assert {student_id: row[lms.column] for student_id, row in after.items() if row[lms.column]} == {
        student_id: f"{2 * score}.00"
        for student_id, score in zip(IDS, expected, strict=True)
        if score is not None
    }
    ignored_columns = dict.fromkeys([lms.column, "Feedback comments", "Week 8 (70)"])
    assert all(
        row | ignored_columns == before[student_id] | ignored_columns for student_id, row in after.items()
    )
    assert "Week 8" not in result.stdout
    assert IDS[FRIEND] in result.stderr and IDS[MISSING] in result.stderr
    if isinstance(lms, Moodle):
        with zipfile.ZipFile(course.results / "feedback-for-moodle.zip") as archive:
            assert len(archive.namelist()) == 398
            assert b"(z001)" in archive.read("Wei Li_799_assignsubmission_file_feedback.html")
