"""Validates the LaTeX, pictures and placeholders of a sheet. Loading does not, so they never stop grading."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby

from msgspec import Struct

from grader.api import Finding, quote_input
from grader.api.shapes.base import ParseAbortedError, ParseContext
from grader.grading.prompts import find_unknown_placeholders, merge_prompt_values
from grader.parsing.nodes import ErrorNode, Node, resolve_path
from grader.parsing.yaml_text.normalization import read_text
from grader.render.math_spans import find_math_spans
from grader.sheets.loading import MAX_SHEET_BYTES, parse_sheet_nodes
from grader.sheets.sheet import Sheet
from grader.storage.errors import SheetError
from grader.storage.pictures import PictureError
lazy from grader.render.html.markdown import get_picture_name, parse_inline_tokens
lazy from grader.render.html.mathml import ConversionError, convert_latex, find_macro_error

# What double quotes make of `\alpha`, `\beta`, `\vec`, `\frac`, `\rho`, `\eta`, `\times` or `\neg`.
_YAML_ESCAPE = r"[\a\b\v\f\r\x1b]|\t(?=[a-z])|\n(?=(?:eg|eq|abla|otin)\b)"
_YAML_ESCAPE_MESSAGE = (
    "Between double quotes, YAML reads the backslash of a LaTeX command as an escape. Use single quotes."
)
_UNPARSED_PICTURE = r"(?i)!\[[^]]*\]\(([^)]+\.(?:png|jpe?g|svg))\)"


class _TextError(Struct, frozen=True):
    """An error in a text, located by the `fragment` of it that starts at the index `offset`."""

    code: str
    message: str
    fragment: str
    offset: int


def validate_markdown(sheet: Sheet) -> Iterator[Finding]:
    """Yield an error for each invalid macro or formula, each unusable picture and unknown name."""
    yield from _validate_macros(sheet)
    with suppress(SheetError):  # `validate_problems` reports a problem that cannot be generated.
        yield from _validate_placeholders(sheet)
    for node in _list_markdown_nodes(sheet):
        for error in (*_find_latex_errors(node, sheet), *_find_picture_errors(node.text, sheet)):
            yield Finding(error.code, error.message, line=_find_line(sheet, node, error))


def list_picture_names(sheet: Sheet) -> list[str]:
    """Return the paths of the pictures that `sheet` refers to, relative to its directory."""
    texts = [node.text for node in _list_markdown_nodes(sheet) if "![" in node.text]
    names = (get_picture_name(token) for text in texts for token in parse_inline_tokens(text))
    return list(dict.fromkeys(filter(None, names)))


def load_picture_files(sheet: Sheet) -> dict[str, bytes]:
    """Return the content of each usable picture of `sheet`, by its relative path."""
    files = {}
    for name in list_picture_names(sheet):
        with suppress(PictureError):
            files[name] = sheet.resources.load_picture(name).data
    return files


def _list_markdown_nodes(sheet: Sheet) -> list[Node]:
    context = ParseContext()
    # Loading does not parse the `given` of a generated exercise, which lacks the generated keys.
    for exercise in sheet.generated_exercises:
        with suppress(ParseAbortedError):
            context.parse_value(exercise.kind.given, exercise.given)
    return list(dict.fromkeys([*sheet.markdown_nodes, *context.markdown_nodes]))


def _validate_placeholders(sheet: Sheet) -> Iterator[Finding]:
    if not any(
        "{{" in owner.prompt
        for exercise in sheet.exercises
        for owner in (exercise, exercise.group or exercise)
    ):
        return
    for group, members in groupby(sheet.get_instance().exercises, lambda instance: instance.exercise.group):
        parts = list(members)
        if group:
            values = merge_prompt_values(part.prompt_values for part in parts)
            yield from find_unknown_placeholders(group.prompt, values, group.prompt_line)
        for part in parts:
            yield from find_unknown_placeholders(
                part.exercise.prompt, part.prompt_values, part.exercise.prompt_line
            )


def _validate_macros(sheet: Sheet) -> Iterator[Finding]:
    for key, body in sheet.settings.macros.items():
        name = key.removeprefix("\\")
        is_escaped = re.search(_YAML_ESCAPE, body)
        if cause := _YAML_ESCAPE_MESSAGE if is_escaped else find_macro_error(name, sheet.resources.macros):
            node, _ = resolve_path(parse_sheet_nodes(sheet.source, sheet.path), ("macros", key))
            yield Finding("latex", f"The macro {quote_input(name)} is invalid. {cause}", line=node.line)


def _find_latex_errors(node: Node, sheet: Sheet) -> Iterator[_TextError]:
    text = node.text
    # After an unknown escape, such as `\sigma`, the text keeps its quotes.
    has_unknown_escape = isinstance(node, ErrorNode) and re.fullmatch(r'(?s)".*\\.*"', text.strip())
    if "$" in text and (has_unknown_escape or re.search(_YAML_ESCAPE, text)):
        yield _TextError("latex", _YAML_ESCAPE_MESSAGE, "", 0)
        return
    for span in find_math_spans(text):
        try:
            convert_latex(span.latex, sheet.resources.macros, is_display=span.is_display)
        except ConversionError as error:
            source = text[span.start : span.end]
            line_start = source.rfind("\n", 0, error.offset + (2 if span.is_display else 1)) + 1
            message = f"The LaTeX {quote_input(source)} cannot be converted. {error}"
            yield _TextError(
                "latex", message, source[line_start:].partition("\n")[0], span.start + line_start
            )


def _find_picture_errors(text: str, sheet: Sheet) -> Iterator[_TextError]:
    if "![" not in text:
        return
    for token in parse_inline_tokens(text):
        cause = ""
        if name := get_picture_name(token):
            try:
                sheet.resources.load_picture(name)
            except PictureError as error:
                cause = str(error)
        elif token.type == "text" and (match := re.search(_UNPARSED_PICTURE, token.content)):
            name, cause = match[1], "Write a relative path, between `<` and `>` if it has spaces."
        if name and cause:
            message = f"The picture {quote_input(name, 200)} cannot be embedded. {cause}"
            yield _TextError("picture", message, name, max(text.find(name), 0))


def _find_line(sheet: Sheet, node: Node, error: _TextError) -> int:
    """Search the sheet's source, since YAML joins the lines of a quoted text at spaces."""
    before = node.text[: error.offset]
    line_count = before.count("\n")
    candidates = read_text(sheet.source, MAX_SHEET_BYTES).split("\n")[node.line - 1 :]
    for index in range(line_count, min(line_count + before.count(" ") + 1, len(candidates))):
        if error.fragment.strip() in candidates[index]:
            return node.line + index
    return node.line
