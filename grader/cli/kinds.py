"""The `grader kinds` command."""

import click

from grader.api import Unreadable
from grader.cli.console import print_text, print_warning, write_stdout_bytes
from grader.render.reference import get_kind_summary, render_kinds, render_reference
from grader.sheets.registry import Registry


@click.command("kinds")
@click.argument("kind_name", metavar="[KIND]", required=False)
@click.option("--all", "show_all", is_flag=True, help="Print the reference of every kind, in Markdown.")
def command(kind_name: str | None, *, show_all: bool) -> None:
    """List the kinds of exercise, or explain one and print a sheet with it."""
    registry = Registry()
    if kind_name:
        write_stdout_bytes(render_reference(registry.get_kind(kind_name), registry))
    elif show_all:
        write_stdout_bytes(render_kinds(registry))
    else:
        _print_summaries(registry)


def _print_summaries(registry: Registry) -> None:
    for topic in registry.topics:
        try:
            for name, kind in registry.load_kinds(topic).items():
                print_text(f"{click.style(f'{name:24}', bold=True)} {get_kind_summary(kind)}")
        except Unreadable as error:
            print_warning(str(error))
