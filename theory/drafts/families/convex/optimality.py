"""What a minimiser says of every other point, if its objective is c·f plus a quadratic."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from theory.drafts.families.convex import lemmas
from theory.drafts.families.convex import notions as n
from theory.drafts.families.convex.coordinates import coordinates_in, is_symbol
from theory.drafts.families.convex.laws import (
    Sight,
    best_step,
    convex_domain,
    convex_values,
    steps_along_subgradients,
)
from theory.drafts.families.convex.notions import VECTOR, along
from theory.drafts.families.convex.slopes import at, slope_of_a_parabola
from theory.logic.kernel import rules
from theory.logic.kernel.rules import Theorem, cite
from theory.logic.proof import logic
from theory.logic.proof.formulas import atoms
from theory.logic.search.polynomials import ONE, ZERO, simplified
from theory.logic.search.rearranging import through
from theory.logic.terms.core import Lambda, Term, Var

_OTHER, _SHARE = Var("§other", VECTOR), Var("§share")
_MOST_COMPETITORS = 7


class Objective(NamedTuple):
    """weight · function + rest."""

    weight: Term
    function: Term | None
    rest: Term


def taken_apart(objective: Term) -> Objective | None:
    """None if the objective takes more than one unknown function at its variable."""
    body = objective(_OTHER)
    taken = [atom for atom in atoms(body) if _OTHER in atom.free and is_symbol(atom)]
    taken = [atom for atom in taken if atom != _OTHER(0)]
    if not taken:
        return Objective(ZERO, None, objective)
    shape = logic.with_hole(body, taken[0])
    weight = simplified(shape(ONE) - shape(ZERO))
    is_linear = simplified(shape(taken[0]) - shape(ZERO) - weight * taken[0]) == ZERO
    if len(taken) > 1 or _OTHER in weight.free or not is_linear:
        return None
    return Objective(weight, Lambda(_OTHER, taken[0]), Lambda(_OTHER, shape(ZERO)))


def of_minimisers(sight: Sight) -> Iterator[Theorem | None]:
    steps = [end for _, end in steps_along_subgradients(sight)]
    for smooth in sight.about(n.Smooth):
        steps += [best_step(smooth, point) for point in sight.arguments(smooth.claim.operands[3])]
    for least in sight.minimisers:
        _, domain, objective, point = least.claim.operands
        plain = cite("optimality", logic.conjuncts(logic.unfolded(least))[1])
        rivals = [*sight.arguments(objective), *sight.vectors]
        members = [(v, sight.member(domain, v)) for v in dict.fromkeys(rivals) if v != point]
        inside = [(v, member) for v, member in members if member][:_MOST_COMPETITORS]
        for law in (plain, *conditions(sight, least)):
            yield from (logic.detach(at(law, v), member) for v, member in inside)
        if domain == n.EVERYWHERE:
            yield from (sight.scope.meet(at(plain, step)) for step in steps)


def conditions(sight: Sight, least: Theorem) -> list[Theorem]:
    """The conditions of optimality, each for all members of the set."""
    if (key := (conditions, least.claim)) not in sight.scope.memo:
        sight.scope.budget.spend(3)
        inside = least.claim.operands[1](_OTHER)
        found = filter(None, _conditions(sight, least, rules.assume(inside)))
        general = [cite("first-order optimality", logic.close([_OTHER, inside], t)) for t in found]
        sight.scope.memo[key] = general
    return list(sight.scope.memo[key])


def _conditions(sight: Sight, least: Theorem, inside: Theorem) -> Iterator[Theorem | None]:
    indices, _, objective, point = least.claim.operands
    parts = taken_apart(objective)
    if parts is None:
        return
    # A parabola is known by its values at the two ends and in the middle.
    start, middle, end = map(parts.rest, (point, along(point, _OTHER, Fraction(1, 2)), _OTHER))
    values = {"a": 4 * middle - 3 * start - end, "b": 2 * (start - 2 * middle + end)}
    if parts.function is None:
        rule = slope_of_a_parabola(**values)
        rises = _rises(sight, least, inside, rule)
        yield rises and logic.detach(rule, rises)
        return
    values |= {"u": point, "v": _OTHER}
    for gradient in sight.about(n.Gradient, parts.function):
        named = {"I": indices, "f": parts.function, "G": gradient.claim.operands[2]}
        rule = lemmas.optimal_by_gradient(**values, **named, c=parts.weight)
        rises = _rises(sight, least, inside, rule)
        yield rises and logic.detach(rule, rises, gradient)
    member = logic.conjuncts(logic.unfolded(least))[0]
    for convex in sight.about(n.Convex, parts.function):
        named = convex_values(convex)
        rule = lemmas.optimal_by_convexity(**values, **named, m=parts.weight * named["c"])
        rises = _rises(sight, least, inside, rule)
        ends = [member, inside] if named["K"] == least.claim.operands[1] else []
        yield rises and sight.scope.meet(rule, -1, rises, convex, *ends)


def _rises(sight: Sight, least: Theorem, inside: Theorem, rule: Theorem) -> Theorem | None:
    """⊢ the rule's first premise: the objective does not fall on the way to the other point."""
    indices, domain, _, point = least.claim.operands
    is_small, claim = rule.claim.operands[0].operands[0](_SHARE).operands
    scope = sight.scope.assuming(is_small)
    space = coordinates_in(scope, indices)
    member, lowest = logic.conjuncts(logic.unfolded(least))
    moved = along(point, _OTHER, _SHARE)
    convex = convex_domain(sight, domain)
    placed = space.agree(moved, moved)
    signs = [scope.side(sign) for sign in (_SHARE >= 0, _SHARE <= 1)]
    if convex is None or placed is None:
        return None
    between = at(logic.unfolded(convex), point, _OTHER, _SHARE, moved)
    rises = logic.detach(
        at(lowest, moved), logic.detach(between, member, inside, *filter(None, signs), placed)
    )
    low, high = rises.claim.operands
    same = space.vanishes(high - low - claim.operands[0])
    found = through(scope, claim, [low, high, claim.operands[0]], same, rises)
    return found and logic.close([_SHARE, is_small], found)


def stationary(sight: Sight) -> Iterator[Theorem]:
    """⊢ coordinate `k` of an objective's gradient is 0, at each minimum over all vectors."""
    space = sight.space
    for least in sight.about(n.Minimises):
        _, domain, _, point = least.claim.operands
        for law in conditions(sight, least) if domain == n.EVERYWHERE else ():
            slope = sight.scope.meet(at(law, _OTHER))
            if slope and (found := _level(sight, point, slope)):
                yield cite(
                    "first-order optimality",
                    logic.detach(at(found, space.k), rules.assume(space.guards[0])),
                )


def _level(sight: Sight, point: Term, slope: Theorem) -> Theorem | None:
    """From ⟨z, v − point⟩ ≥ 0 for any v, however it is written, conclude z = 0."""
    space = sight.space
    rate = slope.claim.operands[0]
    flat = space.flat(rate)
    shape = logic.with_hole(flat, _OTHER(space.k))
    direction = Lambda(space.k, simplified(shape(ONE) - shape(ZERO)))
    if _OTHER in direction.free or _OTHER in shape.free:
        return None
    paired = n.dot(direction, n.minus(_OTHER, point), space.indices)
    signed = through(sight.scope, paired >= 0, [rate, paired], slope, space.vanishes(rate - paired))
    rule = lemmas.level_in_all_directions(I=space.indices, z=direction, u=point)
    return signed and sight.scope.meet(rule, -1, rules.generalize(_OTHER, signed))
