"""χ from the inputs that each example uses.

The dependency graph is built only for what nothing simpler settles.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from numeric.covers.multigraphs import matchings, with_stars
from numeric.covers.solver import solve
from theory.bounds.structures import covers
from theory.covers.graph import MOST_EDGES, MOST_VERTICES, Graph, Integers
from theory.covers.solution import (
    Dual,
    Layout,
    Search,
    Share,
    Solution,
    first_free,
    joined,
    laid_out,
    stronger,
)

_MOST_BITS = 4 * 10**9  # Colours times inputs, for a first-fit colouring.


def solve_columns(uses: Integers, search: Search, known: Dual | None = None) -> Solution:
    """Each row of `uses` holds the distinct inputs of one example."""
    width, uses = uses.shape[1], _renumbered(_without_nested(uses))
    sizes = np.bincount(uses.ravel())
    star = Dual.uniform(np.flatnonzero((uses == sizes.argmax()).any(axis=1)).tolist())
    if uses.shape[1] == 1:
        return Solution(
            star.value, star, "clusters", lambda: _put_back({}, uses.tolist(), range(len(uses)))
        )
    if uses.shape[1] == 2:
        found = matchings(uses, search)
        if isinstance(found := with_stars(found, uses) if width > 2 else found, Solution):
            return found
        star = found
    dual = stronger(star, known)
    # An example with fewer neighbours than the lower bound always finds room.
    core, rounds = np.arange(len(uses)), list[Integers]()
    while len(core) and search.remaining:
        fits = (sizes[uses[core]] - 1).sum(axis=1) < int(dual.value)
        if fits.sum() <= len(core) // 100:
            break
        rounds.append(core[fits])
        sizes -= np.bincount(uses[core[fits]].ravel(), minlength=len(sizes))
        core = core[~fits]
    if not rounds:
        return solve_supports(uses.tolist(), search, dual)
    inner = Solution(0, dual, "colouring", dict)
    if len(core):
        # The bound holds for the whole, so it is passed on by its value, and restored below.
        floor = Dual({0: dual.value.numerator}, dual.value.denominator)
        inner = solve_columns(uses[core], search, floor).renamed(core.tolist())
    dual = stronger(dual, inner.dual)

    def layout() -> Layout:
        return _put_back(inner.layout(), uses.tolist(), np.concatenate(rounds[::-1]).tolist())

    return Solution(max(inner.weight, dual.value), dual, inner.method, layout)


def solve_supports(supports: Sequence[Sequence[int]], search: Search, known: Dual) -> Solution:
    """The inputs are numbered from 0."""
    sizes = np.bincount([p for support in supports for p in support])
    others: list[int] = (sizes - 1).tolist()
    crowding = [sum(map(others.__getitem__, support)) for support in supports]
    order = np.argsort(crowding, kind="stable")[::-1].tolist()
    best = Solution(max(crowding) + 1, known, "colouring", lambda: _put_back({}, supports, order))
    if not best.optimal and search.remaining and int(sizes.max()) * len(sizes) <= _MOST_BITS:
        colouring = covers.first_fit([tuple(supports[example]) for example in order])
        ordered = ((weight, map(order.__getitem__, members)) for weight, members in colouring)
        layout = laid_out(ordered) if search.listing else {}
        best = replace(best, weight=len(colouring), layout=lambda: layout)
    if best.weight <= known.value or not search.remaining:
        return best
    if len(supports) > MOST_VERTICES or sum(crowding) > 2 * MOST_EDGES:
        search.settle(
            "these dependencies have no closed form, "
            f"so their graph may have at most {MOST_VERTICES:,} examples and "
            f"{MOST_EDGES:,} edges; it has {len(supports):,} and up to {sum(crowding) // 2:,}"
        )
        return best
    found = solve(Graph.from_supports(supports), search, known)
    return found if found.weight <= best.weight else replace(best, dual=found.dual)


def _renumbered(uses: Integers) -> Integers:
    return (np.cumsum(np.bincount(uses.ravel()) > 0) - 1)[uses]


def _without_nested(uses: Integers) -> Integers:
    """A column adds nothing if rows that agree in it agree in another, as visit and patient."""
    kept, sizes = list(range(uses.shape[1])), np.bincount(uses.ravel())
    for column, own in enumerate(uses.T):
        if (
            np.bincount(own, minlength=len(sizes))[own] == sizes[own]
        ).all():  # No other column has these inputs.
            example = np.empty(len(sizes), np.intp)
            example[own] = np.arange(len(own))
            if any(
                (uses[example[own], other] == uses[:, other]).all()
                for other in kept
                if other != column
            ):
                kept.remove(column)
    return uses[:, kept]


def _put_back(layout: Layout, supports: Sequence[Sequence[int]], order: Sequence[int]) -> Layout:
    """Give each of these examples the earliest share that is free at all of its inputs."""
    taken = defaultdict[int, Share](list)
    for example, share in layout.items():
        for p in supports[example]:
            taken[p] += share
    for example in order:
        layout[example] = share = first_free(span for p in supports[example] for span in taken[p])
        for p in supports[example]:
            taken[p] = joined(taken[p] + share)
    return layout
