import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.api import BadSyntax, Unreadable
from grader.toolkit.precedence import Grammar, Operator

SUMS = Grammar(
    atom=r"[0-9]+|[a-zA-Z]+",
    operand_hint="Write a number.",
    infix={
        "+": Operator("+", 1, is_variadic=True),
        "-": Operator("-", 1),
        "*": Operator("*", 2, is_variadic=True),
        "^": Operator("^", 4, is_right_associative=True),
    },
    prefix={"-": Operator("neg", 3)},
    postfix={"!": Operator("!", 5)},
    functions={"max"},
    juxtaposition=Operator("*", 2, is_variadic=True),
    hints={"%": "Divide by 100."},
)


def format_parse_tree(text):
    stack = []
    for token in SUMS.parse_text(text):
        name, operands = token.name, token.operand_count
        start = len(stack) - operands
        stack[start:] = [f"{name}({' '.join(stack[start:])})" if operands else name]
    (tree,) = stack
    return tree


@pytest.mark.parametrize(
    ("text", "tree"),
    [
        ("a + b + c", "+(a b c)"),
        ("a + b - c + d", "+(-(+(a b) c) d)"),
        ("a + (b + c)", "+(a +(b c))"),
        ("a ^ b ^ c", "^(a ^(b c))"),
        ("-a ^ 2", "neg(^(a 2))"),
        ("a ^ -b * c", "*(^(a neg(b)) c)"),
        ("-a!", "neg(!(a))"),
        ("2a(b) - c", "-(*(2 a b) c)"),
        ("2 MAX(a, b + c, [d])", "*(2 max(a +(b c) d))"),
    ],
)
def test_precedence_and_grouping(text, tree):
    assert format_parse_tree(text) == tree


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("(a + b", "column 1: This bracket is never closed"),
        ("a + b)", "column 6: This bracket has no opening"),
        ("(a]", "Expected `)`"),
        ("a + * b", "column 5: `*` cannot follow `+`"),
        ("a +", "ends after `+`"),
        ("", "is empty"),
        ("1 000", "An operator is missing between `1` and `000`"),
        ("5%", "Divide by 100."),
        ("(a, b)", "column 3"),
        ("max a", "needs its arguments in brackets"),
    ],
)
def test_syntax_error_has_column_and_cause(text, expected):
    with pytest.raises(BadSyntax) as error:
        SUMS.parse_text(text)
    assert expected in str(error.value)


def test_nesting_has_a_limit_and_chains_have_none():
    assert len(SUMS.parse_text("(-" * 1000 + "a" + ")" * 1000)) == 1001
    assert len(SUMS.parse_text("a ^ " * 20_000 + "a")) == 40_001
    for text in ("(" * 1001 + "a" + ")" * 1001, "-" * 1001 + "a", "a" + "!" * 1001):
        with pytest.raises(Unreadable, match="1,000"):
            SUMS.parse_text(text)


@given(st.lists(st.sampled_from(["a", "2", "max", *"()[],+-*^!% "]), max_size=8).map("".join))
def test_any_text_gives_one_tree_or_a_syntax_error(text):
    try:
        assert format_parse_tree(text)
    except BadSyntax as error:
        assert "column" in str(error)
