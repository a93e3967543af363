"""`check` on real papers: what it reads and decides, how it meets seeded slips, and how it scales.

python -m tests.benchmarks.documents FOLDER [--slips]

FOLDER holds a `sources.tsv` with the columns `file` and `role` (`body` or `macros`). A body is checked with the macro
files of its own folder.
"""

import csv
import json
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path

from tests.benchmarks.timing import sympy_import
from theory.drafts.deciding.checking import check_all
from theory.drafts.deciding.planning import plan
from theory.drafts.deciding.pool import decide_all
from theory.drafts.document.scanner import read_file

PROGRAM = [sys.executable, "-c", "from numeric.cli.main import main; main()", "check", "--json"]
# The largest resident size of the program and of its workers, in kilobytes.
PEAK = "import resource as r, subprocess, sys; subprocess.run(sys.argv[1:], stdout=-3); print(r.getrusage(-1).ru_maxrss)"
TURNED = {
    r"\le": r"\ge",
    r"\leq": r"\geq",
    r"\ge": r"\le",
    r"\geq": r"\leq",
    "<": ">",
    ">": "<",
    "=": "<",
}


def folders(root):
    found = defaultdict(lambda: defaultdict(list))
    with (root / "sources.tsv").open() as file:
        for row in csv.DictReader(file, delimiter="\t"):
            found[Path(row["file"]).parent][row["role"]].append(root / row["file"])
    return found.values()


def coverage(root):
    start, steps = time.perf_counter(), []
    for files in folders(root):
        macros = [part for path in files["macros"] for part in ("--macros", path)]
        steps += json.loads(
            subprocess.run([*PROGRAM, *files["body"], *macros], capture_output=True).stdout
        )["steps"]
    seconds, read = (
        time.perf_counter() - start,
        [step for step in steps if step["verdict"] != "unread"],
    )
    print(dict(Counter(step["verdict"] for step in steps)))
    print(
        f"{len(steps)} steps; {len(read)} read; {sum(not step['opaque'] for step in read)} with no opaque part"
    )
    print(f"{seconds:.0f} s, or {seconds / sympy_import():.0f} imports of SymPy (at most 200)")
    for step in steps:
        if step["verdict"] in ("proved", "conditional", "refuted", "vacuous"):
            print(
                f"  {Path(step['file']).name}:{step['line']} {step['verdict']} {'; '.join(step['conditions'])}"
            )


def scaling():
    """Each block has symbols of its own, so that nothing is found in a cache."""
    block = r"""\newcommand{\mLETTERS}{a_{K}} Let $b_{K} := K$, where $x > 0$. \[ c_{K} := \mLETTERS + b_{K} \]
    \begin{align} (c_{K} + x)^2 &= c_{K}^2 + 2 c_{K} x + x^2 \\ &\le 2 c_{K}^2 + 2 x^2 + K \end{align}
    """
    measured = []
    with tempfile.TemporaryDirectory() as folder:
        for count in (100, 1000):
            letters = ("".join(chr(97 + int(digit)) for digit in str(k)) for k in range(count))
            path = Path(folder, "long.tex")
            path.write_text(
                "".join(
                    block.replace("LETTERS", name).replace("K", str(k))
                    for k, name in enumerate(letters)
                )
            )
            start = time.perf_counter()
            peak = int(
                subprocess.run(
                    [sys.executable, "-c", PEAK, *PROGRAM, path], capture_output=True
                ).stdout
            )
            measured.append((time.perf_counter() - start, peak))
    (seconds, memory), (more_seconds, more_memory) = measured
    print(
        f"ten times as long: time × {more_seconds / seconds:.1f}, memory × {more_memory / memory:.1f} (at most 12)"
    )


def mutants(left, sign, right):
    """One of each kind: the direction, a constant, a sign and an exponent."""
    yield f"{left} {TURNED[sign]} {right}"
    yield (
        f"{left} {sign} \\frac{{1}}{{2}} \\left({right}\\right)"
        if ">" not in sign and "ge" not in sign
        else f"{left} {sign} 2 \\left({right}\\right)"
    )
    for pattern, change in (
        (r"(?<![_^={\d])(?<!_\{)[1-9](?!\d)", lambda found: str(int(found[0]) + 1)),
        (r"(?<![_^{])[-+](?![^{]*\}\s*[_^])", lambda found: "-+"[found[0] == "-"]),
        (r"(?<=\^)2|(?<=\^\{)2(?=\})", lambda _: "3"),
    ):
        if (changed := re.sub(pattern, change, right, count=1)) != right:
            yield f"{left} {sign} {changed}"


def slips(root):
    """A mutant that is proved is listed, since only a reader can say whether it is true."""
    open_jobs, closed_jobs = [], []
    for files in folders(root):
        for document in (read_file(path, files["macros"]) for path in files["body"]):
            for step, verdict in zip(
                plan(document).steps, check_all([document], 30).steps, strict=True
            ):
                if verdict.verdict in ("proved", "conditional"):
                    signs = [
                        token
                        for token in step.tokens
                        if token.span == step.span and token.text in TURNED
                    ]
                    at = len(
                        "".join(
                            token.text for token in step.tokens[: step.tokens.index(signs[0])]
                        ).replace(" ", "")
                    )
                    split = next(
                        k
                        for k in range(len(step.text))
                        if len(step.text[: k + 1].replace(" ", "")) > at
                    )
                    for text in mutants(
                        step.text[:split], signs[0].text, step.text[split + len(signs[0].text) :]
                    ):
                        open_jobs.append(step.task._replace(text=text))
                        closed_jobs.append(
                            step.task._replace(
                                text=text, assume=verdict.conditions, is_closed=True, doubt=""
                            )
                        )
    as_it_is, assumed = (
        [getattr(v, "verdict", "unread") for v in decide_all(jobs, 30)]
        for jobs in (open_jobs, closed_jobs)
    )
    pairs = [
        (one, other) for one, other in zip(as_it_is, assumed, strict=True) if other != "proved"
    ]
    print(f"{len(pairs)} mutants not proved under the original's conditions")
    print("  as they stand:", dict(Counter(one for one, _ in pairs)))
    print("  with % assume:", dict(Counter(other for _, other in pairs)))
    for job, one, other in zip(closed_jobs, as_it_is, assumed, strict=True):
        if other != "refuted" or one not in ("refuted", "open"):
            print(f"  {one}, {other}: {job.text}   given {'; '.join(job.assume)}")


if __name__ == "__main__":
    if "--slips" in sys.argv:
        slips(Path(sys.argv[1]))
    else:
        coverage(Path(sys.argv[1]))
        scaling()
