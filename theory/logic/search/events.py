"""Bounds on the probability of an event: from assumed bounds on other events, and from means."""

from collections.abc import Iterator
from itertools import combinations, permutations
from typing import NamedTuple

from theory.logic.kernel import rules
from theory.logic.kernel.rules import Theorem
from theory.logic.proof import logic
from theory.logic.proof.formulas import oriented
from theory.logic.proof.rule import Rule
from theory.logic.search.binders import beneath
from theory.logic.search.lifting import compared, lifted, needs_a_bound, same_kind, totals_in
from theory.logic.search.polynomials import squared, total
from theory.logic.search.saturation import by_linearity
from theory.logic.search.scope import Scope
from theory.logic.terms import language as L
from theory.logic.terms.core import EQ, LE, LT, Lambda, Term, Var
from theory.logic.terms.language import EXPECTATION, indicator
from theory.logic.terms.sorts import REAL

_MOST_EVENTS = 4


def _event(atom: Term, outcome: Var) -> Term | None:
    is_mean = atom.operator is EXPECTATION and atom.operands[1].sort.parts[0] == outcome.sort
    body = atom.operands[1](outcome) if is_mean else atom
    return oriented(body.operands[0]) if is_mean and body.operator is indicator else None


def _probabilities(scope: Scope, goal: Term) -> Iterator[tuple[Term, Scope, Var, Term]]:
    """Each one in an inequality, with the scope under it, the outcome and the event."""
    for atom in totals_in([goal]) if goal.operator is not EQ else ():
        if atom.operator is EXPECTATION:
            inside, outcome, _ = beneath(scope, atom)
            if (event := _event(atom, outcome)) is not None:
                yield atom, inside, outcome, event


def by_markov(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    """Markov's or Chebyshev's inequality for an event or its complement, from a known mean."""
    for atom, inside, outcome, event in _probabilities(scope, goal):
        for size, level in permutations(event.operands) if event.operator in (LE, LT) else ():
            means = [
                other
                for other in totals_in([level, *scope.context.facts])
                if _event(other, outcome) is None
            ]
            if (
                outcome in level.free
                or not any(same_kind(atom, mean) for mean in means)
                or not inside.likely(size >= 0)
            ):
                continue
            beyond = (
                atom.operands[1](outcome)
                if size == event.operands[1]
                else 1 - atom.operands[1](outcome)
            )
            forms = {
                "Markov's": size - level * beyond,
                "Chebyshev's": squared(size) - level**2 * beyond,
            }
            for name, excess in forms.items():
                bound = lifted(scope, atom, outcome, excess, -1, f"{name} inequality")
                if bound and (theorem := by_linearity(scope, goal, bound)):
                    return theorem
    return None


class Rare(NamedTuple):
    """A number of events that happen, a bound on its mean, and the assumption that gives it."""

    number: Term
    bound: Term
    fact: Theorem


def _as_rare(fact: Theorem | None, atom: Term, outcome: Var) -> Iterator[Rare]:
    claim = oriented(fact.claim) if fact else L.TRUE
    for mean, level in permutations(claim.operands) if claim.operator in (LE, LT, EQ) else ():
        if fact and same_kind(atom, mean) and _event(mean, outcome) is not None:
            body, is_small = mean.operands[1](outcome), mean == claim.operands[0]
            yield Rare(body, level, fact) if is_small else Rare(1 - body, 1 - level, fact)


def _general(scope: Scope, rule: Rule, atom: Term, outcome: Var, event: Term) -> Iterator[Rare]:
    """A bound for each index is added up; one for every threshold is taken at the event's own."""
    (variable,), guards = rule.variables, rule.premises
    instance = logic.detach(rule.theorem, *map(rules.assume, guards))
    for rare in _as_rare(instance, atom, outcome):
        if (
            len(guards) == 1
            and guards[0].operands[-1:] == (variable,)
            and guards[0].operator in (L.Range, None)
        ):
            domain = Lambda(variable, guards[0])
            small, large = (L.Sum(variable, domain, side) for side in rule.conclusion.operands)
            if summed := compared(scope, small, large, 0):
                yield Rare(
                    L.Sum(variable, domain, rare.number),
                    L.Sum(variable, domain, rare.bound),
                    summed,
                )
        for level in (
            (side for side in event.operands if outcome not in side.free)
            if variable.sort == REAL
            else ()
        ):
            if level.sort == REAL and all(guard.operator is not L.Range for guard in guards):
                yield from _as_rare(
                    scope.meet(rules.instantiate(rule.theorem, {variable: level}), 0), atom, outcome
                )


def by_union_bound(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    """An event, or its complement, happens only with one of those that are assumed to be rare."""
    for atom, inside, outcome, event in (
        _probabilities(scope, goal) if by_union_bound not in scope.settled else ()
    ):
        known = [
            rare
            for fact in list(scope.context.facts.values())
            for rare in _as_rare(fact, atom, outcome)
        ]
        for rule in [rule for rule in scope.context.rules if len(rule.variables) == 1]:
            known += (
                _general(scope, rule, atom, outcome, event) if totals_in([rule.conclusion]) else ()
            )
        is_small, body = needs_a_bound(goal, atom), atom.operands[1](outcome)
        for chosen in (
            c for size in range(_MOST_EVENTS) for c in combinations(known[:_MOST_EVENTS], size + 1)
        ):
            excess = total([rare.number for rare in chosen]) - (body if is_small else 1 - body)
            bound = total([rare.bound for rare in chosen])
            stronger = logic.with_hole(goal, atom)(bound if is_small else 1 - bound)
            if not (scope.plausible(stronger) and inside.plausible(excess >= 0)):
                continue
            name = (
                "the union bound"
                if chosen[1:] or totals_in([excess])
                else "monotonicity of probability"
            )
            covered = lifted(scope, atom, outcome, excess, 0, name)
            enough = covered and scope.knowing(settled=by_union_bound).prove(stronger, depth)
            if (
                covered
                and enough
                and (
                    theorem := by_linearity(scope, goal, covered, enough, *(r.fact for r in chosen))
                )
            ):
                return theorem
    return None
