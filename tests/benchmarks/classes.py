"""Synthetic classes, in which every answer file is different."""

import re
import subprocess
from fractions import Fraction
from string import ascii_uppercase

import grader
from grader.render.template import render_solutions
from tests.benchmarks.timing import EXERCISES_DIRECTORY, GRADER_SCRIPT

TUTORIAL_PATH = EXERCISES_DIRECTORY / "tutorial.yaml"
_TRACE_EXAMPLES = [("a", (0, 1), -1), ("b", (2, 0), -1), ("c", (1, 1), 1)]
_GENERATED_KINDS = [
    "perceptron/weights", "perceptron/trace", "cnf/network", "mcp/gate", "lgg/terms", "lgg/clauses",
]  # fmt: skip


def write_class(directory, student_count, rng, *, are_answers_unique=False, template=""):
    """Write answers to the tutorial, of which about a quarter are wrong.

    With a `template`, each answer follows its question, as in the files that students submit.
    """
    directory.mkdir(parents=True)
    questions = {name: text for text, name in re.findall(r"((?:#.*\n)+)([\w-]+):\n", template)}
    for number in range(student_count):
        student = f"s{number:06}"
        comment = f"  # {student}" if are_answers_unique else ""
        answers = "".join(
            f"{questions.get(name, '')}{name}:{comment}\n{text}" for name, text in _draw_answers(rng).items()
        )
        (directory / f"{student}.yaml").write_text(f"student: {student}\n{answers}", encoding="utf-8")
    return directory


def write_class_styles(directory, large_student_count, rng):
    """Yield the name, the student count and the directory of a small class and of three large ones."""
    template = subprocess.check_output([GRADER_SCRIPT, "template", TUTORIAL_PATH], encoding="utf-8")
    for student_count, style, options in [
        (400, "", {}),
        (large_student_count, "", {}),
        (large_student_count, ", in the template", {"template": template}),
        (large_student_count, ", no answer typed twice", {"are_answers_unique": True}),
    ]:
        name = f"{student_count:,}{style}"
        yield name, student_count, write_class(directory / name, student_count, rng, **options)


def write_generated_sheet(directory, student_count, seed):
    """Return the paths of a new sheet with six generated exercises, and of a roster."""
    directory.mkdir(parents=True, exist_ok=True)
    sheet_path, roster_path = directory / "generated.yaml", directory / "roster.csv"
    exercises = "".join(
        f"- {{id: q{index}, kind: {kind}, generate: {{}}}}\n" for index, kind in enumerate(_GENERATED_KINDS)
    )
    sheet_path.write_text(f"id: generated\nseed: {seed}\nexercises:\n{exercises}", encoding="utf-8")
    roster_path.write_text("\n".join(["id", *(f"s{number}" for number in range(student_count))]), "utf-8")
    return sheet_path, roster_path


def write_variant_answers(directory, sheet_path, rng):
    """Write an answer file, with a few errors, for each student to whom problems were issued."""
    sheet = grader.load_sheet(sheet_path)
    directory.mkdir()
    for student in sheet.variant_store.students:
        solutions = render_solutions(sheet, sheet.get_instance(student))
        answers = solutions.replace(" -", " ", rng.randrange(3)).replace("X", "Y", rng.randrange(2))
        (directory / f"{student}.yaml").write_text(answers, encoding="utf-8")
    return directory


def _draw_answers(rng):
    def draw_value(correct, wrong):
        return wrong if rng.random() < 0.25 else correct

    k, m = rng.randint(1, 999), rng.randint(1, 9)
    x, y, z, w, v = (letter + rng.choice(["", "", "1", "2"]) for letter in rng.sample(ascii_uppercase, 5))
    h1, h2, h3 = (rng.choice("hcu") + str(number) for number in (1, 2, 3))
    return {
        "q1a": f"  weights: [{2 * k}, {4 * k}]\n  bias: {-draw_value(5, 3) * k}\n",
        "q1b": _draw_trace(draw_value(0, rng.randint(1, 20)), rng),
        "q2a": f"  weight: {m}\n  bias: -{draw_value(m, 3 * m)}/2\n",
        "q2b": f"  weight: {m}\n  bias: {draw_value(f'{m}/2 - {m}*n', f'-{3 * m}/2')}\n",
        "q2c": f"  positive: {m}\n  negated: -{m}\n  hidden_bias: {draw_value(f'{m}*k - ', '-')}1/2\n"
        "  output_weight: 1\n  output_bias: 1/2 - c\n",
        "q2c-example": "  units:\n"
        f"    {h1}: {{weights: {{A: {k}, B: {k}}}, bias: -0.5}}\n"
        f"    {h2}: {{weights: {{B: -1, C: 1, D: -1}}, bias: {draw_value(1.5, -0.5)}}}\n"
        f"    {h3}: {{weights: {{D: {m}, E: -{m}}}, bias: 0.5}}\n"
        f"    y: {{weights: {{{h1}: 1, {h2}: 1, {h3}: 1}}, bias: -2.5}}\n",
        "q3a": f"  lgg: f(g(a, {x}), [1, 2, [3, 4 | {y}] | {draw_value(w, y)}], 1 + {z})\n"
        f"  substitution: {x}/{{b, h(x, y)}}, {y}/{{[], [5]}}, {w}/{{[5], []}}, {z}/{{2*6, 6}}\n",
        "q3b": f"  lgg: q(f({x})) :- p({x}, {y}), r({draw_value(y, v)}, {z}), r({w}, {z})\n"
        f"  substitution: {x}/{{a, x}}, {y}/{{b, y}}, {z}/{{c, z}}, {w}/{{b, w}}\n",
        "q3b-reduced": f"  lgg: q(f({x})) :- p({x}, {y}), r({y}, {z}){draw_value('', f', r({w}, {z})')}\n",
    }


def _draw_trace(wrong_row_number, rng):
    weights, rows, has_converged = [Fraction(-1, 2), 0, 1], [], False
    while not has_converged:
        has_converged = True
        for name, x, target in _TRACE_EXAMPLES:
            total = sum(w * value for w, value in zip(weights, (1, *x), strict=True))
            output = 1 if total >= 0 else -1
            weights = [w + (target - output) * value for w, value in zip(weights, (1, *x), strict=True)]
            if len(rows) + 1 == wrong_row_number:
                weights[rng.randrange(3)] += rng.choice([-2, -1, 1, 2])
            has_converged &= output == target
            action = {0: "none", 2: "add", -2: "subtract"}[target - output]
            cells = [name, f"{float(total):g}", str(output), action, *(f"{float(w):g}" for w in weights)]
            rows.append(f"    {' '.join(cells)}\n")
    return "  table: |\n    example prediction rounded action w0 w1 w2\n" + "".join(rows)
