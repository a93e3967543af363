"""The laws that integrals and series share, put to use."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from theory.logic.axioms import calculus as axioms
from theory.logic.kernel import rules
from theory.logic.kernel.rules import Theorem, cite
from theory.logic.proof import logic
from theory.logic.proof.lemma import Lemma, law
from theory.logic.proof.matching import head_of
from theory.logic.search.scope import Scope
from theory.logic.terms.analysis import EXISTENCE, INTEGRAL, SERIES, has_value
from theory.logic.terms.core import Const, Lambda, Term, Var

# Gives ⊢ `has_value(atom, some term)`.
Evaluation: TypeAlias = Callable[[Scope, Term], Theorem | None]


class Laws(NamedTuple):
    linear: Lemma
    monotone: Lemma
    congruence: Lemma
    comparison: Lemma
    of_means: Lemma


LAWS: dict[Const | None, Laws] = {
    total: Laws(*(law(getattr(axioms, f"{total.name}_{name}")) for name in Laws._fields))
    for total in (INTEGRAL, SERIES)
}


def existence(atom: Term) -> Term:
    assert atom.operator is not None
    return EXISTENCE[atom.operator](*atom.operands)


def inside(scope: Scope, atom: Term) -> tuple[Scope, Var, Term]:
    """The scope under an integral or a series, its variable, and the guard on that."""
    variable = Var(f"x§s{scope.context.level}")
    guard = atom.operands[0](variable)
    within = scope.assuming(guard, fixing=variable, keep_samples=True)
    within.focus = variable
    return within, variable, guard


def with_body(atom: Term, variable: Var, body: Term) -> Term:
    return head_of(atom)(atom.operands[0], Lambda(variable, body))


def value_of(evaluated: Theorem) -> Term:
    return evaluated.claim.operands[1].operands[1]


def revalued(evaluated: Theorem, same: Theorem) -> Theorem:
    """The same evaluation, with its value written as the right side of the equation."""
    exists, equation = logic.conjuncts(evaluated)
    return logic.both(exists, logic.replace_right(equation, same))


def as_itself(atom: Term, exists: Theorem) -> Theorem:
    return logic.both(exists, rules.reflexivity(atom))


def combined(factor: Term, one: Theorem, other: Theorem) -> Theorem:
    """From the values of two totals, that of the total of factor·f + g."""
    (f_exists, f_value), (g_exists, g_value) = map(logic.conjuncts, (one, other))
    first, second = f_value.claim.operands[0], g_value.claim.operands[0]
    rule = LAWS[first.operator].linear(
        A=first.operands[0], c=factor, f=first.operands[1], g=second.operands[1]
    )
    whole = logic.detach(cite("linearity", rule), f_exists, g_exists)
    scaled = logic.congruence(head_of(factor * first), [rules.reflexivity(factor), f_value])
    return revalued(whole, logic.congruence(head_of(first + second), [scaled, g_value]))


def rewritten(atom: Term, variable: Var, pointwise: Theorem, evaluated: Theorem) -> Theorem:
    """The atom's value, from that of a total whose body is equal to its own in its range."""
    exists, equation = logic.conjuncts(evaluated)
    domain, function = atom.operands
    rule = LAWS[atom.operator].congruence(
        A=domain, f=function, g=equation.claim.operands[0].operands[1]
    )
    same = logic.detach(rule, logic.close([variable, domain(variable)], pointwise), exists)
    return revalued(same, equation)


def is_evaluation_of(theorem: Theorem, atom: Term) -> bool:
    return theorem.claim == has_value(atom, value_of(theorem))
