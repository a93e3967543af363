"""Cauchy-Schwarz in its most usable form, independence, and Hoeffding's lemma."""

from collections.abc import Callable
from contextlib import ExitStack

from theory.logic.axioms import probability
from theory.logic.axioms.axiom import A, a, b, f, g, i, t, x, y
from theory.logic.axioms.probability import mu
from theory.logic.kernel import rules
from theory.logic.lemmas.linear import linearity
from theory.logic.lemmas.numbers import discriminant, exp_above_tangents
from theory.logic.lemmas.order import sum_nonnegative
from theory.logic.lemmas.probability import expectation_nonnegative
from theory.logic.lemmas.products import (
    PRODUCTS,
    empty_product,
    exp_of_finite_sum,
    last_factor,
    product_of_ones,
)
from theory.logic.lemmas.sums import one_term, sum_of_one
from theory.logic.proof import logic
from theory.logic.proof.calc import Proof, lemma
from theory.logic.proof.lemma import Lemma, law
from theory.logic.proof.tactics import rewriting
from theory.logic.terms.core import Lambda, Number, Term, Var
from theory.logic.terms.language import (
    Abs,
    Bounded,
    E,
    Finite,
    ForAll,
    If,
    Independent,
    Max,
    Min,
    Product,
    Range,
    Sum,
    exp,
    indicator,
    lambdas,
)
from theory.logic.terms.sorts import ALPHA, BETA, REAL, function, sequence_of, set_of

h = Var("h", function(ALPHA, REAL))
_dominated = (f(x) >= 0) & (g(x) >= 0) & (h(x) ** 2 <= f(x) * g(x))
_quadratic = f(x) * t**2 - 2 * h(x) * t + g(x)


def _with_bounds(proof: Proof, *functions: Term) -> ExitStack:
    """A block in which each of these bounded functions has a bound."""
    blocks = ExitStack()
    for position, bounded in enumerate(functions):
        blocks.enter_context(
            proof.obtain(Var(f"M{position}"), logic.unfolded(proof.note(Bounded(bounded))))
        )
    return blocks


def _cauchy_schwarz(
    proof: Proof, total: Callable[[Term], Term], nonnegative: Lemma, *guards: Term
) -> None:
    with proof.given(t, x, *guards):
        proof.note(_quadratic >= 0, by=proof.note(_dominated))
    with proof.given(t):
        chain = proof.calc(0).le(total(_quadratic), by=nonnegative)
        chain.eq(total(f(x)) * t**2 - 2 * total(h(x)) * t + total(g(x)), by=linearity).qed()
    proof.note(total(h(x)) ** 2 <= total(f(x)) * total(g(x)), by=[discriminant, nonnegative])


@lemma(
    PRODUCTS,
    ForAll(x, _dominated, within=A),
    Finite(A),
    Sum(x, A, h(x)) ** 2 <= Sum(x, A, f(x)) * Sum(x, A, g(x)),
)
def cauchy_schwarz_for_sums(proof: Proof) -> None:
    _cauchy_schwarz(proof, lambda body: Sum(x, A, body), sum_nonnegative, A(x))


@lemma(
    PRODUCTS,
    ForAll(x, _dominated),
    *map(Bounded, (f, g, h)),
    E(x, mu, h(x)) ** 2 <= E(x, mu, f(x)) * E(x, mu, g(x)),
)
def cauchy_schwarz_for_means(proof: Proof) -> None:
    with _with_bounds(proof, f, g, h):
        _cauchy_schwarz(proof, lambda body: E(x, mu, body), expectation_nonnegative)


_mean = E(x, mu, f(x))


@lemma(PRODUCTS, Bounded(f), exp(_mean) <= E(x, mu, exp(f(x))))
def jensen_for_mean_exp(proof: Proof) -> None:
    with _with_bounds(proof, f):
        tangent = proof.calc(exp(_mean)).eq(E(x, mu, exp(_mean) * (1 + f(x) - _mean)), by=linearity)
        tangent.le(E(x, mu, exp(f(x))), by=exp_above_tangents).qed()


s = Var("s", sequence_of(REAL), 1)


