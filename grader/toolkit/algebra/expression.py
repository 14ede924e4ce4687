"""Parses expressions and linear inequalities into rational functions."""

import re
from collections.abc import Sequence
from copy import replace
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from typing import Literal

from msgspec import Struct

from grader.api import (
    BadSyntax,
    Budget,
    Message,
    Notation,
    Shape,
    Text,
    Unreadable,
    quote_input,
)
from grader.toolkit.algebra.polynomial import Polynomial, evaluate_polynomial, get_degree, make_monomial
from grader.toolkit.algebra.rational_functions import (
    ONE,
    RationalFunction,
    RationalFunctionArithmetic,
    make_constant,
    make_nonlinear_error,
    to_number,
)
from grader.toolkit.algebra.syntax import (
    RELATIONS,
    build_grammar,
    is_short_name,
    make_unknown_name_error,
    normalize_name,
    parse_literal,
)
from grader.toolkit.linear.inequalities import Inequality
from grader.toolkit.linear.rational import Rational
from grader.toolkit.precedence import PostfixToken
lazy from grader.toolkit.algebra.typesetting import typeset_expression

type ExpressionClass = Literal["rational", "polynomial", "linear"]

MAX_LENGTH = 1_000_000
_MAX_CACHED_LENGTH = 99


class Expression(Struct, frozen=True):
    """An expression as typed and as a quotient. It is undefined where one of its `divisors` is 0."""

    text: str
    numerator: Polynomial
    denominator: Polynomial
    divisors: tuple[Polynomial, ...] = ()

    def evaluate_at(self, *point: Rational) -> Fraction:
        """Return the value at `point`."""
        return Fraction(
            evaluate_polynomial(self.numerator, point), evaluate_polynomial(self.denominator, point)
        )

    def get_coefficient(self, monomial: int) -> Fraction:
        """Return the coefficient of `monomial`. The denominator must be constant."""
        return Fraction(self.numerator.get(monomial, 0), self.denominator[0])

    def apply_sign(self, sign: int) -> Expression:
        """Multiply by `sign`, which is ±1. `text` is unchanged."""
        return self if sign == 1 else replace(self, numerator={m: -c for m, c in self.numerator.items()})

    def is_number(self) -> bool:
        """Return True if no variable remains after expansion."""
        return not any(self.numerator) and not any(self.denominator)


class Comparison(Struct, frozen=True):
    """Two linear sides and one of < ≤ > ≥."""

    left: Expression
    relation: str
    right: Expression

    def to_inequality(self, variable_count: int) -> Inequality:
        """Move all terms to one side, and clear the denominators."""
        sign = 1 if self.relation in ">≥" else -1
        left_scale, right_scale = sign * self.right.denominator[0], sign * self.left.denominator[0]
        *coefficients, constant = (
            self.left.numerator.get(m, 0) * left_scale - self.right.numerator.get(m, 0) * right_scale
            for m in [*map(make_monomial, range(variable_count)), 0]
        )
        return Inequality(coefficients, constant, self.relation in "<>")


def make_constant_expression(value: Rational) -> Expression:
    """Return `value` as an expression without text."""
    return Expression("", *make_constant(value))


def parse_expression(text: str, names: Sequence[str], form: ExpressionClass = "rational") -> Expression:
    """Parse an expression of the class `form` in the variables `names`.

    >>> parse_expression("9/8 x₁ − ½(x_2 + 1)²", ["x1", "x2"]).evaluate_at(8, 1)
    Fraction(7, 1)
    """
    chain = _parse_chain(text, tuple(names), form)
    if chain.relations:
        message = Message("Write an expression here, not an inequality.")
        raise BadSyntax(message, text, chain.relations[0].position)
    return chain.sides[0]


def parse_comparisons(text: str, names: Sequence[str], budget: Budget | None = None) -> list[Comparison]:
    """Parse a linear inequality, or a chain such as `0 < a ≤ b`. `budget` limits the total of many calls."""
    chain = _parse_chain(text, tuple(names), "linear")
    if budget:
        budget.spend(chain.step_count + 4 * len(text))
    if not chain.relations:
        message = Message(
            "{text} is not an inequality: it needs one of `<`, `<=`, `>` and `>=`.", text=quote_input(text)
        )
        raise Unreadable(message, code="not-an-inequality")
    return [
        Comparison(left, relation.name, right)
        for (left, right), relation in zip(pairwise(chain.sides), chain.relations, strict=True)
    ]


def find_decimal_literals(text: str, names: Sequence[str]) -> list[PostfixToken]:
    """Return the numbers with a decimal mark in a valid `text`, from left to right."""
    long_names, _ = _index_variables(tuple(names))
    tokens = build_grammar(long_names).parse_text(text)
    return [token for token in tokens if not token.operand_count and re.match(r"[0-9]*[.,][0-9]", token.name)]


EXPRESSION: Notation[str, Expression] = Notation(
    "expression",
    parse_expression,
    lambda expression, **_: expression.text,
    typeset=lambda expression, names, **_: [typeset_expression(expression.text, names)],
)


def make_expression_shape(names: Sequence[str], form: ExpressionClass) -> Shape[Expression]:
    """Return the shape of an expression. A plugin that uses it registers the notation `EXPRESSION`."""
    return Text().refine(EXPRESSION, names=list(names), form=form)


