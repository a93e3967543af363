"""What it means for variables on any space to be examples in the sense of Theorem 2."""

from collections.abc import Sequence
from functools import reduce

from theory.bounds.paper import setting
from theory.bounds.paper.setting import C, N, Z, chi, classes, examples, i, j, kappa, n, support, w
from theory.logic.axioms.axiom import f, x
from theory.logic.axioms.probability import X, beta, mu
from theory.logic.terms.core import Term, Var, resort, resort_variable
from theory.logic.terms.language import (
    BoundedDifferences,
    DependsOnly,
    E,
    Exists,
    ForAll,
    Sum,
    define,
)
from theory.logic.terms.sorts import ALPHA, REAL, Sort, function

# The independent inputs are of a sort about which nothing is assumed.
INPUTS = {ALPHA: Sort("input")}
S, D, phi = (resort_variable(variable, INPUTS) for variable in (setting.S, setting.D, setting.phi))
law = resort(setting.law, INPUTS)
mapped = setting.mapped(S, phi)
test = Var("u", function(REAL, REAL))
# As in Theorem 2.
statistic, part = Var("f", function(Z.sort, REAL)), Var("f", function(REAL, Z.sort, REAL), 1)

SAME_LAW = ForAll(
    statistic,
    DependsOnly(statistic, examples).implies(
        ForAll(test, E(S, law, test(statistic(mapped))).eq(E(x, mu, test(statistic(X(x))))))
    ),
)
COVER = (*(resort(hypothesis, INPUTS) for hypothesis in setting.INDEPENDENT_COVER), SAME_LAW)
COVER_WITNESSES = (n, D, phi, support, kappa, C, w)
SPLIT = (
    *COVER,
    ForAll(x, f(x).eq(statistic(X(x)))),
    DependsOnly(statistic, examples),
    ForAll(Z, statistic(Z).eq(Sum(j, classes, w(j) * part(j, Z)))),
    ForAll(j, DependsOnly(part(j), C(j)), within=classes),
    ForAll(j, BoundedDifferences(part(j), C(j), beta), within=classes),
    ForAll(i, beta(i) >= 0, within=examples),
)
SPLIT_WITNESSES = (*COVER_WITNESSES, statistic, part)


def _for_some(witnesses: Sequence[Var], claims: Sequence[Term]) -> Term:
    return reduce(
        lambda claim, witness: Exists(witness, claim),
        reversed(witnesses),
        reduce(Term.__and__, claims),
    )


# X₁, …, X_N have the law of φ(S), for independent inputs S and a map φ with a cover of weight χ.
Covered = define("covered", [mu, N, X, chi], _for_some(COVER_WITNESSES, COVER))
# Moreover f is a weighted sum of one function of each class, with the bounded differences β.
Splits = define("splits", [mu, f, N, X, chi, beta], _for_some(SPLIT_WITNESSES, SPLIT))
