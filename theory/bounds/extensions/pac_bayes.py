"""The chromatic PAC-Bayes theorem, for any cover. The examples need not have one law."""

from theory.bounds.extensions import indexed
from theory.bounds.extensions.holdout import mixed, z
from theory.bounds.extensions.indexed import h, loss
from theory.bounds.paper.eq2 import know_weight_positive, split
from theory.bounds.paper.events import conclude, event_of
from theory.bounds.paper.setting import (
    CONFIDENT,
    INDEPENDENT_COVER,
    SAMPLE,
    ZERO,
    C,
    N,
    S,
    chi,
    classes,
    delta,
    examples,
    i,
    j,
    k,
    law,
    mapped,
    phi,
    result,
    w,
    with_confidence,
)
from theory.bounds.paper.thm2 import know_independent
from theory.logic.axioms.axiom import t
from theory.logic.axioms.probability import expectation_of_sum
from theory.logic.kernel import rules
from theory.logic.kernel.rules import Theorem
from theory.logic.lemmas.all_rates import (
    cumulant_bounded,
    log_ratio,
    moment_at_the_best_rate,
    rates,
    tau,
    transform_positive,
)
from theory.logic.lemmas.confidence import continuity, unit_interval, unit_mean
from theory.logic.lemmas.divergence import kl_inverse, q, tilted, transform
from theory.logic.lemmas.exponentials import ln_below_tangents, ln_order
from theory.logic.lemmas.inequalities import jensen_for_exp
from theory.logic.lemmas.linear import expectation_of_constant, linearity
from theory.logic.lemmas.moments import jensen_for_mean_exp
from theory.logic.lemmas.numbers import ln_positive
from theory.logic.lemmas.order import sum_nonnegative, sup_upper
from theory.logic.lemmas.probability import (
    expectation_nonnegative,
    fubini,
    markov,
    tail_to_confidence,
)
from theory.logic.lemmas.relative_entropy import (
    KL,
    FiniteKL,
    below_the_inverse,
    below_the_root,
    change_of_measure,
    exponent,
    relative_entropy_nonnegative,
)
from theory.logic.lemmas.sums import size_of_range
from theory.logic.proof import logic
from theory.logic.proof.abbreviation import Abbreviation
from theory.logic.proof.calc import Proof
from theory.logic.proof.hints import Hint
from theory.logic.proof.lemma import Lemma
from theory.logic.proof.statement import Statement
from theory.logic.terms.core import Lambda, Var, substitute
from theory.logic.terms.language import (
    Abs,
    E,
    ForAll,
    NonEmpty,
    P,
    Sum,
    Sup,
    exp,
    floor,
    lambdas,
    ln,
    natural,
    size,
    sqrt,
)
from theory.logic.terms.sorts import GAMMA, REAL, function, law_of, set_of

prior, Q = Var("P", law_of(GAMMA)), Var("Q", law_of(GAMMA))
posteriors = Lambda(Q, FiniteKL(Q, prior))
empirical, risk = E(h, Q, indexed.empirical), E(h, Q, indexed.risk)
terms = N / chi + 1
penalty = KL(Q, prior) + ln(terms / delta)
budget = chi * penalty / N

_mean = E(S, law, loss(h, phi(i, S)))
_ratio = log_ratio(loss(h, phi(i, S)), _mean)
_best = Sup(t, rates, exp(Sum(i, C(j), _ratio)))
_under_prior = E(h, prior, mixed(_best))
_up_to_cap = ForAll(Q, ForAll(t, exponent(empirical, risk) <= budget, within=rates), posteriors)
_ANY_POSTERIOR = (", and that ", KL(Q, prior), " is finite.")

_SHARED = {
    "setting": (*SAMPLE, " Fix a prior ", prior, " on the hypotheses ", h, "."),
    "abbreviations": [
        indexed.EMPIRICAL,
        indexed.RISK,
        *(
            Abbreviation(Var(named.symbol.name, function(Q.sort, REAL)), (Q,), mean)
            for named, mean in ((indexed.EMPIRICAL, empirical), (indexed.RISK, risk))
        ),
    ],
    "hypotheses": (*INDEPENDENT_COVER, ForAll(h, ForAll(z, unit_interval(loss(h, z)))), *CONFIDENT),
    "confidence": with_confidence,
    "for_all": (Q, posteriors),
    "parts": {"r_hat": empirical, "KL": KL(Q, prior)},
}


@result(
    id="pac-bayes-kl",
    title="The chromatic PAC-Bayes bound",
    inequality=risk <= kl_inverse(empirical, budget),
    **_SHARED,
)
def pac_bayes_kl(proof: Proof, statement: Statement) -> None:
    from_all_rates(proof, statement, below_the_inverse, "kl is the largest of these exponents")


