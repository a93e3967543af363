"""A function with bounded differences varies by at most their sum."""

from theory.logic.axioms.axiom import i, k, n
from theory.logic.kernel import rules
from theory.logic.lemmas.bounded import STANDARD
from theory.logic.lemmas.sums import by_induction, empty_sum, last_term, over_subset
from theory.logic.proof import logic
from theory.logic.proof.calc import Proof, lemma
from theory.logic.terms.core import Lambda, Term, Var
from theory.logic.terms.language import (
    FALSE,
    Abs,
    BoundedDifferences,
    DependsOnly,
    If,
    Range,
    Subset,
    Sum,
    indicator,
    integer,
    natural,
)
from theory.logic.terms.sorts import ALPHA, REAL, function, sequence_of, set_of

Z, Y = Var("Z", sequence_of(ALPHA), 1), Var("Y", sequence_of(ALPHA), 1)
g, beta = Var("g", function(Z.sort, REAL)), Var("beta", sequence_of(REAL), 1)
used = Var("I", set_of(REAL))


@lemma(
    STANDARD,
    DependsOnly(g, used),
    BoundedDifferences(g, used, beta),
    Subset(used, Range(1, n)),
    natural(n),
    Abs(g(Z) - g(Y)) <= Sum(i, used, beta(i)),
)
def oscillation(proof: Proof) -> None:
    """Walk from Z to Y one coordinate at a time."""
    ignores_others = logic.unfolded(rules.assume(DependsOnly(g, used)))
    moves_little = logic.unfolded(rules.assume(BoundedDifferences(g, used, beta)))

    def after(steps: Term | int) -> Term:
        return g(Lambda(i, If(Range(1, steps, i), Y(i), Z(i))))

    def allowance(index: Term) -> Term:
        return indicator(used(index)) * beta(index)

    within = Lambda(k, Abs(g(Z) - after(k)) <= Sum(i, Range(1, k), allowance(i)))
    with proof.given(i, used(i)):
        proof.note(Range(1, n, i))
        proof.note(
            Z(i).eq(If(Range(1, 0, i), Y(i), Z(i))) & Y(i).eq(If(Range(1, n, i), Y(i), Z(i)))
        )
    start, end = (
        proof.note(g(Z).eq(after(0)), by=ignores_others),
        proof.note(g(Y).eq(after(n)), by=ignores_others),
    )
    proof.note(within(0), by=[start, empty_sum])
    with proof.given(k, integer(k) & (k >= 0) & within(k)):
        move = Abs(after(k) - after(k + 1))
        with proof.given(used(k + 1)):
            proof.note(Subset(used, Range(1, n)))
            proof.note(
                move <= allowance(k + 1), by=proof.note(move <= beta(k + 1), by=moves_little)
            )
        counted = proof.last
        with proof.given(~used(k + 1)):
            with proof.given(i, used(i)):
                with proof.given(i.eq(k + 1)):
                    proof.note(FALSE, by=proof.note(used(i).eq(used(k + 1))))
                proof.note(
                    If(Range(1, k, i), Y(i), Z(i)).eq(If(Range(1, k + 1, i), Y(i), Z(i))),
                    by=proof.last,
                )
            proof.note(
                move <= allowance(k + 1),
                by=proof.note(after(k).eq(after(k + 1)), by=ignores_others),
            )
        proof.note(
            within(k + 1),
            by=[logic.by_cases(counted, proof.last), proof.note(within(k)), last_term],
        )
    by_induction(proof, within, n)
    proof.note(Abs(g(Z) - g(Y)) <= Sum(i, used, beta(i)), by=[proof.last, end, over_subset])
