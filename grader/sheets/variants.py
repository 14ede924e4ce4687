"""Combines a student's issued problems with newly generated ones."""

import json
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import count, groupby
lazy from hashlib import sha256

import msgspec

from grader.grading.answer_format import NO_VARIANT
from grader.grading.exercise import Exercise
from grader.grading.instance import ExerciseInstance
from grader.sheets.drawing import LinkedDraw
from grader.storage.variant_store import IssuedProblem, VariantRecord

type SelectDraw = Callable[[Iterator[LinkedDraw]], LinkedDraw]
"""Chooses among an endless series of draws of the same parts."""


class Variant(msgspec.Struct, frozen=True):
    """A student's generated problems by exercise id, and the exercise instances parsed from them."""

    problems: dict[str, IssuedProblem]
    instances: dict[str, ExerciseInstance]
    variant_ids: list[str]
    """The ids of the student's variants, this one last."""
    is_issued: bool
    rejections: Counter[str]
    """How many draws each part of a group rejected."""


def draw_variant(
    exercises: Sequence[Exercise],
    fixed_instances: Mapping[str, ExerciseInstance],
    seed: Sequence[str],
    history: Sequence[VariantRecord],
    reissued_ids: Collection[str] = (),
    select: SelectDraw = next,
) -> Variant:
    """Return the last variant of `history`, with new problems for missing `exercises` and `reissued_ids`.

    Raises `Unreadable` if a problem cannot be generated or parsed.
    """
    issued = history[-1].problems if history else {}
    problems, instances, rejections = dict(issued), dict(fixed_instances), Counter[str]()
    for parts in _split_into_linked_parts(exercises):
        seed_by_id = {}
        for part in parts:
            if part.id not in issued:
                seed_by_id[part.id] = _hash_json([*seed, part.id])
            elif part.id in reissued_ids:
                seed_by_id[part.id] = _hash_json([*seed, part.id, len(history)])
        draw = select(_iter_draws(parts, issued, seed_by_id, instances))
        problems |= draw.problems
        instances = draw.instances
        if len(parts) > 1:
            rejections += draw.rejections
    instances = {exercise.id: instances[exercise.id] for exercise in exercises}
    variant_ids = [record.variant for record in history]
    is_issued = bool(history) and problems == issued
    if not is_issued:
        # The prefix keeps a spreadsheet or another YAML parser from reading the id as a number.
        variant_ids.append(f"v{_hash_json(msgspec.to_builtins(problems)) % 16**10:010x}")
    return Variant(problems, instances, variant_ids, is_issued, rejections)


def _iter_draws(
    parts: Sequence[Exercise],
    issued: Mapping[str, IssuedProblem],
    seed_by_id: Mapping[str, int],
    instances: Mapping[str, ExerciseInstance],
) -> Iterator[LinkedDraw]:
    for offset in count():
        seeds = {part_id: seed + offset for part_id, seed in seed_by_id.items()}
        yield LinkedDraw(parts, issued, seeds, instances).draw_problems()


def _split_into_linked_parts(exercises: Sequence[Exercise]) -> Iterator[list[Exercise]]:
    """Yield the exercises that are drawn together: each alone, unless its group passes data between parts."""
    for _, members in groupby(exercises, lambda exercise: exercise.group):
        parts = list(members)
        if any(part.shared_from or part.references for part in parts):
            yield parts
        else:
            yield from ([part] for part in parts)


def find_changed_exercises(
    history: Sequence[VariantRecord], problems: Mapping[str, IssuedProblem]
) -> dict[str, list[str]]:
    """Return, by variant id, the exercises whose problem in that variant is not the one in `problems`."""
    changed_ids = {}
    for record in history:
        changed_ids[record.variant] = [
            exercise_id
            for exercise_id, problem in problems.items()
            if exercise_id in record.fixed or record.problems.get(exercise_id, problem) != problem
        ]
    # A file that names no variant may answer any of them.
    changed_ids[NO_VARIANT] = sorted(set[str]().union(*changed_ids.values()))
    return {variant_id: exercise_ids for variant_id, exercise_ids in changed_ids.items() if exercise_ids}


def _hash_json(value: object) -> int:
    """Seeds and stored variant ids depend on the exact output of this `json.dumps` call."""
    return int(sha256(json.dumps(value, sort_keys=True).encode()).hexdigest(), 16)
