"""Renders a student's view of a result as the parts of a response."""

from copy import replace

from markupsafe import Markup
from msgspec import UNSET

from grader.api import Code, Finding, Math, Message
from grader.grading.results import ExerciseResult
from grader.render.html import render_blocks_html, render_result_html
from grader.render.html.fragments import render_findings_html, render_status_html
from grader.render.markup import build_markup
from grader.sheets.resources import NO_RESOURCES, SheetResources
from grader.sheets.sheet import Sheet
from grader.web import messages
from grader.web.editors.views import find_counterexample
from grader.web.responses import ErrorResponse, Feedback, FindingResponse, PreviewResponse

_UNFINISHED_CODES = ("missing-key", "missing-part")
_SUBMITTED_HTML = Markup('<span class="status submitted"><i aria-hidden="true">✓</i> {}</span>')
_UNMARKED_HTML = Markup('<span class="status pending"><i aria-hidden="true">–</i> {}</span>')


def build_failure_response(sheet: Sheet, job: object, error_detail: str) -> ErrorResponse:
    """Recover from a failed task. `error_detail` may quote the sheet, so it is not sent."""
    return ErrorResponse(messages.TASK_FAILED)


def build_preview(result: ExerciseResult, readout: Markup) -> PreviewResponse:
    """Show how the answer was parsed: its `readout`, and the kind's picture of it."""
    # The readout has already typeset the answer.
    sketch = render_blocks_html(block for block in result.sketch if not isinstance(block, Math))
    html = build_markup(t'<div class="answer"><h3>{messages.READOUT_HEADING}</h3>{readout}{sketch}</div>')
    return PreviewResponse(_build_findings(result), html if readout or sketch else "")


def build_failed_preview() -> PreviewResponse:
    """Say that no preview could be made."""
    return PreviewResponse((), render_blocks_html([messages.TASK_FAILED]))


def build_feedback(result: ExerciseResult, resources: SheetResources, *, is_attempt: bool) -> Feedback:
    """Show what is said about the answer. The form and its preview show the answer itself."""
    details = replace(
        result, read_errors=(), warnings=(), grading_findings=(), text="", normalized_answer="", sketch=()
    )
    is_ungraded_attempt = is_attempt and result.status == "submitted"
    return Feedback(
        status=result.status,
        verdict=_SUBMITTED_HTML.format(messages.SUBMITTED)
        if is_ungraded_attempt
        else render_status_html(result),
        score=float(result.score) if result.is_final and result.score is not None else UNSET,
        findings=_build_findings(result, resources),
        html=render_result_html(details, resources, with_status=False),
        message="",
    )


def build_practice_feedback(result: ExerciseResult, resources: SheetResources) -> Feedback:
    """Like `build_feedback`, but promise no marker, since practice has none."""
    feedback = build_feedback(result, resources, is_attempt=False)
    if result.is_final:
        return feedback
    return replace(feedback, verdict=_UNMARKED_HTML.format(messages.NOT_MARKED), message=messages.NO_MARKER)


def prepend_answer(feedback: Feedback, result: ExerciseResult, readout: str) -> Feedback:
    """Add the answer to `feedback`, for a form that holds something else."""
    answer = readout or render_blocks_html([Code(result.text)])
    return replace(feedback, html=f"{render_blocks_html([messages.GRADED_ANSWER])}{answer}{feedback.html}")


def _build_findings(
    result: ExerciseResult, resources: SheetResources = NO_RESOURCES
) -> list[FindingResponse]:
    """Count lines from the answer's key. The page shows them only for an answer that is text."""
    return [
        FindingResponse(
            finding.path,
            render_findings_html(
                [
                    replace(
                        finding,
                        message=_word_for_form(finding),
                        line=max(0, (finding.line or 0) - (result.line or 0)),
                    )
                ],
                resources,
            ),
            finding.code in _UNFINISHED_CODES,
            find_counterexample(finding),
        )
        for finding in result.findings
    ]


def _word_for_form(finding: Finding) -> str:
    """Name an empty field by its label, and omit the list of a file's ways to write a value."""
    match finding.message:
        case Message(parameters={"label": label}) if finding.code in _UNFINISHED_CODES:
            return Message("Not filled in: {label}.", label=label)
        case Message(parameters={"first": str(error), "rest": Message(parameters={"forms": _})}):
            return error
    return finding.message
