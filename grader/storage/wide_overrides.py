"""The wide layout of the overrides: a row for each script, and a column for each exercise."""

import re
from collections.abc import Callable, Mapping
from fractions import Fraction
from itertools import takewhile
from typing import Self

from grader.api import Unreadable, quote_input, show_number, suggest_spelling
from grader.storage.csv_files import CsvFile, CsvRow, normalize_heading
from grader.storage.override_rows import CELL_NAMES, OverrideRow, is_long_header, label_cells
from grader.storage.override_scores import is_excusal, parse_score
from grader.storage.student_ids import normalize_student_id

_TOTAL_HEADINGS = ("total", "sum", "score", "summe", "gesamt")
_SUMMARY_LABELS = ("total", "average", "mean", "median", "maximum", "points", "summe", "durchschnitt")
"""In the column `student`, these mark a row of the spreadsheet's own figures."""
_INFORMATIVE_HEADING = re.compile(
    r"(student )?(id|number|no\.?|#)|seat|room|group|tutorial|marker|grade|percent(age)?|%|notes?|max score"
)
"""Other columns are ignored only if they hold no number, which may be a mark under a mistyped id."""
_HEADING_WITH_MAXIMUM = re.compile(r"(.+?)\s*[(\[/]\D*\d.*", re.DOTALL)
_NUMBER = re.compile(r"[\d.,/ ]*\d")
_TOTAL_TOLERANCE = Fraction(1, 100)


