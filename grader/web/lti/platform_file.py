"""Reads and writes a list of platforms, such as `lti.yaml`."""

from collections.abc import Sequence
from pathlib import Path

from grader.api import Field, Finding, ListOf, Notation, Record, Text, Unreadable, quote_input
from grader.api.shapes.base import ParseAbortedError, ParseContext
from grader.parsing.nodes import is_empty
from grader.parsing.yaml_text.normalization import MIB, read_text
from grader.parsing.yaml_text.parser import RecoveringParser
from grader.parsing.yaml_text.writer import write_yaml
from grader.storage.errors import InputFileError
from grader.storage.files import read_at_most, replace_file
from grader.web.lti.protocol.platform import Platform
from grader.web.lti.protocol.urls import is_secure_url


def _validate_url(text: str) -> str:
    if not is_secure_url(text):
        raise Unreadable(
            f"{quote_input(text)} is not an address such as https://lms.example.edu. "
            "Plain HTTP is accepted for loopback addresses only.",
            code="bad-url",
        )
    return text


def _validate_unique(platforms: tuple[Platform, ...]) -> tuple[Platform, ...]:
    keys = [(platform.issuer, platform.client_id) for platform in platforms]
    for index, (issuer, client_id) in enumerate(keys):
        if (issuer, client_id) in keys[:index]:
            message = (
                f"The client id {quote_input(client_id)} of {issuer} is listed twice. "
                "Give one entry all of its `deployment_ids`."
            )
            raise Unreadable(message, code="repeated-platform", path=("platforms", index))
    return platforms


def _build_file_shape(min_id_count: int) -> Record[tuple[Platform, ...]]:
    url = Text().refine(Notation("url", _validate_url, str))
    ids = ListOf(Text(), min_id_count)
    platform = Record(
        Platform,
        issuer=url,
        client_id=Text(),
        deployment_ids=ids if min_id_count else Field(ids, default=()),
        course_ids=Field(ids, default=None),
        auth_url=url,
        token_url=url,
        jwks_url=url,
        origins=Field(ListOf(url), default=None),
    )
    return Record(_validate_unique, platforms=Field(ListOf(platform), default=()))


def read_platforms(path: Path, *, requires_ids: bool = True) -> tuple[Platform, ...]:
    """Return the platforms in the file at `path`, which may be empty. Raise `InputFileError`."""
    try:
        text = read_text(read_at_most(path, MIB), MIB)
    except Unreadable as error:
        raise InputFileError(path, [error.finding]) from None
    except OSError as error:
        raise InputFileError(path, [Finding("no-file", f"Cannot be opened: {error.strerror}.")]) from None
    root, context = RecoveringParser(MIB, len(text)).parse_document(text), ParseContext()
    try:
        return () if is_empty(root) else context.parse_value(_build_file_shape(int(requires_ids)), root)
    except ParseAbortedError:
        raise InputFileError(path, sorted(context.errors, key=lambda error: error.line or 0)) from None


def write_platforms(path: Path, platforms: Sequence[Platform]) -> None:
    """Replace the file at `path` by one that lists `platforms`."""
    tree = _build_file_shape(0).fields["platforms"].shape.write(tuple(platforms))
    header = "# Dynamic registration writes this file. You may edit or remove its entries.\n"
    replace_file(path, (header + write_yaml({"platforms": tree})).encode())
