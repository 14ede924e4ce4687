"""SWI-Prolog as an independent oracle for reading, writing, generalisation, unification and resolution."""

import json
import random
import shutil
import subprocess

import pytest

from grader.api import Unreadable
from grader.testing import pose
from grader_lgg.prolog.clauses import parse_clause
from grader_lgg.prolog.operators import INFIX, PREFIX
from grader_lgg.prolog.parser import parse_term
from grader_lgg.prolog.variables import get_convention
from grader_lgg.prolog.writer import write_clause, write_term
from grader_lgg.solvers.clause_index import ClauseIndex
from grader_lgg.solvers.generalisation import generalise_terms
from grader_lgg.solvers.inverse_resolution import InverseResolver
from grader_lgg.solvers.resolution import iter_cancellations, rename_apart
from grader_lgg.solvers.subsumption import create_budget, subsumes
from grader_lgg.solvers.terms import CONS, HEAD
from tests.oracles import term_trees

pytestmark = pytest.mark.skipif(not shutil.which("swipl"), reason="SWI-Prolog (swipl) is not installed")

PROLOG = get_convention("uppercase")
PROGRAM = """
:- use_module(library(terms)).
main :- read(Goal), (Goal == end_of_file -> true ; (call(Goal, Out) -> writeln(Out) ; writeln(no)), main).
read_text(Text, Term) :- catch(term_string(Term, Text), error(syntax_error(_), _), fail).
same(A, B, Out) :- read_text(A, S) -> (read_text(B, T), S =@= T -> Out = yes ; Out = no) ; Out = unreadable.
written(A, Out) :- read_text(A, T), numbervars(T, 0, _), format(string(Out), "~q", [T]).
subsumer(A, B, C, yes) :- read_text(A, S), read_text(B, T), read_text(C, U), term_subsumer(S, T, G), G =@= U.
subsumes_clause(General, Specific, yes) :- numbervars(Specific, 0, _), maplist(in(Specific), General).
in(List, Item) :- member(Item, List).
unify_all([First|Others]) :- maplist(unify_with_occurs_check(First), Others).
unifiable_terms(Terms, yes) :- unify_all(Terms).
most_general(Terms, Bindings, yes) :-
    copy_term(Terms, Expected), unify_all(Expected), copy_term(Terms-Bindings, Instances-Equations),
    maplist([Left=Right]>>unify_with_occurs_check(Left, Right), Equations),
    Instances =@= Expected.
split([], [], []).
split([Literal|Literals], [Literal|Chosen], Rest) :- split(Literals, Chosen, Rest).
split([Literal|Literals], Chosen, [Literal|Rest]) :- split(Literals, Chosen, Rest).
has_sign(Sign, Sign-Atom, Atom).
resolve(First0, Second0, Resolvent) :-
    copy_term(First0, First), copy_term(Second0, Second), member(Sign/Opposite, [pos/neg, neg/pos]),
    split(First, [A|As], Rest1), maplist(has_sign(Sign), [A|As], Atoms1),
    split(Second, [B|Bs], Rest2), maplist(has_sign(Opposite), [B|Bs], Atoms2),
    append(Atoms1, Atoms2, Atoms), unify_all(Atoms), append(Rest1, Rest2, Resolvent).
has_resolvent(First, Second, Expected0, yes) :-
    copy_term(Expected0, Expected), resolve(First, Second, Resolvent),
    \\+ \\+ subsumes_clause(Resolvent, Expected, yes), \\+ \\+ subsumes_clause(Expected, Resolvent, yes).
"""


@pytest.fixture
def run_goals(tmp_path):
    def run_in_swipl(goals):
        (tmp_path / "oracle.pl").write_text(PROGRAM)
        command = ["swipl", "-q", "-g", "main", "-t", "halt", str(tmp_path / "oracle.pl")]
        process = subprocess.run(
            command, input="".join(f"{goal}.\n" for goal in goals), capture_output=True, text=True
        )
        answers = process.stdout.replace("|: ", "").splitlines()
        assert len(answers) == len(goals), process.stderr
        return answers

    return run_in_swipl


