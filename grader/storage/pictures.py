"""Reads the pictures that a sheet embeds, from its directory or below."""

import posixpath
from pathlib import Path, PureWindowsPath
lazy from xml.etree import ElementTree

from msgspec import Struct

from grader.parsing.yaml_text.normalization import MIB
from grader.storage.files import read_at_most

MAX_PICTURE_BYTES = 2 * MIB
"""A picture is embedded in the handout and the feedback page of every student."""
PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".svg")
_MEDIA_TYPE_BY_SIGNATURE = frozendict({b"\x89PNG\r\n\x1a\n": "image/png", b"\xff\xd8\xff": "image/jpeg"})
_SVG_NAMESPACE = "http://www.w3.org/2000/svg"


class PictureError(Exception):
    """A picture cannot be embedded. The message is the cause."""


class Picture(Struct, frozen=True):
    """The content of a picture's file."""

    media_type: str
    data: bytes


def normalize_picture_name(name: str) -> str:
    r"""Return the path `name` with forward slashes, and without `.` or an inner `..`.

    >>> normalize_picture_name(r".\figures\old\..\net.png")
    'figures/net.png'
    """
    return posixpath.normpath(name.replace("\\", "/"))


def read_picture(directory: Path, name: str) -> Picture:
    """Return the picture at the normalized path `name` in `directory`, or raise `PictureError`."""
    if PureWindowsPath(name).anchor or name.startswith("../"):
        raise PictureError("Its path must be relative to the sheet's directory, and stay inside it.")
    if not name.lower().endswith(PICTURE_SUFFIXES):
        raise PictureError(f"Its name must end in one of {', '.join(PICTURE_SUFFIXES)}.")
    try:
        path = (directory / name).resolve()
        if not path.is_relative_to(directory.resolve()):
            raise PictureError("A symbolic link on its path leaves the sheet's directory.")
        if not path.is_file():
            raise PictureError("There is no such file in the sheet's directory.")
        data = read_at_most(path, MAX_PICTURE_BYTES)
    except (OSError, ValueError) as error:
        raise PictureError(f"It cannot be opened: {error}.") from None
    if len(data) > MAX_PICTURE_BYTES:
        raise PictureError(f"It exceeds the size limit of {MAX_PICTURE_BYTES // MIB} MiB. Scale it down.")
    return Picture(_detect_media_type(data), data)


def _detect_media_type(data: bytes) -> str:
    for signature, media_type in _MEDIA_TYPE_BY_SIGNATURE.items():
        if data.startswith(signature):
            return media_type
    try:
        root = ElementTree.fromstring(data)
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise PictureError(f"It is not a PNG or JPEG file, and not valid SVG ({error}).") from None
    if root.tag != f"{{{_SVG_NAMESPACE}}}svg":
        raise PictureError(f'Browsers show it only if its root is `<svg xmlns="{_SVG_NAMESPACE}">`.')
    return "image/svg+xml"
