"""Renders exam papers and their keys for printing."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from markupsafe import Markup
from msgspec import Struct

from grader.api import Message, Plot, show_number
from grader.grading.instance import ExerciseInstance
from grader.messages.message import translate
from grader.parsing.nodes import text_tree_to_node
from grader.render.html.answer_space import render_answer_space
from grader.render.html.environment import get_environment
from grader.render.questions import Question, arrange_questions
from grader.sheets.sheet import Sheet, SheetInstance, use_sheet_language

_ORIGIN, _GRID_RADIUS = Fraction(0), Fraction(5)


class Copy(Struct, frozen=True):
    """Whom a paper is for. Without `student`, the candidate fills in the head."""

    version: str = ""
    student: str = ""
    name: str = ""


class RenderedCopy(Struct, frozen=True):
    """A paper or a key, without the page around it."""

    copy: Copy
    html: Markup
    is_key: bool


@use_sheet_language
def render_copy(sheet: Sheet, instance: SheetInstance, copy: Copy, *, is_key: bool = False) -> RenderedCopy:
    """Render the problems in `instance` with space for the answers or, if `is_key`, with the solutions."""
    questions = list(arrange_questions(instance.exercises))
    html = (
        get_environment()
        .get_template("paper_copy.html")
        .render(
            sheet=sheet,
            copy=copy,
            questions=list(zip(questions, _iter_grids(questions), strict=True)),
            is_key=is_key,
            resources=sheet.resources,
            render_answer_space=render_answer_space,
            list_criteria=_list_criteria,
            format_number=lambda points: translate(show_number(round(points, 2))),
        )
    )
    return RenderedCopy(copy, Markup(html), is_key)


@use_sheet_language
def render_paper(
    sheet: Sheet, copies: Sequence[RenderedCopy], page_counts: Sequence[int] = (), page_size: str = "auto"
) -> str:
    """Return a document of `copies`. Browsers count only its pages in all, so several need `page_counts`."""
    template = get_environment().get_template("paper.html")
    return template.render(
        sheet=sheet, copies=copies, page_counts=page_counts, page_size=page_size, quote_css=_quote_css
    )


def _iter_grids(questions: Sequence[Question]) -> Iterator[Plot | None]:
    """Yield the grid on which to draw each answer, with the points that its group has shown."""
    group_plot = None
    for question in questions:
        instance = question.instance
        if question.stem or not instance.exercise.group:
            group_plot = None
        plots = [block for block in instance.description if isinstance(block, Plot) and block.points]
        group_plot = group_plot or next(iter(plots), None)
        axes = instance.kind.get_grid_axes(instance.problem)
        if axes is None or any(isinstance(block, Plot) for block in question.blocks):
            yield None
        elif group_plot and group_plot.axes == axes:
            yield Plot("", group_plot.points, axes=axes, extent=[(_ORIGIN, _ORIGIN)])
        else:
            yield Plot("", axes=axes, extent=[(-_GRID_RADIUS,) * 2, (_GRID_RADIUS,) * 2])


def _list_criteria(instance: ExerciseInstance) -> list[tuple[str, Fraction]]:
    """Return the description and the points of each criterion that applies to the solution."""
    exercise = instance.exercise
    if not instance.kind.criteria:
        return list(exercise.marking_scheme.items()) or [(Message("The whole answer"), exercise.points)]
    names = instance.grade_node(text_tree_to_node(instance.solution, 1)).criteria
    weights = {name: exercise.rubric.get(name, Fraction(1)) for name in names}
    return [
        (instance.kind.criteria[name], exercise.points * weight / sum(weights.values()))
        for name, weight in weights.items()
        if weight
    ]


def _quote_css(text: str) -> Markup:
    r"""Return `text` as a CSS string that cannot end itself or the style element.

    >>> print(_quote_css('a"<b'))
    "a\000022\00003cb"
    """
    escaped = "".join(char if char.isalnum() else f"\\{ord(char):06x}" for char in str(text))
    return Markup(f'"{escaped}"')
