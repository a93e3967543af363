"""How fast a draft is checked again, in imports of SymPy. It needs Linux.

python -m tests.benchmarks.editing corpus FOLDER         each folder in it, twice
python -m tests.benchmarks.editing edit DRAFT.tex OLD NEW   after this change to a step
python -m tests.benchmarks.editing server DRAFT.tex      from an edit of its first 50 kB to findings
python -m tests.benchmarks.editing thesis [LINES] [--quick]   against a tenth of the lines

Each time is given on the clock and in CPU time, which a busy machine changes less.
"""

import asyncio
import csv
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from statistics import median
from typing import NamedTuple

from lsprotocol import types
from pygls.lsp.client import LanguageClient

from theory.files import decoded

PROGRAM = [sys.executable, "-c", "from numeric.cli.main import main; main()"]
SECTION = r"""\section{Part K}
Let $n \ge K$ be an integer, and $\eta > 0$.

\begin{lemma}\label{lemma:K}
Let $x > 0$, and put $c_{K} := x + K$. Then
\[ c_{K}^2 \le 2 x^2 + 2 \cdot K^2 . \]
\end{lemma}
\begin{proof}
We expand the square:
\begin{align}
(x + K)^2 &= x^2 + 2 \cdot K x + K^2 \\
&\le 2 x^2 + 2 \cdot K^2 .
\end{align}
This is the claim.
\end{proof}

The bound of Lemma~\ref{lemma:K} is applied to $\sum_{i=1}^n a_i$,
where each $a_i$ is a loss
and $\eta$ is the step size.

"""


class Cost(NamedTuple):
    clock: float
    cpu: float
    megabytes: float = 0  # Of the program and its workers together, at their peak.

    def times(self, unit):
        return f"{self.clock / unit.clock:.2f} on the clock, {self.cpu / unit.cpu:.2f} in CPU time"


def typical(costs):
    return Cost(*map(median, zip(*costs, strict=True)))


def resident(pid):
    """The megabytes of a process and of its children."""
    with suppress(OSError):
        pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
        lists = Path(f"/proc/{pid}/task").glob("*/children")
        children = [child for path in lists for child in path.read_text().split()]
        return pages * resource.getpagesize() / 1e6 + sum(map(resident, children))
    return 0


def run(*command, folder=None):
    """Its cost, and its output."""
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        process = subprocess.Popen(command, stdout=output, stderr=subprocess.DEVNULL, cwd=folder)
        peak = 0
        while process.poll() is None:
            peak = max(peak, resident(process.pid))
            time.sleep(0.01 + min(0.2, (time.perf_counter() - start) / 100))
        assert process.returncode in (0, 1), command
        cpu = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
        output.seek(0)
        return Cost(time.perf_counter() - start, cpu, peak), output.read()


def check(*arguments):
    # On a busy machine the time for a step could run out, and that outcome is not kept.
    return run(*PROGRAM, "check", "--json", "--timeout", "600", *arguments)


def sympy_import():
    unit = typical([run(sys.executable, "-c", "import sympy")[0] for _ in range(3)])
    print(f"an import of SymPy: {unit.clock:.2f} s on the clock, {unit.cpu:.2f} s of CPU time")
    return unit


def corpus(scratch, folder):
    """`sources.tsv` gives each `file` its `role`: a body, or macros for those beside it."""
    unit = sympy_import()
    commands = {}
    with Path(folder, "sources.tsv").open() as table:
        for row in csv.DictReader(table, delimiter="\t"):
            file = Path(folder, row["file"])
            words = {"body": [file], "macros": ["--macros", file]}.get(row["role"], [])
            commands.setdefault(file.parent, []).extend(words)
    outputs = []
    for title in ("first", "again"):
        costs, printed = zip(*(check(*words) for words in commands.values()), strict=True)
        clocks, cpus, peaks = zip(*costs, strict=True)
        print(f"{title}: {Cost(sum(clocks), sum(cpus)).times(unit)}; {max(peaks):.0f} MB")
        outputs.append(printed)
    print("the same JSON" if outputs[0] == outputs[1] else "THE JSON DIFFERS")


def edit(scratch, draft, old, new):
    unit = sympy_import()
    text = decoded(Path(draft).read_bytes(), draft)
    assert old in text
    path = scratch / "draft.tex"
    path.write_text(text, encoding="utf-8")
    print("first:", check(path)[0].times(unit))
    print("unchanged:", check(path)[0].times(unit))
    path.write_text(text.replace(old, new, 1), encoding="utf-8")
    print("after the edit:", check(path)[0].times(unit))
    if shutil.which("pdflatex"):
        command = ["pdflatex", "-interaction=batchmode", "-no-shell-escape", path.name]
        print("pdflatex:", run(*command, folder=scratch)[0].times(unit))


def server(scratch, draft):
    unit = sympy_import()
    text = decoded(Path(draft).read_bytes(), draft)[:50_000].rpartition("\n\n")[0]
    costs = asyncio.run(edits_in_server(scratch / "draft.tex", text))
    print(f"opening {len(text):,} characters: {costs[0].times(unit)}")
    print("an edit while typing:", typical(costs[1:6]).times(unit))
    print("an edit while steps are being checked:", typical(costs[6:]).times(unit))


async def edits_in_server(path, text):
    """Each edit puts a slip on another line, and the finding there ends the wait."""
    client = LanguageClient("benchmark", "1")
    published = asyncio.Queue()
    client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda p: published.put_nowait(p))
    await client.start_io(*PROGRAM, "server")
    await client.initialize_async(types.InitializeParams(types.ClientCapabilities()))
    (pid,) = Path(f"/proc/self/task/{os.getpid()}/children").read_text().split()

    def now():
        ticks = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
        return Cost(time.perf_counter(), sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK"))

    costs = []
    for number in range(9):
        await asyncio.sleep(1 if number > 5 else 0)
        edited = "\n" * number + f"\\[ y := (a + {number} . \\]\n" + text
        start = now()
        if number:
            name = types.VersionedTextDocumentIdentifier(number, path.as_uri())
            changes = [types.TextDocumentContentChangeWholeDocument(edited)]
            client.text_document_did_change(types.DidChangeTextDocumentParams(name, changes))
        else:
            item = types.TextDocumentItem(path.as_uri(), "latex", 0, edited)
            client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        while all(d.range.start.line != number for d in (await published.get()).diagnostics):
            pass
        costs.append(Cost(now().clock - start.clock, now().cpu - start.cpu))
    await client.shutdown_async(None)
    client.exit(None)
    await client.stop()
    return costs


def thesis(scratch, lines="10000", *flags):
    """Each section has numbers of its own, so that no two steps are the same task."""
    costs = []
    for length in (int(lines) // 10, int(lines)):
        numbers = range(2, 2 + length // SECTION.count("\n"))
        path = scratch / "thesis.tex"
        path.write_text("".join(SECTION.replace("K", str(number)) for number in numbers))
        costs.append(check(path, "--no-cache", *flags)[0])
        print(f"{length:,} lines: {costs[-1].cpu:.1f} s of CPU time, {costs[-1].megabytes:.0f} MB")
    short, long = costs
    print(f"time × {long.times(short)}; memory × {long.megabytes / short.megabytes:.2f}")


if __name__ == "__main__":
    benchmarks = {one.__name__: one for one in (corpus, edit, server, thesis)}
    if not sys.argv[1:] or sys.argv[1] not in benchmarks:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_CACHE_HOME"] = folder
        benchmarks[sys.argv[1]](Path(folder), *sys.argv[2:])
