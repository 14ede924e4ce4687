"""`grader lint`, for a student who has the handout and not the sheet."""

import json
import random
import re

import pytest

from grader.render.template import render_solutions
from grader.services.check import check
from grader.services.handouts import build_handout_files, get_handout_filenames
from grader.services.lint import lint_answer_file
from grader.testing.factories import build_sheet, get_generator_example, get_registry
from tests.support.cli import invoke_cli

SHEET = """
id: {name}
exercises:
  - {{id: unit, kind: perceptron/weights, {source}}}
  - {{id: terms, kind: lgg/terms, given: {{terms: ["f(a)", "f(b)"]}}}}
  - {{id: why, kind: manual}}
"""
READABLE = "unit:\n  weights: [1, ½]\n  bias: -1,5\nterms:\n  lgg: [X|Y]\n"


def run_lint(*arguments):
    return invoke_cli("lint", *arguments)


def create_handout(tmp_path, name="week9", students=()):
    source = "generate: {}" if students else "given: {formula: A and B}"
    (tmp_path / f"{name}.yaml").write_text(SHEET.format(name=name, source=source))
    options = [f"--student={student}" for student in students]
    assert invoke_cli("handout", tmp_path / f"{name}.yaml", "-o", tmp_path / "out", *options).exit_code == 0
    return tmp_path / "out"


def write_answers(directory, text):
    (directory / "mine.yaml").write_bytes(text if isinstance(text, bytes) else text.encode())
    return directory / "mine.yaml"


def test_lint_prints_parsed_answers_and_no_verdict(tmp_path):
    result = run_lint(write_answers(create_handout(tmp_path), READABLE))
    assert result.exit_code == 0
    for shown in (
        "weights: [1, 0.5]",
        "bias: -1.5",
        "[X | Y]",
        "Not answered: why.",
        "Only the format was checked",
    ):
        assert shown in result.stdout
    assert not re.search("wrong|✗|submitted", result.stdout)


def test_unmodified_template_lists_blank_exercises(tmp_path):
    result = run_lint(create_handout(tmp_path) / "week9-answers.yaml")
    assert result.exit_code == 0
    assert "Not answered: unit, terms and why." in result.stdout


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("-1,5", "1,500", "mine.yaml:3: `1,500` has two readings"),
        ("[1, ½]", "[1, 2, 3]", "mine.yaml:2: Expected a list of length 2"),
        ("[1, ½]", "[1, 2", "mine.yaml:2: "),
        ("bias: ", "bais: ", "Did you mean `bias`?"),
        ("[X|Y]", "f(X", "mine.yaml:5: At column"),
        ("terms:", "trems:", "Did you mean `terms`?"),
        ("terms:", "unit: {weights: [5, 5], bias: 1}\nterms:", "different answers on lines 1 and 4"),
        ("unit:", "sheet: week8\nunit:", "answers the sheet `week8`, not `week9`"),
    ],
)
def test_parse_error_is_reported_with_line(tmp_path, before, after, expected):
    result = run_lint(write_answers(create_handout(tmp_path), READABLE.replace(before, after)))
    assert result.exit_code == 1
    assert expected in " ".join(result.stdout.split())


def test_schema_violation_is_only_warning(tmp_path):
    result = run_lint(write_answers(create_handout(tmp_path), READABLE.replace("bias", "Bias")))
    assert result.exit_code == 0
    assert "An editor that checks the schema" in " ".join(result.stdout.split())


def test_file_of_other_student_is_reported(tmp_path):
    directory = create_handout(tmp_path, students=["s1", "s2"])
    assert run_lint(directory / "s1/week9-answers.yaml").exit_code == 0
    result = run_lint(write_answers(directory / "s1", (directory / "s2/week9-answers.yaml").read_bytes()))
    assert result.exit_code == 1
    assert "which is not that of `s1`" in " ".join(result.stdout.split())


def test_schema_is_selected_by_option_then_comment_then_sheet(tmp_path):
    create_handout(tmp_path, "week8")
    directory = create_handout(tmp_path, "week9")
    (directory / "other.schema.json").write_text('{"type": "object"}')
    week8, week9 = (directory / f"week{n}-answers.schema.json" for n in (8, 9))
    assert lint_answer_file(write_answers(directory, "sheet: Week8\n" + READABLE)).schema_path == week8
    elsewhere = write_answers(
        tmp_path, "# yaml-language-server: $schema=out/week9-answers.schema.json\r\n" + READABLE
    )
    assert lint_answer_file(elsewhere).schema_path == week9
    assert lint_answer_file(elsewhere, week8).schema_path == week8
    unclear = run_lint(write_answers(directory, READABLE))
    assert unclear.exit_code == 2
    assert "--schema" in unclear.stderr


