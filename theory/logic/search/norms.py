"""Norms and inner products: the triangle inequality, Cauchy-Schwarz and Hölder, on whole vectors.

A vector is a function on a finite set. Its norms are sums and maxima, so all this also serves for
plain sums.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

from theory.logic.kernel import rules
from theory.logic.kernel.rules import Theorem, cite
from theory.logic.lemmas import norms as lemmas
from theory.logic.lemmas.bounded import size_bound
from theory.logic.lemmas.order import sup_upper
from theory.logic.proof import logic
from theory.logic.proof.formulas import atoms, factors
from theory.logic.proof.lemma import Lemma
from theory.logic.proof.monomials import expanded
from theory.logic.proof.occurrences import occurrences
from theory.logic.search import operator_facts, scalar_facts
from theory.logic.search.binders import beneath, like
from theory.logic.search.lifting import needs_a_bound
from theory.logic.search.normal import equal, normal, order, tidy, value
from theory.logic.search.polynomials import ONE, ZERO, combination, product, total
from theory.logic.search.rearranging import arithmetic_parts, through, weak_sign
from theory.logic.search.saturation import Premises
from theory.logic.search.scope import Scope
from theory.logic.terms import language as L
from theory.logic.terms.core import EQ, MULTIPLY, POWER, Lambda, Number, Term, Var
from theory.logic.terms.language import EXPECTATION, SUM, SUP, Abs, sqrt

_TRIANGLE = "the triangle inequality"
_MOST_NORMS, _MOST_SUMMANDS, _MOST_RELATIONS = 8, 4, 10


class Kind(NamedTuple):
    of: Callable[[Var, Term, Term], Term]
    triangle: Lemma
    homogeneous: Lemma
    of_a_sum: Lemma
    of_a_mean: Lemma


_ONE = Kind(
    lambda x, domain, body: L.Sum(x, domain, Abs(body)),
    *(lemmas.one_triangle, lemmas.one_homogeneous, lemmas.one_of_a_sum, lemmas.one_of_a_mean),
)
_TWO = Kind(
    lambda x, domain, body: sqrt(L.Sum(x, domain, body**2)),
    *(lemmas.two_triangle, lemmas.two_homogeneous, lemmas.two_of_a_sum, lemmas.two_of_a_mean),
)
_LARGEST = Kind(
    lambda x, domain, body: L.Sup(x, domain, Abs(body)),
    *(
        lemmas.largest_triangle,
        lemmas.largest_homogeneous,
        lemmas.largest_of_a_sum,
        lemmas.largest_of_a_mean,
    ),
)


class Norm(NamedTuple):
    kind: Kind
    domain: Term
    vector: Term

    @property
    def term(self) -> Term:
        x = Var("§coordinate", self.vector.sort.parts[0])
        return self.kind.of(x, self.domain, self.vector(x))

    @property
    def total(self) -> Term:
        """The sum or maximum in it."""
        return self.term.operands[0] if self.kind is _TWO else self.term


def as_norm(atom: Term) -> Norm | None:
    """The norm of which this is the sum or the maximum."""
    if atom.operator not in (SUM, SUP):
        return None
    x = Var("§coordinate", atom.operands[1].sort.parts[0])
    body = atom.operands[1](x)
    is_square = body.operator is POWER and body.operands[1] == Number(2) and atom.operator is SUM
    if (body.operator is not Abs and not is_square) or x not in body.free:
        return None
    kind = _TWO if is_square else _ONE if atom.operator is SUM else _LARGEST
    return Norm(kind, atom.operands[0], Lambda(x, body.operands[0]))


def norms_in(*claims: Term) -> list[Norm]:
    return list(
        dict.fromkeys(
            filter(None, (as_norm(part) for claim in claims for part in arithmetic_parts(claim)))
        )
    )


@dataclass
class Space:
    """The vectors on one set that bear on a goal."""

    scope: Scope
    goal: Term
    model: Term  # Some sum over the set.

    def __post_init__(self) -> None:
        self.domain = self.model.operands[0]
        self.inside, self.x, self.guards = beneath(self.scope, self.model)
        self.shown = [norm for norm in norms_in(self.goal) if norm.domain == self.domain]
        self.pairs = [
            pair
            for part in dict.fromkeys(arithmetic_parts(self.goal))
            if (pair := self._as_pair(part))
        ]
        self.norms = self._bounded()

    def _as_pair(self, atom: Term) -> tuple[Term, Term] | None:
        is_sum = atom.operator is SUM and atom.operands[0] == self.domain
        body = atom.operands[1](self.x) if is_sum else ONE
        if body.operator is not MULTIPLY or not all(self.x in side.free for side in body.operands):
            return None
        return Lambda(self.x, body.operands[0]), Lambda(self.x, body.operands[1])

    def coefficients(self, vector: Term) -> dict[Term, Term]:
        parts = expanded(value(normal(self.inside, vector(self.x))), self.x, order)
        return {basic: tidy(multiple) for multiple, basic in parts if tidy(multiple) != ZERO}

    def _bounded(self) -> list[Norm]:
        """The norms that the goal shows, and those of which something is assumed."""
        context = self.scope.context
        known = [norm for norm in norms_in(*context.facts) if norm.domain == self.domain]
        general = [n for rule in context.rules if rule.variables for n in norms_in(rule.conclusion)]
        kinds = dict.fromkeys(norm.kind for norm in general if norm.domain == self.domain)
        vectors = [
            *(norm.vector for norm in self.shown),
            *(vector for pair in self.pairs for vector in pair),
        ]
        basics = [
            Lambda(self.x, basic)
            for vector in vectors
            if kinds
            for basic in self.coefficients(vector)
        ]
        for norm in (
            Norm(kind, self.domain, vector)
            for kind in kinds
            for vector in dict.fromkeys(vectors + basics)
        ):
            known += [norm] if any(context.consequences([norm.term, norm.total])) else []
        return list(dict.fromkeys([*self.shown, *known]))[:_MOST_NORMS]

    def _pointwise(self, left: Term, right: Term) -> Theorem | None:
        same = equal(self.inside, left, right)
        return same and logic.close([self.x, *self.guards], same)

    def triangle(self, norm: Norm, parts: Sequence[tuple[Term, Term]]) -> Theorem | None:
        """⊢ ‖Σ c v‖ ≤ Σ |c| ‖v‖, which is an equation for one part."""
        (multiple, vector), rest, x = parts[0], parts[1:], self.x
        first = Lambda(x, multiple * vector(x))
        whole = first if rest else norm.vector
        scaled = self._pointwise(whole(x), first(x))
        rule = norm.kind.homogeneous(A=self.domain, h=whole, f=vector, c=multiple)
        alone = scaled and self.scope.meet(
            cite("homogeneity of norms" * (not rest), rule), -1, scaled
        )
        if alone is None or not rest:
            return alone
        others = Lambda(x, total([c * v(x) for c, v in rest]))
        added, later = (
            self._pointwise(norm.vector(x), first(x) + others(x)),
            self.triangle(norm._replace(vector=others), rest),
        )
        split = added and self.scope.meet(
            norm.kind.triangle(A=self.domain, h=norm.vector, f=first, g=others), -1, added
        )
        if split is None or later is None:
            return None
        hidden = [norm.term, *alone.claim.operands, *later.claim.operands]
        chained = through(
            self.scope, norm.term <= value(alone) + value(later), hidden, split, alone, later
        )
        return chained and cite(_TRIANGLE, chained)

    def relations(self, norm: Norm, among: Sequence[Norm]) -> Iterator[Theorem | None]:
        """Bounds on the norm, one for each shortest way to write its vector by the others."""
        others = [other.vector for other in among if other.kind is norm.kind and other != norm]
        target, used = self.coefficients(norm.vector), list[set[Term]]()
        for chosen in (
            chosen for size in range(_MOST_SUMMANDS) for chosen in combinations(others, size + 1)
        ):
            if not any(shorter <= set(chosen) for shorter in used):
                if multiples := combination(
                    target, [self.coefficients(vector) for vector in chosen]
                ):
                    used.append(set(chosen))
                    yield self.triangle(norm, list(zip(multiples, chosen, strict=True)))

    def pairing(self, f: Term, g: Term) -> Iterator[tuple[Theorem | None, list[Norm]]]:
        """|⟨f, g⟩| ≤ ‖f‖ ‖g‖, for each pair of dual norms that is in use."""
        kinds = {norm.kind for norm in self.norms}
        if _TWO in kinds:
            rule = cite("Cauchy-Schwarz", lemmas.cauchy_schwarz(A=self.domain, f=f, g=g))
            yield self.scope.meet(rule), [Norm(_TWO, self.domain, vector) for vector in (f, g)]
        for one, other in ((f, g), (g, f)) if kinds - {_TWO} else ():
            rule = cite(
                "Hölder's inequality", lemmas.holder_at_the_ends(A=self.domain, f=one, g=other)
            )
            duals = [Norm(_ONE, self.domain, one), Norm(_LARGEST, self.domain, other)]
            if any(self._is_spanned(dual) for dual in duals):
                yield self.scope.meet(rule), duals
                yield (
                    equal(
                        self.scope,
                        *(
                            like(self.model, self.x, a(self.x) * b(self.x))
                            for a, b in ((f, g), (g, f))
                        ),
                    ),
                    [],
                )

    def _is_spanned(self, norm: Norm) -> bool:
        basics = {
            basic
            for other in self.norms
            if other.kind is norm.kind
            for basic in self.coefficients(other.vector)
        }
        return self.coefficients(norm.vector).keys() <= basics

    def comparisons(self, norms: Sequence[Norm]) -> Iterator[Theorem | None]:
        """Between different norms of one vector."""
        for vector in dict.fromkeys(
            a.vector for a, b in combinations(norms, 2) if a.vector == b.vector
        ):
            for lemma in (lemmas.largest_below_two, lemmas.squares_between, lemmas.one_below_two):
                yield self.scope.meet(cite("comparing norms", lemma(A=self.domain, f=vector)))

    def has_further_norms(self) -> bool:
        """Whether any is spoken of under a binder or in an assumption."""
        context = self.scope.context
        claims = (self.goal, *context.facts, *(rule.conclusion for rule in context.rules))
        found = (as_norm(part) for claim in claims for part, _ in occurrences(claim))
        return any(norm and norm.domain == self.domain and norm not in self.shown for norm in found)

    def averages(self) -> Iterator[Term]:
        """The coordinates of sums and means of vectors under a norm, or whose norms are added."""
        for norm in self.shown:
            parts = atoms(norm.vector(self.x))
            yield from (
                part
                for part in parts
                if part.operator in (SUM, EXPECTATION) and self.x in part.free
            )
        for atom in (
            part for part in arithmetic_parts(self.goal) if part.operator in (SUM, EXPECTATION)
        ):
            index = Var("§index", atom.operands[1].sort.parts[0])
            body = atom.operands[1](index)
            for norm in [norm for norm in norms_in(body) if norm.domain == self.domain][:1]:
                weight = product([factor for factor in factors(body) if not norms_in(factor)])
                yield like(atom, index, product([weight, norm.vector(self.x)]))

    def of_an_average(self, kind: Kind, coordinate: Term) -> Theorem | None:
        """⊢ ‖Σ v‖ ≤ Σ ‖v‖, or the same for a mean."""
        domain, function = coordinate.operands
        index = Var("§index", function.sort.parts[0])
        values = {"A": self.domain, "F": L.lambdas([index, self.x], function(index))}
        if self.x in domain.free:
            return None
        if coordinate.operator is SUM:
            return self.scope.meet(cite(_TRIANGLE, kind.of_a_sum(Y=domain, **values)))
        size = size_bound(self.inside.context, function(index), frozenset([index]))
        rule = size and kind.of_a_mean(nu=domain, M=Lambda(self.x, value(size)), **values)
        bounded = size and logic.close([self.x, *self.guards, index], size)
        return rule and bounded and self.scope.meet(cite("Jensen's inequality", rule), -1, bounded)


def _spaces(scope: Scope, goal: Term) -> Iterator[Space]:
    parts = [part for part in arithmetic_parts(goal) if part.operator in (SUM, SUP)]
    claims = (goal, *scope.context.facts, *(rule.conclusion for rule in scope.context.rules))
    domains = {norm.domain for norm in norms_in(*claims)} if parts else set()
    for domain in dict.fromkeys(
        p.operands[0] for p in parts if scope.focus is None or scope.focus in p.free
    ):
        if domain in domains and scope.side(L.Finite(domain)):
            if (key := ("space", goal, domain)) not in scope.memo:
                scope.memo[key] = Space(scope, goal, L.size(domain))
            yield scope.memo[key]


def _closing(
    scope: Scope, goal: Term, facts: Sequence[Theorem | None], norms: Sequence[Norm]
) -> Theorem | None:
    premises = Premises(scope, goal).add(facts)
    premises.atoms |= dict.fromkeys(norm.term for norm in norms)
    sources = (scalar_facts.signs, operator_facts.signs)
    return premises.about_each(*sources).instances().about_each(*sources).close()


def by_norms(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    """Arithmetic on the norms in sight: first as mere numbers, then with squares expanded."""
    for space in _spaces(scope, goal):
        paired = [found for pair in space.pairs[:4] for found in space.pairing(*pair)]
        wanted = list(
            dict.fromkeys([*space.shown, *(norm for _, duals in paired for norm in duals)])
        )
        norms = list(dict.fromkeys([*wanted, *space.norms]))
        among = [norm for norm in norms if norm in space.norms]
        related = [fact for norm in wanted for fact in space.relations(norm, among)][
            :_MOST_RELATIONS
        ]
        facts = [
            fact
            for fact in (*(fact for fact, _ in paired), *related, *space.comparisons(norms))
            if fact
        ]
        if facts and (theorem := _closing(scope, goal, facts, norms)):
            return theorem
        if theorem := _by_expanding(space):
            return theorem
    return None


def _by_expanding(space: Space) -> Theorem | None:
    """With the inner products of the vectors whose norms are known in normal form."""
    scope, goal = space.scope, space.goal
    norms = [norm for norm in space.norms if norm.kind is _TWO]
    totals = [part for part in dict.fromkeys(arithmetic_parts(goal)) if part.operator is SUM]
    if not norms or not all(space.domain.free <= total_.free for total_ in totals):
        return None
    assumed = (part for fact in scope.context.facts for part in arithmetic_parts(fact))
    totals += [
        part for part in assumed if part.operator is SUM and part.operands[0] == space.domain
    ][:_MOST_NORMS]
    written = [
        normal(scope, atom) for atom in dict.fromkeys([*totals, *(norm.total for norm in norms)])
    ]
    facts: list[Theorem | None] = [
        same for same in written if value(same) != same.claim.operands[0]
    ]
    present = {atom for same in written for atom in atoms(value(same))}
    if facts and (theorem := _closing(scope, goal, facts, norms)):
        return theorem
    count = len(facts)
    for one, other in combinations([norm.vector for norm in norms[:4]], 2):
        same = normal(scope, like(space.model, space.x, one(space.x) * other(space.x)))
        if {atom for atom in atoms(value(same)) if atom.operator is SUM} <= present:
            facts += [same, next(space.pairing(one, other))[0]]
    return _closing(scope, goal, facts, norms) if len(facts) > count else None


def by_averaged_norms(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    """Bound the norm of a sum or mean of vectors by the sum or mean of their norms, and go on."""
    for space in _spaces(scope, goal):
        averages = (
            list(dict.fromkeys(space.averages()))[::-1][:3] if space.has_further_norms() else []
        )
        for norm in (
            norm
            for norm in space.shown
            if averages and norm not in scope.settled and needs_a_bound(goal, norm.term, norm.total)
        ):
            wholes = {
                Norm(norm.kind, norm.domain, Lambda(space.x, average)): average
                for average in averages
            }
            bounds = [rules.reflexivity(norm.term)] if norm in wholes else []
            for bound in filter(None, [*bounds, *space.relations(norm, [*wholes, *space.norms])]):
                used = [whole for whole in wholes if whole.term in atoms(value(bound))]
                steps = [space.of_an_average(norm.kind, wholes[whole]) for whole in used]
                if used and (theorem := _from_above(scope, goal, norm, bound, steps, depth)):
                    return theorem
    return None


def _from_above(
    scope: Scope,
    goal: Term,
    norm: Norm,
    bound: Theorem,
    steps: Sequence[Theorem | None],
    depth: int,
) -> Theorem | None:
    """The goal with the norm replaced by its bound, in which each step replaces one more norm."""
    larger = value(bound)
    for step in filter(None, steps):
        larger = logic.with_hole(larger, step.claim.operands[0])(value(step))
    for size in [part for part in arithmetic_parts(larger) if part.operator is Abs]:
        if sign := weak_sign(scope, size.operands[0], -1):
            signed = (
                size.operands[0] if sign.claim == (size.operands[0] >= 0) else -size.operands[0]
            )
            larger, steps = logic.with_hole(larger, size)(signed), [*steps, sign]
    stronger = logic.with_hole(logic.with_hole(goal, norm.term)(Var("§norm")), norm.total)(
        Var("§norm") ** 2
    )
    stronger = Lambda(Var("§norm"), stronger)(larger := tidy(larger))
    if not all(steps) or not scope.plausible(stronger):
        return None
    theorem = scope.knowing(settled=norm).prove(stronger, depth)
    return theorem and _closing(scope, goal, [theorem, bound, *steps], [norm])


def by_best_direction(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    """A supremum over a ball is at least its value in the direction of a vector in the goal."""
    for atom in (part for part in dict.fromkeys(arithmetic_parts(goal)) if part.operator is SUP):
        member = scope.fresh(atom.operands[0])
        guard = atom.operands[0](member)
        balls = [
            norm
            for norm in norms_in(guard)
            if norm.vector == member and guard.operands[:1] == (norm.term,)
        ]
        for ball in balls if goal.operator is not EQ and not needs_a_bound(goal, atom) else ():
            x = Var("§coordinate", member.sort.parts[0])
            for norm in (norm for norm in norms_in(goal) if norm[:2] == ball[:2]):
                point = Lambda(x, guard.operands[1] / norm.term * norm.vector(x))
                if inside := scope.prove(atom.operands[0](point), 0):
                    rule = sup_upper(A=atom.operands[0], f=atom.operands[1], u=point)
                    below = scope.meet(cite("a supremum is an upper bound", rule), -1, inside)
                    theorem = below and scope.prove(
                        logic.with_hole(goal, atom)(atom.operands[1](point)), depth
                    )
                    return theorem and _closing(scope, goal, [below, theorem], [])
    return None
