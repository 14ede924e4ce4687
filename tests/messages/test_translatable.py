"""All that a student reads is a `Message` with a literal template, so that it can be translated."""

import ast
from pathlib import Path
from string import Formatter

import pytest

from grader.api import Code, Finding, Grid, Message, typeset
from grader.testing import check_translatable
from grader.testing.pseudo_locale import find_untranslated_texts
from tests.golden.grading import CASE_PATHS
from tests.messages.cases import pose_cases

ROOT = Path(__file__).parents[2]
SOURCE_PATHS = sorted(path for name in ("grader", "plugins") for path in (ROOT / name).rglob("*.py"))


def find_template_errors(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("Message", "PluralMessage"):
            if not all(isinstance(argument, ast.Constant) for argument in node.args):
                yield f"line {node.lineno}: the template is not a literal"
                continue
            fields = {field for argument in node.args for _, field, _, _ in Formatter().parse(argument.value)}
            keywords = {keyword.arg for keyword in node.keywords}
            if None not in keywords and (fields - {None}) | {"count"} != keywords | {"count"}:
                yield f"line {node.lineno}: the fields differ from the parameters {keywords}"


def test_templates_are_literals_whose_fields_are_the_parameters():
    paths = [path for path in SOURCE_PATHS if path != ROOT / "grader/messages/message.py"]
    errors = {path: list(find_template_errors(path.read_bytes())) for path in paths}
    assert {str(path.relative_to(ROOT)): found for path, found in errors.items() if found} == {}


@pytest.mark.parametrize("source", ['Message(f"{x}")', 'Message("{x}")', 'Message("x", y=1)'])
def test_invalid_template_is_detected(source):
    assert list(find_template_errors(source))


@pytest.mark.parametrize("kind", CASE_PATHS)
def test_questions_findings_and_solutions_are_translatable(kind):
    for instance, answers in pose_cases(kind):
        check_translatable(instance, answers)


@pytest.mark.parametrize(
    "block",
    [
        "Plain words.",
        Message("It is {state}.", state="wrong"),
        Message("It is {value}.", value="0.5"),
        Grid([Message("sum")], [["1.5"]]),
        Finding("code", Message("No."), spoiler=[f"{Message('Yes')} indeed"]),
    ],
)
def test_pseudo_locale_finds_text_that_bypasses_the_catalogs(block):
    assert find_untranslated_texts([block])


def test_pseudo_locale_accepts_names_code_and_numbers():
    message = Message("{name} is `{word}` at {x}.", name="apple", word="none 0.5", x=typeset("sin(0.5)"))
    assert find_untranslated_texts([message, Code("some code")], ["apple"]) == []
