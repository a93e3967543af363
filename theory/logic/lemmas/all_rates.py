"""The exponential moment of k independent variables in [0, 1] at their best rate is at most k + 1.

The product of their chords is a polynomial in exp(−t), and each of its k + 1 terms adds at most 1.
"""

from theory.logic.axioms.axiom import i, k, n, t, x, y
from theory.logic.axioms.probability import X, expectation_of_sum, indices, mu
from theory.logic.kernel.rules import Theorem
from theory.logic.lemmas.bounded import STANDARD, note_size_bound
from theory.logic.lemmas.confidence import counting, unit_interval, unit_mean
from theory.logic.lemmas.divergence import below_the_chord, q, transform
from theory.logic.lemmas.exponentials import exp_ln_order, exp_order, ln_of_quotient
from theory.logic.lemmas.linear import linearity
from theory.logic.lemmas.moments import independent_moments
from theory.logic.lemmas.numbers import exp_of_ln, exp_of_sum, exp_of_zero
from theory.logic.lemmas.order import sup_least, sup_upper
from theory.logic.lemmas.sums import (
    by_induction,
    empty_sum,
    first_term,
    last_term,
    over_subset,
    size_of_range,
    sum_of_one,
    sum_split,
    term_below_sum,
)
from theory.logic.proof import logic
from theory.logic.proof.calc import Proof, lemma
from theory.logic.proof.hints import Hint
from theory.logic.terms.core import Lambda, Number, Term, Var
from theory.logic.terms.language import (
    Abs,
    BoundedAbove,
    E,
    Exists,
    Finite,
    ForAll,
    Independent,
    NonEmpty,
    Range,
    Subset,
    Sum,
    Sup,
    exp,
    indicator,
    lambdas,
    ln,
    natural,
    size,
)
from theory.logic.terms.sorts import ALPHA, BETA, REAL, function, sequence_of, set_of

ZERO = Number(0)
s, tau, M = Var("s"), Var("tau"), Var("M")
coefficient = Var("a", sequence_of(REAL), 1)
weights, values = (Var(name, function(REAL, ALPHA, REAL), 1) for name in ("pi", "v"))
f = Var("f", function(BETA, REAL))
rates = Lambda(t, (ZERO <= t) & (t <= tau))


@lemma(STANDARD, unit_interval(q), transform(q, t) > 0)
def transform_positive(proof: Proof) -> None:
    proof.note(transform(q, t) > 0)


@lemma(STANDARD, unit_interval(q), -(t * q) <= ln(transform(q, t)))
def below_the_cumulant(proof: Proof) -> None:
    facts = [below_the_chord(), transform_positive(), exp_ln_order(a=-(t * q), b=transform(q, t))]
    proof.note(-(t * q) <= ln(transform(q, t)), by=facts)


@lemma(STANDARD, unit_interval(q), rates(t), Abs(ln(transform(q, t))) <= tau)
def cumulant_bounded(proof: Proof) -> None:
    proof.note(exp(-t) <= 1, by=[exp_order(a=-t, b=0), exp_of_zero()])
    order = [transform_positive(), exp_ln_order(a=0, b=transform(q, t)), exp_of_zero(), proof.last]
    negative = proof.note(ln(transform(q, t)) <= 0, by=order)
    proof.note(Abs(ln(transform(q, t))) <= tau, by=[negative, below_the_cumulant()])


def _polynomial(coefficients: Term, degree: Term) -> Term:
    return Sum(s, Range(0, degree), coefficients(s) * exp(-(t * s)))


def _times_chord(coefficients: Term, degree: Term, value: Term) -> Term:
    kept = indicator(s <= degree) * coefficients(s) * (1 - value)
    return Lambda(s, kept + indicator(s >= 1) * coefficients(s - 1) * value)


_old, _new = _polynomial(coefficient, k), _polynomial(_times_chord(coefficient, k, q), k + 1)


