"""Arranges a sheet's questions so that the stem and the common data of a group appear once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from msgspec import Struct

from grader.api import Block, Code, Diagram, Grid, Math, Plot
from grader.grading.instance import ExerciseInstance
from grader.grading.prompts import fill_prompt, merge_prompt_values

_DATA_BLOCKS = (Code, Diagram, Grid, Math, Plot)


class Stem(Struct, frozen=True):
    """What precedes the parts of a group."""

    id: str
    title: str
    prompt: str
    blocks: Sequence[Block]


@dataclass(frozen=True)
class Question:
    """An exercise without the blocks that its stem shows. Only the first part of a group has the `stem`."""

    instance: ExerciseInstance
    omitted_indexes: tuple[int, ...] = ()
    stem: Stem | None = field(default=None, compare=False)

    @property
    def blocks(self) -> list[Block]:
        description = self.instance.description
        return [block for index, block in enumerate(description) if index not in self.omitted_indexes]


def arrange_questions(instances: Sequence[ExerciseInstance]) -> Iterator[Question]:
    """Yield a question for each of `instances`, in order."""
    for group, members in groupby(instances, lambda instance: instance.exercise.group):
        if group is None:
            yield from map(Question, members)
            continue
        parts = list(members)
        common_blocks = _find_common_blocks(parts)
        prompt = fill_prompt(group.prompt, merge_prompt_values(part.prompt_values for part in parts))
        stem = Stem(group.id, group.title, prompt, common_blocks)
        for part in parts:
            omitted = tuple(index for index, block in enumerate(part.description) if block in common_blocks)
            yield Question(part, omitted, stem if part is parts[0] else None)


def _find_common_blocks(parts: Sequence[ExerciseInstance]) -> list[Block]:
    """Return the data that several parts show, if no part that takes the group's keys shows other data."""
    data_by_part = [
        data
        for part in parts
        if part.exercise.has_group_data
        and (data := [block for block in part.description if isinstance(block, _DATA_BLOCKS)])
    ]
    if len(data_by_part) < 2:
        return []
    return [block for block in data_by_part[0] if all(block in data for data in data_by_part)]
