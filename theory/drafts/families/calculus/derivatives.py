"""Derivatives of elementary functions, limits at the ends of an interval, and mean values."""

from collections.abc import Iterator
from functools import reduce

from theory.logic.axioms import calculus as axioms
from theory.logic.kernel import rules
from theory.logic.kernel.rules import Theorem, cite
from theory.logic.lemmas import limits
from theory.logic.proof import logic
from theory.logic.proof.lemma import law
from theory.logic.proof.matching import head_of
from theory.logic.search.growth import vanishes
from theory.logic.search.logarithms import identity
from theory.logic.search.polynomials import ONE, ZERO, as_quotient, simplified
from theory.logic.search.rearranging import through
from theory.logic.search.scope import Scope
from theory.logic.terms.analysis import Anywhere, Between, Differentiable, HasDerivative, Tends
from theory.logic.terms.core import ADD, LT, POWER, SUBTRACT, Lambda, Term, Var
from theory.logic.terms.language import Max, Min, exp, ln, sqrt

DIFFERENTIATION = "differentiation"
S = Var("s§path")
_CONTINUITY = {ADD: limits.continuous_from_above, SUBTRACT: limits.continuous_from_below}
_SPECIAL: dict[tuple[object, Term], Term] = {(exp, ZERO): ONE, (ln, ONE): ZERO} | {
    (operator, base): base for operator in (sqrt, POWER) for base in (ZERO, ONE)
}


def slope_at(scope: Scope, function: Term, point: Term) -> Theorem | None:
    """⊢ the function has its derivative at the point."""
    rule = rules.specialize(cite(DIFFERENTIATION, rules.differentiate(function)), point)
    return scope.meet(rule) or scope.meet(rule, 0)


def equal(scope: Scope, left: Term, right: Term) -> Theorem | None:
    """⊢ left = right, for two forms of one elementary expression."""
    if same := identity(scope, left, right) or scope.prove(left.eq(right), 0):
        return same
    difference = as_quotient(left - right)
    if difference is not None and (cleared := scope.prove(difference.above.eq(0), 0)):
        same = identity(scope, left - right, difference.term)
        hidden = [left, right, difference.above]
        return through(scope, left.eq(right), hidden, cleared, same)
    return scope.prove(left.eq(right), 1)


def has_slope(scope: Scope, function: Term, point: Term, slope: Term) -> Theorem | None:
    """⊢ the function has this derivative at the point."""
    found = slope_at(scope, function, point)
    same = found and equal(scope, found.claim.operands[2], slope)
    return found and same and rules.rewrite(same, HasDerivative(function, point), found)


def neighbourhoods(scope: Scope, point: Term) -> Iterator[Term]:
    """Open sets around the point: the line, and what the strict bounds on the point leave."""
    yield Anywhere
    x = Var("x§near")
    strict = [
        logic.with_hole(claim, point)(x)
        for claim in scope.context.facts
        if claim.operator is LT and point in claim.operands
    ]
    lows = [claim.operands[0] for claim in strict if claim.operands[1] == x] or [point - 1]
    highs = [claim.operands[1] for claim in strict if claim.operands[0] == x] or [point + 1]
    yield Between(reduce(Max, lows), reduce(Min, highs))
    yield Between(point / 2, 2 * point)


def slope_nearby(scope: Scope, region: Term, x: Var, same: Theorem, point: Term) -> Theorem | None:
    """⊢ f has the derivative of g at the point, from f(x) = g(x) on an open interval around it."""
    f, g = (Lambda(x, side) for side in same.claim.operands)
    found = slope_at(scope, g, point)
    low, high = region.operands or (point - 1, point + 1)
    inside = scope.assuming(Between(low, high, x)).side(region(x))
    if found is None or inside is None:
        return None
    rule = limits.derivative_is_local(f=f, g=g, x=point, d=found.claim.operands[2], a=low, b=high)
    agree = logic.close([x, Between(low, high, x)], logic.cut(inside, same))
    return scope.meet(rule, -1, agree, found)


def derivative_value(atom: Term, found: Theorem | None) -> Theorem | None:
    """⊢ the derivative exists and is the slope that was found."""
    function, point = atom.operands
    if found is None:
        return None
    slope = found.claim.operands[2]
    exists = logic.unfolding(Differentiable(function, point)).claim.operands[1]
    return logic.both(
        logic.folded(
            Differentiable(function, point), logic.exists_introduction(exists, slope, found)
        ),
        logic.detach(law(axioms.derivative_value)(f=function, x=point, c=slope), found),
    )


