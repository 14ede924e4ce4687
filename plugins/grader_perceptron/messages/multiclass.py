"""What a student reads about the multiclass perceptron."""

from collections.abc import Sequence

from grader.api import (
    Block,
    Bullets,
    Finding,
    Grid,
    Message,
    NumericText,
    PluralMessage,
    join_sentences,
    listing,
    show_number,
    typeset,
)
from grader.toolkit.tables.calculation import Calculation, CheckedCell, Values
from grader.toolkit.tables.findings import Diagnosis, format_cell
from grader_perceptron.messages.trace.conventions import ORDER_RULES, describe_rate
from grader_perceptron.messages.trace.notation import format_vector
from grader_perceptron.messages.trace.question import request_parts, request_table
lazy from grader.toolkit.algebra.formatting import format_factor, format_sum
lazy from grader_perceptron.solvers.multiclass import MulticlassRule

CODES = {
    "wrong-sum": "a sum does not follow from the student's weights",
    "bias-not-in-sum": "w0 is left out of a sum",
    "wrong-output": "the output is not the class with the student's largest sum",
    "tie-rule": "the output is another of the classes with the largest sum",
    "update-on-correct": "weights are updated for an example that was classified correctly",
    "other-class-updated": "a class is updated that is neither the right nor the predicted one",
    "update-missed": "the right class is not updated after a mistake",
    "prediction-not-updated": "the predicted class is not updated after a mistake",
    "bias-not-updated": "all weights of a class are updated but w0",
    "update-reversed": "a weight changes in the wrong direction",
    "wrong-weight": "a weight does not follow from the student's earlier cells",
}
TABLE_DOC = Message(
    "Write one row for each example that you present. The sums are those before the update, `output` is the "
    "predicted class, and the weights are those after the update. "
    "You may write a dash for an unchanged weight."
)
_UPDATE_RULE = Message(
    "After a mistake, add {step} to the weights of the example's class, and subtract it from the "
    "weights of the "
    "predicted class. All other weights stay the same.",
    step=typeset("ηx"),
)


def describe_question(
    rule: MulticlassRule, inputs: Sequence[str], table: Calculation, ask: Sequence[str]
) -> list[Block]:
    """Return the examples, the start weights, the conventions and the parts to answer."""
    terms = " + ".join(["w0", *(f"w{index}·{name}" for index, name in enumerate(inputs, 1))])
    examples = [
        [name, *map(show_number, x), label]
        for (name, x), label in zip(rule.points.items(), rule.labels, strict=True)
    ]
    rules = [
        Message(
            "Each class has its own weights, and its sum is {total}. The constant input is 1.",
            total=typeset(terms),
        ),
        join_sentences(Message("The output is the class with the largest sum."), _describe_ties(rule)),
        join_sentences(_UPDATE_RULE, describe_rate(rule.rate)),
        ORDER_RULES["cyclic"],
        table.describe_stop(),
    ]
    headings = [column.heading for column in table.shape.columns]
    return [
        Message("Run the multiclass perceptron learning rule on these examples."),
        Grid([Message("example"), *map(typeset, inputs), Message("class")], examples),
        _build_weight_grid(rule, rule.start, Message("The start weights.")),
        Bullets(rules),
        join_sentences(*([request_table(headings), TABLE_DOC] if "table" in ask else []), request_parts(ask)),
    ]


def explain_learning(rule: MulticlassRule, table: Calculation) -> list[Block]:
    """Return the first update in full, the table and the final weights."""
    rows = table.reference
    end = rows[-1] if rows else rule.start
    result = PluralMessage(
        "Learning stops after {count:,} update.",
        "Learning stops after {count:,} updates.",
        count=end["updates"],
    )
    blocks: list[Block] = [
        table.build_grid(),
        result,
        _build_weight_grid(rule, end, Message("The final weights.")),
    ]
    index = next((index for index, row in enumerate(rows) if row["updates"]), None)
    if index is None:
        return blocks
    row, example = rows[index], index % len(rule.labels)
    first_update = Message(
        "The first mistake is example {example}. Its sums are {sums}, so the output is {output}. "
        "But its class is "
        "{label}. So {step} is added to the weights of class {label}, and subtracted from those "
        "of class {output}.",
        example=_format_example(rule, example),
        sums=listing([show_number(row[name]) for name in rule.sum_cells]),
        output=row["output"],
        label=rule.labels[example],
        step=typeset(f"{show_number(rule.rate)}·{format_vector(rule.vectors[example])}"),
    )
    return [first_update, *blocks]


