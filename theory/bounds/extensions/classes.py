"""Two ways to be a small class: few labellings of a sample, or short weights on given features."""

from theory.bounds.paper.kernels import B, H, h, x
from theory.bounds.paper.setting import N, Z, examples, i, p
from theory.logic.terms.core import Var
from theory.logic.terms.language import (
    Abs,
    Exists,
    Finite,
    ForAll,
    If,
    Image,
    Range,
    Sum,
    define,
    lambdas,
    size,
)
from theory.logic.terms.sorts import BETA, REAL, function, sequence_of

labelling = lambdas([h, i], If(examples(i), h(Z(i)), 0))
_ways, _all = Var("M"), Image(labelling, H)
Labels = define("labels", [H, N, _ways], ForAll(Z, Finite(_all) & (size(_all) <= _ways)))

d = Var("d")
features = Range(1, d)
feature, theta = Var("x", function(REAL, BETA, REAL), 1), Var("theta", sequence_of(REAL), 1)
length = Sum(p, features, Abs(theta(p)))
combination = lambdas([x], Sum(p, features, theta(p) * feature(p, x)))
InL1Ball = define(
    "in_l1_ball",
    [h, feature, d, B],
    Exists(theta, (length <= B) & ForAll(x, h(x).eq(combination(x)))),
)
