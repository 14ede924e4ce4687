"""The public interface for plugins. docs/plugins.md documents every name."""

from grader.api.editors import Editor, Frame, LineEditor, NetEditor, TraceEditor
from grader.api.hooks import KindFactories, hookimpl
from grader.api.kind import ExportedAnswer, Generator, Kind
from grader.api.shapes.base import Field, Notation, Shape
from grader.api.shapes.lists import ListOf, MapOf, Row
from grader.api.shapes.records import Chosen, OneOf, Part, Record, Spellings
from grader.api.shapes.scalars import Choice, Flag, MarkdownText, Number, Text, Whole
from grader.api.shapes.table import Column, Table
from grader.api.verdict import Budget, Undecided, Verdict
from grader.messages.blocks import (
    Block,
    Bullets,
    Code,
    Diagram,
    Edge,
    Grid,
    Line,
    Markdown,
    NetInputs,
    Plot,
    PlotCurve,
    PlotPoint,
    PlotPolygon,
    Point,
    PolynomialCurve,
    Vertex,
)
from grader.messages.findings import FieldPath, Finding
from grader.messages.formatting import listing, quote_input, suggest_spelling
from grader.messages.mathematics import Math, typeset, typeset_number
from grader.messages.message import Message, PluralMessage, join_sentences, join_texts
from grader.messages.numbers import NumericText, serialize_number, show_number
from grader.parsing.errors import Ambiguous, BadSyntax, Unreadable
from grader.parsing.nodes import TextTree
from grader.parsing.numbers import DASHES, MAX_DIGITS, VULGAR_FRACTIONS, parse_number
lazy from grader.api.seeded_random import SeededRandom

__all__ = [
    "DASHES",
    "MAX_DIGITS",
    "VULGAR_FRACTIONS",
    "Ambiguous",
    "BadSyntax",
    "Block",
    "Budget",
    "Bullets",
    "Choice",
    "Chosen",
    "Code",
    "Column",
    "Diagram",
    "Edge",
    "Editor",
    "ExportedAnswer",
    "Field",
    "FieldPath",
    "Finding",
    "Flag",
    "Frame",
    "Generator",
    "Grid",
    "Kind",
    "KindFactories",
    "Line",
    "LineEditor",
    "ListOf",
    "MapOf",
    "Markdown",
    "MarkdownText",
    "Math",
    "Message",
    "NetEditor",
    "NetInputs",
    "Notation",
    "Number",
    "NumericText",
    "OneOf",
    "Part",
    "Plot",
    "PlotCurve",
    "PlotPoint",
    "PlotPolygon",
    "PluralMessage",
    "Point",
    "PolynomialCurve",
    "Record",
    "Row",
    "SeededRandom",
    "Shape",
    "Spellings",
    "Table",
    "Text",
    "TextTree",
    "TraceEditor",
    "Undecided",
    "Unreadable",
    "Verdict",
    "Vertex",
    "Whole",
    "hookimpl",
    "join_sentences",
    "join_texts",
    "listing",
    "parse_number",
    "quote_input",
    "serialize_number",
    "show_number",
    "suggest_spelling",
    "typeset",
    "typeset_number",
]
