"""Run as `python -m tests.benchmarks.soundness [COUNT [FIRST_SEED [FAMILY...]]]`.

Exits with 1 if any verdict is wrong.
"""

import sys
from collections import Counter

from tests.support import generated_samples
from tests.support.documents import claim_verdicts
from tests.support.generated import EXTRA, FAMILIES, generate
from theory.drafts.verdict import VERDICTS

SECONDS_PER_STEP = 10
# These have few distinct steps, and each takes ten times as long as one of the others.
RARE = tuple(generated_samples.FAMILIES)
ROTATION = (*[name for name in (*FAMILIES, *EXTRA) if name not in RARE] * 10, *RARE)


def audit(seeds, seconds=SECONDS_PER_STEP, families=FAMILIES):
    """The count of each verdict by family, and the faults."""
    steps = [generate(seed, families) for seed in seeds]
    verdicts = claim_verdicts([(step.claim, step.assume) for step in steps], seconds)
    pairs = list(zip(steps, verdicts, strict=True))
    faults = [
        f"{step.assume} {step.claim}: {found}"
        for step, verdict in pairs
        if (found := step.fault(verdict))
    ]
    return Counter((step.family, verdict.verdict) for step, verdict in pairs), faults


def main(count="50000", first="0", *chosen):
    families = chosen or ROTATION
    seeds = range(int(first), int(first) + int(count))
    counts = Counter()
    wrong = 0
    for start in range(0, len(seeds), 1000):
        more, faults = audit(seeds[start : start + 1000], families=families)
        counts += more
        wrong += len(faults)
        print(*faults, f"{counts.total()} steps, {wrong} wrong", sep="\n", flush=True)
    for family in dict.fromkeys(families):
        seen = [f"{counts[family, name]} {name}" for name in VERDICTS if counts[family, name]]
        print(f"{family:10}", ", ".join(seen))
    return bool(wrong)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
