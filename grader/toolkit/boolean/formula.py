"""Propositional formulas, in the notations of logic, electronics, programming and LaTeX."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import reduce

from msgspec import Struct
from msgspec.structs import replace

from grader.api import (
    DASHES,
    BadSyntax,
    Message,
    Notation,
    Shape,
    Text,
    join_sentences,
    quote_input,
    suggest_spelling,
)
from grader.toolkit.boolean.backend import BooleanBackend
from grader.toolkit.precedence import Grammar, Operator, PostfixToken, map_spellings
lazy from grader.toolkit.boolean.typesetting import typeset_formula

_IMPLIES = Operator("implies", 2, is_right_associative=True)
_GRAMMAR = Grammar(
    atom=r"\w+(?:(?<=_)\{\w+\})?|[⊤⊥]|\\(?:top|bot)\b",
    symbol=r"<?[-=]+>|&&|\|\||/\\|\\[a-zA-Z]+|\\.",
    operand_hint=Message("A variable is expected here."),
    prefix=map_spellings(Operator("not", 6), r"not ¬ ! ~ ∼ \neg \lnot \sim \overline \bar"),
    postfix=map_spellings(Operator("not", 7), "' ’ ′"),
    infix=map_spellings(Operator("and", 5, is_variadic=True), r"and ∧ & * && · ⋅ ⋀ /\ \land \wedge \cdot \&")
    | map_spellings(Operator("nand", 5), r"nand ⊼ ↑ \uparrow \barwedge")
    | map_spellings(Operator("xor", 4, is_variadic=True), r"xor ⊕ ⊻ \oplus \veebar")
    | map_spellings(Operator("or", 3, is_variadic=True), r"or ∨ | + || ⋁ \/ \lor \vee")
    | map_spellings(Operator("nor", 3), r"nor ⊽ ↓ \downarrow")
    | map_spellings(_IMPLIES, r"-> → --> => ==> ⇒ ⟶ ⟹ \to \rightarrow \longrightarrow implies \implies")
    | map_spellings(Operator("iff", 1), r"<-> ↔ <--> <=> <==> ⇔ ⟷ ⟺ ≡ iff \iff \equiv")
    | map_spellings(Operator("iff", 1), r"\leftrightarrow \longleftrightarrow"),
    functions={"atleast"},
    ignored={"$", "\\ ", r"\,", r"\;", r"\:", r"\!", r"\quad"}
    | {r"\left", r"\right", r"\big", r"\bigl", r"\bigr"},
    hints={
        "^": Message("Write `and` or `xor`, whichever you mean."),
        "v": Message("Write `or`."),
        "-": Message("Write `not` for a negation, and `->` for an implication."),
        "=": Message("Write only the formula, with `<->` for an equivalence."),
        ",": Message("Join the parts with `and` or `or`."),
        ".": Message("Write `and` for a conjunction. Do not end with a full stop."),
    },
)
_CONSTANTS = {"0": 0, "false": 0, "⊥": 0, r"\bot": 0, "1": 1, "true": 1, "⊤": 1, r"\top": 1}
_ENGLISH_BY_GERMAN = {"nicht": "not", "und": "and", "oder": "or", "wahr": "true", "falsch": "false"}
_TO_HYPHENS = str.maketrans(dict.fromkeys(DASHES, "-"))


class FormulaNode(Struct, frozen=True):
    """An operator of the `operand_count` values before it, a "variable" with its `name`, or a "constant".

    `number` is the value of a constant, or the k of `atleast(k, …)`.
    """

    operator: str
    operand_count: int = 0
    name: str = ""
    number: int = 0
    position: int = 0


class Formula(Struct, frozen=True):
    """A formula as typed, and its nodes in postfix order."""

    text: str
    nodes: tuple[FormulaNode, ...]

    @property
    def variables(self) -> tuple[str, ...]:
        return sort_naturally({node.name for node in self.nodes if node.name})

    def build_function(self, backend: BooleanBackend, values: Mapping[str, int]) -> int:
        """Build the formula's function in `backend`, from the function of each variable."""
        stack: list[int] = []
        for node in self.nodes:
            if count := node.operand_count:
                stack[-count:] = [apply_operator(backend, node.operator, stack[-count:], node.number)]
            else:
                stack.append(values[node.name] if node.name else backend.true * node.number)
        return stack[0]


FALSE = Formula("0", (FormulaNode("constant"),))


def apply_operator(
    backend: BooleanBackend, operator: str, operands: Sequence[int], threshold: int = 0
) -> int:
    """Apply `operator` to the functions `operands`. `threshold` is the k of `atleast(k, …)`."""
    match operator:
        case "and":
            return backend.build_and(operands)
        case "or":
            return backend.build_or(operands)
        case "not" | "nand":
            return backend.build_and(operands) ^ backend.true
        case "nor":
            return backend.build_or(operands) ^ backend.true
        case "xor":
            return reduce(backend.build_xor, operands)
        case "iff":
            return backend.build_xor(*operands) ^ backend.true
        case "implies":
            return backend.build_or((operands[0] ^ backend.true, operands[1]))
    return backend.build_threshold([(1, operand) for operand in operands], threshold)


