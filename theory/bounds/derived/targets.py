"""When all that a bound adds to the empirical risk is at most ε, complexity included.

Each method proposes a condition on δ or on m = N/χ, and proves that it is enough.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache, reduce
from typing import NamedTuple

from theory.bounds.derived.building import Derived, know_signs
from theory.bounds.paper.setting import N, chi, delta
from theory.bounds.paper.thm2 import epsilon
from theory.bounds.structures.conditions import under_condition
from theory.bounds.structures.corollary import Corollary, summands
from theory.bounds.structures.simplifying import by_shape, monomial, quotient, root_of_one
from theory.errors import InputError, ProofError
from theory.logic.kernel.rules import Theorem
from theory.logic.lemmas import thresholds
from theory.logic.proof import logic
from theory.logic.proof.calc import Proof
from theory.logic.proof.formulas import factors
from theory.logic.terms.core import ADD, Number, Term, subterms
from theory.logic.terms.language import Abs, Max, exp, ln, sqrt

TOLERANCES = (epsilon.name, delta.name)
_SIZE = N / chi
ONE = Number(1)


class _Solution(NamedTuple):
    condition: Term
    prove: Callable[[Proof], Theorem]  # That the width is at most ε, under the condition.


def _tidy(term: Term) -> Term:
    return quotient(*monomial(term))


def _total(terms: Sequence[Term]) -> Term:
    return reduce(Term.__add__, terms)


class _Root(NamedTuple):
    """c√y, where y is a multiple of 1/m."""

    term: Term

    @property
    def scale(self) -> Term:
        return reduce(Term.__mul__, factors(self.term)[:-1] or [ONE])

    @property
    def radicand(self) -> Term:
        return factors(self.term)[-1].operands[0]

    @property
    def rate(self) -> Term:
        """ym."""
        return _tidy(self.radicand * _SIZE)

    @property
    def square(self) -> Term:
        """c²ym."""
        return _tidy(self.scale**2 * self.rate)

    @property
    def numerator(self) -> Term:
        """c√(ym)."""
        if self.rate == ONE:
            return self.scale
        return sqrt(self.rate) if self.scale == ONE else self.scale * sqrt(self.rate)


def _is_root(term: Term) -> bool:
    return factors(term)[-1].operator is sqrt


def _logarithm(term: Term, symbol: Term) -> Term | None:
    """The logarithm in the term that holds this symbol."""
    found = (part for part in subterms(term) if part.operator is ln and symbol in part.free)
    return next(found, None)


def _factor_with(term: Term, part: Term) -> Term:
    return next(factor for factor in monomial(term)[1] if part in subterms(factor))


def _by_squares(proof: Proof, roots: Sequence[_Root], limit: Term, enough: Theorem) -> Theorem:
    """⊢ one or two roots add up to at most the limit, as their squares are small enough."""
    values = {
        name: value
        for names, root in zip(("ca", "db"), roots, strict=False)
        for name, value in zip(names, (root.scale, root.radicand), strict=True)
    }
    lemma = thresholds.one_root if len(roots) == 1 else thresholds.two_roots
    instance = lemma(**values, epsilon=limit)
    proof.note(instance.claim.operands[0], "the condition", by=enough)
    return proof.meet(instance, "the signs of the terms")


def _size_for_roots(roots: Sequence[_Root]) -> _Solution:
    """m ≥ (Σ c√(ym))²/ε²."""
    total = _total([root.numerator for root in roots])
    condition = _SIZE >= _tidy((roots[0].square if len(roots) == 1 else total**2) / epsilon**2)

    def prove(proof: Proof) -> Theorem:
        if len(roots) == 1:
            return _by_squares(proof, roots, epsilon, proof.note(condition))
        scaled = []
        for root in roots:
            product = thresholds.root_times_root(a=root.radicand, m=_SIZE, b=root.rate)
            facts = [proof.meet(product, "a product of roots"), root_of_one()]
            scaled.append(proof.note((root.term * sqrt(_SIZE)).eq(root.numerator), by=facts))
        width = _total([root.term for root in roots])
        terms = [term for root in roots for term in (root.term, root.numerator)]
        proof.know(by_shape((width * sqrt(_SIZE)).eq(total), scaled, [*terms, sqrt(_SIZE)]))
        return proof.meet(thresholds.over_a_root(a=width, b=total, m=_SIZE), "the condition")

    return _Solution(condition, prove)


def _size_with_logarithm(roots: Sequence[_Root], logarithm: Term) -> _Solution:
    """For m ≥ A ln(β(m + γ)) + rest, by a tangent of the logarithm."""
    squares = [_tidy(len(roots) * root.square / epsilon**2) for root in roots]
    (own,) = [square for square in squares if logarithm in subterms(square)]
    slope = _tidy(own / _factor_with(own, logarithm))
    argument = logarithm.operands[0]
    count = _factor_with(argument, N)
    offset = ONE if count.operator is ADD else Number(0)
    base = _tidy(argument / count if offset == ONE else argument / _SIZE)
    level = logic.with_hole(_total([_tidy(2 * square) for square in squares]), logarithm)
    least = level(ln(_tidy(2 * slope * base)))
    condition = _SIZE >= (least + 1 if offset == ONE else least)

    def prove(proof: Proof) -> Theorem:
        tangent = thresholds.logarithm_below_half(
            a=slope, b=base, c=offset, m=_SIZE, x=argument, y=_tidy(2 * slope * base)
        )
        facts = [proof.meet(tangent, "ln lies below its tangents"), proof.note(condition)]
        enough = proof.have(_total(squares) <= _SIZE, "ln lies below its tangents", by=facts)
        return _by_squares(proof, roots, epsilon, enough)

    return _Solution(condition, prove)


class _Bernstein(NamedTuple):
    """√(2Vu) + cu/3, where u is a logarithm over m."""

    root: _Root
    linear: Term
    logarithm: Term

    @property
    def spread(self) -> Term:
        """2V + 2cε/3."""
        parts = (self.root.square, 2 * epsilon * self.linear * _SIZE)
        return _total([_tidy(part / self.logarithm) for part in parts])

    def prove(self, proof: Proof, enough: Theorem) -> Theorem:
        instance = thresholds.root_and_line(a=self.root.radicand, b=self.linear)
        proof.note(instance.claim.operands[0], "the condition", by=enough)
        return proof.meet(instance, "the signs of the terms")


def _for_size(width: Sequence[Term], bernstein: _Bernstein | None) -> _Solution:
    if bernstein is not None:
        condition = _SIZE >= bernstein.spread * bernstein.logarithm / epsilon**2
        return _Solution(condition, lambda proof: bernstein.prove(proof, proof.note(condition)))
    roots = [_Root(term) for term in width]
    logarithm = _logarithm(_total(width), N)
    return _size_for_roots(roots) if logarithm is None else _size_with_logarithm(roots, logarithm)


def _for_delta(width: Sequence[Term], bernstein: _Bernstein | None, logarithm: Term) -> _Solution:
    *others, last = width
    root = _Root(last)
    gap = Max(epsilon - _total(others), 0) if others else epsilon
    if bernstein is not None:
        allowed = _tidy(N * epsilon**2 / (chi * bernstein.spread))
    else:
        penalty = _factor_with(root.radicand, logarithm)
        allowed = _tidy(gap**2 * penalty / (root.scale**2 * root.radicand))
        allowed = allowed if penalty == logarithm else allowed - penalty.operands[0]
    odds = logarithm.operands[0].operands[0]
    condition = delta >= (exp(-allowed) if odds == ONE else odds * exp(-allowed))

    def prove(proof: Proof) -> Theorem:
        enough = proof.meet(thresholds.logarithm_below(a=odds, b=allowed), "take logarithms")
        proof.show(enough.claim, "the condition")
        if bernstein is not None:
            return bernstein.prove(proof, enough)
        within = _by_squares(proof, [root], gap, enough)
        facts = [within, proof.note(root.scale * sqrt(root.radicand) > 0)]
        return proof.note(_total(width) <= epsilon, by=facts)

    return _Solution(condition, prove)


def _solution(width: Sequence[Term], name: str) -> _Solution:
    if name == epsilon.name:
        condition = epsilon >= _total(width)
        return _Solution(condition, lambda proof: proof.note(condition))
    logarithm = _logarithm(width[-1], delta)
    if logarithm is None:
        raise ProofError("every bound has a confidence term")
    bernstein = None if _is_root(width[-1]) else _Bernstein(_Root(width[0]), width[1], logarithm)
    if name == delta.name:
        return _for_delta(width, bernstein, logarithm)
    return _for_size(width, bernstein)


@lru_cache(maxsize=64)
def within_epsilon(bound: Derived, name: str) -> Corollary:
    """The bound with ε for its width, where ε, δ or (for any other name) N/χ is large enough."""
    left, limit = bound.inequality.operands
    width = summands(limit) if left.operator is Abs else summands(limit)[1:]
    if not width or not _is_root(width[0]):
        raise InputError(
            "the kl form has no width to solve: it depends on the empirical risk. The nearest is "
            "the inequality hoeffding, which is never smaller, so that its solution is enough"
        )
    solution = _solution(width, name)

    def shrink(proof: Proof) -> Theorem:
        know_signs(proof, limit)
        return proof.have(_total(width) <= epsilon, "the condition", by=solution.prove(proof))

    return under_condition(
        bound,
        shrink,
        width,
        hypotheses=[*bound.hypotheses, epsilon > 0],
        inequality=left <= (epsilon if left.operator is Abs else summands(limit)[0] + epsilon),
        solution=solution.condition,
    )
