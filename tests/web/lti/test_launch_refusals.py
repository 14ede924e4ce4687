"""Each check of a login and a launch refuses what it must."""

import time
from urllib.parse import parse_qsl, urlsplit

import jwt
import pytest

from grader.web.lti.protocol import logins, platform_keys
from tests.web.lti.lti_fixture import get_error_code, get_token, write_platforms
from tests.web.lti.mock_platform import CLAIM, VOCABULARY, sign_token

FRAME = {"Sec-Fetch-Dest": "iframe"}


@pytest.mark.parametrize(
    ("claims", "code"),
    [
        ({"iss": "https://other.example.edu"}, "issuer"),
        ({"iss": "http"}, "issuer"),
        ({"aud": "other"}, "audience"),
        ({"aud": ["client-1", "other"]}, "audience"),
        ({"azp": "other"}, "audience"),
        ({"exp": 1_000_000_000}, "expired"),
        ({"iat": 9_000_000_000}, "not-yet-valid"),
        ({"nbf": 9_000_000_000}, "not-yet-valid"),
        ({"nonce": "other"}, "nonce"),
        ({f"{CLAIM}deployment_id": "2"}, "deployment"),
        ({f"{CLAIM}version": "1.1"}, "claims"),
        ({f"{CLAIM}message_type": "LtiSubmissionReviewRequest"}, "claims"),
        ({"sub": ""}, "claims"),
        *(({name: None}, "claims") for name in ("sub", "exp", "iat", "iss", "aud", "nonce")),
        *(({CLAIM + name: None}, "claims") for name in ("deployment_id", "context", "resource_link")),
        ({f"{CLAIM}roles": []}, "role"),
        ({f"{CLAIM}roles": [f"{VOCABULARY}membership#Mentor"]}, "role"),
        ({f"{CLAIM}roles": [f"{VOCABULARY}institution/person#Instructor"]}, "role"),
        ({f"{CLAIM}custom": {"sheet": "other"}}, "unknown-sheet"),
        ({f"{CLAIM}custom": []}, "unknown-sheet"),
    ],
    ids=str,
)
def test_launch_with_invalid_claim_is_refused(lti, claims, code):
    assert get_error_code(lti.launch(claims)) == code
    assert lti.course.list_students() == []


@pytest.mark.parametrize("claims", [{"aud": ["client-1"]}, {"aud": ["other", "client-1"], "azp": "client-1"}])
def test_launch_with_list_of_audiences_is_accepted(lti, claims):
    assert get_token(lti.launch(claims))


@pytest.mark.parametrize(
    ("sign", "code"),
    [
        (lambda claims: sign_token(claims, "other", "first"), "signature"),
        (lambda claims: sign_token(claims, "other", None), "signature"),
        (lambda claims: jwt.encode(claims, None, "none", {"kid": "first"}), "algorithm"),
        (
            lambda claims: jwt.encode(claims, jwt.Key.load(bytes(32), "HS256"), headers={"kid": "other"}),
            "algorithm",
        ),
        (lambda claims: sign_token(claims, "first", "first", "RS512"), "algorithm"),
        (lambda claims: "not a token", "malformed"),
    ],
)
def test_launch_with_invalid_signature_is_refused(lti, sign, code):
    assert get_error_code(lti.post_launch(lti.log_in(sign=sign))) == code


def test_replayed_launch_is_refused_even_with_its_cookie(lti):
    fields = lti.log_in()
    nonce = jwt.decode(fields["id_token"], options={"verify_signature": False})["nonce"]
    cookie = lti.browser.get_cookie(f"__Host-lti-{nonce}")
    assert (cookie.secure, cookie.http_only, cookie.same_site) == (True, True, "None")
    assert get_token(lti.post_launch(fields))
    assert get_error_code(lti.post_launch(fields)) == "browser"
    lti.browser.set_cookie(cookie.key, cookie.value)
    assert get_error_code(lti.post_launch(fields)) == "replay"
    lti.start()
    lti.browser.set_cookie(cookie.key, cookie.value)
    assert get_error_code(lti.post_launch(fields)) == "state"


def test_launch_in_another_browser_is_refused_and_not_used_up(lti):
    fields, browser = lti.log_in(), lti.browser
    lti.browser = lti.app.test_client()
    lti.log_in()
    assert get_error_code(lti.post_launch(fields)) == "browser"
    lti.browser = browser
    assert get_token(lti.post_launch(fields))


def test_concurrent_logins_keep_their_own_state_and_nonce(lti):
    first, second = lti.log_in(), lti.log_in()
    assert get_error_code(lti.post_launch(first | {"state": second["state"]})) == "nonce"
    assert get_token(lti.post_launch(second)) != get_token(lti.post_launch(first))


def test_missing_forged_or_expired_state_is_refused(lti, monkeypatch):
    fields = lti.log_in()
    for state in ("", "ü", f"x{fields['state']}"):
        assert get_error_code(lti.post_launch(fields | {"state": state})) == "state"
    monkeypatch.setattr(logins, "LIFETIME_SECONDS", -1)
    assert get_error_code(lti.post_launch(fields)) == "state"


