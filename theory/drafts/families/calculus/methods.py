"""The search's methods for goals with integrals, series and derivatives."""

from collections.abc import Iterator, Sequence
from itertools import permutations

from theory.drafts.families.calculus import integrals, laws, series
from theory.drafts.families.calculus.evaluating import OPERATORS, facts_about, value_in
from theory.logic.kernel import rules
from theory.logic.kernel.rules import Theorem, cite
from theory.logic.proof import logic
from theory.logic.proof.formulas import oriented
from theory.logic.proof.monomials import expanded
from theory.logic.search.binders import ends
from theory.logic.search.methods import Family, Method
from theory.logic.search.polynomials import ONE, ZERO
from theory.logic.search.rearranging import arithmetic_parts, through
from theory.logic.search.scope import Scope
from theory.logic.terms import language as L
from theory.logic.terms.analysis import (
    DERIVATIVE,
    EXISTENCE,
    INTEGRAL,
    SERIES,
    Above,
    Differentiable,
    Integrable,
    Summable,
)
from theory.logic.terms.core import EQ, LE, Const, Lambda, Term, Var, contract, subterms
from theory.logic.terms.sorts import law_of

Facts = Iterator[Theorem | None]
OF_EXISTENCE: dict[Const | None, Const] = {
    Integrable: INTEGRAL,
    Summable: SERIES,
    Differentiable: DERIVATIVE,
}


def _known(scope: Scope, atom: Term) -> list[Theorem]:
    if (key := (_known, atom)) not in scope.memo:
        scope.memo[key] = facts_about(scope.context, atom)
    return scope.memo[key]  # type: ignore[no-any-return]


def _is_in_focus(scope: Scope, atom: Term) -> bool:
    """Under a binder, an integral or a series that lacks its variable is just a constant."""
    return atom.operator in EXISTENCE and (scope.focus is None or scope.focus in atom.free)


def _is_binomial_sum(atom: Term) -> bool:
    return atom.operator is L.SUM and any(p.operator is L.binomial for p in subterms(atom))


