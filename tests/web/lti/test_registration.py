"""The file of platforms, and dynamic registration."""

from datetime import timedelta
from urllib.parse import urlencode

import pytest

from grader.storage.errors import InputFileError
from grader.web.lti.platform_file import read_platforms
from grader.web.lti.tool import create_registration_url
from tests.web.lti.lti_fixture import TOOL_URL, get_error_code, get_token, write_platforms
from tests.web.lti.mock_platform import CLAIM, INSTRUCTOR, MEMBERS_SCOPE, SCORE_SCOPE, TOOL_CONFIGURATION

ENTRY = """platforms:
  - issuer: https://lms.example.edu
    client_id: 0010000000000002
    deployment_ids: [1, "5:d3a2", 6:17]
    auth_url: https://lms.example.edu/auth?a=b
    token_url: http://127.0.0.1:8080/token
    jwks_url: http://localhost/jwks
"""


def test_ids_are_read_as_typed(tmp_path):
    (path := tmp_path / "lti.yaml").write_text(ENTRY, "utf-16")
    [platform] = read_platforms(path)
    assert (platform.client_id, platform.deployment_ids) == ("0010000000000002", ("1", "5:d3a2", "6:17"))


@pytest.mark.parametrize("text", ["", "# None yet\n", "platforms:\n", "platforms: []\n"])
def test_file_may_list_no_platform(tmp_path, text):
    (path := tmp_path / "lti.yaml").write_text(text)
    assert read_platforms(path) == ()


@pytest.mark.parametrize(
    ("old", "new", "code", "line"),
    [
        ("https://lms.example.edu\n", "http://lms.example.edu\n", "bad-url", 2),
        ("http://localhost/", "http://localhost.example.edu/", "bad-url", 7),
        ("http://localhost/", "https://a;b/", "bad-url", 7),
        ("http://localhost/jwks", "…", "bad-url", 7),
        ("    auth_url", "    course_ids: []\n    auth_url", "wrong-length", 5),
        ("jwks_url", "jwks_uri", "unknown-key", 7),
        ('[1, "5:d3a2", 6:17]', "[]", "wrong-length", 4),
        ("jwks\n", f"jwks\n{ENTRY.partition('\n')[2]}", "repeated-platform", 8),
    ],
)
def test_error_in_file_has_its_line(tmp_path, old, new, code, line):
    (path := tmp_path / "lti.yaml").write_text(ENTRY.replace(old, new), "utf-8")
    with pytest.raises(InputFileError) as error:
        read_platforms(path)
    assert [(finding.code, finding.line) for finding in error.value.findings] == [(code, line)]


def test_faulty_edit_keeps_the_platforms(lti):
    (lti.directory / "lti.yaml").write_text("platforms: [{issuer: x}]")
    assert get_token(lti.launch())


@pytest.fixture
def invitation_url(lti):
    write_platforms(lti.directory)
    lti.platform.issuer = lti.platform.url
    return create_registration_url(lti.course.database, TOOL_URL, lti.now)


def open_registration(lti, url, token="registration-token"):
    query = {"openid_configuration": f"{lti.platform.url}/openid-configuration", "registration_token": token}
    return lti.browser.get(
        f"{url}&{urlencode(query)}", headers={"Referer": "https://school.example.edu/admin"}
    )


@pytest.mark.parametrize("product", ["moodle", "canvas"])
def test_registration_adds_a_platform_once_and_survives_a_restart(lti, invitation_url):
    response = open_registration(lti, invitation_url)
    assert response.status_code == 200
    assert "https://school.example.edu" in response.headers["Content-Security-Policy"]
    [tool] = lti.platform.registrations
    assert (tool["initiate_login_uri"], tool["jwks_uri"]) == (f"{TOOL_URL}lti/login", f"{TOOL_URL}lti/jwks")
    assert tool["scope"].split() == [SCORE_SCOPE, MEMBERS_SCOPE]
    assert tool[TOOL_CONFIGURATION]["https://canvas.instructure.com/lti/privacy_level"] == "public"
    lti.start()
    assert get_token(lti.post_launch(lti.log_in(), Origin="https://school.example.edu"))
    assert get_error_code(lti.launch({f"{CLAIM}deployment_id": "2"})) == "deployment"
    assert get_error_code(open_registration(lti, invitation_url)) == "invitation"


def test_registration_without_valid_invitation_sends_no_request(lti, invitation_url):
    for url in (f"{TOOL_URL}lti/register?", f"{invitation_url}0"):
        response = open_registration(lti, url)
        assert get_error_code(response) == "invitation"
        assert response.headers["Content-Security-Policy"].endswith("frame-ancestors 'none'")
    lti.now += timedelta(days=8)
    assert get_error_code(open_registration(lti, invitation_url)) == "invitation"
    assert lti.platform.paths == []


def test_failed_registration_keeps_the_invitation(lti, invitation_url):
    assert get_error_code(lti.browser.get(invitation_url)) == "malformed"
    assert get_error_code(open_registration(lti, invitation_url, "wrong")) == "platform-error"
    for lti.platform.issuer, code in [
        ("https://lms.example.edu", "issuer"),
        ("http://lms.example.edu", "configuration"),
    ]:
        assert get_error_code(open_registration(lti, invitation_url)) == code
    lti.platform.issuer = lti.platform.url
    assert open_registration(lti, invitation_url).status_code == 200


def test_registration_replaces_no_platform(lti, invitation_url):
    write_platforms(lti.directory, lti.platform.build_entry())
    assert get_error_code(open_registration(lti, invitation_url)) == "repeated-platform"


def test_registration_without_deployment_gets_that_of_its_first_launch(lti, invitation_url):
    lti.platform.registered_deployment_id = None
    open_registration(lti, invitation_url)
    assert get_token(lti.launch({f"{CLAIM}deployment_id": "7"}))
    lti.start()
    assert get_error_code(lti.launch()) == "deployment"


def test_registration_admits_only_its_first_course_until_another_is_listed(lti, invitation_url):
    open_registration(lti, invitation_url)
    lti.start()
    assert get_token(lti.launch(course="c1"))
    lti.start()
    assert get_error_code(lti.launch(course="c2", roles=[INSTRUCTOR])) == "course"
    write_platforms(lti.directory, lti.platform.build_entry(course_ids=["c1", "c2"]))
    assert get_token(lti.launch(course="c2", roles=[INSTRUCTOR]))
    assert get_error_code(lti.launch(course="c3")) == "course"
