"""An irregular answer file gives the same result as a clean one, or an error with its line and cause."""

import json
from functools import partial
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

import grader
from grader.grading.answer_files import parse_answer_file
from grader.parsing.nodes import node_to_text_tree
from grader.parsing.yaml_text.normalization import decode_text
from grader.render.record import build_result_record
from grader.render.terminal import render_terminal
from grader.sheets.loading import parse_sheet
from grader.storage.result_records import encode_record

SHEET = parse_sheet(
    b"""
id: week9
exercises:
  - {id: unit, kind: perceptron/weights, given: {formula: x1 and not x2}}
  - id: terms
    kind: lgg/terms
    given: {terms: ["[a, f(b, c)]", "[d, f(b, e), g]"], ask: [lgg, substitution]}
  - {id: form, kind: cnf/convert, given: {formula: A -> B}}
""",
    Path(__file__).with_name("week9.yaml"),
)
UNIT = "unit:\n  weights: [1, -1.5]\n  bias: -0.5\n"
TERMS = "terms:\n  lgg: '[X, f(b, Y) | Z]'\n  substitution: X/{a, d}, Y/{c, e}, Z/{[], [g]}\n"
FORM = "form:\n  formula: not A or B\n"
CLEAN = UNIT + TERMS + FORM
AS_JSON = {
    "unit": {"weights": [1, -1.5], "bias": -0.5},
    "terms": {"lgg": "[X, f(b, Y) | Z]", "substitution": "X/{a, d}, Y/{c, e}, Z/{[], [g]}"},
    "form": {"formula": "not A or B"},
}


def check_answers(text, **options):
    return grader.check(SHEET, text if isinstance(text, bytes) else text.encode(), **options)


def get_statuses(text):
    return [exercise.status for exercise in check_answers(text).exercises]


SAME_AS_CLEAN = {
    "clean": CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 big-endian": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "latin-1 in a comment": ("# Zoë\n" + CLEAN).encode("latin-1"),
    "windows-1252": CLEAN.replace("-0.5", "–½").replace("not A", "¬A").encode("cp1252"),
    "tabs": CLEAN.replace("  ", "\t"),
    "one tab": CLEAN.replace("  bias", "\tbias"),
    "tabs and four spaces": CLEAN.replace("  ", "    ").replace("    lgg", "\tlgg"),
    "tabs after bullets": CLEAN.replace(" [1, -1.5]", "\n\t•\t1\n\t•\t-1.5"),
    "non-breaking spaces": CLEAN.replace(" ", "\xa0"),
    "zero-width space": CLEAN.replace("bias", "\u200bbias"),
    "curly quotes": CLEAN.replace("'[", "‘[").replace("]'", "]’").replace("not A or B", "“not A or B”"),
    "dashes": CLEAN.replace("-1.5", "–1.5").replace("-0.5", "−0.5"),
    "dashes as bullets": CLEAN.replace(" [1, -1.5]", "\n    – 1\n    – -1.5"),
    "space after the minus": CLEAN.replace("-0.5", "- 0.5"),
    "letter case": CLEAN.replace("unit:", "UNIT :").replace("bias", "Bias").replace("lgg", "LGG"),
    "decimal commas": CLEAN.replace(".5", ",5"),
    "full-width digits": CLEAN.replace("-0.5", "－０．５"),
    "semicolons": CLEAN.replace("[1, -1.5]", "[1; -1,5]"),
    "no brackets": CLEAN.replace("[1, -1.5]", "1, -1.5"),
    "round brackets": CLEAN.replace("[1, -1.5]", "(1 -1.5)"),
    "decimal comma on one line": "unit: {weights: [1, -1.5], bias: -0,5}\n" + TERMS + FORM,
    "unquoted list": CLEAN.replace("'", ""),
    "bracketed substitution": CLEAN.replace("X/{", "[X/{").replace("[g]}", "[g]}]"),
    "terms on one line": UNIT
    + "terms: {lgg: [X, f(b, Y) | Z], substitution: X/{a, d}, Y/{c, e}, Z/{[], [g]}}\n"
    + FORM,
    "tag-like negation": CLEAN.replace("not A", "! A"),
    "glued negation": CLEAN.replace("not A or B", "!A | B"),
    "comments": CLEAN.replace("\n", "  # so I think\n"),
    "comment after a damaged line": CLEAN.replace("X/{", "[X/{").replace("[g]}", "[g]}]  # done"),
    "block scalar": CLEAN.replace("not A or B", "|\n    not A\n    or B"),
    "document markers": f"---\n{CLEAN}...\n",
    "code fence": f"```yaml\n{CLEAN}```\n",
    "all indented": "".join(f"  {line}\n" for line in CLEAN.splitlines()),
    "keys at the margin in brackets": "unit: {\nweights: [1, -1.5],\nbias: -0.5\n}\n" + TERMS + FORM,
    "one key indented by mistake": UNIT + " " + TERMS + FORM,
    "an id without its colon": UNIT + TERMS.replace("terms:", "terms") + FORM,
    "an open quote in a header": 'sheet: "week9\n' + CLEAN,
    "a comma after a header": "sheet: week9,\n" + CLEAN,
    "no space in a header": "sheet:week9 # mine\n" + CLEAN,
    "rules between answers": f"{UNIT}--------\n{TERMS}======\n{FORM}",
    "tabs after colons and before comments": CLEAN.replace(": ", ":\t").replace("\n", "\n\t# yes\n"),
    "a term as a bullet": CLEAN.replace("lgg: ", "lgg:\n    - "),
    "template left above": "unit:\n  weights:\n  bias:\n" + CLEAN,
    "the same answer twice": CLEAN + "unit: {bias: -1/2, weights: [1, -3/2]}\n",
    "anchors": "unit:\n  weights: [&one 1, -1.5]\n  <<: {bias: -0.5}\n" + TERMS + FORM,
    "json": json.dumps(AS_JSON),
    "json without spaces": json.dumps(AS_JSON, separators=(",", ":")),
    "json with tabs": json.dumps(AS_JSON, indent="\t"),
    "json lacking a comma between answers": json.dumps(AS_JSON, indent=2).replace("  },", "  }", 1),
}


