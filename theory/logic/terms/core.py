"""Simply typed λ-terms, always well sorted and β-normal.

Bound variables are de Bruijn indices, so substitution cannot capture. Two terms are equal when they
differ only in the names of bound variables or by η. Nothing else is simplified: x/x stays x/x.
"""

from __future__ import annotations

import zlib
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import NoReturn, TypeAlias

from theory.errors import ProofError
from theory.logic.terms.sorts import ALPHA, BOOL, REAL, Sort, checked_sort, function

Operand: TypeAlias = "Term | int | Fraction"

# A term that is built again is mostly the same object, so that equality is quick. Nothing else
# depends on that. Parts are known by identity, since equal terms may name bound variables apart;
# each entry holds its parts, so no other term can take their identities.
_MOST_SHARED = 60_000
_APPLIED: dict[tuple[int, ...], tuple[Term, Term, tuple[Term, ...]]] = {}
_ABSTRACTED: dict[tuple[int, int], Lambda] = {}


class Term:
    """Python's operators build terms, but `==` compares them: an equation is `a.eq(b)`."""

    __slots__ = ("_hash", "_key", "free", "is_checked", "loose", "operands", "operator", "sort")
    sort: Sort
    operator: Const | None  # The declared constant at the head of the term.
    operands: tuple[Term, ...]
    is_checked: bool  # Whether the kernel has confirmed the sorts of all its parts.
    free: frozenset[Var]
    loose: int  # How many enclosing binders the term needs.
    _key: object
    _hash: int  # The same in every process, so that proof search is repeatable.

    def __init_subclass__(cls) -> None:
        if "Lambda" in globals():  # The last of them.
            raise TypeError("the kinds of term are fixed")

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("terms are immutable")

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError("terms are immutable")

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Term) and self._hash == other._hash and self._key == other._key
        )

    def __bool__(self) -> NoReturn:
        raise ProofError(
            f"{self} is a term and has no truth value; write a < b < c as (a < b) & (b < c)"
        )

    def __call__(self, *arguments: Operand) -> Term:
        return _apply(self, tuple(map(as_term, arguments)))

    # fmt: off
    def __add__(self, other: Operand) -> Term: return ADD(self, other)
    def __radd__(self, other: Operand) -> Term: return ADD(other, self)
    def __sub__(self, other: Operand) -> Term: return SUBTRACT(self, other)
    def __rsub__(self, other: Operand) -> Term: return SUBTRACT(other, self)
    def __mul__(self, other: Operand) -> Term: return MULTIPLY(self, other)
    def __rmul__(self, other: Operand) -> Term: return MULTIPLY(other, self)
    def __truediv__(self, other: Operand) -> Term: return DIVIDE(self, other)
    def __rtruediv__(self, other: Operand) -> Term: return DIVIDE(other, self)
    def __pow__(self, other: Operand) -> Term: return POWER(self, other)
    def __neg__(self) -> Term: return NEGATE(self)
    def __le__(self, other: Operand) -> Term: return LE(self, other)
    def __lt__(self, other: Operand) -> Term: return LT(self, other)
    def __ge__(self, other: Operand) -> Term: return GE(self, other)
    def __gt__(self, other: Operand) -> Term: return GT(self, other)
    def __and__(self, other: Term) -> Term: return AND(self, other)
    def __or__(self, other: Term) -> Term: return OR(self, other)
    def __invert__(self) -> Term: return NOT(self)
    def eq(self, other: Operand) -> Term: return EQ(self, other)
    def ne(self, other: Operand) -> Term: return NOT(EQ(self, other))
    def implies(self, other: Term) -> Term: return IMPLIES(self, other)
    # fmt: on


def _fill(term: Term, **fields: object) -> None:
    if hasattr(term, "sort"):
        raise AttributeError("terms are immutable")
    for name, value in ({"operator": None, "operands": (), "is_checked": False} | fields).items():
        object.__setattr__(term, name, value)


class Var(Term):
    """A free variable. A family such as w_j is a function whose first arguments are subscripts."""

    __slots__ = ("name", "subscripts")
    name: str
    subscripts: int

    def __new__(cls, name: str, sort: Sort = REAL, subscripts: int = 0) -> Var:
        # A subclass of str, such as a parser's token, has its own equality.
        return _variable(str(name), checked_sort(sort), int(subscripts))

    def __repr__(self) -> str:
        return self.name


