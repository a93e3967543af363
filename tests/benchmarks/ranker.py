"""The ranking SVM against LinearSVC on explicit pairs.

Run as `python -m tests.benchmarks.ranker`.
"""

import numpy as np
from sklearn.svm import LinearSVC

from numeric import fit_ranker
from numeric.training.svm import ranking_svm
from tests.benchmarks.margin import FEATURES, ROWS, least_seconds, sample

SIDE, C = 1000, 1e-3


def main():
    X, y, _ = sample(ROWS)
    ones, others = X[y == 1][:SIDE], X[y == 0][:SIDE]
    pairs = (ones[:, None] - others).reshape(-1, FEATURES)
    signs = np.resize(
        [1.0, -1.0], len(pairs)
    )  # LinearSVC needs two classes; the objective is the same.
    signed = pairs * signs[:, None]

    def objective(w):
        return w @ w / 2 + C * (np.maximum(1 - pairs @ w, 0) ** 2).sum()

    model = LinearSVC(C=C, fit_intercept=False)
    (theirs,) = least_seconds(
        lambda: model.fit(signed, signs), runs=2
    )  # Forming the pairs is not counted.
    (ours,) = least_seconds(lambda: ranking_svm(ones, others, C))
    reached, target = objective(ranking_svm(ones, others, C)), objective(model.coef_[0])
    print(
        f"{SIDE:,} × {SIDE:,} pairs: objective {reached:.9f} in {ours:.4f} s; "
        f"LinearSVC {target:.9f} in {theirs:.2f} s"
    )
    assert reached <= target * (1 + 1e-12)
    print(f"{theirs / ours:.0f} times as fast (target: 200)")
    both, labels = np.vstack((ones, others)), np.arange(2 * SIDE) < SIDE
    whole, large = least_seconds(lambda: fit_ranker(both, labels), lambda: fit_ranker(X, y), runs=2)
    print(
        f"fit_ranker, with its search and certificate: {whole:.3f} s; "
        f"on {ROWS:,} rows {large:.2f} s"
    )


if __name__ == "__main__":
    main()
