"""What a derivation knows, and the conditions that it supposes where it knows too little."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from theory.drafts.conventions import is_capital
from theory.drafts.proving.prover import Prover
from theory.drafts.reading.assumptions import Assumed
from theory.drafts.reading.problem import Problem
from theory.drafts.reading.shapes import OMEGA
from theory.drafts.reading.steps import Reading
from theory.drafts.refuting.hunt import Hunt
from theory.drafts.theorems.forms import (
    W,
    factors_of,
    holds_operator,
    is_own_mean,
    is_size,
    is_symbol,
    parts,
    sides_of,
    unknowns,
)
from theory.logic.kernel import rules
from theory.logic.kernel.rules import Theorem
from theory.logic.lemmas.bounded import size_bound
from theory.logic.lemmas.quotients import EVERYTHING
from theory.logic.proof import logic
from theory.logic.proof.context import DEPTH, Context
from theory.logic.proof.formulas import RELATIONS
from theory.logic.proof.hints import NO_HINTS, Hints, Library
from theory.logic.proof.matching import bound_variable, head_of, match, plain_name
from theory.logic.proof.occurrences import closed_over, needed, occurrences
from theory.logic.proof.rule import Rule
from theory.logic.search.scope import Budget
from theory.logic.terms import language as L
from theory.logic.terms.core import EQ, IMPLIES, NOT, SUBTRACT, Lambda, Number, Term, Var, subterms
from theory.logic.terms.sorts import OUTCOME, REAL
from theory.logic.terms.unstated import UNSTATED

_WORK = 400
_SIDE_WORK = 40
NO_CLAIM = Number(0) <= 1


class Unfit(Exception):
    """The theorem does not give the step. The message, if there is one, is for the user."""


class Reread(Exception):
    """The step must be read again under one of these conditions, the likeliest first."""


@dataclass
class Case:
    """One reading of a step, with the conditions that have been supposed for it, by their LaTeX."""

    problem: Problem
    supposed: dict[str, list[Term]] = field(default_factory=dict)
    finite: list[Theorem] = field(default_factory=list)  # That the claim's means and suprema are.
    searched: dict[tuple[Term, int], Theorem | None] = field(default_factory=dict)

    @property
    def reading(self) -> Reading:
        return self.problem.reading

    @cached_property
    def given(self) -> list[Term]:
        return [
            *self.problem.hypotheses,
            *self.reading.assumed.structural,
            *self.problem.conventions,
        ]

    @property
    def known(self) -> list[Term]:
        return [
            *self.given,
            *(formula for formulas in self.supposed.values() for formula in formulas),
        ]

    @cached_property
    def usual(self) -> dict[Term, tuple[Term, str]]:
        """What is usual of each count, size and confidence level in the claim."""
        claim = self.problem.claim
        printer = self.reading.printer
        found = {}
        everything = [part for part, _ in occurrences(claim) if part.free <= claim.free]
        for part in (u for p in everything if p.operator is L.ln for u in unknowns(p.operands[0])):
            if part in self.levels:
                found[part] = (part > 0) & (part < 1), f"0 < {printer(part)} < 1"
            elif is_size(part) or isinstance(part, Var):
                found[part] = part >= 1, rf"{printer(part)} \ge 1"
        return found | {
            count: (L.natural(count), printer(L.natural(count))) for count in self.counts
        }

    @cached_property
    def levels(self) -> list[Term]:
        """The δ of “with probability 1 − δ”."""
        bound = sides_of(self.problem.claim)[1]
        found = [] if holds_operator(bound, L.exp) else unknowns(bound)
        return [
            u
            for u in found
            if isinstance(u, Var) and u not in self.counts and not is_capital(u.name)
        ]

    @cached_property
    def counts(self) -> list[Term]:
        found = (
            part for formula in (self.problem.claim, *self.given) for part in subterms(formula)
        )
        ends = [
            part.operands[1]
            for part in found
            if part.operator is L.Range and part.operands and not part.operands[1].loose
        ]
        symbols = (
            u for end in (*ends, *self.problem.limits) for u in unknowns(end) if is_symbol(u)
        )
        return [
            u
            for u in dict.fromkeys(symbols)
            if not any(v.name.startswith(UNSTATED) for v in u.free)
        ]

    @property
    def of_sets(self) -> list[Term]:
        """The facts that sets are finite or not empty, which hold of every set in a sample."""
        return [
            f
            for f in self.known
            if holds_operator(f, L.Finite, L.NonEmpty) and not _has_outcomes(f)
        ]

    def numeric(self, goal: Term) -> Problem:
        """The goal under just the assumptions about numbers, which is far quicker to search."""
        plain = [
            formula
            for formula in self.known
            if not _has_outcomes(formula) or _is_constant(formula, goal)
        ]
        plain = [formula for formula in plain if formula not in self.of_sets]
        return Problem(replace(self.reading, claim=goal, hypotheses=plain, assumed=Assumed()))


def _has_outcomes(formula: Term) -> bool:
    return any(OUTCOME in (part.sort, *part.sort.parts) for part in subterms(formula))


def _is_constant(formula: Term, goal: Term) -> bool:
    """Whether it compares numbers, such as t > E[X], and the goal has means too."""
    is_comparison = len(formula.operands) == 2 and all(
        side.sort == REAL for side in formula.operands
    )
    return is_comparison and _has_outcomes(goal)


def instances(context: Context, rule: Rule, pattern: Term, term: Term) -> Theorem | None:
    """The rule's conclusion where `pattern` is the term. An open index takes its first value."""
    values = match(pattern, term, rule.variables)
    if values is None:
        return None
    for variable in rule.variables - values.keys():
        guards = [p for p in rule.premises if p.operator is L.Range and p.operands[2] == variable]
        if variable.sort == OUTCOME:
            values[variable] = OMEGA
        elif guards:
            values[variable] = guards[0].operands[0]
    return context.fire(rule, values, NO_HINTS, DEPTH) if rule.variables <= values.keys() else None


