"""A made-up course in a temporary directory, driven through the command line."""

import csv
import io
import json
import zipfile

from click.testing import CliRunner

from grader.cli import main

SHEET = """\
id: week9
title: Week 9
{terms}
exercises:
  - {{id: q1, kind: perceptron/weights, points: 2, given: {{formula: A and B}}}}
  - {{id: q2, kind: manual, points: 3, given: {{solution: THE MODEL ANSWER}}}}
"""
RIGHT = "q1: {weights: [1, 1], bias: -1.5}\n"
WRONG = "q1: {weights: [1, 1], bias: -0.5}\n"
DEADLINE = "due: 2027-03-05 17:00 Australia/Sydney\nlate: {per_day: 10%, max_days: 5}"
CANVAS_HEADER = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
MOODLE_HEADER = [
    "Identifier", "Full name", "Email address", "Status", "Grade", "Maximum Grade", "Grade can be changed",
    "Last modified (submission)", "Last modified (grade)", "Feedback comments",
]  # fmt: skip


def invoke_cli(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def parse_csv_rows(data, delimiter=","):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline=""), delimiter=delimiter))


def snapshot_directory(directory):
    return {
        path.relative_to(directory).as_posix(): path.read_bytes()
        for path in directory.rglob("*")
        if path.is_file()
    }


class CourseFixture:
    def __init__(self, root, terms="", sheet=None):
        self.root, self.results = root, root / "results"
        self.sheet = self.write("week9.yaml", sheet or SHEET.format(terms=terms))

    def write(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def write_csv(self, name, rows, **dialect):
        text = io.StringIO()
        csv.writer(text, **dialect).writerows(rows)
        return self.write(name, text.getvalue())

    def write_directory(self, files, name="in"):
        for path, content in files.items():
            self.write(f"{name}/{path}", content)
        return self.root / name

    def write_zip(self, files, name="download.zip"):
        with zipfile.ZipFile(self.root / name, "w", zipfile.ZIP_DEFLATED) as archive:
            for path, content in files.items():
                archive.writestr(path, content)
        return self.root / name

    def write_overrides(self, text):
        return self.write("week9.overrides.csv", text)

    def fill_to_mark(self, fill):
        """Saves `to-mark.csv` as the overrides, with the cells that `fill(row)` gives."""
        rows = [row | (fill(row) or {}) for row in self.to_mark]
        return self.write_csv("week9.overrides.csv", [list(rows[0]), *(row.values() for row in rows)])

    def grade(self, *arguments):
        return invoke_cli("grade", self.sheet, *arguments, "-o", self.results)

    def export(self, gradebook, *options):
        return invoke_cli("export", self.results, "--into", gradebook, *options)

    def read(self, name):
        return (self.results / name).read_text(encoding="utf-8")

    @property
    def records(self):
        return {
            record["student"]: record for record in map(json.loads, self.read("results.jsonl").splitlines())
        }

    @property
    def scores(self):
        return {student: record["score"] for student, record in self.records.items()}

    @property
    def grades(self):
        return {row["student"]: row for row in parse_csv_rows((self.results / "grades.csv").read_bytes())}

    @property
    def to_mark(self):
        return parse_csv_rows((self.results / "to-mark.csv").read_bytes())

    def list_review_reasons(self):
        """Return the reasons of the required reviews, by student, for those who have any."""
        reasons = {
            student: [
                review["reason"] for review in record.get("reviews", ()) if review.get("required", True)
            ]
            for student, record in self.records.items()
        }
        return {student: values for student, values in reasons.items() if values}

    def list_finding_codes(self, student):
        return [finding["code"] for finding in self.records[student]["findings"]]
