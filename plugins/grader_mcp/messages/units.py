"""Sentences about McCulloch-Pitts units: their rules, their answer fields, and why one fires."""

from collections.abc import Mapping, Sequence

from grader.api import Message, PluralMessage, join_sentences, listing, quote_input, show_number
from grader.toolkit.threshold.messages import describe_activation
from grader_mcp.solvers.unit import McpUnit

UNIT_DEFINITION = Message(
    "A McCulloch-Pitts unit stays off if any inhibitory line is active. Otherwise it fires when the number "
    "of active excitatory lines is at least its threshold. A line may be repeated, and then counts each time."
)
EXCITE_FIELD = Message("The names of the lines. For several copies of a line, repeat its name.")
COPIES_FIELD = Message("The number of copies of each excitatory line.")
INHIBIT_FIELD = Message("If one of these lines is active, the unit stays off. There may be none.")
NO_INHIBIT_FIELD = Message("Not allowed in this exercise. Leave this empty.")
THRESHOLD_FIELD = Message("How many excitatory lines must be active for the unit to fire: 0 or more.")
INHIBITION_AS_WEIGHT = Message(
    "Your answer would be correct if an inhibitory line counted as −1. But one active inhibitory line "
    "keeps a unit off, even if all its excitatory lines are active."
)
STRICT_THRESHOLD = Message(
    "Your answer would be correct if a unit had to exceed its threshold. "
    "But a unit also fires when the number of active excitatory lines equals its threshold."
)
OUTPUT_INVERTED = Message("The output is the opposite of the required output, on every input.")


def describe_rules(inputs: Sequence[str], *, inverted: bool) -> str:
    """Define a unit, and say whether the negations of `inputs` are available."""
    if not inverted:
        return join_sentences(UNIT_DEFINITION, Message("No line may be inverted."))
    rule = Message(
        "Each input is also available inverted: a line may be {example}.",
        example=quote_input(f"not {inputs[0]}"),
    )
    return join_sentences(UNIT_DEFINITION, rule)


def format_copies(line: str, copies: int) -> str:
    """Format `line` with its number of `copies`, unless that is 1."""
    return line if copies == 1 else f"{show_number(copies)} × {line}"


def describe_unit_output(unit: McpUnit, lines: Mapping[str, int]) -> str:
    """Say why `unit` fires or stays off when its lines have the values `lines`."""
    for line in unit.inhibit:
        if lines[line]:
            return Message("The unit is inhibited by {line}, so it stays off.", line=quote_input(line))
    active = {line: copies for line, copies in unit.excite.items() if copies and lines[line]}
    count = sum(active.values())
    if count:
        excitation: Message = PluralMessage(
            "The unit has {count} active excitatory line ({lines}), and its threshold is {threshold}.",
            "The unit has {count} active excitatory lines ({lines}), and its threshold is {threshold}.",
            count=count,
            lines=listing(format_copies(quote_input(line), copies) for line, copies in active.items()),
            threshold=unit.threshold,
        )
    else:
        excitation = Message(
            "The unit has no active excitatory line, and its threshold is {threshold}.",
            threshold=unit.threshold,
        )
    return join_sentences(excitation, describe_activation(count - unit.threshold, "positive"))


def describe_net_output(name: str, unit: McpUnit, lines: Mapping[str, int]) -> str:
    """Name the output `unit` of a net, then do `describe_unit_output`."""
    introduction = Message("The output unit is {name}.", name=quote_input(name))
    return join_sentences(introduction, describe_unit_output(unit, lines))
