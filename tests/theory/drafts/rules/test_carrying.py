import pytest

from tests.support.rules import findings_in

COPYING = ("carried-change", "odd-copy")
TAIL = r"\sqrt{\frac{\ln(2/\delta)}{2n}}"


def places(*sides):
    chain = r" \\ &\le ".join(sides)
    text = rf"\begin{{align*}} R &\le {chain} \end{{align*}}"
    return [finding.span.text for finding in findings_in(text) if finding.rule in COPYING]


@pytest.mark.parametrize(
    ("before", "after", "place"),
    [
        (rf"A(f) + {TAIL}", rf"B(f) - {TAIL}", "-"),
        (rf"A(f) + {TAIL}", rf"B(f) + {TAIL.replace('2n', '4n')}", "4"),
        (r"g + \|x_t - u\|^2", r"G + \|x_t + u\|^2", "+"),
        (r"a + \eta \sum_{t=1}^T \|g_t\|^2", r"D + \eta \sum_{t=2}^T \|g_t\|^2", "2"),
        (r"a + \sum_{t=1}^T b_t c_t", r"D + \prod_{t=1}^T b_t c_t", r"\prod"),
    ],
)
def test_a_carried_part_that_changes(before, after, place):
    assert places(before, after) == [place]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (rf"A(f) + {TAIL}", rf"B(f) + {TAIL}"),
        (rf"A + {TAIL}", rf"A + {TAIL.replace('2n', '1n')}"),  # The one change is the step.
        (r"\langle g(x), d \rangle + \frac{1}{2\beta} \|g(x)\|^2", r"-\frac{1}{2\beta} \|g(x)\|^2"),
        (r"\sum_{t=1}^T f_t(w_t)", r"f_1(w_1) + \sum_{t=2}^T f_t(w_t)"),
        (r"\sum_{k=1}^n k p^k q", r"p \sum_{k=0}^n (k + 1) p^k q"),
        (r"\eta \xi + \|x_{t-1} - u\|^2", r"2 \eta + \|x_{t-2} - u\|^2"),
        (r"\ln \prod_{t=1}^T (1 + g_t b_t) + e", r"c + \sum_{t=1}^T (1 + g_t b_t)"),
        (r"\sum_r |A(r)|^4", r"\alpha^3 \sum_r |A(r)|^2"),
        (
            r"\langle w + v, w - v \rangle",
            r"\langle w - v, w - v \rangle + 2 \langle v, w - v \rangle",
        ),
        (r"1 + \frac{2 B \sqrt{p}}{\epsilon}", r"\frac{3 B \sqrt{p}}{\epsilon}"),
    ],
)
def test_a_change_that_the_step_accounts_for(before, after):
    assert places(before, after) == []


def test_a_change_and_its_undoing_are_one_finding():
    assert places(rf"A + {TAIL}", rf"B - {TAIL}", rf"C + {TAIL}") == ["-"]


def odd_copies(*sides):
    """The places found in a chain, in a draft that has its first side twice more."""
    chain = r" \\ &\le ".join(sides)
    text = rf"\[ {sides[0]} \le u \le {sides[0]} \] \begin{{align*}} R &\le {chain} \end{{align*}}"
    findings = findings_in(text, "odd-copy")
    return [(finding.span.text, finding.fixes[0].text) for finding in findings]


@pytest.mark.parametrize(
    ("before", "after", "wrong", "right"),
    [
        (r"a (1 - \eta \lambda)^t", r"b c (1 + \eta \lambda)^t", "+", "-"),
        (r"\sum_{i=1}^n a_i", r"2 \sum_{i=1}^m b_i", "m", "n"),
        (r"\sum_{i=1}^n a_i", r"\prod_{i=1}^n b_i", r"\prod", r"\sum"),
        (r"\max_{a \in A} f(a)", r"\min_{a \in A} g(a)", r"\min", r"\max"),
        (r"a \ln(2 K / \delta)", r"b \ln(4 K / \delta)", "4", "2"),
    ],
)
def test_a_phrase_of_the_draft_that_is_miscopied(before, after, wrong, right):
    assert odd_copies(before, after) == [(wrong, right)]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (r"\exp(\sum_{i=1}^n a_i)", r"\prod_{i=1}^n \exp(a_i)"),
        (r"\max_{a \in A} (-f(a))", r"\min_{a \in A} f(a)"),
        (r"\sum_{k=0}^n k p_k", r"\sum_{k=1}^n k p_k"),
        (r"\sum_{i=1}^n a_i", r"\sum_{j=1}^n a_j"),
        (r"(1 - \eta \lambda)^{-1}", r"(1 + \eta \lambda) (1 - \eta \lambda)^{-2}"),
        (r"n \delta^{\frac1a} b", r"3 n \delta^{\frac2a}"),
        (r"\frac{1}{1000} a", r"\frac{1}{2000} b"),
        (r"\sum_{m=0}^n (1 - p)^{m+1}", r"\sum_{m=2}^{n+2} (1 - p)^{m-1}"),
        (r"a_{t-1}^2 + 1", r"a_{t-2}^2 + 2"),
    ],
)
def test_a_phrase_that_a_step_changes_on_purpose(before, after):
    assert odd_copies(before, after) == []


def test_a_phrase_that_the_draft_has_elsewhere_is_no_miscopy():
    changed = r"(1 + \eta \lambda)"
    assert odd_copies(r"a (1 - \eta \lambda)", f"b {changed}", f"c {changed}") == []


@pytest.mark.parametrize(
    "text",
    [
        r"\[ 1 + a + n + 2 - s(k) \le b + a + n + 3 - s(k) \le c + a + n + 2 - s(k) \]",
        r"\begin{align} \label[ineq]{eq:theta_34} a \le b \end{align}",
        r"Let $Q$ be a set. \[ R := \sup_{v \in Q} \frac1n \left< v, \sigma \right> \]",
        r"\[ s := \sum_{i=0}^{i=r-1} x_i \]",
        r"\[ s := \sum_{j,l = 2, j \ne l}^R x_j x_l \]",
        r"\[ \mathbb{E}_p[f(x)] = \sum_x p(x) f(x) \]",
        r"Fix $j$. \[ s := \sum_{x_i \in I_j} (y_i - c) x_i \]",
        r"\[ \mathbb{E}\left[ a \left| \right. b \right] \le \| u \| \]",
        r"\[ r := \sum_{k=1}^{k(t)} a_k \]",
        r"\[ |T - E[T(k, C)]| \le (E[T(k, C)^2] - E[T(k, C)]^2)^{1/2} \le 2 E[T(k, C)] \]",
        r"Fix $x$ and $y$. \[ B := \{ p' : |x - x'| \le e^{y + y'} \} \]",
        r"Let $H = \{h : [m] \to [n]\}$.",
        r"We have fixed $v_1, \dots, v_i$. Then order all of $v_1, \dots, v_n$ anew.",
    ],
)
def test_notation_that_authors_use_on_purpose(text):
    assert findings_in(text) == []
