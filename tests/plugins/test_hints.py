"""No finding at the level `hint` holds a right answer to the same target, under this kind or another."""

import re
from collections import Counter
from copy import replace
from fractions import Fraction
from itertools import product
from random import Random

import pytest
from msgspec import Struct
from msgspec.structs import astuple

from grader.api import Diagram, Line
from grader.grading.student_view import build_student_exercise
from grader.testing import pose
from grader.testing.factories import get_generator_example, get_registry
from grader.toolkit.boolean.target import TargetFunction
from tests.oracles.separation import list_misclassified
from tests.support.no_knowledge import generate_questions

KINDS = {kind.name: kind for kind in get_registry().load_all_kinds() if kind.criteria}
STUDENT_COUNT = 5
MUTATION_COUNT = 8
NUMBER = r"-?\d+(?:[./]\d+)?"
REPLACEMENTS = [
    (r"(?<![\w.])\d+", ["0", "1", "2", "3", "7"]),
    (r"-(?=[\d\w])|(?<![\w.-])(?=\d)", ["", "-"]),
    (r"[<>]=?", ["<", "<=", ">", ">="]),
    (r"\b(?:and|or)\b", ["and", "or"]),
    (r"\bnot ", [""]),
    (r"^(?:yes|no)$", ["yes", "no"]),
    (r"\b[A-Z]\w*", ["X", "Y", "Fresh", "a"]),
    (r"\b[a-z]\w*(?=[,)}])", ["X", "Fresh", "a"]),
    (r", \w+\([^()]*\)|\n.*", [""]),
    (r"(?<=\))$", [", extra(X)"]),
]
EXTRA_SETTINGS = {
    f"perceptron/{name}": ["{target: table}"]
    for name in ("weights", "separable", "inequalities", "polynomial")
}
# A net can compute a target that one unit computes too, which generated problems avoid.
EXTRA_GIVENS = {
    name: ["formula: x1 or not x2", "formula: x1 and (x2 or x3)"]
    for name in ("perceptron/net", "perceptron/polynomial", "cnf/network", "cnf/convert", "mcp/net")
} | {"cnf/recipe": ["form: dnf"]}


def build_questions(kind):
    givens = [kind.example, *EXTRA_GIVENS.get(kind.name, [])]
    questions = [pose(kind.name, given) for given in givens]
    if kind.generator:
        example = get_generator_example(kind)
        for settings in [example["generate"], *EXTRA_SETTINGS.get(kind.name, [])]:
            questions += generate_questions(kind.name, settings, example["given"], STUDENT_COUNT)
    return questions


def mutate_answer(value, random):
    """Change or drop one part of a written answer."""
    if isinstance(value, str):
        edits = [(match, texts) for pattern, texts in REPLACEMENTS for match in re.finditer(pattern, value)]
        if not edits:
            return value
        match, texts = random.choice(edits)
        return value[: match.start()] + random.choice(texts) + value[match.end() :]
    if not value:
        return value
    changed = value.copy()
    key = random.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if random.random() < (0.3 if isinstance(value, list) else 0.05):
        del changed[key]
    else:
        changed[key] = mutate_answer(value[key], random)
    return changed


