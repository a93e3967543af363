"""Theorem 7 for ranking: given the labels, equation (8) and Theorem 6.3 apply to the pairs."""

from functools import reduce

from theory.bounds.paper import eq8, kernels, setting, thm6
from theory.bounds.paper.eq8 import LABELLED, H, h, ramp
from theory.bounds.paper.events import confidence_term, for_member, name_event
from theory.bounds.paper.kernels import B
from theory.bounds.paper.pair_kernel import pair_kernel, scorer, scorers, scorers_in_ball, u
from theory.bounds.paper.pairs import (
    LISTED,
    cells,
    cover_pairs,
    n_minus,
    n_plus,
    negative,
    negatives,
    positive,
    positives,
)
from theory.bounds.paper.setting import CONFIDENT, ZERO, Z, delta, i, j, k, n, p, result
from theory.bounds.paper.thm7a import (
    IID_SAMPLE,
    KERNEL_BALL,
    K,
    S,
    ghost,
    inputs,
    law,
    parts_of,
    source,
    z,
)
from theory.logic.axioms import basics, probability, sums
from theory.logic.kernel import rules
from theory.logic.kernel.rules import Theorem
from theory.logic.lemmas.colouring import sum_over_cells
from theory.logic.lemmas.linear import expectation_of_constant, linearity
from theory.logic.lemmas.order import in_image
from theory.logic.lemmas.probability import as_mean, two_marginals
from theory.logic.lemmas.sums import size_of_range
from theory.logic.proof import logic
from theory.logic.proof.abbreviation import Abbreviation
from theory.logic.proof.calc import Proof
from theory.logic.proof.lemma import law as axiom
from theory.logic.proof.statement import Confidence, Statement
from theory.logic.proof.tactics import rewritten
from theory.logic.terms.core import Lambda, Term, Var, substitute
from theory.logic.terms.language import (
    FALSE,
    TRUE,
    E,
    ForAll,
    Given,
    If,
    Max,
    Min,
    P,
    ProductLaw,
    Range,
    Subset,
    Sum,
    first,
    indicator,
    lambdas,
    ln,
    natural,
    nth,
    pair,
    second,
    sign,
    size,
    sqrt,
)
from theory.logic.terms.sorts import BOOL, GAMMA, REAL, function, sequence_of, set_of

other, laws = Var("(x', y')", LABELLED), Var("D", sequence_of(source.sort), 1)
pair_parts = axiom(basics.pair_parts)
is_positive = Lambda(z, second(z))
law_plus, law_minus = Given(source, is_positive), Given(source, Lambda(z, ~second(z)))
x_plus, x_minus = first(S(positive(i))), first(S(negative(j)))


def over_pairs(term: Term) -> Term:
    return Sum(i, positives, Sum(j, negatives, term))


def squared_distance(one: Term, two: Term) -> Term:
    """The paper's ‖x − x'‖², which is right only for the linear kernel (erratum E8)."""
    return K(one, one) + K(two, two) - 2 * K(one, two)


risk = E(z, law_plus, P(other, law_minus, h(first(z)) <= h(first(other))))
empirical = 1 / (n_plus * n_minus) * over_pairs(ramp(h(x_plus) - h(x_minus)))
complexity = (
    2
    * B
    * sqrt(Max(n_plus, n_minus))
    / (n_plus * n_minus)
    * sqrt(over_pairs(squared_distance(x_plus, x_minus)))
)
confidence = 3 * sqrt(ln(2 / delta) / (2 * Min(n_plus, n_minus)))


def holds_for_all(last_term: Term) -> Term:
    return ForAll(h, risk <= empirical + complexity + last_term, within=H)


def counted(labels: Term) -> dict[Var, Term]:
    """n₊, n₋, π and ν, as functions of the labels."""
    ones, others = Lambda(p, inputs(p) & labels(p)), Lambda(p, inputs(p) & ~labels(p))
    return {n_plus: size(ones), n_minus: size(others), positive: nth(ones), negative: nth(others)}


