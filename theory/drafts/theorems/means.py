"""Works out means and sums, so that the mean of a variable cancels what the event centres it by."""

from collections.abc import Collection, Iterator

from theory.drafts.reading.shapes import LAW
from theory.drafts.theorems.facts import Facts, equations, is_test
from theory.drafts.theorems.forms import W, affine, holds_operator, is_size, is_symbol
from theory.logic.axioms import basics
from theory.logic.axioms.axiom import A, b, c, f, x
from theory.logic.axioms.probability import expectation_of_sum, mu
from theory.logic.kernel import rules
from theory.logic.kernel.rules import Theorem
from theory.logic.lemmas.bounded import STANDARD
from theory.logic.lemmas.linear import linearity
from theory.logic.lemmas.order import sum_congruence, sum_of_multiples
from theory.logic.lemmas.sums import size_of_range
from theory.logic.proof import logic
from theory.logic.proof.calc import Proof, lemma
from theory.logic.proof.context import DEPTH
from theory.logic.proof.hints import NO_HINTS
from theory.logic.proof.lemma import law
from theory.logic.proof.matching import head_of
from theory.logic.proof.occurrences import occurrences
from theory.logic.proof.tactics import rewritten
from theory.logic.search.logarithms import deep
from theory.logic.search.normal import then, value
from theory.logic.search.polynomials import ONE, ZERO, simplified
from theory.logic.terms import language as L
from theory.logic.terms.core import EQ, POWER, Lambda, Term, Var, subterms
from theory.logic.terms.language import Bounded, E


@lemma(STANDARD, Bounded(f), E(x, mu, c * f(x) + b).eq(c * E(x, mu, f(x)) + b))
def mean_of_affine(proof: Proof) -> None:
    with proof.obtain(Var("M"), logic.unfolded(proof.note(Bounded(f)))):
        proof.note(E(x, mu, c * f(x) + b).eq(c * E(x, mu, f(x)) + b), by=linearity)


@lemma(STANDARD, L.Finite(A), L.Sum(x, A, c).eq(L.size(A) * c))
def equal_terms(proof: Proof) -> None:
    proof.note(L.Sum(x, A, c).eq(L.size(A) * c), by=linearity)


def identity(facts: Facts, left: Term, right: Term) -> Theorem:
    """⊢ left = right, for one rational function written in two ways."""
    rule = rules.field(left, right)
    while rule.claim.operator is not EQ:
        premise = rule.claim.operands[0]
        rule = logic.detach(rule, facts.need(premise, premise.operands[0].operands[0]))
    return rule


def through_tuple(term: Term, member: Term) -> Term:
    """The function that gives the term from the member, which may be a tuple of parts of it."""
    place = Var("§tuple", member.sort)

    def projections(whole: Term, path: Term) -> Iterator[tuple[Term, Term]]:
        if whole.operator is L.pair:
            yield from projections(whole.operands[0], L.first(path))
            yield from projections(whole.operands[1], L.second(path))
        else:
            yield whole, path

    for part, projection in projections(member, place):
        term = logic.with_hole(term, part)(projection)
    return Lambda(place, term)


def without_tuples(theorem: Theorem) -> Theorem:
    return rewritten(theorem, law(basics.pair_parts))


