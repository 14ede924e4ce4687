"""The sentence for each convention of a trace. The question lists them, and findings repeat them."""

from grader.api import Message, PluralMessage, join_sentences, show_number, typeset, typeset_number
from grader.toolkit.linear.rational import Rational
from grader_perceptron.solvers.trace.problem import TraceProblem
lazy from grader.toolkit.tables.tolerance import ROUNDING_RULE

_MAX_LISTED_NAMES = 200
_MAX_LISTED_TERMS = 6

ORDER_RULES = {
    "cyclic": Message(
        "Take the examples in the given order. After the last one, start again from the first."
    ),
    "restart": Message(
        "Take the examples in the given order. After each update, start a new epoch from the first."
    ),
    "any": Message("You may take the examples in any order."),
}
_STOP_RULES = {
    "clean_epoch": Message(
        "Stop after a whole epoch, from the first example to the last, without a mistake."
    ),
    "clean_run": Message("Stop when all examples, one after another, have been classified correctly."),
    "separated": Message("Stop as soon as the weights classify every example correctly."),
    "list": Message("Stop at the end of this list."),
}


def describe_sum(problem: TraceProblem) -> str:
    """Define the sum and the constant input."""
    inputs, constant = enumerate(problem.target.inputs, 1), problem.rule.constant
    terms = [f"{problem.get_heading(f'w{index}')}·{name}" for index, name in inputs]
    weighted = " + ".join(terms if len(terms) <= _MAX_LISTED_TERMS else [terms[0], "…", terms[-1]])
    if not constant:
        return Message("The sum is {total}. There is no bias.", total=typeset(weighted))
    bias = problem.get_heading("w0")
    if problem.rule.is_normalised:
        return Message(
            "The sum is {total}, where the constant input {name} is {constant} before normalising.",
            total=typeset(f"{bias}·x0 + {weighted}"),
            name=typeset("x0"),
            constant=constant,
        )
    return Message(
        "The sum is {total}, where {bias} is the weight of the constant input {constant}.",
        total=typeset(f"{bias} + {weighted}" if constant == 1 else f"{weighted} − {bias}"),
        bias=typeset(bias),
        constant=constant,
    )


def describe_normalisation(problem: TraceProblem) -> str:
    """State whether negative examples are negated."""
    if not problem.rule.is_normalised:
        return Message("Use each example as it is given. Do not negate it.")
    return Message(
        "First normalise the examples: for each negative example, negate all inputs, including any constant "
        "input. Use this vector as {x} in the sum and in the update.",
        x=typeset("x"),
    )


def describe_output(problem: TraceProblem) -> str:
    """Define the output, also for a sum at the threshold."""
    rule = problem.rule
    if rule.is_linear:
        return Message("The output {y} is the sum itself, with no threshold.", y=typeset("y"))
    if rule.is_normalised:
        return Message(
            "If the sum is above 0, the output is the class of the example. "
            "A sum of 0 or less is a mistake: the output is then the wrong class."
        )
    low, high = (typeset_number(problem.unscale_sum(bound)) for bound in (rule.low, rule.high))
    general = Message(
        "The output {y} is 1 if the sum is above {high}, and {off} if it is below {low}.",
        y=typeset("y"),
        high=high,
        off=rule.off,
        low=low,
    )
    if rule.threshold_output is None:
        tie = Message(
            "A sum of exactly {low} is always a mistake: the output is then the wrong class.", low=low
        )
    elif problem.conventions.dead_band:
        tie = Message(
            "A sum from {low} to {high}, both included, gives the output 0, which is always a mistake.",
            low=low,
            high=high,
        )
    elif problem.conventions.at_zero == "zero":
        tie = Message("A sum of exactly {low} gives the output 0, which is always a mistake.", low=low)
    else:
        tie = Message(
            "A sum of exactly {low} gives the output {output}.", low=low, output=rule.threshold_output
        )
    return join_sentences(general, tie)


def describe_update(problem: TraceProblem) -> str:
    """State the update rule and the learning rate."""
    return join_sentences(_describe_update_rule(problem), describe_rate(problem.conventions.rate))


