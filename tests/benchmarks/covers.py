"""Exact χ on DIMACS graphs, and the time against two peers:
`python -m tests.benchmarks.covers FOLDER`.

FOLDER holds the .col files and values.tsv. Times are CPU seconds. The solver's include reading the
file, and the peers' do not. `--peers PYTHON` names an interpreter with networkx, SciPy and
passagemath-graphs, -polyhedra, -glpk, -modules and -cliquer.
"""

import argparse
import csv
import subprocess
import sys
import time
from fractions import Fraction
from pathlib import Path

import numeric

PATIENCE = 20
TARGETS = {"networkx": 20, "sage": 100}
# What each peer finished within its 20 seconds. --survey tries all the graphs again, which takes an
# hour.
FINISHED = {
    "networkx": "myciel3 myciel4 myciel5 myciel6 queen5_5 queen6_6 queen7_7 queen8_8 "
    "queen9_9 queen8_12 queen10_10 "
    "DSJC125.5 DSJC125.9 DSJC250.9 1-FullIns_3 1-FullIns_4 2-FullIns_3 1-Insertions_4 "
    "2-Insertions_3 3-Insertions_3 "
    "miles1000 r125.1c r125.5",
    "sage": "myciel3 myciel4 myciel5 queen5_5 queen6_6 1-FullIns_3 r125.1 r125.1c",
}


def timed(function, *arguments, **options):
    start = time.process_time()
    return function(*arguments, **options), time.process_time() - start


def peer_seconds(python, peer, path, chi):
    """None if it does not finish."""
    command = [python, Path(__file__).with_name("cover_peers.py"), peer, path]
    try:
        run = subprocess.run(
            command, capture_output=True, text=True, timeout=3 * PATIENCE, check=True
        )
    except subprocess.TimeoutExpired:
        return None
    except subprocess.CalledProcessError as error:
        if "ModuleNotFoundError" in error.stderr:
            sys.exit(f"{python} lacks {peer}: {error.stderr.splitlines()[-1]}")
        return None
    value, seconds = map(float, run.stdout.split())
    assert abs(value - chi) < 1e-6, (peer, path, value)
    return seconds if seconds <= PATIENCE else None


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--peers", metavar="PYTHON")
    parser.add_argument("--survey", action="store_true")
    options = parser.parse_args()
    with (options.folder / "values.tsv").open() as table:
        values = {
            row["graph"]: Fraction(row["chi"]) for row in csv.DictReader(table, delimiter="\t")
        }

    numeric.cover(
        structure="multipartite:2,2,3", certificate=True
    )  # Imports are timed on neither side.
    ours, theirs, right = {}, {peer: {} for peer in TARGETS}, 0
    print(
        f"{'graph':16}{'exact':>6}{'solver':>9}{'checker':>9}", *(f"{peer:>9}" for peer in TARGETS)
    )
    for name, chi in values.items():
        path = options.folder / f"{name}.col"
        result, ours[name] = timed(numeric.cover, path)
        verified, checking = timed(
            numeric.verify_cover, numeric.cover(path, certificate=True), path
        )
        right += (
            exact := result.chi == verified.chi == chi and result.optimal and verified.optimal
        )
        for peer in TARGETS if options.peers else ():
            if options.survey or name in FINISHED[peer].split():
                if (seconds := peer_seconds(options.peers, peer, path, chi)) is not None:
                    theirs[peer][name] = seconds
        cells = (
            f"{theirs[peer][name]:9.3f}" if name in theirs[peer] else f"{'-':>9}"
            for peer in TARGETS
        )
        print(
            f"{name:16}{'yes' if exact else 'NO':>6}{ours[name]:9.3f}{checking:9.3f}",
            *cells,
            flush=True,
        )

    print(
        f"exact χ with a verified certificate: {right} of {len(values)}; "
        f"solver {sum(ours.values()):.1f} s in all"
    )
    for peer, times in theirs.items():
        if times:
            total, own = sum(times.values()), sum(ours[name] for name in times)
            print(
                f"{peer}: {len(times)} graphs, {total:.1f} s against {own:.3f} s: "
                f"{total / own:.0f} times as fast (target: at least {TARGETS[peer]})"
            )
    sys.exit(right < len(values))


if __name__ == "__main__":
    main()