def generate_answers(question, questions, random):
    yield from (other.solution for other in questions)
    for _ in range(MUTATION_COUNT * max(1, 8 // len(questions))):
        answer = mutate_answer(question.solution, random)
        yield answer
        yield mutate_answer(answer, random)
    if question.kind.name == "perceptron/separable":
        names = [row.name for row in question.problem.target.rows]
        yield from ({"conflict": random.sample(names, count)} for count in range(1, len(names) + 1))


def get_hints(exercise_result):
    return build_student_exercise(exercise_result, "hint").grading_findings


def walk_values(value):
    yield value
    if isinstance(value, dict):
        value = list(value.values())
    elif isinstance(value, Struct):
        value = astuple(value)
    if isinstance(value, list | tuple):
        for item in value:
            yield from walk_values(item)


def parse_numbers(text):
    return [Fraction(number) for number in re.findall(rf"(?<![\w.]){NUMBER}", text)]


def extract_units(values, texts):
    """Yield the weights and the bias of every unit in a witness, a plot, a sentence or a worked sum."""
    for value in values:
        if isinstance(value, Line):
            yield [value.a, value.b, value.c]
        elif isinstance(value, dict) and isinstance(value.get("weights"), list | tuple):
            yield [*value["weights"], value.get("bias", -value.get("threshold", 0))]
    for text in texts:
        for match in re.finditer(rf"(?:(?:w\d+|θ) = {NUMBER}(?:, | and )?)+", text):
            numbers = parse_numbers(match[0])
            if match[0].startswith("w0"):
                yield [*numbers[1:], numbers[0]]
            else:
                yield [*numbers[:-1], -numbers[-1]]
        for match in re.finditer(rf"\((?:{NUMBER}(?:, )?)+\)(?: and the (bias|threshold) {NUMBER})?", text):
            *numbers, last = parse_numbers(match[0])
            if match[1]:
                yield [*numbers, last if match[1] == "bias" else -last]
        signed_text = text.replace(" - ", " + -")
        for match in re.finditer(rf"(?:{NUMBER}·\(?{NUMBER}\)? \+ )+{NUMBER}(?= =)", signed_text):
            yield parse_numbers(match[0])[::2]


def is_working_unit(target, numbers):
    *weights, bias = numbers
    rows = {row.name: (row.x, row.is_positive) for row in target.rows}
    return len(weights) == len(target.inputs) and any(
        not list_misclassified(rows, weights, bias, at_zero) for at_zero in ("positive", "negative")
    )


def build_candidate_answers(question, values, fragments):
    """Yield each part of a hint as a whole answer, and in place of each field of the solution."""
    solution = question.solution
    for value in values:
        if isinstance(value, dict) and value:
            yield value
            fragments = [*fragments, ", ".join(f"{key}/{item}" for key, item in value.items())]
        if isinstance(value, Diagram):
            yield {"units": convert_diagram(value)}
    for key, fragment in product(solution, fragments):
        # One number, or yes and no, occurs in a hint by coincidence.
        if not re.fullmatch(rf"{NUMBER}|yes|no|y|n", str(solution[key])):
            yield solution | {key: fragment}
    for value in values:
        if "conflict" in solution and isinstance(value, list) and value:
            yield {"conflict": value}


def convert_diagram(diagram):
    return {
        vertex.name: {
            "weights": {edge.source: edge.label for edge in diagram.edges if edge.target == vertex.name},
            "threshold": vertex.label,
        }
        for vertex in diagram.vertices
        if vertex.role != "input"
    }


def get_target(question):
    target = getattr(question.problem, "target", None)
    return target if isinstance(target, TargetFunction) else None


def build_sibling_questions(question):
    """Return the questions of other kinds whose answers are formulas for the same Boolean target."""
    target = get_target(question)
    if target is None or target.examples or "-" in target.outputs:
        return []
    given = {"table": target.outputs, "inputs": list(target.inputs)}
    return [
        *(pose("cnf/convert", given | {"form": form}) for form in ("cnf", "dnf")),
        pose("perceptron/polynomial", given | {"degree": len(target.inputs)}),
    ]


def find_leaks(question, siblings, answer, finding, checked):
    """Yield the right answers in `finding`, apart from what the student wrote or the question shows.

    `checked` collects the candidates for this question, because most of them recur in many hints.
    """
    values = list(walk_values([finding.message, dict(finding.witness), list(finding.blocks)]))
    texts = [value.replace("−", "-") for value in values if isinstance(value, str)]
    answer_texts = [value for value in walk_values(answer) if isinstance(value, str)]
    target = get_target(question)
    own_numbers = Counter(map(abs, parse_numbers(" ".join(answer_texts))))
    holds_units = bool(answer.keys() & {"weights", "units", "table", "g"})
    for numbers in extract_units(values, texts):
        is_own_unit = holds_units and Counter(abs(number) for number in numbers if number) <= own_numbers
        if target and not is_own_unit and is_working_unit(target, numbers):
            yield numbers
    shown_texts = [value for value in walk_values(question.description) if isinstance(value, str)]
    known_text = re.sub(r"\s", "", " ".join([*answer_texts, *shown_texts]))
    fragments = {
        fragment
        for text in texts
        for fragment in [text, *re.findall(r"`([^`]+)`", text), *re.findall(r": (.+?)\.?$", text)]
        if re.sub(r"\s", "", fragment) not in known_text
    }
    for other in [question, *siblings]:
        for candidate in build_candidate_answers(other, values, sorted(fragments)):
            if (key := (id(other), repr(candidate))) not in checked:
                checked.add(key)
                if other.check(candidate).status == "correct":
                    yield candidate


def search_hints(kind_name, get_findings=get_hints):
    """For each wrong answer that gets a hint, yield its leaks by finding code."""
    questions, random = build_questions(KINDS[kind_name]), Random(kind_name)
    for question in questions:
        siblings, checked = build_sibling_questions(question), set()
        for answer in generate_answers(question, questions, random):
            result = question.check(answer)
            if result.status in ("wrong", "partial") and (findings := get_findings(result)):
                yield {
                    finding.code: (answer, finding.message, leak)
                    for finding in findings
                    for leak in find_leaks(question, siblings, answer, finding, checked)
                }


@pytest.mark.parametrize("kind_name", KINDS)
def test_no_hint_holds_a_right_answer(kind_name):
    leaks_by_answer = list(search_hints(kind_name))
    assert not [leaks for leaks in leaks_by_answer if leaks]
    assert len(leaks_by_answer) >= 40


@pytest.mark.parametrize(
    ("kind_name", "code"),
    [
        ("perceptron/inequalities", "too-strong"),
        ("perceptron/separable", "not-a-conflict"),
        ("lgg/subsumes", "does-subsume"),
    ],
)
def test_a_disclosed_spoiler_is_detected(kind_name, code):
    def get_hints_with_spoilers(result):
        return [replace(finding, blocks=finding.spoiler) for finding in result.grading_findings]

    assert any(code in leaks for leaks in search_hints(kind_name, get_hints_with_spoilers))
