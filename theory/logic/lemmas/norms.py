"""The 1-norm, the 2-norm and the maximum norm of a function on a finite set."""

from collections.abc import Callable
from typing import NamedTuple

from theory.logic.axioms import probability
from theory.logic.axioms.axiom import A, Y, c, f, g, x, y
from theory.logic.lemmas.bounded import sum_bounded
from theory.logic.lemmas.linear import linearity
from theory.logic.lemmas.maxima import maximum_attained, u
from theory.logic.lemmas.moments import cauchy_schwarz_for_sums, h
from theory.logic.lemmas.order import sum_nonnegative, sum_of_multiples, sup_least, sup_upper
from theory.logic.lemmas.probability import expectation_nonnegative
from theory.logic.lemmas.quotients import EVERYTHING
from theory.logic.lemmas.sums import exchange, term_below_sum
from theory.logic.proof.calc import Proof, lemma
from theory.logic.proof.hints import Hint
from theory.logic.proof.lemma import Lemma
from theory.logic.terms.core import Lambda, Term, Var
from theory.logic.terms.language import Abs, E, Finite, ForAll, NonEmpty, Sum, Sup, size, sqrt
from theory.logic.terms.sorts import ALPHA, BETA, REAL, function

F, M, nu = Var("F", function(BETA, ALPHA, REAL)), Var("M", function(ALPHA, REAL)), probability.nu


def _one(value: Term) -> Term:
    return Sum(x, A, Abs(value))


def _squares(value: Term) -> Term:
    return Sum(x, A, value**2)


def _two(value: Term) -> Term:
    return sqrt(_squares(value))


def _largest(value: Term) -> Term:
    return Sup(x, A, Abs(value))


def _have_roots(proof: Proof, *values: Term) -> None:
    for value in values:
        proof.note(_squares(value) >= 0, by=sum_nonnegative)


_product = Sum(x, A, f(x) * g(x))
_added, _scaled = ForAll(x, h(x).eq(f(x) + g(x)), within=A), ForAll(x, h(x).eq(c * f(x)), within=A)
_listed = (Finite(A), NonEmpty(A))


@lemma(EVERYTHING, Finite(A), Abs(_product) <= _two(f(x)) * _two(g(x)))
def cauchy_schwarz(proof: Proof) -> None:
    rule = cauchy_schwarz_for_sums(
        f=Lambda(x, f(x) ** 2), g=Lambda(x, g(x) ** 2), h=Lambda(x, f(x) * g(x))
    )
    _have_roots(proof, f(x), g(x))
    proof.note(
        Abs(_product) <= _two(f(x)) * _two(g(x)), by=proof.meet(rule, "squares are non-negative")
    )


@lemma(EVERYTHING, A(u), Finite(A), Abs(f(u)) <= _largest(f(x)))
def below_largest(proof: Proof) -> None:
    proof.note(Abs(f(u)) <= _largest(f(x)), by=sup_upper)


@lemma(EVERYTHING, Finite(A), Abs(_product) <= _one(f(x)) * _largest(g(x)))
def holder_at_the_ends(proof: Proof) -> None:
    with proof.given(u, A(u)):
        below = proof.meet(below_largest(f=g), "the set is finite")
        proof.note(Abs(f(u) * g(u)) <= _largest(g(x)) * Abs(f(u)), by=below)
    chain = proof.calc(Abs(_product)).le(Sum(x, A, _largest(g(x)) * Abs(f(x))), by=sum_bounded)
    chain.eq(_largest(g(x)) * _one(f(x)), by=sum_of_multiples).eq(_one(f(x)) * _largest(g(x))).qed()


@lemma(EVERYTHING, _added, Finite(A), _one(h(x)) <= _one(f(x)) + _one(g(x)))
def one_triangle(proof: Proof) -> None:
    proof.calc(_one(h(x))).le(Sum(x, A, Abs(f(x)) + Abs(g(x)))).eq(
        _one(f(x)) + _one(g(x)), by=linearity
    ).qed()


