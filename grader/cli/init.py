"""The `grader init` command."""

import shlex
import subprocess
import sys
from pathlib import Path

import click

import grader
from grader.cli.console import DIRECTORY, CommandError, print_text
from grader.render.text import sanitize_text
from grader.storage.files import replace_file


@click.command("init")
@click.argument("directory", metavar="DIR", type=DIRECTORY)
def command(directory: Path) -> None:
    """Write a starter course: example sheets and a sample class."""
    files = {directory / name: data for name, data in _read_starter_course().items()}
    if not files:
        raise CommandError("This copy of the grader is from a bundle, which omits the starter course.")
    for path, data in files.items():
        if path.exists() and path.read_bytes() != data:
            raise CommandError(f"{path} exists and differs from the starter course, so nothing was written.")
    for path, data in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        replace_file(path, data)
    join_arguments = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    example = join_arguments(
        ["grader", "grade", str(directory / "tutorial.yaml"), str(directory / "submissions")]
    )
    print_text(
        sanitize_text(f"Wrote {len(files)} files to {directory}. To grade the sample class:\n\n  {example}")
    )


def _read_starter_course() -> dict[Path, bytes]:
    package = Path(grader.__file__).parent
    # A wheel has the checkout's `exercises` inside the package.
    source = package / "bundled" if (package / "bundled").is_dir() else package.parent / "exercises"
    return {
        path.relative_to(source): path.read_bytes() for path in sorted(source.rglob("*")) if path.is_file()
    }
