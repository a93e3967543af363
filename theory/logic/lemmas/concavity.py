"""Two inequalities for exp that rest on the sign of a second derivative."""

from theory.logic.axioms.axiom import a, b, p, t
from theory.logic.kernel import rules
from theory.logic.kernel.rules import Theorem
from theory.logic.lemmas.bounded import STANDARD
from theory.logic.lemmas.confidence import unit_interval
from theory.logic.lemmas.divergence import transform
from theory.logic.lemmas.exponentials import ln_of_one
from theory.logic.lemmas.numbers import exp_above_tangents, exp_of_zero
from theory.logic.proof import logic
from theory.logic.proof.calc import Proof, lemma
from theory.logic.terms.core import Lambda, Number, Term, Var
from theory.logic.terms.language import Exists, ForAll, exp, ln
from theory.logic.terms.sorts import REAL, function

f, g, h = (Var(name, function(REAL, REAL)) for name in "fgh")
_ZERO = Number(0)
s, u = Var("s"), Var("u")


def _mean_value(function: Term, slope: Term, low: Term = a, high: Term = b) -> Term:
    rise = (function(high) - function(low)).eq(slope(u) * (high - low))
    return Exists(u, ((low < u) & (u < high)) & rise)


def _has_slope(function: Term, slope: Term) -> Term:
    return ForAll(a, ForAll(b, (a < b).implies(_mean_value(function, slope))))


@lemma(STANDARD, _has_slope(f, g), _has_slope(g, h), ForAll(u, h(u) <= 0), g(0).eq(0), f(t) <= f(0))
def concave_and_level(proof: Proof) -> None:
    cases = []
    for outer, inner in (((_ZERO, t), (_ZERO, s)), ((t, _ZERO), (s, _ZERO))):
        with (
            proof.given(outer[0] < outer[1]),
            proof.obtain(s, proof.note(_mean_value(f, g, *outer))) as rise,
        ):
            proof.note(inner[0] < inner[1], by=rise)
            with proof.obtain(u, proof.note(_mean_value(g, h, *inner))) as bend:
                proof.note(f(t) <= f(0), by=[rise, bend, proof.note(h(u) <= 0)])
        cases.append(proof.last)
    proof.note(f(t) <= f(0), by=[*cases, proof.note(t.eq(0).implies(f(t).eq(f(0))))])


def _differentiate(proof: Proof, function: Term, slope: Term) -> None:
    """The mean value theorem, with the derivative in this form."""
    with proof.given(a, b, a < b):
        general = rules.specialize(rules.specialize(rules.mean_value(function), a), b)
        with proof.obtain(u, proof.meet(general, "the function is smooth")) as found:
            inside, rise = logic.conjuncts(found)
            same = proof.note(rise.claim.operands[1].operands[0].eq(slope(u)))
            rise = rules.rewrite(same, Lambda(s, rise.claim.operands[0].eq(s * (b - a))), rise)
            claim = _mean_value(function, slope)
            proof.know(logic.exists_introduction(claim, u, logic.both(inside, rise)))


def _largest_at_zero(proof: Proof, function: Term, slope: Term, bend: Term) -> Theorem:
    """⊢ function(t) ≤ function(0), once the slope is known to vanish there and to fall."""
    _differentiate(proof, function, slope)
    _differentiate(proof, slope, bend)
    return proof.meet(concave_and_level(f=function, g=slope, h=bend), "concavity")


_approximant = (1 - t / 3) * exp(t) <= 1 + 2 * t / 3 + t**2 / 6


@lemma(STANDARD, _approximant)
def exp_below_its_approximant(proof: Proof) -> None:
    gap = Lambda(t, _approximant.operands[0] - _approximant.operands[1])
    slope = Lambda(t, ((2 - t) * exp(t) - 2 - t) / 3)
    bend = Lambda(t, ((1 - t) * exp(t) - 1) / 3)
    with proof.given(u):
        proof.note(bend(u) <= 0, by=[exp_above_tangents(a=0, b=u), exp_of_zero()])
    proof.note(slope(0).eq(0), by=exp_of_zero())
    proof.note(_approximant, by=[_largest_at_zero(proof, gap, slope, bend), exp_of_zero()])


_sub_gaussian = ln(transform(p, t)) <= t**2 / 8 - t * p


@lemma(STANDARD, unit_interval(p), _sub_gaussian)
def bernoulli_cumulant(proof: Proof) -> None:
    """Hoeffding's lemma for a Bernoulli variable."""
    tilted = Lambda(t, p * exp(-t) / transform(p, t))
    gap = Lambda(t, _sub_gaussian.operands[0] - _sub_gaussian.operands[1])
    slope = Lambda(t, p - tilted(t) - t / 4)
    bend = Lambda(t, tilted(t) * (1 - tilted(t)) - Number(1) / 4)
    with proof.given(u):
        proof.note(transform(p, u) > 0)
    with proof.given(u):
        proof.know(
            rules.instantiate(rules.arithmetic(s * (1 - s) - Number(1) / 4 <= 0), {s: tilted(u)})
        )
    one = proof.calc(exp(-Number(0))).eq(exp(0)).eq(1, by=exp_of_zero).qed()
    start = proof.note(transform(p, Number(0)).eq(1), by=one)
    nothing = proof.calc(ln(transform(p, Number(0)))).eq(ln(1), by=start).eq(0, by=ln_of_one).qed()
    proof.note(slope(0).eq(0), by=one)
    proof.note(_sub_gaussian, by=[_largest_at_zero(proof, gap, slope, bend), nothing])
