"""Theorem 7 for classification: equation (8) and Theorem 6.3 at the identity map."""

from theory.bounds.paper import kernels, thm6
from theory.bounds.paper.eq8 import LABELLED, H, eq8, h, labelled, margin, phi, ramp, x
from theory.bounds.paper.events import conclude, for_member, name_event
from theory.bounds.paper.kernels import B, InKernelBall, value_bounded
from theory.bounds.paper.setting import (
    CONFIDENT,
    Z,
    delta,
    i,
    identity_map,
    n,
    one_class,
    p,
    result,
)
from theory.logic.kernel.rules import Theorem
from theory.logic.lemmas.linear import linearity
from theory.logic.lemmas.probability import as_mean, marginal
from theory.logic.lemmas.sums import size_of_range, sum_of_one
from theory.logic.proof.abbreviation import Abbreviation
from theory.logic.proof.calc import Proof
from theory.logic.proof.statement import Confidence, Statement
from theory.logic.terms.core import Lambda, Var
from theory.logic.terms.language import (
    Abs,
    E,
    ForAll,
    NonEmpty,
    P,
    Range,
    Sum,
    first,
    iid,
    indicator,
    ln,
    natural,
    second,
    sqrt,
)
from theory.logic.terms.sorts import BOOL, GAMMA, REAL, function, law_of, sequence_of

z = Var("(x, y)", LABELLED)
source = Var("D", law_of(LABELLED))
S, K = Var("S", sequence_of(LABELLED), 1), Var("K", function(GAMMA, GAMMA, REAL))
ghost = Var("S_tilde", S.sort, 1)
law = iid(n, source)
inputs = Range(1, n)
KERNEL_BALL = (NonEmpty(H), B > 0, InKernelBall(H, K, B))
IID_SAMPLE = ("Let ", S, " be a sample of i.i.d. labelled examples, drawn from ", law, ".")


def parts_of(example: Var) -> list[Abbreviation]:
    """x and y, for an example whose name is (x, y)."""
    input_, label = example.name[1:-1].split(", ")
    return [
        Abbreviation(Var(input_, GAMMA), (), first(example), ()),
        Abbreviation(Var(label, BOOL), (), second(example), ()),
    ]


def know_values_bounded(proof: Proof) -> Theorem:
    claim = ForAll(h, ForAll(x, Abs(h(x)) <= B * sqrt(K(x, x))), within=H)
    return proof.note(claim, "the class lies in a kernel's ball", by=value_bounded.at(H_cal=H))


empirical = 1 / n * Sum(i, inputs, ramp(margin(S(i))))
complexity = 2 * B / n * sqrt(Sum(i, inputs, K(first(S(i)), first(S(i)))))
confidence = 3 * sqrt(ln(2 / delta) / (2 * n))


@result(
    id="thm7a",
    title="Theorem 7 for classification",
    setting=IID_SAMPLE,
    abbreviations=[*labelled("", S(i)), *parts_of(z)],
    hypotheses=(natural(n), *KERNEL_BALL, *CONFIDENT),
    confidence=Confidence(S, law, 1 - delta),
    for_all=(h, H),
    inequality=P(z, source, margin(z) <= 0) <= empirical + complexity + confidence,
)
def thm7a(proof: Proof, statement: Statement) -> None:
    classification_bound(proof, statement, eq8)


def classification_bound(proof: Proof, statement: Statement, general: Statement) -> None:
    """The argument, from equation (8) with any confidence term."""
    know_values_bounded(proof)
    reason = "equation (8), for the identity map and one class of weight 1"
    likely = proof.apply(
        general.theorem, identity_map(n, Lambda(p, source), phi), reason, by=sum_of_one
    )
    proof.abbreviate(labelled("_tilde", ghost(i), ", in a copy of the sample."))
    event = name_event(proof, likely, reason, S)
    with proof.given(S, event, h, H(h)):
        values = one_class(n) | {Z: Lambda(i, first(S(i))), kernels.H: H}
        ball = proof.apply(thm6.thm6_3.theorem, values, "Theorem 6.3", by=sum_of_one)
        risk, bound = for_member(proof, event, h).claim.operands
        error = Lambda(z, indicator(margin(z) <= 0))
        (
            proof.calc(statement.inequality.operands[0])
            .eq(
                1 / n * Sum(i, inputs, E(z, source, error(z))),
                "an average of equal terms",
                by=[as_mean, linearity, size_of_range],
            )
            .eq(risk, "the examples have one law", by=[as_mean, marginal.at(f=error)])
            .le(bound, "the assumed event")
            .le(empirical + ball.claim.operands[1] + bound.operands[1], "Theorem 6.3", by=ball)
            .eq(statement.inequality.operands[1], "algebra")
            .qed()
        )
    conclude(proof, statement, likely)
