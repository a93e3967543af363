"""Looks for a world that meets the assumptions, defines every expression and breaks the claim."""

import math
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import product
from random import Random
from typing import Any

import z3
from flint import arb, fmpq

from theory.drafts.reading.assumptions import Assumed
from theory.drafts.reading.problem import Problem
from theory.drafts.refuting.constraints import Constraint, definitions, is_met_by, meet
from theory.drafts.refuting.corners import (
    corner,
    events_in,
    tighten,
    upper_bounds,
    with_least_bounds,
)
from theory.drafts.refuting.examples import Examples
from theory.drafts.refuting.moves import move, simpler_values
from theory.drafts.refuting.ranges import is_listed, ranges_apart
from theory.drafts.refuting.worlds import Cell, Setting, Trial
from theory.logic.kernel.arithmetic import Effort, script_for, solver_for
from theory.logic.kernel.enclosures import Undecided, Undefined, exact
from theory.logic.kernel.evaluation import program
from theory.logic.proof.formulas import atoms, oriented
from theory.logic.proof.matching import bound_variable, head_of
from theory.logic.terms import language as L
from theory.logic.terms.core import EQ, LT, NOT, Term, Var, contract, subterms

_EXTREMES = [
    sign * fmpq(10) ** power
    for power in (20, -20, 100, -100, 500, -500, 5000, -5000)
    for sign in (1, -1)
]
_TERMS_PER_TRIAL = 100_000
_TERMS_IN_HASTE = 500
_LONG = 13  # A sample is evaluated many times, so its sums have fewer terms than this.
_CORNERS, _WORK_AT_CORNERS = 60, 60_000
_TIE = -1e-200  # A score above this may be a failure.


def _at_a_point(claim: Term) -> tuple[Term, list[Term]]:
    """The claim with a supremum over an interval taken at one point, and where that point lies.

    sup f ≤ c fails if f(x) ≤ c fails at one x.
    """
    if claim.operator is NOT:
        return claim, []
    sides = list(oriented(claim).operands)
    guards = []
    for at, operator in enumerate((L.SUP, L.INF)):
        if claim.operator is EQ:
            at = next((other for other in (0, 1) if sides[other].operator is operator), at)
        if sides[at].operator is not operator or is_listed(sides[at].operands[0]):
            continue
        domain, function = sides[at].operands
        point = bound_variable(function, f"§{at}")
        guards.append(domain(point))
        sides[at] = function(point)
        if claim.operator is EQ:
            is_in_order = (at == 0) == (operator is L.SUP)
            return (sides[0] <= sides[1] if is_in_order else sides[1] <= sides[0]), guards
    return (head_of(oriented(claim))(*sides), guards) if guards else (claim, [])


def _setting(
    problem: Problem, stated: Sequence[Constraint], examples: Examples
) -> tuple[Setting, list[Constraint]]:
    """What all worlds share, and the constraints that they do not meet by construction."""
    bodies = [constraint.body for constraint in stated]
    whole = {head_of(b.operands[0]) for b in bodies if b.operator in (L.integer, L.natural)}
    whole |= {body.operands[2] for body in bodies if body.operator is L.Range}
    counts = {v for v in (*whole, *problem.limits, *problem.subscripts) if isinstance(v, Var)}
    belonging: dict[Var, list[Var]] = {}
    for body in bodies:
        if len(body.operands) == 1 and isinstance(head := head_of(body), Var):
            if isinstance(member := contract(body.operands[0]), Var):
                belonging.setdefault(head, []).append(member)
    known = definitions(stated, set(problem.reading.assumed.independent), counts)
    examples.definitions |= known
    has_sequences = any(v.sort.is_function for v in problem.claim.free)
    computed = {*examples.definitions, *examples.routines, *belonging}
    ranges, others = ranges_apart(stated, computed.union(problem.reading.assumed.independent))
    setting = Setting(
        whole=counts,
        limits=set(problem.limits),
        signed={v for v in problem.limits if L.integer(v) in problem.hypotheses},
        definitions=examples.definitions,
        routines=examples.routines,
        assumed=_with_equal_laws(problem.reading.assumed, bodies),
        belonging=belonging,
        ranges=ranges,
        longest=25 if has_sequences else 40_000,
        prefers_round=bool(examples.families),
    )
    # A definition must still have a value, which its obligations among the hypotheses see to.
    return setting, [part for part in others if not is_met_by(part, setting.definitions)]


