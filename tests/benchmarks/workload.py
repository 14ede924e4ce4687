"""The input of one benchmark row."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Workload:
    """A problem, an answer (None for the solver's own) and its expected status."""

    name: str
    kind: str
    given: dict
    answer: dict | None
    status: str
    target_seconds: float | None = None
