from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.api import Unreadable
from grader.batch.sources.moodle.language import detect_language
from grader.batch.sources.moodle.online_text import convert_online_text
from grader.batch.sources.moodle.worksheet_status import WorksheetStatus
from grader.policy.late_penalty import LatePolicy, compute_late_penalty
from grader.policy.schedule import PolicySettings
from grader.storage.roster import WorksheetEntry
from tests.support.course import DEADLINE, RIGHT, WRONG, CourseFixture, invoke_cli, parse_csv_rows

SUBMITTED = "Submitted for grading"
ON_TIME = "Friday, 5 March 2027, 4:00 PM"
ENGLISH_HEADINGS = {
    "identifier": "Identifier",
    "name": "Full name",
    "email": "Email address",
    "status": "Status",
    "opens": "Allow submissions from",
    "due": "Due date",
    "closes": "Cut-off date",
    "group": "Group",
    "grade": "Grade",
    "maximum": "Maximum grade",
    "editable": "Grade can be changed",
    "time": "Last modified (submission)",
    "graded": "Last modified (grade)",
    "comments": "Feedback comments",
}


def write_worksheet(course, rows, word="Participant ", omitted=()):
    """Write a worksheet of the students s1, s2 and so on. Another `word` also changes the headings."""
    keys = [key for key in ENGLISH_HEADINGS if key not in omitted]
    if not any("due" in row for row in rows):
        keys = [key for key in keys if key not in ("opens", "due", "closes")]
    if not any("group" in row for row in rows):
        keys.remove("group")
    table = [[ENGLISH_HEADINGS[key] if word == "Participant " else f"Ü {key}" for key in keys]]
    for number, row in enumerate(rows, 1):
        defaults = {
            "identifier": f"{word}{number}",
            "name": f"Sample {'ABCDEF'[number - 1]}",
            "email": f"s{number}@x.edu",
            "status": f"{SUBMITTED} -  - ",
            "maximum": "5.00",
            "editable": "Yes",
            "time": ON_TIME,
            "graded": "-",
        }
        table.append([(defaults | row).get(key, "") for key in keys])
    return course.write_csv("worksheet.csv", table)


def grade_rows(course, rows, files=None, **options):
    """Return each score or review reason. By default, each row with a time has a correct file."""
    files = files or {
        f"Sample {'ABCDEF'[number - 1]}_{number}_assignsubmission_file/a.yaml": RIGHT
        for number, row in enumerate(rows, 1)
        if row.get("time") != "-"
    }
    course.grade(course.write_zip(files), "--roster", write_worksheet(course, rows, **options))
    reasons = course.list_review_reasons()
    return [reasons[student][0] if student in reasons else score for student, score in course.scores.items()]


def make_row(details, time, **cells):
    return {"status": f"{SUBMITTED} - {details} -  - ", "time": time, **cells}


@pytest.fixture
def course(tmp_path):
    """A correct file scores 2, and each day after 5 March 2027, 17:00 in Sydney costs 0.5."""
    return CourseFixture(tmp_path, DEADLINE)


@pytest.mark.parametrize(
    ("on_time", "late"),
    [
        ("5 March 2027, 4:59 PM", "6 March 2027, 7:30 PM"),
        ("5 March 2027, 5:59 AM", "6 March 2027, 8:30 AM"),
        ("5 March 2027, 6:59 PM", "6 March 2027, 9:30 PM"),
        ("March 4, 2027, 9:59 PM", "March 6, 2027, 12:30 AM"),
        ("5/03/27, 16:59", "6/03/27, 19:30"),
    ],
    ids=["Sydney", "London", "Auckland", "Los Angeles", "ambiguous date"],
)
def test_lateness_is_independent_of_the_teachers_zone(course, on_time, late):
    assert grade_rows(course, [{"time": on_time}, make_row("1 day 2 hours late", late)]) == [2, 1]


def test_status_with_typographic_dashes_gives_lateness(course):
    row = {"status": f"{SUBMITTED} – 1 min 6 secs late –", "time": "Friday, 5 March 2027, 6:01 AM"}
    assert grade_rows(course, [row]) == [1.5]


@pytest.mark.parametrize(
    "row",
    [
        {"time": "Monday, 8 March 2027, 10:00 AM"},
        make_row("2 hours late", "Tuesday, 9 March 2027, 10:00 AM"),
        make_row("2 fortnights late", "Friday, 2 April 2027, 5:00 PM"),
        make_row("1 day late", "Saturday, 6 March 2027, 5:00 PM"),
        make_row("1 min 5 secs late", "5 March 2027, 6:01 AM", due="5 March 2027, 6:00 AM"),
    ],
    ids=[
        "no due date in Moodle",
        "another due date",
        "unknown unit",
        "end of a day",
        "due date in another zone",
    ],
)
def test_uncertain_lateness_requires_review(course, row):
    assert grade_rows(course, [{}, row]) == [2, "late-unknown"]


