"""What a page needs to mount the editor of a question."""

from collections.abc import Mapping, Sequence
from copy import replace
from typing import Any

from msgspec.structs import asdict

from grader.api import Editor, LineEditor, NetEditor, TraceEditor
from grader.web.editors.net_draft import NetDraft
from grader.web.editors.plane import build_plane_options
from grader.web.editors.views import build_net_view
from grader.web.responses import QuestionResponse


def serialize_editor(editor: Editor | None) -> Mapping[str, Any] | None:
    """Return the options of `editor`, or None if it has too many inputs to draw."""
    match editor:
        case LineEditor():
            paths = {"weights": editor.weights, "bias": editor.bias, "threshold": editor.threshold}
            return {"type": "line", "plane": build_plane_options(editor.plot), **paths}
        case TraceEditor():
            return {"type": "trace", "plane": build_plane_options(editor.plot)}
        case NetEditor() if (blank_view := build_net_view(editor, NetDraft())).layout:
            return {"type": "net", "blank_view": blank_view, **asdict(editor)}
    return None


def restrict_editors(questions: Sequence[QuestionResponse], *, allows_trials: bool) -> list[QuestionResponse]:
    """Unless the policy `allows_trials`, keep only net editors, since the others draw over the data."""
    return [
        question
        if allows_trials or not question.editor or question.editor["type"] == "net"
        else replace(question, editor=None)
        for question in questions
    ]
