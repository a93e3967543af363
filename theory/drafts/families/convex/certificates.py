"""Proves an inequality as a non-negative combination of known ones and of squares.

Which to combine is found by linear programming, at typical values of the parameters. The weights
are then solved for as formulas, and the kernel checks their signs and the identity.
"""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import reduce
from itertools import combinations, islice
from math import prod
from random import Random
from typing import Any, NamedTuple

import z3
from flint import arb, fmpq

from theory.drafts.families.convex.coordinates import Coordinates, Polynomial, Powers, monomial_of
from theory.logic.kernel import rules
from theory.logic.kernel.arithmetic import Effort, entails, solver_for
from theory.logic.kernel.enclosures import Undecided, Undefined
from theory.logic.kernel.evaluation import World, program
from theory.logic.kernel.rules import Theorem
from theory.logic.lemmas.order import sum_nonnegative
from theory.logic.proof import logic
from theory.logic.proof.calc import by_arithmetic
from theory.logic.proof.formulas import atoms, oriented
from theory.logic.proof.matching import head_of
from theory.logic.search.normal import tidy
from theory.logic.search.polynomials import (
    ONE,
    Monomial,
    combination,
    fraction_of,
    simplified,
    total,
)
from theory.logic.search.rearranging import through
from theory.logic.terms.core import EQ, LE, LT, Lambda, Number, Term, Var

_a, _b, _c = Var("a"), Var("b"), Var("c")
_weighted = by_arithmetic("weighting", _a <= _b, _c >= 0, _c * (_b - _a) >= 0)
_cancelled = by_arithmetic("weighting", _a.eq(_b), _c * (_b - _a) >= 0)
_ATTEMPTS = 5
_TESTS = 30
_DRAWS = 1000
_MOST_SQUARES = 150
_MOST_FOR_ARITHMETIC = 60


class Column(NamedTuple):
    """Something that is not negative: a fact's gap, the square of a vector, or 1."""

    gap: Term
    polynomial: Polynomial
    fact: Theorem | None = None

    @property
    def is_equation(self) -> bool:
        return self.fact is not None and self.fact.claim.operator is EQ


class _Typical(World):
    """Draws each parameter when it is first asked for, with no two alike."""

    def __init__(self, random: Random) -> None:
        super().__init__()
        self.random = random
        self.drawn: dict[object, Any] = {}

    def value(self, head: Any, arguments: tuple[Any, ...]) -> Any:
        key = (head, str(arguments))
        if key not in self.drawn:
            size = round(97 * 10 ** self.random.uniform(-1.2, 1))
            self.drawn[key] = fmpq(size if self.random.random() < 0.9 else -size, 97)
        return self.drawn[key]

    def meets(self, condition: Term) -> bool:
        try:
            return bool(program(condition)(self))
        except Undefined:
            return False
        except Undecided:
            return True


def typical_values(
    space: Coordinates, parameters: Sequence[Term]
) -> Iterator[dict[Term, Fraction]]:
    """Values at which the assumptions on parameters alone hold."""
    facts = [fact for fact in space.scope.context.facts if fact.operator in (LE, LT)]
    conditions = [fact for fact in facts if not any(map(space.varies, atoms(fact)))]
    random = Random(0)
    for _ in range(_DRAWS):
        world = _Typical(random)
        if all(map(world.meets, conditions)):
            try:
                yield {atom: _rational(program(atom)(world)) for atom in parameters}
            except (Undefined, Undecided, OverflowError):
                continue


def _rational(number: Any) -> Fraction:
    return (
        Fraction(float(number)).limit_denominator(10**4)
        if isinstance(number, arb)
        else fraction_of(number)
    )


def _numeric(polynomial: Polynomial, values: Mapping[Term, Fraction]) -> dict[Powers, Fraction]:
    def added(monomials: Sequence[Monomial]) -> Fraction:
        return Fraction(sum(c * prod(values[b] ** n for b, n in powers) for c, powers in monomials))

    below = added(polynomial.below) or 1
    return {powers: added(part) / below for powers, part in polynomial.parts.items()}


def _is_negative(weight: Polynomial | None, values: Mapping[Term, Fraction]) -> bool:
    return weight is not None and _numeric(weight, values).get((), 0) < 0


