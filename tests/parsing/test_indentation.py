import re
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

import grader
from grader.grading.answer_files import parse_answer_file
from grader.parsing.nodes import node_to_text_tree
from grader.parsing.yaml_text.indentation import expand_indentation
from grader.sheets.loading import parse_sheet, parse_sheet_nodes

EXERCISES = Path(__file__).parents[2] / "exercises"


def parse_answer(text):
    [answer] = parse_answer_file(text.encode(), ["q"]).entries["q"]
    return node_to_text_tree(answer.parse_node())


def convert_to_tabs(text, tab_width):
    return re.sub(r"(?m)^ +", lambda match: match[0].replace(" " * tab_width, "\t"), text)


KEYS = st.sampled_from(["a", "b", "c"])
VALUES = st.recursive(
    st.sampled_from(["x", "f(a, b)"]),
    lambda inner: st.lists(inner, min_size=1, max_size=3) | st.dictionaries(KEYS, inner, min_size=1),
    max_leaves=8,
)


@settings(max_examples=300)
@given(VALUES, st.sampled_from([2, 4]), st.sampled_from([2, 4, 8]))
def test_tab_indentation_gives_the_same_value_or_is_left_unchanged(value, indent, tab_width):
    text = convert_to_tabs(yaml.dump({"q": value}, indent=indent), tab_width)
    expanded = expand_indentation(text)
    if "\t" in expanded:
        assert expanded == text and re.search(r"(?m)^\t* |- ", text)
    else:
        assert yaml.safe_load(expanded) == {"q": value}


@pytest.mark.parametrize("tab_width", [2, 4])
@pytest.mark.parametrize("name", ["tutorial", "lecture", "ilp", "conventions"])
def test_tab_indented_sheet_gives_same_values(name, tab_width):
    path = EXERCISES / f"{name}.yaml"
    text = path.read_text("utf-8")
    expected, actual = (
        re.sub(r"\\n +", r"\\n", repr(node_to_text_tree(parse_sheet_nodes(source.encode(), path))))
        for source in (text, convert_to_tabs(text, tab_width))
    )
    assert actual == expected


@pytest.mark.parametrize("rows", [["a\tb", "\t2", "3\t"], ["\tb", "1\t2", "\t4"], ["#\tb", "-\t2"]])
@pytest.mark.parametrize(("outer", "inner"), [("\t", "\t\t"), ("  ", "\t"), ("\t", "\t  "), ("  ", "    ")])
def test_pasted_table_keeps_its_cells(rows, outer, inner):
    body = "".join(f"{inner}{row}\n" for row in rows)
    answer = parse_answer(f"q:\n{outer}table: |\n{body}{outer}# The count.\n{outer}updates: 1\n")
    assert answer["updates"] == "1"
    assert [line.rstrip() for line in answer["table"].rstrip().split("\n")] == [row.rstrip() for row in rows]


def test_line_fitting_two_nesting_depths_is_ambiguous():
    sheet = parse_sheet(b"exercises: [{id: q, kind: perceptron/net, given: {formula: A}}]", Path("s.yaml"))
    text = b"q:\n  units:\n    y:\n      weights: [1]\n      bias: -0.5\n\toutput: y\n"
    [finding] = grader.check(sheet, text).exercises[0].read_errors
    assert (finding.code, finding.line, finding.is_ambiguous) == ("ambiguous-indentation", 6, True)
