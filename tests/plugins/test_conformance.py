"""Every installed kind satisfies the contract."""

import pytest

from grader.parsing.nodes import text_tree_to_node
from grader.testing import check_conformance
from grader.testing.factories import build_sheet, get_generator_example, get_registry

KINDS = get_registry().load_all_kinds()
GENERATED = [kind for kind in KINDS if kind.generator]


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.name)
def test_kind_satisfies_contract(kind):
    check_conformance(kind, variants=4)


def test_all_kinds_except_recipes_expression_and_manual_have_generator():
    assert {kind.name for kind in KINDS if not kind.generator} == {
        "basic/expression",
        "perceptron/recipe",
        "cnf/recipe",
        "manual",
    }


@pytest.mark.parametrize("kind", GENERATED, ids=lambda kind: kind.name)
# One in ten at most. The small class gets twice that, since chance moves its counts more.
@pytest.mark.parametrize(
    ("student_count", "max_match_count"), [(40, 8), pytest.param(400, 39, marks=pytest.mark.slow)]
)
def test_generated_problems_are_solvable_and_rarely_share_solution(kind, student_count, max_match_count):
    sheet = build_sheet(kind.name, **get_generator_example(kind))
    instances = [sheet.get_instance(f"s{number}").exercises[0] for number in range(student_count)]
    solutions = [text_tree_to_node(instance.solution, 1) for instance in instances]
    for instance, solution in zip(instances, solutions, strict=True):
        assert not list(kind.verify(instance.problem))
        assert instance.grade_node(solution).status == "correct"
    if kind.name in ("lgg/subsumes", "basic/choice"):  # They have few possible answers.
        return
    for solution in solutions[:40]:
        statuses = [instance.grade_node(solution).status for instance in instances]
        assert "error" not in statuses
        assert statuses.count("correct") - 1 <= max_match_count