@pytest.mark.parametrize("text", SAME_AS_CLEAN.values(), ids=SAME_AS_CLEAN)
def test_irregular_file_gives_result_of_clean_file(text):
    result = check_answers(text)
    assert [(exercise.status, exercise.findings) for exercise in result.exercises] == [("correct", [])] * 3
    assert result.score == 3
    assert not result.findings


INVALID_ANSWERS = {
    "open bracket": ("unit:\n  weights: [1, -1.5\n  bias: -0.5\n", 2, "not closed"),
    "open brace": ("unit: {weights: [1, -1.5], bias: -0.5\n", 1, "not closed"),
    "open quote": ("unit:\n  weights: [1, -1.5]\n  bias: '-0.5\n", 3, "quotation mark"),
    "no space": (UNIT.replace("bias: ", "bias:"), 3, "space after the colon"),
    "no spaces at all": ("unit:\n  bias:-0.5\n  weights:[1,-1.5]\n", 2, "space after the colon"),
    "no space on one line": ("unit: {weights: [1, -1.5], bias:-0.5}\n", 1, "space after the colon"),
    "no space after the id": ("unit:{weights: [1, -1.5], bias: -0.5}\n", 1, "space after the colon"),
    "misaligned": (UNIT.replace("  bias", " bias"), 3, "indented"),
    "too far in": ("unit:\n  bias: -0.5\n    weights: [1, -1.5]\n", 3, "indented"),
    "bullet or minus": (UNIT.replace("-0.5", "\n  - 0.5"), 4, "minus sign or start a list"),
    "indented bullet or minus": (UNIT.replace("-0.5", "\n    - 0.5"), 4, "minus sign or start a list"),
    "comma after a bracket": (UNIT.replace("]", "],"), 2, "`,` cannot follow"),
    "no colon": (UNIT.replace("bias:", "bias"), 3, "`key: value`"),
    "no value": (UNIT.replace("[1, -1.5]", "{x1: 1, x2: }"), 2, "found nothing"),
    "two readings": (UNIT.replace("-0.5", "-1,000"), 3, "two readings"),
    "unknown key": (UNIT.replace("bias", "bais"), 3, "Did you mean `bias`"),
    "repeated key": (UNIT + "  bias: 7\n", 4, "twice"),
    "control character": (UNIT.replace("-0.5", "-0\x00.5"), 3, "control character"),
    "huge exponent": (UNIT.replace("-0.5", "1e100000000"), 3, "1,000 digits"),
    "deep nesting": ("unit:\n  bias: 1\n  weights: " + "[" * 50_000 + "]" * 50_000 + "\n", 3, "100 levels"),
    "not a mapping": ("unit: 42\n", 1, "`weights:`"),
}


