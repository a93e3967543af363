"""Gives the search the links of symmetrization, for the summand that a goal shows."""

from collections.abc import Iterator

from theory.drafts.english.theorems import SYMMETRIZATION
from theory.drafts.families.samples import lemmas
from theory.logic.kernel import rules
from theory.logic.kernel.rules import Theorem, cite
from theory.logic.lemmas.bounded import size_bound
from theory.logic.proof import logic
from theory.logic.proof.matching import head_of
from theory.logic.proof.occurrences import occurrences
from theory.logic.search.binders import ends
from theory.logic.search.lifting import totals_in
from theory.logic.search.methods import Family, Method
from theory.logic.search.normal import normal, value
from theory.logic.search.polynomials import ONE, as_quotient, total
from theory.logic.search.saturation import Premises
from theory.logic.search.scope import Scope
from theory.logic.terms import language as L
from theory.logic.terms.core import Lambda, Term, Var
from theory.logic.terms.sorts import BOOL, OUTCOME, sequence_of

_member, _outcome = "x§class", Var("y§draw", OUTCOME)
_sample = Var("S§any", sequence_of(OUTCOME), 1)


def by_symmetrization(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    """For a goal about means of suprema of sums over a sample."""
    if not any(atom.operands[0].operator is L.ProductLaw for atom in totals_in([goal])):
        return None
    same = normal(scope, goal)
    tidy = value(same)
    for atom in totals_in([tidy]):
        facts = list(_links(scope, atom))
        premises = Premises(scope, tidy).add(facts).about_each(*scope.search.signs, wide=False)
        if facts and (theorem := premises.close()):
            return logic.transport(logic.symmetric(same), theorem)
    return None


def _links(scope: Scope, atom: Term) -> Iterator[Theorem]:
    """The lemmas for the atom's summand and for its negative, in normal form."""
    found = _summand(atom)
    if found is None:
        return
    links, members, summand = found
    count, laws = atom.operands[0].operands
    for g in (
        summand,
        Lambda(summand.variable, Lambda(_outcome, -summand(summand.variable, _outcome))),
    ):
        bound = _uniform_bound(scope, members, g)
        if bound is None:
            return
        values = {"A": members, "g": g, "n": count, "nu": laws(1)}
        chain = [scope.meet(link(M=bound[0], **values), -1, bound[1]) for link in links[:-1]]
        for fact in filter(None, [*chain, links.negation(**values)]):
            yield logic.transport(normal(scope, fact.claim), cite(SYMMETRIZATION, fact))


def _summand(atom: Term) -> tuple[lemmas.Links, Term, Lambda] | None:
    """The links that fit the atom's supremum, its set, and its g(x, y) for one example y."""
    if atom.operands[0].operator is not L.ProductLaw:
        return None
    parts = list(occurrences(atom))
    best, givens = next(((p, g) for p, g in reversed(parts) if p.operator is L.SUP), (atom, ()))
    sample = next((v for v in givens if isinstance(v, Var) and v.sort == _sample.sort), None)
    if sample is None or not best.operands[0].free <= atom.free:
        return None
    member, index = Var(_member, best.operands[0].sort.parts[0]), Var("i§draw")
    body = best.operands[1](member)
    links = lemmas.TWO_SIDED if body.operator is L.Abs else lemmas.ONE_SIDED
    form = as_quotient(body.operands[0] if body.operator is L.Abs else body)
    if form is None:
        return None
    term = total([m.term for m in form.monomials if sample in m.term.free]) / form.below
    for inner in totals_in([term]):
        if inner.operator is L.SUM and ends(inner)[:1] == (ONE,):
            term = logic.with_hole(term, inner)(inner.operands[1](index))
    for sign in [p for p, _ in occurrences(term) if p.operator is L.sign]:
        is_drawn = head_of(sign.operands[0]).sort == sequence_of(BOOL)
        term = logic.with_hole(term, sign)(1) if is_drawn else term
    term = logic.with_hole(term, sample(index))(_outcome)
    if not term.free <= {*atom.free, member, _outcome}:
        return None
    return links, best.operands[0], Lambda(member, Lambda(_outcome, term))


def _uniform_bound(scope: Scope, members: Term, g: Lambda) -> tuple[Term, Theorem] | None:
    """An M, and ⊢ |g(x, y)| ≤ M for all x and y. What is assumed speaks of whole samples."""
    member = g.variable
    context = scope.context.assuming(members(member))
    bound = size_bound(context, g(member, _sample(1)), frozenset([member, _sample]))
    if bound is None:
        return None
    closed = logic.close([_sample, member, members(member)], bound)
    constant = rules.specialize(closed, Lambda(Var("i§draw"), _outcome))
    return bound.claim.operands[1], rules.generalize(_outcome, constant)


SEARCH = Family(methods=(Method(by_symmetrization, is_final=True),))
