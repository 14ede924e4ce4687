"""Tables as spreadsheets save them: rosters, overrides and gradebooks, as CSV or as workbooks."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice, pairwise
from pathlib import Path
from unicodedata import normalize

from msgspec import Struct

from grader.api import Finding, Unreadable, listing, quote_input
from grader.parsing.yaml_text.normalization import MIB, decode_text
from grader.storage.errors import InputFileError
from grader.storage.files import read_at_most
lazy from grader.storage.workbooks import convert_worksheets

MAX_TABLE_BYTES = 64 * MIB
_DELIMITERS = ",;\t|"
_MAX_HEADER_ROW = 30
_FORMULA_PREFIXES = ("=", "+", "-", "@", "\t", "\r")
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_BYTE_ORDER_MARKS = (b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff")

type IsHeader = Callable[[list[str], list[str]], bool]
"""Says whether a row is the header, given its normalized headings and the cells of the next row."""


class CsvRow(Struct, frozen=True):
    """`cells` are as they are in the file."""

    line: int
    cells: list[str]

    def get_cell(self, column: int | None) -> str:
        """Return a cell's text, without outer whitespace or the apostrophe of `escape_formula`."""
        if column is None or column >= len(self.cells):
            return ""
        text = self.cells[column].strip().strip("\u200b\ufeff")
        return text[1:] if text.startswith("'") and text.startswith(_FORMULA_PREFIXES, 1) else text


class CsvFile:
    """The table below `header`. `bom` says whether text written for it needs a byte order mark."""

    def __init__(self, path: Path, text: str, delimiter: str, header: CsvRow, *, bom: bool) -> None:
        self.path, self.text, self.delimiter, self.header, self.bom = path, text, delimiter, header, bom
        self.headings = [normalize_heading(cell) for cell in header.cells]

    def iter_rows(self) -> Iterator[CsvRow]:
        """Yield the rows below the header, except empty ones and the fence of pasted Markdown."""
        for row in self._iter_all_rows():
            if row.line > self.header.line and "".join(row.cells).strip() not in ("", "```"):
                yield row

    def find_column(self, *names: str) -> int | None:
        """Return the index of the column whose heading is the first of `names` that the table has."""
        for name in map(normalize_heading, names):
            if self.headings.count(name) > 1:
                message = f"Two columns have the heading {quote_input(name)}. Keep one."
                raise self.make_error(self.header.line, message)
            if name in self.headings:
                return self.headings.index(name)
        return None

    def make_error(self, line: int | None, message: str) -> InputFileError:
        """Return an error at that `line` of the file."""
        return _make_error(self.path, line, message)

    def with_cells(self, changes: Mapping[int, Mapping[int, str]]) -> bytes:
        """Return the file in UTF-8, unchanged except for the cells in `changes`, by line and column."""
        lines = list(io.StringIO(self.text, newline=""))
        start_lines = [row.line for row in self._iter_all_rows()] + [len(lines) + 1]
        sources = []
        for start, end in pairwise(start_lines):
            source = "".join(lines[start - 1 : end - 1])
            sources.append(self._replace_cells(source, changes[start]) if start in changes else source)
        return "".join(sources).encode("utf-8-sig" if self.bom else "utf-8")

    def _replace_cells(self, source: str, text_by_column: Mapping[int, str]) -> str:
        # Writing the whole row again would change the other cells' quotation marks and spaces.
        row, delimiter = source.rstrip("\r\n"), self.delimiter
        cells = re.findall(f'((?: *(?:"[^"]*")+)?[^{delimiter}]*)[{delimiter}]', row + delimiter)
        cells += [""] * (max(text_by_column) + 1 - len(cells))
        for column, text in text_by_column.items():
            cells[column] = format_csv_line([text], delimiter).removesuffix("\r\n")
        return delimiter.join(cells) + source[len(row) :]

    def _iter_all_rows(self) -> Iterator[CsvRow]:
        try:
            yield from _parse_rows(self.text, self.delimiter, strict=True)
        except csv.Error as error:
            cause, line = error.args
            message = f"This row cannot be read as CSV ({cause}). Check that its quotation marks are paired."
            raise self.make_error(line, message) from None


