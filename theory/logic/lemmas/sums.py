"""Finite sums: single terms, ranges, and sums over a grid."""

from theory.logic.axioms import basics, sums
from theory.logic.axioms.axiom import A, B, a, b, f, g, i, k, n, x
from theory.logic.lemmas.bounded import STANDARD
from theory.logic.lemmas.linear import linearity
from theory.logic.lemmas.order import sum_of_zeros
from theory.logic.proof import logic
from theory.logic.proof.calc import Proof, lemma
from theory.logic.proof.lemma import law
from theory.logic.terms.core import Lambda, Number, Term, Var
from theory.logic.terms.language import (
    Finite,
    ForAll,
    NonEmpty,
    Range,
    Subset,
    Sum,
    indicator,
    integer,
    natural,
    size,
)
from theory.logic.terms.sorts import ALPHA, REAL, sequence_of

u, j, m = Var("u", ALPHA), Var("j"), Var("m")
t = Var("t", sequence_of(REAL), 1)
one_term, over_subset = law(sums.sum_of_one_term), law(sums.sum_over_subset)
exchange = law(sums.sum_exchange)


def by_induction(proof: Proof, claim: Term, at: Term) -> None:
    """Conclude claim(at), once claim(0) and the step from k to k + 1 are known."""
    rule = law(basics.induction)(A=claim, n=at)
    while rule.claim != claim(at):
        rule = logic.detach(rule, proof.step(rule.claim.operands[0], "induction", ()))
    proof.know(rule)


@lemma(STANDARD, A(u), ForAll(x, f(x) >= 0, within=A), Finite(A), f(u) <= Sum(x, A, f(x)))
def term_below_sum(proof: Proof) -> None:
    proof.calc(f(u)).eq(Sum(x, A, indicator(x.eq(u)) * f(x)), by=one_term).le(Sum(x, A, f(x))).qed()


@lemma(STANDARD, ForAll(x, f(x) > 0, within=A), NonEmpty(A), Finite(A), Sum(x, A, f(x)) > 0)
def sum_positive(proof: Proof) -> None:
    with proof.obtain(u, logic.unfolded(proof.note(NonEmpty(A)))):
        proof.calc(0).lt(f(u)).le(Sum(x, A, f(x)), by=term_below_sum).qed()


@lemma(STANDARD, Finite(A), NonEmpty(A), size(A) >= 1)
def size_at_least_one(proof: Proof) -> None:
    with proof.obtain(u, logic.unfolded(proof.note(NonEmpty(A)))):
        proof.note(size(A) >= 1, by=term_below_sum.at(u=u))


@lemma(
    STANDARD,
    A(u),
    ForAll(x, x.ne(u).implies(f(x).eq(g(x))), within=A),
    Finite(A),
    (Sum(x, A, f(x)) - Sum(x, A, g(x))).eq(f(u) - g(u)),
)
def sums_differ_in_one_term(proof: Proof) -> None:
    with proof.given(x, A(x)):
        elsewhere = proof.note(x.ne(u).implies(f(x).eq(g(x))))
        proof.note((f(x) - g(x)).eq(indicator(x.eq(u)) * (f(x) - g(x))), by=elsewhere)
    (
        proof.calc(Sum(x, A, f(x)) - Sum(x, A, g(x)))
        .eq(Sum(x, A, f(x) - g(x)), by=linearity)
        .eq(Sum(x, A, indicator(x.eq(u)) * (f(x) - g(x))))
        .eq(f(u) - g(u), by=one_term)
        .qed()
    )


@lemma(
    STANDARD,
    ForAll(x, B(x).eq(A(x) & x.ne(u))),
    A(u),
    Finite(A),
    Sum(x, B, f(x)).eq(Sum(x, A, f(x)) - f(u)),
)
def all_but_one(proof: Proof) -> None:
    with proof.given(x):
        same = proof.note(B(x).eq(A(x) & x.ne(u)))
        proof.note(
            B(x).implies(A(x)) & A(x).implies((indicator(B(x)) + indicator(x.eq(u))).eq(1)), by=same
        )
    proof.note(Subset(B, A))
    with proof.given(x, A(x)):
        shares = proof.note((indicator(B(x)) + indicator(x.eq(u))).eq(1))
        proof.note((indicator(B(x)) * f(x)).eq(f(x) - indicator(x.eq(u)) * f(x)), by=shares)
    (
        proof.calc(Sum(x, B, f(x)))
        .eq(Sum(x, A, indicator(B(x)) * f(x)), by=over_subset(A=B, B=A))
        .eq(Sum(x, A, f(x) - indicator(x.eq(u)) * f(x)))
        .eq(Sum(x, A, f(x)) - Sum(x, A, indicator(x.eq(u)) * f(x)), by=linearity)
        .eq(Sum(x, A, f(x)) - f(u), by=one_term)
        .qed()
    )


