"""Confidence statements that need a law's continuity: countably many, and a tail bound inverted."""

from theory.logic.axioms import probability
from theory.logic.axioms.axiom import b, f, i, k, n, t, x
from theory.logic.axioms.probability import events, mu
from theory.logic.kernel import rules
from theory.logic.kernel.rules import Theorem
from theory.logic.lemmas.bounded import STANDARD, expectation_bounded
from theory.logic.lemmas.numbers import a
from theory.logic.lemmas.order import sup_upper
from theory.logic.lemmas.probability import (
    certain,
    complement,
    expectation_nonnegative,
    union_bound,
)
from theory.logic.lemmas.sums import by_induction
from theory.logic.lemmas.suprema import sup_approached
from theory.logic.proof import logic
from theory.logic.proof.calc import Proof, lemma
from theory.logic.proof.lemma import law
from theory.logic.terms.core import Lambda, Number, Term, Var
from theory.logic.terms.language import (
    FALSE,
    Abs,
    E,
    ForAll,
    NonEmpty,
    P,
    Sup,
    ceil,
    integer,
    lambdas,
    natural,
)
from theory.logic.terms.sorts import REAL, function, set_of

continuity = law(probability.continuity)
delta, r, U, levels = Var("delta"), Var("r"), Var("U", function(REAL, REAL)), Var("T", set_of(REAL))
counting = Lambda(k, integer(k) & (k >= 0))
unit_interval = Lambda(t, (Number(0) <= t) & (t <= 1))


def share(risk: Term, index: Term) -> Term:
    """The shares for the indices 0, 1, ... add up to the risk."""
    return risk / ((index + 1) * (index + 2))


@lemma(STANDARD, ForAll(x, unit_interval(f(x))), unit_interval(E(x, mu, f(x))))
def unit_mean(proof: Proof) -> None:
    facts = [
        proof.note(E(x, mu, f(x)) >= 0, by=expectation_nonnegative),
        proof.note(Abs(E(x, mu, f(x))) <= 1, by=expectation_bounded),
    ]
    proof.note(unit_interval(E(x, mu, f(x))), by=facts)


def _follows(proof: Proof, likely: Theorem, event: Term) -> Theorem:
    """From P(A) ≥ c conclude P(event) ≥ c, once A is known to imply the event."""
    chance, level = likely.claim.operands
    return proof.note(P(x, mu, event) >= level, by=[likely, proof.note(chance <= P(x, mu, event))])


@lemma(
    STANDARD,
    ForAll(k, P(x, mu, events(k, x)) >= 1 - share(delta, k), within=counting),
    delta >= 0,
    P(x, mu, ForAll(k, events(k, x), within=counting)) >= 1 - delta,
)
def countable_union_bound(proof: Proof) -> None:
    before = lambdas([n, x], ForAll(i, (counting(i) & (i < n)).implies(events(i, x))))
    likely = Lambda(n, P(x, mu, before(n, x)) >= 1 - delta + delta / (n + 1))
    with proof.given(x, i, counting(i) & (i < 0)):
        proof.note(events(i, x), by=proof.note(FALSE, by=proof.note(counting(i) & (i < 0))))
    proof.note(likely(0), by=proof.note(P(x, mu, before(0, x)).eq(1), by=certain))
    with proof.given(k, counting(k) & likely(k)):
        with proof.given(x, before(k, x) & events(k, x), i, counting(i) & (i < k + 1)):
            with proof.given(i.eq(k)):
                proof.know(
                    rules.rewrite(
                        proof.note(k.eq(i)), Lambda(n, events(n, x)), proof.note(events(k, x))
                    )
                )
            proof.know(logic.by_cases(proof.last, proof.note(i.ne(k).implies(events(i, x)))))
        joint = proof.meet(
            union_bound(mu=mu, A=before(k), B=events(k), C=before(k + 1)), "one more event"
        )
        last = proof.note(P(x, mu, events(k, x)) >= 1 - share(delta, k))
        telescopes = proof.note(share(delta, k).eq(delta / (k + 1) - delta / (k + 1 + 1)))
        proof.note(likely(k + 1), by=[joint, last, telescopes, proof.note(likely(k))])
    with proof.given(n, natural(n)):
        by_induction(proof, likely, n)
        proof.note(P(x, mu, before(n, x)) >= 1 - delta, by=proof.last)
    limit = proof.meet(continuity(mu=mu, A=before, c=1 - delta), "the events decrease")
    with proof.given(x, ForAll(n, before(n, x), within=natural), k, counting(k)):
        proof.meet(rules.specialize(proof.note(before(k + 1, x)), k), "k is below k + 1")
    _follows(proof, limit, ForAll(k, events(k, x), within=counting))


