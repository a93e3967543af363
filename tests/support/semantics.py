"""What a formula means in a drawn model, with no wrong answer and no code of the kernel's.

Each sort variable is a set of one to three members. Reals are exact or in intervals. A quantifier
over an infinite sort is decided only by a witness, and otherwise the value is `Unknown`.
`models.py` instead cuts every sort down to a few members, which suits only chosen formulas.
"""

import math
import operator
from fractions import Fraction
from functools import cache, reduce
from itertools import product

from mpmath import iv

from theory.logic.terms import core
from theory.logic.terms import language as L
from theory.logic.terms.core import App, Bound, Lambda, Number, Var

# A type is a sort with no variable left in it: a name and its parts, or a finite set and its size.
REAL, BOOL, VECTOR = ("real",), ("bool",), ("vector",)
NUMBERS = [Fraction(n) for n in (0, 1, -1, 2, "1/2", 3, "-3/2", 10**6)]
MOST_MEMBERS = 81
MOST_STEPS = 600
MOST_BITS = 400
MARGIN = 1e-9  # mpmath's intervals can just miss the true value.


# Any other primitive, such as the integral, has no meaning in these models.
BASIC = {c.name for m in (core, L) for c in vars(m).values() if isinstance(c, core.Const)}


class Unknown(Exception):
    """The model cannot tell."""


def sign_of(integer):
    return (integer > 0) - (integer < 0)


def sign(value):
    if isinstance(value, Fraction):
        return sign_of(value.numerator)
    if value.a > MARGIN:
        return 1
    if value.b < -MARGIN:
        return -1
    raise Unknown


def ball(value):
    if isinstance(value, Fraction):
        return iv.mpf(value.numerator) / value.denominator
    return value


def small(value):
    if isinstance(value, Fraction):
        is_small = (value.numerator * value.denominator).bit_length() < MOST_BITS
    else:
        is_small = abs(value).b < 1e5
    if not is_small:
        raise Unknown
    return value


def combine(operation, a, b):
    if isinstance(a, Fraction) and isinstance(b, Fraction):
        return small(operation(a, b))
    return small(operation(ball(a), ball(b)))


def add(a, b):
    return combine(operator.add, a, b)


def times(a, b):
    return combine(operator.mul, a, b)


def compare(a, b):
    if type(a) is type(b) is Fraction:
        return sign_of(a.numerator * b.denominator - b.numerator * a.denominator)
    return sign(combine(operator.sub, a, b))


def exact(value):
    if not isinstance(value, Fraction):
        raise Unknown
    return value


def exp(value):
    if compare(value, Fraction(10)) > 0 or compare(value, Fraction(-100)) < 0:
        raise Unknown
    return Fraction(1) if value == Fraction(0) else iv.exp(ball(value))


def every(tests, is_complete=True):
    """False if one test fails, whether or not the others have a value."""
    for test in tests:
        try:
            if not test():
                return False
        except Unknown:
            is_complete = False
    if not is_complete:
        raise Unknown
    return True


@cache
def members(kind):
    """All the values of a type, or None if there are too many."""
    name, *parts = kind
    if name == "bool":
        return [False, True]
    if name == "finite":
        return list(range(parts[1]))
    if name not in ("function", "pair") or not all(map(members, parts)):
        return None
    first, second = map(members, parts)
    if name == "pair":
        return list(product(first, second))
    if len(second) ** len(first) > MOST_MEMBERS:
        return None
    keys = [finite_key(value, parts[0]) for value in first]
    tables = [dict(zip(keys, row, strict=True)) for row in product(second, repeat=len(first))]
    return [lambda value, table=table: table[finite_key(value, parts[0])] for table in tables]


def finite_key(value, kind):
    """What tells apart the values of a finite type."""
    if kind[0] == "function":
        return tuple(finite_key(value(point), kind[2]) for point in members(kind[1]))
    if kind[0] == "pair":
        return tuple(map(finite_key, value, kind[1:]))
    return value


class Integers:
    """The set of integers between two numbers."""

    def __init__(self, low, high):
        self.listed = range(math.ceil(exact(low)), math.floor(exact(high)) + 1)

    def __call__(self, value):
        return exact(value).denominator == 1 and int(value) in self.listed


