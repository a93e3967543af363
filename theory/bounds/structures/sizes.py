"""The sizes of a structure: how they are typed, and what a closed form comes to at given sizes."""

import math
import operator
import re
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import reduce
from typing import Any, TypeAlias

from theory.errors import InputError
from theory.logic.terms import core, language
from theory.logic.terms.core import App, Lambda, Number, Term, Var, as_term

Size: TypeAlias = int | Var
Values: TypeAlias = Mapping[Var, "Size | Fraction | tuple[Size, ...]"]
MOST_DIGITS = 30
_MOST_DIGITS_OF_A_COUNT = 1000
_WHOLE = re.compile(r"([-+]?[0-9]+(?:_[0-9]{3})*)(?:[eE]([0-9]{1,3}))?")
_SYMBOL = re.compile(r"([A-Za-z])_?([0-9]{1,3}|[-+]|plus|minus)?")
_SIGNS = {"+": "plus", "-": "minus"}


def read_symbol(text: str) -> Var | None:
    """A symbol such as n, m1 or n+, if the text is one."""
    if not (symbol := _SYMBOL.fullmatch(text)):
        return None
    letter, mark = symbol.groups()
    return Var(letter if mark is None else f"{letter}_{_SIGNS.get(mark, mark)}")


def read_size(text: str) -> Size:
    """A whole number such as 40000 or 1e6, or a symbol."""
    if (symbol := read_symbol(text)) is not None:
        return symbol
    if not (whole := _WHOLE.fullmatch(text)):
        raise InputError(
            f"the size {text!r:.60} is neither a whole number nor a symbol such as n or m1"
        )
    digits = whole[1]
    zeros = int(whole[2] or 0)
    if len(digits.replace("_", "")) + zeros > MOST_DIGITS:
        raise InputError(f"a size may have at most {MOST_DIGITS} digits")
    if int(digits) < 1:
        raise InputError(f"the size {text} is below 1")
    return int(digits + "0" * zeros)


def _within_reach(digits: float) -> None:
    if digits > _MOST_DIGITS_OF_A_COUNT:
        raise InputError(
            f"the number of examples would have more than {_MOST_DIGITS_OF_A_COUNT} digits"
        )


def _binomial(n: Fraction, k: Fraction) -> int:
    fewer = int(min(k, n - k))
    _within_reach(fewer * math.log10(n / fewer) if fewer > 0 else 0)
    _within_reach(math.log10(count := math.comb(int(n), int(k))) if fewer >= 0 else 0)
    return count if fewer >= 0 else 0


def _factorial(k: Fraction) -> int:
    _within_reach(math.lgamma(k + 1) / math.log(10))
    return math.factorial(int(k))


_EXACT: dict[object, Callable[..., Any]] = {
    core.ADD: operator.add,
    core.SUBTRACT: operator.sub,
    core.MULTIPLY: operator.mul,
    core.DIVIDE: Fraction,
    core.POWER: operator.pow,
    core.NEGATE: operator.neg,
    core.LE: operator.le,
    core.GE: operator.ge,
    language.natural: lambda x: x >= 1 and x == int(x),
    language.Min: min,
    language.Max: max,
    language.floor: math.floor,
    language.ceil: math.ceil,
    language.binomial: _binomial,
    language.factorial: _factorial,
}
_REPEATED = {language.SUM: core.ADD, language.SUP: language.Max, language.INF: language.Min}


def value_at(form: Term, values: Values) -> Any:
    """A closed form at these sizes: a number or a truth value if they fix it, or else a term."""
    if isinstance(form, Number):
        return form.value
    if isinstance(form, Var):
        return values.get(form, form)
    if not isinstance(form, App) or values.keys().isdisjoint(form.free):
        return form
    if isinstance(form.head, Var):
        return value_at(form.head, values)[int(value_at(form.arguments[0], values)) - 1]
    if form.operator in _REPEATED:
        indices, summand = form.arguments
        index = summand.variable if isinstance(summand, Lambda) else Var("index")
        body = summand(index)
        last = int(value_at(indices.operands[1], values))
        terms = [value_at(body, {**values, index: place}) for place in range(1, last + 1)]
        return reduce(lambda total, term: applied(_REPEATED[form.operator], total, term), terms)  # type: ignore[index]
    return applied(form.head, *(value_at(argument, values) for argument in form.arguments))


def applied(head: Term, *arguments: Any) -> Any:
    if any(isinstance(argument, Term) for argument in arguments):
        return head(*map(as_term, arguments))
    return _EXACT[head.operator](*arguments)
