"""The supremum is the least upper bound. It need not be attained."""

from theory.logic.axioms.axiom import A, Axiom, Y, c, f, x, y
from theory.logic.terms.core import Var
from theory.logic.terms.language import BoundedAbove, Exists, Finite, ForAll, NonEmpty, Sup
from theory.logic.terms.sorts import ALPHA, BETA, REAL, function

member = Var("u", ALPHA)
g = Var("g", function(BETA, REAL))

sup_upper = Axiom(
    "sup-upper",
    "A finite supremum is an upper bound.",
    (A(member), BoundedAbove(A, f)),
    f(member) <= Sup(x, A, f(x)),
)
sup_least = Axiom(
    "sup-least",
    "The supremum over a non-empty set is below every upper bound.",
    (ForAll(x, f(x) <= c, within=A), NonEmpty(A)),
    Sup(x, A, f(x)) <= c,
)
sup_of_values = Axiom(
    "sup-of-values",
    "A supremum, finite or not, depends only on the set of values.",
    (
        ForAll(x, Exists(y, f(x).eq(g(y)), within=Y), within=A),
        ForAll(y, Exists(x, f(x).eq(g(y)), within=A), within=Y),
    ),
    Sup(x, A, f(x)).eq(Sup(y, Y, g(y))),
)
finite_maximum = Axiom(
    "finite-maximum",
    "On a finite non-empty set the supremum is attained.",
    (Finite(A), NonEmpty(A)),
    Exists(member, ForAll(x, f(x) <= f(member), within=A), within=A),
)
