"""Renders questions and results as fragments, for pages and for the server's responses."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from markupsafe import Markup

from grader.api import Block, Code, Diagram, Finding, Message, Plot, PluralMessage
from grader.grading.exercise import Exercise
from grader.grading.results import ExerciseResult, Status
from grader.messages.languages import cache_by_language
from grader.render.html.blocks import render_blocks_html
from grader.render.html.markdown import render_markdown_html
from grader.render.html.text import render_inline_html
from grader.render.markup import build_markup, join_markup, mark_safe
from grader.render.questions import Question, Stem
from grader.render.scores import format_score
from grader.sheets.resources import NO_RESOURCES, SheetResources

_MAX_ANSWER_LENGTH = 20_000
_EMPTY = Markup()
_SYMBOL_AND_LABEL_BY_STATUS: frozendict[Status, tuple[str, Message]] = frozendict(
    {
        "correct": ("✓", Message("Correct")),
        "partial": ("◐", Message("Partly correct")),
        "wrong": ("✗", Message("Wrong")),
        "invalid": ("!", Message("Could not be read")),
        "blank": ("–", Message("No answer")),
        "submitted": ("✓", Message("Could be read")),
        "pending": ("?", Message("To be marked")),
        "undecided": ("?", Message("Requires manual review")),
        "error": ("?", Message("Requires manual review")),
    }
)


@cache_by_language(maxsize=64)
def _render_badge(status: Status) -> Markup:
    symbol, label = _SYMBOL_AND_LABEL_BY_STATUS[status]
    return build_markup(t'<span class="status {status}"><i aria-hidden="true">{symbol}</i> {label}</span>')


@cache_by_language(maxsize=256)
def render_question_html(question: Question, resources: SheetResources = NO_RESOURCES) -> Markup:
    """Render the prompt, the data and the conventions of an exercise, without a heading."""
    prompt = render_markdown_html(question.instance.prompt, resources)
    description = render_blocks_html(question.blocks, resources)
    return build_markup(t'<div class="question">{prompt}{description}</div>')


def render_stem_html(stem: Stem, resources: SheetResources = NO_RESOURCES) -> Markup:
    """Render the heading, the prompt and the common data of a group."""
    title = render_markdown_html(stem.title, resources, is_inline=True) or stem.id
    prompt, data = render_markdown_html(stem.prompt, resources), render_blocks_html(stem.blocks, resources)
    return build_markup(t'<div class="stem"><h2>{title}</h2><div class="question">{prompt}{data}</div></div>')


@lru_cache(maxsize=256)
def _render_heading(exercise_id: str, title: str, tag: str, resources: SheetResources) -> Markup:
    if not title:
        return build_markup(t"<{tag}>{exercise_id}</{tag}>")
    title_html = render_markdown_html(title, resources, is_inline=True)
    return build_markup(t"<{tag}>{title_html}</{tag}> <code>{exercise_id}</code>")


def render_heading_html(exercise: Exercise, resources: SheetResources = NO_RESOURCES) -> Markup:
    """Render the title of an exercise, or else its id. The id follows a title, since answer files use it."""
    return _render_heading(exercise.id, exercise.title, "h3" if exercise.group else "h2", resources)


def render_status_html(result: ExerciseResult) -> Markup:
    """Render the status, and the score unless the feedback level hides it."""
    status = result.status
    if not result.is_final and result.score is not None:
        status = "undecided"
    html = _render_badge(status)
    if result.score is None and result.is_final:
        return html
    return mark_safe(f'{html!s} <span class="marks">{format_score(result)}</span>')  # Only digits and `?`.


def render_findings_html(findings: Iterable[Finding], resources: SheetResources = NO_RESOURCES) -> Markup:
    """Render `findings` as a list, or as nothing if there are none."""
    items = join_markup(_render_finding(finding, resources) for finding in findings)
    return build_markup(t'<ul class="findings">{items}</ul>') if items else items


def _render_finding(finding: Finding, resources: SheetResources) -> Markup:
    location = _EMPTY
    if finding.line:
        location = build_markup(t'<span class="line">{Message("Line {line}", line=finding.line)}</span> ')
    return build_markup(
        t'<li data-code="{finding.code}"><p>{location}{render_inline_html(finding.message)}</p>'
        t"{render_blocks_html([*finding.blocks, *finding.spoiler], resources)}</li>"
    )


def render_result_html(
    result: ExerciseResult, resources: SheetResources = NO_RESOURCES, *, with_status: bool = True
) -> Markup:
    """Render all feedback on one answer."""
    status = build_markup(t'<p class="verdict">{render_status_html(result)}</p>') if with_status else _EMPTY
    details = join_markup(_render_details(result, resources))
    return build_markup(t'<div class="result">{status}{details}</div>')


def _render_details(result: ExerciseResult, resources: SheetResources) -> Iterator[Markup]:
    findings = result.findings
    if findings:
        yield render_findings_html(findings, resources)
    if result.error_detail:
        yield render_blocks_html([Code(result.error_detail)])
    if result.comment:
        yield _render_section("comment", Message("Marker’s comment"), [result.comment])
    if result.normalized_answer:
        # A finding's figure already shows the answer.
        figure_types = {type(block) for finding in findings for block in finding.blocks} & {Plot, Diagram}
        sketch = [block for block in result.sketch if type(block) not in figure_types]
        blocks = [_truncate_answer(result.normalized_answer), *sketch]
        yield _render_section("answer", Message("Your answer, as it was read"), blocks)
    if result.text and (result.read_errors or not result.normalized_answer):
        yield _render_section(
            "answer", Message("Your answer, as you typed it"), [_truncate_answer(result.text)]
        )
    if result.solution:
        yield _render_section("solution", Message("Worked solution"), result.solution, resources)


def _truncate_answer(text: str) -> Code:
    excess = len(text) - _MAX_ANSWER_LENGTH
    if excess <= 0:
        return Code(text)
    notice = PluralMessage("… and {count:,} more character", "… and {count:,} more characters", count=excess)
    return Code(f"{text[:_MAX_ANSWER_LENGTH]}\n{notice}")


def _render_section(
    css_class: str, title: Message, blocks: Sequence[Block], resources: SheetResources = NO_RESOURCES
) -> Markup:
    heading, body = render_inline_html(title), render_blocks_html(blocks, resources)
    return build_markup(t'<div class="{css_class}"><h3>{heading}</h3>{body}</div>')
