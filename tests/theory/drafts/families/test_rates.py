from functools import partial

import pytest

import theory
from tests.support.documents import PATIENT, closed, word

check = partial(theory.check, timeout=PATIENT)

LARGE = [r"T \to \infty"]
# The assumptions, a true step, and the slip that makes it false.
TWINS = [
    (LARGE, r"3\sqrt{T} + \ln T = O(T^{1/2})", ("1/2", "1/3")),
    (LARGE, r"\sum_{t=1}^T \frac1t = \Theta(\ln T)", (r"\ln T", "1")),
    (LARGE, r"T \ln T = o(T^2)", ("^2", "")),
    ([], r"\sqrt{T} \ln^2 T = \tilde{O}(T^{1/2})", ("1/2", "1/3")),
]


@pytest.mark.parametrize(("assume", "claim", "slip"), TWINS)
def test_a_rate_is_proved_and_its_slip_refuted(assume, claim, slip):
    assert check(claim, assume).verdict == "proved"
    assert check(claim.replace(*slip), assume).verdict == "refuted"


@pytest.mark.parametrize(
    ("assume", "claim"),
    [
        ([], r"K \sqrt{T} = O(\sqrt{T})"),  # True just if K is constant.
        (LARGE, r"\frac{1}{\eta} + \eta T = O(\sqrt{T})"),  # True just if η is tuned.
        (LARGE, r"\mathbb{E}[R] = O(\sqrt{T})"),  # Nothing says that this is constant.
        ([], r"n \lesssim d \ln n"),  # A condition on n.
        ([], r"\sqrt{T} \ln T \lesssim \sqrt{T}"),  # Some let ≲ hide logarithms.
        ([*LARGE, r"T \le 10"], "T^2 = O(T)"),  # Nothing meets the assumptions.
    ],
)
def test_a_rate_that_depends_on_its_reading_is_left_open(assume, claim):
    assert word(closed(claim, assume)) == "open"


def test_the_echo_says_what_grows_and_what_is_fixed():
    verdict = check(r"K \sqrt{T} = O(\sqrt{T})", [*LARGE, r"K \text{ constant}"])
    assert verdict.verdict == "proved"
    assert verdict.claim.endswith(r"\text{ as } T \to \infty \text{, with } K \text{ fixed}")
