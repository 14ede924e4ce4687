"""The question of a trace, and the docs of its answer's fields."""

from collections.abc import Sequence

from grader.api import Block, Bullets, Message, join_sentences, listing, typeset
from grader_perceptron.messages.trace import conventions
from grader_perceptron.solvers.trace.problem import TraceProblem
lazy from grader.toolkit.boolean.messages import describe_target
lazy from grader_perceptron.messages.trace.notation import format_weights

FINAL_DOC = Message("The weights when learning stops, each a number such as -1.5 or 1/3.")
UPDATES_DOC = Message("The number of updates.")

_ROW_RULES = {
    "steps": Message("Write one row for each example that you present."),
    "updates": Message("Write one row for each update."),
    "epochs": Message("Write one row for each epoch."),
}
_PART_REQUESTS = {
    "final": Message("Give the final weights."),
    "updates": Message("Give the number of updates."),
}


def describe_question(problem: TraceProblem) -> list[Block]:
    """Return the data, the conventions and the parts to answer."""
    uses_output = problem.conventions.update != "hebb" or {"output", "error"} & set(problem.columns)
    rules = [
        conventions.describe_normalisation(problem) if problem.rule.is_normalised else "",
        conventions.describe_sum(problem),
        conventions.describe_output(problem) if uses_output else "",
        conventions.describe_update(problem),
        conventions.describe_mode(problem),
        conventions.describe_order(problem),
        conventions.describe_stop(problem),
    ]
    return [
        Message(
            "Run the learning rule on these examples. Start from {weights}.",
            weights=format_weights(problem, problem.rule.start),
        ),
        *describe_target(problem.target),
        Bullets(list(filter(None, rules))),
        _describe_task(problem),
    ]


def describe_table(problem: TraceProblem) -> str:
    """State what the rows and the columns hold."""
    sentences: list[str] = [_ROW_RULES[problem.conventions.rows]]
    sentences += [_describe_column(problem, name) for name in problem.cell_names]
    if "changes" in problem.columns:
        heading = problem.get_heading(name := next(iter(problem.change_indices)))
        sentences.append(
            Message(
                "Each change, such as `{heading}`, is what the example adds to that weight. "
                "You may type it as `{name}`.",
                heading=heading,
                name=name,
            )
        )
    if "weights" in problem.columns:
        sentences.append(conventions.describe_shown_weights(problem))
    return join_sentences(*sentences)


def describe_final_weight(problem: TraceProblem, name: str) -> str:
    """Return the doc of a field of `final` whose weight the course calls differently, or ""."""
    return (
        Message("The weight {heading}.", heading=problem.headings[name]) if name in problem.headings else ""
    )


def request_table(headings: Sequence[str]) -> str:
    """Ask for a table with `headings`."""
    return Message(
        "Give a table with the columns {columns}.",
        columns=listing([f"`{heading}`" for heading in headings], max_count=40),
    )


def request_parts(ask: Sequence[str]) -> str:
    """Ask for the final weights and the number of updates, if they are in `ask`."""
    return join_sentences(*(request for part, request in _PART_REQUESTS.items() if part in ask))


def _describe_column(problem: TraceProblem, name: str) -> str:
    heading = problem.get_heading(name)
    match name:
        case "example":
            return Message("`{heading}` is the name of the example.", heading=heading)
        case "sum":
            return Message("`{heading}` is the sum before the update.", heading=heading)
        case "output" if problem.rule.is_linear:
            return Message("`{heading}` is the unit's output.", heading=heading)
        case "error":
            return Message(
                "`{heading}` is {error}, the class minus the output.", heading=heading, error=typeset("t − y")
            )
        case "output":
            outputs = listing(map(str, sorted(problem.rule.outputs)), "or")
            return Message("`{heading}` is the unit's output: {outputs}.", heading=heading, outputs=outputs)
        case "action":
            return Message("`{heading}` is `add`, `subtract` or `none`.", heading=heading)
    return ""


def _describe_task(problem: TraceProblem) -> str:
    sentences = []
    if "table" in problem.ask:
        sentences += [request_table([*map(problem.get_heading, problem.cell_names)]), describe_table(problem)]
    sentences.append(request_parts(problem.ask))
    if "final" in problem.ask:
        sentences += [
            Message(
                "In the final weights, write `{name}` for {heading}.",
                name=name,
                heading=problem.headings[name],
            )
            for name in problem.start
            if name in problem.headings
        ]
    if problem.tolerance:
        sentences.append(conventions.describe_rounding(problem))
    elif problem.rule.is_linear:
        sentences.append(Message("Give exact values."))
    return join_sentences(*sentences)
