"""χ of a user × item table, against the time that polars takes to read it:
`python -m tests.benchmarks.cover_table`.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl

import numeric

ROWS = 1_000_000
# Linux: the peak is that of this program alone, where ru_maxrss would include its parent's.
PEAK = (
    "import sys, numeric; numeric.cover(sys.argv[1], dependent_by='user,item'); "
    "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
)


def write(path, rows, text=False):
    """Returns χ. The popularity of items has a heavy tail."""
    generator = np.random.default_rng(0)
    user, item = (
        generator.integers(rows // 10, size=rows),
        (generator.random(rows) ** 3 * rows // 50).astype(int),
    )
    table = pl.DataFrame(
        {"user": user, "item": item, "rating": generator.integers(1, 6, size=rows)}
    )
    if text:
        table = table.with_columns(user=pl.format("U{}", "user"), item=pl.format("item-{}", "item"))
    table.write_csv(path)
    return max(np.bincount(user).max(), np.bincount(item).max())


def fastest(function):
    """Elapsed and CPU seconds."""
    runs = []
    for _ in range(9):
        start = time.perf_counter(), time.process_time()
        function()
        runs.append((time.perf_counter() - start[0], time.process_time() - start[1]))
    return np.min(runs, axis=0)


def main():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "ratings.csv")
        for text in (False, True):
            chi = write(path, ROWS, text)
            assert numeric.cover(path, dependent_by="user,item").chi == chi
            reading = fastest(lambda: pl.read_csv(path))
            covering = fastest(lambda: numeric.cover(path, dependent_by="user,item"))
            elapsed, cpu = covering / reading
            print(
                f"{'text' if text else 'integer'} ids: "
                f"χ = {chi} in {covering[0]:.3f} s, polars {reading[0]:.3f} s: "
                f"{elapsed:.1f} times, and {cpu:.1f} in CPU time (target: at most 10)"
            )
        peaks = {}
        for rows in (100, ROWS, 2 * ROWS, 4 * ROWS) if sys.platform == "linux" else ():
            write(path, rows)
            peaks[rows] = 1024 * int(subprocess.check_output([sys.executable, "-c", PEAK, path]))
            if rows >= ROWS:
                print(
                    f"{rows:,} rows: {(peaks[rows] - peaks[100]) / rows:.0f} bytes a row (target: "
                    "no growth)"
                )


if __name__ == "__main__":
    main()
