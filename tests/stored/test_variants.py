"""Issued variants keep their problems, whatever the generators draw now."""

import json

from tests.support.cli import run_cli


def test_grade_of_stored_variant_keeps_its_total(format_1):
    run_cli("grade", "stored.yaml", "submissions", "-o", "graded", cwd=format_1, exit_codes=[0])
    result = json.loads((format_1 / "graded/results.jsonl").read_bytes())
    assert (result["score"], result["max_score"]) == (20.5, 21)


def test_handout_for_new_student_keeps_stored_variant(format_1):
    path = format_1 / "stored.variants.jsonl"
    stored_variant = json.loads(path.read_bytes())
    run_cli("handout", "stored.yaml", "-o", "handout", "--student", "s2", cwd=format_1, exit_codes=[0])
    variants = [json.loads(line) for line in path.read_bytes().splitlines()]
    assert [variant["student"] for variant in variants] == ["s1", "s2"]
    assert variants[0] == stored_variant
