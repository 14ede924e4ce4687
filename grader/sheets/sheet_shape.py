"""The keys of a sheet, of its exercises and of their tests."""

import re
from fractions import Fraction
from typing import Any, override

from grader.api import (
    Choice,
    Kind,
    ListOf,
    MapOf,
    MarkdownText,
    Notation,
    Number,
    Record,
    Shape,
    Text,
    TextTree,
    Unreadable,
    Whole,
    listing,
    quote_input,
)
from grader.api.shapes.base import ParseContext
from grader.grading.answer_files import HEADER_KEYS
from grader.grading.exercise import SheetTestCase
from grader.messages.languages import ENGLISH
from grader.parsing.nodes import (
    Node,
    node_to_text_tree,
)
from grader.parsing.times import parse_percentage, parse_time
from grader.policy.late_penalty import LatePolicy
from grader.policy.schedule import FEEDBACK_LEVELS
lazy from grader.messages.catalogs import list_language_codes

FORMAT = 1
MAX_ID_LENGTH = 100
_STATUSES = ("correct", "partial", "wrong", "invalid", "blank", "undecided", "pending", "error")


class RawNodeShape(Shape[Node]):
    """Leaves a node unparsed, because its shape depends on the exercise's kind."""

    @override
    def read(self, node: Node, context: ParseContext) -> Node:
        return node

    @override
    def write(self, value: Node) -> TextTree:
        return node_to_text_tree(value)

    @override
    def is_blank(self, node: Node) -> bool:
        return False


def _parse_exercise_id(text: str) -> str:
    if text.casefold() in HEADER_KEYS:
        raise Unreadable(
            f"{quote_input(text)} cannot be an id, since answer files use that key.", code="bad-id"
        )
    if len(text) > MAX_ID_LENGTH or re.search(r"[:#\\\"\n\t]", text):
        raise Unreadable(
            f'An id has at most {MAX_ID_LENGTH} characters, on one line, and no :, #, \\ or ".', code="bad-id"
        )
    return text


def _parse_sheet_id(text: str) -> str:
    if len(text) > MAX_ID_LENGTH or not re.fullmatch(r"\w[\w .+-]*", text):
        raise Unreadable(
            "The id names files, so it has only letters, digits, spaces and . + - _", code="bad-id"
        )
    return text


def _parse_language(text: str) -> str:
    """Return the installed language that `text` names, or else that of which it names a region."""
    code = text.strip().casefold().replace("-", "_")
    known_codes = {ENGLISH} if code == ENGLISH else {ENGLISH, *list_language_codes()}
    by_spelling = {known.casefold(): known for known in known_codes}
    if known := by_spelling.get(code) or by_spelling.get(code.partition("_")[0]):
        return known
    expected = listing(map(quote_input, sorted(known_codes)), "or")
    raise Unreadable(f"There is no translation into {quote_input(text)}. Write {expected}.", code="language")


def _make_test_case(
    answer: Node, status: tuple[str, ...], witness: Node | None, **fields: Any
) -> SheetTestCase:
    expected_witness = node_to_text_tree(witness) if witness else {}
    if not isinstance(expected_witness, dict):
        raise Unreadable("Expected keys of the witness, such as `{row: 2}`.", path=("witness",))
    earlier_answers = fields.pop("from")
    if not (status or expected_witness or fields["code"] or fields["score"] is not None):
        raise Unreadable("This test expects nothing. Give its `status`, `score`, `code` or `witness`.")
    return SheetTestCase(
        answer=answer, statuses=status, witness=expected_witness, earlier_answers=earlier_answers, **fields
    )


