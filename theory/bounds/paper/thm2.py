"""Theorem 2: McDiarmid's inequality for a function that splits along a cover."""

from theory.bounds.paper.eq2 import cauchy_schwarz_over_cover, know_weight_positive, split
from theory.bounds.paper.setting import (
    INDEPENDENT_COVER,
    SAMPLE,
    C,
    N,
    S,
    Z,
    chi,
    classes,
    examples,
    ghost,
    i,
    j,
    law,
    mapped,
    result,
    support,
    w,
)
from theory.logic.axioms.probability import disjoint_blocks, expectation_of_sum, mcdiarmid_moment
from theory.logic.kernel.rules import Theorem
from theory.logic.lemmas.bounded import note_size_bound
from theory.logic.lemmas.differences import oscillation
from theory.logic.lemmas.inequalities import jensen_for_exp
from theory.logic.lemmas.linear import expectation_of_constant, linearity
from theory.logic.lemmas.numbers import exp_of_sum
from theory.logic.lemmas.order import sum_nonnegative, sum_of_zeros
from theory.logic.lemmas.probability import chernoff
from theory.logic.lemmas.sums import term_below_sum
from theory.logic.proof import logic
from theory.logic.proof.calc import Proof
from theory.logic.proof.lemma import law as axiom
from theory.logic.proof.statement import Statement
from theory.logic.terms.core import Lambda, Term, Var, substitute
from theory.logic.terms.language import (
    Abs,
    BoundedDifferences,
    DependsOnly,
    E,
    ForAll,
    If,
    Independent,
    P,
    Sum,
    exp,
    lambdas,
    sqrt,
)
from theory.logic.terms.sorts import REAL, function, sequence_of

epsilon, beta = Var("epsilon"), Var("beta", sequence_of(REAL), 1)
f, part = Var("f", function(Z.sort, REAL)), Var("f", function(REAL, Z.sort, REAL), 1)
energy = Sum(i, examples, beta(i) ** 2)
SPREAD = (ForAll(i, beta(i) >= 0, within=examples), energy > 0, epsilon > 0)


def deviation(g: Term) -> Term:
    return g(mapped(S)) - E(S, law, g(mapped(S)))


tail = exp(-(2 * epsilon**2 / (chi * energy)))


@result(
    id="thm2",
    title="Theorem 2: concentration for interdependent data",
    setting=SAMPLE,
    hypotheses=(
        *INDEPENDENT_COVER,
        ForAll(Z, f(Z).eq(Sum(j, classes, w(j) * part(j, Z)))),
        ForAll(j, DependsOnly(part(j), C(j)), within=classes),
        ForAll(j, BoundedDifferences(part(j), C(j), beta), within=classes),
        *SPREAD,
    ),
    inequality=P(S, law, deviation(f) > epsilon) <= tail,
    also=[P(S, law, E(S, law, f(mapped(S))) - f(mapped(S)) > epsilon) <= tail],
)
def thm2(proof: Proof, statement: Statement) -> None:
    by_classes = proof.open_with(upper_tail)
    cauchy_schwarz_over_cover(proof, Lambda(i, beta(i) ** 2))
    over_cover = proof.last
    know_weight_positive(proof)
    upper = (
        proof.calc(statement.inequality.operands[0])
        .le(by_classes.claim.operands[1], "the tail bound above", by=by_classes)
        .le(statement.inequality.operands[1], "the Cauchy-Schwarz bound above", by=over_cover)
        .qed()
    )
    lower_tail(proof, upper, statement.also[0])


def parts_are_bounded(proof: Proof) -> None:
    anchor = Var("z_0", Z.sort, 1)
    with proof.given(j, classes(j), Z, anchor):
        proof.note(
            Abs(part(j, Z) - part(j, anchor)) <= Sum(i, C(j), beta(i)),
            "bounded differences add up",
            by=oscillation.at(n=N),
        )
    with proof.given(j, classes(j), Z):
        near = proof.note(Abs(part(j, Z) - part(j, anchor)) <= Sum(i, C(j), beta(i)))
        proof.note(Abs(part(j, Z)) <= Abs(part(j, anchor)) + Sum(i, C(j), beta(i)), by=near)
    with proof.given(Z):
        total = Sum(j, classes, w(j) * part(j, Z))
        bound = note_size_bound(proof, total, Z)
        proof.note(Abs(f(Z)) <= bound.claim.operands[1], by=[bound, proof.note(f(Z).eq(total))])


