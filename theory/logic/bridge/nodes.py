"""SymPy classes for what SymPy lacks: sums over sets, sup, E, P, and notions built on them."""

from __future__ import annotations

from functools import cache
from typing import Any, ClassVar

import sympy
from sympy.logic.boolalg import Boolean

from theory.logic.terms.core import Const
from theory.logic.terms.language import EXPECTATION, PROBABILITY, SUM, SUP


class Node(sympy.Basic):  # type: ignore[misc]
    """A constant of the kernel, applied to arguments. A bound variable is a `sympy.Lambda`."""

    constant: ClassVar[Const]

    def __new__(cls, *arguments: Any) -> Any:
        return sympy.Basic.__new__(cls, *arguments)

    def _latex(self, printer: Any) -> str:
        arguments = ", ".join(printer.doprint(argument) for argument in self.args)
        return rf"\operatorname{{{type(self).__name__}}}\left({arguments}\right)"


class Value(Node, sympy.Expr):  # type: ignore[misc]
    is_commutative = True
    is_number = False


class Formula(Value, Boolean):  # type: ignore[misc]
    """A truth value. It is an expression too, because SymPy's functions take nothing else."""


class Call(Value):
    """A function that SymPy cannot name, such as a bound one, applied to arguments."""

    def __new__(cls, function: Any, *arguments: Any) -> Any:
        if isinstance(function, sympy.Lambda) and len(function.variables) == len(arguments):
            return function(*arguments)
        if isinstance(function, sympy.Set):
            return function.contains(*arguments)
        return super().__new__(cls, function, *arguments)

    def _sympystr(self, printer: Any) -> str:
        function, *arguments = map(printer.doprint, self.args)
        return f"{function}({', '.join(arguments)})"


class Holds(Call, Formula):
    """A set applied to an element, or any other application that gives a truth value."""


class SetSum(Value):
    """SetSum(A, Lambda(i, t)) is the sum of t over i in A. `doit` adds up a FiniteSet."""

    constant = SUM

    def doit(self, **hints: Any) -> Any:
        domain, term = self.args
        if isinstance(domain, sympy.FiniteSet) or domain is sympy.EmptySet:
            return sympy.Add(*(term(member).doit(**hints) for member in domain))
        return self


class Supremum(Value):
    """Supremum(A, Lambda(x, t))."""

    constant = SUP


class Expectation(Value):
    """Expectation(law, Lambda(x, t))."""

    constant = EXPECTATION


class Probability(Value):
    """Probability(law, Lambda(x, event))."""

    constant = PROBABILITY


@cache
def node_class(constant: Const, gives_truth: bool) -> type[Node]:
    for known in (SetSum, Supremum, Expectation, Probability):
        if known.constant is constant:
            return known
    name = "".join(word.capitalize() for word in constant.name.split("_"))
    name += (
        "Of" if hasattr(sympy, name) else ""
    )  # SymPy's printers would take it for their own class of that name.
    return type(
        name, (Formula if gives_truth else Value,), {"constant": constant, "__module__": __name__}
    )
