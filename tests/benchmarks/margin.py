"""`margin_bound` against a bare AUC. Run as `python -m tests.benchmarks.margin`."""

import time
import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
from sklearn.metrics import roc_auc_score

from numeric import margin_bound

ROWS, FEATURES = 1_000_000, 20


def sample(rows):
    random = np.random.default_rng(0)
    X, w = random.normal(size=(rows, FEATURES)), np.full(FEATURES, FEATURES**-0.5)
    return X, (X @ w + random.normal(size=rows) > 0).astype(int), w


def least_seconds(*calls, runs=7):
    """Taking turns, so that a busy spell slows them all."""

    def once(call):
        start = time.perf_counter()
        call()
        return time.perf_counter() - start

    return np.min([[once(call) for call in calls] for _ in range(runs)], axis=0)


def peak_bytes(call):
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def main():
    X, y, w = sample(ROWS)

    def bound(table=X, labels=y, radius=1):
        return margin_bound(table, labels, weights=w, radius=radius)

    assert abs(bound().auc - roc_auc_score(y, X @ w)) < 1e-9
    tenth = ROWS // 10
    bare, fixed, chosen, small = least_seconds(
        lambda: roc_auc_score(y, X @ w),
        bound,
        lambda: bound(radius=None),
        lambda: bound(X[:tenth], y[:tenth]),
    )
    print(f"{ROWS:,} rows of {FEATURES} features; roc_auc_score takes {bare:.3f} s")
    print(f"margin_bound: {fixed:.3f} s, {bare / fixed:.1f} times as fast (target: 2.5)")
    print(f"with no radius: {chosen:.3f} s, {bare / chosen:.1f} times as fast")
    print(f"ten times the rows take {fixed / small:.1f} times the time (target: at most 15)")
    for name, convert in {
        "NumPy": np.asarray,
        "float32": np.float32,
        "pandas": pd.DataFrame,
        "polars": pl.DataFrame,
    }.items():
        table = convert(X)
        peak, (seconds,) = (
            peak_bytes(lambda table=table: bound(table)),
            least_seconds(lambda table=table: bound(table), runs=3),
        )
        print(f"{name}: {peak / ROWS:.0f} bytes a row (target: at most 64), {seconds:.3f} s")


if __name__ == "__main__":
    main()
