"""The examples of a counterexample, written out."""

from collections.abc import Iterator, Sequence
from typing import Any

from flint import fmpq

from theory.drafts.families.convex.examples import Examples, ends_of
from theory.drafts.families.convex.notions import LINE
from theory.drafts.reading.family import EXAMPLE
from theory.drafts.refuting.display import applied, number
from theory.drafts.refuting.hunt import Hunt
from theory.drafts.refuting.worlds import Trial
from theory.logic.terms.core import Var


def written_out(examples: Examples, hunt: Hunt, trial: Trial) -> Iterator[tuple[str, str]]:
    """Each example's name in LaTeX, and its formula."""
    reading = examples.reading
    cells = [cell for cell in trial.read if isinstance(cell.owner, Var)]
    count = int(hunt.evaluate(trial, reading.space.operands[1])) if reading.space is not None else 1
    for symbol in reading.gradients:
        is_of_vectors = reading.kinds.takes_vectors(symbol.name)
        variables = {at: f"u_{at}" if count > 1 else "u" for at in range(1, count + 1)}
        variables = variables if is_of_vectors else {0: "u"}
        own = f"{EXAMPLE} b {symbol.name}"
        for scripts in dict.fromkeys(c.arguments[:-1] for c in cells if c.owner.name == own):
            formula = _formula(
                _Parameters(trial, symbol, scripts), variables, symbol in examples.flattened
            )
            place = [*scripts[: symbol.subscripts], "u", *scripts[symbol.subscripts :]]
            yield applied(symbol, place, trial), formula
    for symbol, indices in reading.sets.items():
        low, high = (number(hunt.evaluate(trial, end)) for end in ends_of(symbol))
        yield (
            applied(symbol, [], trial),
            f"[{low}, {high}]" + _power(count if indices != LINE else 1),
        )
    if reading.kinds.has_dual_norm:
        stretch = hunt.evaluate(trial, examples.stretch)
        for name, factor in ((r"\|u\|", stretch), (r"\|u\|_*", 1 / stretch)):
            yield name, _sum([(factor, "‖u‖₂")])


def _power(count: int) -> str:
    return f"^{count}" if count > 1 else ""


class _Parameters:
    def __init__(self, trial: Trial, symbol: Var, scripts: tuple[Any, ...]) -> None:
        self.scripts = scripts
        self.values = {
            (cell.owner.name.split()[1], cell.arguments): trial.cells[cell]
            for cell in trial.read
            if isinstance(cell.owner, Var) and cell.owner.name.startswith(EXAMPLE)
            if cell.owner.name.split(" ", 2)[2:] == [symbol.name]
        }

    def __call__(self, role: str, *where: int) -> Any:
        """One that the verification did not read may be anything, and is shown as 0."""
        return self.values.get((role, (*self.scripts, *map(fmpq, where))), fmpq(0))


def _formula(parameter: _Parameters, variables: dict[int, str], is_flattened: bool) -> str:
    terms = []
    for at, name in variables.items():
        if is_flattened:
            terms.append((parameter("a", at), f"huber({name}, {number(abs(parameter('r')))})"))
        else:
            terms.append((parameter("a", at) / 2, f"{name}^2"))
            terms.append((parameter("e", at) / 2, f"max({name}, 0)^2"))
        terms.append((parameter("b", at), name))
    return _sum([*terms, (parameter("c"), "")])


def _sum(terms: Sequence[tuple[Any, str]]) -> str:
    texts = []
    for coefficient, name in terms:
        size = "" if abs(coefficient) == 1 and name else number(abs(coefficient))
        texts += ["-" if coefficient < 0 else "+", f"{size} {name}".strip()] if coefficient else []
    return " ".join(texts).removeprefix("+ ") or "0"
