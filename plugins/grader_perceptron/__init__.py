"""Perceptrons: single units, their learning, and nets of them."""

from collections.abc import Iterable
from typing import Any

from grader.api import KindFactories, Notation, hookimpl
lazy from grader.toolkit.algebra.expression import EXPRESSION
lazy from grader.toolkit.threshold.net_shape import NET, NET_UNIT
lazy from grader.toolkit.threshold.unit_shape import UNIT
lazy from grader_perceptron.kinds.evaluate import EvaluateKind
lazy from grader_perceptron.kinds.inequalities import InequalitiesKind
lazy from grader_perceptron.kinds.inequality_system import SYSTEM
lazy from grader_perceptron.kinds.line import INEQUALITY, LineKind
lazy from grader_perceptron.kinds.multiclass import MulticlassKind
lazy from grader_perceptron.kinds.net import PerceptronNetKind
lazy from grader_perceptron.kinds.polynomial import POLYNOMIAL, PolynomialKind
lazy from grader_perceptron.kinds.recipe import RECIPE, GateRecipeKind
lazy from grader_perceptron.kinds.region import RegionKind
lazy from grader_perceptron.kinds.separable import CONFLICT, SeparableKind
lazy from grader_perceptron.kinds.trace import TraceKind
lazy from grader_perceptron.kinds.weights import WeightsKind


@hookimpl
def grader_kinds() -> KindFactories:
    """Return the kinds of this plugin."""
    return {
        "perceptron/weights": lambda: WeightsKind(),
        "perceptron/separable": lambda: SeparableKind(),
        "perceptron/inequalities": lambda: InequalitiesKind(),
        "perceptron/line": lambda: LineKind(),
        "perceptron/polynomial": lambda: PolynomialKind(),
        "perceptron/recipe": lambda: GateRecipeKind(),
        "perceptron/net": lambda: PerceptronNetKind(),
        "perceptron/evaluate": lambda: EvaluateKind(),
        "perceptron/trace": lambda: TraceKind(),
        "perceptron/multiclass": lambda: MulticlassKind(),
        "perceptron/region": lambda: RegionKind(),
    }


@hookimpl
def grader_notations() -> Iterable[Notation[Any, Any]]:
    """Return the notations that their answers use."""
    return [
        NET,
        NET_UNIT,
        UNIT,
        CONFLICT,
        SYSTEM,
        INEQUALITY,
        POLYNOMIAL,
        EXPRESSION,
        RECIPE,
    ]