@lemma(STANDARD, counting(k), _new.eq(_old * transform(q, t)))
def one_more_chord(proof: Proof) -> None:
    kept = Lambda(s, indicator(s <= k) * coefficient(s) * exp(-(t * s)))
    raised = Lambda(s, indicator(s >= 1) * coefficient(s - 1) * exp(-(t * s)))
    low, both = Range(0, k), Range(0, k + 1)
    chain = proof.calc(Sum(s, both, kept(s))).eq(Sum(s, low, kept(s)), by=last_term)
    same = chain.eq(_old).qed()
    with proof.given(s, low(s)):
        shifted = proof.calc(exp(-(t * (s + 1)))).eq(exp(-(t * s) + -t))
        facts = [
            shifted.eq(exp(-(t * s)) * exp(-t), by=exp_of_sum).qed(),
            proof.note(coefficient(s + 1 - 1).eq(coefficient(s))),
        ]
        proof.note(raised(s + 1).eq(coefficient(s) * exp(-(t * s)) * exp(-t)), by=facts)
    higher = (
        proof.calc(Sum(s, both, raised(s)))
        .eq(Sum(s, low, raised(s + 1)), by=first_term)
        .eq(Sum(s, low, coefficient(s) * exp(-(t * s)) * exp(-t)))
        .eq(_old * exp(-t), by=linearity)
        .qed()
    )
    (
        proof.calc(_new)
        .eq((1 - q) * Sum(s, both, kept(s)) + q * Sum(s, both, raised(s)), by=linearity)
        .eq(_old * transform(q, t), by=[same, higher])
        .qed()
    )


def _are_shares(family: Term) -> Term:
    return ForAll(s, ForAll(x, unit_interval(family(s, x))))


def _equals(family: Term, degree: Term, logarithm: Term) -> Term:
    return ForAll(t, ForAll(x, exp(logarithm).eq(_polynomial(Lambda(s, family(s, x)), degree))))


def _expands(degree: Term, logarithm: Term) -> Term:
    """exp(logarithm) is a polynomial in exp(−t) of this degree, with coefficients in [0, 1]."""
    return counting(degree) & Exists(
        weights, _are_shares(weights) & _equals(weights, degree, logarithm)
    )


def _chord(index: Term) -> Term:
    return ln(transform(values(index, x), t))


def _count(upto: Term) -> Term:
    return Sum(i, Range(1, upto), indicator(indices(i)) * 1)


def _chords(upto: Term) -> Term:
    return Sum(i, Range(1, upto), indicator(indices(i)) * _chord(i))


def _restate(proof: Proof, known: Theorem, degree: Term, logarithm: Term, by: Hint) -> None:
    """The known expansion, with an equal degree and an equal logarithm."""
    proof.know(
        logic.transport(proof.note(known.claim.eq(_expands(degree, logarithm)), by=by), known)
    )


def _by_weights(proof: Proof, family: Term, degree: Term, logarithm: Term) -> Theorem:
    both = [proof.note(_are_shares(family)), proof.note(_equals(family, degree, logarithm))]
    exists = _expands(degree, logarithm).operands[1]
    found = logic.exists_introduction(exists, family, logic.both(*both))
    return proof.know(logic.both(proof.note(counting(degree)), found))


def _one_more_index(proof: Proof) -> Theorem:
    """⊢ the expansion for the first k indices, times the next chord."""
    value = values(k + 1, x)
    family = lambdas([s, x], _times_chord(Lambda(s, weights(s, x)), _count(k), value)(s))
    with proof.obtain(weights, proof.note(_expands(_count(k), _chords(k)).operands[1])):
        with proof.given(s, x):
            ranges = [weights(s, x), weights(s - 1, x), value]
            proof.note(
                unit_interval(family(s, x)), by=[proof.note(unit_interval(r)) for r in ranges]
            )
        with proof.given(t, x):
            old = Lambda(s, weights(s, x))
            proof.meet(transform_positive(q=value), "the values lie in [0, 1]")
            (
                proof.calc(exp(_chords(k) + _chord(k + 1)))
                .eq(exp(_chords(k)) * exp(_chord(k + 1)), by=exp_of_sum)
                .eq(_polynomial(old, _count(k)) * transform(value, t), by=exp_of_ln)
                .eq(
                    _polynomial(Lambda(s, family(s, x)), _count(k) + 1),
                    by=one_more_chord(a=old, k=_count(k), q=value),
                )
                .qed()
            )
        _by_weights(proof, family, _count(k) + 1, _chords(k) + _chord(k + 1))
    return proof.last


