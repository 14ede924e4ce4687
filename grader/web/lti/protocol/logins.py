"""The OpenID Connect login that precedes a launch: its state, its nonce, and its binding to a browser."""

import hmac
import secrets
from collections.abc import Mapping
from dataclasses import astuple, dataclass
from threading import Lock
from time import time
from urllib.parse import urlencode

from itsdangerous import BadData, URLSafeTimedSerializer

from grader.web.lti.protocol.errors import LtiError
from grader.web.lti.protocol.platform import Platform
from grader.web.lti.protocol.urls import add_query

LIFETIME_SECONDS = 600


@dataclass(frozen=True)
class Login:
    """`storage_target` names the platform's frame that stores data for a browser without cookies."""

    issuer: str
    client_id: str
    storage_target: str
    nonce: str


class Logins:
    """Thread-safe. `state` is the signed login, so nothing is stored for a request that anybody can send.

    The secret is in memory only, so a restart invalidates every login, and no launch can be replayed.
    """

    def __init__(self) -> None:
        self._secret, self._lock = secrets.token_bytes(32), Lock()
        self._serializer = URLSafeTimedSerializer(self._secret)
        self._use_time_by_nonce: dict[str, float] = {}

    def start_login(
        self, platform: Platform, parameters: Mapping[str, str], redirect_uri: str
    ) -> tuple[Login, str]:
        """Return a new login for the platform's `parameters`, and the URL of its authentication request."""
        if not parameters.get("login_hint"):
            raise LtiError("malformed", "The login has no `login_hint`.", 400)
        storage_target = parameters.get("lti_storage_target", "")
        login = Login(platform.issuer, platform.client_id, storage_target, secrets.token_hex(16))
        query = {
            "scope": "openid",
            "response_type": "id_token",
            "response_mode": "form_post",
            "prompt": "none",
            "client_id": platform.client_id,
            "redirect_uri": redirect_uri,
            "state": self._serializer.dumps(astuple(login)),
            "nonce": login.nonce,
            **{name: parameters[name] for name in ("login_hint", "lti_message_hint") if name in parameters},
        }
        return login, add_query(platform.auth_url, urlencode(query))

    def find_login(self, state: str) -> Login:
        """Return the login that issued `state`, or raise `LtiError`."""
        try:
            return Login(*self._serializer.loads(state, max_age=LIFETIME_SECONDS))
        except BadData:
            raise LtiError("state", "`state` is unknown or has expired.") from None

    def compute_browser_secret(self, login: Login) -> str:
        """Return the value that only the browser that started `login` is given."""
        return hmac.new(self._secret, f"browser {login.nonce}".encode(), "sha256").hexdigest()

    def is_browser_secret(self, login: Login, value: str) -> bool:
        """Return True if `value` is the browser secret of `login`."""
        return hmac.compare_digest(
            value.encode(errors="replace"), self.compute_browser_secret(login).encode()
        )

    def finish_login(self, login: Login) -> None:
        """Use up the nonce of `login`, or raise `LtiError` if it is used."""
        with self._lock:
            use_times, now = self._use_time_by_nonce, time()
            if login.nonce in use_times:
                raise LtiError("replay", "This launch has been used already.")
            use_times[login.nonce] = now
            while use_times[oldest := next(iter(use_times))] < now - 2 * LIFETIME_SECONDS:
                del use_times[oldest]
