"""The value of a term in a finite world. Both interval proofs and counterexamples rest on it."""

import operator
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, reduce
from typing import Any, TypeAlias

from flint import arb, fmpq

from theory.logic.kernel import enclosures as real
from theory.logic.kernel.enclosures import Real, Undecided, Undefined, checked
from theory.logic.terms import core
from theory.logic.terms import language as L
from theory.logic.terms.core import App, Const, Number, Term, Var
from theory.logic.terms.sorts import BOOL, OUTCOME, REAL


class World:
    """Gives the free variables their values. This one knows only those in `values`."""

    def __init__(self, values: dict[Var, Any] | None = None, terms: int = 100_000) -> None:
        self.values = values or {}
        self.terms_left = terms  # A limit on the work in sums.

    def value(self, head: Any, arguments: tuple[Any, ...]) -> Any:
        """The value of a free variable, or of a member of a class, at these arguments."""
        if arguments or head not in self.values:
            raise Undecided
        return self.values[head]

    def members(self, collection: Var, arguments: tuple[Any, ...] = ()) -> Sequence[Any]:
        """Those of a set, which may be one of a family."""
        raise Undecided

    def outcomes(self) -> Sequence[tuple[Any, Real]]:
        """Each outcome of the probability space, with its mass."""
        raise Undecided


Program: TypeAlias = Callable[[World], Any]
_Slots: TypeAlias = dict[Var, list[Any]]  # Where each bound variable's present value is kept.

_STRICT: dict[Const, Callable[..., Any]] = {
    core.ADD: operator.add, core.SUBTRACT: operator.sub,
    core.MULTIPLY: operator.mul, core.NEGATE: operator.neg,
    core.DIVIDE: real.divide, core.POWER: real.power, L.sqrt: lambda a: real.power(a, fmpq(1, 2)),
    L.exp: real.exp, L.ln: real.ln, L.floor: real.floor,
    L.Abs: abs, L.Max: real.maximum, L.Min: real.minimum,
    L.PI: arb.pi, L.TRUE: lambda: True, L.FALSE: lambda: False, core.NOT: operator.not_,
    core.LE: lambda a, b: real.at_least_zero(b - a),
    core.GE: lambda a, b: real.at_least_zero(a - b),
    core.LT: lambda a, b: not real.at_least_zero(a - b),
    core.GT: lambda a, b: not real.at_least_zero(b - a),
}  # fmt: skip
_FOLDS: dict[Const, Callable[[Iterable[Any]], Any]] = {
    L.SUM: lambda values: reduce(lambda a, b: checked(a + b), values, fmpq(0)),
    L.PRODUCT: lambda values: reduce(lambda a, b: checked(a * b), values, fmpq(1)),
    L.SUP: lambda values: reduce(real.maximum, list(values) or _fail(Undefined)),
}


def _fail(error: type[Exception]) -> Any:
    raise error


@lru_cache(maxsize=20_000)
def program(term: Term) -> Program:
    """A function from a world to the term's value, which may raise `Undefined` or `Undecided`."""
    return _compile(term, {})


def _compile(term: Term, slots: _Slots) -> Program:
    term = core.contract(term)
    if isinstance(term, Number):
        number = real.exact(term.value)
        return lambda _: number
    head, operands = term.head if isinstance(term, App) else term, term.operands
    if isinstance(head, Var):
        parts = [_compile(operand, slots) for operand in operands]
        if head not in slots and not parts:
            return lambda world: world.value(head, ())
        if head not in slots:
            return lambda world: world.value(head, tuple([part(world) for part in parts]))
        slot = slots[head]
        return lambda world: (
            world.value(slot[0], tuple([part(world) for part in parts])) if parts else slot[0]
        )
    if not isinstance(head, Const) or term.sort.is_function:
        return lambda _: _fail(Undecided)
    if head.declared in (*_FOLDS, L.EXPECTATION, L.FORALL, L.EXISTS, L.Finite):
        return _binder(term, slots)
    if head.declared in _STRICT or head.definition is None:
        return _primitive(term, head.declared, [_compile(operand, slots) for operand in operands])
    return _compile(head.definition(*operands), slots)


