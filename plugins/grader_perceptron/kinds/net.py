"""The kind `perceptron/net`."""

from typing import override

from grader.api import Record
from grader.toolkit.boolean.target_shape import TARGET_FIELDS
from grader.toolkit.threshold.constraints import LIMIT_FIELDS
from grader.toolkit.threshold.net_kind import NetKind, NetProblem
from grader.toolkit.threshold.unit_shape import AT_ZERO
lazy from grader.toolkit.threshold.generator import DnfGenerator


class PerceptronNetKind(NetKind[NetProblem]):
    """Give a net of threshold units that computes a formula or a table, or classifies examples.

    Any net is accepted that is correct on every input. The correct function beyond a limit earns half.

    Limits: none on the number of inputs. Up to 20 inputs every row is checked. A formula of more goes to a
    SAT solver, and past its limits on wires and steps the answer is undecided. So it is past
    40,000,000 products on examples.
    """

    name = "perceptron/net"
    given = Record(NetProblem, **TARGET_FIELDS, at_zero=AT_ZERO, **LIMIT_FIELDS)
    example = "formula: x1 xor x2\nlayers: 2\n"

    @property
    @override
    def generator(self) -> DnfGenerator:
        return DnfGenerator()
