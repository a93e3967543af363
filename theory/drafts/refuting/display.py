"""A counterexample as a reader can check it by hand."""

import math
import re
from fractions import Fraction
from functools import reduce
from typing import Any

from flint import arb, fmpq

from theory.drafts.reading.shapes import COORDINATE, DIMENSION, template_of
from theory.drafts.refuting.hunt import Hunt
from theory.drafts.refuting.worlds import Trial
from theory.logic.proof.matching import plain_name
from theory.logic.terms.core import NOT, Var
from theory.logic.terms.unstated import UNSTATED
from theory.printing.names import spell


def number(value: Any, digits: int = 7) -> str:
    """Exact where that is short, and otherwise marked as rounded."""
    if isinstance(value, fmpq) and value.height_bits() < 130:
        exact = Fraction(int(value.p), int(value.q))
        places = next((p for p in range(40) if 10**p % exact.denominator == 0), None)
        if places is None or (places > 0 and exact.denominator in (2, 4)):
            return str(exact)
        whole = str(abs(exact.numerator) * 10**places // exact.denominator).rjust(places + 1, "0")
        return "-" * (exact < 0) + (f"{whole[:-places]}.{whole[-places:]}" if places else whole)
    if isinstance(value, fmpq) and 1 in (abs(value.p), value.q):
        power = round(value.height_bits() * math.log10(2) - 0.15) * (1 if value.q == 1 else -1)
        if abs(value) == fmpq(10) ** power:
            return f"{'-' * (value < 0)}1e{power}"
    if isinstance(value, fmpq | arb):
        return f"≈{arb(value).mid().str(digits, radius=False)}"
    return str(value).lower() if isinstance(value, bool) else str(value)


def shown(hunt: Hunt, trial: Trial) -> dict[str, Any]:
    """`values` by the LaTeX of their names, and the two sides."""
    seen: dict[tuple[Any, tuple[Any, ...]], Any] = {}
    lookup = trial.value

    def recording(head: Any, arguments: tuple[Any, ...]) -> Any:
        value = lookup(head, arguments)
        if head not in trial.values and isinstance(value, fmpq | arb | bool):
            seen[head, arguments] = value
        return value

    trial.value = recording  # type: ignore[method-assign]
    hunt.is_counterexample(trial)
    sides = hunt.claim.operands[0].operands if hunt.claim.operator is NOT else hunt.claim.operands
    left, right = (hunt.evaluate(trial, side) for side in sides)
    del trial.value

    outcomes = dict(trial.outcomes()) if any(cell.owner == "mass" for cell in trial.read) else {}
    names = {outcome: rf"\omega_{{{at}}}" for at, outcome in enumerate(outcomes, 1)}
    values = {}
    for (head, arguments), value in sorted(
        seen.items(), key=lambda entry: (bool(entry[0][1]), str(entry[0][0]))
    ):
        texts = [
            names[argument] if isinstance(argument, tuple) else number(argument)
            for argument in arguments
        ]
        if isinstance(head, Var) and (template := template_of(head)) is not None:
            holes = re.findall(r"#\{(\d+)\}", template)
            rest = [text for at, text in enumerate(texts) if str(at) not in holes]
            name = reduce(
                lambda text, at: text.replace(f"#{{{at}}}", texts[int(at)]), holes, template
            )
            values[name + f"({', '.join(rest)})" * bool(rest)] = number(value)
            continue
        count = head.subscripts if isinstance(head, Var) else 0
        name = _name(head) + (f"_{{{','.join(texts[:count])}}}" if count else "")
        values[name + (f"({', '.join(texts[count:])})" if texts[count:] else "")] = number(value)
    for collection in dict.fromkeys(
        cell.arguments[0] for cell in trial.read if cell.owner == "size" and cell.arguments
    ):
        values[_name(collection)] = "{" + ", ".join(map(number, trial.members(collection))) + "}"
    values |= {
        rf"\mathbb{{P}}({names[outcome]})": number(mass) for outcome, mass in outcomes.items()
    }
    digits = next((d for d in range(7, 60) if number(arb(left), d) != number(arb(right), d)), 7)
    return {"values": values, "left": number(left, digits), "right": number(right, digits)}


def _name(head: Any) -> str:
    if not isinstance(head, Var):
        return str(head)
    if head in (DIMENSION, COORDINATE):
        return r"\text{the dimension}" if head == DIMENSION else r"\text{the coordinate}"
    return (
        r"\text{the unstated range}" if head.name.startswith(UNSTATED) else spell(plain_name(head))
    )
