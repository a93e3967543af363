"""How the notions that the paper does not have are written."""

from theory.bounds.extensions.classes import InL1Ball, Labels
from theory.logic.lemmas.relative_entropy import KL, FiniteKL
from theory.printing.notation import Binding, Notation

NOTATION = {
    KL: Notation(r"\operatorname{KL}⟨#1 \,\|\, #2⟩"),
    FiniteKL: Notation(
        r"#1 \text{ with } \operatorname{KL}⟨#1 \,\|\, #2⟩ < \infty", Binding.RELATION
    ),
    InL1Ball: Notation(
        r"#1 = \sum_{p=1}^{#3} \theta_p {#2}_p \text{ with } \lVert \theta \rVert_1 \le #4",
        Binding.RELATION,
    ),
    Labels: Notation(
        r"#1 \text{ labels any } #2 \text{ examples in at most } #3 \text{ ways}", Binding.RELATION
    ),
}
