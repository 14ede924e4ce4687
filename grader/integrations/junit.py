"""JUnit XML. The feedback is the text of `failure`, `error` and `skipped`, which is all that GitLab shows."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from grader.grading.results import ExerciseResult, Result
from grader.integrations.summaries import format_overview, format_report, format_status
from grader.render.scores import round_score
from grader.render.text import sanitize_text

_TAG_BY_COUNT_ATTRIBUTE = frozendict(failures="failure", errors="error", skipped="skipped")


def render_junit(result: Result, filename: str) -> str:
    """Return a report with a test case for each exercise."""
    root = Element("testsuites")
    suite = SubElement(root, "testsuite", name=sanitize_text(result.sheet), tests=str(len(result.exercises)))
    suite.extend([_build_test_case(exercise, result, filename) for exercise in result.exercises])
    SubElement(suite, "system-out").text = format_overview(result, filename)
    for attribute, tag in _TAG_BY_COUNT_ATTRIBUTE.items():
        suite.set(attribute, str(len(suite.findall(f"testcase/{tag}"))))
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _build_test_case(exercise: ExerciseResult, result: Result, filename: str) -> Element:
    attributes = {"classname": result.sheet, "name": exercise.id, "file": filename}
    # No time is measured, so that the output is reproducible.
    case = Element("testcase", {key: sanitize_text(value) for key, value in attributes.items()}, time="0")
    if result.is_graded and exercise.is_final and exercise.score is not None:
        properties = SubElement(case, "properties")
        for name, score in (("score", exercise.score), ("max_score", exercise.max_score)):
            SubElement(properties, "property", name=name, value=str(round_score(score)))
    if exercise.passed:
        outcome = SubElement(case, "system-out")
    else:
        outcome = SubElement(
            case, _get_outcome_tag(exercise, result), message=format_status(exercise, result)
        )
    outcome.text = format_report(exercise, result, filename)
    return case


def _get_outcome_tag(exercise: ExerciseResult, result: Result) -> str:
    if not result.is_graded or exercise.status == "error":
        return "error"
    return "failure" if exercise.is_final else "skipped"
