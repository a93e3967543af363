"""Looks for a world that meets every assumption, gives every expression a value, and breaks the claim."""

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from random import Random
from typing import Any

import z3
from flint import arb, fmpq

from theory.drafts.reading.problem import Problem
from theory.drafts.refuting.constraints import Constraint, definitions, is_met_by, meet
from theory.drafts.refuting.worlds import Cell, Setting, Trial, decimal
from theory.logic.kernel.arithmetic import Effort, script_for, solver_for
from theory.logic.kernel.enclosures import Real, Undecided, Undefined, exact
from theory.logic.kernel.evaluation import program
from theory.logic.proof.formulas import atoms, oriented
from theory.logic.proof.matching import bound_variable, head_of
from theory.logic.terms import language as L
from theory.logic.terms.core import EQ, LT, NOT, Lambda, Term, Var, contract, subterms

_SIMPLE = [
    exact(Fraction(text))
    for text in ["0", "1", "2", "-1", "1/2", "3", "-2", "1/4", "3/4", "4", "-1/2", "10", "1/10"]
]
_EXTREMES = [
    sign * fmpq(10) ** power
    for power in (20, -20, 100, -100, 500, -500, 5000, -5000)
    for sign in (1, -1)
]
_TERMS_PER_TRIAL, _TERMS_IN_HASTE = 100_000, 500


def _at_a_point(claim: Term) -> tuple[Term, list[Term]]:
    """sup f ≤ c fails if f(x) ≤ c does at one x, which is how a supremum over an interval can be refuted."""
    sides, guards = list(oriented(claim).operands), []
    for at, operator in enumerate((L.SUP, L.INF)) if claim.operator is not NOT else ():
        at = (
            next((other for other in (0, 1) if sides[other].operator is operator), at)
            if claim.operator is EQ
            else at
        )
        if (
            sides[at].operator is operator
            and isinstance(contract(sides[at].operands[0]), Lambda)
            and not _is_listed(sides[at])
        ):
            point = bound_variable(sides[at].operands[1], f"§{at}")
            guards.append(sides[at].operands[0](point))
            sides[at] = sides[at].operands[1](point)
            if claim.operator is EQ:
                return (
                    sides[0] <= sides[1]
                    if (at == 0) == (operator is L.SUP)
                    else sides[1] <= sides[0]
                ), guards
    return (head_of(oriented(claim))(*sides), guards) if guards else (claim, [])


def _is_listed(supremum: Term) -> bool:
    return any(part.operator in (EQ, L.Range) for part in subterms(supremum.operands[0]))


