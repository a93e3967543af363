"""The decision procedure for formulas on a box: evaluate with balls, and bisect where unsure."""

from collections.abc import Mapping
from fractions import Fraction

from flint import arb

from theory.logic.kernel.enclosures import Undecided, Undefined, exact
from theory.logic.kernel.evaluation import World, program
from theory.logic.terms.core import Term, Var

_MOST_BOXES = 6000


def holds_on(claim: Term, box: Mapping[Var, tuple[Fraction, Fraction]]) -> bool:
    """True only if the claim is defined and true at every point of the box."""
    pending = [dict(box)]
    for _ in range(_MOST_BOXES):
        if not pending:
            break
        part = pending.pop()
        try:
            if not program(claim)(
                World({x: arb(exact(a)).union(arb(exact(b))) for x, (a, b) in part.items()})
            ):
                return False
        except Undefined:
            return False
        except Undecided:
            widest = max(part, key=lambda x: part[x][1] - part[x][0], default=None)
            if widest is None or part[widest][1] - part[widest][0] < Fraction(1, 2**40):
                return False
            low, high = part[widest]
            pending += [
                part | {widest: (low, (low + high) / 2)},
                part | {widest: ((low + high) / 2, high)},
            ]
    return not pending
