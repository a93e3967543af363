"""A counterexample as a reader can check it by hand."""

import math
import re
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from flint import arb, fmpq

from theory.drafts.reading.family import EXAMPLE
from theory.drafts.reading.shapes import COORDINATE, DIMENSION, template_of
from theory.drafts.refuting.hunt import Hunt
from theory.drafts.refuting.worlds import Partial, Trial
from theory.logic.proof.matching import plain_name
from theory.logic.terms.core import Var
from theory.logic.terms.unstated import UNSTATED
from theory.printing.names import spell


def number(value: Any, digits: int = 7) -> str:
    """Exact where that is short, and otherwise marked as rounded."""
    sign = "-" if isinstance(value, fmpq) and value < 0 else ""
    if isinstance(value, fmpq) and value.height_bits() < 130:
        exact = Fraction(int(value.p), int(value.q))
        places = next((p for p in range(40) if 10**p % exact.denominator == 0), None)
        if places is None or (places > 0 and exact.denominator in (2, 4)):
            return str(exact)
        whole = str(abs(exact.numerator) * 10**places // exact.denominator).rjust(places + 1, "0")
        return sign + (f"{whole[:-places]}.{whole[-places:]}" if places else whole)
    if isinstance(value, fmpq) and 1 in (abs(value.p), value.q):
        power = round(value.height_bits() * math.log10(2) - 0.15) * (1 if value.q == 1 else -1)
        if abs(value) == fmpq(10) ** power:
            return f"{sign}1e{power}"
    if isinstance(value, fmpq | arb):
        return f"≈{arb(value).mid().str(digits, radius=False)}"
    return str(value).lower() if isinstance(value, bool) else str(value)


class _Recording(Trial):
    """The same world, which notes every value of a symbol that it is asked for."""

    def __init__(self, trial: Trial) -> None:
        super().__init__(trial.setting, trial.random, trial.cells, trial.wildness)
        self.listed: list[Any] = []  # The outcomes that are shown.
        self.seen: dict[tuple[Any, tuple[Any, ...]], Any] = {}

    def value(self, head: Any, arguments: tuple[Any, ...]) -> Any:
        value = super().value(head, arguments)
        is_own = head not in self.values and not isinstance(head, Partial) and not _is_made(head)
        if is_own and head not in self.setting.routines and isinstance(value, fmpq | arb | bool):
            self.seen[head, arguments] = value
        return value


def _is_made(head: Any) -> bool:
    return isinstance(head, Var) and head.name.startswith(EXAMPLE)


def shown(hunt: Hunt, found: Trial) -> dict[str, Any]:
    """`values` by the LaTeX of their names, and the two sides."""
    if found.witness is not None:
        return found.witness
    trial = _Recording(found)
    hunt.is_counterexample(trial)
    left, right = (hunt.evaluate(trial, side) for side in hunt.sides)
    read = list(trial.read)
    masses = dict(trial.outcomes()) if any(cell.owner == "mass" for cell in read) else {}

    masses = _merged(masses, trial)
    values = {}
    for head, arguments in sorted(trial.seen, key=lambda key: (bool(key[1]), str(key[0]))):
        if not masses or all(a in masses for a in arguments if isinstance(a, tuple)):
            values[applied(head, arguments, trial)] = number(trial.seen[head, arguments])
    for cell in read:
        if cell.owner == "size" and cell.arguments:
            collection, scripts = cell.arguments[0], cell.arguments[1:]
            members = ", ".join(map(number, trial.members(collection, scripts)))
            values[applied(collection, scripts, trial)] = f"{{{members}}}"
    for outcome, mass in masses.items():
        values[rf"\mathbb{{P}}({_outcome(outcome, trial)})"] = number(mass)
    for family in hunt.examples.families:
        values |= family.shown(hunt, trial)
    digits = next((d for d in range(7, 60) if number(arb(left), d) != number(arb(right), d)), 7)
    return {"values": values, "left": number(left, digits), "right": number(right, digits)}


def _merged(masses: dict[Any, Any], trial: _Recording) -> dict[Any, Any]:
    """With one outcome for all those that no value tells apart."""
    rows: dict[Any, set[Any]] = {outcome: set() for outcome in masses}
    for (head, arguments), value in trial.seen.items():
        outcomes = [argument for argument in arguments if argument in rows]
        if len(outcomes) > 1:
            return masses
        for outcome in outcomes:
            rows[outcome].add(
                (head, tuple(a for a in arguments if a != outcome), number(value, 30))
            )
    firsts: dict[frozenset[Any], Any] = {}
    merged: dict[Any, Any] = {}
    for outcome, row in rows.items():
        first = firsts.setdefault(frozenset(row), outcome)
        merged[first] = merged.get(first, 0) + masses[outcome]
    trial.listed = list(merged)
    return merged


def applied(head: Any, arguments: Sequence[Any], trial: Trial) -> str:
    """The LaTeX of a symbol at these arguments."""
    texts = [_outcome(a, trial) if isinstance(a, tuple) else number(a) for a in arguments]
    template = template_of(head) if isinstance(head, Var) else None
    if template is not None:
        holes = re.findall(r"#\{(\d+)\}", template)
        name = re.sub(r"#\{(\d+)\}", lambda hole: texts[int(hole[1])], template)
        rest = [text for at, text in enumerate(texts) if str(at) not in holes]
    else:
        count = head.subscripts if isinstance(head, Var) else 0
        name = f"{_name(head)}_{{{','.join(texts[:count])}}}" if count else _name(head)
        rest = texts[count:]
    return f"{name}({', '.join(rest)})" if rest else name


def _outcome(outcome: Any, trial: Trial) -> str:
    listed = trial.listed if isinstance(trial, _Recording) else []
    place = (listed if outcome in listed else list(dict(trial.outcomes()))).index(outcome)
    return rf"\omega_{{{place + 1}}}"


def _name(head: Any) -> str:
    if not isinstance(head, Var):
        return str(head)
    if head in (DIMENSION, COORDINATE):
        return r"\text{the dimension}" if head == DIMENSION else r"\text{the coordinate}"
    if head.name.startswith(UNSTATED):
        return r"\text{the unstated range}"
    return spell(plain_name(head))
