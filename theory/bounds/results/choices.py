"""Reads what a user asks `derive` for."""

from collections.abc import Iterable

from theory.bounds.derived.recipe import CLASSES, INEQUALITIES, UNIT_RANGE, Recipe, chosen
from theory.bounds.results.values import exact
from theory.bounds.structures.letters import marked
from theory.bounds.structures.sizes import read_symbol
from theory.errors import InputError
from theory.logic.kernel.arithmetic import Effort, entails
from theory.logic.terms.core import Number, Term


def recipe(
    class_: object, inequality: object, range: object, two_sided: bool, margin: bool
) -> Recipe:
    for name, flag in (("two_sided", two_sided), ("margin", margin)):
        if not isinstance(flag, bool):
            raise InputError(f"{name} must be True or False, not {flag!r:.60}")
    return Recipe(
        class_=chosen("class", class_, list(CLASSES)),
        inequality=chosen("inequality", inequality, INEQUALITIES),
        range=UNIT_RANGE if range is None else _range(range),
        two_sided=two_sided,
        margin=margin,
    )


def _range(given: object) -> tuple[Term, Term]:
    ends = given.strip().strip("[]").split(",") if isinstance(given, str) else given
    if not isinstance(ends, Iterable) or len(ends := list(ends)) != 2:
        raise InputError(f"a range is its two ends, such as 0,5 or -c,c or a,b, not {given!r:.60}")
    low, high = map(_end, ends)
    if entails([], high <= low, Effort.NORMAL):
        raise InputError(f"the range {given!r:.60} must have its lower end first, and a length")
    return low, high


def _end(given: object) -> Term:
    if not isinstance(given, str):
        return Number(exact("an end of the range", given))
    text = given.strip().replace("−", "-")
    if (symbol := read_symbol(text.removeprefix("-"))) is not None:
        return -marked(symbol) if text.startswith("-") else marked(symbol)
    return Number(exact("an end of the range that is no letter", text))