@lemma(STANDARD, ForAll(t, (t < a).implies(P(x, mu, f(x) > t) >= b)), P(x, mu, f(x) >= a) >= b)
def from_the_left(proof: Proof) -> None:
    near = lambdas([k, x], f(x) > a - 1 / k)
    limit = proof.meet(continuity(mu=mu, A=near, c=b), "the events decrease")
    with proof.given(x, ForAll(k, near(k, x), within=natural)):
        with proof.given(f(x) < a):
            proof.note(FALSE, by=proof.note(near(ceil(1 / (a - f(x))), x)))
        proof.note(f(x) >= a, by=proof.last)
    _follows(proof, limit, f(x) >= a)


@lemma(
    STANDARD,
    ForAll(t, (t <= a) & (P(x, mu, f(x) > t) >= b), within=levels),
    NonEmpty(levels),
    P(x, mu, ~levels(f(x))) >= b,
)
def avoids_low_levels(proof: Proof) -> None:
    top = Sup(t, levels, t)
    with proof.given(t, levels(t)):
        proof.note(t <= top, by=[sup_upper.at(u=t), a])
    with proof.given(x):
        proof.note(levels(f(x)).implies(f(x) <= top))
    below_top = proof.last
    with proof.given(levels(top)):
        with proof.given(x, f(x) > top):
            proof.note(~levels(f(x)), by=rules.specialize(below_top, x))
        _follows(proof, proof.note(P(x, mu, f(x) > top) >= b), ~levels(f(x)))
    attained = proof.last
    with proof.given(~levels(top)):
        with proof.given(t, t < top):
            higher = proof.meet(sup_approached(A=levels, f=Lambda(r, r), c=t), "t is below the top")
            with proof.obtain(r, higher):
                _follows(proof, proof.note(P(x, mu, f(x) > r) >= b), f(x) > t)
        reached = proof.note(P(x, mu, f(x) >= top) >= b, by=from_the_left)
        with proof.given(x, f(x) >= top):
            at_top = proof.note(f(x).eq(top).implies(levels(f(x)).eq(levels(top))), by=below_top)
            proof.note(
                ~levels(f(x)), by=[at_top, rules.specialize(below_top, x), proof.note(~levels(top))]
            )
        _follows(proof, reached, ~levels(f(x)))
    proof.know(logic.by_cases(attained, proof.last))


@lemma(
    STANDARD,
    ForAll(x, unit_interval(f(x))),
    ForAll(t, (U(t) < r).implies(P(x, mu, f(x) <= t) <= delta), within=unit_interval),
    delta >= 0,
    P(x, mu, r <= U(f(x))) >= 1 - delta,
)
def inversion(proof: Proof) -> None:
    """U(f) is an upper confidence limit for r.

    The premise is that every value at which it is too small is unlikely to be undercut.
    """
    misleading = Lambda(t, unit_interval(t) & (U(t) < r))
    with proof.given(x, ~misleading(f(x))):
        proof.note(
            r <= U(f(x)), by=[proof.note(unit_interval(f(x))), proof.note(~misleading(f(x)))]
        )
    with proof.given(t, misleading(t)):
        above = proof.note(P(x, mu, ~(f(x) <= t)) <= P(x, mu, f(x) > t))
        rare = proof.note(P(x, mu, f(x) <= t) <= delta)
        proof.note(P(x, mu, f(x) > t) >= 1 - delta, by=[above, rare, complement])
    avoided = P(x, mu, ~misleading(f(x))) >= 1 - delta
    with proof.given(NonEmpty(misleading)):
        proof.meet(
            avoids_low_levels(mu=mu, f=f, T=misleading, a=1, b=1 - delta), "each value is unlikely"
        )
    some = proof.last
    with proof.given(~NonEmpty(misleading)):
        with proof.given(x):
            with proof.given(misleading(f(x))):
                proof.note(NonEmpty(misleading), by=f(x))
            proof.note(~misleading(f(x)), by=[proof.last, proof.note(~NonEmpty(misleading))])
        proof.note(avoided, by=proof.note(avoided.operands[0].eq(1), by=certain))
    _follows(proof, logic.by_cases(some, proof.last), r <= U(f(x)))
