"""Lemmas on the derivative of a function of one variable."""

from theory.drafts.families.convex.notions import Derivative, a, b, c, delta, epsilon, m, phi, s, t
from theory.logic.kernel import rules
from theory.logic.kernel.rules import Theorem
from theory.logic.lemmas.order import sup_least, sup_upper
from theory.logic.lemmas.quotients import EVERYTHING
from theory.logic.lemmas.suprema import sup_approached
from theory.logic.proof import logic
from theory.logic.proof.calc import Proof, by_arithmetic, lemma
from theory.logic.terms.core import Lambda, Number, Operand, Term, Var, as_term
from theory.logic.terms.language import Abs, BoundedAbove, Exists, ForAll, Min, NonEmpty, Sup

psi, h = Var("psi", phi.sort), Var("h", phi.sort)
r, d, e = Var("r"), Var("d"), Var("e")
UNIT = Lambda(t, (t >= 0) & (t <= 1))


def at(theorem: Theorem, *values: Operand) -> Theorem:
    """A universal statement at these values."""
    for value in values:
        theorem = rules.specialize(theorem, as_term(value))
    return theorem


def use(proof: Proof, claim: Term, *values: Operand) -> Theorem:
    """A known universal statement, or a notion defined as one, at these values."""
    known = proof.step(claim, "it is known", ())
    if claim.operator is not None and claim.operator.definition is not None:
        known = logic.unfolded(known)
    return proof.meet(at(known, *values), "its conditions hold")


def so(proof: Proof, claim: Term, *facts: Theorem | Term) -> Theorem:
    """The claim, by arithmetic from just these facts."""
    known = [proof.step(f, "it is known", ()) if isinstance(f, Term) else f for f in facts]
    return proof.know(rules.arithmetic(claim, *known))


def near_zero(claim: Term, width: Operand = 1) -> Term:
    return ForAll(t, ((t > 0) & (t <= width)).implies(claim))


_small = near_zero(a + t * b >= 0, delta)


@lemma(EVERYTHING, _small, delta > 0, a >= 0)
def in_the_limit(proof: Proof) -> None:
    share = Min(delta, -a / (2 * Abs(b) + 1))
    so(proof, a >= 0, at(proof.note(_small), share), delta > 0)


_without_slope = near_zero(t * a + t**2 * b >= 0)


@lemma(EVERYTHING, _without_slope, a >= 0)
def slope_of_a_parabola(proof: Proof) -> None:
    with proof.given(t, (t > 0) & (t <= 1)):
        so(proof, a + t * b >= 0, use(proof, _without_slope, t), t > 0)
    proof.meet(in_the_limit(delta=1), "t is small")


_rises = near_zero(c * (phi(t) - phi(0)) + t * a + t**2 * b >= 0)
_scaled = by_arithmetic("scaling an error", Abs(r) <= e, c * r <= Abs(c) * e)


@lemma(EVERYTHING, Derivative(phi, 0, m), _rises, c * m + a >= 0)
def slope_at_a_minimum(proof: Proof) -> None:
    slope = c * m + a + epsilon * Abs(c)
    with (
        proof.given(epsilon, (epsilon > 0) & (epsilon <= 1)),
        proof.obtain(delta, use(proof, Derivative(phi, 0, m), epsilon)) as near,
    ):
        positive, close = logic.conjuncts(near)
        with proof.given(t, (t > 0) & (t <= Min(delta, 1))):
            error = phi(t) - phi(0) - m * t
            so(proof, Abs(error) <= epsilon * t, at(close, t), (t > 0) & (t <= Min(delta, 1)))
            bound = proof.meet(_scaled(r=error, e=epsilon * t), "by the derivative")
            so(proof, t * (slope + t * b) >= 0, bound, use(proof, _rises, t))
            so(proof, slope + t * b >= 0, proof.last, t > 0)
        so(proof, Min(delta, 1) > 0, positive)
        proof.meet(in_the_limit(a=slope, delta=Min(delta, 1)), "t is small")
    proof.meet(in_the_limit(a=c * m + a, b=Abs(c), delta=1), "ε is small")


def _falls_near(function: Term, point: Term) -> Term:
    """The function is no larger just after the point, and no smaller just before it."""
    falls = (t - point) * (function(t) - function(point)) <= 0
    return Exists(
        delta, (delta > 0) & ForAll(t, (UNIT(t) & (Abs(t - point) <= delta)).implies(falls))
    )


_falls = ForAll(s, _falls_near(h, s), within=UNIT)


