"""The wide layout of the overrides, as markers save it."""

from fractions import Fraction

import openpyxl
import pytest

from grader.storage.errors import InputFileError
from grader.storage.overrides import OverridesContext, read_overrides

CONTEXT = OverridesContext(
    {"q1": Fraction(2), "q2": Fraction(5)},
    lambda name: {"q1": "q1", "q2": "q2", "old": "q2", "gone": None}.get(name.casefold(), name),
    None,
    ["A", "B"],
)
EXPECTED = ("B", {"q1": 2, "q2": Fraction(9, 2)})


def read_text(directory, text):
    path = directory / "exam.overrides.csv"
    path.write_text(text, encoding="utf-8")
    return read_overrides(path, CONTEXT)


def get_marks(overrides, student="z1"):
    assert not overrides.errors
    entry = overrides.get_for_student(student)
    return entry.version, {mark.exercise_id: mark.score for mark in entry.marks if mark.score is not None}


@pytest.mark.parametrize(
    "text",
    [
        "student,version,q1,q2\nz1,B,2,4.5\n",
        "\ufeffStudent;Version;Q1;Q2\r\nZ1;b;2,0;4,5\r\n;;;\r\n",
        'student,version,q1,q2\nz1,Version b,2,"4,5"\n',
        "student\tq2\tq1\tversion\nz1\t9/2\t2/2\tB\n",
        "student,version,q1,q2\nz1,B,2,4.5,\n",
        "student,version,q1,q2\nz1,B,2,4.5\nTotal,,20,45\n",
        "Marks\n\nstudent,name,seat,version,q1 (2),q2 /5,Total [7],%\nz1,Ada,14,B,2,4.5,6.5,93\n",
        "student,version,q1,old,gone,total\nz1,B,2,4.5,1,7.5\n",
        "student,version,q1,q2\nz1,B,2,\nz1,,,4.5\n",
        "student,version,q1,q2\nz1,B,2,4.5\nz1,b,2.0,4.5\n",
        "student,version,q1,q2,comment\nz1,B,2,4.5,Well done\n",
        "student,version,q1,q2\nz1,B,2,\nstudent,exercise,score\nz1,q2,4.5\n",
        "student,exercise,score,version\nz1,q1,2,b\nz1,q2,4.5,\n",
    ],
)
def test_saved_forms_give_the_same_marks(tmp_path, text):
    assert get_marks(read_text(tmp_path, text)) == EXPECTED


def test_workbook_gives_the_same_marks(tmp_path):
    workbook = openpyxl.Workbook()
    for row in (["student", "version", "q1", "q2", "total"], [1234567, "b", 2.0, 4.5, 6.5]):
        workbook.active.append(row)
    workbook.save(tmp_path / "exam.overrides.xlsx")
    assert get_marks(read_overrides(tmp_path / "exam.overrides.xlsx", CONTEXT), "1234567") == EXPECTED


def test_blank_cell_gives_no_mark_and_zero_does(tmp_path):
    assert get_marks(read_text(tmp_path, "student,version,q1,q2,total\nz1,A,0,,0\n")) == ("A", {"q1": 0})


def test_total_alone_counts_unless_it_is_the_sum_of_blank_cells(tmp_path):
    overrides = read_text(tmp_path, "student,q1,q2,total\nz1,,,0\nz2,,,6\n")
    assert list(overrides.by_student) == ["z2"]
    assert get_marks(overrides, "z2") == (None, {"": 6})


@pytest.mark.parametrize("cells", ["EX,,,", ",ex,,", "A,EX,EX,0", ",,,Excused", "A,1,1,EX"])
def test_ex_excuses_the_student(tmp_path, cells):
    overrides = read_text(tmp_path, f"student,version,q1,q2,total\nz1,{cells}\n")
    assert overrides.get_for_student("z1").is_excused
    assert get_marks(overrides)[1] == {}


@pytest.mark.parametrize(
    ("rows", "line", "named"),
    [
        ("z1,E,2,4,", 2, "`E`"),
        ("z1,A,3,4,", 2, "`q1`"),
        ("z1,A,two,4,", 2, "`q1`"),
        ("z1,A,-,4,", 2, "`q1`"),
        ("z1,A,2,4,7", 2, "add up to 6"),
        ("z1,A,2,4,5,6,5", 2, "decimals"),
        ("z1,A,1,5,,", 2, "decimals"),
        ("z1,A,EX,4,", 2, "whole sheet"),
        (",A,2,4,", 2, "no student"),
        ("z1,A,2,4,\nZ1,A,2,3,", 3, "line 2"),
        ("z1,A,2,4,\nz1,,,,EX", 3, "line 2"),
        ("z1,A,2,4,\nz1,,,,3", 3, "line 2"),
        ("z1,A,2,,\nz1,B,,4,", 3, "version A"),
    ],
)
def test_invalid_row_is_reported_at_its_line(tmp_path, rows, line, named):
    error = read_text(tmp_path, f"student,version,q1,q2,total\n{rows}\n").errors[0]
    assert error.line == line
    assert named in error.message


def test_decimal_comma_that_reaches_the_comment_is_reported(tmp_path):
    overrides = read_text(tmp_path, "student,q1,q2,comment\nz1,2,4,5\n")
    assert [error.line for error in overrides.errors] == [2]
    assert not overrides.by_student


@pytest.mark.parametrize(
    ("header", "named"),
    [
        ("q1,q3", "`q3`"),
        ("q1,Q1", "Two columns"),
        ("q2,old", "Two columns"),
        ("q1,", "no heading"),
        ("q1,due", "`due`"),
    ],
)
def test_column_whose_numbers_would_be_lost_is_refused(tmp_path, header, named):
    with pytest.raises(InputFileError, match=named):
        read_text(tmp_path, f"student,version,{header}\nz1,A,1,2\n")
