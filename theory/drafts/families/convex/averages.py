"""Jensen's inequality at each point that is a weighted sum or a mean."""

from collections.abc import Iterator

from theory.drafts.families.convex import jensen, lemmas
from theory.drafts.families.convex import notions as n
from theory.drafts.families.convex.laws import (
    Sight,
    closed_parts,
    convex_domain,
    convex_values,
    plainly_convex,
)
from theory.logic.kernel import rules
from theory.logic.kernel.rules import Theorem, cite
from theory.logic.proof import logic
from theory.logic.proof.formulas import atoms
from theory.logic.proof.matching import head_of
from theory.logic.search.binders import beneath, ends, like
from theory.logic.search.lifting import compared
from theory.logic.search.normal import equal, value
from theory.logic.search.polynomials import as_quotient, power, product, simplified
from theory.logic.search.rearranging import through
from theory.logic.terms.core import Lambda, Term, Var
from theory.logic.terms.language import EXPECTATION, SUM, lambdas

_JENSEN = "Jensen's inequality"
_INDEX = Var("§index")


def of_averages(sight: Sight) -> Iterator[Theorem | None]:
    for known in sight.about(n.Convex):
        for point in sight.arguments(known.claim.operands[2]):
            general = sight.space.at(point)
            totals = [atom for atom in atoms(general) if atom.operator in (SUM, EXPECTATION)]
            if not totals or (convex := plainly_convex(sight, known)) is None:
                continue
            if general.operator is EXPECTATION:
                yield _of_a_mean(sight, convex, point, general)
            for atom in totals:
                if atom.operator is SUM and ends(atom):
                    yield from _of_a_sum(sight, convex, point, atom)


def _terms(sight: Sight, function: Term, body: Term) -> Iterator[Term]:
    """What the general term of the sum may be a multiple of."""
    k = sight.space.k
    head = head_of(function(n.u))
    for total in (atom for atom in atoms(sight.goal) if atom.operator is SUM and ends(atom)):
        for part, _ in closed_parts(total.operands[1](_INDEX)):
            if head_of(part) == head:
                for operand in part.operands[head.subscripts if isinstance(head, Var) else 0 :][:1]:
                    yield operand(k) if operand.sort.is_function else operand
    if (form := as_quotient(body)) and k in body.free:
        yield product([power(base, count) for base, count in form.factors()[1] if k in base.free])


def _of_a_sum(sight: Sight, convex: Theorem, point: Term, atom: Term) -> Iterator[Theorem | None]:
    space = sight.space
    scope = sight.scope
    values = convex_values(convex)
    del values["mu"]
    same = space.meaning(point(space.k))
    body = logic.with_hole(value(same), atom)(atom.operands[1](_INDEX))
    low, high = ends(atom)
    for term in dict.fromkeys(_terms(sight, values["f"], body)):
        weight = simplified(body / term)
        if space.k in weight.free or _INDEX not in term.free:
            continue
        named = {"w": Lambda(_INDEX, weight), "X": lambdas([_INDEX, space.k], term), "v": point}
        rule = jensen.jensen(**values, **named, a=low, b=high)
        placed = equal(space.inside, value(same), like(atom, _INDEX, weight * term))
        unit = placed and scope.prove(like(atom, _INDEX, weight).eq(1), 0)
        domain = convex_domain(sight, values["K"])
        if placed and unit and domain:
            centre = logic.close([space.k, *space.guards], logic.replace_right(same, placed))
            rule = logic.detach(rule, centre, unit)
            members = scope.prove(rule.claim.operands[0], 0)
            both = members and scope.meet(rule, 0, members, convex, domain)
            yield both and cite(_JENSEN, logic.conjuncts(both)[1])


def _of_a_mean(sight: Sight, convex: Theorem, point: Term, mean: Term) -> Theorem | None:
    """Take the mean of a tangent at the mean."""
    space = sight.space
    scope = sight.scope
    _, domain, function, sign, *_ = convex.claim.operands
    _, outcome, _ = beneath(space.inside, mean)
    drawn = Lambda(space.k, mean.operands[1](outcome))
    tangent = _tangent(sight, convex, point, drawn) if domain == n.EVERYWHERE else None
    if tangent is None:
        return None
    small, large = (like(mean, outcome, side) for side in tangent.claim.operands)
    averaged = compared(scope.knowing(rules.generalize(outcome, tangent)), small, large, 0, _JENSEN)
    ends_ = [sign * function(point), sign * like(mean, outcome, function(drawn))]
    same = [equal(scope, one, other) for one, other in zip((small, large), ends_, strict=True)]
    return through(scope, ends_[0] <= ends_[1], [small, large, *ends_], averaged, *same)


def _tangent(sight: Sight, convex: Theorem, point: Term, other: Term) -> Theorem | None:
    """⊢ an affine function of the other point ≤ c·f there, with equality at this point."""
    scope = sight.scope
    values = convex_values(convex)
    function = values["f"]
    sign = values["c"]
    for gradient in sight.about(n.Gradient, function):
        slope = gradient.claim.operands[2]
        rule = lemmas.first_order_condition(**values, G=slope, u=point, v=other)
        rise = n.dot(slope(point), n.minus(other, point), values["I"])
        claim = sign * (function(point) + rise) <= sign * function(other)
        return through(scope, claim, [], scope.meet(rule, -1, convex, gradient))
    if values["I"] != n.LINE:
        return None
    del values["I"], values["K"], values["mu"]
    curve = Lambda(n.t, sign * function(Lambda(n.k, n.t)))
    rule = jensen.supporting_line(phi=curve, m=point(0), s=other(0))
    return logic.detach(rule, logic.detach(jensen.chords_on_a_line(**values, m=point(0)), convex))
