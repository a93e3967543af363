"""Gives the search Sauer's lemma, and the bounds on a sum of binomial coefficients."""

from collections.abc import Iterator

from theory.drafts.english.theorems import SAUER
from theory.drafts.families.growth import lemmas
from theory.logic.kernel.rules import Theorem, cite
from theory.logic.proof import logic
from theory.logic.proof.formulas import oriented
from theory.logic.search.binders import ends
from theory.logic.search.methods import Family, Method
from theory.logic.search.rearranging import arithmetic_parts, through
from theory.logic.search.scope import Scope
from theory.logic.terms import language as L
from theory.logic.terms.core import EQ, LE, POWER, Term, Var
from theory.logic.terms.shattering import VCAtMost, growth, small_subsets


def _dimensions(scope: Scope, atom: Term) -> Iterator[Theorem]:
    """⊢ the class's VC dimension is at most d, for itself and for each d assumed to bound it."""
    H, label, _ = atom.operands
    facts = scope.context.facts
    for claim in [c for c in facts if c.operator is VCAtMost and c.operands[:2] == (H, label)]:
        own = claim.operands[2]
        orders = [other.operands for other in map(oriented, facts) if other.operator is LE]
        for bound in (large for small, large in orders if small == own):
            rule = lemmas.looser_dimension(H=H, label=label, k=own, d=bound)
            yield from filter(None, [scope.meet(rule, -1, facts[claim])])
        yield facts[claim]


def _of_subsets(atom: Term) -> tuple[Term, Term] | None:
    """The n and the d of Σ C(n, i) over i from 0 to d."""
    if atom.operator is not L.SUM or not ends(atom):
        return None
    term = atom.operands[1](Var("i§subsets"))
    found = (term.operands[0], ends(atom)[1]) if term.operator is L.binomial else None
    return found if found and small_subsets(*found) == atom else None


def sauer(scope: Scope, atom: Term) -> Iterator[Theorem | None]:
    """⊢ the count lies between 1 and its sum of binomials."""
    if atom.operator is growth:
        H, label, n = atom.operands
        for known in _dimensions(scope, atom):
            rule = lemmas.sauer(H=H, label=label, n=n, d=known.claim.operands[2])
            yield scope.meet(cite(SAUER, rule), -1, known)
    elif (found := _of_subsets(atom)) is not None:
        both = scope.meet(lemmas.below_a_power(n=found[0], d=found[1]))
        yield both and logic.conjuncts(both)[0]


def _powers(scope: Scope, atom: Term) -> Iterator[Theorem]:
    """⊢ the count is at most (en/d)ᵈ, and at most (n + 1)ᵈ."""
    own = _of_subsets(atom)
    known = [] if own else list(_dimensions(scope, atom))
    sizes = [own] if own else [(atom.operands[2], fact.claim.operands[2]) for fact in known]
    for n, d in sizes:
        plain = scope.meet(lemmas.below_a_power(n=n, d=d))
        for bound in filter(None, [scope.meet(lemmas.below_a_ratio(n=n, d=d)), plain]):
            bound = logic.conjuncts(bound)[1] if bound is plain else bound
            subsets, power = bound.claim.operands
            hidden = [atom, subsets, power]
            found = through(scope, atom <= power, hidden, bound, *sauer(scope, atom))
            yield from [cite(SAUER, found)] if found else ()


def by_sauer(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    """Put a power for a growth function or a sum of binomials, also under a logarithm."""
    parts = dict.fromkeys(arithmetic_parts(goal))
    counts = [part for part in parts if part.operator is growth or _of_subsets(part)]
    if by_sauer in scope.settled or goal.operator is EQ:
        return None
    for count in counts:
        for bound in _powers(scope, count):
            power = bound.claim.operands[1]
            assert power.operator is POWER
            if not scope.plausible(logic.with_hole(goal, count)(power)):
                continue
            base, exponent = power.operands
            facts = [bound]
            if L.ln(count) in parts:
                rule = lemmas.in_logarithms(x=count, k=base, d=exponent)
                facts += filter(None, [scope.meet(rule, -1, bound)])
            if theorem := scope.knowing(*facts, settled=by_sauer).prove(goal, depth):
                return theorem
    return None


SEARCH = Family(methods=(Method(by_sauer),), signs=(sauer,))