@lemma(PRODUCTS, Product(i, Range(1, 1), s(i)).eq(s(1)))
def product_of_one(proof: Proof) -> None:
    one = Number(0) + 1
    chain = proof.calc(Product(i, Range(1, 1), s(i))).eq(Product(i, Range(1, one), s(i)))
    chain.eq(Product(i, Range(1, 0), s(i)) * s(one), by=last_factor).eq(
        s(one), by=empty_product
    ).eq(s(1)).qed()


@lemma(PRODUCTS, Product(i, Range(1, 2), s(i)).eq(s(1) * s(2)))
def product_of_two(proof: Proof) -> None:
    two = Number(1) + 1
    chain = proof.calc(Product(i, Range(1, 2), s(i))).eq(Product(i, Range(1, two), s(i)))
    chain.eq(Product(i, Range(1, 1), s(i)) * s(two), by=last_factor).eq(
        s(1) * s(2), by=product_of_one
    ).qed()


u, v = Var("u", function(REAL, REAL)), Var("v", function(REAL, REAL))
_two = lambdas([x, i], If(i.eq(1), f(x), g(x)))


@lemma(
    PRODUCTS,
    Independent(mu, Range(1, 2), _two),
    Bounded(Lambda(x, u(f(x)))),
    Bounded(Lambda(x, v(g(x)))),
    E(x, mu, u(f(x)) * v(g(x))).eq(E(x, mu, u(f(x))) * E(x, mu, v(g(x)))),
)
def independent_product(proof: Proof) -> None:
    tests = lambdas([i, t], If(i.eq(1), u(t), v(t)))
    factor = Lambda(i, tests(i, _two(x, i)))
    plain = Lambda(i, If(i.eq(1), u(f(x)), v(g(x))))
    with proof.given(x, i):
        cases = []
        for case, test, variable in ((i.eq(1), u, f), (i.ne(1), v, g)):
            with proof.given(case):
                proof.note(
                    factor(i).eq(plain(i)), by=proof.note(test(_two(x, i)).eq(test(variable(x))))
                )
            cases.append(proof.last)
        proof.know(logic.by_cases(*cases))
    same = proof.last
    with _with_bounds(proof, Lambda(x, u(f(x))), Lambda(x, v(g(x)))):
        with proof.given(i):
            equal = proof.note(
                Bounded(Lambda(x, plain(i))).eq(Bounded(Lambda(x, factor(i)))), by=same
            )
            proof.know(logic.transport(equal, proof.note(Bounded(Lambda(x, plain(i))))))
        meaning = logic.unfolded(proof.note(Independent(mu, Range(1, 2), _two)))
        factorises = proof.meet(rules.specialize(meaning, tests), "the test functions are bounded")
        (
            proof.calc(E(x, mu, u(f(x)) * v(g(x))))
            .eq(E(x, mu, plain(1) * plain(2)))
            .eq(E(x, mu, Product(i, Range(1, 2), plain(i))), by=product_of_two)
            .eq(factorises.claim.operands[0], by=same)
            .eq(factorises.claim.operands[1], by=factorises)
            .eq(Product(i, Range(1, 2), E(x, mu, plain(i))), by=same)
            .eq(E(x, mu, plain(1)) * E(x, mu, plain(2)), by=product_of_two)
            .eq(E(x, mu, u(f(x))) * E(x, mu, v(g(x))))
            .qed()
        )


_X, _tests = Var("X", function(ALPHA, sequence_of(BETA))), Var("g", function(REAL, BETA, REAL), 1)
_indices, _term = probability.indices, _tests(i, _X(x, i))


@lemma(
    PRODUCTS,
    Independent(mu, _indices, _X),
    Finite(_indices),
    ForAll(i, Bounded(Lambda(x, exp(_term))), within=_indices),
    ForAll(i, E(x, mu, exp(_term)) <= 1, within=_indices),
    E(x, mu, exp(Sum(i, _indices, _term))) <= 1,
)
def independent_moments(proof: Proof) -> None:
    meaning = logic.unfolded(proof.note(Independent(mu, _indices, _X)))
    factors = rules.specialize(meaning, lambdas([i, y], exp(_tests(i, y))))
    factorises = proof.meet(factors, "the test functions are bounded")
    proof.note(ForAll(i, E(x, mu, exp(_term)) >= 0, within=_indices), by=expectation_nonnegative)
    (
        proof.calc(E(x, mu, exp(Sum(i, _indices, _term))))
        .eq(factorises.claim.operands[0], by=exp_of_finite_sum)
        .eq(factorises.claim.operands[1], by=factorises)
        .le(Product(i, _indices, 1))
        .eq(1, by=product_of_ones)
        .qed()
    )


