"""Methods that prove an inequality between sums or expectations from one between their terms."""

from collections.abc import Sequence
from itertools import permutations, product

from theory.logic.axioms import probability
from theory.logic.axioms import sums as sum_axioms
from theory.logic.kernel.rules import Theorem, cite
from theory.logic.lemmas import products, sums
from theory.logic.lemmas.order import sup_monotone
from theory.logic.proof import logic
from theory.logic.proof.formulas import oriented
from theory.logic.proof.lemma import law
from theory.logic.proof.matching import head_of
from theory.logic.search.binders import OPERATORS, beneath, ends, like, pointwise_equal
from theory.logic.search.polynomials import (
    ONE,
    ZERO,
    Monomial,
    as_quotient,
    gap,
    quotient,
    simplified,
    total,
)
from theory.logic.search.rearranging import arithmetic_parts
from theory.logic.search.saturation import by_linearity
from theory.logic.search.scope import Scope
from theory.logic.terms import language as L
from theory.logic.terms.core import EQ, LE, LT, POWER, Lambda, Term, Var, substitute
from theory.logic.terms.language import EXPECTATION, PRODUCT, SUM, SUP

_MONOTONE = {
    SUM: ("termwise comparison", law(sum_axioms.sum_monotone)),
    EXPECTATION: ("monotonicity of expectation", law(probability.expectation_monotone)),
    SUP: ("monotonicity of the supremum", sup_monotone),
    PRODUCT: ("comparison factor by factor", products.product_monotone),
}


def compared(scope: Scope, small: Term, large: Term, depth: int, name: str = "") -> Theorem | None:
    """⊢ small ≤ large, term by term."""
    inside, variable, guards = beneath(scope, small)
    pointwise = inside.prove(small.operands[1](variable) <= large.operands[1](variable), depth)
    if pointwise is None or small.operator is None:
        return None
    usual, lemma = _MONOTONE[small.operator]
    where = {"mu" if small.operator is EXPECTATION else "A": small.operands[0]}
    rule = cite(name or usual, lemma(**where, f=small.operands[1], g=large.operands[1]))
    return scope.meet(rule, 0, logic.close([variable, *guards], pointwise))


def same_kind(one: Term, other: Term) -> bool:
    return (
        one.operator in OPERATORS
        and head_of(one) == head_of(other)
        and one.operands[0] == other.operands[0]
    )


def needs_a_bound(goal: Term, *terms: Term) -> bool:
    """False where larger values of these terms would plainly help."""
    form = as_quotient(gap(goal))
    if form is None or goal.operator is EQ:
        return False
    own = [m.coefficient for m in form.monomials if set(terms) & dict(m.powers).keys()]
    return not own or min(own) < 0


