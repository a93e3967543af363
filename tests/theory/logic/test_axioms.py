"""Hypothesis looks for a finite model that breaks each axiom, and must break a false copy."""

from dataclasses import replace
from fractions import Fraction
from itertools import product
from pathlib import Path
from random import Random
from types import SimpleNamespace

import pytest
from hypothesis import Phase, find, settings
from hypothesis import strategies as st
from hypothesis.errors import NoSuchExample

from tests.support.models import Model, random_law, random_value, sequence
from tests.support.variants import swapped
from theory.logic.axioms import AXIOMS, Axiom, calculus, probability
from theory.logic.proof.matching import head_of
from theory.logic.terms import analysis, core, matrices, shattering
from theory.logic.terms import language as L
from theory.logic.terms.core import Var, subterms
from theory.logic.terms.sorts import ALPHA, REAL, sequence_of

HALF = Fraction(1, 2)
# These are tested in test_calculus_axioms.py.
ON_THE_REAL_LINE = [value.name for value in vars(calculus).values() if isinstance(value, Axiom)]
IN_FINITE_MODELS = [name for name in AXIOMS if name not in ON_THE_REAL_LINE]


def drop(position):
    return lambda axiom: replace(
        axiom, premises=axiom.premises[:position] + axiom.premises[position + 1 :]
    )


def swap(old, new):
    return lambda axiom: replace(axiom, conclusion=swapped(axiom.conclusion, old, new))


def right_side(change):
    def falsify(axiom):
        left, right = axiom.conclusion.operands
        return replace(axiom, conclusion=head_of(axiom.conclusion)(left, change(right)))

    return falsify


def negate(axiom):
    return replace(axiom, conclusion=~axiom.conclusion)


doubled, lowered = right_side(lambda side: 2 * side), right_side(lambda side: side - 1)
a, b, c, i, k = (Var(name) for name in "abcik")
FALSIFIED = {
    "extensionality": drop(0),
    "pair-parts": negate,
    "induction": drop(1),
    "square-root": drop(0),
    "exp-of-sum": swap(L.exp(a) * L.exp(b), L.exp(a) + L.exp(b)),
    "exp-tangent": swap(1, 2),
    "exp-of-ln": drop(0),
    # No finite model has an infinite set, so these two can only be negated.
    "range-finite": negate,
    "subset-finite": negate,
    "listing": swap(i < k, i <= k),
    "sum-linear": right_side(lambda side: side.operands[0]),
    "sum-monotone": drop(0),
    "sum-exchange": doubled,
    "sum-over-subset": drop(0),
    "sum-of-one-term": drop(0),
    "sum-shift": swap(k + b, b),
    "real-power": drop(0),
    "power-of-zero": drop(1),
    "integer-power": drop(1),
    "product-of-range": swap(b < a, b <= a),
    "product-congruence": drop(0),
    "product-monotone": drop(1),
    "product-of-products": doubled,
    "exp-of-finite-sum": doubled,
    "finite-maximum": drop(1),
    "sup-upper": drop(0),
    "sup-least": drop(1),
    "sup-of-values": drop(1),
    "expectation-of-constant": doubled,
    "expectation-linear": right_side(lambda side: side.operands[0]),
    "expectation-of-sum": doubled,
    "expectation-monotone": drop(0),
    "fubini": doubled,
    "continuity": drop(0),
    "fubini-coordinate": drop(0),
    "conditional-law": right_side(lambda side: side.operands[0]),
    "tower": swap(probability.sides, probability.product),
    "disjoint-blocks": drop(1),
    "exchange-coordinates": swap(
        probability.exchanged(probability.indices, probability.copy, probability.S),
        probability.copy,
    ),
    "mcdiarmid-moment": swap(8, 9),
    "fair-coin": swap(2, 3),
    "sign-flip": drop(0),
    "law-of-signs": drop(0),
    "contraction": drop(3),
    "sauer": drop(0),
    "mean-of-bounded": negate,
    "mean-dominated": negate,
    "mean-linear": swap(c * L.EXPECTATION(probability.mu, probability.f), c),
    "mean-monotone": drop(0),
    "mean-of-sum": negate,
    "mean-of-product": drop(0),
    "inner-symmetric": right_side(lambda side: -side),
    "inner-nonnegative": swap(0, 1),
    "inner-linear": swap(
        core.MULTIPLY(c, L.inner(*(Var(n, L.inner.sort.parts[0]) for n in "uv"))), c
    ),
    "inner-of-sum": doubled,
    "inverse-law": drop(0),
    "determinant-of-product": right_side(lambda side: core.ADD(*side.operands)),
    "determinant-of-transpose": right_side(lambda side: -side),
    "determinant-of-multiple": swap(c ** Var("n"), c),
    "determinant-of-rank-one": lowered,
    "determinant-positive": drop(0),
}


