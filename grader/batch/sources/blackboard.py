"""Parses Blackboard's `title_username_attempt_TIME_file`, whose title and username may hold underscores."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from itertools import takewhile

from grader.api import Unreadable
from grader.batch.sources.submitted_file import IsEnrolled, SubmittedFile
from grader.parsing.yaml_text.normalization import decode_text
from grader.storage.source_files import SourceFile

_ATTEMPT = re.compile(r"(?:\A|/)(?P<prefix>[^/]*?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?P<receipt>\.txt\Z)?")


def is_attempt_file(filename: str) -> bool:
    """Return True if `filename` is named as in a Blackboard download."""
    return "_attempt_" in filename and _ATTEMPT.search(filename) is not None


def identify_submitters(files: Sequence[SourceFile], is_enrolled: IsEnrolled) -> Iterator[SubmittedFile]:
    """Yield `files` with their local time and their username, which is empty if it is ambiguous."""
    uploads: dict[tuple[str, str], list[SourceFile]] = {}
    receipts: dict[tuple[str, str], SourceFile] = {}
    for file in files:
        match = _ATTEMPT.search(file.name)
        assert match
        key = match["prefix"], match["time"]
        uploads.setdefault(key, [])
        if match["receipt"]:
            receipts[key] = file
        else:
            uploads[key].append(file)
    usernames = {
        prefix: username
        for (prefix, _), receipt in receipts.items()
        if (username := _read_username(receipt, prefix))
    }
    titles = {prefix.removesuffix(username) for prefix, username in usernames.items()}
    titles = titles or _infer_titles({prefix for prefix, _ in uploads})
    for (prefix, timestamp), attempt_files in uploads.items():
        username = usernames.get(prefix) or _infer_username(prefix, titles, is_enrolled)
        try:
            time = datetime.strptime(timestamp, "%Y-%m-%d-%H-%M-%S")
        except ValueError:
            username, time = "", datetime.min
        attempt = (time - datetime.min) // datetime.resolution
        # An attempt without an upload has its text in the receipt, which a marker must read.
        for file in attempt_files or [receipts[prefix, timestamp]]:
            yield SubmittedFile(username, file.name, file.read, "blackboard", time, attempt=attempt)


def _read_username(receipt: SourceFile, prefix: str) -> str:
    """Return the username in the first line of `receipt`, `Name: Full Name (username)`, or ""."""
    with suppress(Unreadable, OSError):
        first_line = decode_text(receipt.read()).partition("\n")[0].strip()
        username = first_line.rpartition("(")[2].removesuffix(")")
        if prefix.endswith(f"_{username}"):
            return username
    return ""


def _infer_titles(prefixes: Collection[str]) -> set[str]:
    """Return the words that all `prefixes` start with as the only title, if there are several prefixes."""
    if len(prefixes) < 2:
        return set()
    columns = zip(*(prefix.split("_")[:-1] for prefix in prefixes), strict=False)
    return {"".join(f"{words[0]}_" for words in takewhile(lambda words: len(set(words)) == 1, columns))}


def _infer_username(prefix: str, titles: Collection[str], is_enrolled: IsEnrolled) -> str:
    suffixes = [prefix[index + 1 :] for index, character in enumerate(prefix) if character == "_"]
    after_title = [suffix for suffix in suffixes if prefix.removesuffix(suffix) in titles]
    # `j_smith` must not match the roster's `smith` if the title shows where the username starts.
    min_length = len(after_title[0]) if after_title else 0
    enrolled = [suffix for suffix in suffixes if is_enrolled(suffix) and len(suffix) >= min_length]
    candidates = enrolled or after_title or suffixes
    if len(candidates) > 1:
        candidates = [suffix for suffix in candidates if suffix in after_title]
    return candidates[0] if len(candidates) == 1 else ""
