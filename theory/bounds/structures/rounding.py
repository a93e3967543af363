"""A numeric solution as a round number. SymPy finds it, and interval arithmetic confirms it."""

from fractions import Fraction

import sympy

from theory.bounds.paper.setting import delta
from theory.bounds.paper.thm2 import epsilon
from theory.errors import InputError, ProofError
from theory.logic.bridge.to_sympy import to_sympy
from theory.logic.kernel import rules
from theory.logic.terms.core import Number, Term


def rounded_up(solution: Term) -> Term | None:
    """A round number that is enough, if the solution is numeric: a whole size, or 4 digits."""
    unknown, least = solution.operands
    if least.free or isinstance(least, Number):
        return None
    value = to_sympy(least).evalf(60)
    if unknown == delta and value >= 1:
        raise InputError(
            "at these values no delta below 1 is enough: raise epsilon or the sample size"
        )
    if not 1e-300 < value < 1e50:
        return None
    places = 3 - int(sympy.floor(sympy.log(value, 10))) if unknown in (epsilon, delta) else 0
    digits = int(sympy.ceiling(value * sympy.Integer(10) ** places))
    number: Term = Number(digits / Fraction(10) ** places)
    if places > 8:
        number = Number(Fraction(digits, 1000)) * Number(10) ** (3 - places)
    try:
        rules.intervals(least <= number)
    except ProofError:
        return None
    return unknown >= number
