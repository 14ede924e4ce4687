"""A client that sends what a sheet's page would."""

import json
from urllib.parse import urlencode


class ApiClient:
    """`server` has `send_request(method, path, body, headers)`, returning the status, headers and body."""

    def __init__(self, server, sheet, token=None, **query):
        self.server, self.query = server, {"sheet": sheet, **query}
        self.headers = {"Authorization": f"Bearer {token}"} if token else {}

    def request_json(self, endpoint, body=None, query=(), **headers):
        """Return the response, with its HTTP status under `code`."""
        is_file = isinstance(body, bytes)
        content_type = "application/octet-stream" if is_file else "application/json"
        code, _, response = self.server.send_request(
            "GET" if body is None else "POST",
            f"/api/{endpoint}?{urlencode(self.query | dict(query))}",
            body if body is None or is_file else json.dumps(body),
            {"Content-Type": content_type, **self.headers, **headers},
        )
        return json.loads(response) | {"code": code}

    def submit(self, exercise_id, answer, **query):
        return self.request_json("submit", answer, {"exercise": exercise_id, **query})

    def preview(self, exercise_id, answer, **query):
        return self.request_json("preview", answer, {"exercise": exercise_id, **query})

    def get_page(self):
        return self.request_json("sheet")

    def get_question(self, exercise_id):
        return next(question for question in self.get_page()["questions"] if question["id"] == exercise_id)

    def get_standing(self, exercise_id):
        return self.get_question(exercise_id)["standing"]
