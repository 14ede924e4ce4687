"""The JSON form of a table, which handouts store."""

import json

from grader.api import Column, Number, Table
from grader.api.shapes.base import ParseContext
from grader.parsing.nodes import ScalarNode
from grader.sheets.shape_json import deserialize_shape, serialize_shape


def read_rows(table, text):
    context = ParseContext()
    rows = list(table.read(ScalarNode(text, 1), context))
    assert context.errors == []
    return rows


def test_table_json_without_labels_keeps_the_implied_ones():
    cell = {"shape": "number", "least": None}
    columns = [{"name": name, "cell": cell, "heading": name, "aliases": []} for name in ("x", "y", "z")]
    table = deserialize_shape({"shape": "table", "columns": columns}, {})
    assert read_rows(table, "x y z\nstart 0 0\nEpoch 1\n1 2 3") == [(None, 0, 0), (1, 2, 3)]


def test_table_json_keeps_labels_symbols_and_versions():
    columns = [Column(name, Number(), name, symbols={"-": "-"}, version="new") for name in ("x", "y")]
    table = deserialize_shape(
        json.loads(json.dumps(serialize_shape(Table(*columns, caption_labels=["level"])))), {}
    )
    assert read_rows(table, "x y x' y'\nLevel 1\n1 2 3 -") == [(3, "-")]
