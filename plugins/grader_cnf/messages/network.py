"""The text of cnf/network, apart from what all kinds of net share."""

from collections.abc import Iterable, Sequence

from grader.api import Finding, Message, PluralMessage, join_sentences, listing, quote_input
from grader.toolkit.boolean.normal_forms import CNF, Group

UNIT_PER_GIVEN_CLAUSE = Message(
    "Use one hidden unit for each clause. It may compute the clause or its negation."
)
UNIT_PER_CHOSEN_CLAUSE = Message(
    "Use one hidden unit for each clause of a conjunctive normal form. "
    "It may compute the clause or its negation."
)
_UNIT_PER_CLAUSE_REMINDER = Message("The question asks for one hidden unit for each clause.")


def report_missing_clauses(code: str, missing: Sequence[Group], clause_count: int) -> Finding:
    """Name the `missing` clauses. All clauses together answer cnf/convert, so they are a spoiler."""
    texts = [CNF.format_group(clause) for clause in missing]
    details = Message(
        "No hidden unit computes or negates {clauses}.", clauses=listing(map(quote_input, texts), "or", 5)
    )
    witness = {"clause": texts[0]} if clause_count > 1 else {}
    if len(missing) == clause_count:
        summary = Message("No hidden unit computes or negates a clause of the formula.")
        return Finding(code, summary, ("units",), witness, spoiler=[details])
    message = join_sentences(Message("Each clause needs a hidden unit."), details)
    return Finding(code, message, ("units",), witness)


def report_non_clause_unit(name: str) -> Finding:
    """Report the unit `name`, which stands for no clause of the target."""
    details = Message("But {name} does not stand for a clause of the function.", name=quote_input(name))
    message = join_sentences(_UNIT_PER_CLAUSE_REMINDER, details)
    return Finding("not-one-unit-per-clause", message, ("units", name), {"unit": name})


def report_unit_count(name: str, unit_count: int, clause_count: int) -> Finding:
    """Report a correct net with more hidden units than clauses, at the unit `name`."""
    details = PluralMessage(
        "But there are {unit_count:,} hidden units for {count:,} clause.",
        "But there are {unit_count:,} hidden units for {count:,} clauses.",
        unit_count=unit_count,
        count=clause_count,
    )
    message = join_sentences(_UNIT_PER_CLAUSE_REMINDER, details)
    return Finding("not-one-unit-per-clause", message, ("units", name), {"units": unit_count})


def report_surplus_units(unmatched_names: Iterable[str], surplus_count: int) -> Finding:
    """Report the deduction for `surplus_count` units beyond the number of clauses."""
    message = Message(
        "The net has more hidden units than the formula has clauses. "
        "Each extra unit removes the marks of one correct unit. These units match no clause: {names}.",
        names=listing(map(quote_input, sorted(unmatched_names)), max_count=5),
    )
    return Finding("surplus-units", message, ("units",), {"surplus": surplus_count})


def report_correct_clauses(output: str) -> Finding:
    """Report that only the unit `output` can be wrong."""
    message = Message(
        "Every clause has a hidden unit that computes or negates it. Check how these units are combined."
    )
    return Finding("clauses-right", message, ("units", output))


def report_constant_output(output: str) -> Finding:
    """Report that the hidden units earn nothing, because the unit `output` is constant."""
    message = Message(
        "The output unit gives the same value for all values of the hidden units. "
        "For this reason the hidden units earn no marks."
    )
    return Finding("constant-output", message, ("units", output))


def report_uniform_bias(output: str) -> Finding:
    """Report that hidden units with one bias earn nothing, because the unit `output` is no AND."""
    message = Message(
        "All hidden units have the same bias, so they can match clauses by chance. "
        "They earn marks only if the output unit combines them correctly."
    )
    return Finding("uniform-bias", message, ("units", output))
