"""Jensen's inequality for a finite sum, and the supporting line that gives it for a mean."""

from theory.drafts.families.convex.notions import (
    EVERYWHERE,
    INDICES,
    LINE,
    VECTOR,
    Convex,
    ConvexSet,
    K,
    Q,
    a,
    agree,
    along,
    b,
    c,
    f,
    for_all,
    k,
    m,
    minus,
    mu,
    phi,
    s,
    t,
    u,
    v,
    z,
)
from theory.drafts.families.convex.slopes import at, so, use
from theory.logic.kernel import rules
from theory.logic.kernel.rules import Theorem
from theory.logic.lemmas.order import sup_least, sup_upper
from theory.logic.lemmas.quotients import EVERYTHING
from theory.logic.lemmas.sums import by_induction, empty_sum, last_term
from theory.logic.proof import logic
from theory.logic.proof.calc import Proof, by_arithmetic, lemma
from theory.logic.terms.core import Lambda, Term, Var, substitute
from theory.logic.terms.language import (
    BoundedAbove,
    Exists,
    ForAll,
    If,
    NonEmpty,
    Range,
    Sum,
    Sup,
    implication,
    integer,
)
from theory.logic.terms.sorts import sequence_of

i, j, n = Var("i§jensen"), Var("j"), Var("n")
w, X = Var("w", phi.sort), Var("X", sequence_of(VECTOR))
_x, _y = Var("x"), Var("y")
_convex = Convex(INDICES, K, f, c, 0, Q)
_set = ConvexSet(INDICES, K)
_weighted = by_arithmetic("weighting", _x <= _y, s >= 0, s * _x <= s * _y)
_strongly = Convex(INDICES, K, f, c, mu, Q)


@lemma(EVERYTHING, _strongly, ForAll(u, Q(u) >= 0), mu >= 0, _convex)
def strongly_convex_is_convex(proof: Proof) -> None:
    chord = logic.unfolding(_convex).claim.operands[1]
    for variable in (u, v, t, z):
        chord = chord.operands[0](variable)
    premises = []
    for _ in range(5):
        premises.append(chord.operands[0])
        chord = chord.operands[1]
    with proof.given(u, v, t, z, *premises):
        size = use(proof, ForAll(u, Q(u) >= 0), minus(v, u))
        bend = so(proof, mu / 2 * t * (1 - t) * Q(minus(v, u)) >= 0, size, mu >= 0, t >= 0, t <= 1)
        so(proof, chord, bend, use(proof, _strongly, u, v, t, z))
    proof.know(logic.folded(_convex, proof.last))


def _total(end: Term, body: Term) -> Term:
    return Sum(i, Range(a, end), body)


def _has_a_centre(end: Term) -> Term:
    """The first points have a centre of mass in K, at which the inequality holds."""
    mass = _total(end, w(i))
    centre = agree(Lambda(k, _total(end, w(i) * X(i, k))), Lambda(k, mass * u(k)))
    below = mass * (c * f(u)) <= c * _total(end, w(i) * f(X(i)))
    return Exists(u, K(u) & ((mass >= 0) & (centre & below)))


def _without_last(proof: Proof, body: Term) -> Theorem:
    return proof.meet(last_term(a=a, k=n, t=Lambda(i, body)), "n is an index")


def _one_more_point(proof: Proof) -> None:
    """The centre moves towards the new point by that point's share of the mass."""
    mass = _total(n, w(i))
    more = _total(n + 1, w(i))
    share = If(mass + w(n + 1) > 0, w(n + 1) / (mass + w(n + 1)), 0)
    centre = along(z, X(n + 1), share)
    with proof.obtain(z, proof.note(_has_a_centre(n))) as known:
        signed, rest = logic.conjuncts(logic.conjuncts(known)[1])
        placed, below = logic.conjuncts(rest)
        added = _without_last(proof, w(i))
        weight = proof.note(w(n + 1) >= 0)
        shared = so(proof, (more * share).eq(w(n + 1)), added, weight, signed)
        so(proof, more >= 0, added, weight, signed)
        so(proof, (share >= 0) & (share <= 1), weight, signed)
        use(proof, _set, z, X(n + 1), share, centre)
        with proof.given(k, INDICES(k)):
            facts = [_without_last(proof, w(i) * X(i, k)), use(proof, placed.claim, k)]
            claim = _total(n + 1, w(i) * X(i, k)).eq(more * centre(k))
            so(proof, claim, *facts, added, shared)
        low, high = use(proof, _convex, z, X(n + 1), share, centre).claim.operands
        chord = proof.meet(_weighted(x=low, y=high, s=more), "by convexity")
        ends = so(
            proof, (more * high).eq(mass * (c * f(z)) + c * w(n + 1) * f(X(n + 1))), added, shared
        )
        claim = more * (c * f(centre)) <= c * _total(n + 1, w(i) * f(X(i)))
        so(proof, claim, chord, ends, below, _without_last(proof, w(i) * f(X(i))))
        proof.note(_has_a_centre(n + 1), by=centre)


_range = Range(a, b)


