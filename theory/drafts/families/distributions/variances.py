"""Applies Bernstein's inequality, with the range and the variance that the assumptions suggest."""

from collections.abc import Iterator
from itertools import permutations, product

from theory.drafts.families.distributions import bernstein, means
from theory.logic.kernel import rules
from theory.logic.kernel.rules import Theorem, cite
from theory.logic.lemmas.bounded import size_bound
from theory.logic.proof import logic
from theory.logic.proof.formulas import oriented
from theory.logic.search.binders import beneath, like
from theory.logic.search.lifting import lifted, needs_a_bound, totals_in
from theory.logic.search.normal import normal, tidy, value
from theory.logic.search.polynomials import ZERO, as_quotient, simplified, total
from theory.logic.search.rearranging import arithmetic_parts
from theory.logic.search.saturation import by_linearity
from theory.logic.search.scope import Scope
from theory.logic.terms import language as L
from theory.logic.terms.core import EQ, LE, LT, Lambda, Term


def by_bernstein(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    """Put Bernstein's bound for the probability of one tail of a sum, or of both."""
    for chance in totals_in([goal]) if goal.operator is not EQ else ():
        _, outcome, _ = beneath(scope, chance)
        body = chance.operands[1](outcome)
        event = oriented(body.operands[0]) if body.operator is L.indicator else body
        sums = [part for part in totals_in([event]) if outcome in part.free]
        is_tail = event.operator in (LE, LT) and [part.operator for part in sums] == [L.SUM]
        if is_tail:
            return _Tails(scope, chance, sums[0]).proof(goal, *event.operands)
    return None


class _Tails:
    """Of one sum, in the event of one probability."""

    def __init__(self, scope: Scope, chance: Term, whole: Term) -> None:
        self.scope = scope
        self.chance = chance
        self.whole = whole
        self.law = chance.operands[0]
        self.under_mean, self.outcome, _ = beneath(scope, chance)
        self.inside, self.index, self.guards = beneath(self.under_mean, whole)
        self.term = whole.operands[1](self.index)
        self.leaf, *self.others = means.leaves(self.term, self.outcome) or [self.term]
        self.mean = means.stated_mean(self.inside, self.law, self.outcome, self.leaf)
        self.centre = logic.with_hole(self.term, self.leaf)(value(self.mean))

    def proof(self, goal: Term, low: Term, high: Term) -> Theorem | None:
        """The goal, where the event is low ≤ high. A lower bound is one on the opposite event."""
        is_upper = needs_a_bound(goal, self.chance)
        low, high = (low, high) if is_upper else (high, low)
        signed = [high.operands[0], -high.operands[0]] if high.operator is L.Abs else [high]
        excesses = [side - low for side in signed]
        family = L.lambdas([self.outcome, self.index], self.leaf)
        apart = means.independence(
            self.scope, L.Independent(self.law, self.whole.operands[0], family)
        )
        scale = self.scale(excesses[0])
        if self.others or apart is None or scale is None:
            return None
        size = scale if self.scope.plausible(scale > 0) else -scale
        count = total([L.indicator(excess >= 0) for excess in excesses])
        event = self.chance.operands[1](self.outcome)
        spare = count - (event if is_upper else 1 - event)
        widths, variances = dict.fromkeys(self.widths()), dict.fromkeys(self.variances(goal))
        solved = dict.fromkeys(self.exponents(goal, excesses[0]))
        for width, variance, exponent in product(widths, variances, solved):
            values = {"b": tidy(size * width), "v": tidy(size**2 * variance)}
            levels = map(self.level, excesses)
            exponents = [
                bernstein.exponent(a, **values) if exponent is None else exponent for a in levels
            ]
            limit = total([L.exp(-own) for own in exponents])
            stronger = logic.with_hole(goal, self.chance)(limit if is_upper else 1 - limit)
            if not self.scope.plausible(stronger):
                continue
            rates = [self.rate(excess, values, exponent) for excess in excesses]
            if not all(rates) or not (enough := self.scope.prove(stronger, 1)):
                continue
            pairs = zip(excesses, filter(None, rates), strict=True)
            facts = [self.bound(excess, apart, values, rate) for excess, rate in pairs]
            facts += [lifted(self.scope, self.chance, self.outcome, spare, 0), enough]
            if all(facts):
                return by_linearity(self.scope, goal, *filter(None, facts))
        return None

    def exponents(self, goal: Term, excess: Term) -> list[Term | None]:
        """The L for which a level with a root may have been solved; or None, for any other."""
        parts = list(arithmetic_parts(self.level(excess)))
        if not any(part.operator is L.sqrt for part in parts):
            return [None]
        powers = (part for part in arithmetic_parts(goal) if part.operator is L.exp)
        logarithms = (part for part in parts if part.operator is L.ln)
        return [*logarithms, *(tidy(-power.operands[0]) for power in powers)]

    def rate(self, excess: Term, values: dict[str, Term], exponent: Term | None) -> Theorem | None:
        """⊢ that some rate gives this exponent, or the best one for the level."""
        level = self.level(excess)
        if exponent is None:
            return self.scope.meet(bernstein.rate_for_level(a=level, **values), 1)
        root = L.sqrt(2 * values["v"] * exponent)
        if not self.scope.plausible(bernstein.level(root, values["b"], exponent) <= level):
            return None
        return self.scope.meet(
            bernstein.rate_for_exponent(a=level, q=root, L=exponent, **values), 1
        )

    def scale(self, excess: Term) -> Term | None:
        """The constant by which the excess grows with the sum."""
        form = as_quotient(excess)
        slopes = form.coefficients(self.whole) if form else None
        if (
            form is None
            or not slopes
            or max(slopes) != 1
            or self.outcome in self.level(excess).free
        ):
            return None
        return simplified(slopes[1] / form.below)

    def level(self, excess: Term) -> Term:
        """By how much the excess is below 0 when each term is at its mean."""
        at_centre = logic.with_hole(excess, self.whole)(like(self.whole, self.index, self.centre))
        return tidy(value(normal(self.scope, -at_centre)))

    def ranges(self) -> list[Term]:
        claims = [oriented(fact.claim) for fact in self.inside.context.consequences([self.leaf])]
        return [claim for claim in claims if claim.operator in (LE, LT)]

    def range_of_mean(self) -> Iterator[Theorem]:
        """⊢ that the mean is below or above a constant, as the variable is."""
        for claim in self.ranges():
            at = logic.with_hole(LE(*claim.operands), self.leaf)
            mean, stated = self.mean.claim.operands
            if self.leaf in claim.operands and (within := self.inside.prove(at(mean), 1)):
                yield from filter(None, [self.inside.arithmetic(at(stated), [within, self.mean])])

    def widths(self) -> Iterator[Term]:
        """The constants that bound one variable, and their differences."""
        sides = [side for claim in self.ranges() for side in claim.operands]
        ends = [side for side in sides if {self.outcome, self.index}.isdisjoint(side.free)]
        ends = [end for end in ends if not any("§" in symbol.name for symbol in end.free)]
        candidates = [*ends, *(high - low for high, low in permutations(ends, 2))]
        widths = (width for width in map(tidy, candidates) if width != ZERO)
        return (width for width in widths if self.scope.plausible(width >= 0))

    def variances(self, goal: Term) -> Iterator[Term]:
        """The sum of second moments or of variances, and what is assumed to bound it."""
        mean = like(self.chance, self.outcome, self.leaf)
        bodies = (self.leaf**2, (self.leaf - mean) ** 2)
        moments = [like(self.chance, self.outcome, body) for body in bodies]
        sums = [like(self.whole, self.index, moment) for moment in moments]
        facts = [*self.inside.context.consequences(moments), *self.scope.context.facts.values()]
        for claim in (oriented(fact.claim) for fact in facts):
            for own, bound in permutations(claim.operands) if claim.operator in (LE, EQ) else ():
                if own in moments:
                    yield value(normal(self.scope, like(self.whole, self.index, bound)))
                elif own in sums:
                    yield bound
        if len(totals_in([goal])) > 1:
            yield from sums

    def bound(
        self, excess: Term, apart: Theorem, values: dict[str, Term], rate: Theorem
    ) -> Theorem | None:
        """⊢ P(excess ≥ 0) ≤ Bernstein's bound."""
        scale = self.scale(excess)
        if scale is None:
            return None
        centred = scale * (self.term - self.centre)
        size = size_bound(self.inside.context, centred, frozenset([self.outcome]))
        if size is None:
            return None
        signs, gain = rate.claim.operands
        rule = bernstein.tail_bound(
            mu=self.law,
            I=self.whole.operands[0],
            X=apart.claim.operands[2],
            h=Lambda(self.index, logic.with_hole(centred, self.leaf)),
            S=Lambda(self.index, value(size)),
            V=Lambda(self.index, like(self.chance, self.outcome, centred**2)),
            A=Lambda(self.outcome, excess >= 0),
            a=self.level(excess),
            r=signs.operands[0].operands[0],
            L=gain.operands[0],
            **values,
        )
        named = cite("Bernstein's inequality", rule)
        tame = self.tameness(centred, size, values["b"])
        rest = tame and logic.detach(named, apart, rate, tame)
        small = rest and self.scope.prove(rest.claim.operands[0], 1)
        if rest is None or small is None:
            return None
        passes = rest.claim.operands[1].operands[0].operands[0](self.outcome)
        passed = by_linearity(self.under_mean, passes)
        return passed and self.scope.meet(rest, -1, small, rules.generalize(self.outcome, passed))

    def tameness(self, centred: Term, size: Theorem, width: Term) -> Theorem | None:
        """⊢ what the inequality asks of each term, whose variance is left as it is."""
        moment = like(self.chance, self.outcome, centred**2)
        below = self.inside.knowing(*self.range_of_mean()).prove(centred <= width, 0)
        fair = self.inside.prove(like(self.chance, self.outcome, centred).eq(0), 1)
        spread = self.inside.prove(moment <= moment, 0)
        if below is None or fair is None or spread is None:
            return None
        bounded = logic.both(*(logic.close([self.outcome], fact) for fact in (size, below)))
        each = logic.both(bounded, logic.both(fair, spread))
        return logic.close([self.index, *self.guards], each)
