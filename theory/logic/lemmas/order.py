"""Sums, suprema and expectations respect equality and order, so a step can reach beneath them."""

from theory.logic.axioms import probability, sums, suprema
from theory.logic.axioms.axiom import A, B, c, f, g, x, y
from theory.logic.kernel import rules
from theory.logic.kernel.rules import Theorem
from theory.logic.lemmas.numbers import NUMBERS
from theory.logic.proof import logic
from theory.logic.proof.calc import Proof, lemma
from theory.logic.proof.context import Context
from theory.logic.proof.hints import Library
from theory.logic.proof.lemma import law
from theory.logic.proof.matching import match
from theory.logic.proof.tactics import definition_of
from theory.logic.terms.core import IMPLIES, Lambda, Number, Term, Var, substitute
from theory.logic.terms.language import (
    FORALL,
    PROBABILITY,
    Abs,
    Bounded,
    BoundedAbove,
    BoundedOn,
    E,
    Exists,
    Finite,
    ForAll,
    Image,
    NonEmpty,
    P,
    Subset,
    Sum,
    Sup,
    indicator,
)
from theory.logic.terms.sorts import ALPHA, BETA, REAL, function, set_of

mu = probability.mu
sup_upper, sup_least = law(suprema.sup_upper), law(suprema.sup_least)
sum_linear = law(sums.sum_linear)
u, M = Var("u", ALPHA), Var("M")
F, h, holds = (
    Var("F", function(ALPHA, BETA)),
    Var("h", function(BETA, REAL)),
    Var("p", set_of(BETA)),
)


def finite_subset(context: Context, goal: Term) -> Theorem | None:
    """Prove a set finite by finding a finite set that is known to hold it."""
    known = [
        *((rule.conclusion, rule.variables) for rule in context.rules),
        *((f, frozenset()) for f in context.facts),
    ]
    for claim, variables in known if goal.operator is Finite else ():
        if (
            claim.operator is Subset
            and (values := match(claim.operands[0], goal.operands[0], variables)) is not None
        ):
            larger = substitute(claim.operands[1], values)
            if theorem := context.meet(law(sums.subset_finite)(A=goal.operands[0], B=larger)):
                return theorem
    return None


_AXIOMS = NUMBERS + Library(
    facts=(law(sums.range_finite),),
    solvers=(finite_subset,),
    descents=(law(sums.sum_monotone), law(probability.expectation_monotone)),
)


@lemma(_AXIOMS, ForAll(x, f(x).eq(g(x)), within=A), Finite(A), Sum(x, A, f(x)).eq(Sum(x, A, g(x))))
def sum_congruence(proof: Proof) -> None:
    proof.note(Sum(x, A, f(x)) <= Sum(x, A, g(x)))
    proof.note(Sum(x, A, g(x)) <= Sum(x, A, f(x)))


@lemma(_AXIOMS, ForAll(x, f(x).eq(g(x)), within=A), Sup(x, A, f(x)).eq(Sup(x, A, g(x))))
def sup_congruence(proof: Proof) -> None:
    proof.note(Sup(x, A, f(x)).eq(Sup(x, A, g(x))), by=suprema.sup_of_values)


@lemma(
    _AXIOMS,
    ForAll(x, f(x) <= g(x), within=A),
    NonEmpty(A),
    BoundedAbove(A, g),
    Sup(x, A, f(x)) <= Sup(x, A, g(x)),
)
def sup_monotone(proof: Proof) -> None:
    with proof.given(u, A(u)):
        proof.calc(f(u)).le(g(u)).le(Sup(x, A, g(x)), by=sup_upper).qed()
    proof.note(Sup(x, A, f(x)) <= Sup(x, A, g(x)), by=sup_least)


@lemma(_AXIOMS, Bounded(Lambda(x, indicator(A(x)))))
def indicator_bounded(proof: Proof) -> None:
    proof.note(Bounded(Lambda(x, indicator(A(x)))), by=Number(1))


@lemma(_AXIOMS, ForAll(x, A(x).implies(B(x))), P(x, mu, A(x)) <= P(x, mu, B(x)))
def probability_monotone(proof: Proof) -> None:
    with proof.given(x):
        proof.note(indicator(A(x)) <= indicator(B(x)), by=proof.note(A(x).implies(B(x))))
    (
        proof.calc(P(x, mu, A(x)))
        .eq(E(x, mu, indicator(A(x))), by=definition_of(PROBABILITY))
        .le(E(x, mu, indicator(B(x))), by=indicator_bounded)
        .eq(P(x, mu, B(x)), by=definition_of(PROBABILITY))
        .qed()
    )


