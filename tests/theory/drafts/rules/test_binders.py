"""The rules about sums, integrals, quantifiers and parameters."""

import pytest

from tests.support.rules import findings_in, with_fix

# For each rule: a text, what is marked in it, and part of the text after the fix.
SLIPS = {
    "unused-index": [
        (r"$\sum_{j=1}^n (x_i - c)^2$", "j", r"\sum_{i=1}"),
        (r"\[ \prod_{k \in S} (1 - p_j) \]", "k", r"\prod_{j \in S}"),
        (r"\[ \sup_{g \in \mathcal{F}} |L(f) - \hat L(f)| \]", "g", r"\sup_{f \in"),
        (
            r"\[ \sup_{g \in \mathcal{F}} \frac1n \sum_{i=1}^n \sigma_i f(x_i) \]",
            "g",
            r"\sup_{f \in",
        ),
        (r"\[ \operatorname*{arg\,min}_{w \in W} F(\theta) \]", "w", r"_{\theta \in W}"),
        (r"\[ \int_0^1 \sqrt{\ln N(\epsilon)} \, \mathrm{d}u \]", "u", r"\mathrm{d}\epsilon"),
        (r"\[ \int_0^\infty e^{-t^2} dx \]", "x", "dt"),
        (r"\[ \mathbb{E}_{x \sim D} [\ell(h, z)] \] for a hypothesis $h$.", "x", r"_{z \sim"),
        (r"\[ \lim_{k \to \infty} (1 + 1/n)^n \]", "k", r"\lim_{n"),
        (r"\[ \max_{1 \le j \le K} \mu_a \]", "j", r"1 \le a \le"),
        (r"\[ \sum_{i=1}^n \sum_{j=1}^n a_i a_k \]", "j", r"\sum_{k=1}"),
        (r"\[ \frac1n \sum_{i=1}^n X_n \]", "i", None),
        (r"$\{ h(x_1) : f \in H \}$", "f", r": h \in H"),
        (r"$(B_t)_{s \ge 0}$", "s", r"_{t \ge 0}"),
        (
            r"The gaps are $\Delta_i$ for $i \in [K]$. Their sum is $\sum_{a=1}^K \Delta_i$.",
            "a",
            r"\sum_{i=1}",
        ),
    ],
    "escaped-index": [
        (r"\[ \sum_{i=1}^n (a_i + b_i) = a_i + b_i \]", "i", None),
        (r"\begin{align} R &= \sum_{t=1}^T r_t \\ &\le 2 g_t^2 \end{align}", "t", None),
        (r"\[ \sum_{i=1}^n (a_i + b_i) = \Big( \sum_{i=1}^n a_i \Big) + b_i \]", "i", None),
        (r"\[ m_k := \sum_{k=1}^n x_k \]", "k", None),
        (r"\[ \int p(w) q(w) dw = p(w) r(w) dw \]", "w", None),
    ],
    "rebound-index": [
        (r"$\sum_{t=1}^{t} \ell_t$", "t", None),
        (r"$\prod_{k=1}^{k-1} p_k$", "k", None),
        (r"$\max_{i \in [i]} a_i$", "i", None),
        (r"$\sum_{i=1}^n \sum_{i=1}^n a_i b_j$", "i", None),
        (r"$\int_0^t f(t) \, dt + \sum_{n=0}^n a_n$", "n", None),
    ],
    "unused-parameter": [
        (r"\[ \phi(t) := \mathbb{E} e^{s X} \]", "t", r"\phi(s)"),
        (r"Let $h$ be a classifier. Define $\ell(h, z) = h(x)^2$.", "z", r"\ell(h, x)"),
        (r"\[ \Gamma(x) = \int_0^\infty u^{x-1} e^{-u} dx \]", "x", None),
    ],
    "unused-quantifier": [
        (r"We have $x_j \le 1$ for all $i \in [n]$.", "i", r"$j \in"),
        (r"\[ y_j = 2 x_j, \quad i = 1, \dots, n \]", "i", "j = 1"),
        (r"\[ a_k \ge 0 \quad \forall t \ge 1 \]", "t", r"\forall k"),
    ],
    "unused-limit": [
        (r"We have $a_n \to 0$ as $m \to \infty$.", "m", r"as $n \to"),
        (r"The error is $1 / T$. It vanishes as $n$ goes to infinity.", "n", "as $T$"),
    ],
    "free-index": [
        (r"$m = \sum_{i=1}^n w_j x_i$", "j", None),
        (r"$\frac1n \sum_{i=1}^n (y_j - f(x_i))^2$", "j", None),
        (r"$p = \sum_{k=0}^n f(i/n) x^k$", "i", None),
    ],
}
INNOCENT = [
    r"$\lim_{n \to \infty} P(|\bar{X} - m| \ge t) = 0$",
    r"$\sum_{j=1}^n c_j \le \underset{j}{\text{max}} \, b_j$",
    # unused-index
    r"$\sum_{i=1}^n 1 = n$",
    r"Fix an arm $a$. It costs $\sum_{t=1}^T \Delta_a$.",
    r"$c_j = \sum_{i=1}^n b_j$",
    r"$\sum_{i=1}^n \undefined{x}_j$",
    r"$\max_{P_X} I(X; Y)$",
    r"$\int_0^1 f(x) \, dg$",
    r"$\int_A f \, dx$",
    r"$\sum_{I \subseteq [n]} a_{i_1}$",
    r"$\{\omega : X \le t\}$",
    r"$\{x : x_1 > 0\}$",
    r"$\sum_{t=1}^T \eta G^2$",
    r"$\min_{w, \xi} \|w\|^2$",
    r"$\mathbb{E}_{S \sim D^n} [L(\hat h)]$",
    # escaped-index
    r"$a_i \le \sum_{i=1}^n a_i$",
    r"$p_i = w_i / \sum_i w_i$",
    r"$p_i \ge 0, \sum_i p_i = 1$",
    r"$\sum_{i=1}^n a_i = \sum_1^n b_i$",
    r"$\sum_{i=1}^n a_i = n a_i$ for all $i$.",
    r"$\sum_{t} P(A_t) \le P(\exists t : A_t)$",
    # rebound-index
    r"$\sum_{i} a_i \sum_{i} b_i$",
    r"$\sum_{i=1}^n \sum_{j=1}^i a_j$",
    r"$\sum_{i=1}^{n_i'} a_i + \sum_{i=1}^n b_i$",
    r"$\min_{C \in \mathcal{C}} L(C)$",
    r"$\sum_{t=t_0}^T a_t$",
    # unused-parameter
    "$h(x) := 0$",
    "Let $c$ be real and $h(x) := c$.",
    "$P(a) = P(b)$",
    r"$f(x) = \sum_{i=1}^n x_i$",
    "$g(t) = a$, where $a > 0$.",
    # unused-quantifier
    r"We have $x_i \le 1$ for all $i$.",
    r"Fix $j$. Then $x_j \le 1$ for all $n$.",
    r"We have $x_j \le 1$ for all $i$ with $y_i > 0$.",
    r"$C \le 1$ for all $t$.",
    # unused-limit
    r"We have $a_n \to 0$ as $n \to \infty$.",
    r"The error $\epsilon$ vanishes as $n \to \infty$.",
    # free-index
    r"$m_j = \sum_{i=1}^n w_j x_i$",
    r"For each $j$, $m = \sum_{i=1}^n w_j x_i$.",
    r"$V = \bigoplus_i \mathrm{Mat}_{d_i}(k)$",
    r"$s = \sum_{i=1}^n x_i - x_n$",
]


@pytest.mark.parametrize(
    ("rule", "text", "marked", "fixed"),
    [(rule, *slip) for rule, slips in SLIPS.items() for slip in slips],
)
def test_a_slip_is_marked_and_its_fix_leaves_nothing_to_find(rule, text, marked, fixed):
    (finding,) = findings_in(text)
    assert (finding.rule, finding.span.text) == (rule, marked)
    if fixed is not None:
        assert fixed in with_fix(text, finding)
        assert not findings_in(with_fix(text, finding))


@pytest.mark.parametrize("text", INNOCENT)
def test_innocent_text_has_no_finding(text):
    assert not findings_in(text)