@lru_cache(maxsize=_MOST_SHARED)
def _variable(name: str, sort: Sort, subscripts: int) -> Var:
    new = object.__new__(Var)
    key = ("var", name, sort, subscripts)
    digest = zlib.crc32(name.encode())
    _fill(new, name=name, sort=sort, subscripts=subscripts, loose=0, _key=key, _hash=digest)
    object.__setattr__(new, "free", frozenset([new]))
    return new


class Number(Term):
    """An exact rational."""

    __slots__ = ("value",)
    value: Fraction

    def __new__(cls, value: int | Fraction) -> Number:
        if type(value) not in (int, Fraction):
            raise ProofError(f"a number in a term must be exact, not {value!r}")
        # NumPy's integers would overflow.
        return _number(int(value.numerator), int(value.denominator))

    def __repr__(self) -> str:
        return str(self.value)


@lru_cache(maxsize=_MOST_SHARED)
def _number(numerator: int, denominator: int) -> Number:
    new = object.__new__(Number)
    exact = Fraction(numerator, denominator)
    _fill(new, value=exact, sort=REAL, free=frozenset(), loose=0, _key=exact, _hash=hash(exact))
    return new


class Const(Term):
    """A constant. Each declaration is a new one, whatever its name, so definitions cannot clash."""

    __slots__ = ("_body", "_identity", "declared", "name")
    name: str
    declared: Const  # The declaration that this is an instance of.
    _body: Term | None
    _identity: object

    def __init__(self, name: str, meaning: Sort | Term) -> None:
        """Declare a primitive of the given sort, or a name for the given closed term."""
        body = meaning if isinstance(meaning, Term) else None
        sort = checked_sort(meaning) if body is None else body.sort
        if body is not None:
            used = {variable for part in subterms(body) for variable in part.sort.variables()}
            if body.free or body.loose or not used <= sort.variables():
                raise ProofError(
                    f"the definition of {name} depends on something that is not an argument"
                )
        _constant(self, name, sort, self, body, object())

    @property
    @lru_cache(maxsize=10_000)  # noqa: B019
    def definition(self) -> Term | None:
        sorts: dict[Sort, Sort] = {}
        self.declared.sort.match(self.sort, sorts)
        return None if self._body is None else resort(self._body, sorts)

    def at(self, sort: Sort) -> Const:
        """The instance of this constant that has the given sort."""
        if sort is self.sort:
            return self
        if not self.declared.sort.match(checked_sort(sort), {}):
            raise ProofError(f"{self} has sort {self.declared.sort}, not {sort}")
        return _constant(
            object.__new__(Const), self.name, sort, self.declared, self._body, self._identity
        )

    def __call__(self, *arguments: Operand) -> Term:
        """The instance that fits the arguments, applied to them. See also `apply`."""
        terms = tuple(map(as_term, arguments))
        return _apply(_instance_for(self, tuple([term.sort for term in terms])), terms)

    def __repr__(self) -> str:
        return self.name


@lru_cache(maxsize=10_000)
def _instance_for(constant: Const, given: tuple[Sort, ...]) -> Const:
    remaining, sorts = constant.sort, dict[Sort, Sort]()
    for sort in given:
        if remaining.is_function:
            remaining.parts[0].match(sort, sorts)
            remaining = remaining.parts[1]
    return constant.at(constant.sort.substitute(sorts))


def _constant(
    new: Const, name: str, sort: Sort, declared: Const, body: Term | None, mark: object
) -> Const:
    _fill(
        new, name=name, sort=sort, declared=declared, operator=declared, free=frozenset(),
        loose=0, _body=body, _identity=mark, _key=(mark, sort), _hash=zlib.crc32(name.encode()) + 1,
    )  # fmt: skip
    return new


class Bound(Term):
    """The variable of the `loose`-th enclosing λ. Only `Lambda` makes these."""

    __slots__ = ()

    def __repr__(self) -> str:
        return f"#{self.loose}"


