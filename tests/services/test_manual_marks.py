import pytest

from tests.support.course import RIGHT, WRONG, CourseFixture

ESSAY = "q2: No line separates them.\n"
OTHER_ESSAY = "q2: I do not know.\n"
HEADER = "student,exercise,score,comment,answer_hash\n"


@pytest.fixture
def course(tmp_path):
    return CourseFixture(tmp_path)


def grade_answer(course, text):
    return course.grade(course.write_directory({"z1.yaml": text}))


def test_mark_with_hash_applies_until_answer_changes(course):
    assert grade_answer(course, RIGHT + ESSAY).exit_code == 1
    [row] = course.to_mark
    assert (row["exercise"], row["max_score"], row["answer"]) == ("q2", "3", "No line separates them.")
    overrides = course.fill_to_mark(lambda row: {"score": "2,5", "comment": "Say why."}).read_bytes()
    assert (
        "z1: no total → 4.5 / 5 (q2 pending → 2.5: marked by hand)"
        in grade_answer(course, RIGHT + ESSAY).stdout
    )
    assert "Say why." in course.read("feedback/z1.html") and course.to_mark == []

    assert grade_answer(course, WRONG + "q2:   No line separates  them.\n").exit_code == 0
    assert course.scores == {"z1": 2.5}

    process = grade_answer(course, RIGHT + OTHER_ESSAY)
    assert process.exit_code == 1 and "the answer changed since it was marked by hand" in process.stdout
    assert course.scores == {"z1": None} and "Say why." not in course.read("feedback/z1.html")
    assert (course.root / "week9.overrides.csv").read_bytes() == overrides

    course.write_overrides(overrides.decode() + course.read("to-mark.csv").replace("z1,q2,,", "z1,q2,0,"))
    assert grade_answer(course, RIGHT + OTHER_ESSAY).exit_code == 0 and course.scores == {"z1": 2}


@pytest.mark.parametrize(
    ("rows", "expected_score", "expected_comment"),
    [
        ("z1,q2,1,First,{hash}\nz1,q2,2.5,Appeal,", 2.5, "Appeal"),
        ("z1,q2,2.5,First,\nz1,q2,1,,{hash}", 1, None),
        ("z1,q2,1,First,{hash}\nz1,q2,3,Other,h00000000000", 1, "First"),
        ("z1,q2,1,First,{hash}\nz1,q2,,Reworded,", 1, "Reworded"),
        ("z1,q2,,Note,\nz1,q2,2,,", 2, "Note"),
        ("z1,q2,3,,h00000000000\nz1,q2,,Note,", None, None),
    ],
)
def test_last_applicable_row_wins(course, rows, expected_score, expected_comment):
    grade_answer(course, ESSAY)
    course.write_overrides(HEADER + rows.format(hash=course.to_mark[0]["answer_hash"]))
    grade_answer(course, ESSAY)
    essay = course.records["z1"]["exercises"][1]
    assert (essay["score"], essay.get("comment")) == (expected_score, expected_comment)


@pytest.mark.parametrize("row", ["z1,q2,3", "z1,total,3"])
def test_mark_without_hash_requires_review_while_answer_differs(course, row):
    course.write_overrides(f"{HEADER}{row}\n")
    exit_codes = [grade_answer(course, text).exit_code for text in (ESSAY, OTHER_ESSAY, OTHER_ESSAY, ESSAY)]
    assert exit_codes == [0, 1, 1, 0]
    course.write_overrides(f"{HEADER}{row}\n{row}\n")
    assert grade_answer(course, OTHER_ESSAY).exit_code == 0 and course.scores == {"z1": 3}


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ("q2,2.5/3", 2.5),
        ("q2,1/3", 1),
        ('q2,"1,5 / 3"', 1.5),
        ("q2,5/2", 2.5),
        ("q2,0/10", 0),
        ("q1,2/3\nz1,q2,0", 0.6667),
        (",4/5", 4),
    ],
)
def test_score_with_slash_is_read_as_out_of_the_maximum(course, row, expected):
    course.write_overrides(f"{HEADER}z1,{row}\n")
    assert grade_answer(course, ESSAY).exit_code == 0 and course.scores == {"z1": expected}