@lemma(
    EVERYTHING,
    agree(v, Lambda(k, _total(b, w(i) * X(i, k)))),
    _total(b, w(i)).eq(1),
    ForAll(i, K(X(i)), within=_range),
    _convex,
    _set,
    ForAll(i, w(i) >= 0, within=_range),
    integer(a),
    integer(b),
    a <= b,
    K(v) & (c * f(v) <= c * _total(b, w(i) * f(X(i)))),
)
def jensen(proof: Proof) -> None:
    so_far = Lambda(j, (a - 1 + j <= b).implies(_has_a_centre(a - 1 + j)))
    start = a - 1 + 0
    proof.note(K(X(a)))
    none = Range(a, start)
    with proof.given(start <= b):
        with proof.given(k, INDICES(k)):
            sums = [
                proof.meet(empty_sum(A=none, f=Lambda(i, g)), "no terms")
                for g in (w(i), w(i) * X(i, k))
            ]
            so(proof, _total(start, w(i) * X(i, k)).eq(_total(start, w(i)) * X(a, k)), *sums)
        sums = [
            proof.meet(empty_sum(A=none, f=Lambda(i, g)), "no terms")
            for g in (w(i), w(i) * f(X(i)))
        ]
        so(proof, _total(start, w(i)) >= 0, *sums)
        so(proof, _total(start, w(i)) * (c * f(X(a))) <= c * _total(start, w(i) * f(X(i))), *sums)
        proof.note(_has_a_centre(start), by=X(a))
    with proof.given(n, integer(n), a <= n + 1, n + 1 <= b, _has_a_centre(n)):
        _one_more_point(proof)
    step = proof.last
    with proof.given(j, integer(j) & (j >= 0) & so_far(j), a - 1 + (j + 1) <= b):
        proof.meet(proof.note(so_far(j)), "by induction")
        _renamed(proof, proof.meet(at(step, a - 1 + j), "one more"), a - 1 + j + 1, a - 1 + (j + 1))
    by_induction(proof, so_far, b - a + 1)
    whole = _renamed(proof, proof.meet(proof.last, "b is the end"), a - 1 + (b - a + 1), b)
    unit = proof.note(_total(b, w(i)).eq(1))
    with proof.obtain(z, whole) as known:
        placed, below = logic.conjuncts(logic.conjuncts(logic.conjuncts(known)[1])[1])
        with proof.given(k, INDICES(k)):
            given = proof.note(v(k).eq(_total(b, w(i) * X(i, k))))
            so(proof, v(k).eq(along(z, z, 0)(k)), given, use(proof, placed.claim, k), unit)
        member = use(proof, _set, z, z, 0, v)
        chord = use(proof, _convex, z, z, 0, v)
        so(proof, K(v) & (c * f(v) <= c * _total(b, w(i) * f(X(i)))), member, chord, below, unit)


def _renamed(proof: Proof, centre: Theorem, old: Term, new: Term) -> Theorem:
    same = rules.arithmetic(old.eq(new))
    return proof.know(rules.rewrite(same, Lambda(n, _has_a_centre(n)), centre))


# In one variable, the chords from the left are less steep than those to the right.
def _steepness(point: Term) -> Term:
    return (phi(point) - phi(m)) / (point - m)


_between = phi(m) <= phi(_x) + t * (phi(_y) - phi(_x))
CHORDS = for_all(_x, _y, t, claim=implication([t >= 0, t <= 1, m.eq(_x + t * (_y - _x))], _between))
_left = Lambda(_x, _x < m)
SUPPORT = Sup(_x, _left, _steepness(_x))


@lemma(EVERYTHING, CHORDS, phi(m) + SUPPORT * (s - m) <= phi(s))
def supporting_line(proof: Proof) -> None:
    slope = Lambda(_x, _steepness(_x))
    with proof.given(_y, m < _y, _x, _x < m):
        chord = use(proof, CHORDS, _x, _y, (m - _x) / (_y - _x))
        so(proof, _steepness(_x) <= _steepness(_y), chord, _x < m, m < _y)
    ordered = proof.last
    proof.meet(at(ordered, m + 1), "m + 1 is to the right")
    proof.note(BoundedAbove(_left, slope), by=_steepness(m + 1))
    proof.note(NonEmpty(_left), by=m - 1)
    with proof.given(s < m):
        proof.meet(sup_upper(A=_left, f=slope, u=s), "s is to the left")
    left = proof.last
    with proof.given(m < s):
        proof.meet(at(ordered, s), "s is to the right")
        proof.meet(sup_least(A=_left, f=slope, c=_steepness(s)), "s is to the right")
    same = rules.discharge(s.eq(m), logic.congruence(phi, [rules.assume(s.eq(m))]))
    so(proof, phi(m) + SUPPORT * (s - m) <= phi(s), left, proof.last, same)


_on_a_line = Convex(LINE, EVERYWHERE, f, c, 0, Q)
_curve = Lambda(s, c * f(Lambda(k, s)))


@lemma(EVERYTHING, _on_a_line, substitute(CHORDS, {phi: _curve}))
def chords_on_a_line(proof: Proof) -> None:
    with proof.given(_x, _y, t, t >= 0, t <= 1, m.eq(_x + t * (_y - _x))):
        chord = use(proof, _on_a_line, Lambda(k, _x), Lambda(k, _y), t, Lambda(k, m))
        so(proof, substitute(_between, {phi: _curve}), chord)
