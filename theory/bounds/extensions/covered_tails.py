"""Theorem 2 and Janson's inequality, carried over to variables that have the law of φ(S)."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from theory.bounds.extensions.covered import (
    COVER_WITNESSES,
    INPUTS,
    SAME_LAW,
    SPLIT_WITNESSES,
    Covered,
    S,
    Splits,
    mapped,
    statistic,
)
from theory.bounds.paper import thm2, thm2_instances
from theory.bounds.paper.setting import N, chi, examples, i
from theory.logic.axioms.axiom import a, b, c, f, p, t, x
from theory.logic.axioms.probability import X, beta, indices, mu
from theory.logic.kernel import rules
from theory.logic.kernel.rules import Theorem
from theory.logic.lemmas import concentration
from theory.logic.lemmas.bounded import STANDARD
from theory.logic.lemmas.concentration import (
    Tails,
    clipped,
    high,
    low,
    s,
    shift,
    value,
    weight,
    width,
)
from theory.logic.lemmas.order import sum_nonnegative
from theory.logic.proof import logic
from theory.logic.proof.calc import Proof, by_arithmetic, lemma
from theory.logic.terms.core import Lambda, Term, Var, substitute
from theory.logic.terms.language import Abs, Bounded, DependsOnly, Max, Min, P, Sum, indicator


@contextmanager
def _witnesses(proof: Proof, claim: Term, witnesses: Sequence[Var]) -> Iterator[None]:
    chain = [logic.unfolded(proof.note(claim))]
    for witness in witnesses:
        chain.append(rules.assume(chain[-1].claim.operands[0](witness)))
    with proof.given(chain[-1].claim):
        yield
    result = logic.detach(proof.last, chain.pop())
    for witness in reversed(witnesses):
        result = logic.exists_elimination(chain.pop(), witness, result)
    proof.know(result)


def _carry_over(proof: Proof, tails: Theorem, g: Term, variable: Term, spread: Term) -> None:
    """From both tails of g(φ(S)) at ε = s, to those of the variable, which is g(X)."""
    means = logic.detach(
        rules.specialize(proof.note(SAME_LAW), g), proof.note(DependsOnly(g, examples))
    )
    mean = rules.specialize(means, Lambda(t, t))
    moved = []
    for tail in logic.conjuncts(tails):
        tail_there = logic.transport(logic.replacing(tail.claim, mean), tail)
        event = logic.with_hole(tail_there.claim.operands[0].operands[1](S), g(mapped))
        there = logic.unfolding(tail_there.claim.operands[0])
        here = logic.unfolding(P(x, mu, event(g(X(x)))))
        same = rules.specialize(means, Lambda(t, indicator(event(t))))
        moved.append(
            rules.arithmetic(
                here.claim.operands[0] <= tail.claim.operands[1], tail_there, there, same, here
            )
        )
    claim = logic.close([s, s > 0], logic.both(*moved))
    same_variable = logic.abstraction(x, proof.note(g(X(x)).eq(variable(x))))
    of_g = logic.folded(Tails(mu, Lambda(x, g(X(x))), spread), claim)
    proof.know(rules.rewrite(same_variable, Lambda(f, Tails(mu, f, spread)), of_g))


def _both_tails(proof: Proof, theorem: Theorem, values: dict[Var, Term], reason: str) -> Theorem:
    """An instance of a result at ε = s, which is assumed positive."""
    general = rules.instantiate_sorts(
        rules.instantiate(theorem, values | {thm2.epsilon: s}), INPUTS
    )
    with proof.given(s > 0):
        proof.apply(general, {}, reason)
    return logic.detach(proof.last, rules.assume(s > 0))


_splits = Splits(mu, f, N, X, chi, beta)
_energy = Sum(i, examples, beta(i) ** 2)


@lemma(STANDARD, _splits, chi * _energy > 0, Tails(mu, f, chi * _energy))
def theorem_2(proof: Proof) -> None:
    proof.note(_energy > 0, by=proof.note(_energy >= 0, by=sum_nonnegative))
    with _witnesses(proof, _splits, SPLIT_WITNESSES):
        tails = _both_tails(proof, thm2.thm2.theorem, {}, "Theorem 2")
        _carry_over(proof, tails, statistic, f, chi * _energy)


@lemma(STANDARD, _splits, Bounded(f))
def split_is_bounded(proof: Proof) -> None:
    with _witnesses(proof, _splits, SPLIT_WITNESSES):
        thm2.parts_are_bounded(proof)
        size = rules.specialize(proof.last, X(x))
        proof.know(
            rules.generalize(
                x,
                logic.transport(
                    logic.replacing(size.claim, proof.note(statistic(X(x)).eq(f(x)))), size
                ),
            )
        )
        proof.note(Bounded(f))


_total, _spread, _sum, *_terms = (
    substitute(term, {indices: examples})
    for term in (
        concentration.total,
        concentration.spread,
        concentration.clipped_sum,
        *concentration.TERMS,
    )
)
_least = Min(c * a, c * b) + p
_clipped = c * Max(a, Min(b, t)) + p
_in_range = by_arithmetic(
    "a clipped value", (_least <= _clipped) & (_clipped <= _least + Abs(c * (b - a)))
)


@lemma(
    STANDARD, Covered(mu, N, X, chi), *_terms, chi * _spread > 0, Tails(mu, _total, chi * _spread)
)
def janson(proof: Proof) -> None:
    for fact in (concentration.clipping_changes_nothing, concentration.sum_depends_on_its_terms):
        proof.meet(fact(I=examples), "a sum of bounded terms")
    same = proof.meet(concentration.squared_widths(I=examples), "squares")
    energy = same.claim.operands[0]
    proof.note(energy > 0, by=[same, proof.note(energy >= 0, by=sum_nonnegative)])
    ends = {a: low(i), b: high(i), c: weight(i), p: shift(i), t: concentration.q(i, value)}
    proof.know(logic.close([i, examples(i), value], rules.instantiate(_in_range.theorem, ends)))
    with _witnesses(proof, Covered(mu, N, X, chi), COVER_WITNESSES):
        values = {
            thm2_instances.q: clipped,
            thm2_instances.a: Lambda(i, substitute(_least, ends)),
            thm2.beta: width,
        }
        tails = _both_tails(proof, thm2_instances.janson.theorem, values, "Janson's inequality")
        _carry_over(proof, tails, _sum, _total, chi * energy)
    proof.know(rules.rewrite(same, Lambda(t, Tails(mu, _total, chi * t)), proof.last))
