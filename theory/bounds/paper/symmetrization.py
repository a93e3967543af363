"""Equations (6) and (7): symmetrization, within one class of the cover."""

from theory.bounds.paper.complexity import Q, average_fit, best_fit, q, sigma
from theory.bounds.paper.setting import (
    C,
    N,
    S,
    classes,
    ghost,
    i,
    j,
    k,
    law,
    mapped,
    p,
    phi,
    support,
)
from theory.logic.axioms.probability import exchange_coordinates, exchanged, expectation_of_sum
from theory.logic.kernel.rules import Theorem
from theory.logic.lemmas.linear import expectation_of_constant, linearity
from theory.logic.lemmas.probability import fubini
from theory.logic.lemmas.signs import signs_symmetric
from theory.logic.lemmas.suprema import sup_of_means, sup_subadditive
from theory.logic.proof import logic
from theory.logic.proof.calc import Proof
from theory.logic.proof.lemma import law as axiom
from theory.logic.terms.core import Lambda, Term, Var
from theory.logic.terms.language import (
    FALSE,
    DependsOnly,
    Disjoint,
    E,
    Exists,
    If,
    Sum,
    Sup,
    lambdas,
    sign,
    signs,
)
from theory.logic.terms.sorts import REAL, set_of


def gap(index: Term, sample: Term = S, other: Term = ghost) -> Term:
    return q(phi(index, other)) - q(phi(index, sample))


def over_both(body: Term) -> Term:
    return E(S, law, E(ghost, law, body))


def largest_shortfall(points: Term) -> Term:
    """How far the examples of class j fall below their means, for the worst q."""
    return Sup(q, Q, Sum(i, C(j), E(ghost, law, q(phi(i, ghost))) - q(points(i))))


def exchange_within_class(proof: Proof) -> Theorem:
    """Equation (7): to exchange the inputs of the examples with σᵢ = −1 exchanges just those."""
    inputs = Exists(k, ~sigma(k) & support(k, p), within=C(j))
    flipped = proof.let(
        Var("A", set_of(REAL)),
        [p],
        inputs,
        (
            "Fix the signs ",
            sigma,
            ", and let ",
            Var("A"),
            " hold the inputs of the examples of this class whose sign is negative.",
        ),
    )
    swaps = [Var(name, S.sort, 1) for name in ("U", "U_tilde")]
    proof.let(swaps[0], [], exchanged(flipped, S, ghost), ())
    proof.let(
        swaps[1],
        [],
        exchanged(flipped, ghost, S),
        (
            "Exchanging the coordinates in ",
            Var("A"),
            " turns ",
            S,
            " and ",
            ghost,
            " into ",
            swaps[0],
            " and ",
            swaps[1],
            ".",
        ),
    )
    apart = logic.unfolded(proof.note(Disjoint(support, C(j)), "the class is an independent set"))
    with proof.given(S, ghost, i, C(j, i)):
        local = logic.unfolded(
            proof.note(DependsOnly(phi(i), support(i)), "an example depends only on its support")
        )
        moved = phi(i, exchanged(flipped, S, ghost))
        expected = If(sigma(i), phi(i, S), phi(i, ghost))
        with proof.given(sigma(i)):
            with proof.given(p, support(i, p)):
                with proof.given(flipped(p)), proof.obtain(k, proof.note(flipped(p))):
                    same = proof.note(i.eq(k), "the supports in a class are disjoint", by=apart)
                    proof.note(FALSE, by=proof.note(sigma(i).eq(sigma(k)), by=same))
                proof.note(exchanged(flipped, S, ghost)(p).eq(S(p)), by=proof.last)
            proof.note(moved.eq(expected), by=proof.note(moved.eq(phi(i, S)), by=local))
        kept = proof.last
        with proof.given(~sigma(i)):
            with proof.given(p, support(i, p)):
                proof.note(
                    exchanged(flipped, S, ghost)(p).eq(ghost(p)), by=proof.note(flipped(p), by=i)
                )
            proof.note(moved.eq(expected), by=proof.note(moved.eq(phi(i, ghost)), by=local))
        proof.know(logic.by_cases(kept, proof.last))
    traded = gap(i, exchanged(flipped, S, ghost), exchanged(flipped, ghost, S))
    with proof.given(S, ghost, q, i, C(j, i)):
        cases = []
        for case, (one, other) in ((sigma(i), (S, ghost)), (~sigma(i), (ghost, S))):
            with proof.given(case):
                for start, end in (((S, ghost), one), ((ghost, S), other)):
                    moved = phi(i, exchanged(flipped, *start))
                    known = proof.note(moved.eq(If(sigma(i), phi(i, start[0]), phi(i, start[1]))))
                    proof.note(moved.eq(phi(i, end)), by=known)
                proof.calc(traded).eq(gap(i, one, other)).eq(sign(sigma(i)) * gap(i)).qed()
            cases.append(proof.last)
        proof.know(logic.by_cases(*cases))
    return (
        proof.calc(over_both(Sup(q, Q, Sum(i, C(j), gap(i)))))
        .eq(
            over_both(Sup(q, Q, Sum(i, C(j), traded))),
            "exchanging coordinates between the two samples keeps their law",
            by=axiom(exchange_coordinates).at(I=flipped),
        )
        .eq(
            over_both(Sup(q, Q, Sum(i, C(j), sign(sigma(i)) * gap(i)))),
            "symmetrization (7): supports are disjoint, so just those examples trade places",
            by=proof.last,
        )
        .qed()
    )


