"""The inequalities that the assumed properties give, at the points that a goal shows."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import permutations, product

from theory.drafts.families.convex import jensen, lemmas
from theory.drafts.families.convex import notions as n
from theory.drafts.families.convex.coordinates import Coordinates, is_symbol
from theory.drafts.families.convex.notions import LINE, VECTOR, along, minus
from theory.drafts.families.convex.slopes import at
from theory.drafts.reading.parts import all_parts
from theory.logic.kernel import rules
from theory.logic.kernel.rules import Theorem, cite
from theory.logic.proof import logic
from theory.logic.proof.context import DEPTH
from theory.logic.proof.formulas import RELATIONS, atoms
from theory.logic.proof.hints import NO_HINTS
from theory.logic.proof.matching import head_of, match
from theory.logic.proof.rule import Rule
from theory.logic.search.polynomials import ZERO, simplified
from theory.logic.search.rearranging import arithmetic_parts
from theory.logic.search.scope import Scope
from theory.logic.terms.core import EQ, Const, Lambda, Term, Var
from theory.logic.terms.language import ForAll
from theory.logic.terms.sorts import OUTCOME, REAL

NOTIONS = (
    n.ConvexSet, n.Convex, n.Gradient, n.Smooth, n.Lipschitz, n.Minimises, n.Projects,
    n.Norm, n.Dual,
)  # fmt: skip
_MOST_POINTS, _MOST_INDICES = 5, 4
_U, _X, _AT = Var("§point", VECTOR), Var("§number"), Var("§at")


def spaces(scope: Scope) -> list[Term]:
    """The sets of coordinates of which something is assumed."""
    claims = (*scope.context.facts, *(rule.conclusion for rule in scope.context.rules))
    return list(dict.fromkeys(c.operands[0] for c in claims if c.operator in NOTIONS))


def closed_parts(term: Term) -> Iterator[tuple[Term, set[Term]]]:
    """Each part, with the variables that are bound around it."""
    return ((part, set(givens)) for part, givens in all_parts(term))


class Sight:
    """What is known that may bear on one goal, with its indices given the goal's values."""

    def __init__(self, space: Coordinates, goal: Term) -> None:
        self.space = space
        self.scope = space.scope
        self.goal = goal
        self.known = dict(self.scope.context.facts)
        for rule in self.scope.context.rules:
            for theorem in self._at_indices(rule):
                self.known[theorem.claim] = theorem
        for smooth in self.about(n.Smooth):
            gradient = logic.conjuncts(logic.unfolded(smooth))[0]
            self.known[gradient.claim] = gradient

    @cached_property
    def _indices(self) -> list[Term]:
        found: list[Term] = []
        for part, bound in closed_parts(self.goal):
            if isinstance(head := head_of(part), Var):
                outcomes = [operand for operand in part.operands if operand.sort == OUTCOME]
                scripts = (*part.operands[: head.subscripts], *outcomes)
                found += [script for script in scripts if bound.isdisjoint(script.free)]
        return list(dict.fromkeys(found))

    def _at_indices(self, rule: Rule) -> Iterator[Theorem]:
        variables = sorted(rule.variables, key=repr)
        is_indexed = 0 < len(variables) <= 2 and not any(v.sort.is_function for v in variables)
        if not is_indexed or not self._speaks_of_vectors(rule.conclusion):
            return
        options = (
            [i for i in self._indices if i.sort == v.sort][:_MOST_INDICES] for v in variables
        )
        for chosen in product(*options):
            values = dict(zip(variables, chosen, strict=True))
            if theorem := self.scope.context.fire(rule, values, NO_HINTS, DEPTH - 1):
                yield theorem

    def _speaks_of_vectors(self, claim: Term) -> bool:
        return not is_default(claim) and any(map(self.space.varies, atoms(claim)))

    def about(self, notion: Const, function: Term | None = None) -> list[Theorem]:
        """The known instances of a notion in this space, and of that function if one is given."""
        return [
            theorem
            for claim, theorem in self.known.items()
            if claim.operator is notion and claim.operands[0] == self.space.indices
            if function is None or function in claim.operands[1:3]
        ]

    @cached_property
    def comparisons(self) -> list[Theorem]:
        return [
            theorem
            for claim, theorem in self.known.items()
            if claim.operator in RELATIONS and claim.operands[0].sort == REAL
            if self._speaks_of_vectors(claim)
        ]

    @cached_property
    def _parts(self) -> list[tuple[Term, set[Term]]]:
        """Those of the goal first, then of what it means, then of the assumptions."""
        terms = [self.goal, *map(self.space.flat, self.goal.operands)]
        terms += [theorem.claim for theorem in self.comparisons]
        found = [pair for term in terms for pair in closed_parts(term)]
        for rule in self.scope.context.rules:
            if rule.conclusion.operator is EQ and len(rule.variables) == 1:
                found += [(p, {*b, *rule.variables}) for p, b in closed_parts(rule.conclusion)]
        for part, bound in list(found):
            for operand in part.operands if is_symbol(part) else ():
                if operand.sort == VECTOR and bound.isdisjoint(operand.free):
                    found += closed_parts(self.space.at(operand))
        return [(part, bound) for part, bound in found if part.operands]

    def arguments(self, function: Term) -> list[Term]:
        """The points at which a function, with a number or a vector as its value, is taken."""
        point = Lambda(n.k, _X) if self.space.indices == LINE else _U
        pattern = function(point) if function(point).sort == REAL else function(point, _AT)
        found = []
        for part, bound in self._parts:
            if head_of(part) == head_of(pattern) and (
                values := match(pattern, part, {_U, _X, _AT})
            ):
                argument = values.get(_U, Lambda(n.k, values.get(_X, ZERO)))
                if bound.isdisjoint(argument.free) and self.space.k not in argument.free:
                    found.append(argument)
        return list(dict.fromkeys(found))

    @cached_property
    def minimisers(self) -> list[Theorem]:
        """Those that are assumed, and each projection that is taken."""
        projections = [
            cite("projection", at(logic.unfolded(projects), point))
            for projects in self.about(n.Projects)
            for point in self.arguments(projects.claim.operands[2])
        ]
        return [*projections, *self.about(n.Minimises)]

    @cached_property
    def vectors(self) -> list[Term]:
        """The named vectors of the goal, and the points at which it takes any function."""
        space = self.space
        found = [least.claim.operands[3] for least in self.minimisers]
        for part, bound in self._parts:
            if is_symbol(part):
                points = [operand for operand in part.operands if operand.sort == VECTOR]
                found += [point for point in points if bound.isdisjoint(point.free)]
        for total in filter(space.is_total, arithmetic_parts(self.goal)):
            named = [a for a in atoms(total.operands[1](space.k)) if space.k in a.free]
            found += [Lambda(space.k, atom) for atom in named]
        return list(dict.fromkeys(found))

    def points(self, function: Term) -> list[Term]:
        """Where the function or its gradient is taken, and where something is least."""
        gradients = [gradient.claim.operands[2] for gradient in self.about(n.Gradient, function)]
        found = [point for taken in (function, *gradients) for point in self.arguments(taken)]
        found += [least.claim.operands[3] for least in self.about(n.Minimises)]
        return list(dict.fromkeys(found))[:_MOST_POINTS]

    def member(self, domain: Term, point: Term) -> Theorem | None:
        """⊢ the point lies in the set: as assumed, or between two points that do."""
        claim = domain(point)
        if (key := (Sight.member, claim)) in self.scope.memo:
            found: Theorem | None = self.scope.memo[key]
            return found
        members = [logic.conjuncts(logic.unfolded(least))[0] for least in self.minimisers]
        members += [
            known for known in self.known.values() if head_of(known.claim) == head_of(claim)
        ]
        found = next((known for known in members if known.claim == claim), None)
        found = found or self.scope.side(claim) or self._between(domain, point, members)
        self.scope.memo[key] = found
        return found

    def _between(self, domain: Term, point: Term, members: Sequence[Theorem]) -> Theorem | None:
        convex = self.known.get(n.ConvexSet(self.space.indices, domain))
        inside = [m for m in members if m.claim.operands and m.claim == _test(domain, m.claim)]
        for one, other in product(inside[:_MOST_POINTS], repeat=2):
            ends = one.claim.operands[-1], other.claim.operands[-1]
            if convex and (found := self.on_segment(convex, (one, other), *ends, point)):
                return cite("convexity of a set", found)
        return None

    def on_segment(
        self, notion: Theorem, members: Sequence[Theorem], start: Term, end: Term, point: Term
    ) -> Theorem | None:
        """What a convex set or function says of a point between two members, if it lies there."""
        space = self.space
        way = simplified(space.at(point) - space.at(start))
        share = way if way == ZERO else simplified(way / (space.at(end) - space.at(start)))
        if space.k in share.free or (start == end and way != ZERO):
            return None
        signs = [self.scope.side(claim) for claim in (share >= 0, share <= 1)]
        placed = space.agree(point, along(start, end, share)) if all(signs) else None
        general = at(logic.unfolded(notion), start, end, share, point)
        return placed and logic.detach(general, *members, *filter(None, signs), placed)

    def pairs(self, domain: Term, points: Iterable[Term]) -> list[tuple[Term, Term, list[Theorem]]]:
        """Each two of the points that lie in the set, with the theorems that they do."""
        inside = [(p, member) for p in points if (member := self.member(domain, p))]
        return [(p, q, [one, other]) for (p, one), (q, other) in permutations(inside, 2)]