def _with_equal_laws(assumed: Assumed, bodies: Sequence[Term]) -> Assumed:
    """Independent variables hardly ever have a given variance each, unless they have one law."""
    fixed = [b for b in bodies if b.operator is EQ and b.operands[0].operator is L.VARIANCE]
    families = {v for body in fixed for v in body.free if v in assumed.independent and v.subscripts}
    return replace(assumed, alike=[*assumed.alike, families]) if families else assumed


class Hunt:
    """A seeded local search. It keeps the worlds that meet the assumptions, to guide the prover."""

    def __init__(self, problem: Problem, most_terms: int = _TERMS_PER_TRIAL) -> None:
        self.problem = problem
        self.random = Random(0)
        self.examples = examples = Examples(problem)
        self.target, guards = _at_a_point(examples.computable(problem.claim))
        self.claim = self.target if guards else problem.claim
        formulas = (*problem.hypotheses, *examples.conditions, *guards)
        stated = [part for formula in formulas for part in examples.constraints(formula)]
        needed = [] if guards else [obligation.formula for obligation in problem.obligations]
        self.defined = [part for formula in needed for part in examples.constraints(formula)]
        self.setting, unmet = _setting(problem, stated, examples)
        self.constraints = sorted(unmet, key=lambda part: len(part.body.free))
        self.opposite = Constraint((), _opposite(self.target))
        self.bounds = upper_bounds(self.constraints, self.setting)
        self.events = events_in(self.target)
        self.samples: list[Trial] = []
        self.has_defined_point = False
        self.is_spent = False
        self._terms = 0
        self._most_terms = most_terms
        self._shrinks = True

    @property
    def _work(self) -> int:
        return self._terms + self.setting.work["values"]

    @property
    def sides(self) -> tuple[Term, ...]:
        """The two sides of the claim, in the order in which they are written."""
        return (self.target.operands[0] if self.target.operator is NOT else self.target).operands

    def evaluate(self, trial: Trial, term: Term) -> Any:
        """The term's value in the trial, or None if it has none that can be computed."""
        return self._value(trial, self.examples.computable(term))

    def _value(self, trial: Trial, term: Term) -> Any:
        trial.values = {}
        trial.terms_left = self._most_terms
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
        holds = self._value(trial, self.target)
        self.has_defined_point |= holds is not None
        return holds is False and self.meets_all(trial)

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
        return all(self._value(trial, symbol) is not None for symbol in symbols)

    def score(self, trial: Trial) -> float | None:
        """How near the claim is to failing."""
        trial.read = {}
        operator = self.target.operator
        sides = self.sides if operator is NOT else oriented(self.target).operands
        left, right = (self._value(trial, side) for side in sides)
        if left is None or right is None:
            return None
        self.has_defined_point = True
        difference = arb(left - right)
        if difference.contains(0):
            return -1e-300
        size = arb(abs(left) + abs(right))
        nearness = float(difference / size) + 1e-9 * math.tanh(float(difference))
        if operator is NOT:
            return -abs(nearness)
        return abs(nearness) if operator is EQ else nearness

    def gather(self, count: int = 14, attempts: int = 112, work: float = math.inf) -> None:
        """Keeps worlds that meet the assumptions, whether or not the claim is defined in them."""
        lengths = sorted(self.setting.limits - self.setting.definitions.keys(), key=repr)
        limit = self._work + work
        for attempt in range(attempts):
            if self._work > limit:
                return
            trial = Trial(self.setting, self.random, wildness=(1, 2, 1, 2, 0)[attempt % 5])
            trial.terms_left = 2000
            for length in lengths:
                if abs(trial.cell(Cell(length))) >= _LONG:
                    trial.cells[Cell(length)] = fmpq(_LONG // 2)
            if not meet(trial, self.constraints):
                continue
            trial = self._tightened(trial) if attempt % 2 else trial
            is_small = all(abs(trial.cell(Cell(v))) < _LONG for v in lengths)
            is_new = not trial.cells or all(trial.cells != other.cells for other in self.samples)
            if is_small and is_new:
                self.samples.append(trial)
            if len(self.samples) == count:
                return

    def _tightened(self, trial: Trial) -> Trial:
        """A step that uses an assumed bound is likeliest to fail where that bound is attained."""
        if not self.bounds:
            return trial
        tight = with_least_bounds(trial, self.bounds)
        return tight if self.meets_all(tight) else trial

    def at_first(self) -> Trial | None:
        """What is quick, and so comes before the proof search."""
        return self.by_families() or self.run(5000, 12) or self.from_solver() or self.at_length()

    def fails(self, is_hasty: bool) -> bool:
        """Whether a counterexample turns up quickly. It is not made readable."""
        self._shrinks = False
        self._most_terms = _TERMS_IN_HASTE if is_hasty else _TERMS_PER_TRIAL
        found = (self.by_families() or self.run(1500, 6)) if is_hasty else self.at_first()
        return found is not None

    def at_last(self) -> Trial | None:
        self.is_spent = True
        return self.at_corners() or self.run(200_000, 70) or self.at_extremes()

    def by_families(self) -> Trial | None:
        """A refutation that a family verifies in its own way."""
        for family in self.examples.families:
            if (witness := family.refutation(self)) is not None:
                trial = Trial(self.setting, self.random)
                trial.witness = witness
                return trial
        return None

    def run(self, work: int, climb: int) -> Trial | None:
        """Restarts, each followed by up to `climb` moves that fail to help."""
        limit = self._work + work
        starts = 0
        while self._work < limit:
            trial = Trial(self.setting, self.random, wildness=(0, 1, 0, 2, 0, 2, 0)[starts % 7])
            starts += 1
            may_climb = self.target.operator is not EQ and trial.wildness
            if self.admits(trial):
                trial = self._tightened(trial) if starts % 2 == 0 else trial
                if found := self._climb(trial, climb * bool(may_climb), limit):
                    return self.shrunk(found)
            if not trial.cells and not self.constraints:
                break
        return None

    def _climb(self, trial: Trial, patience: int, limit: int) -> Trial | None:
        best = self.score(trial)
        if best is None:
            return None
        if best > _TIE and self.is_counterexample(trial):
            return trial
        if self.events and best <= -1:
            return None  # A probability of 0 stays so under small moves.
        failures = 0
        cells = [cell for cell in trial.cells if cell.owner != "slots"]
        while cells and failures < patience and self._work < limit:
            moved = trial.copy()
            cell = self.random.choice(cells)
            move(moved, cell, self.opposite)
            value = self.score(moved) if self.admits(moved, cell) else None
            if value is not None and value > _TIE and self.is_counterexample(moved):
                return moved
            if value is None or value <= best:
                failures += 1
                continue
            failures = failures + 1 if value < best + abs(best) / 1000 else failures // 2
            trial = moved
            best = value
            cells = [cell for cell in trial.cells if cell.owner != "slots"]
        return None

    def worsened(self, trial: Trial, moves: int) -> Trial:
        """A world nearby in which the claim fails by more, if one is found."""
        best = self.score(trial)
        needs = [obligation.suggested for obligation in self.problem.obligations]
        for _ in range(moves if best is not None else 0):
            moved = trial.copy()
            cell = self.random.choice([cell for cell in trial.cells if cell.owner != "slots"])
            move(moved, cell, self.opposite)
            value = self.score(moved) if self.admits(moved, cell) else None
            is_worse = value is not None and best is not None and value > best
            # A power of a negative number is defined by chance, and is not what the author means.
            if is_worse and all(self.evaluate(moved, need) for need in needs):
                trial = moved
                best = value
        return trial

    def at_length(self) -> Trial | None:
        """Some bounds on a sum fail only after very many terms."""
        if not self.setting.limits or self.setting.longest <= 1000:
            return None
        for length in (30, 1000, self.setting.longest):
            cells = {Cell(v): fmpq(length) for v in self.setting.limits}
            trial = Trial(self.setting, self.random, cells)
            is_admitted = self.admits(trial, Cell(self.problem.limits[0]))
            nearness = self.score(trial) if is_admitted else None
            if nearness is None or (length == 1000 and (nearness <= -0.05 or _TIE <= nearness < 0)):
                return None
            if nearness > _TIE and self.is_counterexample(trial):
                return self.shrunk(trial)
        return None

    def at_corners(self) -> Trial | None:
        """A tail bound is nearest to failing for one variable whose assumptions just hold."""
        limit = self._work + _WORK_AT_CORNERS
        for attempt in range(_CORNERS if self.events else 0):
            trial = corner(self.setting, self.random, attempt)
            if self._work < limit and self.admits(trial):
                tighten(trial, self.constraints, self.events)
                if self.admits(trial) and self.is_counterexample(trial):
                    return self.shrunk(trial)
        return None

    def at_extremes(self) -> Trial | None:
        """ln x ≤ 1000 fails only far beyond the range of floating point."""
        for sample, size in product(self.samples[:3], _EXTREMES):
            symbols = [cell for cell in sample.cells if isinstance(cell.owner, Var)]
            for cell in [cell for cell in symbols if cell.owner not in self.setting.limits][:5]:
                trial: Trial = sample.copy()
                trial.cells[cell] = size
                is_number = isinstance(sample.cells[cell], fmpq)
                fits = is_number and (size.q == 1 or not trial.is_whole(cell))
                if fits and self.is_counterexample(trial):
                    return trial
        return None

    def from_solver(self) -> Trial | None:
        """z3's model of an algebraic step. It is a hint, and is verified like any other world."""
        formulas = self._algebra()
        unknowns = [atom for f in formulas for atom in atoms(f) if atom.operator is not L.sqrt]
        if not all(isinstance(atom, Var) for atom in unknowns):
            return None
        for is_exact in (False, True)[: 1 + bool(self.setting.whole)]:
            script = script_for(formulas, is_exact)
            solver = solver_for(script, "smt" if is_exact else "qfnra-nlsat", Effort.NORMAL // 4)
            if solver.check() != z3.sat:
                continue
            values = {str(name): solver.model()[name] for name in solver.model()}
            trial = Trial(self.setting, self.random)
            for atom in unknowns:
                if (value := values.get(script.unknowns[atom])) is not None:
                    near = value.approx(12) if z3.is_algebraic_value(value) else value
                    number = exact(Fraction(near.as_string()))
                    is_whole = trial.is_whole(Cell(atom))
                    trial.cells[Cell(atom)] = fmpq(number.floor()) if is_whole else number
            if self.admits(trial) and self.is_counterexample(trial):
                return self.shrunk(trial)
        return None

    def _algebra(self) -> list[Term]:
        """The unquantified conditions on a counterexample, with what their roots mean."""
        formulas = [c.body for c in (*self.constraints, *self.defined) if not c.binders]
        formulas.append(~self.target)
        for symbol, (parameters, meaning) in self.setting.definitions.items():
            if not parameters:
                formulas.append(symbol.eq(meaning))
        parts = (part for formula in formulas for part in subterms(formula))
        roots = [part for part in parts if part.operator is L.sqrt and part.operands]
        return formulas + [(r >= 0) & (r**2).eq(r.operands[0]) for r in roots if not r.loose]

    def shrunk(self, trial: Trial) -> Trial:
        """The same failure with fewer terms and rounder values."""
        limit = self._work + 60_000
        for _ in range(2 * self._shrinks):
            for cell in sorted(trial.read, key=lambda cell: not trial.is_whole(cell)):
                if self._work < limit:
                    trial = self._with_simpler(trial, cell)
            self.is_counterexample(trial)
        return trial

    def _with_simpler(self, trial: Trial, cell: Cell) -> Trial:
        is_shape = cell.owner in self.setting.limits or cell.owner == "size"
        for value in simpler_values(trial.cells[cell], trial.is_whole(cell)):
            if is_shape and value < 1:
                continue
            simpler = trial.copy()
            simpler.cells[cell] = value
            if self.is_counterexample(simpler):
                return simpler
            # Other values may be tied to this one by an equation, and must then follow it.
            may_follow = is_shape or self.examples.families
            follows = may_follow and self.admits(simpler, cell) and simpler.cells[cell] == value
            if follows and self.is_counterexample(simpler):
                return simpler
        return trial


def _opposite(claim: Term) -> Term:
    """What to aim for: with a strict inequality that is equality, where it fails most narrowly."""
    if claim.operator is NOT:
        return claim.operands[0]
    low, high = oriented(claim).operands
    return low.eq(high) if oriented(claim).operator is LT else low > high
