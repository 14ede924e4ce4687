"""Walks the application's URL map, so that a route that is added later is tested too."""

import json
import re
import sqlite3
from contextlib import closing
from fractions import Fraction
from itertools import product
from urllib.parse import urlencode

from grader.web.console.marking.queue import make_pseudonym
from tests.web.course import WRONG

EXERCISES = """
- {id: and, kind: perceptron/weights, points: 2, given: {formula: A and B}}
- {id: essay, kind: manual, prompt: Why, points: 4}
"""
FORM = {
    "score": "1",
    "comment": "Seen.",
    "reply": "Seen.",
    "regrades": "1",
    "together": "on",
    "due": "2030-01-01 12:00",
    "count": "1",
    "rule": "dropped",
    "version": "",
    "is_released": "yes",
    "value": '"Entered."',
}


def add_student_work(app, client, student, text):
    """Give `student` something of every kind that the console shows."""
    sheet, staff = app.course.get_sheet("week"), app.get_staff()
    client.submit("and", WRONG)
    client.submit("essay", f"{text} essay.")
    sheet.request_regrade(student, "essay", f"{text} request.", app.now)
    versions = {student: staff.get_result(sheet, student).get_version("and")}
    staff.record_marks(sheet, "and", versions, score=Fraction(1), comment=f"{text} comment.")


def list_routes(app, excluded_prefixes=()):
    return [
        (method, rule.rule)
        for rule in app.app.url_map.iter_rules()
        if not rule.endpoint.startswith(("static", *excluded_prefixes))
        for method in sorted(rule.methods - {"HEAD", "OPTIONS"})
    ]


def send_request(app, token, route, student, exercise_id="essay", naming="student"):
    """Name `student` by id or by pseudonym, with a form that is valid for them."""
    (method, path), pseudonym = route, make_pseudonym("week", exercise_id, student)
    result = app.get_staff().get_result(app.course.get_sheet("week"), student)
    query = {"sheet": "week", "exercise": exercise_id, "file": f"answers of {student}.yaml"}
    query |= {"group": result.student.groups[0], "activity": 1}
    query |= {"student": {"student": student}, "answer": {"answer": pseudonym}}.get(naming, {})
    fields = FORM | {"student": student, f"version {pseudonym}": result.get_version(exercise_id)}
    path = re.sub(r"<(?:\w+:)?(\w+)>", lambda match: {"student": student, **query}[match[1]], path)
    # Each request would otherwise count toward one rate limit.
    app.app.extensions["grader"].staff_limiter._buckets.clear()
    app.app.extensions["grader"].user_limiter._buckets.clear()
    headers = {"Content-Type": "application/json", "Authorization": f"Bearer {token}"}
    body = json.dumps(list(fields.items())) if method == "POST" else None
    code, _, response = app.send_request(method, f"{path}?{urlencode(query)}", body, headers)
    return code, response.decode()


def dump_rows_that_affect(student):
    with closing(sqlite3.connect("attempts.sqlite")) as database:
        parameters = {"id": student.id, "group": student.groups[0]}
        return [
            database.execute(statement, parameters).fetchall()
            for statement in (
                "SELECT * FROM history WHERE student IN (:id, '') AND group_name IN (:group, '')",
                *(f"SELECT * FROM {table} WHERE holder = :id" for table in ("attempts", "drafts", "links")),
                "SELECT * FROM lti_deliveries WHERE student = :id",
                "SELECT * FROM lti_activities JOIN lti_users USING (course) WHERE student = :id",
            )
        ]


def find_violations(app, token, student_id):
    """Name each route that shows or changes something of a student whose texts contain `secret`."""
    student, names = app.course.find_student(student_id), set()
    secret_pattern = re.compile(rf"\b{student_id}\b|{student.name}|secret", re.IGNORECASE)
    for route, exercise_id, naming in product(
        list_routes(app), ("essay", "and", ""), ("student", "answer", "form")
    ):
        before = dump_rows_that_affect(student)
        code, text = send_request(app, token, route, student_id, exercise_id, naming)
        # A page may repeat its own query in a link.
        text = re.sub(rf"student={student_id}\b", "", text) if naming == "student" else text
        if code >= 500 or secret_pattern.search(text) or dump_rows_that_affect(student) != before:
            names.add(route[1].rpartition("/")[2])
    return names