def parse_formula(text: str, inputs: Sequence[str] | None = None) -> Formula:
    """Parse a formula. With `inputs`, any other variable is an error.

    >>> parse_formula("x10 ∨ ¬x2'").variables
    ('x2', 'x10')
    """
    tokens = _parse_tokens(text if text.isascii() else text.translate(_TO_HYPHENS), inputs or ())
    thresholds = _find_thresholds(tokens, text) if "atleast" in text.lower() else {}
    threshold_tokens = set(thresholds.values())
    atoms: dict[str, FormulaNode] = {}
    nodes = []
    for token in tokens:
        name, count = token.name, token.operand_count
        if count and name == "atleast":
            threshold = int(thresholds[token].name)
            nodes.append(FormulaNode(name, count - 1, number=threshold, position=token.position))
        elif count:
            nodes.append(FormulaNode(name, count, position=token.position))
        elif token not in threshold_tokens:
            if name not in atoms:
                atoms[name] = _parse_atom(token, text, inputs)
            nodes.append(atoms[name])
    return Formula(text, tuple(nodes))


FORMULA: Notation[str, Formula] = Notation(
    "formula",
    parse_formula,
    lambda formula, **_: formula.text,
    typeset=lambda formula, **_: [typeset_formula(formula)],
)


def make_formula_shape(inputs: Sequence[str] | None = None) -> Shape[Formula]:
    """Return the shape of a formula. A plugin that uses it in an answer registers the notation `FORMULA`."""
    return Text().refine(FORMULA) if inputs is None else Text().refine(FORMULA, inputs=list(inputs))


def sort_naturally(names: Iterable[str]) -> tuple[str, ...]:
    """Sort `names` alphabetically, with `x2` before `x10`."""

    def make_key(name: str) -> tuple[str, str]:
        return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name.casefold()), name

    return tuple(sorted(names, key=make_key))


def _parse_tokens(text: str, inputs: Sequence[str]) -> list[PostfixToken]:
    """Take a German word for an operator only if `text` is no formula with that word as a variable."""
    try:
        return _GRAMMAR.parse_text(text)
    except BadSyntax:
        words = set(re.findall(r"\w+", text.lower())).intersection(_ENGLISH_BY_GERMAN) - set(
            map(str.lower, inputs)
        )
        if not words:
            raise

    def add_spellings(operators: Mapping[str, Operator]) -> dict[str, Operator]:
        return {
            **operators,
            **{word: operators[key] for word in words if (key := _ENGLISH_BY_GERMAN[word]) in operators},
        }

    return replace(
        _GRAMMAR, prefix=add_spellings(_GRAMMAR.prefix), infix=add_spellings(_GRAMMAR.infix)
    ).parse_text(text)


def _find_thresholds(tokens: Sequence[PostfixToken], text: str) -> dict[PostfixToken, PostfixToken]:
    """Map each `atleast` to its first argument, which is a number and not a formula."""
    thresholds: dict[PostfixToken, PostfixToken] = {}
    stack: list[PostfixToken] = []
    for token in tokens:
        if token.name == "atleast":
            threshold = thresholds[token] = stack[-token.operand_count]
            if token.operand_count < 2 or not threshold.name.isdecimal() or len(threshold.name) > 9:
                message = Message(
                    "`atleast` takes a whole number and then formulas, as in `atleast(2, A, B, C)`."
                )
                raise BadSyntax(message, text, token.position)
        stack[len(stack) - token.operand_count :] = [token]
    return thresholds


def _parse_atom(token: PostfixToken, text: str, inputs: Sequence[str] | None) -> FormulaNode:
    name = token.name
    if name.lower() in _CONSTANTS:
        return FormulaNode("constant", number=_CONSTANTS[name.lower()])
    if name[0].isdigit():
        message = Message(
            "{name} is not a variable, and the only numbers in a formula are 0 and 1.", name=quote_input(name)
        )
        raise BadSyntax(message, text, token.position)
    if inputs is None:
        return FormulaNode("variable", name=_normalize_name(name))
    if name in inputs:
        return FormulaNode("variable", name=name)
    # `x_1`, `x_{1}` and `x₁` all mean `x1`.
    key = _normalize_name(name).replace("_", "")
    matches = [known for known in inputs if _normalize_name(known).replace("_", "") == key]
    if len(matches) == 1:
        return FormulaNode("variable", name=matches[0])
    english = _ENGLISH_BY_GERMAN.get(name.lower(), "")
    if english in _CONSTANTS and name.lower() not in map(str.lower, inputs):
        return FormulaNode("constant", number=_CONSTANTS[english])
    raise BadSyntax(_describe_unknown_input(name, inputs), text, token.position)


def _describe_unknown_input(name: str, inputs: Sequence[str]) -> str:
    message = Message("{name} is not an input.", name=quote_input(name))
    factors = re.findall(r"\D\d*", name[:40])
    if len(factors) > 1 and set(factors) <= set(inputs):
        conjunction = f"`{' and '.join(factors)}`"
        return join_sentences(message, Message("For a conjunction write {formula}.", formula=conjunction))
    return join_sentences(message, suggest_spelling(name, inputs))


def _normalize_name(name: str) -> str:
    return unicodedata.normalize("NFKC", name).replace("{", "").replace("}", "")
