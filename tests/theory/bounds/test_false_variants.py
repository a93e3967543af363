"""A false variant of each result goes through the same derivation, and fails at a named step."""

from dataclasses import replace

import pytest

from tests.support.variants import swapped, with_bound, without
from theory.bounds.extensions import tail_mean
from theory.bounds.extensions.thm7_uniform import odds, radius
from theory.bounds.paper import setting, thm7a
from theory.bounds.paper.kernels import B
from theory.bounds.paper.setting import chi, delta
from theory.bounds.results.catalogue import STATEMENTS
from theory.bounds.results.result import Result
from theory.errors import InputError, ProofError
from theory.logic.kernel import rules
from theory.logic.lemmas.binomial import m
from theory.logic.proof.calc import Proof, StepError
from theory.logic.terms import language as L
from theory.logic.terms.core import Const, Var, subterms
from theory.logic.terms.sorts import REAL, function


def bound(old, new):
    return lambda statement: with_bound(statement, lambda side: swapped(side, old, new))


def halved(statement):
    return with_bound(statement, lambda side: side / 2)


def drop(name):
    """Remove the one hypothesis that mentions this constant."""
    return lambda statement: without(
        statement, lambda h: any(isinstance(t, Const) and t.name == name for t in subterms(h))
    )


def drop_exactly(hypothesis):
    return lambda statement: without(statement, hypothesis.__eq__)


epsilon = Var("epsilon")
VARIANTS = [
    ("eq2", halved, "drop the zero terms"),
    ("eq2", drop("indicator"), "the cover is exact"),
    ("thm2", bound(2 * epsilon**2, 3 * epsilon**2), "Cauchy-Schwarz"),
    ("thm2", bound(chi, 1), "Cauchy-Schwarz"),
    ("thm2", drop("disjoint"), "disjoint"),
    ("thm2", drop_exactly(epsilon > 0), "best λ"),
    ("thm2-mcdiarmid", bound(2 * epsilon**2, 3 * epsilon**2), "algebra"),
    ("thm2-mcdiarmid", drop("bounded_differences"), "Theorem 2"),
    ("thm2-janson", bound(chi, 1), "Theorem 2"),
    ("thm2-janson", drop("disjoint"), "Theorem 2"),
    ("eq4", bound(2 * setting.N, 4 * setting.N), "algebra"),
    ("eq4", drop("le"), "Theorem 4a"),
    ("thm4a", bound(chi, 1), "the bound on the mean"),
    ("thm4a", drop("disjoint"), "independent set"),
    ("thm4b", bound(3, 1), "the second event"),
    ("thm4b", bound(chi, 1), "the second event"),
    ("thm4b", drop("depends_only"), "Theorem 4a"),
    ("thm6.1", halved, "Definition 3"),
    ("thm6.1", drop("lipschitz"), "contraction"),
    ("thm6.2", bound(chi, 1), "algebra"),
    ("thm6.2", drop("rademacher"), "the assumed rate"),
    ("thm6.3", bound(2 * B, B), "algebra"),
    ("thm6.3", bound(chi, 1), "algebra"),
    ("thm6.3", drop("in_kernel_ball"), "kernel's ball"),
    ("eq8", bound(chi, 1), "the bound on the complexity"),
    ("eq8", drop("disjoint"), "Theorem 4b"),
    ("thm7a", bound(2 * B, B), "algebra"),
    ("thm7a", drop("in_kernel_ball"), "kernel's ball"),
    ("thm7b", bound(2 * B, B), "probability"),
    ("thm7b", bound(2 / delta, 1 / delta), "probability"),
    ("thm7b", drop("probability"), "tower rule"),
    ("thm7b", lambda statement: replace(statement, provided=None), "probability"),
    ("rate-remark", bound(2, 1), "at most 1"),
    ("rate-remark", drop_exactly(L.natural(Var("n_plus"))), "algebra"),
    ("thm2-sharp", bound(2 * epsilon**2, 3 * epsilon**2), "the upper tail"),
    ("thm2-sharp", drop("disjoint"), "disjoint"),
    ("thm4c", bound(chi, 1), "the assumed event"),
    ("thm4c", bound(1 / delta, 1), "the assumed event"),
    ("thm7a-uniform", bound(odds, 1 / delta), "the share of the risk"),
    ("thm7b-uniform", bound(odds, 1 / delta), "the share of the risk"),
    ("thm7b-uniform", bound(radius, Var("B_0")), "the share of the risk"),
    ("thm7b-uniform", drop("in_kernel_ball"), "Theorem 7 for this radius"),
    ("holdout-hoeffding", bound(chi, 1), "the assumed event"),
    ("holdout-hoeffding", drop("disjoint"), "disjoint"),
    ("holdout-kl", bound(chi, 1), "the continuity of the law"),
    ("holdout-kl", drop("disjoint"), "disjoint"),
    ("tail-mean", bound(m, setting.N), "the continuity of the law"),
    ("tail-mean", drop_exactly(tail_mean.ONE_SIZE), "one size"),
    ("tail-mean", drop_exactly(tail_mean.ONE_MEAN), "one mean"),
    ("holdout-clusters", bound(2 * setting.N**2, 4 * setting.N**2), "the assumed event"),
    ("read-k-hoeffding", bound(chi, 1), "the assumed event"),
    ("read-k-hoeffding", drop("indicator"), "Finner"),
    ("read-k-kl", drop("depends_only"), "a side condition"),
]


def test_every_result_has_a_false_variant():
    assert {id for id, _, _ in VARIANTS} == set(STATEMENTS)


@pytest.mark.parametrize(("id", "falsify", "step"), VARIANTS)
def test_the_derivation_fails_at_a_named_step(id, falsify, step):
    false = falsify(STATEMENTS[id])
    with pytest.raises(StepError) as failure:
        false.theorem  # noqa: B018
    assert step in failure.value.reason


def test_a_failed_derivation_is_open():
    result = Result(halved(STATEMENTS["eq2"]))
    assert (result.verdict, result.axioms) == ("open", [])
    assert "drop the zero terms" in result.failure


def test_an_argument_cannot_bring_its_own_hypothesis():
    false = halved(STATEMENTS["eq2"])
    cheat = replace(
        false, argument=lambda proof, statement: proof.know(rules.assume(statement.claim))
    )
    assert Result(cheat).verdict == "open"


@pytest.mark.parametrize("id", ["thm7a", "thm7b"])
def test_a_radius_that_depends_on_the_sample_cannot_be_put_in(id):
    statement = STATEMENTS[id]
    chosen = Var("radius", function(thm7a.S.sort, REAL))(thm7a.S)
    wanted = with_bound(statement, lambda side: swapped(side, B, chosen)).claim
    assert thm7a.S not in wanted.free

    # Instantiating speaks of some other, fixed sample: the one under the probability is bound.
    instance = rules.instantiate(statement.theorem, {B: chosen})
    assert thm7a.S in instance.claim.free
    with pytest.raises(ProofError, match="constrains it"):
        rules.generalize(thm7a.S, instance)
    proof = Proof(instance.hypotheses, statement.library)
    with pytest.raises(StepError):
        proof.note(wanted, by=instance)
    with pytest.raises(InputError, match="finite number"):
        Result(statement).latex(set={"B": "radius(S)"})


def test_the_order_of_probability_and_for_all_matters():
    statement = STATEMENTS["thm7a"]
    member, members = statement.for_all
    one_at_a_time = L.ForAll(member, replace(statement, for_all=None).claim, within=members)
    with pytest.raises(StepError):
        Proof([one_at_a_time], statement.library).note(statement.claim)
