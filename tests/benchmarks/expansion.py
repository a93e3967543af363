"""The CPU time to lex and expand a draft, as a multiple of importing SymPy.

Usage: python -m tests.benchmarks.expansion DRAFT.tex...
Each draft is repeated to 100 kB and to 1 MB.
"""

import subprocess
import sys
import time
from pathlib import Path
from statistics import median

from theory.drafts.latex.modes import events, with_macros
from theory.drafts.latex.sources import Sources

IMPORT = "import time; t = time.process_time(); import sympy; print(time.process_time() - t)"


def ratio(text):
    importing = float(subprocess.check_output([sys.executable, "-c", IMPORT]))
    path = Path("draft.tex")
    start = time.process_time()
    found = list(events(with_macros(Sources({path: text}), []), path))
    seconds = time.process_time() - start
    assert found[-1].span.end > 0.9 * len(text), "the draft was not read to its end"
    return seconds / importing


if __name__ == "__main__":
    for name in sys.argv[1:]:
        draft = Sources().load(Path(name)).text.replace(r"\end{document}", "")
        for size in (100_000, 1_000_000):
            repeated = (draft * (size // len(draft) + 1))[:size]
            print(f"{name}, {size:,} bytes: {median(ratio(repeated) for _ in range(5)):.2f}")
