"""Typesets propositional formulas with the symbols of logic."""

from grader.api import Math, typeset
from grader.toolkit.boolean.formula import Formula, FormulaNode

_LATEX_BY_OPERATOR = frozendict(
    {
        "and": r" \land ",
        "or": r" \lor ",
        "xor": r" \oplus ",
        "nand": r" \uparrow ",
        "nor": r" \downarrow ",
        "implies": r" \to ",
        "iff": r" \leftrightarrow ",
    }
)


def typeset_formula(formula: Formula) -> Math:
    r"""Return `formula.text`, typeset with brackets around each nested binary operator.

    >>> from grader.toolkit.boolean.formula import parse_formula
    >>> print(typeset_formula(parse_formula("x1 and not x2 or not (A xor 1)")).latex)
    (x_{1} \land \neg x_{2}) \lor \neg (A \oplus 1)
    """
    operands: list[str] = []
    latex = ""
    for node in formula.nodes:
        start = len(operands) - node.operand_count
        latex = _convert_node(node, operands[start:])
        operands[start:] = [f"({latex})" if node.operator in _LATEX_BY_OPERATOR else latex]
    return Math(formula.text, latex)


def _convert_node(node: FormulaNode, operands: list[str]) -> str:
    match node.operator:
        case "variable":
            return typeset(node.name).latex
        case "constant":
            return str(node.number)
        case "not":
            return rf"\neg {operands[0]}"
        case "atleast":
            return rf"\operatorname{{atleast}}({node.number}, {', '.join(operands)})"
    return _LATEX_BY_OPERATOR[node.operator].join(operands)
