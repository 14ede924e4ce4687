"""A strict platform with the behaviours of Moodle or of Canvas. It shares no code with the tool."""

import json
import secrets
import time
from datetime import datetime
from functools import cache
from html import escape
from urllib.parse import urlencode

import jwt
from cryptography.hazmat.primitives.asymmetric import rsa
from flask import Flask, abort, request

from tests.web.lti.http_server import HttpServer

CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"
DEEP_LINKING = "https://purl.imsglobal.org/spec/lti-dl/claim/"
GRADES = "https://purl.imsglobal.org/spec/lti-ags/claim/endpoint"
MEMBERS = "https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice"
SCORE_SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/score"
MEMBERS_SCOPE = "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly"
TOOL_CONFIGURATION = "https://purl.imsglobal.org/spec/lti-tool-configuration"
VOCABULARY = "http://purl.imsglobal.org/vocab/lis/v2/"
LEARNER, INSTRUCTOR = f"{VOCABULARY}membership#Learner", f"{VOCABULARY}membership#Instructor"
ASSISTANT = f"{VOCABULARY}membership/Instructor#TeachingAssistant"
UNSET_DUE = "$Canvas.assignment.dueAt.iso8601"
PAGE_SIZE = 50
STORAGE_SCRIPT = """<script>
const values = new Map();
addEventListener("message", ({ data, origin, source }) => {
  const key = `${origin} ${data.key}`;
  if (data.subject === "lti.put_data") values.set(key, data.value);
  const value = values.get(key) ?? null;
  source.postMessage({ ...data, subject: `${data.subject}.response`, value }, origin);
});
</script>"""


@cache
def get_private_key(name):
    return rsa.generate_private_key(65537, 2048)


def sign_token(claims, key_name, key_id, algorithm="RS256"):
    key = jwt.Key.load(get_private_key(key_name), algorithm)
    return jwt.encode(claims, key, headers=key_id and {"kid": key_id})


def render_post_page(url, fields):
    inputs = "".join(f'<input type="hidden" name="{name}" value="{escape(fields[name])}">' for name in fields)
    script = "<script>document.forms[0].submit()</script>"
    return f'<form method="post" action="{escape(url)}">{inputs}</form>{script}'


