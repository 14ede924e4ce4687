"""Kinds that belong to no single topic."""

from typing import Any

from grader.api import KindFactories, Notation, hookimpl
lazy from grader_basic.kinds.choice import ChoiceKind
lazy from grader_basic.kinds.expression import ExpressionKind
lazy from grader_basic.kinds.notations import NOTATIONS
lazy from grader_basic.kinds.number import NumberKind


@hookimpl
def grader_kinds() -> KindFactories:
    """Return the kinds of the topic `basic`."""
    return {
        "basic/choice": lambda: ChoiceKind(),
        "basic/number": lambda: NumberKind(),
        "basic/expression": lambda: ExpressionKind(),
    }


@hookimpl
def grader_notations() -> list[Notation[Any, Any]]:
    """Return the notations in which answers are written."""
    return NOTATIONS
