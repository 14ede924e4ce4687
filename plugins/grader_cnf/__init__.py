"""Normal forms, and the nets that compute them."""

from typing import Any

from grader.api import KindFactories, Notation, hookimpl
lazy from grader.toolkit.algebra.expression import EXPRESSION
lazy from grader.toolkit.boolean.formula import FORMULA
lazy from grader.toolkit.threshold.net_shape import NET, NET_UNIT
lazy from grader.toolkit.threshold.unit_shape import UNIT
lazy from grader_cnf.kinds.convert import ConvertKind
lazy from grader_cnf.kinds.network import NetworkKind
lazy from grader_cnf.kinds.recipe import RecipeKind


@hookimpl
def grader_kinds() -> KindFactories:
    """Return the kinds of this plugin."""
    return {
        "cnf/network": lambda: NetworkKind(),
        "cnf/convert": lambda: ConvertKind(),
        "cnf/recipe": lambda: RecipeKind(),
    }


@hookimpl
def grader_notations() -> list[Notation[Any, Any]]:
    """Return the notations in which answers are written."""
    return [FORMULA, UNIT, NET, NET_UNIT, EXPRESSION]
