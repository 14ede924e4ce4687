"""Worked solutions: the table of pairs, the product of the literals, and the steps of a reduction."""

from collections.abc import Sequence

from grader.api import Block, Bullets, Code, Grid, Message, quote_input
from grader_lgg.prolog.writer import (
    abbreviate_term,
    quote_terms,
    write_clause,
    write_substitution,
    write_term,
)
from grader_lgg.solvers.terms import (
    HEAD,
    Clause,
    Pairs,
    Substitution,
    Term,
    apply_substitution,
    list_variables,
)
lazy from grader_lgg.messages.questions import describe_keep_rule
lazy from grader_lgg.solvers.plotkin import ClauseLgg, LggStep
lazy from grader_lgg.solvers.reduction import ReductionStep
lazy from grader_lgg.solvers.relative import KeepRule

MAX_ROWS = 100


def explain_term_lgg(lgg: Term, pairs: Pairs, input_count: int) -> list[Block]:
    """Return the worked solution of lgg/terms."""
    return [
        Message(
            "Compare the terms from the outside in. Where all have the same symbol, keep it and compare its "
            "arguments. Where they differ, write a variable. Use the same variable wherever the same "
            "subterms occur together. A list consists of its first item and its tail, so the end `[]` of "
            "a shorter list is compared with the rest of a longer list."
        ),
        _tabulate_pairs(pairs, [_name_input(number) for number in range(1, input_count + 1)]),
        Code(write_term(lgg)),
    ]


def explain_clause_lgg(lgg: ClauseLgg, rule: KeepRule = KeepRule.ALL) -> list[Block]:
    """Return the worked solution of lgg/clauses. `rule` says which literals of the product were kept."""
    blocks: list[Block] = [
        Message(
            "Generalise each literal with each literal of the other clause that has the same sign and "
            "predicate. Use one table for all literals, so that the same pair of subterms always gets "
            "the same variable."
        )
    ]
    for number, step in enumerate(lgg.steps, 2):
        is_last = number == len(lgg.inputs)
        if number > 2:
            blocks.append(
                Message("Continue in the same way with this clause and input {number}.", number=number)
            )
        headings = [_name_input(1) if number == 2 else Message("the LGG so far"), _name_input(number)]
        filter_text = (
            describe_keep_rule(rule)
            if is_last
            else Message("Remove the body literals that cannot lead to a kept literal.")
        )
        blocks += _explain_product(step, headings, filter_text)
        if step.reduction_steps or (is_last and lgg.is_reduced):
            blocks += explain_reduction(step.reduction_steps, step.result)
    return blocks


def explain_relative_lgg(lgg: ClauseLgg, rule: KeepRule) -> list[Block]:
    """Return the worked solution of lgg/relative."""
    return [
        Message("Each input has one example as its head and all background facts as its body."),
        *explain_clause_lgg(lgg, rule),
    ]


def explain_reduction(steps: Sequence[ReductionStep], result: Clause) -> list[Block]:
    """Return the substitutions that reduce a clause to `result`."""
    if not steps:
        return [
            Message("No literal is redundant: no substitution maps the clause to a proper subset of itself.")
        ]
    items = [
        Message(
            "{theta} maps {literals} to {images}, and does not change the other literals.",
            theta=quote_input(write_substitution(step.theta), 200),
            literals=quote_terms(step.dropped),
            images=quote_terms(dict.fromkeys(step.dropped.values())),
        )
        for step in steps[:MAX_ROWS]
    ]
    return [
        Message(
            "Each of these substitutions maps the clause to a proper subset of itself. "
            "That subset is equivalent to the clause."
        ),
        Bullets(items, numbered=True),
        Message("This clause remains:"),
        Code(write_clause(result)),
    ]


def explain_subsumption(general: Clause, theta: Substitution, named_bindings: Substitution) -> list[Block]:
    """Return `named_bindings`, and the image of each literal of `general` under `theta`."""
    blocks: list[Block] = [
        Message("C θ-subsumes D: this substitution maps each literal of C to a literal of D."),
        Code(write_substitution(named_bindings)),
    ]
    rows = [
        [abbreviate_term(literal), abbreviate_term(apply_substitution(literal, theta))]
        for literal in general[:MAX_ROWS]
    ]
    if rows:
        blocks.append(Grid([Message("literal of C"), Message("its image in D")], rows))
    return blocks


def _explain_product(step: LggStep, headings: Sequence[str], filter_text: str) -> list[Block]:
    if not step.selections:
        return [Message("No two literals have the same sign and predicate, so the LGG is the empty clause.")]
    is_filtered, kept = len(step.kept) < len(step.product), set(step.kept)
    selections = step.selections
    if len(selections) > MAX_ROWS:
        selections = [selection for selection in selections if selection[2] in kept]
    rows = []
    for left, right, general in selections[:MAX_ROWS]:
        row = [
            Message("head") if general[0] == HEAD else Message("body"),
            *map(abbreviate_term, (left, right, general)),
        ]
        if is_filtered:
            row.append(Message("yes") if general in kept else Message("no"))
        rows.append(row)
    product_headings = [Message("part"), *headings, Message("their LGG")]
    if is_filtered:
        product_headings.append(Message("kept"))
    pairs = {name: step.pairs[name] for name in list_variables(general for _, _, general in selections)}
    return [
        Grid(
            product_headings,
            rows,
            caption=_note_truncation(Message("The LGG of each pair of literals"), len(selections)),
        ),
        _tabulate_pairs(pairs, headings),
        filter_text if is_filtered else Message("These literals form the clause:"),
        Code(write_clause(step.kept)),
    ]


def _tabulate_pairs(pairs: Pairs, headings: Sequence[str]) -> Block:
    if not pairs:
        return Message("No subterms differ, so no variable is needed.")
    rows = [[*map(abbreviate_term, pair), name] for name, pair in list(pairs.items())[:MAX_ROWS]]
    caption = _note_truncation(Message("Subterms that differ, and their variables"), len(pairs))
    return Grid([*headings, Message("variable")], rows, caption=caption)


def _note_truncation(caption: str, row_count: int) -> str:
    if row_count <= MAX_ROWS:
        return caption
    return Message(
        "{caption} (the first {shown} of {total:,} rows)", caption=caption, shown=MAX_ROWS, total=row_count
    )


def _name_input(number: int) -> str:
    return Message("input {number}", number=number)
