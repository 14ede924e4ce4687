"""The options `--lti` and `--register` of `grader serve`."""

from contextlib import closing
from importlib.util import find_spec
from pathlib import Path

from grader.cli.console import CommandError, print_text, print_warning
from grader.storage.database import Database
from grader.web.course.course import get_current_time
from grader.web.lti.protocol.urls import is_secure_url

# These need the extra `lti`.
lazy from grader.web.lti.registry import PlatformRegistry
lazy from grader.web.lti.tool import INVITATION_LIFETIME, create_registration_url

_EXTRA_MODULES = ("jwt", "cryptography", "requests")
_HOSTED_CANVAS_ISSUER = "https://canvas.instructure.com"


def load_registry(path: Path, public_url: str) -> PlatformRegistry:
    """Read the platforms, and create the tool's key if there is none."""
    if not all(map(find_spec, _EXTRA_MODULES)):
        raise CommandError('--lti needs libraries that are not installed: pip install "exact-grader[lti]"')
    if not is_secure_url(public_url):
        raise CommandError(
            f"LTI needs TLS, except on a loopback address, but the address is {public_url}. "
            "Use a proxy, and --url https://..."
        )
    return PlatformRegistry(path)


def warn_of_platforms(registry: PlatformRegistry) -> None:
    """Say why no launch would succeed, or too many."""
    if not (platforms := registry.list_platforms()):
        print_warning("No platform is registered yet. Run this command with --register too, to get a URL.")
    for platform in platforms:
        if platform.course_ids is None:
            print_warning(
                f"Any teacher at {platform.issuer} who can add the tool sees the solutions. "
                "List your courses in `course_ids`."
            )
        if platform.issuer == _HOSTED_CANVAS_ISSUER and not platform.origins:
            print_warning(
                f"The client id {platform.client_id} needs the address of your Canvas site, as in "
                "`origins: [https://example.instructure.com]`."
            )


def print_registration_url(database_path: Path, public_url: str) -> None:
    """Print the URL alone on stdout, so that a script can read it."""
    with closing(Database(database_path, "create")) as database:
        print_text(create_registration_url(database, public_url, get_current_time()))
    print_warning(
        f"Give this URL to the administrator of the LMS. "
        f"It works once, within {INVITATION_LIFETIME.days} days, while the server runs."
    )