def symmetrize(proof: Proof) -> Theorem:
    """In each class, the mean largest shortfall is at most twice the mean Rademacher average."""
    with proof.given(j, classes(j)):
        with proof.given(sigma):
            exchange_within_class(proof)
        equation_7 = proof.last
        proof.say("This holds for all signs, so")
        unsigned = over_both(Sup(q, Q, Sum(i, C(j), gap(i))))
        on_ghost, on_sample = (Sum(i, C(j), sign(sigma(i)) * q(phi(i, x))) for x in (ghost, S))
        against = Sum(i, C(j), sign(sigma(i)) * (sign(FALSE) * q(phi(i, S))))

        def averaged(body: Term) -> Term:
            return E(sigma, signs(N), body)

        fit = best_fit(Q, mapped(S), C(j))
        with proof.given(S):
            flips = signs_symmetric.at(epsilon=Lambda(i, FALSE), v=lambdas([i, q], q(phi(i, S))))
            negated = proof.calc(averaged(Sup(q, Q, -on_sample))).eq(
                averaged(Sup(q, Q, against)), by=linearity
            )
            negated.eq(averaged(fit), by=flips).qed()
        symmetric = proof.last
        (
            proof.calc(E(S, law, largest_shortfall(mapped(S))))
            .eq(
                E(S, law, Sup(q, Q, E(ghost, law, Sum(i, C(j), gap(i))))),
                "linearity",
                by=[expectation_of_sum, linearity],
            )
            .le(unsigned, "a supremum of means is at most the mean supremum (6)", by=sup_of_means)
            .eq(averaged(unsigned), "a constant is its own mean", by=expectation_of_constant)
            .eq(
                averaged(over_both(Sup(q, Q, Sum(i, C(j), sign(sigma(i)) * gap(i))))),
                "symmetrization (7)",
                by=equation_7,
            )
            .eq(averaged(over_both(Sup(q, Q, on_ghost + -on_sample))), "linearity", by=linearity)
            .le(
                averaged(over_both(Sup(q, Q, on_ghost) + Sup(q, Q, -on_sample))),
                "split the supremum",
                by=sup_subadditive,
            )
            .eq(
                averaged(E(S, law, fit)) + averaged(E(S, law, Sup(q, Q, -on_sample))),
                "linearity; the two samples have one law",
                by=linearity,
            )
            .eq(
                E(S, law, averaged(fit)) + E(S, law, averaged(Sup(q, Q, -on_sample))),
                "Fubini's theorem",
                by=fubini,
            )
            .eq(
                E(S, law, averaged(fit)) + E(S, law, averaged(fit)),
                "the signs are symmetric",
                by=symmetric,
            )
            .eq(2 * E(S, law, average_fit(Q, mapped(S), C(j))), "algebra")
            .qed()
        )
    return proof.last
