"""The routes under `/lti`."""

from urllib.parse import urlencode

from flask import Blueprint, Response, jsonify, request

from grader.web.auth.principal import Role
from grader.web.lti.activities import open_activity
from grader.web.lti.cookies import list_cookie_names, set_login_cookies
from grader.web.lti.enrollment import save_launch_course
from grader.web.lti.pages import render_error_page, render_page, render_sheet_choice
from grader.web.lti.protocol.errors import LtiError
from grader.web.lti.protocol.launch import Launch, verify_launch
from grader.web.lti.protocol.logins import Login
from grader.web.lti.protocol.platform import Platform
from grader.web.lti.protocol.registration import register_tool
from grader.web.lti.protocol.roles import select_role
from grader.web.lti.protocol.urls import get_origin, is_secure_url
from grader.web.lti.tool import LtiTool
from grader.web.routes.context import get_app_context
from grader.web.security import set_content_security_policy

blueprint = Blueprint("lti", __name__, url_prefix="/lti")


@blueprint.get("/jwks")
def get_key_set() -> Response:
    """Return the tool's public key."""
    return jsonify(keys=[_get_tool().registry.tool_key.public_jwk])


@blueprint.route("/login", methods=["GET", "POST"])
def start_login() -> Response:
    """Send the browser to the platform, with a secret by which its launch is recognized."""
    tool, parameters = _get_tool(), request.values.to_dict()
    platform = tool.registry.find_platform(
        parameters.get("iss", ""), parameters.get("client_id") or None, parameters.get("lti_deployment_id")
    )
    _validate_origin(platform)
    login, auth_url = tool.logins.start_login(platform, parameters, tool.launch_url)
    secret = tool.logins.compute_browser_secret(login)
    if _is_in_frame():
        window_url = f"login?{urlencode(parameters)}"
        response = _render_storage_page(
            "login.html", platform, login, auth_url=auth_url, secret=secret, window_url=window_url
        )
    else:
        response = Response(status=302, headers={"Location": auth_url})
    set_login_cookies(response, login, tool.course.url, secret)
    return response


@blueprint.post("/launch")
def finish_launch() -> Response:
    """Verify a launch, and open the user's page or the choice of a sheet."""
    tool, form = _get_tool(), request.form
    if "error" in form:
        detail = f"The platform refused the login: {form['error']} {form.get('error_description', '')}"
        raise LtiError("login-failed", detail, 400)
    login = tool.logins.find_login(form.get("state", ""))
    client = tool.registry.find_client(login.issuer, login.client_id)
    platform = client.platform
    _validate_origin(platform)
    if not _is_same_browser(tool, login):
        if login.storage_target and _is_in_frame() and "browser_secret" not in form:
            return _render_storage_page("launch.html", platform, login, form=form)
        raise LtiError("browser", "This browser did not start the login, or has not kept its cookie.")
    launch = verify_launch(form.get("id_token", ""), platform, client.keys, login.nonce)
    tool.registry.verify_deployment(platform, launch.deployment_id)
    if launch.context:  # Without one, no page of a sheet opens.
        tool.registry.verify_course(platform, launch.context.id)
    tool.logins.finish_login(login)
    if launch.message_type == "LtiDeepLinkingRequest":
        response = render_sheet_choice(tool, platform, launch)
    else:
        response = Response(status=303, headers={"Location": _open_resource_link(tool, platform, launch)})
    set_login_cookies(response, login, tool.course.url, None)
    return response


@blueprint.get("/register")
def register_platform() -> Response:
    """Add the platform whose administrator has opened a registration URL."""
    tool, query = _get_tool(), request.args
    configuration_url, referrer = query.get("openid_configuration", ""), request.referrer or ""
    # Hosted Canvas has one issuer for all sites, so only the referrer tells the site.
    origins = {get_origin(url) for url in (configuration_url, referrer) if is_secure_url(url)}
    is_invited = False
    try:
        with tool.use_invitation(query.get("invitation", "")):
            is_invited = True
            token = query.get("registration_token", "")
            platform = register_tool(tool.course.url, configuration_url, token, origins)
            tool.registry.add_platform(platform)
    except LtiError as error:
        return render_error_page(error, origins if is_invited else _list_trusted_origins())
    return render_page("registered.html", platform.trusted_origins, platform=platform)


@blueprint.errorhandler(LtiError)
def handle_refusal(error: LtiError) -> Response:
    """Explain why a login or a launch was refused."""
    return render_error_page(error, _list_trusted_origins())


@blueprint.after_request
def keep_window_opener(response: Response) -> Response:
    """Deep linking and registration end with a message to the platform's window that opened them."""
    response.headers["Cross-Origin-Opener-Policy"] = "unsafe-none"
    return response


@blueprint.after_app_request
def allow_framing(response: Response) -> Response:
    """Let the registered platforms frame the page in which a launch ends."""
    if request.endpoint == "shell.get_page":
        set_content_security_policy(response, _list_trusted_origins())
    return response


def _get_tool() -> LtiTool:
    tool = get_app_context().lti
    assert tool
    return tool


def _list_trusted_origins() -> set[str]:
    platforms = _get_tool().registry.list_platforms()
    return {origin for platform in platforms for origin in platform.trusted_origins}


def _is_in_frame() -> bool:
    return request.headers.get("Sec-Fetch-Dest") in ("iframe", "frame")


def _validate_origin(platform: Platform) -> None:
    """Refuse a post from another site. A page without a referrer sends `null`, which a platform may do."""
    origin = request.headers.get("Origin", "null")
    if origin not in ("null", get_origin(_get_tool().course.url), *platform.trusted_origins):
        detail = f"The request is from {origin!r}. If that is {platform.issuer}, add it to its `origins`."
        raise LtiError("origin", detail)


def _is_same_browser(tool: LtiTool, login: Login) -> bool:
    values = [request.cookies.get(name, "") for name in list_cookie_names(login, tool.course.url)]
    # Only from the tool's own page, or a site could post the launch and the secret of its own login.
    if request.headers.get("Sec-Fetch-Site") == "same-origin":
        values.append(request.form.get("browser_secret", ""))
    return any(tool.logins.is_browser_secret(login, value) for value in values)


def _render_storage_page(
    template_name: str, platform: Platform, login: Login, **variables: object
) -> Response:
    return render_page(
        template_name,
        platform.trusted_origins,
        ["'self'"],
        login=login,
        storage_key=f"lti-{login.nonce}",
        storage_origin=get_origin(platform.auth_url),
        **variables,
    )


def _open_resource_link(tool: LtiTool, platform: Platform, launch: Launch) -> str:
    if not launch.resource_link:
        raise LtiError("claims", "The launch has no `resource_link`.")
    if not (role := select_role(launch.roles)):
        raise LtiError("role", f"None of the roles is a learner's or the staff's: {', '.join(launch.roles)}")
    lti_course = save_launch_course(tool.course.database, platform, launch)
    if role is not Role.STUDENT:
        tool.members.request_sync(lti_course.id)
    return open_activity(tool.course, lti_course, launch, role)
