"""Passes a term or a clause of an answer to another problem."""

from collections.abc import Mapping
from typing import Any

from grader.api import ExportedAnswer, Shape
from grader_lgg.prolog.variables import VariableConvention


def export_field(
    shape: Shape[Any], answer: Mapping[str, Any], field: str, key: str, convention: VariableConvention
) -> ExportedAnswer:
    """Return the term or clause in `field` as `key`. A single symbol or a single literal is trivial."""
    written = shape.write(answer)
    if not isinstance(written, dict) or field not in written or field == "substitution":
        return ExportedAnswer()
    given = {key: written[field], "variables": convention.setting.split()}
    return ExportedAnswer(given, is_trivial=len(answer[field]) < 2)