@lemma(STANDARD, ForAll(x, ~A(x)), Finite(A), Sum(x, A, f(x)).eq(0))
def empty_sum(proof: Proof) -> None:
    with proof.given(x, A(x)):
        proof.note(f(x).eq(0), by=[proof.note(~A(x)), proof.note(A(x))])
    proof.calc(Sum(x, A, f(x))).eq(Sum(x, A, 0)).eq(0, by=sum_of_zeros).qed()


@lemma(STANDARD, integer(a), Sum(i, Range(a, a), t(i)).eq(t(a)))
def sum_of_one(proof: Proof) -> None:
    only = Range(a, a)
    proof.calc(Sum(i, only, t(i))).eq(Sum(i, only, indicator(i.eq(a)) * t(i))).eq(
        t(a), by=one_term
    ).qed()


@lemma(
    STANDARD,
    integer(m),
    a <= m + 1,
    m <= b,
    Sum(i, Range(a, b), t(i)).eq(Sum(i, Range(a, m), t(i)) + Sum(i, Range(m + 1, b), t(i))),
)
def sum_split(proof: Proof) -> None:
    whole, low, high = Range(a, b), Range(a, m), Range(m + 1, b)
    (
        proof.calc(Sum(i, whole, t(i)))
        .eq(Sum(i, whole, indicator(low(i)) * t(i) + indicator(high(i)) * t(i)))
        .eq(
            Sum(i, whole, indicator(low(i)) * t(i)) + Sum(i, whole, indicator(high(i)) * t(i)),
            by=linearity,
        )
        .eq(Sum(i, low, t(i)) + Sum(i, high, t(i)), by=over_subset)
        .qed()
    )


@lemma(
    STANDARD,
    integer(k),
    a <= k + 1,
    Sum(i, Range(a, k + 1), t(i)).eq(Sum(i, Range(a, k), t(i)) + t(k + 1)),
)
def last_term(proof: Proof) -> None:
    (
        proof.calc(Sum(i, Range(a, k + 1), t(i)))
        .eq(Sum(i, Range(a, k), t(i)) + Sum(i, Range(k + 1, k + 1), t(i)), by=sum_split)
        .eq(Sum(i, Range(a, k), t(i)) + t(k + 1), by=sum_of_one)
        .qed()
    )


@lemma(
    STANDARD,
    integer(k),
    k >= 0,
    Sum(i, Range(0, k + 1), t(i)).eq(t(0) + Sum(i, Range(0, k), t(i + 1))),
)
def first_term(proof: Proof) -> None:
    one = Number(1)
    (
        proof.calc(Sum(i, Range(0, k + 1), t(i)))
        .eq(Sum(i, Range(0, 0), t(i)) + Sum(i, Range(0 + one, k + 1), t(i)), by=sum_split)
        .eq(t(0) + Sum(i, Range(one + 0, 1 + k), t(i)), by=sum_of_one)
        .eq(t(0) + Sum(i, Range(0, k), t(1 + i)), by=sums.sum_shift)
        .eq(t(0) + Sum(i, Range(0, k), t(i + 1)))
        .qed()
    )


@lemma(STANDARD, integer(n), n >= 0, size(Range(1, n)).eq(n))
def size_of_range(proof: Proof) -> None:
    counts = Lambda(k, size(Range(1, k)).eq(k))
    proof.note(counts(0), by=empty_sum)
    with proof.given(k, integer(k) & (k >= 0) & counts(k)):
        proof.note(counts(k + 1), by=[last_term, proof.note(counts(k))])
    by_induction(proof, counts, n)


