"""From a term to SymPy."""

import operator
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import sympy

from theory.logic.bridge.nodes import Call, Holds, node_class
from theory.logic.kernel.arithmetic import is_arithmetic
from theory.logic.proof.abbreviation import own_variable
from theory.logic.proof.matching import head_of, plain_name
from theory.logic.terms import core, language
from theory.logic.terms.core import Const, Lambda, Number, Term, Var, contract
from theory.logic.terms.sorts import BOOL, REAL

RELATIONS: dict[Const, Any] = {
    core.EQ: sympy.Eq, core.LE: sympy.Le, core.LT: sympy.Lt, core.GE: sympy.Ge, core.GT: sympy.Gt,
}  # fmt: skip
FUNCTIONS: dict[Const, Any] = {
    core.ADD: sympy.Add, core.MULTIPLY: sympy.Mul, core.POWER: sympy.Pow,
    core.AND: sympy.And, core.OR: sympy.Or, core.NOT: sympy.Not, core.IMPLIES: sympy.Implies,
    language.exp: sympy.exp, language.ln: sympy.log, language.floor: sympy.floor,
    language.ceil: sympy.ceiling, language.factorial: sympy.factorial,
    language.binomial: sympy.binomial,
    language.sinh: sympy.sinh, language.cosh: sympy.cosh,
    language.tanh: sympy.tanh, language.signum: sympy.sign,
    language.Abs: sympy.Abs, language.Min: sympy.Min, language.Max: sympy.Max,
}  # fmt: skip
_SPELLED_OUT: dict[Const, Callable[..., Any]] = {
    core.SUBTRACT: operator.sub,
    core.DIVIDE: operator.truediv,
    core.NEGATE: operator.neg,
    language.sqrt: sympy.sqrt,
    language.PI: lambda: sympy.pi,
    language.TRUE: lambda: sympy.true,
    language.FALSE: lambda: sympy.false,
}
_KEPT = (language.indicator, language.sign, language.integer, language.natural, language.Range)
_LEFT_AS_WRITTEN = (core.AND, core.OR, core.NOT, core.IMPLIES, language.Abs)


def symbol(variable: Var) -> Any:
    """The SymPy object that a variable becomes: a Symbol, an IndexedBase or a Function."""
    name = plain_name(variable)
    if variable.subscripts:
        return sympy.IndexedBase(name)
    return sympy.Function(name) if _gives_numbers(variable) else sympy.Symbol(name)


def _gives_numbers(variable: Var) -> bool:
    sort = variable.sort
    while sort.is_function:
        sort = sort.parts[1]
    return variable.sort.is_function and sort == REAL


class _Names(NamedTuple):
    chosen: Mapping[Var, Any]
    bound: frozenset[Var] = frozenset()

    def binding(self, variable: Var) -> "_Names":
        return self._replace(bound=self.bound | {variable})


def to_sympy(term: Term, symbols: Mapping[Var, Any] | None = None) -> Any:
    """The same value in SymPy, which may simplify it. Even a trivial relation stays one.

    A free variable that is among `symbols` becomes the symbol that is given there.
    """
    return _convert(term, _Names(symbols or {}))


def _convert(term: Term, names: _Names, contracting: bool = True) -> Any:
    term = contract(term) if contracting else term
    if isinstance(term, Number):
        return sympy.Rational(term.value.numerator, term.value.denominator)
    if isinstance(term, Lambda):
        variable = own_variable(term)
        body = _convert(term(variable), names.binding(variable))
        return sympy.Lambda(sympy.Symbol(variable.name), body)
    head, constant = head_of(term), term.operator
    if constant is not None:
        return _constant(constant, term, names)
    arguments = [_convert(argument, names) for argument in term.operands]
    return _variable(head, term, arguments, names) if isinstance(head, Var) else NotImplemented


def _variable(head: Var, term: Term, arguments: list[Any], names: _Names) -> Any:
    if head in names.chosen and head not in names.bound:
        return names.chosen[head]
    function = sympy.Symbol(plain_name(head))
    if (
        head not in names.bound
        and not head.subscripts
        and _gives_numbers(head)
        and term.sort == REAL
    ):
        return symbol(head)(*arguments)
    if head.subscripts and len(arguments) >= head.subscripts:
        function = symbol(head)[tuple(arguments[: head.subscripts])]
        arguments = arguments[head.subscripts :]
        if not arguments and term.sort == BOOL:
            return Holds(function)
    return (Holds if term.sort == BOOL else Call)(function, *arguments) if arguments else function


def _constant(constant: Const, term: Term, names: _Names) -> Any:
    operands = term.operands
    if (
        constant in (language.SUM, language.SUP, language.EXPECTATION, language.PROBABILITY)
        and len(operands) == 2
    ):
        domain, function = operands
        if not isinstance(function, Lambda):
            variable = own_variable(function)
            function = Lambda(variable, function(variable))
        body = _convert(function, names, contracting=False)
        if constant is language.SUM and contract(domain).operator is language.Range:
            limits = [_convert(limit, names) for limit in contract(domain).operands]
            return sympy.Sum(body.expr, (body.variables[0], *limits))
        return node_class(constant, False)(_convert(domain, names), body)
    arguments = [_convert(argument, names) for argument in operands]
    if not term.sort.is_function:
        if constant in RELATIONS:
            return RELATIONS[constant](*arguments, evaluate=False)
        if constant in FUNCTIONS:
            return FUNCTIONS[constant](*arguments, evaluate=constant not in _LEFT_AS_WRITTEN)
        if constant in _SPELLED_OUT:
            return _SPELLED_OUT[constant](*arguments)
        if constant is language.If and term.sort == REAL:
            return sympy.Piecewise(
                (arguments[1], arguments[0]), (arguments[2], True), evaluate=False
            )
        if constant.definition is not None and is_arithmetic(constant) and constant not in _KEPT:
            return _convert(constant.definition(*operands), names)
    return node_class(constant, term.sort == BOOL)(*arguments)
