"""The bounds that `theory.derive` has for one class, against the size of the sample."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass
from fractions import Fraction
from typing import Any, NamedTuple

import theory
from numeric.evaluation.api import evaluate
from theory.bounds.derived.recipe import CLASSES, chosen
from theory.bounds.results.naming import by_symbol
from theory.bounds.results.result import Result
from theory.bounds.results.values import exact
from theory.bounds.structures.structure import Structure
from theory.errors import InputError
from theory.logic.terms.core import Var

_FACTORS = [Fraction(10) ** power * digit for power in range(-2, 2) for digit in (1, 2, 5)]
_FACTORS.append(Fraction(100))
_USUAL_SIZE = 10_000
_USUAL_DELTA = Fraction(1, 20)


class Size(NamedTuple):
    n: int
    examples: int
    chi: Fraction


@dataclass(frozen=True, kw_only=True)
class Curves:
    """Upper limits on the risk. Each holds with probability at least 1 − δ."""

    axis: str
    """What `n` counts."""
    n: list[int]
    examples: list[int]
    chi: list[Fraction]
    bounds: dict[str, list[float | None]]
    """For each inequality, its bound at each size; None where a hypothesis fails."""
    needs: dict[str, list[str]]
    """For each inequality that is left out, its symbols that have no value."""
    values: dict[str, float]

    def as_dict(self) -> dict[str, object]:
        """The keys that `fracbound derive --compare --json` prints."""
        return asdict(self) | {"chi": list(map(str, self.chi))}


def curves(class_: str, structure: str | None, given: Mapping[str, object], **parts: Any) -> Curves:
    """`given` has numbers for symbols, and `parts` the other arguments of `theory.derive`."""
    kind = CLASSES[chosen("class", class_, list(CLASSES))]
    values = {name: exact(name, value) for name, value in by_symbol(given, "set").items()}
    axis, sizes = _sizes(structure, values)
    results = {
        inequality: theory.derive(class_, inequality=inequality, **parts)
        for inequality in kind.bounds
    }
    known = {"r_hat", *(name for result in results.values() for name in result.symbols)}
    known -= {"N", "chi"}
    if unknown := sorted(values.keys() - known):
        raise InputError(
            f"cannot set {', '.join(unknown)}: these bounds take {', '.join(sorted(known))}"
        )
    if "r_hat" not in values and parts["range"] not in (None, "0,1"):
        raise InputError("with a range, --compare needs the mean loss, as in --set r_hat=0.5")
    values = {"delta": _USUAL_DELTA, "r_hat": Fraction(0)} | values
    missing = {
        name: sorted(result.symbols.keys() - {"N", "chi", *values})
        for name, result in results.items()
    }
    if all(missing.values()):
        example = " ".join(f"--set {name}=..." for name in min(missing.values(), key=len))
        raise InputError(f"--compare needs a value for each symbol: {example}")
    return Curves(
        axis=axis,
        n=[size.n for size in sizes],
        examples=[size.examples for size in sizes],
        chi=[size.chi for size in sizes],
        bounds={
            name: _curve(results[name], sizes, values) for name in results if not missing[name]
        },
        needs={name: symbols for name, symbols in missing.items() if symbols},
        values={name: float(value) for name, value in values.items()},
    )


def _curve(result: Result, sizes: list[Size], values: dict[str, Fraction]) -> list[float | None]:
    curve: list[float | None] = []
    faults = []
    for size in sizes:
        known = values | {"N": size.examples, "chi": size.chi}
        try:
            result.require({name: known[name] for name in ("r_hat", *result.symbols)})
            bound = evaluate(result, **{name: known[name] for name in result.symbols})
        except InputError as error:
            faults.append(error)
            curve.append(None)
        else:
            # A two-sided bound may be one on |r − r̂|.
            curve.append(bound if "r_hat" in result.symbols else float(values["r_hat"]) + bound)
    if len(faults) == len(sizes):
        raise faults[-1]
    return curve


def _sizes(source: str | None, values: dict[str, Fraction]) -> tuple[str, list[Size]]:
    """What grows, and the samples. The values that say how large they are leave `values`."""
    if source is None:
        if "chi" not in values:
            raise InputError(
                "--compare needs sizes, as in --structure windows:1000,10 or --set chi=10"
            )
        chi = values.pop("chi")
        counts = _scaled(values.pop("N", _USUAL_SIZE))
        if sizes := [Size(count, count, chi) for count in counts if count >= chi]:
            return "examples", sizes
        raise InputError(f"chi = {chi} is out of range: it is at most N")
    structure = theory.structure(source)
    symbols = structure.sizes or structure.kind.symbols
    if not structure.listed and all(map(_is_one_number, symbols)):
        return _growing(structure, symbols, values)
    if structure.symbolic:
        raise InputError(f"--compare needs numbers for the sizes, as in {structure.kind.usage}")
    copies = [int(factor) for factor in _FACTORS if factor >= 1]
    return "independent copies", [Size(c, c * structure.examples, structure.chi) for c in copies]


def _is_one_number(size: Any) -> bool:
    return isinstance(size, int) or (isinstance(size, Var) and not size.subscripts)


def _growing(
    structure: Structure, symbols: tuple[Any, ...], values: dict[str, Fraction]
) -> tuple[str, list[Size]]:
    """The first size grows. Both classes of a ranking do, and n is their sum."""
    count = 2 if structure.name == "bipartite" else 1
    numbers = []
    for at, size in enumerate(symbols):
        if isinstance(size, Var) and size.name not in values and at >= count:
            raise InputError(f"--compare needs the size {size.name}, as in --set {size.name}=10")
        numbers.append(values.get(size.name, _USUAL_SIZE) if isinstance(size, Var) else size)
    for size in symbols:
        if isinstance(size, Var):
            values.pop(size.name, None)
    _sized(structure, numbers)  # The sizes that were given must fit together.
    name = "n" if count == 2 else structure.kind.symbols[0].name
    return name, list(dict.fromkeys(_resized(structure, numbers, count)))


def _resized(structure: Structure, numbers: list[Any], count: int) -> Iterator[Size]:
    for factor in _FACTORS:
        grown = [round(factor * number) for number in numbers[:count]]
        with suppress(InputError):  # Such as a series that is shorter than its window.
            other = _sized(structure, [*grown, *numbers[count:]])
            yield Size(sum(grown), other.examples, other.chi)


def _sized(structure: Structure, numbers: list[Any]) -> Structure:
    return theory.structure(f"{structure.name}:{','.join(map(str, numbers))}")


def _scaled(size: Fraction | int) -> list[int]:
    return sorted({round(factor * size) for factor in _FACTORS} - {0})