@lemma(_AXIOMS, Finite(A), Sum(x, A, 0).eq(0))
def sum_of_zeros(proof: Proof) -> None:
    proof.calc(Sum(x, A, 0)).eq(Sum(x, A, Number(-1) * 0 + 0)).eq(
        -1 * Sum(x, A, 0) + Sum(x, A, 0), by=sum_linear
    ).eq(0).qed()


@lemma(_AXIOMS, Finite(A), Sum(x, A, c * f(x)).eq(c * Sum(x, A, f(x))))
def sum_of_multiples(proof: Proof) -> None:
    (
        proof.calc(Sum(x, A, c * f(x)))
        .eq(Sum(x, A, c * f(x) + 0))
        .eq(c * Sum(x, A, f(x)) + Sum(x, A, 0), by=sum_linear)
        .eq(c * Sum(x, A, f(x)), by=sum_of_zeros)
        .qed()
    )


@lemma(_AXIOMS, ForAll(x, f(x) >= 0, within=A), Finite(A), Sum(x, A, f(x)) >= 0)
def sum_nonnegative(proof: Proof) -> None:
    proof.calc(0).eq(Sum(x, A, 0), by=sum_of_zeros).le(Sum(x, A, f(x))).qed()


@lemma(_AXIOMS, A(u), Image(F, A, F(u)))
def in_image(proof: Proof) -> None:
    proof.note(Image(F, A, F(u)), by=u)


@lemma(_AXIOMS, ForAll(x, holds(F(x)), within=A), ForAll(y, holds(y), within=Image(F, A)))
def for_all_in_image(proof: Proof) -> None:
    with (
        proof.given(y, Image(F, A, y)),
        proof.obtain(u, logic.unfolded(proof.note(Image(F, A, y)))),
    ):
        proof.know(rules.rewrite(proof.note(F(u).eq(y)), holds, proof.note(holds(F(u)))))


def over_image(context: Context, goal: Term) -> Theorem | None:
    """Prove a claim about every member of F(A) by proving it of F(x) for every x in A."""
    if goal.operator is not FORALL:
        return None
    member = context.fresh(goal.operands[0])
    body = goal.operands[0](member)
    if body.operator is not IMPLIES or body.operands[0].operator is not Image:
        return None
    mapping, domain, element = body.operands[0].operands
    if element != member or member in mapping.free | domain.free:
        return None
    general = for_all_in_image(F=mapping, A=domain, p=Lambda(member, body.operands[1]))
    premise = context.prove(general.claim.operands[0])
    return premise and logic.detach(general, premise)


@lemma(_AXIOMS, NonEmpty(A), NonEmpty(Image(F, A)))
def image_nonempty(proof: Proof) -> None:
    with proof.obtain(u, logic.unfolded(proof.note(NonEmpty(A)))):
        proof.note(NonEmpty(Image(F, A)), by=[F(u), in_image])


_IMAGES = _AXIOMS + Library(facts=(in_image, image_nonempty), solvers=(over_image,))


@lemma(_IMAGES, Sup(y, Image(F, A), h(y)).eq(Sup(x, A, h(F(x)))))
def sup_over_image(proof: Proof) -> None:
    with proof.given(u, A(u)):
        proof.note(Image(F, A, F(u)))
        proof.note(Exists(y, h(y).eq(h(F(u))), within=Image(F, A)))
    proof.note(Sup(y, Image(F, A), h(y)).eq(Sup(x, A, h(F(x)))), by=suprema.sup_of_values)


@lemma(_IMAGES, BoundedOn(A, Lambda(x, h(F(x)))), BoundedOn(Image(F, A), h))
def bounded_on_image(proof: Proof) -> None:
    with proof.obtain(M, logic.unfolded(proof.note(BoundedOn(A, Lambda(x, h(F(x))))))):
        proof.note(BoundedOn(Image(F, A), h), by=M)


@lemma(_IMAGES, A(u), BoundedOn(A, f), Abs(f(u)) <= Sup(x, A, Abs(f(x))))
def below_largest_size(proof: Proof) -> None:
    with proof.obtain(M, logic.unfolded(proof.note(BoundedOn(A, f)))):
        proof.note(Abs(f(u)) <= Sup(x, A, Abs(f(x))), by=[sup_upper, M])


ORDER = _IMAGES + Library(
    facts=(bounded_on_image,),
    descents=(sum_congruence, sup_congruence, sup_monotone, probability_monotone),
)
