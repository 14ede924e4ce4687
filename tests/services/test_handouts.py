"""`grader handout`, as an instructor calls it and as a student gets it."""

import html
import json
import re
import shutil
from pathlib import Path

import jsonschema
import pytest
import yaml

from grader.services.handouts import build_handout_files
from grader.sheets.loading import load_sheet
from grader.testing.factories import build_sheet, get_registry
from tests.support.cli import invoke_cli

FIXED = """
id: week9
title: Week <9>
due: 2027-03-05 17:00 Australia/Sydney
late: {per_day: 10%, max_days: 5}
exercises:
  - id: unit
    kind: perceptron/weights
    given: {formula: A and B}
    tests: [{name: secret name, answer: {weights: [4171, 4171], bias: -6007}, status: correct}]
  - id: terms
    kind: lgg/terms
    given: {terms: ["wrap(a, a)", "wrap(b, b)"]}
  - {id: why, kind: manual, given: {solution: the model answer}}
"""
VARIED = "seed: first" + FIXED + "  - {id: own, kind: lgg/terms, generate: {}}\n"
FILES = ["week9-answers.schema.json", "week9-answers.yaml", "week9-questions.html"]


def read_files(directory):
    files = sorted(path for path in Path(directory).rglob("*") if path.is_file())
    return {path.relative_to(directory).as_posix(): path.read_text("utf-8") for path in files}


@pytest.fixture(autouse=True)
def course(tmp_path, monkeypatch):
    (tmp_path / "course").mkdir()
    monkeypatch.chdir(tmp_path / "course")
    Path("fixed.yaml").write_text(FIXED)
    Path("varied.yaml").write_text(VARIED)
    Path("roster.csv").write_text("id\n007\ns2\ns3\n")


def run_handout(*options, sheet="varied.yaml"):
    result = invoke_cli("handout", sheet, "-o", "out", "--roster", "roster.csv", *options)
    assert result.exit_code == 0, result.output
    return result


def test_student_with_only_handout_can_lint_and_be_graded(tmp_path, monkeypatch):
    run_handout()
    home = shutil.copytree("out/007", tmp_path / "home")
    (tmp_path / "course").rename(tmp_path / "away")
    monkeypatch.chdir(home)
    file = Path("week9-answers.yaml")
    filled = file.read_text("utf-8").replace("  weights:\n", "  weights: [1, 1]\n")
    filled = filled.replace("  bias:\n", "  bias: -1½\n").replace("  lgg:\n", "  lgg: wrap(X, X\n", 1)
    file.write_text(filled, "utf-8")
    lint = invoke_cli("lint", file)
    assert lint.exit_code == 1
    assert f"{file}:{filled.splitlines().index('  lgg: wrap(X, X') + 1}: " in lint.stdout
    assert "Cannot be read: terms." in lint.stdout

    file.write_text(filled.replace("wrap(X, X", "wrap(X, X)"), "utf-8")
    assert invoke_cli("lint", file).exit_code == 0
    graded = json.loads(invoke_cli("check", tmp_path / "away/varied.yaml", file, "--format", "json").stdout)
    assert graded["student"] == "007"
    assert [exercise["status"] for exercise in graded["exercises"]] == [
        "correct",
        "correct",
        "blank",
        "blank",
    ]


def test_student_directory_has_no_solution_test_or_other_problem():
    run_handout("--solutions")
    sheet = load_sheet(Path("varied.yaml"))
    own = {other: sheet.get_variant(other).problems["own"].given["terms"] for other in ("007", "s2", "s3")}
    assert list(read_files("out")) == [f"{student}/{name}" for student in own for name in FILES]
    for student, terms in own.items():
        given = html.unescape("".join(read_files(f"out/{student}").values()))
        key = html.unescape("".join(read_files(f"out-solutions/{student}").values()))
        assert all(term in given for term in terms)
        solutions = [
            "the model answer",
            "wrap(X, X)",
            sheet.get_instance(student).exercises[-1].solution["lgg"],
        ]
        assert all(solution in key for solution in solutions)
        others = [
            text
            for other in own
            if other != student
            for text in (*own[other], *sheet.get_instance(other).variant_ids)
        ]
        assert [text for text in [*solutions, "4171", "6007", "secret name", *others] if text in given] == []


@pytest.mark.parametrize("kind", get_registry().load_all_kinds(), ids=lambda kind: kind.name)
def test_handout_is_built_without_solver(kind, monkeypatch):
    sheet = build_sheet(kind.name, kind.example)
    for method in ("solve", "explain"):
        monkeypatch.setattr(type(kind), method, lambda *_: pytest.fail("the solver was called"))
    _, template, schema = build_handout_files(sheet, sheet.get_instance()).values()
    jsonschema.validate(yaml.safe_load(template), json.loads(schema))


def test_sheet_without_variants_has_one_handout_with_deadline():
    run_handout("--solutions", sheet="fixed.yaml")
    assert list(read_files("out")) == FILES
    assert list(read_files("out-solutions")) == ["week9-key.html", "week9-solutions.yaml"]
    assert not list(Path().glob("*.jsonl"))
    page = read_files("out")["week9-questions.html"]
    assert "<h1>Week &lt;9&gt;</h1>" in page
    assert "3 exercises, 3 points. Due Fri 5 Mar 2027, 17:00 AEDT." in page
    assert "10%" in page.partition("</style>")[2]


