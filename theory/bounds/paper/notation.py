"""How the notions of the results are written."""

from theory.bounds.paper import complexity
from theory.bounds.paper.eq8 import ramp
from theory.bounds.paper.kernels import InKernelBall
from theory.logic.lemmas.binomial import TailMean
from theory.logic.lemmas.divergence import kl
from theory.printing.notation import Binding, Notation

NOTATION = {
    ramp: Notation(r"\phi⟨#1⟩", explained=True),
    complexity.Rademacher: Notation(r"\hat{R}_{#3}⟨#1, #2⟩", explained=True),
    complexity.MeanRademacher: Notation(r"R_{#3}⟨#1⟩", explained=True),
    complexity.FractionalRademacher: Notation(r"\hat{R}^*⟨#1, #2⟩", explained=True),
    complexity.MeanFractionalRademacher: Notation(r"R^*⟨#1, #2⟩", explained=True),
    kl: Notation(r"\operatorname{kl}⟨#1, #2⟩", explained=True),
    TailMean: Notation(r"\operatorname{tail}⟨#1, #2, #3⟩", explained=True),
    InKernelBall: Notation(
        r"#1 \text{ lies in the ball of radius } #3"
        r" \text{ of the RKHS of a positive semidefinite kernel } #2",
        Binding.RELATION,
    ),
}

# The letter in a template that a user may rename.
LETTERS = {
    ramp: "phi",
    complexity.Rademacher: "R",
    complexity.MeanRademacher: "R",
    complexity.FractionalRademacher: "R",
    complexity.MeanFractionalRademacher: "R",
}
