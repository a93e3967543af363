"""Classes of real predictors with a Lipschitz loss: a known rate, a kernel's ball, an ℓ₁ ball."""

from contextlib import AbstractContextManager

from theory.bounds.derived.uniform import LIPSCHITZ, contracted, over_the_cover, uniform_bound
from theory.bounds.extensions.classes import (
    InL1Ball,
    combination,
    d,
    feature,
    features,
    length,
    theta,
)
from theory.bounds.extensions.holdout import z
from theory.bounds.paper import thm6
from theory.bounds.paper.complexity import Q, average_fit, best_fit, fractional, sigma
from theory.bounds.paper.kernels import B, H, InKernelBall, K, Phi, h, value_bounded, with_features
from theory.bounds.paper.setting import C, N, Z, chi, classes, examples, i, j, p
from theory.bounds.paper.thm6 import L, M, by_definition, unfolded
from theory.logic.kernel import rules
from theory.logic.kernel.rules import Theorem
from theory.logic.lemmas.bounded import sum_bounded
from theory.logic.lemmas.inequalities import inner_nonnegative
from theory.logic.lemmas.linear import linearity
from theory.logic.lemmas.massart import massart_lemma
from theory.logic.lemmas.maxima import finite_bounded_above
from theory.logic.lemmas.numbers import ln_positive
from theory.logic.lemmas.order import sum_nonnegative, sup_least, sup_upper
from theory.logic.lemmas.sums import exchange, size_of_range
from theory.logic.proof import logic
from theory.logic.proof.calc import Chain, Proof
from theory.logic.terms.core import Lambda, Number, Term, Var, substitute
from theory.logic.terms.language import (
    Abs,
    BoundedAbove,
    BoundedOn,
    E,
    ForAll,
    If,
    NonEmpty,
    Range,
    Sum,
    Sup,
    inner,
    lambdas,
    ln,
    natural,
    sign,
    signs,
    size,
    sqrt,
)

X = Var("X")


def _to_the_predictors(proof: Proof) -> Chain:
    return contracted(proof).eq(L * fractional(H, Z), "Definition 3", by=[by_definition, linearity])


@uniform_bound(
    L * M * sqrt(chi / N),
    (
        *LIPSCHITZ,
        ForAll(z, BoundedOn(H, Lambda(h, h(z)))),
        M > 0,
        ForAll(Z, substitute(thm6.thm6_2.hypotheses[-1], {Q: H})),
    ),
)
def known_rate(proof: Proof, complexity: Term) -> None:
    carried = proof.apply(thm6.thm6_2.theorem, {Q: H}, "Theorem 6.2")
    _to_the_predictors(proof).le(complexity, "Theorem 6.2", by=carried).qed()


@uniform_bound(
    2 * L * B * X * sqrt(chi / N),
    (*LIPSCHITZ, InKernelBall(H, K, B), ForAll(z, K(z, z) <= X**2), B > 0, X > 0),
)
def kernel_ball(proof: Proof, complexity: Term) -> None:
    proof.note(ForAll(h, ForAll(z, Abs(h(z)) <= B * sqrt(K(z, z))), within=H), by=value_bounded)
    ball = proof.apply(thm6.thm6_3.theorem, {}, "Theorem 6.3")
    factor = ball.claim.operands[1].operands[0]
    trace = proof.calc(thm6.trace).le(Sum(i, examples, X**2))
    trace.eq(N * X**2, by=[linearity, size_of_range]).qed()
    largest = proof.note(
        sqrt(thm6.trace) <= X * sqrt(N), by=[proof.last, _trace_nonnegative(proof)]
    )
    (
        _to_the_predictors(proof)
        .le(L * ball.claim.operands[1], "Theorem 6.3", by=ball)
        .le(L * (factor * (X * sqrt(N))), "the bound on the kernel", by=largest)
        .eq(complexity, "algebra")
        .qed()
    )


def _trace_nonnegative(proof: Proof) -> Theorem:
    with with_features(proof), proof.given(z):
        proof.calc(K(z, z)).eq(inner(Phi(z), Phi(z))).ge(0, by=inner_nonnegative).qed()
    return proof.note(thm6.trace >= 0, by=sum_nonnegative)


_in_the_ball = InL1Ball(h, feature, d, B)
_signed = lambdas([p, z], If(p <= d, feature(p, z), -feature(p - d, z)))
_corners = Range(1, 2 * d)


def _with_weights(proof: Proof) -> AbstractContextManager[Theorem]:
    return proof.obtain(theta, logic.unfolded(proof.note(_in_the_ball)))


def _correlation(values: Term) -> Term:
    return Sum(i, C(j), sign(sigma(i)) * values(Z(i)))


_best_corner = Sup(p, _corners, _correlation(_signed(p)))