class MockPlatform:
    """`violations` lists the requests that break the specification. `connect_tool` must be called first."""

    def __init__(self, product="moodle", client_id="client-1"):
        self.product, self.client_id = product, client_id
        get_private_key("first")  # Before any thread, since each that misses the cache generates another key.
        self.key_names, self.members, self.grades = ["first"], {}, {}
        self.scores, self.violations, self.paths, self.registrations = [], [], [], []
        self.failures = {}
        """By the last part of a path: the response to give, or a function that may return one."""
        self.access_tokens, self._assertion_ids, self._messages, self._timestamps = {}, set(), {}, {}
        self.registration_tokens, self.registered_deployment_id = {"registration-token"}, "1"
        self.app = Flask(__name__)
        self.app.before_request(self._record_request)
        for rule, view in {
            "/jwks": self._get_keys,
            "/course": self._get_course_page,
            "/storage": lambda: STORAGE_SCRIPT,
            "/auth": lambda: render_post_page(*self.answer_login(request.args)),
            "/openid-configuration": self._get_configuration,
            "/courses/<course>/members": self._get_members,
        }.items():
            self.app.add_url_rule(rule, rule, view)
        self.app.post("/token")(self._grant_token)
        self.app.post("/register")(self._register_tool)
        self.app.post("/courses/<course>/items/<sheet>/scores")(self._receive_score)
        self.server = HttpServer(self.app)
        self.url = self.server.url
        self.issuer = "https://canvas.example.com" if product == "canvas" else self.url

    def connect_tool(self, tool_url, get_tool_keys):
        self.tool_url, self._get_tool_keys = tool_url, get_tool_keys

    def build_entry(self, **changes):
        """Return the platform's entry of `lti.yaml`."""
        urls = {
            "auth_url": f"{self.url}/auth",
            "token_url": f"{self.url}/token",
            "jwks_url": f"{self.url}/jwks",
        }
        return {
            "issuer": self.issuer,
            "client_id": self.client_id,
            "deployment_ids": ["1"],
            **urls,
            **changes,
        }

    def build_claims(self, user="u1", roles=(LEARNER,), course="c1", sheet="week", due=UNSET_DUE):
        return {
            "iss": self.issuer,
            "aud": self.client_id,
            "sub": user,
            "name": f"Made-up {user} of {course}",
            f"{CLAIM}version": "1.3.0",
            f"{CLAIM}message_type": "LtiResourceLinkRequest",
            f"{CLAIM}deployment_id": "1",
            f"{CLAIM}target_link_uri": f"{self.tool_url}lti/launch",
            f"{CLAIM}roles": list(roles),
            f"{CLAIM}context": {"id": course, "label": "AI101", "title": f"Course {course}"},
            f"{CLAIM}resource_link": {"id": f"{course}-{sheet}"},
            f"{CLAIM}custom": {"sheet": sheet, "due": due},
            GRADES: {
                "scope": [SCORE_SCOPE],
                "lineitem": f"{self.url}/courses/{course}/items/{sheet}?type_id=1",
            },
            MEMBERS: {"context_memberships_url": f"{self.url}/courses/{course}/members"},
        }

    def begin_login(self, claims):
        """Return the parameters of the login that leads to a launch with `claims`."""
        hint = json.dumps({"launch": secrets.token_hex(4), "text": "a+b &ü"})
        self._messages[hint] = claims
        return {
            "iss": self.issuer,
            "client_id": self.client_id,
            "login_hint": "hint +1",
            "lti_message_hint": hint,
            "target_link_uri": f"{self.tool_url}lti/launch",
            **({"lti_storage_target": "storage"} if self.product == "canvas" else {}),
        }

    def answer_login(self, query, sign=None):
        """Return the URL and the fields of the launch. Like Moodle, answer a login only once."""
        expected = {
            "scope": "openid",
            "response_type": "id_token",
            "response_mode": "form_post",
            "prompt": "none",
            "client_id": self.client_id,
            "login_hint": "hint +1",
            "redirect_uri": f"{self.tool_url}lti/launch",
        }
        self._check_request({name: query.get(name) for name in expected} == expected, f"login {query}")
        self._check_request(query["lti_message_hint"] in self._messages, "lti_message_hint")
        now = int(time.time())
        claims = {"nonce": query["nonce"], "iat": now, "exp": now + 60}
        claims |= self._messages.pop(query["lti_message_hint"])
        claims = {name: value for name, value in claims.items() if value is not None}
        return query["redirect_uri"], {
            "state": query["state"],
            "id_token": (sign or self.sign_claims)(claims),
        }

    def sign_claims(self, claims):
        name = self.key_names[-1]
        return sign_token(claims, name, name)

    def get_course_url(self, claims):
        """Return a page that launches `claims` in a frame."""
        return f"{self.url}/course?{urlencode(self.begin_login(claims))}"

    def decode_tool_token(self, token, audience):
        key = jwt.PyJWKSet.from_dict(self._get_tool_keys())[jwt.get_unverified_header(token)["kid"]]
        options = {"require": ["iat", "exp"]}
        return jwt.decode(token, key, ["RS256"], options, audience=audience, issuer=self.client_id)

    def _check_request(self, condition, description):
        if not condition:
            self.violations.append(description)
            abort(400)

    def _record_request(self):
        self.paths.append(name := request.path.rpartition("/")[2])
        failure = self.failures.get(name)
        return failure() if callable(failure) else failure

    def _get_keys(self):
        to_jwk = jwt.algorithms.RSAAlgorithm.to_jwk
        keys = [to_jwk(get_private_key(name).public_key(), True) | {"kid": name} for name in self.key_names]
        return {"keys": [{"kty": "oct", "kid": "other", "k": "AAAA"}, *keys]}

    def _get_course_page(self):
        login_page = escape(render_post_page(f"{self.tool_url}lti/login", request.args))
        return (
            '<iframe name="storage" src="/storage" hidden></iframe>'
            f'<iframe id="tool" width="1100" height="800" srcdoc="{login_page}"></iframe>'
        )

    def _grant_token(self):
        form = request.form
        self._check_request(form["grant_type"] == "client_credentials", "grant_type")
        assertion_type = "urn:ietf:params:oauth:client-assertion-type:jwt-bearer"
        self._check_request(form["client_assertion_type"] == assertion_type, "client_assertion_type")
        claims = self.decode_tool_token(form["client_assertion"], f"{self.url}/token")
        self._check_request(
            claims["sub"] == self.client_id and time.time() - claims["iat"] < 300, "assertion"
        )
        self._check_request(claims["jti"] not in self._assertion_ids, "jti")
        self._assertion_ids.add(claims["jti"])
        token = secrets.token_hex(8)
        self.access_tokens[token] = form["scope"].split()
        return {"access_token": token, "token_type": "Bearer", "expires_in": 3600, "scope": form["scope"]}

    def _require_scope(self, scope):
        if scope not in self.access_tokens.get(request.authorization.token, ()):
            abort(401)

    def _receive_score(self, course, sheet):
        self._require_scope(SCORE_SCOPE)
        self._check_request(request.content_type == "application/vnd.ims.lis.v1.score+json", "media type")
        self._check_request(request.query_string == b"type_id=1", "query of the line item")
        return self.apply_score(course, sheet, request.get_json())

    def apply_score(self, course, sheet, score):
        key, timestamp = (course, sheet, score["userId"]), datetime.fromisoformat(score["timestamp"])
        self._check_request(timestamp.tzinfo and "." in score["timestamp"], "timestamp")
        self._check_request(score["activityProgress"] in ("Submitted", "Completed"), "activityProgress")
        self._check_request(score["scoreMaximum"] > 0 and score["scoreGiven"] >= 0, "score")
        if score["userId"].startswith("teacher"):
            return "Incorrect score received", 400
        previous = self._timestamps.get(key)
        if self.product == "moodle" and previous and int(previous.timestamp()) >= int(timestamp.timestamp()):
            return "Refusing score with an earlier timestamp", 409
        if self.product == "canvas":
            extension = score.get("https://canvas.instructure.com/lti/submission", {})
            self._check_request(extension.get("new_submission") is False, "the score uses an attempt")
            if previous and previous > timestamp:
                return "The timestamp is before the last one", 400
        self._timestamps[key] = timestamp
        self.scores.append(score)
        if score["gradingProgress"] == "FullyGraded":
            self.grades[key] = score["scoreGiven"], score["scoreMaximum"]
        elif self.product == "moodle":
            self.grades.pop(key, None)
        return "", 200

    def _get_members(self, course):
        self._require_scope(MEMBERS_SCOPE)
        media_type = "application/vnd.ims.lti-nrps.v2.membershipcontainer+json"
        self._check_request(request.headers["Accept"] == media_type, "Accept")
        members, start = self.members.get(course, []), int(request.args.get("start", 0))
        if self.product == "moodle":
            short_roles = [[role.rpartition("#")[2] for role in member["roles"]] for member in members]
            return {
                "members": [
                    member | {"roles": roles} for member, roles in zip(members, short_roles, strict=True)
                ]
            }
        links = [f'<{request.base_url}?start=0>; rel="first"']
        if start + PAGE_SIZE < len(members):
            links.append(f'<{request.base_url}?start={start + PAGE_SIZE}>; rel="next"')
        return {"members": members[start : start + PAGE_SIZE]}, {"Link": ",".join(links)}

    def _get_configuration(self):
        if self.product == "canvas" and request.authorization.token not in self.registration_tokens:
            abort(401)
        return {
            "issuer": self.issuer,
            "authorization_endpoint": f"{self.url}/auth",
            "token_endpoint": f"{self.url}/token",
            "jwks_uri": f"{self.url}/jwks",
            "registration_endpoint": f"{self.url}/register",
        }

    def _register_tool(self):
        if request.authorization.token not in self.registration_tokens:
            abort(401)
        self.registration_tokens.remove(request.authorization.token)
        self.registrations.append(tool := request.get_json())
        deployment = {"deployment_id": self.registered_deployment_id} if self.registered_deployment_id else {}
        return tool | {"client_id": self.client_id, TOOL_CONFIGURATION: tool[TOOL_CONFIGURATION] | deployment}
