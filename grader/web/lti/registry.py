"""The platforms that the operator has listed or registered."""

import logging
from copy import replace
from functools import cache, partial
from pathlib import Path
from threading import RLock

from grader.storage.errors import InputFileError
from grader.storage.files import compute_signature
from grader.web.lti.platform_file import read_platforms, write_platforms
from grader.web.lti.protocol.client import PlatformClient
from grader.web.lti.protocol.errors import LtiError
from grader.web.lti.protocol.platform import Platform
from grader.web.lti.protocol.tool_key import ToolKey

_logger = logging.getLogger(__name__)


class PlatformRegistry:
    """Thread-safe. A saved file applies at once, and while it has an error, the earlier platforms stay.

    Dynamic registration has a file of its own, so that the operator's at `path` is never rewritten.
    """

    def __init__(self, path: Path) -> None:
        self._path, self._lock = path, RLock()
        self.registered_path = path.with_suffix(".registered.yaml")
        self._signature = self._get_file_signature()
        self._platforms = self._read_files()
        self.tool_key = ToolKey(path.with_suffix(".private-key.pem"))
        self._get_client = cache(partial(PlatformClient, tool_key=self.tool_key))

    def list_platforms(self) -> list[Platform]:
        """Return all platforms. An entry of the operator's file replaces an equal registration."""
        with self._lock:
            if (signature := self._get_file_signature()) != self._signature:
                self._signature = signature
                try:
                    self._platforms = self._read_files()
                except InputFileError as error:
                    _logger.warning("%s\nThe earlier platforms stay in force.", error)
            return self._platforms

    def find_platform(self, issuer: str, client_id: str | None, deployment_id: str | None = None) -> Platform:
        """Return the one platform that matches, or raise `LtiError`. A login may omit `client_id`."""
        matches = [
            platform
            for platform in self.list_platforms()
            if platform.issuer == issuer and client_id in (None, platform.client_id)
        ]
        if len(matches) > 1:
            matches = [platform for platform in matches if deployment_id in platform.deployment_ids]
        if len(matches) != 1:
            detail = f"No platform is registered with the issuer {issuer!r} and the client id {client_id!r}."
            raise LtiError("unknown-platform", detail, 400)
        return matches[0]

    def find_client(self, issuer: str, client_id: str) -> PlatformClient:
        """Return the client of a platform, which keeps its keys and tokens. Raise `LtiError`."""
        with self._lock:
            return self._get_client(self.find_platform(issuer, client_id))

    def add_platform(self, platform: Platform) -> None:
        """Store a dynamic registration. Raise `LtiError` if it would replace a platform."""
        with self._lock:
            if _get_key(platform) in map(_get_key, self.list_platforms()):
                detail = f"The client id {platform.client_id!r} of {platform.issuer} is registered already."
                raise LtiError("repeated-platform", detail, 409)
            self._save_registration(platform)

    def verify_deployment(self, platform: Platform, deployment_id: str) -> None:
        """Refuse an unlisted deployment. A registration that named none gets that of its first launch."""
        with self._lock:
            platform = self.find_platform(*_get_key(platform))
            if not platform.deployment_ids:
                self._save_registration(replace(platform, deployment_ids=(deployment_id,)))
            elif deployment_id not in platform.deployment_ids:
                detail = f"The deployment {deployment_id!r} is not among the platform's `deployment_ids`."
                raise LtiError("deployment", detail)

    def verify_course(self, platform: Platform, course_id: str) -> None:
        """Refuse an unlisted course. A registration gets that of its first launch."""
        with self._lock:
            platform = self.find_platform(*_get_key(platform))
            if platform.course_ids == ():
                self._save_registration(replace(platform, course_ids=(course_id,)))
            elif platform.course_ids and course_id not in platform.course_ids:
                detail = (
                    f"The course {course_id!r} is not among the platform's `course_ids`. "
                    f"The operator can add it in {self._path.name} or {self.registered_path.name}."
                )
                raise LtiError("course", detail)

    def _save_registration(self, platform: Platform) -> None:
        others = [other for other in self._read_registrations() if _get_key(other) != _get_key(platform)]
        write_platforms(self.registered_path, [*others, platform])

    def _read_files(self) -> list[Platform]:
        platforms = (*self._read_registrations(), *read_platforms(self._path))
        return list({_get_key(platform): platform for platform in platforms}.values())

    def _read_registrations(self) -> tuple[Platform, ...]:
        path = self.registered_path
        return read_platforms(path, requires_ids=False) if path.exists() else ()

    def _get_file_signature(self) -> str:
        return compute_signature([self._path, self.registered_path])


def _get_key(platform: Platform) -> tuple[str, str]:
    return platform.issuer, platform.client_id
