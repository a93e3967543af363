import pytest

from tests.benchmarks.soundness import audit
from tests.support.documents import PATIENT, closed, word
from theory.drafts.families.growth import lemmas
from theory.logic.proof.lemma import Lemma

COUNTS = [r"n, d \in \mathbb{N}", r"d \le n"]
CLASS = [*COUNTS, r"\mathrm{VCdim}(H) = d"]
# The assumptions, a true step, and the slip that makes it false.
TWINS = [
    (COUNTS, r"\sum_{i=0}^d \binom{n}{i} \le (en/d)^d", ("en", "n")),
    (COUNTS[:1], r"\sum_{i=0}^d \binom{n}{i} \le (n + 1)^d", (" + 1", "")),
    (CLASS, r"\Pi_H(n) \le (en/d)^d", ("en", "n")),
    (CLASS, r"\tau_H(n) \le \sum_{k=0}^d \binom{n}{k}", ("k=0", "k=1")),
    (
        [*COUNTS, r"H \text{ has VC dimension at most } d"],
        r"\ln \mathcal{S}(H, 2n) \le d \ln \frac{2en}{d}",
        ("2en", "en"),
    ),
    (CLASS, r"\sqrt{2 \ln \Pi_H(n)} \le \sqrt{2 d \ln(en/d)}", ("2 d", "d")),
]


@pytest.mark.parametrize(("assume", "claim", "slip"), TWINS)
def test_a_step_is_proved_and_its_slip_refuted(assume, claim, slip):
    assert word(closed(claim, assume)) == "proved"
    assert word(closed(claim.replace(*slip), assume)) == "refuted"


def test_sauers_bound_needs_more_points_than_the_dimension():
    assert word(closed(r"\Pi_H(n) \le (en/d)^d", [CLASS[0], CLASS[2]])) == "refuted"


def test_a_class_that_is_described_further_gets_no_counterexample():
    assert word(closed(r"\Pi_H(n) \le 2", [*CLASS, "|H| = 2"])) == "open"


def test_generated_steps_get_no_wrong_verdict():
    counts, faults = audit(range(12), PATIENT, ["growth"])
    assert faults == []
    assert min(counts["growth", "proved"], counts["growth", "refuted"]) >= 2


def test_every_lemma_is_proved():
    for lemma in (value for value in vars(lemmas).values() if isinstance(value, Lemma)):
        assert (lemma.theorem.claim, lemma.theorem.hypotheses) == (lemma.claim, frozenset())