@pytest.mark.parametrize(("unit", "line", "cause"), INVALID_ANSWERS.values(), ids=INVALID_ANSWERS)
def test_error_invalidates_one_answer_and_reports_line_and_cause(unit, line, cause):
    first, *others = check_answers(FORM + unit + TERMS).exercises
    assert (first.status, first.score) == ("invalid", 0)
    assert [exercise.status for exercise in others] == ["correct", "correct"]
    assert any(cause in finding.message and finding.line == line + 2 for finding in first.findings), (
        first.findings
    )


@given(st.text().filter(lambda text: not text.startswith("\ufeff")))
def test_unicode_encodings_are_decoded_exactly(text):
    assert [decode_text(text.encode(encoding)) for encoding in ("utf-8", "utf-8-sig", "utf-16")] == [text] * 3


@pytest.mark.parametrize("indent", [None, 2])
def test_syntax_error_in_json_invalidates_one_answer(indent):
    text = json.dumps(AS_JSON, indent=indent).replace("-0.5", "-0.5 7 : :")
    assert get_statuses(text) == ["invalid", "correct", "correct"]


def test_unclosed_bracket_in_json_invalidates_one_answer():
    text = json.dumps(AS_JSON, indent=2).replace("    ],", "    ,")
    assert get_statuses(text) == ["invalid", "correct", "correct"]


def test_exponential_alias_expansion_is_rejected():
    aliases = "a0: &a0 [1, 1, 1, 1, 1, 1, 1, 1, 1]\n"
    aliases += "".join(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12))
    assert get_statuses(aliases + "unit: {weights: *a11, bias: 0}\n" + TERMS + FORM) == [
        "invalid",
        "correct",
        "correct",
    ]


def test_alias_resolves_anchor_of_earlier_entry():
    result = check_answers("scratch: &w [1, -1.5]\nunit: {weights: *w, bias: -0.5}\n")
    assert result.exercises[0].status == "correct"


@pytest.mark.parametrize(
    ("substitution", "code"),
    [
        ("", "missing-part"),
        ("  substitution: X/{a, \n", "syntax"),
        ("  subst: X/{a, d}\n", "unknown-key"),
        ("  subst = X/{a, d}\n", "unknown-key"),
        (" substitution: X/{a, d}\n", "yaml"),
        ("    substitution: X/{a, d}\n", "yaml"),
    ],
)
def test_invalid_part_loses_only_its_own_marks(substitution, code):
    terms = check_answers("terms:\n  lgg: [X, f(b, Y) | Z]\n" + substitution).exercises[1]
    assert (terms.status, float(terms.score)) == ("partial", 0.5)
    assert code in [finding.code for finding in terms.findings]


@pytest.mark.parametrize(
    "text", ["", "# nothing\n", "unit:\n", "unit: {}\n", "unit:\n  bias:\n", '{"unit": null}', "{}"]
)
def test_empty_answer_has_status_blank(text):
    result = check_answers(text)
    assert [exercise.status for exercise in result.exercises] == ["blank"] * 3
    assert (result.score, result.complete) == (0, True)


@pytest.mark.parametrize("extra_indentation", ["", "  "])
def test_id_indented_like_field_starts_own_answer(extra_indentation):
    file = parse_answer_file(f"q1:\n  bias: 1\n  q2:\n  {extra_indentation}bias: 2\n".encode(), ["q1", "q2"])
    assert parse_entries(file) == {"q1": {"bias": "1"}, "q2": {"bias": "2"}}


