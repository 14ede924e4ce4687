"""The text of mcp/analyse."""

from collections.abc import Sequence

from grader.api import (
    Block,
    Finding,
    Grid,
    Message,
    PluralMessage,
    join_sentences,
    listing,
    quote_input,
    typeset,
)
from grader.toolkit.boolean.messages import FORMULA_SYNTAX, introduce_row
from grader.toolkit.boolean.target import Example, TargetFunction
from grader_mcp.messages.diagrams import THE_NET, build_evaluation_blocks, build_net_diagram, build_unit_table
from grader_mcp.messages.units import UNIT_DEFINITION, describe_net_output
from grader_mcp.solvers.feedforward import evaluate_lines
from grader_mcp.solvers.problems import AnalyseProblem

FORMULA_FIELD = join_sentences(Message("The function as a formula."), FORMULA_SYNTAX)
NO_ANSWER = Message("Give a formula or a truth table.")
_MAX_GRID_INPUTS = 5
_MAX_SHOWN_BITS = 8


def describe_problem(problem: AnalyseProblem) -> list[Block]:
    """Return the question."""
    task = Message(
        "Which function of {inputs} does this net of McCulloch-Pitts units compute at its output {output}? "
        "Give a formula, or a table of the outputs.",
        inputs=listing(map(typeset, problem.inputs)),
        output=quote_input(problem.net.output),
    )
    return [task, build_unit_table(problem.net), *build_net_diagram(problem.net, THE_NET), UNIT_DEFINITION]


def describe_table_field(inputs: Sequence[str]) -> str:
    """Say in which order a table lists the rows of `inputs`."""
    order = Message(
        "Or the outputs, a 0 or 1 for each row, in binary counting order of {inputs}.", inputs=listing(inputs)
    )
    if len(inputs) > _MAX_SHOWN_BITS:
        return join_sentences(order, Message("In the first row all inputs are 0."))
    first_rows = listing(bit.zfill(len(inputs)) for bit in "01")
    return join_sentences(order, Message("The first rows are {rows}.", rows=first_rows))


def explain_solution(problem: AnalyseProblem) -> list[Block]:
    """Tabulate a small net, or say how to substitute the units of a large one."""
    net = problem.net
    if len(problem.inputs) > _MAX_GRID_INPUTS or not net.is_drawable:
        return [
            Message(
                "A unit is the AND of `atleast(threshold, …)` over its excitatory lines, and of the negation "
                "of each inhibitory line. Replace each unit's name by its formula, "
                "from the inputs to the output."
            )
        ]
    target, names = problem.target, [*problem.inputs, *net.reachable_units]
    evaluations = [evaluate_lines(net, target.get_bits(row)) for row in target.rows]
    if true_rows := [row.name for row in target.rows if row.is_positive]:
        conclusion: Message = PluralMessage(
            "The output is 1 only in the row {rows}. Write the term for that row.",
            "The output is 1 in the rows {rows}. "
            "Write a term for each, and merge terms that differ in one input.",
            count=len(true_rows),
            rows=listing(true_rows, max_count=32),
        )
    else:
        conclusion = Message("The output is never 1.")
    return [
        Message("For each row, compute the units in order from the inputs to the output."),
        Grid(names, [[str(lines[name]) for name in names] for lines in evaluations]),
        join_sentences(Message("The last column is the table, `{table}`.", table=target.table), conclusion),
    ]


def report_wrong_row(problem: AnalyseProblem, field: str, row: Example) -> Finding:
    """Report a `row` on which the answer's `field` differs from the net."""
    net, rows = problem.net, TargetFunction(problem.inputs)
    lines = evaluate_lines(net, rows.get_bits(row))
    if field == "formula":
        claim = Message("But your formula gives {value}.", value=1 - lines[net.output])
    else:
        claim = Message("But your table gives {value}.", value=1 - lines[net.output])
    output = describe_net_output(net.output, net.units[net.output], lines)
    message = join_sentences(introduce_row(rows, row), output, claim)
    blocks = build_evaluation_blocks(
        net, Message("The net, with the value of each line for this input."), lines
    )
    return Finding("wrong-output", message, (field,), rows.make_witness(row), blocks)
