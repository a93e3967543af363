r"""The theorem that the text names gives another constant than the step has.

The step claims more than the theorem gives from the ranges in the text, and the theorem proves it
once that constant is changed. A weaker claim than the theorem's is true, and gets no finding.
A false bound on P(x < t) is reported too, if the theorem gives it for P(x < −t) or P(x > t).

Example:
    Let $X_1, \dots, X_n$ be independent random variables that take values in $[0, 1]$, and let
    $t > 0$. By Hoeffding's inequality,
    \[ \Pr\Big( \sum_{i=1}^n (X_i - \mathbb{E}[X_i]) \ge t \Big) \le e^{-4t^2/n} . \]
"""

from theory.drafts.findings import WARNING
from theory.drafts.tasks import Outcome

SEVERITY = WARNING


def headline(outcome: Outcome) -> str:
    return f"this step is proved with another {outcome.edits[0].kind}; {outcome.reason}"
