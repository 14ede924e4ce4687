"""The arguments, output functions and error type that commands share."""

import codecs
import io
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, override

import click

from grader.messages.languages import use_language
from grader.render.text import sanitize_text

_MAX_SECTION_LINES = 20
FILE = click.Path(dir_okay=False, path_type=Path)
DIRECTORY = click.Path(file_okay=False, path_type=Path)
sheet_argument = click.argument("sheet_path", metavar="SHEET", type=FILE)
student_option = click.option(
    "--student", metavar="ID", help="The student, if students have their own problems or deadlines."
)

_ASCII_REPLACEMENTS = {
    "−": "-", "–": "-", "—": "-", "─": "-", "·": "*", "×": "*", "≥": ">=", "≤": "<=", "≠": "!=", "→": "->",
    "←": "<-", "↔": "<->", "¬": "~", "∧": "&", "∨": "|", "⊕": "xor", "θ": "theta", "η": "eta", "½": "1/2",
    "…": "...", "✓": "+", "✗": "x", "±": "+/-", "’": "'", "‘": "'", "“": '"', "”": '"', "²": "^2",
}  # fmt: skip


class CommandError(click.ClickException):
    """Invalid arguments or an unusable input file."""

    exit_code = 2

    @override
    def show(self, file: IO[Any] | None = None) -> None:
        print_warning(self.message)


def prepare_streams() -> None:
    """Make stdout and stderr replace mathematical symbols that they cannot encode with ASCII."""
    codecs.register_error("grader", _replace_with_ascii)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="grader")


def _replace_with_ascii(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return "".join(
        _ASCII_REPLACEMENTS.get(char, "?") for char in error.object[error.start : error.end]
    ), error.end


def set_command_language(code: str) -> None:
    """Render text in the language `code` until the current command ends."""
    click.get_current_context().with_resource(use_language(code))


def get_text_width() -> int:
    """Return the column count to wrap text to."""
    # `shutil.get_terminal_size` does the same, but `shutil` imports every compression library.
    column_count = 0
    with suppress(ValueError, OSError):
        column_count = int(os.environ.get("COLUMNS") or 0) or os.get_terminal_size().columns
    return min(max(column_count or 100, 40), 120)


def print_text(text: str) -> None:
    """Print `text`, which must be sanitized, to stdout. Its styles are kept only on a terminal."""
    click.echo(text.rstrip("\n"), file=sys.stdout, color=_supports_color())


def _supports_color() -> bool:
    # The console host of Windows prints escape sequences as text. Other terminals set one of these.
    if sys.platform == "win32" and not os.environ.keys() & {"WT_SESSION", "TERM_PROGRAM", "TERM"}:
        return False
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def print_warning(text: str) -> None:
    """Sanitize `text` and print it to stderr."""
    click.echo(sanitize_text(text), file=sys.stderr)


def show_progress[T](label: str, items: Iterable[T], count: int) -> Iterator[T]:
    """Yield the `count` `items`, with a progress bar if stderr is a terminal."""
    is_hidden, steps = count < 2 or not sys.stderr.isatty(), max(1, count // 200)
    with click.progressbar(
        items, count, label, hidden=is_hidden, show_pos=True, file=sys.stderr, update_min_steps=steps
    ) as bar:
        yield from bar


def write_stdout_bytes(text: str) -> None:
    """Write the contents of a file to stdout as UTF-8, regardless of the console's encoding."""
    click.echo(text.encode(errors="replace"), nl=not text.endswith("\n"))


def format_section(title: str, lines: list[str], count: int) -> Iterator[str]:
    """Yield `title` and the first of `lines`, of which there are `count` in all."""
    if count:
        yield f"\n{title}:"
        yield from (f"  {' '.join(line.split())}" for line in lines[:_MAX_SECTION_LINES])
    if count > _MAX_SECTION_LINES:
        yield f"  and {count - _MAX_SECTION_LINES:,} more"
