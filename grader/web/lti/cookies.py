"""The cookie that binds a login to the browser that started it. Each login has its own."""

from flask import Response

from grader.web.lti.protocol.logins import LIFETIME_SECONDS, Login


def list_cookie_names(login: Login, tool_url: str) -> list[str]:
    """Return the name of the `Secure` cookie and, on plain HTTP, of one for a client that refuses that."""
    name = f"lti-{login.nonce}"
    # With this prefix, no other host of the same domain can set the cookie.
    return [f"__Host-{name}"] if tool_url.startswith("https:") else [name, f"{name}-http"]


def set_login_cookies(response: Response, login: Login, tool_url: str, secret: str | None) -> None:
    """Store `secret` in the browser, or delete the cookies if it is None."""
    secure_name, *plain_names = list_cookie_names(login, tool_url)
    value, max_age = (secret, LIFETIME_SECONDS) if secret else ("", 0)
    # A partitioned cookie is kept even where third-party cookies are blocked.
    response.set_cookie(
        secure_name, value, max_age, httponly=True, secure=True, samesite="None", partitioned=True
    )
    for name in plain_names:
        response.set_cookie(name, value, max_age, httponly=True, samesite="Lax")