@result(
    id="pac-bayes-hoeffding",
    title="The chromatic PAC-Bayes bound, with a square root",
    inequality=risk <= empirical + sqrt(chi * penalty / (2 * N)),
    **_SHARED,
)
def pac_bayes_hoeffding(proof: Proof, statement: Statement) -> None:
    from_all_rates(proof, statement, below_the_root, "Hoeffding's lemma, at the best rate")


def from_all_rates(proof: Proof, statement: Statement, inversion: Lemma, reason: str) -> None:
    likely = proof.open_with(at_all_rates)
    saying = ("Suppose that this event holds", *_ANY_POSTERIOR)
    with proof.given(S, event_of(likely), Q, posteriors(Q), saying=saying):
        with proof.given(t, t >= 0):
            capped = proof.meet(
                rules.specialize(proof.note(event_of(likely)), floor(t) + 1), "a cap"
            )
            proof.meet(
                rules.specialize(proof.meet(rules.specialize(capped, Q), "Q"), t), "the rate"
            )
        logarithm = proof.note(ln(terms / delta) > 0, by=ln_positive)
        proof.note(
            budget > 0, by=[logarithm, proof.meet(relative_entropy_nonnegative(Q=Q, P=prior), "KL")]
        )
        for mean in (empirical, risk):
            proof.note(unit_interval(mean), by=unit_mean)
        inverted = proof.meet(inversion(q=empirical, r=risk, c=budget), reason)
        proof.have(statement.inequality, reason, by=inverted)
    conclude(proof, statement, likely)


def at_all_rates(proof: Proof) -> Theorem:
    """⊢ probably, Chernoff's exponent is within the budget for every posterior at every rate."""
    know_weight_positive(proof)
    know_ranges(proof)
    proof.let(Var("mu", function(REAL, GAMMA, REAL), 1), [i, h], _mean)
    proof.let(Var("Psi", function(REAL, REAL, REAL)), [q, t], transform(q, t))
    proof.let(Var("Y", function(REAL, REAL, GAMMA, REAL), 1), [i, t, h], _ratio)
    proof.let(Var("A"), [], terms / delta)
    with proof.given(tau, natural(tau), saying=("Cap the rates at ", natural(tau), ".")):
        proof.note(NonEmpty(rates), by=ZERO)
        proof.note(ForAll(t, Abs(t) <= tau, within=rates))
        proof.know(logic.close([q, t], cumulant_bounded()))
        proof.let(Var("U", function(REAL, GAMMA, REAL), 1), [j, h], _best)
        proof.let(Var("U", function(GAMMA, REAL)), [h], mixed(_best))
        likely = small_under_the_prior(proof)
        saying = ("Suppose that this event holds and ", rates(t), *_ANY_POSTERIOR)
        with proof.given(S, event_of(likely), Q, posteriors(Q), t, rates(t), saying=saying):
            under_a_posterior(proof)
        proof.let(Var("E_cal", function(REAL, set_of(S.sort)), 1), [tau, S], _up_to_cap)
        capped = P(S, law, _up_to_cap)
        follows = proof.note(likely.claim.operands[0] <= capped, by=proof.last)
        proof.have(
            capped >= 1 - delta, "this event follows from the likely one", by=[follows, likely]
        )
    events = lambdas([tau, S], _up_to_cap)
    with proof.given(
        k, natural(k), S, events(k + 1, S), Q, posteriors(Q), t, substitute(rates(t), {tau: k})
    ):
        for_posterior = proof.meet(rules.specialize(proof.note(events(k + 1, S)), Q), "a posterior")
        proof.meet(rules.specialize(for_posterior, t), "a lower cap")
    reason = "the events decrease, and the law is continuous"
    proof.meet(continuity(mu=law, A=events, c=1 - delta), reason)
    return proof.have(P(S, law, ForAll(tau, _up_to_cap, within=natural)) >= 1 - delta, reason)


def know_ranges(proof: Proof) -> None:
    """Every mean loss lies in [0, 1]."""
    with proof.given(h, S):
        total = Sum(i, examples, loss(h, phi(i, S)))
        most = proof.calc(total).le(Sum(i, examples, 1)).eq(N, by=size_of_range).qed()
        proof.note(unit_interval(indexed.empirical), by=[most, sum_nonnegative])
    proof.note(ForAll(h, unit_interval(indexed.risk)), by=unit_mean)
    proof.note(ForAll(h, ForAll(i, unit_interval(_mean))), by=unit_mean)


