"""The `grader` command. Each subcommand is a module with a `command`, which is imported on demand."""

from importlib import import_module
from typing import Any, override
lazy from traceback import extract_tb

import click

from grader.api import Undecided, Unreadable
from grader.cli.console import CommandError, prepare_streams
from grader.grading.instance import NoSolutionError
from grader.storage.errors import InputFileError

COMMANDS = (
    "init", "kinds", "validate", "schema", "template", "lint", "solve", "check", "grade", "handout", "term",
    "export", "bundle", "serve",
)  # fmt: skip


class _LazyGroup(click.Group):
    """Imports subcommands on demand, and reports their exceptions as a `CommandError`."""

    @override
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    @override
    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"grader.cli.{cmd_name}").command if cmd_name in COMMANDS else None

    @override
    def invoke(self, ctx: click.Context) -> Any:
        prepare_streams()
        try:
            return super().invoke(ctx)
        except (InputFileError, NoSolutionError, Undecided, Unreadable) as error:
            raise CommandError(str(error)) from None
        except BrokenPipeError, click.ClickException, click.Abort, click.exceptions.Exit:
            raise
        except OSError as error:
            raise CommandError(
                f"{error.filename}: {error.strerror}" if error.filename else str(error)
            ) from None
        except Exception as error:
            frame = extract_tb(error.__traceback__)[-1]
            location = f"{frame.filename}:{frame.lineno}"
            raise CommandError(
                f"The grader or one of its plugins failed at {location} with {error!r}"
            ) from None


@click.group(
    cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(package_name="exact-grader")
def main() -> None:
    """Grade the pen-and-paper exercises of AI courses, exactly."""
