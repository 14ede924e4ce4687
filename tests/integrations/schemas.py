"""The result files, as the platforms' docs define them: Gradescope's docs/specs.md, and PrairieLearn's
docs/externalGrading.md with its element pl-external-grader-results."""

import json

import jsonschema

_TEXT, _NUMBER = {"type": "string"}, {"type": "number"}
_FORMAT = {"enum": ["text", "simple_format", "html", "md", "ansi"]}
_VISIBILITY = {"enum": ["hidden", "after_due_date", "after_published", "visible"]}


def _build_object_schema(**properties):
    return {"type": "object", "properties": properties, "additionalProperties": False}


_GRADESCOPE_TEST = _build_object_schema(
    score=_NUMBER,
    max_score=_NUMBER,
    status={"enum": ["passed", "failed"]},
    name=_TEXT,
    name_format=_FORMAT,
    number=_TEXT,
    output=_TEXT,
    output_format=_FORMAT,
    visibility=_VISIBILITY,
    extra_data={"type": "object"},
)
GRADESCOPE = _build_object_schema(
    score=_NUMBER,
    output=_TEXT,
    output_format=_FORMAT,
    test_output_format=_FORMAT,
    test_name_format=_FORMAT,
    visibility=_VISIBILITY,
    stdout_visibility=_VISIBILITY,
    extra_data={"type": "object"},
    tests={"type": "array", "items": _GRADESCOPE_TEST},
) | {
    "anyOf": [
        {"required": ["score"]},
        {"required": ["tests"], "properties": {"tests": {"items": {"required": ["score"]}}}},
    ]
}

_PRAIRIELEARN_TEST = _build_object_schema(
    name=_TEXT, points=_NUMBER, max_points=_NUMBER, message=_TEXT, output=_TEXT
)
PRAIRIELEARN = _build_object_schema(
    gradable={"type": "boolean"},
    score={"type": "number", "minimum": 0, "maximum": 1},
    format_errors={"type": "array", "items": _TEXT},
    message=_TEXT,
    tests={"type": "array", "items": _PRAIRIELEARN_TEST},
) | {
    "oneOf": [
        {"required": ["score"]},
        {"required": ["gradable"], "properties": {"gradable": {"const": False}}},
    ]
}


def parse_validated(text, schema):
    record = json.loads(text)
    jsonschema.validate(record, schema)
    return record


def get_visible_text(results):
    """What Gradescope shows a student before the due date. A test that is not visible hides the total."""
    tests = [test for test in results["tests"] if test.get("visibility", results["visibility"]) == "visible"]
    total = results["score"] if tests == results["tests"] else None
    return json.dumps([results["output"], tests, total], ensure_ascii=False)
