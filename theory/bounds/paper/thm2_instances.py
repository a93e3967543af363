"""Theorem 2 contains McDiarmid's inequality and Janson's."""

from theory.bounds.paper.eq2 import split
from theory.bounds.paper.setting import (
    INDEPENDENT_COVER,
    SAMPLE,
    C,
    D,
    N,
    S,
    Z,
    chi,
    classes,
    examples,
    i,
    identity_map,
    j,
    law,
    n,
    phi,
    result,
)
from theory.bounds.paper.thm2 import SPREAD, beta, energy, epsilon, f, part, thm2
from theory.logic.lemmas.sums import sum_of_one, sums_differ_in_one_term
from theory.logic.proof.calc import Proof
from theory.logic.proof.statement import Statement
from theory.logic.terms.core import Lambda, Var, substitute
from theory.logic.terms.language import (
    Abs,
    BoundedDifferences,
    DependsOnly,
    E,
    ForAll,
    P,
    Range,
    Sum,
    differ_only_at,
    exp,
    lambdas,
    natural,
)
from theory.logic.terms.sorts import BETA, REAL, function

g = Var("f", function(S.sort, REAL))
inputs = Range(1, n)
_mean = E(S, law, g(S))
_tail = exp(-(2 * epsilon**2 / Sum(i, inputs, beta(i) ** 2)))


@result(
    id="thm2-mcdiarmid",
    title="Theorem 2 at the identity map: McDiarmid's inequality",
    setting=("Let ", S, " be drawn from ", law, "."),
    hypotheses=(
        natural(n),
        DependsOnly(g, inputs),
        BoundedDifferences(g, inputs, beta),
        *(substitute(hypothesis, {N: n}) for hypothesis in SPREAD),
    ),
    inequality=P(S, law, g(S) - _mean > epsilon) <= _tail,
    also=[P(S, law, _mean - g(S) > epsilon) <= _tail],
)
def mcdiarmid(proof: Proof, statement: Statement) -> None:
    reason = "Theorem 2, for the identity map and one class of weight 1"
    instance = proof.apply(
        thm2.theorem, identity_map(n, D) | {f: g, part: Lambda(j, g)}, reason, by=sum_of_one
    )
    for claim, general in zip(
        (statement.inequality, *statement.also), instance.claim.operands, strict=True
    ):
        proof.calc(claim.operands[0]).le(general.operands[1], reason).eq(
            claim.operands[1], "algebra"
        ).qed()


q, a, z = Var("q", function(REAL, BETA, REAL), 1), Var("a", beta.sort, 1), Var("z", BETA)
_total = Sum(i, examples, q(i, phi(i, S)))
_janson = exp(-(2 * epsilon**2 / (chi * energy)))


@result(
    id="thm2-janson",
    title="Theorem 2 for a sum: Janson's inequality",
    setting=SAMPLE,
    hypotheses=(
        *INDEPENDENT_COVER,
        ForAll(i, ForAll(z, (a(i) <= q(i, z)) & (q(i, z) <= a(i) + beta(i))), within=examples),
        *SPREAD[1:],
    ),
    inequality=P(S, law, _total - E(S, law, _total) > epsilon) <= _janson,
    also=[P(S, law, E(S, law, _total) - _total > epsilon) <= _janson],
)
def janson(proof: Proof, statement: Statement) -> None:
    other = Var("z'", Z.sort, 1)
    parts = lambdas([j, Z], Sum(i, C(j), q(i, Z(i))))
    with proof.given(i, examples(i)):
        ends = proof.note((a(i) <= q(i, z)) & (q(i, z) <= a(i) + beta(i)), "each term has a range")
        proof.note(beta(i) >= 0, by=ends)
    with proof.given(Z):
        proof.show(split(proof, Lambda(i, q(i, Z(i)))).claim, "equation (2)")
    with proof.given(j, classes(j), i, C(j, i), Z, other, differ_only_at(i, Z, other)):
        ranges = [
            proof.note((a(i) <= q(i, x)) & (q(i, x) <= a(i) + beta(i))) for x in (Z(i), other(i))
        ]
        (
            proof.calc(Abs(parts(j, Z) - parts(j, other)))
            .eq(
                Abs(q(i, Z(i)) - q(i, other(i))),
                "one term changes",
                by=sums_differ_in_one_term.at(u=i),
            )
            .le(beta(i), "the range of that term", by=ranges)
            .qed()
        )
    reason = "Theorem 2, with the sums over the classes as parts"
    proof.apply(thm2.theorem, {f: Lambda(Z, Sum(i, examples, q(i, Z(i)))), part: parts}, reason)
    for claim in (statement.inequality, *statement.also):
        proof.have(claim, reason)
