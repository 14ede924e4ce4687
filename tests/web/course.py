"""A made-up course in a directory: its files, its form values, and what is stored and graded."""

import csv
import json
import sqlite3
from contextlib import closing
from pathlib import Path

PLUGIN_DIRECTORY = Path(__file__).with_name("fake_plugin")
STUDENTS = {f"s{number}": f"Made-up student {number}" for number in range(1, 13)}
GROUPS = ("odd", "even")
"""The groups of s1, s3, ... and of s2, s4, ..."""
EXERCISES = """
- {id: and, kind: perceptron/weights, points: 2, given: {formula: A and B}}
- {id: failing, kind: fake/failing}
- id: lgg
  kind: lgg/terms
  points: 2
  given: {terms: ["f(a, a)", "f(b, b)"], ask: [lgg, substitution]}
"""


def make_record(**values):
    return {"pairs": [list(pair) for pair in values.items()]}


def make_unit(x1, x2, bias):
    return make_record(weights=[str(x1), str(x2)], bias=str(bias))


CORRECT, WRONG = make_unit(1, 1, -2), make_unit(1, 1, -1)


def write_course(directory, students=STUDENTS, exercises=EXERCISES, **settings_by_sheet):
    """Write a roster, a staff file, and a sheet for each keyword. Return the arguments of `grader serve`."""
    for name, settings in settings_by_sheet.items():
        (directory / f"{name}.yaml").write_text(f"id: {name}\n{settings}\nexercises:\n{exercises}", "utf-8")
    with open(directory / "roster.csv", "w", encoding="utf-8", newline="") as file:
        rows = [(*row, GROUPS[index % 2]) for index, row in enumerate(students.items())]
        csv.writer(file).writerows([("id", "name", "tutorial"), *rows])
    staff = "".join(f"tutor-{group},{group}\n" for group in GROUPS)
    (directory / "staff.csv").write_text(f"id,groups\n{staff}", "utf-8")
    return [*(f"{name}.yaml" for name in settings_by_sheet), "--roster", "roster.csv"]


def read_attempts(directory, **expected_columns):
    with closing(sqlite3.connect(directory / "attempts.sqlite")) as database:
        database.row_factory = sqlite3.Row
        rows = map(dict, database.execute("SELECT * FROM attempts ORDER BY id").fetchall())
    return [row for row in rows if expected_columns.items() <= row.items()]


def read_tokens(directory, filename="attempts.links.csv"):
    with open(directory / filename, encoding="utf-8-sig", newline="") as file:
        return {
            row.get("student") or row["id"]: row["link"].partition("#key=")[2] for row in csv.DictReader(file)
        }


def read_instructor_token(directory):
    return (directory / "attempts.instructor.txt").read_text().strip().partition("#key=")[2]


def read_graded_answers(directory):
    """Return the answers that `fake/failing` has graded."""
    path = directory / "graded.txt"
    return path.read_text().splitlines() if path.exists() else []


def read_results(results_directory):
    lines = (results_directory / "results.jsonl").read_text("utf-8").splitlines()
    return {record["student"]: record for record in map(json.loads, lines)}
