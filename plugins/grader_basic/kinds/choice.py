"""`basic/choice`: single and multiple choice."""

from collections.abc import Mapping, Sequence
from string import ascii_lowercase
from typing import override

from grader.api import (
    Block,
    Choice,
    FieldPath,
    Finding,
    Flag,
    Kind,
    ListOf,
    MapOf,
    MarkdownText,
    Message,
    Record,
    Shape,
    Text,
    Unreadable,
    Verdict,
    listing,
    quote_input,
)
from grader_basic.generators.choice import ChoiceGenerator
from grader_basic.kinds.notations import LABELS, make_answer_shape
from grader_basic.messages import choice as messages
from grader_basic.solvers.choice import ChoiceProblem, Option, match_options

type Answer = str | tuple[str, ...]


def build_problem(
    options: Sequence[str],
    expected: Sequence[str],
    feedback: Mapping[str, str],
    scoring: str,
    order: Sequence[str] | None,
    *,
    multiple: bool,
) -> ChoiceProblem:
    """Label the options in the `order` that the student sees. The other arguments use the sheet's labels."""
    if len(options) > len(ascii_lowercase):
        raise Unreadable("There can be at most 26 `options`.", code="wrong-shape", path=("options",))
    for index, text in enumerate(options):
        if text in options[:index]:
            message = f"The option {quote_input(text)} is listed twice."
            raise Unreadable(message, code="wrong-shape", path=("options", index))
    right = {_find_index(label, options, ("expected", index)) for index, label in enumerate(expected)}
    if len(right) > 1 and not multiple:
        message = "`expected` has several labels, so the exercise needs `multiple: true`."
        raise Unreadable(message, code="wrong-shape", path=("expected",))
    feedback_by_index = {
        _find_index(label, options, ("feedback", label)): feedback[label] for label in feedback
    }
    indexes = match_options(order or options, options)
    if indexes is None:
        message = (
            "`options` no longer match the issued ones. Restore them, "
            "or run `grader handout` with `--reissue` for this exercise."
        )
        raise Unreadable(message, code="wrong-shape", path=("options",))
    shown = [
        Option(label, options[index], index in right, feedback_by_index.get(index, ""))
        for label, index in zip(ascii_lowercase, indexes, strict=False)
    ]
    return ChoiceProblem(tuple(shown), multiple, scoring)


def _find_index(label: str, options: Sequence[str], path: FieldPath) -> int:
    labels = list(ascii_lowercase[: len(options)])
    if label.lower() not in labels:
        message = (
            f"`{path[0]}` names {quote_input(label)}, which is not the label of an option. "
            f"The labels are {listing(map(quote_input, labels), max_count=len(labels))}."
        )
        raise Unreadable(message, code="unknown-word", path=path)
    return labels.index(label.lower())


class ChoiceKind(Kind[ChoiceProblem, Answer]):
    """Choose one option, or all that are right.

    The options are labelled `a`, `b` and so on. `generate: {}` shuffles them for each student, who answers
    with the labels that they see. `expected` and `feedback` always use the labels of the sheet, and are read
    from the current sheet, so correcting them regrades everybody.

    A hint names at most one wrongly chosen option, with its feedback, so choosing everything does not reveal
    the key. All other feedback is shown with a right answer or with the solution.
    """

    name = "basic/choice"
    given = Record(
        build_problem,
        options=ListOf(MarkdownText(), least=2).about("Markdown texts"),
        expected=ListOf(Text(), least=1).about("the right label, or a list of them; secret"),
        multiple=Flag().optional(False, "whether the student may choose several options"),
        feedback=MapOf(MarkdownText(), "label").optional({}, "what a student who chooses that option reads"),
        scoring=Choice("all_or_nothing", "per_option").optional(
            "all_or_nothing",
            "`per_option`: the share of the right options chosen, less that of the wrong ones; at least 0",
        ),
        order=ListOf(Text()).optional(None, "the options as shown; `generate` draws it"),
    )
    example = """\
options: [AND, OR, XOR, NAND, XNOR]
expected: [c, e]
multiple: true
feedback: {d: One line cuts off the corner 11.}
"""
    codes = {
        "wrong-option": "a chosen option is wrong; the witness is the first such `option`",
        "missing-option": "a right option is not chosen; the witness has only the `chosen` ones",
        "feedback": "the feedback on the options of a right answer",
    }
    generator = ChoiceGenerator()
    marking_keys = ("expected", "feedback", "scoring")

    @override
    def describe(self, problem: ChoiceProblem) -> Sequence[Block]:
        return messages.describe_question(problem)

    @override
    def answer_shape(self, problem: ChoiceProblem) -> Shape[Answer]:
        label = Choice(*(option.label for option in problem.options))
        shape: Shape[Answer] = (ListOf(label) if problem.multiple else label).refine(
            LABELS, multiple=problem.multiple
        )
        return make_answer_shape("choice", shape.about("", label=Message("your choice")))

    @override
    def solve(self, problem: ChoiceProblem) -> Answer:
        return problem.right_labels if problem.multiple else problem.right_labels[0]

    @override
    def explain(self, problem: ChoiceProblem) -> Sequence[Block]:
        return messages.explain_options(problem)

    @override
    def grade(self, problem: ChoiceProblem, answer: Answer) -> Verdict:
        chosen = [option for option in problem.options if option.label in answer]
        credit = problem.compute_credit([option.label for option in chosen])
        findings: list[Finding] = []
        if wrong := [option for option in chosen if not option.is_right]:
            findings.append(messages.report_wrong_option(min(wrong, key=lambda option: not option.feedback)))
        elif credit < 1:
            findings.append(messages.report_missing_option(chosen))
        elif any(option.feedback for option in chosen):
            findings.append(messages.report_feedback(chosen))
        return Verdict({"answer": credit}, findings)
