"""The search's methods for sums over distributions."""

from collections.abc import Iterator
from itertools import permutations

from theory.drafts.families.information import lemmas
from theory.drafts.families.information.lemmas import ENTROPY, KL, VARIATION
from theory.logic.kernel.rules import Theorem, cite
from theory.logic.lemmas.divergence import kl
from theory.logic.lemmas.order import sum_of_multiples
from theory.logic.lemmas.sums import term_below_sum
from theory.logic.proof import logic
from theory.logic.proof.formulas import factors
from theory.logic.proof.tactics import unfolded_throughout
from theory.logic.search.binders import beneath, pointwise_equal
from theory.logic.search.methods import Family, Method
from theory.logic.search.polynomials import ONE, simplified
from theory.logic.search.rearranging import arithmetic_parts
from theory.logic.search.saturation import Premises
from theory.logic.search.scope import Scope
from theory.logic.terms import language as L
from theory.logic.terms.core import EQ, POWER, Lambda, Term, subterms

_NOTIONS = (KL, ENTROPY, VARIATION, kl)
# Each law of two distributions, with what a goal must hold for it to bear on that.
_OF_TWO = (
    ({L.Abs}, "total variation by the overlap", lemmas.variation_by_overlap),
    ({L.ln}, "Gibbs' and Pinsker's inequalities", lemmas.pinsker),
    ({L.ln, POWER}, "KL is at most χ²", lemmas.below_chi_square),
)
Facts = Iterator[Theorem | None]


def by_definition(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    same = unfolded_throughout(goal, _NOTIONS)
    theorem = scope.prove(same.claim.operands[1], depth) if same.claim.operands[1] != goal else None
    return theorem and logic.transport(logic.symmetric(same), theorem)


def _distributions(scope: Scope, goal: Term) -> list[tuple[Term, Term]]:
    """The domain and the masses of each sum that is assumed to be 1 and bears on the goal."""
    totals = [
        c.operands[0] for c in scope.context.facts if c.operator is EQ and c.operands[1] == ONE
    ]
    for part in dict.fromkeys(arithmetic_parts(goal)):
        if part.operator is L.SUM:
            _, index, _ = beneath(scope, part)
            members = [p for p in arithmetic_parts(part.operands[1](index)) if p.operator is None]
            sums = [L.Sum(index, part.operands[0], p) for p in members if index in p.operands]
            known = [fact.claim for fact in scope.context.consequences(sums)]
            totals += [c.operands[0] for c in known if c.operator is EQ and c.operands[1] == ONE]
    return [
        (total.operands[0], total.operands[1])
        for total in dict.fromkeys(totals)
        if total.operator is L.SUM and total.operands[1].free & goal.free
    ]


def _inequalities(scope: Scope, goal: Term) -> Facts:
    known = _distributions(scope, goal)[:3]
    shown = {part.operator for part in subterms(goal)}
    pairs = [(A, p, q) for (A, p), (B, q) in permutations(known, 2) if A == B]
    for needed, name, lemma in _OF_TWO:
        if needed <= shown:
            yield from (scope.meet(cite(name, lemma(A=A, p=p, q=q))) for A, p, q in pairs)
    if L.ln not in shown:
        return
    for A, p in known:
        if len(known) == 1:
            yield scope.meet(cite("the bounds on entropy", lemmas.entropy_bounds(A=A, p=p)))
        yield from _changes_of_measure(scope, goal, A, p)


def _changes_of_measure(scope: Scope, goal: Term, domain: Term, p: Term) -> Facts:
    """For each ln Σ q·exp(f) in the goal."""
    sums = [part.operands[0] for part in arithmetic_parts(goal) if part.operator is L.ln]
    for total in (
        s for s in dict.fromkeys(sums) if s.operator is L.SUM and s.operands[0] == domain
    ):
        _, index, _ = beneath(scope, total)
        body = total.operands[1](index)
        for tilt in (part for part in factors(body) if part.operator is L.exp):
            q, f = Lambda(index, simplified(body / tilt)), Lambda(index, tilt.operands[0])
            rule = lemmas.change_of_measure(A=domain, p=p, q=q, f=f)
            yield scope.meet(cite("the Donsker-Varadhan inequality", rule), 0)


def _variants(scope: Scope, goal: Term, facts: list[Theorem]) -> Facts:
    """Ties a sum in the goal to one in the facts that has the opposite terms."""
    theirs = [p for fact in facts for p in arithmetic_parts(fact.claim) if p.operator is L.SUM]
    for own in (part for part in dict.fromkeys(arithmetic_parts(goal)) if part.operator is L.SUM):
        _, index, _ = beneath(scope, own)
        for other in dict.fromkeys(theirs):
            opposite = L.Sum(index, own.operands[0], -1 * other.operands[1](index))
            if other.operands[0] == own.operands[0] and scope.likely(own.eq(opposite)):
                same = pointwise_equal(scope, own, opposite, 1)
                rule = sum_of_multiples(A=own.operands[0], c=-1, f=other.operands[1])
                scaled = same and scope.meet(rule)
                yield same and scaled and logic.replace_right(same, scaled)


def by_information(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    """Gibbs, Pinsker, Donsker-Varadhan and the like, for the distributions in sight."""
    is_ours = any(part.operator in (L.ln, L.Abs) for part in subterms(goal))
    if by_information in scope.settled or not is_ours or scope.focus is not None:
        return None
    if (key := (by_information, goal)) not in scope.memo:
        facts = [fact for fact in _inequalities(scope, goal) if fact]
        facts += [fact for fact in _variants(scope, goal, facts) if fact]
        scope.memo[key] = facts
    facts = scope.memo[key]
    quick = facts and Premises(scope, goal).add(facts).about_each(*scope.search.signs).close()
    return quick or (
        scope.knowing(*facts, settled=by_information).prove(goal, depth) if facts else None
    )


def signs(scope: Scope, atom: Term) -> Facts:
    if atom.operator is kl:
        yield scope.meet(
            cite(
                "Pinsker's inequality",
                lemmas.binary_pinsker(a=atom.operands[0], b=atom.operands[1]),
            )
        )
    elif atom.operator is KL:
        domain, p, q = atom.operands
        yield logic.unfolding(atom)
        yield scope.meet(cite("Pinsker's inequality", lemmas.pinsker(A=domain, p=p, q=q)))


def masses(scope: Scope, atom: Term) -> Facts:
    """One mass is at most their sum."""
    if atom.operator is not None or not atom.operands:
        return
    point = atom.operands[-1]
    for claim, fact in list(scope.context.facts.items()):
        if (
            claim.operator is EQ
            and claim.operands[0].operator is L.SUM
            and claim.operands[1] == ONE
        ):
            domain, p = claim.operands[0].operands
            if p.sort.parts[0] == point.sort and p(point) == atom:
                below = scope.meet(term_below_sum(A=domain, f=p, u=point))
                yield below and logic.replace_right(below, fact)


def definitions(scope: Scope, atom: Term) -> Facts:
    if atom.operator in _NOTIONS:
        yield logic.unfolding(atom)


SEARCH = Family(
    methods=(Method(by_definition), Method(by_information)),
    signs=(signs,),
    definitions=(definitions, masses),
)
