"""Decides who gets which paper, and writes the papers, their keys and the table for their marks."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import cycle
from pathlib import Path

from msgspec import Struct

from grader.api import Record, Table
from grader.render.html.answer_space import count_table_rows
from grader.render.html.papers import Copy, RenderedCopy, render_copy, render_paper
from grader.render.shapes import unwrap_shape
from grader.services.handouts import TrackProgress, get_file_stem, write_files
from grader.services.workers.pools import map_jobs
from grader.sheets.sheet import Sheet
from grader.storage.csv_files import escape_formula, format_csv_line
from grader.storage.filenames import make_safe_filename
from grader.storage.variant_store import get_version_owner
lazy from grader.services.papers.pdf import Printer, write_pdf


class PdfOptions(Struct, frozen=True):
    """The path of the browser that prints, and a CSS page size."""

    browser: str
    page_size: str


def plan_copies(versions: Sequence[str], name_by_student: Mapping[str, str]) -> list[Copy]:
    """Return a copy for each student, with `versions` dealt in turn, or else one for each version."""
    if not name_by_student:
        return list(map(Copy, versions))
    return [
        Copy(version, student, name)
        for (student, name), version in zip(name_by_student.items(), cycle(versions or [""]), strict=False)
    ]


def get_owner(copy: Copy) -> str:
    """Return the id under which the problems of `copy` are stored."""
    return get_version_owner(copy.version) if copy.version else copy.student


def write_copies(
    sheet: Sheet,
    directory: Path,
    copies: Sequence[Copy],
    pdf: PdfOptions | None,
    track: TrackProgress,
    *,
    are_keys: bool = False,
) -> list[Path]:
    """Write a page for each of `copies`, whose problems must be issued. Return the PDF files, if any."""
    stem, suffix = get_file_stem(sheet), "-key" if are_keys else ""
    names = [f"{stem}-{make_safe_filename(copy.student or copy.version)}{suffix}" for copy in copies]
    outputs = map_jobs(partial(_render_copy, is_key=are_keys), sheet, copies)
    rendered = list(track("Writing", outputs, len(copies)))
    for name, copy in zip(names, rendered, strict=True):
        write_files(directory, {f"{name}.html": render_paper(sheet, [copy])})
    if not pdf:
        return []
    printed = Printer(sheet, pdf.browser, pdf.page_size, directory).print_copies(rendered)
    pages = track("Printing", printed, len(copies))
    if copies[0].student:
        # A late student's copy must not replace the file of the class.
        paths = [directory / f"{names[0] if len(copies) == 1 else stem + suffix}.pdf"]
        write_pdf(paths[0], pages)
        return paths
    paths = [directory / f"{name}.pdf" for name in names]
    for copy_pages, path in zip(pages, paths, strict=True):
        write_pdf(path, [copy_pages])
    return paths


def write_marks_table(sheet: Sheet, directory: Path, copies: Sequence[Copy]) -> Path:
    """Write an empty wide table with a row for each named copy, unless the file exists. Return its path."""
    path = directory / f"{get_file_stem(sheet)}-marks.csv"
    if not path.exists():
        rows = [["student", "name", "version", *sheet.exercise_ids]]
        rows += [
            [copy.student, copy.name, copy.version, *[""] * len(sheet.exercises)]
            for copy in copies
            if copy.student
        ]
        lines = [format_csv_line(list(map(escape_formula, row))) for row in rows]
        write_files(directory, {path.name: "\ufeff" + "".join(lines)})
    return path


def find_short_tables(sheet: Sheet, owner: str) -> Iterator[str]:
    """Yield a warning for each table on the paper of `owner` that cannot hold its solution."""
    for instance in sheet.get_instance(owner).exercises:
        shape = unwrap_shape(instance.shape)
        for name, field in shape.fields.items() if isinstance(shape, Record) else ():
            if isinstance(unwrap_shape(field.shape), Table) and isinstance(instance.solution, dict):
                row_count = count_table_rows(instance)
                if str(instance.solution.get(name, "")).count("\n") - 1 > row_count:
                    needed = str(instance.solution[name]).count("\n") - 1
                    yield (
                        f"{instance.id}: the solution has {needed} rows, but the table has {row_count}. "
                        f"Give the exercise a `space` above {needed - row_count + instance.exercise.space}."
                    )


def _render_copy(sheet: Sheet, copy: Copy, *, is_key: bool) -> RenderedCopy:
    return render_copy(sheet, sheet.get_instance(get_owner(copy)), copy, is_key=is_key)
