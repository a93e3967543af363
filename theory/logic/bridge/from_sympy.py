"""From SymPy to a term."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import reduce
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from theory.errors import InputError, ProofError
from theory.logic.bridge.nodes import Call, Node
from theory.logic.bridge.to_sympy import FUNCTIONS, RELATIONS
from theory.logic.terms import language
from theory.logic.terms.core import ADD, NEGATE, Lambda, Number, Term, Var
from theory.logic.terms.sorts import REAL, Sort, function

_CONSTANTS = {sympy_class: constant for constant, sympy_class in (FUNCTIONS | RELATIONS).items()}
_MOST_DIGITS = 400
_NAMED = {
    sympy.pi: language.PI,
    sympy.E: language.exp(1),
    sympy.true: language.TRUE,
    sympy.false: language.FALSE,
}


def from_sympy(expression: Any, variables: Iterable[Var] = ()) -> Term:
    """The term that means the same. A symbol is real unless one of `variables` bears its name."""
    try:
        return _Reader(tuple(variables)).read(expression)
    except ProofError as error:
        raise InputError(f"cannot read {expression}: {error}") from None


def _decimal(number: Any) -> Fraction:
    """The shortest decimal that gives this Float, which is what its author typed.

    SymPy prints fewer digits than it holds: 1.0000000000000002 is shown as 1.
    """
    _, options = number.__getnewargs_ex__()  # The one public place that tells its precision.
    decimal = Decimal(str(sympy.Float(number, _MOST_DIGITS)))
    for digits in range(1, _MOST_DIGITS):
        text = format(decimal, f".{digits - 1}e")
        if sympy.Float(text, **options) == number:
            return Fraction(text)
    raise InputError(f"cannot read a Float of more than {_MOST_DIGITS} digits; use a Rational")


class _Reader:
    def __init__(self, variables: Sequence[Var]) -> None:
        self.variables = variables

    def variable(self, name: str, arguments: Sequence[Term] = (), subscripts: int = 0) -> Var:
        named = [variable for variable in self.variables if variable.name == name]
        fitting = [variable for variable in named if variable.subscripts == subscripts] or named
        return (
            fitting[0]
            if fitting
            else Var(name, function(*(a.sort for a in arguments), REAL), subscripts)
        )

    def read(self, node: Any, sort: Sort | None = None) -> Term:
        if isinstance(node, sympy.Rational):
            return Number(Fraction(int(node.p), int(node.q)))
        if isinstance(node, sympy.Float):
            return Number(_decimal(node))
        if node in _NAMED:
            return _NAMED[node]
        if isinstance(node, sympy.Symbol):
            return self.variable(node.name)
        if isinstance(node, sympy.Indexed):
            indices = [self.read(index) for index in node.indices]
            return self.variable(node.base.name, indices, len(indices))(*indices)
        if isinstance(node, sympy.Lambda) and len(node.variables) == 1:
            return self.binding(node.variables[0], node.expr, sort)
        return self.compound(node)

    def compound(self, node: Any) -> Term:
        if isinstance(node, sympy.Sum | sympy.Product):
            *inner, (index, low, high) = node.limits
            if any(limit.is_integer is False for limit in (low, high)):
                raise InputError(f"cannot read {node}: its limits must be integers")
            body = node.func(node.function, *inner) if inner else node.function
            operator = language.SUM if isinstance(node, sympy.Sum) else language.PRODUCT
            return operator(
                language.Range(self.read(low), self.read(high)), self.binding(index, body, None)
            )
        if isinstance(node, sympy.Piecewise) and node.args[-1].cond is sympy.true:
            result = self.read(node.args[-1].expr)
            for value, condition in reversed(node.args[:-1]):
                result = language.If(self.read(condition), self.read(value), result)
            return result
        if isinstance(node, Call):
            return self.applied(self.read(node.args[0]), node.args[1:])
        if isinstance(node, Node):
            return self.applied(node.constant, node.args)
        if isinstance(node, AppliedUndef):
            arguments = [self.read(argument) for argument in node.args]
            return self.variable(node.func.__name__, arguments)(*arguments)
        return self.arithmetic(node)

    def applied(self, head: Term, nodes: Sequence[Any]) -> Term:
        arguments: list[Term] = []
        for node in nodes:
            remaining = head(*arguments).sort
            arguments.append(self.read(node, remaining.parts[0] if remaining.is_function else None))
        return head(*arguments)

    def binding(self, symbol: Any, body: Any, sort: Sort | None) -> Term:
        variable = self.variable(symbol.name)
        if sort is not None and sort.is_function and variable not in self.variables:
            variable = Var(symbol.name, sort.parts[0])
        return Lambda(variable, _Reader((variable, *self.variables)).read(body))

    def arithmetic(self, node: Any) -> Term:
        if isinstance(node, sympy.Mul | sympy.Pow):
            # Factor by factor, since SymPy's `fraction` would cancel an x/x that a user wrote.
            factors = sympy.Mul.make_args(node)
            below = [f for f in factors if f.is_Pow and f.exp.is_Rational and f.exp < 0]
            if below:
                above = [self.read(factor) for factor in factors if factor not in below] or [
                    Number(1)
                ]
                divisors = [
                    self.read(f.base if f.exp == -1 else sympy.Pow(f.base, -f.exp, evaluate=False))
                    for f in below
                ]
                return reduce(Term.__mul__, above) / reduce(Term.__mul__, divisors)
            if node.is_Mul and factors[0] == -1:
                return -reduce(Term.__mul__, map(self.read, factors[1:]))
        if isinstance(node, sympy.Pow) and node.exp.is_Rational and node.exp.q == 2:
            root = language.sqrt(self.read(node.base))
            return root if node.exp.p == 1 else root ** int(node.exp.p)
        if isinstance(node, sympy.Ne):
            return self.read(node.lhs).ne(self.read(node.rhs))
        if type(node) not in _CONSTANTS:
            raise InputError(
                f"cannot read {node}: fracbound has no counterpart of {type(node).__name__}"
            )
        constant, operands = _CONSTANTS[type(node)], [self.read(argument) for argument in node.args]
        if constant is ADD:
            return reduce(
                lambda a, b: a - b.operands[0] if b.operator is NEGATE else a + b, operands
            )
        return constant(*operands) if len(operands) == 1 else reduce(constant, operands)
