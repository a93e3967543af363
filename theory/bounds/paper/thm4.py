"""Theorem 4: uniform deviations are bounded by the fractional Rademacher complexity."""

from typing import NamedTuple

from theory.bounds.paper import thm2
from theory.bounds.paper.complexity import (
    COMPLEXITIES,
    Q,
    average_fit,
    fractional,
    mean_fractional,
    q,
    sigma,
)
from theory.bounds.paper.eq2 import know_weight_positive, split
from theory.bounds.paper.events import conclude, event_of, name_event
from theory.bounds.paper.setting import (
    CONFIDENT,
    INDEPENDENT_COVER,
    SAMPLE,
    ZERO,
    C,
    N,
    S,
    Z,
    chi,
    classes,
    delta,
    examples,
    ghost,
    i,
    j,
    law,
    mapped,
    phi,
    result,
    w,
    with_confidence,
)
from theory.bounds.paper.symmetrization import largest_shortfall, symmetrize
from theory.logic.axioms.probability import expectation_of_sum
from theory.logic.kernel.rules import Theorem
from theory.logic.lemmas.linear import linearity
from theory.logic.lemmas.numbers import exp_of_minus_ln, ln_positive
from theory.logic.lemmas.order import sup_upper
from theory.logic.lemmas.probability import means_are_close, tail_to_confidence
from theory.logic.lemmas.sums import size_of_range, sums_differ_in_one_term
from theory.logic.lemmas.suprema import sups_are_close
from theory.logic.proof.abbreviation import Abbreviation
from theory.logic.proof.calc import Proof
from theory.logic.proof.statement import Statement
from theory.logic.proof.tactics import definition_of
from theory.logic.terms.core import Lambda, Term, Var
from theory.logic.terms.language import (
    Abs,
    E,
    ForAll,
    NonEmpty,
    P,
    Sum,
    differ_only_at,
    exp,
    ln,
    sqrt,
)
from theory.logic.terms.sorts import BETA, REAL, function

z, points, other = Var("v", BETA), Var("u", Z.sort, 1), Var("u'", Z.sort, 1)
UNIT_CLASS = (NonEmpty(Q), ForAll(q, ForAll(z, (ZERO <= q(z)) & (q(z) <= 1)), within=Q))
HYPOTHESES = (*INDEPENDENT_COVER, *UNIT_CLASS, *CONFIDENT)


def empirical(sample: Term) -> Term:
    return 1 / N * Sum(i, examples, q(phi(i, sample)))


def radius(risk: Term) -> Term:
    return sqrt(chi * ln(risk) / (2 * N))


mean = Abbreviation(Var("lambda", function(q.sort, REAL)), (q,), E(ghost, law, empirical(ghost)))
shortfall = mean.meaning - empirical(S)
by_definition = definition_of(*COMPLEXITIES)


@result(
    id="thm4a",
    title="Theorem 4, first inequality",
    setting=SAMPLE,
    abbreviations=[mean],
    hypotheses=HYPOTHESES,
    confidence=with_confidence,
    for_all=(q, Q),
    inequality=shortfall <= mean_fractional(Q) + radius(1 / delta),
    parts={"complexity": mean_fractional(Q)},
)
def thm4a(proof: Proof, statement: Statement) -> None:
    G = proof.open_with(dominate_by_classes)
    concentrated = concentration(proof, G.part, 1, delta, upper=True)
    event = event_of(concentrated)
    with proof.given(S, event, q, Q(q)):
        (
            proof.calc(shortfall)
            .le(over_classes(G.part), "the bound by classes (5)", by=G.dominates)
            .le(
                statement.inequality.operands[1],
                "the assumed event, and the bound on the mean",
                by=[G.mean, proof.note(event)],
            )
            .qed()
        )
    conclude(proof, statement, concentrated)


def over_classes(part: Term) -> Term:
    return Sum(j, classes, w(j) * part(j, mapped(S)))


class Dominant(NamedTuple):
    """G = Σ wⱼ fⱼ, with what is known of it."""

    part: Term
    moves: Theorem  # One example moves a part by at most 1/N.
    dominates: Theorem  # No shortfall exceeds G.
    mean: Theorem  # EG is at most the mean complexity.


def dominate_by_classes(proof: Proof) -> Dominant:
    know_weight_positive(proof)
    proof.say("Let ", ghost, " be an independent copy of ", S, ".")
    proof.let(Z, [i], phi(i, S))
    proof.let(Var("z_tilde", Z.sort, 1), [i], phi(i, ghost))
    part = proof.let(thm2.part, [j, points], 1 / N * largest_shortfall(points))
    G = proof.let(Var("G"), [], over_classes(part))

    with proof.given(j, classes(j), i, C(j, i), points, other, differ_only_at(i, points, other)):
        close = one_term_moves(proof, largest_shortfall(points), largest_shortfall(other))
        proof.have(
            Abs(part(j, points) - part(j, other)) <= 1 / N,
            "one example moves one term, by at most 1",
            by=close,
        )
    moves = proof.last

    symmetrized = symmetrize(proof)
    expected = (
        proof.calc(E(S, law, G))
        .eq(
            1 / N * Sum(j, classes, w(j) * E(S, law, largest_shortfall(mapped(S)))),
            "linearity",
            by=[expectation_of_sum, linearity],
        )
        .le(
            1 / N * Sum(j, classes, w(j) * (2 * E(S, law, average_fit(Q, mapped(S), C(j))))),
            "symmetrization, class by class",
            by=symmetrized,
        )
        .eq(
            E(S, law, 2 / N * Sum(j, classes, w(j) * average_fit(Q, mapped(S), C(j)))),
            "linearity",
            by=[expectation_of_sum, linearity],
        )
        .eq(E(S, law, fractional(Q, mapped(S))), "Definition 3", by=by_definition)
        .eq(mean_fractional(Q), "Definition 3", by=by_definition)
        .qed()
    )

    with proof.given(S, q, Q(q)):
        term = E(ghost, law, q(phi(i, ghost))) - q(phi(i, S))
        (
            proof.calc(shortfall)
            .eq(1 / N * Sum(i, examples, term), "linearity", by=[expectation_of_sum, linearity])
            .eq(
                1 / N * Sum(j, classes, w(j) * Sum(i, C(j), term)),
                "equation (2)",
                by=split(proof, Lambda(i, term)),
            )
            .le(
                1 / N * Sum(j, classes, w(j) * largest_shortfall(mapped(S))),
                "a supremum in each class (5)",
                by=sup_upper,
            )
            .eq(G, "linearity", by=linearity)
            .qed()
        )
    return Dominant(part, moves, proof.last, expected)