def _test(domain: Term, claim: Term) -> Term | None:
    return domain(claim.operands[-1]) if claim.operands[-1].sort == VECTOR else None


def is_default(claim: Term) -> bool:
    """Whether it only says that something is bounded, by a bound with no name."""
    return any(variable.name.endswith("§bound") for variable in claim.free)


def of_functions(sight: Sight) -> Iterator[Theorem | None]:
    for convex in sight.about(n.Convex):
        yield from _chords(sight, convex)
        yield from _tangents(sight, convex)
    for smooth in sight.about(n.Smooth):
        yield from _by_smoothness(sight, smooth)
    for lipschitz in sight.about(n.Lipschitz):
        yield from _by_lipschitz(sight, lipschitz)
    yield from _stated_for_all(sight)


def convex_values(convex: Theorem) -> dict[str, Term]:
    return dict(zip(("I", "K", "f", "c", "mu", "Q"), convex.claim.operands, strict=True))


def _chords(sight: Sight, convex: Theorem) -> Iterator[Theorem | None]:
    _, domain, function, *_ = convex.claim.operands
    taken = sight.arguments(function)[:_MOST_POINTS]
    for start, end, members in sight.pairs(domain, taken):
        is_first = taken.index(start) < taken.index(end)
        options = [(members[:1] * 2, start, start, end)]
        options += [(members, start, end, p) for p in taken if is_first and p not in (start, end)]
        for option in options:
            found = sight.on_segment(convex, *option)
            yield found and cite("convexity", found)


