"""Finite sums: the binomial theorem, and a monotone sum against an integral."""

from collections.abc import Iterator

from theory.drafts.families.calculus import lemmas
from theory.drafts.families.calculus.derivatives import equal, rise_between, tidied
from theory.drafts.families.calculus.integrals import for_its_sign
from theory.logic.kernel import rules
from theory.logic.kernel.rules import Theorem, cite
from theory.logic.lemmas.confidence import counting
from theory.logic.lemmas.order import sum_of_multiples
from theory.logic.lemmas.sums import last_term, telescope
from theory.logic.proof import logic
from theory.logic.proof.formulas import factors
from theory.logic.search.binders import beneath, congruent, ends
from theory.logic.search.logarithms import deep, identity
from theory.logic.search.polynomials import ONE, ZERO, product, simplified
from theory.logic.search.rearranging import through
from theory.logic.search.scope import Scope
from theory.logic.terms import language as L
from theory.logic.terms.core import DIVIDE, LE, POWER, Lambda, Term, Var, substitute


def _factors(term: Term) -> list[Term]:
    if term.operator is DIVIDE:
        return [*_factors(term.operands[0]), *(1 / part for part in factors(term.operands[1]))]
    parts = factors(term)
    return parts if len(parts) == 1 else [piece for part in parts for piece in _factors(part)]


def _growth_factor(factor: Term, k: Var) -> Term | None:
    """r, if the factor is multiplied by r whenever k grows by 1."""
    if factor.operator is DIVIDE:
        below = _growth_factor(factor.operands[1], k)
        return None if below is None else 1 / below
    if factor.operator not in (POWER, L.exp) or any(k in b.free for b in factor.operands[:-1]):
        return None
    step = simplified(substitute(factor.operands[-1], {k: k + 1}) - factor.operands[-1])
    if k in step.free:
        return None
    if factor.operator is L.exp:
        return L.exp(step)
    return factor.operands[0] if step == ONE else factor.operands[0] ** step


def as_geometric(scope: Scope, sequence: Term, at: Term) -> Theorem | None:
    """⊢ u(at) = u(0)·r^at, for a product u of powers and exponentials."""
    k = Var(f"k§s{scope.context.level}")
    ratios = [_growth_factor(part, k) for part in _factors(sequence(k)) if k in part.free]
    if None in ratios:
        return None
    ratio = product([part for part in ratios if part is not None])
    step = equal(scope.assuming(counting(k)), sequence(k + 1), ratio * sequence(k))
    rule = lemmas.geometric(u=sequence, x=ratio, n=at)
    return step and scope.meet(rule, -1, logic.close([k, counting(k)], step))