def limit_along(scope: Scope, function: Term, path: Term) -> Theorem | None:
    """⊢ F(path) tends to a limit as S grows. The path is S, −S, a + 1/S or b − 1/S."""
    body = function(S)
    if S not in body.free:
        return limits.limit_of_constant(a=body)
    guessed = Tends(Lambda(S, function(path)), _guessed_limit(function(path)))
    return (
        _where_smooth(scope, function, path)
        or vanishes(scope, guessed)
        or _by_summands(scope, body, path)
        or _where_it_may_be_zero(scope, function, path)
    )


def _where_smooth(scope: Scope, function: Term, path: Term) -> Theorem | None:
    if path.operator not in _CONTINUITY:
        return None
    end = path.operands[0]
    found = scope.meet(rules.specialize(rules.differentiate(function), end))
    rule = _CONTINUITY[path.operator]
    return found and logic.detach(rule(f=function, x=end, d=found.claim.operands[2]), found)


def _where_it_may_be_zero(scope: Scope, function: Term, path: Term) -> Theorem | None:
    """√x is smooth at an end that is not 0, and tends to its value at one that is."""
    if path.operator not in _CONTINUITY or not path.operands[0].free:
        return None
    end, moving = path.operands[0], Lambda(S, function(path))
    smooth = _where_smooth(scope.assuming(end.ne(0)), function, path)
    at_zero = scope.assuming(end.eq(0))
    small = smooth and vanishes(at_zero, Tends(moving, 0))
    same = small and at_zero.prove(ZERO.eq(function(end)), 0)
    if smooth is None or small is None or same is None:
        return None
    if_zero = rules.discharge(end.eq(0), rules.rewrite(same, Tends(moving), small))
    return logic.by_cases(if_zero, rules.discharge(end.ne(0), smooth))


def _by_summands(scope: Scope, body: Term, path: Term) -> Theorem | None:
    if body.operator not in (ADD, SUBTRACT):
        return None
    left, right = body.operands
    parts = [left, right if body.operator is ADD else -right]
    one, other = (limit_along(scope, Lambda(S, part), path) for part in parts)
    if one is None or other is None:
        return None
    (f, a), (g, b) = one.claim.operands, other.claim.operands
    whole = logic.detach(limits.limit_of_sum(f=f, g=g, a=a, b=b), one, other)
    same = logic.abstraction(S, rules.arithmetic((f(S) + g(S)).eq(Lambda(S, body)(path))))
    place = logic.hole(f.sort)
    return rules.rewrite(same, Lambda(place, Tends(place, a + b)), whole)


def _guessed_limit(term: Term) -> Term:
    """The quotient of the leading coefficients of a rational function of S, and otherwise 0."""
    form = as_quotient(term)
    if form is None or any(S in unknown.free and unknown != S for unknown in form.unknowns):
        return ZERO
    above, below = (as_quotient(side) for side in (form.above, form.below))
    top = above and (above.coefficients(S) or {0: form.above})
    bottom = below and (below.coefficients(S) or {0: form.below})
    return simplified(top.get(max(bottom), ZERO) / bottom[max(bottom)]) if top and bottom else ZERO


def rise_between(
    scope: Scope, function: Term, start: Term, end: Term, least: Term, most: Term
) -> Theorem | None:
    """⊢ least ≤ F(end) − F(start) ≤ most, over a step of length 1 on which F' lies between them."""
    rule = cite("the mean value theorem", rules.mean_value(function))
    exists = scope.meet(rules.specialize(rules.specialize(rule, start), end), 0)
    if exists is None:
        return None
    x = Var(f"x§s{scope.context.level}")
    where, equation = logic.conjuncts(rules.assume(exists.claim.operands[0](x)))
    slope, inside = equation.claim.operands[1].operands[0], scope.assuming(where.claim)
    lower = inside.prove(least <= slope, 1)
    upper = lower and inside.prove(slope <= most, 1)
    if lower is None or upper is None:
        return None
    rise = function(end) - function(start)
    bounded = through(
        inside,
        (least <= rise) & (rise <= most),
        [slope, least, most, *rise.operands],
        logic.cut(where, logic.both(lower, upper)),
        equation,
    )
    return bounded and logic.exists_elimination(exists, x, bounded)


def tidied(scope: Scope, term: Term) -> Theorem:
    """⊢ term = the same with its arithmetic done, and without exp 0, ln 1 or powers of 1."""
    if not term.operands or any(part.sort != term.sort for part in term.operands):
        return rules.reflexivity(term)
    same = logic.congruence(head_of(term), [tidied(scope, part) for part in term.operands])
    value = same.claim.operands[1]
    if _size(shorter := simplified(value)) < _size(value):
        step = identity(scope, value, shorter)
    elif (
        value.operands and (known := _SPECIAL.get((value.operator, value.operands[0]))) is not None
    ):
        step = scope.prove(value.eq(known), 0)
    else:
        step = None
    return logic.replace_right(same, step) if step else same


def _size(term: Term) -> int:
    return 1 + sum(map(_size, term.operands))
