"""Going beneath a sum, a product, a supremum or an expectation."""

from theory.logic.kernel import rules
from theory.logic.kernel.rules import Theorem
from theory.logic.lemmas import products
from theory.logic.lemmas.order import sum_congruence, sup_congruence
from theory.logic.proof import logic
from theory.logic.proof.lemma import Lemma
from theory.logic.proof.matching import head_of
from theory.logic.search.scope import Scope
from theory.logic.terms.core import Const, Lambda, Term, Var, contract
from theory.logic.terms.language import EXPECTATION, PRODUCT, SUM, SUP, Range
from theory.logic.terms.unstated import UNSTATED_DIMENSION

OPERATORS = (SUM, PRODUCT, SUP, EXPECTATION)
# How many coordinates a vector has, where the step does not say.
DIMENSION = Var(UNSTATED_DIMENSION)
ALL_COORDINATES = Range(1, DIMENSION)
_CONGRUENCES: dict[Const | None, Lemma] = {
    SUM: sum_congruence,
    SUP: sup_congruence,
    PRODUCT: products.product_congruence,
}


def beneath(scope: Scope, atom: Term) -> tuple[Scope, Var, list[Term]]:
    """The scope under the atom's binder, its variable, and the guard on that."""
    variable = Var(f"i§s{scope.context.level}", atom.operands[1].sort.parts[0])
    guards = [] if atom.operator is EXPECTATION else [atom.operands[0](variable)]
    inside = scope.assuming(*guards, fixing=variable, keep_samples=True)
    inside.focus = inside.focus if atom.operator is SUP else variable
    return inside, variable, guards


def ends(atom: Term) -> tuple[Term, ...]:
    domain = contract(atom.operands[0])
    return domain.operands if domain.operator is Range else ()


def like(atom: Term, variable: Var, body: Term) -> Term:
    """The atom's operator and domain, on another body."""
    return head_of(atom)(atom.operands[0], Lambda(variable, body))


def pointwise_equal(scope: Scope, one: Term, other: Term, depth: int) -> Theorem | None:
    """⊢ one = other, for two operators of one kind on one domain."""
    inside, variable, _ = beneath(scope, one)
    equal = inside.prove(one.operands[1](variable).eq(other.operands[1](variable)), depth)
    return equal and congruent(scope, one, variable, equal)


def congruent(scope: Scope, atom: Term, variable: Var, equal: Theorem) -> Theorem | None:
    """⊢ atom = the same on another body, from the equation between the bodies."""
    (domain, function), (old, new) = atom.operands, equal.claim.operands
    if old == new:
        return rules.reflexivity(atom)
    if atom.operator is EXPECTATION:
        return logic.congruence(
            head_of(atom), [rules.reflexivity(domain), logic.abstraction(variable, equal)]
        )
    lemma = _CONGRUENCES[atom.operator]
    rule = lemma(A=domain, f=function, g=Lambda(variable, new))
    return scope.meet(rule, -1, logic.close([variable, domain(variable)], equal))