def _describe_update_rule(problem: TraceProblem) -> str:
    conventions, t = problem.conventions, typeset("t")
    if conventions.always_updates:
        return Message(
            "For every example, also if it is classified correctly, the update is {update}, "
            "where {t} is the class.",
            update=typeset("w ← w + η(t − w·x)x" if problem.rule.is_linear else "w ← w + η·t·x"),
            t=t,
        )
    if conventions.normalise:
        return Message("After a mistake, the update is {update}.", update=typeset("w ← w + ηx"))
    if conventions.update == "sign":
        return Message(
            "After a mistake, the update is {positive} for a positive example and {negative} for "
            "a negative one.",
            positive=typeset("w ← w + ηx"),
            negative=typeset("w ← w − ηx"),
        )
    rule = Message(
        "The update is {update}, where {t} is the class.", update=typeset("w ← w + η(t − y)x"), t=t
    )
    if not problem.rule.off or conventions.at_zero == "zero":
        return rule
    note = Message(
        "With the classes −1 and 1, a mistake changes the weights by {step}.", step=typeset("±2ηx")
    )
    return join_sentences(rule, note)


def describe_rounding(problem: TraceProblem) -> str:
    """State which rounding is allowed."""
    if not problem.tolerance:
        return ROUNDING_RULE
    return Message(
        "A rounded number may differ from the exact value by at most {tolerance}. "
        "Continue with the exact value.",
        tolerance=problem.tolerance,
    )


def describe_rate(rate: Rational) -> str:
    """State the learning rate."""
    return Message("The learning rate is {rate}.", rate=typeset(f"η = {show_number(rate)}"))


def describe_mode(problem: TraceProblem) -> str:
    """State when an update is applied."""
    if problem.rule.is_batch:
        return Message(
            "The weights stay fixed during an epoch. Add all its changes at its end, as one update."
        )
    return Message("Apply each update immediately, before the next example.")


def describe_order(problem: TraceProblem) -> str:
    """State the order of the examples."""
    sequence = problem.conventions.sequence
    if not sequence:
        return ORDER_RULES[problem.conventions.order]
    names = [problem.example_names[index] for index in sequence[:_MAX_LISTED_NAMES]]
    if len(sequence) > _MAX_LISTED_NAMES:
        names.append("…")
    return Message("Take the examples in this order: {names}.", names=", ".join(names))


def describe_shown_weights(problem: TraceProblem) -> str:
    """State whether a row has the old or the new weights."""
    if problem.rule.has_epoch_rows:
        if problem.rule.shows_before:
            return Message("Each row shows the weights before its epoch.")
        return Message("Each row shows the weights after its epoch.")
    if problem.rule.shows_before:
        return Message("Each row shows the weights before its update.")
    return Message("Each row shows the weights after its update.")


def describe_stop_rule(stop: str, count: int) -> str:
    """State the rule `stop`. `count` is its number of `steps` or `epochs`."""
    if stop == "steps":
        return PluralMessage("Stop after {count:,} example.", "Stop after {count:,} examples.", count=count)
    if stop == "epochs":
        return PluralMessage("Stop after {count:,} epoch.", "Stop after {count:,} epochs.", count=count)
    return _STOP_RULES[stop]


def describe_stop(problem: TraceProblem) -> str:
    """State when learning stops."""
    rule, count = problem.rule, problem.conventions.stop_count
    if rule.has_free_order and rule.has_update_rows and count:
        return PluralMessage(
            "Stop after {count:,} update, or earlier if no mistake is left.",
            "Stop after {count:,} updates, or earlier if no mistake is left.",
            count=count,
        )
    if rule.has_free_order and rule.stop == "epochs":
        return describe_stop_rule("steps", count * len(problem.example_names))
    if problem.conventions.sequence and rule.stop != "list":
        return join_sentences(
            describe_stop_rule(rule.stop, count), Message("In any case, stop at the end of the list.")
        )
    return describe_stop_rule(rule.stop, count)