def by_terms(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    """Both sides are one operator on one domain."""
    left, right = goal.operands
    if not same_kind(left, right) or goal.operator is LT:
        return None
    return (
        pointwise_equal(scope, left, right, depth)
        if goal.operator is EQ
        else compared(scope, left, right, depth)
    )


def totals_in(terms: Sequence[Term]) -> list[Term]:
    """The sums and expectations among the terms' parts, outside any binder."""
    parts = (part for term in terms for part in arithmetic_parts(term))
    return list(dict.fromkeys(part for part in parts if part.operator in (SUM, EXPECTATION)))


def by_domain(scope: Scope, totals: Sequence[Term]) -> list[list[Term]]:
    groups: dict[tuple[Term, Term], list[Term]] = {}
    for atom in (atom for atom in totals if scope.focus is None or scope.focus in atom.free):
        groups.setdefault((head_of(atom), atom.operands[0]), []).append(atom)
    return list(groups.values())


def lifted(
    scope: Scope, model: Term, variable: Var, body: Term, depth: int, name: str = ""
) -> Theorem | None:
    """⊢ 0 ≤ the model's operator on this body."""
    return compared(scope, like(model, variable, ZERO), like(model, variable, body), depth, name)


def _named_by_shape(goal: Term) -> str:
    """What a theorist calls the termwise argument for a bound on a probability."""
    small, large = (totals_in([side]) for side in goal.operands)
    bodies = [
        [
            atom.operands[1](Var("§n", atom.operands[1].sort.parts[0]))
            for atom in side
            if atom.operator is EXPECTATION
        ]
        for side in (small, large)
    ]
    if len(bodies[0]) != 1 or bodies[0][0].operator is not L.indicator or not bodies[1]:
        return ""
    if all(body.operator is L.indicator for body in bodies[1]):
        return "the union bound" if len(bodies[1]) > 1 else "monotonicity of probability"
    is_variance = bodies[1][0].operator is POWER and bool(totals_in(bodies[1]))
    return (
        "Chebyshev's inequality"
        if is_variance
        else "the Chernoff bound"
        if bodies[1][0].operator is L.exp
        else "Markov's inequality"
    )


def by_one_total(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    """Move everything under one sum or expectation, and prove its terms non-negative."""
    form = as_quotient(gap(goal))
    if form is None or goal.operator is EQ:
        return None
    for group in by_domain(scope, totals_in(form.unknowns)):
        if set(group).isdisjoint(
            form.unknowns
        ):  # Totals under a root or a logarithm would only restate the goal.
            continue
        model = group[0]
        inside, variable, _ = beneath(scope, model)
        facts = [
            oriented(fact) for fact in scope.context.facts if oriented(fact).operator in (EQ, LE)
        ]
        known = [
            (a.operands[1](variable), b)
            for f in facts
            for a, b in permutations(f.operands)
            if same_kind(model, a)
        ][:2]
        # A constant is spread evenly over the terms, or in proportion to those of a total whose
        # value is known.
        shares = [
            quotient(ONE, _count(model)),
            *(quotient(term, value) for term, value in known if value != ZERO),
        ]
        # What is known of a total may also be added or taken away, as with a Lagrange multiplier.
        slacks = [term - quotient(value, _count(model)) for term, value in known]
        for multipliers, order, share in product(
            product((0, 1, -1), repeat=len(slacks)),
            (group, group[::-1])[: len(group)],
            dict.fromkeys(shares),
        ):
            body = quotient(
                total([_under(m, order, variable, share) for m in form.monomials]), form.below
            )
            body = total(
                [
                    body,
                    *(
                        sign * slack
                        for sign, slack in zip(multipliers, slacks, strict=True)
                        if sign
                    ),
                ]
            )
            is_worth_trying = inside.likely(body >= 0) or (
                not any(multipliers) and inside.is_blind_to(body)
            )
            if is_worth_trying and (
                theorem := _conclude(scope, goal, model, variable, body, depth)
            ):
                return theorem
    return None


def _under(monomial: Monomial, group: Sequence[Term], variable: Var, share: Term) -> Term:
    powers = dict(monomial.powers)
    atom = next((atom for atom in group if atom in powers), None)
    if atom is None:
        return monomial.term * share
    powers[atom] -= 1
    return Monomial(
        monomial.coefficient, tuple(pair for pair in powers.items() if pair[1])
    ).term * atom.operands[1](variable)


def _conclude(
    scope: Scope, goal: Term, model: Term, variable: Var, body: Term, depth: int
) -> Theorem | None:
    facts = [lifted(scope, model, variable, body, depth, _named_by_shape(goal))]
    if facts[0] and goal.operator is LT and model.operator is SUM and ends(model):
        # One positive term makes the sum positive.
        term = scope.meet(
            sums.term_below_sum(A=model.operands[0], f=Lambda(variable, body), u=ends(model)[0]),
            depth,
        )
        facts += [term, scope.prove(substitute(body, {variable: ends(model)[0]}) > 0, depth)]
    return by_linearity(scope, goal, *filter(None, facts)) if all(facts) else None


def by_assumed_bound(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    """With Var(X) ≤ v assumed, prove the goal for Var(X) in place of v."""
    for claim in [
        oriented(fact) for fact in scope.context.facts if oriented(fact).operator in (LE, LT)
    ]:
        for total_, bound in permutations(claim.operands):
            if (
                isinstance(bound, Var)
                and bound in goal.free - total_.free
                and totals_in([total_])
                and totals_in([goal])
            ):
                theorem = scope.prove(substitute(goal, {bound: total_}), depth - 1)
                if theorem and (proved := by_linearity(scope, goal, theorem)):
                    return proved
    return None


def by_factors(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    """A product against exp of a sum, factor by factor. With no logarithm, factors may be 0."""
    for at in (0, 1) if goal.operator is not LT else ():
        whole, other = goal.operands[at], goal.operands[1 - at]
        form = (
            as_quotient(other.operands[0])
            if whole.operator is PRODUCT and other.operator is L.exp
            else None
        )
        if form is None:
            continue
        _, variable, _ = beneath(scope, whole)
        model = L.SUM(*whole.operands)
        group = [atom for atom in totals_in(form.unknowns) if same_kind(model, atom)]
        term = quotient(
            total([_under(m, group, variable, ONE / _count(model)) for m in form.monomials]),
            form.below,
        )
        term = simplified(term)
        exponent = by_linearity(scope, other.operands[0].eq(like(model, variable, term)))
        factors = scope.meet(
            products.exp_of_finite_sum(A=whole.operands[0], f=Lambda(variable, term))
        )
        if exponent and factors:
            return scope.rewriting(
                goal, logic.replace_right(logic.congruence(L.exp, [exponent]), factors), depth
            )
    return None


def _count(model: Term) -> Term:
    if model.operator is EXPECTATION:
        return ONE
    return (
        simplified(ends(model)[1] - ends(model)[0] + 1)
        if ends(model)
        else L.size(model.operands[0])
    )
