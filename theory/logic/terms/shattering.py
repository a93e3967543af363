"""How many ways a class labels a sample. `label(h, x)` says whether h calls x positive."""

from theory.logic.terms.core import Lambda, Number, Term, Var
from theory.logic.terms.language import (
    TRUE,
    ForAll,
    Image,
    Range,
    Sum,
    Sup,
    binomial,
    define,
    integer,
    lambdas,
    size,
)
from theory.logic.terms.sorts import ALPHA, BETA, BOOL, function, sequence_of, set_of

H, h = Var("H", set_of(ALPHA)), Var("h", ALPHA)
label, S = Var("label", function(ALPHA, BETA, BOOL)), Var("S", sequence_of(BETA), 1)
d, i, n = Var("d"), Var("i"), Var("n")

labellings = Image(lambdas([h, i], Range(1, n, i) & label(h, S(i))), H)
growth = define("growth", [H, label, n], Sup(S, Lambda(S, TRUE), size(labellings)))
_is_shattered = integer(n) & size(labellings).eq(Number(2) ** n)
VCAtMost = define("vc_at_most", [H, label, d], ForAll(n, ForAll(S, _is_shattered.implies(n <= d))))


def small_subsets(count: Term, most: Term) -> Term:
    """The number of subsets with at most so many members."""
    return Sum(i, Range(0, most), binomial(count, i))
