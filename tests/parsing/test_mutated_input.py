"""Each parser reads a mutation of valid input or raises its documented error, within a CPU time limit.

YAML, sheets, tables of answers, numbers, rosters and Prolog terms have such tests beside their other ones.
"""

import io
import json
import signal
from contextlib import contextmanager, suppress
from datetime import UTC
from fractions import Fraction
from random import Random

import pytest
from openpyxl import Workbook

from grader.api import Unreadable
from grader.batch.sources.filename_parsing import identify_submitters
from grader.batch.sources.moodle.online_text import convert_online_text
from grader.batch.sources.readers import read_source
from grader.parsing.times import parse_percentage, parse_time
from grader.render.math_spans import find_math_spans
from grader.services.gradebooks.export import export_grades
from grader.services.overrides import load_overrides
from grader.sheets.loading import load_sheet
from grader.sheets.shape_json import serialize_shape
from grader.storage.errors import InputFileError
from grader.storage.override_scores import parse_score
from grader.storage.roster import read_roster
from grader.storage.source_files import SourceFile
from grader.storage.staff import read_groups, read_staff
from grader.testing.factories import build_sheet, get_registry, pose
from grader.web.forms.form_values import decode_form_value, serialize_form_value
from grader.web.forms.pasted_tables import handle_paste_request
from grader.web.lti.platform_file import read_platforms
from tests.support.course import DEADLINE, MOODLE_HEADER, RIGHT, CourseFixture
from tests.web.test_pasted_tables import TABLE

INSERTIONS = [*" \t\n\r\0\"'`\\/|,;:.-+*^=<>()[]{}$&#%_019aX", *"é²٣½−¬\xa0\u200b\u2028\ufeff", "9" * 5000]
REPEATED_LENGTH = 20_000
CPU_LIMIT_SECONDS = 1.5
KINDS = {kind.name: kind for kind in get_registry().load_all_kinds()}
ESSAY_SHEET = build_sheet("manual")


@pytest.fixture(params=[40, pytest.param(200, marks=pytest.mark.slow)])
def mutation_count(request):
    return request.param


