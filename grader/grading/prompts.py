"""Fills the `{{name}}` placeholders of a prompt with the values of a problem."""

import re
from collections.abc import Iterable, Iterator, Mapping

from grader.api import Finding, quote_input, suggest_spelling

type PromptValues = Mapping[str, str] | None
"""The text for each name, or None if `{{name}}` is ordinary text."""

_PLACEHOLDER = r"(?P<command>(?:[\^_]|\\[a-zA-Z]+)?)\{\{ *(?P<name>[^\W\d]\w*) *\}\}"


def fill_prompt(prompt: str, values: PromptValues) -> str:
    """Return `prompt` with `values` in its placeholders.

    >>> fill_prompt("Let w = {{w}}, and find $2^{{w}}$.", {"w": "-1.5"})
    'Let w = -1.5, and find $2^{-1.5}$.'
    """
    if not values:
        return prompt

    def replace_placeholder(match: re.Match[str]) -> str:
        if (value := values.get(match["name"])) is None:
            return match[0]
        # Without braces, only the first character would be the argument of a LaTeX command.
        return f"{match['command']}{{{value}}}" if match["command"] else value

    return re.sub(_PLACEHOLDER, replace_placeholder, prompt)


def merge_prompt_values(values_by_part: Iterable[PromptValues]) -> PromptValues:
    """Return the values for the prompt of a group. The first part that has a name decides."""
    mappings = [values for values in values_by_part if values is not None]
    return (
        {name: text for values in reversed(mappings) for name, text in values.items()} if mappings else None
    )


def find_unknown_placeholders(prompt: str, values: PromptValues, line: int) -> Iterator[Finding]:
    """Yield an error for each name that `values` lacks. `prompt` starts on `line`."""
    for match in re.finditer(_PLACEHOLDER, prompt):
        if values is not None and match["name"] not in values:
            advice = suggest_spelling(match["name"], values) if values else "The exercise has no variables."
            message = (
                f"The prompt has the placeholder {quote_input(match['name'])}, which is not a variable. "
                f"{advice} In LaTeX, put a space between two braces."
            )
            yield Finding("unknown-name", message, line=line + prompt.count("\n", 0, match.start()))
