"""The inequalities of convex analysis, derived from the definitions."""

from theory.drafts.families.convex.notions import (
    EVERYWHERE,
    INDICES,
    Convex,
    ConvexSet,
    G,
    Gradient,
    K,
    L,
    Lipschitz,
    Q,
    Smooth,
    a,
    agree,
    along,
    b,
    beta,
    c,
    dot,
    euclidean,
    f,
    for_all,
    k,
    m,
    minus,
    mu,
    on_line,
    s,
    square,
    t,
    u,
    v,
    z,
)
from theory.drafts.families.convex.slopes import (
    UNIT,
    at,
    growth_by_slopes,
    near_zero,
    slope_at_a_minimum,
    slope_of_a_parabola,
    so,
    use,
)
from theory.logic.kernel import rules
from theory.logic.kernel.rules import Theorem
from theory.logic.lemmas.linear import linearity
from theory.logic.lemmas.norms import cauchy_schwarz
from theory.logic.lemmas.order import sum_nonnegative
from theory.logic.lemmas.quotients import EVERYTHING
from theory.logic.lemmas.sums import term_below_sum
from theory.logic.proof import logic
from theory.logic.proof.calc import Proof, by_arithmetic, lemma
from theory.logic.terms.core import Lambda, Term, Var
from theory.logic.terms.language import Abs, Finite, ForAll, sqrt

_finite = Finite(INDICES)
_convex = Convex(INDICES, K, f, c, mu, Q)
_gradient = Gradient(INDICES, f, G)
_way = minus(v, u)
_moved = along(u, v, t)
_is_small = (t > 0) & (t <= 1)
_remainder = f(v) - f(u) - dot(G(u), _way)
_x, _y, _w = Var("x"), Var("y"), Var("w")


def _is_end(share: int) -> Theorem:
    """⊢ the point at this share of the way from u to v is u, or v."""
    return logic.abstraction(k, rules.arithmetic(along(u, v, share)(k).eq((u, v)[share](k))))


def _at_the_ends(proof: Proof, theorem: Theorem) -> Theorem:
    for share in (0, 1):
        theorem = logic.transport(logic.replacing(theorem.claim, _is_end(share)), theorem)
    return proof.know(theorem)


def _nonnegative(proof: Proof, vector: Term) -> Theorem:
    return proof.note(square(vector) >= 0, by=sum_nonnegative)


@lemma(EVERYTHING, ConvexSet(INDICES, EVERYWHERE))
def whole_space_is_convex(proof: Proof) -> None:
    proof.note(ConvexSet(INDICES, EVERYWHERE))


# What a minimum at u says of the objective on the way to v, if all of it but c·f is quadratic.
def _least(weight: Term) -> Term:
    return near_zero(weight * (f(_moved) - f(u)) + t * a + t**2 * b >= 0)


@lemma(EVERYTHING, _least(c), _gradient, c * dot(G(u), _way) + a >= 0)
def optimal_by_gradient(proof: Proof) -> None:
    slope = dot(G(along(u, v, 0)), _way)
    use(proof, _gradient, u, v, 0)
    start = logic.congruence(f, [_is_end(0)])
    with proof.given(t, _is_small):
        rise = c * (on_line(t) - on_line(0)) + t * a + t**2 * b
        so(proof, rise >= 0, use(proof, _least(c), t), start)
    _at_the_ends(proof, proof.meet(slope_at_a_minimum(phi=on_line, m=slope), "u is a minimum"))


_excess = c * (f(v) - f(u)) - mu / 2 * Q(_way)
_weighted = by_arithmetic("weighting", _x <= _y, _w >= 0, _w * _x <= _w * _y)


@lemma(EVERYTHING, _least(m * c), _convex, K(u), K(v), m >= 0, m * _excess + a >= 0)
def optimal_by_convexity(proof: Proof) -> None:
    bend = b + m * mu / 2 * Q(_way)
    with proof.given(t, _is_small):
        low, high = use(proof, _convex, u, v, t, _moved).claim.operands
        chord = proof.meet(_weighted(x=low, y=high, w=m), "by convexity")
        so(proof, t * (m * _excess + a) + t**2 * bend >= 0, chord, use(proof, _least(m * c), t))
    proof.meet(slope_of_a_parabola(a=m * _excess + a, b=bend), "t is small")


@lemma(EVERYTHING, _convex, _gradient, K(u), K(v), mu / 2 * Q(_way) <= c * _remainder)
def first_order_condition(proof: Proof) -> None:
    bend = mu / 2 * Q(_way)
    with proof.given(t, _is_small):
        chord = use(proof, _convex, u, v, t, _moved)
        so(proof, -c * (f(_moved) - f(u)) + t * _excess + t**2 * bend >= 0, chord)
    slope = proof.meet(optimal_by_gradient(c=-c, a=_excess, b=bend), "f lies below its chord")
    so(proof, bend <= c * _remainder, slope)


_smooth = Smooth(INDICES, K, f, G, beta)
_p, _q, _r = Var("p"), Var("q"), Var("r")
_by_roots = by_arithmetic(
    "bounding a product of roots",
    (_p >= 0) & (_q >= 0) & (_w >= 0),
    Abs(_r) <= _p * _q,
    _p**2 <= _w**2 * _q**2,
    Abs(_r) <= _w * _q**2,
)


@lemma(
    EVERYTHING, _finite, _w >= 0, square(u) <= _w**2 * square(v), Abs(dot(u, v)) <= _w * square(v)
)
def _against_a_longer_vector(proof: Proof) -> None:
    p, q = sqrt(square(u)), sqrt(square(v))
    for vector in (u, v):
        _nonnegative(proof, vector)
    proof.meet(cauchy_schwarz(A=INDICES, f=u, g=v), "the set is finite")
    bound = proof.meet(_by_roots(p=p, q=q, r=dot(u, v)), "by Cauchy-Schwarz")
    proof.note(Abs(dot(u, v)) <= _w * square(v), by=bound)


