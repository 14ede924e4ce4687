"""Loads a sheet, or reports all of its errors at once."""

import re
from collections.abc import Collection
from os import PathLike
from pathlib import Path

from grader.api import Finding, Unreadable
from grader.api.shapes.base import ParseAbortedError, ParseContext
from grader.parsing.nodes import Node, find_child, is_empty
from grader.parsing.yaml_text.normalization import MIB, read_text
from grader.parsing.yaml_text.parser import RecoveringParser
from grader.sheets.consistency import find_inconsistencies
from grader.sheets.exercise_shape import ExerciseShape
from grader.sheets.groups import SheetItemShape
from grader.sheets.registry import Registry
from grader.sheets.sheet import Sheet, SheetSettings
from grader.sheets.sheet_shape import FORMAT, build_sheet_shape
from grader.storage.errors import SheetError
from grader.storage.files import read_at_most
from grader.storage.variant_store import VariantStore

MAX_SHEET_BYTES = 16 * MIB


def load_sheet(path: str | PathLike[str], *, reissued_ids: Collection[str] = ()) -> Sheet:
    """Read and verify the sheet at `path`. Raise `SheetError` with all of its errors.

    The exercises in `reissued_ids` are about to be reissued, so their issued problems may be of another kind.
    """
    path = Path(path)
    try:
        source = read_at_most(path, MAX_SHEET_BYTES)
    except OSError as error:
        raise SheetError(path, [Finding("no-file", f"Cannot be opened: {error.strerror}.")]) from None
    return parse_sheet(source, path, reissued_ids=reissued_ids)


def parse_sheet(
    source: bytes,
    path: Path,
    registry: Registry | None = None,
    *,
    reissued_ids: Collection[str] = (),
    variant_store: VariantStore | None = None,
) -> Sheet:
    """Parse and verify `source`. `path` names it in messages, and locates its variants and overrides."""
    root, context = parse_sheet_nodes(source, path), ParseContext()
    try:
        item_shape = SheetItemShape(ExerciseShape(registry or Registry()))
        fields = context.parse_value(build_sheet_shape(item_shape), root)
    except ParseAbortedError:
        raise SheetError(path, sorted(context.errors, key=lambda error: error.line or 0)) from None
    settings = SheetSettings(**{name: fields[name] for name in SheetSettings.__struct_fields__})
    exercises = [exercise for item in fields["exercises"] for exercise in item]
    sheet = Sheet(path, source, settings, exercises, context.markdown_nodes)
    if variant_store is not None:
        sheet.variant_store = variant_store
    if errors := list(find_inconsistencies(sheet, reissued_ids)):
        raise SheetError(path, errors)
    return sheet


def parse_sheet_nodes(source: bytes, path: Path) -> Node:
    """Parse `source` as YAML. Raise `SheetError` if it is not a sheet of a supported format."""
    try:
        text = read_text(source, MAX_SHEET_BYTES)
    except Unreadable as error:
        raise SheetError(path, [error.finding]) from None
    root = RecoveringParser(MAX_SHEET_BYTES, len(text)).parse_document(text)
    if is_empty(root):
        raise SheetError(path, [Finding("empty", "The file is empty. A sheet needs a list of `exercises`.")])
    if find_child(root, "sheet") and not find_child(root, "exercises"):
        message = "This is an answer file, where a sheet is expected. The sheet comes first."
        raise SheetError(path, [Finding("not-a-sheet", message)])
    version = find_child(root, "format")
    if version and re.fullmatch(r"[0-9]{1,9}", version.text) and int(version.text) > FORMAT:
        message = (
            f"This sheet has format {version.text}, and this grader reads up to format {FORMAT}. Upgrade it."
        )
        raise SheetError(path, [Finding("format", message, line=version.line)])
    return root
