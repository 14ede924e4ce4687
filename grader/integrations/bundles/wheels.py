"""Builds wheels from installed distributions, so that bundling needs no network, checkout or build tool."""

import csv
import io
import re
from base64 import urlsafe_b64encode
from collections.abc import Iterator, Mapping
from hashlib import sha256
from importlib.metadata import Distribution

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from grader.integrations.bundles.distributions import get_wheel_tags, list_vendored_distributions
from grader.sheets.sheet import Sheet
from grader.storage.archives import build_zip

_COPIED_METADATA_FIELDS = ("Name", "Version", "Requires-Python", "Provides-Extra")
_PRIVATE_FILE_PATTERN = r"^grader/bundled/|\.variants\.jsonl$|\.overrides\.(csv|xlsx)$"
"""The starter course, and the variants and overrides of any sheet."""


def build_wheels(sheet: Sheet) -> dict[str, bytes]:
    """Return wheels by file name. Students may read them, so they omit `sheet` and other private files."""
    wheels = {}
    for dist, paths in list_vendored_distributions(sheet):
        files = {
            name: path.read_bytes()
            for name, path in paths.items()
            if not re.search(_PRIVATE_FILE_PATTERN, name)
        }
        name, wheel = _build_wheel(dist, {name: data for name, data in files.items() if data != sheet.source})
        wheels[name] = wheel
    return wheels


def _build_wheel(dist: Distribution, files: Mapping[str, bytes]) -> tuple[str, bytes]:
    stem = f"{canonicalize_name(dist.name).replace('-', '_')}-{dist.version}"
    members = dict(sorted(files.items()))
    members |= {f"{stem}.dist-info/{name}": data for name, data in _build_dist_info(dist)}
    record = io.StringIO()
    rows = [(name, f"sha256={_compute_digest(data)}", len(data)) for name, data in members.items()]
    csv.writer(record, lineterminator="\n").writerows([*rows, (f"{stem}.dist-info/RECORD", "", "")])
    members[f"{stem}.dist-info/RECORD"] = record.getvalue().encode()
    parts = zip(*(tag.split("-") for tag in get_wheel_tags(dist)), strict=True)
    return f"{stem}-{'-'.join('.'.join(sorted(set(part))) for part in parts)}.whl", build_zip(members)


def _build_dist_info(dist: Distribution) -> Iterator[tuple[str, bytes]]:
    """Yield the files of `.dist-info`, except those that reveal where `dist` was installed from."""
    fields = [
        f"{key}: {value}" for key in _COPIED_METADATA_FIELDS for value in dist.metadata.get_all(key, [])
    ]
    fields += [f"Requires-Dist: {_remove_url(requirement)}" for requirement in dist.requires or ()]
    yield "METADATA", _encode_lines("Metadata-Version: 2.1", *fields)
    is_pure = all(tag.endswith("-none-any") for tag in get_wheel_tags(dist))
    wheel_fields = [
        "Wheel-Version: 1.0",
        "Generator: exact-grader",
        f"Root-Is-Purelib: {str(is_pure).lower()}",
    ]
    yield "WHEEL", _encode_lines(*wheel_fields, *(f"Tag: {tag}" for tag in get_wheel_tags(dist)))
    if entry_points := dist.read_text("entry_points.txt"):
        yield "entry_points.txt", entry_points.encode()
    for file in dist.files or ():
        directory, _, name = file.as_posix().partition("/")
        if directory.endswith(".dist-info") and re.match(r"(?i)licen[cs]e|copying|notice", name):
            yield name, file.read_binary()


def _remove_url(text: str) -> str:
    """Drop the URL of a requirement: it is vendored, so pip must not download it."""
    requirement = Requirement(text)
    requirement.url = None
    return str(requirement)


def _encode_lines(*lines: str) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()


def _compute_digest(data: bytes) -> str:
    return urlsafe_b64encode(sha256(data).digest()).rstrip(b"=").decode()
