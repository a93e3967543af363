"""Theorem 7 for ranking: given the labels, equation (8) and Theorem 6.3 apply to the pairs."""

from theory.axioms import basics, probability, sums
from theory.kernel import rules
from theory.kernel.rules import Theorem
from theory.lemmas.colouring import sum_over_cells
from theory.lemmas.inequalities import inner_linear, inner_symmetric
from theory.lemmas.linear import expectation_of_constant, linearity
from theory.lemmas.order import in_image
from theory.lemmas.probability import as_mean, two_marginals
from theory.lemmas.sums import size_of_range
from theory.paper import eq8, kernels, setting, thm6
from theory.paper.eq8 import LABELLED, H, h, ramp, x, z
from theory.paper.events import event_of, for_member
from theory.paper.kernels import B, InKernelBall
from theory.paper.pairs import (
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
from theory.paper.setting import CONFIDENT, Z, delta, i, j, k, n, p, result
from theory.paper.thm7a import IID_SAMPLE, KERNEL_BALL, K, S, fresh_example, inputs, law, source
from theory.proof import logic
from theory.proof.abbreviation import Abbreviation
from theory.proof.calc import Proof
from theory.proof.lemma import law as axiom
from theory.proof.statement import Confidence, Statement
from theory.proof.tactics import rewritten
from theory.terms.core import Lambda, Term, Var, substitute
from theory.terms.language import (
    FALSE,
    TRUE,
    Abs,
    E,
    Exists,
    ForAll,
    Given,
    If,
    Image,
    Max,
    Min,
    P,
    ProductLaw,
    Range,
    Subset,
    Sum,
    first,
    indicator,
    inner,
    lambdas,
    ln,
    natural,
    norm,
    nth,
    pair,
    plus,
    scale,
    second,
    sign,
    size,
    sqrt,
)
from theory.terms.sorts import BOOL, GAMMA, REAL, VECTOR, function, pair_of, sequence_of, set_of

other = Var("z'", LABELLED)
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


def counted(labels: Term) -> dict[Var, Term]:
    """n₊, n₋, π and ν, as functions of the labels."""
    ones, others = Lambda(p, inputs(p) & labels(p)), Lambda(p, inputs(p) & ~labels(p))
    return {n_plus: size(ones), n_minus: size(others), positive: nth(ones), negative: nth(others)}


observed = counted(Lambda(p, second(S(p))))
_plus, _minus = Var("x_plus", sequence_of(GAMMA), 1), Var("x_minus", sequence_of(GAMMA), 1)
_D_plus, _D_minus = Var("D_plus", source.sort), Var("D_minus", source.sort)
_chance = P(z, source, second(z))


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
            _minus, (j,), substitute(x_minus, observed), (_plus(i), " and ", _minus(j), " are their inputs")
        ),
        Abbreviation(_D_plus, (), law_plus, ()),
        Abbreviation(
            _D_minus,
            (),
            law_minus,
            (_D_plus, " and ", _D_minus, " are ", source, " given a positive and a negative label"),
        ),
        *fresh_example(z),
        *fresh_example(other, "'"),
    ],
    hypotheses=(natural(n), _chance > 0, _chance < 1, *KERNEL_BALL, *CONFIDENT),
    confidence=Confidence(S, law, 1 - delta),
    provided=substitute(Min(n_plus, n_minus) >= 1, observed),
    for_all=(h, H),
    inequality=substitute(risk <= empirical + complexity + confidence, observed),
)
def thm7b(proof: Proof, statement: Statement) -> None:
    pair_class = scorers_of_pairs(proof)
    laws = Var("D", sequence_of(source.sort), 1)
    placed = (
        ForAll(i, inputs(positive(i)) & laws(positive(i)).eq(law_plus), within=positives),
        ForAll(j, inputs(negative(j)) & laws(negative(j)).eq(law_minus), within=negatives),
    )
    with proof.given(n_plus, n_minus, positive, negative, laws, *LISTED, *placed):
        proof.abbreviations += [
            Abbreviation(_plus, (i,), x_plus, ()),
            Abbreviation(_minus, (j,), x_minus, ()),
        ]
        with_labels_fixed(proof, laws, *pair_class)
    average_over_labels(proof, statement, proof.last)


