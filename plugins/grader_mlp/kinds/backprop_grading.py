"""The credit and the findings of an answer to mlp/backprop."""

from collections.abc import Sequence

from grader.api import Finding, Verdict
from grader.toolkit.algebra.rounding import round_to_decimals
from grader_mlp.kinds.backprop_answer import get_path
from grader_mlp.messages import findings
from grader_mlp.solvers.backprop import GRADIENTS, OUTPUTS, Cell
from grader_mlp.solvers.follow_through import AnswerCheck, Replay
from grader_mlp.solvers.misconceptions import list_backprop_mistakes


def grade_cells(check: AnswerCheck, fields: Sequence[str]) -> Verdict:
    """Give each of `fields` the share of its valid cells, and one finding for each type of mistake."""
    wrong, replays = check.find_wrong_cells()
    criteria, results = {}, []
    for field in fields:
        cells = [cell for cell in check.step.cells if cell.field == field]
        criteria[field], is_reduced = check.compute_credit(cells, wrong)
        cells_by_code: dict[str, list[Cell]] = {}
        for cell in wrong:
            if cell.field == field:
                cells_by_code.setdefault(_diagnose_cell(check, cell, replays), []).append(cell)
        results += [_report_cells(check, code, group, replays[0]) for code, group in cells_by_code.items()]
        if is_reduced:
            results.append(findings.report_unsupported_values(field))
    return Verdict(criteria, results)


def _diagnose_cell(check: AnswerCheck, cell: Cell, replays: Sequence[Replay]) -> str:
    if check.is_false_zero(cell):
        return "zero-gradient" if cell.field == GRADIENTS else "unchanged-value"
    has_gradient = cell._replace(field=GRADIENTS) in check.written
    # The first two replays continue with unrounded and with rounded gradients.
    for replay in replays[:2]:
        for code, value in list_backprop_mistakes(check.step, cell, replay.state, has_gradient=has_gradient):
            if check.accepts(cell, value):
                return code
    return "wrong-value"


def _report_cells(check: AnswerCheck, code: str, cells: Sequence[Cell], replay: Replay) -> Finding:
    cell, written = cells[0], check.written[cells[0]]
    witness = {"unit": cell.unit, "value": written}
    if cell.field != OUTPUTS:
        witness["parameter"] = cell.source or "bias"
    # A false zero may follow from the student's values, and is still wrong.
    expected = check.step.reference if check.is_false_zero(cell) else replay.expected
    return Finding(
        code,
        findings.describe_wrong_cells(code, cells, written),
        get_path(cell),
        witness,
        blocks=[findings.describe_formula(check.step, cell)],
        spoiler=[findings.reveal_value(cell, round_to_decimals(expected[cell], check.decimals))],
    )
