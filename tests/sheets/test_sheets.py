from fractions import Fraction
from pathlib import Path
from textwrap import dedent

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import grader
from grader.api import Grid
from grader.services.validation import collect_warnings, validate_problems, validate_test_cases
from grader.sheets.loading import parse_sheet
from grader.testing import pose
from grader.testing.factories import get_registry

PATH = Path(__file__).with_name("sheet.yaml")
GATE = "exercises: [{id: q, kind: mcp/gate, given: {formula: A}}]\n"


def parse(text):
    return parse_sheet(text if isinstance(text, bytes) else dedent(text).encode(), PATH, get_registry())


def collect_errors(text):
    with pytest.raises(grader.SheetError) as raised:
        parse(text)
    return raised.value.findings


def test_sheet_with_several_errors_reports_all_with_lines():
    findings = collect_errors("""\
        titel: Week 9
        exercises:
          - id: a
            kind: perceptron/wieghts
          - id: b
            kind: perceptron/weights
            pionts: 2
            given: {formula: A xor B}
          - id: c
            kind: perceptron/weights
            given:
              examples:
                - {x: [1, 1], class: 1}
                - {x: [1, 1], class: 0}
          - id: A
            kind: perceptron/trace
            given:
              examples: [{x: [0], class: 1}, {x: [1], class: 0}, {x: [2], class: 1}]
              start: {w0: 0, w1: 0}
              update: sign
          - id: e
            kind: cnf/convert
            given:
              formula: A and (B
              form: [cnf
        """)
    message_by_line = {}
    for finding in findings:
        message_by_line[finding.line] = message_by_line.get(finding.line, "") + finding.message
    assert "Did you mean `title`?" in message_by_line[1]
    assert "Did you mean `perceptron/weights`?" in message_by_line[4]
    assert "Did you mean `points`?" in message_by_line[7]
    assert message_by_line[8].startswith("b: ")
    assert any(message.startswith("c: ") for message in message_by_line.values())
    assert "already used on line 3" in message_by_line[15]
    assert any(message.startswith("A: ") and "stop" in message for message in message_by_line.values())
    assert "column" in message_by_line[24]
    assert "not closed" in message_by_line[25]


def test_sheet_error_names_file_and_line(tmp_path):
    path = tmp_path / "week.yaml"
    path.write_text("title: x\nfeedback: all\n" + GATE, encoding="utf-8")
    with pytest.raises(grader.SheetError, match=r"week\.yaml:2: `all` is not known"):
        grader.load_sheet(path)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", "empty"),
        ("sheet: week9\nq1: {bias: 1}", "an answer file"),
        ("exercises: []", "at least 1"),
        ("format: 2\nnovelty: 1\n" + GATE, "format 2"),
        ("due: 2027-03-05 17:00\n" + GATE, "no time zone"),
        ("due: 2027-03-05 17:00 Australia/Sidney\n" + GATE, "Australia/Sydney"),
        ("due: 2027-04-04 02:30 Australia/Sydney\n" + GATE, "clocks change"),
        ("due: 2027-02-30 17:00 UTC\n" + GATE, "not a real time"),
        ("late: {per_day: 0.1}\n" + GATE, "percentage"),
        ("id: ../up\n" + GATE, "names files"),
        (GATE.replace("id: q", "id: Student"), "cannot be an id"),
        (GATE.replace("id: q", "id: q, points: -1"), "too small"),
        (GATE.replace("id: q", "id: q, rubric: {style: 1}"), "`style` is not known"),
        (GATE.replace("given: {formula: A}", "generate: {}"), "needs an `id`"),
        (GATE.replace("id: q", "id: q, tests: [{answer: {}}]"), "expects nothing"),
        ("id: s\nexercises: [{id: q, kind: cnf/recipe, generate: {}}]", "cannot be generated"),
        (
            "exercises: [{id: q, kind: lgg/clauses, given: {clauses: [p(a) :- q(a), r(a), p(b)]}}]",
            "one item or two",
        ),
        (GATE.encode("utf-16")[:-1], "not valid UTF-16"),
        ("title: " + "[" * 500 + "]" * 500 + "\nexercises: " + "[" * 500 + "]" * 500, "100 levels"),
        (b"#" * (16 * 2**20 + 1), "16 MiB"),
    ],
    ids=lambda value: value if len(value) < 25 else "",
)
def test_invalid_sheet_is_rejected_with_cause(text, expected):
    assert expected in " ".join(finding.message for finding in collect_errors(text))


@pytest.mark.parametrize(
    ("terms", "lgg"),
    [
        ("[f(a,b), f(c,d)]", "f(X, Y)"),
        ("[f([a],{b}), f([c],{b})]", "f([X], {b})"),
        ("[[a,b], [a|c]]", "[a|T]"),
        ("[010, 10]", "10"),
        ("[no, no]", "no"),
    ],
)
def test_unquoted_terms_are_parsed_verbatim(terms, lgg):
    sheet = parse(f"exercises:\n  - {{id: q, kind: lgg/terms, given: {{terms: {terms}, ask: [lgg]}}}}\n")
    assert grader.check(sheet, f"q:\n  lgg: {lgg}".encode()).passed


