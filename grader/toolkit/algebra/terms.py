"""Expressions as trees with elementary functions. A traversal visits each shared subterm once."""

from collections.abc import Callable, Iterable
from fractions import Fraction

from msgspec import Struct

from grader.toolkit.linear.rational import Rational

CONSTANTS = ("e", "pi")
FUNCTIONS = ("exp", "ln", "sqrt", "abs", "min", "max", "tanh", "sigmoid", "relu", "sign")


class Term(Struct, frozen=True, eq=False):
    """A node, compared by identity.

    `operator` is `number` or `variable` with a `value`, one of `+ - * / ^` or `neg`, or a name from
    `CONSTANTS` or `FUNCTIONS`. Python's operators build terms, and omit operations with 0 and 1.
    """

    operator: str
    operands: tuple[Term, ...] = ()
    value: Fraction | str | None = None

    def __neg__(self) -> Term:
        if isinstance(self.value, Fraction):
            return make_number(-self.value)
        return self.operands[0] if self.operator == "neg" else Term("neg", (self,))

    def __add__(self, other: Term) -> Term:
        if self.value == 0 or other.value == 0:
            return other if self.value == 0 else self
        if isinstance(self.value, Fraction) and isinstance(other.value, Fraction):
            return make_number(self.value + other.value)
        return Term("-", (self, -other)) if _has_minus_sign(other) else Term("+", (self, other))

    def __sub__(self, other: Term) -> Term:
        return self + -other

    def __mul__(self, other: Term) -> Term:
        if isinstance(self.value, Fraction) and isinstance(other.value, Fraction):
            return make_number(self.value * other.value)
        if _has_minus_sign(self):
            return -(-self * other)
        if _has_minus_sign(other):
            return -(self * -other)
        if isinstance(other.value, Fraction):
            return other * self
        if self.value in (0, 1):
            return other if self.value else self
        if other.operator == "/" and other.operands[0].value == 1:
            return self / other.operands[1]
        return Term("*", (self, other))

    def __truediv__(self, other: Term) -> Term:
        if _has_minus_sign(self):
            return -(-self / other)
        return self if self.value == 0 or other.value == 1 else Term("/", (self, other))

    def __pow__(self, other: Term) -> Term:
        if other.value in (0, 1):
            return self if other.value else make_number(1)
        return Term("^", (self, other))


def make_number(value: Rational) -> Term:
    """Return the term of `value`."""
    return Term("number", value=Fraction(value))


def make_variable(name: str) -> Term:
    """Return the term of the variable `name`."""
    return Term("variable", value=name)


def make_call(function: str, *arguments: Term) -> Term:
    """Apply one of `FUNCTIONS`. `min` and `max` take two arguments, and the others one."""
    return Term(function, arguments)


def list_subterms(*roots: Term) -> list[Term]:
    """Return each subterm of `roots` once, after its operands."""
    visited: dict[Term, None] = {}
    stack = list(reversed(roots))
    while stack:
        if pending := [operand for operand in stack[-1].operands if operand not in visited]:
            stack += reversed(pending)
        else:
            visited[stack.pop()] = None
    return list(visited)


def fold_subterms[T](subterms: Iterable[Term], combine: Callable[[Term, list[T]], T]) -> dict[Term, T]:
    """Map each of `subterms`, from `list_subterms`, to `combine(term, the results of its operands)`."""
    results: dict[Term, T] = {}
    for term in subterms:
        results[term] = combine(term, [results[operand] for operand in term.operands])
    return results


def fold_term[T](root: Term, combine: Callable[[Term, list[T]], T]) -> T:
    """Return the result of `fold_subterms` for `root`."""
    return fold_subterms(list_subterms(root), combine)[root]


def substitute_variables(root: Term, replacements: dict[str, Term]) -> Term:
    """Replace the variables that are keys of `replacements`."""

    def substitute_node(term: Term, operands: list[Term]) -> Term:
        if isinstance(term.value, str):
            return replacements.get(term.value, term)
        return Term(term.operator, tuple(operands)) if operands else term

    return fold_term(root, substitute_node)


def find_variables(root: Term) -> list[str]:
    """Return the names of the variables in `root`, in order of appearance."""
    return list(dict.fromkeys(term.value for term in list_subterms(root) if isinstance(term.value, str)))


def number_structures(*roots: Term) -> dict[Term, int]:
    """Return a number for each subterm of `roots`. Subterms with the same structure share theirs."""
    numbers: dict[object, int] = {}
    return fold_subterms(
        list_subterms(*roots),
        lambda term, operands: numbers.setdefault((term.operator, term.value, *operands), len(numbers)),
    )


def _has_minus_sign(term: Term) -> bool:
    return term.operator == "neg" or (isinstance(term.value, Fraction) and term.value < 0)