observed = counted(Lambda(p, second(S(p))))
_plus, _minus = Var("x_plus", sequence_of(GAMMA), 1), Var("x_minus", sequence_of(GAMMA), 1)
_D_plus, _D_minus = Var("D_plus", source.sort), Var("D_minus", source.sort)
_chance = P(z, source, second(z))
BOTH_LABELS = (ZERO < _chance) & (_chance < 1)


@result(
    id="thm7b",
    title="Theorem 7 for bipartite ranking",
    setting=IID_SAMPLE,
    abbreviations=[
        Abbreviation(n_plus, (), observed[n_plus], ()),
        Abbreviation(
            n_minus,
            (),
            observed[n_minus],
            (n_plus, " and ", n_minus, " count the positive and the negative examples in ", S),
        ),
        Abbreviation(_plus, (i,), substitute(x_plus, observed), ()),
        Abbreviation(
            _minus,
            (j,),
            substitute(x_minus, observed),
            (_plus(i), " and ", _minus(j), " are their inputs"),
        ),
        Abbreviation(_D_plus, (), law_plus, ()),
        Abbreviation(
            _D_minus,
            (),
            law_minus,
            (_D_plus, " and ", _D_minus, " are ", source, " given a positive and a negative label"),
        ),
        *parts_of(z),
        *parts_of(other),
    ],
    hypotheses=(natural(n), BOTH_LABELS, *KERNEL_BALL, *CONFIDENT),
    confidence=Confidence(S, law, 1 - delta),
    provided=substitute(Min(n_plus, n_minus) >= 1, observed),
    for_all=(h, H),
    inequality=substitute(risk <= empirical + complexity + confidence, observed),
)
def thm7b(proof: Proof, statement: Statement) -> None:
    ranking_bound(proof, statement, eq8.eq8, confidence)


def ranking_bound(proof: Proof, statement: Statement, general: Statement, last_term: Term) -> None:
    """The argument, from equation (8) with any confidence term: `last_term`, for the pairs."""
    proof.open_with(scorers_in_ball)
    placed = (
        ForAll(i, inputs(positive(i)) & laws(positive(i)).eq(law_plus), within=positives),
        ForAll(j, inputs(negative(j)) & laws(negative(j)).eq(law_minus), within=negatives),
    )
    saying = (
        "Suppose first that the labels are fixed, with both classes present: the inputs are "
        "independent, with law ",
        *(
            law_plus,
            " at the distinct places ",
            positive(i),
            " and law ",
            law_minus,
            " at the other places ",
            negative(j),
            ".",
        ),
    )
    with proof.given(n_plus, n_minus, positive, negative, laws, *LISTED, *placed, saying=saying):
        with_labels_fixed(proof, general, last_term)
    average_over_labels(proof, statement, holds_for_all(last_term), proof.last)


