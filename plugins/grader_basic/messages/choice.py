"""The text of `basic/choice`."""

from collections.abc import Iterable, Sequence

from grader.api import Block, Finding, Markdown, Message, join_sentences
from grader_basic.solvers.choice import ChoiceProblem, Option

_PATH = ("choice",)


def describe_question(problem: ChoiceProblem) -> list[Block]:
    """Return the instruction and the options."""
    instruction: str = Message("Choose one option.")
    if problem.multiple:
        scoring = Message("You earn the marks only if you choose exactly the right ones.")
        if problem.scoring == "per_option":
            scoring = Message(
                "Your credit is the share of the right options that you choose, "
                "minus the share of the wrong options that you choose. It is never below 0."
            )
        instruction = join_sentences(Message("Choose all options that are right."), scoring)
    return [instruction, *(Markdown(option.text, option.label) for option in problem.options)]


def explain_options(problem: ChoiceProblem) -> list[Block]:
    """Return the right options, and the feedback on all options."""
    blocks: list[Block] = [
        Message("These options are right:") if problem.multiple else Message("This option is right:")
    ]
    blocks += [Markdown(option.text, option.label) for option in problem.options if option.is_right]
    if feedback := _list_feedback(problem.options):
        blocks += [Message("Notes on the options:"), *feedback]
    return blocks


def report_wrong_option(option: Option) -> Finding:
    """Return the finding for a chosen `option` that is wrong."""
    message = Message("Option `{label}` is not right.", label=option.label)
    return Finding("wrong-option", message, _PATH, {"option": option.label}, _list_feedback([option]))


def report_missing_option(chosen: Sequence[Option]) -> Finding:
    """Return the finding for an incomplete answer. It does not say which or how many options are missing."""
    message = Message("You have not chosen every right option.")
    return Finding("missing-option", message, _PATH, {"chosen": [option.label for option in chosen]})


def report_feedback(chosen: Sequence[Option]) -> Finding:
    """Return the feedback on a right answer."""
    return Finding("feedback", Message("Notes on your choice:"), blocks=_list_feedback(chosen))


def _list_feedback(options: Iterable[Option]) -> list[Block]:
    return [Markdown(option.feedback, option.label) for option in options if option.feedback]
