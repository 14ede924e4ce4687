import io
import os
import zipfile

import pytest

from tests.support.course import (
    CANVAS_HEADER,
    DEADLINE,
    MOODLE_HEADER,
    RIGHT,
    WRONG,
    CourseFixture,
    invoke_cli,
    snapshot_directory,
)

PDF = b"%PDF-1.7 scanned"


@pytest.fixture
def course(tmp_path):
    return CourseFixture(tmp_path, DEADLINE)


def build_zip(files, method=zipfile.ZIP_DEFLATED):
    zip_data = io.BytesIO()
    with zipfile.ZipFile(zip_data, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return zip_data.getvalue()


@pytest.mark.parametrize("root", [None, "", "week 9/", "a/b/"])
def test_directories_and_zips_give_the_same_scores(course, root):
    files = {
        "007.yaml": RIGHT,
        "7.YML": WRONG,
        "a.b@example.edu.yaml.txt": RIGHT.encode("utf-16"),
        "z4/work/week_9_2027_mine.yaml": RIGHT,
        "z4/week9-answers.schema.json": "{}",
        "z4/.git/config.json": "{}",
        "z5.zip": build_zip({"answers.yaml": RIGHT, "__MACOSX/._answers.yaml": "x"}),
        "__MACOSX/._007.yaml": "x",
        ".DS_Store": "x",
        "Thumbs.db": "x",
        "~$z6.yaml": "x",
    }
    source = (
        course.write_directory(files)
        if root is None
        else course.write_zip({root + name: content for name, content in files.items()})
    )
    assert course.grade(source).exit_code == 0
    assert course.scores == {"007": 2, "7": 0, "a.b@example.edu": 2, "z4": 2, "z5": 2}


def test_zipped_student_directory_belongs_to_that_student(course):
    course.grade(
        course.write_zip({"z1/answers.yaml": RIGHT}), course.write_zip({"late/z2.yaml": RIGHT}, "late.zip")
    )
    assert course.scores == {"z1": 2, "z2": 2}


def test_staff_files_in_a_source_are_excluded(course):
    course.write("z1.yaml", RIGHT)
    roster = course.write("roster.csv", "id\nz1\n")
    assert [course.grade(course.root, "--roster", roster).exit_code for _ in range(2)] == [0, 0]


def test_missing_student_has_no_score(course):
    result = course.grade(
        course.write_directory({"Z1.yaml": RIGHT}), "--roster", course.write("r.csv", "id\nz1\nz2\n")
    )
    assert result.exit_code == 0 and "Missing:\n  z2" in result.stdout
    assert course.scores == {"z1": 2, "z2": None}
    assert [course.grades["z2"][column] for column in ("score", "q1", "q2", "status")] == [
        "",
        "",
        "",
        "missing",
    ]


def test_unmatched_file_requires_review_until_overrides_assign_it(course):
    arguments = (
        course.write_directory({"zz1.yaml": RIGHT, "notes.md": "x"}),
        "--roster",
        course.write("r.csv", "id\nz1\n"),
    )
    result = course.grade(*arguments)
    assert result.exit_code == 1 and "`zz1` is not on the roster" in result.stdout
    assert "zz1.yaml" in course.read("report.html") and course.scores == {"z1": None}
    course.fill_to_mark(
        lambda row: {"student": "z1"} if row["file"] == "zz1.yaml" else {"comment": "my notes"}
    )
    assert course.grade(*arguments).exit_code == 0 and course.scores == {"z1": 2}


def test_only_file_with_answers_is_selected(course):
    files = {
        "z1/template.yaml": "q1:\nq2:\n",
        "z1/last-week.yaml": f"sheet: week8\n{WRONG}",
        "z1/mine.yaml": RIGHT,
        "z1/mine copy.yaml": RIGHT,
        "z1/scan.pdf": PDF,
        "z2/template.yaml": "q1:\nq2:\n",
        "z2/scan.pdf": PDF,
        "z3.yaml": WRONG,
        "z3.yml": RIGHT,
    }
    assert course.grade(course.write_directory(files)).exit_code == 1
    assert course.scores == {"z1": 2, "z2": None, "z3": None}
    assert "z1/scan.pdf" in course.read("report.html")
    assert (course.list_finding_codes("z2"), course.list_finding_codes("z3")) == (
        ["no-answer"],
        ["several-files"],
    )
    course.fill_to_mark(lambda row: {"student": "z3"} if row["file"] == "z3.yml" else None)
    course.grade(course.root / "in")
    assert course.scores["z3"] == 2


def test_answers_under_unknown_keys_require_review(course):
    files = {"z1.yaml": RIGHT.replace("q1", "Question 1"), "z2.yaml": f"{RIGHT}q9:\n", "z3.yaml": "q1:\n"}
    assert course.grade(course.write_directory(files)).exit_code == 1
    assert course.scores == {"z1": None, "z2": 2, "z3": 0}
    assert [row["student"] for row in course.to_mark] == ["z1"]
    assert all(text in course.read("report.html") for text in ("q9", "Every answer is blank."))


def test_last_source_is_graded_regardless_of_modification_time(course):
    first = course.write_directory({"z1.yaml": WRONG, "z2.yaml": RIGHT})
    late = course.write("late/z1.yaml", RIGHT)
    os.utime(late, (0, 0))
    os.utime(first / "z2.yaml", (2e9, 2e9))
    result = course.grade(first, late)
    assert course.scores == {"z1": 2, "z2": 2} and "No time is known for 2" in result.stdout
    assert course.list_review_reasons() == {"z1": ["uncertain-source"]}
    assert course.records["z1"]["submission"]["earlier"] == ["z1.yaml"]


def write_canvas_roster(course):
    students = [("Li, Wei", 11, "z1"), ("Li, Wei", 12, "z2"), ("Ó Sé, Zoë", 13, "z3"), ("Ray, Al", 14, "z4")]
    return course.write_csv(
        "r.csv", [CANVAS_HEADER, *([name, number, "", id_, "A"] for name, number, id_ in students)]
    )


def test_canvas_file_is_matched_by_number_and_late_flag_requires_review(course):
    files = {
        "liwei_11_900_answers.yaml": WRONG,
        "liwei_11_1000_answers-1.yaml": RIGHT,
        "liwei_12_901_week_11_2027_z1.yaml": WRONG,
        "ó_sé_zoë_LATE_13_902_answers.yaml": RIGHT,
        "rayal_14_text.html": "<p>Sorry</p>",
        "newbie_15_903_answers.yaml": RIGHT,
    }
    result = course.grade(course.write_zip(files), "--roster", write_canvas_roster(course))
    assert course.scores == {"z1": 2, "z2": 0, "z3": 2, "z4": None}
    assert [row["student"] or row["file"] for row in course.to_mark] == [
        "newbie_15_903_answers.yaml",
        "z3",
        "z4",
    ]
    assert "z3: The submission is late" in result.stdout
    course.fill_to_mark(
        lambda row: {"submitted": "2027-03-06 18:00 +11:00"} if row["student"] == "z3" else None
    )
    course.grade(course.root / "download.zip", "--roster", course.root / "r.csv")
    assert course.scores["z3"] == 1 and "z3" not in [row["student"] for row in course.to_mark]


def test_latest_canvas_upload_is_graded_in_any_source_order(course):
    new, old = (
        course.write_zip({"li_11_950_b.yaml": RIGHT}, "2.zip"),
        course.write_zip({"li_11_900_a.yaml": WRONG}, "1.zip"),
    )
    course.grade(new, old, "--roster", write_canvas_roster(course))
    assert course.scores["z1"] == 2


def test_moodle_students_and_times_come_from_the_worksheet(course):
    times = {1: "Friday, 5 March 2027, 5:00 PM", 2: "Friday, 5 March 2027, 5:01 PM", 3: "-"}
    rows = [
        [f"Participant {number}", "Wei Li", f"s{number}@x.edu", "", "", "10.00", "", time]
        for number, time in times.items()
    ]
    files = {
        "Wei Li_1_assignsubmission_file_/s2@x.edu.yaml": RIGHT,
        "Wei Li_2_assignsubmission_file/a.yaml": RIGHT,
        "Wei Li_3_assignsubmission_file_a.yaml": WRONG,
    }
    assert (
        course.grade(
            course.write_zip(files), "--roster", course.write_csv("r.csv", [MOODLE_HEADER, *rows])
        ).exit_code
        == 1
    )
    assert course.list_review_reasons() == {"s3@x.edu": ["late-unknown"]}
    assert course.scores == {"s1@x.edu": 2, "s2@x.edu": 1.5, "s3@x.edu": 0}


def test_moodle_number_does_not_match_a_roster_id(course):
    source = course.write_zip({"Wei Li_1_assignsubmission_file/a.yaml": RIGHT})
    result = course.grade(source, "--roster", course.write("r.csv", "id\n1\n"))
    assert course.scores == {"1": None} and "grading worksheet" in result.stdout
    course.write("week9.yaml", "id: week9\nexercises: [{id: q1, kind: perceptron/weights, generate: {}}]")
    result = course.grade(source)
    assert result.exit_code == 2 and "--roster" in result.stderr


@pytest.mark.parametrize("receipts", [True, False])
@pytest.mark.parametrize("roster", [True, False])
def test_last_blackboard_attempt_is_graded_at_its_local_time(course, receipts, roster):
    attempts = [
        ("j_smith", "05-09-00-00", WRONG),
        ("j_smith", "06-17-00-01", RIGHT),
        ("smith", "05-17-00-00", RIGHT),
        ("ray", "11-09-00-00", RIGHT),
    ]
    files = {}
    for username, time, answer in attempts:
        prefix = f"Week_9 quiz_{username}_attempt_2027-03-{time}"
        files[f"{prefix}_my_answers.yaml"] = answer
        files |= {f"{prefix}.txt": f"Name: A (B) C ({username})\r\nAssignment: x"} if receipts else {}
    options = ["--roster", course.write("r.csv", "Username\nj_smith\nsmith\nray\n")] if roster else []
    assert course.grade(course.write_zip(files), *options).exit_code == 0
    assert course.scores == {"j_smith": 1, "smith": 2, "ray": 0}
    course.write_overrides("student,due,comment\nray,2027-03-11 09:00 Australia/Sydney,a private reason\n")
    course.grade(course.root / "download.zip", *options)
    assert course.scores["ray"] == 2 and "private" not in course.read("feedback/ray.html")


def test_unreadable_zip_member_affects_only_its_student(course):
    zip_data = build_zip({"z1.yaml": RIGHT, "z2.yaml": "q1: damaged"}, zipfile.ZIP_STORED).replace(
        b"dam", b"DAM"
    )
    source = course.write("in.zip", zip_data)
    with zipfile.ZipFile(source, "a") as archive:
        archive.writestr("z3.yaml", b"\n" * 5_000_000, zipfile.ZIP_DEFLATED)
        archive.writestr("z4.yaml", RIGHT, zipfile.ZIP_BZIP2)
    assert course.grade(source).exit_code == 1
    assert course.scores == {"z1": 2, "z2": None, "z3": None, "z4": None}
    for row, message in zip(course.to_mark, ["damaged", "4 MiB", "unusual method"], strict=True):
        assert message in row["reason"]


def test_utf8_member_name_without_flag_matches_the_roster(course):
    zip_data = build_zip({"zoe__.yaml": RIGHT}).replace(b"zoe__", "zoe\u0308".encode())
    course.grade(course.write("in.zip", zip_data), "--roster", course.write("r.csv", "id\nzo\u00eb\n"))
    assert course.scores == {"zo\u00eb": 2}


def test_symbolic_link_is_not_followed(course):
    directory = course.write_directory({"z1.yaml": RIGHT})
    (directory / "z2.yaml").symlink_to(directory / "z1.yaml")
    assert course.grade(directory).exit_code == 1 and course.scores == {"z1": 2, "z2": None}


def test_student_id_cannot_escape_the_results_directory(course):
    roster = course.write_csv(
        "r.csv", [["id", "canvas id"], ["../../out", 1], ["/abs", 2], ["..", 3], ["a\\b", 4]]
    )
    source = course.write_zip(
        {f"x_{number}_9_a.yaml": RIGHT for number in range(1, 5)} | {"../../up.yaml": RIGHT}
    )
    before = set(snapshot_directory(course.root))
    course.grade(source, "--roster", roster)
    assert all(path.startswith("results/") for path in set(snapshot_directory(course.root)) - before)
    assert len(list((course.results / "feedback").glob("*.html"))) == 4


@pytest.mark.parametrize(
    ("name", "message"), [("gone", "no such"), ("cut.zip", "damaged"), ("empty", "no submission")]
)
def test_unusable_source_is_rejected(course, name, message):
    course.write("cut.zip", build_zip({"z1.yaml": RIGHT})[:40])
    (course.root / "empty").mkdir()
    result = invoke_cli("grade", course.sheet, course.root / name, "-o", course.results)
    assert result.exit_code == 2 and message in result.stderr and not course.results.exists()


def test_zip_members_with_the_same_name_require_review(course):
    course.grade(course.write_zip({"z1.yaml": RIGHT, "../z1.yaml": WRONG}))
    assert course.scores == {"z1": None} and course.to_mark[0]["student"] == "z1"


def test_student_directory_takes_precedence_over_filename(course):
    source = course.write_directory({"z1/x_z2_attempt_2027-03-05-10-00-00_a.yaml": RIGHT})
    course.grade(source, "--roster", course.write("class.csv", "id\nz1\nz2\n"))
    assert course.scores == {"z1": 2, "z2": None}


def test_zipped_student_directory_with_two_files_is_one_submission(course):
    course.grade(course.write_zip({"z1/answers.yaml": RIGHT, "z1/notes.txt": "Hello"}))
    assert course.scores == {"z1": 2}


def test_readme_is_unmatched_and_not_a_student(course):
    assert course.grade(course.write_directory({"z1.yaml": RIGHT, "README.md": "Hello"})).exit_code == 1
    assert course.scores == {"z1": 2} and [row["file"] for row in course.to_mark] == ["README.md"]


def test_unmodified_handout_scores_zero(course):
    invoke_cli("handout", course.sheet, "-o", course.root / "in/z1")
    assert course.grade(course.root / "in").exit_code == 0 and course.scores == {"z1": 0}


def test_answers_without_issued_variant_require_review(tmp_path):
    course = CourseFixture(
        tmp_path, sheet="id: w\nexercises: [{id: q1, kind: perceptron/weights, generate: {}}]"
    )
    invoke_cli("handout", course.sheet, "-o", course.root / "handout", "--student", "007")
    enrolled_late = invoke_cli("solve", course.sheet, "--student", "z2").stdout
    course.grade(course.write_directory({"7.yaml": RIGHT, "z2.yaml": enrolled_late}))
    assert course.scores == {"7": None, "z2": 1} and course.list_finding_codes("7") == ["no-student"]


def test_exercise_named_score_does_not_replace_the_total_column(tmp_path):
    course = CourseFixture(tmp_path)
    course.write("week9.yaml", course.sheet.read_text().replace("id: q2", "id: score"))
    course.grade(course.write_directory({"z1.yaml": RIGHT}))
    assert (course.grades["z1"]["score"], course.grades["z1"]["(score)"]) == ("2", "0")


def test_other_file_type_without_answers_requires_review(course):
    course.grade(course.write_directory({"z1.pdf": b"", "z2.gz": b"\x1f\x8b\0", "z3.md": RIGHT}))
    assert course.scores == {"z1": None, "z2": None, "z3": 2}


def test_comment_resolves_the_review_of_unordered_sources(course):
    sources = course.write_directory({"z1.yaml": WRONG}), course.write("late/z1.yaml", RIGHT)
    assert course.grade(*sources).exit_code == 1
    course.fill_to_mark(lambda row: {"comment": "Resubmitted by email."})
    assert course.grade(*sources).exit_code == 0 and course.scores == {"z1": 2}


def test_overrides_choose_between_unordered_sources(course):
    course.write_overrides("student,file\nz1,z1.yml\n")
    result = course.grade(course.write_directory({"z1.yml": RIGHT}), course.write("late/z1.yaml", WRONG))
    assert result.exit_code == 0 and course.scores == {"z1": 2}


def test_identical_copy_requires_no_review_and_keeps_the_time(course):
    download = course.write_zip({"W_z1_attempt_2027-03-06-10-00-00_a.yaml": RIGHT})
    result = course.grade(download, course.write("late/z1.yaml", RIGHT))
    assert result.exit_code == 0 and course.scores == {"z1": 1.5}


@pytest.mark.parametrize(("named", "reasons"), [("z1", {}), ("z2", {}), ("z3", {"z1", "z2"})])
def test_shared_file_may_name_any_member(course, named, reasons):
    course.write_overrides("student,file\nz1,team.yaml\nz2,team.yaml\n")
    source = course.write_directory({"team.yaml": f"student: {named}\n{RIGHT}"})
    course.grade(source, "--roster", course.write("r.csv", "id\nz1\nz2\nz3\n"))
    assert course.scores == {"z1": 2, "z2": 2, "z3": None}
    assert course.list_review_reasons() == {student: ["other-student"] for student in reasons}


def test_shared_file_is_graded_against_the_named_members_variant(tmp_path):
    course = CourseFixture(
        tmp_path, sheet="id: w\nexercises: [{id: q1, kind: perceptron/weights, generate: {}}]"
    )
    roster = course.write("r.csv", "id\nz1\nz2\n")
    invoke_cli("handout", course.sheet, "-o", course.root / "handout", "--roster", roster)
    course.write_overrides("student,file\nz1,team.yaml\nz2,team.yaml\n")
    source = course.write_directory(
        {"team.yaml": invoke_cli("solve", course.sheet, "--student", "z2").stdout}
    )
    assert course.grade(source, "--roster", roster).exit_code == 0 and course.scores == {"z1": 1, "z2": 1}


@pytest.mark.parametrize(
    ("named", "is_accepted"),
    [("ann", True), ("ANN@a.example", True), ("9001", True), ("9002", False), ("T1", False), ("lee", False)],
)
def test_file_may_name_an_id_that_only_its_roster_row_has(course, named, is_accepted):
    roster = "id,email,sid,class,login\nz1,ann@a.example,9001,T1,lee@a\nz2,b@a.example,9002,T1,lee@b\n"
    source = course.write_directory({"z1.yaml": f"student: {named}\n{RIGHT}"})
    course.grade(source, "--roster", course.write("r.csv", roster))
    assert course.list_review_reasons() == ({} if is_accepted else {"z1": ["other-student"]})
