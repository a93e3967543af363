"""The ranking SVM: the least ½‖w‖² + C Σ max(0, 1 − ⟨w, x − x'⟩)², over all pairs (x, x').

With the scores in order, each positive's active pairs are a suffix of the negatives. So the
objective and its derivatives come from running sums, in O(n log n + n d²) time.
"""

import numpy as np
from scipy.optimize import minimize

from numeric.arrays import Floats, Indices

_MOST_STEPS = 60
_MOST_HALVINGS = 40
_TOLERANCE = 1e-12
_WIDEST_HESSIAN = 300


def _suffix_sums(values: Floats) -> Floats:
    """Entry j adds up the entries from j on, and the last is 0."""
    sums = np.zeros((len(values) + 1, *values.shape[1:]))
    np.cumsum(values[::-1], axis=0, out=sums[-2::-1])
    return sums


class _Objective:
    """At one value of the weights."""

    def __init__(self, ones: Floats, others: Floats, C: float, weights: Floats) -> None:
        self._ones, self._others, self._C, self.weights = ones, others, C, weights
        a, b = ones @ weights - 1, others @ weights  # A pair's slack is b − a.
        self._a_order, self._b_order = a.argsort(), b.argsort()
        a, b = a[self._a_order], b[self._b_order]
        self._first = b.searchsorted(a, "right")
        self._a_pairs, self._b_pairs = len(b) - self._first, a.searchsorted(b, "left")
        # The total slack of each point's pairs.
        a_slack = _suffix_sums(b)[self._first] - self._a_pairs * a
        b_slack = self._b_pairs * b - np.concatenate(([0], a.cumsum()))[self._b_pairs]
        self.value = float(weights @ weights / 2 + C * (b_slack @ b - a_slack @ a))
        pull = _unsorted(b_slack, self._b_order) @ others - _unsorted(a_slack, self._a_order) @ ones
        self.gradient = weights + 2 * C * pull

    def hessian(self) -> Floats:
        ones, others = (
            self._ones.take(self._a_order, axis=0),
            self._others.take(self._b_order, axis=0),
        )
        cross = ones.T @ _suffix_sums(others).take(self._first, axis=0)
        spread = (
            (ones.T * self._a_pairs) @ ones + (others.T * self._b_pairs) @ others - cross - cross.T
        )
        # The slight excess on the diagonal outweighs rounding, which could make it singular for
        # equal columns.
        return np.asarray(
            2 * self._C * spread + np.diag(1 + 1e-11 * self._C * abs(spread.diagonal()))
        )


def _unsorted(values: Floats, order: Indices) -> Floats:
    result = np.empty_like(values)
    result[order] = values
    return result


def ranking_svm(ones: Floats, others: Floats, C: float, start: Floats | None = None) -> Floats:
    """The weights, by Newton's method. The rows should be measured from a point among them."""
    here = _Objective(ones, others, C, np.zeros(ones.shape[1]) if start is None else start)
    if ones.shape[1] > _WIDEST_HESSIAN:
        return _without_hessian(ones, others, C, here.weights)
    for _ in range(_MOST_STEPS):
        step = -np.linalg.solve(here.hessian(), here.gradient)
        promised = -float(step @ here.gradient)
        if not promised > _TOLERANCE * here.value:
            break
        for length in 0.5 ** np.arange(_MOST_HALVINGS):
            there = _Objective(ones, others, C, here.weights + length * step)
            if there.value < here.value - 1e-4 * length * promised:
                break
        else:
            break
        here = there
    return here.weights


def _without_hessian(ones: Floats, others: Floats, C: float, start: Floats) -> Floats:
    pairs = C * len(ones) * len(others)
    units = 1 / np.sqrt(
        1 / pairs + ones.var(axis=0) + others.var(axis=0)
    )  # In which the curvatures are alike.

    def scaled(point: Floats) -> tuple[float, Floats]:
        here = _Objective(ones, others, C, point * units)
        return here.value / pairs, here.gradient * units / pairs

    found = minimize(
        scaled, start / units, jac=True, method="L-BFGS-B", options={"maxiter": 200, "gtol": 1e-8}
    )
    return np.asarray(found.x * units)
