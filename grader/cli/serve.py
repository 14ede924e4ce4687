"""`grader serve`."""

import logging
import os
import re
import signal
import sys
from collections.abc import Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from socket import socket

import click
from click.core import ParameterSource

from grader.api import quote_input
from grader.cli.console import FILE, CommandError, print_text, print_warning
from grader.cli.sheet_loading import load_sheet_with_warnings, warn_of_markdown_errors
from grader.policy.schedule import NEVER, compute_class_close_time
from grader.render.text import sanitize_text
from grader.services.overrides import get_default_database_path
from grader.sheets.sheet import Sheet
lazy from grader.cli.serve_course import check_sheets, find_link_holders, revoke_links, start_course
lazy from grader.cli.serve_lti import load_registry, print_registration_url, warn_of_platforms
lazy from grader.cli.serve_source import build_source
lazy from grader.services.preview import SheetPreview
lazy from grader.services.workers.pools import WorkerPool
lazy from grader.storage.database import Database
lazy from grader.web.app import (
    build_lti_context,
    build_practice_context,
    build_submission_context,
    create_app,
)
lazy from grader.web.course.course import Course
lazy from grader.web.course.people import People, PeopleFiles
lazy from grader.web.course.warming import keep_results_current
lazy from grader.web.lti.tool import LtiTool
lazy from grader.web.preview import create_preview_app
lazy from grader.web.server import ServerAddress, create_listener, run_server
lazy from grader.web.tasks.questions import warm_up_workers

_MAX_WORKERS = 8
_URL_PATTERN = r"https?://(?:[\w.-]+|\[[\d:a-fA-F]+\])(?::\d+)?(?:/[\w./~%-]*)?"


@click.command("serve")
@click.argument("sheet_paths", metavar="SHEET...", nargs=-1, required=True, type=FILE)
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 takes a free one."
)
@click.option("--url", metavar="URL", help="The public address, behind a proxy. Links start with it.")
@click.option("--roster", "roster_path", type=FILE, help="Take real submissions from these students.")
@click.option("--lti", "lti_path", type=FILE, help="Take real submissions from the LMSs in this file.")
@click.option(
    "--register", "is_registration", is_flag=True, help="Print a one-time URL that adds an LMS, and exit."
)
@click.option(
    "--staff", "staff_path", type=FILE, help="Give these tutors links to the console, for their groups."
)
@click.option(
    "--group-column",
    "group_heading",
    metavar="NAME",
    help="The roster's column of groups.  [default: tutorial, group or section]",
)
@click.option(
    "--source",
    "source_paths",
    metavar="PATH",
    multiple=True,
    type=click.Path(path_type=Path),
    help="Mark this directory, zip or LMS download in the console, and take no submissions.",
)
@click.option(
    "--database",
    "database_path",
    type=FILE,
    help="Where submissions are stored.  [default: attempts.sqlite beside the sheets]",
)
@click.option(
    "--revoke", "revoked_ids", metavar="ID", multiple=True, help="Replace this person's link, and exit."
)
@click.option(
    "--new-sheet", "is_new_sheet", is_flag=True, help="A sheet without attempts is new, not renamed."
)
@click.option(
    "--watch", "is_preview", is_flag=True, help="Preview the sheet, its key and its errors as you edit it."
)
def command(
    *,
    sheet_paths: Sequence[Path],
    host: str,
    port: int,
    url: str | None,
    roster_path: Path | None,
    lti_path: Path | None,
    is_registration: bool,
    staff_path: Path | None,
    group_heading: str | None,
    source_paths: Sequence[Path],
    database_path: Path | None,
    revoked_ids: Sequence[str],
    is_new_sheet: bool,
    is_preview: bool,
) -> None:
    """Let students answer in the browser: for practice, or with --roster or --lti for marks."""
    if is_preview:
        _serve_preview(sheet_paths, host, port)
        return
    _check_option_combinations()
    if source_paths and len(sheet_paths) > 1:
        raise CommandError(f"--source holds the answers to one sheet, but {len(sheet_paths)} were given.")
    if url and not re.fullmatch(_URL_PATTERN, url):
        raise CommandError(f"{quote_input(url)} is not an address such as https://grader.example.edu.")
    sheets = _load_sheets(sheet_paths)
    files = PeopleFiles(roster_path, staff_path, group_heading) if roster_path else None
    people = files.read_people(sheets) if files else People()
    roster = people.students
    public_url = ServerAddress(host, port, url).public_url
    registry = load_registry(lti_path, public_url) if lti_path else None
    if is_registration:
        print_registration_url(database_path or _get_default_database_path(sheets), public_url)
        return
    if revoked_ids:
        holders = find_link_holders(revoked_ids, people)
        revoke_links(
            database_path or _get_default_database_path(sheets), holders, ServerAddress(host, port, url)
        )
        return
    logging.basicConfig(format="%(asctime)s %(message)s")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    with ExitStack() as stack:
        listener = stack.enter_context(_open_listener(host, port))
        address = ServerAddress(host, listener.getsockname()[1], url)
        database = None
        if roster or registry:
            database_path = database_path or _get_default_database_path(sheets)
            database = stack.enter_context(closing(Database(database_path, "create")))
            check_sheets(database, sheets, is_new_sheet=is_new_sheet)
        worker_count = min(os.process_cpu_count() or 1, _MAX_WORKERS)
        pool = stack.enter_context(closing(WorkerPool(sheets, worker_count)))
        if database:
            source = build_source(source_paths, files, database.path) if source_paths and files else None
            course = Course(database, pool, sheets, url=address.public_url, files=files, source=source)
            start_course(course, people)
            context = build_submission_context(course)
            if registry:
                warn_of_platforms(registry)
                context = build_lti_context(tool := LtiTool(course, registry))
                stack.enter_context(tool.run_background_tasks())
            _print_warnings(sheets, address.public_url)
        else:
            context = build_practice_context(sheets, pool)
        warm_up_workers(pool, sheets, worker_count)
        purpose = f"submissions from {len(roster):,} students" if roster else "practice"
        if registry:
            purpose = f"{purpose} and through LTI" if roster else "submissions through LTI"
        if source_paths:
            purpose = f"the console for the files of {len(roster):,} students"
        if context.course:
            stack.enter_context(keep_results_current(context.course))
        proxy_note = f" for {address.public_url}" if url else ""
        print_text(f"Serving {purpose} at {address.local_url}{proxy_note}")
        run_server(create_app(context, address.allowed_hosts), listener, address)


