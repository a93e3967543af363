"""Shows that a mean exists and works it out, from the laws of the variables under it."""

from collections.abc import Iterator
from itertools import permutations

from theory.drafts.families.calculus.derivatives import tidied
from theory.drafts.families.calculus.evaluating import facts_about, value_in
from theory.drafts.families.distributions import lemmas, notions
from theory.logic.kernel import rules
from theory.logic.kernel.rules import Theorem, cite
from theory.logic.lemmas.maxima import maximum_bounded
from theory.logic.proof import logic
from theory.logic.proof.context import DEPTH
from theory.logic.proof.formulas import factors
from theory.logic.proof.hints import NO_HINTS
from theory.logic.proof.matching import head_of
from theory.logic.proof.monomials import expanded
from theory.logic.search.binders import beneath, congruent
from theory.logic.search.logarithms import deep
from theory.logic.search.normal import normal
from theory.logic.search.polynomials import ONE, ZERO, product
from theory.logic.search.rearranging import through
from theory.logic.search.scope import Scope
from theory.logic.terms import language as L
from theory.logic.terms.analysis import INTEGRAL, HasMean
from theory.logic.terms.core import ADD, EQ, IMPLIES, MULTIPLY, OR, Lambda, Term, Var, subterms

MOMENTS = "the moments of a named law"


def outcome_of(scope: Scope, function: Term) -> Var:
    return Var(f"ω§s{scope.context.level}", function.sort.parts[0])


def leaves(term: Term, outcome: Var) -> list[Term]:
    """The random variables, and the random sums and suprema, that the term is built from."""
    if outcome not in term.free:
        return []
    if term.operator is None or any(operand.sort.is_function for operand in term.operands):
        return [term]
    return list(dict.fromkeys(leaf for part in term.operands for leaf in leaves(part, outcome)))


def known_of(scope: Scope, law: Term, outcome: Var, leaf: Term) -> Iterator[Theorem]:
    """What is assumed of one variable: of its values, of its mean, and of its law."""
    function, context = Lambda(outcome, leaf), scope.context
    yield from context.consequences([leaf, L.EXPECTATION(law, function)])
    yield from (fact for claim, fact in list(context.facts.items()) if function in claim.operands)
    yield from (
        f for c, f in list(context.facts.items()) if L.EXPECTATION(law, function) in c.operands
    )
    for rule in list(context.rules):
        if rule.variables and rule.conclusion.operator in (
            *notions.NAMED_LAWS,
            notions.SubGaussian,
        ):
            found = rule.matches(rule.conclusion.operands[1], function)
            if found and (theorem := context.fire(*found, NO_HINTS, DEPTH)):
                yield theorem


def two_values(scope: Scope, law: Term, outcome: Var, leaf: Term) -> Theorem | None:
    """⊢ at every outcome, the variable is a or it is b."""
    for fact in known_of(scope, law, outcome, leaf):
        cases = fact.claim.operands if fact.claim.operator is OR else ()
        if cases and all(c.operator is EQ and c.operands[0] == leaf for c in cases):
            if not any(outcome in case.operands[1].free for case in cases):
                return rules.generalize(outcome, fact)
    return None


def ends_of(two_valued: Theorem, outcome: Var) -> dict[str, Term]:
    cases = two_valued.claim.operands[0](outcome).operands
    return {"a": cases[0].operands[1], "b": cases[1].operands[1]}


def by_two_values(scope: Scope, atom: Term) -> Theorem | None:
    """⊢ the mean of a function of one variable with two values, in terms of that one's mean."""
    law, function = atom.operands
    outcome = outcome_of(scope, function)
    inside = leaves(function(outcome), outcome)
    known = two_values(scope, law, outcome, inside[0]) if len(inside) == 1 else None
    if known is None or inside == [function(outcome)]:
        return None
    rule = lemmas.mean_on_two_values(
        mu=law,
        f=Lambda(outcome, inside[0]),
        u=logic.with_hole(function(outcome), inside[0]),
        **ends_of(known, outcome),
    )
    same = scope.meet(cite("a variable with two values", rule), -1, known)
    if same is None:
        return None
    same = deep(same, [stated_mean(scope, law, outcome, inside[0])])
    return logic.replace_right(same, tidied(scope, same.claim.operands[1]))


def stated_mean(scope: Scope, law: Term, outcome: Var, leaf: Term) -> Theorem:
    """⊢ the variable's mean = what an assumption says that it is, or else itself."""
    mean = L.E(outcome, law, leaf)
    for fact in known_of(scope, law, outcome, leaf):
        if fact.claim.operator is EQ and mean in fact.claim.operands:
            return fact if fact.claim.operands[0] == mean else logic.symmetric(fact)
    return rules.reflexivity(mean)


