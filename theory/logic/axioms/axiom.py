"""What an axiom is, and the symbols that the axioms share."""

from dataclasses import dataclass

from theory.logic.terms.core import Term, Var
from theory.logic.terms.language import implication
from theory.logic.terms.sorts import ALPHA, BETA, REAL, function, set_of


@dataclass(frozen=True)
class Axiom:
    """A textbook fact. It holds for all values of its free variables, and for all sorts."""

    name: str
    fact: str
    premises: tuple[Term, ...]
    conclusion: Term

    @property
    def formula(self) -> Term:
        return implication(self.premises, self.conclusion)


a, b, c, i, k, n, p, t = (Var(name) for name in "abciknpt")
x, y = Var("x", ALPHA), Var("y", BETA)
A, B = Var("A", set_of(ALPHA)), Var("B", set_of(ALPHA))
Y = Var("Y", set_of(BETA))
f, g = Var("f", function(ALPHA, REAL)), Var("g", function(ALPHA, REAL))
F = Var("F", function(ALPHA, BETA, REAL))
