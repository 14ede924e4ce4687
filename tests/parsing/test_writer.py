import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.parsing.nodes import node_to_text_tree
from grader.parsing.yaml_text.parser import RecoveringParser
from grader.parsing.yaml_text.writer import write_yaml

TEXTS = st.text("ab01[]{}()'\",:#|!&*-? \né", max_size=8)
KEYS = st.text("ab01(),'- ", min_size=1, max_size=4)
TEXT_TREES = st.recursive(
    TEXTS, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3), max_leaves=8
)


@settings(max_examples=500)
@given(st.dictionaries(KEYS, TEXT_TREES, min_size=1, max_size=3))
def test_written_yaml_round_trips_with_both_parsers(value):
    text = write_yaml(value)
    assert yaml.load(text, Loader=yaml.BaseLoader) == value
    assert node_to_text_tree(RecoveringParser(2**20, len(text)).parse_document(text)) == value
