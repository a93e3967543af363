"""What independence, equal laws and assumed moments say of an expectation."""

from itertools import permutations

from theory.logic.kernel import rules
from theory.logic.kernel.rules import Theorem, cite
from theory.logic.lemmas import moments, products
from theory.logic.lemmas.bounded import size_bound
from theory.logic.lemmas.probability import marginal
from theory.logic.proof import logic
from theory.logic.proof.context import DEPTH
from theory.logic.proof.formulas import conjuncts, factors
from theory.logic.proof.hints import NO_HINTS
from theory.logic.proof.matching import head_of, match
from theory.logic.proof.rule import Rule
from theory.logic.search.binders import beneath, congruent, like, pointwise_equal
from theory.logic.search.logarithms import exponent_parts
from theory.logic.search.polynomials import ONE, product, roots
from theory.logic.search.scalar_facts import Facts
from theory.logic.search.scope import Scope
from theory.logic.terms import language as L
from theory.logic.terms.core import EQ, MULTIPLY, Lambda, Term, Var, substitute, subterms
from theory.logic.terms.language import SUM, Range
from theory.logic.terms.sorts import REAL
from theory.logic.terms.sorts import function as function_of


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
        pair = L.Independent(
            mu, Range(1, 2), L.lambdas([outcome, Var("i")], L.If(Var("i").eq(1), one, other))
        )
        known = _assumed(scope, pair)
        for split in _as_two_factors(scope, atom, outcome, one, other) if known else ():
            u, v = (
                logic.with_hole(factor, leaf)
                for factor, leaf in zip(
                    split.claim.operands[1].operands[1](outcome).operands, (one, other), strict=True
                )
            )
            rule = moments.independent_product(
                mu=mu, f=Lambda(outcome, one), g=Lambda(outcome, other), u=u, v=v
            )
            if known and (factorised := scope.meet(cite("independence", rule), -1, known)):
                yield logic.replace_right(split, factorised)
                return


def _assumed(scope: Scope, claim: Term) -> Theorem | None:
    instances = (scope.context.apply(rule, claim) for rule in scope.context.rules)
    return scope.context.facts.get(claim) or next(filter(None, instances), None)


def is_assumed(scope: Scope) -> bool:
    """Whether any family is known to be independent."""
    return any(rule.conclusion.operator is L.Independent for rule in scope.context.rules)


def of_a_product(scope: Scope, atom: Term) -> Theorem | None:
    """⊢ E Π gᵢ(Xᵢ) = Π E gᵢ(Xᵢ)."""
    inside, outcome, _ = beneath(scope, atom)
    whole = atom.operands[1](outcome)
    if whole.operator is not L.PRODUCT:
        return None
    _, index, _ = beneath(inside, whole)
    factor = whole.operands[1](index)
    leaves = list(dict.fromkeys(_random_leaves(factor, outcome)))
    family = [
        L.Independent(atom.operands[0], whole.operands[0], L.lambdas([outcome, index], leaf))
        for leaf in leaves
    ]
    known = _assumed(scope, family[0]) if len(family) == 1 else None
    if known is None:
        return None
    tests = Lambda(index, logic.with_hole(factor, leaves[0]))
    return scope.meet(cite("independence", rules.specialize(logic.unfolded(known), tests)))


def as_one_mean(scope: Scope, atom: Term) -> Theorem | None:
    """⊢ Π E gᵢ(Xᵢ) = E Π gᵢ(Xᵢ), with a product of exponentials as exp of a sum."""
    index = Var("§index")
    mean = (
        atom.operands[1](index)
        if atom.operator is L.PRODUCT and atom.operands[0].sort.parts[0] == REAL
        else atom
    )
    if mean == atom or mean.operator is not L.EXPECTATION or index in mean.operands[0].free:
        return None
    inside, outcome, _ = beneath(scope, mean)
    factor = mean.operands[1](outcome)
    joint = like(mean, outcome, like(atom, index, factor))
    same = of_a_product(scope, joint)
    if same is None or factor.operator is not L.exp:
        return same and logic.symmetric(same)
    split = inside.meet(
        products.exp_of_finite_sum(A=atom.operands[0], f=Lambda(index, factor.operands[0]))
    )
    joined = split and congruent(scope, joint, outcome, logic.symmetric(split))
    return joined and logic.replace_right(logic.symmetric(same), joined)


def as_the_first(scope: Scope, atom: Term) -> Theorem | None:
    """⊢ E g(Xᵢ) = E g(X₁), for identically distributed variables."""
    outcome = Var("§m", atom.operands[1].sort.parts[0])
    body = atom.operands[1](outcome)
    leaves = list(dict.fromkeys(_random_leaves(body, outcome)))
    if len(leaves) != 1 or leaves[0].operator is not None or len(leaves[0].operands) != 2:
        return None
    (leaf,), index = leaves, leaves[0].operands[0]
    if index.sort != REAL or index == ONE:
        return None
    function = logic.with_hole(body, leaf)
    mean = Lambda(at := Var("§index"), like(atom, outcome, function(head_of(leaf)(at, outcome))))
    elsewhere = scope.assuming(index.ne(1))
    for rule in scope.context.rules:
        if rule.conclusion.operator is EQ and (test := _test_variable(rule)) is not None:
            values = match(rule.conclusion, atom.eq(mean(1)), rule.variables, {test: function})
            if values and (theorem := elsewhere.context.fire(rule, values, NO_HINTS, DEPTH)):
                first = logic.congruence(mean, [rules.assume(index.eq(1))])
                cases = rules.discharge(index.eq(1), first), rules.discharge(index.ne(1), theorem)
                return cite("identical distributions", logic.by_cases(*cases))
    return None


