"""Equation (2): a sum over the examples splits along an exact cover."""

from theory.bounds.paper.setting import (
    COVER,
    EXACT,
    C,
    N,
    chi,
    classes,
    examples,
    i,
    j,
    kappa,
    result,
    w,
)
from theory.logic.kernel.rules import Theorem
from theory.logic.lemmas.bounded import STANDARD
from theory.logic.lemmas.inequalities import cauchy_schwarz_for_roots
from theory.logic.lemmas.linear import linearity
from theory.logic.lemmas.order import sum_nonnegative
from theory.logic.lemmas.sums import exchange, over_subset
from theory.logic.proof.calc import Proof, lemma
from theory.logic.proof.statement import Statement
from theory.logic.terms.core import Term, Var
from theory.logic.terms.language import ForAll, Sum, indicator, sqrt
from theory.logic.terms.sorts import REAL, sequence_of

t = Var("t", sequence_of(REAL), 1)


@result(
    id="eq2",
    title="Equation (2): splitting a sum along a cover",
    hypotheses=EXACT,
    inequality=Sum(i, examples, t(i)).eq(Sum(j, classes, w(j) * Sum(i, C(j), t(i)))),
)
def eq2(proof: Proof, statement: Statement) -> None:
    share = w(j) * indicator(C(j, i))
    (
        proof.calc(Sum(i, examples, t(i)))
        .eq(Sum(i, examples, Sum(j, classes, share) * t(i)), "the cover is exact")
        .eq(Sum(i, examples, Sum(j, classes, share * t(i))), "linearity", by=linearity)
        .eq(Sum(j, classes, Sum(i, examples, share * t(i))), "exchange the sums", by=exchange)
        .eq(
            Sum(j, classes, w(j) * Sum(i, examples, indicator(C(j, i)) * t(i))),
            "linearity",
            by=linearity,
        )
        .eq(statement.inequality.operands[1], "drop the zero terms", by=over_subset)
        .qed()
    )


def split(proof: Proof, terms: Term) -> Theorem:
    """Equation (2) for the given terms."""
    return proof.apply(eq2.theorem, {t: terms}, "equation (2)")


@lemma(STANDARD, *COVER, chi > 0)
def weight_positive(proof: Proof) -> None:
    proof.calc(1).eq(Sum(j, classes, w(j) * indicator(C(j, 1)))).le(Sum(j, classes, w(j))).eq(
        chi
    ).qed()


def know_weight_positive(proof: Proof) -> None:
    proof.note(
        chi > 0, "a cover has positive weight", by=weight_positive.at(C=C, w=w, N=N, kappa=kappa)
    )


def cauchy_schwarz_over_cover(proof: Proof, terms: Term) -> None:
    """Σⱼ wⱼ √(Σ_{Cⱼ} aᵢ) ≤ √(χ Σ aᵢ), for aᵢ ≥ 0."""
    within = Sum(i, C(j), terms(i))
    proof.note(
        ForAll(j, within >= 0, within=classes), "the terms are non-negative", by=sum_nonnegative
    )
    (
        proof.calc(Sum(j, classes, w(j) * sqrt(within)))
        .le(
            sqrt(Sum(j, classes, w(j)) * Sum(j, classes, w(j) * within)),
            "Cauchy-Schwarz over the cover",
            by=cauchy_schwarz_for_roots,
        )
        .eq(
            sqrt(chi * Sum(i, examples, terms(i))),
            "the total weight, and equation (2)",
            by=split(proof, terms),
        )
        .qed()
    )
