"""The worked solution of a trace: the first update in full, the table, and the line that was learned."""

from grader.api import Block, Grid, Message, PluralMessage, join_sentences, listing, show_number, typeset
from grader.toolkit.algebra.formatting import format_factor
from grader.toolkit.tables.calculation import MAX_GRID_ROWS, build_solution_grid
from grader_perceptron.messages.trace.notation import (
    format_example,
    format_products,
    format_vector,
    format_weights,
    plot_weights,
)
from grader_perceptron.solvers.trace.learning import TraceStep, Weights, add_vectors, start_training
from grader_perceptron.solvers.trace.problem import TraceProblem
from grader_perceptron.solvers.trace.rows import ACTION_LABELS, convert_to_cells


def explain_trace(problem: TraceProblem) -> list[Block]:
    """Return the worked solution."""
    end = problem.reference.end
    blocks: list[Block] = []
    if problem.rule.has_free_order:
        blocks.append(Message("Any order is correct. This solution takes the examples in the given order."))
    blocks.append(_explain_first_update(problem))
    if problem.reference.rows:
        blocks.append(_build_grid(problem))
    misclassified = [name for index, name in enumerate(problem.example_names) if end.is_misclassified(index)]
    if problem.rule.is_linear:
        misclassified = []
    result = PluralMessage(
        "Learning stops after {count:,} update, with the weights {weights}.",
        "Learning stops after {count:,} updates, with the weights {weights}.",
        count=end.update_count,
        weights=format_weights(problem, problem.round_weights(end.weights)),
    )
    blocks.append(
        result if problem.rule.is_linear else join_sentences(result, _describe_accuracy(misclassified))
    )
    return blocks + plot_weights(
        problem, end.weights, Message("The line of the final weights."), misclassified
    )


def _describe_accuracy(misclassified: list[str]) -> str:
    if not misclassified:
        return Message("They classify every example correctly.")
    return PluralMessage(
        "They still misclassify example {names}.",
        "They still misclassify the examples {names}.",
        count=len(misclassified),
        names=listing(misclassified),
    )


def _explain_first_update(problem: TraceProblem) -> str:
    state = start_training(problem.rule)
    if not (problem.rule.always_updates or state.skip_to_mistake()):
        return Message("Every example that is presented is classified correctly.")
    step = state.compute_step(state.next_example)
    return join_sentences(
        _explain_step(problem, state.weights, step), _explain_update(problem, state.weights, step)
    )


def _explain_step(problem: TraceProblem, weights: Weights, step: TraceStep) -> str:
    example, label = format_example(problem, step.example), problem.rule.classes[step.example]
    products = format_products(problem, weights, step.example)
    total = typeset(f"{products} = {show_number(problem.unscale_sum(step.total))}")
    if problem.rule.is_linear:
        return Message(
            "The first example is {example}. "
            "Its sum is {total} and its class is {label}, so the error is {error}.",
            example=example,
            total=total,
            label=label,
            error=step.change,
        )
    if problem.rule.always_updates:
        return Message("The first example is {example}. Its class is {label}.", example=example, label=label)
    if problem.rule.is_normalised:
        return Message(
            "The first mistake is example {example}. "
            "Its normalised vector has the sum {total}, which is not above 0.",
            example=example,
            total=total,
        )
    return Message(
        "The first mistake is example {example}. Its sum is {total}, so its output is {output}. "
        "But its class is {label}.",
        example=example,
        total=total,
        output=step.output,
        label=label,
    )


def _explain_update(problem: TraceProblem, weights: Weights, step: TraceStep) -> str:
    factor, x = step.change * problem.conventions.rate, problem.get_point(step.example)
    vector = format_vector(x[index] for index in problem.weight_indices.values())
    if problem.rule.is_batch:
        return Message(
            "So {term} is added at the end of the epoch.", term=typeset(f"{format_factor(factor)}·{vector}")
        )
    updated = add_vectors(weights, problem.rule.compute_update(step.change, step.example))
    before, after = (format_vector(problem.name_weights(values).values()) for values in (weights, updated))
    names, operator = ", ".join(map(problem.get_heading, problem.start)), "−" if factor < 0 else "+"
    equation = f"({names}) = {before} {operator} {show_number(abs(factor))}·{vector} = {after}"
    return Message("So {equation}.", equation=typeset(equation))


def _build_grid(problem: TraceProblem) -> Grid:
    """Show the work behind each row, also where the question asks for less."""
    columns = [*(problem.columns if "table" in problem.ask else ()), *_list_solution_columns(problem)]
    names = problem.list_cell_names(columns)
    headings = [Message("row"), *map(problem.get_heading, names)]
    if "example" in columns:
        headings.insert(2, Message("class"))
    lines = []
    for number, row in enumerate(problem.reference.rows[:MAX_GRID_ROWS], 1):
        cells = dict(convert_to_cells(problem, row))
        if "action" in names:
            cells["action"] = ACTION_LABELS.get(cells["action"], cells["action"])
        lines.append([number, *(cells[name] for name in names)])
        if row.step:
            lines[-1].insert(2, problem.rule.classes[row.step.example])
    return build_solution_grid(headings, lines, len(problem.reference.rows))


def _list_solution_columns(problem: TraceProblem) -> list[str]:
    if problem.rule.has_epoch_rows:
        return ["weights"]
    if problem.rule.always_updates:
        return ["example", "sum", "error", "weights"] if problem.rule.is_linear else ["example", "weights"]
    if problem.rule.is_normalised:
        return ["example", "sum", "action", "weights"]
    return ["example", "sum", "output", "action", "weights"]
