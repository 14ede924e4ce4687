"""Every request to a platform: HTTPS or loopback, without redirects, and bounded in time and size."""

from collections.abc import Mapping
from dataclasses import dataclass
from time import monotonic

import msgspec
import requests
import urllib3

from grader.web.lti.protocol.errors import PlatformError
from grader.web.lti.protocol.urls import get_origin, is_loopback_url, is_secure_url

TIMEOUT_SECONDS = 10.0
MAX_RESPONSE_BYTES = 8 * 1024 * 1024
_MAX_EXCERPT_LENGTH = 200


@dataclass(frozen=True)
class PlatformResponse:
    """A successful response. `next_url` is the next page in its Link header."""

    url: str
    body: bytes
    next_url: str | None

    def decode_json[T](self, expected_type: type[T]) -> T:
        """Return the body as `expected_type`, or raise `PlatformError`."""
        try:
            return msgspec.json.decode(self.body, type=expected_type, strict=False)
        except (ValueError, RecursionError) as error:
            raise PlatformError(f"The response of {self.url} is not valid: {error}.") from None


class Transport:
    """The connections to the platform at `platform_url`. Only a platform on loopback may name loopback."""

    def __init__(self, platform_url: str) -> None:
        self._allows_loopback = is_loopback_url(platform_url)
        self._session = requests.Session()
        # Otherwise an entry of ~/.netrc would replace the Authorization header.
        self._session.auth = lambda request: request

    def send_request(
        self, url: str, headers: Mapping[str, str], body: bytes | Mapping[str, str] | None = None
    ) -> PlatformResponse:
        """Send a GET, or a POST of `body`. Raise `PlatformError` unless the status is 2xx."""
        if not is_secure_url(url) or (is_loopback_url(url) and not self._allows_loopback):
            raise PlatformError(f"The URL {url!r} is refused, since it is not a remote HTTPS address.")
        # A query may hold a token, and errors are logged.
        public_url = url.partition("?")[0]
        try:
            with self._session.request(
                "GET" if body is None else "POST",
                url,
                headers={"Accept": "application/json", "User-Agent": "exact-grader", **headers},
                data=body,
                timeout=TIMEOUT_SECONDS,
                stream=True,
                allow_redirects=False,
                hooks={"response": _remove_location},
            ) as response:
                content = _read_body(response, public_url)
        except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
            raise PlatformError(f"{get_origin(url)} cannot be reached: {_describe_cause(error)}.") from None
        if not 200 <= response.status_code < 300:
            excerpt = " ".join(content[:_MAX_EXCERPT_LENGTH].decode(errors="replace").split())
            detail = f"{public_url} answered with HTTP {response.status_code}: {excerpt or response.reason}"
            raise PlatformError(detail, response.status_code)
        return PlatformResponse(public_url, content, response.links.get("next", {}).get("url"))


def _remove_location(response: requests.Response, **_: object) -> None:
    """Keep `requests` from reading the body of a redirect, which it does without a limit."""
    response.headers.pop("Location", None)


def _read_body(response: requests.Response, url: str) -> bytes:
    """Limit the total time too, since the timeout of a socket starts again with every byte."""
    content, deadline = bytearray(), monotonic() + TIMEOUT_SECONDS
    while chunk := response.raw.read1(1 << 16, decode_content=True):
        content += chunk
        if len(content) > MAX_RESPONSE_BYTES:
            raise PlatformError(f"The response of {url} is larger than {MAX_RESPONSE_BYTES:,} bytes.")
        if monotonic() > deadline:
            raise PlatformError(f"The response of {url} took longer than {TIMEOUT_SECONDS:g} seconds.")
    return bytes(content)


def _describe_cause(error: BaseException) -> str:
    while cause := error.__cause__ or error.__context__:
        error = cause
    return str(error) or type(error).__name__
