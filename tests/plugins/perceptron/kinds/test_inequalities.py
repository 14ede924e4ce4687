import operator

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.testing import pose
from tests.oracles import separation as oracle
from tests.oracles.boolean import get_codes
from tests.oracles.fourier_motzkin import is_satisfiable

KIND = "perceptron/inequalities"


def implies(premises, claims):
    return not any(is_satisfiable([*premises, ([-x for x in a], -c, not strict)]) for a, c, strict in claims)


def are_equivalent(first, second):
    return implies(first, second) and implies(second, first)


@given(oracle.separable_targets(), st.data())
def test_mutated_system_is_graded_as_by_fourier_motzkin(target, data):
    problem, rows, *_ = target
    expected = [
        (
            [v if is_positive else -v for v in (*x, 1)],
            0,
            not oracle.is_output_correct(0, is_positive, problem["at_zero"]),
        )
        for x, is_positive in rows.values()
    ]
    system = data.draw(st.permutations(expected))
    a, _, strict = system.pop()
    combination = [x + y for x, y in zip(a, expected[0][0], strict=True)]
    system += data.draw(
        st.sampled_from(
            [
                [(a, 0, strict), (combination, 1, True)],
                [([3 * x for x in a], 0, strict), (combination, 0, False)],
                [(a, 0, not strict)],
                [(a, 1, strict)],
                [(combination, 0, strict)],
                [([*a[:-1], a[-1] + 1], 0, strict)],
            ]
        )
    )
    texts = [
        " + ".join(f"({x})w{j}" for j, x in enumerate(a[:-1], 1)) + f" + {c} {'>' if s else '>='} ({a[-1]})θ"
        for a, c, s in system
    ]
    result = pose(KIND, problem).check({"inequalities": texts})
    closed = [[(a, c, False) for a, c, _ in inequalities] for inequalities in (system, expected)]
    status = (
        "correct" if are_equivalent(system, expected) else "partial" if are_equivalent(*closed) else "wrong"
    )
    assert result.status == status
    findings = {finding.code: finding for finding in result.findings}
    assert ("too-weak" in findings) != implies(system, expected)
    assert ("too-strong" in findings) != implies(expected, system)
    finding = findings.get("too-weak")
    if finding and "equation" in finding.witness:
        x, _ = rows[oracle.get_witness_name(finding.witness)]
        assert is_satisfiable([*system, ([*x, 1], 0, False), ([-v for v in (*x, 1)], 0, False)])
    elif finding:
        point = [*finding.witness["weights"], -finding.witness["threshold"]]
        values = [(sum(map(operator.mul, a, point, strict=True)) + c, strict) for a, c, strict in system]
        assert all(value > 0 if strict else value >= 0 for value, strict in values)
        assert oracle.list_misclassified(rows, point[:-1], point[-1], problem["at_zero"])
    if finding := findings.get("too-strong"):
        assert not implies(expected, [system[texts.index(finding.witness["inequality"])]])


@pytest.mark.parametrize(
    ("text", "evidence"),
    [
        ("[w1 < θ, w2 < θ, w1 + w2 > θ]", {"inputs": {"a": 1, "b": 1}}),
        ("[w1 < θ, w2 < θ, w1 + w2 >= θ, 2 w1 > 3]", {"opposite": "−2 w1 + 3 ≥ 0"}),
        (
            "[2 w1 < θ, w1 > 1, θ <= 2]",
            {
                "contradiction": [
                    {"inequality": "−2 w1 + θ > 0", "factor": "1"},
                    {"inequality": "w1 − 1 > 0", "factor": "2"},
                    {"inequality": "−θ + 2 ≥ 0", "factor": "1"},
                ]
            },
        ),
    ],
)
def test_too_strong_has_evidence_and_shows_the_unit_only_in_the_spoiler(text, evidence):
    finding = pose(KIND, "formula: a and b").check(f"inequalities: {text}").findings[0]
    assert finding.code == "too-strong"
    assert {key: value for key, value in finding.witness.items() if key != "inequality"} == evidence
    assert "w1 =" in finding.spoiler[0]
    assert "w1 =" not in finding.message


@pytest.mark.parametrize(
    "text",
    [
        "[0 < θ, w1 < θ, w2 < θ, w1 + w2 ≥ θ]",
        "[w₁ + w₀ < 0, w_2 + w_0 < 0, w1 + w2 + w0 >= 0]",
        "|\n  w1 < theta <= w1 + w2\n  w2 < theta",
        "\n  w1 < θ\n  w2 < θ\n  w1·1 + w2·1 ≥ θ",
        "w1 < θ; w2 < θ and θ =< w1 + w2",
        "[0,5 w1 < 0,5 θ, w2 < θ, w1 + w2 >= θ]",
        "[w1 - θ < 0, 0 > w2 - θ, w1 + w2 + b >= 0]",
    ],
)
def test_system_in_a_common_notation_is_correct(text):
    assert pose(KIND, "formula: a and b").check(f"inequalities: {text}").status == "correct"


@pytest.mark.parametrize(
    "text", ["[0 >= 0]", "[0 > 0]", "[w1 = 1]", "[w1 >= 1, w2 >= 1, θ >= 2]", "[]", "[w1 w2 > θ]"]
)
def test_trivial_system_scores_zero(text):
    assert pose(KIND, "formula: a and b").check(f"inequalities: {text}").score == 0


@pytest.mark.parametrize(
    ("text", "status", "code"),
    [
        ("[w1 <= θ, w2 <= θ, w1 + w2 > θ]", "partial", "rule-at-zero"),
        ("[w1 > θ, w2 > θ, w1 + w2 <= θ]", "wrong", "signs-flipped"),
        ("[w1 < w0, w2 < w0, w1 + w2 >= w0]", "wrong", "bias-threshold-confused"),
    ],
)
def test_common_mistake_is_diagnosed(text, status, code):
    result = pose(KIND, "formula: a and b").check(f"inequalities: {text}")
    assert (result.status, get_codes(result)[-1]) == (status, code)


def test_finding_has_the_line_of_its_inequality():
    question = pose(KIND, "formula: a and b")
    lines = [
        question.check(f"inequalities: |\n  w1 < θ\n  {text}\n").findings[-1].line
        for text in ("w3 < θ", "θ < 0")
    ]
    assert lines == [3, 3]


def test_duplicates_do_not_count_towards_the_inequality_limit():
    question = pose(KIND, "formula: not a")
    assert question.check({"inequalities": ["w1 < θ <= 0"] * 10_000}).status == "correct"
    assert get_codes(question.check({"inequalities": [" < ".join(["w1"] * 6000)]})) == ["limit"]