def by_evaluating(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    """Put its value for an integral, a series, a derivative or a binomial sum."""
    for atom in dict.fromkeys(arithmetic_parts(goal)):
        if atom.operator in OPERATORS or _is_binomial_sum(atom):
            if same := value_in(_known(scope, atom)):
                return scope.rewriting(goal, same, depth)
    return None


def by_bounding(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    """Put a bound from the integral test for a sum or a series that the goal is linear in."""
    if goal.operator is EQ:
        return None
    for atom in dict.fromkeys(arithmetic_parts(goal)):
        is_explicit = not any(variable.sort.is_function for variable in atom.free)
        if is_explicit and (atom.operator is SERIES or (atom.operator is L.SUM and ends(atom))):
            for bound in [fact for fact in _known(scope, atom) if fact.claim.operator is LE]:
                (limit,) = (side for side in bound.claim.operands if side != atom)
                stronger = logic.with_hole(goal, atom)(limit)
                weaker = scope.plausible(stronger) and through(
                    scope, stronger.implies(goal), [atom, limit], bound
                )
                if weaker and (theorem := scope.prove(stronger, depth)):
                    return logic.detach(weaker, theorem)
    return None


def by_existence(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    """That an integral, a series or a derivative exists."""
    if goal.operator not in OF_EXISTENCE:
        return None
    atom = OF_EXISTENCE[goal.operator](*goal.operands)
    if found := next((fact for fact in _known(scope, atom) if fact.claim == goal), None):
        return found
    if atom.operator is DERIVATIVE:
        return None
    for way in (_by_linearity, _by_splitting, _by_exchanging):
        if found := way(scope, atom):
            return logic.conjuncts(found)[0]
    return _by_comparison(scope, atom)


def _existing(scope: Scope, atom: Term) -> Theorem | None:
    exists = scope.side(laws.existence(atom))
    return exists and laws.as_itself(atom, exists)


def _by_linearity(scope: Scope, atom: Term) -> Theorem | None:
    """⊢ the total as a combination of those of its terms, without their constant factors."""
    _, x, _ = laws.inside(scope, atom)
    body = atom.operands[1](x)
    parts = expanded(body, x, lambda factor: hash(Lambda(x, factor)))
    if len(parts) == 1 and parts[0][0] == ONE:
        parts = [] if parts[0][1] == body else parts
    totals = [_existing(scope, laws.with_body(atom, x, term)) for _, term in parts]
    known = [total for total in totals if total]
    if not known or len(known) < len(parts):
        return None
    whole, rest = laws.combined(-ONE, known[0], known[0]), -ONE * parts[0][1] + parts[0][1]
    for (factor, term), total in zip(parts, known, strict=True):
        whole = laws.combined(factor, total, whole)
        rest = factor * term + rest
    return laws.rewritten(atom, x, rules.arithmetic(body.eq(rest)), whole)


def _assumed(scope: Scope, atom: Term) -> list[Term]:
    """The totals of the same kind that are known to exist."""
    assert atom.operator is not None
    claims = [c for c in scope.context.facts if c.operator is EXISTENCE[atom.operator]]
    return [total for c in claims if (total := atom.operator(*c.operands)) != atom]


def _by_splitting(scope: Scope, atom: Term, others: Sequence[Term] = ()) -> Theorem | None:
    """⊢ the total in terms of another of the same function, over a part of its range or more."""
    for other in others or _assumed(scope, atom):
        if other.operator is not atom.operator or other.operands[1] != atom.operands[1]:
            continue
        if atom.operator is SERIES:
            known = _existing(scope, other)
            if found := known and series.from_another_start(scope, known, series.start_of(atom)):
                return found
            continue
        (low, high), (start, point) = (integrals.ends(t.operands[0]) for t in (atom, other))
        if start == low and point is not None and point != high:
            if found := integrals.split_at(scope, atom, point, _existing):
                return found
    return None


def _ceilings(scope: Scope, body: Term) -> Iterator[Term]:
    """Guesses at a bound on |body|, each with one factor replaced by a bound on that."""
    unknowns = [p for p in arithmetic_parts(body) if p.operator is None and p.operands]
    for unknown in dict.fromkeys(unknowns):
        for fact in scope.context.consequences([unknown, L.Abs(unknown)]):
            claim = oriented(fact.claim)
            if claim.operator is LE and claim.operands[0] in (unknown, L.Abs(unknown)):
                yield logic.with_hole(body, unknown)(claim.operands[1])
    for part in dict.fromkeys(arithmetic_parts(body)):
        if part.operator in (L.EXPECTATION, L.indicator, L.exp):
            yield logic.with_hole(body, part)(ONE)
        if part.operator is L.Min:
            yield from (logic.with_hole(body, part)(side) for side in part.operands)


def _dominating(scope: Scope, atom: Term, x: Var) -> list[Term]:
    """Beyond a > 0 the factor x/a is at least 1, and makes a Gaussian tail elementary."""
    body, domain = atom.operands[1](x), contract(atom.operands[0])
    is_tail = domain.operator is Above and scope.side(domain.operands[0] > 0)
    weighted = [x / domain.operands[0] * body] if is_tail and body.operator is L.exp else []
    return list(dict.fromkeys([*weighted, *_ceilings(scope, body)]))


def _by_comparison(scope: Scope, atom: Term) -> Theorem | None:
    if _by_comparison in scope.settled:
        return None
    within, x, guard = laws.inside(scope, atom)
    body = atom.operands[1](x)
    assumed = [t.operands[1](x) for t in _assumed(scope, atom) if t.operands[0] == atom.operands[0]]
    for ceiling in dict.fromkeys([*assumed, *_dominating(within, atom, x)]):
        larger = laws.with_body(atom, x, ceiling)
        bound = L.Abs(body) <= ceiling
        dominated = within.context.prove(bound) or within.prove(bound, 0)
        exists = dominated and scope.knowing(settled=_by_comparison).side(laws.existence(larger))
        if dominated and exists:
            rule = laws.LAWS[atom.operator].comparison(
                A=atom.operands[0], f=atom.operands[1], g=larger.operands[1]
            )
            return logic.detach(rule, logic.close([x, guard], dominated), exists)
    return None


def _by_exchanging(scope: Scope, atom: Term) -> Theorem | None:
    """⊢ the total of c(x)·E[...] is the mean of a total."""
    within, x, _ = laws.inside(scope, atom)
    body = atom.operands[1](x)
    means = [p for p in arithmetic_parts(body) if p.operator is L.EXPECTATION and x in p.free]
    if len(means) != 1 or x in means[0].operands[0].free:
        return None
    law, function = means[0].operands
    omega = within.fresh(function)
    inner = logic.with_hole(body, means[0])(function(omega))
    same = within.prove(body.eq(L.E(omega, law, inner)), 0)
    for ceiling in dict.fromkeys(_ceilings(within, inner)) if same else ():
        rule = laws.LAWS[atom.operator].of_means(
            mu=law, A=atom.operands[0], H=L.lambdas([omega, x], inner), g=Lambda(x, ceiling)
        )
        found = omega not in ceiling.free and scope.meet(cite("Fubini's theorem", rule), 0)
        if found and same:
            exchanged, bounded = logic.conjuncts(found)
            scope.context.proved[bounded.claim] = bounded
            return laws.rewritten(atom, x, same, exchanged)
    return None


def by_dominated_mean(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    """That an integral or a series of random terms is bounded, since it is dominated."""
    if goal.operator is not L.Bounded:
        return None
    omega = scope.fresh(goal.operands[0])
    atom = goal.operands[0](omega)
    if atom.operator not in EXISTENCE or omega in atom.operands[0].free:
        return None
    _, x, _ = laws.inside(scope.assuming(), atom)
    law = Var("§any law", law_of(omega.sort))
    _by_exchanging(scope, laws.with_body(atom, x, L.E(omega, law, atom.operands[1](x))))
    return scope.context.proved.get(goal)


def definitions(scope: Scope, atom: Term) -> Facts:
    if atom.operator in OPERATORS:
        yield from (fact for fact in _known(scope, atom) if fact.claim.operator in (EQ, LE))
    if _is_in_focus(scope, atom) and not value_in(_known(scope, atom)):
        found = _by_linearity(scope, atom) or _by_exchanging(scope, atom)
        yield found and logic.conjuncts(found)[1]


def _ordered(scope: Scope, small: Term, large: Term, depth: int = 0) -> Theorem | None:
    rule = laws.LAWS[small.operator].monotone(
        A=small.operands[0], f=small.operands[1], g=large.operands[1]
    )
    within, x, guard = laws.inside(scope, small)
    pointwise = within.prove(small.operands[1](x) <= large.operands[1](x), depth)
    named = cite("comparing term by term", rule)
    return pointwise and scope.meet(named, -1, logic.close([x, guard], pointwise))


def signs(scope: Scope, atom: Term) -> Facts:
    if _is_in_focus(scope, atom):
        _, x, _ = laws.inside(scope, atom)
        nothing = laws.with_body(atom, x, ZERO)
        if atom != nothing and (above := _ordered(scope, nothing, atom, -1)):
            yield above
            yield value_in(_known(scope, nothing))


def relations(scope: Scope, atoms: Sequence[Term]) -> Facts:
    totals = [atom for atom in atoms if _is_in_focus(scope, atom)][:4]
    for one, other in permutations(totals, 2):
        if one.operator is other.operator and one.operands[0] == other.operands[0]:
            yield _ordered(scope, one, other)
        elif found := _by_splitting(scope, one, [other]):
            yield logic.conjuncts(found)[1]


def by_dominating(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    """Bound a total that has no closed form by that of a larger function."""
    if goal.operator is EQ or by_dominating in scope.settled:
        return None
    for atom in dict.fromkeys(arithmetic_parts(goal)):
        if atom.operator in EXISTENCE and not value_in(_known(scope, atom)):
            within, x, _ = laws.inside(scope, atom)
            for ceiling in _dominating(within, atom, x):
                larger = laws.with_body(atom, x, ceiling)
                same = value_in(_known(scope, larger))
                order = same and _ordered(scope, atom, larger)
                if same and order:
                    bound = logic.replace_right(order, same)
                    if theorem := scope.knowing(bound, settled=by_dominating).prove(goal, depth):
                        return theorem
    return None


SEARCH = Family(
    methods=(Method(by_evaluating), Method(by_bounding, depth=1), Method(by_dominating, depth=1)),
    predicates=(Method(by_existence, depth=-1), Method(by_dominated_mean, depth=-1)),
    signs=(signs,),
    definitions=(definitions,),
    relations=(relations,),
)
