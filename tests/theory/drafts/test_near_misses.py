"""The edit that is offered for the last display of a passage, or that none is."""

import pytest

from tests.support.documents import displayed, document
from theory.drafts.deciding.decide import decide
from theory.drafts.deciding.edits import edited
from theory.drafts.rules.policy import Case, ruling_on

EXPANDED = r"\|w_{t+1} - u\|^2 = \|w_t - u\|^2 - 2\eta \langle g_t, w_t - u\rangle"
ALGORITHM = r"\begin{algorithm} Update $w_{t+1} \gets w_t - \eta g_t$. \end{algorithm}"


def judged(folder, text):
    claim = displayed(document(folder, text))[-1]
    case = Case(claim, claim.task, decide(claim.task))
    return case, ruling_on(case)


@pytest.mark.parametrize(
    ("text", "mended"),
    [
        (rf"{ALGORITHM} \section{{A}} We have \[ {EXPANDED} - \eta^2 \|g_t\|^2 \]", r"+\eta^2"),
        (r"\[ \|a\|_2 = \sum_{i=1}^n a_i^2 \]", r"\sqrt{\sum"),
        (r"\[ \inf_{t > 0} \exp(-t s + n t^2/8) = \exp(-s^2/n) \]", "-2s^2"),
        (r"\[ \langle v, z \rangle \le \frac{c}{2}\|v\|^2 + \frac{1}{4c}\|z\|^2 \]", "{2c}"),
        (r"\[ \Pr(X = n, Y > k) = \Pr(X = n) \Pr(Y < k \mid X = n) \]", r"(Y>k\mid"),
        (r"Let $a, b > 0$. \[ a^{n+1} b^{n+1} = (a b)^n \]", "{n+1}"),
        (r"\[ (1 - \epsilon)^m \le e^{-2 m \epsilon} \]", r"e^{-m\epsilon}"),
        (r"To show this, \[ R \le (a + b)^2 = a^2 - 2ab + b^2 \]", "+2ab"),
        (
            r"Define the loss as $\phi(z) = e^{-z}$. So \[ \phi(z) \ge \mathbf{1}(z \ge 0) \]",
            r"z\le0",
        ),
    ],
)
def test_the_edit(tmp_path, text, mended):
    case, ruling = judged(tmp_path, text)
    assert ruling.rule
    assert mended in edited(case.task.claim, case.outcome.edits[0]).text.replace(" ", "")


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        (rf"{ALGORITHM} \section{{A}} We have \[ {EXPANDED} + \eta^2 \|g_t\|^2 \]", "conditional"),
        (rf"{ALGORITHM} \section{{A}} Now we use \[ w_{{t+1}} = w_t - 2 \eta g_t \]", "open"),
        (r"Thus \[ \frac{x^\top L x}{x^\top x} = \frac{n/2}{n/2} \]", "open"),
        (r"Let $a_1 \le \cdots \le a_n$. Then \[ -a_n \le \cdots \le -a_1 \]", "open"),
        (r"\[ P(X = x | Y = y) = P(X = x, t(X) = t(x) | Y = y) \]", "proved"),
        (r"Let $x > 0$. Then \[ 2^{\log x - s} = x 2^{-s} \]", "open"),
        (r"Let $n \ge 2$. Then \[ \log n \ge 1 \]", "open"),
        (r"The base of logarithms in $\log x$ is $2$. So \[ \log 8 = 3 \]", "proved"),
        (r"So \[ P[\{6\}] = \frac{1}{6} \]", "open"),
        (r"So \[ B^{-1} B = I \]", "open"),
        (r"Let $\alpha \in [0, 1]$. Then \[ \mathbb{P}(\phi = 1) \le \alpha \]", "open"),
        (r"Let $x > 0$. We set $x^{k+1} = \arg\min_z f(z)$. Then \[ x^k x^k = x^{2k} \]", "open"),
        (r"Here \[ |A| = 1 \]", "open"),
        (r"By two lemmas, \[ 2LR + 4nLR + \frac{1}{2} LR - s \le 6nLR - s \]", "open"),
        (r"Put $f(x) := x^3$. \begin{lemma} Let $f \colon (a, b) \to \mathbb{R}$ be continuous."
         r"\end{lemma} \begin{proof} Let $x < y$. Then \[ f(x) \le f(y) \] \end{proof}", "open"),
        (r"As $f_0$ is zero, \[ |f_0(z)| + |g(z)| \le |g(z)| \]", "open"),
        (r"If both have one value, \[ \frac{g(S(x)) h(x)}{g(S(y)) h(y)} = \frac{h(x)}{h(y)} \]",
         "open"),
        (r"Let $\epsilon > 0$. As in Chernoff's bound,"
         r"\[ \Pr(B \ge \frac{1}{1 - \epsilon}) \le \Pr(B \ge 1 + \epsilon) \]", "open"),
        (r"\[ \Pr(X = n, Y > k) = \Pr(X = n) \Pr(Y > k \mid X = n) \]", "conditional"),
        (r"It has the law \[ \Pr[Y = +1] = \Pr[Y = -1] \]", "open"),
        (r"Since $\psi$ is bounded, \[ c \cdot 4 \sqrt{n} x^2 \le c \sqrt{n} x^2 \]", "open"),
        (r"Let $p, q > 0$. \[ q^{n+1} = p^{0} q^{n+1-0} \]", "proved"),
        (r"Let $r_t := t^2$. Then \[ r_3 + 1 = 10 \]", "proved"),
        (r"Let $\delta \in (0, 1/e)$. Then \[ \ln(1/\delta) \ge 1 \]", "proved"),
        (r"\[ -\min_{w \in W} f(w) + g(w_t) = g(w_t) - \min_{w \in W} f(w) \]", "proved"),
        (r"\[ \mathbb{E} e^{\sum_{i=1}^n \sigma_i} = \prod_{i=1}^n \mathbb{E} e^{\sigma_i} \]",
         "conditional"),
        (r"\[ \mathbb{E} |X - X' + Y| = \mathbb{E} |X' - X + Y| \]", "open"),
        (r"Let $\mathbb{P}(a \le x \le b) = \epsilon$. \[ \mathbb{P}(c < x \le b) \le \epsilon \]",
         "open"),
        (
            r"Take $Z = 2$. \section{A} \begin{lemma} Let $Z > 0$. \end{lemma}"
            r"\begin{proof} \[ Z^2 + 1 = 5 \] \end{proof}",
            "open",
        ),
    ],
)  # fmt: skip
def test_a_step_with_no_finding(tmp_path, text, verdict):
    ruling = judged(tmp_path, text)[1]
    assert (ruling.verdict, ruling.rule) == (verdict, "")