class App(Term):
    """A variable or constant applied to arguments. Made by calling a term."""

    __slots__ = ("arguments", "head")
    head: Term
    arguments: tuple[Term, ...]

    def __repr__(self) -> str:
        return f"{self.head}({', '.join(map(repr, self.arguments))})"


class Lambda(Term):
    """The function `variable ↦ body`. The variable is kept only for its name and sort."""

    __slots__ = ("body", "contracted", "variable")
    variable: Var
    body: Term
    contracted: Term | None  # f, if this is x ↦ f(x).

    def __new__(cls, variable: Var, body: Operand) -> Lambda:
        term = as_term(body)
        if term.loose or not isinstance(variable, Var):
            raise ProofError(f"cannot bind {variable} in {term}")
        return _lambda(
            variable,
            _walk(term, lambda t, _: variable in t.free, lambda t, d: _bound(d + 1, t.sort)),
        )

    def __repr__(self) -> str:
        return f"({self.variable} ↦ {self.body})"


def as_term(operand: Operand) -> Term:
    return operand if isinstance(operand, Term) else Number(operand)


@lru_cache(maxsize=10_000)
def _bound(level: int, sort: Sort) -> Term:
    new = Bound()
    _fill(
        new,
        sort=sort,
        free=frozenset(),
        loose=level,
        _key=("bound", level, sort),
        _hash=hash((level,)),
    )
    return new


def _lambda(variable: Var, body: Term) -> Lambda:
    key = (id(variable), id(body))
    if (known := _ABSTRACTED.get(key)) is None:
        if len(_ABSTRACTED) > _MOST_SHARED:
            _ABSTRACTED.clear()
        known = _ABSTRACTED[key] = _new_lambda(variable, body)
    return known


def _new_lambda(variable: Var, body: Term) -> Lambda:
    new = object.__new__(Lambda)
    short = contract(body)
    contracted = None
    if isinstance(short, App) and short.arguments[-1] == _bound(1, variable.sort):
        rest = _apply(short.head, short.arguments[:-1])
        contracted = None if _mentions(rest, 1) else _shift(rest, -1)
    key = ("lambda", variable.sort, body) if contracted is None else contracted._key  # noqa: SLF001
    _fill(
        new, variable=variable, body=body, contracted=contracted, free=body.free,
        sort=function(variable.sort, body.sort), loose=max(body.loose - 1, 0), _key=key,
        _hash=hash((0, body) if contracted is None else contracted),
    )  # fmt: skip
    return new


def apply(head: Term, *arguments: Operand) -> Term:
    """head(arguments), with every sort left as it is.

    Calling a constant may choose another instance of it. That suits one who writes a formula, but
    a rule must not do it to part of a claim, since the hypotheses would keep the old sorts.
    """
    if not isinstance(head, Term):
        raise ProofError(f"{head!r} is not a term")
    return _apply(head, tuple(map(as_term, arguments)))


def _apply(head: Term, arguments: tuple[Term, ...]) -> Term:
    if not arguments:
        return head
    key = (id(head), *map(id, arguments))
    if (known := _APPLIED.get(key)) is None:
        if len(_APPLIED) > _MOST_SHARED:
            _APPLIED.clear()
        known = _APPLIED[key] = (_reduced(head, arguments), head, arguments)
    return known[0]


def _reduced(head: Term, arguments: tuple[Term, ...]) -> Term:
    sort = head.sort
    for argument in arguments:
        if not sort.is_function or sort.parts[0] is not argument.sort:
            raise ProofError(
                f"{head} of sort {head.sort} cannot take {argument} of sort {argument.sort}"
            )
        sort = sort.parts[1]
    if isinstance(head, Lambda):

        def fill(bound: Term, depth: int) -> Term:
            return _shift(arguments[0], depth) if bound.loose == depth + 1 else _shift(bound, -1)

        return _apply(_walk(head.body, lambda t, depth: t.loose > depth, fill), arguments[1:])
    if isinstance(head, App):
        return _application(head.head, head.arguments + arguments, sort)
    return _application(head, arguments, sort)


