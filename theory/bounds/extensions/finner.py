"""Finner's inequality, for functions of independent inputs of which none is read too often.

It does for a sum what a cover does, with the most readers of one input in place of χ.
"""

from functools import reduce

from theory.logic.axioms.axiom import i, k, n, p, x
from theory.logic.axioms.probability import D, S, copy, expectation_of_sum, indices, mu, product
from theory.logic.kernel import rules
from theory.logic.lemmas.bounded import STANDARD
from theory.logic.lemmas.exponentials import exp_ln_order, exp_order, ln_of_exp
from theory.logic.lemmas.linear import expectation_of_constant, linearity
from theory.logic.lemmas.numbers import (
    exp_above_tangents,
    exp_of_ln,
    exp_of_negative,
    exp_of_sum,
    exp_of_zero,
)
from theory.logic.lemmas.probability import fubini_coordinate
from theory.logic.lemmas.sums import by_induction
from theory.logic.proof import logic
from theory.logic.proof.calc import Proof, lemma
from theory.logic.terms.core import Lambda, Number, Term, Var
from theory.logic.terms.language import (
    FALSE,
    Abs,
    DependsOnly,
    E,
    Finite,
    ForAll,
    If,
    Range,
    Subset,
    Sum,
    exp,
    implication,
    indicator,
    integer,
    lambdas,
    ln,
    natural,
)
from theory.logic.terms.sorts import ALPHA, REAL, function, sequence_of, set_of

M = Var("M")
degree = Var("Delta")
a = Var("a", sequence_of(REAL), 1)
f = Var("f", function(ALPHA, REAL))
U = Var("U", function(REAL, ALPHA, REAL), 1)
Y = Var("Y", function(REAL, S.sort, REAL), 1)
reads = Var("A", sequence_of(set_of(REAL)), 1)


def each(claim: Term) -> Term:
    return ForAll(i, claim, within=indices)


def total(term: Term) -> Term:
    return Sum(i, indices, term)


@lemma(
    STANDARD,
    Finite(indices),
    each(a(i) >= 0),
    total(a(i)) <= 1,
    each(ForAll(x, Abs(U(i, x)) <= M)),
    each(E(x, mu, exp(U(i, x))) <= 1),
    E(x, mu, exp(total(a(i) * U(i, x)))) <= 1,
)
def holder_for_moments(proof: Proof) -> None:
    """Hölder's inequality. The weight that is left over goes to the constant 1."""
    mixed = total(a(i) * U(i, x))
    weight = total(a(i))
    with proof.given(x):
        tangent = exp(mixed) * (1 + U(i, x) - mixed)
        with proof.given(i, indices(i)):
            below = exp_above_tangents(a=U(i, x), b=mixed)
            proof.note(a(i) * tangent <= a(i) * exp(U(i, x)), by=[below, proof.note(a(i) >= 0)])
        termwise = proof.last
        convex = (
            proof.calc(exp(mixed) * (weight + mixed - weight * mixed))
            .eq(total(a(i) * tangent), by=linearity)
            .le(total(a(i) * exp(U(i, x))), by=termwise)
            .qed()
        )
        rest = proof.note(
            exp(mixed) * (1 - mixed) <= 1, by=[exp_above_tangents(a=0, b=mixed), exp_of_zero()]
        )
        proof.note(exp(mixed) <= total(a(i) * exp(U(i, x))) + (1 - weight), by=[convex, rest])
    pointwise = proof.last
    with proof.given(i, indices(i)):
        facts = [proof.note(a(i) >= 0), proof.note(E(x, mu, exp(U(i, x))) <= 1)]
        proof.note(E(x, mu, a(i) * exp(U(i, x))) <= a(i), by=[facts, linearity])
    moments = proof.last
    (
        proof.calc(E(x, mu, exp(mixed)))
        .le(E(x, mu, total(a(i) * exp(U(i, x))) + (1 - weight)), by=pointwise)
        .eq(E(x, mu, total(a(i) * exp(U(i, x)))) + (1 - weight), by=linearity)
        .eq(total(E(x, mu, a(i) * exp(U(i, x)))) + (1 - weight), by=expectation_of_sum)
        .le(1, by=proof.note(total(E(x, mu, a(i) * exp(U(i, x)))) <= weight, by=moments))
        .qed()
    )


_moment = E(x, mu, exp(f(x)))


