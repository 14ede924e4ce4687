"""A real `grader serve --lti`, and a plain HTTP client that launches into it."""

from urllib.parse import parse_qsl, urlsplit

import requests

from tests.web.api_client import ApiClient
from tests.web.server_process import ServerProcess


def start_lti_server(directory, platform, *arguments):
    """Serve `week.yaml` with the directory's `lti.yaml` to the mock `platform`."""
    server = ServerProcess(directory, "week.yaml", "--lti", "lti.yaml", *arguments)
    keys = requests.get(f"{server.url}lti/jwks", timeout=60).json()
    platform.connect_tool(server.url, lambda: keys)
    return server


def launch_student(server, platform, user="u1"):
    """Return the client of the page in which a launch with a GET login ends."""
    with requests.Session() as session:
        login = platform.begin_login(platform.build_claims(user))
        response = session.get(f"{server.url}lti/login", params=login, allow_redirects=False, timeout=60)
        url, fields = platform.answer_login(dict(parse_qsl(urlsplit(response.headers["Location"]).query)))
        response = session.post(url, fields, allow_redirects=False, timeout=60)
    assert response.status_code == 303, response.text
    return ApiClient(server, "week", response.headers["Location"].partition("#key=")[2])
