"""Builds zip archives."""

import io
from collections.abc import Mapping
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

_UNIX = 3


def build_zip(files: Mapping[str, bytes]) -> bytes:
    """Return a reproducible zip of `files`, in which those that start with `#!` are executable."""
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            member = ZipInfo(name)
            member.create_system = _UNIX  # The file mode is ignored for any other system.
            member.external_attr = (0o100755 if data.startswith(b"#!") else 0o100644) << 16
            archive.writestr(member, data, ZIP_DEFLATED)
    return buffer.getvalue()
