"""The growth function of a class, as a bound on the ways in which it labels a sample."""

from theory.bounds.paper.kernels import H, h
from theory.bounds.paper.setting import N, Z, examples, i
from theory.logic.terms.core import Var
from theory.logic.terms.language import Finite, ForAll, If, Image, define, lambdas, size

labelling = lambdas([h, i], If(examples(i), h(Z(i)), 0))
_ways, _all = Var("M"), Image(labelling, H)
Labels = define("labels", [H, N, _ways], ForAll(Z, Finite(_all) & (size(_all) <= _ways)))
