"""Methods of one real variable: the sign of a derivative, subdivision, and a change of variable."""

import itertools
from collections.abc import Iterator, Sequence
from fractions import Fraction

from flint import arb

from theory.errors import ProofError
from theory.logic.kernel import rules
from theory.logic.kernel.arithmetic import rational
from theory.logic.kernel.derivatives import derivative
from theory.logic.kernel.evaluation import World
from theory.logic.kernel.rules import Theorem, cite
from theory.logic.lemmas.suprema import sup_attained
from theory.logic.proof import logic
from theory.logic.proof.formulas import atoms
from theory.logic.proof.matching import head_of
from theory.logic.search.logarithms import deep, expanded_ln, identity
from theory.logic.search.polynomials import ONE, ZERO, gap, roots, simplified
from theory.logic.search.rearranging import arithmetic_parts, through
from theory.logic.search.scalar_facts import bounds_on
from theory.logic.search.scope import Sample, Scope
from theory.logic.terms.core import LT, POWER, Lambda, Number, Term, Var, contract
from theory.logic.terms.language import BoundedAbove, exp, ln, sqrt
from theory.logic.terms.sorts import REAL

_BETWEEN = [Fraction(1, 2), Fraction(19, 20), Fraction(1, 20)]
_RADII = [Fraction(1, 2), Fraction(1, 8), Fraction(1, 64)]
_FAR = 16


def _curved(term: Term) -> list[Term]:
    return [
        part
        for part in arithmetic_parts(term)
        if part.operator in (exp, ln, POWER) and part.free and part in atoms(part)
    ]


def unknowns(term: Term) -> list[Term]:
    """The real unknowns under exp, ln or a power, such as x or xᵢ; the least used first."""
    curved = _curved(term)
    leaves = [
        p
        for atom in curved
        for p in arithmetic_parts(atom)
        if p.sort == REAL and p.free and p.operator not in _ELEMENTARY
    ]
    indices = {
        part for leaf in leaves for operand in leaf.operands for part in arithmetic_parts(operand)
    }
    return sorted(dict.fromkeys(leaf for leaf in leaves if leaf not in indices), key=leaves.count)


_ELEMENTARY = {
    part.operator
    for part in (ONE + ONE, ONE - ONE, ONE * ONE, ONE / ONE, -ONE, ONE**ONE, exp(1), ln(1), sqrt(1))
}


def stationary_points(slope: Term, x: Var) -> Iterator[Term]:
    """Zeros of a derivative that can be written down."""
    yield from (root for root in roots(slope, x) if x not in root.free)
    for atom in (atom for atom in _curved(slope) if atom.operator is not POWER):
        inverse = ln if atom.operator is exp else exp
        for root in (root for root in roots(slope, atom) if x not in root.free):
            yield from (
                point for point in roots(atom.operands[0] - inverse(root), x) if x not in point.free
            )


def _slope(function: Term, x: Var) -> Term | None:
    try:
        return derivative(function(x), x).value
    except ProofError:
        return None


def critical_points(scope: Scope, domain: Term, function: Term) -> list[Term]:
    """Where a function on a set of numbers may be largest."""
    x = scope.fresh(function)
    slope, guard = _slope(function, x), domain(x)
    limits = [
        side
        for part in arithmetic_parts(guard)
        if x in part.operands
        for side in part.operands
        if x not in side.free
    ]
    return list(
        dict.fromkeys([*(() if slope is None else stationary_points(slope, x)), *limits, ZERO, ONE])
    )


def attained(scope: Scope, supremum: Term) -> Theorem | None:
    """⊢ a supremum over numbers = its value at a critical point, where that is largest."""
    domain, function = supremum.operands
    x = scope.fresh(function)
    if x.sort != REAL or not isinstance(contract(domain), Lambda) or _slope(function, x) is None:
        return None
    finite = BoundedAbove(domain, function)
    meaning = logic.unfolding(finite).claim.operands[1]
    for point in critical_points(scope, domain, function):
        limit = function(point)
        member = scope.plausible(domain(point)) and scope.side(domain(point))
        if member and (bound := scope.prove(meaning.operands[0](limit), 0)):
            scope.context.proved[finite] = logic.folded(
                finite, logic.exists_introduction(meaning, limit, bound)
            )
            rule = cite("a supremum is attained", sup_attained(A=domain, f=function, u=point))
            return logic.detach(rule, member, bound)
    return None


def _anchors(scope: Scope, function: Term, unknown: Term) -> list[Term]:
    """Points from which the function might only rise; those where it is 0 come first."""
    x = scope.fresh(function)
    slope = _slope(function, x)
    if slope is None:
        return []
    others = [other for other in unknowns(function(x)) if other != x]
    points = [*bounds_on(scope, unknown), *stationary_points(slope, x), ZERO, ONE, *others]
    usable = [
        p
        for p in dict.fromkeys(points)
        if _is_defined(scope, function(p)) and scope.plausible(function(p) >= 0)
    ]
    return sorted(usable, key=lambda point: not scope.plausible(function(point).eq(0)))


