"""From a bound for every loss in [0, 1] to its other side and to any range, by a change of loss."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache, reduce

from theory.bounds.derived.building import (
    EARLIER,
    apply_at_risk,
    at_risk,
    built_on,
    know_signs,
    steps_of,
)
from theory.bounds.extensions import holdout
from theory.bounds.paper.events import conclude, event_of, for_member
from theory.bounds.paper.setting import ZERO, S, delta
from theory.bounds.structures.corollary import summands
from theory.bounds.structures.simplifying import by_shape, tidier
from theory.logic.kernel.rules import Theorem
from theory.logic.lemmas.affine import affine_lipschitz, affine_variance, size_from_range
from theory.logic.lemmas.linear import linearity
from theory.logic.lemmas.sums import size_of_range
from theory.logic.proof import logic
from theory.logic.proof.abbreviation import Gloss, own_variable
from theory.logic.proof.calc import Proof
from theory.logic.proof.formulas import conjuncts
from theory.logic.proof.matching import head_of
from theory.logic.proof.statement import Statement
from theory.logic.proof.transcript import Entry, Remark
from theory.logic.terms.core import AND, IMPLIES, NEGATE, Number, Term, Var, substitute
from theory.logic.terms.language import FORALL, VARIANCE, Abs, ForAll, Lipschitz, lambdas

# The constants that measure the loss, each with the power of the loss's unit that it carries.
_UNITS = {Var("L"): 1, Var("V"): 2}


def _opened(claim: Term) -> tuple[list[Term], Term]:
    """The variables and assumptions that a hypothesis begins with, and the rest of it."""
    givens: list[Term] = []
    while claim.operator in (FORALL, IMPLIES):
        if claim.operator is FORALL:
            givens.append(own_variable(claim.operands[0]))
            claim = claim.operands[0](givens[-1])
        else:
            givens.append(claim.operands[0])
            claim = claim.operands[1]
    return givens, claim


class _Change:
    """The loss cℓ + p in place of ℓ, where `written` says how to write that."""

    def __init__(self, bound: Statement, written: Callable[[Term], Term], slope: Term) -> None:
        self.bound = bound
        self.written = written
        self.slope = slope
        (self.loss,) = [v for v in bound.claim.free if v.name == holdout.loss.name]
        self.conditions = [claim for claim in bound.hypotheses if self.loss in claim.free]
        (self.range,) = [c for c in self.conditions if _opened(c)[1].operator is AND]
        givens, in_range = _opened(self.range)
        self.value = in_range.operands[1].operands[0]
        self.arguments = [given for given in givens if isinstance(given, Var)]
        self.new_loss = lambdas(self.arguments, written(self.value))
        self.empirical = bound.parts.get("r_hat", holdout.empirical)
        self.risk = next(
            named.meaning
            for named in reversed(bound.abbreviations)
            if named.symbol.name == holdout.r.name
        )

    def introduce(self, proof: Proof, in_range: Term, constants: dict[Var, Term]) -> None:
        """Name the new loss, and show that it meets what the bound asks of a loss."""
        name = Var(self.loss.name + "'", self.loss.sort)
        proof.say("Consider the loss ", name(*self.arguments).eq(self.written(self.value)), ".")
        givens, between = _opened(in_range)
        low, high = between.operands[0].operands[0], between.operands[1].operands[1]
        with proof.given(*givens):
            proof.meet(size_from_range(a=low, b=high, t=self.value), "the loss has a range")
        for condition in self.conditions:
            givens, claim = _opened(condition)
            goal = substitute(claim, {self.loss: self.new_loss, **constants})
            with proof.given(*givens):
                self._meet(proof, goal, between if condition == self.range else claim)

    def _meet(self, proof: Proof, goal: Term, known: Term) -> None:
        line = {"c": self.slope, "p": self.written(ZERO)}
        if goal.operator is Lipschitz:
            ends = dict(zip(("u", "L", "v", "M"), (*known.operands, *goal.operands), strict=True))
            proof.meet(affine_lipschitz(**line, **ends), "the Lipschitz constant scales")
        elif goal.operands[0].operator is VARIANCE:
            law, old = known.operands[0].operands
            new = goal.operands[0].operands[1]
            same = proof.meet(affine_variance(mu=law, f=old, g=new, **line), "the variance scales")
            proof.note(goal, by=[same, proof.note(known)])
        else:
            proof.note(goal, by=proof.note(known))

    def unpack(self, proof: Proof, likely: Theorem) -> Theorem:
        """What the assumed event for the new loss says, in terms of the old loss."""
        found = _assumed(proof, self.bound, likely)
        for mean in (self.risk, self.empirical):
            new = substitute(mean, {self.loss: self.new_loss})
            same = proof.note(new.eq(self.written(mean)), by=[linearity, size_of_range])
            found = logic.transport(logic.replacing(found.claim, same), found)
        return proof.know(found)


def _scope(bound: Statement) -> Sequence[Term]:
    return () if bound.for_all is None else (bound.for_all[0], bound.for_all[1](bound.for_all[0]))


def _any_member(bound: Statement) -> Gloss:
    return (".",) if bound.for_all is None else (", and let ", _scope(bound)[1], ".")


def _assumed(proof: Proof, bound: Statement, likely: Theorem) -> Theorem:
    event = event_of(likely)
    return for_member(proof, event, bound.for_all[0]) if bound.for_all else proof.note(event)


def _width(limit: Term, empirical: Term) -> list[Term]:
    """The summands that a limit adds to the empirical risk, if it has that form."""
    first, *rest = summands(limit)
    return rest if first == empirical else []


def _arithmetic(goal: Term, facts: Sequence[Theorem], change: _Change) -> Theorem:
    return by_shape(goal, facts, [change.risk, change.empirical])


@cache
def two_sided(bound: Statement) -> Statement:
    """The bound for ℓ and for 1 − ℓ, each at half the risk."""
    mirror = _Change(bound, lambda value: 1 - value, Number(-1))
    upper = at_risk(bound.inequality, delta / 2)
    limit = upper.operands[1]
    if width := _width(limit, mirror.empirical):
        conclusions = [Abs(mirror.risk - mirror.empirical) <= reduce(Term.__add__, width)]
    else:
        mirrored = logic.with_hole(limit, mirror.empirical)(1 - mirror.empirical)
        conclusions = [upper, mirror.risk >= 1 - mirrored]

    def argue(proof: Proof, statement: Statement) -> None:
        mirror.introduce(proof, mirror.range, {})
        above = apply_at_risk(proof, bound, delta / 2, {})
        below = apply_at_risk(proof, bound, delta / 2, {mirror.loss: mirror.new_loss})
        saying: Gloss = (
            f"By {EARLIER}, the bounds for the two losses each hold with probability at least ",
            1 - delta / 2,
            ". Suppose that both hold",
            *_any_member(bound),
        )
        with proof.given(S, event_of(above) & event_of(below), *_scope(bound), saying=saying):
            sides = [_assumed(proof, bound, above), mirror.unpack(proof, below)]
            proof.show(sides[0].claim, "the bound for the loss")
            proof.show(sides[1].claim, "the bound for its mirror image, and linearity")
            proof.know(_arithmetic(reduce(Term.__and__, conclusions), sides, mirror))
        conclude(proof, statement, above, below)

    return built_on(
        lambda: steps_of(bound),
        bound,
        ("Both sides.",),
        argue,
        inequality=conclusions[0],
        also=conclusions[1:],
    )


def _length(low: Term, high: Term) -> Term:
    if low == ZERO:
        return high
    if low.operator is NEGATE and low.operands[0] == high:
        return 2 * high
    return tidier(_less(high, low))


def _less(value: Term, low: Term) -> Term:
    if low.operator is NEGATE:
        return value + low.operands[0]
    if isinstance(low, Number) and low.value <= 0:
        return value + Number(-low.value) if low.value else value
    return value - low


def _times(span: Term, term: Term) -> Term:
    return term if span == Number(1) else span * term


def _in_range(claim: Term, change: _Change, low: Term, span: Term) -> Term:
    """What a conclusion for the loss in [0, 1] comes to for the loss itself."""
    left, limit = claim.operands
    width = summands(limit) if left.operator is Abs else _width(limit, change.empirical)
    if width:
        start = [] if left.operator is Abs else [change.empirical]
        scaled = [_times(span, term) if term.free.isdisjoint(_UNITS) else term for term in width]
        return left <= reduce(Term.__add__, [*start, *scaled])
    limit = _times(span, logic.with_hole(limit, change.empirical)(change.written(change.empirical)))
    return head_of(claim)(left, limit if low == ZERO else low + limit)


@lru_cache(maxsize=64)
def with_range(bound: Statement, low: Term, high: Term) -> Statement:
    """The bound for a loss in [a, b], from that for (ℓ − a)/(b − a)."""
    span = _length(low, high)
    change = _Change(
        bound,
        lambda value: _less(value, low) if span == Number(1) else _less(value, low) / span,
        1 / span,
    )
    constants = {
        constant: constant / (span if power == 1 else span**power)
        for constant, power in _UNITS.items()
        if constant in bound.claim.free
    }
    givens, _ = _opened(change.range)
    in_range = _closed(givens, (low <= change.value) & (change.value <= high))
    conclusions = [_in_range(c, change, low, span) for c in (bound.inequality, *bound.also)]

    def argue(proof: Proof, statement: Statement) -> None:
        proof.note(span > 0)
        change.introduce(proof, in_range, constants)
        likely = proof.apply(bound.theorem, {change.loss: change.new_loss, **constants}, EARLIER)
        saying: Gloss = (
            "It has values in [0, 1], so its bound holds with probability at least ",
            1 - delta,
            ". Suppose that it holds",
            *_any_member(bound),
        )
        with proof.given(S, event_of(likely), *_scope(bound), saying=saying):
            unit = change.unpack(proof, likely)
            facts = [unit, proof.note(span > 0), *_rescalings(proof, bound, constants, span)]
            for claim in conjuncts(unit.claim):
                proof.have(claim, "the bound for the new loss, and linearity", by=unit)
            both = proof.know(_arithmetic(reduce(Term.__and__, conclusions), facts, change))
            for claim in conclusions:
                proof.have(claim, "multiplying by the length of the range", by=both)
            proof.know(both)
        conclude(proof, statement, likely)

    def earlier() -> list[Entry]:
        first = Remark(("We first treat every loss with values in [0, 1].",))
        return [first, *steps_of(bound)]

    hypotheses: list[Term] = []
    for claim in bound.hypotheses:
        ordered = [low < high] if (low < high).free else []
        hypotheses += [*ordered, in_range] if claim == change.range else [claim]
    return built_on(
        earlier,
        bound,
        ("The range.",),
        argue,
        hypotheses=hypotheses,
        inequality=conclusions[0],
        also=conclusions[1:],
    )


def _closed(givens: Sequence[Term], claim: Term) -> Term:
    for given in reversed(givens):
        claim = ForAll(given, claim) if isinstance(given, Var) else given.implies(claim)
    return claim


def _rescalings(
    proof: Proof, bound: Statement, constants: dict[Var, Term], span: Term
) -> Iterator[Theorem]:
    """That each term of the bound with a constant of the loss in it scales with the loss."""
    for term in summands(bound.inequality.operands[1]):
        if not term.free.isdisjoint(constants):
            know_signs(proof, term)
            yield proof.note((span * substitute(term, constants)).eq(term))
