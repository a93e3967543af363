"""Which facts reach a step, and how sure they are."""

import pytest

from tests.support.rules import document_of
from theory.drafts.context.walker import paper_of

STEP = r"\[ x^3 \ge x \]"
PAPER = r"""\section{Bounds} Let $n \ge 1$.
\begin{lemma}\label{one} Let $x > 0$. Then \[ x + n > 1 . \] \end{lemma}
\begin{proof} PROOF \end{proof}
\begin{lemma} For $x, c > 0$, \[ \log(c x) \le c x + f(n) . \] \end{lemma}
\begin{proof} We have \[ f(x) \le x^k + c . \] \end{proof}
Then \[ c \le n f(x + 1) . \] By \eqref{inner},
\[ x + n \ge c . \]
"""


def facts(text):
    """Those of the last step, with a question mark on each that is doubtful."""
    premises = paper_of(document_of(text)).claims[-1].task.premises
    return {p.formula.key + "?" * (p.origin == "doubtful") for p in premises}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"Let $x \ge 1$. Then", {r"x \ge 1"}),
        (r"Let $x$ be a positive integer. Then", {r"x \in \mathbb{N}"}),
        (r"Let $0 < y, x < 1$. Then", {"0 < x < 1"}),
        (r"For $x \ge 1$ it is easy. Now", {r"x \ge 1?"}),
        (r"Suppose $x \ge 1$ or $x = 0$. Then", {r"x \ge 1?", "x = 0?"}),
        (r"Let $x \ge 1$. For every real $x$,", {r"x \in \mathbb{R}"}),
        (r"\begin{lemma} Let $x \ge 1$. All is well. \end{lemma}", set()),
        (r"\begin{lemma} Let $x \ge 1$. All is well. \end{lemma} \begin{proof}", {r"x \ge 1"}),
        (r"\textbf{Lemma 1.} Let $x \ge 1$. \par \textit{Proof.} Now", {r"x \ge 1"}),
        (r"\begin{proof} Let $x \ge 1$. \end{proof}", set()),
        (r"\section{A} Let $x \ge 1$. \section{B}", set()),
        (r"\section{A} Let $x \ge 1$. \begin{lemma}", {r"x \ge 1?"}),
        (r"\section{A} Throughout, $x \ge 1$. \begin{lemma}", {r"x \ge 1"}),
        (r"\begin{assumption}\label{a} $x \ge 1$. \end{assumption} \begin{lemma}", {r"x \ge 1?"}),
        (
            r"\begin{assumption}\label{a} $x \ge 1$. \end{assumption} \begin{lemma} Under \ref{a},",
            {r"x \ge 1"},
        ),
    ],
)
def test_the_facts_that_reach_a_step(text, expected):
    assert facts(f"{text} {STEP}") == expected


def test_words_after_a_display_belong_to_it():
    assert facts(rf"Then {STEP} where (a) uses our assumption that $x \ge 1$.") >= {r"x \ge 1"}


def test_an_edit_in_one_proof_changes_no_task_outside_it_but_those_that_cite_it():
    def tasks(proof):
        claims = paper_of(document_of(PAPER.replace("PROOF", proof))).claims
        return {claim.span.line: claim.task for claim in claims if claim.span.line != 3}

    before = tasks(r"Clearly \[ x + n \ge 1 \label{inner} \]")
    after = tasks(
        r"Logarithms are to base 2. Let $c$ be a matrix, $f > 0$, $n \ge 5$ and $x^k$ the iterate."
        r" Put \[ f := 3 \] Then \[ x + n \ge 2 \label{inner} \]"
    )
    assert sorted(before) == [2, 4, 5, 6, 7]
    assert [line for line in before if before[line] != after[line]] == [7]
