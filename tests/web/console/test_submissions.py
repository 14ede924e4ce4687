"""The reviews of whole submissions in a download, and the scope of a pseudonym."""

import re
from base64 import b64decode

import pytest

from grader.storage.archives import build_zip
from grader.web.console.marking.queue import make_pseudonym
from tests.web.console.client import ConsoleClient
from tests.web.console.forms import AnswerPage, start_queue
from tests.web.course import read_instructor_token, write_course
from tests.web.server_process import ServerProcess

EXERCISES = "- {id: and, kind: perceptron/weights, given: {formula: A and B}}\n- {id: why, kind: manual}\n"
UNIT, PDF = b"and: {weights: [1, 1], bias: -2}\n", b"%PDF-1.7\n\x00\xff"
FILES = {
    "a_1_901_scan.pdf": PDF,
    "b_2_902_answers.yaml": b"student: s1\n" + UNIT,
    "c_3_903_answers.yaml": UNIT + b"essay: Under another key.\n",
    "d_4_904_one.yaml": UNIT,
    "d_4_905_two.yaml": UNIT.replace(b"-2", b"-1"),
    "e_LATE_5_906_answers.yaml": UNIT,
    "f_6_907_answers.yaml": UNIT + b"why: First thought.\nwhy: Second thought.\n",
}
ROSTER = "Student,ID,SIS Login ID\n" + "".join(
    f"Made-up {name},{i},s{i}\n" for i, name in enumerate("abcdef", 1)
)


def test_every_review_of_a_download_is_resolved_in_the_console(tmp_path):
    settings = "due: 2025-03-05 17:00 UTC\nlate: {per_day: 10%}"
    arguments = write_course(tmp_path, exercises=EXERCISES, week=settings)
    (tmp_path / "roster.csv").write_text(ROSTER)
    (tmp_path / "download.zip").write_bytes(build_zip(FILES))
    with ServerProcess(tmp_path, *arguments, "--source", "download.zip") as server:
        client = ConsoleClient(server, read_instructor_token(tmp_path))
        download = client.post("download-file", exercise="", student="s1", file="a_1_901_scan.pdf")
        assert b64decode(download["download"]["content"]) == PDF
        assert "Under another key." in client.get_page("answer", exercise="", student="s3")
        page = start_queue(client, "why")
        assert "First thought." in page.html and "Second thought." in page.html
        assert not re.search(r"Made-up|\bs\d\b|f_6", page.html)
        page.post(score="1")
        assert "s1" in AnswerPage(client, exercise="", student="s2").html

        page, codes = start_queue(client, ""), {}
        while page:
            response = page.post(comment="Accepted.")
            codes[re.search(r"student=(s\d)", page.html)[1]] = response["code"]
            page = page.follow(response if response["code"] == 200 else page.post(score="0.5"))
        assert codes == {"s1": 422, "s2": 200, "s3": 200, "s4": 422, "s5": 200}
        totals = re.findall(r"([\d.]+) / 2<", client.get_page("students"))
        assert totals == ["0.5", "1", "1", "0.5", "1", "2"]
        assert "Nothing to mark" in client.get_page("overview")


@pytest.mark.parametrize("action", ["answer", "withdraw-mark"])
def test_tutor_marks_equal_answers_only_in_their_groups(app, start_console, action):
    instructor = start_console(EXERCISES, ["Same."] * 3)
    tutor, sheet = ConsoleClient(app, app.get_tutor_token("odd")), app.course.get_sheet("week")
    all_fields, page = start_queue(instructor, "why").fields | {"score": "1"}, start_queue(tutor, "why")
    other_query = {"exercise": "why", "answer": make_pseudonym("week", "why", "s2")}
    assert tutor.get("answer", **other_query)["code"] == 404
    assert tutor.post("download-file", file="answers of s2.yaml", **other_query)["code"] == 404
    assert tutor.post(action, all_fields, **other_query)["code"] == 404
    assert tutor.post(action, all_fields, **page.query)["code"] == 404
    page.post(score="1")
    assert [
        len(sheet.list_history(student)) - len(sheet.list_history("s4")) for student in ("s1", "s2", "s3")
    ] == [1, 0, 1]
