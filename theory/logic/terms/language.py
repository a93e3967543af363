"""The primitive constants, the binders, and the general notions that are defined from them.

A set is its membership test, so `A(x)` says x ∈ A. Every function is total: outside its domain
(1/0, √−1, an unbounded supremum) it has some fixed value, about which no axiom says anything. a/0
is a·(1/0).
"""

from collections.abc import Sequence
from functools import reduce

from theory.logic.terms.core import Const, Lambda, Operand, Term, Var, as_term
from theory.logic.terms.sorts import (
    ALPHA,
    BETA,
    BOOL,
    REAL,
    VECTOR,
    function,
    law_of,
    pair_of,
    sequence_of,
    set_of,
)


def lambdas(variables: Sequence[Var], body: Operand) -> Term:
    return reduce(
        lambda inner, variable: Lambda(variable, inner), reversed(variables), as_term(body)
    )


def define(name: str, parameters: Sequence[Var], body: Term) -> Const:
    """Name a term. A definition adds no axiom: the kernel can only unfold it."""
    return Const(name, lambdas(parameters, body))


_x, _y, _M, _L = Var("x"), Var("y"), Var("M"), Var("L")
_i, _k, _n = Var("i"), Var("k"), Var("n")
_p = Var("p", BOOL)
_a = Var("x", ALPHA)
_A, _B = Var("A", set_of(ALPHA)), Var("B", set_of(ALPHA))
_f = Var("f", function(ALPHA, REAL))

# Logic.
TRUE, FALSE = Const("true", BOOL), Const("false", BOOL)
FORALL = Const("forall", function(set_of(ALPHA), BOOL))
EXISTS = define("exists", [_A], ~FORALL(Lambda(_a, ~_A(_a))))
If = Const("if", function(BOOL, ALPHA, ALPHA, ALPHA))
pair = Const("pair", function(ALPHA, BETA, pair_of(ALPHA, BETA)))
first = Const("first", function(pair_of(ALPHA, BETA), ALPHA))
second = Const("second", function(pair_of(ALPHA, BETA), BETA))


def ForAll(variable: Var, claim: Term, within: Term | None = None) -> Term:
    return FORALL(Lambda(variable, claim if within is None else within(variable).implies(claim)))


def Exists(variable: Var, claim: Term, within: Term | None = None) -> Term:
    return EXISTS(Lambda(variable, claim if within is None else within(variable) & claim))


def implication(premises: Sequence[Term], conclusion: Term) -> Term:
    return reduce(lambda claim, premise: premise.implies(claim), reversed(premises), conclusion)


# Numbers.
sqrt, exp, ln, floor = (
    Const(name, function(REAL, REAL)) for name in ("sqrt", "exp", "ln", "floor")
)
PI = Const("pi", REAL)
ceil = define("ceil", [_x], -floor(-_x))
root = define(
    "root", [_n, _x], If(_x >= 0, _x ** (1 / _n), -((-_x) ** (1 / _n)))
)  # Meant for odd n if x < 0.
sinh = define("sinh", [_x], (exp(_x) - exp(-_x)) / 2)
cosh = define("cosh", [_x], (exp(_x) + exp(-_x)) / 2)
tanh = define("tanh", [_x], sinh(_x) / cosh(_x))
signum = define("signum", [_x], If(_x > 0, 1, If(_x < 0, -1, 0)))
integer = define("integer", [_x], floor(_x).eq(_x))
natural = define("natural", [_x], integer(_x) & (_x >= 1))
Abs = define("abs", [_x], If(_x >= 0, _x, -_x))
Min = define("min", [_x, _y], If(_x <= _y, _x, _y))
Max = define("max", [_x, _y], If(_x >= _y, _x, _y))
indicator = define("indicator", [_p], If(_p, 1, 0))
sign = define(
    "sign", [_p], If(_p, 1, -1)
)  # Labels and Rademacher signs are truth values, read as ±1.
_u = Var("u", function(REAL, REAL))
Lipschitz = define(
    "lipschitz", [_u, _L], ForAll(_x, ForAll(_y, Abs(_u(_x) - _u(_y)) <= _L * Abs(_x - _y)))
)

# Sets and sums.
Range = define("range", [_k, _n, _i], integer(_i) & (_k <= _i) & (_i <= _n))
Finite = Const("finite", function(set_of(ALPHA), BOOL))
NonEmpty = define("nonempty", [_A], Exists(_a, _A(_a)))
Subset = define("subset", [_A, _B], ForAll(_a, _B(_a), within=_A))
_map, _b = Var("F", function(ALPHA, BETA)), Var("y", BETA)
Image = define("image", [_map, _A, _b], Exists(_a, _b.eq(_map(_a)), within=_A))
SUM = Const("sum", function(set_of(ALPHA), _f.sort, REAL))
PRODUCT = Const("product", SUM.sort)
nth = Const(
    "nth", function(set_of(REAL), REAL, REAL)
)  # The members of a finite set, in increasing order.


def Sum(variable: Var, domain: Term, body: Operand) -> Term:
    return SUM(domain, Lambda(variable, body))


def Product(variable: Var, domain: Term, body: Operand) -> Term:
    return PRODUCT(domain, Lambda(variable, body))


