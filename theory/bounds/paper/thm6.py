"""Theorem 6: what is known of a Rademacher complexity carries over to the fractional one."""

from theory.bounds.paper.complexity import (
    FractionalRademacher,
    Q,
    Rademacher,
    average_fit,
    best_fit,
    fractional,
    q,
    sigma,
)
from theory.bounds.paper.eq2 import cauchy_schwarz_over_cover, know_weight_positive, split
from theory.bounds.paper.kernels import (
    B,
    H,
    InKernelBall,
    K,
    Phi,
    h,
    theta,
    value_bounded,
    with_features,
    with_weights,
)
from theory.bounds.paper.setting import (
    COVER,
    WEIGHTED,
    C,
    N,
    Z,
    chi,
    classes,
    examples,
    i,
    j,
    k,
    result,
    w,
)
from theory.logic.axioms.probability import contraction, expectation_of_sum
from theory.logic.lemmas.inequalities import (
    cauchy_schwarz,
    inner_linear,
    inner_nonnegative,
    inner_of_sum,
    inner_symmetric,
    jensen_for_mean_root,
    jensen_for_sqrt,
    norm_nonnegative,
)
from theory.logic.lemmas.linear import expectation_of_constant, linearity
from theory.logic.lemmas.order import sum_nonnegative, sup_least, sup_over_image
from theory.logic.lemmas.signs import signs_orthonormal
from theory.logic.lemmas.sums import empty_sum, one_term, size_of_range, term_below_sum
from theory.logic.lemmas.suprema import sup_of_constant
from theory.logic.proof import logic
from theory.logic.proof.calc import Proof
from theory.logic.proof.lemma import law as axiom
from theory.logic.proof.statement import Statement
from theory.logic.proof.tactics import definition_of
from theory.logic.terms.core import Lambda, Term, Var
from theory.logic.terms.language import (
    VECTOR_SUM,
    Abs,
    BoundedOn,
    E,
    ForAll,
    Image,
    Lipschitz,
    NonEmpty,
    Subset,
    Sum,
    Sup,
    indicator,
    inner,
    lambdas,
    norm,
    scale,
    sign,
    signs,
    size,
    sqrt,
)
from theory.logic.terms.sorts import BETA, REAL, VECTOR, function, set_of

u, L, M, z = Var("u", function(REAL, REAL)), Var("L"), Var("M"), Var("z", BETA)
A = Var("A", set_of(REAL))
by_definition = definition_of(FractionalRademacher, Rademacher)
composed = Image(lambdas([q, z], u(q(z))), Q)
POINTS = ("Let ", Z, " be any sequence of examples.")


def unfolded(average: Term) -> Term:
    return 2 / N * Sum(j, classes, w(j) * average)


@result(
    id="thm6.1",
    title="Theorem 6.1: contraction",
    setting=POINTS,
    hypotheses=(
        *WEIGHTED,
        NonEmpty(Q),
        ForAll(i, BoundedOn(Q, Lambda(q, q(Z(i)))), within=examples),
        Lipschitz(u, L),
    ),
    inequality=fractional(composed, Z) <= L * fractional(Q, Z),
    parts={"complexity": fractional(Q, Z)},
)
def thm6_1(proof: Proof, statement: Statement) -> None:
    through_u = E(sigma, signs(N), Sup(q, Q, Sum(i, C(j), sign(sigma(i)) * u(q(Z(i))))))
    contract = axiom(contraction).at(u=Lambda(i, u), v=lambdas([i, q], q(Z(i))))
    (
        proof.calc(fractional(composed, Z))
        .eq(unfolded(average_fit(composed, Z, C(j))), "Definition 3", by=by_definition)
        .eq(unfolded(through_u), "the members of the composed class", by=sup_over_image)
        .le(
            unfolded(L * average_fit(Q, Z, C(j))),
            "the contraction lemma, in each class",
            by=contract,
        )
        .eq(statement.inequality.operands[1], "Definition 3", by=[by_definition, linearity])
        .qed()
    )