def is_test(variable: Var) -> bool:
    """Whether it is the g of “E g(X) = E g(Y) for all g”, by which two variables have one law."""
    return variable.sort.is_function and not plain_name(variable)


def equations(context: Context, term: Term) -> Iterator[Theorem]:
    """Each ⊢ term = t that is assumed.

    Of two symbols, or two means, the more general or else the left is replaced.
    """
    ground = [
        rule
        for fact in context.facts.values()
        if fact.claim.operator is EQ
        for rule in Hints.of(fact).rules
    ]
    for rule in (
        *ground,
        *(rule for rule in context.rules if rule.variables and rule.conclusion.operator is EQ),
    ):
        sides = rule.conclusion.operands
        if any(map(is_test, rule.variables)):
            continue
        are_alike = all(map(is_symbol, sides)) or all(map(is_own_mean, sides))
        general = len(sides[1].free & rule.variables) > len(sides[0].free & rule.variables)
        replaced = [int(general and is_own_mean(term))] if are_alike else [0, 1]
        for at in replaced:
            if head_of(sides[at]) == head_of(term) and (
                found := instances(context, rule, sides[at], term)
            ):
                yield logic.symmetric(found) if at else found


def _bound_of_meaning(context: Context, term: Term, varying: frozenset[Var]) -> Theorem | None:
    if not is_symbol(term):
        return None
    for equation in equations(context, term):
        meaning = equation.claim.operands[1]
        if head_of(term) not in meaning.free and not any(
            True for part in unknowns(meaning) for _ in _defined(context, part)
        ):
            if bound := size_bound(context, meaning, varying):
                place = logic.hole(REAL)
                return rules.rewrite(
                    logic.symmetric(equation),
                    Lambda(place, L.Abs(place) <= bound.claim.operands[1]),
                    bound,
                )
    return None


def _defined(context: Context, part: Term) -> Iterator[Theorem]:
    return equations(context, part) if is_symbol(part) and _has_outcomes(part) else iter(())


_LIBRARY = EVERYTHING + Library(bounds=(_bound_of_meaning,))