@pytest.mark.parametrize("product", ["canvas"])
def test_secret_from_platform_storage_is_accepted_only_from_own_page(lti):
    fields = lti.log_in()
    secret = lti.tool.logins.compute_browser_secret(lti.tool.logins.find_login(fields["state"]))
    lti.browser = lti.app.test_client()
    page = lti.post_launch(fields, **FRAME)
    assert page.status_code == 200 and secret not in page.text
    own_page = {"Sec-Fetch-Site": "same-origin", "Origin": "null", **FRAME}
    assert get_error_code(lti.post_launch(fields | {"browser_secret": secret}, **FRAME)) == "browser"
    assert get_error_code(lti.post_launch(fields | {"browser_secret": ""}, **own_page)) == "browser"
    assert get_token(lti.post_launch(fields | {"browser_secret": secret}, **own_page))


@pytest.mark.parametrize(
    ("changes", "code"),
    [
        ({"iss": "https://other.example.edu"}, "unknown-platform"),
        ({"client_id": "other"}, "unknown-platform"),
        ({"login_hint": ""}, "malformed"),
    ],
)
def test_invalid_login_is_refused(lti, changes, code):
    login = lti.platform.begin_login({}) | changes
    assert get_error_code(lti.browser.get("/lti/login", query_string=login)) == code


def test_platforms_with_one_issuer_are_told_apart(lti):
    other = lti.platform.build_entry(client_id="client-2", deployment_ids=["2"])
    write_platforms(lti.directory, lti.platform.build_entry(), other)
    login = lti.platform.begin_login({}) | {"client_id": ""}
    assert get_error_code(lti.browser.get("/lti/login", query_string=login)) == "unknown-platform"
    response = lti.browser.get("/lti/login", query_string=login | {"lti_deployment_id": "2"})
    assert dict(parse_qsl(urlsplit(response.headers["Location"]).query))["client_id"] == "client-2"
    assert get_error_code(lti.launch({"aud": "client-2", f"{CLAIM}deployment_id": "2"})) == "audience"


def test_cross_site_posts_are_accepted_only_for_login_and_launch_from_the_platform(lti):
    other_site = {"Origin": "https://other.example.edu", "Sec-Fetch-Site": "cross-site"}
    login, fields = lti.platform.begin_login({}), lti.log_in()
    assert get_error_code(lti.browser.post("/lti/login", data=login, headers=other_site)) == "origin"
    assert get_error_code(lti.post_launch(fields, **other_site)) == "origin"
    write_platforms(lti.directory, lti.platform.build_entry(origins=["https://Other.example.edu:443/"]))
    token = get_token(lti.post_launch(fields, **other_site))
    headers = other_site | {"Authorization": f"Bearer {token}"}
    for rule in lti.app.url_map.iter_rules():
        if "POST" in rule.methods and rule.rule not in ("/lti/login", "/lti/launch"):
            assert lti.browser.post(rule.rule, json={}, headers=headers).status_code == 403


def test_only_pages_can_be_framed_and_only_by_registered_platforms(lti):
    def get_frame_ancestors(path):
        return lti.browser.get(path).headers["Content-Security-Policy"].partition("frame-ancestors ")[2]

    assert get_frame_ancestors("/") == get_frame_ancestors("/lti/login") == lti.platform.url
    assert {get_frame_ancestors(path) for path in ("/api/home", "/lti/jwks", "/style.css")} == {"'none'"}
    write_platforms(lti.directory)
    assert get_frame_ancestors("/") == "'none'"


def test_server_without_lti_has_no_lti_routes_and_cannot_be_framed(app):
    app.start()
    assert app.send_request("GET", "/lti/jwks")[0] == 404
    assert app.send_request("GET", "/")[1]["Content-Security-Policy"].endswith("frame-ancestors 'none'")


def test_platform_keys_are_cached_and_follow_rotation(lti, monkeypatch):
    for _ in range(3):
        get_token(lti.launch())
    assert lti.platform.paths.count("jwks") == 1
    lti.platform.key_names.append("other")
    old_fields = lti.log_in()
    get_token(lti.launch())
    assert lti.platform.paths.count("jwks") == 2
    lti.platform.key_names.pop()
    monkeypatch.setattr(platform_keys, "monotonic", lambda: time.monotonic() + platform_keys.MAX_AGE_SECONDS)
    assert get_error_code(lti.post_launch(old_fields)) == "signature"


def test_cached_keys_stay_in_use_during_an_outage(lti, monkeypatch):
    lti.platform.failures["jwks"] = "", 503
    assert get_error_code(lti.launch()) == "platform-error"
    del lti.platform.failures["jwks"]
    get_token(lti.launch())
    lti.platform.failures["jwks"] = "<html>", 200
    monkeypatch.setattr(platform_keys, "MAX_AGE_SECONDS", 0)
    assert get_token(lti.launch())


def test_forged_tokens_do_not_flood_the_platform(lti):
    fields = lti.log_in()
    forged_token = sign_token({}, "other", "unknown")
    for _ in range(100):
        assert get_error_code(lti.post_launch(fields | {"id_token": forged_token})) == "signature"
    assert lti.platform.paths.count("jwks") < 20
    assert get_token(lti.post_launch(fields))


def test_error_of_the_platform_is_shown_as_text(lti):
    response = lti.post_launch({"error": "login_required", "error_description": "<script>"})
    assert get_error_code(response) == "login-failed"
    assert "login_required &lt;script&gt;" in response.text
