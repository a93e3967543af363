"""Facts about the norms in an inequality, in the form in which they can be combined linearly."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, product

from theory.drafts.families.convex import notions as n
from theory.drafts.families.convex.coordinates import Coordinates, monomial_of
from theory.drafts.families.convex.laws import Sight
from theory.drafts.families.convex.slopes import at
from theory.logic.axioms import basics
from theory.logic.kernel.rules import Theorem, cite
from theory.logic.lemmas.norms import cauchy_schwarz
from theory.logic.proof import logic
from theory.logic.proof.formulas import atoms, oriented
from theory.logic.proof.lemma import law
from theory.logic.proof.matching import head_of
from theory.logic.proof.rule import reorient
from theory.logic.search.polynomials import ZERO, combination, simplified
from theory.logic.search.rearranging import through
from theory.logic.search.scope import Scope
from theory.logic.terms.core import EQ, LE, LT, POWER, Lambda, Number, Term
from theory.logic.terms.language import Abs, sqrt

_MOST_NORMS = 6
square_root = law(basics.square_root)


def weak_forms(scope: Scope, fact: Theorem) -> Iterator[Theorem | None]:
    """The fact as equations and weak inequalities, with none between an absolute value and 0."""
    fact = reorient(fact, oriented(fact.claim))
    low, high = fact.claim.operands
    if fact.claim.operator is EQ:
        yield fact
    elif low.operator is Abs:
        inner = low.operands[0]
        yield from (through(scope, side <= high, [inner, high], fact) for side in (inner, -inner))
    else:
        yield through(scope, low <= high, [low, high], fact) if fact.claim.operator is LT else fact


def _length_of(space: Coordinates, atom: Term) -> Term | None:
    """The vector, if the atom is a Euclidean norm."""
    if atom.operator is not sqrt or not space.is_total(atom.operands[0]):
        return None
    body = atom.operands[0].operands[1](space.k)
    is_square = body.operator is POWER and body.operands[1] == Number(2)
    return Lambda(space.k, body.operands[0]) if is_square else None


def of_lengths(space: Coordinates, claims: Iterable[Term]) -> Iterator[Theorem | None]:
    """The sign and the square of each Euclidean norm, and Cauchy-Schwarz for each two."""
    scope = space.scope
    roots = dict.fromkeys(atom for claim in claims for atom in atoms(claim))
    lengths = {root: v for root in roots if (v := _length_of(space, root)) is not None}
    for root in list(lengths)[:_MOST_NORMS]:
        both = scope.meet(square_root(a=root.operands[0]))
        yield from logic.conjuncts(both) if both else ()
    for one, other in combinations(list(lengths)[:_MOST_NORMS], 2):
        rule = cauchy_schwarz(A=space.indices, f=lengths[one], g=lengths[other])
        yield scope.meet(cite("Cauchy-Schwarz", rule))


def squared(space: Coordinates, fact: Theorem) -> Theorem | None:
    """‖x‖² ≤ c², from ‖x‖ ≤ c."""
    low, high = fact.claim.operands
    if fact.claim.operator is not LE or _length_of(space, low) is None:
        return None
    both = space.scope.meet(square_root(a=low.operands[0]))
    return through(
        space.scope, low.operands[0] <= high**2, [low, low.operands[0], high], fact, both
    )


def of_general_norms(sight: Sight, claims: Sequence[Term]) -> Iterator[Theorem | None]:
    """For a norm and its dual that are not spelled out."""
    present = list(dict.fromkeys(atom for claim in claims for atom in atoms(claim)))

    def measured(norm: Term) -> list[Term]:
        return [atom.operands[0] for atom in present if head_of(atom) == norm][: _MOST_NORMS + 2]

    for norm in sight.about(n.Norm):
        signed, convex = logic.conjuncts(logic.unfolded(norm))
        vectors = measured(norm.claim.operands[1])
        yield from (at(signed, vector) for vector in vectors)
        yield from _triangles(sight.space, convex, vectors)
    for dual in sight.about(n.Dual):
        general = cite("Hölder's inequality", logic.unfolded(dual))
        for primal, other in product(*map(measured, dual.claim.operands[1:])):
            yield at(general, other, primal)


def _triangles(
    space: Coordinates, convex: Theorem, vectors: Sequence[Term]
) -> Iterator[Theorem | None]:
    """‖z‖ ≤ |a| ‖u‖ + |b| ‖v‖, wherever z = a u + b v."""
    parts = {}
    for vector in vectors:
        if polynomial := space.polynomial(space.at(vector)):
            parts[vector] = {
                monomial_of(p): simplified(polynomial.coefficient(p)) for p in polynomial.parts
            }
    for whole in parts:
        others = [vector for vector in parts if vector != whole]
        for chosen in (*combinations(others, 1), *combinations(others, 2)):
            if weights := combination(parts[whole], [parts[vector] for vector in chosen]):
                rule = at(convex, chosen[0], chosen[-1], *(*weights, ZERO)[:2], whole)
                sides = rule.claim.operands[0].operands[0](space.k).operands[1].operands
                same = space.agree(*(Lambda(space.k, side) for side in sides))
                found = same and _without_bars(space.scope, logic.detach(rule, same))
                yield found and cite("the triangle inequality", found)


def _without_bars(scope: Scope, fact: Theorem) -> Theorem:
    """The fact with |a| as a or −a, where the sign of a is known."""
    for term in fact.claim.operands[1].operands:
        size = term.operands[0]
        for signed in (size.operands[0], -size.operands[0]) if size.operator is Abs else ():
            if same := scope.side(size.eq(signed)):
                fact = logic.transport(logic.replacing(fact.claim, same), fact)
                break
    return fact