_all_chords = Sum(i, indices, _chord(i))


@lemma(
    STANDARD,
    natural(n),
    Subset(indices, Range(1, n)),
    _are_shares(values),
    _expands(size(indices), _all_chords),
)
def chords_expand(proof: Proof) -> None:
    holds = Lambda(k, _expands(_count(k), _chords(k)))
    one = lambdas([s, x], 1)
    with proof.given(t, x):
        proof.calc(exp(0)).eq(exp(-(t * 0))).eq(
            _polynomial(Lambda(s, 1), ZERO), by=sum_of_one
        ).qed()
    _restate(proof, _by_weights(proof, one, ZERO, ZERO), _count(ZERO), _chords(ZERO), empty_sum)
    with proof.given(k, counting(k) & holds(k)):
        cases = []
        for is_used in (indices(k + 1), ~indices(k + 1)):
            with proof.given(is_used):
                known = (
                    _one_more_index(proof) if is_used == indices(k + 1) else proof.note(holds(k))
                )
                _restate(
                    proof, known, _count(k + 1), _chords(k + 1), [last_term, proof.note(is_used)]
                )
            cases.append(proof.last)
        proof.know(logic.by_cases(*cases))
    by_induction(proof, holds, n)
    _restate(proof, proof.last, size(indices), _all_chords, over_subset)


F, kernel = Var("F", function(REAL, ALPHA, REAL)), Var("k", function(REAL, REAL, REAL), 1)
terms, T = Var("A", set_of(REAL)), Var("T", set_of(REAL))
_mixture = Sum(s, terms, weights(s, x) * kernel(s, t))


@lemma(
    STANDARD,
    Finite(terms),
    NonEmpty(T),
    _are_shares(weights),
    ForAll(s, ForAll(t, kernel(s, t) >= 0)),
    ForAll(s, BoundedAbove(T, kernel(s))),
    ForAll(t, ForAll(x, Abs(F(t, x)) <= M), within=T),
    ForAll(t, ForAll(x, F(t, x) <= _mixture), within=T),
    ForAll(t, E(x, mu, _mixture) <= 1, within=T),
    E(x, mu, Sup(t, T, F(t, x))) <= size(terms),
)
def below_mixtures(proof: Proof) -> None:
    best, mass = Sup(t, T, kernel(s, t)), E(x, mu, weights(s, x))
    with proof.given(s):
        proof.note(unit_interval(mass), by=unit_mean)
    with proof.given(s, terms(s)):
        with proof.given(mass > 0):
            with proof.given(t, T(t)):
                (
                    proof.calc(mass * kernel(s, t))
                    .le(Sum(s, terms, mass * kernel(s, t)), by=term_below_sum.at(u=s))
                    .eq(E(x, mu, _mixture), by=[expectation_of_sum, linearity])
                    .le(1)
                    .qed()
                )
                proof.note(kernel(s, t) <= 1 / mass, by=proof.last)
            proof.note(best <= 1 / mass, by=sup_least)
        proof.note(mass * best <= 1, by=[proof.last, proof.note(unit_interval(mass))])
    with proof.given(x):
        with proof.given(t, T(t)):
            proof.calc(F(t, x)).le(_mixture).le(
                Sum(s, terms, weights(s, x) * best), by=sup_upper
            ).qed()
        proof.note(Sup(t, T, F(t, x)) <= Sum(s, terms, weights(s, x) * best), by=sup_least)
    (
        proof.calc(E(x, mu, Sup(t, T, F(t, x))))
        .le(E(x, mu, Sum(s, terms, weights(s, x) * best)), by=proof.last)
        .eq(Sum(s, terms, mass * best), by=[expectation_of_sum, linearity])
        .le(size(terms))
        .qed()
    )


@lemma(STANDARD, counting(k), size(Range(0, k)).eq(k + 1))
def size_from_zero(proof: Proof) -> None:
    parts = sum_split(a=0, m=0, b=k, t=Lambda(i, 1))
    rest = proof.calc(size(Range(ZERO + 1, k))).eq(size(Range(1, k))).eq(k, by=size_of_range).qed()
    proof.note(size(Range(0, k)).eq(k + 1), by=[parts, rest, sum_of_one])