def with_labels_fixed(proof: Proof, general: Statement, last_term: Term) -> None:
    """The bound for independent inputs whose labels are known in advance."""
    fixed = proof.let(Var("mu", law.sort), [], ProductLaw(n, laws))
    for sample, mark in ((S, ""), (ghost, "_tilde")):
        proof.let(Var("x_plus" + mark, _plus.sort, 1), [i], first(sample(positive(i))), ())
        proof.let(Var("x_minus" + mark, _plus.sort, 1), [j], first(sample(negative(j))), ())
    cover, r, s, pairs = cover_pairs(proof)
    points = proof.let(Var("u", sequence_of(u.sort), 1), [k], pairs(k, S))

    reason = "equation (8), for the pairs, all with label 1"
    mapping = Var("varphi", function(REAL, setting.S.sort, LABELLED), 1)
    values = cover | {
        setting.D: laws,
        mapping: lambdas([k, S], pair(pairs(k, S), TRUE)),
        H: scorers,
    }
    likely = proof.know(rewritten(proof.apply(general.theorem, values, reason), pair_parts))
    event = name_event(proof, likely, reason, S)

    with proof.given(S, event, h, H(h)):
        proof.note(scorers(scorer), by=in_image.at(u=h))
        bounded = rewritten(for_member(proof, event, scorer), pair_parts)
        values = cover | {Z: points, kernels.H: scorers, kernels.K: pair_kernel}
        ball = rewritten(proof.apply(thm6.thm6_3.theorem, values, "Theorem 6.3"), pair_parts)
        with proof.given(k, cells(k)):
            proof.note(positives(r(k)) & negatives(s(k)))
            risk_of_one_pair(proof, positive(r(k)), negative(s(k)))
        each_pair = proof.last

        def by_cells(term: Term) -> Term:
            return Sum(k, cells, lambdas([i, j], term)(r(k), s(k)))

        loss = ramp(h(x_plus) - h(x_minus))
        distance = squared_distance(x_plus, x_minus)
        with proof.given(k):
            a, b = points(k).operands
            diagonal = K(a, a) + K(b, b) - K(a, b) - K(b, a)
            proof.note(diagonal.eq(squared_distance(a, b)), by=proof.note(K(a, b).eq(K(b, a))))
        symmetric = proof.last
        by_rows = [
            proof.note(by_cells(t).eq(over_pairs(t)), by=sum_over_cells.at(F=lambdas([i, j], t)))
            for t in (loss, distance)
        ]
        count = n_plus * n_minus
        mean_loss = 1 / count * by_cells(loss)
        last = substitute(confidence_term(general), cover)
        (
            proof.calc(risk)
            .eq(
                1 / count * Sum(k, cells, risk),
                "an average of equal terms",
                by=[linearity, size_of_range],
            )
            .eq(bounded.claim.operands[0], "every pair has the same risk", by=each_pair)
            .le(bounded.claim.operands[1], "the assumed event", by=bounded)
            .le(
                mean_loss + ball.claim.operands[1] + last,
                "Theorem 6.3, for the pair kernel",
                by=ball,
            )
            .eq(
                mean_loss + complexity.operands[0] * sqrt(by_cells(distance)) + last,
                "symmetry",
                by=symmetric,
            )
            .eq(empirical + complexity + last, "sum over the pairs row by row", by=by_rows)
            .eq(
                empirical + complexity + last_term,
                "the weight of the cover, over the number of pairs",
            )
            .qed()
        )
    implied = proof.last
    claimed = proof.let(
        Var("F_cal", set_of(S.sort)),
        [S],
        holds_for_all(last_term),
        ("Let ", Var("F_cal"), " be the event that this holds for all ", H(h), "."),
    )
    proof.note(likely.claim.operands[0] <= P(S, fixed, claimed(S)), by=implied)
    proof.have(
        P(S, fixed, claimed(S)) >= 1 - delta,
        "this event follows from the likely one",
        by=[proof.last, likely],
    )


def risk_of_one_pair(proof: Proof, one: Term, two: Term) -> None:
    """The positive input at place `one` and the negative one at `two` rank as fresh draws do."""
    fixed = ProductLaw(n, laws)
    score = Lambda(p, h(first(S(p))))
    wrong = lambdas([z, other], indicator(h(first(z)) <= h(first(other))))
    (
        proof.calc(risk)
        .eq(
            E(z, law_plus, E(other, law_minus, wrong(z, other))),
            "a probability is a mean",
            by=as_mean,
        )
        .eq(
            E(z, laws(one), E(other, laws(two), wrong(z, other))),
            "the laws of the pair's two inputs",
        )
        .eq(
            E(S, fixed, wrong(S(one), S(two))),
            "they are independent",
            by=two_marginals.at(F=wrong, i=one, k=two),
        )
        .eq(P(S, fixed, score(one) <= score(two)), "a probability is a mean", by=as_mean)
        .eq(P(S, fixed, sign(TRUE) * (score(one) - score(two)) <= 0), "the pair has label 1")
        .qed()
    )


