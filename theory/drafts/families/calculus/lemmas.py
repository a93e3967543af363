"""Geometric sequences, the binomial theorem, and sums of terms that lie between differences."""

from theory.logic.axioms import basics
from theory.logic.lemmas.binomial import one_more_factor, too_many
from theory.logic.lemmas.confidence import counting
from theory.logic.lemmas.linear import linearity
from theory.logic.lemmas.order import sum_of_zeros
from theory.logic.lemmas.products import PRODUCTS, binomial_of_zero, pascal
from theory.logic.lemmas.sums import by_induction, first_term, last_term, sum_of_one, telescope
from theory.logic.proof.calc import Proof, lemma
from theory.logic.proof.lemma import law
from theory.logic.terms.core import Lambda, Number, Term, Var
from theory.logic.terms.language import ForAll, Range, Sum, binomial, integer
from theory.logic.terms.sorts import REAL, function

a, b, c, i, k, m, n, s, x, y = (Var(name) for name in "abcikmnsxy")
f, g, u, F = (Var(name, function(REAL, REAL)) for name in "fguF")
_repeated = law(basics.integer_power)


@lemma(
    PRODUCTS,
    ForAll(k, counting(k).implies(u(k + 1).eq(x * u(k)))),
    counting(n),
    u(n).eq(u(0) * x**n),
)
def geometric(proof: Proof) -> None:
    holds = Lambda(k, u(k).eq(u(0) * x**k))
    with proof.given(k, integer(k) & (k >= 0) & holds(k)):
        step = proof.note(u(k + 1).eq(x * u(k)))
        proof.note(holds(k + 1), by=[step, _repeated(a=x), proof.note(holds(k))])
    by_induction(proof, holds, n)


def binomial_term(count: Term, chosen: Term) -> Term:
    return binomial(count, chosen) * x**chosen * y ** (count - chosen)


def binomial_sum(count: Term, payoff: Term) -> Term:
    return Sum(s, Range(0, count), binomial_term(count, s) * payoff)


_by_pascal = binomial_term(m + 1, s + 1).eq(x * binomial_term(m, s) + y * binomial_term(m, s + 1))


@lemma(PRODUCTS, counting(m), Range(0, m, s), _by_pascal)
def binomial_term_step(proof: Proof) -> None:
    more = binomial(m, s + 1)
    with proof.given(s.eq(m)):
        proof.calc(more).eq(binomial(m, m + 1)).eq(0, by=too_many).qed()
    one_fewer = (more * y ** (m - s)).eq(more * y ** (m - (s + 1)) * y)
    facts = [
        proof.note(one_fewer, by=[proof.last, one_more_factor(a=y, k=m - (s + 1), s=m - s)]),
        proof.note((y ** (m + 1 - (s + 1))).eq(y ** (m - s))),
        proof.meet(one_more_factor(a=x, k=s, s=s + 1), "one more factor"),
        proof.meet(pascal(a=m, k=s), "Pascal's rule"),
    ]
    proof.note(_by_pascal, by=facts)


@lemma(
    PRODUCTS,
    counting(m),
    binomial_sum(m + 1, g(s)).eq(y * binomial_sum(m, g(s)) + x * binomial_sum(m, g(s + 1))),
)
def binomial_sum_step(proof: Proof) -> None:
    term, earlier = Lambda(s, binomial_term(m, s) * g(s)), Range(0, m)
    none_chosen = [
        binomial_of_zero(a=m),
        binomial_of_zero(a=m + 1),
        one_more_factor(a=y, k=m - 0, s=m + 1 - 0),
    ]
    start = proof.note((binomial_term(m + 1, Number(0)) * g(0)).eq(y * term(0)), by=none_chosen)
    shifted = x * binomial_sum(m, g(s + 1))
    before, after = (side * g(s + 1) for side in _by_pascal.operands)
    (
        proof.calc(binomial_sum(m + 1, g(s)))
        .eq(y * term(0) + Sum(s, earlier, before), by=[first_term, start])
        .eq(y * term(0) + Sum(s, earlier, after), by=binomial_term_step)
        .eq(y * term(0) + (y * Sum(s, earlier, term(s + 1)) + shifted), by=linearity)
        .eq(y * Sum(s, Range(0, m + 1), term(s)) + shifted, by=first_term(k=m, t=term))
        .eq(y * binomial_sum(m, g(s)) + shifted, by=[last_term(a=0, k=m, t=term), too_many()])
        .qed()
    )


def _moments(count: Term) -> list[Term]:
    """The sums weighted by 1, s and s², cleared of any division by x + y."""
    z, whole = x + y, (x + y) ** count
    return [
        binomial_sum(count, Number(1)).eq(whole),
        (z * binomial_sum(count, s)).eq(count * x * whole),
        (z**2 * binomial_sum(count, s**2)).eq(count * x * (count * x + y) * whole),
    ]


def _all_moments(count: Term) -> Term:
    plain, first, second = _moments(count)
    return plain & first & second


@lemma(PRODUCTS, counting(n), _all_moments(n))
def binomial_theorem(proof: Proof) -> None:
    holds, zero = Lambda(m, _all_moments(m)), Number(0)
    payoffs = [Number(1), s, s**2]
    single = [sum_of_one(a=0, t=Lambda(s, binomial_term(zero, s) * payoff)) for payoff in payoffs]
    proof.note(holds(0), by=[*single, binomial_of_zero(a=0)])
    with proof.given(m, integer(m) & (m >= 0) & holds(m)):
        sums = [binomial_sum(m, payoff) for payoff in payoffs]
        facts = [
            proof.note(binomial_sum(m, s + 1).eq(sums[1] + sums[0]), by=linearity),
            proof.note(
                binomial_sum(m, (s + 1) ** 2).eq(sums[2] + 2 * sums[1] + sums[0]), by=linearity
            ),
            *(proof.meet(binomial_sum_step(g=Lambda(s, payoff)), "a step") for payoff in payoffs),
            proof.meet(_repeated(a=x + y, k=m), "one more factor"),
            proof.note(holds(m)),
        ]
        for claim in _moments(m + 1):
            proof.note(claim, by=facts)
        proof.note(holds(m + 1))
    by_induction(proof, holds, n)


_steps = Range(a, b)
_between = ForAll(i, (f(i) <= F(i + 1) - F(i)) & (F(i + 1) - F(i) <= g(i)), within=_steps)
_rise = F(b + 1) - F(a)


@lemma(
    PRODUCTS,
    _between,
    integer(a),
    integer(b),
    a <= b + 1,
    (Sum(i, _steps, f(i)) <= _rise) & (_rise <= Sum(i, _steps, g(i))),
)
def around_a_rise(proof: Proof) -> None:
    differences = Sum(i, _steps, F(i + 1) - F(i))
    rule = telescope(t=Lambda(i, F(i + 1) - F(i)), g=Lambda(i, -F(i)), r=Lambda(i, 0))
    cancelled = proof.note(
        differences.eq(_rise),
        by=[proof.meet(rule, "they cancel"), sum_of_zeros(A=_steps), sum_of_zeros],
    )
    proof.calc(Sum(i, _steps, f(i))).le(differences).eq(_rise, by=cancelled).qed()
    proof.calc(_rise).eq(differences, by=cancelled).le(Sum(i, _steps, g(i))).qed()