@uniform_bound(
    2 * L * B * X * sqrt(2 * chi * ln(2 * d) / N),
    (
        *LIPSCHITZ,
        ForAll(h, _in_the_ball, within=H),
        ForAll(p, ForAll(z, Abs(feature(p, z)) <= X), within=features),
        natural(d),
        B > 0,
        X > 0,
    ),
)
def l1_ball(proof: Proof, complexity: Term) -> None:
    proof.note(ln(2 * d) > 0, by=ln_positive)
    proof.let(Var("u", feature.sort, 1), [p, z], _signed(p, z))
    proof.note(NonEmpty(_corners), by=Number(1))
    with proof.given(p, _corners(p), z):
        halves = [features(at).implies(Abs(feature(at, z)) <= X) for at in (p, p - d)]
        proof.note(Abs(_signed(p, z)) <= X, by=[proof.note(half) for half in halves])
    with proof.given(h, H(h), z), _with_weights(proof):
        weighted = proof.calc(Abs(h(z))).eq(Abs(combination(z)))
        weighted.le(Sum(p, features, Abs(theta(p)) * X), by=sum_bounded)
        weighted.eq(length * X, by=linearity).le(B * X).qed()
    rate = B * X * sqrt(2 * ln(2 * d))
    with proof.given(j, classes(j)):
        _in_one_class(proof, rate)
    in_class = proof.last
    chain = contracted(proof)
    chain.le(unfolded(L * (rate * sqrt(size(C(j))))), "the bound for each class", by=in_class)
    over_the_cover(chain, L * rate, complexity)


def _below_the_best_corner(proof: Proof) -> Theorem:
    """⊢ the correlation of each feature with the signs is at most the best corner's in size."""
    proof.note(BoundedAbove(_corners, _best_corner.operands[1]), by=finite_bounded_above)
    with proof.given(p, features(p)):
        with proof.given(z):
            same = proof.note(feature(p + d - d, z).eq(feature(p, z)))
            proof.note(_signed(p + d, z).eq(-feature(p, z)), by=same)
        facts = []
        for corner, values in ((p, feature(p)), (p + d, Lambda(z, -feature(p, z)))):
            reached = proof.calc(_correlation(values)).eq(_correlation(_signed(corner)))
            facts.append(reached.le(_best_corner, by=sup_upper.at(u=corner)).qed())
        proof.note(Abs(_correlation(feature(p))) <= _best_corner, by=[facts, linearity])
    return proof.last


def _holder(proof: Proof) -> Theorem:
    """⊢ whatever the signs, no member of the ball fits them better than B times the best corner."""
    own = _correlation(feature(p))
    terms = theta(p) * (sign(sigma(i)) * feature(p, Z(i)))
    with proof.given(sigma):
        each = _below_the_best_corner(proof)
        proof.note(_best_corner >= 0, by=proof.meet(rules.specialize(each, Number(1)), "a feature"))
        with proof.given(h, H(h)), _with_weights(proof):
            (
                proof.calc(_correlation(h))
                .eq(_correlation(combination))
                .eq(Sum(i, C(j), Sum(p, features, terms)), by=linearity)
                .eq(Sum(p, features, Sum(i, C(j), terms)), by=exchange)
                .eq(Sum(p, features, theta(p) * own), by=linearity)
                .le(Sum(p, features, Abs(theta(p)) * _best_corner), by=each)
                .eq(length * _best_corner, by=linearity)
                .le(B * _best_corner)
                .qed()
            )
        proof.note(best_fit(H, Z, C(j), h) <= B * _best_corner, by=sup_least)
    return proof.last


def _in_one_class(proof: Proof, rate: Term) -> None:
    count = proof.note(size(C(j)) >= 0, by=sum_nonnegative).claim.operands[0]
    by_corners = _holder(proof)
    with proof.given(p, _corners(p)):
        squares = proof.calc(Sum(i, C(j), (_signed(p, Z(i)) - 0) ** 2))
        with proof.given(i):
            small = proof.note(Abs(_signed(p, Z(i))) <= X)
            proof.note((_signed(p, Z(i)) - 0) ** 2 <= X**2, by=small)
        squares.le(Sum(i, C(j), X**2)).eq((X * sqrt(count)) ** 2, by=linearity).qed()
    values = lambdas([i, p], _signed(p, Z(i)))
    massart = massart_lemma(T=_corners, I=C(j), n=N, v=values, c=Lambda(i, 0), R=X * sqrt(count))
    limit = proof.meet(massart, "Massart's lemma").claim.operands[1]
    corners = E(sigma, signs(N), _best_corner)
    counted = proof.note(size(_corners).eq(2 * d), by=size_of_range)
    same = logic.replacing(limit, counted)
    by_massart = proof.calc(B * corners).le(B * limit).eq(rate * sqrt(count), by=same).qed()
    (
        proof.calc(average_fit(H, Z, C(j), h))
        .le(E(sigma, signs(N), B * _best_corner), "Hölder's inequality", by=by_corners)
        .eq(B * corners, "linearity", by=linearity)
        .le(rate * sqrt(count), "Massart's lemma", by=by_massart)
        .qed()
    )
