"""Moves a trial world until it meets the assumptions."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from flint import arb, fmpq

from theory.drafts.refuting.worlds import Cell, Trial, decimal
from theory.logic.kernel.arithmetic import rational
from theory.logic.kernel.enclosures import Real, Undecided, Undefined, exact
from theory.logic.kernel.evaluation import members_of, program
from theory.logic.proof.formulas import RELATIONS, conjuncts
from theory.logic.proof.matching import bound_variable, head_of
from theory.logic.terms.core import EQ, IMPLIES, Term, Var, subterms
from theory.logic.terms.language import FORALL, TRUE, lambdas
from theory.logic.terms.sorts import REAL

# How far to step from equality. The coarse steps keep a world of small integers readable.
_COARSE = [fmpq(0), fmpq(1), fmpq(-1), fmpq(1, 2), fmpq(-1, 2)]
_FINE = [fmpq(0)] + [
    sign * size for size in (fmpq(1, 10**7), fmpq(1, 1000), fmpq(1, 4), fmpq(2)) for sign in (1, -1)
]
_SHORT = 24  # The bits of a rational that is kept exact, since it may be the very root.


@dataclass(frozen=True)
class Constraint:
    """A formula with its outer quantifiers taken off, so that each instance can be mended apart."""

    binders: tuple[tuple[Var, Term], ...]
    body: Term

    @staticmethod
    def parts_of(
        formula: Term, binders: tuple[tuple[Var, Term], ...] = ()
    ) -> Iterator["Constraint"]:
        for part in conjuncts(formula):
            if part.operator is FORALL:
                variable = bound_variable(part.operands[0], f"§c{len(binders)}")
                body = part.operands[0](variable)
                guard, body = body.operands if body.operator is IMPLIES else (TRUE, body)
                yield from Constraint.parts_of(body, (*binders, (variable, guard)))
            else:
                yield Constraint(binders, part)

    def instances(
        self, trial: Trial, depth: int = 0, outer: Mapping[Var, Any] | None = None
    ) -> Iterator[None]:
        """Gives the bound variables each of their values in the trial, in turn."""
        trial.values = values = dict(outer or {})
        if depth == len(self.binders):
            yield
            return
        variable, guard = self.binders[depth]
        for member in members_of(guard, variable)(trial):
            yield from self.instances(trial, depth + 1, values | {variable: member})

    def holds(self, trial: Trial) -> bool:
        try:
            return bool(program(self.body)(trial))
        except (Undefined, Undecided):
            return False

    @cached_property
    def gap(self) -> Term | None:
        is_numeric = self.body.operator in RELATIONS and self.body.operands[0].sort == REAL
        return self.body.operands[0] - self.body.operands[1] if is_numeric else None

    @cached_property
    def constants(self) -> list[Real]:
        return [
            exact(value) for part in subterms(self.body) if (value := rational(part)) is not None
        ]

    def mend(self, trial: Trial, keep: Cell | None = None) -> bool:
        """Change one value that this instance reads, so that it holds."""
        trial.read = {}
        if self.holds(trial):
            return True
        cells = [
            cell for cell in trial.read if cell != keep and cell.owner not in ("size", "slots")
        ] or list(trial.read)
        shapes = [
            cell for cell in cells if cell.owner in trial.setting.limits or cell.owner == "mass"
        ]
        for attempt in range(8 if cells else 0):
            preferred = [cell for cell in cells if attempt > 2 or cell not in shapes]
            cell = trial.random.choice(preferred or cells)
            before = trial.cells[cell]
            solves = self.body.operator is EQ or cell == keep or trial.random.random() < 0.4
            propose = self._near_equality if solves and self.gap is not None else self._guesses
            for value in propose(trial, cell):
                trial.cells[cell] = value
                if self.holds(trial):
                    return True
            trial.cells[cell] = before
        return False

    def solve(self, trial: Trial, cell: Cell) -> None:
        """Give the cell a value at which this instance holds as an equation, if one is found."""
        before = trial.cells[cell]
        for value in self._near_equality(trial, cell):
            trial.cells[cell] = value
            if self.holds(trial):
                return
        trial.cells[cell] = before

    def _guesses(self, trial: Trial, cell: Cell) -> list[Any]:
        pool = []
        if self.gap is None and isinstance(trial.cells[cell], fmpq):
            pool = [*self.constants, *(v for v in trial.cells.values() if isinstance(v, fmpq))]
        return [trial.draw(cell), trial.draw(cell), *trial.random.sample(pool, min(3, len(pool)))]

    def _near_equality(self, trial: Trial, cell: Cell) -> Iterator[Real]:
        """The value at which the two sides are equal, and then some beside it."""
        point = self._root(trial, cell) if isinstance(trial.cells[cell], fmpq) else None
        if point is None:
            return
        if self.body.operator is EQ:
            # The root of Var(X) = σ² is only approached, but it may be a simple fraction.
            yield from (point, exact(Fraction(int(point.p), int(point.q)).limit_denominator(1000)))
            return
        is_coarse = trial.setting.prefers_round and not trial.wildness
        nudges = _COARSE if is_coarse else _FINE
        for nudge in nudges:
            if trial.is_whole(cell):
                yield point + (nudge > 0) - (nudge < 0)
            elif is_coarse or not nudge:
                yield point + nudge * (abs(point) or 1)
            else:
                yield decimal(float(point + nudge * (abs(point) or 1)), 9)

    def _root(self, trial: Trial, cell: Cell) -> Real | None:
        """By the secant method, which is exact where the gap is linear in the cell."""
        assert self.gap is not None
        gap = program(self.gap)
        point: Real = trial.cells[cell]
        previous = point + 1 if trial.is_whole(cell) or not point else point * fmpq(9, 8)
        longest = _SHORT if self.body.operator is EQ else 0
        with suppress(Undefined, Undecided):
            trial.cells[cell] = previous
            old = _rational(gap(trial))
            for round_ in range(7):
                trial.cells[cell] = point
                new = _rational(gap(trial))
                if new == old or not new:
                    break
                step = new * (point - previous) / (new - old)
                previous = point
                old = new
                point -= step
                if abs(point) > 10**30:
                    return None
                if trial.is_whole(cell):
                    point = fmpq(point.floor())
                elif point.height_bits() > (longest if round_ else 120):
                    point = decimal(float(point), 9)
        return point


def _rational(value: Real) -> Real:
    if isinstance(value, arb) and not 10**-300 < abs(value.mid()) < 10**300:
        raise Undecided
    return value.mid().fmpq() if isinstance(value, arb) else value


def meet(
    trial: Trial, constraints: Sequence[Constraint], keep: Cell | None = None, rounds: int = 5
) -> bool:
    """Mend the constraints in turn, until a round changes nothing."""
    try:
        for _ in range(rounds):
            mended = False
            for constraint in constraints:
                for _ in constraint.instances(trial):
                    if not constraint.holds(trial):
                        mended = True
                        if not constraint.mend(trial, keep):
                            return False
            if not mended:
                return True
    except (Undefined, Undecided):
        pass
    finally:
        trial.values = {}
    return False


def definitions(
    constraints: Sequence[Constraint], fixed: set[Var], whole: set[Var]
) -> dict[Var, tuple[list[Var], Term]]:
    """Equations such as ε = √(…), which are met by computing one side.

    Only a rounding defines one of the `whole`.
    """
    found: dict[Var, tuple[list[Var], Term]] = {}
    for constraint in constraints:
        for side, meaning in _orientations(constraint):
            head, parameters = (
                head_of(side),
                [operand for operand in side.operands if isinstance(operand, Var)],
            )
            reaches, bound = set(meaning.free), {variable for variable, _ in constraint.binders}
            for _ in found:
                reaches |= {v for known in reaches & found.keys() for v in found[known][1].free}
            is_plain = (
                isinstance(head, Var)
                and head not in fixed | bound | found.keys() | reaches
                and side.sort == REAL
            )
            is_general = (
                len(set(parameters)) == len(side.operands)
                and set(parameters) <= bound
                and meaning.free & bound <= set(parameters)
            )
            is_whole = meaning.operator is not None and meaning.operator.name in ("floor", "ceil")
            if (
                is_plain
                and is_general
                and isinstance(head, Var)
                and (head not in whole or is_whole)
            ):
                found[head] = parameters, meaning
                break
    return found


def _orientations(constraint: Constraint) -> list[tuple[Term, Term]]:
    if constraint.body.operator is not EQ:
        return []
    left, right = constraint.body.operands
    return [(left, right), (right, left)]


def is_met_by(constraint: Constraint, known: Mapping[Var, tuple[Sequence[Var], Term]]) -> bool:
    """Whether the equation is a definition, and so holds wherever its two sides have a value."""
    for side, meaning in _orientations(constraint):
        head = head_of(side)
        if (
            isinstance(head, Var)
            and head in known
            and lambdas(*known[head])(*side.operands) == meaning
        ):
            return True
    return False
