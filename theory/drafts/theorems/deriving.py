"""One kernel theorem of a reading's claim, from its assumptions and what had to be supposed."""

from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from theory.drafts.reading.problem import Problem, boundedness
from theory.drafts.reading.steps import Reading
from theory.drafts.theorems.events import Bounder
from theory.drafts.theorems.facts import Case, Facts, Unfit
from theory.drafts.theorems.forms import W, is_size, parts, sides_of
from theory.drafts.theorems.tails import UNION
from theory.logic.kernel import rules
from theory.logic.kernel.rules import Theorem
from theory.logic.lemmas.probability import complement
from theory.logic.lemmas.sums import size_of_range
from theory.logic.proof import logic
from theory.logic.proof.occurrences import occurrences
from theory.logic.search.polynomials import simplified
from theory.logic.terms import language as L
from theory.logic.terms.core import EQ, SUBTRACT, Number, Term, Var, subterms
from theory.logic.terms.unstated import UNSTATED
from theory.printing.plain import plain

WEAKER_BOUND = "what it names gives only the bound"


class Derived(NamedTuple):
    case: Case
    theorem: Theorem


def derive(reading: Reading, theorems: Collection[str]) -> Derived:
    """Raises `Unfit` or `Reread`."""
    length = Var(UNSTATED)
    counted = [
        h
        for h in reading.hypotheses
        if h.operator is EQ and h.operands[0] == L.size(L.Range(1, length))
    ]
    if not counted:
        return _derive(reading, theorems)
    # Sums with no limits have n terms: the step is derived for length n, and then carried back.
    case = Case(Problem(reading))
    size = Facts(case).meet(size_of_range(n=length))
    equation = logic.replace_right(logic.symmetric(size), rules.assume(counted[0]))

    def with_count(formula: Term) -> Term:
        return logic.replacing(formula, equation).claim.operands[1]

    def carried(theorem: Theorem) -> Theorem:
        for formula in (*case.given, *case.problem.defaults):
            if length in formula.free and with_count(formula) in theorem.hypotheses:
                theorem = logic.cut(
                    logic.transport(logic.replacing(formula, equation), rules.assume(formula)),
                    theorem,
                )
        return theorem

    structural = [with_count(formula) for formula in reading.assumed.structural]
    hypotheses = [
        with_count(formula) for formula in case.problem.hypotheses if formula not in counted
    ]
    assumed = replace(reading.assumed, structural=structural)
    inner, theorem = _derive(
        replace(reading, claim=with_count(reading.claim), hypotheses=hypotheses, assumed=assumed),
        theorems,
    )
    case.supposed = inner.supposed
    case.finite = [carried(finite) for finite in inner.finite]
    return Derived(
        case,
        carried(
            logic.transport(logic.symmetric(logic.replacing(reading.claim, equation)), theorem)
        ),
    )


def _derive(reading: Reading, theorems: Collection[str]) -> Derived:
    case = Case(Problem(reading))
    facts = Facts(case)
    chances, other, is_upper = sides_of(reading.claim)
    law = next(
        part.operands[0]
        for part in subterms(chances)
        if part.operator is L.PROBABILITY and part.operands
    )
    if is_upper:
        target = other
        theorem = Bounder(law, theorems).total(facts, chances, other)
    else:
        target = (
            other.operands[1]
            if other.operator is SUBTRACT and other.operands[0] == Number(1)
            else 1 - other
        )
        theorem = Bounder(law, theorems)(facts, ~chances.operands[1](W), target)
    if (found := theorem.claim.operands[1]) != target:
        found = _tidied(found)
        own = [part for part, _ in occurrences(reading.claim)]
        if lost := [part for part in parts(found) if is_size(part) and part not in own]:
            raise Unfit(f"the union bound needs a term for {plain(facts.printed(lost[0]))}")
        raise Unfit(f"{WEAKER_BOUND} {plain(facts.printed(found))}")
    theorem = rules.arithmetic(
        reading.claim, theorem, *([] if is_upper else [complement(mu=law, A=chances.operands[1])])
    )
    for obligation in case.problem.obligations:
        if facts.as_usual(obligation.formula) is None:
            suggestion = obligation.suggestion
            factor = (
                suggestion.operands[0] if len(suggestion.operands) == 1 else suggestion
            ).operands[0]
            if not obligation.formula.free >= factor.free:
                facts.suppose(obligation.latex(reading.printer), obligation.formula)
            facts.need(obligation.formula, factor)
    case.finite += [facts.finite(formula) for _, formula in boundedness(other)]
    if set(theorems) == {UNION}:
        case.finite += [facts.finite(formula) for _, formula in boundedness(chances)]
    return Derived(case, theorem)


def _tidied(bound: Term) -> Term:
    for part in parts(bound):
        if part.operator is L.sqrt:
            bound = logic.with_hole(bound, part**2)(part.operands[0])
    for part in parts(bound):
        if part.operator is L.exp:
            rate = simplified(-part.operands[0])
            power = 1 / rate.operands[0] if rate.operator is L.ln else L.exp(-rate)
            bound = logic.with_hole(bound, part)(power)
    return simplified(bound)
