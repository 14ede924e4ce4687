import pytest

from tests.support.course import DEADLINE, RIGHT, WRONG, CourseFixture

GRADEBOOK = """\
Student,ID,SIS User ID,SIS Login ID,Section,Week 9 (77)
    Points Possible,,,,,10.00
"Müller, Zoë",101,9001,z1,A,
"Sample, Bo2",102,9002,z2,A,
"Ray, Al",2102,9003,z3,A,
"""


def grade_download(course, files, roster=GRADEBOOK):
    return course.grade(course.write_zip(files), "--roster", course.write("gradebook.csv", roster))


def test_gradebook_with_split_names_is_a_roster(tmp_path):
    course = CourseFixture(tmp_path)
    roster = "LastName,FirstName,ID,SIS Login ID,Section\nPoints Possible,,,,\nAbel,Ann,101,z1,A\n"
    assert grade_download(course, {"abelann_101_1_a.yaml": RIGHT}, roster).exit_code == 0
    assert course.scores == {"z1": 2} and course.grades["z1"]["name"] == "Abel, Ann"


@pytest.mark.parametrize("name", ["Student, Test", "Testteilnehmer", "Estudiante de prueba"])
def test_test_student_of_any_name_is_not_in_the_class(tmp_path, name):
    course = CourseFixture(tmp_path, "student_id: SIS User ID")
    grade_download(course, {"rayal_2102_1_a.yaml": RIGHT}, f'{GRADEBOOK}"{name}",999,,{"0a" * 20},A,\n')
    assert list(course.scores) == ["9001", "9002", "9003"]


def test_quiz_upload_is_matched_when_the_name_ends_in_a_digit(tmp_path):
    course = CourseFixture(tmp_path)
    files = {"mller_zo101_question_5_71_a.yaml": WRONG, "sample_bo2102_question_5_72_a.yaml": RIGHT}
    assert grade_download(course, files).exit_code == 0
    assert course.scores == {"z1": 0, "z2": 2, "z3": None}


def test_uploads_to_different_quiz_questions_do_not_replace_each_other(tmp_path):
    course = CourseFixture(tmp_path)
    grade_download(
        course, {"ray_al2102_question_5_71_a.yaml": RIGHT, "ray_al2102_question_6_72_a.yaml": WRONG}
    )
    assert course.list_review_reasons() == {"z3": ["several-files"]}


def test_quiz_upload_requires_review_if_the_sheet_has_a_late_penalty(tmp_path):
    course = CourseFixture(tmp_path, DEADLINE)
    grade_download(course, {"ray_al2102_question_5_71_a.yaml": RIGHT})
    assert course.list_review_reasons() == {"z3": ["late-unknown"]}


@pytest.mark.parametrize(
    "name", ["anon_aB3dE_101_a.yaml", "LATE_anon_12345_101_a.yaml", "anon_aB3dE_text.html"]
)
def test_anonymous_download_is_named_and_matches_nobody(tmp_path, name):
    course = CourseFixture(tmp_path)
    result = grade_download(course, {name: RIGHT})
    assert "anonymous Canvas download" in result.stdout and set(course.scores.values()) == {None}


@pytest.mark.parametrize(
    ("label", "named", "is_accepted"),
    [("teama", "z2", True), ("teama", "9002", True), ("teama", "z3", False), ("müllerzoë", "z2", False)],
)
def test_group_file_may_name_a_student_without_another_file(tmp_path, label, named, is_accepted):
    course = CourseFixture(tmp_path)
    grade_download(
        course, {f"{label}_101_1_a.yaml": f"student: {named}\n{RIGHT}", "teamb_2102_2_a.yaml": WRONG}
    )
    assert course.scores == {"z1": 2, "z2": None, "z3": 0}
    assert course.list_review_reasons() == ({} if is_accepted else {"z1": ["other-student"]})


def test_group_file_is_exported_for_each_member_that_the_roster_lists(tmp_path):
    course = CourseFixture(tmp_path)
    roster = "id,canvas_user_id,group_name\nz1,101,Team A\nz2,102,Team A\nz3,2102,Team B\n"
    grade_download(course, {"teama_102_1_a.yaml": RIGHT}, roster)
    assert course.scores == {"z1": 2, "z2": 2, "z3": None}
    exported = course.export(course.write("book.csv", GRADEBOOK)).stdout
    assert "z1,A,4.00" in exported and "z2,A,4.00" in exported
