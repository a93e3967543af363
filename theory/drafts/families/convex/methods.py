"""How a goal is proved from the laws of convex analysis."""

from collections.abc import Iterator, Sequence
from itertools import product

from theory.drafts.families.convex import norms
from theory.drafts.families.convex import notions as n
from theory.drafts.families.convex.averages import of_averages
from theory.drafts.families.convex.certificates import Combination
from theory.drafts.families.convex.coordinates import Coordinates, coordinates_in, is_symbol
from theory.drafts.families.convex.laws import Sight, of_functions, spaces
from theory.drafts.families.convex.optimality import of_minimisers, stationary
from theory.drafts.families.convex.slopes import at
from theory.drafts.reading.parts import all_parts
from theory.drafts.reading.shapes import COORDINATE
from theory.logic.kernel import rules
from theory.logic.kernel.rules import Theorem
from theory.logic.lemmas.sums import sum_of_one
from theory.logic.proof import logic
from theory.logic.proof.formulas import atoms
from theory.logic.proof.matching import head_of
from theory.logic.search import methods
from theory.logic.search.binders import beneath, like
from theory.logic.search.lifting import compared, needs_a_bound
from theory.logic.search.logarithms import identity
from theory.logic.search.normal import normal, value
from theory.logic.search.polynomials import ZERO, as_quotient, gap, simplified
from theory.logic.search.rearranging import arithmetic_parts, through
from theory.logic.search.saturation import Premises, described
from theory.logic.search.scope import Scope
from theory.logic.terms.core import EQ, LE, MULTIPLY, Term, Var
from theory.logic.terms.language import EXPECTATION, Abs, sqrt
from theory.logic.terms.sorts import REAL

_MOST_REPLACEMENTS = 3


def _instances(space: Coordinates, goal: Term) -> tuple[Sight, list[Theorem]]:
    """What the notions say at the goal's points, as equations and weak inequalities."""
    scope = space.scope
    if (key := (_instances, space, goal)) not in scope.memo:
        sight = Sight(space, goal)
        scope.memo[key] = sight, []
        found = [*of_averages(sight), *of_functions(sight), *of_minimisers(sight)]
        scope.budget.spend(len(found) / 10)
        if space.indices == n.LINE:
            found = [fact and _of_numbers(space, fact) for fact in found]
        scope.memo[key] = sight, _weak(scope, found)
    instances: tuple[Sight, list[Theorem]] = scope.memo[key]
    return instances


def _weak(scope: Scope, facts: Sequence[Theorem | None]) -> list[Theorem]:
    forms = (form for fact in facts if fact for form in norms.weak_forms(scope, fact))
    return list({form.claim: form for form in forms if form}.values())


def _of_numbers(space: Coordinates, fact: Theorem) -> Theorem:
    """The fact with each sum over the one coordinate as its one term."""
    for atom in filter(space.is_total, dict.fromkeys(arithmetic_parts(fact.claim))):
        if same := space.scope.meet(sum_of_one(a=0, t=atom.operands[1])):
            fact = logic.transport(logic.replacing(fact.claim, same), fact)
    return fact


def _spaces(scope: Scope, goal: Term) -> Iterator[Coordinates]:
    for indices in spaces(scope):
        if (
            scope.focus is not None
            and scope.focus.sort == REAL
            and indices(scope.focus) in scope.context.proved
        ):
            continue  # The goal is about one coordinate.
        space = coordinates_in(scope, indices)
        if indices == n.LINE or any(map(space.varies, atoms(value(space.meaning(gap(goal)))))):
            yield space


