"""The student's own weights, row by row, for the trace editor."""

from collections.abc import Iterator, Mapping
from typing import Any

from grader.api import FieldPath, Frame, Message
from grader_perceptron.messages.trace.notation import convert_to_line, format_weights
from grader_perceptron.solvers.trace.learning import Weights
from grader_perceptron.solvers.trace.problem import TraceProblem
from grader_perceptron.solvers.trace.rows import list_row_readings, overwrite_weights


def generate_frames(problem: TraceProblem, answer: Mapping[str, Any]) -> Iterator[Frame]:
    """Yield the start, each row that has weights, and the final weights. Nothing is checked."""

    def make_frame(caption: str, weights: Weights, path: FieldPath = (), example: str = "") -> Frame:
        return Frame(caption, convert_to_line(problem, weights), example, path)

    weights = problem.rule.start
    yield make_frame(Message("At the start, {weights}.", weights=format_weights(problem, weights)), weights)
    if answer.get("table") and "weights" in problem.columns:
        for index, row in enumerate(next(list_row_readings(problem, answer["table"]))):
            weights = overwrite_weights(weights, row.weights)
            example = "" if row.example is None else problem.example_names[row.example]
            yield make_frame(
                _describe_row(problem, weights, example), weights, ("table", index, "w1"), example
            )
    if final := answer.get("final"):
        scaled = [final[name] * problem.rule.weight_scale for name in problem.weight_names]
        weights = overwrite_weights(weights, scaled)
        caption = Message("Your final weights are {weights}.", weights=format_weights(problem, weights))
        yield make_frame(caption, weights, ("final",))


def _describe_row(problem: TraceProblem, weights: Weights, example: str) -> Message:
    text = format_weights(problem, weights)
    if not example:
        return Message("This row has {weights}.", weights=text)
    if problem.rule.shows_before:
        return Message("Before example {name}, you have {weights}.", name=example, weights=text)
    return Message("After example {name}, you have {weights}.", name=example, weights=text)
