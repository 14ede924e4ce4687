"""Maps a platform's course to a group, and its members to students of that group."""

import json
import re
from collections.abc import Iterable
from hashlib import sha256

from grader.storage.database import Database
from grader.storage.lti import LtiCourse, LtiUser, list_courses, list_users, save_course, save_users
from grader.storage.students import EnrolledStudent
from grader.web.auth.principal import Role
from grader.web.course.course import Course
from grader.web.lti.protocol.client import Member
from grader.web.lti.protocol.errors import LtiError
from grader.web.lti.protocol.launch import Launch
from grader.web.lti.protocol.platform import Platform
from grader.web.lti.protocol.roles import select_role

_MAX_TEXT_LENGTH = 200


def save_launch_course(database: Database, platform: Platform, launch: Launch) -> LtiCourse:
    """Return the course of `launch`, after storing it. Its group keeps the name of the first launch."""
    if not (context := launch.context):
        raise LtiError("claims", "The launch has no `context`, so it is not from a course.")
    course_id = _hash_texts(platform.issuer, platform.client_id, launch.deployment_id, context.id)
    stored = list_courses(database).get(course_id)
    label = "-".join(re.findall(r"\w+", context.label or context.title or ""))[:16].strip("-") or "course"
    lti_course = LtiCourse(
        course_id,
        stored.group_name if stored else f"{label}-{course_id[:8]}",
        _clean_text(context.title or context.label) or (stored.title if stored else label),
        platform.issuer,
        platform.client_id,
        launch.membership_service.context_memberships_url or (stored.members_url if stored else ""),
    )
    if lti_course != stored:
        with database.transaction():
            save_course(database, lti_course)
    return lti_course


def compute_user_key(lti_course: LtiCourse, user_id: str) -> str:
    """Return a user's id in this course. It is a hash, since student ids ignore case and name files."""
    return f"lti-{_hash_texts(lti_course.id, user_id)[:16]}"


def get_full_name(user: Launch | Member) -> str:
    """Return the name, which is empty if the platform withholds it."""
    return _clean_text(user.name or f"{user.given_name or ''} {user.family_name or ''}")


def enroll_launching_student(course: Course, lti_course: LtiCourse, launch: Launch) -> EnrolledStudent:
    """Enrol the student who sent `launch`, which issues their variants."""
    return _enroll_users(course, lti_course, [launch])[0]


def apply_members(course: Course, lti_course: LtiCourse, members: Iterable[Member]) -> None:
    """Enrol the active learners. Of the other students, those who never opened a sheet are removed."""
    learners = [
        member
        for member in members
        if (member.status or "active").lower() == "active" and select_role(member.roles) is Role.STUDENT
    ]
    student_ids = {student.id for student in _enroll_users(course, lti_course, learners)}
    former_ids = [
        user.student
        for user in list_users(course.database, lti_course.id)
        if not user.has_launched and user.student not in student_ids and course.find_student(user.student)
    ]
    if former_ids:
        course.unenroll_students(former_ids)


def _enroll_users(
    course: Course, lti_course: LtiCourse, users: Iterable[Launch | Member]
) -> list[EnrolledStudent]:
    students, rows = [], []
    for user in users:
        student_id = compute_user_key(lti_course, str(user.user_id))
        # A launch and the list of members may withhold different details.
        known = course.find_student(student_id) or EnrolledStudent(student_id)
        name, email = get_full_name(user) or known.name, _clean_text(user.email) or known.email
        students.append(EnrolledStudent(student_id, name, email, (lti_course.group_name,), is_external=True))
        rows.append(LtiUser(student_id, lti_course.id, str(user.user_id), isinstance(user, Launch)))
    # First, so that no enrolled student lacks the id to which their score is sent.
    with course.database.transaction(waits_for_disk=False):
        save_users(course.database, rows)
    course.enroll_students(students)
    return students


def _clean_text(text: str | None) -> str:
    return " ".join((text or "").encode(errors="replace").decode().split())[:_MAX_TEXT_LENGTH]


def _hash_texts(*texts: str) -> str:
    return sha256(json.dumps(texts).encode()).hexdigest()
