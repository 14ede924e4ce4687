import pytest

EXAM = """\
id: exam
seed: test
feedback: solution
exercises:
  - {id: q1, kind: perceptron/weights, points: 2, generate: {}}
  - {id: q2, kind: lgg/terms, points: 5, generate: {}}
  - {id: q3, kind: cnf/convert, given: {formula: A -> B}}
"""


@pytest.fixture
def exam_path(tmp_path, monkeypatch):
    """A sheet in the working directory, beside the roster `class.csv`."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "class.csv").write_text('id,name\nz1,"A</style> ""B"""\nz2,C\nz3,D\n', encoding="utf-8")
    path = tmp_path / "exam.yaml"
    path.write_text(EXAM, encoding="utf-8")
    return path
