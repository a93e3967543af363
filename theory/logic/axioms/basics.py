"""Functions, pairs, induction, and the laws of roots, powers, exp and ln."""

from theory.logic.axioms.axiom import Axiom, a, b, k, n, x, y
from theory.logic.terms.core import Number, Var
from theory.logic.terms.language import ForAll, exp, first, integer, ln, pair, second, sqrt
from theory.logic.terms.sorts import ALPHA, BETA, REAL, function, set_of

f, g = Var("f", function(ALPHA, BETA)), Var("g", function(ALPHA, BETA))
A = Var("A", set_of(REAL))

extensionality = Axiom(
    "extensionality",
    "Functions with the same values are equal.",
    (ForAll(x, f(x).eq(g(x))),),
    f.eq(g),
)
pair_parts = Axiom(
    "pair-parts",
    "A pair holds its two parts.",
    (),
    first(pair(x, y)).eq(x) & second(pair(x, y)).eq(y),
)
induction = Axiom(
    "induction",
    "Induction over the integers from 0.",
    (A(0), ForAll(k, (integer(k) & (k >= 0) & A(k)).implies(A(k + 1))), integer(n), n >= 0),
    A(n),
)
square_root = Axiom(
    "square-root",
    "The square root is the non-negative root.",
    (a >= 0,),
    (sqrt(a) >= 0) & (sqrt(a) ** 2).eq(a),
)
exp_of_sum = Axiom(
    "exp-of-sum", "exp turns sums into products.", (), exp(a + b).eq(exp(a) * exp(b))
)
exp_tangent = Axiom("exp-tangent", "exp lies above its tangent at 0.", (), exp(a) >= Number(1) + a)
exp_of_ln = Axiom("exp-of-ln", "ln is the inverse of exp.", (a > 0,), exp(ln(a)).eq(a))
real_power = Axiom(
    "real-power",
    "A power of a positive number, by exp and ln.",
    (a > 0,),
    (a**b).eq(exp(b * ln(a))),
)
power_of_zero = Axiom(
    "power-of-zero", "A positive power of 0 is 0.", (a.eq(0), b > 0), (a**b).eq(0)
)
integer_power = Axiom(
    "integer-power",
    "An integer power is a repeated product.",
    (integer(k), a.ne(0) | (k >= 0)),
    (a ** (k + 1)).eq(a**k * a),
)