def _tangents(sight: Sight, convex: Theorem) -> Iterator[Theorem]:
    _, domain, function, *_ = convex.claim.operands
    for gradient in sight.about(n.Gradient, function):
        values = convex_values(convex) | {"G": gradient.claim.operands[2]}
        for start, end, members in sight.pairs(domain, sight.points(function)):
            rule = lemmas.first_order_condition(**values, u=start, v=end)
            yield cite("the first-order condition", logic.detach(rule, convex, gradient, *members))


def _by_smoothness(sight: Sight, smooth: Theorem) -> Iterator[Theorem | None]:
    scope = sight.scope
    indices, domain, function, gradient, beta = smooth.claim.operands
    values = {"I": indices, "f": function, "G": gradient, "beta": beta}
    convex_set = convex_domain(sight, domain)
    if convex_set is None:
        return

    def descent(start: Term, end: Term, members: Sequence[Theorem]) -> Theorem | None:
        rule = lemmas.descent_lemma(**values, K=domain, u=start, v=end)
        return scope.meet(cite("the descent lemma", rule), -1, smooth, convex_set, *members)

    varies = cite("smoothness", logic.conjuncts(logic.unfolded(smooth))[1])
    pairs = sight.pairs(domain, sight.points(function))
    for start, end, members in pairs:
        yield descent(start, end, members)
        yield logic.detach(at(varies, start, end), *members)
    if domain != n.EVERYWHERE:
        return
    anywhere = [rules.arithmetic(domain(n.u))] * 2
    for point in sight.arguments(gradient) if sight.about(n.Minimises) else ():
        yield descent(point, best_step(smooth, point), anywhere)
    if (above := descent(n.u, n.v, anywhere)) is None:
        return
    for convex in sight.about(n.Convex, function):
        for modulus, below in _lower_bounds(sight, convex, gradient):
            for start, end, _ in pairs:
                rule = cite(
                    "co-coercivity", lemmas.cocoercivity(**values, mu=modulus, u=start, v=end)
                )
                yield scope.meet(rule, -1, below, logic.close([n.u, n.v], above))


def best_step(smooth: Theorem, point: Term) -> Term:
    """Where the descent lemma promises most."""
    *_, gradient, beta = smooth.claim.operands
    return Lambda(n.k, point(n.k) - gradient(point, n.k) / beta)


