"""The JSON responses of the API. The field names are its keys, as in static/types.d.ts."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import UNSET, Struct, UnsetType
from msgspec.json import Encoder

from grader.grading.results import Status
from grader.messages.message import translate

BLANK_FORM_JSON = '""'
NO_FORM_JSON = "false"
"""The `about` of feedback on an answer that differs from the draft. It equals no form value."""


class ErrorResponse(Struct, frozen=True):
    """Why a request was not carried out."""

    error: str


class SheetSummary(Struct, frozen=True):
    """An entry in the list of sheets."""

    name: str
    title: str
    title_html: str
    varies: bool


class HomeResponse(Struct, frozen=True):
    """`who` is the user's display name."""

    role: str
    who: str
    sheets: Sequence[SheetSummary]


class FindingResponse(Struct, frozen=True):
    """A finding for the field at `path`. It is `unfinished` if it only says that the field is empty."""

    path: Sequence[str | int]
    html: str
    unfinished: bool
    inputs: Sequence[Mapping[str, str]] | None = None
    """The counterexample, for a net editor."""


class DraftState(Struct, frozen=True):
    """The version of the last draft. `newer` is its form value as JSON, if the posted one was not saved."""

    version: int
    newer: str | UnsetType = UNSET


class RegradeEntry(Struct, frozen=True):
    """A student's request about a mark. It is open while `reply` is None."""

    text: str
    reply: str | None


class RegradesResponse(Struct, frozen=True):
    """A student's requests about one exercise, and whether they can make another."""

    requests: Sequence[RegradeEntry]
    may_request: bool


class Feedback(Struct, frozen=True, kw_only=True):
    """The result of an answer, if there is one, and the attempts that remain, if they are counted."""

    status: Status | UnsetType = UNSET
    verdict: str | UnsetType = UNSET
    score: float | UnsetType = UNSET
    """Only where `verdict` shows it. A practice page adds these up."""
    counts: bool | UnsetType = UNSET
    """True if the graded answer is stored, and is the one that counts for marks."""
    findings: Sequence[FindingResponse] | UnsetType = UNSET
    html: str | UnsetType = UNSET
    message: str | UnsetType = UNSET
    attempts: str | UnsetType = UNSET
    closed: bool | UnsetType = UNSET
    about: str | UnsetType = UNSET
    """The form value that was graded, as JSON."""
    draft: DraftState | UnsetType = UNSET
    regrades: RegradesResponse | UnsetType = UNSET
    """Only on the page of a student whose marks are released."""


class ConfirmationResponse(Struct, frozen=True):
    """A question that the student must accept before a late answer is stored."""

    confirm: str
    draft: DraftState


class QuestionResponse(Struct, frozen=True, kw_only=True):
    """One exercise. `problem` is its problem id, which the page sends back with each answer."""

    id: str
    problem: str
    points: str
    max_score: float
    is_manual: bool
    varies: bool
    html: str
    outline: Mapping[str, Any]
    editor: Mapping[str, Any] | None = None
    title: str = ""
    """As HTML."""
    is_part: bool = False
    stem: str = ""
    """The HTML that precedes the first part of a group."""
    sources: Sequence[str] = ()
    """The ids of the earlier parts whose answers this one is graded with."""
    draft: str | UnsetType = UNSET
    draft_version: int | UnsetType = UNSET
    standing: Feedback | UnsetType = UNSET
    notice: str = ""


class Deadline(Struct, frozen=True):
    """The time until the sheet is due or, if it `is_late`, until submissions close."""

    seconds: float
    is_late: bool


class SheetResponse(Struct, frozen=True):
    """The page of a sheet. `total` is empty while it is withheld."""

    questions: Sequence[QuestionResponse]
    terms: Sequence[str]
    total: str = ""
    deadline: Deadline | UnsetType = UNSET


class PreviewResponse(Struct, frozen=True):
    """How an answer was parsed. `tree` is what the form can hold of an answer sent as text."""

    findings: Sequence[FindingResponse]
    html: str
    tree: Any = UNSET
    editor: Any = None
    """What the editor shows, if the request has an editor's query."""
    draft: DraftState | UnsetType = UNSET


class DownloadResponse(Struct, frozen=True):
    """An answer file."""

    name: str
    text: str


class UploadResponse(Struct, frozen=True):
    """The form value of each answered exercise, and the file's findings as HTML."""

    answers: Mapping[str, Any]
    findings: str


class OtherVariantResponse(Struct, frozen=True):
    """The practice variant that the page must open before it uploads the file again."""

    variant: str


class PasteResponse(Struct, frozen=True):
    """The text of each pasted cell, where None leaves a cell unchanged, or why nothing was pasted."""

    rows: Sequence[Sequence[str | None]] | UnsetType = UNSET
    has_headings: bool | UnsetType = UNSET
    note: str | UnsetType = UNSET
    """What was left out, or could not be split into cells."""
    refusal: str | UnsetType = UNSET


def _encode_text(value: object) -> str:
    """Encode a `Message` or `Markup`, since msgspec accepts no subclass of `str`."""
    if not isinstance(value, str):
        raise NotImplementedError(f"A response cannot contain a {type(value).__name__}")
    return str.__str__(translate(value))


encode_response = Encoder(enc_hook=_encode_text).encode