@lemma(EVERYTHING, _added, Finite(A), _two(h(x)) <= _two(f(x)) + _two(g(x)))
def two_triangle(proof: Proof) -> None:
    _have_roots(proof, f(x), g(x), h(x))
    (
        proof.calc(_squares(h(x)))
        .eq(_squares(f(x) + g(x)))
        .eq(_squares(f(x)) + 2 * _product + _squares(g(x)), by=linearity)
        .le((_two(f(x)) + _two(g(x))) ** 2, by=proof.meet(cauchy_schwarz(), "the set is finite"))
        .qed()
    )
    proof.note(_two(h(x)) <= _two(f(x)) + _two(g(x)), by=proof.last)


@lemma(EVERYTHING, _added, *_listed, _largest(h(x)) <= _largest(f(x)) + _largest(g(x)))
def largest_triangle(proof: Proof) -> None:
    with proof.given(u, A(u)):
        parts = [proof.meet(below_largest(f=part), "the set is finite") for part in (f, g)]
        proof.note(
            Abs(h(u)) <= _largest(f(x)) + _largest(g(x)),
            by=[parts, proof.note(h(u).eq(f(u) + g(u)))],
        )
    proof.note(_largest(h(x)) <= _largest(f(x)) + _largest(g(x)), by=sup_least)


@lemma(EVERYTHING, _scaled, Finite(A), _one(h(x)).eq(Abs(c) * _one(f(x))))
def one_homogeneous(proof: Proof) -> None:
    proof.calc(_one(h(x))).eq(Sum(x, A, Abs(c) * Abs(f(x)))).eq(
        Abs(c) * _one(f(x)), by=sum_of_multiples
    ).qed()


@lemma(EVERYTHING, _scaled, Finite(A), _two(h(x)).eq(Abs(c) * _two(f(x))))
def two_homogeneous(proof: Proof) -> None:
    _have_roots(proof, f(x), h(x))
    proof.calc(_squares(h(x))).eq(Sum(x, A, c**2 * f(x) ** 2)).eq(
        c**2 * _squares(f(x)), by=sum_of_multiples
    ).qed()
    proof.note(_two(h(x)).eq(Abs(c) * _two(f(x))), by=proof.last)


@lemma(EVERYTHING, _scaled, *_listed, _largest(h(x)).eq(Abs(c) * _largest(f(x))))
def largest_homogeneous(proof: Proof) -> None:
    sides = (_largest(h(x)), Abs(c) * _largest(f(x)))
    for attained, other, claim in ((h, f, sides[0] <= sides[1]), (f, h, sides[1] <= sides[0])):
        with proof.obtain(
            u, proof.meet(maximum_attained(f=Lambda(x, Abs(attained(x)))), "the set is finite")
        ) as best:
            below = proof.meet(below_largest(f=other), "the set is finite")
            proof.note(claim, by=[best, below, proof.note(h(u).eq(c * f(u)))])


class _Average(NamedTuple):
    """A sum or a mean of vectors, with what is known of it."""

    of: Callable[[Term], Term]
    premises: tuple[Term, ...]
    guards: tuple[Term, ...]
    commutes: Hint
    nonnegative: Lemma

    @property
    def vector(self) -> Term:
        return self.of(F(y, x))

    def at_each_coordinate(self, proof: Proof) -> None:
        with proof.given(x, A(x)):
            plain, sizes = self.vector, self.of(Abs(F(y, x)))
            below = proof.calc(-plain).eq(self.of(-F(y, x)), by=linearity).le(sizes).qed()
            proof.note(Abs(plain) <= sizes, by=[below, proof.note(plain <= sizes)])


_SUM = _Average(lambda body: Sum(y, Y, body), (Finite(Y),), (Y(y),), exchange, sum_nonnegative)
_MEAN = _Average(
    lambda body: E(y, nu, body),
    (ForAll(x, ForAll(y, Abs(F(y, x)) <= M(x)), within=A),),
    (),
    probability.expectation_of_sum,
    expectation_nonnegative,
)


