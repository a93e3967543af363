"""Finds a centre and a variance proxy for a random term, and so bounds its tails and its mean."""

from collections.abc import Iterator
from itertools import permutations

from theory.drafts.families.calculus.derivatives import tidied
from theory.drafts.families.distributions import means, notions, tails
from theory.drafts.families.distributions.means import in_order, known_of, leaves, outcome_of
from theory.drafts.families.distributions.notions import SubGaussian
from theory.logic.kernel import rules
from theory.logic.kernel.rules import Theorem, cite
from theory.logic.lemmas.probability import complement
from theory.logic.proof import logic
from theory.logic.proof.formulas import oriented
from theory.logic.proof.matching import head_of
from theory.logic.proof.tactics import unfolded_throughout
from theory.logic.search.binders import beneath, congruent, ends
from theory.logic.search.logarithms import identity
from theory.logic.search.normal import normal
from theory.logic.search.polynomials import ONE, ZERO, simplified, total
from theory.logic.search.rearranging import arithmetic_parts, through
from theory.logic.search.scope import Scope
from theory.logic.terms import language as L
from theory.logic.terms.analysis import HasMean
from theory.logic.terms.core import LE, LT, Lambda, Term, Var

_RATE = Var("t§rate")


def _restated(theorem: Theorem, *equations: Theorem | None) -> Theorem:
    """A claim with the given equations used on its last arguments."""
    claim = theorem.claim
    kept = [rules.reflexivity(operand) for operand in claim.operands[: -len(equations)]]
    ends = zip(claim.operands[-len(equations) :], equations, strict=True)
    steps = [equation or rules.reflexivity(operand) for operand, equation in ends]
    return logic.transport(logic.congruence(head_of(claim), [*kept, *steps]), theorem)


def _tidy(scope: Scope, theorem: Theorem) -> Theorem:
    return _restated(theorem, *(tidied(scope, part) for part in theorem.claim.operands[-2:]))


def sub_gaussian(scope: Scope, law: Term, outcome: Var, body: Term) -> Theorem | None:
    """⊢ the body is sub-Gaussian around some centre, with some variance proxy."""
    if (key := (sub_gaussian, law, outcome, body)) not in scope.memo:
        found = _assumed(scope, law, outcome, body) or _combined(scope, law, outcome, body)
        scope.memo[key] = found and _tidy(scope, found)
    return scope.memo[key]  # type: ignore[no-any-return]


def _assumed(scope: Scope, law: Term, outcome: Var, leaf: Term) -> Theorem | None:
    if leaves(leaf, outcome) != [leaf]:
        return None
    function, facts = Lambda(outcome, leaf), list(known_of(scope, law, outcome, leaf))
    about = {f.claim.operator: f for f in facts if f.claim.operands[:2] == (law, function)}
    if notions.Gaussian in about:
        return _of_gaussian(scope, outcome, about[notions.Gaussian].claim)
    found = about.get(SubGaussian) or _of_bounded(scope, law, outcome, leaf, facts)
    if found is None or found.claim.operands[2] != L.EXPECTATION(law, function):
        return found
    mean = means.evaluated(scope, found.claim.operands[2])
    return _restated(found, mean and logic.conjuncts(mean)[1], None)


def _of_gaussian(scope: Scope, outcome: Var, known: Term) -> Theorem | None:
    law, function, centre, scale = known.operands
    moment = L.E(outcome, law, L.exp(_RATE * function(outcome)))
    bound = notions.gaussian_moment(_RATE, centre, scale**2)
    exact = means.evaluated(scope, moment)
    same = exact and scope.prove(means.value_of(exact).eq(bound), 0)
    claim = SubGaussian(law, function, centre, scale**2)
    at_the_rate = logic.unfolding(claim).claim.operands[1].operands[0](_RATE)
    found = exact and through(scope, at_the_rate, [means.value_of(exact), bound], exact, same)
    return found and logic.folded(claim, rules.generalize(_RATE, found))


def _of_bounded(
    scope: Scope, law: Term, outcome: Var, leaf: Term, facts: list[Theorem]
) -> Theorem | None:
    sizes = scope.context.consequences([L.Abs(leaf)])
    orders = [oriented(fact.claim) for fact in (*facts, *sizes)]
    pairs = [order.operands for order in orders if order.operator in (LE, LT)]
    widths = [high for low, high in pairs if low == L.Abs(leaf)]
    lows = [low for low, high in pairs if high == leaf] + [-width for width in widths]
    highs = [high for low, high in pairs if low == leaf] + widths
    if not lows or not highs or outcome in lows[0].free | highs[0].free:
        return None
    rule = tails.of_bounded(mu=law, f=Lambda(outcome, leaf), a=lows[0], b=highs[0])
    return scope.meet(cite("Hoeffding's lemma", rule), 0)


