"""Column generation.

Floating point finds the sets and the basis; only exact arithmetic decides a bound.
"""

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import islice

import numpy as np

from theory.covers.checker import heavier_sets
from theory.covers.graph import Flags, Graph
from theory.covers.master import Master, Vertex
from theory.covers.pricing import Floats, all_maximal, completed, tabu_search
from theory.covers.solution import (
    Dual,
    Exact,
    OutOfTime,
    Search,
    Solution,
    classes,
    laid_out,
    stronger,
)

_TOLERANCE = 1e-8
_SMALL, _FEW = (
    400,
    16,
)  # Up to so many vertices, and sets for each, listing all sets is quicker than pricing.
_WALKERS = 64
_STEPS = (12, 24)  # Of each tabu search, tried in turn before the exact search.
_SMOOTHING = 0.7  # Prices swing from round to round, and their running mean finds sets that last.
_GRID = 10**6  # The denominator of a cover or a dual that a timeout leaves unfinished.


def generate_columns(graph: Graph, start: Solution, enough: Exact, search: Search) -> Solution:
    """Improve a colouring until it is optimal, weighs at most `enough`, or time runs out."""
    run = _Run(graph, start, enough)
    try:
        run.optimise(search.portion(0.8))
    except OutOfTime:
        run.round_cover()
        with suppress(OutOfTime):
            run.prove_what_time_allows(search)
    return run.best


