"""What a sentence leaves its reader to supply: a probability, a corollary, a range."""

import pytest

from tests.support.documents import checked, verdicts
from tests.support.rules import with_fix

MEAN = r"""Let $X_1, \dots, X_n$ be i.i.d. random variables in $[0, 1]$ with mean $\mu$, and let
$\delta \in (0, 1)$. By Hoeffding's inequality, with probability at least $1 - \delta$,
\[ |\frac1n \sum_{i=1}^n X_i - \mu| \le \sqrt{\frac{\ln(%s/\delta)}{2n}} . \]"""
CLASS = r"""Let $H$ be a finite class, let $Z_1, \dots, Z_n$ be i.i.d., and suppose that
$0 \le \ell(h, z) \le 1$ for all $h$ and $z$. Define $L(h) = \mathbb{E}[\ell(h, Z_1)]$.
By Hoeffding's inequality and a union bound, with probability $\ge 1 - \delta$, for all $h \in H$,
\[ L(h) \le \frac1n \sum_{i=1}^n \ell(h, Z_i) + \sqrt{\frac{\ln(%s/\delta)}{2n}} . \]"""
GROWTH = r"""Let $H$ be a class with VC dimension $d$, and let $n \ge d$. By Sauer's lemma,
\[ \sqrt{2 \log \Pi_H(n)} \le \sqrt{%s d \log(en/d)} . \]"""
SYMMETRY = r"""Let $Y_1, \dots, Y_m$ be i.i.d. By symmetrization,
\[ \mathbb{E} \sup_{f \in F} (\frac1m \sum_{i=1}^m f(Y_i) - \mathbb{E} f(Y))
\le %s \mathbb{E} \sup_{f \in F} \frac1m \sum_{i=1}^m \sigma_i f(Y_i) . \]"""
HOLDS = ("proved", "conditional")


@pytest.mark.parametrize(
    ("draft", "lost"), [(MEAN, "1"), (GROWTH, ""), (SYMMETRY, "")], ids=["mean", "Sauer", "signs"]
)
def test_a_lost_2_is_found_and_mended(tmp_path, draft, lost):
    assert verdicts(tmp_path, draft % "2")[-1] in HOLDS
    (finding,) = checked(tmp_path, draft % lost).findings
    assert verdicts(tmp_path, with_fix(draft % lost, finding))[-1] in HOLDS


def test_a_bound_on_the_wrong_tail_is_found(tmp_path):
    draft = r"""Let $X_1, \dots, X_n$ be i.i.d. random variables in $[0, 1]$ with mean $\mu$, and
    let $t > 0$. The learner overshoots by $t$ rarely:
    \[ \Pr(\frac1n \sum_{i=1}^n X_i - \mu < %st) \le e^{-2nt^2} . \]"""
    assert checked(tmp_path, draft % "-").findings == []
    (finding,) = checked(tmp_path, draft % "").findings
    assert verdicts(tmp_path, with_fix(draft % "", finding))[-1] in HOLDS


def test_a_class_after_the_probability_needs_its_union_bound(tmp_path):
    assert verdicts(tmp_path, CLASS % "|H|")[-1] in HOLDS
    assert verdicts(tmp_path, CLASS % "1")[-1] == "open"


def test_a_bound_that_holds_with_some_probability_is_no_sure_premise(tmp_path):
    sure = r"Hence \[ \frac1n \sum_{i=1}^n X_i - \mu \le \sqrt{\frac{\ln(2/\delta)}{2n}} . \]"
    assert verdicts(tmp_path, MEAN % "2" + sure)[-1] != "proved"


@pytest.mark.parametrize(
    "text",
    [
        r"""Let $K$ be a convex set with $\|u\| \le D$ for all $u \in K$, and let
        $x_{t+1} = \Pi_K(x_t - \eta g_t)$. Then \[ \|x_t\| \le D . \]""",
        r"""Suppose that $f(u) \ge 0$ for all $u \in K$, and let $y \in \arg\min_{u \in K} g(u)$.
        Then \[ f(y) \ge 0 . \]""",
        r"Let $A$ and $B$ be events, and $E = A \cup B$. Then \[ \Pr(E) \le \Pr(A) + \Pr(B) . \]",
        r"Let $a_i \ge 0$. Then \[ \sum_{i : b_i > 0} a_i \le \sum_{i=1}^n a_i . \]",
        r"Suppose that $g(a) \le 1$ for all $a$ in $A$. Then \[ \sup_{a \in A} g(a) \le 1 . \]",
    ],
    ids=["projection", "argmin", "event", "filtered sum", "in words"],
)
def test_what_follows_at_once_is_known(tmp_path, text):
    assert verdicts(tmp_path, text)[-1] in HOLDS


@pytest.mark.parametrize("words", ["Applying the lemma with", "In this case,"])
def test_a_value_for_one_result_or_case_lapses_with_its_paragraph(tmp_path, words):
    text = words + " $a = 0$, and we are done.\n\nNow \\[ a + b = b . \\]"
    assert verdicts(tmp_path, text) == ["open"]


def test_a_lost_2_between_equal_terms_is_found(tmp_path):
    text = r"Let $a, b > 0$. Then \[ \ln(ab) + (\ln a + \ln b) = \ln(ab) . \]"
    (finding,) = checked(tmp_path, text).findings
    assert [fix.text.strip() for fix in finding.fixes] == ["2"]
