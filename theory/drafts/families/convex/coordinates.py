"""Inner products in one space, multiplied out, with each defined vector replaced by its meaning."""

from collections.abc import Iterator
from typing import TypeAlias

from theory.logic.kernel import rules
from theory.logic.kernel.rules import Theorem
from theory.logic.lemmas.linear import by_parts
from theory.logic.lemmas.order import sum_of_zeros
from theory.logic.proof import logic
from theory.logic.proof.context import DEPTH
from theory.logic.proof.formulas import atoms
from theory.logic.proof.hints import NO_HINTS
from theory.logic.proof.matching import head_of, match
from theory.logic.search.binders import beneath, congruent, like
from theory.logic.search.logarithms import identity
from theory.logic.search.normal import value
from theory.logic.search.polynomials import (
    ZERO,
    Monomial,
    as_quotient,
    power,
    product,
    quotient,
    simplified,
    total,
)
from theory.logic.search.scope import Scope
from theory.logic.terms.core import EQ, Term, Var, subterms
from theory.logic.terms.language import EXPECTATION, SUM, size

Powers: TypeAlias = tuple[tuple[Term, int], ...]
_DEEPEST_MEANING = 6


class Polynomial:
    """A polynomial in coordinates, norms and values of functions, over the step's parameters."""

    def __init__(self, parts: dict[Powers, list[Monomial]], below: list[Monomial]) -> None:
        self.parts = parts
        self.below = below

    def coefficient(self, powers: Powers) -> Term:
        above, below = ([m.term for m in part] for part in (self.parts.get(powers, []), self.below))
        return quotient(total(above), total(below))

    @property
    def parameters(self) -> Iterator[Term]:
        monomials = (m for part in (*self.parts.values(), self.below) for m in part)
        return (base for monomial in monomials for base, _ in monomial.powers)


def monomial_of(powers: Powers) -> Term:
    return product([power(base, count) for base, count in powers])


