"""Equation (4): Theorem 4 at the identity map is the classical Rademacher bound."""

from theory.bounds.paper.complexity import MeanRademacher, Q, Rademacher, q
from theory.bounds.paper.events import conclude, for_member, name_event
from theory.bounds.paper.setting import CONFIDENT, N, Z, delta, examples, i, identity_map, p, result
from theory.bounds.paper.thm4 import UNIT_CLASS, by_definition, thm4a, z
from theory.logic.axioms.probability import expectation_of_sum
from theory.logic.lemmas.linear import linearity
from theory.logic.lemmas.probability import marginal
from theory.logic.lemmas.sums import size_of_range, sum_of_one
from theory.logic.proof import logic
from theory.logic.proof.calc import Proof
from theory.logic.proof.statement import Confidence, Statement
from theory.logic.terms.core import Lambda, Var
from theory.logic.terms.language import E, Sum, iid, ln, natural, sqrt
from theory.logic.terms.sorts import BETA, law_of

source = Var("D", law_of(BETA))
law = iid(N, source)
empirical = 1 / N * Sum(i, examples, q(Z(i)))
complexity = MeanRademacher(Q, source, N)


@result(
    id="eq4",
    title="Equation (4): the Rademacher bound for i.i.d. data",
    setting=("Let ", Z, " be drawn from ", law, "."),
    hypotheses=(natural(N), *UNIT_CLASS, *CONFIDENT),
    confidence=Confidence(Z, law, 1 - delta),
    for_all=(q, Q),
    inequality=E(z, source, q(z)) <= empirical + complexity + sqrt(ln(1 / delta) / (2 * N)),
    parts={"complexity": complexity},
)
def eq4(proof: Proof, statement: Statement) -> None:
    reason = "Theorem 4a, for the identity map and one class of weight 1"
    likely = proof.apply(thm4a.theorem, identity_map(N, Lambda(p, source)), reason, by=sum_of_one)
    event = name_event(proof, likely, reason, Z)
    fractional, margin = event.operands[0](q).operands[1].operands[1].operands

    unfolded = logic.unfolding(fractional).claim.operands[1]
    same = (
        proof.calc(fractional)
        .eq(unfolded, "Definition 3", by=by_definition)
        .eq(
            E(Z, law, Rademacher(Q, Z, examples, N)),
            "there is one class",
            by=[by_definition, sum_of_one, size_of_range],
        )
        .eq(complexity, "the Rademacher complexity", by=by_definition)
        .qed()
    )
    with proof.given(Z, event, q, Q(q)):
        (
            proof.calc(E(z, source, q(z)))
            .eq(
                1 / N * Sum(i, examples, E(z, source, q(z))),
                "an average of equal terms",
                by=[linearity, size_of_range],
            )
            .eq(
                1 / N * Sum(i, examples, E(Z, law, q(Z(i)))),
                "the examples have one law",
                by=marginal,
            )
            .eq(E(Z, law, empirical), "linearity", by=[expectation_of_sum, linearity])
            .le(
                empirical + complexity + margin,
                "the assumed event",
                by=[for_member(proof, event, q), same],
            )
            .eq(statement.inequality.operands[1], "algebra")
            .qed()
        )
    conclude(proof, statement, likely)