class WideTable:
    """Converts the rows of `table` to the long layout. The constructor may raise `InputFileError`."""

    def __init__(
        self, table: CsvFile, max_scores: Mapping[str, Fraction], id_by_column: Mapping[int, str | None]
    ) -> None:
        self._table, self._max_scores = table, max_scores
        self._column_by_id: dict[str, int] = {}
        self._column_by_name: dict[str, int] = {}
        rows = list(table.iter_rows())
        wide_rows, student_column = (
            list(takewhile(lambda row: not is_long_header(row), rows)),
            table.find_column("student"),
        )
        self.script_rows = [
            row for row in wide_rows if normalize_heading(row.get_cell(student_column)) not in _SUMMARY_LABELS
        ]
        self.appended_rows = list(label_cells((), rows[len(wide_rows) :]))
        self._earlier_values: dict[tuple[str, str], tuple[Fraction | None, int]] = {}
        for column, heading in enumerate(table.header.cells):
            name = normalize_heading(_strip_maximum(heading)).replace(" ", "_")
            name = "total" if name in _TOTAL_HEADINGS else name
            if column in id_by_column:
                if exercise_id := id_by_column[column]:  # The marks of a withdrawn exercise are ignored.
                    self._add_column(self._column_by_id, exercise_id, column)
            elif name in ("student", "version", "total", "comment"):
                self._add_column(self._column_by_name, name, column)
            else:
                self._check_ignored_column(column)
        self._withdrawn_columns = [column for column, exercise_id in id_by_column.items() if not exercise_id]

    @classmethod
    def detect(
        cls, table: CsvFile, max_scores: Mapping[str, Fraction], resolve_id: Callable[[str], str | None]
    ) -> Self | None:
        """Return None if `table` has the long layout. See `Sheet.resolve_exercise_id` for `resolve_id`."""
        id_by_column = {}
        for column, heading in enumerate(table.headings):
            text = table.header.get_cell(column)
            for name in () if heading == "student" else (_strip_maximum(text), text):
                if (exercise_id := resolve_id(name)) is None or exercise_id in max_scores:
                    id_by_column[column] = exercise_id
        is_wide = "exercise" not in table.headings and (
            "version" in table.headings
            or any(table.headings[column] not in CELL_NAMES for column in id_by_column)
        )
        return cls(table, max_scores, id_by_column) if is_wide else None

    def convert_row(self, row: CsvRow) -> list[OverrideRow]:
        """Return a row for the version, for each mark and for the comment. Raise `Unreadable`."""
        cells = {name: row.get_cell(column) for name, column in self._column_by_name.items()}
        marks = {key: text for key, column in self._column_by_id.items() if (text := row.get_cell(column))}
        version, total, comment = (cells.get(name, "") for name in ("version", "total", "comment"))
        self._check_commas(row, comment)
        changes = [{"version": version}]
        if any(map(is_excusal, (version, total, *marks.values()))):
            if not all(map(is_excusal, marks.values())) and not is_excusal(total):
                raise Unreadable("Only a whole sheet can be excused. Write `EX` in a row that has no marks.")
            changes = [{"score": "EX"}]
        elif marks:
            changes += [{"exercise": exercise_id, "score": text} for exercise_id, text in marks.items()]
            self._check_total(row, marks, total)
        # A spreadsheet's formula gives 0 as the total of a script that is not marked.
        elif total and (not self._column_by_id or self._parse_cell("total", total)):
            changes.append({"score": total})
        self._check_earlier_rows(row, cells["student"], changes)
        empty_cells = dict.fromkeys(CELL_NAMES, "") | {"student": cells["student"]}
        return [
            OverrideRow(row.line, empty_cells | change, is_too_wide=False)
            for change in (*changes, {"comment": comment})
        ]

    def _add_column(self, columns: dict[str, int], name: str, column: int) -> None:
        if columns.setdefault(name, column) != column:
            message = f"Two columns are for {quote_input(name)}. Keep one."
            raise self._table.make_error(self._table.header.line, message)

    def _check_ignored_column(self, column: int) -> None:
        heading, name = self._table.header.get_cell(column), self._table.headings[column]
        filled_rows = [row for row in self.script_rows if row.get_cell(column)]
        if filled_rows and name in ("due", "submitted", "file"):
            message = f"The column `{name}` needs the layout with the columns `exercise` and `score`."
            raise self._table.make_error(self._table.header.line, message)
        row = next((row for row in filled_rows if _NUMBER.fullmatch(row.get_cell(column))), None)
        if row is None or _INFORMATIVE_HEADING.fullmatch(name):
            return
        if not heading:
            raise self._table.make_error(row.line, f"Column {column + 1} has a number, but no heading.")
        message = (
            f"The column {quote_input(heading)} has a number on line {row.line}, but is not an exercise of "
            f"this sheet. {suggest_spelling(heading, self._max_scores)} "
            "If it holds no marks, remove it or call it `notes`."
        )
        raise self._table.make_error(self._table.header.line, message)

    def _check_commas(self, row: CsvRow, comment: str) -> None:
        """Detect an unquoted decimal comma, which moves the later marks one column to the right."""
        extra_cells = row.cells[len(self._table.headings) :]
        may_have_split = self._table.delimiter == "," and not re.search(r"\d\.\d", ",".join(row.cells))
        if any(map(str.strip, extra_cells)) or (may_have_split and (extra_cells or comment.isdigit())):
            raise Unreadable(
                "This row has more cells than the header has marks. "
                "Write decimals with a point, and put text with a comma in quotes."
            )

    def _check_total(self, row: CsvRow, marks: Mapping[str, str], text: str) -> None:
        if not text or any(map(row.get_cell, self._withdrawn_columns)):
            return
        expected = sum(map(self._parse_cell, marks, marks.values(), strict=True), Fraction(0))
        if abs(self._parse_cell("total", text) - expected) > _TOTAL_TOLERANCE:
            raise Unreadable(
                f"The total is {quote_input(text)}, but the marks add up to {show_number(expected)}."
            )

    def _check_earlier_rows(self, row: CsvRow, student: str, changes: list[dict[str, str]]) -> None:
        """Two markers may each fill a row. Two different marks are more likely a mistyped student id."""
        scores = {change.get("exercise", "total"): change["score"] for change in changes if "score" in change}
        key = normalize_student_id(student)
        values = {
            name: None if is_excusal(text) else self._parse_cell(name, text) for name, text in scores.items()
        }
        if scores:
            # An excusal or a total also contradicts the marks of exercises.
            values.setdefault("total", Fraction(-1))
        for name, value in values.items() if student else ():
            earlier_value, line = self._earlier_values.setdefault((key, name), (value, row.line))
            if earlier_value != value:
                raise Unreadable(
                    f"{quote_input(student)} is also on line {line}, with another {quote_input(name)}."
                )

    def _parse_cell(self, name: str, text: str) -> Fraction:
        max_score = self._max_scores.get(name, sum(self._max_scores.values(), Fraction(0)))
        try:
            return parse_score(text, max_score)[0]
        except Unreadable as error:
            raise Unreadable(f"In the column {quote_input(name)}: {error}") from None


def _strip_maximum(heading: str) -> str:
    """Return `heading` without the points that follow it.

    >>> [_strip_maximum(text) for text in ("q1 (5 points)", "q1 /5", "Total [20]", "q1")]
    ['q1', 'q1', 'Total', 'q1']
    """
    match = _HEADING_WITH_MAXIMUM.fullmatch(heading)
    return match[1] if match else heading
