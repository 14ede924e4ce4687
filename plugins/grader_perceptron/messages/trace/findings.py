"""Findings about a whole table, the final weights and the number of updates."""

from collections.abc import Callable
from copy import replace
from fractions import Fraction

from grader.api import Ambiguous, Finding, Message, PluralMessage, join_sentences
from grader_perceptron.messages.trace import conventions
from grader_perceptron.messages.trace.notation import (
    format_example,
    format_products,
    format_weights,
    plot_weights,
)
from grader_perceptron.messages.trace.update_diagnosis import suggest_rounding
from grader_perceptron.solvers.trace.learning import Weights
from grader_perceptron.solvers.trace.problem import TraceProblem
from grader_perceptron.solvers.trace.scoring import TraceGrade

COUNT_MISTAKES = Message("Count one update for each mistake, until learning stops.")
_OTHER_CONVENTIONS: dict[str, tuple[str, Callable[[TraceProblem], str]]] = {
    "update": (
        Message("Your table uses a different update rule from this question."),
        conventions.describe_update,
    ),
    "at_zero": (
        Message("Your table uses a different rule from this question for a sum that equals the threshold."),
        # The rule itself would reveal the value of the wrong cell.
        lambda _: Message("Read that rule again."),
    ),
    "bias_input": (
        Message("Your table uses a different constant input from this question."),
        conventions.describe_sum,
    ),
    "mode": (
        Message("Your table applies the updates at a different time from this question."),
        conventions.describe_mode,
    ),
    "show": (
        Message("Your table shows the weights at a different time from this question."),
        conventions.describe_shown_weights,
    ),
    "order": (
        Message("Your table takes the examples in a different order from this question."),
        conventions.describe_order,
    ),
    "normalise": (
        Message("Your table treats the negative examples differently from this question."),
        conventions.describe_normalisation,
    ),
}


def report_other_convention(problem: TraceProblem, setting: str, first_error: Finding) -> Finding:
    """Report a table that is valid under another value of `setting`."""
    difference, describe_rule = _OTHER_CONVENTIONS[setting]
    message = join_sentences(difference, describe_rule(problem))
    return Finding("other-convention", message, first_error.path, {**first_error.witness, "setting": setting})


def report_repeated_mistake(first_error: Finding) -> Finding:
    """Add to `first_error` that the same mistake explains all invalid rows."""
    addition = Message("Your table repeats this mistake. It is counted only once.")
    return replace(first_error, message=join_sentences(first_error.message, addition))


def make_ambiguous_output_error(problem: TraceProblem) -> Ambiguous:
    """Return the error for an output column that seems to hold the classes."""
    message = Message(
        "The column that was read as the output may hold the class of each example. "
        "Give the output of the unit under the heading `{heading}`.",
        heading=problem.get_heading("output"),
    )
    return Ambiguous(message, code="ambiguous-column", path=("table",))


def report_credit_limits(grade: TraceGrade) -> list[Finding]:
    """Explain why a table earns less than its number of invalid rows suggests."""
    findings = []
    if indices := [index for index, alignment in enumerate(grade.alignments) if alignment.state.has_diverged]:
        row = indices[0] + 1
        message = Message(
            "No single mistake explains the weights in row {row}. "
            "Later work that uses these weights earns no marks.",
            row=row + grade.initial_row_count,
        )
        findings.append(
            Finding(
                "unexplained-weights", message, ("table", indices[0] + grade.initial_row_count), {"row": row}
            )
        )
    if grade.is_capped:
        findings.append(report_few_updates(grade.valid_update_count))
    return findings


def report_few_updates(valid_update_count: int) -> Finding:
    """Report that the number of valid updates caps the credit."""
    message = PluralMessage(
        "Your table shows {count} correctly calculated update. This limits its marks.",
        "Your table shows {count} correctly calculated updates. This limits its marks.",
        count=valid_update_count,
    )
    return Finding("too-few-updates", message, ("table",))


def describe_wrong_final_weight(name: str, value: Fraction) -> str:
    """State that the final weight `name` is not `value`."""
    return Message(
        "`{name}` = {value} is not the value of this weight when learning stops.", name=name, value=value
    )


def report_wrong_final(
    problem: TraceProblem, weights: Weights, name: str, misclassified: int | None, *, is_rounded: bool
) -> Finding:
    """Report the weight `name` of the student's final `weights`, and an example that they misclassify."""
    sentences = [describe_wrong_final_weight(name, problem.name_weights(weights)[name])]
    witness, marked = {"column": name}, []
    if misclassified is not None:
        sentences.append(
            Message(
                "Your weights still misclassify example {example}: its sum is {products}, and "
                "its class is {label}.",
                example=format_example(problem, misclassified),
                products=format_products(problem, weights, misclassified),
                label=problem.rule.classes[misclassified],
            )
        )
        witness["example"] = problem.example_names[misclassified]
        marked.append(witness["example"])
    if is_rounded:
        sentences.append(suggest_rounding(problem))
    blocks = plot_weights(problem, weights, Message("The line of your final weights."), marked)
    spoiler = Message(
        "Learning stops at {weights}.",
        weights=format_weights(problem, problem.round_weights(problem.reference.end.weights)),
    )
    return Finding("wrong-final", join_sentences(*sentences), ("final", name), witness, blocks, [spoiler])


def describe_update_counting(problem: TraceProblem) -> str:
    """State what counts as one update."""
    if problem.rule.always_updates and not problem.rule.is_batch:
        return Message("Count one update for each example that you present.")
    if problem.rule.always_updates:
        return Message("Count one update for each epoch.")
    if problem.rule.is_batch:
        return Message("Count one update for each epoch with a mistake, until learning stops.")
    return COUNT_MISTAKES


def report_update_count(code: str, written: int, expected: int, counting_rule: str) -> Finding:
    """Report a count that is `wrong-updates`, or `unsupported-updates` whether it is right or wrong."""
    message: str = Message("The number of updates earns marks only if the rest of your answer supports it.")
    if code == "wrong-updates":
        message = join_sentences(
            Message("The number of updates is not {count}.", count=written), counting_rule
        )
    spoiler = Message("The number of updates is {count:,}.", count=expected)
    return Finding(code, message, ("updates",), {"updates": written}, spoiler=[spoiler])
