"""Input at or past a limit is graded or rejected with a message, within 1 GiB."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

resource = pytest.importorskip("resource")
TUTORIAL = Path(__file__).parents[2] / "exercises/tutorial.yaml"
CORRECT_ANSWER = "q2a: {weight: 1, bias: -1/2}\n"
HUGE_ANSWERS = {
    "copies of a line": lambda: "a: 1\n" * 800_000,
    "copies of an answer": lambda: "q1a: 1\n" * 590_000,
    "copies of a field": lambda: "q1a:\n" + " bias: 1\n" * 450_000,
    "a long list": lambda: "q1a:\n bias: 1\n weights: [" + "1," * 2_000_000 + "]\n",
    "open brackets": lambda: "q1a: " + "[" * 4_000_000,
    "open quotes": lambda: "q1a: [" + " '" * 1_000_000,
    "deep indentation": lambda: "q1a:\n" + "".join(" " * depth + "a:\n" for depth in range(1, 2800)),
    "merge keys": lambda: "q1a:\n <<: [" + ",".join(f"{{k{n}: 1}}" for n in range(200_000)) + "]",
    "a million rows": lambda: (
        "q1b:\n table: |\n  example prediction rounded action w0 w1 w2\n" + "  a\n" * 10**6
    ),
    "a tower of powers": lambda: "q2b: {weight: 9^9^9^9, bias: 1e100000000}",
    "a large power": lambda: "q2c: {positive: 1, negated: 1, hidden_bias: (p+k+1)^1000, output_weight: 1}",
    "a long sum": lambda: "q2b: {bias: 1, weight: " + "n+" * 1_900_000 + "n}",
    "a deep term": lambda: "q3a:\n lgg: " + "f(" * 10**6 + "a" + ")" * 10**6,
    "a long clause": lambda: "q3b:\n lgg: q(f(X)) :- " + ",".join(f"r(Y{n},Z{n})" for n in range(200_000)),
    "a chain of units": lambda: (
        "q2c-example:\n units:\n  h0: {weights: {A: 1}, bias: -1}\n"
        + "".join(f"  h{n + 1}: {{weights: {{h{n}: 1}}, bias: -1}}\n" for n in range(80_000))
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("build_answer", HUGE_ANSWERS.values(), ids=HUGE_ANSWERS)
def test_huge_answer_does_not_affect_other_answers(tmp_path, build_answer):
    (tmp_path / "answers.yaml").write_text(CORRECT_ANSWER + build_answer(), encoding="utf-8")
    process = subprocess.run(
        [sys.executable, "-m", "grader", "check", TUTORIAL, tmp_path / "answers.yaml", "--format", "json"],
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30)),
        check=False,
    )
    assert (process.returncode, process.stderr) == (1, b"")
    statuses = {exercise["id"]: exercise["status"] for exercise in json.loads(process.stdout)["exercises"]}
    assert statuses.pop("q2a") == "correct"
    assert set(statuses.values()) <= {"blank", "invalid", "wrong", "undecided"}
