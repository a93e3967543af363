"""Takes an event apart by the union bound, until a theorem or an assumption bounds each part."""

import itertools
from collections.abc import Collection, Iterator

from theory.drafts.reading.shapes import LAW, OMEGA
from theory.drafts.theorems.facts import Facts, Unfit
from theory.drafts.theorems.forms import W, count_of, holds_operator, is_size, joined, parts, shared
from theory.drafts.theorems.hypotheses import subjects
from theory.drafts.theorems.means import Normaliser
from theory.drafts.theorems.tails import UNION, chained, following, tail_bound
from theory.errors import ProofError
from theory.logic.axioms.sums import sum_monotone
from theory.logic.kernel import rules
from theory.logic.kernel.rules import Theorem, cite
from theory.logic.lemmas.order import sup_least
from theory.logic.lemmas.probability import complement
from theory.logic.lemmas.unions import (
    at_the_maximiser,
    at_the_minimiser,
    some_fails,
    union_of_two,
    union_over_set,
)
from theory.logic.proof import logic
from theory.logic.proof.calc import by_arithmetic
from theory.logic.proof.context import DEPTH
from theory.logic.proof.hints import NO_HINTS
from theory.logic.proof.lemma import law
from theory.logic.proof.rule import Rule
from theory.logic.search.normal import then
from theory.logic.search.polynomials import product, total
from theory.logic.terms import language as L
from theory.logic.terms.core import (
    ADD,
    AND,
    EQ,
    GE,
    GT,
    IMPLIES,
    LE,
    LT,
    MULTIPLY,
    NOT,
    OR,
    Lambda,
    Number,
    Term,
    Var,
    contract,
)
from theory.logic.terms.language import P

_UNION = "the union bound"
_MOST_PARTS = 64
_EXTREMES = {L.SUP: at_the_maximiser, L.INF: at_the_minimiser}
_a, _b, _c, _d = map(Var, "abcd")
_added = by_arithmetic("adding inequalities", _a <= _b, _c <= _d, _a + _c <= _b + _d)
_scaled = by_arithmetic("scaling an inequality", _a <= _b, _c >= 0, _c * _a <= _c * _b)


