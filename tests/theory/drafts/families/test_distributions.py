from functools import partial

import pytest

import theory
from tests.support.documents import PATIENT, closed, word
from theory.drafts.families.distributions import bernstein, lemmas, rademacher, tails
from theory.drafts.families.information import lemmas as information
from theory.logic.proof.lemma import Lemma

check = partial(theory.check, timeout=PATIENT)

NORMAL = r"X \sim N(0, 1)"
SUB_GAUSSIAN = [
    r"X \text{ is } \sigma^2\text{-sub-Gaussian}",
    r"\mathbb{E}[X] = 0",
    r"\sigma, t > 0",
]
SIGNS = [r"s_i \text{ i.i.d. Rademacher}", r"n \in \mathbb{N}"]
AVERAGE = r"\mathbb{E}_s \sup_{f \in F} \sum_{i=1}^n s_i %s"
CENTRED = [
    *(r"X_i \text{ independent}", r"\mathbb{E}[X_i] = 0", r"|X_i| \le b"),
    *(r"\sum_{i=1}^n \mathbb{E}[X_i^2] \le v", "v, t > 0", r"n \in \mathbb{N}"),
]
# The assumptions, a true step, and the slip that makes it false.
TWINS = [
    ([r"s \text{ Rademacher}"], r"\mathbb{E}[e^{t s}] \le e^{t^2/2}", ("/2", "/4")),
    ([NORMAL], r"\mathbb{E}[e^{t X}] = e^{t^2/2}", ("/2", "")),
    ([NORMAL, "Y = X^2"], r"\mathbb{E}[Y] = 1", ("1", "0")),
    ([], r"\mathbb{E}_{u \sim U[0, 1]}[u^2] = \frac13", ("13", "14")),
    (SUB_GAUSSIAN, r"\Pr(X \ge t) \le e^{-t^2/(2\sigma^2)}", ("(2", "(")),
    (
        [
            r"D_1, \dots, D_n \text{ are martingale differences}",
            r"|D_i| \le 1",
            r"n \in \mathbb{N}",
        ],
        r"\mathbb{E}\Big[\exp\Big(t \sum_{i=1}^n D_i\Big)\Big] \le e^{n t^2/2}",
        ("/2", "/8"),
    ),
    ([r"p \text{ is a distribution over } [K]"], r"H(p) \le \ln K", (r"\ln", r"\frac12 \ln")),
    ([r"p \in \Delta_K"], r"p_i \le 1", ("1", "0")),
    ([r"s_1, \dots, s_n \text{ Rademacher}"], r"\mathbb{E}[s_i^2] = 1", ("= 1", "= 0")),
    (
        [r"X > 1 \implies Y > 2", r"X, Y \text{ random}"],
        r"\Pr(X > 1) \le \Pr(Y > 2)",
        (r"\le", r"\ge"),
    ),
    (
        [r"0 \le f(z) \le 1 \text{ for all } z", r"X \text{ random}"],
        r"\mathbb{E}[f(X)^2] \le \mathbb{E}[f(X)]",
        (r"\le", r"\ge"),
    ),
    (CENTRED, r"\Pr(\sum_{i=1}^n X_i \ge t) \le \exp(-\frac{t^2}{2v + 2bt/3})", (" + 2bt/3", "")),
    (CENTRED, r"\Pr(\sum_{i=1}^n X_i \ge \sqrt{2vt} + bt/3) \le e^{-t}", ("-t}", "-4t}")),
    (
        [r"X_i \text{ i.i.d.}", r"X_i \in [0, 1]", r"\mathbb{E}[X_i] = m", "t > 0", SIGNS[1]],
        r"\Pr(\frac1n \sum_{i=1}^n X_i - m \ge t) \le e^{-2nt^2}",
        ("-2", "-4"),
    ),
    (["0 < p < 1", "0 < q < 1"], r"\mathrm{kl}(p, q) \ge 2 (p - q)^2", ("2 ", "4 ")),
]


@pytest.mark.parametrize(
    ("assume", "term", "factor"),
    [
        ([r"\phi \text{ is } L\text{-Lipschitz}"], r"\phi(f(z_i))", "L"),
        ([r"y_i \in \{-1, 1\}"], "y_i f(z_i)", ""),
    ],
)
def test_a_rademacher_average_is_compared_with_another(assume, term, factor):
    claim = rf"{AVERAGE % term} \le {factor} {AVERAGE % 'f(z_i)'}"
    assert check(claim, [*SIGNS, *assume]).verdict == "proved"
    assert check(claim, SIGNS).verdict != "proved"


def test_bernsteins_inequality_bounds_both_tails_of_a_mean():
    assume = [
        *(r"X_i \text{ independent}", r"X_i \in [0, 1]", r"\mathbb{E}[X_i] = m"),
        *(r"\operatorname{Var}(X_i) = v", "t, v > 0", r"n \in \mathbb{N}"),
        r"t, m, v, n \text{ constant}",
    ]
    claim = r"\Pr(|\frac1n \sum_{i=1}^n X_i - m| > t) \le 2 \exp(-\frac{n t^2}{2 v + 2 t/3})"
    assert check(claim, assume).verdict == "proved"


@pytest.mark.parametrize(("assume", "claim", "slip"), TWINS)
def test_a_step_is_proved_and_its_slip_refuted(assume, claim, slip):
    assert check(claim, assume).verdict == "proved"
    assert check(claim.replace(*slip), assume).verdict == "refuted"


@pytest.mark.parametrize(
    ("assume", "claim"),
    [
        # These means need not exist, as they would if the variables were bounded.
        ([r"X \sim \mathrm{Cauchy}(0, 1)"], r"\mathbb{E}[X + 1] = \mathbb{E}[X] + 1"),
        ([NORMAL, "Y = e^{X^2}"], r"\mathbb{E}[Y + 1] = \mathbb{E}[Y] + 1"),
        (SUB_GAUSSIAN, r"\mathbb{E}[e^{X^4}] \ge 1"),
        # These are true, and a finite world that forgot the law would break them.
        ([NORMAL, r"X, Y \text{ i.i.d.}"], r"\Pr(Y = 1) = 0"),
        ([NORMAL, "X = 2 Z"], r"\Pr(Z = 1) = 0"),
        ([r"p \in \Delta_K"], r"p \cdot p \le 1"),
        ([r"s_1, \dots, s_n \text{ Rademacher}", r"n \in \mathbb{N}"], r"|s_2| \le 1"),
        # These are false where E is conditional, or the set is a continuum.
        ([r"X \sim \mathrm{Ber}(p)"], r"\mathbb{E}_t[X] = p"),
        ([r"p \text{ is a distribution over } \mathcal{X}"], r"H(p) \ge 0"),
    ],
)
def test_what_the_assumptions_do_not_settle_is_left_open(assume, claim):
    assert word(closed(claim, assume)) == "open"


@pytest.mark.parametrize("module", [lemmas, tails, bernstein, rademacher, information])
def test_every_lemma_is_proved(module):
    for lemma in (value for value in vars(module).values() if isinstance(value, Lemma)):
        assert (lemma.theorem.claim, lemma.theorem.hypotheses) == (lemma.claim, frozenset())