@lemma(
    STANDARD,
    ForAll(x, Abs(f(x)) <= M),
    (Abs(ln(_moment)) <= M)
    & exp(ln(_moment)).eq(_moment)
    & (E(x, mu, exp(f(x) - ln(_moment))) <= 1),
)
def cumulant(proof: Proof) -> None:
    with proof.given(x):
        proof.note((-M <= f(x)) & (f(x) <= M), by=proof.note(Abs(f(x)) <= M))
    within = proof.last
    low = proof.calc(exp(-M)).eq(E(x, mu, exp(-M)), by=expectation_of_constant)
    ends = [
        low.le(_moment, by=within).qed(),
        proof.calc(_moment).le(E(x, mu, exp(M)), by=within).eq(exp(M), by=linearity).qed(),
    ]
    proof.note(_moment > 0, by=ends)
    orders = [exp_ln_order(a=end, b=_moment) for end in (-M, M)]
    proof.note(Abs(ln(_moment)) <= M, by=[ends, orders])
    undone = proof.note(exp(ln(_moment)).eq(_moment), by=exp_of_ln)
    (
        proof.calc(E(x, mu, exp(f(x) - ln(_moment))))
        .eq(E(x, mu, exp(f(x) + -ln(_moment))))
        .eq(E(x, mu, exp(f(x)) * exp(-ln(_moment))), by=exp_of_sum)
        .eq(_moment * exp(-ln(_moment)), by=linearity)
        .le(1, by=[undone, exp_of_negative(a=ln(_moment))])
        .qed()
    )


def _agree(count: Term, one: Term, other: Term) -> Term:
    return ForAll(p, (reads(i, p) & Range(1, count, p)).implies(one(p).eq(other(p))))


def _premises(terms: Term, count: Term) -> list[Term]:
    """The terms are bounded, read only the first inputs, and have small moments."""
    same = _agree(count, S, copy).implies(terms(i, S).eq(terms(i, copy)))
    return [
        each(ForAll(S, Abs(terms(i, S)) <= M)),
        each(ForAll(S, ForAll(copy, same))),
        each(E(S, product, exp(terms(i, S))) <= 1),
    ]


def _joint(terms: Term) -> Term:
    return E(S, product, exp(total(terms(i, S)) / degree))


def _holds(count: Term) -> Term:
    return ForAll(Y, implication(_premises(Y, count), _joint(Y) <= 1))


def _same_value(proof: Proof, count: Term, one: Term, other: Term) -> None:
    known = proof.meet(rules.specialize(proof.note(_premises(Y, count)[1]), i), "one term")
    proof.meet(reduce(rules.specialize, (one, other), known), "it reads none of the others")


@lemma(STANDARD, Finite(indices), degree > 0, _holds(Number(0)))
def no_input(proof: Proof) -> None:
    with proof.given(Y, *_premises(Y, Number(0))):
        with proof.given(copy):
            with proof.given(i, indices(i)):
                with proof.given(S):
                    with proof.given(p, reads(i, p) & Range(1, 0, p)):
                        proof.note(
                            S(p).eq(copy(p)), by=proof.note(FALSE, by=proof.note(Range(1, 0, p)))
                        )
                    _same_value(proof, Number(0), S, copy)
                constant = proof.last
                (
                    proof.calc(exp(Y(i, copy)))
                    .eq(E(S, product, exp(Y(i, copy))), by=expectation_of_constant)
                    .eq(E(S, product, exp(Y(i, S))), by=constant)
                    .le(1)
                    .qed()
                )
                proof.note(
                    Y(i, copy) <= 0, by=[proof.last, exp_order(a=Y(i, copy), b=0), exp_of_zero()]
                )
            negative = proof.last
            exponent = total(Y(i, copy)) / degree
            proof.calc(total(Y(i, copy))).le(total(Number(0)), by=negative).eq(
                0, by=linearity
            ).qed()
            proof.note(
                exp(exponent) <= 1, by=[proof.last, exp_order(a=exponent, b=0), exp_of_zero()]
            )
        pointwise = proof.last
        proof.calc(_joint(Y)).le(E(S, product, 1), by=pointwise).eq(1, by=linearity).qed()


def _redrawn(sample: Term) -> Term:
    return Lambda(Var("p'"), If(Var("p'").eq(k + 1), x, sample(Var("p'"))))


_integrated = lambdas([i, S], ln(E(x, D(k + 1), exp(Y(i, _redrawn(S))))))


def _readers(input: Term) -> Term:
    return total(indicator(reads(i, input)))


@lemma(
    STANDARD,
    Finite(indices),
    degree > 0,
    integer(k) & (k >= 0) & (k + 1 <= n),
    _readers(k + 1) <= degree,
    _holds(k),
    _holds(k + 1),
)
def one_more_input(proof: Proof) -> None:
    """Integrate the last input out. Only its readers change, and Hölder's inequality parts them."""
    with proof.given(Y, *_premises(Y, k + 1)):
        with proof.given(i, indices(i), S):
            proof.meet(cumulant(mu=D(k + 1), f=Lambda(x, Y(i, _redrawn(S)))), "the term is bounded")
        _know_premises(proof)
        earlier = proof.meet(rules.specialize(proof.note(_holds(k)), _integrated), "induction")
        with proof.given(S):
            _last_input(proof)
        inner = proof.last
        whole = Lambda(S, exp(total(Y(i, S)) / degree))
        (
            proof.calc(_joint(Y))
            .eq(
                E(S, product, E(x, D(k + 1), whole(_redrawn(S)))),
                by=fubini_coordinate.at(p=k + 1, G=whole),
            )
            .le(_joint(_integrated), by=inner)
            .le(1, by=earlier)
            .qed()
        )


