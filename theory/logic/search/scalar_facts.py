"""What the search tells arithmetic about roots, exponentials, logarithms, powers and factorials."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, permutations

from flint import arb

from theory.errors import ProofError
from theory.logic.axioms import basics
from theory.logic.kernel import rules
from theory.logic.kernel.arithmetic import rational
from theory.logic.kernel.evaluation import World
from theory.logic.kernel.rules import Theorem, cite
from theory.logic.lemmas import exponentials as laws
from theory.logic.lemmas import products
from theory.logic.lemmas.numbers import (
    exp_above_tangents,
    exp_of_ln,
    exp_of_zero,
    exp_positive,
    exp_tangent,
)
from theory.logic.proof import logic
from theory.logic.proof.formulas import oriented
from theory.logic.proof.lemma import law
from theory.logic.proof.matching import head_of
from theory.logic.search.logarithms import LAWS, expanded_ln, split_exponentials
from theory.logic.search.polynomials import ONE, constant_value, fraction_of, simplified
from theory.logic.search.scope import Sample, Scope
from theory.logic.terms.core import EQ, LE, LT, POWER, Number, Term, substitute
from theory.logic.terms.language import binomial, exp, factorial, ln, sqrt
from theory.logic.terms.sorts import REAL

Facts = Iterator[Theorem | None]
MONOTONE, TANGENT = "monotonicity of exp and ln", "tangent bounds for exp and ln"
_MOST_PAIRED = 7


def _arguments(atoms: Sequence[Term], constant: object) -> list[Term]:
    return [atom.operands[0] for atom in atoms if atom.operator is constant]


def enclosure(term: Term, digits: int = 7) -> Theorem | None:
    """⊢ the value of a closed term, or rationals on both sides of it."""
    value = Sample(World(), {})(term)
    if value is None:
        return None
    if not isinstance(value, arb):
        claim = term.eq(fraction_of(value))
    elif 10**-30 < abs(value) < 10**30:
        middle = Fraction(f"{float(value):.{digits - 1}e}")
        step = Fraction(10) ** (int(f"{float(value):e}".split("e")[1]) - digits + 1)
        claim = (Number(middle - step) < term) & (term < middle + step)
    else:
        claim = term > 0 if value > 0 else term < 0
    try:
        return cite("interval arithmetic", rules.intervals(claim))
    except ProofError:
        return None


def signs(scope: Scope, atom: Term) -> Facts:
    """The least that must be known of an atom, even for a side condition."""
    operator, operands = atom.operator, atom.operands
    if not atom.free and atom.sort == REAL:
        yield enclosure(atom)
    if operator is sqrt:
        yield law(basics.square_root)(a=operands[0])
    elif operator is exp:
        yield exp_positive(a=operands[0])
        yield cite(MONOTONE, deep_fact(laws.exp_order(a=operands[0], b=0), exp_of_zero()))
    elif operator is ln:
        yield cite(MONOTONE, deep_fact(laws.ln_order(a=operands[0], b=1), laws.ln_of_one()))
    elif operator is POWER:
        base, exponent = operands
        yield laws.power_positive(a=base, b=exponent)
        yield law(basics.power_of_zero)(a=base, b=exponent)
        yield rules.discharge(
            exponent.eq(0),
            logic.congruence(POWER, [rules.reflexivity(base), rules.assume(exponent.eq(0))]),
        )
    elif operator is factorial:
        yield products.factorial_positive(n=operands[0])


def deep_fact(fact: Theorem, equation: Theorem) -> Theorem:
    return logic.transport(logic.replacing(fact.claim, equation), fact)


def definitions(scope: Scope, atom: Term) -> Facts:
    """Equations that bring in simpler atoms."""
    operator, operands = atom.operator, atom.operands
    if operator is POWER and scope.side(operands[0] > 0):
        yield scope.meet(cite(LAWS, laws.real_power(a=operands[0], b=operands[1])))
    elif operator is ln and scope.side(operands[0] > 0):
        expansion = expanded_ln(scope, operands[0])
        yield expansion if expansion.claim.operands[1] != atom else None
    elif operator is exp and operands[0].operator is ln:
        yield cite(LAWS, exp_of_ln(a=operands[0].operands[0]))
    elif operator is binomial and rational(operands[1]) is not None:
        yield logic.unfolding(atom)
    elif operator is binomial:
        yield scope.meet(
            cite(
                "binomials by factorials",
                products.binomial_by_factorials(n=operands[0], k=operands[1]),
            )
        )
    elif operator is factorial:
        yield deep_fact(_congruent(atom, factorial(0)), products.factorial_of_zero())


def _congruent(one: Term, other: Term) -> Theorem:
    """⊢ equal arguments give equal values."""
    equations = [a.eq(b) for a, b in zip(one.operands, other.operands, strict=True)]
    steps = [
        rules.reflexivity(a) if a == b else rules.assume(a.eq(b))
        for a, b in (e.operands for e in equations)
    ]
    return logic.close(
        [e for e in equations if e.operands[0] != e.operands[1]],
        logic.congruence(head_of(one), steps),
    )


def relations(scope: Scope, atoms: Sequence[Term]) -> Facts:
    """Facts that tie atoms together, and may bring in a few more."""
    yield from split_exponentials(scope, _arguments(atoms, exp))
    for one, other in permutations(atoms, 2):
        if one.operator in (POWER, factorial, binomial) and one.operator is other.operator:
            yield from _neighbours(scope, one, other)


def _neighbours(scope: Scope, small: Term, large: Term) -> Facts:
    """xⁿ and xⁿ⁺¹, n! and (n + 1)!, and so on."""
    steps = [constant_value(b - a) for a, b in zip(small.operands, large.operands, strict=True)]
    *fixed, index = small.operands
    if steps[-1] in (1, 2, 3) and all(step == 0 for step in steps[:-1]):
        for _ in range(int(steps[-1] or 0)):
            if small.operator is POWER:
                yield cite("laws of powers", law(basics.integer_power)(a=fixed[0], k=index))
            elif small.operator is factorial:
                yield cite("the recursion of the factorial", products.factorial_step(k=index))
            else:
                yield cite(
                    "the recursion of binomials", products.binomial_step(a=fixed[0], k=index)
                )
            index += 1
    elif small.operator is binomial and steps == [1, 1]:
        yield cite("Pascal's rule", products.pascal(a=fixed[0], k=index))


def orderings(scope: Scope, atoms: Sequence[Term]) -> Facts:
    """Equal arguments give equal values, and exp and ln keep order."""
    for one, other in combinations(atoms, 2):
        if one.operands and head_of(one) == head_of(other) and one.operator not in (exp, ln):
            pairs = [(a, b) for a, b in zip(one.operands, other.operands, strict=True) if a != b]
            if all(a.sort == REAL and constant_value(a - b) in (None, 0) for a, b in pairs):
                yield _congruent(one, other)
    exponents, values = (_arguments(atoms, constant)[:_MOST_PAIRED] for constant in (exp, ln))
    for a, b in combinations(exponents, 2):
        yield cite(MONOTONE, laws.exp_order(a=a, b=b)) if a.free or b.free else None
    for a, b in combinations(values, 2):
        yield cite(MONOTONE, laws.ln_order(a=a, b=b)) if a.free or b.free else None
    for a in exponents:
        for b in values:
            yield cite(MONOTONE, laws.exp_ln_order(a=a, b=b)) if a.free or b.free else None


def bounds_on(scope: Scope, variable: Term) -> list[Term]:
    """The terms that known facts compare the variable with."""
    found = []
    for fact in map(oriented, scope.context.facts):
        if fact.operator in (LE, LT, EQ) and variable in fact.operands:
            found += [
                side
                for side in fact.operands
                if variable != side and not variable.free <= side.free
            ]
        elif fact.operator is not None and fact.operands[-1:] == (variable,):
            found += [ONE] if fact.operator.name == "natural" else list(fact.operands[:-1])
    return list(dict.fromkeys(term for term in found if term.sort == REAL))


def anchors(scope: Scope, atoms: Sequence[Term]) -> Facts:
    """Compares exp(u) and ln(u) with their values at the ends of u's range.

    For example, n ≥ 3 gives ln n ≥ ln 3 > 1.
    """
    for atom in atoms:
        if atom.operator in (exp, ln) and 0 < len(atom.free) <= 2:
            argument, corners = atom.operands[0], [atom.operands[0]]
            for variable in sorted(atom.free, key=repr):
                ends = (
                    [end for end in bounds_on(scope, variable) if not end.free]
                    if variable.sort == REAL
                    else []
                )
                corners = [
                    substitute(corner, {variable: end}) for corner in corners for end in ends
                ]
            for corner in dict.fromkeys(
                [*map(simplified, corners), *(b for b in bounds_on(scope, argument) if not b.free)]
            ):
                is_end = scope.likely(argument <= corner) or scope.likely(argument >= corner)
                if is_end and (value := enclosure(head_of(atom)(corner))):
                    yield value
                    yield cite(
                        MONOTONE,
                        (laws.exp_order if atom.operator is exp else laws.ln_order)(
                            a=argument, b=corner
                        ),
                    )


def tangents(scope: Scope, atoms: Sequence[Term]) -> Facts:
    """1 + x ≤ eˣ, in its forms for exp and for ln."""
    for atom in atoms:
        if atom.operator is exp and atom.free:
            yield cite(TANGENT, exp_tangent(a=atom.operands[0]))
            yield cite(
                TANGENT, deep_fact(exp_above_tangents(a=0, b=atom.operands[0]), exp_of_zero())
            )
        elif atom.operator is ln and atom.free:
            yield cite(TANGENT, laws.ln_bounds(a=atom.operands[0]))


def convexity(scope: Scope, atoms: Sequence[Term]) -> Facts:
    """The tangent at each argument, against each other argument."""
    name = "convexity of exp and concavity of ln"
    for a, b in permutations(_arguments(atoms, exp)[:4], 2):
        yield cite(name, exp_above_tangents(a=a, b=b))
    for a, b in permutations(_arguments(atoms, ln)[:4], 2):
        yield cite(name, laws.ln_below_tangents(a=a, b=b))