def value_of(evaluated: Theorem) -> Term:
    return evaluated.claim.operands[1].operands[1]


def _revalued(evaluated: Theorem, *equations: Theorem) -> Theorem:
    exists, same = logic.conjuncts(evaluated)
    return logic.both(exists, deep(same, list(equations)))


def evaluated(scope: Scope, atom: Term) -> Theorem | None:
    """⊢ the mean exists and equals a term, which is the mean itself if no more can be said."""
    if (key := (evaluated, atom)) not in scope.memo:
        scope.memo[key] = None
        found = next(filter(None, (way(scope, atom) for way in _WAYS)), None)
        scope.memo[key] = found and _revalued(found, tidied(scope, value_of(found)))
    return scope.memo[key]  # type: ignore[no-any-return]


def _parts(scope: Scope, atom: Term) -> tuple[Term, Var, Term]:
    """The law, an outcome, and what is averaged."""
    outcome = outcome_of(scope, atom.operands[1])
    return atom.operands[0], outcome, atom.operands[1](outcome)


def _of_constant(scope: Scope, atom: Term) -> Theorem | None:
    law, outcome, body = _parts(scope, atom)
    return None if outcome in body.free else lemmas.of_constant(mu=law, c=body)


def _as_equal(atom: Term, outcome: Var, pointwise: Theorem, other: Theorem) -> Theorem:
    """The mean's value, from that of a mean whose body is equal to its own."""
    law, function = atom.operands
    rule = lemmas.of_equal(
        mu=law, f=function, g=other.claim.operands[0].operands[1], c=value_of(other)
    )
    return logic.detach(rule, rules.generalize(outcome, pointwise), other)


def in_order(outcome: Var, body: Term) -> list[tuple[Term, Term]]:
    """The body as constant multiples of products of random factors."""
    return expanded(body, outcome, lambda factor: hash(Lambda(outcome, factor)))


def _by_linearity(scope: Scope, atom: Term) -> Theorem | None:
    law, outcome, body = _parts(scope, atom)
    parts = in_order(outcome, body)
    if parts == [(ONE, body)]:
        return None
    whole: Theorem = lemmas.of_constant(mu=law, c=0)
    rest: Term = ZERO
    for factor, term in parts:
        own = evaluated(scope, L.E(outcome, law, term))
        if own is None:
            return None
        exist, values = zip(*map(logic.conjuncts, (own, whole)), strict=True)
        rule = lemmas.linear(mu=law, c=factor, f=Lambda(outcome, term), g=Lambda(outcome, rest))
        scaled = logic.congruence(MULTIPLY, [rules.reflexivity(factor), values[0]])
        joined = logic.detach(cite("linearity of expectation", rule), *exist)
        whole = _revalued(joined, logic.congruence(ADD, [scaled, values[1]]))
        rest = factor * term + rest
    return _as_equal(atom, outcome, rules.arithmetic(body.eq(rest)), whole)


def _of_sum(scope: Scope, atom: Term) -> Theorem | None:
    law, outcome, body = _parts(scope, atom)
    if body.operator is not L.SUM or outcome in body.operands[0].free:
        return None
    inside, index, guards = beneath(scope, body)
    each = evaluated(inside, L.E(outcome, law, body.operands[1](index)))
    if each is None:
        return None
    exists, same = logic.conjuncts(each)
    rule = lemmas.of_sum(mu=law, Y=body.operands[0], F=Lambda(outcome, body.operands[1]))
    whole = scope.meet(
        cite("linearity of expectation", rule), -1, logic.close([index, *guards], exists)
    )
    summed = whole and congruent(scope, value_of(whole), index, same)
    return whole and summed and _revalued(whole, summed, counted(scope, summed.claim.operands[1]))


def counted(scope: Scope, total: Term) -> Theorem:
    """⊢ a sum of equal terms = their number times one of them. Any other sum stays."""
    is_even = (
        not total.operands[1](Var("§any index", total.operands[0].sort.parts[0])).free - total.free
    )
    return normal(scope, total) if is_even else rules.reflexivity(total)


def _by_its_law(scope: Scope, atom: Term) -> Theorem | None:
    law, outcome, body = _parts(scope, atom)
    inside = leaves(body, outcome)
    if len(inside) != 1:
        return None
    test = logic.with_hole(body, inside[0])
    for fact in known_of(scope, law, outcome, inside[0]):
        if fact.claim.operator in notions.NAMED_LAWS and fact.claim.operands[0] == law:
            return _integrated(scope, rules.specialize(logic.unfolded(cite(MOMENTS, fact)), test))
    same = by_two_values(scope, atom)
    exists = same and scope.side(L.Bounded(atom.operands[1]))
    if same is None or exists is None:
        return None
    return logic.both(logic.detach(lemmas.of_bounded(mu=law, f=atom.operands[1]), exists), same)


