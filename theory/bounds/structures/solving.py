"""Solves a bound for ε, δ or the sample size. SymPy finds it, and the kernel confirms it."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from typing import Any

import sympy

from theory.bounds.paper.eq2 import know_weight_positive
from theory.bounds.paper.setting import CONFIDENT, COVER, N, delta, i, n
from theory.bounds.paper.thm2 import beta, epsilon
from theory.bounds.structures.conditions import isolated, require_size, under_condition
from theory.bounds.structures.corollary import (
    Corollary,
    Substitution,
    cited,
    corollary,
    is_published,
    summands,
)
from theory.bounds.structures.simplifying import by_shape, monomial, quotient
from theory.bounds.structures.specialising import has_cover
from theory.bounds.structures.steps import as_steps
from theory.errors import InputError
from theory.logic.kernel.rules import Theorem
from theory.logic.lemmas.bounded import STANDARD
from theory.logic.lemmas.numbers import exp_monotone, exp_of_minus_ln, ln_positive
from theory.logic.lemmas.thresholds import logarithm_below
from theory.logic.proof import logic
from theory.logic.proof.calc import Proof, lemma
from theory.logic.proof.context import Context
from theory.logic.proof.statement import Statement
from theory.logic.terms.core import MULTIPLY, Lambda, Number, Term, Var
from theory.logic.terms.language import SUM, Min, exp, ln, natural, sqrt

a, b, c = Var("a"), Var("b"), Var("c")


def is_tail_bound(statement: Statement) -> bool:
    return statement.confidence is None and statement.inequality.operands[1].operator is exp


def prepared(general: Statement, unknown: str) -> Statement:
    """A tail bound shows the sample size only once the differences βᵢ are those of a mean, c/N."""
    return (
        _for_a_mean(general)
        if is_tail_bound(general) and unknown not in (epsilon.name, delta.name)
        else general
    )


@cache
def _for_a_mean(general: Statement) -> Statement:
    covered = has_cover(general)
    put = Substitution({beta: Lambda(i, c / (N if covered else n))})
    steps = [] if is_published(general) else as_steps(general.proof.transcript, "The bound.")
    return corollary(
        general,
        put.values,
        given=(*(COVER if covered else [natural(n)]), c > 0),
        prepare=know_weight_positive if covered else lambda _: None,
        reason=cited(general),
        retold=put.rewording.entries(steps),
    )


@lemma(STANDARD, delta > 0, ln(1 / delta) <= a, exp(-a) <= delta)
def _tail_below(proof: Proof) -> None:
    proof.note(
        exp(-a) <= delta, by=[exp_of_minus_ln(a=delta), exp_monotone(a=-a, b=-ln(1 / delta))]
    )


@lemma(STANDARD, a > 0, b > 0, c > 0, a <= (b / c) ** 2, c * sqrt(a) <= b)
def _root_below(proof: Proof) -> None:
    proof.note(c * sqrt(a) <= b)


@lemma(STANDARD, a > 0, c > 0, c * sqrt(a) <= b, c**2 * a <= b**2)
def _square_above(proof: Proof) -> None:
    proof.note(c**2 * a <= b**2, by=proof.note(c * sqrt(a) <= b))


class _Symbols:
    """Stands a positive SymPy symbol for each factor, and writes the answer as an author would."""

    def __init__(self) -> None:
        self.of: dict[Term, Any] = {}

    def __call__(self, term: Term, unknown: Term) -> Any:
        number, powers = monomial(term)
        return sympy.Rational(number) * sympy.Mul(
            *(self._factor(f, unknown) ** power for f, power in powers.items())
        )

    def _factor(self, factor: Term, unknown: Term) -> Any:
        if factor.operator is sqrt or (factor.operator is ln and unknown == delta):
            return (sympy.sqrt if factor.operator is sqrt else sympy.log)(
                self(factor.operands[0], unknown)
            )
        return self.of.setdefault(factor, sympy.Symbol(f"x{len(self.of)}", positive=True))

    def solve(self, left: Any, right: Any, unknown: Term) -> Term:
        (solution,) = sympy.solve(left - right, self.of[unknown], check=False)[-1:]
        return self.term(solution)

    def term(self, expression: Any) -> Term:
        if exponentials := expression.atoms(sympy.exp):
            (power,) = exponentials
            scale = self.term(expression / power)
            decay = exp(-self.term(-power.args[0]))
            return decay if scale == Number(1) else scale * decay
        powers = {x: sympy.Rational(power) for x, power in expression.as_powers_dict().items()}
        if not all(power.is_integer for power in powers.values()):
            outside = sympy.Mul(
                *(x**power for x, power in powers.items() if x.is_Symbol and power.is_integer)
            )
            root = sqrt(self.term((expression / outside) ** 2))
            return root if outside == 1 else self.term(outside) * root
        number = expression.as_coeff_Mul()[0]
        factors = sorted(
            self.of, key=lambda factor: (factor.operator is SUM, factor.operator is ln)
        )
        return quotient(
            Fraction(number.p, number.q),
            Counter({f: int(powers.get(self.of[f], 0)) for f in factors}),
        )


def _root(term: Term) -> tuple[Term, Term]:
    """c and a, of c√a or √a."""
    return (
        (term.operands[0], term.operands[1].operands[0])
        if term.operator is MULTIPLY
        else (Number(1), term.operands[0])
    )


class _Problem:
    """When is the tail at most δ, or the confidence term at most ε? Just when `small` ≤ `large`."""

    def __init__(self, statement: Statement) -> None:
        self.statement = statement
        self.is_tail = is_tail_bound(statement)
        self.term = summands(statement.inequality.operands[1])[-1]
        root = self.term.operands[1] if self.term.operator is MULTIPLY else self.term
        if self.is_tail:
            self.target = delta
            self.small = ln(1 / delta)
            self.large = self.term.operands[0].operands[0]
        elif root.operator is sqrt and delta in root.free:
            self.scale = monomial(self.term)[0]
            self.target = epsilon
            self.small = root.operands[0]
            self.large = (epsilon / self.scale) ** 2
        else:
            advice = (
                "; holdout-hoeffding has one, and is never the smaller bound"
                if statement.confidence
                else ""
            )
            raise InputError(
                f"{statement.id} has no tail bound or confidence term to solve{advice}"
            )
        self.powers = monomial(self.large / self.small)[1]
        self.factors = list(self.powers)
        self.size = next((f for f, power in self.powers.items() if power == 1), None)

    def threshold(self, unknown: Term, weakened: Sequence[tuple[Term, Term]] = ()) -> Term:
        """The value of the unknown at which the term meets its target."""
        term = self.term
        symbols = _Symbols()
        for old, new in weakened:
            term = logic.with_hole(term, old)(new)
        if self.is_tail:
            exponent = symbols(term.operands[0].operands[0], unknown)
            return symbols.solve(exponent, symbols(self.small, unknown), unknown)
        return symbols.solve(symbols(term, unknown), symbols(epsilon, unknown), unknown)

    def solution(self, name: str) -> tuple[Term, list[Term]]:
        """The condition on the unknown, and the relations between factors that follow from it."""
        if name == self.target.name:
            return self.target >= self.term, []
        if name == epsilon.name:
            least = self.threshold(epsilon)
            scale, radicand = _root(least)
            return epsilon >= least, [scale**2 * radicand <= epsilon**2]
        if name == delta.name:
            least = self.threshold(delta)
            (logarithm,) = [f for f in self.factors if f.operator is ln]
            decay = least if least.operator is exp else least.operands[1]
            return delta >= least, [logarithm <= decay.operands[0].operands[0]]
        size = Number(1) if self.size is None else self.size
        require_size(self.statement, size, name)
        # The weight for windows is min(N, width): the width, as soon as the bound says anything.
        capped = [
            (f, f.operands[1]) for f in self.factors if f.operator is Min and f.operands[0] == size
        ]
        least = self.threshold(size, capped)
        return size >= least, [least <= size, *(old <= new for old, new in capped)]


def _below_target(proof: Proof, problem: _Problem, name: str) -> Theorem:
    """⊢ the term is at most its target, where the solution for this name is known."""
    solution, consequences = problem.solution(name)
    term, target, factors = problem.term, problem.target, problem.factors
    condition = proof.note(solution)
    if not consequences:
        return proof.have(term <= target, "the condition", by=condition)
    positive = [
        proof.note(f > 0, "each factor is positive", by=ln_positive if f.operator is ln else ())
        for f in factors
    ]
    key, *caps = consequences
    if name == epsilon.name:
        scale, radicand = _root(solution.operands[1])
        proof.know(by_shape((scale > 0) & (radicand > 0), positive, factors))
        proof.know(by_shape(scale * sqrt(radicand) <= epsilon, [condition], [sqrt(radicand)]))
        enough = proof.meet(_square_above(a=radicand, b=epsilon, c=scale), "square both sides")
    elif name == delta.name:
        odds = key.operands[0].operands[0].operands[0]
        enough = proof.meet(logarithm_below(a=odds, b=key.operands[1]), "take logarithms")
    else:
        enough = proof.note(key)
    if key.operands[::-1] != solution.operands:
        proof.show(enough.claim, "the condition")
    facts = [enough, *positive, *(proof.note(cap) for cap in caps)]
    proof.know(by_shape(problem.small > 0, positive, factors))
    proof.know(by_shape(problem.small <= problem.large, facts, factors))
    if problem.is_tail:
        last = proof.meet(_tail_below(a=problem.large), "exp increases")
    else:
        last = proof.meet(
            _root_below(a=problem.small, b=epsilon, c=problem.scale), "the root increases"
        )
    return proof.have(term <= target, "algebra", by=last)


def solved(statement: Statement, name: str) -> Corollary:
    """The result with δ for its tail, or ε for its confidence term, if the unknown is so large."""
    problem = _Problem(statement)
    solution = problem.solution(name)[0]
    term, target, factors = problem.term, problem.target, problem.factors
    hypotheses = [*statement.hypotheses, CONFIDENT[0] if problem.is_tail else epsilon > 0]
    known = Context(statement.library).assuming(*hypotheses)
    # Such as the weighted sum of thm2-sharp, whose sign takes an argument.
    hypotheses += [f > 0 for f in factors if beta in f.free and not known.prove(f > 0)]

    def replaced(claim: Term) -> Term:
        return logic.with_hole(claim, term)(target)

    met = under_condition(
        statement,
        lambda proof: _below_target(proof, problem, name),
        [term],
        hypotheses=hypotheses,
        inequality=replaced(statement.inequality),
        also=[replaced(claim) for claim in statement.also],
        solution=solution,
    )
    return met if name in (epsilon.name, delta.name) else isolated(met, name)
