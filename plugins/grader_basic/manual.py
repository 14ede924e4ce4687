"""The topic and kind `manual`: an essay that a marker grades."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, override

from grader.api import Block, Kind, MarkdownText, Message, Record, Shape, Text, Verdict, hookimpl


class ManualKind(Kind[Mapping[str, str], str]):
    """An "explain why" question. The answer is text, and stays `pending` until a marker gives a score."""

    name = "manual"
    given = Record(dict, solution=MarkdownText().optional("", "a model answer, for the key"))
    example = "solution: No line has 01 and 10 on one side, and 00 and 11 on the other."
    criteria = {}
    marking_keys = ("solution",)

    @override
    def describe(self, problem: Mapping[str, str]) -> Sequence[Block]:
        return [Message("Answer in your own words. This answer is not graded automatically.")]

    @override
    def answer_shape(self, problem: Mapping[str, str]) -> Shape[str]:
        return Text(long=True)

    @override
    def solve(self, problem: Mapping[str, str]) -> str:
        return problem["solution"] or Message("The sheet has no model answer. A marker grades this answer.")

    @override
    def grade(self, problem: Mapping[str, str], answer: str) -> Verdict:
        return Verdict({})


@hookimpl
def grader_kinds() -> Iterable[Kind[Any, Any]]:
    """Register the kind."""
    return [ManualKind()]
