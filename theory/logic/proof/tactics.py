"""Hints that work by unfolding and rewriting."""

from collections.abc import Collection, Sequence

from theory.logic.kernel import rules
from theory.logic.kernel.rules import Theorem
from theory.logic.proof import logic
from theory.logic.proof.hints import Tactic
from theory.logic.proof.lemma import Lemma
from theory.logic.proof.matching import bound_variable, head_of
from theory.logic.terms.core import App, Const, Lambda, Term, subterms


def definition_of(*constants: Const) -> Tactic:
    """By the definition of these constants."""
    return lambda _, atom: logic.unfolding(atom) if atom.operator in constants else None


def rewriting(*equations: Lemma) -> Tactic:
    """By these equations, used from left to right wherever they fit."""
    return lambda _, atom: normal_form(atom, equations)


def rewritten(theorem: Theorem, *equations: Lemma) -> Theorem:
    equivalence = normal_form(theorem.claim, equations)
    return theorem if equivalence is None else logic.transport(equivalence, theorem)


def normal_form(term: Term, equations: Sequence[Lemma]) -> Theorem | None:
    """⊢ term = the result of rewriting it inside out with equations that have no premises."""
    patterns = [(rule, rule.conclusion.operands[0]) for lemma in equations for rule in lemma.rules]
    wanted = [{t.declared for t in subterms(left) if isinstance(t, Const)} for _, left in patterns]

    def visit(term: Term, level: int) -> Theorem:
        result = rules.reflexivity(term)
        constants = {t.declared for t in subterms(term) if isinstance(t, Const)}
        if not any(needed <= constants for needed in wanted):
            return result
        if isinstance(term, Lambda):
            variable = bound_variable(term, f"§n{level}")
            return logic.abstraction(variable, visit(term(variable), level + 1))
        if isinstance(term, App):
            result = logic.congruence(
                term.head, [visit(argument, level) for argument in term.arguments]
            )
        for rule, left in patterns:
            if found := rule.matches(left, result.claim.operands[1]):
                return logic.replace_right(result, rules.instantiate(found[0].theorem, found[1]))
        return result

    result = visit(term, 0)
    return None if result.claim.operands[1] == term else result


def unfolded_throughout(term: Term, constants: Collection[Const], level: int = 0) -> Theorem:
    """⊢ term = the same with these constants replaced by their definitions."""
    if not any(part.operator in constants for part in subterms(term)):
        return rules.reflexivity(term)
    if isinstance(term, Lambda):
        variable = bound_variable(term, f"§n{level}")
        return logic.abstraction(
            variable, unfolded_throughout(term(variable), constants, level + 1)
        )
    if term.operator in constants:
        meaning = logic.unfolding(term)
        return logic.replace_right(
            meaning, unfolded_throughout(meaning.claim.operands[1], constants, level)
        )
    return logic.congruence(
        head_of(term), [unfolded_throughout(part, constants, level) for part in term.operands]
    )