s, r = Var("g", t.sort, 1), Var("r", t.sort, 1)
_WHOLE = (integer(a), integer(b), a <= b + 1)


def _over_range(term: Term) -> Term:
    return Sum(i, Range(a, b), term)


@lemma(
    STANDARD,
    ForAll(i, t(i).eq(s(i) - s(i + 1) + r(i)), within=Range(a, b)),
    *_WHOLE,
    _over_range(t(i)).eq(s(a) - s(b + 1) + _over_range(r(i))),
)
def telescope(proof: Proof) -> None:
    whole = Sum(i, Range(a, b + 1), s(i))
    last = proof.note(whole.eq(_over_range(s(i)) + s(b + 1)), by=last_term)
    first = (
        proof.calc(whole)
        .eq(Sum(i, Range(a, a), s(i)) + Sum(i, Range(a + 1, b + 1), s(i)), by=sum_split)
        .eq(s(a) + Sum(i, Range(1 + a, 1 + b), s(i)), by=sum_of_one)
        .eq(s(a) + _over_range(s(1 + i)), by=sums.sum_shift)
        .eq(s(a) + _over_range(s(i + 1)))
        .qed()
    )
    chain = proof.calc(_over_range(t(i))).eq(_over_range(s(i) - s(i + 1) + r(i)))
    chain.eq(_over_range(s(i)) - _over_range(s(i + 1)) + _over_range(r(i)), by=linearity)
    chain.eq(s(a) - s(b + 1) + _over_range(r(i)), by=[first, last]).qed()


@lemma(
    STANDARD,
    ForAll(i, t(i).eq(s(i) - s(i - 1) + r(i)), within=Range(a, b)),
    *_WHOLE,
    _over_range(t(i)).eq(s(b) - s(a - 1) + _over_range(r(i))),
)
def telescope_back(proof: Proof) -> None:
    with proof.given(i, Range(a, b, i)):
        known = [proof.note(s(i + 1 - 1).eq(s(i))), proof.note(t(i).eq(s(i) - s(i - 1) + r(i)))]
        proof.note(t(i).eq(-s(i - 1) - -s(i + 1 - 1) + r(i)), by=known)
    cancelled = proof.meet(telescope(g=Lambda(i, -s(i - 1))), "the limits are whole")
    ends = proof.note(s(b + 1 - 1).eq(s(b)))
    proof.note(_over_range(t(i)).eq(s(b) - s(a - 1) + _over_range(r(i))), by=[cancelled, ends])


def _by_rows(rows: Term) -> Term:
    return Sum(i, Range(1, rows), Sum(j, Range(1, b), t((i - 1) * b + j)))


@lemma(STANDARD, natural(a), natural(b), Sum(k, Range(1, a * b), t(k)).eq(_by_rows(a)))
def sum_over_grid(proof: Proof) -> None:
    holds = Lambda(m, Sum(k, Range(1, m * b), t(k)).eq(_by_rows(m)))
    proof.note(holds(0), by=empty_sum)
    with proof.given(m, integer(m) & (m >= 0) & holds(m)):
        (
            proof.calc(Sum(k, Range(1, (m + 1) * b), t(k)))
            .eq(Sum(k, Range(1, m * b + b), t(k)))
            .eq(
                Sum(k, Range(1, m * b), t(k)) + Sum(k, Range(m * b + 1, m * b + b), t(k)),
                by=sum_split,
            )
            .eq(_by_rows(m) + Sum(j, Range(1, b), t(m * b + j)), by=sums.sum_shift)
            .eq(_by_rows(m) + Sum(j, Range(1, b), t((m + 1 - 1) * b + j)))
            .eq(_by_rows(m + 1), by=last_term)
            .qed()
        )
    by_induction(proof, holds, a)


@lemma(
    STANDARD,
    Subset(A, B),
    Finite(B),
    ForAll(x, f(x) >= 0, within=B),
    Sum(x, A, f(x)) <= Sum(x, B, f(x)),
)
def fewer_terms(proof: Proof) -> None:
    chain = proof.calc(Sum(x, A, f(x))).eq(Sum(x, B, indicator(A(x)) * f(x)), by=over_subset)
    chain.le(Sum(x, B, f(x))).qed()