class Normaliser:
    """Each method gives ⊢ term = its normal form.

    Unlike `search.normal`, it supposes the side conditions that it cannot prove, and leaves squares
    and random sums as they are written, since the hypotheses of a theorem are read off them.
    """

    def __init__(
        self, facts: Facts, whole: Collection[Term] = (), opened: Collection[Term] = ()
    ) -> None:
        """The terms in `whole` stay as they are. The symbols in `opened` are being replaced."""
        self.facts = facts
        self.whole = whole
        self.opened = opened

    def __call__(self, term: Term) -> Theorem:
        operator = term.operator
        if term in self.whole or not term.free:
            return rules.reflexivity(term)
        if is_symbol(term) or (operator is L.EXPECTATION and term.operands[0] != LAW):
            return self._symbol(term)
        if operator is L.EXPECTATION:
            return self._mean(term)
        if operator is L.SUM:
            return self._sum(term)
        if any(operand.sort.is_function for operand in term.operands):
            return rules.reflexivity(term)
        return logic.congruence(head_of(term), [self(operand) for operand in term.operands])

    def _symbol(self, term: Term) -> Theorem:
        if term in self.opened:
            return rules.reflexivity(term)
        for equation in equations(self.facts.context, term):
            if term not in subterms(value(equation)):
                inner = Normaliser(self.facts, self.whole, [*self.opened, term])
                return then(equation, inner(value(equation)))
        return rules.reflexivity(term)

    def _mean(self, term: Term) -> Theorem:
        if W in term.free:
            return rules.reflexivity(term)
        same = logic.congruence(
            L.EXPECTATION, [rules.reflexivity(LAW), logic.abstraction(W, self(term.operands[1](W)))]
        )
        body = value(same).operands[1](W)
        scale, core, shift = affine(body, W, self.whole)
        if core != body:
            arranged = logic.abstraction(W, rules.arithmetic(body.eq(scale * core + shift)))
            linear = self.facts.meet(mean_of_affine(mu=LAW, f=Lambda(W, core), c=scale, b=shift))
            return then(
                same,
                logic.congruence(L.EXPECTATION, [rules.reflexivity(LAW), arranged]),
                deep(linear, [self._mean(E(W, LAW, core))]),
            )
        if known := next(equations(self.facts.context, value(same)), None):
            if (
                body.operator is L.SUM
                or not holds_operator(value(known), L.EXPECTATION)
                or not self._alike(body)
            ):
                return then(same, known)
        if body.operator is L.SUM and W not in body.operands[0].free and body not in self.whole:
            inside, index = self.facts.within(*body.operands)
            terms = L.lambdas([W, index], body.operands[1](index))
            rule = law(expectation_of_sum)(mu=LAW, Y=body.operands[0], F=terms)
            bounded = inside.closed(inside.finite(Bounded(Lambda(W, terms(W, index)))))
            exchanged = logic.detach(rule, self.facts.need(rule.claim.operands[0]), bounded)
            return then(same, exchanged, self(value(exchanged)))
        if alike := self._alike(body):
            return then(same, alike, *list(equations(self.facts.context, value(alike)))[:1])
        return same

    def _alike(self, body: Term) -> Theorem | None:
        """⊢ E[g(Xᵢ)] = E[g(X₁)], where the Xᵢ have one law."""
        guard = self.facts.givens[-1] if self.facts.givens else L.TRUE
        first, _, index = guard.operands if guard.operator is L.Range else (ZERO, ZERO, ZERO)
        if not isinstance(index, Var) or index not in body.free:
            return None
        for rule in self.facts.context.rules:
            tests = [v for v in rule.variables if is_test(v) and rule.conclusion.operator is EQ]
            if (
                not tests
                or rule.conclusion.operands[0].operator is not L.EXPECTATION
                or len(rule.variables) != 3
            ):
                continue
            one, other = (side.operands[1](W).operands[-1] for side in rule.conclusion.operands)
            (mine,) = one.free & rule.variables
            (theirs,) = other.free & rule.variables
            test = through_tuple(body, Lambda(mine, one)(index))
            if not test.free.isdisjoint([W, index]):
                continue
            differs = self.facts.context.assuming(index.ne(first))
            if found := differs.fire(
                rule, {mine: index, theirs: first, tests[0]: test}, NO_HINTS, DEPTH
            ):
                found = rules.discharge(index.ne(first), without_tuples(found))
                same = logic.replacing(E(W, LAW, body), rules.assume(index.eq(first)))
                return logic.by_cases(rules.discharge(index.eq(first), same), found)
        return None

    def _sum(self, term: Term) -> Theorem:
        domain, function = term.operands
        if is_size(term):
            return self._count(domain)
        if W in term.free and W in domain.free:
            return rules.reflexivity(term)
        inside, index = self.facts.within(domain, function)
        pointwise = Normaliser(inside, self.whole, self.opened)(function(index))
        body = value(pointwise)
        same = self._termwise(inside, term, pointwise)
        if W in body.free:
            return same
        if index not in body.free:
            return then(same, self.of_equal_terms(domain, body))
        for other in (squares(index) for squares in self._squares(domain)):
            if index not in (ratio := simplified(body / other)).free:
                arranged = self._termwise(
                    inside, value(same), identity(inside, body, ratio * other)
                )
                return then(
                    same,
                    arranged,
                    self.facts.meet(sum_of_multiples(A=domain, c=ratio, f=Lambda(index, other))),
                )
        linear = None if holds_operator(body, POWER) else linearity(self.facts.context, value(same))
        if linear is None:
            return same
        return then(same, deep(linear, [self._count(domain)]))

    def of_equal_terms(self, domain: Term, term: Term) -> Theorem:
        total = self.facts.meet(equal_terms(A=domain, c=term))
        return deep(total, [self._count(domain)])

    def _squares(self, domain: Term) -> list[Term]:
        """The terms of the claim's own sums of squares, which other sums are made multiples of."""
        claim = self.facts.case.problem.claim
        sums = [
            part
            for part, _ in occurrences(claim)
            if part.operator is L.SUM and part.free <= claim.free
        ]
        return [s.operands[1] for s in sums if s.operands[0] == domain and holds_operator(s, POWER)]

    def _termwise(self, inside: Facts, term: Term, pointwise: Theorem) -> Theorem:
        if pointwise.claim.operands[0] == value(pointwise):
            return rules.reflexivity(term)
        index = inside.own[0]
        assert isinstance(index, Var)
        rule = sum_congruence(
            A=term.operands[0], f=term.operands[1], g=Lambda(index, value(pointwise))
        )
        return self.facts.meet(rule, inside.closed(pointwise))

    def _count(self, domain: Term) -> Theorem:
        if domain.operator is not L.Range:
            return rules.reflexivity(L.size(domain))
        first, last = domain.operands
        if first == ONE:
            counted = self.facts.meet(size_of_range(n=last))
        else:
            counted = self.facts.need(L.size(domain).eq(simplified(last - first + 1)))
        return then(counted, self(value(counted)))
