"""Random choices that are the same on every machine and Python version."""

from collections.abc import Iterable, Sequence
lazy from random import Random


class SeededRandom:
    """Uses only `Random.random`, the one method whose sequence Python guarantees across versions."""

    def __init__(self, seed: int) -> None:
        self._draw_float = Random(seed).random

    def draw_integer(self, low: int, high: int) -> int:
        """Return an integer from `low` to `high`, inclusive."""
        return low + int(self._draw_float() * (high - low + 1))

    def choose_item[T](self, options: Sequence[T]) -> T:
        """Return one of `options`."""
        return options[self.draw_integer(0, len(options) - 1)]

    def shuffle_items[T](self, items: Iterable[T]) -> list[T]:
        """Return a new list of `items` in random order."""
        return sorted(items, key=lambda _: self._draw_float())

    def sample_items[T](self, items: Iterable[T], count: int) -> list[T]:
        """Return at most `count` of `items` in random order, without replacement."""
        return self.shuffle_items(items)[:count]
