"""The value of a series, or bounds on it from the integral test."""

from collections.abc import Iterator

from theory.drafts.families.calculus import laws
from theory.drafts.families.calculus.derivatives import equal, rise_between, tidied
from theory.drafts.families.calculus.sums import as_geometric, primitive
from theory.logic.axioms import calculus as axioms
from theory.logic.kernel import rules
from theory.logic.kernel.arithmetic import rational
from theory.logic.kernel.rules import Theorem, cite
from theory.logic.proof import logic
from theory.logic.proof.lemma import law
from theory.logic.search.growth import vanishes
from theory.logic.search.logarithms import identity
from theory.logic.search.operator_facts import written_out
from theory.logic.search.polynomials import ZERO, simplified
from theory.logic.search.rearranging import through
from theory.logic.search.scope import Scope
from theory.logic.terms import language as L
from theory.logic.terms.analysis import SERIES, DiesOut, From
from theory.logic.terms.core import LE, Lambda, Number, Term, Var, contract

_FIRST_TERMS = 8  # How many are added up before the integral test bounds the rest.


def start_of(atom: Term) -> Term:
    return contract(atom.operands[0]).operands[0]


def value(scope: Scope, atom: Term) -> Theorem | None:
    """⊢ the series converges, to a term with no series."""
    from theory.drafts.families.calculus.guessing import remainder

    within, i, _ = laws.inside(scope, atom)
    body = atom.operands[1](i)
    rest = remainder(atom.operands[1])
    same = None if rest is None else equal(within, body, rest(i) - rest(i + 1))
    found = _telescoped(scope, atom, rest, same) if rest is not None and same else None
    return found or _as_a_standard_series(scope, atom)


def _telescoped(scope: Scope, atom: Term, rest: Term, pointwise: Theorem) -> Theorem | None:
    _, i, guard = laws.inside(scope, atom)
    dies_out = vanishes(scope, DiesOut(rest))
    rule = law(axioms.series_telescopes)(a=start_of(atom), f=atom.operands[1], F=rest)
    named = cite("a telescoping series", rule)
    return dies_out and scope.meet(named, -1, logic.close([i, guard], pointwise), dies_out)


def from_another_start(scope: Scope, evaluated: Theorem, start: Term) -> Theorem | None:
    """From the value of a series, that of the one with the same terms from this start."""
    exists, equation = logic.conjuncts(evaluated)
    known = equation.claim.operands[0]
    f, own = known.operands[1], start_of(known)
    if start == own:
        return evaluated
    is_later = scope.side(own <= start) is not None
    a, k = (own, start) if is_later else (start, own)
    rule = law(axioms.series_split)(a=a, k=k, f=f)
    split = scope.knowing(exists).meet(cite("the first terms of a series", rule))
    if split is None:
        return None
    head = L.SUM(L.Range(a, k - 1), f)
    total = equation.claim.operands[1] - head if is_later else head + equation.claim.operands[1]
    atom = SERIES(From(start), f)
    found = through(scope, laws.existence(atom) & atom.eq(total), [head], split, equation)
    terms = written_out(scope, head)
    return laws.revalued(found, logic.replacing(total, terms)) if found and terms else found


def _as_a_standard_series(scope: Scope, atom: Term) -> Theorem | None:
    """A multiple of Σ xⁱ/i!, Σ xⁱ/i or Σ 1/i²."""
    within, i, _ = laws.inside(scope, atom)
    body = atom.operands[1](i)
    for axiom, divisor in (
        (axioms.basel_series, i**2),
        (axioms.exponential_series, L.factorial(i)),
        (axioms.logarithmic_series, i),
    ):
        above = Lambda(i, simplified(body * divisor))
        powers = as_geometric(within, above, i)
        if powers is None or (axiom is axioms.basel_series and i in above(i).free):
            continue
        x = powers.claim.operands[1].operands[1].operands[0]
        rule = law(axiom)() if axiom is axioms.basel_series else law(axiom)(x=x)
        known = scope.meet(cite("a standard series", rule))
        known = known and from_another_start(scope, known, start_of(atom))
        if known is None:
            continue
        term = known.claim.operands[0].operands[1](i)
        facts = [identity(within, body, above(i) / divisor), powers]
        same = through(within, body.eq(above(0) * term + 0), [body], *facts)
        same = same or identity(within, body, above(0) * term + 0)
        if same and (nothing := zeros(scope, atom)):
            return laws.rewritten(atom, i, same, laws.combined(above(0), known, nothing))
    return None


