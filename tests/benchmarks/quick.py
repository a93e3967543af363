"""How long `fracbound check --quick` takes, start-up and all rules included.

python -m tests.benchmarks.quick [FILE [--macros FILE]...]

Without a file it writes a draft of 100 kB, and one of 1 MB, in which few formulas repeat. Times are
CPU times, the least of several runs, with compiled modules cached as they are once installed.
"""

import os
import random
import resource
import string
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.timing import FRACBOUND

MOST_IMPORTS = 3  # For 100 kB, in imports of SymPy.
MOST_GROWTH = 12  # For ten times the text.
SECTION = string.Template(
    r"""
\section{The method with step size $$$eta$$}
Throughout this section $$$f$$ is a convex function on a closed set $$\mathcal{$K}$$, and we write
$$$x^\star$$ for one of its minimisers. The method starts from a point $$${x}_1 \in \mathbb{R}^d$$
that does not depend on the data. In each round it sees one gradient, takes a step against it, and
projects back on the set. The analysis is the usual one, but we give it in full, because the next
section changes only one of its lines and the reader may want to compare the two arguments.

\begin{lemma}\label{lemma$number}
Let $$$eta > 0$$, and suppose that $$\|${g}_$t\| \le $G$$ for all $$$t \le $T$$. Then
\begin{equation}\label{bound$number}
  \sum_{$t=1}^$T \langle ${g}_$t, ${x}_$t - $x^\star \rangle
  \le \frac{$D^2}{2 $eta} + \frac{$eta $G^2 $T}{2} .
\end{equation}
\end{lemma}
\begin{proof}
A projection on a convex set brings no two points further apart. Expanding the square, we find
\begin{align*}
  \|${x}_{$t+1} - $x^\star\|^2 &\le \|${x}_$t - $eta ${g}_$t - $x^\star\|^2 \\
  &= \|${x}_$t - $x^\star\|^2 - 2 $eta \langle ${g}_$t, ${x}_$t - $x^\star \rangle
     + $eta^2 \|${g}_$t\|^2 .
\end{align*}
When this is summed over all rounds, the distances cancel in pairs. The first is at most $$$D^2$$,
and the last is not negative, so that it may be dropped. Dividing by $$2 $eta$$ gives the claim.
\end{proof}

The bound \eqref{bound$number} holds for every sequence of gradients, and so in particular for a
random one. It is then natural to ask how far the average strays from its mean. For a level
$$\delta \in (0, 1)$$, an inequality for martingales with bounded steps shows that
\[ \Pr\Big( \sum_{$t=1}^$T Z_$t \ge $G $D \sqrt{8 $T \ln(1/\delta)} \Big) \le \delta , \]
where $$Z_$t = \langle \nabla $f(${x}_$t) - ${g}_$t, ${x}_$t - $x^\star \rangle$$. We have made no
attempt to find the best constant, since it plays no part in what follows. What matters is that the
dimension does not enter, and that the cost of the noise is of the same order as the regret itself.
"""
)
LETTERS = {"f": "fhF", "x": "xwuvy", "g": "gpq", "t": "tskij", "T": "TNnm", "G": "GLM", "D": "DRB"}


def draft(size):
    choose = random.Random(0).choice
    text = ""
    while len(text) < size:
        letters = {name: choose(options) for name, options in LETTERS.items()}
        eta = choose([r"\eta", r"\gamma", r"\alpha", r"\lambda"])
        text += SECTION.substitute(letters, eta=eta, K=choose("KXW"), number=len(text))
    return text


def cpu_seconds(command, cache, runs):
    environment = {**os.environ, "PYTHONPYCACHEPREFIX": cache, "PYTHONDONTWRITEBYTECODE": ""}

    def once():
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        run = subprocess.run(command, capture_output=True, env=environment, text=True)
        if run.returncode not in (0, 1) or "Traceback" in run.stderr:
            sys.exit(run.stderr)
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before

    return min(once() for _ in range(runs))


def main(arguments):
    with tempfile.TemporaryDirectory() as folder:
        sympy = cpu_seconds([sys.executable, "-c", "import sympy"], folder, runs=6)
        print(f"import sympy: {sympy:.2f} s")

        def measured(name, words, runs):
            seconds = cpu_seconds([FRACBOUND, "check", "--quick", *words], folder, runs)
            print(f"{name}: {seconds:.2f} s, {seconds / sympy:.1f} imports")
            return seconds

        if arguments:
            measured(arguments[0], arguments, runs=6)
            return True
        times = []
        for size, runs in ((0, 4), (100_000, 5), (1_000_000, 2)):
            path = Path(folder, "draft.tex")
            path.write_text(draft(size), encoding="utf-8")
            times.append(measured(f"{size // 1000} kB", [path], runs))
    _, small, large = times
    print(f"ten times the text takes {large / small:.1f} times as long")
    return small <= MOST_IMPORTS * sympy and large <= MOST_GROWTH * small


if __name__ == "__main__":
    sys.exit(0 if main(sys.argv[1:]) else "a target is missed")
