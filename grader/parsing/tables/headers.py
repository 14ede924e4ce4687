"""Finds the header line of a table, and matches its headings with columns."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import islice

from msgspec import Struct

from grader.messages.formatting import listing, quote_input
from grader.messages.message import Message
from grader.parsing.errors import Ambiguous, Unreadable
from grader.parsing.tables.cells import TableColumn
from grader.parsing.tables.splitting import (
    Splitter,
    is_separator_line,
    list_delimiter_splitters,
    split_at_wide_spaces,
)

MAX_COLUMNS = 2000
MAX_TITLE_LINES = 20
_RANK_COUNT = 4
_MARKUP = str.maketrans(dict.fromkeys(' \t\r_*`"“”${}\\:'))
_QUALIFIERS = {
    "old": r"\^?\(?(?:old|before|previous|prev|current|alt|vorher)\)?|\^?\([tkn]\)",
    "new": r"\^?\(?(?:new|after|updated|next|neu|nachher)\)?|\^?\([tkn]\+1\)|['′’]",
}
_AFFIXES = {version: f"^(?:{pattern})|(?:{pattern})$" for version, pattern in _QUALIFIERS.items()}
_QUALIFIER = "|".join(_QUALIFIERS.values())


def normalize_heading(heading: str) -> str:
    """Remove letter case, spaces and markup from `heading`.

    >>> {normalize_heading(heading) for heading in ("W1", "w_1", "$w_{1}$", "**w₁**")}
    {'w1'}
    """
    return unicodedata.normalize("NFKC", heading).casefold().translate(_MARKUP)


class HeaderCandidate(Struct, frozen=True):
    """One way to split a line into headings."""

    split: Splitter
    headings: Sequence[str]
    positions: Sequence[Sequence[int]]
    """For each column, the indexes of the headings that match it."""
    matched_count: int
    """The number of columns that have a heading."""


class HeadingMatcher:
    """Matches headings with columns.

    In order of priority: a heading with the column's version, such as `new x`, its own heading, its name,
    an alias, and a fallback alias.
    """

    def __init__(self, columns: Sequence[TableColumn]) -> None:
        self.columns = columns
        self._matches: dict[str, tuple[int, int]] = {}
        """The rank and the column index of each normalized heading."""
        for rank in range(_RANK_COUNT):
            for index, column in enumerate(columns):
                for word in ([column.heading], [column.name], column.aliases, column.fallback_aliases)[rank]:
                    self._matches.setdefault(normalize_heading(word), (rank, index))
        self._max_word_count = max(2, *(len(column.heading.split()) for column in columns))
        # Most students keep the header of the template.
        self.list_candidates = lru_cache(maxsize=256)(self._list_candidates)

    def find_header(self, lines: Sequence[str]) -> tuple[int, HeaderCandidate] | None:
        """Return the index and the split of the line that matches the most columns, or None without content.

        A title may match all columns too, so the last of consecutive complete matches is selected.
        """
        header_index, best = 0, list[HeaderCandidate]()
        content_indexes = (index for index, line in enumerate(lines) if not is_separator_line(line))
        for index in islice(content_indexes, MAX_TITLE_LINES):
            candidates = self.list_candidates(lines[index])
            count = candidates[0].matched_count
            if not best or count > best[0].matched_count or count == len(self.columns):
                header_index, best = index, candidates
            elif best[0].matched_count == len(self.columns):
                break
        if not best:
            return None
        if len(best) == 1:
            return header_index, best[0]
        sample = lines[header_index + 1 : header_index + 20]

        def count_fitting_rows(header: HeaderCandidate) -> int:
            return sum(len(header.split(line)) == len(header.headings) for line in sample)

        return header_index, max(best, key=count_fitting_rows)

    def match_headings(self, headings: Sequence[str]) -> list[list[int]]:
        """Return, for each column, the indexes of its best matches in `headings`."""
        matches: list[list[tuple[int, int]]] = [[] for _ in self.columns]
        for position, heading in enumerate(headings):
            if match := self._find_match(normalize_heading(heading)):
                rank, column_index = match
                matches[column_index].append((rank, position))
        return list(map(_select_positions, self.columns, matches, strict=True))

    def _find_match(self, heading: str) -> tuple[int, int] | None:
        if heading in self._matches:
            return self._matches[heading]
        for version, affix in _AFFIXES.items():
            match = self._matches.get(re.sub(affix, "", heading, count=1))
            if match and self.columns[match[1]].version == version:
                return match[0] - _RANK_COUNT, match[1]
        return None

    def require_positions(self, positions: Sequence[Sequence[int]], line: int, header_text: str) -> list[int]:
        """Return the one position of each column. Raise `Unreadable` if a column is missing or repeated."""
        pairs = list(zip(self.columns, positions, strict=True))
        if missing := [quote_input(column.heading) for column, matches in pairs if not matches]:
            message = Message(
                "The table has no column {missing}: its headings are {found}. "
                "It needs {required}, in any order.",
                missing=listing(missing, "or"),
                found=quote_input(header_text),
                required=listing(quote_input(column.heading) for column in self.columns),
            )
            raise Unreadable(message, code="missing-column", line=line)
        for column, matches in pairs:
            if len(matches) > 1:
                message = Message(
                    "The table has the column {heading} twice. Rename or remove one.",
                    heading=quote_input(column.heading),
                )
                raise Ambiguous(message, code="repeated-column", line=line)
        return [matches[0] for matches in positions]

    def _list_candidates(self, line: str) -> list[HeaderCandidate]:
        """Return the splits of `line` that match the most columns."""
        splits = [(split, split(line)) for split in list_delimiter_splitters(line)]
        splits.append((str.split, self._split_words(line)))
        wide_headings = split_at_wide_spaces(line)
        if all(wide_headings != headings for _, headings in splits):
            splits.append((split_at_wide_spaces, wide_headings))
        candidates = []
        for split, headings in splits:
            positions = self.match_headings(headings[:MAX_COLUMNS])
            candidates.append(HeaderCandidate(split, headings, positions, sum(map(bool, positions))))
        max_count = max(candidate.matched_count for candidate in candidates)
        return [candidate for candidate in candidates if candidate.matched_count == max_count]

    def _split_words(self, line: str) -> list[str]:
        """Split `line` at spaces, but keep the words of a known heading together."""
        words, headings, start = line.split()[:MAX_COLUMNS], [], 0
        while start < len(words):
            phrases = (words[start : start + count] for count in range(self._max_word_count, 1, -1))
            phrase = next(filter(self._is_known_phrase, phrases), [words[start]])
            headings.append(" ".join(phrase))
            start += len(phrase)
        return self._join_qualifiers(headings)

    def _is_known_phrase(self, words: list[str]) -> bool:
        return normalize_heading("".join(words)) in self._matches and all(map(normalize_heading, words))

    def _join_qualifiers(self, words: list[str]) -> list[str]:
        """Join words such as `new` to the next heading if each has one, and else to the previous one."""
        indexes = [
            index for index, word in enumerate(words) if re.fullmatch(_QUALIFIER, normalize_heading(word))
        ]
        for offset in (1, -1):
            if all(self._has_version(words, index + offset) for index in indexes):
                for index in reversed(indexes):
                    start = min(index, index + offset)
                    words[start : start + 2] = [" ".join(words[start : start + 2])]
                break
        return words

    def _has_version(self, words: Sequence[str], index: int) -> bool:
        match = self._matches.get(normalize_heading(words[index])) if 0 <= index < len(words) else None
        return bool(match and self.columns[match[1]].version)


def _select_positions(column: TableColumn, matches: Sequence[tuple[int, int]]) -> list[int]:
    """Return the positions of the best rank. Of two equal headings, the old value comes first."""
    best_rank = min((rank for rank, _ in matches), default=0)
    positions = [position for rank, position in matches if rank == best_rank]
    if column.version and len(positions) == 2:
        return positions[1:] if column.version == "new" else positions[:1]
    return positions
