from functools import partial

import pytest

import theory
from tests.support.documents import PATIENT, step_of
from theory.drafts.families.calculus import lemmas
from theory.logic.proof.lemma import Lemma

check = partial(theory.check, timeout=PATIENT)

PIECES = [rf"\int_{a}^{a + 1} f(x) dx \text{{ converges}}" for a in (0, 1)]
RATE = [r"0 < \gamma < 1"]
# The assumptions, a true step, and the slip that makes it false.
TWINS = [
    ([], r"\int_{-1}^1 |x| \, \mathrm{d}x = 1", ("= 1", "= 0")),
    ([], r"\int_0^1 e^{-x^2} dx \le 1", (r"\le 1", r"\le 0.7")),
    (PIECES, r"\int_0^2 f(x) dx = \int_0^1 f(x) dx + \int_1^2 f(x) dx", ("_1^2", "_0^2")),
    ([r"T \in \mathbb{N}"], r"\sum_{t=1}^T \frac1t - \int_1^T \frac{dt}{t} \le 1", (r"e 1", "e 0")),
    (
        ["X \\text{ random}", r"0 \le X \le 1"],
        r"\mathbb{E}[X] = \int_0^1 \Pr(X > t) dt",
        (">", "<"),
    ),
    (
        [*RATE, r"0 \le r_t \le 1"],
        r"(1 - \gamma) \sum_{t \ge 0} \gamma^t r_t \le 1",
        ("1 -", "2 -"),
    ),
    ([], r"\sum_{j=1}^\infty j^{-3/2} \le 3", (r"\le 3", r"\le 2")),
    ([r"n \in \mathbb{N}"], r"\sum_{k=0}^n \binom{n}{k} a^k b^{n-k} = (a+b)^n", ("a+b", "a-b")),
    ([], r"\frac{d}{dx} \ln(1 + e^{-x}) = -\frac{1}{1 + e^x}", ("= -", "= ")),
    ([r"f(x) := \ln(1 + e^x)"], r"f''(y) \le \frac14", ("14", "15")),
]


@pytest.mark.parametrize(("assume", "claim", "slip"), TWINS)
def test_a_step_is_proved_and_its_slip_refuted(assume, claim, slip):
    assert check(claim, assume).verdict == "proved"
    assert check(claim.replace(*slip), assume).verdict == "refuted"


@pytest.mark.parametrize(
    ("assume", "claim"),
    [
        # Formal calculations with what does not exist.
        ([], r"\int_{-1}^1 \frac{1}{x^2} dx = -2"),
        (["x = 0"], r"\frac{d}{dx} \sqrt{x^2} = 0"),
        # True as they are meant, and false if read by the letter.
        (["y = x^2"], r"\frac{d}{dx} (x y) = 3 x^2"),
        ([], r"\frac{d}{dt} (t w) = w + t \dot{w}"),
        ([], r"\frac{\partial}{\partial w} (w + w_1) = 2"),
        ([], r"\int_0^1 x \, dF(x) \le 1"),
        ([], r"\int_0^1 x f \, dx = \int_0^1 x f(x) \, dx"),
        ([], r"\int_0^1 d n x \, dx = \frac{d n}{2}"),
    ],
)
def test_what_has_no_clear_value_is_left_open(assume, claim):
    assert check(claim, assume).verdict in ("open", "vacuous")


def test_convergence_is_a_condition():
    verdict = check(r"\sum_{t \ge 0} x^t = \frac{1}{1-x}")
    assert verdict.verdict == "conditional"
    assert r"\lvert x\rvert < 1" in verdict.conditions


def test_every_lemma_is_proved():
    for lemma in (value for value in vars(lemmas).values() if isinstance(value, Lemma)):
        assert (lemma.theorem.claim, lemma.theorem.hypotheses) == (lemma.claim, frozenset())


def test_a_sum_from_the_index_of_a_series_has_no_finite_range():
    step = step_of(r"\sum_{j=1}^n j \le \sum_{j \ge 1} \sum_{i \ge j} 2^{-i}")
    assert step.reading.opaque