@pytest.mark.parametrize(("field", "value"), [("lgg: [a]-b", "[a]-b"), ("weights:\n    x1: 1", {"x1": "1"})])
def test_field_named_like_unanswered_exercise_stays_in_its_answer(field, value):
    file = parse_answer_file(f"q1:\n  {field}\n".encode(), ["q1", "lgg", "weights"])
    assert parse_entries(file) == {"q1": {field.partition(":")[0]: value}}


@pytest.mark.parametrize(
    "nested",
    [
        "  form:\n    formula: not A or B\n",
        "  form:\n  formula: not A or B\n",
        "  Form: {formula: B or not A}\n",
    ],
)
def test_indented_word_id_starts_own_answer(nested):
    assert get_statuses(UNIT + nested + TERMS) == ["correct"] * 3
    assert get_statuses(UNIT + TERMS + nested) == ["correct"] * 3


def test_indented_id_does_not_capture_later_fields():
    assert get_statuses(UNIT + TERMS.replace("  subst", "  form: simple\n  subst")) == [
        "correct",
        "correct",
        "blank",
    ]


@pytest.mark.parametrize("formula", ["! [A and B]", "! 'A'", "!A [B]"])
def test_negation_is_not_parsed_as_yaml_tag(formula):
    assert parse_entries(parse_answer_file(f"q1:\n  formula: {formula}\n".encode(), ["q1"])) == {
        "q1": {"formula": formula}
    }


def parse_entries(file):
    return {
        name: node_to_text_tree(next(iter(answers)).parse_node()) for name, answers in file.entries.items()
    }


def normalize_whitespace(value):
    if isinstance(value, dict):
        return {key: normalize_whitespace(item) for key, item in value.items()}
    return [normalize_whitespace(item) for item in value] if isinstance(value, list) else value.split()


TEXTS = st.sampled_from(
    [
        *("", "-0.5", "f(a, b)", "[X|Y]", "p(X) :- q(X), r(X)", "X/{a, b}", "! (A and B)", "¬A ∧ B", "it's"),
        *(
            "a # b",
            "a: b",
            "{",
            "(",
            "*a",
            "&b",
            "- 1",
            "---",
            "%",
            '"s"',
            "😀",
            "w0\tw1\n1\t2\n",
            "a\nq2: b",
        ),
        "long # " * 30,
    ]
)
VALUES = st.recursive(
    TEXTS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["lgg", "not x1"]), inner),
    max_leaves=6,
)
WRITERS = st.builds(
    partial,
    st.just(yaml.dump),
    default_flow_style=st.sampled_from([None, True, False]),
    default_style=st.sampled_from([None, *"'\"|>"]),
    allow_unicode=st.booleans(),
    explicit_end=st.booleans(),
) | st.builds(partial, st.just(json.dumps), indent=st.sampled_from([None, 0, 2, "\t"]))


@settings(max_examples=400)
@given(st.fixed_dictionaries({"q1": VALUES, "q2": VALUES}), WRITERS)
def test_output_of_yaml_and_json_libraries_round_trips(answers, write):
    file = parse_answer_file(write(answers).encode(), ["q1", "q2"])
    assert (normalize_whitespace(parse_entries(file)), file.findings) == (normalize_whitespace(answers), [])


def test_two_different_answers_require_manual_review():
    result = check_answers(CLEAN + "UNIT: {weights: [0, 0], bias: 1}\n")
    assert [exercise.status for exercise in result.exercises] == ["undecided", "correct", "correct"]
    assert (result.score, result.exercises[0].score, result.complete) == (None, None, False)
    assert "lines 1 and 9" in result.exercises[0].findings[0].message


