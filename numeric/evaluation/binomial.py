"""The binomial tail mean. It takes arrays, so a simulation gets all its bounds at once."""

from typing import Any

import numpy as np


def tail_mean(m: Any, p: Any, delta: Any) -> Any:
    """The mean of the lowest δ-fraction of Bin(m, p)/m.

    Its definition is a maximum over k, which the δ-quantile attains. Any other k gives less, and so
    a larger bound.
    """
    from scipy.special import ndtri

    z, mean = ndtri(delta), m * p
    # Cornish and Fisher's expansion nearly always hits the quantile.
    guess = np.ceil(mean + z * np.sqrt(mean * (1 - p)) + (z * z - 1) * (1 - 2 * p) / 6 - 0.5)
    k = np.array(np.minimum(np.maximum(guess, 0), m))
    before = _at_most(k - 1, m, p)
    if (missed := (delta <= before) | (_at_most(k, m, p) < delta)).any():
        k[missed] = _quantile(m, np.asarray(p)[missed], delta)
        before = _at_most(k - 1, m, p)
    shortfall = k * before - mean * _at_most(k - 2, m - 1, p)
    return (k - shortfall / delta) / m


def _quantile(m: Any, p: Any, delta: Any) -> Any:
    below, k = np.full_like(p, -1), np.full_like(p, m)
    for _ in range(int(m + 1).bit_length()):
        middle = np.ceil((below + k) / 2)
        reached = _at_most(middle, m, p) >= delta
        below, k = np.where(reached, below, middle), np.where(reached, middle, k)
    return k


def _at_most(k: Any, m: Any, p: Any) -> Any:
    """P(Bin(m, p) ≤ k)."""
    from scipy.special import betainc

    return np.where((0 <= k) & (k < m), betainc(m - k, k + 1, 1 - p), k >= m)