def _one_of(average: _Average) -> Lemma:
    @lemma(
        EVERYTHING, *average.premises, Finite(A), _one(average.vector) <= average.of(_one(F(y, x)))
    )
    def one_of_an_average(proof: Proof) -> None:
        average.at_each_coordinate(proof)
        chain = proof.calc(_one(average.vector)).le(Sum(x, A, average.of(Abs(F(y, x)))))
        chain.eq(average.of(_one(F(y, x))), by=average.commutes).qed()

    return one_of_an_average


def _two_of(average: _Average) -> Lemma:
    whole, bound = average.vector, average.of(_two(F(y, x)))
    vector = Lambda(x, whole)

    @lemma(EVERYTHING, *average.premises, Finite(A), _two(whole) <= bound)
    def two_of_an_average(proof: Proof) -> None:
        _have_roots(proof, whole)
        with proof.given(y):
            _have_roots(proof, F(y, x))
        with proof.given(y, *average.guards):
            paired = proof.meet(cauchy_schwarz(f=vector, g=F(y)), "the set is finite")
            proof.note(Sum(x, A, vector(x) * F(y, x)) <= _two(whole) * _two(F(y, x)), by=paired)
        with proof.given(y):
            proof.note(_two(F(y, x)) >= 0, by=proof.note(_squares(F(y, x)) >= 0))
        squared = (
            proof.calc(_squares(whole))
            .eq(Sum(x, A, average.of(vector(x) * F(y, x))), by=linearity)
            .eq(average.of(Sum(x, A, vector(x) * F(y, x))), by=average.commutes)
            .le(average.of(_two(whole) * _two(F(y, x))))
            .eq(_two(whole) * bound, by=linearity)
            .qed()
        )
        proof.note(
            _two(whole) <= bound, by=[squared, proof.note(bound >= 0, by=average.nonnegative)]
        )

    return two_of_an_average


def _largest_of(average: _Average) -> Lemma:
    bound = average.of(_largest(F(y, x)))

    @lemma(EVERYTHING, *average.premises, *_listed, _largest(average.vector) <= bound)
    def largest_of_an_average(proof: Proof) -> None:
        average.at_each_coordinate(proof)
        with proof.given(u, A(u)):
            chain = proof.calc(Abs(average.of(F(y, u)))).le(average.of(Abs(F(y, u))))
            chain.le(bound, by=below_largest).qed()
        proof.note(_largest(average.vector) <= bound, by=sup_least)

    return largest_of_an_average


one_of_a_sum, two_of_a_sum, largest_of_a_sum = (
    state(_SUM) for state in (_one_of, _two_of, _largest_of)
)
one_of_a_mean, two_of_a_mean, largest_of_a_mean = (
    state(_MEAN) for state in (_one_of, _two_of, _largest_of)
)


@lemma(EVERYTHING, *_listed, _largest(f(x)) <= _two(f(x)))
def largest_below_two(proof: Proof) -> None:
    _have_roots(proof, f(x))
    with proof.given(u, A(u)):
        proof.note(
            Abs(f(u)) <= _two(f(x)), by=proof.note(f(u) ** 2 <= _squares(f(x)), by=term_below_sum)
        )
    proof.note(_largest(f(x)) <= _two(f(x)), by=sup_least)


@lemma(EVERYTHING, Finite(A), _squares(f(x)) <= _one(f(x)) * _largest(f(x)))
def squares_between(proof: Proof) -> None:
    chain = proof.calc(_squares(f(x))).eq(Sum(x, A, f(x) * f(x))).le(Abs(Sum(x, A, f(x) * f(x))))
    chain.le(_one(f(x)) * _largest(f(x)), by=holder_at_the_ends).qed()


@lemma(EVERYTHING, Finite(A), _one(f(x)) ** 2 <= size(A) * _squares(f(x)))
def one_below_two(proof: Proof) -> None:
    rule = cauchy_schwarz_for_sums(f=Lambda(x, 1), g=Lambda(x, f(x) ** 2), h=Lambda(x, Abs(f(x))))
    proof.meet(rule, "squares are non-negative")
