"""An exercise as the sheet states it."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

from msgspec import Struct

from grader.api import Kind, TextTree, listing
from grader.grading.results import ONE
from grader.messages.findings import FieldPath
from grader.parsing.nodes import MappingNode, Node, find_child, make_mapping, merge_mappings


class SheetTestCase(Struct, frozen=True):
    """An entry of `tests`: an answer and its expected result."""

    name: str
    answer: Node
    statuses: Sequence[str]
    score: Fraction | None
    code: str | None
    witness: Mapping[str, TextTree]
    earlier_answers: Mapping[str, Node] = frozendict()
    """The answers under its `from`, by the id of their part."""


class Group(Struct, frozen=True):
    """What the parts of one question have in common."""

    id: str
    title: str
    prompt: str
    line: int
    prompt_line: int


class Reference(Struct, frozen=True):
    """`{from: PART.FIELD}` at `path` in a `given`. `field` is empty for the whole answer."""

    path: FieldPath
    part_id: str
    field: str
    line: int

    @property
    def key(self) -> str:
        return str(self.path[0])


class Exercise(Struct, frozen=True, dict=True):
    """`problem` is None for a generated exercise, whose problems are drawn from `settings` and `fixed`."""

    id: str
    kind: Kind[Any, Any]
    points: Fraction
    prompt: str
    rubric: Mapping[str, Fraction]
    tests: Sequence[SheetTestCase]
    line: int
    given: Node
    problem: Any
    settings: Any = None
    fixed: Mapping[str, TextTree] = frozendict()
    title: str = ""
    space: int = 0
    prompt_line: int = 0
    group: Group | None = None
    has_group_data: bool = False
    """Whether it takes a key of its group's `given`, or has a shared key."""
    shared_from: Mapping[str, str] = frozendict()
    """The id of the earlier part that draws each key that this part shares."""
    references: Sequence[Reference] = ()

    @property
    def kind_name(self) -> str:
        return self.kind.name

    @property
    def source_ids(self) -> list[str]:
        """The earlier parts whose answers are in this part's problem."""
        return list(dict.fromkeys(reference.part_id for reference in self.references))

    @cached_property
    def marking_scheme(self) -> Mapping[str, Fraction]:
        """The points for each criterion of the rubric, if a marker applies it."""
        if self.kind.criteria:
            return frozendict()
        total_weight = sum(self.rubric.values())
        return frozendict((name, self.points * weight / total_weight) for name, weight in self.rubric.items())

    def combine_given(self, issued: Node, current: Node) -> Node:
        """Return the `given` of an `issued` problem. See `Kind.marking_keys` for when `current` is used.

        A mapping that both have, such as `variables`, is merged.
        """
        if not self.kind.marking_keys:
            return issued
        assert isinstance(issued, MappingNode)
        entries = []
        for key, value in issued.entries:
            if isinstance(value, MappingNode) and isinstance(
                own := find_child(current, key.text), MappingNode
            ):
                by_name = {entry[0].text.strip(): entry for entry in (*own.entries, *value.entries)}
                value = make_mapping(list(by_name.values()), own.line)
            entries.append((key, value))
        return merge_mappings(current, make_mapping(entries, current.line))

    def describe_references(self) -> str:
        """Return the start of an error about the problem that results from `references`."""
        uses = [f"`{ref.part_id}{ref.field and '.'}{ref.field}` as `{ref.key}`" for ref in self.references]
        return f"With the solution of {listing(uses)}:"

    def compute_credit(self, criterion_credits: Mapping[str, Fraction | int]) -> Fraction:
        """Return the mean of a verdict's `criterion_credits`, weighted by the rubric."""
        earned_weight: Fraction | int = 0
        total_weight: Fraction | int = 0
        for criterion, credit in criterion_credits.items():
            if criterion not in self.kind.criteria:
                raise ValueError(
                    f"Verdict.criteria has the key {criterion!r}; "
                    f"{self.kind.name} declares only {list(self.kind.criteria)}"
                )
            if isinstance(credit, float) or not 0 <= credit <= 1:
                raise ValueError(
                    f"Verdict.criteria[{criterion!r}] must be an int or Fraction from 0 to 1, got {credit!r}"
                )
            weight = self.rubric.get(criterion, 1)
            earned_weight += weight * credit
            total_weight += weight
        if not total_weight:
            raise ValueError(f"The rubric gives the weight 0 to all of {list(criterion_credits)}")
        return ONE if earned_weight == total_weight else Fraction(earned_weight, total_weight)