def by_binomial_theorem(scope: Scope, atom: Term) -> Theorem | None:
    """⊢ the value of Σ C(n, k) u(k) v(n − k) kᵈ, for geometric u and v, and d up to 2."""
    if atom.operator is not L.SUM or ends(atom)[:1] != (ZERO,):
        return None
    inside, k, _ = beneath(scope, atom)
    n, body, j = ends(atom)[1], atom.operands[1](k), Var("j§binomial")
    parts = _factors(body)
    if parts.count(L.binomial(n, k)) != 1:
        return None
    parts.remove(L.binomial(n, k))
    payoffs = [ONE, k, k**2]
    payoff = next((part for part in parts if part in payoffs[1:]), ONE)
    moving = [logic.with_hole(part, n - k)(j) for part in parts if part != payoff]
    u = Lambda(k, product([part for part in moving if j not in part.free]))
    v = Lambda(j, product([part for part in moving if j in part.free]))
    first = k not in v.free and as_geometric(inside, u, k)
    second = first and as_geometric(inside, v, n - k)
    if not first or not second:
        return None
    x, y = (found.claim.operands[1].operands[1].operands[0] for found in (first, second))
    theorem = scope.meet(cite("the binomial theorem", lemmas.binomial_theorem(x=x, y=y, n=n)))
    scale = u(0) * v(0)
    term = L.binomial(n, k) * x**k * y ** (n - k) * payoff
    regrouped = identity(inside, body, L.binomial(n, k) * u(k) * v(n - k) * payoff)

    same = through(inside, body.eq(scale * term), [body], regrouped, first, second)
    summed = same and congruent(scope, atom, k, same)
    scaled = scope.meet(sum_of_multiples(A=atom.operands[0], c=scale, f=Lambda(k, term)))
    if theorem is None or summed is None or scaled is None:
        return None
    moment = [*logic.conjuncts(logic.conjuncts(theorem)[0]), logic.conjuncts(theorem)[1]]
    degree = payoffs.index(payoff)
    known = moment[degree]
    value = known.claim.operands[1] / (x + y) ** degree if degree else known.claim.operands[1]
    total = scaled.claim.operands[1].operands[1]
    nonzero = [scope.side((x + y).ne(0))] if degree else []
    solved = through(scope, total.eq(value), [total, (x + y) ** n, x + y], known, *nonzero)
    if solved is None:
        return None
    result = deep(logic.replace_right(summed, scaled), [solved])
    return logic.replace_right(result, tidied(scope, result.claim.operands[1]))


def primitive(scope: Scope, function: Term, start: Term) -> Term | None:
    """A guess at an elementary antiderivative beyond the start."""
    from theory.drafts.families.calculus.guessing import antiderivative

    guess = antiderivative(function)
    if guess is None or guess.bell is not None:
        return None
    x = Var(f"x§s{scope.context.level}")
    return Lambda(x, for_its_sign(scope.assuming(start < x), guess.function(x)))


def against_an_integral(scope: Scope, atom: Term) -> Iterator[Theorem]:
    """⊢ a monotone sum lies between its integral plus its first term, and plus its last."""
    if atom.operator is not L.SUM or not ends(atom):
        return
    (low, high), f = ends(atom), atom.operands[1]
    F = primitive(scope, f, low)
    if F is None:
        return
    steps = L.Range(low, high - 1)
    inside, i, guards = beneath(scope, L.SUM(steps, f))
    later = Lambda(i, f(i + 1))
    for least, most in ((later, f), (f, later)):
        if step := rise_between(inside, F, i, i + 1, least(i), most(i)):
            rule = lemmas.around_a_rise(f=least, g=most, F=F, a=low, b=high - 1)
            bounds = scope.meet(rule, -1, logic.close([i, *guards], step))
            yield from _in_terms_of(scope, atom, F, bounds, least == later) if bounds else ()
            return


def _in_terms_of(
    scope: Scope, atom: Term, F: Term, bounds: Theorem, is_falling: bool
) -> Iterator[Theorem]:
    """The bounds on the sums that lack the first or the last term, as bounds on the whole."""
    (low, high), f = ends(atom), atom.operands[1]
    i, steps = Var("i§shifted"), L.Range(low, high - 1)
    shifted = telescope(a=low, b=high - 1, t=f, g=f, r=Lambda(i, f(i + 1)))
    facts = [bounds, scope.meet(shifted), scope.meet(last_term(a=low, k=high - 1, t=f))]
    end = rules.arithmetic((high - 1 + 1).eq(high))
    known = [logic.transport(logic.replacing(fact.claim, end), fact) for fact in facts if fact]
    rise = F(high) - F(low)
    least, most = (rise + f(point) for point in ((high, low) if is_falling else (low, high)))
    hidden = [atom, L.SUM(steps, f), L.Sum(i, steps, f(i + 1)), F(high), F(low), f(high), f(low)]
    for claim in (least <= atom, atom <= most):
        if theorem := through(scope, claim, hidden, *known):
            tidy = logic.congruence(LE, [tidied(scope, s) for s in claim.operands])
            yield cite("a sum against an integral", logic.transport(tidy, theorem))
