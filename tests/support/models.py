"""The meaning of a term in a finite model, by enumeration. It shares no code with the kernel."""

import math
import operator
from fractions import Fraction
from functools import cache
from itertools import product

from theory.logic.terms import core, matrices
from theory.logic.terms import language as L
from theory.logic.terms.analysis import HasMean
from theory.logic.terms.core import App, Bound, Const, Lambda, Number, Var
from theory.logic.terms.sorts import BOOL, REAL, VECTOR

JUNK = 7  # The value of 1/0 and the like, on which nothing may depend.
TOLERANCE = 1e-9


class Table:
    """A function with a finite table of values, and a default elsewhere."""

    def __init__(self, values, default=None):
        self.values, self.default = dict(values), default

    def __call__(self, argument):
        return self.values.get(argument, self.default)


class Listed:
    """A set that knows its members, which may lie outside the carrier."""

    def __init__(self, members, equal):
        self.members, self.equal = members, equal

    def __call__(self, candidate):
        return any(self.equal(candidate, member) for member in self.members)


def sequence(values, default=None):
    return Table(enumerate(values, 1), default)


def uniform(outcomes):
    return [(outcome, Fraction(1, len(outcomes))) for outcome in outcomes]


def at_most(a, b):
    return a <= b + TOLERANCE * (1 + abs(b))


def power(base, exponent):
    try:
        value = Fraction(base) ** exponent if isinstance(base, int) else base**exponent
    except ZeroDivisionError:
        return JUNK
    return JUNK if isinstance(value, complex) else value


