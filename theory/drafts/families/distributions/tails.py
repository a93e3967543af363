"""Sub-Gaussian variables: how they arise and combine, and their tails and maxima."""

from collections.abc import Iterator
from contextlib import contextmanager

from theory.drafts.families.distributions import lemmas
from theory.drafts.families.distributions.lemmas import below_a_multiple, exists, of_constant, u, w
from theory.drafts.families.distributions.notions import (
    D,
    K,
    LightTail,
    MartingaleDifferences,
    SubGaussian,
    gaussian_moment,
    m,
    mean_at_most,
    v,
    z,
)
from theory.logic.axioms.axiom import A, F, Y, a, b, c, f, g, i, k, n, t, x, y
from theory.logic.axioms.probability import X, indices, mu
from theory.logic.kernel import rules
from theory.logic.kernel.rules import Theorem
from theory.logic.lemmas.concavity import bernoulli_cumulant
from theory.logic.lemmas.exponentials import exp_ln_order, exp_order
from theory.logic.lemmas.linear import linearity
from theory.logic.lemmas.maxima import maximum_attained
from theory.logic.lemmas.moments import hoeffding_lemma
from theory.logic.lemmas.numbers import (
    discriminant,
    exp_above_tangents,
    exp_of_ln,
    exp_of_sum,
    exp_of_zero,
    exp_tangent,
)
from theory.logic.lemmas.products import exp_of_finite_sum, product_monotone
from theory.logic.lemmas.quotients import EVERYTHING
from theory.logic.lemmas.sums import by_induction, empty_sum, last_term, term_below_sum
from theory.logic.proof import logic
from theory.logic.proof.calc import Proof, lemma
from theory.logic.terms import language as L
from theory.logic.terms.core import Lambda, Number, Term, Var
from theory.logic.terms.language import Abs, E, ForAll, Range, Sum, exp, indicator, ln, sqrt
from theory.logic.terms.sorts import BETA, REAL, function, sequence_of

d, q, r = Var("d"), Var("q"), Var("r")
centres, proxies, widths = (Var(name, sequence_of(REAL), 1) for name in ("M", "V", "C"))
h = Var("h", function(REAL, BETA, REAL), 1)


def sub_gaussian(body: Term, centre: Term, proxy: Term) -> Term:
    return SubGaussian(mu, Lambda(x, body), centre, proxy)


def light_tail(body: Term, factor: Term, centre: Term, proxy: Term) -> Term:
    return LightTail(mu, Lambda(x, body), factor, centre, proxy)


def _at(proof: Proof, claim: Term, rate: Term) -> Theorem:
    """What a known claim says at one rate."""
    return proof.meet(
        rules.specialize(logic.unfolded(proof.note(claim)), rate), "the rate is allowed"
    )


@contextmanager
def _at_every_rate(proof: Proof, claim: Term) -> Iterator[None]:
    """A block that shows the mean to exist and be small at the rate t."""
    meaning = logic.unfolding(claim).claim.operands[1].operands[0](t)
    guards = meaning.operands[:1] if claim.operator is LightTail else ()
    with proof.given(t, *guards):
        yield
        proof.note(meaning.operands[1] if guards else meaning)
    proof.know(logic.folded(claim, proof.last))


def _split(proof: Proof, whole: Term, one: Term, other: Term) -> Theorem:
    """⊢ exp(whole) = exp(one)·exp(other)."""
    return (
        proof.calc(exp(whole)).eq(exp(one + other)).eq(exp(one) * exp(other), by=exp_of_sum).qed()
    )


def _scaled(proof: Proof, small: Term, factor: Term, known: Theorem, *facts: Theorem) -> Theorem:
    """⊢ the mean of `small` is at most the factor times a known bound, as the facts show at x."""
    large, bound = known.claim.operands[0].operands[1], known.claim.operands[1].operands[1]
    pointwise = proof.step((small >= 0) & (small <= factor * large(x)), "at each outcome", facts)
    rule = below_a_multiple(mu=mu, f=Lambda(x, small), g=large, c=factor, b=bound)
    return proof.meet(logic.detach(rule, rules.generalize(x, pointwise), known), "it is positive")