class Bounder:
    """Each bound is ⊢ P(event) ≤ target if possible, and else the sum of the parts' bounds."""

    def __init__(self, law: Term, theorems: Collection[str]) -> None:
        self.law = law
        self.theorems = set(theorems) - {UNION}
        self.parts = 0

    def chance(self, event: Term) -> Term:
        return P(W, self.law, event)

    def __call__(self, facts: Facts, event: Term, target: Term, is_part: bool = False) -> Theorem:
        self.parts += 1
        if self.parts > _MOST_PARTS:
            raise Unfit("the event has too many parts")
        known = self._assumed(facts, event, target) if is_part else None
        return _improved(
            facts, known or self._taken_apart(facts, event, target, is_part), target, is_part
        )

    def _taken_apart(self, facts: Facts, event: Term, target: Term, is_part: bool) -> Theorem:
        if event.operator is OR:
            return self._of_either(facts, event, target, is_part)
        if event.operator is L.EXISTS:
            return self._of_some(facts, event, target, is_part)
        if implication := self._plainer(facts, event, is_part):
            return following(
                implication, self(facts, implication.claim.operands[1], target, is_part)
            )
        if self.theorems and event.operator in (LE, LT, GE, GT):
            if self.law != LAW:
                raise Unfit(
                    "independence can be assumed only under a P "
                    "that is neither conditional nor indexed"
                )
            return tail_bound(facts, event, target, self.theorems)
        if not is_part:
            raise Unfit("the event is neither a comparison nor a union" if self.theorems else "")
        claim = self.chance(event) <= target
        if holds_operator(target, L.PROBABILITY):
            return facts.need(claim)
        return facts.suppose(facts.printed(claim) + facts.for_all(event), claim)

    def _plainer(self, facts: Facts, event: Term, is_part: bool) -> Theorem | None:
        """⊢ event → one with a negation pushed inwards, or a maximum or a size made a union."""
        if event.operator is NOT and event.operands[0].operator is L.FORALL:
            member = facts.context.fresh(event.operands[0].operands[0])
            if (body := event.operands[0].operands[0](member)).operator is not IMPLIES:
                return None
            domain, holds = (L.lambdas([member], side) for side in body.operands)
            return _spelled(
                some_fails(A=domain, p=holds), L.Exists(member, ~holds(member), within=domain)
            )
        if event.operator is NOT:
            plainer = _negation(event.operands[0])
            return None if plainer is None else rules.arithmetic(event.implies(plainer))
        if event.operator not in (LE, LT, GE, GT):
            return None
        kinds = [*_EXTREMES, *([] if is_part and not self.theorems else [L.Max, L.Min, L.Abs])]
        for part in self._outermost(facts, event, kinds):
            test = logic.with_hole(event, part)
            if part.operator in _EXTREMES:
                domain, function = part.operands
                member = facts.context.fresh(part.operands[1])
                rule = _EXTREMES[part.operator](A=domain, f=function, p=test)
                rule = logic.detach(
                    rule, self._finite(facts, domain), facts.need(L.NonEmpty(domain))
                )
                return _spelled(rule, L.Exists(member, test(function(member)), within=domain))
            one, other = (
                (part.operands[0], -part.operands[0]) if part.operator is L.Abs else part.operands
            )
            return rules.arithmetic(event.implies(test(one) | test(other)))
        return None

    def _outermost(self, facts: Facts, event: Term, kinds: Collection[Term]) -> Iterator[Term]:
        """Random parts of these kinds, unless centred or assumed to have bounded differences."""
        means = [part.operands[1](W) for part in parts(event) if part.operator is L.EXPECTATION]
        whole = {part for term in (*means, *subjects(facts)) for part in parts(term)}

        def visit(term: Term) -> Iterator[Term]:
            if W in term.free and term not in whole:
                if term.operator in kinds and not (
                    term.operator in _EXTREMES and W in term.operands[0].free
                ):
                    yield term
                elif term.operator is not None and not any(
                    operand.sort.is_function for operand in term.operands
                ):
                    yield from (part for operand in term.operands for part in visit(operand))

        return visit(event)

    def _finite(self, facts: Facts, domain: Term) -> Theorem:
        claim = L.Finite(domain)
        if known := facts.context.prove(claim):
            return known
        if not isinstance(name := contract(domain), Var) or name.name.startswith("§"):
            raise Unfit("the union bound needs a finite set")
        return facts.suppose(rf"{facts.printed(name)} \text{{ finite}}", claim)

    def _of_either(self, facts: Facts, event: Term, target: Term, is_part: bool) -> Theorem:
        one, other = (Lambda(W, side) for side in event.operands)
        union = cite(_UNION, union_of_two(nu=self.law, B=one, C=other))
        return chained(union, self.total(facts, union.claim.operands[1], target, is_part))

    def _of_some(self, facts: Facts, event: Term, target: Term, is_part: bool) -> Theorem:
        member = facts.context.fresh(event.operands[0])
        body = event.operands[0](member)
        if body.operator is not AND or W in body.operands[0].free:
            raise Unfit
        domain = contract(Lambda(member, body.operands[0]))
        rule = union_over_set(nu=self.law, A=domain, F=L.lambdas([member, W], body.operands[1]))
        union = cite(_UNION, logic.detach(rule, self._finite(facts, domain)))
        return chained(
            union,
            self.total(
                facts, L.Sum(member, domain, self.chance(body.operands[1])), target, is_part
            ),
        )

    def total(self, facts: Facts, term: Term, target: Term, is_part: bool = False) -> Theorem:
        """The same for a sum of probabilities, a multiple of one, or the largest of several."""
        operator = term.operator
        operands = term.operands
        if operator is L.PROBABILITY and operands[0] == self.law:
            return self(facts, operands[1](W), target, is_part)
        if operator is ADD:
            shares = _shares(target, *map(_count, operands))
            one, other = (
                self.total(facts, *pair, is_part=True)
                for pair in zip(operands, shares, strict=True)
            )
            a, b = one.claim.operands
            c, d = other.claim.operands
            bound = logic.detach(_added(a=a, b=b, c=c, d=d), one, other)
        elif operator is MULTIPLY and not holds_operator(operands[0], L.PROBABILITY):
            inner = self.total(facts, operands[1], shared(target, operands[0]), is_part)
            rule = _scaled(a=operands[1], b=inner.claim.operands[1], c=operands[0])
            bound = logic.detach(rule, inner, facts.need(operands[0] >= 0, operands[0]))
        elif operator is L.SUM:
            bound = self._termwise(facts, term, target)
        elif operator is L.SUP:
            inside, member = facts.within(*operands)
            each = self.total(inside, operands[1](member), target, is_part)
            if member in each.claim.operands[1].free:
                raise Unfit
            bound = facts.meet(
                sup_least(A=operands[0], f=operands[1], c=each.claim.operands[1]),
                inside.closed(each),
            )
        else:
            raise Unfit
        return _improved(facts, bound, target, is_part)

    def _termwise(self, facts: Facts, term: Term, target: Term) -> Theorem:
        domain, function = term.operands
        inside, member = facts.within(domain, function)
        sums = [
            p
            for p in joined(target, MULTIPLY)
            if p.operator is L.SUM and p.operands[0] == domain and not is_size(p)
        ]
        share = (
            logic.with_hole(target, sums[0])(sums[0].operands[1](member))
            if sums
            else shared(target, count_of(domain))
        )
        each = self.total(inside, function(member), share, is_part=True)
        limit = each.claim.operands[1]
        if limit == target / count_of(domain):
            facts.need(count_of(domain) > 0, count_of(domain))
        rule = law(sum_monotone)(A=domain, f=function, g=Lambda(member, limit))
        bound = logic.detach(rule, inside.closed(each), self._finite(facts, domain))
        return (
            bound
            if member in limit.free
            else then(bound, Normaliser(facts).of_equal_terms(domain, limit))
        )

    def _among(self, facts: Facts, event: Term, chances: Collection[Term]) -> Theorem | None:
        """By the probability of an event that this one implies."""
        for chance in chances:
            if chance.operands[0] == self.law and (
                implied := _implies(event, chance.operands[1](W))
            ):
                return following(implied, rules.arithmetic(chance <= chance))
        return None

    def _assumed(self, facts: Facts, event: Term, target: Term) -> Theorem | None:
        """By a probability in the target, or by an assumption on one."""
        if bound := self._among(
            facts, event, [part for part in parts(target) if part.operator is L.PROBABILITY]
        ):
            return bound
        context = facts.context
        general = [
            rule for rule in context.rules if rule.variables and _speaks_of_chance(rule.conclusion)
        ]
        ground = [fact for claim, fact in context.facts.items() if _speaks_of_chance(claim)]
        for fact in (*ground, *(found for rule in general for found in _at_members(facts, rule))):
            for at, side in enumerate(fact.claim.operands):
                if side.operator is not L.PROBABILITY or side.operands[0] != self.law:
                    continue
                other = fact.claim.operands[not at]
                stated = side.operands[1](W)
                if (not at or fact.claim.operator is EQ) and (implied := _implies(event, stated)):
                    return following(implied, rules.arithmetic(side <= other, fact))
                if (at or fact.claim.operator is EQ) and (implied := _implies(event, ~stated)):
                    both = complement(mu=self.law, A=side.operands[1])
                    return following(
                        implied, rules.arithmetic(self.chance(~stated) <= 1 - other, fact, both)
                    )
        return None


