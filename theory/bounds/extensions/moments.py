"""Exponential moments of single examples carry over to their sum, at the price of a factor χ."""

from collections.abc import Callable

from theory.bounds.extensions.holdout import class_by_class, empirical, loss, mixed, risk, z
from theory.bounds.paper.eq2 import split
from theory.bounds.paper.events import conclude, event_of
from theory.bounds.paper.setting import (
    C,
    N,
    S,
    chi,
    classes,
    delta,
    examples,
    i,
    j,
    law,
    mapped,
    phi,
    w,
)
from theory.bounds.paper.thm2 import know_independent
from theory.logic.axioms.probability import expectation_of_sum
from theory.logic.kernel.rules import Theorem
from theory.logic.lemmas.exponentials import exp_ln_order
from theory.logic.lemmas.inequalities import jensen_for_exp
from theory.logic.lemmas.linear import linearity
from theory.logic.lemmas.moments import independent_moments
from theory.logic.lemmas.probability import markov, tail_to_confidence
from theory.logic.lemmas.sums import size_of_range
from theory.logic.proof.calc import Proof
from theory.logic.proof.hints import Hint
from theory.logic.proof.statement import Statement
from theory.logic.terms.core import Lambda, Number, Term, Var
from theory.logic.terms.language import E, P, Sum, exp, lambdas, ln
from theory.logic.terms.sorts import REAL, function, sequence_of

budget = chi * ln(1 / delta) / N
means = Lambda(i, E(S, law, loss(phi(i, S))))


def name_means(proof: Proof) -> Theorem:
    """Call the mean loss of an example μᵢ. Returns that the risk is their average."""
    proof.let(Var("mu", sequence_of(REAL), 1), [i], means(i))
    average = 1 / N * Sum(i, examples, means(i))
    return proof.note(risk.eq(average), by=[expectation_of_sum, linearity])


def averaged_over_classes(proof: Proof, term: Term) -> Theorem:
    """⊢ the sum of a term in i, over χ, is the weighted mean of its sums over the classes."""
    proof.note(Sum(j, classes, w(j) / chi).eq(1), by=linearity)
    with proof.given(S):
        along_cover = split(proof, Lambda(i, term))
        proof.note(
            (Sum(i, examples, term) / chi).eq(mixed(Sum(i, C(j), term))),
            by=[along_cover, linearity],
        )
    return proof.last


def example_moments(proof: Proof, term: Term, reason: str, by: Hint) -> Term:
    """Y, where Yᵢ = term(i, zᵢ), once each exp Yᵢ is shown to have a mean of at most 1."""
    Y = proof.let(Var("Y", function(REAL, S.sort, REAL), 1), [i, S], term(i, phi(i, S)))
    with proof.given(i, examples(i)):
        proof.have(E(S, law, exp(Y(i, S))) <= 1, reason, by=by)
    return Y


Moment = Callable[[Proof, Term, str, Hint], tuple[Term, Theorem]]
"""A way from the moments of the examples to that of their sum."""


def moment_over_cover(proof: Proof, term: Term, reason: str, by: Hint) -> tuple[Term, Theorem]:
    """Σ Yᵢ/χ, where Yᵢ = term(i, zᵢ), and that its exponential has a mean of at most 1.

    The reason and the hint show the same of each Yᵢ.
    """
    Y = example_moments(proof, term, reason, by)
    within = Sum(i, C(j), Y(i, S))
    with proof.given(j, classes(j)):
        know_independent(proof)
        proof.have(
            E(S, law, exp(within)) <= 1,
            "the examples of a class are independent",
            by=independent_moments.at(g=term, X=Lambda(S, mapped(S))),
        )
    in_class = proof.last
    total = Sum(i, examples, Y(i, S)) / chi
    along_cover = averaged_over_classes(proof, Y(i, S))
    jensen = (
        proof.calc(E(S, law, exp(total)))
        .eq(E(S, law, exp(mixed(within))), "the cover is exact", by=along_cover)
        .le(
            E(S, law, mixed(exp(within))),
            "Jensen's inequality: exp is convex across the classes",
            by=jensen_for_exp,
        )
    )
    return total, class_by_class(jensen, exp(within), Number(1), in_class)


def unlikely(proof: Proof, event: Term, total: Term, moment: Theorem) -> Theorem:
    """⊢ P(event) ≤ δ, once the last fact is that the total is at least ln(1/δ) on the event."""
    large = proof.last
    with proof.given(S, event):
        at_least = proof.note(total >= ln(1 / delta), by=large)
        proof.note(exp(total) >= 1 / delta, by=[at_least, exp_ln_order(a=total, b=1 / delta)])
    return (
        proof.calc(P(S, law, event))
        .le(P(S, law, exp(total) >= 1 / delta), "one event implies the other", by=proof.last)
        .le(E(S, law, exp(total)) / (1 / delta), "Markov's inequality", by=markov)
        .le(delta, "the moment bound", by=moment)
        .qed()
    )


def centred(rate: Term, penalty: Term) -> Term:
    """(i, z) ↦ λ(μᵢ − ℓ(z)) − ψ, whose exponential has mean at most 1 if ψ is large enough."""
    return lambdas([i, z], rate * (means(i) - loss(z)) - penalty)


def deviation_bound(
    proof: Proof,
    statement: Statement,
    rate: Term,
    penalty: Term,
    reason: str,
    by: Hint,
    over: Moment = moment_over_cover,
) -> None:
    """r ≤ r̂ + ε by Chernoff's method, once the last fact is that λε − ψ is the budget.

    The reason and the hint show that ψ bounds the cumulant of each example at the rate λ.
    """
    balance = proof.last
    width = balance.claim.operands[0].operands[0].operands[1]
    average = name_means(proof)
    total, moment = over(proof, centred(rate, penalty), reason, by)
    exceeds = risk - empirical > width
    with proof.given(S, exceeds):
        (
            proof.calc(total)
            .eq(
                N / chi * (rate * (risk - empirical) - penalty),
                "linearity",
                by=[average, linearity, size_of_range],
            )
            .ge(N / chi * (rate * width - penalty), "the assumed deviation")
            .eq(ln(1 / delta), "the choice of the rate", by=balance)
            .qed()
        )
    unlikely(proof, exceeds, total, moment)
    likely = proof.note(P(S, law, risk - empirical <= width) >= 1 - delta, by=tail_to_confidence)
    with proof.given(S, event_of(likely)):
        proof.note(statement.inequality, "the assumed event", by=proof.note(event_of(likely)))
    conclude(proof, statement, likely, reason="the complementary event")