def _is_defined(scope: Scope, term: Term) -> bool:
    return all(sample(term) is not None for sample in scope.samples)


def by_derivative(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    """The gap is non-negative at one point, and grows with the distance from it."""
    for shape in dict.fromkeys((goal.operands[1] - goal.operands[0], simplified(gap(goal)))):
        for unknown in unknowns(shape)[:3]:
            function = logic.with_hole(shape, unknown)
            for anchor in _anchors(scope, function, unknown)[:4]:
                if theorem := _from_anchor(scope, goal, function, unknown, anchor, depth):
                    return theorem
    return None


def _from_anchor(
    scope: Scope, goal: Term, function: Term, unknown: Term, anchor: Term, depth: int
) -> Theorem | None:
    x, rule = scope.fresh(function), cite("the sign of a derivative", rules.mean_value(function))
    slope = _slope(function, x)
    if slope is None:
        return None
    sides = []
    for a, b, rising in ((anchor, unknown, True), (unknown, anchor, False)):
        if scope.possible(a < b) or not scope.side(~(a < b)):
            side = scope.assuming(a < b)
            inside = side.assuming(
                (a < x) & (x < b), fixing=x, among=[a + (b - a) * share for share in _BETWEEN]
            )
            if not inside.plausible(slope >= 0 if rising else slope <= 0):
                return None
            sides.append((a, b, rising, side, inside))
    is_level = scope.plausible(function(anchor).eq(0))
    strictly = goal.operator is LT and is_level
    start = scope.prove(
        function(anchor) > 0 if goal.operator is LT and not is_level else function(anchor) >= 0,
        depth - 1,
    )
    facts = [
        start,
        rules.discharge(unknown.eq(anchor), _at_equal_points(function, unknown, anchor)),
    ]
    for a, b, rising, side, inside in sides if start else ():
        exists = side.meet(rules.specialize(rules.specialize(rule, a), b), 0)
        wanted = (
            (slope > 0 if strictly else slope >= 0)
            if rising
            else (slope < 0 if strictly else slope <= 0)
        )
        sign = exists and inside.prove(wanted, depth - 1)
        if exists is None or sign is None:
            return None
        chosen = exists.claim.operands[0](x)
        where, equation = logic.conjuncts(rules.assume(chosen))
        claim = (
            function(anchor) < function(unknown)
            if strictly
            else function(anchor) <= function(unknown)
        )
        step = through(
            inside,
            claim,
            [slope, function(a), function(b), a, b],
            logic.cut(where, sign),
            equation,
            where,
        )
        facts.append(step and rules.discharge(a < b, logic.exists_elimination(exists, x, step)))
    facts += [
        scope.side(~(a < b))
        for a, b in ((anchor, unknown), (unknown, anchor))
        if all(a != side[0] for side in sides)
    ]
    facts += [scope.side(unknown.ne(anchor))] if strictly else []
    same = start and identity(scope, goal.operands[1] - goal.operands[0], function(unknown))
    return through(
        scope,
        goal,
        [*goal.operands, function(unknown), function(anchor), unknown, anchor],
        same,
        *facts,
    )


def _at_equal_points(function: Term, one: Term, other: Term) -> Theorem:
    place = logic.hole(REAL)
    pattern = Lambda(place, function(one).eq(function(place)))
    return rules.rewrite(rules.assume(one.eq(other)), pattern, rules.reflexivity(function(one)))


def _limits(scope: Scope, unknown: Term) -> tuple[Fraction | None, Fraction | None]:
    """The best rational bounds that are easy to prove."""
    values = {Fraction(0), Fraction(1), Fraction(-1)}
    for bound in bounds_on(scope, unknown):
        for end in (
            [bound] if not bound.free else [b for b in bounds_on(scope, bound) if not b.free]
        ):
            value, ball = rational(end), Sample(World(), {})(end)
            if value is not None:
                values.add(value)
            elif isinstance(ball, arb) and abs(ball) < 10**9:
                values |= {Fraction(round(float(ball) * 10**6) + side, 10**6) for side in (-1, 1)}
    low = next((v for v in sorted(values, reverse=True) if scope.side(Number(v) <= unknown)), None)
    return low, next((v for v in sorted(values) if scope.side(unknown <= v)), None)


def _leaves(goal: Term) -> list[Term]:
    parts = [
        part
        for part in arithmetic_parts(gap(goal))
        if part.free and part.operator is None and part.sort == REAL
    ]
    return [
        leaf for leaf in dict.fromkeys(parts) if not any(leaf in other.operands for other in parts)
    ]


def by_intervals(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    """Evaluate on a box, bisecting it."""
    leaves = _leaves(goal)
    if not 0 < len(leaves) <= 2 or not _curved(goal):
        return None
    shape, box, values = goal, {}, {}
    for position, leaf in enumerate(leaves):
        low, high = _limits(scope, leaf)
        if low is None or high is None:
            return None
        variable = Var(f"§box{position}")
        shape, box[variable], values[variable] = (
            logic.with_hole(shape, leaf)(variable),
            (low, high),
            leaf,
        )
    scope.budget.spend(5)
    try:
        return scope.meet(
            rules.instantiate(cite("interval subdivision", rules.intervals(shape, box)), values)
        )
    except ProofError:
        return None


def by_subdivision(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    """Cut the line into neighbourhoods of the tight points, compact pieces and tails."""
    leaves = _leaves(goal)
    if len(leaves) != 1 or not _curved(goal) or scope.memo.get("is a piece"):
        return None
    (unknown,) = leaves
    low, high = _limits(scope, unknown)
    function = logic.with_hole(gap(goal), unknown)
    special = {Fraction(0), Fraction(1), *(end for end in (low, high) if end is not None)}
    tight = [point for point in special if Sample(World(), {})(function(point) > 0) is not True]
    for radius in _RADII if tight else _RADII[:1]:
        cuts = {point + side * radius for point in tight for side in (-1, 1)}
        cuts |= {
            side * (_FAR / (2 * radius) + max(map(abs, special)))
            for side, end in ((-1, low), (1, high))
            if end is None
        }
        inside = sorted(
            cut for cut in cuts if (low is None or cut > low) and (high is None or cut < high)
        )
        if inside and (theorem := _piecewise(scope, goal, unknown, [low, *inside, high], depth)):
            return theorem
    return None


def _piecewise(
    scope: Scope, goal: Term, unknown: Term, ends: Sequence[Fraction | None], depth: int
) -> Theorem | None:
    cases: list[Theorem | None] = []
    for low, high in itertools.pairwise(ends):
        guards = [
            *([Number(low) <= unknown] if low is not None else []),
            *([unknown <= high] if high is not None else []),
        ]
        start = low if low is not None else (high or 0) - 10 * _FAR
        end = high if high is not None else start + 10 * _FAR
        among = [
            Number(start + (end - start) * Fraction(k, 8))
            for k in (1, 4, 7, 8)
            if k < 8 or high is None
        ]
        piece = (
            scope.assuming(*guards, fixing=unknown, among=among)
            if isinstance(unknown, Var)
            else scope.assuming(*guards)
        )
        piece.memo["is a piece"] = True
        theorem = by_intervals(piece, goal, depth) or piece.prove(goal, depth)
        if theorem is None:
            return None
        cases.append(logic.close(guards, theorem))
    outer = [Number(ends[0]) <= unknown] if ends[0] is not None else []
    outer += [unknown <= ends[-1]] if ends[-1] is not None else []
    return through(scope, goal, [goal], *cases, *map(scope.side, outer))


def by_substitution(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    """Take the argument of exp or ln, or the ratio of two under ln, as the new variable."""
    arguments = [
        atom.operands[0] for atom in dict.fromkeys(_curved(goal)) if atom.operator is not POWER
    ]
    logarithms = [atom.operands[0] for atom in dict.fromkeys(_curved(goal)) if atom.operator is ln]
    ratios = [logarithms[0] / logarithms[1]] if len(logarithms) == 2 else []
    y = Var(f"y§s{scope.context.level}")
    for argument in [*ratios, *arguments][:2] if by_substitution not in scope.settled else ():
        for unknown in unknowns(exp(argument)) if argument.operator is not None else ():
            solution = next(
                (root for root in roots(argument - y, unknown) if root.operator is not sqrt), None
            )
            if solution is None or not simplified(argument - unknown).free:
                continue
            inner = scope.assuming(y.eq(argument), fixing=y, among=[argument], keep_samples=True)
            inner.settled = (*scope.settled, by_substitution)
            solved = inner.side(unknown.eq(solution))
            if solved and (
                theorem := _with_logarithms_expanded(
                    inner, deep(rules.reflexivity(goal), [solved]), depth
                )
            ):
                general = rules.discharge(y.eq(argument), theorem)
                return logic.detach(
                    rules.instantiate(general, {y: argument}), rules.reflexivity(argument)
                )
    return None


def _with_logarithms_expanded(scope: Scope, same: Theorem, depth: int) -> Theorem | None:
    """The left side of `same`, by way of its right side in lowest terms."""
    for atom in dict.fromkeys(_curved(same.claim.operands[1])):
        argument = atom.operands[0]
        if atom.operator is ln and scope.side(argument > 0):
            same = deep(same, [expanded_ln(scope, argument)])
        elif atom.operator is exp and (equal := identity(scope, argument, simplified(argument))):
            same = deep(same, [logic.congruence(exp, [equal])])
    goal = same.claim.operands[1]
    simpler = simplified(goal.operands[1] - goal.operands[0])
    theorem = scope.prove(head_of(goal)(ZERO, simpler), depth)
    equal = theorem and identity(scope, goal.operands[1] - goal.operands[0], simpler)
    proved = through(scope, goal, [*goal.operands, simpler], theorem, equal)
    return proved and logic.transport(logic.symmetric(same), proved)
