"""Generated problems are valid, differ between students, and follow the sheet's conventions."""

import os
import re
import subprocess
import sys

import pytest

from grader.api import Code
from grader.render.text import render_text
from grader.testing.conformance import check_sheet
from grader.testing.factories import build_sheet
from tests.support.no_knowledge import generate_questions

KINDS = [
    "lgg/terms",
    "lgg/clauses",
    "lgg/subsumes",
    "lgg/reduce",
    "lgg/relative",
    "lgg/unify",
    "lgg/inverse-resolution",
]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("student_count", [25, pytest.param(400, marks=pytest.mark.slow)])
def test_solution_is_correct_for_its_student_and_few_others(kind, student_count):
    sheet = build_sheet(kind, generate={"answer": "yes"} if kind == "lgg/subsumes" else {})
    questions = [sheet.get_instance(f"s{number}").exercises[0] for number in range(student_count)]
    for question in questions:
        assert question.check(question.solution_text).status == "correct"
    for own in questions[:25]:
        shared = [
            other.check(own.solution_text).status == "correct" for other in questions if other is not own
        ]
        assert sum(shared) <= len(shared) / 10


@pytest.mark.parametrize("kind", KINDS)
def test_variants_are_distinct_and_similar_in_size(kind):
    questions = generate_questions(kind, student_count=200)
    texts = [
        render_text(block for block in question.description if isinstance(block, Code))
        for question in questions
    ]
    assert len(set(texts)) >= 150
    symbol_counts = sorted(len(re.findall(r"[A-Za-z]\w*", text)) for text in texts)
    assert symbol_counts[-10] <= 1.5 * symbol_counts[10]


def test_subsumes_variants_have_both_answers():
    sheet = build_sheet("lgg/subsumes", generate={})
    answers = [sheet.get_instance(f"s{number}").exercises[0].solution["subsumes"] for number in range(100)]
    assert 35 < answers.count("yes") < 65


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("variables", ["lowercase", ["x", "y", "z"], ["a", "b"]])
def test_variants_follow_variable_convention(kind, variables):
    check_sheet(build_sheet(kind, {"variables": variables}, generate={}), "s1")


@pytest.mark.parametrize("kind", KINDS)
def test_extreme_settings_give_solvable_problems(kind):
    fields = build_sheet(kind, generate={}).exercises[0].kind.generator.settings.fields
    ranges = {name: field.shape for name, field in fields.items() if hasattr(field.shape, "most")}
    for corner in range(2 ** len(ranges)):
        settings = {
            name: shape.most if corner >> bit & 1 else shape.least
            for bit, (name, shape) in enumerate(ranges.items())
        }
        sheet = build_sheet(kind, generate=settings)
        for number in range(3):
            question = sheet.get_instance(f"s{number}").exercises[0]
            assert question.check(question.solution_text).status == "correct", settings


@pytest.mark.parametrize("keep", ["all", "nonground", "head_variables", "fewer_variables"])
def test_relative_lgg_has_body_under_each_keep_rule(keep):
    sheet = build_sheet("lgg/relative", {"keep": keep}, generate={})
    for number in range(10):
        question = sheet.get_instance(f"s{number}").exercises[0]
        assert question.problem.keep == keep
        assert ":-" in question.solution["lgg"]


def test_output_is_independent_of_hash_seed():
    script = (
        "from grader.testing import pose\n"
        f"for kind in {KINDS}:\n"
        "    own, other = (pose(kind, generate={}, student=name) for name in 'ab')\n"
        "    print(own.description, own.worked_solution, own.check(other.solution_text).findings)\n"
    )
    outputs = {
        subprocess.check_output(
            [sys.executable, "-X", "utf8", "-c", script], env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in "12"
    }
    assert len(outputs) == 1
