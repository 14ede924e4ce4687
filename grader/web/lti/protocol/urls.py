"""Which URLs the tool accepts."""

import re
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

# Strict, so that no two URL parsers disagree on the host, and an origin can go into a header.
_URL_PATTERN = r"(?ai)https?://(?:[\w.-]+|\[[\da-f:]+\])(?::\d{1,5})?(?:[/?#][!-\[\]-~]*)?"
_DEFAULT_PORTS = frozendict(http=":80", https=":443")


def is_secure_url(url: str) -> bool:
    """Return True if `url` uses HTTPS, or plain HTTP on the loopback interface.

    >>> [is_secure_url(url) for url in ("https://a.edu/x?y", "http://[::1]:80/", "http://a.edu", "a.edu")]
    [True, True, False, False]
    >>> is_secure_url("http://localhost@a.edu/"), is_secure_url("http://127.0.0.1.a.edu/")
    (False, False)
    """
    with suppress(ValueError):
        if re.fullmatch(_URL_PATTERN, url):
            return urlsplit(url).scheme == "https" or is_loopback_url(url)
    return False


def is_loopback_url(url: str) -> bool:
    """Return True if the host of `url` is `localhost` or a loopback address."""
    host = urlsplit(url).hostname or ""
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host == "localhost"


def get_origin(url: str) -> str:
    """Return the origin of a valid `url` as a browser writes it.

    >>> get_origin("https://LMS.example.edu:443/mod/lti/auth.php")
    'https://lms.example.edu'
    """
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.lower().removesuffix(_DEFAULT_PORTS[parts.scheme])}"


def add_query(url: str, query: str) -> str:
    """Append the encoded `query` to that of `url`."""
    parts = urlsplit(url)
    return parts._replace(query="&".join(filter(None, (parts.query, query)))).geturl()
