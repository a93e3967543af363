"""The search itself: which methods are tried on a goal, in what order, and how deep."""

from collections.abc import Iterator

from theory.errors import ProofError
from theory.logic.kernel import rules
from theory.logic.kernel.arithmetic import is_atom
from theory.logic.kernel.rules import Theorem, cite
from theory.logic.proof import logic
from theory.logic.proof.formulas import atoms, oriented
from theory.logic.proof.rule import reorient
from theory.logic.search import (
    calculus,
    classical,
    conditioning,
    events,
    extrema,
    induction,
    lifting,
    norms,
    operator_facts,
    potentials,
    rearranging,
    restating,
    saturation,
    scalar_facts,
)
from theory.logic.search.methods import Family, Method, Search, Strategy
from theory.logic.search.rearranging import through
from theory.logic.search.scope import Exhausted, Scope
from theory.logic.terms.core import AND, EQ, IMPLIES, LE, LT, NOT, OR, Term, Var
from theory.logic.terms.language import FORALL
from theory.logic.terms.sorts import REAL

DEEPEST = 4

# The search draws on these. A family in a folder of its own joins by one entry here.
FAMILIES = (
    Family(
        signs=(scalar_facts.signs,),
        definitions=(scalar_facts.definitions,),
        relations=(scalar_facts.relations,),
    ),
    Family(
        signs=(operator_facts.signs,),
        definitions=(operator_facts.definitions,),
        relations=(operator_facts.relations,),
    ),
)

_BY_SIGNS = Method(saturation.by_signs, depth=-1, is_final=True)
_BY_LAWS = Method(saturation.by_laws, is_final=True)
_METHODS = (
    Method(restating.by_normal_identity, is_final=True),
    Method(norms.by_norms, is_final=True),
    Method(norms.by_best_direction),
    Method(norms.by_averaged_norms),
    Method(restating.by_factorising),
    Method(events.by_union_bound),
    Method(extrema.by_soft_maximum),
    Method(lifting.by_terms),
    Method(rearranging.by_the_changed_part),
    Method(classical.by_jensen, is_final=True),
    Method(induction.by_telescoping),
    Method(lifting.by_factors),
    Method(rearranging.by_exponentiating),
    _BY_LAWS,
    Method(saturation.by_tangents, is_final=True),
    Method(potentials.by_linearising_ln),
    Method(extrema.by_least_bound),
    Method(extrema.by_both_bounds),
    Method(extrema.by_maximiser),
    Method(lifting.by_one_total),
    Method(classical.by_one_mean),
    Method(events.by_markov, is_final=True),
    Method(conditioning.by_conditioning, depth=1),
    Method(lifting.by_assumed_bound, depth=1),
    Method(classical.by_comparisons, depth=1),
    Method(restating.by_normal_form, depth=1),
    Method(rearranging.by_congruence),
    Method(rearranging.by_undoing_ln),
    Method(rearranging.by_logarithms),
    Method(rearranging.by_factoring),
    Method(saturation.by_convexity, depth=1, is_final=True),
    Method(calculus.by_intervals, depth=1, is_final=True),
    Method(rearranging.by_pieces, depth=1),
    Method(rearranging.by_zero_cases, depth=1),
    Method(extrema.by_best_point, depth=1),
    Method(extrema.by_any_member, depth=1),
    Method(rearranging.by_isolating, depth=1),
    Method(calculus.by_derivative, depth=1),
    Method(induction.by_induction, depth=1),
    Method(calculus.by_substitution, depth=1),
    Method(calculus.by_subdivision, depth=2),
)
_FOR_HIGH_POWERS = (
    rearranging.by_logarithms,
    rearranging.by_high_powers,
    rearranging.by_congruence,
    rearranging.by_zero_cases,
)


def deepening(scope: Scope, goal: Term) -> Theorem | None:
    """Short proofs first, until the budget is spent."""
    scope.context.library = scope.budget.meter + scope.context.library
    try:
        return next(filter(None, (scope.prove(goal, depth) for depth in range(DEEPEST + 1))), None)
    except Exhausted:
        return None


def _prove(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    known = scope.context.proved
    plain = oriented(goal)
    if plain not in known and scope.memo.get(plain, -2) < depth:
        # Set before the attempt, so that no proof goes round in a circle.
        scope.memo[plain] = depth
        scope.budget.spend(0.1)
        if theorem := _attempt(scope, plain, depth):
            known[plain] = theorem
    if plain in known and goal not in known:
        known[goal] = reorient(known[plain], goal)
    return known.get(goal)


search = Search(_prove, FAMILIES)


def _attempt(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    operator = goal.operator
    if goal in scope.context.facts:
        return scope.context.facts[goal]
    if operator is FORALL or operator is IMPLIES or operator is AND:
        return _introduce(scope, goal, depth)
    if is_atom(goal):
        attempts = (method(scope, goal, depth) for method in scope.search.predicates)
        return next(filter(None, attempts), None) or scope.context.prove(goal)
    if not goal.free and atoms(goal):
        try:
            return cite("exact or interval evaluation", rules.intervals(goal))
        except ProofError:
            pass
    if not scope.plausible(goal):
        return None
    if operator not in (EQ, LE, LT) or goal.operands[0].sort != REAL:
        return _other_formula(scope, goal, depth)
    attempts = (strategy(scope, goal, depth) for strategy in _strategies(scope, goal, depth))
    return next(filter(None, attempts), None)


def _strategies(scope: Scope, goal: Term, depth: int) -> Iterator[Strategy]:
    """What to try on a comparison of real numbers, in order."""
    yield rearranging.by_identity
    if depth >= 0 and rearranging.has_high_powers(scope, goal):
        yield from _FOR_HIGH_POWERS
    yield _BY_SIGNS
    yield from scope.search.methods
    yield from _METHODS
    if goal.operator is EQ and depth >= 0:
        yield rearranging.by_antisymmetry


def _introduce(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    if goal.operator is AND:
        left = scope.prove(goal.operands[0], depth)
        right = left and scope.prove(goal.operands[1], depth)
        return left and right and logic.both(left, right)
    givens: list[Term] = []
    if goal.operator is FORALL:
        variable = Var(f"i§s{scope.context.level}", goal.operands[0].sort.parts[0])
        givens = [variable]
        goal = goal.operands[0](variable)
    guards = list(goal.operands[:1]) if goal.operator is IMPLIES else []
    inside = scope.assuming(*guards, fixing=variable if givens else None)
    theorem = inside.prove(goal.operands[1] if guards else goal, depth)
    return theorem and logic.close([*givens, *guards], theorem)


def _other_formula(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    if theorem := _BY_SIGNS(scope, goal, depth) or _BY_LAWS(scope, goal, depth):
        return theorem
    if (
        goal.operator is NOT
        and goal.operands[0].operator is EQ
        and goal.operands[0].operands[0].sort == REAL
    ):
        left, right = goal.operands[0].operands
        options = [left < right, right < left]
    else:
        options = list(goal.operands) if goal.operator is OR else []
    found = next(filter(None, (scope.prove(option, depth) for option in options)), None)
    return found and through(
        scope, goal, [found.claim] if goal.operator is OR else found.claim.operands, found
    )