_moved = sub_gaussian(g(x), c * m + d, c**2 * v)


@lemma(EVERYTHING, ForAll(x, g(x).eq(c * f(x) + d)), sub_gaussian(f(x), m, v), _moved)
def affine(proof: Proof) -> None:
    with _at_every_rate(proof, _moved):
        proof.note(g(x).eq(c * f(x) + d))
        same = logic.congruence(
            exp, [proof.note((t * g(x)).eq(t * d + t * c * f(x)), by=proof.last)]
        )
        known = _at(proof, sub_gaussian(f(x), m, v), t * c)
        split = exp_of_sum(a=t * d, b=t * c * f(x))
        smaller = _scaled(proof, exp(t * g(x)), exp(t * d), known, same, split)
        bound = gaussian_moment(t, c * m + d, c**2 * v)
        joined = _split(proof, bound.operands[0], t * d, gaussian_moment(t * c, m, v).operands[0])
        proof.note(E(x, mu, exp(t * g(x))) <= bound, by=[smaller, joined])


_mean = E(x, mu, f(x))
_by_range = sub_gaussian(f(x), _mean, (b - a) ** 2 / 4)


@lemma(EVERYTHING, ForAll(x, (a <= f(x)) & (f(x) <= b)), _by_range)
def of_bounded(proof: Proof) -> None:
    with proof.given(x):
        proof.note(Abs(f(x)) <= Abs(a) + Abs(b), by=proof.note((a <= f(x)) & (f(x) <= b)))
    with _at_every_rate(proof, _by_range):
        proof.meet(hoeffding_lemma(), "Hoeffding's lemma")
        centred, spread = t * (f(x) - _mean), t**2 * (b - a) ** 2 / 8
        proof.meet(lemmas.of_bounded(f=Lambda(x, exp(centred))), "it is bounded")
        known = proof.note(mean_at_most(exp(centred), exp(spread)))
        split = _split(proof, t * f(x), t * _mean, centred)
        smaller = _scaled(proof, exp(t * f(x)), exp(t * _mean), known, split)
        bound = gaussian_moment(t, _mean, (b - a) ** 2 / 4)
        joined = _split(proof, bound.operands[0], t * _mean, spread)
        proof.note(E(x, mu, exp(t * f(x))) <= bound, by=[smaller, joined])


_of_two = sub_gaussian(u(f(x)) + w(g(x)), m + q, v + r)


@lemma(
    EVERYTHING,
    lemmas.independent_pair(f(x), g(x)),
    sub_gaussian(u(f(x)), m, v),
    sub_gaussian(w(g(x)), q, r),
    _of_two,
)
def sum_of_two(proof: Proof) -> None:
    with _at_every_rate(proof, _of_two):
        parts = [sub_gaussian(u(f(x)), m, v), sub_gaussian(w(g(x)), q, r)]
        bounds = [_at(proof, part, t) for part in parts]
        one, other = Lambda(z, exp(t * u(z))), Lambda(z, exp(t * w(z)))
        product = proof.meet(lemmas.of_two_factors(u=one, w=other), "independence")
        signs = [_positive_mean(proof, factor) for factor in (one(f(x)), other(g(x)))]
        bound = gaussian_moment(t, m + q, v + r)
        exponents = [known.claim.operands[1].operands[1].operands[0] for known in bounds]
        facts = [product, *bounds, *signs, _split(proof, bound.operands[0], *exponents)]
        both = one(f(x)) * other(g(x))
        proof.note(E(x, mu, both) <= bound, by=facts)
        whole = t * (u(f(x)) + w(g(x)))
        known, split = (
            proof.note(mean_at_most(both, bound)),
            _split(proof, whole, t * u(f(x)), t * w(g(x))),
        )
        proof.note(
            E(x, mu, exp(whole)) <= bound, by=_scaled(proof, exp(whole), Number(1), known, split)
        )


def _positive_mean(proof: Proof, body: Term) -> Theorem:
    nothing = proof.know(of_constant(c=0))
    order = proof.meet(lemmas.monotone(f=Lambda(x, 0), g=Lambda(x, body)), "it is positive")
    return proof.note(E(x, mu, body) >= 0, by=[order, nothing])


