"""Maps the roles of a platform's user to the server's."""

from collections.abc import Iterable

from grader.web.auth.principal import Role

_VOCABULARY = "http://purl.imsglobal.org/vocab/lis/v2/"
_ADMINISTRATORS = ("institution/person#Administrator", "system/person#Administrator")


def select_role(role_uris: Iterable[str]) -> Role | None:
    """Return the role in the course, or None. To teach elsewhere at the institution gives no role.

    >>> select_role([f"{_VOCABULARY}institution/person#Instructor", f"{_VOCABULARY}membership#Learner"])
    <Role.STUDENT: 'student'>
    >>> select_role(["Instructor", f"{_VOCABULARY}membership/Instructor#TeachingAssistant"])
    <Role.TUTOR: 'tutor'>
    """
    names = _shorten_roles(role_uris)
    if any(name.startswith(("Instructor#TeachingAssistant", "Instructor#Grader")) for name in names):
        return Role.TUTOR
    principal_names = {name.partition("#")[0] for name in names}
    if principal_names & {"Instructor", "Administrator"}:
        return Role.INSTRUCTOR
    if "Learner" in principal_names:
        return Role.STUDENT
    return Role.INSTRUCTOR if names.intersection(_ADMINISTRATORS) else None


def may_add_activities(role_uris: Iterable[str]) -> bool:
    """Return True for staff, and for a course designer, who sees no student's work."""
    names = _shorten_roles(role_uris)
    return select_role(names) in (Role.INSTRUCTOR, Role.TUTOR) or "ContentDeveloper" in names


def _shorten_roles(role_uris: Iterable[str]) -> set[str]:
    """Return a role in a course by its short name, which Moodle's list of members has."""
    names = (uri.removeprefix(_VOCABULARY) for uri in role_uris)
    return {name.removeprefix("membership#").removeprefix("membership/") for name in names}
