"""The requests of a sheet's page."""

from contextlib import AbstractContextManager

from flask import Blueprint, Response, request
from msgspec import DecodeError
from msgspec.json import decode
from werkzeug.exceptions import BadRequest, NotFound

from grader.web import messages
from grader.web.auth.principal import STAFF_ROLES, Role
from grader.web.forms.pasted_tables import handle_paste_request
from grader.web.routes.context import RequestContext, authorize_request, make_json_response
from grader.web.services.protocol import unwrap_output
from grader.web.services.regrades import build_regrades_response
from grader.web.tasks.answer_files import EXPORT_ANSWERS, IMPORT_ANSWERS, FileRequest
from grader.web.tasks.answers import AnswerRequest

blueprint = Blueprint("student", __name__, url_prefix="/api")
_ROLES = (Role.STUDENT, Role.PRACTICE)


@blueprint.get("/sheet")
def get_sheet() -> Response:
    """Return the questions, drafts and results. Staff name the `student` whose page they look at."""
    with _authorize_viewer() as context:
        service, student = context.get_sheet_service(), _get_student_id(context)
        if context.principal.role in STAFF_ROLES:
            served = context.get_staff_view().get_sheet(service.sheet.name)
            return make_json_response(served.service.view_page(student, context.now))
        return make_json_response(service.load_page(student, context.now))


@blueprint.post("/preview")
def preview_answer() -> Response:
    """Parse the posted form value. Save it as the draft, unless staff post it or the query has `unedited`."""
    with _authorize_viewer() as context:
        saves_draft = "unedited" not in request.args and context.principal.role not in STAFF_ROLES
        response = context.get_sheet_service().preview_answer(
            _read_answer_request(context), context.now, saves_draft=saves_draft
        )
        return make_json_response(response)


@blueprint.post("/submit")
def submit_answer() -> Response:
    """Submit the posted form value. `late` in the query accepts a late penalty."""
    with authorize_request(*_ROLES) as context:
        response = context.get_sheet_service().submit_answer(
            _read_answer_request(context), context.now, accepts_penalty="late" in request.args
        )
        return make_json_response(response)


@blueprint.post("/regrade")
def request_regrade() -> Response:
    """Store the posted `text` as a request about the mark of an exercise."""
    with authorize_request(Role.STUDENT) as context:
        assert context.app.course
        served, student = context.app.course.get_sheet(request.args.get("sheet", "")), context.principal.id
        exercise_id = request.args.get("exercise", "")
        try:
            text = decode(request.get_data(), type=dict[str, str]).get("text", "")
        except (DecodeError, UnicodeError) as error:
            raise BadRequest(f"The body must be a JSON object with `text`: {error}") from None
        served.request_regrade(student, exercise_id, text, context.now)
        regrades = served.get_student_terms(student)[1].regrades
        return make_json_response(build_regrades_response(regrades, exercise_id, has_score=True))


@blueprint.post("/download")
def download_answers() -> Response:
    """Convert the posted form values to an answer file."""
    with authorize_request(*_ROLES) as context:
        job = FileRequest(context.principal, request.get_data())
        output = context.app.pool.run(EXPORT_ANSWERS, context.get_sheet_service().sheet, job)
        return make_json_response(unwrap_output(output))


@blueprint.post("/upload")
def upload_answers() -> Response:
    """Convert the posted answer file to form values."""
    with authorize_request(*_ROLES) as context:
        job = FileRequest(context.principal, request.get_data())
        output = context.app.pool.run(IMPORT_ANSWERS, context.get_sheet_service().sheet, job)
        return make_json_response(unwrap_output(output))


@blueprint.post("/paste")
def paste_table() -> Response:
    """Split pasted text into the cells of a grid."""
    with authorize_request(*Role):
        return make_json_response(unwrap_output(handle_paste_request(request.get_data())))


def _authorize_viewer() -> AbstractContextManager[RequestContext]:
    return authorize_request(*(Role if "student" in request.args else _ROLES))


def _get_student_id(context: RequestContext) -> str:
    """Return the principal's id or, for staff, that of the `student` of the query if they may see them."""
    if context.principal.role in STAFF_ROLES:
        return context.get_staff_view().get_student(request.args["student"]).id
    return context.principal.id


def _read_answer_request(context: RequestContext) -> AnswerRequest:
    exercise_id = request.args.get("exercise", "")
    if exercise_id not in context.get_sheet_service().sheet.exercise_ids:
        raise NotFound(messages.UNKNOWN_EXERCISE)
    return AnswerRequest(
        student=_get_student_id(context),
        exercise_id=exercise_id,
        body=request.get_data(),
        problem_id=request.args.get("problem"),
        draft_version=request.args.get("draft_version", type=int),
        editor_query=request.args.get("editor"),
    )
