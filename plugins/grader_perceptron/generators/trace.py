"""Generates examples and start weights whose traces take about the same work, under any conventions."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import isqrt
from operator import mul
from string import ascii_lowercase
from typing import override

from msgspec import Struct

from grader.api import Generator, Record, SeededRandom, TextTree, Whole, parse_number
from grader_perceptron.solvers.trace.learning import start_training
from grader_perceptron.solvers.trace.problem import TraceProblem

_DEFAULTS_BY_UPDATE: Mapping[str, Mapping[str, object]] = {
    "lms": {"stop": {"epochs": 1}, "rate": "0.1", "tolerance": "0.001"},
    "hebb": {"stop": {"epochs": 1}},
}


class TraceSettings(Struct, frozen=True):
    """The keys of `generate`."""

    examples: int
    inputs: int
    largest: int
    epochs: int


class TraceGenerator(Generator[TraceProblem, TraceSettings]):
    """Generates separable examples that need a similar number of updates."""

    settings = Record(
        TraceSettings,
        examples=Whole(2, 12).optional(4, "The number of examples."),
        inputs=Whole(1, 5).optional(2, "The number of inputs."),
        largest=Whole(1, 20).optional(3, "The largest absolute value of an input or a start weight."),
        epochs=Whole(1, 5).optional(
            2,
            "The epoch of the last update, unless `stop` comes sooner. "
            "With `lms` and `hebb`, `stop` decides: one epoch by default. "
            "`lms` also defaults to `rate: 0.1` and `tolerance: 0.001`.",
        ),
    )

    @override
    def draw(
        self, settings: TraceSettings, fixed: Mapping[str, TextTree], dice: SeededRandom
    ) -> Mapping[str, object]:
        has_bias = _get_word(fixed, "bias_input") != "none"
        input_count = _infer_input_count(fixed, has_bias=has_bias) or settings.inputs
        defaults = _DEFAULTS_BY_UPDATE.get(_get_word(fixed, "update"), {"update": "sign"})
        rate = parse_number(_get_word(fixed, "rate") or str(defaults.get("rate", 1)))
        # Start weights that are much larger than an update would need many epochs.
        weight_step = min(rate, Fraction(1)) if rate > 0 else 1
        start = {
            f"w{index}": dice.draw_integer(-settings.largest, settings.largest) * weight_step
            for index in range(0 if has_bias else 1, input_count + 1)
        }
        given: dict[str, object] = {"start": start, **defaults}
        if _list_ordered_names(fixed):
            given.pop("stop", None)
        if "examples" not in fixed:
            names = _list_ordered_names(fixed) or ascii_lowercase[: settings.examples]
            off = 0 if "0" in str(fixed.get("values", "")) else -1
            totals = _draw_points(len(names), input_count, settings.largest, dice, has_bias=has_bias)
            given["examples"] = [
                {"name": name, "x": list(x), "class": 1 if total > 0 else off}
                for name, (x, total) in zip(names, totals.items(), strict=False)
            ]
            given["values"] = [off, 1]
        return given

    @override
    def fair(self, settings: TraceSettings, problem: TraceProblem) -> bool:
        rule, end = problem.rule, problem.reference.end
        count = len(rule.points)
        if len(set(rule.classes)) < min(2, count) or len(set(rule.points)) < count or not end.change_count:
            return False
        if rule.always_updates:
            # A step that changes nothing is less work. Under Hebb's rule, class 0 gives such steps.
            return end.change_count >= (end.update_count if rule.off else end.update_count // 2)
        step_limit = min(filter(None, [rule.max_steps, rule.max_epochs * count]), default=0)
        step_count = min(settings.epochs * count, step_limit or settings.epochs * count)
        if rule.is_batch:
            return (
                end.update_count >= max(1, step_count // count)
                if step_limit
                else end.update_count == settings.epochs
            )
        if rule.restarts and rule.max_epochs:
            return end.update_count >= min(rule.max_epochs, 2)
        # With more examples, a smaller share of them are mistakes.
        usual_count = max(1, step_count // (1 + isqrt(count - 1)))
        if abs(end.update_count - usual_count) > max(1, usual_count // 4) or end.update_count < min(
            2, step_count
        ):
            return False
        return bool(step_limit) or step_count - count < _find_last_update_step(problem) <= step_count

    @override
    def measure_difficulty(self, problem: TraceProblem) -> tuple[int, int]:
        return problem.reference.end.step_count, problem.reference.end.update_count


def _find_last_update_step(problem: TraceProblem) -> int:
    state = start_training(problem.rule)
    while state.update_count < problem.reference.end.update_count:
        state.run_step()
    return state.step_count


def _get_word(fixed: Mapping[str, TextTree], key: str) -> str:
    return str(fixed.get(key, "")).strip().lower()


def _list_ordered_names(fixed: Mapping[str, TextTree]) -> Sequence[str]:
    order = fixed.get("order")
    return list(dict.fromkeys(map(str, order))) if isinstance(order, list) else []


def _infer_input_count(fixed: Mapping[str, TextTree], *, has_bias: bool) -> int:
    """Return the number of inputs that the sheet implies, or 0."""
    examples, start, names = (fixed.get(key) for key in ("examples", "start", "inputs"))
    if isinstance(examples, list) and examples and isinstance(examples[0], dict):
        return len(examples[0].get("x", ""))
    if isinstance(start, dict):
        return len(start) - has_bias
    return len(names) if isinstance(names, list) else 0


def _draw_points(
    count: int, input_count: int, max_value: int, dice: SeededRandom, *, has_bias: bool
) -> dict[tuple[int, ...], int]:
    """Return distinct points with their sums under a random unit. A sum is 0 only if few others exist."""
    weights = [dice.draw_integer(-3, 3) for _ in range(input_count)]
    bias = 2 * dice.draw_integer(-max_value, max_value - 1) + 1 if has_bias else 0
    totals: dict[tuple[int, ...], int] = {}
    for attempt in range(50 * count):
        x = tuple(dice.draw_integer(-max_value, max_value) for _ in range(input_count))
        total = bias + 2 * sum(map(mul, weights, x, strict=True))
        if total or attempt > 25 * count:
            totals[x] = total
        if len(totals) == count:
            break
    return totals
