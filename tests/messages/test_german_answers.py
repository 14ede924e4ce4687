"""German words are read in every language, so that a mark never depends on the language."""

import pytest
import yaml

from grader import check
from grader.api import Choice, Column, Message, Number, Table
from grader.messages.languages import use_language
from grader.parsing.yaml_text.writer import write_yaml
from grader.render.record import build_exercise_record
from grader.render.template import render_solutions, render_template
from grader.storage.result_records import encode_record
from grader.testing import pose
from grader.testing.factories import build_sheet, get_registry
from grader.toolkit.boolean.formula import parse_formula
from tests.golden.grading import CASE_PATHS
from tests.messages.cases import pose_cases, pose_problems

TRACE = """
    examples: [{x: [0], class: 0}, {x: [1], class: 1}]
    start: {w0: 0, w1: 0}
    update: error
    rate: 0.5
    stop: {epochs: 1}
"""


def summarize_results(instance, answers):
    for result in map(instance.check, answers):
        record = build_exercise_record(result)
        findings = [(item.code, item.path, encode_record(item.witness or {})) for item in record.findings]
        yield instance.problem_id, result.status, result.score, result.answer_hash, findings


@pytest.mark.parametrize("kind", CASE_PATHS)
def test_marks_ids_and_hashes_are_equal_in_both_languages(kind):
    cases = list(pose_cases(kind))
    with use_language("de"):
        german_instances = [instance for instance, _ in pose_problems(kind)]
        solutions = [write_yaml({"q": item.solution}).partition(":")[2] for item in german_instances]
    for (english, answers), german, solution in zip(cases, german_instances, solutions, strict=True):
        expected = list(summarize_results(english, [*answers, solution]))
        with use_language("de"):
            assert list(summarize_results(german, [*answers, solution])) == expected
        assert expected[-1][1] == ("pending" if kind == "manual" else "correct")


def fill_template(blank, solution):
    """Keep the template's keys and table headings, and add the values of `solution`."""
    if isinstance(blank, dict) and isinstance(solution, dict):
        return blank | {key: fill_template(blank.get(key), value) for key, value in solution.items()}
    return blank + solution.partition("\n")[2] if blank and blank.strip() else solution


@pytest.mark.parametrize("kind", [kind for kind in CASE_PATHS if kind != "manual"])
def test_filled_german_template_is_correct(kind):
    sheet = build_sheet(kind, get_registry().get_kind(kind).example)
    sheet.language = "de"
    template, solution = (
        yaml.load(render(sheet, sheet.get_instance()), yaml.BaseLoader)
        for render in (render_template, render_solutions)
    )
    assert check(sheet, write_yaml(fill_template(template, solution)).encode(), feedback="score").passed


def test_german_solution_has_german_headings_and_actions():
    with use_language("de"):
        table = pose("perceptron/trace", TRACE).solution["table"]
    assert table.split()[:4] == ["Beispiel", "Summe", "Ausgabe", "Aktion"]
    assert {"addieren", "subtrahieren"} < set(table.split())


@pytest.mark.parametrize(
    ("kind", "given", "answer"),
    [
        (
            "perceptron/trace",
            TRACE,
            "table: |\n  Beispiel; Summe; Ausgabe; Aktion; w0 neu; w1 neu\n  Epoche 1\n"
            "  1; 0; 1; Subtrahieren; -0,5; unverändert\n  2; -0,5; 0; addieren; 0; 0,5",
        ),
        ("perceptron/weights", "formula: A und B", "weights: [1; 1]\nthreshold: 1,5"),
        ("perceptron/weights", "formula: A und B", "weights: (0,5; 0,5)\nthreshold: 0,75"),
        ("perceptron/weights", "formula: A und B", "weights: [0,5; 0,5]\nthreshold: 0,75"),
        (
            "perceptron/inequalities",
            "formula: A",
            "inequalities: 0 < Schwellenwert und 0,5 w1 ≥ 0,5 θ",
        ),
        ("basic/expression", "{expected: 'max(x, 0.5)', variables: [x]}", "max(x; 0,5)"),
        ("cnf/convert", "formula: A -> B", "formula: nicht A oder B"),
        ("cnf/convert", "formula: A und nicht (B oder C)", "formula: A and NICHT B und not C"),
        ("cnf/convert", "formula: A or not A", "formula: wahr"),
        ("cnf/convert", "formula: A and not A", "formula: falsch"),
        ("lgg/subsumes", "{general: p(a), specific: p(b)}", "subsumes: nein"),
        ("lgg/unify", "terms: [f(a), f(b)]", "unifier: nicht unifizierbar, da a ≠ b"),
        ("mcp/gate", "formula: A and B", "{excite: [A, B], inhibit: keine, threshold: 2}"),
        (
            "mcp/gate",
            "{formula: A and not B, inverted_inputs: ja}",
            "{excite: [A, nicht B], threshold: 2}",
        ),
    ],
)
def test_answer_in_german_is_correct_on_an_english_sheet(kind, given, answer):
    result = pose(kind, given).check(answer)
    assert result.status == "correct", result.findings


@pytest.mark.parametrize(
    ("text", "variables"),
    [
        ("und or oder", ("oder", "und")),
        ("nicht", ("nicht",)),
        ("not nicht and wahr", ("nicht", "wahr")),
        ("A -> falsch", ("A", "falsch")),
    ],
)
def test_german_word_stays_a_variable_where_it_can_be_one(text, variables):
    assert parse_formula(text).variables == parse_formula(text, variables).variables == variables


def test_input_named_like_an_operator_combines_with_other_german_words():
    exercise = pose("cnf/convert", "formula: und -> wahr")
    assert exercise.check("formula: nicht und oder wahr").status == "correct"
    assert exercise.check("formula: wahr").status == "wrong"


def test_translation_that_no_alias_accepts_is_not_shown():
    table = Table(Column("sum", Number(), Message("sum")))
    clashing = Table(Column("sum", Number(), Message("sum"), ["Summe"]), Column("x", Number(), "Summe"))
    with use_language("de"):
        assert (table.labels, clashing.labels) == (["sum"], ["sum", "Summe"])
        assert Choice(Message("yes"), Message("no"), aliases={"ja": "yes"}).labels == ["ja", "no"]