_term = h(i, X(x, i))
_centre, _proxy = Sum(i, indices, centres(i)), Sum(i, indices, proxies(i))
_of_many = sub_gaussian(Sum(i, indices, _term), _centre, _proxy)


@lemma(
    EVERYTHING,
    L.Independent(mu, indices, X),
    ForAll(i, sub_gaussian(_term, centres(i), proxies(i)), within=indices),
    L.Finite(indices),
    _of_many,
)
def independent_sum(proof: Proof) -> None:
    each = gaussian_moment(t, centres(i), proxies(i))
    with _at_every_rate(proof, _of_many):
        with proof.given(i, indices(i)):
            known = _at(proof, sub_gaussian(_term, centres(i), proxies(i)), t)
            proof.know(logic.both(known, _positive_mean(proof, exp(t * _term))))
        tests = L.lambdas([i, y], exp(t * h(i, y)))
        factorised = proof.meet(lemmas.of_product(h=tests), "independence")
        product, bound = L.Product(i, indices, exp(t * _term)), gaussian_moment(t, _centre, _proxy)
        (
            proof.calc(E(x, mu, product))
            .eq(L.Product(i, indices, E(x, mu, exp(t * _term))), by=factorised)
            .le(L.Product(i, indices, each), by=product_monotone)
            .eq(exp(Sum(i, indices, each.operands[0])), by=exp_of_finite_sum)
            .eq(bound, by=linearity)
            .qed()
        )
        known, whole = proof.note(mean_at_most(product, bound)), exp(t * Sum(i, indices, _term))
        chain = proof.calc(whole).eq(exp(Sum(i, indices, t * _term)), by=linearity)
        same = chain.eq(product, by=exp_of_finite_sum).qed()
        proof.note(E(x, mu, whole) <= bound, by=_scaled(proof, whole, Number(1), known, same))


_cosh = (exp(t * c) + exp(-(t * c))) / 2
_tilt = (exp(t * c) - exp(-(t * c))) / (2 * c)


@lemma(EVERYTHING, Abs(a) <= c, exp(t * a) <= exp(t**2 * c**2 / 2) + _tilt * a)
def below_a_line(proof: Proof) -> None:
    """exp lies below its chord, whose value at 0 is cosh tc."""
    half, spread = Number(1) / 2, (2 * t * c) ** 2 / 8 - 2 * t * c / 2
    transform = 1 - half + half * exp(-(2 * t * c))
    cumulant = proof.meet(bernoulli_cumulant(p=half, t=2 * t * c), "a fair coin")
    facts = [cumulant, exp_order(a=ln(transform), b=spread), exp_of_ln(a=transform)]
    small = proof.note(transform <= exp(spread), by=facts)
    splits = [
        _split(proof, -(t * c), t * c, -(2 * t * c)),
        _split(proof, t**2 * c**2 / 2, t * c, spread),
    ]
    level = proof.note(_cosh <= exp(t**2 * c**2 / 2), by=[small, *splits])
    with proof.given(c.eq(0)):
        proof.note(
            exp(t * a) <= exp(t**2 * c**2 / 2) + _tilt * a,
            by=proof.note(exp(t * a).eq(exp(t**2 * c**2 / 2))),
        )
    at_zero = proof.last
    with proof.given(c.ne(0)):
        up, down = (1 + a / c) / 2, (1 - a / c) / 2
        low, high = (exp(t * a) * (1 + end - t * a) for end in (-(t * c), t * c))
        (
            proof.calc(exp(t * a))
            .eq(up * high + down * low)
            .le(up * exp(t * c) + down * exp(-(t * c)), by=exp_above_tangents)
            .eq(_cosh + _tilt * a)
            .le(exp(t**2 * c**2 / 2) + _tilt * a, by=level)
            .qed()
        )
    proof.know(logic.by_cases(at_zero, proof.last))


def _so_far(count: Term) -> Term:
    return Sum(i, Range(1, count), centres(i) * D(x, i))


