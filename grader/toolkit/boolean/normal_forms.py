"""Recognises and computes conjunctive and disjunctive normal forms."""

from collections.abc import Mapping, Sequence
from itertools import chain, combinations, product

from msgspec import Struct

from grader.api import Budget, Message, Undecided
from grader.toolkit.boolean.backend import BooleanBackend
from grader.toolkit.boolean.equivalence import MAX_TABLE_INPUTS
from grader.toolkit.boolean.formula import Formula, FormulaNode, apply_operator
from grader.toolkit.boolean.target import TargetFunction
lazy from grader.toolkit.boolean.threshold_gates import Literal, convert_to_gates

MAX_GROUPS = 2000
"""The maximum number of clauses or terms in the computed normal form of a formula."""

type Group = tuple[Literal, ...]
"""A clause of a CNF, or a term of a DNF."""


class NormalForm(Struct, frozen=True):
    """Groups of literals. `inner` joins the literals of a group, and `outer` joins the groups."""

    inner: str
    outer: str

    def format_group(self, group: Group) -> str:
        """Format one clause or term as a formula."""
        return f" {self.inner} ".join(map(str, group)) or ("0" if self.inner == "or" else "1")

    def format_groups(self, groups: Sequence[Group]) -> str:
        """Format `groups` as a formula, without redundant brackets."""
        texts = [
            f"({self.format_group(group)})"
            if len(groups) > 1 and len(group) > 1
            else self.format_group(group)
            for group in groups
        ]
        return f" {self.outer} ".join(texts) or ("0" if self.outer == "or" else "1")

    def evaluate_group(self, backend: BooleanBackend, group: Group, values: Mapping[str, int]) -> int:
        """Build the function of `group` in `backend`."""
        operands = [values[name] ^ backend.true if negated else values[name] for name, negated in group]
        return apply_operator(backend, self.inner, operands)


CNF = NormalForm(inner="or", outer="and")
DNF = NormalForm(inner="and", outer="or")
_VARIABLE, _LITERAL, _GROUP, _FORMULA = range(4)


def find_form_violation(formula: Formula, form: NormalForm) -> FormulaNode | None:
    """Return the first operator of `formula` that `form` does not allow at its position, or None."""
    levels = {"not": _LITERAL, form.inner: _GROUP, form.outer: _FORMULA}
    stack: list[int] = []
    for node in formula.nodes:
        level = levels.get(node.operator, _VARIABLE)
        if node.operand_count:
            max_operand_level = _VARIABLE if level == _LITERAL else level
            if level == _VARIABLE or max(stack[-node.operand_count :]) > max_operand_level:
                return node
            del stack[-node.operand_count :]
        stack.append(level)
    return None


def extract_groups(formula: Formula | None, form: NormalForm) -> list[Group] | None:
    """Return the groups of `formula` without the trivial ones, or None if it is not written in `form`."""
    if not formula or find_form_violation(formula, form):
        return None
    literals: list[Literal] = []
    operand_starts: list[int] = []
    group_starts = {0}
    for node in formula.nodes:
        if not node.operand_count:
            operand_starts.append(len(literals))
            # A constant is a literal without a name. It is negated if it determines the value of its group.
            literals.append(Literal(node.name, not node.name and node.number == (form is CNF)))
        elif node.operator == "not":
            literals[-1] = literals[-1].get_complement()
        else:
            if node.operator == form.outer:
                group_starts.update(operand_starts[-node.operand_count :])
            del operand_starts[1 - node.operand_count :]
    starts = sorted(group_starts)
    groups = [
        dict.fromkeys(literals[start:end]) for start, end in zip(starts, [*starts[1:], None], strict=True)
    ]
    return [
        tuple(literal for literal in group if literal.name)
        for group in groups
        if Literal("", negated=True) not in group and not _has_complementary_pair(tuple(group))
    ]


def compute_normal_form(target: TargetFunction, form: NormalForm) -> list[Group] | None:
    """Return the groups that `target` is written with, or else a short list, or None above `MAX_GROUPS`."""
    formula, inputs = target.formula, target.inputs
    if (groups := extract_groups(formula, form)) is not None:
        return groups
    try:
        if formula and len(inputs) > MAX_TABLE_INPUTS:
            return _distribute_gates(formula, inputs, form)
        on, off = target.row_masks if form is DNF else target.row_masks[::-1]
        budget = Budget(MAX_GROUPS if formula else len(target.table), Message("Computing the normal form"))
        terms, _ = _find_cover(on, off, inputs, budget)
    except Undecided:
        return None
    return terms if form is DNF else [tuple(map(Literal.get_complement, term)) for term in terms]


def _has_complementary_pair(group: Group) -> bool:
    return len({literal.name for literal in group}) < len(group)


def _find_cover(on: int, off: int, inputs: Sequence[str], budget: Budget) -> tuple[list[Group], int]:
    """Return Minato and Morreale's irredundant sum of products, and the mask of the rows that it covers."""
    if not on:
        return [], 0
    if not off:
        budget.spend()
        return [()], (1 << (1 << len(inputs))) - 1
    name, rest, half = inputs[0], inputs[1:], 1 << len(inputs) - 1
    on_0, on_1 = on & (1 << half) - 1, on >> half
    off_0, off_1 = off & (1 << half) - 1, off >> half
    terms_0, covered_0 = _find_cover(on_0 & off_1, off_0, rest, budget)
    terms_1, covered_1 = _find_cover(on_1 & off_0, off_1, rest, budget)
    uncovered = (on_0 & ~covered_0) | (on_1 & ~covered_1)
    shared_terms, covered = _find_cover(uncovered, off_0 | off_1, rest, budget)
    terms = [(Literal(name, negated=True), *term) for term in terms_0]
    terms += [(Literal(name), *term) for term in terms_1]
    return terms + shared_terms, (covered_0 | covered) | (covered_1 | covered) << half


def _distribute_gates(formula: Formula, inputs: Sequence[str], form: NormalForm) -> list[Group] | None:
    """Expand each gate: k of n are true if some k are all true, or if any n − k + 1 include a true one."""
    budget = Budget(500 * MAX_GROUPS, Message("Computing the normal form"))
    groups_by_gate: dict[str, list[Group]] = {}
    groups: list[Group] = []
    for name, gate in convert_to_gates(formula, inputs).items():
        operands = [groups_by_gate.get(literal.name, [(literal,)]) for literal in gate.literals]
        subset_size = gate.threshold if form is DNF else len(operands) - gate.threshold + 1
        distinct: dict[frozenset[Literal], Group] = {}
        for subset in combinations(operands, subset_size):
            budget.spend(len(subset))
            for factors in product(*subset):
                budget.spend(sum(map(len, factors)))
                if not _has_complementary_pair(group := tuple(dict.fromkeys(chain(*factors)))):
                    distinct.setdefault(frozenset(group), group)
                if len(distinct) > MAX_GROUPS:
                    return None
        groups = groups_by_gate[name] = list(distinct.values())
    return groups