def read_csv_file(path: Path, is_header: IsHeader, expected_header: str) -> CsvFile:
    """Find the header, and by it the delimiter or the worksheet. Errors show `expected_header`."""
    try:
        data = read_at_most(path, MAX_TABLE_BYTES)
    except OSError as error:
        raise _make_error(path, None, f"Cannot be opened: {error.strerror}.") from None
    try:
        texts = _decode_tables(path, data)
    except Unreadable as error:
        raise _make_error(path, error.finding.line, error.finding.message) from None
    bom = data.startswith((*_BYTE_ORDER_MARKS, *_WORKBOOK_SIGNATURES))
    tables = {}
    for name, text in texts.items():
        headers = [(row, sign) for sign in _DELIMITERS for row in _find_headers(text[:MIB], sign, is_header)]
        if headers:
            header, delimiter = min(headers, key=lambda candidate: _rank_header(candidate[0]))
            tables[name] = CsvFile(path, text, delimiter, header, bom=bom)
    if not tables:
        raise _make_error(path, 1, f"No line is a header with {expected_header}.")
    if len(tables) > 1:
        names = listing(map(quote_input, tables))
        raise _make_error(path, None, f"The worksheets {names} each have {expected_header}. Keep one.")
    return next(iter(tables.values()))


def _decode_tables(path: Path, data: bytes) -> dict[str, str]:
    if len(data) > MAX_TABLE_BYTES:
        raise Unreadable(f"The file is past the limit of {MAX_TABLE_BYTES // MIB} MiB.")
    if data.startswith(b"%PDF"):
        raise Unreadable("This is a PDF. Save the table as .xlsx or CSV.")
    if data.startswith(_WORKBOOK_SIGNATURES):
        return convert_worksheets(data)
    text = decode_text(data)
    if "\0" in text:
        message = "This line has a null character, as in UTF-16 without a BOM. Save the file as “CSV UTF-8”."
        raise Unreadable(message, line=1 + text.count("\n", 0, text.index("\0")))
    return {path.name: text}


def _rank_header(header: CsvRow) -> tuple[bool, int, int]:
    """Prefer the first header in its widest reading, but not a title of one word that looks like one."""
    return sum(map(bool, header.cells)) < 2, header.line, -len(header.cells)


def _find_headers(text: str, delimiter: str, is_header: IsHeader) -> list[CsvRow]:
    rows: list[CsvRow] = []
    with suppress(csv.Error):
        rows.extend(
            row for row in islice(_parse_rows(text, delimiter), _MAX_HEADER_ROW) if "".join(row.cells).strip()
        )
    return [
        row
        for row, next_row in pairwise([*rows, CsvRow(0, [])])
        if is_header([normalize_heading(cell) for cell in row.cells], next_row.cells)
    ]


def _parse_rows(text: str, delimiter: str, *, strict: bool = False) -> Iterator[CsvRow]:
    """Yield all rows. A `csv.Error` has the arguments cause and line."""
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=strict
    )
    line = 1
    try:
        for cells in reader:
            yield CsvRow(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        raise csv.Error(str(error), line) from None


def _make_error(path: Path, line: int | None, message: str) -> InputFileError:
    return InputFileError(path, [Finding("table", message, line=line)])


def normalize_heading(heading: str) -> str:
    """Return `heading` without differences of case, spacing and underscores.

    >>> normalize_heading(" Answer_Hash: ")
    'answer hash'
    """
    words = re.sub("[_\u200b\ufeff]", " ", normalize("NFKC", heading)).split()
    return " ".join(words).casefold().rstrip(":")


def escape_formula(cell: str) -> str:
    """Return `cell` so that a spreadsheet takes it for text.

    >>> escape_formula("=1+1"), escape_formula("z1")
    ("'=1+1", 'z1')
    """
    is_formula = cell.startswith(_FORMULA_PREFIXES) or cell.lstrip().startswith(_FORMULA_PREFIXES)
    return f"'{cell}" if is_formula else cell


def format_csv_line(cells: Sequence[object], delimiter: str = ",") -> str:
    """Return one row of CSV, with its line ending."""
    line = io.StringIO()
    csv.writer(line, delimiter=delimiter).writerow(cells)
    return line.getvalue()
