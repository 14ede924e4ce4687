import json
from collections import defaultdict
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import pytest
from babel.messages.pofile import read_po
from click.testing import CliRunner
from hatchling.builders.wheel import WheelBuilder

from grader.integrations.bundles.wheels import build_wheels
from grader.messages.catalogs import Catalog
from grader.testing.catalogs import find_catalog_errors, main
from grader.testing.factories import build_sheet
from tests.support.cli import run_cli

ROOT = Path(__file__).parents[2]
PACKAGES = [ROOT / "grader", *sorted(ROOT.glob("plugins/grader_*"))]
PLUGIN = '''
from grader.api import Finding, Kind, Message, Number, PluralMessage, Record, Verdict, hookimpl

UNUSED = PluralMessage("One cat.", "{count} cats.", count=1)


class Half(Kind):
    """Write one half."""

    name, given, example = "half/write", Record(dict, x=Number()), "x: 1"

    def describe(self, problem):
        return []

    def answer_shape(self, problem):
        return Number()

    def solve(self, problem):
        return problem["x"] / 2

    def grade(self, problem, answer):
        return Verdict({"answer": 0}, [Finding("wrong", Message("It is not {value}.", value=answer))])


@hookimpl
def grader_kinds():
    return [Half()]
'''


def test_packages_agree_on_each_shared_template():
    translations = defaultdict(set)
    for package in PACKAGES:
        for message in read_po(BytesIO((package / "locale/de.po").read_bytes())):
            translations[message.context, message.id].add(message.string if message.id else "")
    assert {key: texts for key, texts in translations.items() if len(texts) > 1} == {}


def test_wheel_has_each_compiled_catalog_and_the_source_tree_none(tmp_path):
    [path] = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with ZipFile(path) as wheel:
        catalogs = [Catalog(BytesIO(wheel.read(f"{package.name}/locale/de.mo"))) for package in PACKAGES]
    assert catalogs[0].gettext("Correct") == "Richtig"
    assert [path for package in PACKAGES for path in package.glob("locale/*.mo")] == []


def test_bundle_has_the_catalogs():
    wheels = build_wheels(build_sheet("cnf/convert", "formula: A"))
    names = {name for data in wheels.values() for name in ZipFile(BytesIO(data)).namelist()}
    assert {"grader/locale/de.po", "grader_cnf/locale/de.po"} <= names


@pytest.fixture
def catalog_path(tmp_path):
    """The French catalog of a plugin, translated as its author would."""
    package = tmp_path / "grader_half"
    package.mkdir()
    (package / "__init__.py").write_text(PLUGIN, "utf-8")
    assert CliRunner().invoke(main, ["--add", "fr", str(package)]).exit_code == 1
    path = package / "locale/fr.po"
    text = path.read_text("utf-8").replace(
        '{value}."\nmsgstr ""', '{value}."\nmsgstr "Ce n’est pas {value}."'
    )
    text = text.replace('[0] ""', '[0] "Un chat."').replace('] ""', '] "{count} chats."')
    path.write_text(text, "utf-8")
    assert CliRunner().invoke(main, [str(package)]).exit_code == 0
    return path


@pytest.mark.parametrize(
    ("old", "new", "error"),
    [
        ("pas {value}", "pas {valeur}", "the placeholders differ"),
        ("pas {value}", "pas {value", "the placeholders differ"),
        ("pas {value}", "pas", "the placeholders differ"),
        ("{count} chats.", "", "missing"),
        ('msgid "It is', '#, fuzzy\nmsgid "It is', "missing"),
        ('msgid "It is', 'msgid "Old"\nmsgstr "Vieux"\n\nmsgid "It is', "obsolete"),
    ],
)
def test_faulty_translation_is_reported(catalog_path, old, new, error):
    catalog_path.write_text(catalog_path.read_text("utf-8").replace(old, new), "utf-8")
    assert [text.partition(":")[0] for text in find_catalog_errors(catalog_path)] == [error]


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n")])
def test_plugin_brings_its_own_language(tmp_path, catalog_path, encoding, newline):
    catalog_path.write_text(catalog_path.read_text("utf-8"), encoding, newline=newline)
    metadata = tmp_path / "grader_half-1.dist-info"
    metadata.mkdir()
    (metadata / "METADATA").write_text("Name: grader-half\nVersion: 1\n")
    (metadata / "entry_points.txt").write_text("[grader]\nhalf = grader_half\n")
    (tmp_path / "s.yaml").write_text("language: fr\nexercises: [{id: q, kind: half/write, given: {x: 1}}]")
    (tmp_path / "a.yaml").write_text("q: 2.5")
    output = run_cli("check", "s.yaml", "a.yaml", "--format", "json", cwd=tmp_path, exit_codes=[1]).stdout
    assert json.loads(output)["exercises"][0]["findings"][0]["message"] == "Ce n’est pas 2,5."
