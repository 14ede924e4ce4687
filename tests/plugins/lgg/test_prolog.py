"""Reading and writing terms, clauses and substitutions."""

import random

import pytest

from grader.api import Unreadable
from grader_lgg.kinds.notations import CLAUSE, PAIRS, SUBSTITUTION, TERM


def round_trip_text(notation, text, **options):
    written = notation.write(notation.read(text, **options))
    assert notation.write(notation.read(written, **options)) == written
    return written


def get_parse_error(notation, text):
    with pytest.raises(Unreadable) as raised:
        notation.read(text)
    return raised.value.finding


@pytest.mark.parametrize(
    ("typed", "canonical"),
    [
        ("1+2*6", "+(1,*(2,6))"),
        ("1-2-3", "-(-(1,2),3)"),
        ("2^3^4", "^(2,^(3,4))"),
        ("a-1", "-(a,1)"),
        ("- 1", "-(1)"),
        ("-1^2", "^(-1,2)"),
        ("- (a,b)", "-(','(a,b))"),
        ("a mod(b)", "mod(a,b)"),
        ("- = a", "=(-,a)"),
        ("[a,b|T]", "'.'(a,'[|]'(b,T))"),
        ("[ ]", "'[]'"),
        ("[/* none */]", "[]"),
        ("{a,b}", "'{}'(','(a,b))"),
        ("f(0'a, 0x1F, 0o7, 0b11, 16'ff, 007, 1_000, -0, 0''', 0'\\n)", "f(97,31,7,3,255,7,1000,0,39,10)"),
        ("f(1.50, 1e3, 10.0E-1, 0.0e5)", "f(1.5,1000.0,1.0,0.0)"),
        (r"f('a', '\x61\', '\141\', 'it''s', '\\')", r"f(a,a,a,'it\'s',\)"),
        ("f(a /* , */, % )\n b).", "f(a,b)"),
        ("lgg = f(X) .", "f(X)"),
        ("LGG=-1", "-1"),
        ("lgg = lgg = a", "=(lgg,a)"),
        ("f(‘New York’,\u00a0−1, a – b, “s”)", "f('New York',-1,a-b,\"s\")"),
        ("“f(a, X)”", "f(a,X)"),
        ("‘New York’", "'New York'"),
        ("cafe\u0301(É)", "'café'(É)"),
        ("on(table, dynamic) - table", "-(on(table,dynamic),table)"),
    ],
)
def test_two_spellings_parse_to_same_term(typed, canonical):
    assert TERM.read(typed) == TERM.read(canonical) == TERM.read(round_trip_text(TERM, typed))


def test_terms_are_compared_as_syntax():
    texts = [
        "1",
        "1.0",
        "'1'",
        '"1"',
        "+1",
        "-1",
        "-(1)",
        "a+b",
        "b+a",
        "X",
        "'X'",
        "0.1",
        "0.10000000000000001",
    ]
    assert len({TERM.read(text) for text in texts}) == len(texts)
    assert len(set(TERM.read("f(_, _, _A, _A)"))) == 4


@pytest.mark.parametrize(
    ("text", "column", "correction"),
    [
        ("f(g(a), [1, 2", 14, "Add `]`"),
        ("f(a]", 4, "Close that with `)`"),
        ("f(a))", 5, "no opening bracket"),
        ("f (a)", 3, "Write `f(`"),
        ("f(a b)", 5, "A comma or an operator is missing"),
        ("[1 2]", 4, "A comma or an operator is missing"),
        ("[a,]", 4, "A term is missing after `,`"),
        ("f()", 3, "brackets are empty"),
        ("[a|b,c]", 5, "Only one term"),
        ("a=b=c", 4, "Add brackets"),
        ("a = \\+b", 5, "Add brackets"),
        ("2*-1", 2, "Write `* -`"),
        ("a <= b", 3, "Write `=<`"),
        ("F(a)", 1, "lowercase letter"),
        ("f(X', Y')", 4, "prime"),
        ("f('a)", 3, "not closed"),
        ("f('a\\')", 3, "not closed"),
        ("f('\\z')", 3, "not a valid escape"),
        ("f(a) /* b", 6, "Add `*/`"),
        ("f(a). g(b)", 5, "full stop"),
        ("f(a,\u200bb)", 5, "U+200B"),
        ("lgg = f(a,\n  §)", 3, "`§` cannot be part"),
        ("9'9", 1, "base"),
        ("lgg =", 6, "no term"),
    ],
)
def test_syntax_error_has_column_caret_and_correction(text, column, correction):
    finding = get_parse_error(TERM, text)
    assert finding.code == "syntax"
    assert f"column {column}:" in finding.message
    assert correction in finding.message
    assert finding.blocks[0].text.split("\n")[1] == " " * (column - 1) + "^"


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("p(X) ← q(X) ∧ r(X).", "p(X) :- q(X), r(X)"),
        ("p(X)<-(q(X),r(X)),q(X)", "p(X) :- q(X), r(X)"),
        ("p :– q", "p :- q"),
        ("p :- true", "p"),
        ("a ∨ b | c :- d", "a ; b ; c :- d"),
        ("← q(X)", ":- q(X)"),
        (":-(q, r)", "q :- r"),
        (":- (q, r)", ":- q, r"),
        ("false :- q", ":- q"),
        ("lgg = :- true.", ":- true"),
        ("p(X) :- \\+ q(X), X < 1", "p(X) :- \\+ q(X), X < 1"),
    ],
)
def test_clause_is_written_in_canonical_form(typed, written):
    assert round_trip_text(CLAUSE, typed) == written


