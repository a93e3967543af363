"""Methods that put a goal into normal form, or restate its means by independence."""

from collections.abc import Iterator

from theory.logic.kernel import rules
from theory.logic.kernel.rules import Theorem
from theory.logic.proof import logic
from theory.logic.proof.matching import bound_variable
from theory.logic.search import independence
from theory.logic.search.binders import OPERATORS
from theory.logic.search.normal import equal, factorised, normal, value
from theory.logic.search.operator_facts import LINEARITY
from theory.logic.search.rearranging import arithmetic_parts, through
from theory.logic.search.scope import Scope
from theory.logic.terms import language as L
from theory.logic.terms.core import LT, Term
from theory.logic.terms.language import EXPECTATION
from theory.logic.terms.sorts import REAL


def _has_operators(scope: Scope, claim: Term) -> bool:
    parts = (part for part in arithmetic_parts(claim) if part.operator in OPERATORS)
    return any(scope.focus is None or scope.focus in part.free for part in parts)


def by_normal_identity(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    left, right = goal.operands
    if (
        goal.operator is LT
        or not _has_operators(scope, goal)
        or not scope.plausible(left.eq(right))
    ):
        return None
    same = equal(scope, left, right)
    return same if same is None or same.claim == goal else through(scope, goal, goal.operands, same)


def _normal_facts(scope: Scope) -> Iterator[Theorem]:
    """What is assumed of operators, in normal form."""
    for claim, fact in list(scope.context.facts.items()):
        if _compares_operators(claim) and value(same := normal(scope, claim)) != claim:
            yield logic.transport(same, fact)
    for rule in list(scope.context.rules):
        is_indexed = rule.variables and not any(
            variable.sort.is_function for variable in rule.variables
        )
        if is_indexed and _compares_operators(rule.conclusion):
            same = normal(scope.assuming(*rule.premises, keep_samples=True), rule.conclusion)
            if value(same) != rule.conclusion:
                fact = logic.detach(rule.theorem, *map(rules.assume, rule.premises))
                yield logic.close(
                    [*sorted(rule.variables, key=repr), *rule.premises], logic.transport(same, fact)
                )


def _compares_operators(claim: Term) -> bool:
    is_relation = len(claim.operands) == 2 and claim.operands[0].sort == REAL
    return is_relation and any(part.operator in OPERATORS for part in arithmetic_parts(claim))


def _outermost(claim: Term) -> set[Term]:
    return {part.operands[0] for part in arithmetic_parts(claim) if part.operator in OPERATORS}


def by_normal_form(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    """Start again with goal and assumptions in normal form, if that took more than linearity."""
    if by_normal_form in scope.settled or not _has_operators(scope, goal):
        return None
    if by_normal_form not in scope.memo:
        scope.memo[by_normal_form] = list(_normal_facts(scope))
    same, facts = normal(scope, goal), scope.memo[by_normal_form]
    is_general = any(fact.claim.operator is L.FORALL for fact in facts)
    is_nested_anew = _outermost(goal) != _outermost(value(same))
    if not (is_general or is_nested_anew) and all(
        theorem.lemmas <= {"", *LINEARITY.values()} for theorem in (same, *facts)
    ):
        return None
    if (key := (by_normal_form, "scope")) not in scope.memo:
        scope.memo[key] = scope.knowing(*facts, settled=by_normal_form)
    theorem = scope.memo[key].prove(value(same), depth - 1)
    return theorem and logic.transport(logic.symmetric(same), theorem)


def _is_probability(part: Term) -> bool:
    if part.operator is not EXPECTATION:
        return False
    function = part.operands[1]
    return function(bound_variable(function, "§event")).operator is L.indicator


def by_factorising(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    """Under independence, trade the mean of a product for a product of means, or the reverse."""
    if by_factorising in scope.settled or not independence.is_assumed(scope):
        return None
    parts = dict.fromkeys(arithmetic_parts(goal))
    # Chernoff's bound holds a moment of the whole sum, which must stay as it is.
    if any(map(_is_probability, parts)) and all(p.operator is not L.PRODUCT for p in parts):
        return None
    for atom in parts:
        same = (
            factorised(scope, atom)
            if atom.operator is EXPECTATION
            else independence.as_one_mean(scope, atom)
        )
        if same and (
            theorem := scope.knowing(settled=by_factorising).rewriting(goal, same, depth + 1)
        ):
            return theorem
    return None
