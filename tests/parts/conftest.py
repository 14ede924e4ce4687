from pathlib import Path
from textwrap import dedent, indent

import pytest

from grader import check
from grader.sheets.loading import parse_sheet


@pytest.fixture
def load_group(tmp_path):
    """Loads a sheet whose only item is the group `q`, which starts on line 3."""

    def load_sheet(text):
        source = "id: week\nexercises:\n- id: q\n" + indent(dedent(text).strip(), "  ") + "\n"
        path = Path(tmp_path, "week.yaml")
        path.write_text(source, encoding="utf-8")
        return parse_sheet(source.encode(), path)

    return load_sheet


@pytest.fixture
def grade_last_part(load_group):
    """Returns what a student sees of the last part of a group."""

    def grade_answers(text, answers, level="hint"):
        return check(load_group(text), answers.encode(), feedback=level).exercises[-1]

    return grade_answers
