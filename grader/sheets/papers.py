"""Draws and stores the problems of exam papers, which are alike in difficulty and differ from each other."""

from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice

from grader.grading.instance import ExerciseInstance
from grader.sheets.drawing import LinkedDraw
from grader.sheets.sheet import Sheet
from grader.storage.variant_store import VariantRecord, describe_owner

type Paper = Mapping[str, ExerciseInstance]
"""The generated exercises of one paper, by id."""

_MAX_CANDIDATES = 600
_MAX_CANDIDATES_FOR_PREFERENCES = 12
"""Among this many acceptable candidates, the search prefers one that copying would not help with."""
_NEIGHBOUR_COUNT = 7
"""How many of the preceding papers a paper should differ from."""


def issue_papers(sheet: Sheet, owners: Sequence[str], reissued_ids: Collection[str] = ()) -> list[str]:
    """Store the problems that `owners`, in seating order, lack. Return a warning for each defect."""
    warnings: dict[tuple[str, str], str] = {}
    with sheet.lock_variants() as secret:
        store = sheet.variant_store
        # A paper that is added later must be as difficult as those that were printed before.
        earlier = [owner for owner in store.paper_owners if owner not in owners][:1]
        papers: list[Paper] = [sheet.get_variant(owner).instances for owner in earlier]
        records: list[VariantRecord] = []
        for owner in owners:
            variant = sheet.draw_variant(owner, secret, reissued_ids, partial(_select_draw, papers))
            instances = sheet.fixed_instances | variant.instances
            printed = {exercise_id: instance.problem_id for exercise_id, instance in instances.items()}
            previous = sheet.get_printed_problem_ids(owner)
            if not variant.is_issued or printed != previous:
                records.append(sheet.make_record(owner, variant, printed))
            for exercise_id in (key for key in printed if previous and previous.get(key) != printed[key]):
                warnings[exercise_id, ""] = (
                    f"{exercise_id} has changed. Do not use papers that were printed before."
                )
            # Only the first paper and the last few are compared with.
            papers = [*papers[:1], *papers[1:][-_NEIGHBOUR_COUNT:], variant.instances]
            for instance in variant.instances.values() if len(papers) > 1 else ():
                for defect in _find_defects(instance, papers[:-1]):
                    warning = f"{instance.id}: the problem for {describe_owner(owner)} {defect}."
                    warnings.setdefault((instance.id, defect), warning)
        store.append_records(records, secret)
    return list(warnings.values())


def _select_draw(papers: Sequence[Paper], candidates: Iterator[LinkedDraw]) -> LinkedDraw:
    """Return the first candidate that meets all requirements and preferences, or else the best one."""
    best, best_cost, acceptable_count = None, (0, 0), 0
    for candidate in islice(candidates, _MAX_CANDIDATES):
        instances = candidate.new_instances if papers else []
        defect_count = sum(len(list(_find_defects(instance, papers))) for instance in instances)
        acceptable_count += not defect_count
        similarity = 0 if defect_count else sum(_rate_similarity(instance, papers) for instance in instances)
        if best is None or (defect_count, similarity) < best_cost:
            best, best_cost = candidate, (defect_count, similarity)
        if best_cost == (0, 0) or acceptable_count == _MAX_CANDIDATES_FOR_PREFERENCES:
            break
    assert best
    return best


def _find_defects(instance: ExerciseInstance, papers: Sequence[Paper]) -> Iterator[str]:
    if _measure_difficulty(instance) != _measure_difficulty(papers[0][instance.id]):
        yield "differs in difficulty from the first paper's"
    if instance.problem_id == papers[-1][instance.id].problem_id:
        yield "is the same as on the paper before it"


def _measure_difficulty(instance: ExerciseInstance) -> Hashable:
    generator = instance.kind.generator
    return generator.measure_difficulty(instance.problem) if generator else None


def _rate_similarity(instance: ExerciseInstance, papers: Sequence[Paper]) -> int:
    """Count the papers with the same problem, and the neighbours whose solution is also correct here."""
    others = [paper[instance.id] for paper in papers]
    # Versions are dealt in turn, so the first also sits beside the last.
    neighbours = {others[0], others[-1]}
    return sum(other.problem_id == instance.problem_id for other in others) + sum(
        instance.check(other.solution).status == "correct" for other in neighbours
    )
