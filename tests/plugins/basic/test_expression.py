import pytest

from grader.testing import SheetError, pose

KIND = "basic/expression"


def check_answer(expected, answer, **given):
    return pose(KIND, {"variables": ["x", "y"], "expected": expected} | given).check(f"expression: {answer}")


@pytest.mark.parametrize(
    ("expected", "answer"),
    [
        ("x + 1", "(x^2 - 1)/(x - 1)"),
        ("(x + y)^30", "(x^2 + 2xy + y^2)^15"),
        ("abs(x)", "sqrt(x^2)"),
        ("max(x, y)", "y + relu(x - y)"),
        ("max(0, 1 - x y)", "max(0,1-yx)"),
        ("ln(x/(1 - x))", "log(x) - log(1 - x)"),
        ("2 ln(x)", "ln(x^2)"),
        ("sigmoid(x)", "(1 + tanh(x/2))/2"),
        ("ln(1 + e^x)", "-ln(1 - σ(x))"),
        ("0", "exp(x) exp(y) - exp(x + y)"),
        ("x/2", "0,5 x"),
    ],
)
def test_equivalent_form_is_correct(expected, answer):
    assert check_answer(expected, answer).status == "correct"


@pytest.mark.parametrize(
    ("expected", "answer"),
    [
        ("x", "x + 10^-200"),
        ("(x^2 + 1)^200", "(x^2 + 1)^200 + 10^-40"),
        ("x", "relu(x)"),
        ("x", "min(x, 10^9)"),
        ("abs(x - 5000)", "5000 - x"),
        ("sqrt((x - 5000)^2)", "5000 - x"),
        ("abs(x)", "max(abs(x), 0.000001)"),
        ("0", "relu(min(x - 900, y - 900))"),
        ("0", "exp(-x^2 - 200)"),
        ("exp(x)", "2.718281828459045^x"),
        ("x", "x + 0/(y - y)"),
        ("x", "x + 0 ln(-1 - y^2)"),
    ],
)
def test_different_function_is_wrong(expected, answer):
    result = check_answer(expected, answer)
    assert result.status == "wrong"
    assert result.findings[0].witness["point"].keys() == {"x", "y"}


@pytest.mark.parametrize(
    ("domain", "status"),
    [({"x": [0, 5]}, "correct"), ({"x": ["-0.001", 5]}, "wrong"), ({"y": [0, 5]}, "wrong")],
)
def test_only_domain_is_compared(domain, status):
    result = check_answer("relu(x)", "x", domain=domain)
    assert result.status == status
    for finding in result.findings:
        assert all(
            float(low) <= finding.witness["point"][name] <= high for name, (low, high) in domain.items()
        )


@pytest.mark.parametrize(
    ("domain", "status"), [({}, "undecided"), ({"x": [1, 2]}, "correct"), ({"x": [-1, 2]}, "wrong")]
)
def test_partly_undefined_answer_needs_domain(domain, status):
    assert check_answer("ln(x^2)", "2 ln(x)", domain=domain).status == status


@pytest.mark.parametrize(
    ("answer", "code"),
    [
        ("-6 w (x w^2 + 1)^2 x", "wrong-sign"),
        ("w (x w^2 + 1)^2 x", "constant-factor"),
        ("6 ln(2) w (x w^2 + 1)^2 x", "constant-factor"),
        ("3 (x w^2 + 1)^2", "missing-inner-derivative"),
        ("0", "different-function"),
    ],
)
def test_usual_mistake_is_diagnosed(answer, code):
    question = pose(KIND, "variables: [w, x]\nderivative: {of: (x w^2 + 1)^3, by: w}")
    assert [finding.code for finding in question.check(answer).findings] == [code]


def test_derivative_by_definition_holds_other_variables_fixed():
    given = "variables: [w, y]\ndefinitions: {loss: (h - y)^2, h: tanh(w)}\nderivative: {of: loss, by: h}"
    assert pose(KIND, given).check("2 (tanh(w) - y)").status == "correct"


def test_solution_uses_allowed_names():
    given = "variables: [x]\ndefinitions: {t: tanh(x)}\nderivative: {of: tanh(x), by: x}\nallowed: [t]"
    question = pose(KIND, given)
    assert question.solution == {"expression": "1 - t^2"}
    assert question.check("1 - tanh(x)^2").findings[0].code == "forbidden-name"


@pytest.mark.parametrize(
    ("definitions", "solution"),
    [
        ({"s": "1/(1 + e^(-3x))"}, "3*s - 3*s^2"),
        ({"s": "(e^x - e^-x)/(e^x + e^-x)"}, "1 - s^2"),
        ({"s": "e^x/(e^x + e^y)", "t": "e^y/(e^x + e^y)"}, "s - s^2"),
    ],
)
def test_derivative_is_solved_in_terms_of_its_own_function(definitions, solution):
    given = {"variables": ["x", "y"], "derivative": {"of": "s", "by": "x"}, "allowed": list(definitions)}
    assert pose(KIND, given | {"definitions": definitions}).solution == {"expression": solution}


def test_listed_function_forbids_the_others():
    assert check_answer("sigmoid(x)", "σ(x)", allowed=["x", "exp"]).status == "invalid"
    assert check_answer("sigmoid(x)", "1/(1 + e^-x)", allowed=["x", "exp"]).status == "correct"


@pytest.mark.parametrize(
    "answer", ["9^9^9^9^9", "x^x^x^x^x^x", "(x + y + 1)^999", "exp(" * 900 + "x" + ")" * 900, "abs(x)" * 1500]
)
def test_huge_answer_earns_nothing(answer):
    assert check_answer("x 2^x", answer).status in ("wrong", "undecided")


@pytest.mark.parametrize(
    ("lines", "code"),
    [
        ("expected: x + z", "syntax"),
        ("expected: ln(-1 - x^2)", "undefined"),
        ("derivative: {of: x, by: z}", "unknown-word"),
        ("expected: x\nallowed: [z]", "unknown-word"),
        ("expected: x\ndomain: {x: [1, 1]}", "out-of-range"),
        ("expected: x\ndomain: {z: [0, 1]}", "unknown-word"),
        ("expected: a\ndefinitions: {a: b, b: a + x}", "cycle"),
        ("expected: x\ndefinitions: {x: 1}", "repeated-key"),
    ],
)
def test_invalid_given_is_reported_on_its_line(lines, code):
    with pytest.raises(SheetError) as error:
        pose(KIND, f"variables: [x]\n{lines}")
    assert [(finding.code, finding.line) for finding in error.value.findings] == [
        (code, 7 + lines.count("\n"))
    ]
