"""A loaded sheet, and the instance of it that each student gets."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import replace
from fractions import Fraction
from functools import cached_property, lru_cache, partial, wraps
from pathlib import Path
from typing import Concatenate
lazy from secrets import token_hex

from grader.api import Finding, Unreadable
from grader.api.shapes.base import ParseContext
from grader.grading.answer_format import AnswerFormat
from grader.grading.exercise import Exercise
from grader.grading.instance import ExerciseInstance
from grader.messages.languages import use_language
from grader.parsing.nodes import Node, text_tree_to_node
from grader.policy.schedule import PolicySettings
from grader.sheets.resources import SheetResources
from grader.storage.errors import SheetError
from grader.storage.files import lock_path
from grader.storage.variant_store import FORMAT, SUFFIX, VariantRecord, VariantStore
lazy from grader.grading.dependent_instance import DependentInstance
lazy from grader.grading.problem_ids import compute_problem_id
lazy from grader.sheets.variants import SelectDraw, Variant, draw_variant, find_changed_exercises
lazy from grader.storage.student_ids import normalize_student_id

type SheetInstance = AnswerFormat[ExerciseInstance]
"""One student's exercises with their problems."""
type RunDraws = Callable[
    [Callable[[Sheet, str], VariantRecord | None], Sequence[str]], Iterable[VariantRecord | None]
]
"""Applies a picklable function to the sheet and each student, for example in worker processes."""

MAX_CACHED_STUDENTS = 64
_PRACTICE_PREFIX = "practice "
"""The start of the ids under which a practice server requests problems."""


class SheetSettings(PolicySettings, frozen=True, kw_only=True):
    """The keys of a sheet besides its exercises. The field names are the YAML keys."""

    id: str | None
    title: str | None
    language: str
    instructions: str
    macros: Mapping[str, str]
    seed: str
    student_id: str | None
    former_ids: Sequence[str]
    renamed: Mapping[str, str]
    withdrawn: Sequence[str]


def _build_fixed_instances(exercises: Sequence[Exercise]) -> dict[str, ExerciseInstance]:
    instances: dict[str, ExerciseInstance] = {}
    for exercise in exercises:
        if exercise.problem is None:
            continue
        if exercise.references:
            instances[exercise.id] = DependentInstance(exercise, exercise.given, instances, ParseContext())
        else:
            instances[exercise.id] = ExerciseInstance(exercise, exercise.problem, exercise.given)
    return instances


def _draw_record(
    secret: str | None, reissued_ids: Collection[str], sheet: Sheet, student: str
) -> VariantRecord | None:
    variant = sheet.draw_variant(student, secret, reissued_ids)
    return None if variant.is_issued else sheet.make_record(student, variant)