@lemma(EVERYTHING, _falls, h(1) <= h(0))
def falling_throughout(proof: Proof) -> None:
    """The last point at which h is at most h(0) can only be 1."""
    low = Lambda(t, UNIT(t) & (h(t) <= h(0)))
    itself = Lambda(t, t)
    last = Sup(t, low, t)
    so(proof, low(0))
    proof.note(NonEmpty(low), by=Number(0))
    proof.note(BoundedAbove(low, itself), by=Number(1))
    from_zero = proof.meet(sup_upper(A=low, f=itself, u=0), "0 is such a point")
    to_one = proof.meet(sup_least(A=low, f=itself, c=1), "all are at most 1")
    so(proof, UNIT(last), from_zero, to_one)
    with proof.obtain(d, use(proof, _falls, last)) as near:
        positive, falls = logic.conjuncts(near)
        so(proof, last - d < last, positive)
        with proof.obtain(r, proof.meet(sup_approached(A=low, f=itself, c=last - d), "d > 0")) as x:
            before = proof.meet(sup_upper(A=low, f=itself, u=r), "r is such a point")
            beyond = Min(1, last + d)
            # Arithmetic does not know that equal arguments have equal values.
            ties = [_same_value(h, *pair) for pair in ((r, last), (beyond, last), (beyond, 1))]
            so(proof, h(last) <= h(0), x, before, at(falls, r), ties[0])
            so(proof, low(beyond), proof.last, at(falls, beyond), ties[1], positive, UNIT(last))
            reached = proof.meet(sup_upper(A=low, f=itself, u=beyond), "it is such a point")
            so(proof, h(1) <= h(0), reached, positive, low(beyond), ties[2])


def _same_value(function: Term, one: Term, other: Operand) -> Theorem:
    same = one.eq(other)
    return rules.discharge(same, logic.congruence(function, [rules.assume(same)]))


_derivatives = ForAll(s, Derivative(phi, s, psi(s)), within=UNIT)
_slopes = ForAll(s, Abs(psi(s) - a) <= 2 * b * s, within=UNIT)
_error, _gap = Var("error"), Var("gap")
_locally = by_arithmetic(
    "a step against the tangent",
    Abs(_error) <= epsilon * Abs(_gap),
    r <= -epsilon,
    _gap * (_error + r * _gap) <= 0,
)


@lemma(
    EVERYTHING, _derivatives, _slopes, b >= 0, c.eq(1) | c.eq(-1), c * (phi(1) - phi(0) - a) <= b
)
def growth_by_slopes(proof: Proof) -> None:
    """If φ' is within 2bs of a at each s, then φ(1) − φ(0) is within b of a."""
    is_sign = c.eq(1) | c.eq(-1)
    tilted = Lambda(t, c * (phi(t) - a * t) - b * t**2 - 2 * epsilon * t)
    with proof.given(epsilon, (epsilon > 0) & (epsilon <= 1)):
        with proof.given(s, UNIT(s)):
            use(proof, _derivatives, s)
            with proof.obtain(d, use(proof, Derivative(phi, s, psi(s)), epsilon)) as near:
                positive, close = logic.conjuncts(near)
                width = Min(d, epsilon / (b + 1))
                is_near = UNIT(t) & (Abs(t - s) <= width)
                with proof.given(t, is_near):
                    error = c * (phi(t) - phi(s) - psi(s) * (t - s))
                    rate = c * (psi(s) - a) - b * (t + s) - 2 * epsilon
                    so(proof, Abs(error) <= epsilon * Abs(t - s), at(close, t), is_near, is_sign)
                    drift = so(proof, b * (s - t) <= epsilon, is_near, b >= 0, epsilon > 0)
                    so(proof, rate <= -epsilon, drift, use(proof, _slopes, s), is_sign)
                    falls = proof.meet(_locally(error=error, gap=t - s, r=rate), "t is near s")
                    same = rules.field(falls.claim.operands[0], (t - s) * (tilted(t) - tilted(s)))
                    proof.know(logic.transport(logic.replacing(falls.claim, same), falls))
                so(proof, width > 0, positive, epsilon > 0, b >= 0)
                proof.note(_falls_near(tilted, s), by=width)
        falls = proof.meet(falling_throughout(h=tilted), "it falls near each point")
        so(proof, b - c * (phi(1) - phi(0) - a) + epsilon * 2 >= 0, falls)
    limit = proof.meet(in_the_limit(a=b - c * (phi(1) - phi(0) - a), b=2, delta=1), "ε is small")
    so(proof, c * (phi(1) - phi(0) - a) <= b, limit)
