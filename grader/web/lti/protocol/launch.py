"""The claims of a launch, and their validation."""

from typing import Annotated, Any, Literal

import jwt
import msgspec
from msgspec import Meta, Struct, field

from grader.web.lti.protocol.errors import LtiError
from grader.web.lti.protocol.platform import Platform
from grader.web.lti.protocol.platform_keys import PlatformKeys

CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"
DEEP_LINKING_CLAIM = "https://purl.imsglobal.org/spec/lti-dl/claim/"
_LEEWAY_SECONDS = 10
_ERROR_CODES: frozendict[type[Exception], str] = frozendict(
    {
        jwt.ExpiredSignatureError: "expired",
        jwt.ImmatureSignatureError: "not-yet-valid",
        jwt.InvalidIssuerError: "issuer",
        jwt.InvalidAudienceError: "audience",
    }
)

type Identifier = Annotated[str, Meta(min_length=1, max_length=255)]


class Context(Struct, frozen=True):
    """The platform's course."""

    id: Identifier
    label: str | None = None
    title: str | None = None


class ResourceLink(Struct, frozen=True):
    """The activity from which the user came."""

    id: Identifier


class GradeService(Struct, frozen=True):
    """`lineitem` is the activity's column in the gradebook."""

    lineitem: str | None = None


class MembershipService(Struct, frozen=True):
    """Where the members of the course are listed."""

    context_memberships_url: str | None = None


class DeepLinkingSettings(Struct, frozen=True):
    """`data` is opaque, and must be sent back."""

    deep_link_return_url: str
    accept_types: tuple[str, ...] = ("ltiResourceLink",)
    data: Any = None


class Launch(Struct, frozen=True, kw_only=True):
    """The claims that the tool reads."""

    user_id: Identifier = field(name="sub")
    nonce: str
    audience: str | list[str] = field(name="aud")
    authorized_party: str | None = field(name="azp", default=None)
    name: str | None = None
    given_name: str | None = None
    family_name: str | None = None
    email: str | None = None
    version: Literal["1.3.0"] = field(name=f"{CLAIM}version")
    message_type: Literal["LtiResourceLinkRequest", "LtiDeepLinkingRequest"] = field(
        name=f"{CLAIM}message_type"
    )
    deployment_id: Identifier = field(name=f"{CLAIM}deployment_id")
    roles: tuple[str, ...] = field(name=f"{CLAIM}roles", default=())
    context: Context | None = field(name=f"{CLAIM}context", default=None)
    resource_link: ResourceLink | None = field(name=f"{CLAIM}resource_link", default=None)
    custom: Any = field(name=f"{CLAIM}custom", default=None)
    grade_service: GradeService = field(
        name="https://purl.imsglobal.org/spec/lti-ags/claim/endpoint", default=GradeService()
    )
    membership_service: MembershipService = field(
        name="https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice", default=MembershipService()
    )
    deep_linking: DeepLinkingSettings | None = field(
        name=f"{DEEP_LINKING_CLAIM}deep_linking_settings", default=None
    )

    def get_custom_parameter(self, name: str) -> str | None:
        """Return the text of a custom parameter, or None if the launch does not have it."""
        if not isinstance(self.custom, dict) or name not in self.custom:
            return None
        return "" if self.custom[name] is None else str(self.custom[name]).strip()


def verify_launch(id_token: str, platform: Platform, keys: PlatformKeys, expected_nonce: str) -> Launch:
    """Return the claims of `id_token`, or raise `LtiError`. The caller checks the deployment."""
    keys.verify_signature(id_token)
    checks = dict.fromkeys(("verify_exp", "verify_iat", "verify_nbf", "verify_iss", "verify_aud"), True)
    options: Any = {"verify_signature": False, "require": ["exp", "iat", "iss", "aud"], **checks}
    try:
        claims = jwt.decode(
            id_token,
            options=options,
            audience=platform.client_id,
            issuer=platform.issuer,
            leeway=_LEEWAY_SECONDS,
        )
        launch = msgspec.convert(claims, Launch)
    except (jwt.InvalidTokenError, msgspec.ValidationError) as error:
        code = _ERROR_CODES.get(type(error), "claims")
        raise LtiError(code, f"`id_token` is not valid: {error}.") from None
    has_other_audience = launch.audience not in (platform.client_id, [platform.client_id])
    if (has_other_audience or launch.authorized_party) and launch.authorized_party != platform.client_id:
        raise LtiError("audience", f"`azp` must be the client id, but is {launch.authorized_party!r}.")
    if launch.nonce != expected_nonce:
        raise LtiError("nonce", "`nonce` is not the one of this login.")
    return launch
