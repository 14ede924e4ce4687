"""Parses one answer with its shape. This needs no problem, so `lint` can do it from a handout's schema."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any, Protocol, Self

from msgspec.structs import replace

from grader.api import Block, Finding, Message, Shape, Undecided, Unreadable
from grader.api.shapes.base import ParseAbortedError, ParseContext
from grader.grading.answer_files import AnswerSource
from grader.grading.results import ZERO, GradedExercise, ParsedAnswer, ReviewReason, Status
from grader.parsing.nodes import Node
from grader.parsing.yaml_text.writer import write_yaml

MAX_REPORTED_FINDINGS = 10


class ExerciseHeader(Protocol):
    """What identifies an exercise in a result."""

    @property
    def id(self) -> str: ...
    @property
    def kind_name(self) -> str: ...
    @property
    def points(self) -> Fraction: ...
    @property
    def marking_scheme(self) -> Mapping[str, Fraction]: ...


def make_result(
    exercise: ExerciseHeader, status: Status, credit: Fraction | None, **fields: Any
) -> GradedExercise:
    """Return a result of `exercise`. `fields` are further fields of `GradedExercise`."""
    # Most answers earn all or nothing, and multiplying fractions is slow.
    score = exercise.points if credit == 1 else credit and exercise.points * credit
    if exercise.marking_scheme:
        fields["marking_scheme"] = exercise.marking_scheme
    return GradedExercise(exercise.id, exercise.kind_name, status, score, exercise.points, credit, **fields)


def make_error_result(
    exercise: ExerciseHeader, error_detail: str, answer: ParsedAnswer | None = None
) -> GradedExercise:
    """Return the result of an answer on which a plugin raised, hung or crashed."""
    finding = Finding("plugin-error", Message("The grader failed on this answer. It requires manual review."))
    return make_result(
        exercise,
        "error",
        None,
        warnings=[finding],
        error_detail=error_detail,
        answer=answer,
        review_reason=ReviewReason.PLUGIN_ERROR,
    )


def require_problem_review(result: GradedExercise) -> GradedExercise:
    """Return `result` without its score, for an answer to a problem that has since changed."""
    if result.status == "blank":
        return result
    message = Message("The problem changed after this answer was written, so it requires manual review.")
    return GradedExercise(
        result.id,
        result.kind,
        "pending",
        None,
        result.max_score,
        warnings=[Finding("problem-changed", message)],
        line=result.line,
        review_reason=ReviewReason.PROBLEM_CHANGED,
        marking_scheme=result.marking_scheme,
        answer=result.answer and ParsedAnswer(result.answer.node),
    )


def describe_exception(error: BaseException) -> str:
    """Return the type and the start of the message of `error`."""
    return f"{type(error).__name__}: {error}"[:500]


class AnswerField:
    """The format of the answer to one exercise."""

    marking_scheme: Mapping[str, Fraction] = frozendict()

    def __init__(self, exercise_id: str, kind_name: str, points: Fraction) -> None:
        self.id, self.kind_name, self.points = exercise_id, kind_name, points

    @classmethod
    def from_shape(cls, exercise_id: str, kind_name: str, shape: Shape[Any]) -> AnswerField:
        """Return a field of 0 points whose answers have that `shape`."""
        field = cls(exercise_id, kind_name, ZERO)
        field.shape = shape
        return field

    @cached_property
    def shape(self) -> Shape[Any]:
        raise NotImplementedError

    @cached_property
    def worked_solution(self) -> Sequence[Block]:
        return ()

    def format_answer(self, value: Any) -> str:
        """Return a parsed answer as YAML."""
        tree = self.shape.write(value)
        return (tree if isinstance(tree, str) else write_yaml(tree)).rstrip()

    def sketch_answer(self, value: Any) -> Sequence[Block]:
        """Return a picture of a parsed answer."""
        return ()

    def bind_results(self, earlier_results: Mapping[str, GradedExercise]) -> Self:
        """Return the field that grades after those results of earlier exercises, by exercise id."""
        return self

    def prepare_answer(self, source: AnswerSource) -> None:
        """Do the work on `source` that needs no plugin, ahead of its evaluation."""

    def parse_answer(self, source: AnswerSource, line: int) -> GradedExercise:
        """Parse the answer whose key is on `line`, without grading it. A readable answer is `submitted`."""
        return offset_lines(self._evaluate(self.parse_node(source), self._accept), line)

    def parse_node(self, source: AnswerSource) -> Node:
        """Parse `source` as YAML, or as an essay if the answer is one long text."""
        return source.parse_node(self.shape)

    def _accept(self, answer: ParsedAnswer, context: ParseContext) -> GradedExercise:
        status: Status = "invalid" if context.errors else "submitted"
        return self._make_parsed_result(status, None, answer, context)

    def _evaluate(
        self, node: Node, assess: Callable[[ParsedAnswer, ParseContext], GradedExercise]
    ) -> GradedExercise:
        """Parse `node` and pass it to `assess`. Exceptions become statuses."""
        answer, context = ParsedAnswer(node), ParseContext()
        try:
            if self.shape.is_blank(node):
                return make_result(self, "blank", ZERO)
            answer.value = context.parse_value(self.shape, node)
            return assess(answer, context)
        except ParseAbortedError:
            context.warnings.clear()
        except Unreadable as error:
            context.errors[:], context.warnings[:] = [context.locate_error(error, node)], []
        except Undecided as limit:
            return self._make_undecided_result(limit, answer)
        except (Exception, SystemExit) as error:
            return make_error_result(self, describe_exception(error), answer)
        return self._make_parsed_result("invalid", ZERO, answer, context)

    def _make_parsed_result(
        self,
        status: Status,
        credit: Fraction | None,
        answer: ParsedAnswer,
        context: ParseContext,
        **fields: Any,
    ) -> GradedExercise:
        review_reason = None
        if status == "pending":
            review_reason = ReviewReason.MANUAL_KIND
        elif context.errors and credit != 1:
            is_ambiguous = any(error.is_ambiguous for error in context.errors)
            review_reason = ReviewReason.AMBIGUOUS if is_ambiguous else ReviewReason.UNREADABLE
        return make_result(
            self,
            status,
            credit,
            read_errors=context.errors[:MAX_REPORTED_FINDINGS],
            warnings=context.warnings[:MAX_REPORTED_FINDINGS],
            answer=answer,
            review_reason=review_reason,
            **fields,
        )

    def _make_undecided_result(self, limit: Undecided, answer: ParsedAnswer) -> GradedExercise:
        message = Message(
            "The grader could not decide this answer ({limit}). It requires manual review.",
            limit=limit.args[0] if limit.args else "",
        )
        return make_result(
            self,
            "undecided",
            None,
            grading_findings=[Finding("work-limit", message)],
            answer=answer,
            review_reason=ReviewReason.STEP_LIMIT,
        )


def offset_lines(result: GradedExercise, line: int) -> GradedExercise:
    """Convert the lines of `result`, which count from the answer's key on `line`, to lines of the file."""
    if not (result.read_errors or result.warnings or result.grading_findings):
        return replace(result, line=line)

    def offset(findings: Sequence[Finding]) -> list[Finding]:
        return [replace(finding, line=line + (finding.line or 0)) for finding in findings]

    return replace(
        result,
        line=line,
        read_errors=offset(result.read_errors),
        warnings=offset(result.warnings),
        grading_findings=offset(result.grading_findings),
    )