@pytest.mark.parametrize(
    ("text", "status"),
    [
        (READABLE, 0),
        ("", 0),
        ("sheet: any\nstudent: s1\nvariant: v1\n" + READABLE, 0),
        ('{"unit": {"weights": [1, 2]},\n "terms": {"lgg": "f(X)"}}', 0),
        ('{\n  "unit": {\n    "weights": [1, 2]\n  }\n}', 0),
        ("# yaml-language-server: $schema=https://example.invalid/s.json\n" + READABLE, 0),
        (READABLE.replace("½]", "2"), 1),
        (READABLE.replace("bias", "weights"), 1),
        (READABLE.replace("  bias", " bias"), 1),
        (READABLE + "unit: 5\n", 1),
        ("Dear marker, here is my work.", 1),
        (b"%PDF-1.7", 1),
    ],
)
def test_yaml_is_checked_without_schema(tmp_path, text, status):
    result = run_lint(write_answers(tmp_path, text))
    assert result.exit_code == status
    assert "as YAML only" in result.stdout


@pytest.mark.parametrize(
    ("damage", "expected"),
    [
        (lambda text: text[:200], "damaged"),
        (lambda text: "[]", "damaged"),
        (lambda text: text.replace('"shape": "number"', '"shape": "colour"'), "damaged"),
        (lambda text: text.replace('"format": 1', '"format": 2'), "newer grader"),
    ],
)
def test_damaged_schema_is_rejected(tmp_path, damage, expected):
    directory = create_handout(tmp_path)
    schema = directory / "week9-answers.schema.json"
    schema.write_text(damage(schema.read_text("utf-8")), "utf-8")
    result = run_lint(directory / "week9-answers.yaml")
    assert result.exit_code == 2
    assert expected in result.stderr


def test_missing_plugin_is_named(tmp_path):
    directory = create_handout(tmp_path)
    path = directory / "week9-answers.schema.json"
    schema = json.loads(path.read_bytes())
    schema["x-grader"]["exercises"][1]["kind"] = "elsewhere/terms"
    path.write_text(json.dumps(schema))
    assert "The plugin `elsewhere` is missing" in run_lint(write_answers(directory, READABLE)).stdout


def mutate_answer(text, rng):
    head, key, body = text.partition("\nq:")
    tokens = re.findall(r"\w+|\W", body)
    for _ in range(rng.choice([1, 1, 2, 3])):
        replacements = [
            "",
            "",
            " ",
            "\n",
            *"()[]{},:-/^|!#",
            "0",
            "7",
            "x9",
            "1e9999",
            "1,000",
            "-1",
            "0.5",
            "not ",
        ]
        tokens[rng.randrange(len(tokens))] = rng.choice([*replacements, *rng.choices(tokens, k=12)])
    return (head + key + "".join(tokens)).encode()


@pytest.mark.parametrize("kind", get_registry().load_all_kinds(), ids=lambda kind: kind.name)
@pytest.mark.parametrize("mutation_count", [15, pytest.param(400, marks=pytest.mark.slow)])
def test_lint_and_check_agree_on_readability(kind, tmp_path, mutation_count):
    rng = random.Random(kind.name)
    sheets = [build_sheet(kind.name, kind.example)]
    sheets += [build_sheet(kind.name, **get_generator_example(kind))] if kind.generator else []
    for sheet in sheets:
        instance = sheet.get_instance("s1" if sheet.has_variants else None)
        solutions, schema = render_solutions(sheet, instance), tmp_path / get_handout_filenames(sheet).schema
        schema.write_text(build_handout_files(sheet, instance)[schema.name], "utf-8")
        for data in [solutions.encode(), *(mutate_answer(solutions, rng) for _ in range(mutation_count))]:
            [linted] = lint_answer_file(
                write_answers(tmp_path, data), schema, get_registry()
            ).result.exercises
            [checked] = check(sheet, data, instance.student, "format").exercises
            assert (linted.status, *linted.read_errors) == (checked.status, *checked.read_errors), (
                data.decode()
            )
            assert linted.normalized_answer == checked.normalized_answer, data.decode()
