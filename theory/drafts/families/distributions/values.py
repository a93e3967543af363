"""Values of means in a trial world, for variables whose laws no finite world can hold."""

from collections.abc import Set
from contextlib import suppress
from functools import lru_cache

from flint import arb

from theory.drafts.families.calculus.values import Proved, provided
from theory.drafts.families.distributions import means, notions
from theory.drafts.families.distributions.methods import SEARCH
from theory.drafts.reading.family import EXAMPLE
from theory.drafts.refuting.worlds import Trial
from theory.errors import ProofError
from theory.logic.kernel.enclosures import Real, Undecided
from theory.logic.lemmas.quotients import EVERYTHING
from theory.logic.proof.context import Context
from theory.logic.proof.formulas import oriented
from theory.logic.proof.matching import head_of
from theory.logic.proof.occurrences import needed, occurrences
from theory.logic.proof.tactics import unfolded_throughout
from theory.logic.search import prover
from theory.logic.search.methods import Search
from theory.logic.search.polynomials import ONE, total
from theory.logic.search.scope import Budget, Exhausted, Scope
from theory.logic.terms import language as L
from theory.logic.terms.core import LE, LT, Lambda, Term, Var, subterms
from theory.logic.terms.sorts import REAL, function

GAUSSIAN_TAIL = Var(EXAMPLE + "Gaussian tail", function(REAL, REAL))
ABBREVIATIONS = (notions.MEAN, L.PROBABILITY, L.VARIANCE, L.COVARIANCE)
_WORK = 400


def gaussian_tail(_trial: Trial, level: Real) -> Real:
    return (arb(level) / arb(2).sqrt()).erfc() / 2


def unavailable(*_: object) -> Real:
    raise Undecided


def as_plain_means(term: Term) -> Term:
    return unfolded_throughout(term, ABBREVIATIONS).claim.operands[1]


@lru_cache(maxsize=200)
def proved_values(
    formulas: tuple[Term, ...], hypotheses: tuple[Term, ...], symbols: frozenset[Var]
) -> list[Proved]:
    """For each mean of these symbols, a term without them that the kernel shows it to be."""
    search = Search(prover.search.strategy, [*prover.FAMILIES, SEARCH])
    top = Scope(Context(EVERYTHING).assuming(*hypotheses), [], Budget(_WORK), search)
    found = []
    for part, givens in (found for formula in formulas for found in occurrences(formula)):
        own = needed(givens, part)
        variables = frozenset(given for given in own if isinstance(given, Var))
        if part.operator in (L.EXPECTATION, *ABBREVIATIONS) and part.free & symbols:
            guards = [given for given in own if not isinstance(given, Var)]
            with suppress(Exhausted, ProofError):
                value = _value(top.assuming(*guards), as_plain_means(part), symbols)
                if value is not None and variables <= part.free:
                    found.append(Proved(part, variables, provided(guards, value)))
    return found


def _value(scope: Scope, atom: Term, symbols: Set[Var]) -> Term | None:
    """Inner means come out when the outer ones are taken apart, so this works from the outside."""
    if atom.free.isdisjoint(symbols):
        return atom
    if atom.operator is L.EXPECTATION:
        if (chance := _gaussian_chance(scope, atom)) is not None:
            return _value(scope, chance, symbols)
        found = means.evaluated(scope, atom)
        is_new = found and atom not in subterms(means.value_of(found))
        return _value(scope, means.value_of(found), symbols) if found and is_new else None
    if atom.operator is None or any(part.sort.is_function for part in atom.operands):
        return None
    parts = [_value(scope, part, symbols) for part in atom.operands]
    return None if None in parts else head_of(atom)(*(p for p in parts if p is not None))


def _gaussian_chance(scope: Scope, atom: Term) -> Term | None:
    """P(u ≥ c) and P(|u| ≥ c), with their complements, where u is affine in one Gaussian."""
    law, outcome = atom.operands[0], means.outcome_of(scope, atom.operands[1])
    body = atom.operands[1](outcome)
    event = oriented(body.operands[0]) if body.operator is L.indicator else L.TRUE
    if event.operator not in (LE, LT):
        return None
    low, high = event.operands
    for level, size in (event.operands, event.operands[::-1]):
        if size.operator is L.Abs and outcome not in level.free:
            sides = [
                _exceeding(scope, law, outcome, sign * size.operands[0] - level) for sign in (1, -1)
            ]
            if sides[0] is None or sides[1] is None:
                return None
            beyond = provided([level >= 0], sides[0] + sides[1])
            return beyond if size == high else 1 - beyond
    return _exceeding(scope, law, outcome, high - low)


def _exceeding(scope: Scope, law: Term, outcome: Var, term: Term) -> Term | None:
    """P(term > 0). It has no value where the term is constant."""
    parts = means.in_order(outcome, term)
    random = [(factor, leaf) for factor, leaf in parts if leaf != ONE]
    for factor, leaf in random if len(random) == 1 else ():
        for claim in (fact.claim for fact in means.known_of(scope, law, outcome, leaf)):
            if claim.operator is notions.Gaussian and claim.operands[:2] == (
                law,
                Lambda(outcome, leaf),
            ):
                mean = factor * claim.operands[2] + total([c for c, one in parts if one == ONE])
                return GAUSSIAN_TAIL(-mean / L.Abs(factor * claim.operands[3]))
    return None
