r"""Many authors mean the binary logarithm by \log, and do not say so."""

from dataclasses import replace

from theory.drafts.deciding.in_context import InContext
from theory.drafts.deciding.situation import Situation
from theory.drafts.formulas.formula import Formula
from theory.drafts.formulas.logarithms import insertions_of_base
from theory.drafts.formulas.unread import Unread
from theory.drafts.tasks import Task


def holds_in_bits(task: Task) -> bool:
    """Whether the step has a \\log with no base, and no failure is found if that is 2."""
    claim = _in_bits(task.claim)
    if claim == task.claim:
        return False
    premises = tuple(p._replace(formula=_in_bits(p.formula)) for p in task.premises)
    try:
        return InContext(Situation(replace(task, claim=claim, premises=premises))).holds()
    except Unread:
        return False


def _in_bits(formula: Formula) -> Formula:
    return formula.with_insertions(insertions_of_base(formula, "2"))
