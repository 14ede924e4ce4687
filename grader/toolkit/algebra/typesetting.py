"""Typesets terms and expressions."""

from collections.abc import Sequence
from fractions import Fraction

from grader.api import Math, typeset, typeset_number
from grader.toolkit.algebra.syntax import RELATIONS, build_grammar, is_short_name, parse_literal
from grader.toolkit.algebra.term_syntax import MAX_LENGTH, format_term, make_operation
from grader.toolkit.algebra.terms import Term, fold_term, make_number, make_variable

_SUM, _SIGNED, _PRODUCT, _FRACTION, _ATOM = range(5)


def typeset_term(term: Term) -> Math:
    r"""Return `term` with fractions, powers and roots typeset.

    >>> from grader.toolkit.algebra.term_syntax import parse_term
    >>> print(typeset_term(parse_term("1/(1 + e^-x) 2", ["x"])).latex)
    \frac{1}{1 + e^{-x}} \cdot 2
    """
    return Math(format_term(term), fold_term(term, _typeset_node)[0])


def typeset_expression(text: str, names: Sequence[str]) -> Math:
    r"""Typeset a valid expression or chain of inequalities as the parser groups it, without expanding it.

    >>> print(typeset_expression("0,5 (w1 + 1)/2 >= theta", ["w1", "theta"]).latex)
    \frac{0.5\,(w_{1} + 1)}{2} ≥ θ
    """
    sides: list[Term] = []
    relations: list[str] = []
    for token in build_grammar(tuple(name for name in names if not is_short_name(name))).parse_text(text):
        if token.name in RELATIONS:
            relations.append(token.name)
        elif count := token.operand_count:
            sides[-count:] = [make_operation(token, sides[-count:], text)]
        elif token.name[0].isalpha():
            sides.append(make_variable("θ" if token.name == "theta" else token.name))
        else:
            sides.append(make_number(parse_literal(token.name, token.position, text, names)))
    first, *rest = (typeset_term(side).latex for side in sides)
    return Math(text, " ".join([first, *map("{} {}".format, relations, rest, strict=True)]))


def _typeset_node(term: Term, operands: list[tuple[str, int]]) -> tuple[str, int]:
    """Return the LaTeX of `term` and how tightly it binds."""
    if isinstance(term.value, Fraction):
        latex = typeset_number(term.value).latex
        return latex, _SIGNED if term.value < 0 else _FRACTION if "frac" in latex else _ATOM
    if not operands:
        return r"\pi " if term.operator == "pi" else typeset(term.value or term.operator).latex, _ATOM
    latex, precedence = _typeset_operation(term.operator, operands)
    return latex[: 10 * MAX_LENGTH], precedence


def _typeset_operation(operator: str, operands: list[tuple[str, int]]) -> tuple[str, int]:
    def format_operand(index: int, min_precedence: int) -> str:
        latex, precedence = operands[index]
        return _enclose_latex(latex) if precedence < min_precedence or (index and latex[0] == "-") else latex

    texts = [latex for latex, _ in operands]
    match operator:
        case "+" | "-":
            return f"{texts[0]} {operator} {format_operand(1, _PRODUCT)}", _SUM
        case "neg":
            return f"-{format_operand(0, _PRODUCT)}", _SIGNED
        case "*":
            right = format_operand(1, _PRODUCT)
            separator = r" \cdot " if right[0].isdigit() or right.startswith(r"\frac") else r"\,"
            return format_operand(0, _SIGNED) + separator + right, _SIGNED if texts[0][0] == "-" else _PRODUCT
        case "/":
            return rf"\frac{{{texts[0]}}}{{{texts[1]}}}", _FRACTION
        case "^":
            return f"{format_operand(0, _ATOM)}^{{{texts[1]}}}", _FRACTION
        case "sqrt":
            return rf"\sqrt{{{texts[0]}}}", _ATOM
    return rf"\operatorname{{{operator}}}{_enclose_latex(', '.join(texts))}", _ATOM


def _enclose_latex(latex: str) -> str:
    return rf"\left({latex}\right)" if r"\frac" in latex else f"({latex})"
