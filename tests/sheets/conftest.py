import json
from pathlib import Path

import pytest

from tests.support.cli import invoke_cli


class GeneratedCourse:
    """The sheet `w.yaml` in the working directory, used through the command line."""

    SHEET = """\
id: w
exercises:
  - {id: a, kind: lgg/terms, generate: {}}
  - {id: b, kind: lgg/clauses, generate: {}}
  - {id: gate, kind: mcp/gate, given: {formula: A and B}}
"""

    def __init__(self):
        self.path = Path("w.yaml")
        self.variants_path = Path("w.variants.jsonl")
        self.path.write_text(self.SHEET, "utf-8")

    def edit_sheet(self, old, new):
        text = self.path.read_text("utf-8")
        assert old in text
        self.path.write_text(text.replace(old, new), "utf-8")

    def run_handout(self, *students, options=(), exit_code=0):
        student_options = [f"--student={student}" for student in students]
        result = invoke_cli("handout", self.path, "-o", "out", *student_options, *options)
        assert result.exit_code == exit_code, result.output
        return result

    def solve_sheet(self, student):
        result = invoke_cli("solve", self.path, "--student", student)
        assert result.exit_code == 0, result.output
        return result.stdout

    def grade_answers(self, student, answers):
        """Return the record that `grader grade` writes for `answers`."""
        Path("submissions").mkdir(exist_ok=True)
        Path(f"submissions/{student}.yaml").write_text(answers, "utf-8")
        result = invoke_cli("grade", self.path, "submissions", "-o", "graded")
        assert result.exit_code in (0, 1), result.output
        records = map(json.loads, Path("graded/results.jsonl").read_bytes().splitlines())
        return next(record for record in records if record["student"] == student)

    def grade_statuses(self, student, answers):
        return [exercise["status"] for exercise in self.grade_answers(student, answers)["exercises"]]

    def read_records(self):
        return list(map(json.loads, self.variants_path.read_bytes().splitlines()))


@pytest.fixture
def course(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return GeneratedCourse()
