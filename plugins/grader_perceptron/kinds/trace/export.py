"""Converts the final weights of a trace to the keys of another problem."""

from collections.abc import Mapping
from fractions import Fraction

from grader.api import ExportedAnswer
from grader.toolkit.threshold.unit import ThresholdUnit
from grader_perceptron.solvers.trace.problem import TraceProblem
lazy from grader.toolkit.threshold.exports import export_unit


def export_weights(problem: TraceProblem, weights: Mapping[str, Fraction], key: str) -> ExportedAnswer:
    """Return `weights` as the `start` of another trace, or as the unit that fires where the trace's does."""
    conventions, target = problem.conventions, problem.target
    input_weights = tuple(weights[f"w{number}"] for number in range(1, len(target.inputs) + 1))
    if key == "start":
        given = {name: getattr(conventions, name) for name in ("bias_input", "threshold", "at_zero")}
        return ExportedAnswer(given | {key: weights, "inputs": target.inputs}, not any(input_weights))
    bias = weights.get("w0", 0) * problem.rule.constant - conventions.threshold - conventions.dead_band
    unit = ThresholdUnit(target.inputs, input_weights, bias, as_threshold=conventions.bias_input != "1")
    # A unit with the output 0 at the threshold does not fire there.
    at_zero = "negative" if conventions.at_zero == "zero" else conventions.at_zero
    return export_unit(unit, "", key, at_zero, target.values)