def _integrated(scope: Scope, rule: Theorem) -> Theorem | None:
    """What a law says of one test function, with its sum or its integral worked out."""
    if rule.claim.operator is IMPLIES:
        converges, rest = rule.claim.operands
        is_tame = rest.operands[0]
        exists = _integrable(scope, converges)
        tame = exists and (
            scope.side(is_tame.operands[0]) or _integrable(scope, is_tame.operands[1])
        )
        either = tame and through(scope, is_tame, is_tame.operands, tame)
        if exists is None or either is None:
            return None
        rule = logic.detach(rule, exists, either)
    total = value_of(rule)
    is_worth_trying = total.operator is INTEGRAL or L.binomial in map(head_of, subterms(total))
    same = value_in(facts_about(scope.context, total)) if is_worth_trying else None
    return _revalued(rule, same) if same else rule


def _integrable(scope: Scope, claim: Term) -> Theorem | None:
    facts = facts_about(scope.context, INTEGRAL(*claim.operands))
    return next((fact for fact in facts if fact.claim == claim), None)


def independence(scope: Scope, claim: Term) -> Theorem | None:
    instances = (scope.context.apply(rule, claim) for rule in scope.context.rules)
    return scope.context.facts.get(claim) or next(filter(None, instances), None)


def _by_independence(scope: Scope, atom: Term) -> Theorem | None:
    """A product of a function of one variable and a function of another."""
    law, outcome, body = _parts(scope, atom)
    inside = leaves(body, outcome)
    for one, other in permutations(inside) if len(inside) == 2 else ():
        groups = [[p for p in factors(body) if leaves(p, outcome) == [x]] for x in (one, other)]
        if sum(map(len, groups)) < len(factors(body)):
            return None
        left, right = map(product, groups)
        rule = lemmas.of_two_factors(
            mu=law,
            f=Lambda(outcome, one),
            g=Lambda(outcome, other),
            u=logic.with_hole(left, one),
            w=logic.with_hole(right, other),
        )
        known = independence(scope, rule.claim.operands[0])
        sides = [known and evaluated(scope, L.E(outcome, law, side)) for side in (left, right)]
        if known and all(sides):
            exist, values = zip(*map(logic.conjuncts, filter(None, sides)), strict=True)
            whole = _revalued(logic.detach(cite("independence", rule), known, *exist), *values)
            return _as_equal(atom, outcome, rules.arithmetic(body.eq(left * right)), whole)
    return None


def _by_definition(scope: Scope, atom: Term) -> Theorem | None:
    """With X² for Y, where Y = X² is assumed."""
    law, outcome, body = _parts(scope, atom)
    for leaf in leaves(body, outcome):
        if (meaning := scope.meaning(leaf)) is not None:
            same = logic.replacing(body, meaning)
            found = evaluated(scope, L.E(outcome, law, same.claim.operands[1]))
            return found and _as_equal(atom, outcome, same, found)
    return None


def _as_itself(scope: Scope, atom: Term) -> Theorem | None:
    law, outcome, body = _parts(scope, atom)
    exists = scope.context.prove(HasMean(*atom.operands), depth=1) or _if_dominated(scope, atom)
    return exists and logic.both(exists, stated_mean(scope, law, outcome, body))


def _if_dominated(scope: Scope, atom: Term) -> Theorem | None:
    """A bounded variable has a mean, and so has a maximum, a minimum or a size of some that do."""
    law, outcome, body = _parts(scope, atom)
    if bounded := scope.context.prove(L.Bounded(atom.operands[1])):
        return logic.detach(lemmas.of_bounded(mu=law, f=atom.operands[1]), bounded)
    if body.operator is L.SUP:
        index = Var("i§largest", body.operands[0].sort.parts[0])
        sizes = Lambda(index, L.Abs(body.operands[1](index)))
        larger = L.SUM(body.operands[0], sizes)
        rule = maximum_bounded(A=body.operands[0], f=body.operands[1], g=sizes)
        hints = [scope.meet(rule)]
    elif body.operator is L.Abs:
        larger, hints = body.operands[0], []
    elif body.operator in (L.Max, L.Min):
        larger, hints = L.Abs(body.operands[0]) + L.Abs(body.operands[1]), []
    else:
        return None
    order = through(scope, L.Abs(body) <= L.Abs(larger), [], *hints)
    known = order and evaluated(scope, L.E(outcome, law, larger))
    if order is None or known is None:
        return None
    rule = lemmas.dominated(mu=law, f=atom.operands[1], g=Lambda(outcome, larger))
    return logic.detach(rule, rules.generalize(outcome, order), logic.conjuncts(known)[0])


_WAYS = (
    _of_constant,
    _by_linearity,
    _of_sum,
    _by_its_law,
    _by_independence,
    _by_definition,
    _as_itself,
)