def by_combining(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    """The goal as a weighted sum of what the notions say, and of squares."""
    for space in _spaces(scope, goal):
        sight, facts = _instances(space, goal)
        if space.indices == n.LINE:
            found = _by_arithmetic(scope, goal, facts) if facts else None
        else:
            found = _past_means(sight, goal, [*facts, *_weak(scope, sight.comparisons)])
        if found:
            return found
    return None


def _past_means(sight: Sight, goal: Term, facts: Sequence[Theorem]) -> Theorem | None:
    """With each mean of an inner product as a sum, over the coordinates, of means."""

    def restated(claim: Term) -> Theorem:
        has_means = any(atom.operator is EXPECTATION for atom in atoms(claim))
        return normal(sight.scope, claim) if has_means else rules.reflexivity(claim)

    same = restated(goal)
    found = _combined(sight, value(same), [logic.transport(restated(f.claim), f) for f in facts])
    return found and logic.transport(logic.symmetric(same), found)


def _by_arithmetic(scope: Scope, goal: Term, facts: Sequence[Theorem]) -> Theorem | None:
    plain = Premises(scope, goal).add(facts).about_each(*scope.search.signs, wide=False)
    return plain.close() or described(scope, goal, *facts).close()


def _combined(sight: Sight, goal: Term, facts: Sequence[Theorem]) -> Theorem | None:
    space = sight.space
    scope = sight.scope
    low, high = goal.operands
    if goal.operator is EQ and (same := space.vanishes(high - low)):
        return through(scope, goal, goal.operands, same)
    if goal.operator is EQ or low.operator is Abs:
        inner = low.operands[0] if goal.operator is not EQ else low
        halves = (
            [low <= high, high <= low] if goal.operator is EQ else [inner <= high, -inner <= high]
        )
        first = _combined(sight, halves[0], facts)
        second = first and _combined(sight, halves[1], facts)
        return through(scope, goal, [inner, high], first, second)
    claims = [goal, *(fact.claim for fact in facts)]
    further = [*norms.of_lengths(space, claims), *norms.of_general_norms(sight, claims)]
    further += [norms.squared(space, fact) for fact in facts]
    further += _paired(sight)
    combination = Combination(space, goal, [*facts, *_weak(scope, further)])
    found = combination.by_weights() or _by_squares(sight, goal, facts)
    has_norms = any(a.operator is sqrt for c in claims for a in atoms(c)) or sight.about(n.Norm)
    return found or (combination.by_arithmetic() if has_norms else None)


def _paired(sight: Sight) -> Iterator[Theorem | None]:
    """Each equation of vectors that optimality gives, against each vector in the goal."""
    space = sight.space
    for level in _stationary(sight):
        flats = [space.flat(side) for side in (*sight.goal.operands, level.claim.operands[0])]
        for atom in dict.fromkeys(a for flat in flats for a in atoms(flat) if space.k in a.free):
            yield space.summed(logic.congruence(MULTIPLY, [level, rules.reflexivity(atom)]))


def _stationary(sight: Sight) -> list[Theorem]:
    if (
        key := (_stationary, *(least.claim for least in sight.about(n.Minimises)))
    ) not in sight.scope.memo:
        sight.scope.memo[key] = list(stationary(sight))
    return list(sight.scope.memo[key])


def _by_squares(sight: Sight, goal: Term, facts: Sequence[Theorem]) -> Theorem | None:
    """‖x‖ ≤ c from ‖x‖² ≤ c²."""
    scope = sight.scope
    low, high = goal.operands
    if goal.operator is not LE or low.operator is not sqrt:
        return None
    signed = scope.side(high >= 0)
    square = signed and _combined(sight, low.operands[0] <= high**2, facts)
    root = square and scope.meet(norms.square_root(a=low.operands[0]))
    return through(scope, goal, [low, low.operands[0], high], signed, square, root)


def by_stationarity(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    """An equation of vectors, from a gradient that is 0 at a minimum."""
    for indices in spaces(scope) if COORDINATE in goal.free else ():
        space = coordinates_in(scope, indices)
        levels = [logic.close([space.k, *space.guards], t) for t in _stationary(Sight(space, goal))]
        facts = [scope.meet(at(level, COORDINATE)) for level in levels]
        if facts and (found := _by_arithmetic(scope, goal, list(filter(None, facts)))):
            return found
    return None


def by_replacing(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    """Replace the value of a function by a bound on it, and prove the rest in any way."""
    if goal.operator is EQ or scope.settled.count(by_replacing) == _MOST_REPLACEMENTS:
        return None
    for space in _spaces(scope, goal):
        for fact, weight, rest in _replacements(space, gap(goal), goal):
            further = scope.knowing(settled=by_replacing)
            if (
                (signed := scope.side(weight >= 0))
                and scope.plausible(rest >= 0)
                and (found := further.prove(rest >= 0, depth - 1))
            ):
                low, high = fact.claim.operands
                same = identity(scope, gap(goal), rest + weight * (high - low))
                hidden = [*goal.operands, low, high, rest, weight]
                return through(scope, goal, hidden, fact, signed, found, same)
    return None


def by_replacing_within(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    """The same for a value under a mean, where the bound holds only for each outcome."""
    if goal.operator is EQ or by_replacing_within in scope.settled:
        return None
    means = [atom for atom in atoms(goal) if atom.operator is EXPECTATION]
    for mean, indices in product(means, spaces(scope)):
        inside, outcome, _ = beneath(scope, mean)
        sign = -1 if needs_a_bound(goal, mean) else 1
        body = mean.operands[1](outcome)
        space = coordinates_in(inside, indices)
        for fact, _, rest in _replacements(space, sign * body, goal):
            bound = simplified(sign * rest)
            weaker = logic.with_hole(goal, mean)(like(mean, outcome, bound))
            if _is_taken_at(outcome, bound, space):
                continue
            small, large = [mean, like(mean, outcome, bound)][::-sign]
            knowing = scope.knowing(rules.generalize(outcome, fact), settled=by_replacing_within)
            found = scope.plausible(weaker) and scope.knowing(settled=by_replacing_within).prove(
                weaker, depth
            )
            if found and (ordered := compared(knowing, small, large, 0)):
                return _by_arithmetic(scope, goal, [found, ordered])
    return None


def _is_taken_at(outcome: Var, term: Term, space: Coordinates) -> bool:
    """Whether some function, or gradient, is taken in the term at a random point."""
    calls = (part for part, _ in all_parts(term) if is_symbol(part))
    points = (point for call in calls for point in call.operands if point.sort == n.VECTOR)
    return any(outcome in point.free for point in (*points, *_values_in(space, term)))


def _values_in(space: Coordinates, term: Term) -> list[Term]:
    """The values of unknown functions that the term depends on."""
    form = as_quotient(term)
    present = {base for monomial in form.monomials for base, _ in monomial.powers} if form else ()
    taken = [atom for atom in atoms(term) if atom in present and is_symbol(atom)]
    if space.indices == n.LINE:
        return [
            a for a in taken if isinstance(h := head_of(a), Var) and len(a.operands) > h.subscripts
        ]
    return list(filter(space.varies, taken))


def _replacements(
    space: Coordinates, term: Term, goal: Term
) -> Iterator[tuple[Theorem, Term, Term]]:
    """Each fact that cancels values in the term and brings in none that the goal lacks.

    With it come its weight, and the smaller term that is left.
    """
    wanted = _values_in(space, term)
    shown = {*wanted, *_values_in(space, gap(goal))}
    seen = goal if term == gap(goal) else term + gap(goal) >= 0
    for fact in _instances(space, seen)[1] if wanted else ():
        theirs = _values_in(space, gap(fact.claim))
        cancelled = [taken for taken in theirs if taken in wanted]
        if not cancelled or not set(theirs) <= shown:
            continue
        weight = simplified(_slope(term, cancelled[0]) / _slope(gap(fact.claim), cancelled[0]))
        rest = simplified(term - weight * gap(fact.claim))
        if set(cancelled).isdisjoint(atoms(rest)) and space.scope.side(weight >= 0):
            yield fact, weight, rest


def _slope(term: Term, atom: Term) -> Term:
    form = as_quotient(term)
    by_degree = form and form.coefficients(atom)
    return by_degree.get(1, ZERO) / form.below if form and by_degree else ZERO


SEARCH = methods.Family(
    methods=(
        methods.Method(by_stationarity, is_final=True),
        methods.Method(by_combining, is_final=True),
        methods.Method(by_replacing, depth=1),
        methods.Method(by_replacing_within, depth=1),
    )
)
