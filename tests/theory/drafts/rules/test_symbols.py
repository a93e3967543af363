"""The rules about stray symbols and lost marks."""

import pytest

from tests.support.rules import findings_in, with_fix

# For each rule: a text, what is marked in it, and part of the text after the fix.
SLIPS = {
    "stray-symbol": [
        ("Let $H_T$ have $L(H_T) < 1$. We bound $H_t$ by $2 H_T$.", "H_t", "bound $H_T$"),
        (
            r"Let $\mathcal{H}$ be a class and $h \in \mathcal{H}$. Put $D := \sup_{h "
            r"\in H} L(h)$.",
            "H",
            r"_{h \in \mathcal{H}}",
        ),
        (
            r"Let $\mathcal{H}$ be finite. Then \[ \epsilon \le \sqrt{\ln |H| / n} , \] "
            r"as $\mathcal{H}$ is small.",
            "H",
            r"|\mathcal{H}|",
        ),
        (
            r"Let $\hat h$ minimise $L$, with risk $L(\hat h)$. Then $0 \le L(\tilde h) + 1$.",
            r"\tilde h",
            r"L(\hat h) + 1",
        ),
        (
            r"Let $w^*$ be optimal, with value $F(w^*)$. Then \[ 0 \le F(w_t) - F(\hat "
            r"w) . \]",
            r"\hat w",
            "- F(w^*)",
        ),
        (
            r"Let $\theta^\star$ be optimal, with $L(\theta^\star) = 0$. Then \[ 0 \le "
            r"L(\hat\theta) - L(\theta) \] for $\hat\theta$.",
            r"\theta",
            r"- L(\theta^\star)",
        ),
        (r"On $n$ vertices, $K_n$ is complete. Then $\lambda(K_N) = n$.", "N", r"\lambda(K_n)"),
        (
            r"Let $\omega > 0$ and $x = \sin(\omega t)$. Then $y = \cos(w t)$.",
            "w",
            r"\cos(\omega t)",
        ),
        (
            r"Let $\delta \in (0, 1)$. With probability $1 - \delta$, \[ L \le "
            r"\sqrt{\ln(1/\Delta) / n} . \]",
            r"\Delta",
            r"1/\delta",
        ),
        (
            r"Let $B > 0$ and $\|w\| \le B$. Then \[ R \le \frac{2 b}{\sqrt{n}} \] for "
            "all $n$ and $R$.",
            "b",
            "2 B",
        ),
        (
            r"Let $\mathbf{w}$ have $\|\mathbf{w}\| \le 1$. Then $\langle w, x \rangle "
            r"\le 1$ for all $x$.",
            "w",
            r"\langle \mathbf{w}",
        ),
    ],
    "passing-symbol": [
        (
            r"Let $B > 0$. \[ \frac{B}{n} \sqrt{x} \le \frac{C}{n} \sqrt{n} = "
            r"\frac{B}{\sqrt{n}} \]",
            "C",
            r"\le \frac{B}{n}",
        ),
        (
            r"Let $\eta > 0$. \[ \eta (a + b)^2 \le 2 \gamma (a^2 + b^2) \le 4 \eta \]",
            r"\gamma",
            r"2 \eta (a^2",
        ),
    ],
    "wrong-size": [
        (r"Take $m$ points. Then $G(H, n)$ is large, but $G(H, m) \le 2^m$.", "n", "$G(H, m)$ is"),
        (
            r"Let $z_1, \dots, z_m$ be a sample. Its mean is $\frac1m \sum_{i=1}^n z_i$.",
            "n",
            "^m z_i",
        ),
        (r"Let $x_1, \dots, x_T$ be given. Put \[ M := \max_{t \in [n]} x_t . \]", "n", "[T]"),
        (r"Let $S = \{x_1, \dots, x_n\}$ be a set of $m$ points.", "n", r"x_m\}"),
        (
            r"Let $z_1, \dots, z_m$ be a sample of size $m$. Put \[ L := \frac1n "
            r"\sum_{i=1}^m z_i . \]",
            "n",
            r"\frac1m",
        ),
    ],
    "lost-dots": [
        ("$(z_1, z_2, z_n)$", "z_n", r"z_2, \dots, z_n"),
        (r"$a_1 + \dots + a_i + a_{i+1} + a_n$", "a_n", r"+ \dots+ a_n"),
    ],
    "uneven-list": [
        (r"$y_1, \dots, w_n$", "w", "y_n"),
        (r"$(f(z_1), \ldots, f(x_n))$", "x", "f(z_n)"),
        (r"$p_1 x_1 + \cdots + q_n x_n$", "q", "p_n x_n"),
        (r"$X_1 = a_1, \dots, X_n = b_n$", "b", "a_n"),
    ],
    "lost-index": [
        (r"\[ \sum_{i=1}^m y_i f(x) \le \sum_{i=1}^m |f(x_i)| \]", "x", "y_i f(x_i)"),
        (
            r"Let $\psi_Z(t)$ be convex, so $\psi_Z(t) \ge 0$ and $\psi_Z(1) \ge \psi(0) "
            "+ 1$.",
            r"\psi",
            r"\psi_Z(0)",
        ),
        (r"\[ \sup_f |a + f(z) - b| \le \sup_f |a + f_0(z) - c| \]", "f_0", None),
    ],
    "lost-underscore": [
        ("With $w_t$, put $w_{t+1} = wt - g_t$.", "wt", "= w_t"),
        ("With $A_1$ and $A_2$, put $B = I - A2$.", "A2", "I - A_2"),
        (r"$\sum{k=1}^{n} a_k$", r"\sum", r"\sum_{k=1}"),
        (r"$\lambda_1 / \sum_{d=1}^D \lambda{d}$", r"\lambda{d", r"\lambda_{d}"),
        (r"From $\mu t > 0$ and $a - \mu t$ we get $b - \mu_t < 1$.", r"\mu_t", None),
        (r"With $\eta_t$ and $\eta_1$, put $a = \eta t g$.", r"\eta t", r"\eta_ t"),
    ],
    "lost-braces": [
        ("$x_t+1 = x_t - g$, where $x_{t+1}$ is next.", "t+1", "x_{t+1} = "),
        ("$x_t+1 = x_t - g$", "t+1", "x_{t+1} = "),
        ("$2^10$", "10", "2^{10}"),
        ("$A^-1$", "-1", "A^{-1}"),
        ("$e^-x$", "-x", "e^{-x}"),
        (r"$\sum_i=1^n a_i$", "i=1", r"\sum_{i=1}"),
        ("With $a_{ij}$, $b = a_ij$.", "ij", "b = a_{ij}"),
        (r"For $i^*$ we have $0 < \alpha_i^*$.", "i^*", r"\alpha_{i^*}"),
        ("With $w_{t-1}$, put $v = w_t-1 + g$.", "t-1", "v = w_{t-1}"),
    ],
    "lost-backslash": [
        (r"$\ln(2/delta)$", "delta", r"2/\delta"),
        (r"With $\mu > 0$, $\sqrt{mu}$.", "mu", r"\sqrt{\mu}"),
        ("$sqrt{n}$", "sqrt", r"\sqrt{n}"),
        (r"With $\eta > 0$, $w - eta g$.", "eta", r"- \eta g"),
        (
            r"\newcommand\reals{\mathbb{R}} $\reals$, $\reals^2$, $\reals^3$ and $x \in "
            "reals$",
            "reals",
            r"\in \reals",
        ),
    ],
    "lost-font": [
        (
            r"For $x \in \mathbb{R}^d$ and $y \in \mathbb{R}$, let $w \in R^d$.",
            "R",
            r"w \in \mathbb{R}^d",
        ),
        (r"$\mathbb{E}[X^2] - E[X]^2 \le \mathbb{E}[Y]$", "E", r"- \mathbb{E}[X]^2"),
    ],
    "mixed-spelling": [
        (
            r"Fix $\varepsilon > 0$. Then $\Pr(X \ge \varepsilon) \le 1/\epsilon$.",
            r"\epsilon",
            r"1/\varepsilon",
        ),
        (
            r"Let $\phi$ be a map with $\phi(0) = 0$ and $\phi(1) = 1$. Then $x \le 2 "
            r"\varphi(x)$.",
            r"\varphi",
            r"2 \phi(x)",
        ),
        (r"Fix $\epsilon > 0$. Then $n \ge 1/\varepsilon$.", r"\varepsilon", r"1/\epsilon"),
    ],
    "argument-count": [
        (
            r"With $\ell(h, z) \le 1$ and $0 \le \ell(h, z)$, put $V = 2 \ell(z_i)$.",
            r"\ell(z_i)",
            None,
        ),
        (r"With $k(x, y) \le 1$ and $0 \le k(x, x)$, put $V = 2 k(x y)$.", "k(x y)", None),
        (
            r"With $L(h) \le 1$ and $0 \le L(h)$ and $L(g) > 0$, put $V = 2 L(h, z)$.",
            "L(h, z)",
            None,
        ),
        (
            r"With $\mathrm{err}(h, S) \le 1$ and $0 \le \mathrm{err}(h, D)$, put $V = 2 "
            r"\mathrm{err}(h)$.",
            r"\mathrm{err}(h)",
            None,
        ),
    ],
    "uneven-derivative": [
        (r"$\frac{\partial^2 f}{\partial^2 x}$", r"\partial^2", None),
        (r"$\frac{\partial f}{dx}$", "d", None),
        (r"$\frac{\partial^2 f}{\partial x^3}$", r"\partial", None),
    ],
}
INNOCENT = [
    r"The history is $h = (x_0, a_0, c_0, \dots, x_k, a_k)$.",
    # stray-symbol
    r"Let $F$ and $\mathcal{F}$ be classes and $f \in \mathcal{F}$. Put $D := "
    r"\sup_{f \in F} L(f)$.",
    "Let $f$ be smooth with $f(0) = 1$. Then $1 + f'(0) > 0$.",
    r"Let $A$ be an event with $P(A) > 0$. Then $1 - P(\bar A) > 0$.",
    r"Let $X$ be a random variable with $X > 0$. Then $1 \ge \Pr(X = x)$.",
    r"Let $\mathbf{x}$ be a vector with $\|\mathbf{x}\| = 1$. Then $1 \ge |x_1|$.",
    r"Let $\hat h$ have risk $L(\hat h)$. Then $0 \le L(\tilde h)$, where "
    r"$\tilde h$ is its mean.",
    # passing-symbol
    r"\[ \frac{B}{n} \sqrt{x} \le \frac{C}{n} \sqrt{n} = \frac{B}{\sqrt{n}} \] "
    "for a constant $C$.",
    r"\[ \frac{B}{n} \sqrt{x} \le \frac{C}{n} \sqrt{n} = \frac{C}{\sqrt{n}} \]",
    "$|S| = |A| = 1$",
    # wrong-size
    r"Let $z_1, \dots, z_m$ be a sample and $n \le m$. Put $\sum_{i=1}^n z_i$.",
    r"Let $z_1, \dots, z_m$ be a sample. Put $S_n = \sum_{i=1}^n z_i$.",
    r"Let $z_1, \dots, z_m$ be a sample. Let $z_1, \dots, z_k$ be another.",
    r"Take a basis $e_1, \dots, e_n$ of $V$ and a basis $f_1, \dots, f_m$.",
    r"Let $z_1, \dots, z_m$ and $n > 0$. Put $\frac1n \sum_{i=1}^m z_i$.",
    # lost-dots
    r"$z_1, z_2, \dots, z_n$ and $z_{n-1}, z_n$ and $z_i, z_j, z_m$ and $z_1, z_2, z_3$",
    # uneven-list
    r"$x_1, y_1, \dots, x_n, y_n$",
    r"$X_1 = x_1, \dots, X_n = x_n$",
    r"$v_0, \dots, \hat v_j, \dots, v_n$",
    r"$U_1 \le \dots \le V_{\max}$",
    r"$a, \dots, z$",
    # lost-index
    r"\[ \sum_{i=1}^m f(x_i) \le \sum_{i=1}^m g(x_i) + f(x) \]",
    r"Let $x$ be a point. \[ \sum_{i=1}^m f(x) \le \sum_{i=1}^m f(x_i) \]",
    r"$f(x) = \sum_{i} k(x, x_i)$",
    r"$\max_x x_1 \le \max_x \|x\|$",
    # lost-underscore
    "Let $w$ and $w_t$ be given, and $v = wt$.",
    r"$\sum{x_i}$",
    r"With $X_k$ and $X_j$, $Y - X \hat\beta$.",
    # lost-braces
    "$N_{t+1} = N_t + 1$",
    "$N_{t+1} = N_t+1$",
    "$A_{j_11}$",
    "$f^-(x)$",
    "With $a_i$ and $a_{ij}$, $b = a_ij$.",
    # lost-backslash
    r"With $m$, $u$ and $\mu$, the momentum is $mu$.",
    r"$x \text{ for alpha}$",
    r"$\mathrm{beta}(a, b)$",
    "$xi$",
    # lost-font
    r"Let $R$ be a ring. For $x \in \mathbb{R}$ and $y \in \mathbb{R}$, let $w \in R$.",
    r"$E[X] \le E[Y]$",
    r"For $x \in \mathbb{C}$ and $y \in \mathbb{C}$, let $f \in C(X)$.",
    # mixed-spelling
    r"Let $\epsilon > 0$, and let $\varepsilon$ be noise with $|\varepsilon| \le "
    r"1$ and $\varepsilon < 2$.",
    r"Fix $\epsilon > 0$. Then $y_i = \varepsilon_i + \epsilon$.",
    # argument-count
    r"$D(n, t) := 2 D(t)$ has $0 < D(n, t)$ and $0 < D(m, t)$.",
    r"With $p(x, y) \le 1$ and $0 \le p(x, y)$, put $V = 2 p(x)$.",
    r"With $\ell(h, z) \le 1$ and $0 \le \ell(h, z)$, write $\ell(z) = \ell(h, z)$.",
    r"With $f(x, y) \le 1$ and $0 \le f(x, y)$, put $V = 2 f(x_1, \dots)$.",
    # uneven-derivative
    r"$\frac{\partial^2 f}{\partial x \partial y}$",
    r"$\frac{\partial f}{\partial x^2}$",
    r"$\frac{\partial^2 f}{\partial x^2}$",
    r"$\frac{d}{\delta n}$",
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
