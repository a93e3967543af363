"""Definition 1: independent inputs, a fixed map to examples, and a fractional cover of those."""

from collections.abc import Callable

from theory.logic.lemmas.bounded import STANDARD
from theory.logic.proof.calc import Proof
from theory.logic.proof.statement import Confidence, Statement
from theory.logic.terms.core import Lambda, Number, Term, Var
from theory.logic.terms.language import (
    DependsOnly,
    Disjoint,
    ForAll,
    ProductLaw,
    Range,
    Subset,
    Sum,
    indicator,
    lambdas,
    natural,
)
from theory.logic.terms.sorts import ALPHA, BETA, REAL, function, law_of, sequence_of, set_of

ZERO = Number(0)  # On the left of a comparison, which Python would turn round for a plain 0.
i, j, k, p = (Var(name) for name in "ijkp")
n, N, kappa, chi, delta = (Var(name) for name in ("n", "N", "kappa", "chi", "delta"))

D = Var("D", sequence_of(law_of(ALPHA)), 1)
S, ghost = Var("S", sequence_of(ALPHA), 1), Var("S_tilde", sequence_of(ALPHA), 1)
phi = Var("varphi", function(REAL, S.sort, BETA), 1)
support = Var("I", sequence_of(set_of(REAL)), 1)
C, w = Var("C", sequence_of(set_of(REAL)), 1), Var("w", sequence_of(REAL), 1)
Z = Var("z", sequence_of(BETA), 1)

examples = Range(1, N)
classes = Range(1, kappa)
law = ProductLaw(n, D)
with_confidence = Confidence(S, law, 1 - delta)

EXACT = (
    ForAll(j, Subset(C(j), examples), within=classes),
    ForAll(i, Sum(j, classes, w(j) * indicator(C(j, i))).eq(1), within=examples),
)
WEIGHTED = (natural(N), EXACT[0], ForAll(j, w(j) > 0, within=classes))
COVER = (*WEIGHTED, EXACT[1], chi.eq(Sum(j, classes, w(j))))
INDEPENDENT_COVER = (
    *COVER,
    ForAll(i, DependsOnly(phi(i), support(i)), within=examples),
    ForAll(j, Disjoint(support, C(j)), within=classes),
)
CONFIDENT = ((ZERO < delta) & (delta < 1),)
SAMPLE = (
    "Let ",
    S,
    " be drawn from ",
    law,
    ", and let the examples ",
    phi(i, S),
    " be fixed functions of it.",
)


def mapped(sample: Term, by: Term = phi) -> Term:
    """φ(S), the sequence of examples."""
    return Lambda(i, by(i, sample))


def identity_map(count: Term, laws: Term, mapping: Var = phi) -> dict[Var, Term]:
    """Each input is an example, and one class of weight 1 holds them all."""
    sample = Var("S", sequence_of(laws.sort.parts[1].parts[0]), 1)
    return {
        n: count,
        D: laws,
        mapping: lambdas([i, sample], sample(i)),
        support: lambdas([i, p], p.eq(i)),
        **one_class(count),
    }


def one_class(count: Term) -> dict[Var, Term]:
    return {
        N: count,
        kappa: Number(1),
        chi: Number(1),
        C: Lambda(j, Range(1, count)),
        w: Lambda(j, 1),
    }


def result(**fields: object) -> Callable[[Callable[[Proof, Statement], object]], Statement]:
    """State a result. The decorated function is its derivation."""
    return lambda argument: Statement(library=STANDARD, argument=argument, **fields)  # type: ignore[arg-type]