def scorers_of_pairs(proof: Proof) -> tuple[Term, Term]:
    """The scorers (x, x') ↦ h(x) − h(x') lie in the ball of the same radius of the pair kernel."""
    u, v = Var("u", pair_of(GAMMA, GAMMA)), Var("v", pair_of(GAMMA, GAMMA))
    scorer = Lambda(u, h(first(u)) - h(second(u)))
    scorers = proof.let(Var("G_cal", set_of(scorer.sort)), [], Image(Lambda(h, scorer), H))
    kernel = proof.let(
        Var("K'", function(u.sort, u.sort, REAL)),
        [u, v],
        K(first(u), first(v)) + K(second(u), second(v)) - K(first(u), second(v)) - K(second(u), first(v)),
    )
    Phi, theta = Var("Phi", function(GAMMA, VECTOR)), kernels.theta
    features = Lambda(u, plus(Phi(first(u)), scale(-1, Phi(second(u)))))
    ball = logic.unfolded(proof.note(InKernelBall(H, K, B), "the class lies in a kernel's ball"))
    with proof.obtain(Phi, ball):
        with proof.given(x, Var("x'", GAMMA)):
            a, b = x, Var("x'", GAMMA)
            proof.calc(K(a, b)).eq(inner(Phi(a), Phi(b))).eq(inner(Phi(b), Phi(a)), by=inner_symmetric).eq(
                K(b, a)
            ).qed()
        symmetric = proof.last
        with proof.given(u, v):

            def against(point: Term) -> Term:
                return inner(Phi(point), Phi(first(u))) - inner(Phi(point), Phi(second(u)))

            values = [
                proof.note(
                    K(a, b).eq(inner(Phi(b), Phi(a))), by=proof.note(K(a, b).eq(K(b, a)), by=symmetric)
                )
                for a in (first(u), second(u))
                for b in (first(v), second(v))
            ]
            (
                proof.calc(kernel(u, v))
                .eq(against(first(v)) - against(second(v)), by=values)
                .eq(inner(Phi(first(v)), features(u)) - inner(Phi(second(v)), features(u)), by=inner_linear)
                .eq(
                    inner(features(u), Phi(first(v))) - inner(features(u), Phi(second(v))), by=inner_symmetric
                )
                .eq(inner(features(u), features(v)), by=inner_linear)
                .qed()
            )
            proof.show(proof.last.claim, "the pair kernel has the differences of features as its features")
        with proof.given(h, H(h)):
            weights = Exists(theta, (norm(theta) <= B) & ForAll(x, h(x).eq(inner(theta, Phi(x)))))
            with proof.obtain(theta, proof.note(weights)):
                with proof.given(u):
                    (
                        proof.calc(scorer(u))
                        .eq(
                            inner(theta, Phi(first(u))) - inner(theta, Phi(second(u))),
                            "the function is linear in the features",
                        )
                        .eq(
                            inner(theta, features(u)),
                            "so the scorer of pairs has the same weights",
                            by=inner_linear,
                        )
                        .qed()
                    )
                proof.note(
                    Exists(theta, (norm(theta) <= B) & ForAll(u, scorer(u).eq(inner(theta, features(u))))),
                    by=theta,
                )
        proof.know(logic.both(symmetric, proof.note(InKernelBall(scorers, kernel, B), by=features)))
    member = Var("g", scorer.sort)
    proof.note(
        ForAll(member, ForAll(u, Abs(member(u)) <= B * sqrt(kernel(u, u))), within=scorers),
        by=kernels.value_bounded.at(H_cal=scorers, K=kernel),
    )
    return scorers, kernel


