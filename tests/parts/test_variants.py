"""Generated parts share keys, and are issued and reissued together."""

import pytest

from grader import SheetError, check, load_sheet
from grader.render.template import render_solutions
from tests.support.cli import invoke_cli

GROUP = """
shared: [examples]
parts:
- {id: a, kind: perceptron/weights, generate: {examples: 4}}
- {id: b, kind: perceptron/trace, generate: {}, given: {update: sign, ask: [table, final]}}
- {id: c, kind: perceptron/line, given: {unit: {from: b.final}}}
- {id: d, kind: perceptron/separable}
- {id: e, kind: lgg/terms, generate: {}}
"""


def test_later_parts_take_shared_keys_and_store_no_solution(load_group):
    sheet = load_group(GROUP)
    sheet.issue_variants(["z1", "z2"])
    sheet = load_sheet(sheet.path)
    first, second = (sheet.get_variant(student).problems for student in ("z1", "z2"))
    assert first["qa"].given["examples"] == first["qb"].given["examples"] == first["qd"].given["examples"]
    assert first["qa"] != second["qa"]
    assert first["qc"].given == {}
    assert check(sheet, render_solutions(sheet, sheet.get_instance("z1")).encode()).score == 5


@pytest.mark.parametrize(
    ("name", "changed_ids"),
    [("qa", ["qa", "qb", "qc", "qd"]), ("qb", ["qb", "qc"]), ("q", ["qa", "qb", "qc", "qd", "qe"])],
)
def test_reissue_replaces_dependent_parts(load_group, tmp_path, name, changed_ids):
    old = load_group(GROUP)
    old.issue_variants(["z1"])
    old_instance = old.get_instance("z1")
    assert invoke_cli("handout", old.path, "-o", tmp_path / "out", "--reissue", name).exit_code == 0
    new = load_sheet(old.path)
    pairs = zip(old_instance.exercises, new.get_instance("z1").exercises, strict=True)
    assert [after.id for before, after in pairs if before.problem_id != after.problem_id] == changed_ids
    result = check(new, render_solutions(old, old_instance).encode())
    assert [exercise.id for exercise in result.exercises if exercise.status == "pending"] == changed_ids
    problems = new.get_variant("z1").problems
    assert problems["qa"].given["examples"] == problems["qb"].given["examples"]


def test_error_names_part_that_rejects_most_draws(load_group, monkeypatch):
    monkeypatch.setattr("grader.sheets.drawing.MAX_DRAWS", 30)
    sheet = load_group("""
        shared: [examples]
        parts:
        - {id: a, kind: perceptron/polynomial, generate: {}}
        - {id: b, kind: perceptron/weights}
    """)
    with pytest.raises(SheetError, match=r"qb: .* rejected the most draws"):
        sheet.get_instance("z1")