class Combination:
    """The goal low ≤ high, and the facts from which it may follow."""

    def __init__(self, space: Coordinates, goal: Term, facts: Sequence[Theorem]) -> None:
        self.space = space
        self.goal = goal
        self.target = self._column(_gap(goal))
        columns = (self._column(_gap(fact.claim), fact) for fact in facts)
        self.facts = [column for column in columns if column and column.polynomial.parts]

    def _column(self, gap: Term, fact: Theorem | None = None) -> Column | None:
        self.space.scope.budget.spend(0.1)
        polynomial = self.space.polynomial(self.space.flat(gap))
        return Column(gap, polynomial, fact) if polynomial else None

    def _values(self, columns: Sequence[Column]) -> Iterator[dict[Term, Fraction]]:
        parameters = dict.fromkeys(p for column in columns for p in column.polynomial.parameters)
        return typical_values(self.space, list(parameters))

    def by_weights(self) -> Theorem | None:
        if self.target is None or self.goal.operator is LT:
            return None
        known = [*self.facts, *filter(None, [self._column(ONE)])]
        for squares in ([self.target], [self.target, *self.facts]):
            columns = [*known, *self._squares(squares)]
            if theorem := self._by_some_support(self.target, columns):
                return theorem
        return None

    def _by_some_support(self, target: Column, columns: Sequence[Column]) -> Theorem | None:
        """Each new support is sought at values where every earlier one has a negative weight."""
        draws = self._values([target, *columns])
        values = next(draws, None)
        found: list[list[tuple[Term, Column]]] = []
        signs: list[list[Polynomial | None]] = []
        for _ in range(_ATTEMPTS):
            self.space.scope.budget.spend(2)
            support = None if values is None else _support(target, columns, values)
            if support is None:
                return None
            if weights := combination(_symbolic(target), [_symbolic(c) for c in support]):
                found.append(list(zip(weights, support, strict=True)))
                signs.append([self.space.polynomial(w) for w, c in found[-1] if not c.is_equation])
            harder = (
                drawn
                for drawn in islice(draws, _TESTS)
                if all(any(_is_negative(weight, drawn) for weight in row) for row in signs)
            )
            if (values := next(harder, None)) is None:
                return self._by_cases(target, found)
        return None

    def _by_cases(
        self, target: Column, supports: Sequence[Sequence[tuple[Term, Column]]]
    ) -> Theorem | None:
        """The goal, if for all values of the parameters one support has no negative weight."""
        scope = self.space.scope
        cases = []
        for pairs in reversed(supports):
            signs = [weight >= 0 for weight, column in pairs if not column.is_equation]
            proved = {sign: scope.side(sign) for sign in signs}
            unknown = [sign for sign, theorem in proved.items() if theorem is None]
            known = {sign: theorem or rules.assume(sign) for sign, theorem in proved.items()}
            if (theorem := self._certified(target, pairs, known)) and not unknown:
                return theorem
            if theorem:
                cases.append((reduce(Term.__and__, unknown), logic.close(unknown, theorem)))
        some = cases and scope.prove(reduce(Term.__or__, [signs for signs, _ in cases]), 0)
        implications = [theorem for _, theorem in cases]
        return through(scope, self.goal, self.goal.operands, some, *implications) if some else None

    def _squares(self, sources: Sequence[Column]) -> Iterator[Column]:
        """The squares in the sources, their sums and differences, and those that complete them."""
        space = self.space
        shown = [
            space.at(Lambda(space.k, body.operands[0]))
            for atom in atoms(sources[0].gap)
            if space.is_total(atom)
            and (body := atom.operands[1](space.k)).operands[1:] == (Number(2),)
        ]
        vectors = [
            *shown,
            *(v for column in sources for v in _completions(space, column.polynomial)),
        ]
        vectors += [v for one, other in combinations(shown, 2) for v in (one + other, one - other)]
        for vector in list(dict.fromkeys(map(tidy, vectors)))[:_MOST_SQUARES]:
            if space.k in vector.free and (column := self._column(space.total(vector**2))):
                yield column

    def _certified(
        self, target: Column, pairs: Sequence[tuple[Term, Column]], signs: Mapping[Term, Theorem]
    ) -> Theorem | None:
        scope = self.space.scope
        scope.budget.spend(len(pairs))
        parts = []
        for weight, column in pairs:
            if (part := self._weighted(weight, column, signs.get(weight >= 0))) is None:
                return None
            parts.append(part)
        products = [part.claim.operands[0] for part in parts]
        same = self.space.vanishes(target.gap - total(products))
        return through(scope, self.goal, [*products, *self.goal.operands], same, *parts)

    def _weighted(self, weight: Term, column: Column, sign: Theorem | None) -> Theorem | None:
        """⊢ weight · gap ≥ 0."""
        scope = self.space.scope
        fact = column.fact
        if fact is None and column.gap == ONE:
            return sign
        if fact is None:
            square = scope.meet(sum_nonnegative(A=column.gap.operands[0], f=column.gap.operands[1]))
            fact = through(scope, Number(0) <= column.gap, [column.gap], square)
        if fact is None:
            return None
        low, high = fact.claim.operands
        if column.is_equation:
            return logic.detach(_cancelled(a=low, b=high, c=weight), fact)

        return sign and logic.detach(_weighted(a=low, b=high, c=weight), fact, sign)

    def by_arithmetic(self) -> Theorem | None:
        """For products of norms: z3 on the few facts that it needs at typical values."""
        if self.target is None or len(self.facts) > _MOST_FOR_ARITHMETIC:
            return None
        values = next(self._values([self.target, *self.facts]), None)
        if values is None:
            return None
        budget = self.space.scope.budget
        claim = self._formula(self.target, values, self.goal)
        stated = [self._formula(c, values, c.fact.claim) for c in self.facts if c.fact]
        needed = dict(zip(stated, self.facts, strict=True))
        budget.spend(10)
        if not entails(list(needed), claim, Effort.NORMAL):
            return None
        for formula in reversed(list(needed)):
            budget.spend(0.5)
            if entails([other for other in needed if other != formula], claim, Effort.NORMAL):
                del needed[formula]
        return self._closed([self.target, *needed.values()])

    def _formula(self, column: Column, values: Mapping[Term, Fraction], like: Term) -> Term:
        parts = []
        for powers, coefficient in _numeric(column.polynomial, values).items():
            monomial = monomial_of(powers)
            is_summed = self.space.k in monomial.free
            parts.append(coefficient * (self.space.total(monomial) if is_summed else monomial))
        return head_of(like)(0, total(parts))

    def _closed(self, columns: Sequence[Column]) -> Theorem | None:
        """The goal from these columns, each multiplied out."""
        space = self.space
        facts = [column.fact for column in columns[1:]]
        for column in columns:
            expanded = space.expanded(column.gap)
            facts.append(None if expanded is None else space.vanishes(column.gap - expanded))
        known = [fact for fact in facts if fact]
        if len(known) < len(facts):
            return None
        unknowns = {atom for fact in known for atom in atoms(fact.claim) if not space.varies(atom)}
        for claim, fact in space.scope.context.facts.items():
            if claim.operator in (LE, LT) and atoms(claim) and set(atoms(claim)) <= unknowns:
                known.append(fact)
        return space.scope.arithmetic(self.goal, known)


