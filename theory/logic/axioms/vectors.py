"""An inner product is symmetric, linear and non-negative."""

from theory.logic.axioms.axiom import A, Axiom, c, x
from theory.logic.terms.core import Lambda, Var
from theory.logic.terms.language import VECTOR_SUM, Finite, Sum, inner, plus, scale
from theory.logic.terms.sorts import ALPHA, VECTOR, function

u, v, w = (Var(name, VECTOR) for name in "uvw")
f = Var("f", function(ALPHA, VECTOR))

inner_symmetric = Axiom(
    "inner-symmetric", "An inner product is symmetric.", (), inner(u, v).eq(inner(v, u))
)
inner_nonnegative = Axiom(
    "inner-nonnegative", "A squared length is non-negative.", (), inner(u, u) >= 0
)
inner_linear = Axiom(
    "inner-linear",
    "An inner product is linear.",
    (),
    inner(u, plus(v, w)).eq(inner(u, v) + inner(u, w)) & inner(u, scale(c, v)).eq(c * inner(u, v)),
)
inner_of_sum = Axiom(
    "inner-of-sum",
    "An inner product commutes with finite sums.",
    (Finite(A),),
    inner(u, VECTOR_SUM(A, Lambda(x, f(x)))).eq(Sum(x, A, inner(u, f(x)))),
)
