"""Sharing δ among several bounds: two that compare models, or one for each choice of features."""

from theory.bounds.paper.events import conclude, event_of
from theory.bounds.paper.setting import CONFIDENT, S, delta, k, law, result, with_confidence
from theory.logic.lemmas.bounded import STANDARD
from theory.logic.lemmas.linear import linearity
from theory.logic.lemmas.probability import complement
from theory.logic.lemmas.sums import telescope
from theory.logic.lemmas.unions import some_fails, union_over_set
from theory.logic.proof.calc import Proof, lemma
from theory.logic.proof.statement import Statement
from theory.logic.terms.core import Lambda, Var
from theory.logic.terms.language import (
    Abs,
    E,
    Exists,
    Finite,
    ForAll,
    P,
    Range,
    Sum,
    lambdas,
    natural,
    size,
)
from theory.logic.terms.sorts import BETA, REAL, function, sequence_of, set_of

c = Var("c", BETA)
T = Var("T", set_of(BETA))
holds = Var("A", function(BETA, set_of(S.sort)))
risks = Var("a", function(BETA, REAL))


@lemma(
    STANDARD,
    Finite(T),
    ForAll(c, P(S, law, holds(c, S)) >= 1 - risks(c), within=T),
    P(S, law, ForAll(c, holds(c, S), within=T)) >= 1 - Sum(c, T, risks(c)),
)
def all_hold(proof: Proof) -> None:
    every = ForAll(c, holds(c, S), within=T)
    with proof.given(c, T(c)):
        likely = proof.note(P(S, law, holds(c, S)) >= 1 - risks(c))
        proof.note(P(S, law, ~holds(c, S)) <= risks(c), by=[likely, complement(mu=law, A=holds(c))])
    each = proof.last
    with proof.given(S, ~every):
        proof.meet(some_fails(A=T, p=Lambda(c, holds(c, S))), "one of them fails")
    failure = proof.last
    union = union_over_set(A=T, nu=law, F=lambdas([c, S], ~holds(c, S)))
    (
        proof.calc(P(S, law, ~every))
        .le(P(S, law, Exists(c, ~holds(c, S), within=T)), by=failure)
        .le(Sum(c, T, P(S, law, ~holds(c, S))), by=proof.meet(union, "the union bound"))
        .le(Sum(c, T, risks(c)), by=each)
        .qed()
    )
    proof.note(
        P(S, law, every) >= 1 - Sum(c, T, risks(c)),
        by=[proof.last, complement(mu=law, A=Lambda(S, every))],
    )


d = Var("d")
count = Var("K", sequence_of(REAL), 1)
choices = Var("T", sequence_of(set_of(BETA)), 1)
events = Var("A", function(REAL, BETA, set_of(S.sort)), 1)
sizes = Range(1, d)
_for_size = delta * (d + 1) / (d * k * (k + 1))
for_a_choice = _for_size / count(k)
"""The δ for one of the K_k choices of k features out of d. It favours few."""


@result(
    id="feature-choice",
    title="A union bound over the choices of features",
    hypotheses=(
        natural(d),
        ForAll(
            k, Finite(choices(k)) & (size(choices(k)) <= count(k)) & (count(k) > 0), within=sizes
        ),
        ForAll(
            k,
            ForAll(c, P(S, law, events(k, c, S)) >= 1 - for_a_choice, within=choices(k)),
            within=sizes,
        ),
        *CONFIDENT,
    ),
    confidence=with_confidence,
    inequality=ForAll(k, ForAll(c, events(k, c, S), within=choices(k)), within=sizes),
)
def feature_choice(proof: Proof, statement: Statement) -> None:
    of_size = ForAll(c, events(k, c, S), within=choices(k))
    with proof.given(k, sizes(k)):
        reason = "the union bound over the choices of one size"
        union = proof.meet(all_hold(T=choices(k), A=events(k), a=Lambda(c, for_a_choice)), reason)
        few = [
            proof.note(size(choices(k)) <= count(k)),
            proof.note(count(k) > 0),
            proof.note(_for_size > 0),
        ]
        spent = proof.note(Sum(c, choices(k), for_a_choice) <= _for_size, by=[few, linearity])
        proof.have(P(S, law, of_size) >= 1 - _for_size, reason, by=[union, spent])
    reason = "the union bound over the sizes"
    union = proof.meet(
        all_hold(T=sizes, A=lambdas([k, S], of_size), a=Lambda(k, _for_size)), reason
    )
    left = Lambda(k, delta * (d + 1) / (d * k))
    telescopes = telescope(a=1, b=d, t=Lambda(k, _for_size), g=left, r=Lambda(k, 0))
    telescopes = proof.meet(telescopes, "the sum telescopes")
    spent = proof.have(
        Sum(k, sizes, _for_size).eq(delta), "the sum telescopes", by=[telescopes, linearity]
    )
    proof.have(statement.claim, reason, by=[union, spent])


worse = Var("f", function(S.sort, REAL))
better = Var("g", worse.sort)
U = Var("U", worse.sort)
V = Var("V", worse.sort)
for_a_side = delta / 2


@result(
    id="paired",
    title="A difference of two risks, from where each model is the worse",
    hypotheses=(
        ForAll(S, Abs(worse(S)) <= 1),
        ForAll(S, Abs(better(S)) <= 1),
        P(S, law, E(S, law, worse(S)) <= U(S)) >= 1 - for_a_side,
        P(S, law, E(S, law, 1 - better(S)) <= V(S)) >= 1 - for_a_side,
    ),
    confidence=with_confidence,
    inequality=E(S, law, worse(S) - better(S)) <= U(S) + V(S) - 1,
)
def paired(proof: Proof, statement: Statement) -> None:
    """f and g are the means of the positive and negative parts of the difference of two losses."""
    likely = [proof.note(hypothesis) for hypothesis in statement.hypotheses[2:]]
    one, other = map(event_of, likely)
    with proof.given(S, one & other):
        facts = [proof.note(one), proof.note(other)]
        proof.have(statement.inequality, "linearity of expectation", by=[facts, linearity])
    conclude(proof, statement, *likely)
