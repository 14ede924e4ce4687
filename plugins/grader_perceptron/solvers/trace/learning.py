"""The perceptron learning rule under any conventions, in integers on a common denominator."""

from collections.abc import Hashable, Sequence
from copy import copy
from fractions import Fraction
from math import lcm
from operator import add, mul, sub

from msgspec import Struct

from grader.toolkit.boolean.target import TargetFunction
from grader.toolkit.linear.rational import Rational

type Weights = tuple[Rational, ...]
"""w0, w1, … times `LearningRule.weight_scale`, and so usually integers. Without a bias, w0 is 0."""


class Conventions(Struct, frozen=True):
    """The settings of `given`. `order` may be `list`, with the examples' indices in `sequence`."""

    update: str
    rate: Fraction
    bias_input: str
    threshold: Fraction
    at_zero: str
    dead_band: Fraction
    mode: str
    order: str
    sequence: tuple[int, ...]
    stop: str
    stop_count: int
    """The number of `epochs` or `steps`, if `stop` is one of these."""
    rows: str
    show: str
    normalise: bool

    @property
    def always_updates(self) -> bool:
        """Whether every step is an update, and not only a mistake."""
        return self.update in ("lms", "hebb")

    @property
    def has_epoch_rows(self) -> bool:
        """Whether a row is a whole epoch, as an update in batch mode is."""
        return self.rows == "epochs" or (self.rows, self.mode) == ("updates", "batch")


class TraceStep(Struct, frozen=True):
    """The work on one example. `change` is the multiple of η·x that is added to the weights."""

    example: int
    total: Rational
    output: Rational
    change: Rational


class TraceRow(Struct, frozen=True):
    """A row of a reference trace. The row of an epoch has no `step`."""

    step: TraceStep | None
    weights: Weights


def get_sign(number: Rational) -> int:
    """Return 1, 0 or −1."""
    return (number > 0) - (number < 0)


def add_vectors(first: Sequence[Rational], second: Sequence[Rational]) -> Weights:
    """Return `first` + `second`."""
    return tuple(map(add, first, second, strict=True))


def subtract_vectors(first: Sequence[Rational], second: Sequence[Rational]) -> Weights:
    """Return `first` − `second`."""
    return tuple(map(sub, first, second, strict=True))


def _scale_to_integer(number: Rational, scale: int) -> int:
    """`scale` must be a multiple of the denominator of `number`."""
    numerator, denominator = number.as_integer_ratio()
    return numerator * scale // denominator