def mixed_signs(random):
    low = random.choice([-1, 0])
    return {"A": lambda x: True, "f": lambda x: low, "g": lambda x: x}


def initial_segment(random):
    end = random.choice([0, 1, 100])
    return {"A": lambda x: x <= end}


def local_functions(random):
    blocks = [{p for p in (1, 2) if random.random() < 0.6} for _ in range(2)]
    return {
        "B": lambda i: lambda p: i in (1, 2) and p in blocks[i - 1],
        "X": lambda S: sequence([sum(S(p) for p in block) % 2 for block in blocks], 0),
    }


def two_bits(random):
    first, second = random_law(random, [0, 1]), random_law(random, [0, 1])
    used = random.choice([{1}, {2}, {1, 2}])
    table = {(x, y): random.randint(0, 1) for x in (0, 1) for y in (0, 1)}
    return {
        "mu": [((x, y), p * q) for x, p in first for y, q in second],
        "X": lambda outcome: sequence(outcome, 0),
        "I": used.__contains__,
        "g": lambda z: table[tuple(z(p) if p in used else 0 for p in (1, 2))],
    }


def two_signs(random):
    """They may be unfair, and they may be one sign twice."""
    first = random.choice([[(-1, HALF), (1, HALF)], random_law(random, [-1, 1])])
    are_one = random.random() < 0.3
    table = {(x, y): random.randint(0, 3) for x in (-1, 1) for y in (-1, 1)}
    return {
        "n": 2,
        "mu": [((x, x if are_one else y), p * HALF) for x, p in first for y in (-1, 1)],
        "X": lambda outcome: sequence(outcome if isinstance(outcome, tuple) else (1, 1), 0),
        "g": lambda z: table.get((z(1), z(2)), 0),
    }


def lipschitz_maps(random):
    slopes = [(random.randint(-2, 2), random.randint(-2, 2)) for _ in range(2)]
    return {"u": lambda i: lambda t: slopes[i - 1][t > 0] * t + 1, "n": 2}


def made_of_matrices(entry):
    """Draws A, B, c, u and v, and makes C of them."""

    def values(random):
        def table():
            return sequence([random.randint(-2, 2) for _ in range(2)], 0)

        A, B = (sequence([table(), table()], table()) for _ in "AB")
        drawn = dict(n=random.choice([1, 2, 2]), A=A, B=B, c=random.randint(-2, 2))
        drawn |= dict(u=table(), v=table())
        return drawn | {"C": lambda i: lambda j: entry(SimpleNamespace(**drawn), i, j)}

    return values