def _primitive(term: Term, constant: Const, parts: Sequence[Program]) -> Program:
    if constant in _STRICT:
        function, check = _STRICT[constant], checked if term.sort == REAL else bool
        if len(parts) == 2:
            left, right = parts
            return lambda world: check(function(left(world), right(world)))
        return lambda world: check(function(*[part(world) for part in parts]))
    if constant is core.EQ and term.operands[0].sort in (REAL, BOOL):
        return lambda world: not real.sign_of(parts[0](world) - parts[1](world))
    if constant is L.If and len(parts) == 3:
        return lambda world: parts[1 if parts[0](world) else 2](world)
    if constant is core.AND:
        return lambda world: parts[0](world) and parts[1](world)
    if constant is core.OR:
        return lambda world: parts[0](world) or parts[1](world)
    if constant is core.IMPLIES:
        return lambda world: not parts[0](world) or parts[1](world)
    return lambda _: _fail(Undecided)


def _binder(term: Term, slots: _Slots) -> Program:
    constant, function = term.operator, term.operands[-1]
    variable = Var(f"§e{len(slots)}", function.sort.parts[0])
    while variable in term.free:
        variable = Var(variable.name + "'", variable.sort)
    slot, body = list[Any]([None]), function(variable)
    inside = slots | {variable: slot}
    value = _compile(body, inside)

    def at(world: World, member: Any) -> Any:
        world.terms_left -= 1
        slot[0] = member if world.terms_left > 0 else _fail(Undecided)
        return value(world)

    if constant is L.EXPECTATION:
        if (
            variable.sort != OUTCOME or term.operands[0].operator is not None
        ):  # Every unknown law is the world's.
            return lambda _: _fail(Undecided)
        return lambda world: _FOLDS[L.SUM](
            mass * at(world, outcome) for outcome, mass in world.outcomes()
        )
    if constant in _FOLDS:
        guard = term.operands[0](variable)
        members, fold = _members(guard, variable, inside), _FOLDS[constant]
        return lambda world: fold(at(world, member) for member in members(world))
    joiner = {L.FORALL: core.IMPLIES, L.EXISTS: core.AND}.get(constant)  # type: ignore[arg-type]
    members = _members(
        body if joiner is None else body.operands[0] if body.operator is joiner else L.TRUE,
        variable,
        inside,
    )
    if constant is L.Finite:
        return lambda world: members(world) is not None
    quantify = all if constant is L.FORALL else any
    return lambda world: quantify(at(world, member) for member in members(world))


@lru_cache(maxsize=5000)
def members_of(guard: Term, variable: Var) -> Callable[[World], Sequence[Any]]:
    return _members(guard, variable, {variable: [None]})


def _members(guard: Term, variable: Var, slots: _Slots) -> Callable[[World], Sequence[Any]]:
    """Lists, without repeats, the values of the variable that meet the guard."""
    constant, operands = guard.operator, guard.operands
    if operands[-1:] == (variable,) and not any(
        variable in operand.free for operand in operands[:-1]
    ):
        if constant is L.Range:
            low, high = _compile(L.ceil(operands[0]), slots), _compile(L.floor(operands[1]), slots)
            return lambda world: _integers(int(low(world)), int(high(world)), world)
        collection = guard.head if isinstance(guard, App) else None
        is_event = variable.sort == OUTCOME and len(operands) > 1
        if isinstance(collection, Var) and collection not in slots and not is_event:
            scripts = [_compile(operand, slots) for operand in operands[:-1]]
            return lambda world: world.members(collection, tuple(s(world) for s in scripts))
    if constant is core.EQ and operands[0] == variable and variable not in operands[1].free:
        only = _compile(operands[1], slots)
        return lambda world: [
            member if isinstance(member := only(world), fmpq) else _fail(Undecided)
        ]
    if constant is core.OR:
        left, right = (_members(operand, variable, slots) for operand in operands)
        return lambda world: list(dict.fromkeys([*left(world), *right(world)]))
    if constant is core.AND or (variable.sort == OUTCOME and constant is not L.TRUE):
        wider, test, slot = (
            _members(operands[0] if constant is core.AND else L.TRUE, variable, slots),
            _compile(guard, slots),
            slots[variable],
        )
        return lambda world: [
            member for member in wider(world) if (slot.__setitem__(0, member) or test(world))
        ]
    if variable.sort == OUTCOME:
        return lambda world: [outcome for outcome, _ in world.outcomes()]
    return lambda _: _fail(Undecided)


def _integers(low: int, high: int, world: World) -> list[Real]:
    if high - low > world.terms_left:
        raise Undecided
    return [fmpq(number) for number in range(low, high + 1)]