def _squares(count: Term) -> Term:
    return Sum(i, Range(1, count), centres(i) ** 2 * widths(i) ** 2)


_of_a_game = sub_gaussian(_so_far(n), Number(0), _squares(n))
_sequence = Var("Z", sequence_of(REAL), 1)


@lemma(
    EVERYTHING,
    MartingaleDifferences(mu, n, D),
    ForAll(i, ForAll(x, Abs(D(x, i)) <= widths(i)), within=Range(1, n)),
    L.integer(n) & (n >= 0),
    _of_a_game,
)
def azuma(proof: Proof) -> None:
    """The weights M are constants, and the widths C bound the differences."""

    def moment(count: Term) -> Term:
        return E(x, mu, exp(t * _so_far(count)))

    def bound(count: Term) -> Term:
        return gaussian_moment(t, Number(0), _squares(count))

    holds = Lambda(k, (k <= n).implies(moment(k) <= bound(k)))
    with _at_every_rate(proof, _of_a_game):
        chain = proof.calc(moment(Number(0))).eq(E(x, mu, exp(t * 0)), by=empty_sum)
        chain.eq(exp(t * 0), by=linearity).eq(bound(Number(0)), by=empty_sum).qed()
        proof.note(holds(0), by=proof.last)
        with proof.given(k, L.integer(k) & (k >= 0) & holds(k)), proof.given(k + 1 <= n):
            earlier = proof.note(moment(k) <= bound(k), by=proof.note(holds(k)))
            step = _one_more_round(proof)
            spread = step.claim.operands[1].operands[0].operands[0]
            longer = last_term(a=1, t=Lambda(i, centres(i) ** 2 * widths(i) ** 2))
            exponent = spread + bound(k).operands[0]
            grown = proof.note(bound(k + 1).operands[0].eq(exponent), by=longer)
            facts = [logic.congruence(exp, [grown]), exp_of_sum(a=spread, b=bound(k).operands[0])]
            proof.note(moment(k + 1) <= bound(k + 1), by=[step, earlier, *facts])
        by_induction(proof, holds, n)
        proof.note(moment(n) <= bound(n), by=proof.last)
        proof.meet(lemmas.of_bounded(f=Lambda(x, exp(t * _so_far(n)))), "it is bounded")


def _one_more_round(proof: Proof) -> Theorem:
    """⊢ the moment grows by at most one Gaussian factor from round k to round k + 1."""
    rate, width, gain = t * centres(k + 1), widths(k + 1), D(x, k + 1)
    stake = Lambda(_sequence, exp(t * Sum(i, Range(1, k), centres(i) * _sequence(i))))
    before = stake(D(x))
    other = Var("Z'", _sequence.sort, 1)
    agree = ForAll(i, _sequence(i).eq(other(i)), within=Range(1, k + 1 - 1))
    with proof.given(_sequence, other, agree):
        with proof.given(i, Range(1, k, i)):
            proof.note(
                (centres(i) * _sequence(i)).eq(centres(i) * other(i)),
                by=proof.note(_sequence(i).eq(other(i))),
            )
        proof.note(stake(_sequence).eq(stake(other)), by=proof.last)
    proof.know(logic.folded(L.DependsOnly(stake, Range(1, k + 1 - 1)), proof.last))
    fair = proof.meet(
        rules.specialize(logic.unfolded(proof.note(MartingaleDifferences(mu, n, D))), k + 1),
        "the next round",
    )
    no_gain = proof.meet(rules.specialize(fair, stake), "the stake is known beforehand")
    line = below_a_line(a=gain, c=width, t=rate)
    level, tilt = line.claim.operands[1].operands[1].operands
    after = exp(t * _so_far(k + 1))
    with proof.given(x):
        longer = last_term(a=1, t=Lambda(i, centres(i) * D(x, i)))
        grown = proof.note(after.operands[0].eq(before.operands[0] + rate * gain), by=longer)
        split = [logic.congruence(exp, [grown]), exp_of_sum(a=before.operands[0], b=rate * gain)]
        proof.note(after <= before * (level + tilt), by=[proof.meet(line, "it is bounded"), *split])
    slope = tilt.operands[0]
    return (
        proof.calc(E(x, mu, after))
        .le(E(x, mu, before * (level + tilt)), by=proof.last)
        .eq(level * E(x, mu, before) + slope * E(x, mu, before * gain), by=linearity)
        .eq(level * E(x, mu, before), by=no_gain)
        .qed()
    )


