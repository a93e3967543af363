"""Finds independent sets for the linear program.

Each row of an array is one set, and all rows move at once.
"""

import numpy as np
from numpy.typing import NDArray

from theory.covers.graph import Flags

Floats = NDArray[np.float64]
_NEVER = 9.0  # More than any move can gain.


def completed(adjacent: Flags, sets: Flags, priorities: Floats) -> Flags:
    """Add to each set its free vertex of highest priority, until it is maximal.

    Priorities are positive.
    """
    sets, rows = sets.copy(), np.arange(len(sets))
    free = ~sets & (sets.astype(np.float32) @ adjacent.astype(np.float32) == 0)
    while free.any():
        best = (free * priorities).argmax(axis=1)
        sets[rows, best] |= free[rows, best]
        free &= ~adjacent[best]
        free[rows, best] = False
    return sets


def all_maximal(adjacent: Flags, most: int) -> Flags | None:
    """Every maximal independent set, unless some size has more than `most` sets to try.

    Bron and Kerbosch's search, a level at a time. Each set branches on a free vertex and its
    neighbours.
    """
    order = len(adjacent)
    closed = adjacent | np.eye(order, dtype=bool)
    sets, found = np.zeros((1, order), bool), []
    free, allowed = ~sets, ~sets
    while len(sets):
        found.append(sets[~free.any(axis=1)])
        choices = allowed.astype(np.float32) @ closed.astype(np.float32)
        branches = allowed & closed[np.where(free, choices, np.inf).argmin(axis=1)]
        parents, added = branches.nonzero()
        if len(parents) > most:
            return None
        tried = branches[parents] & (np.arange(order) < added[:, None])
        sets, free, allowed = (
            sets[parents],
            free[parents] & ~closed[added],
            allowed[parents] & ~closed[added] & ~tried,
        )
        sets[np.arange(len(sets)), added] = True
    return np.vstack(found)


def tabu_search(
    adjacent: Flags, prices: Floats, sets: Flags, steps: int, kicks: NDArray[np.int64]
) -> Flags:
    """The heaviest set on a walk from each start.

    A step adds a vertex and drops its neighbours, which then wait.

    The first steps add the vertices in `kicks`, a row a step, and the others add the best.
    """
    prices = (
        prices + 1e-11
    )  # A vertex without a price is still worth adding, for the rounds to come.
    losses = adjacent * prices[:, None]
    np.fill_diagonal(losses, _NEVER)
    sets, rows = sets.copy(), np.arange(len(sets))
    best, heaviest, barred_until = sets.copy(), np.zeros(len(sets)), np.zeros(sets.shape, np.int16)
    for step in range(1, steps + 1):
        if step <= len(kicks):
            added = kicks[step - 1]
        else:
            gains = prices - sets @ losses
            gains[barred_until >= step] = -_NEVER
            added = gains.argmax(axis=1)
        dropped = sets & adjacent[added]
        sets ^= dropped
        sets[rows, added] = True
        barred_until[dropped] = step + 3 + step % 5
        weights = sets @ prices
        better = weights > heaviest
        best[better], heaviest[better] = sets[better], weights[better]
    return best
