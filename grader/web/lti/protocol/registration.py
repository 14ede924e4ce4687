"""Dynamic registration: the tool reads a platform's configuration, and posts its own."""

from collections.abc import Iterable
from urllib.parse import urlsplit

import msgspec
from msgspec import Struct, field

from grader.web.lti.protocol.client import MEMBERSHIP_SCOPE, SCORE_SCOPE
from grader.web.lti.protocol.deep_linking import DUE_PARAMETER, DUE_VARIABLE
from grader.web.lti.protocol.errors import LtiError
from grader.web.lti.protocol.launch import Identifier
from grader.web.lti.protocol.platform import Platform
from grader.web.lti.protocol.transport import Transport
from grader.web.lti.protocol.urls import get_origin, is_secure_url

_TOOL_CONFIGURATION = "https://purl.imsglobal.org/spec/lti-tool-configuration"
_TOOL_NAME = "Exact Grader"


class _OpenIdConfiguration(Struct):
    issuer: str
    authorization_endpoint: str
    token_endpoint: str
    jwks_uri: str
    registration_endpoint: str


class _Deployment(Struct, frozen=True):
    deployment_id: Identifier | int | None = None


class _Registration(Struct):
    client_id: Identifier | int
    deployment: _Deployment = field(name=_TOOL_CONFIGURATION, default=_Deployment())


def register_tool(
    tool_url: str, configuration_url: str, registration_token: str, page_origins: Iterable[str]
) -> Platform:
    """Register the tool at `tool_url`, and return the platform. Its users open it at `page_origins`."""
    if not is_secure_url(configuration_url):
        raise LtiError("malformed", "`openid_configuration` is missing, or is not an HTTPS address.", 400)
    if not registration_token.isascii():
        raise LtiError("malformed", "`registration_token` is not ASCII.", 400)
    transport = Transport(configuration_url)
    headers = {"Authorization": f"Bearer {registration_token}"} if registration_token else {}
    configuration = transport.send_request(configuration_url, headers).decode_json(_OpenIdConfiguration)
    for name, url in msgspec.structs.asdict(configuration).items():
        if not is_secure_url(url):
            raise LtiError("configuration", f"`{name}` is not an HTTPS address: {url!r}.")
    if get_origin(configuration.issuer) != get_origin(configuration_url):
        detail = f"`issuer` is {configuration.issuer}, but {get_origin(configuration_url)} claims it."
        raise LtiError("issuer", detail)
    registration = transport.send_request(
        configuration.registration_endpoint,
        {**headers, "Content-Type": "application/json"},
        msgspec.json.encode(_build_tool_configuration(tool_url)),
    ).decode_json(_Registration)
    origins = {*page_origins, get_origin(configuration.registration_endpoint)}
    deployment_id = registration.deployment.deployment_id
    return Platform(
        issuer=configuration.issuer,
        client_id=str(registration.client_id),
        deployment_ids=() if deployment_id is None else (str(deployment_id),),
        course_ids=(),
        auth_url=configuration.authorization_endpoint,
        token_url=configuration.token_endpoint,
        jwks_url=configuration.jwks_uri,
        origins=tuple(sorted(origins - {get_origin(configuration.issuer)})) or None,
    )


def _build_tool_configuration(tool_url: str) -> dict[str, object]:
    launch_url = f"{tool_url}lti/launch"
    deep_linking = {
        "type": "LtiDeepLinkingRequest",
        "target_link_uri": launch_url,
        "label": _TOOL_NAME,
        "placements": ["ContentArea", "assignment_selection", "link_selection"],
    }
    return {
        "application_type": "web",
        "client_name": _TOOL_NAME,
        "response_types": ["id_token"],
        "grant_types": ["implicit", "client_credentials"],
        "initiate_login_uri": f"{tool_url}lti/login",
        "redirect_uris": [launch_url],
        "jwks_uri": f"{tool_url}lti/jwks",
        "token_endpoint_auth_method": "private_key_jwt",
        "scope": f"{SCORE_SCOPE} {MEMBERSHIP_SCOPE}",
        _TOOL_CONFIGURATION: {
            "domain": urlsplit(tool_url).netloc,
            "target_link_uri": launch_url,
            "description": "Exercise sheets that are graded exactly.",
            "claims": ["iss", "sub", "name", "given_name", "family_name", "email"],
            "custom_parameters": {DUE_PARAMETER: DUE_VARIABLE},
            "messages": [deep_linking],
            "https://canvas.instructure.com/lti/privacy_level": "public",
        },
    }