class Interpretation:
    """Draws the size of each sort and the value of each symbol when they are first asked for."""

    def __init__(self, random):
        self.random = random
        self.types = {}
        self.values = {}
        self.sampled = {}
        self.symbols = {}
        self.steps = 0

    def truth(self, formula):
        """True, False, or None if that is not known."""
        self.steps = 0
        try:
            return self.value(formula, (), {})
        except Unknown:
            return None

    def type_of(self, sort, types):
        if sort in types:
            return types[sort]
        if sort.parts or sort.name in ("real", "bool", "vector"):
            return (sort.name, *[self.type_of(part, types) for part in sort.parts])
        if sort not in self.types:
            self.types[sort] = ("finite", sort.name, self.random.randint(1, 3))
        return self.types[sort]

    def chosen(self, key, kind):
        """The one value of something about which the logic says nothing."""
        if key not in self.values:
            self.values[key] = self.draw(kind)
        return self.values[key]

    def draw(self, kind):
        name, *parts = kind
        if name == "real":
            return self.random.choice(NUMBERS[:-1])
        if name == "vector":
            return self.draw(REAL), self.draw(REAL)
        if name == "pair":
            return tuple(map(self.draw, parts))
        if name == "law":
            mass = self.random.choice([Fraction(1, 2), Fraction(1, 3)])
            return [(self.draw(parts[0]), mass), (self.draw(parts[0]), 1 - mass)]
        if name == "function":
            mark = object()
            return lambda value: self.chosen((mark, self.key(value, parts[0])), parts[1])
        return self.random.choice(members(kind))

    def samples(self, kind):
        if members(kind):
            return members(kind)
        if kind not in self.sampled:
            self.sampled[kind] = NUMBERS if kind == REAL else [self.draw(kind) for _ in range(3)]
        return self.sampled[kind]

    def key(self, value, kind):
        """Equal values have equal keys. Where a type is finite, no others have."""
        if kind[0] == "function":
            return tuple(self.key(value(point), kind[2]) for point in self.samples(kind[1]))
        if kind[0] == "pair":
            return tuple(map(self.key, value, kind[1:]))
        if kind == VECTOR:
            return tuple(map(exact, value))
        if kind[0] == "law":
            return None
        return exact(value) if kind == REAL else value

    def equal(self, a, b, kind):
        if kind == REAL:
            return compare(a, b) == 0
        if a is b:
            return True
        if kind[0] == "function":
            return self.for_all(lambda point: self.equal(a(point), b(point), kind[2]), kind[1])
        if kind[0] == "pair":
            return every(lambda at=at: self.equal(a[at], b[at], kind[at + 1]) for at in (0, 1))
        if kind[0] == "law":
            raise Unknown
        return self.key(a, kind) == self.key(b, kind)

    def for_all(self, test, kind):
        tests = (lambda point=point: test(point) for point in self.samples(kind))
        return every(tests, is_complete=bool(members(kind)))

    def value(self, term, bound, types):
        """`types` has the types of the sort variables, inside a definition."""
        self.steps += 1
        if self.steps > MOST_STEPS:
            raise Unknown
        if isinstance(term, App):
            return self.application(term, bound, types)
        if isinstance(term, Bound):
            return bound[-term.loose]
        if isinstance(term, Lambda):
            return lambda argument: self.value(term.body, (*bound, argument), types)
        if isinstance(term, Number):
            return term.value
        # By identity, which is quick. The entry keeps both objects alive.
        key = id(term), id(types)
        if key not in self.symbols:
            self.symbols[key] = self.symbol(term, self.type_of(term.sort, types)), term, types
        return self.symbols[key][0]

    def symbol(self, term, kind):
        if isinstance(term, Var):
            return self.chosen((term.name, term.sort, term.subscripts), kind)
        return self.constant(term.declared, kind)

    def application(self, term, bound, types):
        if term.operator in CONNECTIVES and len(term.arguments) == 2:
            # p → q, say, is true unless p is true and q false, so one known side may settle it.
            *wanted, result = CONNECTIVES[term.operator]
            tests = [
                lambda side=side, want=want: self.value(side, bound, types) == want
                for side, want in zip(term.arguments, wanted, strict=True)
            ]
            return every(tests) == result
        arity, meaning = PLAIN.get(term.operator, (None, None))
        if arity == len(term.arguments):
            return meaning(*[self.value(argument, bound, types) for argument in term.arguments])
        value = self.value(term.head, bound, types)
        for argument in term.arguments:
            value = value(self.value(argument, bound, types))
        return value

    def constant(self, declared, kind):
        if declared in PLAIN:
            return curried(*PLAIN[declared])
        if declared in IN_THE_MODEL:
            arity, meaning = IN_THE_MODEL[declared]
            return curried(arity, lambda *arguments: meaning(self, kind, *arguments))
        if declared.definition is not None:
            return self.value(declared.definition, (), dict(bindings(declared.sort, kind)))
        if declared in NOT_MODELLED or declared.name not in BASIC:
            raise Unknown
        return self.chosen((declared, kind), kind)

    def divide(self, _, above, below):
        if not sign(below):
            return times(above, self.chosen("1/0", REAL))
        return combine(operator.truediv, above, below)

    def ln(self, _, value):
        if sign(value) <= 0:
            return self.chosen(("ln", exact(value)), REAL)
        return Fraction(0) if value == Fraction(1) else iv.log(ball(value))

    def sqrt(self, _, value):
        if sign(value) < 0:
            return self.chosen(("sqrt", exact(value)), REAL)
        return iv.sqrt(ball(value)) if sign(value) else value

    def power(self, kind, base, exponent):
        if isinstance(exponent, Fraction) and exponent.denominator == 1 and abs(exponent) < 20:
            whole = reduce(times, [base] * abs(int(exponent)), Fraction(1))
            if exponent >= 0:
                return whole
            if sign(base):
                return self.divide(kind, Fraction(1), whole)
        if sign(base) > 0:
            return exp(times(exponent, self.ln(kind, base)))
        if not sign(base) and sign(exponent) > 0:
            return base
        if sign(base) and exact(exponent).denominator == 1:
            raise Unknown
        return self.chosen(("power", exact(base), exact(exponent)), REAL)

    def listed(self, kind, domain):
        """The members of a finite set, which is the first argument of a constant of this type."""
        if isinstance(domain, Integers) and len(domain.listed[:MOST_MEMBERS]) < MOST_MEMBERS:
            return list(map(Fraction, domain.listed))
        if not members(kind[1][1]):
            raise Unknown
        return list(filter(domain, members(kind[1][1])))

    def sup(self, kind, domain, function):
        values = list(map(function, self.listed(kind, domain)))
        if not values:
            return self.chosen("the supremum of nothing", REAL)
        return reduce(lambda a, b: a if compare(a, b) > 0 else b, values)


