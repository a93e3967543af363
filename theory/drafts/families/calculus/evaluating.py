"""What the kernel can show of one integral, series or derivative, worked out once for all uses."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache

from theory.drafts.families.calculus import integrals, laws, series, sums
from theory.drafts.families.calculus.derivatives import (
    derivative_value,
    neighbourhoods,
    slope_at,
    slope_nearby,
    tidied,
)
from theory.errors import ProofError
from theory.logic.kernel import rules
from theory.logic.kernel.rules import Theorem
from theory.logic.lemmas.quotients import EVERYTHING
from theory.logic.proof import logic
from theory.logic.proof.context import Context
from theory.logic.proof.matching import head_of
from theory.logic.proof.tactics import unfolded_throughout
from theory.logic.search import prover
from theory.logic.search.scope import Budget, Exhausted, Scope
from theory.logic.terms import language as L
from theory.logic.terms.analysis import DERIVATIVE, INTEGRAL, SERIES
from theory.logic.terms.core import EQ, Lambda, Term, Var, subterms

OPERATORS = (DERIVATIVE, INTEGRAL, SERIES)
_ABBREVIATIONS = (L.PROBABILITY, L.sinh, L.cosh, L.tanh)
_WORK = 900


def facts_about(context: Context, atom: Term) -> list[Theorem]:
    """That it exists, and its value or bounds on it, as far as the context shows them."""
    known = dict(context.facts)
    for rule in context.rules:
        if rule.variables:
            general = logic.close(sorted(rule.variables, key=repr), rule.theorem)
            known[general.claim] = general
    symbols = set(atom.free)
    for _ in range(3):
        symbols = symbols.union(*(c.free for c in known if not c.free.isdisjoint(symbols)))
    relevant = [
        claim
        for claim in known
        if not claim.free.isdisjoint(symbols) and not mentions_calculus(claim)
    ]
    found = []
    for theorem in _worked_out(atom, tuple(sorted(relevant, key=hash))):
        for hypothesis in theorem.hypotheses:
            theorem = logic.cut(known[hypothesis], theorem)
        found.append(theorem)
    return found


def mentions_calculus(term: Term) -> bool:
    return any(part.operator in OPERATORS for part in subterms(term))


def value_in(facts: Sequence[Theorem]) -> Theorem | None:
    return next((fact for fact in facts if fact.claim.operator is EQ), None)


@lru_cache(maxsize=500)
def _worked_out(atom: Term, assumptions: tuple[Term, ...]) -> tuple[Theorem, ...]:
    """With a budget of its own, so that the answer does not depend on who asks first."""
    context = Context(EVERYTHING).assuming(*assumptions)
    # Its variables must not clash with those of the scope that asks.
    context.level = 100 + 10 * max(
        (_level(v.name) for c in (atom, *assumptions) for v in c.free), default=0
    )
    scope = Scope(context, [], Budget(_WORK), prover.search)
    found: list[Theorem] = []
    with suppress(Exhausted, ProofError):
        found.extend(_facts(scope, atom))
    return tuple(found)


def _level(name: str) -> int:
    digits = name.rpartition("§s")[2]
    return int(digits) // 100 if digits.isdigit() else 0


def _facts(scope: Scope, atom: Term) -> Iterator[Theorem]:
    if atom.operator is L.SUM:
        closed = sums.by_binomial_theorem(scope, atom)
        yield from [closed] if closed else sums.against_an_integral(scope, atom)
        return
    evaluated = _evaluated(scope, atom)
    yield from logic.conjuncts(evaluated) if evaluated else ()
    value = laws.value_of(evaluated) if evaluated else atom
    if atom.operator is SERIES and any(p.operator in (SERIES, L.SUM) for p in subterms(value)):
        yield from series.integral_test(scope, atom)


def _evaluated(scope: Scope, atom: Term) -> Theorem | None:
    """⊢ it exists and has this value. What stands inside it is worked out first."""
    plain = unfolded_throughout(atom, _ABBREVIATIONS)
    if plain.claim.operands[1] != atom:
        found = _evaluated(scope, plain.claim.operands[1])
        return found and _with_function(found, atom)
    found = _of_derivative(scope, atom) if atom.operator is DERIVATIVE else _of_total(scope, atom)
    return found and laws.revalued(found, tidied(scope, laws.value_of(found)))


def _with_function(evaluated: Theorem, atom: Term) -> Theorem:
    """The evaluation of the atom, from that of the same with its abbreviations unfolded."""
    exists, equation = logic.conjuncts(evaluated)
    wanted = head_of(exists.claim)(*atom.operands)
    return logic.both(
        logic.transport(logic.symmetric(unfolded_throughout(wanted, _ABBREVIATIONS)), exists),
        logic.replace_right(unfolded_throughout(atom, _ABBREVIATIONS), equation),
    )


def _inner_values(scope: Scope, body: Term) -> Theorem | None:
    """⊢ body = the same with its integrals, series and derivatives replaced by their values."""
    if body.operator in OPERATORS:
        found = _evaluated(scope, body)
        return found and logic.conjuncts(found)[1]
    if not mentions_calculus(body):
        return rules.reflexivity(body)
    if isinstance(body, Lambda):
        return None
    parts = [_inner_values(scope, part) for part in body.operands]
    return logic.congruence(head_of(body), list(filter(None, parts))) if all(parts) else None


def _of_total(scope: Scope, atom: Term) -> Theorem | None:
    evaluate = integrals.value if atom.operator is INTEGRAL else series.value
    if not mentions_calculus(atom.operands[1]):
        return evaluate(scope, atom)
    within, x, _ = laws.inside(scope, atom)
    same = _inner_values(within, atom.operands[1](x))
    found = same and evaluate(scope, laws.with_body(atom, x, same.claim.operands[1]))
    return same and found and laws.rewritten(atom, x, same, found)


def _of_derivative(scope: Scope, atom: Term) -> Theorem | None:
    function, point = atom.operands
    if not mentions_calculus(function):
        return derivative_value(atom, slope_at(scope, function, point))
    x = Var(f"x§s{scope.context.level}")
    for region in neighbourhoods(scope, point):
        if same := _inner_values(scope.assuming(region(x)), function(x)):
            return derivative_value(atom, slope_nearby(scope, region, x, same, point))
    return None
