"""What holds eventually, and the first laws of limits."""

from theory.logic.kernel import rules
from theory.logic.kernel.rules import Theorem
from theory.logic.lemmas.numbers import NUMBERS
from theory.logic.proof import logic
from theory.logic.proof.calc import Proof, lemma
from theory.logic.proof.lemma import Lemma
from theory.logic.terms.analysis import Between, Eventually, HasDerivative, Tends, near
from theory.logic.terms.core import Lambda, Number, Term, Var
from theory.logic.terms.language import Abs, ForAll, Max
from theory.logic.terms.sorts import REAL, function, set_of

a, b, d, s, x, M, N = (Var(name) for name in "abdsxMN")
epsilon = Var("epsilon")
f, g = (Var(name, function(REAL, REAL)) for name in "fg")
P, Q, R = (Var(name, set_of(REAL)) for name in "PQR")


@lemma(NUMBERS, ForAll(s, (N <= s).implies(P(s))), Eventually(P))
def from_some_point(proof: Proof) -> None:
    proof.note(Eventually(P), by=N)


@lemma(
    NUMBERS,
    ForAll(s, ((N <= s) & P(s) & Q(s)).implies(R(s))),
    Eventually(P),
    Eventually(Q),
    Eventually(R),
)
def eventually_together(proof: Proof) -> None:
    one, other = (logic.unfolded(rules.assume(Eventually(claim))) for claim in (P, Q))
    start = Max(N, Max(a, b))
    with proof.obtain(a, one) as first, proof.obtain(b, other) as second:
        with proof.given(s, start <= s):
            joint = proof.note(((N <= s) & P(s) & Q(s)).implies(R(s)))
            proof.note(R(s), by=[rules.specialize(first, s), rules.specialize(second, s), joint])
        proof.know(logic.detach(from_some_point(P=R, N=start), proof.last))


def _within(limit: Term, tolerance: Term, proof: Proof) -> Theorem:
    """⊢ eventually within the tolerance, from a known limit."""
    return proof.meet(rules.specialize(logic.unfolded(proof.note(limit)), tolerance), "a limit")


def _conclude(proof: Proof, limit: Term, one: Theorem, other: Theorem, start: Term) -> None:
    """The limit, from two eventual facts that put the function within ε of it from the start."""
    function_, value = limit.operands
    close = Lambda(s, near(function_(s), value, epsilon))
    rule = eventually_together(P=one.claim.operands[0], Q=other.claim.operands[0], R=close, N=start)
    pointwise = rules.arithmetic(rule.claim.operands[0].operands[0](s), proof.note(epsilon > 0))
    proof.know(logic.detach(rule, rules.generalize(s, pointwise), one, other))


@lemma(NUMBERS, Tends(Lambda(s, a), a))
def limit_of_constant(proof: Proof) -> None:
    with proof.given(epsilon, epsilon > 0):
        proof.meet(from_some_point(P=Lambda(s, near(a, a, epsilon)), N=0), "it is always there")
    proof.know(logic.folded(Tends(Lambda(s, a), a), proof.last))


_of_sum = Tends(Lambda(s, f(s) + g(s)), a + b)


@lemma(NUMBERS, Tends(f, a), Tends(g, b), _of_sum)
def limit_of_sum(proof: Proof) -> None:
    with proof.given(epsilon, epsilon > 0):
        halves = [_within(limit, epsilon / 2, proof) for limit in (Tends(f, a), Tends(g, b))]
        _conclude(proof, _of_sum, halves[0], halves[1], Number(0))
    proof.know(logic.folded(_of_sum, proof.last))


def _continuity(name: str, side: int, point: Term) -> Lemma:
    limit = Tends(Lambda(s, f(point)), f(x))

    def argue(proof: Proof) -> None:
        quotients = logic.conjuncts(logic.unfolded(rules.assume(HasDerivative(f, x, d))))[side]
        proof.know(quotients)
        with proof.given(epsilon, epsilon > 0):
            bounded = _within(quotients.claim, Number(1), proof)
            _conclude(proof, limit, bounded, bounded, (Abs(d) + 1) / epsilon)
        proof.know(logic.folded(limit, proof.last))

    argue.__name__ = name
    return lemma(NUMBERS, HasDerivative(f, x, d), limit)(argue)


continuous_from_above = _continuity("continuous_from_above", 0, x + 1 / s)
continuous_from_below = _continuity("continuous_from_below", 1, x - 1 / s)


@lemma(NUMBERS, ForAll(s, (N <= s).implies(f(s).eq(g(s)))), Tends(g, a), Tends(f, a))
def limit_of_equal(proof: Proof) -> None:
    with proof.given(epsilon, epsilon > 0):
        close = _within(Tends(g, a), epsilon, proof)
        known = close.claim.operands[0]
        rule = eventually_together(P=known, Q=known, R=Lambda(s, near(f(s), a, epsilon)))
        same = proof.note((N <= s).implies(f(s).eq(g(s))))
        pointwise = rules.arithmetic(rule.claim.operands[0].operands[0](s), same)
        proof.know(logic.detach(rule, rules.generalize(s, pointwise), close, close))
    proof.know(logic.folded(Tends(f, a), proof.last))


@lemma(
    NUMBERS,
    ForAll(s, f(s).eq(g(s)), within=Between(a, b)),
    HasDerivative(g, x, d),
    Between(a, b, x),
    HasDerivative(f, x, d),
)
def derivative_is_local(proof: Proof) -> None:
    known = logic.conjuncts(logic.unfolded(rules.assume(HasDerivative(g, x, d))))
    wanted = logic.unfolding(HasDerivative(f, x, d)).claim.operands[1].operands
    sides = zip(known, wanted, (x + 1 / s, x - 1 / s), (b - x, x - a), strict=True)
    limits = []
    for theirs, ours, point, room in sides:
        mine, other = ours.operands[0], theirs.claim.operands[0]
        with proof.given(s, 2 / room <= s):
            proof.note(Between(a, b, point))
            values = [proof.note(f(at).eq(g(at))) for at in (point, x)]
            proof.note(mine(s).eq(other(s)), by=values)
        rule = limit_of_equal(f=mine, g=other, a=d, N=2 / room)
        limits.append(logic.detach(rule, proof.last, theirs))
    proof.know(logic.folded(HasDerivative(f, x, d), logic.both(*limits)))
