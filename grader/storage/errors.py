"""Errors in input files."""

from collections.abc import Sequence
from pathlib import Path

from grader.api import Finding


class InputFileError(Exception):
    """The file at `path` cannot be used. It prints as one `file:line: message` for each finding."""

    def __init__(self, path: Path, findings: Sequence[Finding]) -> None:
        super().__init__(path, findings)
        self.path, self.findings = path, findings

    def __str__(self) -> str:
        return "\n".join(format_diagnostic(self.path, finding) for finding in self.findings)


class SheetError(InputFileError):
    """A sheet, or the file of its issued variants, cannot be used."""


def format_diagnostic(path: Path, finding: Finding) -> str:
    """Return `file:line: message`, without the line if `finding` has none."""
    return f"{path}:{finding.line}: {finding.message}" if finding.line else f"{path}: {finding.message}"