@pytest.mark.parametrize("row", ["q2,3/4", "q2,10/10", ",7.5/10"])
def test_score_with_two_readings_requires_review(course, row):
    course.write_overrides(f"{HEADER}z1,{row}\n")
    assert grade_answer(course, ESSAY).exit_code == 1 and course.scores == {"z1": None}
    assert row.partition(",")[2] in course.to_mark[0]["reason"]


@pytest.mark.parametrize(
    "header",
    [
        "student,exercise,score,comment,answer_hash,due,submitted,file",
        "student,exercise,score,comment,answer_hash,due,submitted,file,,,",
        "student,exercise,score",
    ],
)
def test_rows_of_to_mark_may_be_pasted_without_their_header(course, header):
    files = {"z1.yaml": RIGHT + ESSAY, "unknown.yaml": RIGHT}
    arguments = course.write_directory(files), "--roster", course.write("roster.csv", "id\nz1\nz2\n")
    course.grade(*arguments)
    _, file_row, essay_row = course.read("to-mark.csv").splitlines()
    course.write_overrides(f"{header}\nz2{file_row}\n{essay_row.replace('q2,,', 'q2,3,')}\n")
    assert course.grade(*arguments).exit_code == 0 and course.scores == {"z1": 5, "z2": 2}


def test_rows_of_to_mark_may_be_pasted_with_their_header(course):
    directory = course.write_directory({"z1.yaml": RIGHT + ESSAY, "z2.yaml": WRONG})
    course.grade(directory)
    pasted = course.read("to-mark.csv").replace("q2,,", "q2,3,")
    course.write_overrides(f"Student,Exercise,Comment,Score\nz2,q1,,1\n{pasted}")
    assert course.grade(directory).exit_code == 0 and course.scores == {"z1": 5, "z2": 1}


def test_mark_resolves_undecided_answer_and_zero_is_a_mark(course):
    directory = course.write_directory({"z1.yaml": RIGHT + WRONG, "z2.yaml": RIGHT})
    assert course.grade(directory).exit_code == 1
    course.write_overrides("My marks\nSTUDENT;Exercise;Score\nZ1;Q1;4/3\nz2;q1;0\n")
    assert course.grade(directory).exit_code == 0
    assert course.scores == {"z1": 1.3333, "z2": 0}
    assert [record["exercises"][0]["status"] for record in course.records.values()] == ["partial", "wrong"]


def test_comment_alone_gives_no_score(course):
    course.write_overrides(f"{HEADER}z1,q2,,See me.\n")
    assert grade_answer(course, RIGHT + ESSAY).exit_code == 1
    assert course.scores == {"z1": None} and "See me." in course.read("feedback/z1.html")


def test_work_on_paper_gets_total_or_marks_by_exercise(course):
    roster = course.write("roster.csv", "id\nz1\nz2\nz3\nz4\nz5\n")
    arguments = course.write_directory({"z1.pdf": b"%PDF", "z2.pdf": b"%PDF"}), "--roster", roster
    course.grade(*arguments)
    file_hash = course.to_mark[0]["answer_hash"]
    course.write_overrides(f"{HEADER}z1,,4,Type it.,{file_hash}\nz2,q1,2\nz2,q2,1\nz3,total,5\nz4,q1,1.5\n")
    assert course.grade(*arguments).exit_code == 0
    assert course.scores == {"z1": 4, "z2": 3, "z3": 5, "z4": 1.5, "z5": None}
    assert "Type it." in course.read("feedback/z1.html") and "4 / 5" in course.read("feedback/z1.html")
    assert "1.5 / 5" in course.read("feedback/z4.html")
    course.write_directory({"z1.pdf": b"%PDF of other work", "z4.yaml": RIGHT})
    assert course.grade(*arguments).exit_code == 1
    assert (course.scores["z1"], course.scores["z4"]) == (None, None)


def test_file_that_names_another_student_requires_review_until_commented(course):
    assert grade_answer(course, f"student: z2\n{RIGHT}").exit_code == 1 and course.scores == {"z1": 2}
    course.fill_to_mark(lambda row: {"comment": "Check your id."})
    assert grade_answer(course, f"student: z2\n{RIGHT}").exit_code == 0


def test_sheet_without_points_can_be_marked(tmp_path):
    course = CourseFixture(tmp_path, sheet="id: week9\nexercises: [{id: q2, kind: manual, points: 0}]")
    course.write_overrides(f"{HEADER}z1,q2,0\n")
    assert grade_answer(course, ESSAY).exit_code == 0 and course.scores == {"z1": 0}
