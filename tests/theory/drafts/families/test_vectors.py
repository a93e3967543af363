"""Convex analysis and linear algebra. `tests.benchmarks.steps` runs the whole files of cases."""

import json
import re
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.support.documents import closed, step_of, word
from tests.support.generated import generate
from theory.logic.proof.lemma import Lemma

ROOT = Path(__file__).parents[4]
LINES = (ROOT / "tests" / "cases" / "vectors.jsonl").read_text().splitlines()
CASES = {case["id"]: case for case in map(json.loads, LINES)}
MANUAL = (ROOT / "docs" / "mathematics.md").read_text(encoding="utf-8")
EXAMPLES = re.findall(r"^\| `(.*?)` \| `(.*?)` \| `(.*?)` \|$", MANUAL, re.M)
KEYS = {
    "convex-jensen": "Jensen's inequality",
    "convex-online": "optimality",
    "convex-cocoercive": "co-coercivity",
    "convex-stationary": "first-order optimality",
    "convex-mirror-stability": "Hölder's inequality",
    "convex-prox": "first-order optimality",
    "convex-hedge-potential": "termwise comparison",
    "convex-scalar-midpoint": "convexity",
    "matrices-determinant": "laws of determinants",
    "matrices-submultiplicative": "the operator norm",
    "matrices-rayleigh": "Rayleigh's principle",
    "matrices-ridge-error": "the inverse",
}


@pytest.mark.parametrize(("assume", "claim", "slip"), EXAMPLES)
def test_the_manual_is_right(assume, claim, slip):
    assert [word(closed(step, [assume])) for step in (claim, slip)] == ["proved", "refuted"]


@pytest.mark.parametrize("name", KEYS)
def test_a_step_is_proved_by_its_key_fact_and_its_twin_refuted(name):
    true, false = (
        closed(CASES[name + end]["claim"], CASES[name + end]["assume"]) for end in ("-t", "-f")
    )
    assert (word(true), word(false)) == ("proved", "refuted")
    assert KEYS[name] in true.lemmas


@pytest.mark.parametrize(
    ("assume", "claim"),
    [
        (r"A, B \text{ matrices}", "e^{A + B} = e^A e^B"),
        (r"A, B \text{ matrices}", r"\exp(A + B) = \exp(A) \exp(B)"),
        (r"A, B \text{ matrices}", r"\sqrt{A} \sqrt{B} = \sqrt{B} \sqrt{A}"),
        (r"A, B \text{ matrices}", "p(A) q(B) = q(B) p(A)"),
        (
            r"A, B \text{ random matrices}",
            r"\mathbb{E}[A] \mathbb{E}[B] = \mathbb{E}[B] \mathbb{E}[A]",
        ),
        (r"A \text{ matrix}", "AB = BA"),
        (r"A \text{ matrix}; f(x) := x^2", r"f(A) \ge 0"),
        (r"A_i \in \mathbb{R}^{d \times d} \text{ for all } i", "A_1 A_2 = A_2 A_1"),
        (r"A_1, \dots, A_n \in \mathbb{R}^{d \times d}", "A_1 A_2 = A_2 A_1"),
        (r"A, B \in [0, 1]^{d \times d}", "AB = BA"),
        (r"A, B \in \mathbb{S}^d_+", "AB = BA"),
    ],
)
def test_a_matrix_is_never_a_number_that_commutes(assume, claim):
    assert word(closed(claim, [assume])) in ("open", "refuted")


@pytest.mark.parametrize(
    ("assume", "claim"),
    [
        ("nothing", r"\|f + g\|_H \le \|f\|_H + \|g\|_H"),
        ("nothing", r"X_t^\top Y_t = Y_t^\top X_t"),
        (r"A \text{ matrix}", r"\|A\|^2 = \operatorname{tr}(A^\top A)"),
        (r"f(x) = \|x\|^2", r"\langle \nabla f(x), x \rangle = 2 f(x)"),
        (r"\|\nabla f(x)\| \le G", r"\|\nabla f(x) - \nabla f(y)\| \le 2G"),
        (r"n \in \mathbb{N}", r"\nabla f(x) = \frac1n \sum_{i=1}^n \nabla f_i(x)"),
        (r"\Pi \text{ is the projection onto } \Delta", r"\|\Pi(x)\| \le 1"),
    ],
)
def test_what_may_be_meant_otherwise_cannot_be_refuted(assume, claim):
    reading = step_of(claim, [assume]).readings[0][0]
    assert [*reading.opaque, *reading.unverifiable]


def test_a_norm_with_a_dual_is_not_euclidean():
    claim = r"\|x + y\|^2 = \|x\|^2 + 2 \langle x, y \rangle + \|y\|^2"
    assert word(closed(claim, [r"\|x\|_* \le 1"])) == "refuted"


def test_an_operator_norm_is_no_dual():
    claim = r"\|Ax\| \le \|A\|_{\mathrm{op}} \|x\|"
    assert word(closed(claim, [r"A \text{ matrix}"])) == "proved"


def test_an_inverse_needs_a_condition():
    assert closed("A^{-1} A = I", [r"A \text{ matrix}"]).conditions == [r"\det(A) \ne 0"]


def test_the_independent_evaluator_agrees_and_can_disagree():
    seen = set()
    for seed in range(8):
        step = generate(seed, ("convex", "matrices"))
        outcome = closed(step.claim, step.assume)
        verdict = SimpleNamespace(
            verdict=word(outcome), reason=outcome.reason, counterexample=outcome.counterexample
        )
        assert step.fault(verdict) is None
        if verdict.verdict == "refuted" and step.fault(
            SimpleNamespace(verdict="proved", reason="")
        ):
            seen.add("a false proof is caught")
        seen.add(verdict.verdict)
    assert seen >= {"proved", "refuted", "a false proof is caught"}


@pytest.mark.parametrize(
    "module", ["convex.slopes", "convex.lemmas", "convex.jensen", "matrices.lemmas"]
)
def test_every_lemma_is_proved(module):
    values = vars(import_module(f"theory.drafts.families.{module}")).values()
    lemmas = [value for value in values if isinstance(value, Lemma)]
    assert lemmas
    for lemma in lemmas:
        assert (lemma.theorem.claim, lemma.theorem.hypotheses) == (lemma.claim, frozenset())


def test_readings_that_differ_in_a_semidefinite_order_are_told_apart():
    assume = [r"w \text{ vector}", r"g(t + 1) w w^\top \succeq \lambda w w^\top"]
    assert word(closed(r"w w^\top \preceq 2 w w^\top", assume)) == "proved"
