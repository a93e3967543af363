"""What independence and equal laws say of an expectation."""

from itertools import permutations

from theory.kernel.rules import Theorem, cite
from theory.lemmas import moments
from theory.lemmas.bounded import size_bound
from theory.proof import logic
from theory.proof.context import DEPTH
from theory.proof.formulas import conjuncts, factors
from theory.proof.hints import NO_HINTS
from theory.proof.matching import head_of, match
from theory.proof.rule import Rule
from theory.search.binders import beneath, pointwise_equal
from theory.search.logarithms import exponent_parts
from theory.search.polynomials import product
from theory.search.scalar_facts import Facts
from theory.search.scope import Scope
from theory.terms import language as L
from theory.terms.core import EQ, MULTIPLY, Lambda, Term, Var
from theory.terms.language import SUM, Range


def by_independence(scope: Scope, atom: Term, outcome: Var) -> Facts:
    mu, body = atom.operands[0], atom.operands[1](outcome)
    leaves = list(dict.fromkeys(_random_leaves(body, outcome)))
    for one in leaves[:1] if len(leaves) == 1 else ():
        for fact in list(scope.context.rules):
            if fact.conclusion.operator is EQ and (test := _test_variable(fact)) is not None:
                yield from _by_equal_laws(scope, atom, fact, test, logic.with_hole(body, one))
    if len(leaves) != 2:
        return
    for one, other in permutations(leaves):
        pair = L.Independent(mu, Range(1, 2), L.lambdas([outcome, Var("i")], L.If(Var("i").eq(1), one, other)))
        known = scope.context.proved.get(pair) or next(
            filter(None, (scope.context.apply(rule, pair) for rule in scope.context.rules)), None
        )
        for split in _as_two_factors(scope, atom, outcome, one, other) if known else ():
            u, v = (
                logic.with_hole(factor, leaf)
                for factor, leaf in zip(
                    split.claim.operands[1].operands[1](outcome).operands, (one, other), strict=True
                )
            )
            rule = moments.independent_product(mu=mu, f=Lambda(outcome, one), g=Lambda(outcome, other), u=u, v=v)
            if known and (factorised := scope.meet(cite("independence", rule), -1, known)):
                yield logic.replace_right(split, factorised)
                return


def _random_leaves(term: Term, outcome: Var) -> list[Term]:
    if outcome not in term.free:
        return []
    if outcome in term.operands or any(operand.sort.is_function for operand in term.operands):
        return [term]
    return [leaf for operand in term.operands for leaf in _random_leaves(operand, outcome)]


def _as_two_factors(scope: Scope, atom: Term, outcome: Var, one: Term, other: Term) -> list[Theorem]:
    """⊢ E[body] = E[u(X) v(Y)]."""
    body = atom.operands[1](outcome)
    parts: list[Term] = []
    for factor in factors(body):
        if factor.operator is L.exp:
            parts += [L.exp(scale * base) for scale, base in exponent_parts(factor.operands[0])]
        elif factor.operator is L.indicator:
            parts += map(L.indicator, conjuncts(factor.operands[0]))
        else:
            parts.append(factor)
    mine = [part for part in parts if one in _random_leaves(part, outcome)]
    if any(other in _random_leaves(part, outcome) for part in mine):
        return []
    target = head_of(atom)(
        atom.operands[0], Lambda(outcome, product(mine) * product([p for p in parts if p not in mine]))
    )
    return list(filter(None, [pointwise_equal(scope, atom, target, 0)]))


def _test_variable(rule: Rule) -> Var | None:
    return next((variable for variable in rule.variables if variable.sort.is_function), None)


def _by_equal_laws(scope: Scope, atom: Term, rule: Rule, test: Var, function: Term) -> Facts:
    for side in rule.conclusion.operands:
        values = match(side, atom, rule.variables, {test: function})
        if values and (theorem := scope.context.fire(rule, values, NO_HINTS, DEPTH)):
            yield cite("identical distributions", theorem)


def of_a_squared_sum(scope: Scope, atom: Term, outcome: Var) -> Theorem | None:
    """E[(Σ Yᵢ)²] has no cross terms but products of means, if the Yᵢ are independent in pairs."""
    body = atom.operands[1](outcome)
    total = body.operands[0] if body.operator is MULTIPLY and body.operands[0] == body.operands[1] else body
    if (
        total.operator is not SUM
        or total == body
        or not any(r.conclusion.operator is L.Independent for r in scope.context.rules)
    ):
        return None
    inside, index, guards = beneath(scope, total)
    point = Var("§point", outcome.sort)
    terms = L.lambdas([index, point], Lambda(outcome, total)(point).operands[1](index))
    size = size_bound(inside.context, terms(index, point), frozenset([point]))
    rule = size and moments.square_of_uncorrelated(
        mu=atom.operands[0], I=total.operands[0], Y=terms, s=Lambda(index, size.claim.operands[1])
    )
    uncorrelated = rule and scope.prove(rule.claim.operands[0], 0)
    if size is None or rule is None or uncorrelated is None:
        return None
    return scope.meet(cite("independence", rule), -1, uncorrelated, logic.close([index, *guards, point], size))
