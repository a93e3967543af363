"""Equation (8): the margin bound for any map."""

from theory.bounds.paper import setting, thm6
from theory.bounds.paper.complexity import Q, average_fit, fractional, sigma
from theory.bounds.paper.events import conclude, confidence_term, for_member, name_event
from theory.bounds.paper.setting import (
    CONFIDENT,
    INDEPENDENT_COVER,
    C,
    N,
    S,
    Z,
    delta,
    examples,
    ghost,
    i,
    j,
    law,
    mapped,
    result,
    with_confidence,
)
from theory.bounds.paper.thm4 import by_definition, radius, thm4b
from theory.logic.axioms.probability import expectation_of_sum
from theory.logic.lemmas.linear import linearity
from theory.logic.lemmas.order import below_largest_size, in_image, sup_over_image
from theory.logic.lemmas.probability import as_mean
from theory.logic.lemmas.signs import signs_symmetric
from theory.logic.proof.abbreviation import Abbreviation, Gloss
from theory.logic.proof.calc import Proof
from theory.logic.proof.statement import Statement
from theory.logic.terms.core import Lambda, Term, Var, resort
from theory.logic.terms.language import (
    Abs,
    BoundedOn,
    E,
    ForAll,
    Image,
    Max,
    Min,
    NonEmpty,
    P,
    Sum,
    Sup,
    define,
    first,
    indicator,
    lambdas,
    second,
    sign,
    signs,
)
from theory.logic.terms.sorts import BETA, BOOL, GAMMA, REAL, function, pair_of, sequence_of, set_of

t = Var("t")
ramp = define("ramp", [t], Min(1, Max(1 - t, 0)))

LABELLED = pair_of(GAMMA, BOOL)
x, z = Var("x", GAMMA), Var("z", LABELLED)
h = Var("h", function(GAMMA, REAL))
H = Var("H_cal", set_of(h.sort))
phi = Var("varphi", function(REAL, S.sort, LABELLED), 1)


def margin(example: Term) -> Term:
    return sign(second(example)) * h(first(example))


def labelled(name: str, example: Term, *end: str) -> list[Abbreviation]:
    """xᵢ and yᵢ for the two parts of the i-th example, with `name` appended to both."""
    inputs, labels = Var("x" + name, sequence_of(GAMMA), 1), Var("y" + name, sequence_of(REAL), 1)
    gloss: Gloss = (
        example,
        " has input ",
        inputs(i),
        " and label ",
        labels(i),
        ", which is ±1",
        *end,
    )
    return [
        Abbreviation(inputs, (i,), first(example), ()),
        Abbreviation(labels, (i,), sign(second(example)), gloss),
    ]


inputs = Lambda(i, first(phi(i, S)))
risk = 1 / N * Sum(i, examples, P(ghost, law, margin(phi(i, ghost)) <= 0))
empirical = 1 / N * Sum(i, examples, ramp(margin(phi(i, S))))


@result(
    id="eq8",
    title="Equation (8): the margin bound for interdependent data",
    setting=setting.SAMPLE,
    abbreviations=[*labelled("", phi(i, S)), *labelled("_tilde", phi(i, ghost))],
    hypotheses=(
        *(resort(hypothesis, {BETA: LABELLED}) for hypothesis in INDEPENDENT_COVER),
        NonEmpty(H),
        ForAll(x, BoundedOn(H, Lambda(h, h(x)))),
        *CONFIDENT,
    ),
    confidence=with_confidence,
    for_all=(h, H),
    inequality=risk <= empirical + fractional(H, inputs) + 3 * radius(2 / delta),
    parts={"complexity": fractional(H, inputs)},
)
def eq8(proof: Proof, statement: Statement) -> None:
    margin_bound(proof, statement, thm4b, "Theorem 4b")


def margin_bound(proof: Proof, statement: Statement, uniform: Statement, name: str) -> None:
    """The argument, from either form of Theorem 4 that has the complexity of the sample."""
    member = Var("q", function(LABELLED, REAL))
    sample = mapped(S, phi)
    margins = proof.let(Var("M_cal", set_of(member.sort)), [], Image(lambdas([h, z], margin(z)), H))
    losses = proof.let(
        Var("Q_cal", margins.sort), [], Image(lambdas([member, z], ramp(member(z))), margins)
    )
    proof.note(
        ForAll(x, ForAll(h, Abs(h(x)) <= Sup(h, H, Abs(h(x))), within=H)),
        "the suprema are finite",
        by=below_largest_size,
    )

    reason = f"{name}, for the ramp losses"
    likely = proof.apply(uniform.theorem, {Q: losses}, reason)
    event = name_event(proof, likely, reason)

    with proof.given(S):
        reason = "Theorem 6.1: the ramp is 1-Lipschitz"
        contracted = proof.apply(
            thm6.thm6_1.theorem, {Q: margins, Z: sample, thm6.u: ramp, thm6.L: 1}, reason
        )
        signed = E(sigma, signs(N), Sup(h, H, Sum(i, C(j), sign(sigma(i)) * margin(phi(i, S)))))
        flips = signs_symmetric.at(
            epsilon=Lambda(i, second(phi(i, S))), v=lambdas([i, h], h(inputs(i)))
        )
        (
            proof.calc(fractional(losses, sample))
            .le(fractional(margins, sample), reason, by=contracted)
            .eq(
                thm6.unfolded(average_fit(margins, sample, C(j), member)),
                "Definition 3",
                by=by_definition,
            )
            .eq(thm6.unfolded(signed), "the members of the class", by=sup_over_image)
            .eq(
                thm6.unfolded(average_fit(H, inputs, C(j), h)),
                "the signs absorb the labels",
                by=flips,
            )
            .eq(fractional(H, inputs), "Definition 3", by=by_definition)
            .qed()
        )
    complexity = proof.last

    with proof.given(S, event, h, H(h)):
        loss = Lambda(z, ramp(margin(z)))
        fresh = margin(phi(i, ghost))
        proof.note(margins(Lambda(z, margin(z))), by=in_image.at(u=h))
        proof.note(losses(loss), by=in_image.at(u=Lambda(z, margin(z))))
        deviation = for_member(proof, event, loss)
        (
            proof.calc(risk)
            .eq(
                1 / N * Sum(i, examples, E(ghost, law, indicator(fresh <= 0))),
                "a probability is a mean",
                by=as_mean,
            )
            .le(
                1 / N * Sum(i, examples, E(ghost, law, ramp(fresh))),
                "the ramp lies above the 0-1 loss",
            )
            .eq(
                E(ghost, law, 1 / N * Sum(i, examples, ramp(fresh))),
                "linearity",
                by=[expectation_of_sum, linearity],
            )
            .le(
                empirical + fractional(losses, sample) + confidence_term(uniform),
                "the assumed event",
                by=deviation,
            )
            .le(statement.inequality.operands[1], "the bound on the complexity", by=complexity)
            .qed()
        )
    conclude(proof, statement, likely)
