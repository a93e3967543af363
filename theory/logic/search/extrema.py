"""Methods for suprema and for quantifiers inside events."""

from functools import partial

from theory.logic.kernel import rules
from theory.logic.kernel.rules import Theorem, cite
from theory.logic.lemmas.bounded import size_bound
from theory.logic.lemmas.increasing import soft_maximum
from theory.logic.lemmas.maxima import maximum_attained
from theory.logic.lemmas.order import sup_least
from theory.logic.lemmas.unions import some_fails
from theory.logic.proof import logic
from theory.logic.proof.occurrences import occurrences
from theory.logic.search.binders import beneath, like
from theory.logic.search.calculus import critical_points
from theory.logic.search.logarithms import deep
from theory.logic.search.normal import equal, normal, tidy, value
from theory.logic.search.polynomials import as_quotient, gap
from theory.logic.search.rearranging import arithmetic_parts, by_antisymmetry, isolated, through
from theory.logic.search.saturation import Premises
from theory.logic.search.scope import Scope
from theory.logic.terms.core import EQ, IMPLIES, LE, Lambda, Term, Var, substitute
from theory.logic.terms.language import (
    EXISTS,
    EXPECTATION,
    FORALL,
    SUP,
    Finite,
    NonEmpty,
    Sum,
    exp,
    indicator,
    lambdas,
)


def _suprema(goal: Term) -> list[Term]:
    return list(dict.fromkeys(part for part in arithmetic_parts(goal) if part.operator is SUP))


def obtaining(
    scope: Scope, existence: Theorem, goal: Term, depth: int, mark: object
) -> Theorem | None:
    predicate = existence.claim.operands[0]
    member = Var(f"u§s{scope.context.level}", predicate.sort.parts[0])
    inside = scope.assuming(predicate(member), fixing=member)
    inside.settled = (*scope.settled, mark)
    theorem = inside.prove(goal, depth)
    return theorem and logic.exists_elimination(existence, member, theorem)


