import re
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.services.overrides import load_overrides
from grader.sheets.loading import load_sheet
from grader.storage.errors import InputFileError
from grader.storage.filenames import make_safe_filename
from grader.storage.roster import read_roster
from grader.storage.student_ids import normalize_student_id
from tests.support.course import CourseFixture, invoke_cli

CLEAN = "id,name\n007,Zoë Ray\nz2,Bo Li\n"
CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Week 9 (77)\n,,,,,Manual Posting\n"
    '    Points Possible,,,,,10.00\n"Ray, Zoë",11,0042,zray,A,\n"Student, Test",99,,9f8e,A,\n'
)
GERMAN_MOODLE = (
    "ID;Vollständiger Name;E-Mail-Adresse;Status;Bewertung;Bestwertung;Bewertung kann geändert werden\n"
    "Teilnehmer/in 31;Zoë Ray;zoe@example.edu;Abgegeben;;10,00;Ja\n"
)


def parse_roster(tmp_path, content, heading=None):
    path = tmp_path / "roster.csv"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_roster(path, heading)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("cp1252"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Class list, term 1\n\n" + CLEAN.replace(",", ";") + ";\n\n",
        "Student\n" + CLEAN,
        CLEAN.replace("id,name", " ID , Name").replace("z2,", '"z2", '),
        "name,Student\nZoë Ray,007\nBo Li,z2",
        "First name,Last name,id\nZoë,Ray,007\nBo,Li,z2\n",
        CLEAN + CLEAN,
    ],
)
def test_roster_is_independent_of_encoding_and_dialect(tmp_path, content):
    assert [(student.id, student.name) for student in parse_roster(tmp_path, content)] == [
        ("007", "Zoë Ray"),
        ("z2", "Bo Li"),
    ]


def test_tutorial_with_one_student_is_not_an_id_of_that_student(tmp_path):
    (path := tmp_path / "roster.csv").write_text("id,number,tutorial\nz1,17,1\nz2,18,2\nz3,19,2\n")
    assert read_roster(path)[0].aliases == ("17",)


def test_lms_exports_are_read_unmodified(tmp_path):
    [student] = parse_roster(tmp_path, CANVAS)
    assert (student.id, student.name, student.canvas_id) == ("zray", "Ray, Zoë", "11")
    assert parse_roster(tmp_path, CANVAS, "sis user id")[0].id == "0042"
    [student] = parse_roster(tmp_path, GERMAN_MOODLE)
    assert (student.id, student.name, student.moodle_id) == ("zoe@example.edu", "Zoë Ray", "31")
    blackboard = '"Last Name"\t"First Name"\t"Username"\t"Student ID"\n"Ray"\t"Zoë"\t"z_ray"\t"42"\n'
    assert parse_roster(tmp_path, blackboard.encode("utf-16"))[0].id == "z_ray"
    assert (
        parse_roster(tmp_path, "Name,SID,Email,Role\nZoë,42,z@example.edu,Student\n")[0].id == "z@example.edu"
    )


@pytest.mark.parametrize(
    "header",
    ["id,name,email,a,b,c,d", "zid,name,email,a,b,c,d,id", "identifier,name,id", "student,id,section"],
)
def test_plain_roster_is_not_detected_as_an_lms_export(tmp_path, header):
    cells = ["x@example.edu" if heading == "email" else "abc123" for heading in header.split(",")]
    assert parse_roster(tmp_path, f"{header}\n{','.join(cells)}\n")[0].id == "abc123"


@pytest.mark.parametrize(
    ("content", "line", "message"),
    [
        ("id,name\nz1,Ann\nZ1,Bo\n", 3, "also on line 2"),
        ('id,name\nz1,"Ann\nLee"\n,Bo\n', 4, "`Bo` has no id"),
        ('id,name\nz1,"Ann\nz2,Bo\n', 2, "quotation marks"),
        ("z1\nz2\n", 1, "No line is a header"),
        ("id,name\n", 1, "no student"),
        ("id,id\n1,2\n", 1, "Two columns"),
        ("id\n1.23457E+11\n", 2, "rounded"),
        ("id\nzoë\n".encode("utf-16-le"), 1, "UTF-8"),
        (b"PK\x03\x04...", None, "workbook"),
    ],
)
def test_invalid_roster_is_rejected_with_its_line(tmp_path, content, line, message):
    with pytest.raises(InputFileError, match=message) as error:
        parse_roster(tmp_path, content)
    assert error.value.findings[0].line == line


def test_validate_checks_a_variant_for_each_roster_student(tmp_path):
    course = CourseFixture(
        tmp_path, sheet="id: week9\nexercises: [{id: q, kind: perceptron/weights, generate: {}}]"
    )
    assert (
        "variants solved: 2"
        in invoke_cli("validate", course.sheet, "--roster", course.write("r.csv", CLEAN)).stdout
    )


@given(st.text(min_size=1) | st.text("./\\aA~ :", min_size=1), st.text("./\\aA~ :", min_size=1))
def test_filenames_are_safe_and_distinct(first, second):
    name = make_safe_filename(first)
    assert re.fullmatch(r"\w[\w@+.~-]*", name) and not name.endswith(".") and len(name.encode()) < 250
    macos_names = {
        unicodedata.normalize("NFD", make_safe_filename(student_id).casefold())
        for student_id in (first, second)
    }
    assert len(macos_names) == 2 or normalize_student_id(first) == normalize_student_id(second)


def test_reserved_windows_filenames_are_escaped():
    assert all("~" in make_safe_filename(student_id) for student_id in ("con", "NUL", "com1.x", "a."))


OVERRIDES = "student,exercise,score,comment,due\nz1,q2,1.5,Good,\nz2,,,,2027-03-06 17:00 +11:00\n"


@given(
    st.sampled_from([CLEAN, CANVAS, GERMAN_MOODLE, OVERRIDES]),
    st.lists(
        st.tuples(st.integers(0, 200), st.integers(0, 9), st.text('",;\t\n\r\0\ufeffé1/e@ ', max_size=3))
    ),
)
def test_mutated_table_is_read_or_rejected(tmp_path_factory, text, edits):
    course = CourseFixture(tmp_path_factory.getbasetemp() / "mutated")
    for start, length, insertion in edits:
        text = text[:start] + insertion + text[start + length :]
    path = course.write_overrides(text)
    for read in (lambda: read_roster(path), lambda: load_overrides(load_sheet(course.sheet))):
        try:
            read()
        except InputFileError as error:
            assert error.path == path and error.findings[0].message