class Hunt:
    """A seeded local search. It also keeps the worlds that meet the assumptions, to guide the proof search."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.random = problem, Random(0)
        self.claim, guards = _at_a_point(problem.claim)
        stated = [
            part
            for formula in (*problem.hypotheses, *guards)
            for part in Constraint.parts_of(formula)
        ]
        whole = {
            head_of(c.body.operands[0]) for c in stated if c.body.operator in (L.integer, L.natural)
        }
        whole |= {c.body.operands[2] for c in stated if c.body.operator is L.Range}
        counts = {v for v in (*whole, *problem.limits, *problem.subscripts) if isinstance(v, Var)}
        known = definitions(stated, set(problem.reading.assumed.independent), counts)
        belonging: dict[Var, list[Var]] = {}
        for body in (
            c.body for c in stated if c.body.operator is None and len(c.body.operands) == 1
        ):
            if isinstance(head := head_of(body), Var) and isinstance(
                member := body.operands[0], Var
            ):
                belonging.setdefault(head, []).append(member)
        signed = {v for v in problem.limits if L.integer(v) in problem.hypotheses}
        has_families = any(v.sort.is_function for v in problem.claim.free)
        self.setting = Setting(
            counts,
            set(problem.limits),
            signed,
            known,
            problem.reading.assumed,
            belonging,
            25 if has_families else 40_000,
        )
        # A definition must still have a value, which its own obligations among the hypotheses see to.
        self.constraints = sorted(
            (c for c in stated if not is_met_by(c, known)), key=lambda c: len(c.body.free)
        )
        self.defined = (
            [c for o in problem.obligations for c in Constraint.parts_of(o.formula)]
            if not guards
            else []
        )
        self.opposite = Constraint((), _opposite(self.claim))
        self.samples: list[Trial] = []
        self.has_defined_point = self.is_spent = False
        self._terms, self._most_terms, self._shrinks = 0, _TERMS_PER_TRIAL, True

    @property
    def _work(self) -> int:
        return self._terms + self.setting.work["values"]

    def evaluate(self, trial: Trial, term: Term) -> Any:
        trial.values, trial.terms_left = {}, self._most_terms
        try:
            return program(term)(trial)
        except (Undefined, Undecided):
            return None
        finally:
            self._terms += 4 + self._most_terms - trial.terms_left

    def admits(self, trial: Trial, keep: Cell | None = None) -> bool:
        trial.terms_left = self._most_terms
        admitted = meet(trial, [*self.constraints, *self.defined], keep)
        self._terms += 4 + self._most_terms - trial.terms_left
        return admitted

    def is_counterexample(self, trial: Trial) -> bool:
        """The verification: exact or in balls, and with nothing mended."""
        trial.read = {}
        return self.evaluate(trial, self.claim) is False and self.meets_all(trial)

    def meets_all(self, trial: Trial) -> bool:
        trial.terms_left = self._most_terms
        try:
            for constraint in (*self.constraints, *self.defined):
                for _ in constraint.instances(trial):
                    if not constraint.holds(trial):
                        return False
        except (Undefined, Undecided):
            return False
        finally:
            self._terms += self._most_terms - trial.terms_left
        symbols = [v for v, (parameters, _) in self.setting.definitions.items() if not parameters]
        return all(self.evaluate(trial, symbol) is not None for symbol in symbols)

    def score(self, trial: Trial) -> float | None:
        """How near the claim is to failing."""
        trial.read = {}
        sides = (
            self.claim.operands[0].operands
            if self.claim.operator is NOT
            else oriented(self.claim).operands
        )
        left, right = (self.evaluate(trial, side) for side in sides)
        if left is None or right is None:
            return None
        self.has_defined_point = True
        difference, size = arb(left - right), arb(abs(left) + abs(right))
        if difference.contains(0):
            return -1e-300
        nearness = float(difference / size) + 1e-9 * math.tanh(float(difference))
        return (
            abs(nearness)
            if self.claim.operator is EQ
            else -abs(nearness)
            if self.claim.operator is NOT
            else nearness
        )

    def gather(self, count: int = 14, attempts: int = 112) -> None:
        """Worlds that meet the assumptions, whether or not the claim is defined in them."""
        for attempt in range(attempts):
            trial = Trial(self.setting, self.random, wildness=(1, 2, 1, 2, 0)[attempt % 5])
            trial.terms_left = 2000
            is_small = meet(trial, self.constraints) and all(
                abs(trial.cell(Cell(v))) < 13
                for v in self.setting.limits - self.setting.definitions.keys()
            )
            if is_small and all(
                trial.cells != other.cells or not trial.cells for other in self.samples
            ):
                self.samples.append(trial)
            if len(self.samples) == count:
                return

    def at_first(self) -> Trial | None:
        """What is quick, and so comes before the proof search."""
        return self.run(5000, 12) or self.from_solver() or self.at_length()

    def fails(self, is_hasty: bool) -> bool:
        """Whether a counterexample turns up quickly. It is not made readable."""
        self._shrinks, self._most_terms = False, _TERMS_IN_HASTE if is_hasty else _TERMS_PER_TRIAL
        return (self.run(1500, 6) if is_hasty else self.at_first()) is not None

    def at_last(self) -> Trial | None:
        self.is_spent = True
        return self.run(200_000, 70) or self.at_extremes()

    def run(self, work: int, climb: int) -> Trial | None:
        """Restarts, each followed by up to `climb` moves that fail to help."""
        limit, starts = self._work + work, 0
        while self._work < limit:
            trial, starts = (
                Trial(self.setting, self.random, wildness=(0, 1, 0, 2, 0, 2, 0)[starts % 7]),
                starts + 1,
            )
            best, failures = self.score(trial) if self.admits(trial) else None, 0
            while best is not None and self._work < limit:
                if best > -1e-200 and self.is_counterexample(trial):
                    return self.shrunk(trial)
                cells = [cell for cell in trial.cells if cell.owner != "slots"]
                while (
                    failures < (climb if self.claim.operator is not EQ and trial.wildness else 0)
                    and cells
                    and self._work < limit
                ):
                    moved, cell = trial.copy(), self.random.choice(cells)
                    self._move(moved, cell)
                    value = self.score(moved) if self.admits(moved, cell) else None
                    if value is not None and (
                        value > best or (value > -1e-200 and self.is_counterexample(moved))
                    ):
                        trial, best, failures = (
                            moved,
                            value,
                            failures + 1 if value < best + abs(best) / 1000 else failures // 2,
                        )
                        break
                    failures += 1
                else:
                    break
            if not trial.cells and not self.constraints:
                break
        return None

    def at_length(self) -> Trial | None:
        """Some bounds on a sum fail only after very many terms."""
        for length in (
            (30, 1000, self.setting.longest)
            if self.setting.limits and self.setting.longest > 1000
            else ()
        ):
            trial = Trial(
                self.setting,
                self.random,
                {Cell(v): fmpq(min(length, self.setting.longest)) for v in self.setting.limits},
            )
            nearness = (
                self.score(trial) if self.admits(trial, Cell(self.problem.limits[0])) else None
            )
            if nearness is None or (
                length == 1000 and not -0.05 < nearness < -1e-200 and nearness < 0
            ):
                return None
            if nearness > -1e-200 and self.is_counterexample(trial):
                return self.shrunk(trial)
        return None

    def at_extremes(self) -> Trial | None:
        """ln x ≤ 1000 fails only far beyond the range of floating point."""
        for sample, size in product(self.samples[:3], _EXTREMES):
            for cell in [
                cell
                for cell in sample.cells
                if isinstance(cell.owner, Var) and cell.owner not in self.setting.limits
            ][:5]:
                trial: Trial = sample.copy()
                trial.cells[cell] = size
                if (
                    isinstance(sample.cells[cell], fmpq)
                    and (size.q == 1 or not trial.is_whole(cell))
                    and self.is_counterexample(trial)
                ):
                    return trial
        return None

    def _move(self, trial: Trial, cell: Cell) -> None:
        random, value, kind = self.random, trial.cells[cell], self.random.random()
        if kind < 0.12 or not isinstance(value, fmpq):
            trial.cells[cell] = trial.draw(cell)
        elif kind < 0.22:
            trial.terms_left = 2000
            self.opposite.mend(trial)
        elif kind < 0.3 and not trial.is_whole(cell):
            trial.cells[cell] = random.choice(
                [v for v in trial.cells.values() if isinstance(v, fmpq)]
            ) * random.choice([1, 1, -1])
        elif trial.is_whole(cell):
            moved = random.choice(
                [
                    value + 1,
                    value - 1,
                    value * 2,
                    value * 10,
                    value / 2,
                    2 * value - 1,
                    value * 11 / 10,
                    value * 9 / 10,
                ]
            )
            longest = (
                min(300, self.setting.longest) if cell.owner in self.setting.limits else 10**12
            )
            trial.cells[cell] = fmpq(max(-longest, min(longest, moved.floor())))
        else:
            step = random.choice([-1, 1]) * 10 ** random.uniform(-3.5, 0.5)
            size = (
                float(value) * math.exp(step)
                if value and random.random() < 0.7
                else float(value) + step
            )
            trial.cells[cell] = decimal(max(-1e12, min(1e12, size)) if abs(size) > 1e-15 else 0, 7)

    def from_solver(self) -> Trial | None:
        """z3's model of an algebraic step. It is only a hint, and is verified like any other world."""
        formulas = [
            *(c.body for c in (*self.constraints, *self.defined) if not c.binders),
            ~self.claim,
        ]
        formulas += [
            symbol.eq(meaning)
            for symbol, (parameters, meaning) in self.setting.definitions.items()
            if not parameters
        ]
        formulas += [
            (r >= 0) & (r**2).eq(r.operands[0])
            for f in list(formulas)
            for r in subterms(f)
            if r.operator is L.sqrt and r.operands and not r.loose
        ]
        unknowns = [
            atom for formula in formulas for atom in atoms(formula) if atom.operator is not L.sqrt
        ]
        if not all(isinstance(atom, Var) for atom in unknowns):
            return None
        for is_exact in (False, True)[: 1 + bool(self.setting.whole)]:
            script = script_for(formulas, is_exact)
            solver = solver_for(script, "smt" if is_exact else "qfnra-nlsat", Effort.NORMAL // 4)
            if solver.check() == z3.sat:
                values = {str(name): solver.model()[name] for name in solver.model()}
                trial = Trial(self.setting, self.random)
                for atom in unknowns:
                    if (value := values.get(script.unknowns[atom])) is not None:
                        number = exact(
                            Fraction(
                                (
                                    value.approx(12) if z3.is_algebraic_value(value) else value
                                ).as_string()
                            )
                        )
                        trial.cells[Cell(atom)] = (
                            fmpq(number.floor()) if trial.is_whole(Cell(atom)) else number
                        )
                if self.admits(trial) and self.is_counterexample(trial):
                    return self.shrunk(trial)
        return None

    def shrunk(self, trial: Trial) -> Trial:
        """The same failure with fewer terms and rounder values."""
        limit = self._work + 60_000
        for _ in range(2 * self._shrinks):
            for cell in sorted(trial.read, key=lambda cell: not trial.is_whole(cell)):
                for value in (
                    _simpler(trial.cells[cell], trial.is_whole(cell)) if self._work < limit else ()
                ):
                    simpler = trial.copy()
                    simpler.cells[cell] = value
                    is_shape = cell.owner in self.setting.limits or cell.owner == "size"
                    if is_shape and value < 1:
                        continue
                    is_fit = self.is_counterexample(simpler) or (
                        is_shape and self.admits(simpler, cell) and self.is_counterexample(simpler)
                    )
                    if is_fit:
                        trial = simpler
                        break
            self.is_counterexample(trial)
        return trial


def _opposite(claim: Term) -> Term:
    """What to aim for: with a strict inequality that is equality, where it fails most narrowly."""
    if claim.operator is NOT:
        return claim.operands[0]
    low, high = oriented(claim).operands
    return low.eq(high) if oriented(claim).operator is LT else low > high


def _simpler(value: Any, is_whole: bool) -> Iterator[Real]:
    if not isinstance(value, fmpq):
        return
    rounded = [
        decimal(float(value) * (1 + nudge / 10 ** (digits - 1)), digits)
        for digits in range(1, 9)
        for nudge in (0, 0.4, -0.4)
    ]
    smaller = [fmpq((value / 2).floor()), fmpq((value * 3 / 4).floor())] if is_whole else []
    for candidate in dict.fromkeys([*_SIMPLE, *smaller, *rounded]):
        if candidate == value:
            return
        if not is_whole or (candidate.q == 1 and abs(candidate) <= 2 * abs(value) + 1):
            yield candidate