@result(
    id="thm6.2",
    title="Theorem 6.2: from independent to interdependent rates",
    setting=POINTS,
    hypotheses=(
        *COVER,
        NonEmpty(Q),
        M > 0,
        ForAll(
            A,
            (Subset(A, examples) & NonEmpty(A)).implies(
                Rademacher(Q, Z, A, N) <= M / sqrt(size(A))
            ),
        ),
    ),
    inequality=fractional(Q, Z) <= M * sqrt(chi / N),
)
def thm6_2(proof: Proof, statement: Statement) -> None:
    know_weight_positive(proof)
    count = proof.let(Var("kappa", w.sort, 1), [j], size(C(j)))
    proof.note(ForAll(j, count(j) >= 0, within=classes), by=sum_nonnegative)
    average = average_fit(Q, Z, C(j))
    with proof.given(j, classes(j)):
        with proof.given(NonEmpty(C(j))):
            with proof.obtain(i, logic.unfolded(proof.note(NonEmpty(C(j))))):
                proof.note(count(j) >= 1, by=term_below_sum.at(u=i))
            (
                proof.calc(average)
                .eq(
                    count(j) / 2 * Rademacher(Q, Z, C(j), N),
                    "the Rademacher complexity of the class",
                    by=by_definition,
                )
                .le(count(j) / 2 * (M / sqrt(count(j))), "the assumed rate")
                .eq(M / 2 * sqrt(count(j)), "algebra")
                .qed()
            )
        occupied = proof.last
        with proof.given(~NonEmpty(C(j))):
            with proof.given(i):
                with proof.given(C(j, i)):
                    proof.note(NonEmpty(C(j)))
                proof.note(~C(j, i), by=proof.last)
            nothing = proof.calc(average).eq(E(sigma, signs(N), Sup(q, Q, 0)), by=empty_sum)
            nothing.eq(E(sigma, signs(N), 0), by=sup_of_constant).eq(
                0, by=expectation_of_constant
            ).qed()
            proof.have(
                average <= M / 2 * sqrt(count(j)), "an empty class contributes 0", by=proof.last
            )
        proof.know(logic.by_cases(occupied, proof.last))
    each_class = proof.last
    share = w(j) / chi
    proof.note(Sum(j, classes, share).eq(1), "the total weight", by=linearity)
    (
        proof.calc(fractional(Q, Z))
        .eq(unfolded(average), "Definition 3", by=by_definition)
        .le(unfolded(M / 2 * sqrt(count(j))), "the bound for each class", by=each_class)
        .eq(
            M * chi / N * Sum(j, classes, share * sqrt(count(j))),
            "normalise the weights",
            by=linearity,
        )
        .le(
            M * chi / N * sqrt(Sum(j, classes, share * count(j))),
            "Jensen's inequality: the square root is concave",
            by=jensen_for_sqrt,
        )
        .eq(
            M * chi / N * sqrt(N / chi),
            "equation (2), counting the examples",
            by=[split(proof, Lambda(i, 1)), size_of_range, linearity],
        )
        .eq(statement.inequality.operands[1], "algebra")
        .qed()
    )


trace = Sum(i, examples, K(Z(i), Z(i)))


@result(
    id="thm6.3",
    title="Theorem 6.3: the ball of a kernel",
    setting=POINTS,
    hypotheses=(*COVER, NonEmpty(H), B > 0, InKernelBall(H, K, B)),
    inequality=fractional(H, Z) <= 2 * B * sqrt(chi) / N * sqrt(trace),
)
def thm6_3(proof: Proof, statement: Statement) -> None:
    know_weight_positive(proof)
    with with_features(proof):
        with proof.given(z):
            proof.calc(K(z, z)).eq(inner(Phi(z), Phi(z))).ge(0, by=inner_nonnegative).qed()
        proof.note(ForAll(h, ForAll(z, Abs(h(z)) <= B * sqrt(K(z, z))), within=H), by=value_bounded)
        with proof.given(j, classes(j)):
            one_class(proof)
        each_class = proof.last
        within = Sum(i, C(j), K(Z(i), Z(i)))
        cauchy_schwarz_over_cover(proof, Lambda(i, K(Z(i), Z(i))))
        over_cover = proof.last
        proof.note(trace >= 0, by=sum_nonnegative)
        (
            proof.calc(fractional(H, Z))
            .eq(unfolded(average_fit(H, Z, C(j), h)), "Definition 3", by=by_definition)
            .le(unfolded(B * sqrt(within)), "the bound for each class", by=each_class)
            .eq(2 * B / N * Sum(j, classes, w(j) * sqrt(within)), "linearity", by=linearity)
            .le(2 * B / N * sqrt(chi * trace), "Cauchy-Schwarz over the cover", by=over_cover)
            .eq(statement.inequality.operands[1], "algebra")
            .qed()
        )


