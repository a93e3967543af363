r"""A step's own assumptions contradict each other, or leave it undefined.

Anything follows from such assumptions, so the step says nothing.

Example:
    % assume: 0 < \delta < 1; \ln \delta > 0
    \[ \delta \le 2 . \]
"""

from theory.drafts.findings import ERROR
from theory.drafts.tasks import Outcome
from theory.printing.plain import plain

SEVERITY = ERROR


def headline(outcome: Outcome) -> str:
    return f"vacuous: {plain(outcome.claim)}"