def test_unknown_key_and_title_are_reported():
    result = check_answers("My homework\n" + CLEAN.replace("form:", "from:"))
    assert [(finding.code, finding.line) for finding in result.findings] == [
        ("stray-text", 1),
        ("unknown-key", 8),
    ]
    assert "Did you mean `form`?" in result.findings[1].message
    assert (result.score, result.provisional_score) == (None, 2)


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (b"sheet: week8\n" + CLEAN.encode(), "other-sheet"),
        (b"%PDF-1.7\nunit: 1", "not-text"),
        (b"PK\x03\x04\x14\x00", "not-text"),
        (CLEAN.encode("utf-16")[:-1], "encoding"),
        (CLEAN.encode("utf-16-le"), "not-text"),
        (b"Dear tutor, I could not do it.", "not-an-answer-file"),
        (b"\x1f\x8b\x00", "not-an-answer-file"),
        (b"- 1\n- 2\n", "not-an-answer-file"),
        (bytes(range(1, 256)) * 10, "not-an-answer-file"),
        (b"#" * (4 * 2**20 + 1), "limit"),
    ],
    ids=range(10),
)
def test_ungradable_file_requires_manual_review(data, code):
    result = check_answers(data)
    assert {exercise.status for exercise in result.exercises} == {"invalid"}
    assert (result.score, result.complete, result.findings[0].code) == (None, False, code)


def test_student_id_is_text_and_argument_overrides_header():
    assert check_answers("student: 007\n").student == "007"
    result = check_answers("student: 007\n" + CLEAN, student="008")
    assert (result.student, result.score, result.findings[0].code) == ("008", 3, "other-student")


def test_cached_answer_has_lines_of_its_own_file():
    wrong = UNIT.replace("-0.5", "oops")
    assert [
        check_answers("\n" * line_offset + wrong).exercises[0].findings[0].line for line_offset in (0, 5, 0)
    ] == [3, 8, 3]


NOISE = st.sampled_from(
    [*"[]{}()'\":,|>!&*#-?%@`\\\t\n \x00\x1b½“", "\n  ", ": ", "- ", "<<", "---\n", "9" * 1500]
)


@settings(max_examples=600)
@given(
    st.lists(st.tuples(st.integers(len("terms:\n  "), len(TERMS) - 1), st.integers(0, 3), NOISE), max_size=4)
)
def test_mutation_of_one_answer_does_not_affect_others(edits):
    text = TERMS[:-1]
    for index, deleted, inserted in edits:
        text = text[:index] + inserted + text[index + deleted :]
    result = check_answers(UNIT + text + "\n" + FORM, feedback="solution")
    unit, terms, form = result.exercises
    assert (unit.status, form.status) == ("correct", "correct")
    assert terms.status != "error", terms.error_detail
    assert json.loads(encode_record(build_result_record(result)))["exercises"][1]["status"] == terms.status
    assert "\x00" not in render_terminal(result, "answers.yaml")


@settings(max_examples=400)
@given(st.lists(NOISE | st.sampled_from(["unit", "terms", "lgg", "student", "sheet", "1", "a"]), max_size=25))
def test_any_text_gets_a_result(tokens):
    assert {exercise.status for exercise in check_answers("".join(tokens)).exercises} <= {
        "blank",
        "invalid",
        "wrong",
        "undecided",
    }


def test_next_question_is_not_part_of_answer():
    commented = UNIT + "\n# Find the LGG of [a, *b] & [c].\n#\n" + TERMS
    [plain], [under_question] = (
        parse_answer_file(text.encode(), ["unit", "terms"]).entries["unit"] for text in (UNIT, commented)
    )
    assert under_question == plain


@pytest.mark.parametrize(
    "text",
    [
        'why: "one\n#2 two"\n',
        "why: 'one\n#2 two\n  three'\n",
        "why: one\n#2\n",
        'why: "say \\"one\n#2 two"\n',
        "why:  # it's\n  'one\n#2 two'\n",
        "why:\n  # it's\n  'one\n#2 two'\n",
        "why: [\"it's\", 'one\n#2 two']\n",
        "why: [a#b, 'one\n#2 two']\n",
    ],
)
def test_quoted_line_starting_with_number_sign_is_text(text):
    [answer] = parse_answer_file(text.encode(), ["why"]).entries["why"]
    assert node_to_text_tree(answer.parse_node()) == yaml.safe_load(text)["why"]
