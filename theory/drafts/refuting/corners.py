"""Worlds in which the assumptions only just hold, and an event only just happens."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from random import Random

from flint import fmpq

from theory.drafts.refuting.constraints import Constraint
from theory.drafts.refuting.worlds import Cell, Setting, Trial, decimal
from theory.logic.kernel.enclosures import Real, Undecided, Undefined
from theory.logic.kernel.evaluation import program
from theory.logic.proof.formulas import oriented
from theory.logic.proof.occurrences import occurrences
from theory.logic.terms.core import EQ, LE, LT, Number, Term, Var
from theory.logic.terms.language import PROBABILITY, TRUE
from theory.logic.terms.sorts import OUTCOME

_ODDS = (1, 9, 1, 99)
_OUTCOME = Var("§at", OUTCOME)
_MARGIN = Number(1001) / 1000  # By this factor a strict inequality is made to hold.


def events_in(claim: Term) -> list[Constraint]:
    """For each probability of an inequality, that it only just holds at an outcome."""
    chances = (part for part, givens in occurrences(claim) if not givens)
    bodies = (oriented(c.operands[1](_OUTCOME)) for c in chances if c.operator is PROBABILITY)
    return [
        Constraint(((_OUTCOME, TRUE),), (body.operands[0] * margin).eq(body.operands[1]))
        for body in bodies
        if body.operator in (LE, LT)
        for margin in ([_MARGIN, 1 / _MARGIN] if body.operator is LT else [Number(1)])
    ]


def upper_bounds(
    constraints: Sequence[Constraint], setting: Setting
) -> dict[Var, list[Constraint]]:
    """Each free number, such as the G of ‖gₜ‖ ≤ G, with what it is assumed to bound."""
    found: dict[Var, list[Constraint]] = {}
    for constraint in constraints:
        body = oriented(constraint.body)
        bound = body.operands[1] if body.operator is LE else None
        if isinstance(bound, Var) and bound not in body.operands[0].free and body.operands[0].free:
            is_free = bound not in (*setting.whole, *setting.definitions, *dict(constraint.binders))
            if is_free:
                found.setdefault(bound, []).append(replace(constraint, body=body))
    return found


def with_least_bounds(trial: Trial, bounds: Mapping[Var, Sequence[Constraint]]) -> Trial:
    """A copy in which each of these numbers is hardly above all that it bounds."""
    tight = trial.copy()
    tight.terms_left = trial.terms_left
    for bound, constraints in bounds.items():
        with suppress(Undefined, Undecided):
            sizes = [
                _rounded_up(program(constraint.body.operands[0])(tight))
                for constraint in constraints
                for _ in constraint.instances(tight)
            ]
            if sizes:
                tight.cells[Cell(bound)] = max(sizes)
    tight.values = {}
    return tight


def _rounded_up(value: Real) -> fmpq:
    return value if isinstance(value, fmpq) else decimal(float(value + abs(value) / 10**5), 7)


def corner(setting: Setting, random: Random, attempt: int) -> Trial:
    """One term in each sum, and a coin that is fair or far from it."""
    cells = {Cell(limit): fmpq(1) for limit in setting.limits}
    cells[Cell("size")] = fmpq(2)
    for coordinate in range(max(1, len(setting.coordinates))):
        cells[Cell("mass", (coordinate, 0))] = fmpq(1)
        cells[Cell("mass", (coordinate, 1))] = fmpq(_ODDS[attempt % len(_ODDS)])
    return Trial(setting, random, cells, wildness=attempt // len(_ODDS) % 2)


def tighten(trial: Trial, constraints: Sequence[Constraint], events: Sequence[Constraint]) -> None:
    """Makes some instance of each weak inequality an equation, and then one event."""
    weak = [c for c in constraints if oriented(c.body).operator is LE]
    equations = [replace(c, body=c.body.operands[0].eq(c.body.operands[1])) for c in weak]
    equations += [c for c in constraints if c.body.operator is EQ]
    for equation in (*equations, trial.random.choice(events)):
        with suppress(Undefined, Undecided):
            count = sum(1 for _ in equation.instances(trial))
            chosen = trial.random.randrange(count or 1)
            for at, _ in enumerate(equation.instances(trial)):
                if at == chosen:
                    _solve(equation, trial)
    trial.values = {}


def _solve(equation: Constraint, trial: Trial) -> None:
    """For a parameter if there is one, so that the law stays as it is."""
    trial.read = {}
    if not equation.holds(trial):
        free = [cell for cell in trial.read if not trial.is_whole(cell) and cell.owner != "slots"]
        if free and equation.gap is not None:
            parameters = [cell for cell in free if not cell.arguments]
            equation.solve(trial, trial.random.choice(parameters or free))
