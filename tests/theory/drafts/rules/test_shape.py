"""The rules on brackets and shape. In a slip, ▶ stands where the finding starts."""

import pytest

from tests.support.rules import findings_in, with_fix

ROWS = r"\begin{align*} %s \end{align*}"
VECTORS = r"Let $x, y \in \mathbb{R}^d$ and $c \in \mathbb{R}$. "
SLIPS = {
    "unbalanced-bracket": [
        r"\[ \frac{\ln▶(2/\delta}{n} \]",
        r"$\mathbb{E}[\ell(f(X), Y)▶)]$",
        r"\[ F = ▶\{ x : x \in [0, 1) . \]",
        r"$N(t + h▶] = 0$",
        r"$e^▶(a + b)$",
        r"$\frac{▶(a + b}{c)}$",
        r"$▶\langle u, v + 1$",
        r"It is small (at most $\ln▶(1/(1 - p)$) here.",
        ROWS % r"s &= 2 ▶\left( a + b \right. \\ &\quad + c",
    ],
    "unpaired-left": [ROWS % r"s &= ▶\left( a \\ &\quad + c \right)", r"\[ (a + b ▶\right) \]"],
    "unbalanced-bar": [
        r"$\|u + v\| \le \|u\| + ▶\|v$",
        r"$\Pr(▶|X - \mu > t)$",
        r"$r = x - y▶\|_2^2$",
        r"$d = ▶\|x - y| + 1$",
        r"$\sum_{i=1}^n ▶|x_i - y_i \le n$",
        r"$\|x\|_2 \le \sqrt{d} ▶\|x_\infty$",
        ROWS % r"\left| A \cup B \right| &= |A| + |B| - A \cap B▶|",
        r"$\ln(2 ▶|H / \delta)$",
    ],
    "missing-operand": [
        r"\[ a + ▶+ b \]",
        r"\[ a ▶+ = b \]",
        r"\[ a = b ▶= \Rightarrow c = d \]",
        r"$U(P▶_, f)$",
        r"\[ (a ▶+ ) b = c \]",
        r"\[ \frac▶{}{b} = c \]",
        r"\[ a = b ▶- . \]",
        ROWS % r"s &= a ▶+ \\ &\le b",
    ],
    "missing-relation": [
        r"$\Pr▶(|X - \mu|) \ge t$",
        r"It follows that \[ ▶(a + b)^2 \; 2 a^2 + 2 b^2 . \]",
        ROWS % r"(a + b)^2 ▶& a^2 + 2ab + b^2 \\ &\le 2a^2 + 2b^2",
        ROWS % r"s &= \sum_i (a_i + b_i) c_i \\ &▶\sum_i a_i c_i + b_i c_i \\ &\le 1",
    ],
    "enclosed-relation": [
        r"\[ f(x + y ▶\le f(x) + f(y)) \]",
        r"$e^{x ▶\ge 1 + x}$",
        r"$\exp(a ▶\le b)$",
        r"$\sqrt{a + b ▶= c}$",
        r"$\mathbb{E}[X ▶\le 1]$",
    ],
    "self-difference": [r"$d = \|x^* - ▶x^*\|$", r"$R = \sum_t f_t(x_t) - ▶f_t(x_t)$"],
    "mixed-chain": [
        r"$a \le b ▶> c$",
        r"$A \subset B ▶\supset C$",
        ROWS % r"a &▶\ge b \\ &\le c \\ &\le d",
    ],
    "vector-plus-number": [
        r"For vectors $u$ and $v$, $a \le u^\top u + ▶v$.",
        VECTORS + r"Then $\|x\|^2 + ▶2y$.",
        VECTORS + r"Put $z = ▶x + c$.",
    ],
}
INNOCENT = [
    r"$|A - A| \le K |A|$, $|2B - 2B| \le K$ and $q^{(n+1) - (n+1)} \le 1$",
    r"$\theta \le \mathbb{P}(X = 0)^2$",
    r"\begin{align*} a &\le b \intertext{So} c &\ge d \end{align*}",
    r"$a \|> f(a)$, $b \|> g(b)$, $c \|> h(c)$ and $\mathbb{E}[X \given Y = y]$",
    r"For $\sqrt{\;}$ and $\frac{\;}{2}$ we know that \[ \mathbf{a \times b = -b \times a} . \]",
    r"$[A, [A, [A, B]]]$, $A[i, B[:, j]]$, $X[, j]$ and $($column $r) + 2 ($column $s) = 0$",
    r"$\left\lvert 0 \right\rangle \left\langle 1 \right\rvert$ and $\lvert a \rangle$",
    r"We write $[a, b\rangle$, $[c, d\rangle$ and $[e, f\rangle$.",
    r"$\sum_{d | n} |a_d| \le 1$, $p_{Y|X} \le |c|$, $a \| b \| c \| d$ and $Y | X \sim P$",
    r"$s \le n \leftrightarrow S \ge t$, $X \to \mathbb{P}(|D|)$ and $I + (T - T) = I$",
    r"The vector $d$ is feasible: $x > 0$, so $x + d \ge 0$.",
    r"$x \in (0, 1]$, $y \in ]0, 1[$, $I = [k, k+1[ \times ]a, b]$ and $f : ]0, 1[ \to [0, 1[$",
    r"$\int_{[0, 1[} f$, $A[i, :], B[:, j]$ and $\lfloor x \rceil$",
    r"\[ \left. \begin{array}{c|c} a & b \end{array} \right\} \quad \left. f \right|_{t=0} \]",
    r"\[ s = \Big\{ \begin{array}{l} 1 \\ 2 \end{array} \]",
    ROWS % r"s &= 3 \left( a + b \right. \\ &\quad \left. + c \right)",
    r"Let $A = [$ the coin shows heads $]$ (for $n \ge 1)$.",
    r"$\langle \phi | A | \psi \rangle$, $|0\rangle + |1\rangle$ and $\langle x| = y$",
    r"$\{ x | |x| < 1 \}$, $d | n$, $f|_A = g$, $D(p \| q)$, $\|\cdot\|_2$, $\lambda\|-x\|$",
    r"$\big| |x| - |y| \big| \le ||x - y||$ and $p(y | x, +)$",
    r"$f(t+) - f(t-)$, $(G, +)$, $i += 1$, $a - -b$ and $x \to 0+$",
    ROWS % r"s &= a + \\ &\quad + b = \\ &= c",
    ROWS % r"p &= \prod_i a_i b_i \\ &\qquad \prod_j a_j b_j",
    r"$\mathbb{E}[X \mid Y = y]$, $\exp(-[x = y])$, $\Pr(A - B)$ and $\ln \Pr(X \le t)$",
    r"$f(x) - f(z) = f(x) - f(y) + f(y) - f(z)$, $x - x = 0$ and $\infty - \infty = a$",
    r"$a \le b > 0$, $a_1 < a_2 > a_3 < a_4$ and $<u, v> = 1$",
    VECTORS + r"Then $\langle x, y \rangle + c$, $x^\top y + c$, $x_1 + c$, $x - 1$, $x + c y$.",
    r"\begin{lemma} Let $x \in \mathbb{R}^d$. \end{lemma} For $c > 0$, take $x + c$.",
]


@pytest.mark.parametrize(("rule", "text"), [(rule, text) for rule in SLIPS for text in SLIPS[rule]])
def test_a_slip_is_found_at_its_place(rule, text):
    found = findings_in(text.replace("▶", ""), rule)
    assert [finding.span.start for finding in found] == [text.index("▶")]


@pytest.mark.parametrize("text", INNOCENT)
def test_right_notation_gets_no_finding(text):
    assert [finding.message for finding in findings_in(text) if finding.rule in SLIPS] == []


@pytest.mark.parametrize(
    ("text", "fixed"),
    [
        (r"$E[f(g(x)))]$", r"$E[f(g(x))]$"),
        (r"$a \le b \ge c \le d \le e$", r"$a \le b \le c \le d \le e$"),
    ],
)
def test_the_only_edit_that_fits_is_offered(text, fixed):
    assert with_fix(text, findings_in(text)[0]) == fixed


def test_no_edit_is_offered_where_two_fit():
    assert not findings_in(r"$f(a) + b) = c$")[0].fixes