def zeros(scope: Scope, atom: Term) -> Theorem | None:
    """⊢ the series of zeros from the same start is 0."""
    _, i, _ = laws.inside(scope, atom)
    nothing = laws.with_body(atom, i, ZERO)
    return _telescoped(scope, nothing, Lambda(i, 0), rules.arithmetic(ZERO.eq(ZERO - ZERO)))


def integral_test(scope: Scope, atom: Term) -> Iterator[Theorem]:
    """⊢ a series of falling terms converges, and bounds on it."""
    start, f = start_of(atom), atom.operands[1]
    F = primitive(scope, f, start)
    if F is None:
        return
    later = (
        [start + 1]
        if rational(start) is None
        else [Number(rational(start + n) or 0) for n in (1, _FIRST_TERMS)]
    )
    for first in (start, *later):
        rest = SERIES(From(first), f)
        if bounds := _around(scope, rest, F):
            yield from _with_first_terms(scope, atom, rest, bounds)


def _around(scope: Scope, atom: Term, F: Term) -> Theorem | None:
    """⊢ it converges, and lies between −F(a) and −F(a − 1)."""
    within, i, guard = laws.inside(scope, atom)
    f = atom.operands[1]
    before = rise_between(within, F, i - 1, i, f(i), f(i - 1))
    after = before and rise_between(within, F, i, i + 1, f(i + 1), f(i))
    positive = after and within.prove(f(i) >= 0, 0)
    if before is None or after is None or positive is None:
        return None
    totals = []
    for rest, rise in (
        (Lambda(i, -F(i)), F(i + 1) - F(i)),
        (Lambda(i, -F(i - 1)), F(i) - F(i - 1)),
    ):
        back = logic.congruence(Var("F", F.sort), [rules.arithmetic((i + 1 - 1).eq(i))])
        back = rules.instantiate(back, {Var("F", F.sort): F})
        same = through(
            within, rise.eq(rest(i) - rest(i + 1)), [F(i + 1 - 1), F(i), F(i + 1), F(i - 1)], back
        )
        total = same and _telescoped(scope, laws.with_body(atom, i, rise), rest, same)
        if total is None:
            return None
        totals.append(total)
    known = scope.knowing(
        *totals, *(logic.close([i, guard], fact) for fact in (before, after, positive))
    )
    lower, upper = (total.claim.operands[0].operands[1] for total in totals)
    series = laws.LAWS[SERIES]
    dominated = through(
        within, L.Abs(f(i)) <= upper(i), [f(i), upper(i), f(i - 1)], before, positive
    )
    rule = series.comparison(A=atom.operands[0], f=f, g=upper)
    exists = dominated and known.meet(rule, -1, logic.close([i, guard], dominated))
    if exists is None:
        return None
    known = known.knowing(exists)
    orders = [
        known.meet(series.monotone(A=atom.operands[0], f=a, g=b))
        for a, b in ((lower, f), (f, upper))
    ]
    least, most = map(laws.value_of, totals)
    claim = exists.claim & ((least <= atom) & (atom <= most))
    return through(scope, claim, [least, most], exists, *orders, *totals)


def _with_first_terms(scope: Scope, atom: Term, rest: Term, bounds: Theorem) -> Iterator[Theorem]:
    exists, both = logic.conjuncts(bounds)
    whole = from_another_start(scope, laws.as_itself(rest, exists), start_of(atom))
    if whole is None:
        return
    yield logic.conjuncts(whole)[0]
    total = logic.with_hole(laws.value_of(whole), rest)
    least, most = both.claim.operands[0].operands[0], both.claim.operands[1].operands[1]
    for claim in (total(least) <= atom, atom <= total(most)):
        if theorem := through(scope, claim, [least, most], whole, both):
            sides = [tidied(scope, side) for side in claim.operands]
            tidy = logic.congruence(LE, sides)
            yield cite("the integral test", logic.transport(tidy, theorem))
