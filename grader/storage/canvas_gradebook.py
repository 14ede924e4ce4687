"""The layout of the gradebook that Canvas exports. Canvas does not translate its headings."""

import re

from grader.storage.csv_files import CsvFile, CsvRow

_IDENTITY_HEADINGS = ("id", "sis user id", "sis login id", "integration id", "root account", "section")
_TEST_STUDENT_LOGIN = re.compile(r"(?:[0-9a-f]{40})?")
"""Canvas gives the test student a SHA-1 digest as login."""


def count_name_columns(table: CsvFile) -> int:
    """Return the number of name columns, which is also the index of the column `ID`."""
    return 2 if table.headings[:2] in (["lastname", "firstname"], ["last name", "first name"]) else 1


def is_canvas_gradebook(table: CsvFile) -> bool:
    """Return True if `table` has the columns of a Canvas gradebook."""
    headings = table.headings[count_name_columns(table) :]
    return headings[:1] == ["id"] and any(re.search(r"\bsis\b|\(\d+\)$", heading) for heading in headings)


def list_identity_columns(table: CsvFile) -> list[int]:
    """Return the columns by which Canvas's importer identifies a student."""
    name_count = count_name_columns(table)
    return [
        column
        for column, heading in enumerate(table.headings)
        if column < name_count or heading in _IDENTITY_HEADINGS
    ]


def get_sortable_name(table: CsvFile, row: CsvRow) -> str:
    """Return the name in `row` as `Last, First`."""
    return ", ".join(filter(None, map(row.get_cell, range(count_name_columns(table)))))


def list_student_rows(table: CsvFile) -> list[CsvRow]:
    """Return the rows of real students, without `Points Possible` and the test student."""
    id_column = count_name_columns(table)
    rows = [row for row in table.iter_rows() if row.get_cell(id_column)]
    sis_column, login_column = table.find_column("sis user id"), table.find_column("sis login id")

    def has_test_login(row: CsvRow) -> bool:
        return not row.get_cell(sis_column) and bool(
            _TEST_STUDENT_LOGIN.fullmatch(row.get_cell(login_column))
        )

    # The test student is listed last, under a translated name. Some sites give everybody such a login.
    if rows and has_test_login(rows[-1]) and not all(map(has_test_login, rows)):
        rows.pop()
    return [row for row in rows if get_sortable_name(table, row) != "Student, Test"]