def write_goal(name, *texts):
    return f"{name}({', '.join(map(json.dumps, texts))})"


def write_canonical(term):
    """Return `term` in functional notation, which needs no operator table."""
    stack = []
    for symbol in reversed(term):
        if isinstance(symbol, str):
            stack.append(symbol.replace(" ", "Anonymous"))
        else:
            name, arity = ("'[|]'", 2) if symbol == CONS else symbol
            stack.append(f"{name}({','.join(stack.pop() for _ in range(arity))})" if arity else name)
    return stack[0]


LEAVES = [
    r"a",
    r"b",
    r"X",
    r"Y",
    r"_",
    r"0",
    r"12",
    r"-3",
    r"1.5",
    r"-0.25",
    r"1.0e10",
    r"0'a",
    r"0x1F",
    r"123456789012345678901234567890",
    r"[]",
    r"{}",
    r"!",
    r"-",
    r"*",
    r"=",
    r"\+",
    r"mod",
    r";",
    r":-",
    r"'A'",
    r"'a'",
    r"'1'",
    r"','",
    r"'|'",
    r"''",
    r"'.'",
    r"'it''s'",
    r"'a\nb'",
    r"'\x41\'",
    r"'a\sb'",
    r'"text"',
]
FUNCTORS = [
    *[(operator.symbol[0], 2) for operator in INFIX.values()],
    *[(name, 1) for name in PREFIX] * 3,
    *[("f", 1), ("g", 3), ("'[|]'", 2), ("'[|]'", 2), ("{}", 1), ("-", 2), ("^", 2), ("','", 2), ("-", 3)]
    * 4,
]


def draw_term_text(rng, depth):
    if depth == 0 or rng.random() < 0.2:
        return rng.choice(LEAVES)
    name, arity = rng.choice(FUNCTORS)
    return f"{name}({','.join(draw_term_text(rng, depth - 1) for _ in range(arity))})"


def test_written_terms_round_trip_through_swi_prolog(run_goals):
    rng = random.Random(1)
    texts = [draw_term_text(rng, 3) for _ in range(3000)]
    own_texts = [write_term(parse_term(text, PROLOG)) for text in texts]
    assert [text for text in own_texts if write_term(parse_term(text, PROLOG)) != text] == []
    verdicts = run_goals([write_goal("same", *pair) for pair in zip(own_texts, texts, strict=True)])
    assert [
        (text, verdict) for text, verdict in zip(own_texts, verdicts, strict=True) if verdict != "yes"
    ] == []

    swi_outputs = run_goals([write_goal("written", text) for text in texts])
    # It cannot read back a few of its own, such as `-{a}`, which it takes for a dict.
    round_trips = run_goals([write_goal("same", *pair) for pair in zip(swi_outputs, texts, strict=True)])
    swi_outputs = [text for text, verdict in zip(swi_outputs, round_trips, strict=True) if verdict == "yes"]
    verdicts = run_goals(
        [write_goal("same", text, write_canonical(parse_term(text, PROLOG))) for text in swi_outputs]
    )
    assert len(swi_outputs) > 2800
    assert [text for text, verdict in zip(swi_outputs, verdicts, strict=True) if verdict != "yes"] == []