_one_sided = light_tail(f(x), Number(1), m, v)


@lemma(EVERYTHING, sub_gaussian(f(x), m, v), _one_sided)
def upper_tail_is_light(proof: Proof) -> None:
    with _at_every_rate(proof, _one_sided):
        known = _at(proof, sub_gaussian(f(x), m, v), t)
        proof.note(E(x, mu, exp(t * f(x))) <= 1 * gaussian_moment(t, m, v), by=known)


@lemma(EVERYTHING, light_tail(f(x), K, m, v), v <= r, K >= 0, light_tail(f(x), K, m, r))
def larger_proxy(proof: Proof) -> None:
    with _at_every_rate(proof, light_tail(f(x), K, m, r)):
        known = _at(proof, light_tail(f(x), K, m, v), t)
        order = proof.note(gaussian_moment(t, m, v) <= gaussian_moment(t, m, r), by=exp_order)
        proof.note(E(x, mu, exp(t * f(x))) <= K * gaussian_moment(t, m, r), by=[known, order])


_two_sided = light_tail(Abs(f(x)), Number(2), Abs(m), v)


@lemma(EVERYTHING, sub_gaussian(f(x), m, v), _two_sided)
def size_is_light(proof: Proof) -> None:
    with _at_every_rate(proof, _two_sided):
        rates, bound = (t, -t), gaussian_moment(t, Abs(m), v)
        facts = [_at(proof, sub_gaussian(f(x), m, v), rate) for rate in rates]
        up, down = (exp(rate * f(x)) for rate in rates)
        facts.append(
            proof.meet(lemmas.linear(c=1, f=Lambda(x, up), g=Lambda(x, down)), "both exist")
        )
        facts += [proof.note(gaussian_moment(rate, m, v) <= bound, by=exp_order) for rate in rates]
        proof.note(E(x, mu, 1 * up + down) <= 2 * bound, by=facts)
        known = proof.note(mean_at_most(1 * up + down, 2 * bound))
        orders = [exp_order(a=t * Abs(f(x)), b=rate * f(x)) for rate in rates]
        smaller = _scaled(proof, exp(t * Abs(f(x))), Number(1), known, *orders)
        proof.note(E(x, mu, exp(t * Abs(f(x)))) <= 2 * bound, by=smaller)


_largest = L.Sup(y, Y, F(x, y))
_of_largest = light_tail(_largest, L.size(Y) * K, m, v)


@lemma(
    EVERYTHING,
    ForAll(y, light_tail(F(x, y), K, m, v), within=Y),
    L.Finite(Y),
    L.NonEmpty(Y),
    _of_largest,
)
def maximum_is_light(proof: Proof) -> None:
    each, total = K * gaussian_moment(t, m, v), Sum(y, Y, exp(t * F(x, y)))
    with _at_every_rate(proof, _of_largest):
        with proof.given(y, Y(y)):
            _at(proof, light_tail(F(x, y), K, m, v), t)
        terms = L.lambdas([x, y], exp(t * F(x, y)))
        exchanged = proof.meet(lemmas.of_sum(F=terms), "each has a mean")
        chain = proof.calc(E(x, mu, total)).eq(Sum(y, Y, E(x, mu, terms(x, y))), by=exchanged)
        chain.le(Sum(y, Y, each)).eq(L.size(Y) * each, by=linearity).qed()
        known = proof.note(mean_at_most(total, L.size(Y) * each))
        with proof.obtain(y, proof.meet(maximum_attained(A=Y, f=F(x)), "the set is finite")):
            chain = proof.calc(exp(t * _largest)).eq(
                terms(x, y), by=proof.note(_largest.eq(F(x, y)))
            )
            chain.le(total, by=term_below_sum.at(u=y)).qed()
        smaller = _scaled(proof, exp(t * _largest), Number(1), known, proof.last)
        proof.note(
            E(x, mu, exp(t * _largest)) <= L.size(Y) * K * gaussian_moment(t, m, v), by=smaller
        )


