"""The verdicts of the five kinds on random answers, against the definitions."""

import random
from collections import Counter

import pytest

from grader.testing import pose
from tests.oracles import term_trees


def test_terms_verdicts_match_brute_force():
    rng, outcomes = random.Random(8), Counter()
    for _ in range(150):
        inputs = [("t", tree) for tree in term_trees.draw_similar_terms(rng, rng.randint(2, 3))]
        question = pose("lgg/terms", {"terms": [term_trees.write_tree(tree) for tree in inputs]})
        reference = [(True, term_trees.compute_lgg(inputs, {}))]
        for _ in range(8):
            for _, answer in term_trees.mutate_clause(rng, reference)[:1]:
                uncovered = [
                    input_number
                    for input_number, tree in enumerate(inputs, 1)
                    if term_trees.extend_match({}, answer, tree) is None
                ]
                is_least = term_trees.subsumes(reference, [(True, answer)])
                outcomes[check_verdict(question, term_trees.write_tree(answer), uncovered, is_least)] += 1
    assert min(outcomes.values()) > 50 and len(outcomes) == 3


def check_verdict(question, text, uncovered, is_least, is_kept=True):
    """Assert that the verdict on an LGG is the one that brute force found, and return its code or status."""
    result = question.check({"lgg": text})
    if uncovered:
        expected = "not-a-generalisation"
    elif not is_kept:
        expected = "too-specific"
    else:
        expected = None if is_least else "too-general"
    assert (result.status == "wrong") == bool(expected), (text, result)
    if expected:
        finding = result.findings[0]
        assert (finding.code, finding.witness.get("input")) == (
            expected,
            uncovered[0] if uncovered else None,
        ), text
        assert set(finding.witness) - {"input"} or question.kind.name == "lgg/terms"
    return expected or result.status


def test_clauses_verdicts_match_brute_force():
    rng, outcomes = random.Random(9), Counter()
    for _ in range(120):
        inputs = [term_trees.draw_clause(rng, 3) for _ in range(2)]
        question = pose(
            "lgg/clauses",
            {"clauses": [term_trees.write_clause(clause) for clause in inputs], "form": "reduced"},
        )
        assert question.check(question.solution_text).status == "correct"
        reference = answer = term_trees.compute_clause_lgg(inputs)
        for number in range(10):
            answer = term_trees.mutate_clause(rng, answer if number % 3 else reference)
            uncovered = [
                input_number
                for input_number, clause in enumerate(inputs, 1)
                if not term_trees.subsumes(answer, clause)
            ]
            outcome = check_verdict(
                question, term_trees.write_clause(answer), uncovered, term_trees.subsumes(reference, answer)
            )
            if outcome in ("correct", "partial"):
                assert (outcome == "correct") == term_trees.is_reduced(answer)
            outcomes[outcome] += 1
    assert min(outcomes.values()) > 50 and len(outcomes) == 4


@pytest.mark.parametrize("keep", ["all", "nonground", "head_variables", "fewer_variables"])
def test_relative_verdicts_match_brute_force(keep):
    def is_kept(own, head):
        return keep == "all" or (
            own and {"nonground": True, "head_variables": own <= head}.get(keep, own < head)
        )

    rng, outcomes, constants = random.Random(10), Counter(), [("a",), ("b",), ("c",)]
    for number in range(40):
        examples = [("h", rng.choice(constants), rng.choice(constants)) for _ in range(2 + number % 2)]
        facts = list(
            dict.fromkeys(atom for _, atom in term_trees.draw_clause(rng, 3 - number % 2, constants))
        )
        inputs = [[(True, example), *((False, fact) for fact in facts)] for example in examples]
        full = head, *body = term_trees.compute_clause_lgg(inputs)
        head_variables = set(term_trees.list_variables([head]))
        reference = [
            head,
            *(
                literal
                for literal in body
                if is_kept(set(term_trees.list_variables([literal])), head_variables)
            ),
        ]
        given = {
            "examples": list(map(term_trees.write_tree, examples)),
            "background": list(map(term_trees.write_tree, facts)),
        }
        question = pose("lgg/relative", given | {"keep": keep})
        for answer in [reference, full, *(term_trees.mutate_clause(rng, reference) for _ in range(4))]:
            uncovered = [
                input_number
                for input_number, clause in enumerate(inputs, 1)
                if not term_trees.subsumes(answer, clause)
            ]
            properties = (
                uncovered,
                term_trees.subsumes(reference, answer),
                term_trees.subsumes(answer, reference),
            )
            outcomes[check_verdict(question, term_trees.write_clause(answer), *properties)] += 1
    assert len(outcomes) == 3 + (keep != "all")


def test_reduce_verdicts_match_brute_force():
    rng, outcomes = random.Random(11), Counter()
    for _ in range(150):
        clause = answer = term_trees.draw_clause(rng, 6, "XYZWVU")
        question = pose("lgg/reduce", {"clause": term_trees.write_clause(clause)})
        for _ in range(6):
            answer = term_trees.mutate_clause(rng, answer)
            expected = "wrong"
            if not term_trees.are_equivalent(answer, clause):
                answer, submitted = clause, answer
            elif term_trees.is_reduced(submitted := answer):
                expected = "correct"
            elif len(answer) < len(clause):
                expected = "partial"
            result = question.check({"clause": term_trees.write_clause(submitted)})
            assert result.status == expected, (clause, submitted)
            for finding in result.findings[:1]:
                assert finding.witness.get("literal") or finding.spoiler
            outcomes[expected] += 1
    assert min(outcomes.values()) > 30 and len(outcomes) == 3


def test_subsumes_verdicts_match_brute_force():
    rng, outcomes = random.Random(12), Counter()
    for _ in range(200):
        general, specific = (
            term_trees.draw_clause(rng, 2, "XY"),
            term_trees.draw_clause(rng, 7, [("a",), "X", "Y"]),
        )
        question = pose(
            "lgg/subsumes",
            {"general": term_trees.write_clause(general), "specific": term_trees.write_clause(specific)},
        )
        is_subsumed = term_trees.subsumes(general, specific)
        assert question.check("subsumes: no").status == ("wrong" if is_subsumed else "correct")
        for _ in range(4):
            theta = {name: rng.choice([("a",), "X", "Y"]) for name in rng.sample("XY", rng.randint(1, 2))}
            is_valid = all(
                (sign, term_trees.apply_substitution(atom, theta)) in specific for sign, atom in general
            )
            written = ", ".join(f"{name}/{term_trees.write_tree(value)}" for name, value in theta.items())
            status = question.check({"subsumes": "yes", "substitution": written}).status
            assert status == ("correct" if is_valid else "partial" if is_subsumed else "wrong")
            outcomes[status] += 1
    assert min(outcomes.values()) > 50 and len(outcomes) == 3