@pytest.mark.parametrize(
    ("text", "expected_text"),
    [
        ("X :- q(X)", "is a variable"),
        ("p, q", "comma in the head"),
        ("p :- q ; r", "`;` in the body"),
        ("p :- 3", "not a literal"),
        ("p :- q, (r :- s)", "not a literal"),
        ("p ∧ ¬q", "between its heads"),
        ("p(X<-1)", "Write `< -`"),
        ("p :-", "A term is missing"),
    ],
)
def test_invalid_clause_error_names_cause(text, expected_text):
    assert expected_text in get_parse_error(CLAUSE, text).message


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("θ = {X=a, Y->f(b, c), Z→[1, 2], W ↦ d}.", "X/a, Y/f(b, c), Z/[1, 2], W/d"),
        ("X/1+2, Y/a/b, Z=a=b", "X/1 + 2, Y/a / b, Z/a = b"),
        ("X/-1, Y=- 1, Z/(a,b), W/-a, V=\\+b", "X/-1, Y/-(1), Z/(a, b), W/- a, V/\\+ b"),
        ("X/a; Y/b\nZ/c", "X/a, Y/b, Z/c"),
        ("X/a;b, Y/c:-d", "X/(a ; b), Y/(c :- d)"),
        ("X/ *, Y/{a}, Z/ -(a, b, c), W/ =(a)", "X/(*), Y/{a}, Z/-(a, b, c), W/=(a)"),
        ("- X/a\n- 'Y/b'", "X/a, Y/b"),
        ("X/a, X/a", "X/a"),
        ("{ }", "{}"),
    ],
)
def test_substitution_is_written_in_canonical_form(typed, written):
    assert round_trip_text(SUBSTITUTION, typed) == written


@pytest.mark.parametrize(
    "typed",
    [
        "subst = [X/{b, h(x, y)}, Y/{[], 2*6}]",
        "X = (b, h(x,y)); Y = ([], 2*6)",
        "X: [b, h(x,y)]\nY: [[], 2*6]",
    ],
)
def test_pairs_are_written_in_canonical_form(typed):
    assert round_trip_text(PAIRS, typed) == "X/{b, h(x, y)}, Y/{[], 2 * 6}"


@pytest.mark.parametrize(
    ("text", "expected_text"),
    [
        ("X/a", "in braces"),
        ("X/{a,b}, X/{b,a}", "twice"),
        ("f(a)/X", "variable first"),
        ("[X/{a,b}", "Add `]`"),
    ],
)
def test_invalid_pairs_error_names_cause(text, expected_text):
    assert expected_text in get_parse_error(PAIRS, text).message


def test_lowercase_names_are_variables_only_if_sheet_says_so():
    assert TERM.read("Knows(John, x, 'y')", variables="lowercase") == (
        ("Knows", 3),
        ("John", 0),
        "x",
        ("'y'", 0),
    )
    assert TERM.read("P(x1, a, X)", variables="x y") == (("P", 3), "x1", ("a", 0), ("X", 0))
    assert TERM.read("p(x)") == (("p", 1), ("x", 0))
    assert round_trip_text(CLAUSE, "P(x) :- true", variables="lowercase") == "P(x)"


@pytest.mark.parametrize(
    "text",
    [
        "[" + ", ".join(["a"] * 100_000) + "]",
        " + ".join(["a"] * 20_000),
        " ^ ".join(["a"] * 20_000),
        "- " * 20_000 + "a",
        "f(" * 1000 + "a" + ")" * 1000,
    ],
    ids=["list", "left chain", "right chain", "prefix chain", "nesting"],
)
def test_long_or_deep_term_round_trips(text):
    assert TERM.write(TERM.read(text)) == text


@pytest.mark.parametrize(
    "text",
    [
        "f(" * 1001 + "a" + ")" * 1001,
        "[" * 100_000,
        "9" * 1001,
        "9" * 100_000,
        "1e100000000",
        "0x" + "f" * 900,
    ],
    ids=lambda text: text[:8],
)
def test_text_over_limit_has_code_limit(text):
    assert get_parse_error(TERM, text).code == "limit"


def test_mutated_text_round_trips_or_is_rejected():
    rng = random.Random(7)
    starts = [
        "p(X, [a|T], 'b c') :- q(-1.5e3 + 0'a), \\+ r({_})",
        "[X/{b, h(x)}, Y={[], -5}]",
        'X/a; Y->"s", Z/-1',
    ]
    insertions = [
        *"()[]{},|.;:-+*/\\'\"%=_ \n019xeXé²‘’“”−←∧\0",
        "0'",
        "/*",
        "\\x",
        "\\\n",
        "lgg=",
        "'X/a'",
        "[](",
    ]
    parsed_count = 0
    for _ in range(6000):
        text = rng.choice(starts)
        for _ in range(rng.randint(1, 3)):
            index = rng.randrange(len(text) + 1)
            text = text[:index] + rng.choice(insertions) + text[index + rng.choice([0, 0, 1, 3, 99]) :]
        for notation in (TERM, CLAUSE, SUBSTITUTION, PAIRS):
            try:
                notation.read(text)
            except Unreadable:
                continue
            parsed_count += bool(round_trip_text(notation, text))
    assert parsed_count > 500
