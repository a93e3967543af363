"""Changes to one value of a world: at random while hunting, and towards round numbers after."""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from flint import fmpq

from theory.drafts.refuting.constraints import Constraint
from theory.drafts.refuting.worlds import Cell, Trial, decimal
from theory.logic.kernel.enclosures import Real, exact

_SIMPLE = [
    exact(Fraction(text))
    for text in ("0", "1", "2", "-1", "1/2", "3", "-2", "1/4", "3/4", "4", "-1/2", "10", "1/10")
]


def move(trial: Trial, cell: Cell, aim: Constraint) -> None:
    """Draws the cell anew, nudges it, copies another into it, or solves for the aim."""
    random = trial.random
    value = trial.cells[cell]
    kind = random.random()
    if kind < 0.12 or not isinstance(value, fmpq):
        trial.cells[cell] = trial.draw(cell)
    elif kind < 0.22:
        trial.terms_left = 2000
        aim.mend(trial)
    elif trial.is_whole(cell):
        nearby = [value + 1, value - 1, value * 2, value * 10, value / 2, 2 * value - 1]
        moved = random.choice([*nearby, value * 11 / 10, value * 9 / 10])
        is_length = cell.owner in trial.setting.limits
        longest = min(300, trial.setting.longest) if is_length else 10**12
        trial.cells[cell] = fmpq(max(-longest, min(longest, moved.floor())))
    elif kind < 0.3:
        numbers = [other for other in trial.cells.values() if isinstance(other, fmpq)]
        trial.cells[cell] = random.choice(numbers) * random.choice([1, 1, -1])
    else:
        step = random.choice([-1, 1]) * 10 ** random.uniform(-3.5, 0.5)
        is_scaled = value and random.random() < 0.7
        size = float(value) * math.exp(step) if is_scaled else float(value) + step
        trial.cells[cell] = decimal(max(-1e12, min(1e12, size)) if abs(size) > 1e-15 else 0, 7)


def simpler_values(value: Any, is_whole: bool) -> Iterator[Real]:
    """Those that a reader would rather see than this one, the simplest first."""
    if not isinstance(value, fmpq):
        return
    rounded = [
        decimal(float(value) * (1 + nudge / 10 ** (digits - 1)), digits)
        for digits in range(1, 9)
        for nudge in (0, 0.4, -0.4)
    ]
    smaller = [fmpq((value / 2).floor()), fmpq((value * 3 / 4).floor())] if is_whole else []
    for candidate in dict.fromkeys([*_SIMPLE, *smaller, *rounded]):
        if candidate == value:
            return
        if not is_whole or (candidate.q == 1 and abs(candidate) <= 2 * abs(value) + 1):
            yield candidate
