import random
from fractions import Fraction
from itertools import combinations, product

import pytest

from grader.policy.term import SheetScore, compute_term_score


def find_best_credit(points, maxima, count):
    subsets = combinations(range(len(points)), min(count, len(points)))
    return max(Fraction(sum(points[i] for i in subset), sum(maxima[i] for i in subset)) for subset in subsets)


@pytest.mark.parametrize("seed", range(5))
def test_score_agrees_with_a_search_of_all_subsets_and_all_marks(seed):
    rng = random.Random(seed)
    for _ in range(200):
        maxima = [rng.choice([1, 2, 3, 10, 40]) for _ in range(rng.randint(1, 6))]
        lowest = [rng.randint(0, maximum) for maximum in maxima]
        highest = [
            min(maximum, low + rng.choice([0, 0, 0, 2])) for low, maximum in zip(lowest, maxima, strict=True)
        ]
        best_count, excused_count = rng.choice([None, 1, 2, 3, 4, 9]), rng.choice([0, 0, 1, 3])
        count = len(maxima) if best_count is None else max(1, best_count - excused_count)
        outcomes = product(*(range(low, high + 1) for low, high in zip(lowest, highest, strict=True)))
        credits = {find_best_credit(points, maxima, count) for points in outcomes}
        scores = {
            str(index): SheetScore(*map(Fraction, bounds))
            for index, bounds in enumerate(zip(lowest, highest, maxima, strict=True))
        }
        result = compute_term_score(scores, best_count, excused_count)
        assert result.credit == (min(credits) if len(credits) == 1 else None)
        if result.credit is not None:
            counted = [scores[name] for name in result.counted_sheets]
            assert len(counted) == min(count, len(maxima))
            assert sum(s.lowest for s in counted) / sum(s.maximum for s in counted) == result.credit
