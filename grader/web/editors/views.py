"""What an editor shows of the answer in a preview."""

from collections.abc import Callable, Mapping, Sequence
from copy import replace
from fractions import Fraction
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from grader.api import (
    Diagram,
    Finding,
    Frame,
    NetEditor,
    NetInputs,
    Plot,
    Unreadable,
    parse_number,
    serialize_number,
    show_number,
)
from grader.grading.instance import ExerciseInstance
from grader.grading.results import ExerciseResult, ParsedAnswer
from grader.render.html.text import render_inline_html
from grader.toolkit.threshold.net import choose_output
from grader.web.editors.net_draft import NetDraft, read_net_draft
from grader.web.editors.net_layout import NetLayout, lay_out_net
from grader.web.editors.plane import PlaneFrame, project_frames

MAX_TICKS = 40
_CANVAS_PADDING = 12
_MAX_PLANE_FRAMES = 1002
"""The rows of the largest grid, the start and the end."""

type TypedInputs = Sequence[Mapping[str, str]]
"""`NetInputs` as text. An input that is left out is off."""


class EditorQuery(Struct, frozen=True):
    """The width in pixels that the page has for a net, and the inputs to run it on."""

    width: Annotated[int, Meta(ge=0, le=10_000)] = 600
    inputs: Annotated[list[dict[str, str]], Meta(max_length=MAX_TICKS)] = []


class PlaneView(Struct, frozen=True):
    """The lines of an answer."""

    frames: Sequence[PlaneFrame]


class NetFrame(Struct, frozen=True):
    """The value of each input and unit, the names of those that are on, and of those whose edges are."""

    html: str
    values: Mapping[str, str] = {}
    active: Sequence[str] = ()
    signals: Sequence[str] = ()


class NetView(Struct, frozen=True):
    """`layout` is None if the editor cannot show the answer, and `frames` if the policy withholds them."""

    draft: NetDraft | None
    output: str
    layout: NetLayout | None
    frames: Sequence[NetFrame] | None = None


def add_editor_view(
    instance: ExerciseInstance,
    answer: ParsedAnswer | None,
    result: ExerciseResult,
    query_json: str,
    *,
    allows_trials: bool,
) -> tuple[ExerciseResult, PlaneView | NetView | None]:
    """Return `result` without the figure that the editor replaces, and the editor's view of `answer`."""
    editor, value = instance.editor, answer and answer.value

    def simulate_inputs(inputs: NetInputs) -> Sequence[Frame]:
        return () if value is None else instance.simulate_answer(value, inputs)

    if isinstance(editor, NetEditor):
        query = msgspec.json.decode(query_json, type=EditorQuery)
        draft = read_net_draft(editor, answer.node) if answer else NetDraft()
        view = build_net_view(editor, draft, query.width - _CANVAS_PADDING)
        if allows_trials and not instance.exercise.references:
            view = replace(view, frames=_run_net(editor, query.inputs, simulate_inputs))
        return _remove_figures(result, Diagram) if view.layout else result, view
    if editor and allows_trials:
        return _remove_figures(result, Plot), PlaneView(
            project_frames(editor.plot, simulate_inputs(())[:_MAX_PLANE_FRAMES])
        )
    return result, None


def build_net_view(editor: NetEditor, draft: NetDraft | None, max_width: int = 600) -> NetView:
    """Lay out `draft`, with the output that the grader would choose."""
    if draft is None:
        return NetView(None, "", None)
    units = {unit.name: unit for unit in draft.units}
    output = draft.output or (choose_output((), units, None) if units else "")
    return NetView(draft, output, lay_out_net(editor, draft, output, max_width))


def find_counterexample(finding: Finding) -> TypedInputs | None:
    """Return the inputs on which `finding` shows the student's net, if it does."""
    for block in finding.blocks:
        if isinstance(block, Diagram) and block.inputs is not None and len(block.inputs) <= MAX_TICKS:
            return [
                {name: serialize_number(value) for name, value in tick.items() if value}
                for tick in block.inputs
            ]
    return None


def _run_net(
    editor: NetEditor, ticks: TypedInputs, simulate: Callable[[NetInputs], Sequence[Frame]]
) -> list[NetFrame]:
    off = Fraction(editor.input_values[0] if editor.input_values else 0)
    try:
        inputs = [
            {name: parse_number(tick[name]) if tick.get(name) else off for name in editor.inputs}
            for tick in (ticks if editor.is_recurrent else ticks[:1] or [{}])
        ]
    except Unreadable as error:
        return [NetFrame(render_inline_html(error.finding.message))]
    frames, input_names = list[NetFrame](), {*editor.inputs, *editor.negated_inputs}
    for frame in simulate(inputs):
        active = signals = [name for name, value in frame.values.items() if value > 0]
        if editor.is_recurrent:
            # A unit's signal arrives one tick after it fired.
            signals = [name for name in active if name in input_names]
            signals += [name for last in frames[-1:] for name in last.active if name not in input_names]
        values = {name: show_number(value) for name, value in frame.values.items()}
        frames.append(NetFrame(render_inline_html(frame.caption), values, active, signals))
    return frames


def _remove_figures(result: ExerciseResult, figure_type: type) -> ExerciseResult:
    return replace(result, sketch=[block for block in result.sketch if not isinstance(block, figure_type)])
