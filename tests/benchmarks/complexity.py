"""Monte Carlo complexity against a loop over draws and classes.

Run as `python -m tests.benchmarks.complexity`.
"""

import numpy as np

from numeric import complexity
from tests.benchmarks.margin import least_seconds, sample

SIDE, DRAWS = 1000, 200


def by_a_loop(differences):
    """The estimate and its standard error.

    Each class's differences are ready-made, at no charge.
    """
    random = np.random.default_rng(1)
    totals = [
        sum(
            np.linalg.norm((2.0 * random.integers(2, size=SIDE) - 1) @ vectors)
            for vectors in differences
        )
        for _ in range(DRAWS)
    ]
    return 2 / SIDE**2 * np.mean(totals), 2 / SIDE**2 * np.std(totals, ddof=1) / DRAWS**0.5


def main():
    X, y, _ = sample(10 * SIDE)
    ones, others = X[y == 1][:SIDE], X[y == 0][:SIDE]
    differences = [ones - np.roll(others, -shift, axis=0) for shift in range(SIDE)]
    both, labels, found = np.vstack((ones, others)), np.arange(2 * SIDE) < SIDE, []
    (slow,) = least_seconds(lambda: found.append(by_a_loop(differences)), runs=2)
    (fast,) = least_seconds(
        lambda: found.append(complexity(both, labels, radius=1, draws=DRAWS)), runs=5
    )
    (theirs, their_error), ours = found[0], found[-1]
    assert ours.classes_drawn is None
    assert abs(ours.complexity - theirs) < 4 * (their_error + ours.standard_error)
    print(f"{SIDE:,} × {SIDE:,} pairs, {DRAWS} draws for each of {ours.classes:,} classes")
    print(f"a loop:     {theirs:.6f} ± {their_error:.1e} in {slow:.2f} s")
    print(f"complexity: {ours.complexity:.6f} ± {ours.standard_error:.1e} in {fast:.3f} s")
    print(f"{slow / fast:.1f} times as fast (target: 20)")


if __name__ == "__main__":
    main()
