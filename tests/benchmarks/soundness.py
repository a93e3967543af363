"""Run as `python -m tests.benchmarks.soundness [COUNT [FIRST_SEED]]`.

Exits with 1 if any verdict is wrong.
"""

import sys
from collections import Counter

from tests.support.documents import claim_verdicts
from tests.support.generated import FAMILIES, fault, generate
from theory.drafts.verdict import VERDICTS

SECONDS_PER_STEP = 2


def audit(seeds, seconds=SECONDS_PER_STEP):
    """The count of each verdict by family, and the faults."""
    steps = [generate(seed) for seed in seeds]
    verdicts = claim_verdicts([(step.claim, step.assume) for step in steps], seconds)
    pairs = list(zip(steps, verdicts, strict=True))
    faults = [
        f"{step.assume} {step.claim}: {found}"
        for step, verdict in pairs
        if (found := fault(step, verdict))
    ]
    return Counter((step.family, verdict.verdict) for step, verdict in pairs), faults


if __name__ == "__main__":
    count, first = (*map(int, sys.argv[1:]), *(20_000, 0)[len(sys.argv) - 1 :])
    counts, wrong = Counter(), 0
    for start in range(first, first + count, 1000):
        more, faults = audit(range(start, min(start + 1000, first + count)))
        counts, wrong = counts + more, wrong + len(faults)
        print(*faults, f"{counts.total()} steps, {wrong} wrong", sep="\n", flush=True)
    for family in FAMILIES:
        print(
            f"{family:10}",
            ", ".join(
                f"{counts[family, name]} {name}" for name in VERDICTS if counts[family, name]
            ),
        )
    sys.exit(bool(wrong))