TEST = Record(
    _make_test_case,
    name=Text().optional(""),
    answer=RawNodeShape().about("an answer, as a student would write it"),
    status=ListOf(Choice(*_STATUSES)).optional((), "the status that it must get, or a list of those allowed"),
    score=Number().optional(doc="the score that it must get"),
    code=Text().optional(doc="the code of a finding that it must get"),
    witness=RawNodeShape().optional(doc="keys that the witness of a finding must have"),
    **{"from": MapOf(RawNodeShape(), key="part").optional(frozendict(), "answers to earlier parts")},
)
EXERCISE: Record[dict[str, Any]] = Record(
    dict,
    id=Text().refine(Notation("id", _parse_exercise_id)).about("the answer's key in an answer file"),
    title=MarkdownText(long=False).optional("", "pages show it instead of the id"),
    kind=Text().about("see `grader kinds`"),
    points=Number(least=0).optional(Fraction(1)),
    prompt=MarkdownText().optional("", "Markdown; the kind adds the data and the conventions"),
    given=RawNodeShape().optional(doc="the problem, or with `generate` what is the same for everyone"),
    generate=RawNodeShape().optional(doc="settings for a different problem for each student"),
    rubric=RawNodeShape().optional(doc="weights for the kind's criteria; each is 1 unless given"),
    space=Whole(0, 200).optional(0, "on paper, this many more lines for the answer"),
    tests=ListOf(TEST).optional((), "answers, with their expected results"),
)
GROUP: Record[dict[str, Any]] = Record(
    dict,
    id=Text().about("the start of the id of each part"),
    title=EXERCISE.fields["title"],
    prompt=MarkdownText().optional("", "Markdown that comes before the parts"),
    given=RawNodeShape().optional(doc="keys for each part whose kind has them"),
    shared=ListOf(Text()).optional((), "keys that the first generated part draws for the later parts"),
    parts=ListOf(RawNodeShape(), least=1),
)
LATE = Record(
    LatePolicy,
    per_day=Text().refine(Notation("share", parse_percentage)).about("such as 10%, of the sheet's maximum"),
    max_days=Whole().optional(doc="after this many days the work earns nothing"),
)


def build_rubric_shape(kind: Kind[Any, Any]) -> Shape[Any]:
    """Return the shape of `rubric`: weights for the criteria of `kind`, or for those of a marker."""
    if not kind.criteria:
        return MapOf(Number(least=0), key="criterion")
    return Record(
        dict, **{name: Number(least=0).optional(Fraction(1), doc) for name, doc in kind.criteria.items()}
    )


def build_sheet_shape(exercise: Shape[Any]) -> Record[dict[str, Any]]:
    """Return the shape of a sheet whose exercises have the shape `exercise`."""
    return Record(
        dict,
        format=Whole(1).optional(FORMAT, "the version of this format"),
        id=Text()
        .refine(Notation("id", _parse_sheet_id))
        .optional(doc="names the sheet; needed with `generate`"),
        title=MarkdownText(long=False).optional(),
        language=Text()
        .refine(Notation("language", _parse_language))
        .optional(ENGLISH, "of all that students read: `en` or `de`"),
        instructions=MarkdownText().optional(
            "", "on paper, Markdown below the head, such as the time allowed"
        ),
        macros=MapOf(Text()).optional(frozendict(), r"LaTeX commands, such as `{R: '\mathbb{R}'}`"),
        feedback=Choice(*FEEDBACK_LEVELS).optional("hint", "how much students are told"),
        seed=Text().optional("", "a secret that changes every generated problem"),
        due=Text()
        .refine(Notation("time", parse_time))
        .optional(doc="such as 2027-03-05 17:00 Australia/Sydney"),
        late=LATE.optional(doc="the penalty for late work"),
        attempts=Whole(1).optional(doc="how often a student may submit to the server"),
        release=Choice("after_due", "at_once").optional(doc="when a student who submits is shown marks"),
        former_ids=ListOf(Text()).optional((), "earlier ids of this sheet, whose stored data it takes over"),
        renamed=MapOf(Text()).optional(frozendict(), "the new id of each renamed exercise, by its old id"),
        withdrawn=ListOf(Text()).optional((), "ids of removed exercises, whose stored data is ignored"),
        student_id=Text().optional(doc="the roster's column that names a student"),
        exercises=ListOf(exercise, least=1),
    )
