"""The search itself: which methods are tried on a goal, in what order, and how deep."""

from collections.abc import Sequence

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
    rearranging,
    restating,
    saturation,
)
from theory.logic.search.rearranging import through
from theory.logic.search.scope import Exhausted, Method, Scope
from theory.logic.terms.core import AND, EQ, IMPLIES, LE, LT, NOT, OR, Term, Var
from theory.logic.terms.language import FORALL
from theory.logic.terms.sorts import REAL

DEEPEST = 4

# Each method with the least depth at which it is tried. One that makes a subgoal no smaller lowers the depth for it.
_METHODS: Sequence[tuple[int, Method]] = (
    (0, restating.by_normal_identity),
    (0, norms.by_norms),
    (0, norms.by_best_direction),
    (0, norms.by_averaged_norms),
    (0, restating.by_factorising),
    (0, events.by_union_bound),
    (0, extrema.by_soft_maximum),
    (0, lifting.by_terms),
    (0, induction.by_telescoping),
    (0, lifting.by_factors),
    (0, rearranging.by_exponentiating),
    (0, saturation.by_laws),
    (0, saturation.by_tangents),
    (0, extrema.by_least_bound),
    (0, extrema.by_both_bounds),
    (0, extrema.by_maximiser),
    (0, lifting.by_one_total),
    (0, classical.by_one_mean),
    (0, events.by_markov),
    (1, conditioning.by_conditioning),
    (1, lifting.by_assumed_bound),
    (1, classical.by_comparisons),
    (1, restating.by_normal_form),
    (0, rearranging.by_congruence),
    (0, rearranging.by_undoing_ln),
    (0, rearranging.by_logarithms),
    (0, rearranging.by_factoring),
    (1, saturation.by_convexity),
    (1, calculus.by_intervals),
    (1, rearranging.by_pieces),
    (1, rearranging.by_zero_cases),
    (1, extrema.by_best_point),
    (1, extrema.by_any_member),
    (1, rearranging.by_isolating),
    (1, calculus.by_derivative),
    (1, induction.by_induction),
    (1, calculus.by_substitution),
    (2, calculus.by_subdivision),
)
_FOR_HIGH_POWERS = (
    rearranging.by_logarithms,
    rearranging.by_high_powers,
    rearranging.by_congruence,
    rearranging.by_zero_cases,
)
_FINAL = (calculus.by_intervals, restating.by_normal_identity, norms.by_norms, events.by_markov)


def deepening(scope: Scope, goal: Term) -> Theorem | None:
    """Short proofs first, until the budget is spent."""
    scope.context.library = scope.budget.meter + scope.context.library
    try:
        return next(filter(None, (scope.prove(goal, depth) for depth in range(DEEPEST + 1))), None)
    except Exhausted:
        return None


def search(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    known, plain = scope.context.proved, oriented(goal)
    if plain not in known and scope.memo.get(plain, -2) < depth:
        scope.memo[plain] = (
            depth  # Also while it is being tried, so that no proof goes round in a circle.
        )
        scope.budget.spend(0.1)
        if theorem := _attempt(scope, plain, depth):
            known[plain] = theorem
    if plain in known and goal not in known:
        known[goal] = reorient(known[plain], goal)
    return known.get(goal)


def _attempt(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    operator, operands = goal.operator, goal.operands
    if goal in scope.context.facts:
        return scope.context.facts[goal]
    if operator is FORALL or operator is IMPLIES or operator is AND:
        return _introduce(scope, goal, depth)
    if is_atom(goal):
        return scope.context.prove(goal)
    if not goal.free and atoms(goal):
        try:
            return cite("exact or interval evaluation", rules.intervals(goal))
        except ProofError:
            pass
    if not scope.plausible(goal):
        return None
    if operator not in (EQ, LE, LT) or operands[0].sort != REAL:
        return _other_formula(scope, goal, depth)
    if theorem := rearranging.by_identity(scope, goal, depth):
        return theorem
    if depth >= 0 and rearranging.has_high_powers(scope, goal):
        if theorem := next(
            filter(None, (method(scope, goal, depth) for method in _FOR_HIGH_POWERS)), None
        ):
            return theorem
    if theorem := _once(scope, saturation.by_signs, goal, depth):
        return theorem
    for least, method in _METHODS:
        if depth >= least and (theorem := _once(scope, method, goal, depth)):
            return theorem
    return (
        rearranging.by_antisymmetry(scope, goal, depth) if operator is EQ and depth >= 0 else None
    )


def _once(scope: Scope, method: Method, goal: Term, depth: int) -> Theorem | None:
    """A method that makes no subgoals would only fail again at a greater depth."""
    if method.__module__ == saturation.__name__ or method in _FINAL:
        if (method, goal) in scope.memo:
            return None
        scope.memo[method, goal] = True
    try:
        return method(scope, goal, depth)
    except ProofError:  # The kernel refused what the method proposed; another may do better.
        return None


def _introduce(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    if goal.operator is AND:
        left = scope.prove(goal.operands[0], depth)
        right = left and scope.prove(goal.operands[1], depth)
        return left and right and logic.both(left, right)
    givens: list[Term] = []
    if goal.operator is FORALL:
        variable = Var(f"i§s{scope.context.level}", goal.operands[0].sort.parts[0])
        givens, goal = [variable], goal.operands[0](variable)
    guards = list(goal.operands[:1]) if goal.operator is IMPLIES else []
    inside = scope.assuming(*guards, fixing=variable if givens else None)
    theorem = inside.prove(goal.operands[1] if guards else goal, depth)
    return theorem and logic.close([*givens, *guards], theorem)


def _other_formula(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    if theorem := _once(scope, saturation.by_signs, goal, depth) or (
        depth >= 0 and _once(scope, saturation.by_laws, goal, depth)
    ):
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
