"""`auc_bound` against scikit-learn's bare AUC: python -m tests.benchmarks.holdout [--cpu]

With --cpu the clock is this thread's CPU time, which other load on the machine disturbs less.
"""

import sys
import time

import numpy as np
from scipy.special import expit
from sklearn.metrics import roc_auc_score

import numeric

ROWS, FEATURES = 1_000_000, 20
CLOCK = time.thread_time if "--cpu" in sys.argv else time.perf_counter


def best(function, *arguments, runs=7):
    def once():
        start = CLOCK()
        function(*arguments)
        return CLOCK() - start

    return min(once() for _ in range(runs))


def sample(rows, share=0.5):
    """A linear score of normal features is normal, so the features themselves are not needed."""
    random = np.random.default_rng(0)
    labels = (random.random(rows) < share).astype(int)
    return labels, FEATURES**0.5 * (random.normal(size=rows) + labels)


def main():
    labels, scores = sample(ROWS)
    cases = {
        "linear scores": (labels, scores),
        "1% positives": sample(ROWS, 0.01),
        "probabilities": (labels, expit(scores / 2)),
        "float32": (labels, scores.astype(np.float32)),
        "many ties": (labels, scores.round(1)),
        "log-normal": (labels, np.exp(scores / 2)),
    }
    print(
        f"{ROWS:,} rows      auc_bound  roc_auc_score  ratio (target: "
        "at least 10, for linear scores)"
    )
    for name, data in cases.items():
        assert abs(numeric.auc_bound(*data).auc - roc_auc_score(*data)) < 1e-12
        ours, theirs = best(numeric.auc_bound, *data), best(roc_auc_score, *data, runs=3)
        print(f"{name:18}{1000 * ours:8.1f} ms{1000 * theirs:12.1f} ms{theirs / ours:7.1f}")
    times = {
        rows: best(numeric.auc_bound, *sample(rows), runs=5)
        for rows in (ROWS // 10, ROWS, 10 * ROWS)
    }
    for rows in (ROWS, 10 * ROWS):
        print(
            f"{rows // 10:,} to {rows:,} rows: "
            f"{times[rows] / times[rows // 10]:.1f} times as long (target: ≤ 15)"
        )


if __name__ == "__main__":
    main()
