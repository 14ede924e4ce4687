"""What an instructor's text can refer to: the sheet's LaTeX macros, and the pictures beside it."""

from collections.abc import Mapping
from pathlib import Path

lazy from grader.storage.pictures import Picture, PictureError, read_picture


class SheetResources:
    """The macros and pictures of one loaded sheet. Caches of rendered text use its identity as a key."""

    def __init__(self, directory: Path | None = None, macros: Mapping[str, str] = frozendict()) -> None:
        self.directory = directory
        self.macros = frozendict((name.removeprefix("\\"), body) for name, body in macros.items())

    def load_picture(self, name: str) -> Picture:
        """Return the picture at the normalized path `name`, or raise `PictureError`."""
        if self.directory is None:
            raise PictureError("This text belongs to no sheet.")
        return read_picture(self.directory, name)


NO_RESOURCES = SheetResources()
"""For text that is rendered without a sheet."""
