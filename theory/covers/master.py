"""The linear program over the sets found so far: HiGHS solves it, and FLINT makes that exact."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import highspy
import numpy as np
from flint import fmpz_mat

from theory.covers.graph import Flags
from theory.covers.pricing import Floats
from theory.covers.solution import Dual, OutOfTime, Search

_OPTIONS = {
    "output_flag": False,
    "presolve": "off",
    "simplex_strategy": 4,  # Primal: new columns leave the basis feasible.
    "simplex_scale_strategy": 0,
    "primal_feasibility_tolerance": 1e-9,
    "dual_feasibility_tolerance": 1e-9,
}


class Master:
    """Minimise the sum of the weights of the sets, so that each vertex gets at least 1."""

    def __init__(self, order: int) -> None:
        self.sets: Flags = np.zeros((0, order), bool)
        self._highs = highspy.Highs()
        for option, value in _OPTIONS.items():
            self._highs.setOptionValue(option, value)
        self._highs.addRows(
            order, np.ones(order), np.full(order, np.inf), 0, np.zeros(order, np.int32), [], []
        )

    def add(self, sets: Flags) -> None:
        sets = np.array(list({members.tobytes(): members for members in sets}.values()))
        count, (owners, members) = len(sets), sets.nonzero()
        costs, starts = np.ones(count), np.searchsorted(owners, np.arange(count))
        self._highs.addCols(
            count,
            costs,
            0 * costs,
            np.inf * costs,
            len(members),
            starts,
            members,
            np.ones(len(members)),
        )
        self.sets = np.vstack([self.sets, sets])

    def prune(self, prices: Floats) -> None:
        """Drop the lightest sets once there are many. Those of the basis weigh 1, and stay."""
        count, order = self.sets.shape
        if count > 3 * order + 100:
            weights = self.sets @ prices
            light = np.flatnonzero(weights < min(1 - 1e-6, np.sort(weights)[-2 * order]))
            self._highs.deleteCols(len(light), light)
            self.sets = np.delete(self.sets, light, axis=0)

    def solve(self, search: Search) -> tuple[Floats, Floats]:
        """The weight of each set and the price of each vertex."""
        search.tick()
        self._highs.setOptionValue("time_limit", self._highs.getRunTime() + search.remaining)
        self._highs.run()
        if self._highs.getModelStatus() not in (
            highspy.HighsModelStatus.kOptimal,
            highspy.HighsModelStatus.kTimeLimit,
        ):
            self._highs.clearSolver()  # A basis that has gone bad numerically.
            self._highs.run()
        if self._highs.getModelStatus() == highspy.HighsModelStatus.kTimeLimit:
            raise OutOfTime
        solution = self._highs.getSolution()
        return np.maximum(solution.col_value, 0), np.maximum(solution.row_dual, 0)

    def basis(self) -> "Basis":
        # HiGHS numbers the surplus of row i as -1 - i.
        basic, order = self._highs.getBasicVariables()[1].tolist(), self.sets.shape[1]
        return Basis(self.sets, [order + j if j >= 0 else -1 - j for j in basic])


@dataclass(frozen=True)
class Vertex:
    """An exact optimum over the sets at hand."""

    classes: list[tuple[Fraction, list[int]]]
    dual: Dual
    """Feasible for those sets, and perhaps not for others."""


class Basis:
    """A simplex basis in exact arithmetic.

    The variables are a surplus for each vertex, and then the sets.
    """

    def __init__(self, sets: Flags, basic: list[int]) -> None:
        self._order, self._basic = sets.shape[1], basic
        self._columns = np.vstack([-np.eye(self._order, dtype=np.int8), sets])

    def add(self, sets: Flags) -> None:
        self._columns = np.vstack([self._columns, sets])

    def optimum(self, search: Search) -> Vertex:
        """The criss-cross method, which ends from any basis.

        One from HiGHS seldom needs a pivot.
        """
        while True:
            rows = fmpz_mat(self._columns[self._basic].tolist())
            weights, scale = _solved(rows.transpose(), [1] * self._order)
            prices, one = _solved(rows, [int(j >= self._order) for j in self._basic])
            totals = self._products(prices)
            negative = [j for j, weight in zip(self._basic, weights, strict=True) if weight < 0]
            gainful = [
                j for j, total in enumerate(totals) if total > (one if j >= self._order else 0)
            ]
            if not negative and not gainful:
                used = [
                    (j, weight)
                    for j, weight in zip(self._basic, weights, strict=True)
                    if j >= self._order
                ]
                classes = [
                    (Fraction(w, scale), np.flatnonzero(self._columns[j]).tolist())
                    for j, w in used
                    if w
                ]
                return Vertex(
                    classes, Dual({v: price for v, price in enumerate(prices) if price}, one)
                )
            search.tick()
            if (first := min(negative + gainful)) in negative:
                row, _ = _solved(rows, [int(j == first) for j in self._basic])
                leaving, entering = (
                    first,
                    next(j for j, entry in enumerate(self._products(row)) if entry < 0),
                )
            else:
                column, _ = _solved(rows.transpose(), self._columns[first].tolist())
                leaving, entering = (
                    min(j for j, entry in zip(self._basic, column, strict=True) if entry > 0),
                    first,
                )
            self._basic[self._basic.index(leaving)] = entering

    def _products(self, vector: list[int]) -> list[int]:
        sets = self._columns[self._order :]
        totals = [sum(map(vector.__getitem__, members.nonzero()[0].tolist())) for members in sets]
        return [-entry for entry in vector] + totals


def _solved(matrix: Any, right: list[int]) -> tuple[list[int], int]:
    """Numerators and their positive denominator."""
    numerators, denominator = matrix.solve(fmpz_mat(len(right), 1, right)).numer_denom()
    return list(map(int, numerators.entries())), int(denominator)