def bindings(sort, kind):
    """The types that the variables of the sort have, if the sort has this type."""
    if sort.name.startswith("'"):
        yield sort, kind
    for part, other in zip(sort.parts, kind[1:], strict=False):
        yield from bindings(part, other)


def curried(arity, function, *arguments):
    if len(arguments) == arity:
        return function(*arguments)
    return lambda argument: curried(arity, function, *arguments, argument)


def total(values):
    return reduce(add, values, Fraction(0))


def fold(operation, start):
    return lambda model, kind, domain, function: reduce(
        operation, map(function, model.listed(kind, domain)), Fraction(start)
    )


# The truth values of the two sides that make a connective have the third.
CONNECTIVES = {
    core.AND: (True, True, True),
    core.OR: (False, False, False),
    core.IMPLIES: (True, False, False),
}
PLAIN = {
    L.TRUE: (0, lambda: True),
    L.FALSE: (0, lambda: False),
    core.NOT: (1, operator.not_),
    core.AND: (2, operator.and_),
    core.OR: (2, operator.or_),
    core.IMPLIES: (2, operator.le),
    L.If: (3, lambda condition, a, b: a if condition else b),
    L.pair: (2, lambda a, b: (a, b)),
    L.first: (1, operator.itemgetter(0)),
    L.second: (1, operator.itemgetter(1)),
    core.ADD: (2, add),
    core.SUBTRACT: (2, lambda a, b: add(a, -b)),
    core.MULTIPLY: (2, times),
    core.NEGATE: (1, operator.neg),
    core.LE: (2, lambda a, b: compare(a, b) <= 0),
    core.LT: (2, lambda a, b: compare(a, b) < 0),
    core.GE: (2, lambda a, b: compare(a, b) >= 0),
    core.GT: (2, lambda a, b: compare(a, b) > 0),
    L.exp: (1, exp),
    L.floor: (1, lambda a: Fraction(math.floor(exact(a)))),
    L.Range: (2, Integers),
    L.EXPECTATION: (2, lambda law, f: total(times(mass, f(point)) for point, mass in law)),
    L.COIN: (0, lambda: [(False, Fraction(1, 2)), (True, Fraction(1, 2))]),
    L.inner: (2, lambda u, v: total(map(times, u, v))),
    L.plus: (2, lambda u, v: tuple(map(add, u, v))),
    L.scale: (2, lambda c, v: tuple(times(c, part) for part in v)),
}
IN_THE_MODEL = {
    core.EQ: (2, lambda model, kind, a, b: model.equal(a, b, kind[1])),
    L.FORALL: (1, lambda model, kind, test: model.for_all(test, kind[1][1])),
    core.DIVIDE: (2, Interpretation.divide),
    core.POWER: (2, Interpretation.power),
    L.ln: (1, Interpretation.ln),
    L.sqrt: (1, Interpretation.sqrt),
    L.Finite: (1, lambda model, kind, domain: model.listed(kind, domain) is not None),
    L.SUM: (2, fold(add, 0)),
    L.PRODUCT: (2, fold(times, 1)),
    L.SUP: (2, Interpretation.sup),
}
NOT_MODELLED = {L.PI, L.nth, L.ProductLaw, L.Given, L.VECTOR_SUM}
