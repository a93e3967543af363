"""The one fact of combinatorics that the laws of sums do not give."""

from theory.logic.axioms.axiom import Axiom
from theory.logic.terms.language import Finite, integer, size
from theory.logic.terms.shattering import H, VCAtMost, d, label, labellings, n, small_subsets

sauer = Axiom(
    "sauer",
    "Sauer's lemma: a class that shatters no more than d points has at most Σ C(n, i) "
    "labellings of n points, with i from 0 to d.",
    (VCAtMost(H, label, d), integer(n) & (n >= 0), d >= 0),
    Finite(labellings) & (size(labellings) <= small_subsets(n, d)),
)