def _combined(scope: Scope, law: Term, outcome: Var, body: Term) -> Theorem | None:
    parts = in_order(outcome, body)
    random = [(factor, term) for factor, term in parts if term != ONE]
    shift = total([factor for factor, term in parts if term == ONE])
    if parts == [(ONE, body)]:
        return _of_sum(scope, law, outcome, body) if body.operator is L.SUM else None
    if len(random) == 1:
        factor, inner = random[0][0], sub_gaussian(scope, law, outcome, random[0][1])
    else:
        factor, inner = ONE, _of_two(scope, law, outcome, random)
    if inner is None:
        return None
    _, function, centre, proxy = inner.claim.operands
    rule = tails.affine(
        mu=law, f=function, g=Lambda(outcome, body), c=factor, d=shift, m=centre, v=proxy
    )
    same = rules.arithmetic(body.eq(factor * function(outcome) + shift))
    return logic.detach(rule, rules.generalize(outcome, same), inner)


def _of_two(
    scope: Scope, law: Term, outcome: Var, parts: list[tuple[Term, Term]]
) -> Theorem | None:
    for (a, x), (b, y) in permutations(parts) if len(parts) == 2 else ():
        one, other = (sub_gaussian(scope, law, outcome, term) for term in (a * x, b * y))
        if one is None or other is None:
            return None
        values = dict(
            zip("mvqr", (*one.claim.operands[2:], *other.claim.operands[2:]), strict=True)
        )
        f, g, z = Lambda(outcome, x), Lambda(outcome, y), Var("z§value")
        rule = tails.sum_of_two(mu=law, f=f, g=g, u=Lambda(z, a * z), w=Lambda(z, b * z), **values)
        if known := means.independence(scope, rule.claim.operands[0]):
            return logic.detach(cite("independence", rule), known, one, other)
    return None


def _of_sum(scope: Scope, law: Term, outcome: Var, body: Term) -> Theorem | None:
    inside, index, guards = beneath(scope, body)
    domain, term = body.operands[0], body.operands[1](index)
    own = leaves(term, outcome)
    if len(own) != 1 or outcome in domain.free or index.sort != ONE.sort:
        return None
    family = L.lambdas([outcome, index], own[0])
    known = means.independence(scope, L.Independent(law, domain, family))
    each = known and sub_gaussian(inside, law, outcome, term)
    if known is None or each is None:
        return _of_fair_game(scope, law, outcome, body, family)
    centres, proxies = (Lambda(index, part) for part in each.claim.operands[2:])
    tests = Lambda(index, logic.with_hole(term, own[0]))
    rule = tails.independent_sum(mu=law, I=domain, X=family, h=tests, M=centres, V=proxies)
    named = cite("a sum of independent sub-Gaussian variables", rule)
    found = scope.meet(named, -1, known, logic.close([index, *guards], each))
    return found and _restated(found, *(normal(scope, part) for part in found.claim.operands[2:]))


def _of_fair_game(
    scope: Scope, law: Term, outcome: Var, body: Term, family: Term
) -> Theorem | None:
    inside, index, _ = beneath(scope, body)
    count, term, leaf = ends(body)[-1:], body.operands[1](index), family(outcome, index)
    if not count or notions.MartingaleDifferences(law, *count, family) not in scope.context.facts:
        return None
    weight = simplified(term / leaf)
    sizes = [oriented(f.claim).operands for f in inside.context.consequences([L.Abs(leaf), leaf])]
    widths = [pair[-1] for pair in sizes if pair[0] in (L.Abs(leaf), leaf)]
    if outcome in weight.free or not widths or outcome in widths[0].free:
        return None
    rule = tails.azuma(
        mu=law, n=count[0], D=family, M=Lambda(index, weight), C=Lambda(index, widths[0])
    )
    found = scope.meet(cite("Azuma's inequality", rule), 0)
    same = identity(inside, term, weight * leaf)
    summed = same and congruent(scope, body, index, same)
    if found is None or summed is None:
        return None
    back = logic.symmetric(logic.abstraction(outcome, summed))
    return _restated(found, back, None, normal(scope, found.claim.operands[3]))


def light_tail(scope: Scope, law: Term, outcome: Var, body: Term) -> Theorem | None:
    """⊢ the body has a light upper tail. It may be a size, a finite maximum, or both."""
    if body.operator is L.SUP:
        return _of_maximum(scope, law, outcome, body)
    is_size = body.operator is L.Abs
    known = sub_gaussian(scope, law, outcome, body.operands[0] if is_size else body)
    if known is None:
        return None
    lemma = tails.size_is_light if is_size else tails.upper_tail_is_light
    _, function, centre, proxy = known.claim.operands
    found = logic.detach(lemma(mu=law, f=function, m=centre, v=proxy), known)
    found = _restated(found, scope.side(L.Abs(centre).eq(0)) if is_size else None, None)
    return _by_an_assumed_bound(scope, found) or found


