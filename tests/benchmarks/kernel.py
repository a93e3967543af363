"""Run as `python -m tests.benchmarks.kernel [THEOREMS [FIRST_SEED]]`. Fails at a false theorem."""

import math
import sys
import time
from collections import Counter, defaultdict

from tests.support.fuzzing import THEOREMS_PER_SEED, fuzz

if __name__ == "__main__":
    wanted = int(sys.argv[1]) if sys.argv[1:] else 1_000_000
    first = int(sys.argv[2]) if sys.argv[2:] else 0
    totals = defaultdict(Counter)
    for seed in range(first, first + math.ceil(wanted / THEOREMS_PER_SEED)):
        for kind, counts in fuzz(seed).items():
            totals[kind] += counts
        if totals["made"].total() % 50_000 == 0:
            print(f"{totals['made'].total()} theorems", flush=True)
    print(f"{'':20}", *(f"{kind:>10}" for kind in totals))
    for name in sorted(totals["made"] | totals["refused"]):
        print(f"{name:20}", *(f"{counts[name]:10}" for counts in totals.values()))
    print(f"{'all':20}", *(f"{counts.total():10}" for counts in totals.values()))
    print(f"No false theorem, in {time.process_time():.0f} s of CPU time.")