class LearningRule:
    """The examples and the conventions, ready for arithmetic. All rules of a problem have the same scales."""

    def __init__(self, target: TargetFunction, start: Sequence[Fraction], conventions: Conventions) -> None:
        self.conventions = conventions
        rate, threshold, dead_band = conventions.rate, conventions.threshold, conventions.dead_band
        self.constant = 0 if conventions.bias_input == "none" else int(conventions.bias_input)
        self.is_linear, self.always_updates = conventions.update == "lms", conventions.always_updates
        self.is_normalised = conventions.normalise
        self.signs = [
            -1 if self.is_normalised and not example.is_positive else 1 for example in target.examples
        ]
        """The factor by which each example is normalised."""
        points = [(self.constant, *example.x) for example in target.examples]
        scale = lcm(*{x.denominator for point in [*points, (threshold, dead_band)] for x in point})
        self.weight_scale = lcm(rate.denominator * scale, *(weight.denominator for weight in start))
        self.sum_scale = self.weight_scale * scale
        self.start: Weights = tuple(_scale_to_integer(weight, self.weight_scale) for weight in start)
        self.points = [
            tuple([_scale_to_integer(x, sign * scale) for x in point])
            for sign, point in zip(self.signs, points, strict=True)
        ]
        scaled_rate = _scale_to_integer(rate, self.weight_scale // scale)
        self.update_vectors = [tuple(scaled_rate * x for x in point) for point in self.points]
        self.classes = [target.values[example.is_positive] for example in target.examples]

        self.off, self.on = target.values
        band = dead_band if conventions.at_zero == "zero" else 0
        center, radius = (_scale_to_integer(value, self.sum_scale) for value in (threshold, band))
        self.low, self.high = center - radius, center + radius
        self.threshold_output = {"positive": self.on, "negative": self.off, "zero": 0}.get(
            conventions.at_zero
        )
        """The output for a sum from `low` to `high`, or None if that is the wrong class."""
        self.outputs = (self.off, self.on, 0) if conventions.at_zero == "zero" else target.values

        self.order = conventions.sequence or range(len(points))
        self.all_examples_mask = (1 << len(points)) - 1
        self.is_batch, self.shows_before = conventions.mode == "batch", conventions.show == "before"
        self.restarts, self.has_free_order = conventions.order == "restart", conventions.order == "any"
        self.has_update_rows, self.has_epoch_rows = conventions.rows == "updates", conventions.has_epoch_rows
        step_limits = [
            conventions.stop_count if conventions.stop == "steps" else 0,
            len(conventions.sequence),
        ]
        self.max_steps = min(filter(None, step_limits), default=0)
        self.max_epochs = conventions.stop_count if conventions.stop == "epochs" else 0
        self.stop = (
            "clean_run" if self.has_free_order and conventions.stop == "clean_epoch" else conventions.stop
        )

    def compute_output(self, total: Rational, example: int) -> Rational:
        """Return y for the scaled sum `total`."""
        if self.is_linear:
            return Fraction(total, self.sum_scale)
        if self.is_normalised:
            is_correct = total > 0 or (total == 0 and self.threshold_output == self.on)
            return self.classes[example] if is_correct else self.get_wrong_class(example)
        if total > self.high:
            return self.on
        if total < self.low:
            return self.off
        return self.get_wrong_class(example) if self.threshold_output is None else self.threshold_output

    def compute_change(self, error: Rational, example: int) -> Rational:
        """Return the multiple of η·x that is added to the weights, where `error` is t − y."""
        match self.conventions.update:
            case "hebb":
                return self.classes[example]
            case "sign":
                return int(error != 0) if self.is_normalised else get_sign(error)
        return error

    def get_wrong_class(self, example: int) -> int:
        """Return the class that `example` does not have."""
        return self.on + self.off - self.classes[example]

    def get_mistake_change(self, example: int) -> Rational:
        """Return the change after `example` is given the wrong class."""
        return self.compute_change(self.classes[example] - self.get_wrong_class(example), example)

    def compute_update(self, change: Rational, example: int) -> Weights:
        """Return `change`·η·x."""
        return tuple([change * x for x in self.update_vectors[example]])


class TrainingState(Struct, eq=False):
    """The state of learning between two steps."""

    rule: LearningRule
    weights: Weights
    previous_weights: Weights
    """The weights before the latest row."""
    superseded_weights: Weights
    """The weights before the latest update."""
    pending_update: Weights | None = None
    """The sum that a batch epoch adds at its end."""
    last_example: int | None = None
    position: int = 0
    """The index into `rule.order` of the next example."""
    correct_mask: int = 0
    """A bit for each example that was classified correctly since the last mistake."""
    step_count: int = 0
    epoch_count: int = 0
    update_count: int = 0
    change_count: int = 0
    """The number of updates that changed a weight."""
    separation_cache: tuple[Weights, bool] = ((), False)

    @property
    def key(self) -> Hashable:
        """The values that determine all later steps. If they repeat, learning is in a cycle."""
        return self.weights, self.position, self.correct_mask, self.pending_update

    @property
    def next_example(self) -> int:
        return self.rule.order[self.position]

    def compute_sum(self, example: int) -> Rational:
        """Return w·x, scaled."""
        total: Rational = sum(map(mul, self.weights, self.rule.points[example], strict=True))
        return total

    def compute_step(self, example: int) -> TraceStep:
        """Return the work on `example` with the current weights."""
        rule, total = self.rule, self.compute_sum(example)
        output = rule.compute_output(total, example)
        return TraceStep(example, total, output, rule.compute_change(rule.classes[example] - output, example))

    def is_misclassified(self, example: int) -> bool:
        """Return True if the output for `example` is not its class."""
        return self.rule.compute_output(self.compute_sum(example), example) != self.rule.classes[example]

    def present_example(
        self, example: int, update: Weights | None = None, *, is_mistake: bool = False
    ) -> None:
        """Advance by one step that adds `update`. In a student's work, `is_mistake` may contradict it."""
        rule = self.rule
        self.step_count += 1
        self.position = 0 if is_mistake and rule.restarts else (self.position + 1) % len(rule.order)
        self.correct_mask = 0 if is_mistake else self.correct_mask | 1 << example
        if not rule.is_batch:
            self.update_count += is_mistake
            if update:
                self._apply_update(update)
        elif update:
            self.pending_update = add_vectors(self.pending_update, update) if self.pending_update else update
        if self.position % len(rule.points) == 0:
            self.epoch_count += 1
            if self.pending_update:
                self._apply_update(self.pending_update)
                self.pending_update, self.correct_mask = None, 0
                self.update_count += 1

    def _apply_update(self, update: Weights) -> None:
        self.change_count += any(update)
        self.superseded_weights, self.weights = self.weights, add_vectors(self.weights, update)

    def run_step(self) -> TraceRow:
        """Present the next example."""
        rule, before, step = self.rule, self.weights, self.compute_step(self.next_example)
        update = rule.compute_update(step.change, step.example) if step.change else None
        self.present_example(step.example, update, is_mistake=update is not None or rule.always_updates)
        return TraceRow(step, before if rule.shows_before else self.weights)

    def run_epoch(self, *, ignores_stop: bool = False) -> TraceRow:
        """Present the examples up to the end of the epoch, or up to the stop."""
        before, epoch_count = self.weights, self.epoch_count
        self.run_step()
        while self.epoch_count == epoch_count and (ignores_stop or not self.meets_stop_rule()):
            self.run_step()
        return TraceRow(None, before if self.rule.shows_before else self.weights)

    def skip_to_mistake(self, *, ignores_stop: bool = False) -> bool:
        """Skip the examples that are classified correctly, and return True if the next one is a mistake."""
        rule, step_count = self.rule, self.step_count
        for _ in rule.order:
            if not ignores_stop and self.is_at_limit():
                return False
            if self.is_misclassified(self.next_example):
                return True
            self.present_example(self.next_example)
            if rule.has_free_order:
                self.step_count = step_count
        return False

    def skip_to_example(self, example: int) -> int:
        """Advance to `example` as if those before it were classified correctly, and return their count."""
        for skipped_count in range(len(self.rule.order)):
            if self.next_example == example:
                return skipped_count
            self.present_example(self.next_example)
        return 0

    def compute_next_row(self) -> TraceRow | None:
        """Advance by one row of a valid trace and return it, or return None at the stop."""
        rule = self.rule
        if not rule.has_update_rows:
            if self.meets_stop_rule():
                return None
            return self.run_epoch() if rule.has_epoch_rows else self.run_step()
        if not rule.is_batch:
            return self.run_step() if self.skip_to_mistake() else None
        update_count = self.update_count
        while not self.meets_stop_rule():
            row = self.run_epoch()
            if self.update_count > update_count:
                return row
            if self.correct_mask == rule.all_examples_mask:
                break
        return None

    def has_ended(self) -> bool:
        """Return True if a valid trace has no further row."""
        return copy(self).compute_next_row() is None if self.rule.has_update_rows else self.meets_stop_rule()

    def is_at_limit(self) -> bool:
        """Return True if the given number of steps or epochs is reached."""
        return 0 < self.rule.max_steps <= self.step_count or 0 < self.rule.max_epochs <= self.epoch_count

    def meets_stop_rule(self) -> bool:
        """Return True if no further example is presented."""
        rule = self.rule
        if rule.stop == "separated":
            return self.separates_examples() or self.is_at_limit()
        if self.correct_mask == rule.all_examples_mask and (
            rule.stop == "clean_run" or (rule.stop == "clean_epoch" and self.position % len(rule.points) == 0)
        ):
            return True
        return self.is_at_limit()

    def separates_examples(self) -> bool:
        """Return True if the weights classify every example correctly."""
        if self.separation_cache[0] is not self.weights:
            # From the next example on, the search costs no more than the steps to the next mistake.
            count, first = len(self.rule.points), self.next_example
            has_mistake = any(self.is_misclassified((first + offset) % count) for offset in range(count))
            self.separation_cache = self.weights, not has_mistake
        return self.separation_cache[1]


def start_training(rule: LearningRule, weights: Weights | None = None) -> TrainingState:
    """Return the state before the first step, with `weights` in place of the rule's start weights."""
    weights = weights or rule.start
    return TrainingState(rule, weights, weights, weights)