@lemma(
    EVERYTHING,
    _smooth,
    ConvexSet(INDICES, K),
    K(u),
    K(v),
    beta >= 0,
    _finite,
    Abs(_remainder) <= beta / 2 * square(_way),
)
def descent_lemma(proof: Proof) -> None:
    gradient, varies = map(proof.know, logic.conjuncts(logic.unfolded(proof.note(_smooth))))
    slope = Lambda(s, dot(G(along(u, v, s)), _way))
    start = dot(G(u), _way)
    bend = beta / 2 * square(_way)
    with proof.given(s, UNIT(s)):
        use(proof, gradient.claim, u, v, s)
    with proof.given(s, UNIT(s)):
        point = along(u, v, s)
        change = minus(G(point), G(u))
        use(proof, ConvexSet(INDICES, K), u, v, s, point)
        short = proof.note(square(minus(point, u)).eq(s**2 * square(_way)), by=linearity)
        little = proof.meet(at(varies, u, point), "both lie in K")
        so(proof, square(change) <= (beta * s) ** 2 * square(_way), short, little)
        bound = proof.meet(_against_a_longer_vector(u=change, v=_way, w=beta * s), "by smoothness")
        split = proof.note(dot(change, _way).eq(slope(s) - start), by=linearity)
        so(proof, Abs(slope(s) - start) <= 2 * bend * s, bound, split)
    so(proof, bend >= 0, _nonnegative(proof, _way), beta >= 0)
    rule = [growth_by_slopes(phi=on_line, psi=slope, a=start, b=bend, c=sign) for sign in (1, -1)]
    sides = [_at_the_ends(proof, proof.meet(one, "the slopes vary little")) for one in rule]
    so(proof, Abs(_remainder) <= bend, *sides)


def above_tangent(indices: Term, function: Term, gradient: Term, modulus: Term) -> Term:
    remainder = function(v) - function(u) - dot(gradient(u), _way, indices)
    return modulus / 2 * square(_way, indices) <= remainder


_below = for_all(u, v, claim=above_tangent(INDICES, f, G, mu))
_above = for_all(u, v, claim=Abs(_remainder) <= beta / 2 * square(_way))
_turn = Lambda(k, G(v, k) - G(u, k) - mu * _way(k))
_gain = mu / 2 * square(_way) + square(_turn) / (2 * (beta - mu))


@lemma(EVERYTHING, _below, _above, mu < beta, _finite, _gain <= _remainder)
def cocoercivity(proof: Proof) -> None:
    """Compare the two bounds on f at the point where they are nearest."""
    step = 1 / (beta - mu)
    with proof.given(s):
        best = Lambda(k, v(k) - s * _turn(k))
        bounds = [use(proof, _below, u, best), use(proof, _above, v, best)]
        upper = dot(G(v), minus(best, v)) + beta / 2 * square(minus(best, v))
        lower = dot(G(u), minus(best, u)) + mu / 2 * square(minus(best, u))
        gain = mu / 2 * square(_way) + (s - (beta - mu) * s**2 / 2) * square(_turn)
        same = proof.note((lower - upper).eq(dot(G(u), _way) + gain), by=linearity)
        so(proof, gain <= _remainder, same, *bounds)
    general = at(proof.last, step)
    proof.note((beta - mu).ne(0))
    same = proof.meet(rules.field(general.claim.operands[0], _gain), "μ < β")
    so(proof, _gain <= _remainder, general, same)


_lipschitz = Lipschitz(INDICES, EVERYWHERE, f, L, euclidean())
_root_bound = by_arithmetic("dividing by a root", _p >= 0, _p**2 <= L * _p, _p**2 <= L**2)


@lemma(EVERYTHING, _lipschitz, _gradient, _finite, square(G(u)) <= L**2)
def gradient_of_lipschitz(proof: Proof) -> None:
    ahead = Lambda(k, u(k) + G(u, k))
    length = sqrt(square(G(u)))
    _nonnegative(proof, G(u))
    with proof.given(t, _is_small):
        way = minus(along(u, ahead, t), u)
        _nonnegative(proof, way)
        scaled = proof.note(square(way).eq(t**2 * square(G(u))), by=linearity)
        short = proof.note(sqrt(square(way)).eq(t * length), by=scaled)
        rise = -1 * (f(along(u, ahead, t)) - f(u)) + t * (L * length) + t**2 * 0
        so(proof, rise >= 0, use(proof, _lipschitz, u, along(u, ahead, t)), short)
    slope = proof.meet(optimal_by_gradient(v=ahead, c=-1, a=L * length, b=0), "f rises slowly")
    same = proof.note(dot(G(u), minus(ahead, u)).eq(square(G(u))), by=linearity)
    proof.note(length**2 <= L * length, by=[slope, same])
    proof.note(square(G(u)) <= L**2, by=proof.meet(_root_bound(p=length), "a root is not negative"))


_flat = ForAll(v, dot(z, _way) >= 0)


@lemma(EVERYTHING, _flat, _finite, agree(z, Lambda(k, 0)))
def level_in_all_directions(proof: Proof) -> None:
    behind = minus(u, z)
    same = proof.note(dot(z, minus(behind, u)).eq(-square(z)), by=linearity)
    none = so(proof, square(z) <= 0, same, use(proof, _flat, behind))
    with proof.given(s, INDICES(s)):
        so(proof, z(s).eq(0), none, proof.note(z(s) ** 2 <= square(z), by=term_below_sum))