def draw_unchecked_text(rng, depth):
    """Return text with random operators and layout, much of which is not a valid term."""
    if depth == 0 or rng.random() < 0.15:
        return rng.choice(["a", "b", "X", "_", "1", "2.5", "-1", "[]", "'q r'"])
    first, second, gap = (
        draw_unchecked_text(rng, depth - 1),
        draw_unchecked_text(rng, depth - 1),
        rng.choice(["", " ", " "]),
    )
    sign = rng.choice(
        ["+", "-", "-", "*", "/", "^", "**", "=", "<", ",", ";", "->", ":-", ":", " mod ", " is "]
    )
    prefix = rng.choice(["-", "-", "+", "\\+", "\\"])
    forms = [f"{first}{gap}{sign}{rng.choice(['', ' '])}{second}"] * 6 + [f"{prefix}{gap}{first}"] * 2
    return rng.choice(
        [
            *forms,
            f"({first})",
            f"f({first},{gap}{second})",
            f"[{first}|{second}]",
            f"[{first}]",
            f" {{{first}}}",
        ]
    )


def test_parser_accepts_same_texts_as_swi_prolog(run_goals):
    rng = random.Random(2)
    texts = [draw_unchecked_text(rng, 3) for _ in range(6000)]
    readings = []
    for text in texts:
        try:
            readings.append(write_canonical(parse_term(text, PROLOG)))
        except Unreadable:
            readings.append(None)
    verdicts = run_goals(
        [
            write_goal("same", text, own_text or "refused")
            for text, own_text in zip(texts, readings, strict=True)
        ]
    )
    assert 1000 < readings.count(None) < 5000
    assert [
        (text, own_text, verdict)
        for text, own_text, verdict in zip(texts, readings, verdicts, strict=True)
        if verdict != ("yes" if own_text else "unreadable")
    ] == []


def test_term_lgg_matches_term_subsumer(run_goals):
    rng = random.Random(3)
    goals = []
    for _ in range(3000):
        texts = [term_trees.write_tree(tree) for tree in term_trees.draw_similar_terms(rng, 2)]
        terms = [parse_term(text, PROLOG) for text in texts]
        goals.append(
            write_goal(
                "subsumer", *texts, write_canonical(generalise_terms(terms, PROLOG.iter_fresh_names(terms)))
            )
        )
    assert [goal for goal, verdict in zip(goals, run_goals(goals), strict=True) if verdict != "yes"] == []


def test_subsumption_matches_prolog_backtracking(run_goals):
    def write_as_list(clause, suffix):
        renaming = {name: name + suffix for name in term_trees.list_variables(clause)}
        atoms = [(int(sign), term_trees.apply_substitution(atom, renaming)) for sign, atom in clause]
        return "[" + ",".join(f"{sign}-{term_trees.write_tree(atom)}" for sign, atom in atoms) + "]"

    rng = random.Random(4)
    pairs = [
        (term_trees.draw_clause(rng, rng.randint(1, 4), "XYZW"), term_trees.draw_clause(rng, 9))
        for _ in range(3000)
    ]
    swi_outputs = run_goals(
        [
            f"subsumes_clause({write_as_list(first, '1')}, {write_as_list(second, '2')})"
            for first, second in pairs
        ]
    )
    assert 500 < swi_outputs.count("yes") < 2500
    for pair, verdict in zip(pairs, swi_outputs, strict=True):
        general, specific = (parse_clause(term_trees.write_clause(clause), PROLOG) for clause in pair)
        assert subsumes(general, ClauseIndex(specific), create_budget()) == (verdict == "yes"), pair


def draw_term(rng, depth):
    if depth and rng.random() < 0.4:
        name, arity = rng.choice([("f", 1), ("f", 1), ("g", 2)])
        return f"{name}({', '.join(draw_term(rng, depth - 1) for _ in range(arity))})"
    return rng.choice("XYZWXYZWa")


