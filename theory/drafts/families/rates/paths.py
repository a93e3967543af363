"""Refutes a rate along a path: each symbol is a number or a power of s, and s grows.

The kernel shows that the assumptions hold on the path, and that there the step fails whatever its
constant. A symbol that the author may have tuned is not held still: the step must fail for all of
its values.
"""

from collections.abc import Iterator, Mapping, Sequence, Set
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import islice, product
from typing import NamedTuple

from flint import ctx, fmpq

from theory.drafts.conventions import COUNTS
from theory.drafts.families.rates.claims import FACTOR, Comparison, Limit, Rate
from theory.drafts.families.rates.proofs import compared
from theory.drafts.families.rates.regimes import HORIZONS, definitions
from theory.errors import ProofError
from theory.logic.kernel.evaluation import World
from theory.logic.lemmas.quotients import EVERYTHING
from theory.logic.proof.context import Context
from theory.logic.search import prover
from theory.logic.search.polynomials import ONE
from theory.logic.search.scope import Budget, Exhausted, Sample, Scope
from theory.logic.terms import language as L
from theory.logic.terms.core import Number, Term, Var, substitute
from theory.logic.terms.sorts import REAL

S = Var("s§grows")
_FAR = [L.integer(S), S >= 1000]
_NUMBERS = [Number(Fraction(text)) for text in ("2", "1/2", "1", "3", "1/4", "1/100", "100")]
# In a bound, each of these is a parameter that the bound is meant to follow, never a tuned one.
_PARAMETERS = COUNTS | HORIZONS | {*"LGDB", r"\sigma", r"\delta"}
_SLACK = S ** Number(Fraction(1, 50))  # More than any power of a logarithm.
_MOST_PATHS, _MOST_PROOFS, _WORK = 300, 3, 400

Path = Mapping[Var, Term]


class Failure(NamedTuple):
    path: tuple[tuple[Var, Term], ...]
    comparison: Comparison


class Question(NamedTuple):
    """A rate, with what is known of how it is meant."""

    rate: Rate
    facts: tuple[Term, ...]  # All the assumptions, and that both sides are defined.
    has_limits: bool  # Whether the step says which symbols grow.
    constants: frozenset[str]
    in_the_bound: frozenset[Var]
    may_hide_logarithms: bool


@lru_cache(maxsize=200)
def failure(question: Question) -> Failure | None:
    """One path on which the rate fails, if there is one for each plausible reading."""
    rate = question.rate
    symbols = {*rate.varying, *rate.fixed, *(v for fact in question.facts for v in fact.free)}
    if any(symbol.sort != REAL for symbol in symbols):
        return None
    found = []
    with suppress(Exhausted, ProofError), ctx.workprec(512):
        for limits in _readings(question):
            paths = list(islice(_paths(question, sorted(symbols, key=repr), limits), _MOST_PATHS))
            if paths or question.has_limits or limits[0].symbol.name in HORIZONS:
                found.append(_on_one_of(question, paths, limits))
        return found[0] if found and all(found) else None
    return None


def _readings(question: Question) -> list[Sequence[Limit]]:
    """The limits that are stated, or else each usual one alone."""
    limits = question.rate.limits
    if question.has_limits:
        return [limits]
    sides = (side for pair in question.rate.comparisons for side in pair)
    # n ≲ d ln n more likely says how large n is than that it holds for all n.
    if any(isinstance(s.operands[0] if s.operator is L.Abs else s, Var) for s in sides):
        return []
    shown = [limit for limit in limits if limit.symbol in question.in_the_bound]
    horizons = [limit for limit in shown if limit.symbol.name in HORIZONS]
    return [[limit] for limit in horizons or shown]


def _held(question: Question, symbols: Sequence[Var], limits: Sequence[Limit]) -> set[Var]:
    """The symbols that may be given any values that meet the assumptions."""
    sides = [side for pair in question.rate.comparisons for side in pair]
    meanings = definitions(question.facts)
    used = {v for side in sides for v in resolved(side, meanings).free}
    bound = {v for symbol in question.in_the_bound for v in resolved(symbol, meanings).free}
    return {limit.symbol for limit in limits} | {
        symbol
        for symbol in symbols
        if symbol.name in question.constants
        or symbol not in used
        or (symbol in bound and symbol.name in _PARAMETERS)
    }


