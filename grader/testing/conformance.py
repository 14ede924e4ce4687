"""The contract that every kind must satisfy."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

import yaml
from jsonschema import Draft7Validator

from grader.api import Kind
from grader.api.shapes.base import ParseContext
from grader.grading.instance import ExerciseInstance
from grader.grading.results import ExerciseResult
from grader.grading.student_view import build_student_exercise
from grader.messages.catalogs import list_language_codes
from grader.parsing.nodes import text_tree_to_node
from grader.render.reference import build_example_sheet, render_reference
from grader.render.template import render_solutions, render_template
from grader.services.check import check
from grader.services.validation import find_rendering_error
from grader.sheets.registry import get_topic
from grader.sheets.schemas import build_answer_schema, build_sheet_schema
from grader.sheets.shape_json import deserialize_shape, serialize_shape
from grader.sheets.sheet import Sheet, use_sheet_language
from grader.testing.editor_checks import extract_editor_structure, find_editor_errors
from grader.testing.factories import build_sheet, get_generator_example, get_registry
from grader.testing.pseudo_locale import find_untranslated_texts

_PROBLEM_SPECIFIC_KEYS = ("options", "aliases", "labels", "doc", "default")


def check_conformance(kind: Kind[Any, Any] | str, variants: int = 10) -> None:
    """Assert that an installed kind satisfies the contract, on its example and on `variants` problems."""
    kind = get_registry().get_kind(kind if isinstance(kind, str) else kind.name)
    _assert_true(type(kind).__doc__, f"{kind.name} has no docstring, which is its reference")
    Draft7Validator(build_sheet_schema([kind])).validate(yaml.safe_load(build_example_sheet(kind)))
    render_reference(kind, get_registry())
    check_sheet(build_sheet(kind.name, kind.example))
    _check_languages(kind)
    if kind.generator:
        sheet, structures = build_sheet(kind.name, **get_generator_example(kind)), []
        for student in (f"s{index}" for index in range(variants)):
            check_sheet(sheet, student)
            [instance] = sheet.get_instance(student).exercises
            shape_structure = _extract_structure(serialize_shape(instance.shape))
            structures.append((shape_structure, extract_editor_structure(instance.editor)))
        # A shape that depends on the problem could reveal a trace's length, or whether data is separable.
        _assert_true(
            all(structure == structures[0] for structure in structures),
            f"{kind.name}: the answer's shape or its editor differs between generated problems",
        )


@use_sheet_language
def check_sheet(sheet: Sheet, student: str | None = None) -> None:
    """Assert that each exercise that `sheet` gives `student` satisfies the contract."""
    sheet_instance = sheet.get_instance(student)
    template, solutions = render_template(sheet, sheet_instance), render_solutions(sheet, sheet_instance)
    validator = Draft7Validator(_round_trip_json(build_answer_schema(sheet, sheet_instance)))
    for text in (template, solutions):
        validator.validate(yaml.safe_load(text))
    template_results = check(sheet, template.encode(), student, "hint").exercises
    solution_results = check(sheet, solutions.encode(), student, "hint").exercises
    for arguments in zip(sheet_instance.exercises, template_results, solution_results, strict=True):
        _check_instance(*arguments)


def _check_languages(kind: Kind[Any, Any]) -> None:
    """Check each language of the plugin's catalogs. A plugin that has none may use plain strings."""
    package = get_registry().get_entry_point(get_topic(kind.name)).module.partition(".")[0]
    for code in sorted(list_language_codes([package])):
        sheet = build_sheet(kind.name, kind.example)
        [instance] = sheet.get_instance().exercises
        check_translatable(instance, [instance.solution_text, "?"])
        sheet = build_sheet(kind.name, kind.example)
        sheet.language = code
        check_sheet(sheet)


def check_translatable(instance: ExerciseInstance, answers: Iterable[str] = ()) -> None:
    """Assert that the catalogs can translate the question, its solution and the feedback on `answers`."""
    blocks: list[object] = [instance.description, instance.worked_solution]
    blocks += _list_field_texts(serialize_shape(instance.shape))
    source = f"{instance.given_text} {instance.solution_text}"
    for answer in answers:
        result = build_student_exercise(instance.check(answer), "solution", instance)
        blocks += [result.findings, result.sketch]
        source += f" {answer}"
    texts = find_untranslated_texts(blocks, re.findall(r"\w+", source))
    _assert_true(not texts, f"{instance.kind.name}: a `Message` or `NumericText` is missing in {texts}")


def _list_field_texts(shape_json: Any) -> Iterator[str]:
    if isinstance(shape_json, dict):
        yield from (shape_json[key] for key in ("doc", "label") if key in shape_json)
        shape_json = [value for key, value in shape_json.items() if key not in ("options", "default")]
    for child in shape_json if isinstance(shape_json, list) else ():
        yield from _list_field_texts(child)


def _check_instance(instance: ExerciseInstance, template: ExerciseResult, solution: ExerciseResult) -> None:
    label = f"{instance.id} ({instance.kind.name})"
    _assert_true(
        template.status == "blank", f"{label}: the unmodified template is {template.status}, not blank"
    )
    _assert_true(
        solution.status == ("correct" if instance.kind.criteria else "pending"),
        f"{label}: the serialized solution is {solution.status}: {solution.findings}",
    )
    _assert_true(
        solution.normalized_answer == instance.solution_text.rstrip(),
        f"{label}: the solution changes when it is parsed",
    )

    # `lint` and the web form have only the serialized shape.
    notations = get_registry().load_notations(get_topic(instance.kind.name))
    shape = deserialize_shape(_round_trip_json(serialize_shape(instance.shape)), notations)
    solution_node, context = text_tree_to_node(instance.solution, 1), ParseContext()
    context.parse_value(shape, solution_node)
    _assert_true(not context.errors, f"{label}: lint cannot parse the solution: {context.errors}")

    editor_error = next(find_editor_errors(instance), None)
    _assert_true(editor_error is None, f"{label}: {editor_error}")

    _assert_true(instance.description, f"{label}: the question is empty")
    rendering_error = find_rendering_error(instance, instance.grade_node(solution_node))
    _assert_true(rendering_error is None, f"{label}: {rendering_error}")


def _extract_structure(shape_json: Any) -> Any:
    """Return a serialized shape without the names and wording that may depend on the problem."""
    if isinstance(shape_json, dict):
        return {
            key: len(value) if key == "names" else _extract_structure(value)
            for key, value in shape_json.items()
            if key not in _PROBLEM_SPECIFIC_KEYS
        }
    return list(map(_extract_structure, shape_json)) if isinstance(shape_json, list) else shape_json


def _round_trip_json(value: object) -> Any:
    return json.loads(json.dumps(value))


def _assert_true(condition: object, message: str) -> None:
    """Unlike `assert`, this also runs under `python -O`."""
    if not condition:
        raise AssertionError(message)
