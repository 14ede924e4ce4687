"""Compares student ids."""

from unicodedata import normalize


def normalize_student_id(student: str) -> str:
    """Return a key that ignores letter case and the Unicode normalization form.

    >>> normalize_student_id("Zoe\u0308") == normalize_student_id("zoë")
    True
    >>> normalize_student_id("007") == normalize_student_id("7")
    False
    """
    return student.lower() if student.isascii() else normalize("NFC", student.casefold())
