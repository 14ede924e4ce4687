"""A part whose problem contains answers to earlier parts: the student's own, or else their solutions."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from copy import copy, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, Self, override

from grader.api import (
    Block,
    Editor,
    Finding,
    Frame,
    Message,
    NetEditor,
    NetInputs,
    Undecided,
    Unreadable,
    listing,
)
from grader.api.shapes.base import ParseAbortedError, ParseContext
from grader.api.shapes.records import find_record
from grader.grading.answer_field import describe_exception, make_error_result
from grader.grading.exercise import Exercise, Reference, SheetTestCase
from grader.grading.instance import ExerciseInstance, NoSolutionError, parse_problem
from grader.grading.masking import generate_placeholders, intersect_descriptions
from grader.grading.problem_ids import combine_problem_ids, compute_problem_id
from grader.grading.prompts import PromptValues
from grader.grading.references import ImportedAnswer, complete_given, import_answer, import_solutions
from grader.grading.result_cache import ResultCache
from grader.grading.results import (
    FROM_OWN_ANSWER,
    FROM_SOLUTION,
    ZERO,
    GradedExercise,
    ParsedAnswer,
    ReviewReason,
)
from grader.parsing.nodes import Node, merge_mappings, text_tree_to_node

_UNCERTAIN_REASONS = (ReviewReason.ANSWERED_TWICE, ReviewReason.AMBIGUOUS, ReviewReason.PLUGIN_ERROR)
"""After these reviews of an earlier part, it is not known which answer the student meant."""


class DependentInstance(ExerciseInstance):
    """Its `problem` has the solutions of the `sources`, so students see nothing that is computed from it.

    The constructor raises `Unreadable`, or `ParseAbortedError` with the errors in `context`.
    """

    def __init__(
        self, exercise: Exercise, given: Node, sources: Mapping[str, ExerciseInstance], context: ParseContext
    ) -> None:
        self._sources = {part_id: sources[part_id] for part_id in exercise.source_ids}
        self._solutions = import_solutions(exercise, sources)
        self._earlier_results: Mapping[str, GradedExercise] = {}
        problem = parse_problem(exercise.kind, complete_given(exercise, given, self._solutions), context)
        super().__init__(exercise, problem, given)

    @cached_property
    def problem_id(self) -> str:
        """It changes with the problems of the sources, and is not a hash of their solutions."""
        own_id = compute_problem_id(self.kind, merge_mappings(self._given, self._select_references()))
        return combine_problem_ids([own_id, *(source.problem_id for source in self._sources.values())])

    @cached_property
    def description(self) -> Sequence[Block]:
        first, second = self._describe_with_placeholders()
        return intersect_descriptions(first, second, self._name_sources(), f"[{', '.join(self._sources)}]")

    @cached_property
    def prompt_values(self) -> PromptValues:
        """A value that comes from a solution is replaced by the id of its part."""
        if not (values := self.kind.get_prompt_values(self.problem)):
            return values
        masks = {
            name: f"[{reference.part_id}]"
            for reference in self.exercise.references
            for name in values
            if reference.path[1:2] in ((), (name,))
        }
        return {**values, **masks}

    @cached_property
    def _solved_instance(self) -> ExerciseInstance:
        return ExerciseInstance(self.exercise, self.problem, self._given)

    @property
    def worked_solution(self) -> Sequence[Block]:
        preface = Message("This solution starts from the solution of {parts}.", parts=self._list_sources())
        return [preface, *self._solved_instance.worked_solution]

    @override
    def sketch_answer(self, value: Any) -> Sequence[Block]:
        return ()  # A kind may draw the problem with the answer.

    @cached_property
    def editor(self) -> Editor | None:
        """The other editors plot the problem, which comes from a solution."""
        editor = self.kind.get_editor(self.problem)
        return editor if isinstance(editor, NetEditor) else None

    @override
    def simulate_answer(self, value: Any, inputs: NetInputs) -> Sequence[Frame]:
        return ()

    @override
    def bind_results(self, earlier_results: Mapping[str, GradedExercise]) -> Self:
        bound = copy(self)
        # The same answer has another result after other earlier answers.
        bound._earlier_results, bound._result_cache = earlier_results, ResultCache()
        return bound

    @override
    def grade_node(self, node: Node) -> GradedExercise:
        """Return the better result: from the student's earlier answers, or from the solutions."""
        try:
            own_result = self._grade_from_own_answers(node)
        except Exception as error:
            own_result = make_error_result(self, describe_exception(error), ParsedAnswer(node))
        if own_result and own_result.status in ("correct", "blank"):
            return own_result
        result = _add_finding(super().grade_node(node), self._report_solutions_used(own_result))
        result = max(filter(None, [own_result, result]), key=_rank_result)
        return self._require_review(result) if self._may_depend_on_review(result) else result

    @override
    def grade_test(self, test: SheetTestCase) -> GradedExercise:
        results = {
            part_id: self._sources[part_id].grade_node(node) for part_id, node in test.earlier_answers.items()
        }
        return self.bind_results(results).grade_node(test.answer)

    def _grade_from_own_answers(self, node: Node) -> GradedExercise | None:
        """Return None if the student has no earlier answer that gives a valid and non-trivial problem."""
        own_answers = [self._import_own_answer(reference) for reference in self.exercise.references]
        if not any(own_answers):
            return None
        imports = [own or solution for own, solution in zip(own_answers, self._solutions, strict=True)]
        given = complete_given(self.exercise, self._given, imports)
        try:
            instance = ExerciseInstance(self.exercise, parse_problem(self.kind, given, ParseContext()), given)
        except ParseAbortedError:
            return None
        wrong_answers = [own for own in own_answers if own and not self._is_correct(own.reference)]
        if wrong_answers and _is_trivial(instance, wrong_answers):
            return None
        own_ids = list(dict.fromkeys(own.reference.part_id for own in own_answers if own))
        message = Message("This was graded with your own answer to {parts}.", parts=listing(own_ids))
        result = _add_finding(
            instance.grade_node(node), Finding(FROM_OWN_ANSWER, message, witness={"parts": own_ids})
        )
        if all(own_answers):
            return result
        other_ids = [reference.part_id for reference in self.exercise.references]
        other_ids = [part_id for part_id, own in zip(other_ids, own_answers, strict=True) if not own]
        return _add_finding(result, _report_unusable_answers(list(dict.fromkeys(other_ids))))

    def _import_own_answer(self, reference: Reference) -> ImportedAnswer | None:
        result = self._earlier_results.get(reference.part_id)
        if result is None or result.answer is None or result.answer.value is None:
            return None
        if result.is_final and result.score is None:
            return None  # Its score is withheld, so changing it would give feedback without an attempt.
        try:
            return import_answer(reference, self._sources[reference.part_id], result.answer.value)
        except Unreadable:
            return None

    def _is_correct(self, reference: Reference) -> bool:
        return self._earlier_results[reference.part_id].status == "correct"

    def _may_depend_on_review(self, result: GradedExercise) -> bool:
        return result.status in ("partial", "wrong") and any(
            earlier.review_reason in _UNCERTAIN_REASONS
            for part_id, earlier in self._earlier_results.items()
            if part_id in self._sources
        )

    def _require_review(self, result: GradedExercise) -> GradedExercise:
        message = Message(
            "This part uses your answer to {parts}, which requires manual review. So this part does too.",
            parts=self._list_sources(),
        )
        return replace(
            result,
            status="undecided",
            score=None,
            credit=None,
            criteria={},
            grading_findings=[Finding("earlier-part", message)],
            review_reason=ReviewReason.EARLIER_PART,
        )

    def _report_solutions_used(self, own_result: GradedExercise | None) -> Finding:
        if own_result is None:
            return _report_unusable_answers(list(self._sources))
        message = Message(
            "This was graded with the solution of {parts}, which gives a better result than your own answer.",
            parts=self._list_sources(),
        )
        return Finding(FROM_SOLUTION, message, witness={"parts": list(self._sources)})

    def _select_references(self) -> Node:
        targets = {
            reference.key: f"{reference.path} {reference.field}" for reference in self.exercise.references
        }
        return text_tree_to_node(dict(targets), self.exercise.line)

    def _list_sources(self) -> str:
        return listing(self._sources)

    def _name_sources(self) -> str:
        names = [
            f"{reference.part_id} (`{reference.field}`)" if reference.field else reference.part_id
            for reference in self.exercise.references
        ]
        return Message("Use your own answer to {parts} here.", parts=listing(dict.fromkeys(names)))

    def _describe_with_placeholders(self) -> tuple[Sequence[Block], Sequence[Block]]:
        """Return two descriptions that differ in every imported value, or none if there are no such two."""
        candidates: list[tuple[Sequence[object], Sequence[Block]]] = []
        placeholders = [generate_placeholders(imported.value, imported.names) for imported in self._solutions]
        for values in zip(*placeholders, strict=True):
            imports = [replace(old, value=new) for old, new in zip(self._solutions, values, strict=True)]
            given = complete_given(self.exercise, self._given, imports)
            with suppress(Exception):  # A kind need not accept a placeholder.
                blocks = self.kind.describe(ParseContext().parse_value(self.kind.given, given))
                for other_values, other_blocks in candidates:
                    if all(new != old for new, old in zip(values, other_values, strict=True)):
                        return other_blocks, blocks
                candidates.append((values, blocks))
        return (), ()