def test_unifier_verdicts_agree(run_goals):
    rng, goals, verdicts, codes = random.Random(16), [], [], set()
    for _ in range(150):
        terms = [f"p({draw_term(rng, 2)}, {draw_term(rng, 2)})" for _ in range(rng.choice([2, 2, 3]))]
        question = pose("lgg/unify", {"terms": terms})
        goals.append(f"unifiable_terms([{', '.join(terms)}])")
        verdicts.append(question.check("unifier: none").status == "wrong")
        unification = question.problem.unification
        idempotent = {name: write_term(value) for name, value in unification.build_unifier().items()}
        triangular = {write_term(name): write_term(value) for name, value in unification.iter_steps()}
        flipped = dict(pair[::-1] if pair[1] in "XYZW" else pair for pair in triangular.items())
        changed = [triangular | {rng.choice("XYZW"): draw_term(rng, 1)} for _ in range(4)]
        for theta in (idempotent, triangular, flipped, *changed):
            equations = ", ".join(f"{name} = {value}" for name, value in theta.items())
            result = question.check({"unifier": f"{{{equations}}}"})
            codes.update(finding.code for finding in result.findings)
            # Prolog solves `X = Y, Y = X` as equations, but it is no triangular form.
            if result.findings and result.findings[0].code == "occurs-check" and has_variable_cycle(theta):
                continue
            goals.append(f"most_general([{', '.join(terms)}], [{equations}])")
            verdicts.append(result.status == "correct")
    assert [answer == "yes" for answer in run_goals(goals)] == verdicts
    assert codes >= {"not-a-unifier", "too-specific", "occurs-check"}
    assert sum(verdicts) > 200


def has_variable_cycle(theta):
    successors = {name: value for name, value in theta.items() if name != value}
    names = set(successors)
    for _ in successors:
        names = {successors.get(name) for name in names} & successors.keys()
    return bool(names)


def draw_clause(rng):
    arguments = [*"XYZXYZab", "f(X)"]
    literals = [
        f"{rng.choice(['', '~'])}{rng.choice('ppq')}({', '.join(rng.choices(arguments, k=2))})"
        for _ in range(rng.randint(1, 4))
    ]
    return parse_clause(" | ".join(literals), PROLOG)


def write_resolvent_goal(*clauses):
    lists = [
        ", ".join(f"{'pos' if literal[0] == HEAD else 'neg'}-{write_term(literal)}" for literal in clause)
        for clause in clauses
    ]
    return f"has_resolvent([{'], ['.join(lists)}])"


def test_inverse_resolution_verdicts_agree(run_goals):
    rng, goals, verdicts, factored_count = random.Random(16), [], [], 0
    while len(goals) < 600:
        clause, parent = draw_clause(rng), draw_clause(rng)
        renamed = rename_apart(parent, clause, PROLOG.iter_fresh_names)
        if not (steps := list(iter_cancellations([clause, renamed], (), create_budget()))):
            continue
        step = rng.choice(steps)
        factored_count += len(step.literals) > 2
        given = {"resolvent": write_clause(step.resolvent), "parent": write_clause(parent)}
        question = pose("lgg/inverse-resolution", given)
        answers = [
            clause,
            *question.problem.solution,
            clause[1:],
            clause + draw_clause(rng)[:1],
            draw_clause(rng),
        ]
        for answer in answers:
            goals.append(write_resolvent_goal(answer, parent, step.resolvent))
            verdicts.append(question.check({"clauses": [write_clause(answer)]}).status == "correct")
    assert [answer == "yes" for answer in run_goals(goals)] == verdicts
    assert 200 <= sum(verdicts) < 400
    assert factored_count >= 10


def test_inverse_resolution_finds_every_resolvent(run_goals):
    rng, goals, verdicts = random.Random(7), [], []
    for _ in range(400):
        first, second = draw_clause(rng), draw_clause(rng)
        # Literals of the parents are often a resolvent, and no solver of ours chooses them.
        resolvent = (*first[1:], *second[:-1])
        resolver = InverseResolver(resolvent, PROLOG.iter_fresh_names)
        goals.append(write_resolvent_goal(first, second, resolvent))
        verdicts.append(resolver.find_derivation(first, second, create_budget()) is not None)
    assert [answer == "yes" for answer in run_goals(goals)] == verdicts
    assert sum(verdicts) >= 10