class _Run:
    def __init__(self, graph: Graph, start: Solution, enough: Exact) -> None:
        self.graph, self.adjacent, self.random = (
            graph,
            graph.matrix.toarray(),
            np.random.default_rng(0),
        )
        self.best = replace(start, dual=stronger(start.dual, self._clique()))
        self.enough = max(enough, self.best.dual.value)
        self.centre = np.zeros(len(graph))
        self.latest: tuple[Flags, Floats] | None = None
        self.effort = 0  # The branches of the longest exact search so far.

    def optimise(self, search: Search) -> None:
        if self.best.weight <= self.enough:
            return
        master, previous = Master(len(self.graph)), np.inf
        everything = (
            all_maximal(self.adjacent, _FEW * len(self.graph))
            if len(self.graph) <= _SMALL
            else None
        )
        master.add(self._first_sets() if everything is None else everything)
        while True:
            weights, prices = master.solve(search)
            self.latest, value = (master.sets, weights), weights.sum()
            self.centre = (
                _SMOOTHING * self.centre + (1 - _SMOOTHING) * prices
                if self.centre.any()
                else prices
            )
            search.report(float(self.enough), value)
            settled = everything is not None or value < self.enough + _TOLERANCE
            found = () if settled else self._heuristic(master.sets, prices, search)
            if not len(found) and not len(found := self._exact(master, prices, search)):
                return
            if value < previous - _TOLERANCE:  # Pruning on a plateau could cycle.
                master.prune(prices)
            master.add(np.asarray(found))
            previous = value

    def _first_sets(self) -> Flags:
        colouring = self._rows([members for _, members in classes(self.best.layout())])
        singles = np.eye(len(self.graph), dtype=bool)[
            self.random.permutation(len(self.graph))[:256]
        ]
        return self._maximal(np.vstack([colouring, singles]))

    def _heuristic(self, sets: Flags, prices: Floats, search: Search) -> Flags:
        # The costlier the exact search has been, the longer it is worth putting off.
        longer = [40] * min(30, self.effort // 1000)
        for attempt, steps in enumerate([*_STEPS, *longer]):
            search.tick()
            starts = sets[
                np.argsort(1e-6 * self.random.random(len(sets)) - sets @ prices)[:_WALKERS]
            ]
            kicks = self.random.integers(len(prices), size=(attempt % 4, len(starts)))
            found = tabu_search(
                self.adjacent, prices if attempt else self.centre, starts, steps, kicks
            )
            if len(found := found[found @ prices > 1 + _TOLERANCE]):
                break
        return found

    def _exact(self, master: Master, prices: Floats, search: Search) -> Flags:
        """Sets for HiGHS to go on with, or none when the work is done."""
        basis = master.basis()
        while True:
            vertex = basis.optimum(search)
            self._keep(vertex)
            if self.best.weight <= self.enough:
                return master.sets[:0]
            if not len(found := self._heavier(vertex.dual, search)):
                self.best = replace(self.best, dual=vertex.dual)
                return found
            found = self._maximal(found, prices)
            if (found @ prices > 1 + _TOLERANCE).any():
                return found
            basis.add(found)  # These gain too little for floating point to see.

    def _heavier(self, dual: Dual, search: Search) -> Flags:
        """Independent sets on which the dual exceeds 1. If there are none, it is a lower bound."""
        priced, found, branches, patience = list(dual.numerators), [], 0, np.inf

        def tick() -> None:
            nonlocal branches
            search.tick()
            if (branches := branches + 1) > patience:
                raise _Enough

        edges = np.argwhere(np.triu(self.adjacent[np.ix_(priced, priced)])).tolist()
        with suppress(_Enough):
            for heavy in islice(
                heavier_sets(list(dual.numerators.values()), edges, dual.denominator, tick), 200
            ):
                found.append([priced[place] for place in heavy])
                patience = min(patience, 2 * branches + 2000)
        self.effort = max(self.effort, branches)
        return self._rows(found)

    def _keep(self, vertex: Vertex) -> None:
        if vertex.dual.value <= self.best.weight:
            self.best = Solution(
                vertex.dual.value,
                self.best.dual,
                "column generation",
                lambda: laid_out(vertex.classes),
            )

    def round_cover(self) -> None:
        """An exact cover from the last floating-point one: round up, and top up what is short."""
        if self.latest is None:
            return
        sets, weights = self.latest
        units = np.ceil(weights * _GRID - 1e-3).astype(np.int64)
        for v in np.flatnonzero(units @ sets < _GRID):
            units[(sets[:, v] * (units + 1)).argmax()] += max(0, _GRID - units @ sets[:, v])
        cover = [
            (Fraction(int(units[j]), _GRID), np.flatnonzero(sets[j]).tolist())
            for j in np.flatnonzero(units)
        ]
        if (weight := Fraction(int(units.sum()), _GRID)) < self.best.weight:
            self.best = Solution(
                weight, self.best.dual, "column generation", lambda: laid_out(cover)
            )

    def prove_what_time_allows(self, search: Search) -> None:
        """Any prices, scaled down, are a dual solution: the further, the quicker the proof."""
        numerators = {
            v: units
            for v, price in enumerate(self.centre.tolist())
            if (units := int(price * _GRID))
        }
        total, low, high = sum(numerators.values()), float(self.enough), float(self.best.weight)
        while numerators and high - low > 1e-3 * high:
            aim = low + (high - low) / 3
            dual = Dual(numerators, int(total / aim))
            if len(self._heavier(dual, search)):
                high = aim
            else:
                self.best, low = replace(self.best, dual=stronger(self.best.dual, dual)), aim
                search.report(low, float(self.best.weight))

    def _clique(self) -> Dual:
        order, degrees = len(self.graph), self.graph.degrees
        apart = ~self.adjacent & ~np.eye(order, dtype=bool)
        starts = np.eye(order, dtype=bool)[
            np.argsort(-degrees, kind="stable")[np.arange(128) % order]
        ]
        cliques = completed(apart, starts, degrees * self.random.uniform(0.8, 1, starts.shape))
        return Dual.uniform(np.flatnonzero(cliques[cliques.sum(axis=1).argmax()]).tolist())

    def _maximal(self, sets: Flags, prices: Floats | float = 0.0) -> Flags:
        return completed(self.adjacent, sets, prices + self.random.uniform(1e-9, 1e-6, sets.shape))

    def _rows(self, sets: list[list[int]] | list[tuple[int, ...]]) -> Flags:
        rows = np.zeros((len(sets), len(self.graph)), bool)
        for row, members in zip(rows, sets, strict=True):
            row[list(members)] = True
        return rows


class _Enough(Exception):
    """The exact search has sets to show, and more would cost too much."""
