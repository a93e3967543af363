"""The tower rule, which the search is given as E[E[f | G]] = E[f] for every bounded f."""

from collections.abc import Iterator

from theory.logic.kernel import rules
from theory.logic.kernel.rules import Theorem, cite
from theory.logic.proof import logic
from theory.logic.proof.context import DEPTH
from theory.logic.proof.hints import NO_HINTS
from theory.logic.proof.matching import head_of, match
from theory.logic.proof.rule import Rule
from theory.logic.search.logarithms import deep
from theory.logic.search.rearranging import arithmetic_parts
from theory.logic.search.scope import Scope
from theory.logic.terms.core import EQ, Term, Var, contract
from theory.logic.terms.language import EXPECTATION

_TOWER = "the tower rule"


def _towers(scope: Scope) -> Iterator[tuple[Rule, Var]]:
    for rule in scope.context.rules:
        if (
            rule.conclusion.operator is EQ
            and (mean := rule.conclusion.operands[1]).operator is EXPECTATION
        ):
            if (
                isinstance(function := contract(mean.operands[1]), Var)
                and function in rule.variables
            ):
                yield rule, function


def tower(scope: Scope, atom: Term) -> Theorem | None:
    """⊢ E[E[f | G]] = E[f]."""
    for rule, _ in _towers(scope):
        values = match(rule.conclusion.operands[0], atom, rule.variables)
        if values and (theorem := scope.context.fire(rule, values, NO_HINTS, DEPTH)):
            return cite(_TOWER, theorem)
    return None


def by_conditioning(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    """Write each plain mean as the mean of a conditional one, and go on under the condition."""
    for rule, function in _towers(scope) if by_conditioning not in scope.settled else ():
        nested, plain = rule.conclusion.operands
        law = head_of(nested.operands[1](Var("§any", function.sort.parts[0])).operands[0])
        parts = dict.fromkeys(arithmetic_parts(goal))
        means = [
            p
            for p in parts
            if p.operator is EXPECTATION
            and p.operands[0] == plain.operands[0]
            and law not in p.free
        ]
        indices = {
            v: point
            for v in rule.variables - {function}
            for point in scope.points
            if point.sort == v.sort
        }
        steps = [
            scope.context.fire(rule, indices | {function: mean.operands[1]}, NO_HINTS, DEPTH)
            for mean in means
        ]
        same = deep(
            rules.reflexivity(goal), [cite(_TOWER, logic.symmetric(step)) for step in steps if step]
        )
        if any(steps) and (
            theorem := scope.knowing(settled=by_conditioning).prove(same.claim.operands[1], depth)
        ):
            return logic.transport(logic.symmetric(same), theorem)
    return None