def generate_mutations(text, count):
    """Yield `text` with up to three edits. Every tenth has a long repetition, to expose backtracking."""
    rng = Random(text)
    for index in range(count):
        mutated = text
        for _ in range(rng.randint(1, 3)):
            start = rng.randrange(len(mutated) + 1)
            insertion = rng.choice([rng.choice(INSERTIONS), "", text[rng.randrange(len(text)) :][:4]])
            mutated = mutated[:start] + insertion + mutated[start + rng.randrange(3) :]
        if index % 10 == 9 and (unit := mutated[start : start + rng.randint(1, 4)]):
            mutated = mutated[:start] + unit * (REPEATED_LENGTH // len(unit)) + mutated[start:]
        yield mutated


@contextmanager
def limit_cpu_time(text):
    """Fail instead of hanging on `text`. Windows has no timer of CPU time."""
    if not hasattr(signal, "setitimer"):
        yield
        return
    handler = signal.signal(signal.SIGVTALRM, lambda *_: pytest.fail(f"Timed out on {text[:300]!r}"))
    signal.setitimer(signal.ITIMER_VIRTUAL, CPU_LIMIT_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, handler)


def parse_filename(name):
    return list(identify_submitters([SourceFile(name, bytes)], lambda student: student == "z1"))


def paste_table(text):
    request = {"text": text, "columns": serialize_shape(TABLE)["columns"], "start_column": 0}
    return handle_paste_request(json.dumps(request).encode())


def submit_form_value(text):
    return serialize_form_value(ESSAY_SHEET, "q", decode_form_value(text.encode()))


TEXT_PARSERS = {
    "time": (lambda text: parse_time(text, UTC), "2027-03-05 5:00:30 PM Australia/Sydney"),
    "time with an offset": (parse_time, "5.3.2027 17:00 UTC+11:00"),
    "percentage": (parse_percentage, "12.5%"),
    "score": (lambda text: parse_score(text, Fraction(10)), "7.5/10"),
    "Canvas filename": (parse_filename, "leeann_LATE_12_question_3_456_answers-1.yaml"),
    "Moodle filename": (parse_filename, "Ann Lee_12_assignsubmission_file/answers.yaml.txt"),
    "Blackboard filename": (parse_filename, "Week_9_z1_attempt_2027-03-05-16-59-00_answers.yaml"),
    "online text": (
        lambda text: convert_online_text(text.encode()),
        '<p style="padding-left: 30px">q1:<br>&nbsp; g: x<sup>2</sup> &#60; 1</p><!-- a --><pre>\n</pre>',
    ),
    "math spans": (
        lambda text: list(find_math_spans(text)),
        "$5 or $w^*$ `$a$` [a](b$) https://a/$b\n```\n$\n```\n$$\\text{if $x$} \\$ $$",
    ),
    "form value": (submit_form_value, '{"pairs": [["a", ["1", {"choice": "b", "value": "x: y\\n- z"}]]]}'),
    "form value of 0.1.0": (submit_form_value, '{"yaml": "a: [1, 2]\\nb: |\\n\\tc"}'),
    "pasted table": (paste_table, "example\tw0\tw1\na\t-0,5\t1\nb\t1/2\t2\n"),
    "pasted Markdown": (paste_table, "| a | $1$ | 2 |\n|---|---|---|\n| b | **3** | 4 |"),
}


@pytest.mark.parametrize(("parse", "sample"), TEXT_PARSERS.values(), ids=TEXT_PARSERS)
def test_mutated_text_is_parsed_or_raises_unreadable(parse, sample, mutation_count):
    assert parse(sample)
    for text in generate_mutations(sample, mutation_count):
        with limit_cpu_time(text), suppress(Unreadable):
            parse(text)


ANSWERS = {
    "formula": ("cnf/convert", "formula", "(¬P ∨ Q) and (!P | not R) & (P' + Q)"),
    "truth table": ("mcp/analyse", "table", "[0, 0, 0, 0] 11|11"),
    "number": ("basic/number", "value", "−1,5e-1"),
    "expression": ("basic/expression", "expression", "(sigmoid(w x) - y)·h*(1 − h) x^1"),
    "polynomial": ("perceptron/polynomial", "g", "1 - 2(x1 - x2)² + 0/3"),
    "comparison": ("perceptron/line", "fires_when", "x2 <= 1.5 x1 - 1/2"),
    "inequalities": ("perceptron/inequalities", "inequalities", "0 < θ <= w1, w2 < θ\nw1 + w2 < θ"),
    "unifier": ("lgg/unify", "unifier", "{X/port(W), Y = port(W), Z ↦ rome}"),
    "substitution pairs": ("lgg/terms", "substitution", "X/{rome, oslo}, Z/{[], [pisa]}"),
    "choices": ("basic/choice", "choice", "(c) and e"),
}


@pytest.mark.parametrize(("kind", "field", "sample"), ANSWERS.values(), ids=ANSWERS)
def test_mutated_answer_is_graded_or_has_an_error_with_a_line(kind, field, sample, mutation_count):
    exercise = pose(kind, KINDS[kind].example)
    assert not list(exercise.check({field: sample}).read_errors)
    for text in generate_mutations(sample, mutation_count):
        with limit_cpu_time(text):
            result = exercise.check({field: text})
        assert result.status != "error", text
        assert all(finding.line for finding in result.read_errors), text


def read_overrides(course, path):
    path.replace(course.root / f"week9.overrides{path.suffix}")
    return load_overrides(load_sheet(course.sheet))


def grade_with_worksheet(course, path):
    result = course.grade(course.root / "in", "--roster", path, "--dry-run", "--force", "--jobs", "1")
    assert "failed at" not in result.stderr


def build_workbook():
    workbook, data = Workbook(), io.BytesIO()
    for row in (["id", "name"], ["z1", "Ann"]):
        workbook.active.append(row)
    workbook.save(data)
    return data.getvalue()


CANVAS = 'Student,ID,SIS Login ID,Section,Week 9 (77)\n  Points Possible,,,,5.00\n"Lee, Ann",11,z1,A,1.5\n'
MOODLE = (
    f"{','.join(MOODLE_HEADER)}\nParticipant 11,Ann Lee,z1@example.edu,Submitted for grading - 2 days "
    '3 hours late,,5.00,Yes,"Sunday, 7 March 2027, 8:00 PM",-,\n'
)
FILE_PARSERS = {
    "groups": (lambda _, path: read_groups(path, None, None), 'id,tutorial\nz1,"A;B"\nz2,B\n'),
    "staff": (lambda _, path: read_staff(path, ["A"]), 'id,groups,role\nt1,"A, B",\nt2,all,instructor\n'),
    "wide overrides": (read_overrides, "student,q1 (2),q2 /3,total,comment\nz1,1/2,2.5,3.5,Good\nz2,,,EX,\n"),
    "Canvas gradebook": (lambda course, path: export_grades(course.results, path), CANVAS),
    "Moodle gradebook": (lambda course, path: export_grades(course.results, path), MOODLE),
    "Moodle status": (grade_with_worksheet, MOODLE),
    "lti.yaml": (
        lambda _, path: read_platforms(path),
        "platforms:\n- issuer: https://a.example:1\n  client_id: 1\n  deployment_ids: [1]\n"
        "  auth_url: http://[::1]/a\n  token_url: https://a.example/t\n  jwks_url: https://a.example/k\n",
    ),
}


@pytest.fixture
def course(tmp_path):
    course = CourseFixture(tmp_path, DEADLINE)
    course.grade(course.write_directory({"z1.yaml": RIGHT, "z1@example.edu.yaml": RIGHT}))
    return course


@pytest.mark.parametrize(("read", "sample"), FILE_PARSERS.values(), ids=FILE_PARSERS)
def test_mutated_file_is_read_or_has_an_error_with_a_line(course, read, sample, mutation_count):
    read(course, course.write("input.csv", sample))
    for text in generate_mutations(sample, mutation_count):
        try:
            with limit_cpu_time(text):
                read(course, course.write("input.csv", text))
        except InputFileError as error:
            # A file that starts with a null character is rejected whole.
            assert "\0" in text[:2] or all(finding.line for finding in error.findings), (text[:300], error)


def test_damaged_workbook_or_zip_is_read_or_has_an_error_with_its_path(course, mutation_count):
    sheet, rng = load_sheet(course.sheet), Random(0)
    archive = course.write_zip({"z1.yaml": RIGHT, "z2/é.yaml": RIGHT}).read_bytes()
    for sample, read in [
        (build_workbook(), read_roster),
        (archive, lambda path: read_source(path, sheet, bool, ())),
    ]:
        for _ in range(mutation_count):
            data = bytearray(sample)
            data[rng.randrange(len(data))] = rng.randrange(256)
            path = course.write("input.zip", data)
            try:
                read(path)
            except InputFileError as error:
                assert error.path == path
