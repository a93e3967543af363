"""Linearity: take a sum or an expectation apart into multiples of simpler ones."""

from collections.abc import Sequence

from theory.logic.axioms import probability
from theory.logic.kernel import rules
from theory.logic.kernel.rules import Theorem
from theory.logic.lemmas.order import sum_congruence, sum_linear, sum_of_zeros
from theory.logic.proof import logic
from theory.logic.proof.context import Context
from theory.logic.proof.formulas import atoms
from theory.logic.proof.lemma import law
from theory.logic.proof.monomials import ONE, ZERO, expanded
from theory.logic.terms.core import Lambda, Term, Var
from theory.logic.terms.language import EXPECTATION, SUM

expectation_linear = law(probability.expectation_linear)
expectation_of_constant = law(probability.expectation_of_constant)


def _replace(term: Term, equations: dict[Term, Theorem]) -> Theorem:
    """⊢ term = the same arithmetic with its atoms rewritten."""
    if term in equations:
        return equations[term]
    if equations.keys().isdisjoint(atoms(term)) or term.operator is None:
        return rules.reflexivity(term)
    return logic.congruence(
        term.operator, [_replace(operand, equations) for operand in term.operands]
    )


def linearity(context: Context, atom: Term) -> Theorem | None:
    """⊢ atom = a combination of sums, or of expectations, of products with no constant factor."""
    if atom.operator is not SUM and atom.operator is not EXPECTATION:
        return None
    domain, function = atom.operands
    variable = context.fresh(function)
    guards = [domain(variable)] if atom.operator is SUM else []
    inside, body = context.assuming(*guards), function(variable)
    found = {part: linearity(inside, part) for part in atoms(body) if variable in part.free}
    inner = _replace(body, {part: equation for part, equation in found.items() if equation})
    parts = expanded(
        inner.claim.operands[1], variable, lambda factor: hash(Lambda(variable, factor))
    )
    if parts == [(ONE, body)] and (variable in body.free or atom.operator is SUM):
        return None
    return by_parts(context, atom, variable, inner, parts)


def by_parts(
    context: Context, atom: Term, variable: Var, inner: Theorem, parts: Sequence[tuple[Term, Term]]
) -> Theorem | None:
    """⊢ atom = Σ c·op(m), from ⊢ its body = a term that expands into these parts (c, m)."""
    domain, function = atom.operands
    guards = [domain(variable)] if atom.operator is SUM else []
    # From the last part to the first: op(c·m + rest) = c·op(m) + op(rest).
    rest: Term = ZERO
    is_sum = atom.operator is SUM
    total = context.meet(
        sum_of_zeros(A=domain) if is_sum else expectation_of_constant(mu=domain, c=0)
    )
    for coefficient, monomial in reversed(parts):
        pieces = {"c": coefficient, "f": Lambda(variable, monomial), "g": Lambda(variable, rest)}
        split = context.meet(
            sum_linear(A=domain, **pieces) if is_sum else expectation_linear(mu=domain, **pieces)
        )
        if split is None or total is None:
            return None
        known = {total.claim.operands[0]: total}
        if not is_sum and monomial == ONE:
            known[EXPECTATION(domain, pieces["f"])] = expectation_of_constant(mu=domain, c=1)
        total = logic.replace_right(split, _replace(split.claim.operands[1], known))
        rest = coefficient * monomial + rest

    pointwise = logic.replace_right(inner, rules.arithmetic(inner.claim.operands[1].eq(rest)))
    if is_sum:
        rule = sum_congruence(A=domain, f=function, g=Lambda(variable, rest))
        same = context.meet(rule, logic.close([variable, *guards], pointwise))
    else:
        same = logic.congruence(
            EXPECTATION, [rules.reflexivity(domain), logic.abstraction(variable, pointwise)]
        )
    return same and total and logic.replace_right(same, total)
