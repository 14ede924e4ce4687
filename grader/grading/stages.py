"""Computations that pause between their stages, so that a worker can interleave those of many students.

Running one stage for a whole batch keeps its code in the processor's caches. The code for a whole sheet
does not fit there.
"""

from collections.abc import Callable, Generator
from functools import wraps

type Staged[T] = Generator[None, None, T]
"""A computation that yields after each stage, and returns a T."""


def run_next_stage[T](stages: Staged[T]) -> tuple[T] | None:
    """Return the result in a tuple if this was the last of `stages`, and else None."""
    try:
        return next(stages)
    except StopIteration as stop:
        return (stop.value,)


def run_stages[T](stages: Staged[T]) -> T:
    """Run `stages` to the end, and return the result."""
    while (end := run_next_stage(stages)) is None:
        pass
    return end[0]


def join_stages[**P, T](function: Callable[P, Staged[T]]) -> Callable[P, T]:
    """Return a function that runs all stages of `function`."""
    return wraps(function)(lambda *args, **kwargs: run_stages(function(*args, **kwargs)))