def diagnose_cell(rule: MulticlassRule, cell: CheckedCell, heading: str) -> Diagnosis:
    """Explain a wrong sum, output or weight."""
    example = cell.index % len(rule.labels)
    if cell.name in rule.sum_cells:
        code, explanation = _diagnose_sum(rule, cell, example)
    elif cell.name != "output":
        code, explanation = _diagnose_weight(rule, cell, example)
    elif cell.row[f"sum({cell.written})"] == cell.row[f"sum({cell.expected})"]:
        code, explanation = "tie-rule", Message("Read the question's rule for equal sums again.")
    else:
        code, explanation = "wrong-output", Message("The output is the class with the largest sum.")
    facts = Message(
        "`{name}` = {value} does not follow from your earlier values.",
        name=heading,
        value=format_cell(cell.written),
    )
    return code, join_sentences(facts, explanation)


def report_wrong_final(
    rule: MulticlassRule, name: str, final: Values, true_end: Values, misclassified: int | None
) -> Finding:
    """Report the cell `name` of the student's `final` weights, and an example that they misclassify."""
    label, index = rule.weight_cells[name]
    message: str = Message(
        "`{name}` = {value} is not the value of this weight of class {label} when learning stops.",
        name=f"w{index}",
        value=final[name],
        label=label,
    )
    witness = {"class": label, "column": f"w{index}"}
    if misclassified is not None:
        witness["example"] = list(rule.points)[misclassified]
        addition = Message(
            "Your weights still misclassify example {example}.", example=_format_example(rule, misclassified)
        )
        message = join_sentences(message, addition)
    spoiler = [_build_weight_grid(rule, true_end, Message("The final weights."))]
    return Finding("wrong-final", message, ("final", label, f"w{index}"), witness, spoiler=spoiler)


def _diagnose_sum(rule: MulticlassRule, cell: CheckedCell, example: int) -> Diagnosis:
    weights = rule.get_weights(rule.sum_cells[cell.name], cell.previous)
    products = format_sum(
        [(w, f"·{format_factor(x)}") for w, x in zip(weights, rule.vectors[example], strict=True)]
    )
    facts = Message(
        "With your weights before the update, this sum is {products}.", products=typeset(products)
    )
    if cell.expected - cell.written == weights[0]:
        return "bias-not-in-sum", join_sentences(
            facts, Message("Your sum does not include `{bias}`.", bias="w0")
        )
    return "wrong-sum", facts


def _diagnose_weight(rule: MulticlassRule, cell: CheckedCell, example: int) -> Diagnosis:
    (label, index), old = rule.weight_cells[cell.name], cell.previous[cell.name]
    if cell.row["output"] == rule.labels[example]:
        return "update-on-correct", Message("Your output is the class of the example, so no weight changes.")
    if label not in (cell.row["output"], rule.labels[example]):
        return "other-class-updated", _UPDATE_RULE
    if rule.get_weights(label, cell.row) == rule.get_weights(label, cell.previous):
        return "update-missed" if label == rule.labels[example] else "prediction-not-updated", _UPDATE_RULE
    if index == 0 and cell.written == old:
        return "bias-not-updated", Message("Update this weight like all other weights.")
    return "update-reversed" if cell.written - old == old - cell.expected else "wrong-weight", _UPDATE_RULE


def _describe_ties(rule: MulticlassRule) -> str:
    order = ", ".join(rule.classes)
    if rule.ties == "first":
        return Message(
            "If several classes have it, choose the first of them in this order: {order}.", order=order
        )
    return Message("If several classes have it, choose the last of them in this order: {order}.", order=order)


def _format_example(rule: MulticlassRule, example: int) -> str:
    return NumericText(f"{list(rule.points)[example]} = {format_vector(rule.vectors[example][1:])}")


def _build_weight_grid(rule: MulticlassRule, row: Values, caption: str) -> Grid:
    headings = [typeset(f"w{index}") for index in range(len(rule.vectors[0]))]
    cells = [[label, *map(show_number, rule.get_weights(label, row))] for label in rule.classes]
    return Grid([Message("class"), *headings], cells, caption=caption)