def _gap(claim: Term) -> Term:
    low, high = oriented(claim).operands
    return high - low


def _symbolic(column: Column) -> dict[Term, Term]:
    polynomial = column.polynomial
    return {
        monomial_of(powers): simplified(polynomial.coefficient(powers))
        for powers in polynomial.parts
    }


def _completions(space: Coordinates, polynomial: Polynomial) -> Iterator[Term]:
    """For each vector x with a x² + x·y in the polynomial: x itself, and x + y/(2a)."""
    for powers in polynomial.parts:
        if len(powers) != 1 or powers[0][1] != 2 or space.k not in powers[0][0].free:
            continue
        vector = powers[0][0]
        crossed = [
            polynomial.coefficient(other) * monomial_of(tuple(p for p in other if p[0] != vector))
            for other in polynomial.parts
            if (vector, 1) in other
        ]
        yield vector
        yield vector + total(crossed) / (2 * polynomial.coefficient(powers))


def _support(
    target: Column, columns: Sequence[Column], values: Mapping[Term, Fraction]
) -> list[Column] | None:
    """The columns with a weight other than 0, in some way to make up the target."""
    rows: dict[Powers, list[str]] = {powers: [] for powers in target.polynomial.parts}
    lines = []
    for at, column in enumerate(columns):
        lines.append(f"(declare-const w{at} Real)")
        if not column.is_equation:
            lines.append(f"(assert (>= w{at} 0.0))")
        for powers, entry in _numeric(column.polynomial, values).items():
            rows.setdefault(powers, []).append(f"(* {_numeral(entry)} w{at})")
    wanted = _numeric(target.polynomial, values)
    for powers, row in rows.items():
        right = _numeral(wanted.get(powers, Fraction(0)))
        lines.append(f"(assert (= (+ 0.0 0.0 {' '.join(row)}) {right}))")
    solver = solver_for("\n".join(lines), "smt", Effort.NORMAL)
    if solver.check() != z3.sat:
        return None
    model = solver.model()
    used = {int(str(name)[1:]) for name in model if model[name].as_fraction()}
    return [column for at, column in enumerate(columns) if at in used]


def _numeral(number: Fraction) -> str:
    size = f"(/ {abs(number.numerator)}.0 {number.denominator}.0)"
    return f"(- {size})" if number < 0 else size