def know_independent(proof: Proof) -> None:
    """The examples of class j are independent."""
    claim = Independent(law, C(j), Lambda(S, mapped(S)))
    proof.note(
        claim, "the supports in a class are disjoint", by=axiom(disjoint_blocks).at(B=support)
    )


def moment_bound(proof: Proof) -> tuple[Term, Var]:
    """E exp(λ(f − Ef)) ≤ exp(λ²T²/8) for all λ. Returns T and λ."""
    lam, t = Var("lambda"), Var("t")
    c = proof.let(Var("c", beta.sort, 1), [j], Sum(i, C(j), beta(i) ** 2))
    T = proof.let(Var("T"), [], Sum(j, classes, w(j) * sqrt(c(j))))
    F = proof.let(Var("F", function(REAL, S.sort, REAL), 1), [j, S], deviation(part(j)))
    share = proof.let(Var("p", beta.sort, 1), [j], w(j) * sqrt(c(j)) / T)
    rate = proof.let(Var("t", beta.sort, 1), [j], If(c(j) > 0, lam * T / sqrt(c(j)), 0))
    proof.note(ForAll(j, c(j) >= 0, within=classes), by=sum_nonnegative)

    with proof.given(j, classes(j), t):
        know_independent(proof)
        proof.have(
            E(S, law, exp(t * F(j, S))) <= exp(t**2 * c(j) / 8),
            "McDiarmid's moment bound for the independent examples of a class",
            by=axiom(mcdiarmid_moment).at(g=part(j), X=Lambda(S, mapped(S))),
        )
    within_class = proof.last

    with proof.given(j, classes(j), c(j).eq(0), S):
        with proof.given(i, C(j, i)):
            proof.note(beta(i).eq(0), by=proof.note(beta(i) ** 2 <= c(j), by=term_below_sum))
        nothing = proof.calc(Sum(i, C(j), beta(i))).eq(Sum(i, C(j), 0)).eq(0, by=sum_of_zeros).qed()
        with proof.given(ghost):
            near = proof.note(
                Abs(part(j, mapped(ghost)) - part(j, mapped(S))) <= Sum(i, C(j), beta(i))
            )
            proof.note(part(j, mapped(ghost)).eq(part(j, mapped(S))), by=[near, nothing])
        same = proof.calc(E(ghost, law, part(j, mapped(ghost)))).eq(
            E(ghost, law, part(j, mapped(S)))
        )
        proof.have(
            F(j, S).eq(0),
            "such a part is constant",
            by=same.eq(part(j, mapped(S)), by=expectation_of_constant).qed(),
        )
    constant_parts = proof.last

    with proof.given(T <= 0):
        with proof.given(j, classes(j)):
            proof.note(c(j).eq(0), by=proof.note(w(j) * sqrt(c(j)) <= T, by=term_below_sum))
        whole = proof.calc(energy).eq(
            Sum(j, classes, w(j) * c(j)), by=split(proof, Lambda(i, beta(i) ** 2))
        )
        whole.eq(Sum(j, classes, 0)).eq(0, by=sum_of_zeros).qed()
    proof.have(T > 0, "the differences are not all zero", by=proof.last)
    proof.have(Sum(j, classes, share(j)).eq(1), "the shares form a distribution", by=linearity)

    with proof.given(lam):
        with proof.given(j, classes(j), S):
            vanishes = proof.note(c(j).eq(0).implies(F(j, S).eq(0)), by=constant_parts)
            proof.note((lam * w(j) * F(j, S)).eq(share(j) * (rate(j) * F(j, S))), by=vanishes)
        rescaled = proof.last
        mean = (
            proof.calc(E(S, law, f(mapped(S))))
            .eq(E(S, law, Sum(j, classes, w(j) * part(j, mapped(S)))))
            .eq(Sum(j, classes, E(S, law, w(j) * part(j, mapped(S)))), by=expectation_of_sum)
            .qed()
        )
        with proof.given(S):
            parts = proof.note(f(mapped(S)).eq(Sum(j, classes, w(j) * part(j, mapped(S)))))
            proof.note(
                (lam * deviation(f)).eq(Sum(j, classes, lam * w(j) * F(j, S))),
                by=[parts, mean, linearity],
            )
        (
            proof.calc(E(S, law, exp(lam * deviation(f))))
            .eq(
                E(S, law, exp(Sum(j, classes, lam * w(j) * F(j, S)))),
                "split along the cover",
                by=proof.last,
            )
            .eq(
                E(S, law, exp(Sum(j, classes, share(j) * (rate(j) * F(j, S))))),
                "rescale each class",
                by=rescaled,
            )
            .le(
                E(S, law, Sum(j, classes, share(j) * exp(rate(j) * F(j, S)))),
                "Jensen's inequality: exp is convex across the classes",
                by=jensen_for_exp,
            )
            .eq(
                Sum(j, classes, share(j) * E(S, law, exp(rate(j) * F(j, S)))),
                "linearity of expectation",
                by=[expectation_of_sum, linearity],
            )
            .le(
                Sum(j, classes, share(j) * exp(rate(j) ** 2 * c(j) / 8)),
                "the moment bound of each class",
                by=within_class,
            )
            .le(
                Sum(j, classes, share(j) * exp(lam**2 * T**2 / 8)),
                "the rates were chosen to make the exponents agree",
            )
            .eq(exp(lam**2 * T**2 / 8), "the shares sum to 1", by=linearity)
            .qed()
        )
    return T, lam


