"""Means that exist, and variables with two values."""

from theory.drafts.families.distributions.notions import mean_at_most
from theory.logic.axioms import means
from theory.logic.axioms.axiom import a, b, c, f, g, i, t, x
from theory.logic.axioms.means import has_mean
from theory.logic.axioms.probability import mu
from theory.logic.kernel import rules
from theory.logic.kernel.rules import Theorem
from theory.logic.lemmas.linear import expectation_of_constant, linearity
from theory.logic.lemmas.moments import product_of_two
from theory.logic.lemmas.quotients import EVERYTHING
from theory.logic.proof import logic
from theory.logic.proof.calc import Proof, lemma
from theory.logic.proof.lemma import law
from theory.logic.terms.analysis import HasMean
from theory.logic.terms.core import Lambda, Number, Term, Var
from theory.logic.terms.language import (
    EXPECTATION,
    Abs,
    Bounded,
    E,
    ForAll,
    If,
    Independent,
    Product,
    Range,
    lambdas,
)
from theory.logic.terms.sorts import REAL, function

u, w = (Var(name, function(REAL, REAL)) for name in "uw")
of_bounded, dominated = law(means.mean_of_bounded), law(means.mean_dominated)
linear, monotone = law(means.mean_linear), law(means.mean_monotone)
of_sum, of_product = law(means.mean_of_sum), law(means.mean_of_product)


def exists(body: Term) -> Term:
    return HasMean(mu, Lambda(x, body))


@lemma(EVERYTHING, has_mean(c, c))
def of_constant(proof: Proof) -> None:
    proof.meet(of_bounded(f=Lambda(x, c)), "a constant is bounded")
    proof.know(expectation_of_constant())


@lemma(EVERYTHING, ForAll(x, f(x).eq(g(x))), has_mean(g(x), c), has_mean(f(x), c))
def of_equal(proof: Proof) -> None:
    same = logic.symmetric(logic.abstraction(x, proof.note(f(x).eq(g(x)))))
    proof.know(rules.rewrite(same, Lambda(f, has_mean(f(x), c)), proof.note(has_mean(g(x), c))))


@lemma(
    EVERYTHING,
    ForAll(x, (f(x) >= 0) & (f(x) <= c * g(x))),
    mean_at_most(g(x), b),
    c >= 0,
    mean_at_most(f(x), c * b),
)
def below_a_multiple(proof: Proof) -> None:
    nothing = proof.know(of_constant(c=0))
    scaled = proof.meet(linear(f=g, g=Lambda(x, 0)), "both have means")
    larger = Lambda(x, c * g(x) + 0)
    with proof.given(x):
        between = proof.note((f(x) >= 0) & (f(x) <= c * g(x)))
        proof.note((Abs(f(x)) <= Abs(larger(x))) & (f(x) <= larger(x)), by=between)
    proof.meet(dominated(g=larger), "it is dominated")
    order = proof.meet(monotone(g=larger), "it is smaller")
    facts = [order, scaled, nothing, proof.note(E(x, mu, g(x)) <= b)]
    proof.note(E(x, mu, f(x)) <= c * b, by=facts)


def two_valued(value: Term) -> Term:
    return ForAll(x, value.eq(a) | value.eq(b))


def _at_both_values(proof: Proof) -> list[Theorem]:
    """That f(x) is a or b, and what u is then."""
    cases = [
        rules.discharge(f(x).eq(end), logic.congruence(u, [rules.assume(f(x).eq(end))]))
        for end in (a, b)
    ]
    return [rules.specialize(proof.note(two_valued(f(x))), x), *cases]


@lemma(EVERYTHING, two_valued(f(x)), Bounded(Lambda(x, u(f(x)))))
def bounded_on_two_values(proof: Proof) -> None:
    limit = Abs(u(a)) + Abs(u(b))
    with proof.given(x):
        proof.note(Abs(u(f(x))) <= limit, by=_at_both_values(proof))
    proof.note(Bounded(Lambda(x, u(f(x)))), by=limit)


def _chord(point: Term) -> Term:
    return u(a) + (point - a) * ((u(b) - u(a)) / (b - a))


@lemma(EVERYTHING, two_valued(f(x)), a.ne(b), E(x, mu, u(f(x))).eq(_chord(E(x, mu, f(x)))))
def mean_on_two_values(proof: Proof) -> None:
    with proof.given(x):
        proof.note(Abs(f(x)) <= Abs(a) + Abs(b), by=_at_both_values(proof))
    with proof.given(x):
        proof.note(u(f(x)).eq(_chord(f(x))), by=_at_both_values(proof))
    on_the_chord = proof.last
    chain = proof.calc(E(x, mu, u(f(x)))).eq(E(x, mu, _chord(f(x))), by=on_the_chord)
    chain.eq(_chord(E(x, mu, f(x))), by=linearity).qed()


def independent_pair(one: Term, other: Term) -> Term:
    return Independent(mu, Range(1, 2), lambdas([x, i], If(i.eq(1), one, other)))


@lemma(
    EVERYTHING,
    independent_pair(f(x), g(x)),
    exists(u(f(x))),
    exists(w(g(x))),
    has_mean(u(f(x)) * w(g(x)), E(x, mu, u(f(x))) * E(x, mu, w(g(x)))),
)
def of_two_factors(proof: Proof) -> None:
    both, tests = independent_pair(f(x), g(x)).operands[2], lambdas([i, t], If(i.eq(1), u(t), w(t)))
    factor = Lambda(i, tests(i, both(x, i)))
    cases, at_each = [], []
    for case, index, test, variable in ((i.eq(1), 1, u, f), (i.ne(1), 2, w, g)):
        with proof.given(case):
            inner = proof.note(test(both(x, i)).eq(test(variable(x))))
            same = proof.note(factor(i).eq(test(variable(x))), by=inner)
            known = proof.note(exists(test(variable(x))))
            proof.know(
                rules.rewrite(logic.symmetric(logic.abstraction(x, same)), HasMean(mu), known)
            )
        cases.append(proof.last)
        there = rules.instantiate(rules.discharge(case, same), {i: Number(index)})
        at_each.append(proof.meet(there, "the index is known"))
    proof.know(rules.generalize(i, logic.by_cases(*cases)))
    whole = proof.meet(of_product(I=Range(1, 2), X=both, h=tests), "each factor has a mean")
    two_means = [
        logic.congruence(EXPECTATION, [rules.reflexivity(mu), logic.abstraction(x, e)])
        for e in at_each
    ]
    value = E(x, mu, u(f(x))) * E(x, mu, w(g(x)))
    written_out = product_of_two(s=Lambda(i, E(x, mu, factor(i))))
    product = Product(i, Range(1, 2), factor(i))
    proof.note(E(x, mu, product).eq(value), by=[whole, written_out, *two_means])
    with proof.given(x):
        proof.note((u(f(x)) * w(g(x))).eq(product), by=[product_of_two(s=factor), *at_each])
    proof.meet(of_equal(f=Lambda(x, u(f(x)) * w(g(x))), g=Lambda(x, product), c=value), "the same")
