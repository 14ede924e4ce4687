"""Loads the gettext catalogs of the core and the plugins: `locale/CODE.po` in each top-level package."""

from codecs import BOM_UTF8
from collections.abc import Iterable
from gettext import GNUTranslations
from importlib.metadata import entry_points
from importlib.util import find_spec
from io import BytesIO
from pathlib import Path

lazy from babel.messages.catalog import Catalog as EditableCatalog
lazy from babel.messages.mofile import write_mo
lazy from babel.messages.pofile import read_po

BROWSER_CONTEXT = "browser"
"""The `msgctxt` of the text of the browser code."""


class Catalog(GNUTranslations):
    """Translations by their English template, which is paired with the index of the form for a plural."""

    _catalog: dict[str | tuple[str, int], str]

    def merge(self, other: Catalog) -> None:
        """Add the translations of `other` that this catalog lacks."""
        self._catalog = other._catalog | self._catalog

    def export_browser_text(self) -> dict[str, object]:
        """Return the catalog that static/translate.js reads."""
        forms: dict[str, list[str]] = {}
        for key, text in self._catalog.items():
            context, _, template = (key if isinstance(key, str) else key[0]).partition("\x04")
            if context == BROWSER_CONTEXT and template:
                forms.setdefault(template, []).append(text)
        # From 100 to a million, the plural form depends only on the last two digits.
        return {"forms": forms, "pluralIndexes": list(map(self.plural, range(200)))}  # type: ignore[attr-defined]


def list_language_codes(packages: Iterable[str] = ()) -> set[str]:
    """Return the languages for which one of `packages` has a catalog. The default is all packages."""
    return {path.stem for directory in _list_locale_directories(packages) for path in directory.glob("*.po")}


def load_catalog(code: str) -> Catalog:
    """Return the translations of all packages into the language `code`. The core's take precedence."""
    paths = [directory / f"{code}.po" for directory in _list_locale_directories()]
    catalog, *others = [Catalog(BytesIO(_read_compiled_catalog(path))) for path in paths if path.exists()]
    for other in others:
        catalog.merge(other)
    return catalog


def _read_compiled_catalog(path: Path) -> bytes:
    # A wheel has the compiled file. A source tree has none, so that it cannot be out of date.
    compiled_path = path.with_suffix(".mo")
    return compiled_path.read_bytes() if compiled_path.exists() else compile_catalog(path)


def read_catalog(path: Path) -> EditableCatalog:
    """Parse the `.po` file at `path`."""
    return read_po(BytesIO(path.read_bytes().removeprefix(BOM_UTF8)), abort_invalid=True)


def compile_catalog(path: Path) -> bytes:
    """Return the `.mo` form of the `.po` file at `path`, without its empty and fuzzy entries."""
    compiled = BytesIO()
    write_mo(compiled, read_catalog(path))
    return compiled.getvalue()


def _list_locale_directories(packages: Iterable[str] = ()) -> list[Path]:
    packages = packages or [
        "grader",
        *sorted(entry.module.partition(".")[0] for entry in entry_points(group="grader")),
    ]
    specs = filter(None, map(find_spec, dict.fromkeys(packages)))
    return [Path(location, "locale") for spec in specs for location in spec.submodule_search_locations or ()]
