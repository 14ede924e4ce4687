"""Draws the problems of one exercise, or of the parts of a group that pass data to each other."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, Self

from grader.api import SeededRandom, TextTree, Undecided, Unreadable, quote_input
from grader.api.shapes.base import ParseAbortedError, ParseContext
from grader.grading.exercise import Exercise
from grader.grading.instance import ExerciseInstance, NoSolutionError, parse_problem
from grader.parsing.nodes import Node, text_tree_to_node
from grader.parsing.yaml_text.writer import to_text_tree
from grader.storage.variant_store import IssuedProblem
lazy from grader.grading.dependent_instance import DependentInstance
lazy from grader.grading.references import collect_conventions, collect_values, import_solutions

MAX_DRAWS = 2000
"""For each part."""
_MAX_DRAWS_PER_SHARED_DRAW = 10
"""After a later part has rejected this many of its own draws, the earlier parts are drawn again."""
_UNFAIR = "None had the size and difficulty that `generate` asks for."
_SHEET_ERROR_CODES = ("unknown-key", "unknown-word", "not-a-number", "wrong-shape", "missing-key")
"""Errors that come from the fixed keys of `given`, so that another draw cannot avoid them."""


class _RejectedDrawError(Exception):
    """The argument says why a problem cannot be used."""


class LinkedDraw:
    """Draws the `parts` that have a seed, and loads the others from `issued`. Parts may use `instances`."""

    def __init__(
        self,
        parts: Sequence[Exercise],
        issued: Mapping[str, IssuedProblem],
        seed_by_id: Mapping[str, int],
        instances: Mapping[str, ExerciseInstance],
    ) -> None:
        self._parts, self._issued, self.instances = parts, issued, dict(instances)
        self._random_by_id = {part_id: SeededRandom(seed) for part_id, seed in seed_by_id.items()}
        self.problems: dict[str, IssuedProblem] = {}
        self._reason_by_id: dict[str, str] = {}
        self.rejections = Counter[str]()

    @property
    def new_instances(self) -> list[ExerciseInstance]:
        """The parts that were drawn rather than loaded."""
        return [self.instances[part_id] for part_id in self._random_by_id]

    def draw_problems(self) -> Self:
        """Draw until every problem is valid, fair, solvable and new. Raise `Unreadable` if that fails."""
        while not all(map(self._draw_part, self._parts)):
            part_id, count = self.rejections.most_common(1)[0]
            if count >= MAX_DRAWS:
                part = next(part for part in self._parts if part.id == part_id)
                blame = "This part of the group rejected the most draws. " if len(self._parts) > 1 else ""
                reason = self._reason_by_id[part_id]
                raise _make_error(part, f"{MAX_DRAWS:,} draws gave no usable problem. {blame}{reason}")
        return self

    def _draw_part(self, part: Exercise) -> bool:
        """Return False if `part` rejects what the earlier parts drew."""
        if part.id not in self._random_by_id:
            self.problems[part.id] = self._issued[part.id]
            self.instances[part.id] = self._load_issued_problem(part)
            return True
        for _ in range(1 if part.settings is None else _MAX_DRAWS_PER_SHARED_DRAW):
            try:
                self.problems[part.id], self.instances[part.id] = self._draw_problem(part)
                return True
            except _RejectedDrawError as rejection:
                self.rejections[part.id] += 1
                self._reason_by_id[part.id] = str(rejection) or self._reason_by_id.get(part.id, _UNFAIR)
        return False

    def _load_issued_problem(self, part: Exercise) -> ExerciseInstance:
        context, node = ParseContext(), text_tree_to_node(self._issued[part.id].given, part.line)
        try:
            if part.references:
                return DependentInstance(part, node, self.instances, context)
            if part.kind.marking_keys:
                return _verify_instance(part, node, context)
            return ExerciseInstance(part, context.parse_value(part.kind.given, node), node)
        except ParseAbortedError:
            error = context.errors[0]
            raise _make_error(
                part, f"an issued problem cannot be read. {error.message}", error.line
            ) from None
        except NoSolutionError as error:
            raise _make_error(part, str(error)) from None

    def _draw_problem(self, part: Exercise) -> tuple[IssuedProblem, ExerciseInstance]:
        context = ParseContext()
        try:
            problem = IssuedProblem(part.kind.name, self._draw_given(part))
            if problem == self._issued.get(part.id) and not self._has_new_source(part):
                raise _RejectedDrawError("The settings allow no other problem than the issued one.")
            return problem, self._create_instance(part, problem, context)
        except ParseAbortedError:
            error = context.errors[0]
            reason = f"{part.describe_references()} {error.message}" if part.references else error.message
            if error.code in _SHEET_ERROR_CODES:
                raise _make_error(part, reason, error.line) from None
            raise _RejectedDrawError(reason) from None
        except NoSolutionError:
            raise _RejectedDrawError("The solver found no answer within the limits in `given`.") from None
        except _RejectedDrawError:
            raise
        except Undecided as limit:
            raise _make_error(part, f"the problems are too large: {limit}.") from None
        except Unreadable as error:
            raise _make_error(part, str(error)) from None
        except Exception as error:
            raise _make_error(part, f"the generator failed with {quote_input(repr(error), 200)}.") from error

    def _draw_given(self, part: Exercise) -> dict[str, Any]:
        """Return the keys to store. They omit what comes from a solution, since students may get them."""
        shared = self._get_shared_values(part)
        fixed = {**part.fixed, **shared}
        imported: dict[str, TextTree] = {}
        if part.references:
            imports = import_solutions(part, self.instances)
            imported = collect_conventions(part, imports) | collect_values(part, imports)
        drawn: Mapping[str, object] = {}
        if part.kind.generator and part.settings is not None:
            drawn = part.kind.generator.draw(part.settings, imported | fixed, self._random_by_id[part.id])
        if part.kind.marking_keys:
            given = {**drawn, **shared}
        else:
            given = {key: value for key, value in drawn.items() if key not in imported} | fixed
        return {key: to_text_tree(value) for key, value in given.items()}

    def _get_shared_values(self, part: Exercise) -> dict[str, TextTree]:
        values = {}
        for key, source_id in part.shared_from.items():
            given = self.problems[source_id].given
            if key not in given:
                raise Unreadable(f"`{key}` is `shared`, but `{source_id}` draws only {', '.join(given)}.")
            values[key] = given[key]
        return values

    def _has_new_source(self, part: Exercise) -> bool:
        source_ids = (*part.source_ids, *part.shared_from.values())
        return any(source_id in self._random_by_id for source_id in source_ids)

    def _create_instance(
        self, part: Exercise, problem: IssuedProblem, context: ParseContext
    ) -> ExerciseInstance:
        node = text_tree_to_node(problem.given, part.line)
        instance: ExerciseInstance
        if part.references:
            instance = DependentInstance(part, node, self.instances, context)
        else:
            instance = _verify_instance(part, node, context)
        generator = None if part.settings is None else part.kind.generator
        if (generator and not generator.fair(part.settings, instance.problem)) or not instance.solution:
            raise _RejectedDrawError
        return instance


def _verify_instance(part: Exercise, issued: Node, context: ParseContext) -> ExerciseInstance:
    problem = parse_problem(part.kind, part.combine_given(issued, part.given), context)
    return ExerciseInstance(part, problem, issued)


def _make_error(exercise: Exercise, message: str, line: int | None = None) -> Unreadable:
    return Unreadable(f"{exercise.id}: {message}", code="no-variant", line=line or exercise.line)
