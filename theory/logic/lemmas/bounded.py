"""Proves the boundedness premises of the rules for sup and E, by building an explicit bound."""

from theory.logic.axioms import probability
from theory.logic.axioms.axiom import A, a, b, c, f, g, x
from theory.logic.kernel.rules import Theorem
from theory.logic.lemmas.order import ORDER, sum_of_multiples, sup_least, sup_upper
from theory.logic.proof import logic
from theory.logic.proof.calc import Proof, StepError, by_arithmetic, lemma
from theory.logic.proof.context import DEPTH, Context
from theory.logic.proof.hints import NO_HINTS, Library
from theory.logic.proof.lemma import Lemma
from theory.logic.proof.matching import match
from theory.logic.terms.core import (
    ADD,
    DIVIDE,
    IMPLIES,
    LE,
    MULTIPLY,
    NEGATE,
    POWER,
    SUBTRACT,
    Const,
    Lambda,
    Number,
    Term,
    Var,
)
from theory.logic.terms.language import (
    EXISTS,
    EXPECTATION,
    FORALL,
    PROBABILITY,
    SUM,
    SUP,
    Abs,
    Bounded,
    BoundedAbove,
    BoundedOn,
    E,
    Finite,
    ForAll,
    If,
    Max,
    Min,
    NonEmpty,
    P,
    Sum,
    Sup,
    ceil,
    exp,
    floor,
    indicator,
    sign,
    sqrt,
)
from theory.logic.terms.sorts import ALPHA, BOOL

mu = probability.mu
M, N, u, truth = Var("M"), Var("N"), Var("u", ALPHA), Var("p", BOOL)
_one, _two = Abs(a) <= M, Abs(b) <= N


@lemma(ORDER, _one, Abs(exp(a)) <= exp(M))
def exp_bounded(proof: Proof) -> None:
    proof.calc(Abs(exp(a))).eq(exp(a)).le(exp(M)).qed()


@lemma(ORDER, _one, a >= 0, Abs(sqrt(a)) <= M + 1)
def sqrt_bounded(proof: Proof) -> None:
    proof.note(Abs(sqrt(a)) <= M + 1)


@lemma(
    ORDER,
    ForAll(x, Abs(f(x)) <= g(x), within=A),
    Finite(A),
    Abs(Sum(x, A, f(x))) <= Sum(x, A, g(x)),
)
def sum_bounded(proof: Proof) -> None:
    above = proof.note(Sum(x, A, f(x)) <= Sum(x, A, g(x)))
    below = proof.calc(-1 * Sum(x, A, f(x))).eq(Sum(x, A, -1 * f(x)), by=sum_of_multiples)
    proof.note(Abs(Sum(x, A, f(x))) <= Sum(x, A, g(x)), by=[above, below.le(Sum(x, A, g(x))).qed()])


@lemma(ORDER, ForAll(x, Abs(f(x)) <= M, within=A), NonEmpty(A), Abs(Sup(x, A, f(x))) <= M)
def sup_bounded(proof: Proof) -> None:
    proof.note(Sup(x, A, f(x)) <= M, by=sup_least)
    with proof.obtain(u, logic.unfolded(proof.note(NonEmpty(A)))):
        proof.note(
            Abs(Sup(x, A, f(x))) <= M, by=proof.note(f(u) <= Sup(x, A, f(x)), by=[sup_upper, M])
        )


@lemma(ORDER, ForAll(x, Abs(f(x)) <= M), Abs(E(x, mu, f(x))) <= M)
def expectation_bounded(proof: Proof) -> None:
    constant = probability.expectation_of_constant
    proof.calc(E(x, mu, f(x))).le(E(x, mu, M), by=[M, Abs(M)]).eq(M, by=constant).qed()
    proof.calc(-M).eq(E(x, mu, -M), by=constant).le(E(x, mu, f(x)), by=[M, Abs(M)]).qed()


@lemma(ORDER, Abs(P(x, mu, A(x))) <= 1)
def probability_bounded(proof: Proof) -> None:
    mean = proof.note(Abs(E(x, mu, indicator(A(x)))) <= 1, by=expectation_bounded)
    proof.note(Abs(P(x, mu, A(x))) <= 1, by=[mean, logic.unfolding(P(x, mu, A(x)))])


# Each lemma takes a bound on each operand that varies (M for a, N for b), then any other premises.
_COMPOUND: dict[Const, Lemma] = {
    ADD: by_arithmetic("a sum is bounded", _one, _two, Abs(a + b) <= M + N),
    SUBTRACT: by_arithmetic("a difference is bounded", _one, _two, Abs(a - b) <= M + N),
    MULTIPLY: by_arithmetic("a product is bounded", _one, _two, Abs(a * b) <= M * N),
    Max: by_arithmetic("a maximum is bounded", _one, _two, Abs(Max(a, b)) <= M + N),
    Min: by_arithmetic("a minimum is bounded", _one, _two, Abs(Min(a, b)) <= M + N),
    NEGATE: by_arithmetic("a negation is bounded", _one, Abs(-a) <= M),
    Abs: by_arithmetic("a size is bounded", _one, Abs(Abs(a)) <= M),
    floor: by_arithmetic("a floor is bounded", _one, Abs(floor(a)) <= M + 1),
    ceil: by_arithmetic("a ceiling is bounded", _one, Abs(ceil(a)) <= M + 1),
    exp: exp_bounded,
    sqrt: sqrt_bounded,
}
_constant = by_arithmetic("a constant is bounded", Abs(a) <= Abs(a))
_quotient = by_arithmetic("a quotient by a constant is bounded", _one, Abs(a / c) <= M * Abs(1 / c))
_square = by_arithmetic("a square is bounded", _one, Abs(a**2) <= M**2)
_unit = {op: by_arithmetic("0 and ±1 are bounded", Abs(op(truth)) <= 1) for op in (indicator, sign)}
_branches = by_arithmetic("both branches are bounded", _one, _two, Abs(If(truth, a, b)) <= M + N)
_size_bounds_value = by_arithmetic("a value is at most its size", _one, a <= M)