@pytest.mark.parametrize("cells", ["2027-03-09 17:00,", ",2027-03-05 12:00"])
def test_overrides_resolve_uncertain_lateness(course, cells):
    course.write_overrides(f"student,due,submitted\ns1@x.edu,{cells}\n")
    assert grade_rows(course, [{"time": "Monday, 8 March 2027, 10:00 AM"}]) == [2]


def test_download_without_worksheet_requires_review_if_lateness_counts(course):
    course.grade(course.write_zip({"Sample A_1_assignsubmission_file/a.yaml": RIGHT}))
    assert course.list_review_reasons() == {"1": ["late-unknown"]}


def test_extension_moves_the_due_time(course):
    extension = "Extension granted until: Monday, 8 March 2027, 5:00 PM"
    rows = [
        make_row(extension, "Monday, 8 March 2027, 4:00 PM"),
        make_row(f"1 hour late - {extension}", "Monday, 8 March 2027, 6:00 PM"),
    ]
    assert grade_rows(course, rows) == [2, 1.5]


@pytest.mark.parametrize("word", ["Participant ", "Teilnehmer/in"])
@pytest.mark.parametrize("hour", [17, 6], ids=["Sydney", "London"])
def test_due_date_column_gives_each_students_due_time(course, word, hour):
    def format_time(day, minute=0):
        return f"{day} March 2027, {hour}:{minute:02}"

    rows = [
        {"time": format_time(4), "due": format_time(5)},
        make_row("5 mins late", format_time(5, 5), due=format_time(5)),
        {"time": format_time(8), "due": format_time(9)},
    ]
    assert grade_rows(course, rows, word=word) == [2, 1.5, 2]


@pytest.mark.parametrize(
    ("word", "submitted", "draft", "lateness", "late", "on_time"),
    [
        (
            "Teilnehmer/in",
            "Zur Bewertung abgegeben",
            "Entwurf (nicht abgegeben)",
            "1 Tag 2 Stunden zu spät",
            "Samstag, 6. März 2027, 08:30",
            "Freitag, 5. März 2027, 05:00",
        ),
        (
            "Participant",
            "Remis pour évaluation",
            "Brouillon (non remis)",
            "En retard de 1 jour 2 heures",
            "samedi 6 mars 2027, 08:30",
            "vendredi 5 mars 2027, 05:00",
        ),
        (
            "Participante",
            "Enviado para calificar",
            "Borrador (no enviado)",
            "1 día 2 horas después",
            "sábado, 6 de marzo de 2027, 7:30 p. m.",
            "viernes, 5 de marzo de 2027, 4:00 p. m.",
        ),
        (
            "Участник",
            "Отправлено для оценивания",
            "Черновик (не отправлен)",
            "1 дн. 2 час. позже",
            "суббота, 6 марта 2027, 19:30",
            "пятница, 5 марта 2027, 16:00",
        ),
        (
            "Osallistuja ",
            "Palautettu arvioitavaksi",
            "Luonnos (ei palautettu)",
            "1 päivä 2 tuntia myöhässä",
            "lauantaina 6. maaliskuuta 2027, 19.30",
            "perjantaina 5. maaliskuuta 2027, 16.00",
        ),
        (
            "参加者",
            "評定のために提出済み",
            "下書き (未提出)",
            "1 日 2 時間 遅く提出",
            "2027年 03月 6日(土曜日) 19:30",
            "2027年 03月 5日(金曜日) 16:00",
        ),
    ],
    ids=["de", "fr", "es", "ru", "fi", "ja"],
)
def test_translated_worksheet_gives_lateness_and_drafts(
    course, word, submitted, draft, lateness, late, on_time
):
    rows = [
        {"status": submitted, "time": on_time},
        {"status": f"{submitted} - {lateness}", "time": late},
        {"status": draft, "time": on_time},
    ]
    assert grade_rows(course, rows, word=word) == [2, 1, "draft"]
    exported = parse_csv_rows(course.export(course.root / "worksheet.csv").stdout_bytes)
    assert [row["Ü grade"] for row in exported] == ["2.00", "1.00", ""]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("piątek, 5 listopada 2027, 17:00", datetime(2027, 11, 5, 17)),
        ("utorak, 5. listopada 2027., 17:00", datetime(2027, 10, 5, 17)),
        ("2027. március 5., péntek, 17:00", datetime(2027, 3, 5, 17)),
        ("2027년 3월 5일 금요일 오후 5:00", datetime(2027, 3, 5, 17)),
        ("Friday, 5 March 2027, 12:05\u202fAM", datetime(2027, 3, 5, 0, 5)),
        ("05.03.2027 17:00", None),
    ],
)
def test_time_is_parsed_in_the_detected_language(text, expected):
    assert detect_language([text]).parse_time(text) == expected