def small_under_the_prior(proof: Proof) -> Theorem:
    """⊢ P(E_P U ≤ (N/χ + 1)/δ) ≥ 1 − δ."""
    with proof.given(h, j, classes(j)):
        know_independent(proof)
        moment = moment_at_the_best_rate(n=N, I=C(j), mu=law, X=Lambda(S, mapped(S)), f=loss(h))
        proof.meet(moment, "the examples of a class are independent")
        proof.say(*_POLYNOMIAL)
        proof.have(E(S, law, _best) <= size(C(j)) + 1, "the examples of a class are independent")
    in_class = proof.last
    counted: Hint = [split(proof, Lambda(i, 1)), size_of_range, linearity]
    with proof.given(h):
        (
            proof.calc(E(S, law, mixed(_best)))
            .eq(mixed(E(S, law, _best)), "linearity", by=[expectation_of_sum, linearity])
            .le(mixed(size(C(j)) + 1), "the bound for each class", by=in_class)
            .eq(terms, "the cover is exact", by=counted)
            .qed()
        )
    each = proof.last
    with proof.given(S, h, j, classes(j)):
        at_zero = substitute(_best.operands[1](t), {t: ZERO})
        proof.note(_best >= 0, by=proof.note(at_zero <= _best, by=sup_upper.at(u=ZERO)))
    proof.note(ForAll(S, ForAll(h, mixed(_best) >= 0)), by=sum_nonnegative)
    proof.note(ForAll(S, _under_prior >= 0), by=expectation_nonnegative)
    level = terms / delta
    (
        proof.calc(P(S, law, _under_prior > level))
        .le(P(S, law, _under_prior >= level))
        .le(E(S, law, _under_prior) / level, "Markov's inequality", by=markov)
        .eq(E(h, prior, E(S, law, mixed(_best))) / level, "Fubini's theorem", by=fubini)
        .le(E(h, prior, terms) / level, "the bound above", by=each)
        .eq(delta, "algebra", by=expectation_of_constant)
        .qed()
    )
    return proof.have(
        P(S, law, _under_prior <= level) >= 1 - delta, "the complement", by=tail_to_confidence
    )


_POLYNOMIAL = (
    *("By convexity, ", exp(-(t * q)) <= transform(q, t), " for ", unit_interval(q), ". "),
    *("The product of these bounds at the losses of the class is a polynomial in ", exp(-t)),
    *(" with ", size(C(j)) + 1, " non-negative terms. Divide it by its mean, which factorises. "),
    *("Then each term has a supremum over ", t, " whose mean is at most 1, and so"),
)


def under_a_posterior(proof: Proof) -> None:
    """Chernoff's exponent for Q at the rate t is within the budget."""
    scale = transform(risk, t)
    proof.note(unit_interval(risk), by=unit_mean)
    proof.meet(transform_positive(q=risk), "a mean loss")
    tangent = tilted(loss(h, phi(i, S)), _mean, t, scale)
    proof.let(Var("X", function(REAL, GAMMA, REAL), 1), [i, h], tangent)
    total = proof.let(Var("g", function(GAMMA, REAL)), [h], Sum(i, examples, tangent) / chi)(h)
    with proof.given(h, i):
        own = proof.meet(transform_positive(q=_mean), "a mean loss").claim.operands[0]
        below = proof.meet(ln_below_tangents(a=own, b=scale), "both are positive")
        proof.have(tangent <= _ratio, "ln lies below its tangents", by=below)
    each = proof.last
    with proof.given(h):
        proof.note(Sum(j, classes, w(j) / chi).eq(1), by=linearity)
        along_cover = proof.note(
            total.eq(mixed(Sum(i, C(j), tangent))), by=[split(proof, Lambda(i, tangent)), linearity]
        )
        (
            proof.calc(exp(total))
            .eq(exp(mixed(Sum(i, C(j), tangent))), "the cover is exact", by=along_cover)
            .le(mixed(exp(Sum(i, C(j), tangent))), "Jensen's inequality", by=jensen_for_exp)
            .le(mixed(exp(Sum(i, C(j), _ratio))), "the bound above", by=each)
            .le(mixed(_best), "a supremum in each class", by=sup_upper.at(u=t))
            .qed()
        )
    moment, level = E(h, prior, exp(total)), terms / delta
    small = proof.calc(moment).le(_under_prior, by=proof.last).le(level).qed()
    positive = proof.note(
        moment > 0, by=proof.meet(jensen_for_mean_exp(mu=prior, f=Lambda(h, total)), "Jensen")
    )
    logarithms = proof.note(
        ln(moment) <= ln(level), by=[small, positive, ln_order(a=moment, b=level)]
    )
    with proof.given(h):
        proof.note(
            indexed.risk.eq(1 / N * Sum(i, examples, _mean)), by=[expectation_of_sum, linearity]
        )
    average = proof.note(risk.eq(E(h, Q, 1 / N * Sum(i, examples, _mean))), by=proof.last)
    (
        proof.calc(N / chi * exponent(empirical, risk))
        .eq(E(h, Q, total), "linearity", by=[average, linearity, size_of_range])
        .le(
            KL(Q, prior) + ln(moment),
            "the Donsker-Varadhan formula",
            by=change_of_measure.at(f=Lambda(h, total)),
        )
        .le(penalty, "the assumed event", by=logarithms)
        .qed()
    )
    proof.note(exponent(empirical, risk) <= budget, by=proof.last)