def _limit(bound: Theorem) -> Term:
    return bound.claim.operands[1]


def size_bound(context: Context, term: Term, varying: frozenset[Var]) -> Theorem | None:
    """⊢ |term| ≤ M, for some M that mentions none of the varying variables."""
    if varying.isdisjoint(term.free):
        return _constant(a=term)
    methods = (_known, _compound, *context.library.bounds, lambda *_: context.prove(Abs(term) <= 1))
    return next(filter(None, (method(context, term, varying) for method in methods)), None)


def note_size_bound(proof: Proof, term: Term, *varying: Var) -> Theorem:
    bound = size_bound(proof.context, term, frozenset(varying))
    if bound is None:
        raise StepError("boundedness", f"no bound on {term} is known")
    return proof.know(bound)


def _known(context: Context, term: Term, varying: frozenset[Var]) -> Theorem | None:
    for rule in context.rules:
        if rule.conclusion.operator is LE and rule.conclusion.operands[0].operator is Abs:
            values = match(rule.conclusion.operands[0], Abs(term), rule.variables)
            bound = None if values is None else context.fire(rule, values, NO_HINTS, DEPTH)
            if bound and varying.isdisjoint(_limit(bound).free):
                return bound
    return None


def _compound(context: Context, term: Term, varying: frozenset[Var]) -> Theorem | None:
    operator, operands = term.operator, term.operands
    if operator in _unit:
        return _unit[operator](p=operands[0])
    if operator is PROBABILITY:
        return probability_bounded(mu=operands[0], A=operands[1])
    if operator in (SUM, SUP, EXPECTATION):
        return _beneath_binder(context, term, varying)
    if operator is If:
        rule, operands, values = _branches, operands[1:], {"p": operands[0]}
    elif operator is DIVIDE and varying.isdisjoint(operands[1].free):
        rule, operands, values = _quotient, operands[:1], {"c": operands[1]}
    elif operator is POWER and operands[1] == Number(2):
        rule, operands, values = _square, operands[:1], {}
    elif operator in _COMPOUND:
        rule, values = _COMPOUND[operator], {}
    else:
        return None
    bounds = []
    for operand, name, limit in zip(operands, "ab", "MN", strict=False):
        bound = size_bound(context, operand, varying)
        if bound is None:
            return None
        bounds.append(bound)
        values |= {name: operand, limit: _limit(bound)}
    return context.meet(rule(**values), *bounds)


def _beneath_binder(context: Context, term: Term, varying: frozenset[Var]) -> Theorem | None:
    domain, function = term.operands
    variable = context.fresh(function)
    guards = [] if term.operator is EXPECTATION else [domain(variable)]
    if term.operator is SUM and not varying.isdisjoint(domain.free):
        return None
    # The terms of a finite sum may each have a bound of their own.
    inside = varying if term.operator is SUM else varying | {variable}
    bound = size_bound(context.assuming(*guards), function(variable), inside)
    if bound is None:
        return None
    if term.operator is SUM:
        rule = sum_bounded(A=domain, f=function, g=Lambda(variable, _limit(bound)))
    elif term.operator is SUP:
        rule = sup_bounded(A=domain, f=function, M=_limit(bound))
    else:
        rule = expectation_bounded(mu=domain, f=function, M=_limit(bound))
    return context.meet(rule, logic.close([variable, *guards], bound))


def boundedness(context: Context, goal: Term) -> Theorem | None:
    """Prove ∃M. ∀x, y, ... |t| ≤ M, or the same without the absolute value."""
    if goal.operator in (Bounded, BoundedOn, BoundedAbove):
        meaning = boundedness(context, logic.unfolding(goal).claim.operands[1])
        return meaning and logic.folded(goal, meaning)
    if goal.operator is not EXISTS:
        return None
    limit = Var("M§b", goal.operands[0].sort.parts[0])
    claim, givens = goal.operands[0](limit), list[Term]()
    while claim.operator is FORALL or claim.operator is IMPLIES:
        if claim.operator is FORALL:
            givens.append(context.fresh(claim.operands[0]))
            context, claim = context.assuming(), claim.operands[0](givens[-1])
        else:
            givens.append(claim.operands[0])
            context, claim = context.assuming(claim.operands[0]), claim.operands[1]
    if claim.operator is not LE or claim.operands[1] != limit:
        return None
    value = claim.operands[0]
    if any(limit in part.free for part in (value, *givens)):
        return None
    varying = frozenset(given for given in givens if isinstance(given, Var))
    bound = size_bound(context, value.operands[0] if value.operator is Abs else value, varying)
    if bound is None:
        return None
    if value.operator is not Abs:
        bound = logic.detach(_size_bounds_value(a=value, M=_limit(bound)), bound)
    return logic.exists_introduction(goal, _limit(bound), logic.close(givens, bound))


STANDARD = ORDER + Library(solvers=(boundedness,))