def upper_tail(proof: Proof) -> Theorem:
    """P(f − Ef > ε) ≤ exp(−2ε²/T²)."""
    parts_are_bounded(proof)
    T, lam = moment_bound(proof)
    exceeds = P(S, law, deviation(f) > epsilon)
    exponent = -(lam * epsilon) + lam**2 * T**2 / 8
    with proof.given(lam, lam >= 0):
        (
            proof.calc(exceeds)
            .le(
                exp(-(lam * epsilon)) * E(S, law, exp(lam * deviation(f))),
                "Markov's inequality",
                by=chernoff,
            )
            .le(exp(-(lam * epsilon)) * exp(lam**2 * T**2 / 8), "the moment bound")
            .eq(exp(exponent), "the law of exponents", by=exp_of_sum)
            .qed()
        )
    for_any_rate = proof.last
    # This needs SymPy, which stating a result does not.
    from theory.logic.bridge.calculus import stationary_point

    best = stationary_point(exponent, lam)
    return (
        proof.calc(exceeds)
        .le(exp(Lambda(lam, exponent)(best)), "take the best λ", by=for_any_rate)
        .eq(exp(-(2 * epsilon**2 / T**2)), "algebra")
        .qed()
    )


def lower_tail(proof: Proof, upper: Theorem, claim: Term) -> None:
    negated = {f: Lambda(Z, -f(Z)), part: lambdas([j, Z], -part(j, Z))}
    with proof.given(Z):
        parts = proof.note(f(Z).eq(Sum(j, classes, w(j) * part(j, Z))))
        proof.note((-f(Z)).eq(Sum(j, classes, w(j) * -part(j, Z))), by=[parts, linearity])
    for hypothesis in (DependsOnly(part(j), C(j)), BoundedDifferences(part(j), C(j), beta)):
        with proof.given(j, classes(j)):
            proof.note(substitute(hypothesis, negated), by=logic.unfolded(proof.note(hypothesis)))
    reason = "the upper tail of the negated function"
    mirrored = proof.apply(upper, negated, reason)
    (
        proof.calc(claim.operands[0])
        .eq(mirrored.claim.operands[0], "linearity of expectation", by=linearity)
        .le(claim.operands[1], reason, by=mirrored)
        .qed()
    )
