"""An exercise with one concrete problem: its question, its solution, and the grading of answers to it."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, override

from msgspec.structs import replace

from grader.api import Block, Code, Editor, Frame, Kind, Markdown, Message, NetInputs, Shape, TextTree
from grader.api.shapes.base import ParseAbortedError, ParseContext
from grader.grading.answer_field import AnswerField, offset_lines
from grader.grading.answer_files import AnswerSource
from grader.grading.exercise import Exercise, SheetTestCase
from grader.grading.result_cache import ResultCache
from grader.grading.results import GradedExercise, ParsedAnswer, Status
from grader.messages.languages import get_language_code
from grader.parsing.nodes import Node, node_to_text_tree, text_tree_to_node
from grader.parsing.yaml_text.fragments import SourceFragment
from grader.parsing.yaml_text.normalization import normalize_text
from grader.parsing.yaml_text.writer import to_text_tree, write_yaml
lazy from grader.grading.problem_ids import compute_problem_id
lazy from grader.grading.prompts import PromptValues, fill_prompt
lazy from grader.parsing.yaml_text.indentation import expand_indentation


class NoSolutionError(Exception):
    """Neither the solver nor the exercise's tests give an answer that earns the full score."""


def parse_problem(kind: Kind[Any, Any], given: Node, context: ParseContext) -> Any:
    """Parse and verify `given`. On failure, add the errors to `context` and raise `ParseAbortedError`."""
    problem = context.parse_value(kind.given, given)
    if errors := list(kind.verify(problem)):
        context.errors += [replace(error, line=context.find_line(given, error.path)) for error in errors]
        raise ParseAbortedError
    return problem


class ExerciseInstance(AnswerField):
    """`exercise` with the `problem` that was parsed from `given`: its own, or one generated for a student."""

    def __init__(self, exercise: Exercise, problem: Any, given: Node) -> None:
        super().__init__(exercise.id, exercise.kind.name, exercise.points)
        self.exercise, self.kind, self.problem = exercise, exercise.kind, problem
        self._given, self.marking_scheme = given, exercise.marking_scheme
        self._result_cache = ResultCache()
        self._solution_text_by_language: dict[str, str] = {}

    @cached_property
    def problem_id(self) -> str:
        """A short hash of the kind and the problem, which changes only if the problem does."""
        return compute_problem_id(self.kind, self._given)

    @property
    def given_text(self) -> str:
        """The problem as YAML, including what was generated."""
        return write_yaml(node_to_text_tree(self._given))

    @cached_property
    def prompt_values(self) -> PromptValues:
        return self.kind.get_prompt_values(self.problem)

    @property
    def prompt(self) -> str:
        return fill_prompt(self.exercise.prompt, self.prompt_values)

    @cached_property
    def shape(self) -> Shape[Any]:
        return self.kind.answer_shape(self.problem)

    @cached_property
    def description(self) -> Sequence[Block]:
        return self.kind.describe(self.problem)

    @property
    def solution(self) -> TextTree:
        """An answer that earns the full score. Raises `NoSolutionError`, or whatever the solver raises."""
        return self.shape.write(self._solution_and_origin[0])

    @property
    def solution_text(self) -> str:
        """`solution` as YAML. A shape writes the words of the active language."""
        code = get_language_code()
        if code not in self._solution_text_by_language:
            solution = self.solution
            self._solution_text_by_language[code] = (
                solution if isinstance(solution, str) else write_yaml(solution)
            )
        return self._solution_text_by_language[code]

    @property
    def worked_solution(self) -> Sequence[Block]:
        steps = self._solution_steps
        if not self.kind.criteria:
            return [*steps, Markdown(self.solution_text)]
        return [*steps, Message("An answer that earns full marks:"), Code(self.solution_text.rstrip())]

    @override
    def sketch_answer(self, value: Any) -> Sequence[Block]:
        return self.kind.sketch(self.problem, value)

    @cached_property
    def editor(self) -> Editor | None:
        return self.kind.get_editor(self.problem)

    def simulate_answer(self, value: Any, inputs: NetInputs) -> Sequence[Frame]:
        """Return the frames of a parsed answer, for `editor`."""
        return self.kind.simulate(self.problem, value, inputs)

    @override
    def parse_node(self, source: AnswerSource) -> Node:
        # Only a kind without criteria has essays. Another's `shape` may raise, which `grade_node` reports.
        return source.parse_node(None if self.kind.criteria else self.shape)

    @override
    def prepare_answer(self, source: AnswerSource) -> None:
        if not (source.anchored or self._result_cache.get_result(source)):
            source.parse_node()  # `source` keeps the node.

    def check(self, answer: object) -> GradedExercise:
        """Grade YAML text, or Python values as they would be written in it."""
        text = answer if isinstance(answer, str) else write_yaml(to_text_tree(answer))
        return self.grade_answer(
            AnswerSource(SourceFragment(self.id, normalize_text(expand_indentation(text)), 0)), 1
        )

    def grade_answer(self, source: AnswerSource, line: int) -> GradedExercise:
        """Grade the answer whose key is on `line`. Equal answers, common in a class, are graded once."""
        result = self._result_cache.get_result(source)
        if result is None:
            result = self.grade_node(self.parse_node(source))
            self._result_cache.add_result(source, result)
        return offset_lines(result, line)

    def grade_node(self, node: Node) -> GradedExercise:
        """Grade an answer. An exceeded step limit or a plugin's exception requires manual review."""
        return self._evaluate(node, self._grade)

    def grade_test(self, test: SheetTestCase) -> GradedExercise:
        """Grade the answer of an entry of `tests`."""
        return self.grade_node(test.answer)

    def _grade(self, answer: ParsedAnswer, context: ParseContext) -> GradedExercise:
        verdict = self.kind.grade(self.problem, answer.value)
        credit = self.exercise.compute_credit(verdict.criteria) if verdict.criteria else None
        findings = [
            replace(finding, line=context.find_line(answer.node, finding.path))
            for finding in verdict.findings
        ]
        status: Status
        if credit is None:
            status = "pending"
        elif not credit:
            status = "invalid" if context.errors and not findings else "wrong"
        else:
            status = "correct" if credit == 1 else "partial"
        return self._make_parsed_result(
            status, credit, answer, context, criteria=verdict.criteria, grading_findings=findings
        )

    @cached_property
    def _solution_steps(self) -> Sequence[Block]:
        is_from_solver = self._solution_and_origin[1]
        return self.kind.explain(self.problem) if is_from_solver else ()

    @cached_property
    def _solution_and_origin(self) -> tuple[Any, bool]:
        """The solution, and True if it is the solver's or False if it is from the exercise's tests."""
        solution = self.kind.solve(self.problem)
        result = self._evaluate(text_tree_to_node(self.shape.write(solution), 1), self._grade)
        if result.status in ("correct", "pending"):
            return solution, True
        for test in self.exercise.tests:
            test_result = self._evaluate(test.answer, self._grade)
            if test_result.status == "correct" and test_result.answer:
                return test_result.answer.value, False
        cause = " ".join([*(finding.message for finding in result.findings[:1]), result.error_detail]).strip()
        raise NoSolutionError(
            f"The solver's answer to `{self.id}` is {result.status}: {cause} "
            "Put an answer that is `correct` under the exercise's `tests`, to serve as the solution."
        )
