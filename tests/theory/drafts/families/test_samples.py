from random import Random
from types import SimpleNamespace

import pytest

from tests.support import generated_samples
from tests.support.documents import closed, word
from theory.drafts.families.samples import lemmas

SAMPLE = [r"Z_i \text{ i.i.d.}", r"n \in \mathbb{N}"]
SIGNS = [*SAMPLE, r"\sigma_i \text{ i.i.d. Rademacher}"]
APART = [*SIGNS, r"\sigma \text{ is independent of } Z"]
GHOST = r"Z' \text{ is an independent copy of } Z"
SUP = r"\sup_{f \in F}"
DEVIATION = r"\mathbb{E}[f(Z_1)] - \frac1n \sum_{i=1}^n f(Z_i)"
FIT = r"\frac1n \sum_{i=1}^n \sigma_i f(Z_i)"
LEMMA = rf"\mathbb{{E}} {SUP} ({DEVIATION}) \le 2 \mathbb{{E}} {SUP} {FIT}"
SWAPPED = r"\sum_{i=1}^n \sigma_i (f(Z_i') - f(Z_i))"
# The assumptions, a true step, and the slip that makes it false.
TWINS = [
    (APART, LEMMA, ("2 ", "")),
    (
        [*SAMPLE, r"Z \text{ is an independent copy of } Z_1"],
        r"\mathbb{E} \sum_{i=1}^n Z_i^2 = n \mathbb{E}[Z^2]",
        ("[Z^2]", "[Z]^2"),
    ),
    (
        [*SIGNS, GHOST],
        rf"\mathbb{{E}}_{{S, S', \sigma}} {SUP} |{SWAPPED}|"
        rf" \le 2 n \mathbb{{E}}_S \mathbb{{E}}_\sigma {SUP} |{FIT}|",
        ("2 ", ""),
    ),
    (
        [*SAMPLE, GHOST],
        rf"\mathbb{{E}}_S {SUP} ({DEVIATION})"
        rf" \le \mathbb{{E}}_{{S, S'}} {SUP} \frac1n \sum_{{i=1}}^n (f(Z_i') - f(Z_i))",
        (r"\le", r"\ge"),
    ),
]


@pytest.mark.parametrize(("assume", "claim", "slip"), TWINS)
def test_a_step_is_proved_and_its_slip_refuted(assume, claim, slip):
    assert word(closed(claim, assume)) == "proved"
    assert word(closed(claim.replace(*slip), assume)) == "refuted"


def test_signs_that_may_depend_on_the_sample_give_a_condition():
    outcome = closed(LEMMA, SIGNS)
    assert word(outcome) == "conditional"
    assert r"\sigma_i \text{ is independent of } Z_i" in outcome.conditions


def test_signs_must_be_independent_of_the_ghost_sample_too():
    plain = SWAPPED.replace(r"\sigma_i", "")
    claim = rf"\mathbb{{E}} {SUP} {plain} = \mathbb{{E}} {SUP} {SWAPPED}"
    both = r"\sigma \text{ is independent of } (Z, Z')"
    assert word(closed(claim, [*SIGNS, GHOST, both])) == "proved"
    assert word(closed(claim, [*APART, GHOST])) != "proved"


@pytest.mark.parametrize(
    ("claim", "assume"),
    [
        # The members need not have one law.
        (LEMMA, [r"Z_i \text{ independent}", *APART[1:]]),
        # Only a part of the sample is said to be i.i.d.
        (LEMMA, [r"Z_1, \dots, Z_m \text{ i.i.d.}", *APART[1:]]),
        # The left side is still a function of the sample.
        (LEMMA.replace(r"\mathbb{E} ", r"\mathbb{E}_\sigma ", 1), APART),
    ],
)
def test_symmetrization_is_not_proved_without_its_hypotheses(claim, assume):
    assert word(closed(claim, assume)) != "proved"


@pytest.mark.parametrize("family", generated_samples.FAMILIES)
def test_the_soundness_run_would_notice_a_wrong_proof(family):
    proved = SimpleNamespace(verdict="proved", reason="")
    steps = [generated_samples.generate(family, Random(seed)) for seed in range(12)]
    assert {step.fault(proved) for step in steps} == {None, "proved, but it fails in a world"}


def test_every_lemma_is_proved():
    for lemma in (*lemmas.ONE_SIDED, *lemmas.TWO_SIDED):
        assert (lemma.theorem.claim, lemma.theorem.hypotheses) == (lemma.claim, frozenset())
