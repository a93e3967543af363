"""Run as `python -m tests.benchmarks.kernel [APPLICATIONS [CORES]]`. Fails at a false theorem."""

import gc
import sys
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from itertools import count, islice

from tests.support.fuzzing import fuzz

SEEDS_PER_PROCESS = 60  # The kernel keeps every term, so a long run slows down.


def batch(number):
    gc.disable()
    seeds = range(number * SEEDS_PER_PROCESS, (number + 1) * SEEDS_PER_PROCESS)
    return [dict(fuzz(seed)) for seed in seeds]


if __name__ == "__main__":
    wanted = int(sys.argv[1]) if sys.argv[1:] else 1_000_000
    cores = int(sys.argv[2]) if sys.argv[2:] else 2
    totals = defaultdict(Counter)
    numbers = count()
    with ProcessPoolExecutor(cores, max_tasks_per_child=1) as pool:
        while (applied := totals["made"].total() + totals["refused"].total()) < wanted:
            print(f"{applied} applications", flush=True)
            for runs in pool.map(batch, islice(numbers, cores)):
                for kind, counts in (entry for run in runs for entry in run.items()):
                    totals[kind] += counts
    print(f"{'':20}", *(f"{kind:>10}" for kind in totals))
    for name in sorted(totals["made"] | totals["refused"]):
        print(f"{name:20}", *(f"{counts[name]:10}" for counts in totals.values()))
    print(f"{'all':20}", *(f"{counts.total():10}" for counts in totals.values()))
    print("No false theorem.")
