"""Relates the files beside a sheet to the sheets in their directory."""

import re
from pathlib import Path

_SHEET_SUFFIXES = (".yaml", ".yml", ".json")


def has_sheet_named(directory: Path, name: str) -> bool:
    """Return True if a sheet in `directory` has `name` as its file's stem, its id or a former id."""
    id_pattern = rb"""(?im)^[ {"']*(?:id|former_ids)\b.*(?<![\w.+-])%b(?![\w.+-])""" % re.escape(
        name.encode()
    )
    paths = (
        path for path in directory.iterdir() if path.suffix.lower() in _SHEET_SUFFIXES and path.is_file()
    )
    return any(path.stem == name or re.search(id_pattern, path.read_bytes()) for path in paths)