class Coordinates:
    """The vectors on one finite set of indices, seen at a general coordinate `k`."""

    def __init__(self, scope: Scope, indices: Term) -> None:
        self.scope = scope
        self.indices = indices
        self.model = size(indices)
        self.inside, self.k, self.guards = beneath(scope, self.model)

        self._meanings: dict[Term, Theorem] = {}

    def is_total(self, atom: Term) -> bool:
        return atom.operator is SUM and atom.operands[0] == self.indices

    def varies(self, atom: Term) -> bool:
        """Whether the atom depends on a vector, and so is no parameter."""
        return self.k in atom.free or any(
            operand.sort.is_function for part in subterms(atom) for operand in part.operands
        )

    def meaning(self, term: Term, depth: int = _DEEPEST_MEANING) -> Theorem:
        """⊢ term = the same arithmetic, with what the assumptions give for its atoms."""
        same = rules.reflexivity(term)
        for atom in atoms(term):
            if atom not in self._meanings and depth:
                # Set first, so that equations that go round in a circle end here.
                self._meanings[atom] = rules.reflexivity(atom)
                if step := next(self._equations_for(atom), None):
                    further = self.meaning(value(step), depth - 1)
                    self._meanings[atom] = logic.replace_right(step, further)
            if (step := self._meanings.get(atom)) and value(step) != atom:
                same = logic.replace_right(same, _in_arithmetic(value(same), step))
        return same

    def _equations_for(self, atom: Term) -> Iterator[Theorem]:
        if atom.operator not in (None, EXPECTATION):
            return
        context = (self.inside if self.k in atom.free else self.scope).context
        for fact in context.facts.values():
            if fact.claim.operator is EQ and fact.claim.operands[0] == atom:
                if atom not in atoms(value(fact)):
                    yield fact
        for rule in context.rules:
            if rule.conclusion.operator is not EQ or not rule.variables:
                continue
            name, meaning = rule.conclusion.operands
            if head_of(name) == head_of(atom) and (values := match(name, atom, rule.variables)):
                is_recursive = any(match(name, part, rule.variables) for part in atoms(meaning))
                if not is_recursive and (found := context.fire(rule, values, NO_HINTS, DEPTH)):
                    yield found

    def at(self, vector: Term) -> Term:
        """The vector's general coordinate, in terms of vectors that have no meaning."""
        return value(self.meaning(vector(self.k)))

    def flat(self, term: Term) -> Term:
        """The term as it would be in one dimension: each sum is its general term."""

        def visit(part: Term) -> Term:
            if self.is_total(part):
                return self.at(part.operands[1])
            if atoms(part) in ((), (part,)):
                return part
            return head_of(part)(*map(visit, part.operands))

        return visit(value(self.meaning(term)))

    def polynomial(self, flat: Term) -> Polynomial | None:
        """None if a vector stands in a denominator."""
        form = as_quotient(flat)
        below = form and as_quotient(form.below)
        if form is None or below is None or any(map(self.varies, below.unknowns)):
            return None
        varying = {unknown for unknown in form.unknowns if self.varies(unknown)}
        parts: dict[Powers, list[Monomial]] = {}
        for coefficient, powers in form.monomials:
            fixed = tuple(pair for pair in powers if pair[0] not in varying)
            key = tuple(pair for pair in powers if pair[0] in varying)
            parts.setdefault(key, []).append(Monomial(coefficient, fixed))
        return Polynomial(parts, below.monomials)

    def total(self, body: Term) -> Term:
        return like(self.model, self.k, body)

    def expanded(self, term: Term) -> Term | None:
        """The term as a combination of inner products of vectors that have no meaning."""
        polynomial = self.polynomial(self.flat(term))
        if polynomial is None:
            return None
        monomials = {powers: monomial_of(powers) for powers in polynomial.parts}
        return total(
            [
                polynomial.coefficient(powers) * (self.total(m) if self.k in m.free else m)
                for powers, m in monomials.items()
            ]
        )

    def alike(self, one: Term, other: Term) -> Theorem | None:
        """⊢ one = other, for two expressions in the general coordinate."""
        left = self.meaning(one)
        right = self.meaning(other)
        same = identity(self.inside, value(left), value(right))
        return same and logic.replace_right(logic.replace_right(left, same), logic.symmetric(right))

    def agree(self, one: Term, other: Term) -> Theorem | None:
        """⊢ the two vectors have the same coordinates."""
        same = self.alike(one(self.k), other(self.k))
        return same and logic.close([self.k, *self.guards], same)

    def summed(self, equation: Theorem) -> Theorem | None:
        """From an equation at the general coordinate, the one between the sums."""
        return congruent(self.scope, self.total(equation.claim.operands[0]), self.k, equation)

    def vanishes(self, term: Term) -> Theorem | None:
        """⊢ term = 0, if it is a combination of sums whose general terms cancel."""
        same = self.meaning(term)
        form = as_quotient(value(same))
        if form is None:
            return None
        parts = []
        for atom in filter(self.is_total, form.unknowns):
            if 1 in (by_degree := form.coefficients(atom) or {}):
                parts.append((simplified(by_degree[1] / form.below), atom.operands[1](self.k)))
        body: Term = ZERO
        for coefficient, general in reversed(parts):
            body = coefficient * general + body
        whole = self.total(body)
        cancels = self.alike(body, ZERO)
        zeros = cancels and congruent(self.scope, whole, self.k, cancels)
        none = zeros and self.scope.meet(sum_of_zeros(A=self.indices))
        split = none and by_parts(self.scope.context, whole, self.k, rules.reflexivity(body), parts)
        gathered = split and identity(self.scope, value(same), value(split))
        if not (zeros and none and split and gathered):
            return None
        for step in (gathered, logic.symmetric(split), zeros, none):
            same = logic.replace_right(same, step)
        return same


def _in_arithmetic(term: Term, equation: Theorem) -> Theorem:
    """⊢ term = the same with an atom replaced, though not where it lies inside another atom."""
    atom = equation.claim.operands[0]
    if term == atom:
        return equation
    if atom not in atoms(term):
        return rules.reflexivity(term)
    return logic.congruence(head_of(term), [_in_arithmetic(t, equation) for t in term.operands])


def coordinates_in(scope: Scope, indices: Term) -> Coordinates:
    if (key := (Coordinates, indices)) not in scope.memo:
        scope.memo[key] = Coordinates(scope, indices)
    found: Coordinates = scope.memo[key]
    return found


def is_symbol(term: Term) -> bool:
    return isinstance(head_of(term), Var)