def _check_option_combinations() -> None:
    given = {name for name, value in click.get_current_context().params.items() if value}
    if "roster_path" not in given:
        if "revoked_ids" in given or ("database_path" in given and "lti_path" not in given):
            raise CommandError("--database and --revoke need --roster. Without it nothing is stored.")
        if given & {"staff_path", "group_heading", "source_paths"}:
            raise CommandError("--staff, --group-column and --source need --roster.")
    if "is_registration" in given and "lti_path" not in given:
        raise CommandError("--register needs --lti.")
    if {"source_paths", "lti_path"} <= given:
        raise CommandError("--source takes no submissions, so it cannot be combined with --lti.")


def _serve_preview(sheet_paths: Sequence[Path], default_host: str, port: int) -> None:
    context = click.get_current_context()
    for option in context.command.params:
        is_given = context.get_parameter_source(option.name or "") is not ParameterSource.DEFAULT
        if is_given and option.name not in ("sheet_paths", "port", "is_preview"):
            raise CommandError(
                f"--watch cannot be combined with {option.opts[0]}. "
                "The preview shows the key, so it listens only on the loopback interface, and stores nothing."
            )
    if len(sheet_paths) > 1:
        raise CommandError(f"--watch previews one sheet, but {len(sheet_paths)} were given.")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    with _open_listener(default_host, port) as listener:
        address = ServerAddress(default_host, listener.getsockname()[1])
        print_text(sanitize_text(f"Serving a preview of {sheet_paths[0]} at {address.local_url}"))
        run_server(create_preview_app(SheetPreview(sheet_paths[0])), listener, address)


def _load_sheets(paths: Sequence[Path]) -> list[Sheet]:
    sheets = [load_sheet_with_warnings(path) for path in paths]
    sheet_by_name: dict[str, Sheet] = {}
    for sheet in sheets:
        warn_of_markdown_errors(sheet)
        for name in sheet.stored_names:
            if (other := sheet_by_name.setdefault(name.casefold(), sheet)) is not sheet:
                raise CommandError(
                    f"{other.path} and {sheet.path} are both named {quote_input(name)}. "
                    "Give each its own `id` and `former_ids`."
                )
    return sheets


def _get_default_database_path(sheets: Sequence[Sheet]) -> Path:
    if len({sheet.path.resolve().parent for sheet in sheets}) > 1:
        raise CommandError("The sheets are in different directories, so name the database with --database.")
    return get_default_database_path(sheets[0])


def _open_listener(host: str, port: int) -> socket:
    try:
        return create_listener(host, port)
    except OSError as error:
        raise CommandError(f"Cannot listen on {host}, port {port}: {error.strerror}. See --port.") from None


def _print_warnings(sheets: Sequence[Sheet], url: str) -> None:
    if not re.match(r"https:|http://(127\.0\.0\.1|localhost|\[::1\])[:/]", url):
        print_warning(
            "Without TLS, others on the network can read the links. Use a proxy, and --url https://..."
        )
    for sheet in sheets:
        close_time = compute_class_close_time(sheet.settings, (), accepts_submissions=True)
        if sheet.settings.feedback == "solution" and close_time == NEVER:
            print_warning(f"{sheet.path}: Submissions never close, so solutions are not shown. Set `due`.")