def _lower_bounds(sight: Sight, convex: Theorem, gradient: Term) -> Iterator[tuple[Term, Theorem]]:
    """The first-order condition at all points, with the function's modulus and with 0."""
    values = convex_values(convex) | {"G": gradient}
    known = sight.known[n.Gradient(values["I"], values["f"], gradient)]
    rule = logic.detach(lemmas.first_order_condition(**values), convex, known)
    tangent = sight.scope.meet(rule)
    for modulus in dict.fromkeys([values["mu"], ZERO]):
        claim = lemmas.above_tangent(values["I"], values["f"], gradient, modulus)
        sizes = [sight.scope.side(n.square(minus(n.v, n.u), values["I"]) >= 0)]
        facts = [tangent, sight.scope.side(values["mu"] >= 0), *sizes]
        if found := sight.scope.arithmetic(claim, filter(None, facts)):
            yield modulus, logic.close([n.u, n.v], found)


def _by_lipschitz(sight: Sight, lipschitz: Theorem) -> Iterator[Theorem | None]:
    indices, domain, function, constant, norm = lipschitz.claim.operands
    general = cite("the Lipschitz property", logic.unfolded(lipschitz))
    points = sight.points(function)
    pairs = sight.pairs(domain, points)
    for start, end, members in pairs:
        if points.index(start) > points.index(end):
            yield logic.detach(at(general, start, end), *members)
    if domain != n.EVERYWHERE or norm != n.euclidean(indices):
        return
    for gradient in sight.about(n.Gradient, function):
        values = {"I": indices, "f": function, "G": gradient.claim.operands[2], "L": constant}
        for point in sight.arguments(values["G"]):
            rule = cite("the Lipschitz property", lemmas.gradient_of_lipschitz(**values, u=point))
            yield sight.scope.meet(rule, -1, lipschitz, gradient)
    for start, end in steps_along_subgradients(sight):
        yield sight.scope.meet(at(general, start, end))


def steps_along_subgradients(sight: Sight) -> Iterator[tuple[Term, Term]]:
    """x and x + g, for each g that is a subgradient at x, where the function is Lipschitz."""
    for least in sight.about(n.Minimises) if sight.about(n.Lipschitz) else ():
        *_, objective, point = least.claim.operands
        for atom in filter(sight.space.is_total, atoms(objective(_U))):
            body = atom.operands[1](n.k)
            if len(body.operands) == 2 and body.operands[1] == _U(n.k):
                yield point, Lambda(n.k, point(n.k) + body.operands[0])


def _stated_for_all(sight: Sight) -> Iterator[Theorem | None]:
    """The assumptions about all vectors, at those in sight."""
    for rule in sight.scope.context.rules:
        variables = sorted(rule.variables, key=repr)
        is_about_vectors = 0 < len(variables) <= 2 and all(v.sort == VECTOR for v in variables)
        if is_about_vectors and rule.conclusion.operator in RELATIONS:
            inside = sight.vectors[: _MOST_POINTS + 1] if not is_default(rule.conclusion) else []
            for chosen in permutations(inside, len(variables)):
                theorem = rules.instantiate(rule.theorem, dict(zip(variables, chosen, strict=True)))
                yield _with_members(sight, theorem, len(rule.premises))


def _with_members(sight: Sight, theorem: Theorem, count: int) -> Theorem | None:
    for _ in range(count):
        premise = theorem.claim.operands[0]
        is_membership = is_symbol(premise) and premise.operands[-1].sort == VECTOR
        found = (
            sight.member(head_of(premise)(*premise.operands[:-1]), premise.operands[-1])
            if is_membership
            else sight.scope.side(premise)
        )
        if found is None:
            return None
        theorem = logic.detach(theorem, found)
    return theorem


def plainly_convex(sight: Sight, convex: Theorem) -> Theorem | None:
    """⊢ the function is convex, with no modulus."""
    values = convex_values(convex)
    if values["mu"] == ZERO:
        return convex
    signs = sight.scope.prove(ForAll(n.u, values["Q"](n.u) >= 0), 0)
    return signs and sight.scope.meet(jensen.strongly_convex_is_convex(**values), -1, convex, signs)


def convex_domain(sight: Sight, domain: Term) -> Theorem | None:
    indices = sight.space.indices
    if domain == n.EVERYWHERE:
        return lemmas.whole_space_is_convex(I=indices)
    return sight.known.get(n.ConvexSet(indices, domain))