def test_late_student_changes_no_other_handout():
    run_handout()
    before, issued = read_files("out"), Path("varied.variants.jsonl").read_text("utf-8")
    Path("varied.yaml").write_text(VARIED.replace("seed: first", "seed: another"))
    assert "(1 new)" in run_handout("--student", "late", "--student", "S2").stdout
    after = read_files("out")
    assert after.items() >= before.items()
    assert sorted(after.keys() - before.keys()) == [f"late/{name}" for name in FILES]
    assert Path("varied.variants.jsonl").read_text("utf-8").startswith(issued)


@pytest.mark.parametrize("addition", ["unit: {weights: [1, 1]}\n", "# my working so far\n"])
def test_modified_template_is_kept_and_unmodified_is_replaced(addition):
    run_handout()
    with open("out/s2/week9-answers.yaml", "a") as file:
        file.write(addition)
    written = read_files("out")["s2/week9-answers.yaml"]
    Path("varied.yaml").write_text(VARIED + "  - {id: added, kind: manual}\n")
    for _ in range(2):
        assert str(Path("out/s2/week9-answers.yaml")) in run_handout().stderr
        assert read_files("out")["s2/week9-answers.yaml"] == written
    assert "added:" in read_files("out")["s3/week9-answers.yaml"]


def test_student_id_cannot_escape_directory_or_inject_markup(tmp_path):
    ids = ["../../up", str(tmp_path / "absolute"), "..", "a/b", "a_b", "NUL", "<script>x</script>", "no: #"]
    Path("roster.csv").write_text("\n".join(["id", *ids]))
    run_handout("--solutions")
    for directory in ("out", "out-solutions"):
        assert len(list(Path(directory).iterdir())) == len(ids)
    assert len(read_files(tmp_path)) == 4 + len(ids) * 5
    assert not any("<script" in path.read_text("utf-8") for path in Path().rglob("*.html"))
    files = list(Path("out").glob("*/*.yaml"))
    assert {yaml.safe_load(path.read_bytes())["student"] for path in files} == set(ids)
    assert all(invoke_cli("lint", path).exit_code == 0 for path in files)


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["varied.yaml", "-o", "out"], "--roster"),
        (["fixed.yaml", "-o", "."], "contains the sheet"),
        (["varied.yaml", "-o", "..", "--roster", "roster.csv"], "contains the sheet"),
        (["fixed.yaml", "-o", "keys/week-solutions"], "contains the key"),
        (["fixed.yaml", "-o", "keys"], "contains the key"),
        (["varied.yaml", "-o", "out", "--student", " "], "one line of text"),
    ],
)
def test_unsafe_handout_is_rejected_without_writing(tmp_path, arguments, expected):
    invoke_cli("handout", "fixed.yaml", "-o", "keys/week", "--solutions")
    before = read_files(tmp_path)
    result = invoke_cli("handout", *arguments)
    assert result.exit_code == 2
    assert expected in result.stderr
    assert read_files(tmp_path) == before


def test_handout_without_students_rewrites_all_issued(tmp_path):
    sheet = tmp_path / "w.yaml"
    sheet.write_text("id: w\nexercises: [{id: q1, kind: perceptron/weights, generate: {}}]")
    for directory, names in (("first", ["--student", "z1", "--student", "Z1"]), ("again", [])):
        arguments = ["handout", str(sheet), "-o", str(tmp_path / directory), *names]
        assert invoke_cli(*arguments).exit_code == 0
    first, again = (
        [path.read_bytes() for path in tmp_path.glob(f"{name}/*/*.yaml")] for name in ("first", "again")
    )
    assert len(first) == 1 and first == again


EXTENSIONS = "student,due\nS2,2027-03-12 17:00\ns3,2027-03-01 17:00\n"


def read_due_days(pattern):
    """Return the days of March on which the pages and templates that match `pattern` are due."""
    texts = [path.read_text("utf-8") for path in Path().glob(pattern) if path.suffix != ".json"]
    return [int(re.search(r"(\d+) Mar 2027, 17:00", text)[1]) for text in texts]


def test_handout_with_variants_shows_own_deadline():
    Path("varied.overrides.csv").write_text(EXTENSIONS)
    run_handout()
    assert [read_due_days(f"out/{student}/*") for student in ("007", "s2", "s3")] == [
        [5, 5],
        [12, 12],
        [5, 5],
    ]


def test_extension_on_sheet_without_variants_gets_separate_handout():
    Path("fixed.overrides.csv").write_text(EXTENSIONS)
    assert (
        invoke_cli("handout", "fixed.yaml", "-o", "out", "--student", "s2", "--student", "s3").exit_code == 0
    )
    assert (read_due_days("out/*.html"), read_due_days("out/s2/*"), read_due_days("out/s3/*")) == (
        [5],
        [12, 12],
        [],
    )
    assert "12 Mar 2027" in invoke_cli("template", "fixed.yaml", "--student", "s2").stdout

    Path("fixed.overrides.csv").unlink()
    run_handout(sheet="fixed.yaml")
    assert read_due_days("out/s2/*") == [5, 5]