class Model:
    """Sequences and sets are told apart on 1..window. `carriers` sets what a sort ranges over."""

    def __init__(self, values=None, carriers=None, window=2, draw=None):
        self.values, self.carriers, self.window, self.draw = (
            dict(values or {}),
            dict(carriers or {}),
            window,
            draw,
        )
        self.between = []  # Numbers besides the integers at which a supremum is sought.
        self._memo = {}

    def carrier(self, sort):
        if sort not in self.carriers:
            self.carriers[sort] = self._usual_carrier(sort)
        return self.carriers[sort]

    def _usual_carrier(self, sort):
        if sort == REAL:
            return [*range(-2, self.window + 3), Fraction(1, 2)]
        if sort == BOOL:
            return [False, True]
        if sort == VECTOR:
            return [(0, 0), (1, 0), (1, 2), (-1, 1)]
        if sort.is_variable:
            return [0, 1]
        if sort.name == "pair":
            return list(product(*map(self.carrier, sort.parts)))
        domain, values = self.domain(sort.parts[0]), self.carrier(sort.parts[1])
        return [
            Table(zip(domain, row, strict=True), values[0])
            for row in product(values, repeat=len(domain))
        ]

    def domain(self, sort):
        return range(1, self.window + 1) if sort == REAL else self.carrier(sort)

    def key(self, value, sort):
        if sort.is_function:
            return tuple(
                self.key(value(point), sort.parts[1]) for point in self.domain(sort.parts[0])
            )
        return tuple(value) if sort.name == "law" else value

    def equal(self, a, b, sort):
        return (
            at_most(a, b) and at_most(b, a)
            if sort == REAL
            else self.key(a, sort) == self.key(b, sort)
        )

    def __call__(self, term, bound=()):
        if isinstance(term, Number):
            return int(term.value) if term.value.denominator == 1 else term.value
        if isinstance(term, Bound):
            return bound[-term.loose]
        if isinstance(term, Var):
            if term not in self.values:
                self.values[term] = (
                    self.values[term.name] if term.name in self.values else self.draw(self, term)
                )
            return self.values[term]
        if isinstance(term, Lambda):
            return lambda argument: self(term.body, (*bound, argument))
        if term.operator is None:
            return apply(
                self(term.head, bound), [self(argument, bound) for argument in term.arguments]
            )
        if term.operator in (L.EXPECTATION, L.PROBABILITY) or term.operator.name.endswith(
            ("rademacher", "tail_mean")
        ):
            used = [bound[-level] for level in _levels(term)]
            key = (term, *map(id, used))
            if key not in self._memo:
                self._memo[key] = self._constant(term, bound), used
            return self._memo[key][0]
        return self._constant(term, bound)

    def _constant(self, term, bound):
        head, operands = (term.head, term.arguments) if isinstance(term, App) else (term, ())
        constant = head.declared
        if constant in _LAZY and term.sort == BOOL:
            return _LAZY[constant](lambda at: self(operands[at], bound))
        if constant in (L.SUM, L.PRODUCT, L.SUP, L.VECTOR_SUM):
            function = self(operands[1], bound)
            values = [
                function(member) for member in self.members(operands[0], bound, constant is L.SUP)
            ]
            if constant is L.VECTOR_SUM:
                return tuple(map(sum, zip((0, 0), *values, strict=True)))
            return (
                max(values, default=JUNK)
                if constant is L.SUP
                else (sum if constant is L.SUM else math.prod)(values)
            )
        if constant in (L.FORALL, L.EXISTS):
            sort = operands[0].sort.parts[0]
            # On a finite model everything is bounded, by this number.
            candidates = (
                [10**9, *self.carrier(sort)]
                if constant is L.EXISTS and sort == REAL
                else self.carrier(sort)
            )
            return (all if constant is L.FORALL else any)(map(self(operands[0], bound), candidates))
        arguments = [self(operand, bound) for operand in operands]
        if constant not in _STRICT and constant.definition is not None:
            return apply(self(_definition(head)), arguments)
        arity, meaning = _STRICT[constant]
        return _curried(lambda *given: meaning(self, head.sort, *given), arity, arguments)

    def members(self, domain, bound=(), anywhere=False):
        return self.members_of(
            self(domain, bound), domain.sort.parts[0], self.between if anywhere else ()
        )

    def image(self, sort, function, domain):
        source, target = sort.parts[0].parts
        values = map(function, self.members_of(domain, source))
        members = {self.key(value, target): value for value in values}
        return Listed([*members.values()], lambda a, b: self.equal(a, b, target))

    def members_of(self, test, sort, between=()):
        if isinstance(test, Listed):
            return test.members
        candidates = (
            [*range(-6, self.window + 10), *between] if sort == REAL else self.carrier(sort)
        )
        return [x for x in candidates if test(x)]

    def product_law(self, sort, count, laws):
        default = self.carrier(sort.parts[1].parts[1].parts[0].parts[1])[0]
        rows = product(*(laws(p) for p in range(1, math.floor(count) + 1)))
        return [
            (sequence([x for x, _ in row], default), math.prod(mass for _, mass in row))
            for row in rows
        ]

    def independent(self, sort, law, indices, variables):
        indices = self.members_of(indices, REAL)
        rows = [([variables(outcome)(i) for i in indices], mass) for outcome, mass in law]

        def chance(places, values):
            return sum(mass for row, mass in rows if all(row[at] == values[at] for at in places))

        places = range(len(indices))
        choices = product(*({row[at] for row, _ in rows} for at in places))
        return all(
            chance(places, v) == math.prod(chance([at], v) for at in places) for v in choices
        )


def apply(function, arguments):
    for argument in arguments:
        function = function(argument)
    return function


def _curried(function, arity, arguments):
    if len(arguments) >= arity:
        return apply(function(*arguments[:arity]), arguments[arity:])
    return lambda argument: _curried(function, arity, [*arguments, argument])


@cache
def _definition(constant: Const):
    return constant.definition


@cache
def _levels(term):
    if isinstance(term, Lambda):
        return tuple(level - 1 for level in _levels(term.body) if level > 1)
    if isinstance(term, App):
        return tuple(
            sorted({level for part in (term.head, *term.arguments) for level in _levels(part)})
        )
    return (term.loose,) if term.loose else ()


def _given(law, event):
    total = sum(mass for outcome, mass in law if event(outcome))
    return [(outcome, mass / total) for outcome, mass in law if event(outcome)] if total else law


def _determinant(n, entry, rows=None, columns=None):
    """By expansion along the first row."""
    if rows is None:
        rows = columns = range(1, math.floor(n) + 1)
    if not rows:
        return 1
    return sum(
        (-1) ** at * entry(rows[0])(j) * _determinant(n, entry, rows[1:], _without(columns, j))
        for at, j in enumerate(columns)
    )


