"""The setting of the held-out bounds: one loss with values in [0, 1], fixed before the sample is drawn."""

from theory.paper.setting import CONFIDENT, INDEPENDENT_COVER, ZERO, N, S, examples, i, law, phi
from theory.proof.abbreviation import Abbreviation
from theory.terms.core import Var
from theory.terms.language import E, ForAll, Sum
from theory.terms.sorts import BETA, REAL, function

loss, z = Var("ell", function(BETA, REAL)), Var("z", BETA)
r, r_hat = Var("r"), Var("r_hat")
empirical = 1 / N * Sum(i, examples, loss(phi(i, S)))
risk = E(S, law, empirical)

HYPOTHESES = (*INDEPENDENT_COVER, ForAll(z, (ZERO <= loss(z)) & (loss(z) <= 1)), *CONFIDENT)
EMPIRICAL, RISK = Abbreviation(r_hat, (), empirical), Abbreviation(r, (), risk)
