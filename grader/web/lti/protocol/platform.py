"""A registered platform."""

from dataclasses import dataclass
from functools import cached_property

from grader.web.lti.protocol.urls import get_origin


@dataclass(frozen=True, kw_only=True)
class Platform:
    """The field names are the YAML keys. Hosted Canvas sites share an issuer, and differ in `client_id`."""

    issuer: str
    client_id: str
    deployment_ids: tuple[str, ...]
    auth_url: str
    token_url: str
    jwks_url: str
    course_ids: tuple[str, ...] | None = None
    """The courses that may use the tool, whose staff see the solutions. None means all."""
    origins: tuple[str, ...] | None = None
    """Where users open the platform, if that is at neither `issuer` nor `auth_url`."""

    @cached_property
    def trusted_origins(self) -> frozenset[str]:
        """The origins that may frame the tool's pages and post logins and launches."""
        return frozenset(map(get_origin, (self.issuer, self.auth_url, *(self.origins or ()))))
