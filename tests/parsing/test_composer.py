import random

import yaml

from grader.parsing.nodes import ScalarNode
from grader.parsing.yaml_text.parser import RecoveringParser


def test_single_word_is_the_scalar_that_pyyaml_composes():
    rng = random.Random(1)
    for _ in range(500):
        word = rng.choice("aZ09") + "".join(rng.choices("aZ09._-", k=rng.randrange(6)))
        text = " " * rng.randrange(3) + word + "\n" * rng.randrange(3)
        node = RecoveringParser(1000, len(text)).parse_document(text, line=7)
        assert type(node) is ScalarNode
        assert (node.text, node.line, node.quoted) == (yaml.compose(text).value, 7, False)
