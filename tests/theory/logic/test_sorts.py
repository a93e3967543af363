"""No rule changes a sort in one part of a theorem alone, and random chains of rules stay true."""

from collections import Counter

import pytest

from tests.support.fuzzing import WEIGHTS, Unsound, fuzz
from theory.errors import ProofError
from theory.logic.kernel import rules
from theory.logic.terms.core import Const, Lambda, Number, Var
from theory.logic.terms.language import FORALL, ForAll
from theory.logic.terms.sorts import ALPHA, BOOL, REAL, set_of


def two_agree(sort):
    x, y, z = (Var(name, sort) for name in "xyz")
    return x, y, z, x.eq(y) | x.eq(z) | y.eq(z)


def zero_is_one():
    """Booleans have at most two members. A sort changed in the claim alone says so of the reals."""
    x, y, z, claim = two_agree(ALPHA)
    small = Const("small", Lambda(x, ForAll(y, ForAll(z, claim))))

    mixed = rules.specialize(rules.assume(FORALL(small)), Number(0))
    mixed = rules.instantiate_sorts(rules.discharge(FORALL(small), mixed), {ALPHA: BOOL})

    x, y, z, claim = two_agree(BOOL)
    booleans = rules.arithmetic(claim)
    for variable in (z, y, x):
        booleans = rules.generalize(variable, booleans)
    name = small.at(booleans.claim.operands[0].sort)
    p = Var("p", name.sort)
    folding = rules.rewrite(rules.definition(name), Lambda(p, p.eq(name)), rules.reflexivity(name))
    reals = rules.modus_ponens(mixed, rules.rewrite(folding, Lambda(p, FORALL(p)), booleans))

    f = Var("f", reals.claim.head.sort)
    reals = rules.rewrite(rules.definition(reals.claim.head), Lambda(f, f(0)), reals)
    among_three = rules.specialize(rules.specialize(reals, Number(1)), Number(2))
    return rules.arithmetic(Number(0).eq(1), among_three)


@pytest.fixture
def without_the_fix(monkeypatch):
    """The rules apply a constant as a formula's author does, at whatever instance fits."""
    monkeypatch.setattr(rules, "apply", lambda head, *arguments: head(*arguments))


def test_zero_is_not_one():
    with pytest.raises(ProofError, match=r"small of sort .* cannot take 0 of sort real"):
        zero_is_one()


def test_zero_is_one_without_the_fix(without_the_fix):
    theorem = zero_is_one()
    assert theorem.claim == Number(0).eq(1)
    assert not theorem.hypotheses


def test_the_fuzzer_finds_that_hole(without_the_fix):
    with pytest.raises(Unsound):
        for seed in range(19, 119):  # About one seed in eight finds it.
            fuzz(seed)


def test_the_fuzzer_knows_every_rule():
    defined_here = {
        name
        for name, value in vars(rules).items()
        if getattr(value, "__module__", None) == rules.__name__ and not name.startswith("_")
    }
    assert defined_here - {"Theorem"} == set(WEIGHTS)


def test_random_derivations_are_true_in_finite_models():
    made = Counter()
    confirmed = Counter()
    for seed in range(8):
        counts = fuzz(seed)
        made += counts["made"]
        confirmed += counts["confirmed"]
    assert set(made) == set(WEIGHTS)
    assert confirmed.total() > made.total() / 2


@pytest.mark.parametrize("part", ["head", "argument", "binder"])
def test_a_term_whose_sorts_do_not_fit_is_in_no_theorem(part):
    x = Var(f"spoilt {part}")  # Variables are shared, so no other test may use these names.
    inside = Var(f"spoilt set {part}", set_of(REAL))(x)
    formula = ForAll(x, inside & inside) if part == "binder" else inside
    # No public function builds such a term, so this stands for a fault in one of them.
    object.__setattr__(inside.head if part == "head" else x, "sort", BOOL)
    with pytest.raises(ProofError, match="cannot have the sort"):
        rules.assume(formula)