class Sheet:
    """The settings and exercises that were parsed from `source`, the bytes of the file at `path`."""

    def __init__(
        self,
        path: Path,
        source: bytes,
        settings: SheetSettings,
        exercises: Sequence[Exercise],
        markdown_nodes: Sequence[Node] = (),
    ) -> None:
        self.path, self.source, self.settings, self.exercises = path, source, settings, exercises
        self.name = settings.id or path.stem
        self.title, self.language = settings.title or self.name, settings.language
        self.resources = SheetResources(path.parent, settings.macros)
        self.markdown_nodes = markdown_nodes
        self.exercise_ids = [exercise.id for exercise in exercises]
        self.fixed_instances = _build_fixed_instances(exercises)
        self.generated_exercises = [exercise for exercise in exercises if exercise.problem is None]
        self.has_variants = bool(self.generated_exercises)
        # Grading, the student view and rendering each request the same student's problems in turn.
        self._get_cached_instance = lru_cache(maxsize=MAX_CACHED_STUDENTS)(self._build_instance)

    @property
    def max_score(self) -> Fraction:
        """The sum of the exercises' points."""
        return sum((exercise.points for exercise in self.exercises), Fraction(0))

    @property
    def stored_names(self) -> list[str]:
        """The names under which stored data may refer to this sheet, the current one first."""
        return [self.name, *self.settings.former_ids]

    def resolve_exercise_id(self, stored_id: str) -> str | None:
        """Return the current id of an exercise, None if it was withdrawn, or `stored_id` if it is unknown."""
        return self._current_id_by_stored_id.get(stored_id.casefold(), stored_id)

    @cached_property
    def _current_id_by_stored_id(self) -> dict[str, str | None]:
        current = {exercise_id.casefold(): exercise_id for exercise_id in self.exercise_ids}
        renamed = {
            old.casefold(): current.get(new.casefold(), new) for old, new in self.settings.renamed.items()
        }
        return {**dict.fromkeys(map(str.casefold, self.settings.withdrawn)), **renamed, **current}

    def add_dependent_ids(self, exercise_ids: Collection[str], *, with_shared: bool = False) -> list[str]:
        """Return `exercise_ids` and the parts that use their answers or, `with_shared`, their shared keys."""
        ids = dict.fromkeys(exercise_ids)
        for exercise in self.generated_exercises:
            shared_ids = exercise.shared_from.values() if with_shared else ()
            if any(source_id in ids for source_id in (*exercise.source_ids, *shared_ids)):
                ids[exercise.id] = None
        return list(ids)

    def get_sidecar_path(self, suffix: str) -> Path:
        """Return the path of `NAME.suffix` beside the sheet, where NAME is its file's stem or else its id."""
        paths = [self.path.with_name(f"{name}.{suffix}") for name in (self.path.stem, self.name)]
        return next((path for path in paths if path.exists()), paths[0])

    @cached_property
    def variant_store(self) -> VariantStore:
        return self._open_variant_store()

    def get_instance(self, student: str | None = None) -> SheetInstance:
        """Return the exercises of `student`, or sample problems if that is None. May raise `SheetError`."""
        return self._get_cached_instance(student)

    def get_variant(self, student: str) -> Variant:
        """Return the problems that were issued to `student`, and new ones for other generated exercises."""
        # Samples and practice problems are the same for whoever has the sheet, with or without its variants.
        is_anonymous = not student or student.startswith(_PRACTICE_PREFIX)
        if not is_anonymous and student not in self.variant_store:
            self.variant_store.read_new_students()  # A server enrolls students while its workers run.
        return self.draw_variant(student, None if is_anonymous else self.variant_store.secret)

    def get_problem_ids(self, student: str, variant_id: str) -> dict[str, str]:
        """Return, by exercise id, the problem id that each generated exercise had in a stored variant.

        Fixed exercises are not part of a variant. The result is empty if `student` never had `variant_id`.
        """
        history = self._get_history(student)
        problems = next((record.problems for record in history if record.variant == variant_id), {})
        return {
            exercise.id: compute_problem_id(exercise.kind, text_tree_to_node(problem.given, exercise.line))
            for exercise in self.exercises
            if (problem := problems.get(exercise.id)) and not exercise.references
        }

    def find_ignored_edits(self) -> Iterator[Finding]:
        """Yield the changes to a `given` that do not apply to problems that were already issued."""
        exercises = [
            exercise
            for exercise in self.generated_exercises
            if exercise.fixed and not exercise.kind.marking_keys
        ]
        students = {*self.variant_store.students, *self.variant_store.paper_owners} if exercises else ()
        changed_keys = {
            (exercise.line, exercise.id, key)
            for student in students
            for record in self._get_history(student)[-1:]
            for exercise in exercises
            if (problem := record.problems.get(exercise.id))
            for key, value in exercise.fixed.items()
            if problem.given.get(key) != value
        }
        for line, exercise_id, key in sorted(changed_keys):
            message = (
                f"{exercise_id}: `{key}` has changed since the problems were issued, and they keep the old "
                f"value. To replace them, run `grader handout` with `--reissue {exercise_id}`."
            )
            yield Finding("variants", message, line=line)

    def issue_variants(
        self, students: Sequence[str], reissued_ids: Collection[str] = (), run: RunDraws | None = None
    ) -> None:
        """Store the problems that `students` lack, and new ones for the exercises in `reissued_ids`."""
        # Without a write there is no lock, so that a server can start in a read-only directory.
        if not self.has_variants or (not reissued_ids and all(map(self._has_all_problems, students))):
            return
        students = list({normalize_student_id(student): student for student in students}.values())
        with self.lock_variants() as secret:
            draw = partial(_draw_record, secret, reissued_ids)
            records = run(draw, students) if run else (draw(self, student) for student in students)
            self.variant_store.append_records(list(filter(None, records)), secret)

    @contextmanager
    def lock_variants(self) -> Iterator[str | None]:
        """Lock the variants file and read it again. Yield the secret for new problems, to be stored too."""
        with lock_path(self.variant_store.path):
            # Another process may have added students or the secret since the file was read.
            store = self.variant_store = self._open_variant_store()
            yield token_hex(16) if store.secret is None and not self.settings.seed else store.secret
            self._get_cached_instance.cache_clear()

    def make_record(
        self, owner: str, variant: Variant, printed: dict[str, str] | None = None
    ) -> VariantRecord:
        """Return the line of the variants file that issues `variant` to `owner`."""
        variant_id, fixed_ids = variant.variant_ids[-1], tuple(self.fixed_instances)
        return VariantRecord(
            FORMAT, self.name, owner, variant_id, variant.problems, fixed_ids, printed=printed
        )

    def get_printed_problem_ids(self, owner: str) -> dict[str, str]:
        """Return the problem ids on the last paper that was printed for `owner`, by current exercise id."""
        records = reversed(self.variant_store.get_history(owner))
        printed = next((record.printed for record in records if record.printed), {})
        return {
            exercise_id: problem_id
            for stored_id, problem_id in printed.items()
            if (exercise_id := self.resolve_exercise_id(stored_id))
        }

    def list_changes_since_printing(self, owner: str) -> list[str]:
        """Return the exercises that are not on the printed paper of `owner` as they are in the sheet now."""
        printed = self.get_printed_problem_ids(owner)
        instances = self.get_instance(owner).exercises if printed else ()
        return [instance.id for instance in instances if printed.get(instance.id) != instance.problem_id]

    def _open_variant_store(self) -> VariantStore:
        return VariantStore.find(self.get_sidecar_path(SUFFIX), self.stored_names)

    def _has_all_problems(self, student: str) -> bool:
        history = self._get_history(student)
        return bool(history) and all(
            exercise.id in history[-1].problems for exercise in self.generated_exercises
        )

    def _get_history(self, student: str) -> list[VariantRecord]:
        """Return the variants of `student`, with renamed exercises under their current ids."""
        history = []
        for record in self.variant_store.get_history(student):
            problems = {}
            for stored_id, problem in record.problems.items():
                current_id = self.resolve_exercise_id(stored_id) or stored_id
                if current_id == stored_id or current_id not in record.problems:
                    problems[current_id] = problem
            fixed_ids = tuple(filter(None, map(self.resolve_exercise_id, record.fixed)))
            history.append(replace(record, problems=problems, fixed=fixed_ids))
        return history

    def draw_variant(
        self, student: str, secret: str | None, reissued_ids: Collection[str] = (), select: SelectDraw = next
    ) -> Variant:
        """Return the issued problems of `student`, with new ones for the rest and for `reissued_ids`."""
        history = self._get_history(student)
        seed = (self.name, self.settings.seed or secret or "", normalize_student_id(student))
        try:
            return draw_variant(
                self.generated_exercises, self.fixed_instances, seed, history, reissued_ids, select
            )
        except Unreadable as error:
            raise SheetError(self.path, [error.finding]) from None

    def _build_instance(self, student: str | None) -> SheetInstance:
        instances, variant_ids, changed_ids = self.fixed_instances, [], {}
        # Files still name their variant after the last generated exercise was withdrawn.
        if self.has_variants or (student and self.settings.withdrawn and student in self.variant_store):
            variant = self.get_variant(student or "")
            instances, variant_ids = instances | variant.instances, variant.variant_ids
            if len(variant_ids) > 1:
                changed_ids = find_changed_exercises(self._get_history(student or ""), variant.problems)
                changed_ids = {key: self.add_dependent_ids(ids) for key, ids in changed_ids.items()}
        former_ids = (*self.settings.renamed, *self.settings.withdrawn)
        return AnswerFormat(
            self.name,
            self.title,
            student,
            [instances[exercise_id] for exercise_id in self.exercise_ids],
            variant_ids,
            former_names=self.settings.former_ids,
            former_exercise_ids={old_id: self.resolve_exercise_id(old_id) for old_id in former_ids},
            changed_exercise_ids=changed_ids,
        )


def use_sheet_language[**P, T](
    render: Callable[Concatenate[Sheet, P], T],
) -> Callable[Concatenate[Sheet, P], T]:
    """Make `render` run in the language of its first argument."""

    @wraps(render)
    def call(sheet: Sheet, /, *args: P.args, **kwargs: P.kwargs) -> T:
        with use_language(sheet.language):
            return render(sheet, *args, **kwargs)

    return call