def _know_premises(proof: Proof) -> None:
    """The integrated terms meet the premises for one input fewer."""
    with proof.given(i, indices(i), S, copy, _agree(k, S, copy)):
        with proof.given(x):
            with proof.given(p, reads(i, p) & Range(1, k + 1, p)):
                kept = rules.specialize(proof.note(_agree(k, S, copy)), p)
                proof.note(
                    _redrawn(S)(p).eq(_redrawn(copy)(p)),
                    by=[kept, proof.note(Range(1, k + 1, p)), proof.note(reads(i, p))],
                )
            _same_value(proof, k + 1, _redrawn(S), _redrawn(copy))
        proof.note(_integrated(i, S).eq(_integrated(i, copy)), by=proof.last)
    with proof.given(i, indices(i)):
        term = Lambda(S, exp(Y(i, S)))
        (
            proof.calc(E(S, product, exp(_integrated(i, S))))
            .eq(E(S, product, E(x, D(k + 1), term(_redrawn(S)))))
            .eq(E(S, product, term(S)), by=fubini_coordinate.at(p=k + 1, G=term))
            .le(1)
            .qed()
        )


def _last_input(proof: Proof) -> None:
    """The moment over the last input is at most the exponential of the integrated terms."""
    law = D(k + 1)
    value = Y(i, _redrawn(S))
    excess = value - _integrated(i, S)
    weight = indicator(reads(i, k + 1)) / degree
    with proof.given(i, indices(i), ~reads(i, k + 1)):
        with proof.given(x):
            with proof.given(p, reads(i, p) & Range(1, k + 1, p)):
                with proof.given(p.eq(k + 1)):
                    proof.know(
                        rules.rewrite(proof.note(p.eq(k + 1)), reads(i), proof.note(reads(i, p)))
                    )
                proof.note(_redrawn(S)(p).eq(S(p)), by=proof.note(p.ne(k + 1), by=proof.last))
            _same_value(proof, k + 1, _redrawn(S), S)
        unread = proof.last
        (
            proof.calc(_integrated(i, S))
            .eq(ln(E(x, law, exp(Y(i, S)))), by=unread)
            .eq(ln(exp(Y(i, S))), by=expectation_of_constant)
            .eq(Y(i, S), by=ln_of_exp)
            .qed()
        )
        unchanged = proof.last
        with proof.given(x):
            proof.note(excess.eq(0), by=[rules.specialize(unread, x), unchanged])
    before = total(_integrated(i, S)) / degree
    with proof.given(x):
        with proof.given(i, indices(i)):
            idle = proof.note((~reads(i, k + 1)).implies(excess.eq(0)))
            proof.note((weight * excess).eq(excess / degree), by=idle)
        only_readers = proof.note(total(weight * excess).eq(total(excess / degree)), by=proof.last)
        proof.note(
            (total(value) / degree).eq(total(weight * excess) + before),
            by=[only_readers, linearity],
        )
    parted = proof.last
    with proof.given(i, indices(i), x):
        sizes = [proof.note(Abs(part) <= M) for part in excess.operands]
        proof.note(Abs(excess) <= 2 * M, by=sizes)
    proof.note(total(weight) <= 1, by=[proof.note(_readers(k + 1) <= degree), linearity])
    holder = holder_for_moments(mu=law, a=Lambda(i, weight), U=lambdas([i, x], excess), M=2 * M)
    holder = proof.meet(holder, "Hölder's inequality")
    (
        proof.calc(E(x, law, exp(total(value) / degree)))
        .eq(E(x, law, exp(total(weight * excess) + before)), by=parted)
        .eq(E(x, law, exp(total(weight * excess)) * exp(before)), by=exp_of_sum)
        .eq(holder.claim.operands[0] * exp(before), by=linearity)
        .le(exp(before), by=holder)
        .qed()
    )


@lemma(
    STANDARD,
    Finite(indices),
    natural(n),
    degree > 0,
    ForAll(p, _readers(p) <= degree, within=Range(1, n)),
    each(Subset(reads(i), Range(1, n))),
    each(DependsOnly(Y(i), reads(i))),
    each(ForAll(S, Abs(Y(i, S)) <= M)),
    each(E(S, product, exp(Y(i, S))) <= 1),
    _joint(Y) <= 1,
)
def finner(proof: Proof) -> None:
    so_far = Lambda(k, (k <= n).implies(_holds(k)))
    proof.note(so_far(0), by=proof.meet(no_input(), "the terms are constants"))
    with proof.given(k, (integer(k) & (k >= 0)) & so_far(k)), proof.given(k + 1 <= n):
        proof.meet(proof.note(so_far(k)), "the inputs so far")
        proof.meet(one_more_input(), "one more input")
    by_induction(proof, so_far, n)
    every_input = proof.meet(proof.last, "all the inputs")
    with proof.given(i, indices(i), S, copy, _agree(n, S, copy)):
        proof.note(ForAll(p, S(p).eq(copy(p)), within=reads(i)))
        depends = logic.unfolded(proof.note(DependsOnly(Y(i), reads(i))))
        proof.meet(reduce(rules.specialize, (S, copy), depends), "it reads its own inputs")
    proof.meet(rules.specialize(every_input, Y), "Finner's inequality")