_tail = K * exp(-((a - m) ** 2) / (2 * v))


@lemma(
    EVERYTHING,
    light_tail(f(x), K, m, v),
    ForAll(x, A(x).implies(f(x) >= a)),
    K >= 1,
    v > 0,
    a >= m,
    E(x, mu, indicator(A(x))) <= _tail,
)
def tail_bound(proof: Proof) -> None:
    rate, chance = (a - m) / v, E(x, mu, indicator(A(x)))
    with proof.given(a.eq(m)):
        level = proof.calc(_tail.operands[1]).eq(exp(0)).eq(1, by=exp_of_zero).qed()
        proof.note(
            chance <= _tail,
            by=[level, proof.calc(chance).le(E(x, mu, 1)).eq(1, by=linearity).qed()],
        )
    at_the_centre = proof.last
    with proof.given(a.ne(m)):
        known = _at(proof, light_tail(f(x), K, m, v), rate)
        excess = rate * (f(x) - a)
        beyond = proof.note(
            A(x).implies(excess >= 0),
            by=rules.specialize(proof.note(ForAll(x, A(x).implies(f(x) >= a))), x),
        )
        above = proof.note(indicator(A(x)) <= exp(excess), by=[beyond, exp_tangent(a=excess)])
        split = _split(proof, excess, -(rate * a), rate * f(x))
        markov = _scaled(proof, indicator(A(x)), exp(-(rate * a)), known, above, split)
        exponent = gaussian_moment(rate, m, v).operands[0]
        joined = _split(proof, _tail.operands[1].operands[0], -(rate * a), exponent)
        proof.note(chance <= _tail, by=[markov, joined])
    proof.know(logic.by_cases(at_the_centre, proof.last))


@lemma(
    EVERYTHING,
    light_tail(f(x), K, m, v),
    exists(f(x)),
    K >= 1,
    v >= 0,
    _mean <= m + sqrt(2 * v * ln(K)),
)
def mean_bound(proof: Proof) -> None:
    """exp lies above its tangent, so t E f ≤ ln K + tm + t²v/2 at every positive rate."""
    excess, level = _mean - m, ln(K) + (t * m + t**2 * v / 2)
    sign = proof.note(ln(K) >= 0, by=[exp_ln_order(a=0, b=K), exp_of_zero()])
    quadratic = v * t**2 - 2 * excess * t + 2 * ln(K) >= 0
    with proof.given(t, t > 0):
        known, shifted = _at(proof, light_tail(f(x), K, m, v), t), exp(t * f(x) - level)
        smaller = _scaled(
            proof, shifted, exp(-level), known, _split(proof, shifted.operands[0], -level, t * f(x))
        )
        facts = [exp_of_sum(a=ln(K), b=level.operands[1]), exp_of_ln(a=K), exp_of_zero()]
        facts.append(_split(proof, Number(0), -level, level))
        at_most_one = proof.note(E(x, mu, shifted) <= 1, by=[smaller, *facts])
        constant = proof.know(of_constant(c=1 - level))
        line = proof.meet(lemmas.linear(c=t, g=Lambda(x, 1 - level)), "both exist")
        with proof.given(x):
            proof.note(t * f(x) + (1 - level) <= shifted, by=exp_tangent(a=shifted.operands[0]))
        rule = lemmas.monotone(f=Lambda(x, t * f(x) + (1 - level)), g=Lambda(x, shifted))
        proof.note(quadratic, by=[proof.meet(rule, "the tangent"), line, constant, at_most_one])
    when_positive = proof.last
    with proof.given(excess > 0):
        with proof.given(t):
            facts = [rules.specialize(when_positive, t), sign, proof.note(excess > 0)]
            proof.note(0 <= quadratic.operands[0], by=facts)
        proof.meet(discriminant(a=v, b=excess, c=2 * ln(K)), "it is never negative")
    proof.note(_mean <= m + sqrt(2 * v * ln(K)), by=[proof.last, sign])
