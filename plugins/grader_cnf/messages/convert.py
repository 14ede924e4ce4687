"""The text of cnf/convert."""

from collections.abc import Sequence

from grader.api import BadSyntax, Block, Finding, Message, join_sentences, quote_input
from grader.toolkit.boolean.formula import Formula, FormulaNode
from grader.toolkit.boolean.messages import (
    FORMULA_SYNTAX,
    define_normal_form,
    describe_expected_output,
    describe_target,
    explain_normal_form,
    introduce_row,
)
from grader.toolkit.boolean.normal_forms import CNF, DNF, Group, NormalForm
from grader.toolkit.boolean.target import Example, TargetFunction

_PATH = ("formula",)
_TASKS = {
    (CNF, "formula"): Message("Write this formula in conjunctive normal form."),
    (DNF, "formula"): Message("Write this formula in disjunctive normal form."),
    (CNF, "table"): Message("Write this table as a formula in conjunctive normal form."),
    (DNF, "table"): Message("Write this table as a formula in disjunctive normal form."),
}
FORMULA_FIELDS = {
    CNF: join_sentences(Message("The formula in conjunctive normal form."), FORMULA_SYNTAX),
    DNF: join_sentences(Message("The formula in disjunctive normal form."), FORMULA_SYNTAX),
}
_JOINING_STEPS = {CNF: Message("Join the clauses with `and`."), DNF: Message("Join the terms with `or`.")}
_NOT_IN_FORM = {
    CNF: Message("The formula is not in conjunctive normal form."),
    DNF: Message("The formula is not in disjunctive normal form."),
}
_IN_OTHER_FORM = {
    CNF: Message("The formula is not in conjunctive normal form, but in disjunctive normal form."),
    DNF: Message("The formula is not in disjunctive normal form, but in conjunctive normal form."),
}


def describe_problem(target: TargetFunction, form: NormalForm) -> list[Block]:
    """Return the question."""
    return [_TASKS[form, target.source], *describe_target(target), define_normal_form(form)]


def explain_solution(target: TargetFunction, form: NormalForm, groups: Sequence[Group]) -> list[Block]:
    """Derive `groups`, and say how they make the formula."""
    blocks = explain_normal_form(target, form, groups)
    if len(groups) > 1:
        blocks.append(_JOINING_STEPS[form])
    if not any(groups):
        constant = form.format_groups(groups)
        blocks.append(Message("The function is constant, so the formula is `{value}`.", value=constant))
    return blocks


def report_wrong_row(target: TargetFunction, form: NormalForm, row: Example, group: Group | None) -> Finding:
    """Report a `row` on which the formula is wrong, and the `group` that decides its value there."""
    if group is None:
        result = Message("Your formula gives {value}.", value=int(not row.is_positive))
    elif form is CNF:
        clause = quote_input(form.format_group(group))
        result = Message("Your formula gives 0, because its clause {clause} is false.", clause=clause)
    else:
        term = quote_input(form.format_group(group))
        result = Message("Your formula gives 1, because its term {term} is true.", term=term)
    if target.formula:
        expectation = Message("But the given formula gives {value}.", value=int(row.is_positive))
    else:
        expectation = describe_expected_output(target, row)
    message = join_sentences(introduce_row(target, row), result, expectation)
    return Finding("not-equivalent", message, _PATH, target.make_witness(row))


def report_negation(target: TargetFunction, row: Example) -> Finding:
    """Report a formula that is the negation of `target`."""
    message = Message("Your formula is the negation of the required function: it differs on every input.")
    return Finding("negated", message, _PATH, target.make_witness(row))


def report_form_violation(
    form: NormalForm, formula: Formula, node: FormulaNode, *, is_in_other_form: bool
) -> Finding:
    """Report the operator `node`, which `form` does not allow at its position."""
    if node.operator == "not":
        advice = Message("This `not` applies to more than a variable. Move it inwards by De Morgan's laws.")
    elif node.operator == form.inner:
        advice = Message(
            "This `{inner}` has an `{outer}` inside it. Use the distributive law.",
            inner=form.inner,
            outer=form.outer,
        )
    else:
        advice = Message("Only `and`, `or` and `not` are allowed. Replace this operator.")
    location = BadSyntax(advice, formula.text, node.position).finding
    if is_in_other_form:
        code, summary = "other-form", _IN_OTHER_FORM[form]
    else:
        code, summary = "not-in-form", _NOT_IN_FORM[form]
    message = join_sentences(summary, location.message)
    return Finding(code, message, _PATH, {"operator": node.operator}, location.blocks)
