"""The conformance suite rejects an editor that could reveal the solution."""

from copy import replace

import pytest

from grader.api import PlotPoint
from grader.testing import check_conformance
from grader.testing.factories import get_registry


def draw_solution(kind, problem, editor):
    return replace(editor, plot=replace(editor.plot, lines=[problem.unit.to_line()]))


def add_point(kind, problem, editor):
    point = PlotPoint(problem.unit.weights)
    return replace(editor, plot=replace(editor.plot, points=[*editor.plot.points, point]))


@pytest.mark.parametrize(
    ("name", "leak", "expected_error"),
    [
        ("weights", draw_solution, "more than unmarked points"),
        ("weights", add_point, "other points"),
        ("weights", lambda kind, problem, editor: kind.solve(problem) and editor, "calls `solve`"),
        ("weights", lambda kind, problem, editor: editor if problem.unit.weights[0] > 0 else None, "differs"),
        (
            "net",
            lambda kind, problem, editor: replace(editor, inputs=list(problem.solution.net.units)),
            "input",
        ),
    ],
)
def test_editor_that_depends_on_the_solution_is_rejected(monkeypatch, name, leak, expected_error):
    kind = get_registry().get_kind(f"perceptron/{name}")
    get_editor = type(kind).get_editor
    monkeypatch.setattr(
        type(kind), "get_editor", lambda self, problem: leak(self, problem, get_editor(self, problem))
    )
    with pytest.raises(AssertionError, match=expected_error):
        check_conformance(kind)
