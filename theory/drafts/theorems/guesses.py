"""Reads ranges, differences, means and a cover's weight off a bound, only as suggestions."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import TypeVar

from theory.drafts.conventions import THRESHOLDS
from theory.drafts.theorems.facts import Case
from theory.drafts.theorems.forms import is_symbol, parts, unknowns
from theory.logic.kernel.arithmetic import rational
from theory.logic.kernel.intervals import holds_on
from theory.logic.proof.matching import head_of, plain_name
from theory.logic.search.polynomials import ONE, ZERO, product
from theory.logic.terms import language as L
from theory.logic.terms.core import ADD, POWER, SUBTRACT, Number, Term, Var

_Guess = TypeVar("_Guess")
_SLACK = Number(Fraction(10**6 + 1, 10**6))
_PRIMES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37)


def _at_a_point(term: Term, case: Case, values: dict[Term, Term], is_large: bool) -> Term:
    """The term with a number for each unknown: whole for counts, and small for levels."""
    if term not in values and unknowns(term) == [term]:
        primes = sorted(_PRIMES, reverse=is_large)
        laps, at = divmod(len(values), len(primes))
        prime = primes[at] + laps
        is_level = term in case.levels
        is_whole = (is_large or term in case.usual) and not is_level
        values[term] = Number(prime + 3 if is_whole else Fraction(prime, 2 * prime + 17))
    if term in values or not term.operands:
        return values.get(term, term)
    return head_of(term)(
        *(_at_a_point(operand, case, values, is_large) for operand in term.operands)
    )


def tightest(
    case: Case, bounds: Iterable[tuple[Term, _Guess, bool]], target: Term
) -> _Guess | None:
    """The first guess whose bound seems to be the target, or the largest likely one below it."""
    points: list[dict[Term, Term]] = [{}, {}]
    limits = [_at_a_point(target, case, point, bool(at)) for at, point in enumerate(points)]
    best: tuple[Term, _Guess] | None = None
    for bound, guess, is_likely in bounds:
        values = [_at_a_point(bound, case, point, bool(at)) for at, point in enumerate(points)]
        if all(
            holds_on(value <= limit * _SLACK, {})
            for value, limit in zip(values, limits, strict=True)
        ):
            if all(
                holds_on(limit <= value * _SLACK, {})
                for value, limit in zip(values, limits, strict=True)
            ):
                return guess
            is_comparable = is_likely and set(unknowns(target)) <= set(unknowns(bound))
            if is_comparable and (best is None or holds_on(best[0] * _SLACK < values[0], {})):
                best = values[0], guess
    return None if best is None else best[1]


def clutter(threshold: Term) -> int:
    """How unlike a threshold this is. The right guess at the mean leaves little else in it."""
    found = unknowns(threshold)
    if not found:
        return 9
    return sum(1 if isinstance(u, Var) and u.name in THRESHOLDS else 2 for u in found)


def _scales(terms: Sequence[Term], index: Var, domain: Term, case: Case) -> Iterator[Term]:
    """What the bound squares, by index first, and then its other symbols and differences."""
    found = [part for term in terms for part in parts(term)]
    for body in (
        part.operands[1](index)
        for part in found
        if part.operator is L.SUM and part.operands[0] == domain
    ):
        yield from (p.operands[0] for p in parts(body) if p.operator is POWER and index in p.free)
    yield from (
        p.operands[0]
        for p in found
        if p.operator is POWER and p.operands[0].operator in (ADD, SUBTRACT)
    )
    yield ONE
    yield from (p for p in found if is_symbol(p) and p not in (*case.usual, *case.levels))
    yield from (p for p in found if p.operator in (ADD, SUBTRACT) and p.free.isdisjoint(case.usual))


def ranges(terms: Sequence[Term], index: Var, domain: Term, case: Case) -> list[tuple[Term, Term]]:
    found: list[tuple[Term, Term]] = []
    for scale in _scales(terms, index, domain, case):
        if scale.operator is SUBTRACT:
            found.append((scale.operands[1], scale.operands[0]))
        else:
            found += [(ZERO, scale), (-scale, scale)]
    return list(dict.fromkeys(found))


def differences(
    terms: Sequence[Term], index: Var, domain: Term, count: Term, case: Case
) -> list[Term]:
    scales = [
        product([k, s]) for s in _scales(terms, index, domain, case) for k in (ONE, Number(2))
    ]
    return list(
        dict.fromkeys(c for scale in scales for c in (scale, scale / count, scale / L.sqrt(count)))
    )


def weights(terms: Sequence[Term], case: Case) -> list[Term]:
    """Candidates for χ, with those that are called so first."""
    found = [
        p
        for term in terms
        for p in parts(term)
        if is_symbol(p) or p.operator in (ADD, SUBTRACT, L.Max, L.ceil)
    ]
    found += [L.Max(*p.operands) for term in terms for p in parts(term) if p.operator is L.Min]
    numbers = [p for term in terms for p in parts(term) if (rational(p) or 0) > 1]
    found.sort(key=lambda part: not any("chi" in plain_name(variable) for variable in part.free))
    return list(dict.fromkeys([*found, *numbers, *(Number(k) for k in (2, 3, 4, 1))]))


def centres(terms: Sequence[Term], index: Var, domain: Term, case: Case) -> list[Term]:
    """Candidates for a mean."""
    found = [u for term in terms for u in unknowns(term) if u not in case.usual]
    bodies = [
        u.operands[1](index) for u in found if u.operator is L.SUM and u.operands[0] == domain
    ]
    inner = [u for body in bodies for u in unknowns(body) if is_symbol(u)]
    return list(
        dict.fromkeys([*inner, *(u for u in found if u.operator is not L.SUM), ZERO, ONE / 2])
    )
