"""Manual marks stay valid with the answer hashes that version 0.1.0 computed."""

import pytest

from tests.support.course import CourseFixture

LEGACY_HASHES = [
    ("q2", "q2: Take example #3, between the others.\n", "utf-8", "hb6adab60bf3"),
    ("q2", "q2: One\n  #2 two\n  three #4\n#5\n", "utf-8", "hd40fac23c9d"),
    ("q2", "q2:\n  - See #3\n  - And #4\n", "utf-8", "h440771f515d"),
    ("q2", "q2: First\n  Note: second\n", "utf-8", "he3b0c44298f"),
    ("q2", "q2: |\n\tSee #3\n\tand more\n", "utf-8", "hb201fdd9f8b"),
    ("q2", "q2: “Naïve” – see\xa0#3\n", "cp1252", "h3bc38453807"),
    ("q2", "q2: See #3\n", "utf-16", "h6863067eb0a"),
    ("q2", "q2: One #1\nq2: Two #2\n", "utf-8", "h3897bbe6567"),
    ("q1", "q1:\n\tweights: [1, 1]\n\tbias: -1.5\n", "utf-8", "he3b0c44298f"),
    ("q1", "q1:\n  weights: [1, 1]\n\tbias: -1.5\n", "utf-8", "hf6702056c76"),
    ("q1", "q1: {weights: [1, 1], bias: –1½}\n", "cp1252", "hdf23a64a870"),
]


def grade_with_mark(directory, exercise, data, answer_hash):
    course = CourseFixture(directory)
    course.write_overrides(f"student,exercise,score,answer_hash\nz1,{exercise},1.25,{answer_hash}\n")
    course.grade(course.write_directory({"z1.yaml": data}))
    return course.scores["z1"]


@pytest.mark.parametrize(("exercise", "text", "encoding", "answer_hash"), LEGACY_HASHES)
def test_mark_with_legacy_hash_applies(tmp_path, exercise, text, encoding, answer_hash):
    assert grade_with_mark(tmp_path, exercise, text.encode(encoding), answer_hash) == 1.25


def test_mark_with_legacy_hash_of_another_answer_does_not_apply(tmp_path):
    exercise, text, _, answer_hash = LEGACY_HASHES[0]
    assert grade_with_mark(tmp_path, exercise, text.replace("Take", "Drop"), answer_hash) is None
