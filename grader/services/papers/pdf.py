"""Prints copies to PDF, many for each start of the browser."""

import io
import os
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import dataclass
from itertools import batched, pairwise
from pathlib import Path

from pypdf import PageObject, PdfReader, PdfWriter

from grader.render.html.papers import RenderedCopy, render_paper
from grader.services.papers.chromium import BrowserError, print_html
from grader.sheets.sheet import Sheet
from grader.storage.files import replace_file

_COPIES_PER_DOCUMENT = 25
_MAX_BROWSERS = 4


@dataclass(frozen=True)
class Printer:
    """Prints the copies of `sheet` with `browser`. It keeps temporary files in `work_directory`."""

    sheet: Sheet
    browser: str
    page_size: str
    work_directory: Path

    def print_copies(self, copies: Sequence[RenderedCopy]) -> Iterator[list[PageObject]]:
        """Yield the pages of each of `copies`. Raise `BrowserError`."""
        first_pages = self._print_document(copies[:1], ())[0]
        yield first_pages
        context = copy_context()

        def print_batch(batch: Sequence[RenderedCopy]) -> list[list[PageObject]]:
            return context.copy().run(self._print_numbered, batch, len(first_pages))

        worker_count = min(os.process_cpu_count() or 1, _MAX_BROWSERS)
        with ThreadPoolExecutor(worker_count) as pool:
            batches = batched(copies[1:], _COPIES_PER_DOCUMENT, strict=False)
            for printed in pool.map(print_batch, batches, buffersize=worker_count):
                yield from printed

    def _print_numbered(self, copies: Sequence[RenderedCopy], page_count: int) -> list[list[PageObject]]:
        """Print `copies` as if each had `page_count` pages, and once more those that do not."""
        printed = self._print_document(copies, [page_count] * len(copies))
        if indexes := [index for index, pages in enumerate(printed) if len(pages) != page_count]:
            reprinted = self._print_document(
                [copies[index] for index in indexes], [len(printed[index]) for index in indexes]
            )
            for index, pages in zip(indexes, reprinted, strict=True):
                printed[index] = pages
        return printed

    def _print_document(
        self, copies: Sequence[RenderedCopy], page_counts: Sequence[int]
    ) -> list[list[PageObject]]:
        html = render_paper(self.sheet, copies, page_counts, self.page_size)
        reader = PdfReader(io.BytesIO(print_html(self.browser, html, self.work_directory)))
        page_by_id = {
            name.lstrip("/"): reader.get_destination_page_number(destination)
            for name, destination in reader.named_destinations.items()
        }
        starts = [page_by_id.get(f"copy{index}") for index in range(len(copies))]
        if None in starts:
            raise BrowserError(f"The PDF of {self.browser} does not tell where each copy starts. Upgrade it.")
        return [list(reader.pages[start:end]) for start, end in pairwise([*starts, len(reader.pages)])]


def write_pdf(path: Path, copies: Iterable[Sequence[PageObject]]) -> None:
    """Write the pages of `copies`, so that each starts on a new sheet of paper in duplex printing too."""
    writer = PdfWriter()
    for pages in copies:
        if len(writer.pages) % 2:
            writer.add_blank_page()
        for page in pages:
            writer.add_page(page)
    data = io.BytesIO()
    writer.write(data)
    replace_file(path, data.getvalue(), is_durable=False)