Y, k, terms = Var("Y", function(REAL, ALPHA, REAL), 1), Var("k"), Var("I", set_of(REAL))
_total, _means = Sum(i, terms, Y(i, x)), Lambda(i, E(x, mu, Y(i, x)))
_excess = Lambda(k, E(x, mu, Y(k, x) * Y(k, x)) - _means(k) * _means(k))


@lemma(
    PRODUCTS,
    ForAll(
        i,
        ForAll(
            k, i.ne(k).implies(E(x, mu, Y(i, x) * Y(k, x)).eq(_means(i) * _means(k))), within=terms
        ),
        within=terms,
    ),
    ForAll(i, ForAll(x, Abs(Y(i, x)) <= s(i)), within=terms),
    Finite(terms),
    E(x, mu, _total * _total).eq(Sum(i, terms, _means(i)) ** 2 + Sum(i, terms, _excess(i))),
)
def square_of_uncorrelated(proof: Proof) -> None:
    cross = E(x, mu, Y(i, x) * Y(k, x))
    with proof.given(i, terms(i)):
        with proof.given(k, terms(k)):
            with proof.given(k.eq(i)):
                proof.note(
                    cross.eq(_means(i) * _means(k) + _excess(k)),
                    by=[
                        proof.note(cross.eq(E(x, mu, Y(k, x) * Y(k, x)))),
                        proof.note(_means(i).eq(_means(k))),
                    ],
                )
            cases = [proof.last, proof.note(i.ne(k).implies(cross.eq(_means(i) * _means(k))))]
            proof.note(cross.eq(_means(i) * _means(k) + indicator(k.eq(i)) * _excess(k)), by=cases)
        (
            proof.calc(E(x, mu, Sum(k, terms, Y(i, x) * Y(k, x))))
            .eq(Sum(k, terms, cross), by=probability.expectation_of_sum)
            .eq(Sum(k, terms, _means(i) * _means(k) + indicator(k.eq(i)) * _excess(k)))
            .eq(
                _means(i) * Sum(k, terms, _means(k))
                + Sum(k, terms, indicator(k.eq(i)) * _excess(k)),
                by=linearity,
            )
            .eq(_means(i) * Sum(k, terms, _means(k)) + _excess(i), by=one_term)
            .qed()
        )
    (
        proof.calc(E(x, mu, _total * _total))
        .eq(E(x, mu, Sum(i, terms, Sum(k, terms, Y(i, x) * Y(k, x)))), by=linearity)
        .eq(
            Sum(i, terms, E(x, mu, Sum(k, terms, Y(i, x) * Y(k, x)))),
            by=probability.expectation_of_sum,
        )
        .eq(Sum(i, terms, _means(i) * Sum(k, terms, _means(k)) + _excess(i)))
        .eq(Sum(i, terms, _means(i)) ** 2 + Sum(i, terms, _excess(i)), by=linearity)
        .qed()
    )


@lemma(
    PRODUCTS,
    ForAll(x, (a <= f(x)) & (f(x) <= b)),
    E(x, mu, exp(t * (f(x) - _mean))) <= exp(t**2 * (b - a) ** 2 / 8),
)
def hoeffding_lemma(proof: Proof) -> None:
    """McDiarmid's moment bound for one variable."""
    only, alone = Range(1, 1), lambdas([x, i], f(x))
    clipped = Lambda(s, Min(b, Max(a, s(1))))
    proof.note(a <= b, by=proof.note((a <= f(x)) & (f(x) <= b)))
    proof.note(Independent(mu, only, alone), by=rewriting(product_of_one))
    moment = law(probability.mcdiarmid_moment)(
        mu=mu, I=only, X=alone, g=clipped, beta=Lambda(i, b - a)
    )
    bound = proof.meet(moment, "one bounded variable")
    chain = (
        proof.calc(E(x, mu, exp(t * (f(x) - _mean))))
        .eq(bound.claim.operands[0])
        .le(bound.claim.operands[1])
    )
    chain.eq(exp(t**2 * (b - a) ** 2 / 8), by=sum_of_one).qed()
