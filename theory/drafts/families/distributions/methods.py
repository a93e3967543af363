"""The search's methods for means and probabilities of variables with known laws."""

from collections.abc import Iterator
from itertools import product

from theory.drafts.families.distributions import (
    lemmas,
    means,
    notions,
    proxies,
    rademacher,
    variances,
)
from theory.drafts.families.distributions.notions import MEAN
from theory.logic.kernel import rules
from theory.logic.kernel.rules import Theorem, cite
from theory.logic.proof import logic
from theory.logic.proof.formulas import conjuncts
from theory.logic.proof.matching import bound_variable, head_of
from theory.logic.proof.tactics import unfolded_throughout
from theory.logic.search.binders import congruent
from theory.logic.search.logarithms import identity
from theory.logic.search.methods import Family, Method
from theory.logic.search.polynomials import simplified
from theory.logic.search.rearranging import arithmetic_parts, through
from theory.logic.search.scope import Scope
from theory.logic.terms import language as L
from theory.logic.terms.analysis import HasMean
from theory.logic.terms.core import EQ, LE, Lambda, Term, Var, subterms
from theory.logic.terms.sorts import REAL, law_of, sequence_of


def _averages(goal: Term) -> list[Term]:
    return [
        part for part in dict.fromkeys(arithmetic_parts(goal)) if part.operator is L.EXPECTATION
    ]


def _unfolding_means(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    same = unfolded_throughout(goal, (MEAN,))
    theorem = scope.prove(same.claim.operands[1], depth)
    return theorem and logic.transport(logic.symmetric(same), theorem)


def by_known_means(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    """Put for each mean what the laws of its variables give."""
    if any(part.operator is MEAN for part in subterms(goal)):
        return _unfolding_means(scope, goal, depth)
    for atom in _averages(goal):
        found = means.evaluated(scope, atom)
        if found and atom not in subterms(means.value_of(found)):
            return scope.rewriting(goal, logic.conjuncts(found)[1], depth)
    return None


def by_light_tails(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    """Put a sub-Gaussian bound for a probability or a mean that the goal is linear in."""
    for atom in _averages(goal) if goal.operator is not EQ else ():
        facts = [fact for fact in proxies.bounds_on(scope, atom) if fact]
        claims = [claim for fact in facts for claim in conjuncts(fact.claim)]
        for small, limit in (claim.operands for claim in claims if claim.operator is LE):
            stronger = logic.with_hole(goal, atom)(limit if small == atom else 1 - limit)
            weaker = scope.plausible(stronger) and through(
                scope, stronger.implies(goal), [atom, small, limit], *facts
            )
            if weaker and (theorem := scope.prove(stronger, depth + 1)):
                return logic.detach(weaker, theorem)
    return None


def by_existence(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    """That a mean exists, or that a function of a variable with two values is bounded."""
    if goal.operator not in (HasMean, L.Bounded):
        return None
    if any(part.operator is MEAN for part in subterms(goal)):
        return _unfolding_means(scope, goal, depth)
    function = goal.operands[-1]
    outcome = means.outcome_of(scope, function)
    if goal.operator is L.Bounded:
        return _bounded(scope, outcome, function(outcome))
    atom = L.EXPECTATION(*goal.operands)
    found = means.evaluated(scope, atom)
    if found is None and function(outcome).operator is L.exp:
        found = proxies.exponential_moment(scope, atom)
    return found and logic.conjuncts(found)[0]


def _bounded(scope: Scope, outcome: Var, body: Term) -> Theorem | None:
    inside, law = means.leaves(body, outcome), Var("§any law", law_of(outcome.sort))
    known = means.two_values(scope, law, outcome, inside[0]) if len(inside) == 1 else None
    if known is None:
        return None
    rule = lemmas.bounded_on_two_values(
        f=Lambda(outcome, inside[0]),
        u=logic.with_hole(body, inside[0]),
        **means.ends_of(known, outcome),
    )
    return logic.detach(rule, known)


def definitions(scope: Scope, atom: Term) -> Iterator[Theorem | None]:
    if atom.operator is L.EXPECTATION:
        yield means.by_two_values(scope, atom)
        yield _of_fair_game(scope, atom)


def _of_fair_game(scope: Scope, atom: Term) -> Theorem | None:
    """⊢ a martingale difference has mean 0, also when multiplied by a function of the past."""
    law, function = atom.operands
    outcome, past = means.outcome_of(scope, function), Var("Z§past", sequence_of(REAL), 1)
    games = [
        f for c, f in scope.context.facts.items() if c.operator is notions.MartingaleDifferences
    ]
    for game, leaf in product(games, means.leaves(function(outcome), outcome)):
        family, time = game.claim.operands[2], leaf.operands[0]
        if time.sort != REAL or family(outcome, time) != leaf or game.claim.operands[0] != law:
            continue
        stake = Lambda(
            past, _in_terms_of(simplified(function(outcome) / leaf), family(outcome), past)
        )
        fair = outcome not in stake.free and scope.meet(
            rules.specialize(logic.unfolded(game), time)
        )
        no_gain = fair and scope.meet(rules.specialize(fair, stake), 0)
        same = no_gain and identity(scope, function(outcome), stake(family(outcome)) * leaf)
        if no_gain and same:
            rewritten = congruent(scope, atom, outcome, same)
            value = cite("martingale differences", logic.conjuncts(no_gain)[1])
            return rewritten and logic.replace_right(rewritten, value)
    return None


def _in_terms_of(term: Term, sequence: Term, past: Var) -> Term:
    """The term with past(i) for each member i of the sequence."""
    index = term.operands[0] if term.operands else None
    if index is not None and index.sort == REAL and sequence(index) == term:
        return past(index)
    if isinstance(term, Lambda):
        variable = bound_variable(term, "§past")
        return (
            term
            if variable in term.free
            else Lambda(variable, _in_terms_of(term(variable), sequence, past))
        )
    return head_of(term)(*(_in_terms_of(part, sequence, past) for part in term.operands))


SEARCH = Family(
    methods=(
        Method(by_known_means),
        Method(rademacher.by_laws_of_signs, is_final=True),
        Method(variances.by_bernstein, is_final=True),
        Method(by_light_tails, is_final=True),
    ),
    predicates=(Method(by_existence, depth=-1),),
    definitions=(definitions,),
)
