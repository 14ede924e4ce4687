"""Calls the services of one platform: access tokens, scores and members."""

import secrets
from collections.abc import Mapping
from datetime import datetime
from threading import Lock
from time import monotonic
from typing import Annotated
from urllib.parse import urljoin, urlsplit

import msgspec
from msgspec import Meta, Struct

from grader.web.lti.protocol.errors import PlatformError
from grader.web.lti.protocol.platform import Platform
from grader.web.lti.protocol.platform_keys import PlatformKeys
from grader.web.lti.protocol.tool_key import ToolKey
from grader.web.lti.protocol.transport import PlatformResponse, Transport
from grader.web.lti.protocol.urls import get_origin, is_secure_url

SCORE_SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/score"
MEMBERSHIP_SCOPE = "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly"
MAX_PAGE_COUNT = 1000
_ASSERTION_LIFETIME_SECONDS = 300
_TOKEN_RENEWAL_SECONDS = 60


class Member(Struct, frozen=True):
    """A member of a course. The platform's privacy settings may withhold the name and the email address."""

    user_id: str | int
    roles: tuple[str, ...] = ()
    status: str | None = None
    name: str | None = None
    given_name: str | None = None
    family_name: str | None = None
    email: str | None = None


class _MemberPage(Struct):
    members: list[Member]


class _AccessToken(Struct):
    access_token: Annotated[str, Meta(pattern=r"^[!-~]+\Z")]
    expires_in: float = 3600


class PlatformClient:
    """Thread-safe. Every method may raise `PlatformError`."""

    def __init__(self, platform: Platform, tool_key: ToolKey) -> None:
        self.platform, self._tool_key, self._lock = platform, tool_key, Lock()
        self._transport = Transport(platform.token_url)
        self.keys = PlatformKeys(platform.jwks_url, self._transport)
        self._tokens: dict[str, tuple[str, float]] = {}

    def post_score(
        self, line_item_url: str, user_id: str, score: float, max_score: float, timestamp: datetime
    ) -> None:
        """Set a final score. There is no pending one, since `PendingManual` erases the grade in Moodle."""
        body = {
            "userId": user_id,
            "scoreGiven": score,
            "scoreMaximum": max_score,
            "timestamp": timestamp.isoformat(timespec="milliseconds"),
            "activityProgress": "Completed",
            "gradingProgress": "FullyGraded",
            # Otherwise Canvas uses up an attempt, and takes the time of this request for a late submission.
            "https://canvas.instructure.com/lti/submission": {"new_submission": False},
        }
        path, separator, query = line_item_url.partition("?")
        self._send_request(
            SCORE_SCOPE,
            f"{path.rstrip('/')}/scores{separator}{query}",
            {"Content-Type": "application/vnd.ims.lis.v1.score+json"},
            msgspec.json.encode(body),
        )

    def fetch_members(self, url: str) -> list[Member]:
        """Return the members on all pages."""
        members, visited_urls = [], {url}
        headers = {"Accept": "application/vnd.ims.lti-nrps.v2.membershipcontainer+json"}
        while True:
            response = self._send_request(MEMBERSHIP_SCOPE, url, headers)
            members += response.decode_json(_MemberPage).members
            if not response.next_url:
                return members
            next_url = _resolve_next_url(url, response.next_url)
            if next_url in visited_urls or len(visited_urls) >= MAX_PAGE_COUNT:
                raise PlatformError(f"The pages of {response.url} do not end.")
            visited_urls.add(url := next_url)

    def _send_request(
        self, scope: str, url: str, headers: Mapping[str, str], body: bytes | None = None
    ) -> PlatformResponse:
        def send_with_token(token: str) -> PlatformResponse:
            return self._transport.send_request(url, {"Authorization": f"Bearer {token}", **headers}, body)

        token = self._get_access_token(scope)
        try:
            return send_with_token(token)
        except PlatformError as error:
            if error.response_status != 401:
                raise
        return send_with_token(self._get_access_token(scope, rejected_token=token))

    def _get_access_token(self, scope: str, rejected_token: str = "") -> str:
        with self._lock:
            token, renewal_time = self._tokens.get(scope, ("", 0))
            if token in ("", rejected_token) or monotonic() > renewal_time:
                granted = self._fetch_access_token(scope)
                token = granted.access_token
                self._tokens[scope] = token, monotonic() + granted.expires_in - _TOKEN_RENEWAL_SECONDS
            return token

    def _fetch_access_token(self, scope: str) -> _AccessToken:
        platform = self.platform
        claims = {
            "iss": platform.client_id,
            "sub": platform.client_id,
            "aud": platform.token_url,
            "jti": secrets.token_hex(16),
        }
        form = {
            "grant_type": "client_credentials",
            "client_assertion_type": "urn:ietf:params:oauth:client-assertion-type:jwt-bearer",
            "client_assertion": self._tool_key.sign_claims(claims, _ASSERTION_LIFETIME_SECONDS),
            "scope": scope,
        }
        try:
            return self._transport.send_request(platform.token_url, {}, form).decode_json(_AccessToken)
        except PlatformError as error:
            # Without the status, since this failure is not about one score.
            raise PlatformError(f"No access token was granted. {error}") from None


def _resolve_next_url(url: str, link: str) -> str:
    """Refuse another origin: the Link header is not signed, and the request would carry the access token."""
    next_url = link if "//" in link else urljoin(url, link)
    if not is_secure_url(next_url) or get_origin(next_url) != get_origin(url):
        raise PlatformError(f"The next page of members, {link!r}, is not on {urlsplit(url).netloc}.")
    return next_url