def _by_an_assumed_bound(scope: Scope, light: Theorem) -> Theorem | None:
    """The same with an assumed bound for the sum in its variance proxy."""
    law, function, factor, centre, proxy = light.claim.operands
    sums = [part for part in arithmetic_parts(proxy) if part.operator is L.SUM]
    for fact in (*scope.context.consequences(sums), *scope.context.facts.values()):
        claim = oriented(fact.claim)
        if claim.operator is LE and claim.operands[0] in sums:
            larger = logic.with_hole(proxy, claim.operands[0])(claim.operands[1])
            rule = tails.larger_proxy(mu=law, f=function, K=factor, m=centre, v=proxy, r=larger)
            return scope.meet(rule, -1, light)
    return None


def _of_maximum(scope: Scope, law: Term, outcome: Var, body: Term) -> Theorem | None:
    inside, index, guards = beneath(scope, body)
    domain, function = body.operands
    each = light_tail(inside, law, outcome, function(index))
    if each is None or any(index in part.free for part in each.claim.operands[2:]):
        return None
    values = dict(zip("Kmv", each.claim.operands[2:], strict=True))
    rule = tails.maximum_is_light(mu=law, Y=domain, F=Lambda(outcome, function), **values)
    found = scope.meet(cite("the union bound", rule), -1, logic.close([index, *guards], each))
    return found and _restated(found, normal(scope, found.claim.operands[2]), None, None)


def bounds_on(scope: Scope, atom: Term) -> Iterator[Theorem | None]:
    """⊢ what light tails say of a probability, of an exponential moment or of a maximum's mean."""
    law, function = atom.operands
    outcome = outcome_of(scope, function)
    body = function(outcome)
    if body.operator is L.indicator and oriented(body.operands[0]).operator in (LE, LT):
        yield from _of_event(scope, law, outcome, body.operands[0])
    elif body.operator is L.exp:
        yield exponential_moment(scope, atom)
    elif body.operator in (L.SUP, L.Abs) and (light := light_tail(scope, law, outcome, body)):
        values = dict(zip("Kmv", light.claim.operands[2:], strict=True))
        rule = cite("the maximal inequality", tails.mean_bound(mu=law, f=function, **values))
        bound = scope.meet(rule, 0, light)
        yield bound and _restated(bound, tidied(scope, bound.claim.operands[1]))


def exponential_moment(scope: Scope, atom: Term) -> Theorem | None:
    """⊢ E exp(u) exists, and is at most exp(m + v/2)."""
    law, function = atom.operands
    outcome = outcome_of(scope, function)
    exponent = function(outcome).operands[0]
    known = sub_gaussian(scope, law, outcome, exponent)
    if known is None:
        return None
    moment = cite("a sub-Gaussian moment", rules.specialize(logic.unfolded(known), ONE))
    same = logic.abstraction(
        outcome, logic.congruence(L.exp, [rules.arithmetic((1 * exponent).eq(exponent))])
    )
    bound = moment.claim.operands[1].operands[1]
    place = logic.hole(function.sort)
    pattern = Lambda(place, HasMean(law, place) & (L.EXPECTATION(law, place) <= bound))
    exists, order = logic.conjuncts(rules.rewrite(same, pattern, moment))
    return logic.both(exists, _restated(order, tidied(scope, bound)))


def _of_event(scope: Scope, law: Term, outcome: Var, event: Term) -> Iterator[Theorem | None]:
    low, high = oriented(event).operands
    for likely, (level, variable) in ((False, (low, high)), (True, (high, low))):
        if outcome in level.free and variable.operator not in (L.Abs, L.SUP):
            level, variable = ZERO, variable - level
        light = outcome not in level.free and light_tail(scope, law, outcome, variable)
        if not light:
            continue
        values = dict(zip("Kmv", light.claim.operands[2:], strict=True))
        rare = Lambda(outcome, ~event if likely else event)
        rule = tails.tail_bound(mu=law, f=Lambda(outcome, variable), A=rare, a=level, **values)
        bound = scope.meet(cite("the sub-Gaussian tail bound", rule), 0, light)
        yield bound and _restated(bound, tidied(scope, bound.claim.operands[1]))
        if bound and likely:
            both = complement(mu=law, A=Lambda(outcome, event))
            yield logic.transport(unfolded_throughout(both.claim, (L.PROBABILITY,)), both)
