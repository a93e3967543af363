r"""A step has a counterexample.

The values meet all that the text says of the step's symbols, all of that was understood, and the
two sides were computed exactly or in interval arithmetic. If one small edit lets the kernel prove
the step, that edit is the fix.

Example:
    Let $a$ and $b$ be real numbers. Then
    \[ (a - b)^2 = a^2 + 2ab + b^2 . \]
"""

from theory.drafts.findings import ERROR
from theory.drafts.tasks import Outcome
from theory.printing.plain import plain

SEVERITY = ERROR


def headline(outcome: Outcome) -> str:
    return f"refuted: {plain(outcome.claim)}"