def one_term_moves(proof: Proof, before: Term, after: Term) -> Theorem:
    """Two suprema of sums that differ in the i-th example differ by at most 1."""
    with proof.given(q, Q(q)):
        sums = [supremum.operands[1](q) for supremum in (before, after)]
        difference = proof.note(
            (sums[0] - sums[1]).eq(sums[0].operands[1](i) - sums[1].operands[1](i)),
            by=sums_differ_in_one_term.at(u=i),
        )
        proof.note(
            Abs(sums[0] - sums[1]) <= 1, "the functions take values in [0, 1]", by=difference
        )
    return proof.note(Abs(before - after) <= 1, by=sups_are_close)


def concentration(proof: Proof, part: Term, moves: int, risk: Term, upper: bool) -> Theorem:
    """Theorem 2 as a confidence bound, for parts that one example moves by at most moves/N."""
    total = Lambda(Z, Sum(j, classes, w(j) * part(j, Z)))
    margin = radius(1 / risk) if moves == 1 else moves * radius(1 / risk)
    proof.note(ln(1 / risk) > 0, "the risk is below 1", by=ln_positive)
    energy = Sum(i, examples, (moves / N) ** 2)
    squares = proof.note(energy.eq(moves**2 / N), by=[linearity, size_of_range])
    values = {thm2.f: total, thm2.part: part, thm2.beta: Lambda(i, moves / N), thm2.epsilon: margin}
    tail, bound = (
        proof.apply(thm2.thm2.theorem, values, "Theorem 2")
        .claim.operands[0 if upper else 1]
        .operands
    )
    (
        proof.calc(tail)
        .le(bound, "Theorem 2")
        .eq(exp(-ln(1 / risk)), "algebra", by=squares)
        .eq(risk, "ln is the inverse of exp", by=exp_of_minus_ln)
        .qed()
    )
    deviation = tail.operands[1](S).operands[0]
    return proof.have(
        P(S, law, deviation <= margin) >= 1 - risk, "the complementary event", by=tail_to_confidence
    )


@result(
    id="thm4b",
    title="Theorem 4, second inequality",
    setting=SAMPLE,
    abbreviations=[mean],
    hypotheses=HYPOTHESES,
    confidence=with_confidence,
    for_all=(q, Q),
    inequality=shortfall <= fractional(Q, mapped(S)) + 3 * radius(2 / delta),
    parts={"complexity": fractional(Q, mapped(S))},
)
def thm4b(proof: Proof, statement: Statement) -> None:
    know_weight_positive(proof)
    reason = "Theorem 4a at half the risk; its proof is the symmetrization (7)"
    first = proof.apply(thm4a.theorem, {delta: delta / 2}, reason)
    name_event(proof, first, reason)

    part = complexity_of_class(proof)
    with proof.given(j, classes(j), i, C(j, i), points, other, differ_only_at(i, points, other)):
        before, after = average_fit(Q, points, C(j)), average_fit(Q, other, C(j))
        with proof.given(sigma):
            one_term_moves(proof, before.operands[1](sigma), after.operands[1](sigma))
        close = proof.note(Abs(before - after) <= 1, by=means_are_close)
        proof.have(
            Abs(part(j, points) - part(j, other)) <= 2 / N,
            "one example moves one term, by at most 1",
            by=close,
        )
    second = concentration(proof, part, 2, delta / 2, upper=False)

    pointwise, expected = complexity_by_classes(proof, part)
    halved = proof.note(radius(1 / (delta / 2)).eq(radius(2 / delta)))

    events = event_of(first) & event_of(second)
    with proof.given(S, events, q, Q(q)):
        (
            proof.calc(shortfall)
            .le(mean_fractional(Q) + radius(1 / (delta / 2)), "the first event")
            .le(
                statement.inequality.operands[1],
                "the second event",
                by=[proof.note(event_of(second)), pointwise, expected, halved],
            )
            .qed()
        )
    conclude(proof, statement, first, second)


def complexity_of_class(proof: Proof) -> Term:
    return proof.let(Var("g", thm2.part.sort, 1), [j, points], 2 / N * average_fit(Q, points, C(j)))


def complexity_by_classes(proof: Proof, part: Term) -> tuple[Theorem, Theorem]:
    """Σ wⱼ gⱼ is the complexity of the sample, and its mean is the mean complexity."""
    with proof.given(S):
        proof.have(
            over_classes(part).eq(fractional(Q, mapped(S))),
            "Definition 3",
            by=[by_definition, linearity],
        )
    pointwise = proof.last
    expected = proof.calc(E(S, law, over_classes(part))).eq(
        E(S, law, fractional(Q, mapped(S))), by=pointwise
    )
    return pointwise, expected.eq(mean_fractional(Q), by=by_definition).qed()
