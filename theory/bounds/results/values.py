"""Numbers that a user puts for the symbols of a result."""

import re
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import reduce
from numbers import Integral, Real

from theory.bounds.structures.sizes import applied
from theory.errors import InputError
from theory.logic.kernel.arithmetic import Effort, entails, rational
from theory.logic.proof.abbreviation import own_variable
from theory.logic.proof.formulas import atoms, factors
from theory.logic.proof.matching import head_of
from theory.logic.terms import core
from theory.logic.terms.core import App, Lambda, Number, Term, Var, substitute
from theory.logic.terms.language import TRUE, Max, Min, binomial, ceil, factorial, floor, sign, sqrt
from theory.printing.plain import plain
from theory.printing.printer import Printer

_NUMBER = re.compile(
    r"[-+]?(\d{1,30}(\.\d{0,30})?|\.\d{1,30})([eE][-+]?\d{1,2})?|[-+]?\d{1,30}/0*[1-9]\d{0,29}"
)
_ONES = (Number(1), sign(TRUE), sqrt(1), Number(1) ** 2)
_COUNTS = (floor, ceil, binomial, factorial, core.DIVIDE, core.POWER)
_FOLDED: dict[object, Callable[[Fraction, Fraction], Fraction]] = {
    core.ADD: Fraction.__add__,
    core.SUBTRACT: Fraction.__sub__,
    core.MULTIPLY: Fraction.__mul__,
    Min: min,
    Max: max,
}


def exact(name: str, value: object) -> Fraction:
    """The number as it was written: 0.05 is 1/20."""
    if isinstance(value, Fraction) or (isinstance(value, Integral) and not isinstance(value, bool)):
        return value if isinstance(value, Fraction) else Fraction(int(value))
    if isinstance(value, Real) and not isinstance(value, bool) and abs(float(value)) < float("inf"):
        return Fraction(repr(float(value)))
    if isinstance(value, str) and _NUMBER.fullmatch(value.strip()):
        return Fraction(value.strip())
    raise InputError(
        f"{name} must be a finite number, such as 1000, 0.05 or 1/20, not {value!r:.60}"
    )


def settled(conditions: Iterable[Term], values: Mapping[Var, Term]) -> list[Term]:
    """The conditions that the values meet outright. One that they break is an error."""
    met = []
    for condition in conditions:
        instance = substitute(condition, values)
        if instance == condition or atoms(instance):
            continue
        if not entails([], instance, Effort.NORMAL):
            printer = Printer()
            given = ", ".join(
                f"{v.name} = {plain(printer(values[v]))}" for v in values if v in condition.free
            )
            raise InputError(
                f"{given} is out of range: the result needs {plain(printer(condition))}"
            )
        met.append(condition)
    return met


def with_values(term: Term, values: Mapping[Var, Term]) -> Term:
    """Put the values in, with an author's arithmetic: 2·1000 is 2000, but 2/0.05 stays."""
    if values.keys().isdisjoint(term.free):
        return term
    if isinstance(term, Lambda):
        variable = own_variable(term)
        return Lambda(
            variable,
            with_values(term(variable), {v: x for v, x in values.items() if v != variable}),
        )
    if not isinstance(term, App):
        return substitute(term, values)
    parts = [with_values(operand, values) for operand in term.operands]
    numbers = [part.value for part in parts if isinstance(part, Number)]
    if len(numbers) == 2 and term.operator in _FOLDED:
        return Number(_FOLDED[term.operator](*numbers))
    if term.operator in _COUNTS and (count := _count(head_of(term)(*parts))) is not None:
        return Number(count)
    return head_of(term)(*parts)


def _count(term: Term) -> int | None:
    """The value of a closed form in whole numbers, such as ⌊101/2⌋, if it is a whole number too."""
    values = [rational(operand) for operand in term.operands]
    are_counts = all(
        value is not None and value.denominator == 1 and value >= 1 for value in values
    )
    if None in values or not (are_counts or term.operator in (floor, ceil)):
        return None
    if term.operator is core.POWER and term.operands[1] != Number(2):
        return None
    value = applied(head_of(term), *values)
    return int(value) if value == int(value) else None


def tidied(term: Term) -> Term:
    """Without factors of 1 and without brackets inside a product, which instances leave behind."""
    if isinstance(term, Lambda):
        variable = own_variable(term)
        return Lambda(variable, tidied(term(variable)))
    parts = [tidied(operand) for operand in term.operands]
    if term.operator is core.MULTIPLY and len(parts) == 2:
        kept = [factor for part in parts for factor in factors(part) if factor not in _ONES]
        return reduce(Term.__mul__, kept) if kept else Number(1)
    if term.operator is core.DIVIDE and parts[1:] == [Number(1)]:
        return parts[0]
    return head_of(term)(*parts)
