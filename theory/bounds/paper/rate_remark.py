"""The closing remark: the rates 1/min(n₊, n₋) and 1/n₊ + 1/n₋ are within a factor 2."""

from theory.bounds.paper.pairs import n_minus, n_plus
from theory.bounds.paper.setting import result
from theory.logic.proof.calc import Proof
from theory.logic.proof.statement import Statement
from theory.logic.terms.language import Max, Min, natural

smaller = Min(n_plus, n_minus)
larger = Max(n_plus, n_minus)
rate = 1 / n_plus + 1 / n_minus


@result(
    id="rate-remark",
    title="The remark on rates",
    hypotheses=(natural(n_plus), natural(n_minus)),
    inequality=rate <= 2 / smaller,
    also=[1 / smaller < rate, rate.eq(2 / smaller).eq(n_plus.eq(n_minus))],
)
def rate_remark(proof: Proof, statement: Statement) -> None:
    factored = 1 / smaller * (1 + smaller / larger)
    proof.have(rate.eq(factored), "algebra")
    proof.have(factored <= statement.inequality.operands[1], "the ratio of the counts is at most 1")
    proof.have(1 / smaller < factored, "the ratio of the counts is positive")
    proof.note(statement.also[1], "the ratio is 1 just when the counts agree")
