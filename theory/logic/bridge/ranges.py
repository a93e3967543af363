"""SymPy symbols that remember the range that a result gives them, such as M > 0."""

from collections.abc import Iterable
from typing import Any

import sympy

from theory.logic.proof.formulas import conjuncts, oriented
from theory.logic.proof.matching import plain_name
from theory.logic.terms.core import Lambda, Term, Var
from theory.logic.terms.language import natural
from theory.logic.terms.sorts import REAL

_x = Var("x")
# The strongest of each kind comes first.
_LOWER = {
    "natural": natural(_x),
    "above_one": _x > 1,
    "from_one": _x >= 1,
    "above_zero": _x > 0,
    "from_zero": _x >= 0,
}
_UPPER = {"below_one": _x < 1, "up_to_one": _x <= 1}


class Ranged(sympy.Symbol):  # type: ignore[misc]
    """Its range is kept in assumptions that SymPy does not know, so √(χ/N) is not taken apart."""

    def _eval_subs(self, old: Any, new: Any) -> Any:
        """`subs` takes a plain symbol, or a name, for this one."""
        return new if old == sympy.Symbol(self.name) else super()._eval_subs(old, new)

    @classmethod
    def class_key(cls) -> Any:
        """It is printed where a plain symbol would be."""
        return sympy.Symbol.class_key()

    def conditions(self) -> list[Term]:
        ends = _LOWER | _UPPER
        return [Lambda(_x, ends[end])(Var(self.name)) for end in ends if end in self.assumptions0]


def ranged_symbols(formulas: Iterable[Term]) -> dict[Var, Ranged]:
    """A symbol for each number that these formulas compare with 0 or 1, or call natural."""
    known = {oriented(part) for formula in formulas for part in conjuncts(formula)}
    found = {}
    for variable in {v for formula in known for v in formula.free if v.sort is REAL}:
        ends = []
        for table in (_LOWER, _UPPER):
            met = [end for end in table if oriented(Lambda(_x, table[end])(variable)) in known]
            ends += met[:1]
        if ends:
            found[variable] = Ranged(plain_name(variable), **dict.fromkeys(ends, True))
    return found
