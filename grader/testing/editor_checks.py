"""The contract of a kind's editor, whose options every student can read."""

import json
from collections.abc import Iterator
from copy import copy
from typing import Never

from grader.api import Editor, NetEditor, Plot
from grader.grading.instance import ExerciseInstance
from grader.sheets.shape_json import serialize_shape


class _SolutionAccessError(Exception):
    pass


def find_editor_errors(instance: ExerciseInstance) -> Iterator[str]:
    """Yield each way in which the editor of `instance` may reveal more than its question does."""
    kind = copy(instance.kind)
    vars(kind).update(dict.fromkeys(["solve", "explain", "grade"], _reject_call))
    try:
        editor = kind.get_editor(instance.problem)
    except _SolutionAccessError:
        yield "`get_editor` calls `solve`, `explain` or `grade`"
        return
    if isinstance(editor, NetEditor):
        shape_json = json.dumps(serialize_shape(instance.shape))
        if any(json.dumps(name) not in shape_json for name in editor.inputs):
            yield "the editor has an input that the answer's shape does not name"
    elif editor:
        plot = editor.plot
        if plot != Plot(plot.caption, plot.points, axes=plot.axes) or any(
            point.marked for point in plot.points
        ):
            yield "the editor's plot has more than unmarked points"
        shown_points = [list(block.points) for block in instance.description if isinstance(block, Plot)]
        if shown_points and list(plot.points) not in shown_points:
            yield "the editor's plot has other points than the question's"


def extract_editor_structure(editor: Editor | None) -> object:
    """Return the options of `editor` without the points and names, which may depend on the problem."""
    if editor is None:
        return None
    problem_keys = ("plot", "inputs", "negated_inputs")
    return type(editor), [getattr(editor, key) for key in editor.__struct_fields__ if key not in problem_keys]


def _reject_call(*_: object) -> Never:
    raise _SolutionAccessError
