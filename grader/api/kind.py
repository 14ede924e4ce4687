"""The contract between the core and a kind of exercise."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

from msgspec import Struct

from grader.api.editors import Editor, Frame
from grader.api.shapes.base import Shape
from grader.api.verdict import Verdict
from grader.messages.blocks import Block, NetInputs
from grader.messages.findings import Finding
from grader.messages.message import Message
from grader.parsing.nodes import TextTree
lazy from grader.api.seeded_random import SeededRandom


class Generator[P, S](ABC):
    """Generates a problem P for each student from the settings S under `generate`.

    The core calls `draw` until a problem passes `verify`, is `fair` and can be solved.
    """

    settings: Shape[S]
    example: str | None = None
    """Settings for the kind's `example`, as YAML, if the generator only completes a sheet's `given`."""

    @abstractmethod
    def draw(self, settings: S, fixed: Mapping[str, TextTree], dice: SeededRandom) -> Mapping[str, object]:
        """Return keys of `given` as a sheet has them. The sheet's own keys, in `fixed`, override them."""

    def fair(self, settings: S, problem: P) -> bool:
        """Return True if `problem` is neither trivial nor harder than `settings` request."""
        return True

    def measure_difficulty(self, problem: P) -> Hashable:
        """Return what must be equal among the versions of an exam, such as the number of steps.

        Problems are drawn until it is, so it should have few possible values.
        """
        return None


class ExportedAnswer(Struct, frozen=True):
    """An answer as data for another problem. See `Kind.export_answer`."""

    given: Mapping[str, object] = frozendict()
    """Keys of `given` as a sheet has them: the requested key, and the conventions that it is meant under."""
    is_trivial: bool = False
    """True if anybody could write this answer to get an easy problem, such as a constant unit."""


class Kind[P, A](ABC):
    """A kind of exercise, with problems P and answers A. The subclass's docstring is its reference.

    P and A are immutable. Use a `cached_property` of P for results that do not depend on the answer.
    """

    name: str
    """`topic/kind`, where the topic is the plugin's entry point."""
    given: Shape[P]
    example: str
    """A valid `given`, as YAML."""
    criteria: Mapping[str, str] = {"answer": Message("the answer is right")}
    """The criteria that `rubric` can weight, with descriptions. A verdict lists those that apply."""
    codes: Mapping[str, str] = {}
    """The codes of the findings that students can get, with their meanings."""
    marking_keys: Collection[str] = ()
    """The keys of `given` that hold the answer key or feedback. Editing them does not change the problem.

    If there are any, a variant stores only what was drawn, and the rest is read from the current sheet.
    """

    @cached_property
    def generator(self) -> Generator[P, Any] | None:
        """The generator for `generate`: a class attribute, or a property that defers its import."""
        return None

    def verify(self, problem: P) -> Iterable[Finding]:
        """Return the errors of `problem`, with paths into `given`. It runs whenever a sheet is loaded."""
        return ()

    def get_prompt_values(self, problem: P) -> Mapping[str, str] | None:
        """Return the text for each `{{name}}` in the prompt, or None if the kind has no placeholders."""
        return None

    @abstractmethod
    def describe(self, problem: P) -> Sequence[Block]:
        """Return the question, with the conventions that it is graded by."""

    @abstractmethod
    def answer_shape(self, problem: P) -> Shape[A]:
        """Return the shape of an answer. Students see it, so it must not depend on the solution."""

    def get_row_count(self, problem: P) -> int | None:
        """Return how many rows a table has on paper, or None for 20. It must not depend on the solution."""
        return None

    def get_grid_axes(self, problem: P) -> tuple[str, str] | None:
        """Return the names of the axes if the answer is a line in the plane. On paper it then gets a grid."""
        return None

    @abstractmethod
    def solve(self, problem: P) -> A:
        """Return an answer that earns full marks."""

    def explain(self, problem: P) -> Sequence[Block]:
        """Return the worked solution. The core appends the answer of `solve`."""
        return ()

    @abstractmethod
    def grade(self, problem: P, answer: A) -> Verdict:
        """Grade `answer` by its meaning, with a witness in each finding. It must be a pure function."""

    def export_answer(self, problem: P, answer: A, field: str, key: str) -> ExportedAnswer:
        """Convert `field` of `answer`, or all of it if that is empty, to the `key` of another `given`.

        If the result lacks `key`, the field is used as it is written. Conventions depend only on `problem`.
        """
        return ExportedAnswer()

    def sketch(self, problem: P, answer: A) -> Sequence[Block]:
        """Return a preview of `answer` that does not say whether it is correct.

        Until marks are released, the core omits a plot that has lines or curves over points or areas.
        """
        return ()

    def get_editor(self, problem: P) -> Editor | None:
        """Return the editor for the web form. Students see it, so it must not depend on the solution."""
        return None

    def simulate(self, problem: P, answer: A, inputs: NetInputs) -> Sequence[Frame]:
        """Return what the editor shows of `answer`: its line, its steps, or its values on `inputs`.

        The core does not call it until marks are released.
        """
        return ()