def as_its_family(scope: Scope, atom: Term) -> Theorem | None:
    """⊢ E g(X) = E g(X₁), for an X that stands for any member of its family."""
    outcome = Var("§m", atom.operands[1].sort.parts[0])
    body = atom.operands[1](outcome)
    leaves = list(dict.fromkeys(_random_leaves(body, outcome)))
    symbol = head_of(leaves[0]) if len(leaves) == 1 else None
    if not isinstance(symbol, Var) or symbol.sort != function_of(outcome.sort, REAL):
        return None
    function = logic.with_hole(body, leaves[0])
    family = Var(symbol.name, function_of(REAL, outcome.sort, REAL), 1)
    same = atom.eq(like(atom, outcome, function(family(1, outcome))))
    for rule in scope.context.rules:
        if family in rule.conclusion.free and (test := _test_variable(rule)) is not None:
            values = match(rule.conclusion, same, rule.variables, {test: function})
            if values and (theorem := scope.context.fire(rule, values, NO_HINTS, DEPTH)):
                return cite("identical distributions", theorem)
    return None


def of_one_coordinate(scope: Scope, atom: Term) -> Theorem | None:
    """⊢ E g(Sᵢ) under a product law = the mean of g under the i-th law."""
    if atom.operands[0].operator is not L.ProductLaw:
        return None
    _, sample, _ = beneath(scope, atom)
    body = atom.operands[1](sample)
    uses = list({part for part in subterms(body) if part.operands and head_of(part) == sample})
    if len(uses) != 1 or uses[0].loose:
        return None
    count, laws = atom.operands[0].operands
    rule = marginal(n=count, D=laws, p=uses[0].operands[0], f=logic.with_hole(body, uses[0]))
    return scope.meet(cite("identical distributions", rule))


def _random_leaves(term: Term, outcome: Var) -> list[Term]:
    if outcome not in term.free:
        return []
    if outcome in term.operands or any(operand.sort.is_function for operand in term.operands):
        return [term]
    return [leaf for operand in term.operands for leaf in _random_leaves(operand, outcome)]


def _as_two_factors(
    scope: Scope, atom: Term, outcome: Var, one: Term, other: Term
) -> list[Theorem]:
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
        atom.operands[0],
        Lambda(outcome, product(mine) * product([p for p in parts if p not in mine])),
    )
    return list(filter(None, [pointwise_equal(scope, atom, target, 0)]))


def _test_variable(rule: Rule) -> Var | None:
    return next(
        (variable for variable in rule.variables if variable.sort == function_of(REAL, REAL)), None
    )


def _by_equal_laws(scope: Scope, atom: Term, rule: Rule, test: Var, function: Term) -> Facts:
    for side in rule.conclusion.operands:
        values = match(side, atom, rule.variables, {test: function})
        if values and (theorem := scope.context.fire(rule, values, NO_HINTS, DEPTH)):
            yield cite("identical distributions", theorem)


def of_a_squared_sum(scope: Scope, atom: Term, outcome: Var) -> Theorem | None:
    """E[(Σ Yᵢ)²] has no cross terms but products of means, if the Yᵢ are independent in pairs."""
    body = atom.operands[1](outcome)
    total = (
        body.operands[0]
        if body.operator is MULTIPLY and body.operands[0] == body.operands[1]
        else body
    )
    if total.operator is not SUM or total == body or not is_assumed(scope):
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
    return scope.meet(
        cite("independence", rule), -1, uncorrelated, logic.close([index, *guards, point], size)
    )


def of_an_assumed_moment(scope: Scope, atom: Term, outcome: Var) -> Facts:
    """What is assumed of E exp(sX) for all s, at the s that this expectation has in other words."""
    body = atom.operands[1](outcome)
    leaves = list(dict.fromkeys(_random_leaves(body, outcome))) if body.operator is L.exp else []
    for rule in list(scope.context.rules) if len(leaves) == 1 else ():
        for moment in (part for part in rule.triggers if part.operator is L.EXPECTATION):
            pattern = moment.operands[1](outcome)
            own = _random_leaves(pattern, outcome) if pattern.operator is L.exp else []
            values = match(own[0], leaves[0], rule.variables) if own else None
            rates = list(rule.variables - values.keys()) if values is not None else []
            if values is None or len(rates) != 1:
                continue
            for rate in roots(substitute(pattern.operands[0], values) - body.operands[0], rates[0]):
                if outcome not in rate.free:
                    yield scope.context.fire(rule, values | {rates[0]: rate}, NO_HINTS, DEPTH)
                    yield pointwise_equal(
                        scope, atom, substitute(moment, values | {rates[0]: rate}), 0
                    )