def by_maximiser(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    """Name the point at which a finite maximum is attained, or a quantified event is decided."""
    for atom in _suprema(goal):
        if atom not in scope.settled and scope.side(Finite(atom.operands[0])):
            rule = cite(
                "a finite maximum is attained",
                maximum_attained(A=atom.operands[0], f=atom.operands[1]),
            )
            if existence := scope.meet(rule):
                return obtaining(scope, existence, goal, depth, atom)
    for event in arithmetic_parts(goal):
        if event.operator in (EXISTS, FORALL) and event not in scope.settled:
            return scope.by_cases(event, partial(_in_case, scope, event, goal, depth))
    return None


def _in_case(scope: Scope, event: Term, goal: Term, depth: int, case: Scope) -> Theorem | None:
    """The goal where a quantified event happens, or where it does not."""
    case.settled = (*scope.settled, event)
    happens = event in case.context.proved
    if event.operator is FORALL:
        assumed = rules.assume(event if happens else ~event)
        # Arithmetic takes a "for all" for a rule and not for a fact, so it is given the indicator.
        known = through(case, indicator(event).eq(int(happens)), [], assumed)
        inside = case.knowing(known) if known else case
        if not happens and (failure := _some_failure(scope, event)):
            return obtaining(inside, failure, goal, depth, event)
        return inside.prove(goal, depth)
    if happens:
        return obtaining(case, rules.assume(event), goal, depth, event)
    never = logic.unfolding(event)
    none = through(case, never.claim.operands[1].operands[0], [], never, rules.assume(~event))
    return none and case.knowing(none).prove(goal, depth)


def _some_failure(scope: Scope, event: Term) -> Theorem | None:
    """¬∀x ∈ A. p(x) ⊢ ∃x ∈ A. ¬p(x)."""
    member = scope.fresh(event.operands[0])
    body = event.operands[0](member)
    if body.operator is not IMPLIES:
        return None
    among, holds = (Lambda(member, part) for part in body.operands)
    return logic.detach(some_fails(A=among, p=holds), rules.assume(~event))


def by_any_member(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    """Name some member of the set under a supremum."""
    for atom in _suprema(goal):
        domain = atom.operands[0]
        if (
            isinstance(domain, Var)
            and domain not in scope.settled
            and (nonempty := scope.side(NonEmpty(domain)))
        ):
            return obtaining(scope, logic.unfolded(nonempty), goal, depth, domain)
    return None


def by_least_bound(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    """Solve for a supremum that needs an upper bound, and bound each of its values."""
    for atom in _suprema(goal) if goal.operator is LE else ():
        found = (goal, [], []) if goal.operands[0] == atom else isolated(scope, goal, atom)
        if found is None:
            form = as_quotient(gap(goal))
            slope = (form.coefficients(atom) or {}).get(1) if form else None
            if (
                slope is not None
                and slope.free
                and slope not in scope.settled
                and not scope.side(slope.eq(0))
            ):
                if scope.plausible(slope <= 0) or scope.plausible(slope >= 0):
                    return _with_zero_apart(scope, slope, goal, depth)
            continue
        simpler, hidden, facts = found
        if simpler.operands[0] == atom:
            rule = cite(
                "a supremum is the least upper bound",
                sup_least(A=atom.operands[0], f=atom.operands[1], c=simpler.operands[1]),
            )
            if theorem := scope.meet(rule, depth):
                return theorem if simpler == goal else through(scope, goal, hidden, theorem, *facts)
    return None


def by_both_bounds(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    """The two halves of an equation for a supremum, parted early as they need different methods."""
    return by_antisymmetry(scope, goal, depth) if goal.operator is EQ and _suprema(goal) else None


def _with_zero_apart(scope: Scope, factor: Term, goal: Term, depth: int) -> Theorem | None:
    return scope.by_cases(factor.eq(0), lambda case: _marked(case, factor).prove(goal, depth))


def _marked(scope: Scope, mark: object) -> Scope:
    scope.settled = (*scope.settled, mark)
    return scope


def by_best_point(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    """A supremum over numbers is at least its value at a stationary point or an endpoint."""
    for atom in (
        atom
        for atom in _suprema(goal)
        if isinstance(atom.operands[0], Lambda) and atom not in scope.settled
    ):
        for point in critical_points(scope, *atom.operands):
            at_point = logic.with_hole(goal, atom)(atom.operands[1](point))
            if scope.plausible(atom.operands[0](point)) and scope.plausible(at_point):
                if theorem := _marked(scope.knowing(points=[point]), atom).prove(goal, depth):
                    return theorem
    return None


def by_soft_maximum(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    """E max Xᵢ ≤ ln(Σ E exp(tXᵢ))/t, for a t at which the goal or an assumption has E exp(tXᵢ)."""
    for atom in (
        part for part in dict.fromkeys(arithmetic_parts(goal)) if part.operator is EXPECTATION
    ):
        outer, outcome, _ = beneath(scope, atom)
        largest = atom.operands[1](outcome)
        if (
            largest.operator is not SUP
            or outcome in largest.operands[0].free
            or atom in scope.settled
            or goal.operator is EQ
        ):
            continue
        inside, index, guards = beneath(outer, largest)
        domain, term = largest.operands[0], largest.operands[1](index)
        for exponent in _exponents(scope, goal, index, outcome):
            rate = tidy(value(normal(inside, exponent)) / value(normal(inside, term)))
            size = rate.free.isdisjoint((index, outcome)) and size_bound(
                inside.context, term, frozenset([outcome])
            )
            if size:
                terms = lambdas([outcome, index], term)
                rule = soft_maximum(
                    A=domain, nu=atom.operands[0], F=terms, M=Lambda(index, value(size)), t=rate
                )
                bound = scope.meet(
                    cite("Jensen's inequality", rule),
                    -1,
                    logic.close([index, *guards, outcome], size),
                )
                moments = [
                    Sum(index, domain, like(atom, outcome, exp(u))) for u in (rate * term, exponent)
                ]
                if bound and (same := equal(scope, *moments)):
                    bound = deep(bound, [same])
                    stronger = logic.with_hole(goal, atom)(value(bound))
                    theorem = _marked(scope.knowing(), atom).prove(stronger, depth)
                    return (
                        theorem and Premises(scope, goal).add([theorem, bound]).about_each().close()
                    )
    return None


def _exponents(scope: Scope, goal: Term, index: Var, outcome: Var) -> list[Term]:
    """Each u whose E exp(u) is spoken of for all members of a set, at this member and outcome."""
    general = [(rule.conclusion, tuple(rule.variables)) for rule in scope.context.rules]
    found: list[Term] = []
    for part, givens in (
        found for claim, own in ((goal, ()), *general) for found in occurrences(claim, own)
    ):
        members = [given for given in givens if isinstance(given, Var)]
        if part.operator is EXPECTATION and [member.sort for member in members] == [index.sort]:
            body = substitute(part.operands[1], {members[0]: index})(outcome)
            found += body.operands if body.operator is exp else ()
    return found