def _application(head: Term, arguments: tuple[Term, ...], sort: Sort) -> App:
    free = head.free
    loose = head.loose
    for argument in arguments:
        if argument.free:
            free = free | argument.free if free else argument.free
        if argument.loose > loose:
            loose = argument.loose
    new = App()
    parts = (head, *arguments)
    put = object.__setattr__  # The hottest path, so without `_fill`.
    put(new, "head", head)
    put(new, "arguments", arguments)
    put(new, "operator", head.operator)
    put(new, "operands", arguments)
    put(new, "sort", sort)
    put(new, "free", free)
    put(new, "loose", loose)
    put(new, "is_checked", False)
    put(new, "_key", parts)
    put(new, "_hash", hash(parts))
    return new


def _walk(
    term: Term,
    affects: Callable[[Term, int], bool],
    leaf: Callable[[Term, int], Term],
    depth: int = 0,
) -> Term:
    """Rebuild a term with its affected leaves replaced. `depth` counts the binders passed."""
    if not affects(term, depth):
        return term
    if isinstance(term, App):
        arguments = tuple([_walk(argument, affects, leaf, depth) for argument in term.arguments])
        return _apply(_walk(term.head, affects, leaf, depth), arguments)
    if isinstance(term, Lambda):
        return _lambda(term.variable, _walk(term.body, affects, leaf, depth + 1))
    return leaf(term, depth)


def _shift(term: Term, by: int) -> Term:
    if not (by and term.loose):
        return term
    return _walk(term, lambda t, depth: t.loose > depth, lambda t, _: _bound(t.loose + by, t.sort))


def _mentions(term: Term, level: int) -> bool:
    if term.loose <= level:
        return term.loose == level
    if isinstance(term, App):
        return any(_mentions(part, level) for part in (term.head, *term.arguments))
    return isinstance(term, Lambda) and _mentions(term.body, level + 1)


def contract(term: Term) -> Term:
    """f for x ↦ f(x), and any other term as it is."""
    return term.contracted if isinstance(term, Lambda) and term.contracted is not None else term


def subterms(term: Term) -> Iterator[Term]:
    """The term and all its parts, under binders too."""
    yield term
    if isinstance(term, App):
        for part in (term.head, *term.arguments):
            yield from subterms(part)
    elif isinstance(term, Lambda):
        yield from subterms(term.body)


def substitute(term: Term, values: Mapping[Var, Term]) -> Term:
    """Replace free variables, all at once."""
    table: dict[Term, Term] = {}
    for variable, value in values.items():
        if not (isinstance(variable, Var) and isinstance(value, Term)):
            raise ProofError(f"cannot put {value!r} for {variable!r}")
        if variable.sort is not value.sort or value.loose:
            raise ProofError(
                f"cannot put {value} of sort {value.sort} for {variable} of sort {variable.sort}"
            )
        table[variable] = value
    replaced = frozenset(table)
    return _walk(term, lambda t, _: not replaced.isdisjoint(t.free), lambda t, _: table[t])


def resort(term: Term, sorts: Mapping[Sort, Sort]) -> Term:
    """Replace sort variables, all at once."""
    if all(old is new for old, new in sorts.items()):
        return term
    if isinstance(term, App):
        return _apply(resort(term.head, sorts), tuple([resort(a, sorts) for a in term.arguments]))
    if isinstance(term, Lambda):
        return _lambda(resort_variable(term.variable, sorts), resort(term.body, sorts))
    if isinstance(term, Const):
        return term.at(term.sort.substitute(sorts))
    if isinstance(term, Var):
        return resort_variable(term, sorts)
    return _bound(term.loose, term.sort.substitute(sorts)) if isinstance(term, Bound) else term


def resort_variable(variable: Var, sorts: Mapping[Sort, Sort]) -> Var:
    return Var(variable.name, variable.sort.substitute(sorts), variable.subscripts)


ADD, SUBTRACT, MULTIPLY, DIVIDE, POWER = (
    Const(name, function(REAL, REAL, REAL))
    for name in ("add", "subtract", "multiply", "divide", "power")
)
NEGATE = Const("negate", function(REAL, REAL))
LE, LT, GE, GT = (Const(name, function(REAL, REAL, BOOL)) for name in ("le", "lt", "ge", "gt"))
EQ = Const("eq", function(ALPHA, ALPHA, BOOL))
AND, OR, IMPLIES = (Const(name, function(BOOL, BOOL, BOOL)) for name in ("and", "or", "implies"))
NOT = Const("not", function(BOOL, BOOL))
