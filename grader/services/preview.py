"""The author's preview of a sheet file that is being edited. It writes nothing."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from grader.render.html import render_key, render_questions
from grader.services.handouts import get_handout_filenames
from grader.services.markdown_validation import list_picture_names, validate_markdown
from grader.services.validation import collect_warnings, validate_problems, validate_test_cases
from grader.sheets.loading import load_sheet
from grader.sheets.sheet import Sheet
from grader.storage.errors import InputFileError, format_diagnostic
from grader.storage.files import compute_signature


class Diagnostics(Struct, frozen=True):
    """Lines of the form `file:line: message`."""

    errors: Sequence[str]
    warnings: Sequence[str] = ()


class Rendering(Struct, frozen=True):
    """The sheet as it was at `version`. `page` is empty if not even its questions can be rendered."""

    version: str
    title: str
    page: str
    diagnostics: Diagnostics


class SheetPreview:
    """Loads the sheet at `path` again for each call, so that concurrent calls share no `Sheet`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._picture_paths: Sequence[Path] = ()

    def compute_version(self) -> str:
        """Return text that changes whenever the sheet or a picture of its last rendering does."""
        return compute_signature([self.path]) + compute_signature(self._picture_paths)

    def render_sheet(self) -> Rendering:
        """Return the key with the errors that are quick to find."""
        # Each file's signature is taken before it is read, so that no later edit is missed.
        version = compute_signature([self.path])
        try:
            sheet = load_sheet(self.path)
        except InputFileError as error:
            self._picture_paths = ()
            return Rendering(version, self.path.name, "", Diagnostics(str(error).splitlines()))
        self._picture_paths = paths = [self.path.parent / name for name in list_picture_names(sheet)]
        version += compute_signature(paths)
        errors = [format_diagnostic(self.path, error) for error in validate_markdown(sheet)]
        return Rendering(version, sheet.title, _render_page(sheet), Diagnostics(errors))

    def validate_sheet(self) -> Diagnostics:
        """Return all that `grader validate` reports, which may take seconds."""
        try:
            sheet = load_sheet(self.path)
            errors = [*validate_problems(sheet), *validate_test_cases(sheet)]
            return Diagnostics(
                [format_diagnostic(self.path, error) for error in errors],
                [format_diagnostic(self.path, warning) for warning in collect_warnings(sheet)],
            )
        except InputFileError as error:
            return Diagnostics(str(error).splitlines())


def _render_page(sheet: Sheet) -> str:
    """Return the key, or else the questions. `validate_sheet` reports why a solver or a plugin failed."""
    with suppress(Exception):
        return render_key(sheet, sheet.get_instance())
    with suppress(Exception):
        return render_questions(sheet, sheet.get_instance(), get_handout_filenames(sheet).template)
    return ""
