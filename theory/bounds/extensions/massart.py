"""Massart's lemma, as the rate of a finite class that Theorem 6.2 asks for."""

from theory.bounds.paper.complexity import Q, Rademacher, average_fit, q
from theory.bounds.paper.setting import N, Z, examples, result
from theory.bounds.paper.thm6 import POINTS, A
from theory.logic.axioms.axiom import i
from theory.logic.lemmas.linear import linearity
from theory.logic.lemmas.massart import c, log_size, massart_lemma
from theory.logic.proof.calc import Proof
from theory.logic.proof.statement import Statement
from theory.logic.proof.tactics import definition_of
from theory.logic.terms.core import Var
from theory.logic.terms.language import (
    Abs,
    Finite,
    ForAll,
    NonEmpty,
    Subset,
    Sum,
    lambdas,
    ln,
    size,
    sqrt,
)

b = Var("b")
members = size(Q)
rate = b * sqrt(2 * ln(members))
"""The M of Theorem 6.2."""


@result(
    id="massart",
    title="Massart's lemma, as the rate that Theorem 6.2 asks for",
    setting=POINTS,
    hypotheses=(
        Finite(Q),
        NonEmpty(Q),
        b >= 0,
        ForAll(q, ForAll(i, Abs(q(Z(i)) - c(i)) <= b / 2, within=examples), within=Q),
        Subset(A, examples),
        NonEmpty(A),
    ),
    inequality=Rademacher(Q, Z, A, N) <= rate / sqrt(size(A)),
)
def massart(proof: Proof, statement: Statement) -> None:
    count = size(A)
    occupied = proof.meet(log_size(T=A), "the set is not empty")
    radius = b * sqrt(count) / 2
    proof.note(radius >= 0, by=occupied)
    with proof.given(q, Q(q)):
        with proof.given(i, A(i)):
            near = proof.note(Abs(q(Z(i)) - c(i)) <= b / 2)
            proof.note((q(Z(i)) - c(i)) ** 2 <= b**2 / 4, by=near)
        each = proof.last
        (
            proof.calc(Sum(i, A, (q(Z(i)) - c(i)) ** 2))
            .le(Sum(i, A, b**2 / 4), "the range of the values", by=each)
            .eq(radius**2, "algebra", by=[linearity, occupied])
            .qed()
        )
    values = lambdas([i, q], q(Z(i)))
    average = proof.meet(massart_lemma(T=Q, I=A, n=N, v=values, R=radius), "Massart's lemma")
    (
        proof.calc(Rademacher(Q, Z, A, N))
        .eq(2 / count * average_fit(Q, Z, A), "the definition", by=definition_of(Rademacher))
        .le(2 / count * average.claim.operands[1], "Massart's lemma", by=[average, occupied])
        .eq(statement.inequality.operands[1], "algebra", by=occupied)
        .qed()
    )
