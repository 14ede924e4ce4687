"""Grades the cases through the command line. All selected kinds share five calls, to save start-up time."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from textwrap import indent

import yaml

from tests.golden.mutations import select_mutations
from tests.support.cli import run_cli

CASE_PATHS = {path.stem.replace("--", "/"): path for path in sorted(Path(__file__).parent.glob("cases/*"))}
MUTATION_COUNT = 6
DOMINANT_WEIGHT = 10**9
"""With this weight in the rubric, the score to four decimals is the credit for that one criterion."""


@dataclass
class Answer:
    label: str
    text: str
    result: dict = field(default_factory=dict)
    criteria: dict = field(default_factory=dict)


@dataclass
class Problem:
    kind: str
    name: str
    criteria: list
    answers: list
    given: str
    generate: str
    template: str = ""

    @property
    def exercise_id(self):
        """Part of the seed of a generated problem."""
        return f"{self.kind.replace('/', '-')}-{self.name}"


class TextDumper(yaml.SafeDumper):
    """Leaves strings such as `1` and `yes` unquoted, as a student does."""

    yaml_implicit_resolvers = {}

    def choose_scalar_style(self):
        # Double quotes keep a table on one line.
        return '"' if "\n" in self.event.value else super().choose_scalar_style()


def dump_flow(tree):
    text = yaml.dump(tree, Dumper=TextDumper, default_flow_style=True, sort_keys=False, width=10**6)
    return text.removesuffix("...\n").strip()


def load_problems(kind):
    cases = yaml.load(CASE_PATHS[kind].read_bytes(), yaml.BaseLoader)
    for name, case in cases["problems"].items():
        answers = [Answer(f"answer {index}", text) for index, text in enumerate(case.get("answers", ()), 1)]
        given, generate = case.get("given", ""), case.get("generate", "")
        yield Problem(kind, name, cases["criteria"], answers, given, generate)


def grade_kinds(kinds, directory):
    """Return the problems of `kinds`, with their templates and graded answers."""
    problems = [problem for kind in kinds for problem in load_problems(kind)]
    issue_problems(problems, directory)
    pairs = [(problem, answer) for problem in problems for answer in problem.answers]
    results = check_answers([(*pair, "") for pair in pairs], "solution", directory)
    for (_, answer), result in zip(pairs, results, strict=True):
        answer.result = result
    # No documented output has the criteria, so each is measured with a rubric.
    probes = [
        (problem, answer, criterion)
        for problem, answer in pairs
        for criterion in problem.criteria
        if answer.result["status"] == "partial" and len(problem.criteria) > 1
    ]
    for (_, answer, criterion), result in zip(probes, check_answers(probes, "score", directory), strict=True):
        answer.criteria[criterion] = result["score"]
    return problems


def issue_problems(problems, directory):
    """Fill in each problem's generated `given` and template, and add its solution and mutations."""
    exercises = [
        format_exercise(problem.exercise_id, problem.kind, given=problem.given, generate=problem.generate)
        for problem in problems
    ]
    # One generated exercise, so that the handout has the same layout for any selection of kinds.
    exercises.append(format_exercise("padding", "lgg/terms", generate="{}"))
    (directory / "golden.yaml").write_text("id: golden\nexercises:\n" + "".join(exercises), "utf-8")
    # A new variants file would get a random secret.
    record = {"format": 2, "sheet": "golden", "student": "s0", "variant": "v0", "problems": {}, "secret": ""}
    variants_path = directory / "golden.variants.jsonl"
    variants_path.write_text(json.dumps(record), "utf-8")
    run_cli("handout", "golden.yaml", "-o", "handout", "--student", "s1", cwd=directory, exit_codes=[0])
    variant = json.loads(variants_path.read_bytes().splitlines()[-1])["problems"]
    template = (directory / "handout/s1/golden-answers.yaml").read_text("utf-8")
    output = run_cli("solve", "golden.yaml", "--student", "s1", cwd=directory, exit_codes=[0]).stdout
    solutions = yaml.load(output, yaml.BaseLoader)
    for problem in problems:
        if problem.generate:
            # The variant of a kind with an answer key has only the drawn keys.
            given = yaml.load(problem.given, yaml.BaseLoader) or {}
            issued = variant[problem.exercise_id]["given"]
            problem.given = dump_flow(issued | {key: given[key] for key in given if key not in issued})
        # The exercise's key, with the comments above it and the indented lines below it.
        problem.template = re.search(rf"(?m)(^#.*\n)*^{problem.exercise_id}:.*\n(^ .*\n)*", template)[0]
        solution = solutions[problem.exercise_id]
        mutations = select_mutations(solution, MUTATION_COUNT)
        problem.answers = [
            Answer("solution", dump_flow(solution)),
            *problem.answers,
            *(Answer(description, dump_flow(mutated)) for description, mutated in mutations),
        ]


def check_answers(entries, feedback, directory):
    """Return the exercise result for each problem, answer and dominant criterion (or "") in `entries`."""
    if not entries:
        return []
    sheet, answers = "exercises:\n", ""
    for index, (problem, answer, criterion) in enumerate(entries):
        rubric = f"{criterion}: {DOMINANT_WEIGHT}" if criterion else ""
        sheet += format_exercise(f"case-{index}", problem.kind, given=problem.given, rubric=rubric)
        answers += f"case-{index}:\n{indent(answer.text, '  ')}\n"
    (directory / "cases.yaml").write_text(sheet, "utf-8")
    (directory / "answers.yaml").write_text(answers, "utf-8")
    arguments = ("cases.yaml", "answers.yaml", "--feedback", feedback, "--format", "json")
    result = json.loads(run_cli("check", *arguments, cwd=directory, exit_codes=[0, 1]).stdout)
    assert result["findings"] == []
    return result["exercises"]


def format_exercise(exercise_id, kind, **values):
    keys = "".join(f"  {key}:\n{indent(text, '    ')}\n" for key, text in values.items() if text)
    return f"- id: {exercise_id}\n  kind: {kind}\n{keys}"
