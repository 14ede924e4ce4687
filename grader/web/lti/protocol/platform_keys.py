"""A platform's public keys, cached, and fetched again when it rotates them."""

import logging
from contextlib import suppress
from threading import Lock
from time import monotonic
from typing import Any

import jwt
from msgspec import Struct
from werkzeug.exceptions import TooManyRequests

from grader.web.lti.protocol.errors import LtiError, PlatformError
from grader.web.lti.protocol.tool_key import ALGORITHM
from grader.web.lti.protocol.transport import Transport
from grader.web.rate_limits import RateLimiter

MAX_AGE_SECONDS = 600
"""After this time a withdrawn key is refused, provided that the platform can be reached."""
_logger = logging.getLogger(__name__)


class _KeySet(Struct):
    keys: list[dict[str, Any]]


class PlatformKeys:
    """Thread-safe. While `jwks_url` cannot be fetched, the cached keys stay in use."""

    def __init__(self, jwks_url: str, transport: Transport) -> None:
        self._url, self._transport, self._lock = jwks_url, transport, Lock()
        self._keys: list[jwt.PyJWK] = []
        self._attempt_time = -float("inf")
        self._fetch_error = ""
        # Anybody can send a forged token, which must not make the tool flood the platform.
        self._limiter = RateLimiter(rate=0.2, burst=5, max_running=1, max_waiting=0)

    def verify_signature(self, token: str) -> None:
        """Raise `LtiError` unless a key of the platform has signed `token` with RS256."""
        try:
            header = jwt.get_unverified_header(token)
        except jwt.InvalidTokenError as error:
            raise LtiError("malformed", f"`id_token` is not a JWT: {error}.", 400) from None
        if header.get("alg") != ALGORITHM:
            raise LtiError("algorithm", f"`alg` must be {ALGORITHM}, but is {header.get('alg')!r}.")
        start_time, key_id = monotonic(), header.get("kid")
        if start_time - self._attempt_time < MAX_AGE_SECONDS and self._is_signed(token, key_id):
            return
        self._refresh_keys(start_time)
        if not self._is_signed(token, key_id):
            if self._fetch_error:
                raise PlatformError(f"The platform's keys cannot be fetched. {self._fetch_error}")
            raise LtiError("signature", f"No key at {self._url} with `kid` {key_id!r} has signed `id_token`.")

    def _is_signed(self, token: str, key_id: object) -> bool:
        for key in self._keys:
            if key_id in (None, key.key_id):
                with suppress(jwt.PyJWTError):
                    jwt.PyJWS().decode(token, key, [ALGORITHM])
                    return True
        return False

    def _refresh_keys(self, start_time: float) -> None:
        with self._lock, suppress(TooManyRequests):
            # The launches that waited for the lock share one request.
            if self._attempt_time > start_time:
                return
            with self._limiter.acquire(self._url):
                try:
                    self._keys, self._fetch_error = self._fetch_keys(), ""
                except PlatformError as error:
                    self._fetch_error = str(error)
                    _logger.warning("%s", error)
                self._attempt_time = monotonic()

    def _fetch_keys(self) -> list[jwt.PyJWK]:
        keys = []
        for jwk in self._transport.send_request(self._url, {}).decode_json(_KeySet).keys:
            if jwk.get("kty") == "RSA" and jwk.get("use", "sig") == "sig":
                with suppress(jwt.PyJWTError, ValueError, TypeError):
                    keys.append(jwt.PyJWK(jwk, ALGORITHM))
        return keys