def _inverse(n, entry, i, j):
    """By Cramer's rule."""
    indices = range(1, math.floor(n) + 1)
    whole = _determinant(n, entry)
    if not whole or i not in indices or j not in indices:
        return JUNK
    minor = _determinant(n, entry, _without(indices, j), _without(indices, i))
    return (-1) ** (i + j) * Fraction(minor) / whole


def _without(indices, index):
    return [other for other in indices if other != index]


def _plain(arity, function):
    return arity, lambda model, sort, *arguments: function(*arguments)


_LAZY = {
    core.AND: lambda part: part(0) and part(1),
    core.OR: lambda part: part(0) or part(1),
    core.IMPLIES: lambda part: not part(0) or part(1),
}
_STRICT = {
    core.ADD: _plain(2, operator.add),
    core.SUBTRACT: _plain(2, operator.sub),
    core.MULTIPLY: _plain(2, operator.mul),
    core.DIVIDE: _plain(2, lambda a, b: a * (Fraction(1) / b if b else JUNK)),
    core.POWER: _plain(2, power),
    core.NEGATE: _plain(1, operator.neg),
    core.NOT: _plain(1, operator.not_),
    core.LE: _plain(2, at_most),
    core.GE: _plain(2, lambda a, b: at_most(b, a)),
    core.LT: _plain(2, lambda a, b: not at_most(b, a)),
    core.GT: _plain(2, lambda a, b: not at_most(a, b)),
    core.EQ: (2, lambda model, sort, a, b: model.equal(a, b, sort.parts[0])),
    L.TRUE: _plain(0, lambda: True),
    L.FALSE: _plain(0, lambda: False),
    L.If: _plain(3, lambda condition, a, b: a if condition else b),
    L.pair: _plain(2, lambda a, b: (a, b)),
    L.first: _plain(1, operator.itemgetter(0)),
    L.second: _plain(1, operator.itemgetter(1)),
    L.sqrt: _plain(1, lambda a: math.sqrt(a) if a >= 0 else -JUNK),
    L.exp: _plain(1, math.exp),
    L.ln: _plain(1, lambda a: math.log(a) if a > 0 else JUNK),
    L.floor: _plain(1, math.floor),
    L.Range: _plain(3, lambda low, high, i: i == math.floor(i) and low <= i <= high),
    L.sign: _plain(1, lambda truth: 1 if truth else -1),
    HasMean: _plain(2, lambda law, f: True),
    L.Finite: _plain(1, lambda _: True),
    L.nth: (2, lambda model, sort, test, i: sequence(model.members_of(test, REAL), JUNK)(i)),
    L.EXPECTATION: _plain(2, lambda law, f: sum(mass * f(outcome) for outcome, mass in law)),
    L.ProductLaw: (2, Model.product_law),
    L.Image: (2, Model.image),
    L.Given: _plain(2, _given),
    L.COIN: _plain(0, lambda: uniform([False, True])),
    L.Independent: (3, Model.independent),
    matrices.determinant: _plain(2, _determinant),
    matrices.inverse: _plain(4, _inverse),
    L.inner: _plain(2, lambda u, v: sum(map(operator.mul, u, v))),
    L.plus: _plain(2, lambda u, v: tuple(map(operator.add, u, v))),
    L.scale: _plain(2, lambda c, v: tuple(c * x for x in v)),
}


def random_law(random, outcomes):
    weights = [random.randint(1, 3) for _ in outcomes]
    return [
        (outcome, Fraction(weight, sum(weights)))
        for outcome, weight in zip(outcomes, weights, strict=True)
    ]


def random_value(random, model, sort):
    """Any value of the sort. A function draws its values as they are asked for."""
    if sort == REAL:
        return random.choice([0, 0, 1, 1, 1, 2, 2, -1, Fraction(1, 2)])
    if sort.name == "law":
        return random_law(random, model.carrier(sort.parts[0]))
    if not sort.is_function:
        return random.choice(model.carrier(sort))
    table = {}

    def function(argument):
        key = model.key(argument, sort.parts[0])
        if sort.parts == (REAL, BOOL) and argument not in model.domain(REAL):
            return False
        if key not in table:
            table[key] = random_value(random, model, sort.parts[1])
        return table[key]

    return function
