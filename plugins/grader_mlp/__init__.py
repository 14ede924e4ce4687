"""Multilayer networks: the forward pass, backpropagation and gradient descent."""

from typing import Any

from grader.api import KindFactories, Notation, hookimpl
lazy from grader_mlp.kinds.backprop import BackpropKind
lazy from grader_mlp.kinds.backprop_answer import UNIT_PARAMETERS
lazy from grader_mlp.kinds.descent import DescentKind
lazy from grader_mlp.kinds.forward import ForwardKind


@hookimpl
def grader_kinds() -> KindFactories:
    """Return the kinds of this plugin."""
    return {
        "mlp/forward": lambda: ForwardKind(),
        "mlp/backprop": lambda: BackpropKind(),
        "mlp/descent": lambda: DescentKind(),
    }


@hookimpl
def grader_notations() -> list[Notation[Any, Any]]:
    """Return the notations in which answers are written."""
    return [UNIT_PARAMETERS]