def log_ratio(value: Term, mean: Term) -> Term:
    """−tX, less the cumulant of a Bernoulli variable with this mean."""
    return -(t * value) - ln(transform(mean, t))


_value = f(X(x, i))
_mean = E(x, mu, _value)
_ratio = exp(Sum(i, indices, log_ratio(_value, _mean)))
_cumulant = ln(transform(_mean, t))
_normalised = ln(transform(_value, t)) - _cumulant


@lemma(STANDARD, ForAll(y, unit_interval(f(y))), rates(t), E(x, mu, exp(_normalised)) <= 1)
def normalised_chord(proof: Proof) -> None:
    proof.note(unit_interval(_mean), by=unit_mean)
    scale = transform(_mean, t)
    proof.meet(transform_positive(q=_mean), "the mean lies in [0, 1]")
    with proof.given(x):
        proof.meet(transform_positive(q=_value), "the values lie in [0, 1]")
        (
            proof.calc(exp(_normalised))
            .eq(exp(ln(transform(_value, t) / scale)), by=ln_of_quotient)
            .eq(transform(_value, t) / scale, by=exp_of_ln)
            .qed()
        )
    chain = proof.calc(E(x, mu, exp(_normalised)))
    chain.eq(E(x, mu, transform(_value, t) / scale), by=proof.last).le(1, by=linearity).qed()


@lemma(
    STANDARD,
    natural(n),
    Subset(indices, Range(1, n)),
    Independent(mu, indices, X),
    ForAll(y, unit_interval(f(y))),
    tau >= 0,
    E(x, mu, Sup(t, rates, _ratio)) <= size(indices) + 1,
)
def moment_at_the_best_rate(proof: Proof) -> None:
    proof.note(NonEmpty(rates), by=ZERO)
    with proof.given(i):
        proof.note(unit_interval(_mean), by=unit_mean)
    proof.note(ForAll(t, Abs(t) <= tau, within=rates))
    proof.know(logic.close([q, t], cumulant_bounded()))
    chords, cumulants = Sum(i, indices, ln(transform(_value, t))), Sum(i, indices, _cumulant)
    factor, degrees = lambdas([s, t], exp(-(t * s)) * exp(-cumulants)), Range(0, size(indices))
    mixture = Sum(s, degrees, weights(s, x) * factor(s, t))
    proof.meet(chords_expand(v=lambdas([i, x], _value)), "the values lie in [0, 1]")
    with proof.obtain(weights, logic.conjuncts(proof.last)[1]):
        with proof.given(t, x):
            expansion = _polynomial(Lambda(s, weights(s, x)), size(indices))
            (
                proof.calc(exp(Sum(i, indices, _normalised)))
                .eq(exp(chords + -cumulants), by=linearity)
                .eq(exp(chords) * exp(-cumulants), by=exp_of_sum)
                .eq(expansion * exp(-cumulants))
                .eq(mixture, by=linearity)
                .qed()
            )
        expanded = proof.last
        with proof.given(t, rates(t), x):
            chain = proof.calc(_ratio).le(exp(Sum(i, indices, _normalised)), by=below_the_cumulant)
            chain.eq(mixture, by=expanded).qed()
        with proof.given(t, rates(t)):
            proof.note(ForAll(i, E(x, mu, exp(_normalised)) <= 1), by=normalised_chord.at(tau=tau))
            test = lambdas([i, y], ln(transform(f(y), t)) - _cumulant)
            chain = proof.calc(E(x, mu, mixture))
            chain.eq(E(x, mu, exp(Sum(i, indices, _normalised))), by=expanded)
            chain.le(1, by=independent_moments.at(g=test, X=X)).qed()
        with proof.given(t, rates(t), x):
            limit = note_size_bound(proof, _ratio, t, x).claim.operands[1]
        below = below_mixtures(A=degrees, T=rates, k=factor, F=lambdas([t, x], _ratio), M=limit)
        proof.meet(below, "the terms of the polynomial")
    count = size(degrees).eq(size(indices) + 1)
    most = proof.last
    proof.note(count, by=[size_from_zero(k=size(indices))])
    proof.note(E(x, mu, Sup(t, rates, _ratio)) <= size(indices) + 1, by=[most, proof.last])