def resolved(term: Term, meanings: Mapping[Var, Term]) -> Term:
    for _ in meanings:
        term = substitute(term, meanings)
    return term


def _paths(question: Question, symbols: Sequence[Var], limits: Sequence[Limit]) -> Iterator[Path]:
    """Those on which the assumptions seem to hold."""
    meanings = definitions(question.facts)
    powers = [S, S**2, S**3] if len(limits) > 1 else [S]
    moving = {m.symbol: [1 / p if m.is_to_zero else p for p in powers] for m in limits}
    held = _held(question, symbols, limits)
    free = [symbol for symbol in symbols if symbol not in meanings]
    if not moving.keys() <= set(free):
        return
    options = [moving.get(v) or _NUMBERS + ([] if v in held else [S, 1 / S]) for v in free]
    far = Sample(World(), {S: fmpq(10**6)})
    facts = [resolved(fact, meanings) for fact in question.facts if fact.operator is not L.FORALL]
    facts = [fact for fact in facts if fact.operands[:1] != fact.operands[1:]]
    for at, symbol in enumerate(free):
        own = [fact for fact in facts if fact.free == {symbol}]
        allowed = [o for o in options[at] if all(far(substitute(f, {symbol: o})) for f in own)]
        options[at] = allowed[:2] if symbol not in moving and len(free) > 3 else allowed
    for values in islice(product(*options), _MOST_PATHS):
        path = dict(zip(free, values, strict=True))
        if all(far(substitute(fact, path)) for fact in facts):
            yield path


def _on_one_of(
    question: Question, paths: Sequence[Path], limits: Sequence[Limit]
) -> Failure | None:
    meanings = definitions(question.facts)
    hopeful = (
        (path, comparison)
        for path, comparison in product(paths, question.rate.comparisons)
        if _seems_to_fail(question, Comparison(*(resolved(s, meanings) for s in comparison)), path)
    )
    for path, comparison in islice(hopeful, _MOST_PROOFS):
        held = _held(question, list(path), limits)
        if _is_allowed(question, path) and _fails(question, comparison, path, held):
            return Failure(tuple(path.items()), comparison)
    return None


def _seems_to_fail(question: Question, comparison: Comparison, path: Path) -> bool:
    """A guess from two points, or True if the sides cannot be computed there."""
    ratio = substitute(comparison.small / L.Abs(comparison.large), path)
    near, far = (Sample(World(), {S: fmpq(10) ** digits})(ratio) for digits in (6, 18))
    if near is None or far is None:
        return True
    return bool(far > 0 and far * 10 > near * (9 if question.rate.is_little else 12))


def _on_the_path(*assumptions: Term) -> Scope:
    context = Context(EVERYTHING).assuming(*_FAR, *assumptions)
    return Scope(context, [], Budget(_WORK), prover.search)


def _is_allowed(question: Question, path: Path) -> bool:
    meanings, scope = definitions(question.facts), _on_the_path()
    facts = (substitute(resolved(fact, meanings), path) for fact in question.facts)
    return all(scope.side(fact) or scope.prove(fact, 1) for fact in facts)


def _fails(question: Question, comparison: Comparison, path: Path, held: Set[Var]) -> bool:
    """Whether the kernel shows that the step fails in the end, whatever the other symbols are."""
    meanings, given = definitions(question.facts), {v: path[v] for v in held}
    small, large, *facts = (
        substitute(resolved(term, meanings), given) for term in (*comparison, *question.facts)
    )
    loose = path.keys() - held
    scope = _on_the_path(FACTOR > 0, *(fact for fact in facts if fact.free & loose))
    rate = question.rate
    if rate.hides_logarithms or question.may_hide_logarithms:
        large = _SLACK * large
    sides = [small, large if rate.is_little else FACTOR * large]
    sizes = compared(scope, {S, *loose}, [Limit(S)], *sides)
    level = sizes.at_infinity([S]).operands[0].operands[0]
    # Only one small constant need be too small for o(·).
    below = sizes.multiple(large, -level) if rate.is_little else sides[1]
    sizes.compare([small, below], ONE)
    return sizes.prove((below < small) & (small > 0)) is not None
