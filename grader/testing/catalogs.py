"""Extracts a package's text into its catalogs. `python -m grader.testing.catalogs --help` says how."""

import ast
import re
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from string import Formatter
from typing import cast

import click
from babel.messages.catalog import Catalog, Message
from babel.messages.extract import extract
from babel.messages.pofile import write_po

from grader.messages.catalogs import BROWSER_CONTEXT, read_catalog

type MessageId = str | tuple[str, str]

_JINJA_FIELD = r"%\((\w+)\)s"
_PLACEHOLDER_HEADER = (
    r'(?m)^"(?:Project-Id|Report-Msgid|POT?-|Last-Tr|Language-Team|Generated-By)[\w-]*: .*\n'
)
"""The header fields that Babel would fill with dates and dummy addresses."""


def extract_messages(package: Path) -> Catalog:
    """Return the text that the Python code, templates and browser code in `package` mark for translation."""
    template = Catalog()
    for path in sorted(package.rglob("*")):
        for message_id in _extract_file(path):
            # A template of only parameters and punctuation needs no translation.
            if re.search(
                r"[A-Za-z]{2}",
                re.sub(
                    rf"\{{[\w:,]+\}}|{_JINJA_FIELD}",
                    "",
                    message_id[-1] if isinstance(message_id, tuple) else message_id,
                ),
            ):
                location = (path.relative_to(package).as_posix(), None)
                context = BROWSER_CONTEXT if path.suffix == ".js" else None
                template.add(message_id, locations=[location], context=context)  # type: ignore[list-item]
    return template


def _extract_file(path: Path) -> Iterator[MessageId]:
    match path.suffix:
        case ".py":
            calls = [node for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, ast.Call)]
            for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
                texts = [str(argument.value) for argument in call.args if isinstance(argument, ast.Constant)]
                if texts and ast.unparse(call.func).rpartition(".")[2] in ("Message", "PluralMessage"):
                    yield texts[0] if len(texts) == 1 else (texts[0], texts[1])
            return
        case ".html":
            found = extract(
                "jinja2.ext:babel_extract",
                BytesIO(path.read_bytes()),
                options={"trimmed": "true", "silent": "false"},
            )
        case ".js":
            keywords = {"translate": (1,), "translatePlural": (1, 2)}
            found = extract(
                "javascript",
                BytesIO(path.read_bytes()),
                keywords,
                options={"jsx": False, "parse_template_string": True},
            )
        case _:
            return
    yield from (cast("MessageId", message_id) for _, message_id, _, _ in found)


def update_catalog(path: Path) -> None:
    """Make the entries of the `.po` file at `path`, which need not exist, those of its package."""
    catalog = _read_or_create_catalog(path)
    catalog.update(extract_messages(path.parents[1]), no_fuzzy_matching=True, update_creation_date=False)
    for message in catalog:
        message.flags -= {"python-format", "python-brace-format"}
    path.parent.mkdir(exist_ok=True)
    output = BytesIO()
    write_po(output, catalog, width=110, no_location=True, ignore_obsolete=True)
    path.write_text(
        re.sub(_PLACEHOLDER_HEADER, "", output.getvalue().decode()).strip() + "\n", "utf-8", newline="\n"
    )


def find_catalog_errors(path: Path) -> Iterator[str]:
    """Yield each translation in the `.po` file at `path` that is missing, obsolete or has other fields."""
    catalog, template = _read_or_create_catalog(path), extract_messages(path.parents[1])
    for entry in filter(lambda entry: entry.id, template):
        message = catalog.get(entry.id, entry.context)
        if not message or message.id != entry.id or message.fuzzy or not all(_list_texts(message.string)):
            yield f"missing: {entry.id!r}"
        elif not _has_equal_placeholders(message):
            yield f"the placeholders differ: {entry.id!r}"
    for message in catalog:
        if message.id and not template.get(message.id, message.context):
            yield f"obsolete: {message.id!r}"


def _has_equal_placeholders(message: Message) -> bool:
    originals, translations = (
        list(map(_find_placeholders, _list_texts(text))) for text in (message.id, message.string)
    )
    # A singular may spell out or omit what the plural has.
    return all(set.intersection(*originals) <= fields <= set.union(*originals) for fields in translations)


def _find_placeholders(text: str) -> set[str]:
    try:
        fields = {name for _, name, _, _ in Formatter().parse(text) if name is not None}
    except ValueError:
        fields = {"an unpaired brace"}
    return fields | set(re.findall(_JINJA_FIELD, text))


def _list_texts(text: str | tuple[str, ...] | list[str] | None) -> list[str]:
    return [text or ""] if text is None or isinstance(text, str) else list(text)


def _read_or_create_catalog(path: Path) -> Catalog:
    if not path.exists():
        return Catalog(path.stem, project=path.parents[1].name, header_comment="", fuzzy=False)
    return read_catalog(path)


@click.command()
@click.argument(
    "packages", nargs=-1, required=True, type=click.Path(exists=True, file_okay=False, path_type=Path)
)
@click.option("--add", "new_code", metavar="CODE", help="Start a catalog for this language, such as de.")
def main(packages: tuple[Path, ...], new_code: str | None) -> None:
    """Update locale/*.po in each of the PACKAGES directories, and list what is left to translate."""
    errors = []
    for package in packages:
        new_paths = [package / "locale" / f"{new_code}.po"] if new_code else []
        for path in sorted({*package.glob("locale/*.po"), *new_paths}):
            update_catalog(path)
            errors += [f"{path}: {error}" for error in find_catalog_errors(path)]
    if errors:
        raise click.ClickException("\n".join(["The catalogs are incomplete.", *errors]))


if __name__ == "__main__":
    main()
