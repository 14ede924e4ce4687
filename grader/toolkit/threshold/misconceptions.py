"""Recognises a common mistake in a unit, by undoing each one and checking the answer again."""

from collections.abc import Callable, Iterable
from contextlib import suppress

from grader.api import FieldPath, Finding, Message, Undecided, join_sentences
from grader.toolkit.linear.rational import Rational
lazy from grader.toolkit.threshold.messages import AT_ZERO_RULES

type VariantCheck = Callable[[int, int, str], bool]
"""Whether the answer is correct with its weights and its bias each times ±1, under a given rule at zero."""
type Hypothesis = tuple[str, str, Callable[[], bool]]
"""A finding's code and message, and the test that confirms the mistake."""

MISCONCEPTION_CODES = {
    "rule-at-zero": "it is correct except for sums of exactly 0",
    "signs-flipped": "every sign is reversed",
    "bias-threshold-confused": "the bias was written as the threshold, or the threshold as the bias",
}
OPPOSITE_RULE = {"positive": "negative", "negative": "positive", "mistake": "mistake"}

_CONFUSED_CONSTANT = {
    "bias": Message("Your bias would be correct as the threshold. Note that threshold = −bias."),
    "threshold": Message("Your threshold would be correct as the bias. Note that threshold = −bias."),
}


def list_common_hypotheses(
    is_correct: VariantCheck, at_zero: str, witness_sum: Rational, constant_key: str = ""
) -> list[Hypothesis]:
    """List the mistakes to test. `constant_key` is "bias" or "threshold", whichever the student wrote."""
    other_rules = [rule for rule in ("positive", "negative") if rule != at_zero]
    hypotheses: list[Hypothesis] = [
        (
            "rule-at-zero",
            join_sentences(
                Message("Only sums of exactly 0 are wrong. Note the rule of this question."),
                AT_ZERO_RULES[at_zero],
            ),
            lambda: witness_sum == 0 and any(is_correct(1, 1, rule) for rule in other_rules),
        ),
        (
            "signs-flipped",
            Message("On and off are swapped: all the signs are reversed."),
            lambda: is_correct(-1, -1, at_zero) or is_correct(-1, -1, OPPOSITE_RULE[at_zero]),
        ),
    ]
    if constant_key:
        hypotheses.append(
            ("bias-threshold-confused", _CONFUSED_CONSTANT[constant_key], lambda: is_correct(1, -1, at_zero))
        )
    return hypotheses


def confirm_hypothesis(hypotheses: Iterable[Hypothesis], path: FieldPath) -> list[Finding]:
    """Report the first hypothesis that is confirmed. Reaching a step limit only omits the diagnosis."""
    with suppress(Undecided):
        for code, message, is_confirmed in hypotheses:
            if is_confirmed():
                return [Finding(code, message, path)]
    return []
