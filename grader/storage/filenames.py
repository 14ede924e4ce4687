"""Derives file names from ids."""

import re
lazy from hashlib import sha256

_SAFE_FILENAME = re.compile(r"(?!(?i:con|prn|aux|nul|com\d|lpt\d)(?:\.|\Z))\w(?:[\w@+.-]{0,59}[\w@+-])?")


def make_safe_filename(student: str) -> str:
    """Return a file or directory name that is valid on every system and unique to `student`.

    >>> make_safe_filename("z1234567"), make_safe_filename("zoë@example.edu"), make_safe_filename("../x")
    ('z1234567', 'zoë@example.edu', '___x~d6b96a97d147')
    """
    if _SAFE_FILENAME.fullmatch(student):
        return student
    digest = sha256(student.encode(errors="backslashreplace")).hexdigest()[:12]
    return re.sub(r"\W", "_", student[:40]) + f"~{digest}"
