"""Measures what an answer strategy that needs no knowledge of the topic earns on seeded variants."""

from fractions import Fraction
from functools import cache
from statistics import mean

from grader.testing.factories import build_sheet

MAX_MEAN_CREDIT = Fraction(15, 100)


@cache
def generate_questions(kind_name, generate="{}", given="", student_count=40):
    """Return one generated question for each student. `generate` and `given` are YAML text."""
    sheet = build_sheet(kind_name, given, generate=generate)
    return [sheet.get_instance(f"s{index}").exercises[0] for index in range(student_count)]


def measure_mean_credit(strategy, questions):
    """Return the mean credit of `strategy`, a function from a question to an answer."""
    return compute_mean_credit([question.check(strategy(question)) for question in questions])


def compute_mean_credit(results):
    """Return the mean credit of the `results` of one strategy.

    Most answers must be readable, or a strategy with a typing error would pass for earning nothing.
    """
    ungraded = [result for result in results if result.status not in ("correct", "partial", "wrong")]
    assert 2 * len(ungraded) < len(results), ungraded[0].findings
    assert all(result.status != "error" for result in results)
    return mean(result.credit or Fraction(0) for result in results)
