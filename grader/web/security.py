"""The checks of a request's host and origin, and the headers of every response."""

from collections.abc import Collection
from ipaddress import ip_address
from urllib.parse import urlsplit

from flask import Request, Response
from werkzeug.exceptions import Forbidden, MisdirectedRequest, UnsupportedMediaType

LOOPBACK_HOSTS = ("localhost", "127.0.0.1", "::1")
WILDCARD_HOSTS = ("0.0.0.0", "::")
_SECURITY_HEADERS = {
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}
# Another site can send these only after a preflight request, which is never granted.
_ALLOWED_CONTENT_TYPES = ("application/json", "application/octet-stream")
# A platform posts forms to these, and they check its origin themselves.
_CROSS_SITE_ENDPOINTS = ("lti.start_login", "lti.finish_launch")


def validate_request_host(request: Request, allowed_hosts: Collection[str]) -> None:
    """Reject DNS rebinding. A server that listens on a wildcard address accepts every IP address."""
    host = _parse_hostname(request.headers.get("Host", ""))
    accepts_addresses = any(wildcard in allowed_hosts for wildcard in WILDCARD_HOSTS)
    if host not in allowed_hosts and not (accepts_addresses and _is_ip_address(host)):
        raise MisdirectedRequest(
            "The Host header is not this server's name. Pass its public address as --url."
        )


def validate_request_origin(request: Request) -> None:
    """Reject a POST that another site may have sent."""
    if request.method != "POST" or request.endpoint in _CROSS_SITE_ENDPOINTS:
        return
    # Browsers send Sec-Fetch-Site only over TLS or to the loopback interface.
    if site := request.headers.get("Sec-Fetch-Site"):
        is_same_origin = site == "same-origin"
    else:
        origin = request.headers.get("Origin")
        is_same_origin = origin is None or origin.partition("://")[2] == request.headers["Host"]
    if not is_same_origin:
        raise Forbidden("Cross-site POST requests are not accepted.")
    if request.mimetype not in _ALLOWED_CONTENT_TYPES:
        raise UnsupportedMediaType(f"The Content-Type must be {' or '.join(_ALLOWED_CONTENT_TYPES)}.")


def add_security_headers(response: Response) -> Response:
    """Add the content security policy and related headers, except those that the route has set."""
    if "Content-Security-Policy" not in response.headers:
        set_content_security_policy(response)
    for name, value in _SECURITY_HEADERS.items():
        response.headers.setdefault(name, value)
    return response


def set_content_security_policy(
    response: Response, frame_origins: Collection[str] = (), form_targets: Collection[str] = ()
) -> None:
    """Let only `frame_origins` frame the page, and let its forms go only to `form_targets`."""
    response.headers["Content-Security-Policy"] = (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
        # MathML and Markdown tables align their cells with style attributes.
        "style-src-attr 'unsafe-inline'; img-src data:; base-uri 'none'; "
        f"form-action {_format_sources(form_targets)}; frame-ancestors {_format_sources(frame_origins)}"
    )


def _format_sources(sources: Collection[str]) -> str:
    return " ".join(sorted(sources)) or "'none'"


def _parse_hostname(host_header: str) -> str:
    try:
        return urlsplit(f"//{host_header}").hostname or ""
    except ValueError:
        return ""


def _is_ip_address(host: str) -> bool:
    try:
        ip_address(host)
    except ValueError:
        return False
    return True
