"""The response that makes the platform add an activity."""

import secrets

from grader.web.lti.protocol.errors import LtiError
from grader.web.lti.protocol.launch import CLAIM, DEEP_LINKING_CLAIM, DeepLinkingSettings, Launch
from grader.web.lti.protocol.platform import Platform
from grader.web.lti.protocol.roles import may_add_activities
from grader.web.lti.protocol.tool_key import ToolKey
from grader.web.lti.protocol.urls import is_secure_url

SHEET_PARAMETER, DUE_PARAMETER = "sheet", "due"
DUE_VARIABLE = "$Canvas.assignment.dueAt.iso8601"
"""Canvas substitutes the student's own due time. Moodle sends the text back."""
_LIFETIME_SECONDS = 1800


def require_deep_linking(launch: Launch) -> DeepLinkingSettings:
    """Return the settings of a request that may add an activity, or raise `LtiError`."""
    if not may_add_activities(launch.roles):
        raise LtiError("role", "Only the staff of a course can add a sheet to it.")
    settings = launch.deep_linking
    if not settings or not is_secure_url(settings.deep_link_return_url):
        raise LtiError("claims", "`deep_link_return_url` is missing, or is not an HTTPS address.")
    if "ltiResourceLink" not in settings.accept_types:
        raise LtiError("claims", "`accept_types` does not allow an activity here. Add one to the course.")
    return settings


def build_activity(sheet_name: str, title: str, max_score: float, launch_url: str) -> dict[str, object]:
    """Return the content item of a sheet. It is graded, unless `max_score` is 0."""
    line_item = {"scoreMaximum": max_score, "label": title, "resourceId": sheet_name}
    return {
        "type": "ltiResourceLink",
        "title": title,
        "url": launch_url,
        "custom": {SHEET_PARAMETER: sheet_name, DUE_PARAMETER: DUE_VARIABLE},
        **({"lineItem": line_item} if max_score else {}),
    }


def sign_deep_linking_response(
    key: ToolKey, platform: Platform, launch: Launch, activity: dict[str, object]
) -> str:
    """Return the JWT that answers `launch` with `activity`."""
    claims: dict[str, object] = {
        "iss": platform.client_id,
        "aud": platform.issuer,
        "nonce": secrets.token_hex(16),
        f"{CLAIM}version": launch.version,
        f"{CLAIM}message_type": "LtiDeepLinkingResponse",
        f"{CLAIM}deployment_id": launch.deployment_id,
        f"{DEEP_LINKING_CLAIM}content_items": [activity],
    }
    if launch.deep_linking and launch.deep_linking.data is not None:
        claims[f"{DEEP_LINKING_CLAIM}data"] = launch.deep_linking.data
    return key.sign_claims(claims, _LIFETIME_SECONDS)