class _Chain(Struct, frozen=True):
    """Expressions, the relations between them, and the number of steps that their expansion took."""

    sides: list[Expression]
    relations: list[PostfixToken]
    step_count: int


def _parse_chain(text: str, names: tuple[str, ...], form: ExpressionClass) -> _Chain:
    if len(text) > MAX_LENGTH:
        message = Message("The text exceeds the limit of {limit:,} characters.", limit=MAX_LENGTH)
        raise Unreadable(message, code="limit")
    if len(text) <= _MAX_CACHED_LENGTH:
        return _parse_short_chain(text, names, form)
    return _Evaluator(text, names, form).evaluate_chain()


@lru_cache(maxsize=1024)
def _parse_short_chain(text: str, names: tuple[str, ...], form: ExpressionClass) -> _Chain:
    return _Evaluator(text, names, form).evaluate_chain()


@lru_cache(maxsize=64)
def _index_variables(names: tuple[str, ...]) -> tuple[tuple[str, ...], dict[str, RationalFunction]]:
    """Return the long names, and each variable by its exact and by its normalized name."""
    exact = {name: ({make_monomial(index): 1}, ONE) for index, name in enumerate(names)}
    normalized = {normalize_name(name): variable for name, variable in exact.items()}
    return tuple(name for name in names if not is_short_name(name)), normalized | exact


class _Evaluator:
    """Evaluates the postfix tokens of one text."""

    def __init__(self, text: str, names: tuple[str, ...], form: ExpressionClass) -> None:
        self.text, self.names, self.form = text, names, form
        long_names, variables = _index_variables(names)
        self.grammar = build_grammar(long_names)
        self.atoms = variables.copy()
        self.divisors: dict[frozenset[tuple[int, int]], Polynomial] = {}
        self.arithmetic = RationalFunctionArithmetic(len(text), is_linear=form == "linear")

    def evaluate_chain(self) -> _Chain:
        # None is an inequality, which may only be the left operand of another relation.
        stack: list[RationalFunction | None] = []
        sides: list[RationalFunction] = []
        relations: list[PostfixToken] = []
        for token in self.grammar.parse_text(self.text):
            if not token.operand_count:
                if token.name not in self.atoms:
                    self.atoms[token.name] = self._evaluate_atom(token)
                stack.append(self.atoms[token.name])
                continue
            right = stack.pop()
            left = stack.pop() if token.operand_count == 2 else right
            if token.name in RELATIONS and right:
                sides += [left, right] if left else [right]
                relations.append(token)
                stack.append(None)
            elif not (left and right):
                raise self._make_error(Message("An inequality cannot be part of an expression."), token)
            elif token.operand_count == 2:
                stack.append(self._apply_binary(token, left, right))
            else:
                stack.append(self._apply_unary(token, left))
        sides += filter(None, stack)
        if self.form == "linear" and any(get_degree(numerator) > 1 for numerator, _ in sides):
            raise make_nonlinear_error()
        divisors = tuple(self.divisors.values())
        expressions = [Expression(self.text, *side, divisors) for side in sides]
        return _Chain(expressions, relations, self.arithmetic.spent_steps)

    def _evaluate_atom(self, token: PostfixToken) -> RationalFunction:
        atom = token.name
        if len(atom) < 19 and atom.isascii() and atom.isdecimal():
            return make_constant(int(atom))
        if atom[0].isalpha():
            if variable := self.atoms.get(normalize_name(atom)):
                return variable
            raise make_unknown_name_error(token, self.text, self.names)
        return make_constant(parse_literal(atom, token.position, self.text, self.names))

    def _apply_unary(self, token: PostfixToken, operand: RationalFunction) -> RationalFunction:
        if token.name in ("+", "-"):
            return self.arithmetic.multiply_functions(make_constant(1 if token.name == "+" else -1), operand)
        # The name of a superscript is its exponent.
        return self._apply_power(token, operand, int(token.name))

    def _apply_binary(
        self, token: PostfixToken, left: RationalFunction, right: RationalFunction
    ) -> RationalFunction:
        match token.name:
            case "*":
                return self.arithmetic.multiply_functions(left, right)
            case "/":
                return self._apply_division(token, left, right)
            case "^":
                return self._apply_power(token, left, to_number(right))
        return self.arithmetic.add_functions(left, right, 1 if token.name == "+" else -1)

    def _apply_power(
        self, token: PostfixToken, base: RationalFunction, exponent: Rational | None
    ) -> RationalFunction:
        if exponent is None or exponent.denominator != 1:
            raise self._make_error(Message("An exponent must be an integer, without variables."), token)
        if exponent < 0:
            base = self._apply_division(token, make_constant(1), base)
        return self.arithmetic.raise_to_power(base, abs(exponent.numerator))

    def _apply_division(
        self, token: PostfixToken, dividend: RationalFunction, divisor: RationalFunction
    ) -> RationalFunction:
        numerator, denominator = divisor
        may_be_zero = not numerator or any(numerator)
        if may_be_zero:
            if self.form == "rational":
                self.divisors[frozenset(numerator.items())] = numerator
            elif numerator:
                raise self._make_error(Message("You may divide only by a number here."), token)
            else:
                raise self._make_error(Message("This divides by zero."), token)
        return self.arithmetic.multiply_functions(dividend, (denominator, numerator or ONE))

    def _make_error(self, message: str, token: PostfixToken) -> BadSyntax:
        return BadSyntax(message, self.text, token.position)
