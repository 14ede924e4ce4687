"""Parses a Boolean formula over linear inequalities in x1 and x2.

The text between Boolean operators goes to the parser of inequalities. A variable takes its place, and the
result goes to the parser of formulas. Spaces keep the columns of syntax errors.
"""

import re
from collections.abc import Iterator, Sequence

from grader.api import BadSyntax, Notation, Unreadable
from grader.toolkit.algebra.expression import Comparison, parse_comparisons
from grader.toolkit.boolean.formula import Formula, FormulaNode, parse_formula
from grader.toolkit.linear.inequalities import Inequality
from grader_perceptron.solvers.formula_region import FormulaRegion
from grader_perceptron.solvers.region_checker import INPUTS
lazy from grader_perceptron.messages.region import format_comparison

MAX_INEQUALITIES = 100
MAX_LENGTH = 20_000

_LAYOUT = r"\s|\$|\\(?:left|right|quad)\b|(?<!/)\\[,; ]"
# `+` and `*` are arithmetic here, and a comma between digits is a decimal mark.
_BOOLEAN_TOKEN = (
    r"(?i)\b(?:not|n?and|[nx]?or|implies|iff|true|false|nicht|und|oder|wahr|falsch)\b"
    r"|\batleast *\( *[0-9]+ *,"
    r"|\\(?:neg|lnot|land|wedge|lor|vee|oplus|to|implies|iff|(?:left)?rightarrow)\b"
    r"|<[-=]+>|[-−–]+>|==>|/\\|\\/|!(?!=)|[¬~∧&∨|⊕⊻⊼⊽↑↓→⇒⟶⟹↔⇔⟷⟺≡]|(?<![0-9]),|,(?![0-9])|$"
)


def parse_region(text: str) -> FormulaRegion:
    """Parse a region. A chain such as `0 < x1 < 1` is the conjunction of its inequalities.

    >>> list(parse_region("not (0 < x1 <= 1) or (x1 + x2)/2 >= 3").inequalities)
    ['(0 < x1)', '(x1 ≤ 1)', '(0.5 x1 + 0.5 x2 ≥ 3)']
    """
    if len(text) > MAX_LENGTH:
        raise Unreadable(f"The region exceeds the limit of {MAX_LENGTH:,} characters.", code="limit")
    if ambiguous := re.search(r"(?<![<=])=>", text):
        raise BadSyntax("`=>` is ambiguous. Write `>=`, or `->` for an implication.", text, ambiguous.start())
    source = re.sub(_LAYOUT, lambda layout: " " * len(layout[0]), text)
    chains: dict[str, list[Comparison]] = {}
    skeleton = ""
    for start, end in _find_inequality_spans(source):
        name = f"i{len(chains)}"
        chains[name] = parse_comparisons(source[start:end].rjust(end), INPUTS)
        if sum(map(len, chains.values())) > MAX_INEQUALITIES:
            raise Unreadable(
                f"The region exceeds the limit of {MAX_INEQUALITIES} inequalities.", code="limit"
            )
        skeleton += source[len(skeleton) : start] + name.center(end - start)
    try:
        formula = parse_formula(skeleton + source[len(skeleton) :], list(chains))
    except BadSyntax as error:  # Its excerpt would show the placeholders.
        raise Unreadable(error.finding.message, code=error.finding.code) from None
    inequalities: dict[str, Inequality] = {}
    nodes: list[FormulaNode] = []
    for node in formula.nodes:
        nodes += _expand_chain(chains[node.name], inequalities) if node.name else [node]
    return FormulaRegion(Formula(text, tuple(nodes)), inequalities)


REGION: Notation[str, FormulaRegion] = Notation("region", parse_region, lambda region: region.formula.text)


def _find_inequality_spans(text: str) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each text between Boolean tokens, without the brackets of the formula."""
    start = 0
    for token in re.finditer(_BOOLEAN_TOKEN, text):
        end, open_brackets = token.start(), []
        for index in range(start, end):
            if text[index] in "([{":
                open_brackets.append(index)
            elif text[index] in ")]}":
                if not open_brackets:
                    end = index
                    break
                open_brackets.pop()
        if open_brackets:
            start = open_brackets[-1] + 1
        if text[start:end].strip():
            yield start, end
        start = token.end()


def _expand_chain(chain: Sequence[Comparison], inequalities: dict[str, Inequality]) -> list[FormulaNode]:
    """Return the conjunction of `chain` in postfix order, and add its variables to `inequalities`."""
    nodes = []
    for comparison in chain:
        inequality = comparison.to_inequality(len(INPUTS)).normalize_scale()
        if any(inequality.coefficients):
            name = f"({format_comparison(comparison)})"
            inequalities[name] = inequality
            nodes.append(FormulaNode("variable", name=name))
        else:
            nodes.append(FormulaNode("constant", number=int(inequality.holds_at((0, 0)))))
    return [*nodes, FormulaNode("and", len(nodes))] if len(nodes) > 1 else nodes