factorial = define("factorial", [_n], Product(_i, Range(1, _n), _i))
binomial = define(
    "binomial", [_x, _k], If(_k >= 0, Product(_i, Range(1, _k), (_x - _i + 1) / _i), 0)
)


def size(domain: Term) -> Term:
    return Sum(Var("i", domain.sort.parts[0]), domain, 1)


# Suprema.
SUP = Const("sup", function(set_of(ALPHA), _f.sort, REAL))
INF = define("inf", [_A, _f], -SUP(_A, Lambda(_a, -_f(_a))))
BoundedAbove = define("bounded_above", [_A, _f], Exists(_M, ForAll(_a, _f(_a) <= _M, within=_A)))
BoundedOn = define("bounded_on", [_A, _f], Exists(_M, ForAll(_a, Abs(_f(_a)) <= _M, within=_A)))
Bounded = define("bounded", [_f], Exists(_M, ForAll(_a, Abs(_f(_a)) <= _M)))


def Sup(variable: Var, domain: Term, body: Operand) -> Term:
    return SUP(domain, Lambda(variable, body))


# Probability.
_law = Var("D", law_of(ALPHA))
EXPECTATION = Const("expectation", function(law_of(ALPHA), _f.sort, REAL))
PROBABILITY = define("probability", [_law, _A], EXPECTATION(_law, Lambda(_a, indicator(_A(_a)))))
# The law of S with independent S(p) ~ D(p) for p = 1..n. Every other S(p) is one fixed value of the
# sort.
ProductLaw = Const(
    "product_law", function(REAL, sequence_of(law_of(ALPHA)), law_of(sequence_of(ALPHA)))
)
Given = Const("given", function(law_of(ALPHA), set_of(ALPHA), law_of(ALPHA)))
COIN = Const("coin", law_of(BOOL))


def E(variable: Var, law: Term, body: Operand) -> Term:
    return EXPECTATION(law, Lambda(variable, body))


def P(variable: Var, law: Term, event: Term) -> Term:
    return PROBABILITY(law, Lambda(variable, event))


_other = Var("g", _f.sort)
_centred = _f(_a) - E(_a, _law, _f(_a))
VARIANCE = define("variance", [_law, _f], E(_a, _law, _centred**2))
COVARIANCE = define(
    "covariance", [_law, _f, _other], E(_a, _law, _centred * (_other(_a) - E(_a, _law, _other(_a))))
)

# The variables X(ω)(i), for i in the finite set I, are mutually independent when ω ~ D.
_X, _tests = Var("X", function(ALPHA, sequence_of(BETA))), Var("g", function(REAL, BETA, REAL), 1)
_I, _test = Var("I", set_of(REAL)), _tests(_i, _X(_a, _i))
_factorises = E(_a, _law, Product(_i, _I, _test)).eq(Product(_i, _I, E(_a, _law, _test)))
Independent = define(
    "independent",
    [_law, _I, _X],
    ForAll(_tests, ForAll(_i, Bounded(Lambda(_a, _test)), within=_I).implies(_factorises)),
)


def iid(n: Term, law: Term) -> Term:
    return ProductLaw(n, Lambda(Var("_"), law))


def signs(n: Term) -> Term:
    """The law of n independent Rademacher signs."""
    return iid(n, COIN)


# Functions of many coordinates.
_Z, _Y = Var("z", sequence_of(ALPHA), 1), Var("z'", sequence_of(ALPHA), 1)
_blocks = Var("A", sequence_of(set_of(REAL)), 1)
_g, _h = Var("g", function(_Z.sort, BETA)), Var("g", function(_Z.sort, REAL))
_c = Var("beta", sequence_of(REAL), 1)


def differ_only_at(index: Term, one: Term, other: Term) -> Term:
    k = Var("k'") if _k in index.free | one.free | other.free else _k
    return ForAll(k, k.ne(index).implies(one(k).eq(other(k))))


DependsOnly = define(
    "depends_only",
    [_g, _I],
    ForAll(_Z, ForAll(_Y, ForAll(_i, _Z(_i).eq(_Y(_i)), within=_I).implies(_g(_Z).eq(_g(_Y))))),
)
_moves_little = differ_only_at(_i, _Z, _Y).implies(Abs(_h(_Z) - _h(_Y)) <= _c(_i))
BoundedDifferences = define(
    "bounded_differences",
    [_h, _I, _c],
    ForAll(_i, ForAll(_Z, ForAll(_Y, _moves_little)), within=_I),
)
_apart = ForAll(Var("p"), (_blocks(_i, Var("p")) & _blocks(_k, Var("p"))).implies(_i.eq(_k)))
Disjoint = define("disjoint", [_blocks, _I], ForAll(_i, ForAll(_k, _apart, within=_I), within=_I))

# One inner-product space, of any dimension.
inner = Const("inner", function(VECTOR, VECTOR, REAL))
plus = Const("plus", function(VECTOR, VECTOR, VECTOR))
scale = Const("scale", function(REAL, VECTOR, VECTOR))
VECTOR_SUM = Const("vector_sum", function(set_of(ALPHA), function(ALPHA, VECTOR), VECTOR))
_v = Var("v", VECTOR)
norm = define("norm", [_v], sqrt(inner(_v, _v)))