def _is_trivial(instance: ExerciseInstance, wrong_answers: Sequence[ImportedAnswer]) -> bool:
    """Return True if `wrong_answers` are trivial, or if a copy of one, or one word, solves `instance`."""
    if any(imported.is_trivial for imported in wrong_answers):
        return True
    record = find_record(instance.shape)
    for imported in wrong_answers:
        answer = {next(iter(record.fields)): imported.value} if record else imported.value
        if instance.grade_node(text_tree_to_node(answer, 1)).status == "correct":
            return True
    try:
        solution = instance.solution
    except NoSolutionError, Undecided:
        return False
    values = solution.values() if isinstance(solution, dict) else [solution]
    return all(isinstance(value, str) and value.isidentifier() for value in values)


def _rank_result(result: GradedExercise) -> tuple[bool, bool, Fraction]:
    """Rank a result that requires review above all but a correct one, since it may turn out better."""
    return result.status == "correct", not result.is_final, result.credit or ZERO


def _add_finding(result: GradedExercise, finding: Finding) -> GradedExercise:
    if result.status in ("blank", "invalid"):
        return result
    return replace(result, grading_findings=[*result.grading_findings, finding])


def _report_unusable_answers(part_ids: Sequence[str]) -> Finding:
    message = Message(
        "This was graded with the solution of {parts}, because your own answer there is missing, "
        "cannot be read, or is too simple to use.",
        parts=listing(part_ids),
    )
    return Finding(FROM_SOLUTION, message, witness={"parts": list(part_ids)})