def with_labels_fixed(proof: Proof, laws: Term, scorers: Term, kernel: Term) -> None:
    """The bound for independent inputs whose labels are known in advance."""
    cover, r, s, pairs = cover_pairs(proof)
    parts = axiom(basics.pair_parts)
    examples = lambdas([k, S], pair(pairs(k, S), TRUE))
    mapping = Var("varphi", function(REAL, setting.S.sort, LABELLED), 1)
    reason = "equation (8), for the pairs, all with label 1"
    values = cover | {setting.D: laws, mapping: examples, H: scorers}
    likely = rewritten(proof.apply(eq8.eq8.theorem, values, reason), parts)
    proof.know(likely)
    fixed, event = ProductLaw(n, laws), event_of(likely, S)
    proof.show(likely.claim, reason)

    with proof.given(S, event, h, H(h)):
        u = Var("u", pair_of(GAMMA, GAMMA))
        scorer = Lambda(u, h(first(u)) - h(second(u)))
        proof.note(scorers(scorer), by=in_image.at(u=h))
        bounded = rewritten(for_member(proof, event, scorer), parts)
        ball = rewritten(
            proof.apply(
                thm6.thm6_3.theorem,
                cover | {Z: Lambda(k, pairs(k, S)), kernels.H: scorers, kernels.K: kernel},
                "Theorem 6.3",
            ),
            parts,
        )
        mean_error, bound = bounded.claim.operands

        score = Lambda(p, h(first(S(p))))
        wrong = lambdas([z, other], indicator(h(first(z)) <= h(first(other))))
        with proof.given(k, cells(k)):
            one, two = positive(r(k)), negative(s(k))
            proof.note(positives(r(k)) & negatives(s(k)))
            (
                proof.calc(risk)
                .eq(
                    E(z, law_plus, E(other, law_minus, wrong(z, other))),
                    "a probability is a mean",
                    by=as_mean,
                )
                .eq(
                    E(z, laws(one), E(other, laws(two), wrong(z, other))), "the laws of the pair's two inputs"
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
        each_pair = proof.last

        def by_cells(term: Term) -> Term:
            return Sum(k, cells, lambdas([i, j], term)(r(k), s(k)))

        loss, distance = ramp(h(x_plus) - h(x_minus)), squared_distance(x_plus, x_minus)
        count, weight = n_plus * n_minus, Max(n_plus, n_minus)
        with proof.given(k):
            a, b = pairs(k, S).operands
            proof.note(
                ball.claim.operands[1].operands[1].operands[0].operands[1](k).eq(squared_distance(a, b)),
                by=proof.note(K(a, b).eq(K(b, a))),
            )
        diagonal = proof.last
        listed = [
            proof.note(by_cells(term).eq(over_pairs(term)), by=sum_over_cells.at(F=lambdas([i, j], term)))
            for term in (loss, distance)
        ]
        margin = 3 * sqrt(weight * ln(2 / delta) / (2 * count))
        (
            proof.calc(risk)
            .eq(1 / count * Sum(k, cells, risk), "an average of equal terms", by=[linearity, size_of_range])
            .eq(mean_error, "every pair has the same risk", by=each_pair)
            .le(bound, "the assumed event", by=bounded)
            .le(
                1 / count * by_cells(loss) + ball.claim.operands[1] + margin,
                "Theorem 6.3, for the pair kernel",
                by=ball,
            )
            .eq(
                1 / count * by_cells(loss) + 2 * B * sqrt(weight) / count * sqrt(by_cells(distance)) + margin,
                "the kernel is symmetric",
                by=diagonal,
            )
            .eq(empirical + complexity + margin, "sum over the pairs row by row", by=listed)
            .eq(empirical + complexity + confidence, "the weight of the cover, over the number of pairs")
            .qed()
        )
    implied = proof.last
    claimed = P(S, fixed, ForAll(h, risk <= empirical + complexity + confidence, within=H))
    proof.note(likely.claim.operands[0] <= claimed, by=implied)
    proof.have(claimed >= 1 - delta, "this event follows from the likely one", by=[proof.last, likely])


def average_over_labels(proof: Proof, statement: Statement, for_fixed_labels: Theorem) -> None:
    """Given the labels, the inputs are independent. The tower rule then removes the conditioning."""
    earlier, labels = Var("S'", S.sort, 1), Var("y", sequence_of(BOOL), 1)
    laws = Lambda(p, If(second(earlier(p)), law_plus, law_minus))
    conditional = proof.let(Var("D'", law.sort), [], ProductLaw(n, laws))
    general = (Min(n_plus, n_minus) >= 1).implies(
        ForAll(h, risk <= empirical + complexity + confidence, within=H)
    )
    given_labels = counted(Lambda(p, second(earlier(p))))
    event = proof.let(
        Var("B_cal", function(labels.sort, S.sort, BOOL)), [labels, S], substitute(general, counted(labels))
    )
    held = event(Lambda(p, second(earlier(p))), S)

    with proof.given(earlier):
        enough, bound = held.operands
        with proof.given(enough):
            instance = for_fixed_labels
            for value in (*given_labels.values(), laws):
                instance = rules.specialize(instance, value)
            for size_, listing in ((n_plus, positive), (n_minus, negative)):
                know_listing(proof, given_labels[size_], given_labels[listing], inputs)
                proof.note(natural(given_labels[size_]), by=proof.note(enough))
            plus_at, minus_at = given_labels[positive](i), given_labels[negative](j)
            with proof.given(i, Range(1, given_labels[n_plus], i), j, Range(1, given_labels[n_minus], j)):
                labelled = proof.note(second(earlier(plus_at)) & ~second(earlier(minus_at)))
                with proof.given(plus_at.eq(minus_at)):
                    proof.note(
                        FALSE,
                        by=[labelled, proof.note(second(earlier(plus_at)).eq(second(earlier(minus_at))))],
                    )
                proof.note(plus_at.ne(minus_at), by=proof.last)
            likely = proof.meet(instance, "the labels fix the counts and the places of the two classes")
            proof.note(likely.claim.operands[0] <= P(S, conditional, held))
            proof.note(P(S, conditional, held) >= 1 - delta, by=[proof.last, likely])
        both_classes = proof.last
        with proof.given(~enough):
            with proof.given(S):
                proof.note(indicator(held).eq(1), by=proof.note(~enough))
            certain = proof.calc(P(S, conditional, held)).eq(E(S, conditional, indicator(held)), by=as_mean)
            certain.eq(E(S, conditional, 1)).eq(1, by=expectation_of_constant).qed()
            proof.note(P(S, conditional, held) >= 1 - delta, by=proof.last)
        proof.know(logic.by_cases(both_classes, proof.last))
        proof.show(proof.last.claim, "the bound for fixed labels; if a class is empty nothing is claimed")
    tower = axiom(probability.tower).at(A=is_positive, H=lambdas([labels, S], indicator(event(labels, S))))
    (
        proof.calc(1 - delta)
        .eq(E(earlier, law, 1 - delta), "a constant is its own mean", by=expectation_of_constant)
        .le(E(earlier, law, P(S, conditional, held)), "the bound for each vector of labels")
        .eq(E(earlier, law, E(S, conditional, indicator(held))), "a probability is a mean", by=as_mean)
        .eq(
            E(S, law, indicator(event(Lambda(p, second(S(p))), S))),
            "the tower rule, conditioning on the labels",
            by=tower,
        )
        .eq(statement.claim.operands[0], "this is the event that is claimed", by=as_mean)
        .qed()
    )
    proof.note(statement.claim, "the level of confidence", by=proof.last)


def know_listing(proof: Proof, count: Term, listing: Term, within: Term) -> None:
    """The members of a finite set of numbers can be listed without repeats."""
    members, ranks = count.operands[0], Range(1, count)
    proof.note(Subset(members, within))
    increasing = proof.meet(axiom(sums.listing)(I=members), "a finite set can be listed")
    with proof.given(i, ranks(i), j, ranks(j)):
        order = [
            proof.note((a < b).implies(listing(a) < listing(b)), by=increasing) for a, b in ((i, j), (j, i))
        ]
        proof.note(listing(i).eq(listing(j)).implies(i.eq(j)), by=order)
