"""SymPy's assumptions, such as `positive=True` or `prime=False`, as formulas."""

from collections.abc import Callable, Mapping

import sympy

from theory.logic.terms.core import Term, Var
from theory.logic.terms.language import Abs, ForAll, Range, Sum, floor, indicator, integer

_k = Var("k§p")


def _divisors(n: Term) -> Term:
    """How many there are, which is none unless n is a positive integer."""
    return Sum(_k, Range(1, floor(n)), indicator((_k * floor(n / _k)).eq(n)))


def _irrational(x: Term) -> Term:
    multiple = (floor(Abs(_k)) + 1) * x
    return ForAll(_k, floor(multiple) < multiple)


# Each is stated only if it does not follow, for SymPy, from those that were stated before it.
_FORMULAS: Mapping[tuple[str, bool], Callable[[Term], Term]] = {
    ("integer", True): integer,
    ("zero", True): lambda x: x.eq(0),
    ("positive", True): lambda x: x > 0,
    ("negative", True): lambda x: x < 0,
    ("negative", False): lambda x: x >= 0,
    ("positive", False): lambda x: x <= 0,
    ("even", True): lambda x: integer(x / 2),
    ("odd", True): lambda x: integer((x - 1) / 2),
    ("rational", False): _irrational,
    ("integer", False): lambda x: floor(x) < x,
    ("even", False): lambda x: floor(x / 2) < x / 2,
    ("odd", False): lambda x: floor((x - 1) / 2) < (x - 1) / 2,
    ("zero", False): lambda x: x.ne(0),
    ("prime", True): lambda x: (x >= 2) & _divisors(x).eq(2),
    ("composite", True): lambda x: (x >= 4) & (_divisors(x) > 2),
    ("prime", False): lambda x: _divisors(x).ne(2),
    ("composite", False): lambda x: _divisors(x) <= 2,
}
# A symbol that is declared to be one of these, and is not known to be real, may well not be.
_WIDER_THAN_REAL = (
    "imaginary",
    "infinite",
    "complex",
    "extended_real",
    "hermitian",
    "antihermitian",
)


def kind_unless_real(assumptions: Mapping[str, bool | None]) -> str | None:
    """A word for what a value with these assumptions is, if it cannot be taken as a real number."""
    if assumptions.get("real"):
        return None
    if assumptions.get("commutative") is False:
        return "noncommutative"
    if assumptions.get("noninteger") and not assumptions.get("infinite"):
        return None  # SymPy infers only that it is real or infinite.
    for kind in _WIDER_THAN_REAL:
        if assumptions.get(kind):
            return kind.replace("_", "-")
    try:
        _completed(assumptions)
    except ValueError:  # SymPy's own error for assumptions that contradict each other.
        return "non-real"
    return None


def _completed(assumptions: Mapping[str, bool | None]) -> Mapping[str, bool | None]:
    """All that SymPy infers of a real number with these assumptions."""
    if assumptions.get("real") is False:
        raise ValueError("it is not real")
    return dict(sympy.Symbol("x", **{**assumptions, "real": True}).assumptions0)


def properties(assumptions: Mapping[str, bool | None], value: Term) -> list[Term]:
    """What the assumptions say of the value, if it is a real number."""
    if kind_unless_real(assumptions):
        return []
    wanted = _completed(assumptions)
    stated: dict[str, bool | None] = {}
    formulas = []
    for (name, truth), formula in _FORMULAS.items():
        if wanted.get(name) is truth and _completed(stated).get(name) is not truth:
            stated[name] = truth
            formulas.append(formula(value))
    return formulas
