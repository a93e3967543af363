"""The setting of the held-out bounds: one loss in [0, 1], fixed before the sample is drawn."""

from theory.bounds.paper.setting import (
    CONFIDENT,
    INDEPENDENT_COVER,
    N,
    S,
    chi,
    classes,
    examples,
    i,
    j,
    law,
    phi,
    w,
)
from theory.logic.axioms.probability import expectation_of_sum
from theory.logic.kernel.rules import Theorem
from theory.logic.lemmas.confidence import inversion, unit_interval
from theory.logic.lemmas.linear import linearity
from theory.logic.lemmas.order import sum_nonnegative
from theory.logic.lemmas.sums import size_of_range
from theory.logic.proof.abbreviation import Abbreviation
from theory.logic.proof.calc import Chain, Proof
from theory.logic.proof.statement import Statement
from theory.logic.terms.core import Lambda, Term, Var
from theory.logic.terms.language import E, ForAll, Sum
from theory.logic.terms.sorts import BETA, REAL, function

loss, z = Var("ell", function(BETA, REAL)), Var("z", BETA)
q, r, r_hat = Var("q"), Var("r"), Var("r_hat")
U = Var("U", function(REAL, REAL))  # The upper confidence limit, as a function of r̂.
empirical = 1 / N * Sum(i, examples, loss(phi(i, S)))
risk = E(S, law, empirical)

HYPOTHESES = (*INDEPENDENT_COVER, ForAll(z, unit_interval(loss(z))), *CONFIDENT)
EMPIRICAL, RISK = Abbreviation(r_hat, (), empirical), Abbreviation(r, (), risk)


def know_range(proof: Proof) -> None:
    """0 ≤ r̂ ≤ 1 on every sample."""
    with proof.given(S):
        total = Sum(i, examples, loss(phi(i, S)))
        most = proof.calc(total).le(Sum(i, examples, 1)).eq(N, by=size_of_range).qed()
        proof.note(unit_interval(empirical), "the loss lies in [0, 1]", by=[most, sum_nonnegative])


def mixed(term: Term) -> Term:
    """The weighted mean over the classes of a term in j."""
    return Sum(j, classes, w(j) / chi * term)


def class_by_class(chain: Chain, term: Term, bound: Term, in_class: Theorem) -> Theorem:
    """Finish a chain that has reached E mixed(term), given that E term ≤ bound in each class."""
    return (
        chain.eq(
            mixed(E(S, law, term)), "linearity of expectation", by=[expectation_of_sum, linearity]
        )
        .le(mixed(bound), "the bound for each class", by=in_class)
        .eq(bound, "the total weight", by=linearity)
        .qed()
    )


def invert(proof: Proof, statement: Statement, limit: Term, mean: Term) -> None:
    """The statement, once the last fact is that P(r̂ ≤ q) ≤ δ wherever limit(q) < mean."""
    reason = (
        "the values at which the bound fails are together that unlikely, "
        "by the continuity of the law"
    )
    likely = proof.meet(inversion(mu=law, f=Lambda(S, empirical), U=limit, r=mean), reason)
    proof.have(statement.claim, reason, by=likely)
