"""The staff file, and the roster's groups."""

import pytest

from grader.storage.errors import InputFileError
from grader.storage.staff import read_groups, read_staff

GROUPS = ["T1", "T2", "Mon, 10:00", "Mon, 12:00"]


def read_text(tmp_path, text, groups=GROUPS):
    (tmp_path / "staff.csv").write_text(text, "utf-8")
    return read_staff(tmp_path / "staff.csv", groups)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("id,groups\na,T1; T2", {"T1", "T2"}),
        ('Email,Group\na@example.edu,"t1, t2"', {"T1", "T2"}),
        ("name;tutorial\nA;T1\nA;T2", {"T1", "T2"}),
        ('id,groups\na,"Mon, 10:00; T1"', {"Mon, 10:00", "T1"}),
        ("id,groups\na,All", None),
        ("id,groups\na,*\na,T1", None),
    ],
)
def test_groups_are_read_in_the_rosters_spelling(tmp_path, text, expected):
    [member], warnings = read_text(tmp_path, text)
    assert (member.groups, warnings) == (expected, [])


def test_group_called_all_does_not_open_the_class(tmp_path):
    [member], _ = read_text(tmp_path, "id,groups\na,all", ["All", "T1"])
    assert member.groups == {"All"}


def test_group_without_students_gets_a_warning_with_its_line(tmp_path):
    [member], [warning] = read_text(tmp_path, "id,groups\na,T3")
    assert member.groups == {"T3"}
    assert "staff.csv:2" in warning


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("id,name\na,A", 1),
        ("id,groups\na,", 2),
        ("id,groups\n,T1", 2),
        ("id,groups\na,T1,T2", 2),
        ("id,groups,role\na,T1,admin", 2),
        ("id,groups,role\na,T1,tutor\nA,T2,instructor", 3),
    ],
)
def test_faulty_file_is_refused_with_its_line(tmp_path, text, line):
    with pytest.raises(InputFileError) as error:
        read_text(tmp_path, text)
    assert [finding.line for finding in error.value.findings] == [line]


def test_roster_groups_come_from_the_named_column(tmp_path):
    path = tmp_path / "roster.csv"
    path.write_text('id,group,lab\nA,T1,x\nb,t1; T2,y\nc,"Mon, 10:00",\n')
    assert read_groups(path, None, None) == {"a": ("T1",), "b": ("T1", "T2"), "c": ("Mon, 10:00",)}
    assert read_groups(path, None, "Lab") == {"a": ("x",), "b": ("y",), "c": ()}
    with pytest.raises(InputFileError):
        read_groups(path, None, "labs")


def test_roster_with_a_repeated_group_column_has_the_groups_of_both(tmp_path):
    (tmp_path / "roster.csv").write_text("id,group,group\na,T1,T2\n")
    assert read_groups(tmp_path / "roster.csv", None, None) == {"a": ("T1", "T2")}