def test_anchors_and_merge_keys_work_beside_invalid_yaml():
    sheet = parse("""\
        exercises:
          - &first
            id: a
            kind: lgg/terms
            points: 3
            given: &data
              terms: [f([a], b), f([c], b)]
          - <<: *first
            id: b
            given: {<<: *data, ask: [lgg, substitution]}
        """)
    result = grader.check(sheet, b"a: {lgg: f([X], b)}\nb: {lgg: f([X], b)}")
    assert [exercise.score for exercise in result.exercises] == [3, Fraction(3, 2)]


TERMS = "{terms: [f(a), f(b)], ask: [lgg, substitution]}"


@pytest.mark.parametrize(
    ("keys", "status", "score"),
    [
        ({}, "partial", Fraction(1, 2)),
        ({"points": 1, "rubric": {"lgg": 2}}, "partial", Fraction(2, 3)),
        ({"points": 4, "rubric": {"lgg": 1, "substitution": 0}}, "correct", 4),
        ({"rubric": {"lgg": 0}}, "wrong", 0),
        ({"points": 0}, "partial", 0),
    ],
)
def test_points_and_rubric_weight_criteria(keys, status, score):
    result = pose("lgg/terms", TERMS, **keys).check("lgg: f(X)")
    assert (result.status, result.score) == (status, score)


def test_fractional_points_sum_exactly():
    sheet = parse(
        "exercises:\n"
        + "".join(
            f"- {{id: q{number}, points: 1/3, kind: mcp/gate, given: {{formula: A}}}}\n" for number in "123"
        )
    )
    answers = "".join(f"q{number}: {{excite: [A], threshold: 1}}\n" for number in "123")
    assert grader.check(sheet, answers.encode()).score == 1


def test_failing_test_cases_are_reported_with_lines():
    sheet = parse("""\
        exercises:
          - id: q
            kind: perceptron/weights
            given: {formula: A}
            tests:
              - {answer: {weights: [1], bias: -1}, status: [correct, partial], score: 1}
              - {answer: {weights: [1], bias: 0}, status: wrong, witness: {inputs: {A: 0}}}
              - {name: status, answer: {weights: [1], bias: 0}, status: correct}
              - {name: score, answer: {weights: [1], bias: 0}, score: 1}
              - {name: code, answer: {weights: [1], bias: 0}, code: nonsense}
              - {name: witness, answer: {weights: [1], bias: 0}, witness: {inputs: {A: 1}}}
        """)
    assert [(error.line, error.message.split("`")[1]) for error in validate_test_cases(sheet)] == [
        (8, "status"),
        (9, "score"),
        (10, "code"),
        (11, "witness"),
    ]


def test_test_case_is_solution_when_solver_exceeds_limits():
    text = "exercises:\n- id: q\n  kind: perceptron/net\n  given: {formula: A xor B xor C, units: 3}\n"
    [finding] = validate_problems(parse(text))
    assert "`tests`" in finding.message
    net = "{h: {weights: [1, 1, 1], threshold: 2}, y: {weights: {A: 1, B: 1, C: 1, h: -2}, threshold: 1}}"
    sheet = parse(text + f"  tests: [{{answer: {{units: {net}}}, status: correct}}]\n")
    assert not list(validate_problems(sheet))
    assert list(sheet.get_instance().exercises[0].solution["units"]) == ["h", "y"]


def test_rubric_weight_of_unasked_part_is_error():
    sheet = parse("exercises: [{id: q, kind: lgg/terms, given: {terms: [a, b]}, rubric: {substitution: 3}}]")
    assert "does not ask for" in next(validate_problems(sheet)).message


def test_schema_violation_is_only_warning():
    assert not list(collect_warnings(parse(GATE)))
    assert "'Title'" in next(collect_warnings(parse("Title: Gates\n" + GATE))).message


TUTORIAL = (Path(__file__).parents[2] / "exercises/tutorial.yaml").read_text(encoding="utf-8")


@settings(max_examples=150)
@given(
    st.lists(
        st.tuples(
            st.integers(0, len(TUTORIAL)), st.integers(0, 9), st.text("[]{}()':,|&*#-\t\n 0a", max_size=2)
        ),
        min_size=1,
        max_size=3,
    )
)
def test_mutated_sheet_loads_or_raises_sheet_error(edits):
    text = TUTORIAL
    for index, deleted_count, inserted in edits:
        text = text[:index] + inserted + text[index + deleted_count :]
    try:
        assert parse(text.encode()).exercises
    except grader.SheetError as error:
        assert error.findings
        assert all(finding.code != "plugin" for finding in error.findings), error


def test_blank_alternative_is_ignored_and_two_alternatives_are_invalid():
    question = pose("perceptron/separable", "formula: A")
    assert question.check("weights: [1]\nbias: -1\nconflict:").status == "correct"
    hedged = question.check("weights: [1]\nbias: -1\nconflict: [0, 1]")
    assert (hedged.status, hedged.findings[0].code) == ("invalid", "several-alternatives")


@pytest.mark.parametrize("method", ["describe", "explain", "sketch"])
@pytest.mark.parametrize(
    "block", [42, Grid(["a", "b"], [["1", "2"], ["3"]])], ids=["no block", "ragged table"]
)
def test_block_that_cannot_be_rendered_fails_validation(monkeypatch, method, block):
    monkeypatch.setattr(type(get_registry().get_kind("mcp/gate")), method, lambda *_: [block])
    [finding] = validate_problems(parse(GATE))
    assert (finding.code, finding.line) == ("unsolved", 1)
    assert f"`{method}` of `mcp/gate`" in finding.message