def one_class(proof: Proof) -> None:
    """The Rademacher average of the ball on class j is at most B times the root of its trace."""
    s = Lambda(i, sign(sigma(i)))
    v = proof.let(Var("v", VECTOR), [], VECTOR_SUM(C(j), Lambda(i, scale(s(i), Phi(Z(i))))))
    gram = Sum(i, C(j), Sum(k, C(j), K(Z(i), Z(k)) * (s(i) * s(k))))
    other = Var("u", VECTOR)
    with proof.given(sigma):
        with proof.given(other):
            spread = proof.calc(inner(other, v)).eq(
                Sum(i, C(j), inner(other, scale(s(i), Phi(Z(i))))), by=inner_of_sum
            )
            spread.eq(Sum(i, C(j), s(i) * inner(other, Phi(Z(i)))), by=inner_linear).qed()
        bilinear = proof.last
        squared = (
            proof.calc(inner(v, v))
            .eq(
                Sum(i, C(j), s(i) * inner(v, Phi(Z(i)))),
                "linearity of the inner product",
                by=bilinear,
            )
            .eq(Sum(i, C(j), s(i) * inner(Phi(Z(i)), v)), "symmetry", by=inner_symmetric)
            .eq(
                Sum(i, C(j), s(i) * Sum(k, C(j), s(k) * inner(Phi(Z(i)), Phi(Z(k))))),
                "linearity again",
                by=bilinear,
            )
            .eq(
                Sum(i, C(j), s(i) * Sum(k, C(j), s(k) * K(Z(i), Z(k)))),
                "the feature map of the kernel",
            )
            .eq(gram, "linearity", by=linearity)
            .qed()
        )
        positive = proof.note(gram >= 0, by=[squared, inner_nonnegative(u=v)])
        with proof.given(h, H(h)), with_weights(proof):
            (
                proof.calc(Sum(i, C(j), s(i) * h(Z(i))))
                .eq(
                    Sum(i, C(j), s(i) * inner(theta, Phi(Z(i)))),
                    "the function is linear in the features",
                )
                .eq(inner(theta, v), "linearity of the inner product", by=bilinear)
                .le(
                    B * norm(v),
                    "Cauchy-Schwarz",
                    by=[cauchy_schwarz(u=theta, v=v), norm_nonnegative],
                )
                .eq(B * sqrt(gram), "the squared length above", by=[definition_of(norm), squared])
                .qed()
            )
        proof.know(
            logic.both(
                positive, proof.note(best_fit(H, Z, C(j), h) <= B * sqrt(gram), by=sup_least)
            )
        )
    each_sign = proof.last

    def averaged(body: Term) -> Term:
        return E(sigma, signs(N), body)

    with proof.given(i, C(j, i)):
        (
            proof.calc(averaged(Sum(k, C(j), K(Z(i), Z(k)) * (s(i) * s(k)))))
            .eq(
                Sum(k, C(j), K(Z(i), Z(k)) * averaged(s(i) * s(k))),
                by=[expectation_of_sum, linearity],
            )
            .eq(Sum(k, C(j), indicator(k.eq(i)) * K(Z(i), Z(k))), by=signs_orthonormal)
            .eq(K(Z(i), Z(i)), by=one_term)
            .qed()
        )
    (
        proof.calc(average_fit(H, Z, C(j), h))
        .le(averaged(B * sqrt(gram)), "the bound for each function", by=each_sign)
        .eq(B * averaged(sqrt(gram)), "linearity", by=linearity)
        .le(
            B * sqrt(averaged(gram)),
            "Jensen's inequality: the square root is concave",
            by=jensen_for_mean_root,
        )
        .eq(
            B * sqrt(Sum(i, C(j), averaged(Sum(k, C(j), K(Z(i), Z(k)) * (s(i) * s(k)))))),
            "linearity",
            by=expectation_of_sum,
        )
        .eq(B * sqrt(Sum(i, C(j), K(Z(i), Z(i)))), "the signs are orthonormal")
        .qed()
    )