def average_over_labels(
    proof: Proof, statement: Statement, claim: Term, for_fixed_labels: Theorem
) -> None:
    """Given the labels, the inputs are independent. The tower rule removes the conditioning."""
    earlier, labels = Var("S_bar", S.sort, 1), Var("y", sequence_of(BOOL), 1)
    drawn, own = Lambda(p, second(earlier(p))), Lambda(p, second(S(p)))
    sides = Lambda(p, If(drawn(p), law_plus, law_minus))
    given = counted(drawn)
    general = (Min(n_plus, n_minus) >= 1).implies(claim)
    event = lambdas([labels, S], substitute(general, counted(labels)))
    names = Var("nu_bar", law.sort), Var("B_bar_cal", set_of(S.sort)), Var("B_cal", set_of(S.sort))
    conditional = proof.let(
        names[0],
        [],
        ProductLaw(n, sides),
        (
            "Now draw the labels from a copy ",
            earlier,
            " of the sample, and let ",
            names[0],
            " be the law of ",
            S,
            " given that it has those labels.",
        ),
    )
    held = proof.let(
        names[1],
        [S],
        event(drawn, S),
        ("Let ", names[1], " be the claim with the counts and places that those labels give,"),
    )(S)
    proof.let(names[2], [S], event(own, S), ("and ", names[2], " the claim itself."))

    with proof.given(earlier):
        enough = held.operands[0]
        with proof.given(enough):
            for count, listing in ((n_plus, positive), (n_minus, negative)):
                know_listing(proof, given[count], given[listing], inputs)
                proof.note(natural(given[count]), by=proof.note(enough))
            with proof.given(i, Range(1, given[n_plus], i), j, Range(1, given[n_minus], j)):
                one = given[positive](i)
                two = given[negative](j)
                opposite = proof.note(drawn(one) & ~drawn(two))
                with proof.given(one.eq(two)):
                    proof.note(FALSE, by=[opposite, proof.note(drawn(one).eq(drawn(two)))])
                proof.note(one.ne(two), by=proof.last)
            instance = reduce(rules.specialize, (*given.values(), sides), for_fixed_labels)
            likely = proof.meet(
                instance, "the labels fix the counts and the places of the two classes"
            )
            proof.note(likely.claim.operands[0] <= P(S, conditional, held))
            proof.note(P(S, conditional, held) >= 1 - delta, by=[proof.last, likely])
        both_classes = proof.last
        with proof.given(~enough):
            with proof.given(S):
                proof.note(indicator(held).eq(1), by=proof.note(~enough))
            certain = proof.calc(P(S, conditional, held)).eq(
                E(S, conditional, indicator(held)), by=as_mean
            )
            certain.eq(E(S, conditional, 1)).eq(1, by=expectation_of_constant).qed()
            proof.note(P(S, conditional, held) >= 1 - delta, by=proof.last)
        proof.know(logic.by_cases(both_classes, proof.last))
        proof.show(
            proof.last.claim, "the bound for fixed labels; if a class is empty nothing is claimed"
        )
    tower = axiom(probability.tower).at(
        A=is_positive, H=lambdas([labels, S], indicator(event(labels, S)))
    )
    (
        proof.calc(1 - delta)
        .eq(E(earlier, law, 1 - delta), "a constant is its own mean", by=expectation_of_constant)
        .le(E(earlier, law, P(S, conditional, held)), "the bound for each vector of labels")
        .eq(
            E(earlier, law, E(S, conditional, indicator(held))),
            "a probability is a mean",
            by=as_mean,
        )
        .eq(
            E(S, law, indicator(event(own, S))),
            "the tower rule, conditioning on the labels",
            by=tower,
        )
        .eq(statement.claim.operands[0], "a probability is a mean", by=as_mean)
        .qed()
    )
    proof.note(statement.claim, "the level of confidence", by=proof.last)


def know_listing(proof: Proof, count: Term, listing: Term, within: Term) -> None:
    """The members of a finite set of numbers can be listed without repeats."""
    members = count.operands[0]
    ranks = Range(1, count)
    proof.note(Subset(members, within))
    increasing = proof.meet(axiom(sums.listing)(I=members), "a finite set can be listed")
    with proof.given(i, ranks(i), j, ranks(j)):
        order = [
            proof.note((a < b).implies(listing(a) < listing(b)), by=increasing)
            for a, b in ((i, j), (j, i))
        ]
        proof.note(listing(i).eq(listing(j)).implies(i.eq(j)), by=order)
