"""The result of `Kind.grade`, and step limits for its searches."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from msgspec import Struct

from grader.messages.findings import Finding
from grader.messages.message import Message


class Verdict(Struct, frozen=True):
    """The credit for each criterion, from 0 to 1. Weights are equal unless the sheet has a `rubric`.

    An answer whose verdict has no criteria requires manual review.
    """

    criteria: Mapping[str, Fraction | int]
    findings: Sequence[Finding] = ()


class Undecided(Exception):
    """A step limit was reached. The answer requires manual review, and is never marked 0."""

    @property
    def message(self) -> str:
        """The argument of the exception. Unlike `str(error)`, it is still a `Message`."""
        argument = self.args[0] if self.args else ""
        return argument if isinstance(argument, str) else str(argument)


class Budget:
    """A limit on the steps of a search. Unlike a timeout, it gives the same verdict on every machine.

    `search` names the search in the error message, such as `Message("The search for a proof")`.
    """

    def __init__(self, steps: int, search: str) -> None:
        self.steps = self.remaining_steps = steps
        self.search = search

    def spend(self, steps: int = 1) -> None:
        """Count `steps` against the limit, and raise `Undecided` if it is exceeded."""
        self.remaining_steps -= steps
        if self.remaining_steps < 0:
            raise Undecided(
                Message("{search} reached its limit of {steps:,} steps", search=self.search, steps=self.steps)
            )
