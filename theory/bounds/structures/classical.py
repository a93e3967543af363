"""For i.i.d. data, means are under one law, and the complexities are Rademacher's."""

from theory.bounds.paper.complexity import (
    FractionalRademacher,
    MeanFractionalRademacher,
    MeanRademacher,
    Q,
    Rademacher,
)
from theory.bounds.paper.setting import Z, i, j, n
from theory.bounds.paper.thm4 import by_definition
from theory.bounds.structures.simplifying import by_lemmas, sum_of_equal_terms
from theory.logic.axioms.probability import expectation_of_sum
from theory.logic.kernel.rules import Theorem
from theory.logic.lemmas.bounded import STANDARD
from theory.logic.lemmas.linear import linearity
from theory.logic.lemmas.probability import marginal
from theory.logic.lemmas.sums import size_of_range, sum_of_one
from theory.logic.proof import logic
from theory.logic.proof.abbreviation import own_variable
from theory.logic.proof.calc import Proof, lemma
from theory.logic.proof.context import Context
from theory.logic.proof.tactics import definition_of
from theory.logic.terms.core import MULTIPLY, Lambda, Term, Var
from theory.logic.terms.language import (
    EXPECTATION,
    PROBABILITY,
    SUM,
    Bounded,
    E,
    P,
    ProductLaw,
    Range,
    Sum,
    iid,
    indicator,
    lambdas,
    natural,
)
from theory.logic.terms.sorts import BETA, REAL, function, law_of, set_of

source, v, S = Var("D", law_of(BETA)), Var("v", BETA), Var("S", Z.sort, 1)
f, A = Var("f", function(BETA, REAL)), Var("A", set_of(BETA))
law = iid(n, source)
inputs = Range(1, n)
_one_class = (n, 1, Lambda(j, inputs), Lambda(j, 1))
_fractional = FractionalRademacher(Q, Z, *_one_class)
_mean_fractional = MeanFractionalRademacher(Q, lambdas([i, S], S(i)), law, *_one_class)


@lemma(STANDARD, natural(n), _fractional.eq(Rademacher(Q, Z, inputs, n)))
def one_class(proof: Proof) -> None:
    proof.note(
        _fractional.eq(Rademacher(Q, Z, inputs, n)), by=[by_definition, sum_of_one, size_of_range]
    )


@lemma(STANDARD, natural(n), _mean_fractional.eq(MeanRademacher(Q, source, n)))
def one_class_on_average(proof: Proof) -> None:
    (
        proof.calc(_mean_fractional)
        .eq(E(Z, law, _fractional), by=definition_of(MeanFractionalRademacher))
        .eq(E(Z, law, Rademacher(Q, Z, inputs, n)), by=one_class)
        .eq(MeanRademacher(Q, source, n), by=definition_of(MeanRademacher))
        .qed()
    )


@lemma(STANDARD, inputs(i), Bounded(f), E(S, law, f(S(i))).eq(E(v, source, f(v))))
def mean_of_one(proof: Proof) -> None:
    proof.note(E(S, law, f(S(i))).eq(E(v, source, f(v))), by=marginal)


_weight = Var("c")
_average = E(S, law, _weight * Sum(i, inputs, f(S(i))))


@lemma(STANDARD, natural(n), (_weight * n).eq(1), Bounded(f), _average.eq(E(v, source, f(v))))
def mean_of_average(proof: Proof) -> None:
    with proof.obtain(Var("M"), logic.unfolded(proof.note(Bounded(f)))):
        (
            proof.calc(_average)
            .eq(_weight * E(S, law, Sum(i, inputs, f(S(i)))), by=linearity)
            .eq(_weight * Sum(i, inputs, E(S, law, f(S(i)))), by=expectation_of_sum)
            .eq(_weight * Sum(i, inputs, E(v, source, f(v))), by=marginal)
            .eq(E(v, source, f(v)), by=sum_of_equal_terms)
            .qed()
        )


# The one result that averages probabilities is about labelled examples.
labelled = Var("(x, y)", BETA)
_chances = _weight * Sum(i, inputs, P(S, law, A(S(i))))


@lemma(STANDARD, natural(n), (_weight * n).eq(1), _chances.eq(P(labelled, source, A(labelled))))
def average_of_chances(proof: Proof) -> None:
    as_mean = definition_of(PROBABILITY)
    (
        proof.calc(_chances)
        .eq(_weight * Sum(i, inputs, E(S, law, indicator(A(S(i))))), by=as_mean)
        .eq(
            _weight * Sum(i, inputs, E(v, source, indicator(A(v)))),
            by=marginal.at(f=Lambda(v, indicator(A(v)))),
        )
        .eq(E(v, source, indicator(A(v))), by=sum_of_equal_terms)
        .eq(P(labelled, source, A(labelled)), by=as_mean)
        .qed()
    )


def _chance_of_one(context: Context, term: Term) -> Theorem | None:
    """Matching alone cannot tell which set the event says that Sᵢ is in."""
    if term.operator is not MULTIPLY or term.operands[1].operator is not SUM:
        return None
    chance = term.operands[1].operands[1](i)
    if chance.operator is not PROBABILITY:
        return None
    (count, laws) = chance.operands[0].operands
    event = chance.operands[1]
    sample = own_variable(event)
    members = logic.with_hole(event(sample), sample(i))
    return context.meet(average_of_chances(c=term.operands[0], n=count, D=laws(i), A=members))


def _mean_of_average(context: Context, term: Term) -> Theorem | None:
    """Nor can it tell which function of Sᵢ is averaged."""
    if term.operator is not EXPECTATION or term.operands[0].operator is not ProductLaw:
        return None
    (count, laws), average = term.operands[0].operands, term.operands[1]
    sample = own_variable(average)
    if average(sample).operator is not MULTIPLY:
        return None
    weight, total = average(sample).operands
    if total.operator is not SUM or total.operands[0] != Range(1, count):
        return None
    index = own_variable(total.operands[1])
    value = logic.with_hole(total.operands[1](index), sample(index))
    if not {sample, index}.isdisjoint(value.free | weight.free):
        return None
    return context.meet(mean_of_average(c=weight, n=count, D=laws(index), f=value))


CLASSICAL = (
    by_lemmas(one_class, one_class_on_average, mean_of_one, mean_of_average),
    _mean_of_average,
    _chance_of_one,
)
