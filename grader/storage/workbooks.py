"""Converts the worksheets of a workbook to CSV text, so that one parser reads both."""

import csv
import io
from collections.abc import Iterator
from datetime import datetime
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from grader.api import Unreadable

_MAX_UNPACKED_BYTES = 256 * 1024 * 1024
_MAX_CELLS = 10_000_000


def convert_worksheets(data: bytes) -> dict[str, str]:
    """Return the CSV text of each visible worksheet by its name, or raise `Unreadable`."""
    try:
        if data.startswith(b"PK") and _get_unpacked_size(data) > _MAX_UNPACKED_BYTES:
            raise Unreadable(f"Unpacked, the workbook is past the limit of {_MAX_UNPACKED_BYTES >> 20} MiB.")
        return dict(_convert_workbook(CalamineWorkbook.from_filelike(io.BytesIO(data))))
    except CalamineError, BadZipFile, NotImplementedError, ValueError:
        message = "This is no workbook, or it is damaged or has a password. Save the table as .xlsx or CSV."
        raise Unreadable(message) from None


def _get_unpacked_size(data: bytes) -> int:
    return sum(member.file_size for member in ZipFile(io.BytesIO(data)).infolist())


def _convert_workbook(workbook: CalamineWorkbook) -> Iterator[tuple[str, str]]:
    for metadata in workbook.sheets_metadata:
        if metadata.visible == SheetVisibleEnum.Visible:
            worksheet = workbook.get_sheet_by_name(metadata.name, load_merged_cells=False)
            if worksheet.end and (worksheet.end[0] + 1) * (worksheet.end[1] + 1) > _MAX_CELLS:
                raise Unreadable(
                    f"The worksheet `{metadata.name}` is past the limit of {_MAX_CELLS:,} cells."
                )
            # An error such as #N/A must not pass for an empty cell.
            rows = worksheet.to_python(skip_empty_area=False, preserve_errors=True)
            text = io.StringIO()
            csv.writer(text).writerows(map(_format_cell, row) for row in rows)
            yield metadata.name, text.getvalue()


def _format_cell(value: object) -> str:
    if isinstance(value, float):
        # Spreadsheets show 15 digits, so 0.1 + 0.2 is 0.3, and the id 1234567 has no `.0`.
        return f"{value:.15g}"
    return value.isoformat(" ", "seconds") if isinstance(value, datetime) else str(value)