def format_lateness(seconds):
    """Return the two largest units of `seconds`, as Moodle writes a duration."""
    counts = [seconds // 86400, seconds // 3600 % 24, seconds // 60 % 60, seconds % 60]
    first = next(index for index, count in enumerate(counts) if count)
    terms = list(zip(counts, ["days", "hours", "mins", "secs"], strict=True))[first : first + 2]
    return " ".join(f"{count} {unit}" for count, unit in terms if count) + " late"


@given(
    st.sampled_from(
        ["Australia/Sydney", "Europe/London", "Asia/Kolkata", "Pacific/Auckland", "America/Denver"]
    ),
    st.sampled_from([datetime(2027, 3, 12, 17), datetime(2027, 4, 2, 23, 59), datetime(2027, 6, 1, 9)]),
    st.lists(st.integers(-90_000, 400_000), min_size=1, max_size=5),
)
def test_late_days_are_correct_or_require_review(zone, local_due, delays):
    due = local_due.replace(tzinfo=ZoneInfo("Australia/Sydney"))
    times = [due.astimezone(UTC) + timedelta(seconds=delay) for delay in delays]
    entries = [
        WorksheetEntry(
            f"{SUBMITTED} - {format_lateness(delay)}" if delay > 0 else SUBMITTED,
            f"{time.astimezone(ZoneInfo(zone)):%A, %d %B %Y, %I:%M %p}",
            "",
        )
        for delay, time in zip(delays, times, strict=True)
    ]
    status = WorksheetStatus(entries, PolicySettings(due=due, late=LatePolicy(0)))
    for entry, time in zip(entries, times, strict=True):
        submitted, reviews = status.describe_submission(entry, None)
        assert reviews or compute_late_penalty(None, due, submitted) == compute_late_penalty(None, due, time)


@pytest.mark.parametrize("state", ["Draft (not submitted)", "Reopened"])
def test_draft_requires_review_until_a_comment_accepts_it(course, state):
    assert grade_rows(course, [{"status": state}]) == ["draft"]
    course.fill_to_mark(lambda row: {"comment": "Accepted."})
    assert grade_rows(course, [{"status": state}]) == [2]


@pytest.mark.parametrize(
    ("cells", "has_solution"),
    [
        ({"status": "No submission - Extension granted until: Monday, 2 March 2099, 5:00 PM"}, False),
        ({"status": "No submission - Extension granted until: 2/3/99, 17:00"}, False),
        ({"status": "No submission", "due": "Monday, 2 March 2099, 5:00 PM"}, False),
        ({"status": "No submission - Extension granted until: Friday, 6 March 2020, 5:00 PM"}, True),
    ],
)
def test_extension_holds_back_solutions(tmp_path, cells, has_solution):
    course = CourseFixture(tmp_path, "feedback: solution\ndue: 2020-03-05 17:00 UTC")
    grade_rows(course, [{"time": "Thursday, 5 March 2020, 4:00 PM"}, {"time": "-", **cells}])
    assert ("THE MODEL ANSWER" in course.read("feedback/s1@x.edu.html")) == has_solution


@pytest.mark.parametrize("word", ["Participant ", "Teilnehmer/in"])
def test_group_file_goes_to_its_members_and_not_to_the_participant_with_its_number(course, word):
    rows = [
        {"group": "R&D_1"},
        {"group": "R&D_1"},
        {"group": "Lab - B"},
        {"group": "Default group"},
        {"group": "C"},
    ]
    files = {
        "Ramp;D 1_5_assignsubmission_file/a.yaml": f"student: s2\n{RIGHT}",
        "Lab - B_1_assignsubmission_file_a.yaml": WRONG,
        "Default group_assignsubmission_file/a.yaml": RIGHT,
        "Renamed_5_assignsubmission_file/a.yaml": RIGHT,
    }
    assert grade_rows(course, rows, files, word=word) == [2, 2, 0, 2, None]
    assert [row["file"] for row in course.to_mark] == ["Renamed_5_assignsubmission_file/a.yaml"]
    exported = parse_csv_rows(course.export(course.root / "worksheet.csv").stdout_bytes)
    assert [list(row.values())[5] for row in exported] == ["2.00", "2.00", "0.00", "2.00", ""]


def test_members_copy_of_a_group_file_goes_to_that_member(course):
    files = {"Team A-Sample A_1_assignsubmission_file_/a.yaml": RIGHT}
    assert grade_rows(course, [{"group": "Team A"}], files) == [2]


def test_groups_with_the_same_name_are_unmatched(course):
    files = {"Team_7_assignsubmission_file/a.yaml": RIGHT, "Team_8_assignsubmission_file/a.yaml": "q1:"}
    assert grade_rows(course, [{"group": "Team"}, {"group": "Team"}], files) == [None, None]


def test_group_number_matches_no_participant_without_the_worksheet(tmp_path):
    course = CourseFixture(tmp_path)
    download = course.write_zip({"Team B_1_assignsubmission_file/a.yaml": RIGHT})
    course.grade(download)
    assert course.export(write_worksheet(course, [{"group": "Team A"}, {"group": "Team B"}])).exit_code == 2
    course.grade(
        download, "--force", "--roster", course.write("r.csv", "id,name,participant\nz1,Ann Abel,1\n")
    )
    assert course.scores == {"z1": None}


@pytest.mark.parametrize("word", ["Participant ", "Teilnehmer/in"])
def test_blind_file_may_name_a_student_whom_no_other_file_names(course, word):
    files = {
        f"{word.strip()}_{number}_assignsubmission_file/a.yaml": f"student: {named}\n{RIGHT}"
        for number, named in enumerate(["z1", "z2", "z2"], 1)
    }
    scores = grade_rows(course, [{}, {}, {}], files, word=word, omitted=("name", "email"))
    assert scores == [2, "other-student", "other-student"]
    exported = parse_csv_rows(course.export(course.root / "worksheet.csv").stdout_bytes)
    assert [list(row.values())[2] for row in exported] == ["2.00", "", ""]


def test_blind_file_is_graded_against_the_named_students_variant(tmp_path):
    course = CourseFixture(
        tmp_path, sheet="id: w\nexercises: [{id: q1, kind: perceptron/weights, generate: {}}]"
    )
    invoke_cli("handout", course.sheet, "-o", course.root / "handout", "--student", "z1")
    files = {
        "Participant_1_assignsubmission_file/a.yaml": invoke_cli(
            "solve", course.sheet, "--student", "z1"
        ).stdout
    }
    assert grade_rows(course, [{}], files, omitted=("name", "email")) == [1]


def test_online_text_is_graded_alone_or_beside_a_file(course):
    files = {
        "Sample A_1_assignsubmission_onlinetext/onlinetext.html": "<p>q1:<br>&nbsp; weights: [1, 1]<br>"
        "&nbsp; bias: -1.5</p>",
        "Sample B_2_assignsubmission_onlinetext_onlinetext.html": "<p>See my file.</p>",
        "Sample B_2_assignsubmission_file_a.yaml": RIGHT,
        "Sample C_3_assignsubmission_onlinetext/onlinetext.html": "<p>I was ill.</p>",
    }
    assert grade_rows(course, [{}, {}, {}], files) == [2, 2, "not-graded"]


@pytest.mark.parametrize(
    "html",
    [
        "<html><head><title>x</title></head><body><p>q:<br>\xa0 a: x &lt; y^2</p>\n<p>r: 1</p></body></html>",
        "<p>q:</p>\n<p>&nbsp;&nbsp;a: <b>x</b> &lt; y<sup>2</sup></p>\r\n<p>r: 1<br></p>",
        "<div>q:<br />\n  a: x &lt; y^2<br />\nr: 1</div>",
        "<pre><code>q:\n  a: x &lt; y^2\nr: 1</code></pre>",
        '<p>q:</p><p style="padding-left: 40px;">a: x &lt;\ny^2</p><p>r: 1</p>',
    ],
)
def test_online_text_keeps_lines_and_indentation(html):
    assert convert_online_text(html.encode()) == b"q:\n  a: x < y^2\nr: 1\n"


@pytest.mark.parametrize("html", ['<p>q1: <img src="a.png"></p>', "<p>q1: <s>1</s>2</p>"])
def test_online_text_with_an_image_or_crossed_out_text_is_unreadable(html):
    with pytest.raises(Unreadable):
        convert_online_text(html.encode())