# Values that random tables would seldom hit upon.
LIKELY_TO_MEET_PREMISES = {
    "induction": initial_segment,
    "product-monotone": lambda random: mixed_signs(random) if random.random() < 0.3 else {},
    "disjoint-blocks": local_functions,
    "mcdiarmid-moment": two_bits,
    "law-of-signs": two_signs,
    "contraction": lipschitz_maps,
    "inverse-law": made_of_matrices(None),
    "determinant-of-product": made_of_matrices(
        lambda m, i, j: sum(m.A(i)(k) * m.B(k)(j) for k in range(1, m.n + 1))
    ),
    "determinant-of-transpose": made_of_matrices(lambda m, i, j: m.A(j)(i)),
    "determinant-of-multiple": made_of_matrices(lambda m, i, j: m.c * m.A(i)(j)),
    "determinant-of-rank-one": made_of_matrices(lambda m, i, j: (i == j) + m.u(i) * m.v(j)),
    "determinant-positive": made_of_matrices(None),
}


# A premise on all pairs of sequences is slow to test on the usual 64.
FEW_SEQUENCES = {sequence_of(REAL): [sequence(pair, 0) for pair in product((-1, 1), repeat=2)]}
# It takes four classifiers to shatter two points.
CARRIERS = {"law-of-signs": FEW_SEQUENCES, "sauer": {ALPHA: list(range(5))}}


def model_for(axiom, seed):
    random = Random(seed)
    values = LIKELY_TO_MEET_PREMISES.get(axiom.name, lambda _: {})(random)
    carriers = CARRIERS.get(axiom.name)
    return Model(values, carriers, draw=lambda model, v: random_value(random, model, v.sort))


def search(axiom, is_wanted):
    options = settings(max_examples=400, phases=[Phase.generate])
    return find(
        st.integers(0, 2**32), lambda seed: is_wanted(model_for(axiom, seed)), settings=options
    )


@pytest.mark.parametrize("name", IN_FINITE_MODELS)
def test_no_finite_model_breaks_the_axiom(name):
    axiom = AXIOMS[name]
    search(axiom, lambda model: all(map(model, axiom.premises)))
    with pytest.raises(NoSuchExample):
        search(axiom, lambda model: not model(axiom.formula))


@pytest.mark.parametrize("name", IN_FINITE_MODELS)
def test_a_finite_model_breaks_a_false_copy(name):
    false = FALSIFIED[name](AXIOMS[name])
    seed = search(false, lambda model: not model(false.formula))
    assert not model_for(false, seed)(false.formula)


def constants(*terms):
    return {
        part.declared for term in terms for part in subterms(term) if isinstance(part, core.Const)
    }


def test_rules_for_sup_and_expectation_ask_for_boundedness():
    """Finite models cannot show that such a premise is missing, so each exception is argued."""
    needs_none = {
        "sup-least": "its premise is an upper bound",
        "sup-of-values": "both sides are infinite together",
        "expectation-of-constant": "a constant is bounded",
        "mcdiarmid-moment": "finitely many bounded differences add up to a bound",
        "integral-of-means": "its premise bounds the integrand at each point",
        "series-of-means": "its premise bounds each term",
        "fair-coin": "two outcomes",
        "sign-flip": "finitely many outcomes",
        "law-of-signs": "a function of finitely many signs",
    }
    for axiom in AXIOMS.values():
        if constants(axiom.conclusion) & {L.SUP, L.EXPECTATION} and axiom.name not in needs_none:
            used = constants(*axiom.premises)
            assert (
                used & {L.Bounded, L.BoundedOn, L.BoundedAbove, analysis.HasMean}
                or {L.EXISTS, L.Abs} <= used
            ), axiom.name


def test_axioms_use_only_the_general_language():
    general = {
        value
        for module in (core, L, analysis, matrices, shattering)
        for value in vars(module).values()
        if isinstance(value, core.Const)
    }
    assert constants(*(axiom.formula for axiom in AXIOMS.values())) <= general


def test_the_manual_lists_every_axiom_with_its_fact():
    manual = (Path(__file__).parents[3] / "docs" / "trust.md").read_text(encoding="utf-8")
    for axiom in AXIOMS.values():
        assert f"| `{axiom.name}` | {axiom.fact} |" in manual