def _spelled(implication: Theorem, conclusion: Term) -> Theorem:
    """The same theorem, with the author's name for the variable that its conclusion binds."""
    return logic.replace_right(implication, rules.reflexivity(conclusion))


def _improved(facts: Facts, bound: Theorem, target: Term, is_part: bool) -> Theorem:
    found = bound.claim.operands[1]
    if is_part and holds_operator(target, L.PROBABILITY):
        return bound  # It is to be added to the others.
    better = None if found == target else facts.as_usual(found <= target)
    return chained(bound, better) if better else bound


def _count(chances: Term) -> int:
    """Of how many events these are the probabilities."""
    terms = joined(chances, ADD)
    return sum(
        len(joined(t.operands[1](W), OR)) if t.operator is L.PROBABILITY else 1 for t in terms
    )


def _shares(target: Term, first: int, second: int) -> tuple[Term, Term]:
    """The target's own terms if there is one for each event, and else equal shares."""
    terms = joined(target, ADD)
    if holds_operator(target, L.PROBABILITY):
        return target, target
    if len(terms) == first + second:
        return total(terms[:first]), total(terms[first:])
    each = shared(target, Number(first + second))
    return product([Number(first), each]), product([Number(second), each])


def _at_members(facts: Facts, rule: Rule) -> Iterator[Theorem]:
    """A general assumption at the members of the unions that are open."""
    variables = sorted(rule.variables, key=repr)
    members = [OMEGA, *(given for given in facts.givens if isinstance(given, Var))]
    for values in itertools.product(members, repeat=len(variables)):
        if all(
            variable.sort == value.sort for variable, value in zip(variables, values, strict=True)
        ):
            yield from filter(
                None,
                [
                    facts.context.fire(
                        rule, dict(zip(variables, values, strict=True)), NO_HINTS, DEPTH
                    )
                ],
            )


def _speaks_of_chance(claim: Term) -> bool:
    return claim.operator in (LE, LT, EQ) and any(
        side.operator is L.PROBABILITY for side in claim.operands
    )


def _implies(event: Term, other: Term) -> Theorem | None:
    try:
        return rules.arithmetic(event.implies(other))
    except ProofError:
        return None


def _negation(event: Term) -> Term | None:
    opposites = {LE: GT, LT: GE, GE: LT, GT: LE}
    if event.operator in opposites:
        return opposites[event.operator](*event.operands)
    if event.operator is AND:
        return ~event.operands[0] | ~event.operands[1]
    return event.operands[0] if event.operator is NOT else None