class Facts:
    """What is known under some binders."""

    def __init__(self, case: Case, outer: Facts | None = None, givens: Sequence[Term] = ()) -> None:
        self.case = case
        self.outer = outer
        self.own = tuple(givens)
        self.givens: tuple[Term, ...] = (*outer.givens, *givens) if outer else ()
        self.is_lenient: bool = outer is not None and outer.is_lenient
        self.context: Context = Context(_LIBRARY, outer.context if outer else None)
        formulas = givens if outer else case.given
        for formula in formulas:
            if not isinstance(formula, Var):
                self.context.learn(rules.assume(formula))

    def within(self, domain: Term, function: Term) -> tuple[Facts, Var]:
        """About any member of the domain, under the name that the function gives it."""
        member = bound_variable(function, f"§a{len(self.givens)}")
        return Facts(self.case, self, [member, domain(member)]), member

    def lenient(self, *formulas: Term) -> Facts:
        """These facts and the formulas, with every side condition taken for granted."""
        facts = Facts(self.case, self)
        facts.is_lenient = True
        for formula in formulas:
            facts.context.learn(rules.assume(formula))
        return facts

    def closed(self, theorem: Theorem) -> Theorem:
        return logic.close(self.own, theorem)

    def printed(self, term: Term) -> str:
        for own in (part for part in parts(self.case.problem.claim) if part.operator is L.SUM):
            term = (
                logic.with_hole(term, own)(own) if own in parts(term) else term
            )  # With the author's index.
        variables = [v for v in term.free if "§a" in v.name and plain_name(v)]
        return self.case.reading.printer.general(term, variables)

    def for_all(self, term: Term) -> str:
        """The words that make a condition on the term hold for each member of its union."""
        guards = [given for given in needed(self.givens, term) if not isinstance(given, Var)]
        return rf" \text{{ for all }} {', '.join(map(self.printed, guards))}" if guards else ""

    def suppose(self, text: str, *formulas: Term) -> Theorem:
        """Goes on as if the condition were given. Returns its last formula."""
        for formula in formulas:
            givens = needed(self.givens, formula)
            self.case.supposed.setdefault(text, []).append(closed := closed_over(givens, formula))
            facts: Facts | None = self
            while facts is not None:
                facts.context.learn(rules.assume(closed))
                facts = facts.outer
        return _opened(rules.assume(closed), givens)

    def find(self, goal: Term) -> Theorem | None:
        """A proof of a fact about numbers."""
        if theorem := self.context.prove(goal):
            return theorem
        if goal.operator is L.natural and is_symbol(goal.operands[0]):
            return None
        whole = closed_over(self.givens, goal) if not goal.free.isdisjoint(self.givens) else goal
        if (key := (whole, len(self.case.supposed))) not in self.case.searched:
            self.case.searched[key] = self._searched(whole)
        theorem = self.case.searched[key]
        return theorem and _opened(theorem, self.givens if whole != goal else ())

    def _searched(self, goal: Term) -> Theorem | None:
        problem = self.case.numeric(goal)
        is_comparison = _is_comparison(goal)
        hunt = Hunt(problem if is_comparison else self.case.numeric(NO_CLAIM))
        if is_comparison and hunt.at_first() is not None:
            return None
        hunt.gather()
        work = _WORK if holds_operator(goal, L.exp, L.ln, L.PROBABILITY) else _SIDE_WORK
        theorem = Prover(problem, hunt, self.case.of_sets, defaults=False).prove(goal, Budget(work))
        if theorem is None:
            return None
        # The smaller problem takes for granted that its own expressions are defined.
        for extra in theorem.hypotheses - set(self.case.known):
            if (paid := self.context.prove(extra)) is None:
                return None
            theorem = logic.cut(paid, theorem)
        return theorem

    def as_usual(self, goal: Term) -> Theorem | None:
        """A proof, with the usual conditions on counts and levels supposed if need be."""
        if theorem := self.find(goal):
            return theorem
        usual = (self.case.usual[part] for part in parts(goal) if part in self.case.usual)
        lacking = [
            self.suppose(text, formula)
            for formula, text in usual
            if not self.context.prove(formula)
        ]
        return self.find(goal) if lacking else None

    def need(self, goal: Term, *positive: Term) -> Theorem:
        """The same, with the factors of these terms supposed positive if need be."""
        if self.is_lenient:
            return self._granted(goal)
        if theorem := self.as_usual(goal):
            return theorem
        if goal.operator is L.natural:
            return self.suppose(self.printed(goal), goal)
        for factor in dict.fromkeys(factor for term in positive for factor in factors_of(term)):
            if not self.find(factor > 0):
                claim = (
                    factor.operands[1] < factor.operands[0]
                    if factor.operator is SUBTRACT
                    else factor > 0
                )
                self.suppose(self.printed(claim), claim)
        if theorem := self.find(goal):
            return theorem
        raise Unfit

    def _granted(self, goal: Term) -> Theorem:
        givens = [*self.givens, *goal.free & {W}]
        return _opened(rules.assume(closed_over(givens, goal)), givens)

    def meet(self, rule: Theorem, *first: Theorem) -> Theorem:
        """The conclusion of an implication, given its first premises. The rest are proved here."""
        rule = logic.detach(rule, *first)
        while rule.claim.operator is IMPLIES:
            premise = rule.claim.operands[0]
            rule = logic.detach(
                rule, self.finite(premise) if premise.operator is L.Bounded else self.need(premise)
            )
        return rule

    def finite(self, goal: Term) -> Theorem:
        """A proof that something is bounded, by default if in no other way."""
        if self.is_lenient:
            return self._granted(goal)
        if theorem := self.context.prove(goal):
            return theorem
        context = Context(_LIBRARY, self.context)
        for default in self.case.problem.defaults:
            context.learn(rules.assume(default))
        if theorem := context.prove(goal):
            return theorem
        raise Unfit


def _is_comparison(formula: Term) -> bool:
    inner = formula.operands[0] if formula.operator is NOT else formula
    return inner.operator in RELATIONS and inner.operands[0].sort == REAL


def _opened(theorem: Theorem, givens: Sequence[Term]) -> Theorem:
    for given in givens:
        theorem = (
            rules.specialize(theorem, given)
            if isinstance(given, Var)
            else logic.detach(theorem, rules.assume(given))
        )
    return theorem
