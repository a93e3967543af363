"""Checks real drafts, as they are and with slips put in at random.

Run as `python -m tests.benchmarks.documents LIST [--slips N] [--seed K]`. LIST is a table with
tabs, whose first column is a file and whose second its macro files, parted by commas.
"""

import argparse
import random
import time
from collections import Counter
from pathlib import Path

from theory import DEFAULT_TIMEOUT
from theory.drafts.context.walker import paper_of
from theory.drafts.deciding.pool import outcomes_of
from theory.drafts.document.loading import read_project
from theory.drafts.judging import Judge
from theory.drafts.report.terminal import finding_lines
from theory.drafts.rules.catalogue import notation_findings
from theory.drafts.tasks import Task

# What a token may be mistyped as. These know nothing of the edits that the checker tries.
MISTYPED = {"+": "-", "-": "+", "2": "4", "1": "2", "4": "2", r"\sqrt": "", r"\sum": r"\prod"}
MISTYPED |= {r"\le": r"\ge", r"\leq": r"\geq", r"\ge": r"\le", r"\geq": r"\leq"}
MISTYPED |= {r"\min": r"\max", r"\max": r"\min", "i": "j", "n": "m"}


def drafts(listing):
    for row in listing.read_text("utf-8").splitlines()[1:]:
        file, macros = row.split("\t")[:2]
        yield listing.parent / file, [listing.parent / name for name in macros.split(",") if name]


def read(path, macros, text=None):
    """The file's document, with the macros of its root, and with this text if one is given."""
    return read_project(path, macros, overlays={path.resolve(): text} if text else None)[0]


def judged(document, is_wanted=lambda claim: True):
    """The verdicts and the findings of the wanted steps."""
    judge = Judge(paper_of(document))
    claims = [c for c in judge.paper.claims if is_wanted(c) and isinstance(c.task, Task)]
    outcomes = dict(outcomes_of({claim.task for claim in claims}, DEFAULT_TIMEOUT))
    for claim in claims:
        judge.note(claim, outcomes[claim.task])
    verdicts = [verdict for claim, verdict in judge.verdicts() if is_wanted(claim)]
    return verdicts, list(filter(None, map(judge.finding, claims)))


def as_they_are(listed):
    counts = Counter()
    for path, macros in listed:
        verdicts, findings = judged(read(path, macros))
        counts.update(verdict.verdict for verdict in verdicts if not verdict.inline)
        counts.update(finding.severity for finding in findings)
        counts["lines"] += path.read_bytes().count(b"\n")
        for finding in findings:
            print(*finding_lines(finding), sep="\n", flush=True)
    return counts


def places(path, macros):
    """For each later link of a displayed chain, the tokens in it that can be mistyped."""
    for claim in paper_of(read(path, macros)).claims:
        is_derived = not claim.math.is_inline and claim.link[1] > 0 and claim.span.file == str(path)
        tokens = [t for t in claim.formula.tokens if t.span.start >= claim.span.start]
        own = [t for t in tokens if t.text in MISTYPED and t.span.text == t.text]
        if is_derived and own:
            yield path, macros, claim.math.span, own


def findings_in(path, macros, text, start):
    """Those in the display that starts here."""
    document = read(path, macros, text)
    maths = [m for m in document.maths if m.span.file == str(path) and m.span.start == start]
    findings = judged(document, lambda claim: claim.math in maths)[1]
    notation = [f for f in notation_findings(document) if any(m.span.holds(f.span) for m in maths)]
    return [*findings, *notation]


def with_slips(listed, count, seed):
    chance = random.Random(seed)
    counts = Counter()
    every = [place for path, macros in listed for place in places(path, macros)]
    for path, macros, display, tokens in chance.sample(every, count):
        token = chance.choice(tokens)
        text = display.source.text
        slipped = text[: token.span.start] + MISTYPED[token.text] + text[token.span.end :]
        after = findings_in(path, macros, slipped, display.start)
        is_found = after and len(after) > len(findings_in(path, macros, text, display.start))
        counts.update(slips=1, found=bool(is_found))
        counts["with a fix"] += bool(is_found) and any(finding.fixes for finding in after)
        print("found " if is_found else "missed", token.span, token.text, flush=True)
    return counts


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("list", type=Path)
    parser.add_argument("--slips", type=int)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    listed = list(drafts(options.list))
    start = time.perf_counter()
    slips = options.slips
    print(dict(with_slips(listed, slips, options.seed) if slips else as_they_are(listed)))
    print(f"{time.perf_counter() - start:.0f} s")
