"""Methods that trade a goal for a simpler one: by monotonicity, logarithms, factoring or cases."""

import math
from collections.abc import Iterator, Sequence

from theory.logic.kernel import rules
from theory.logic.kernel.arithmetic import rational
from theory.logic.kernel.rules import Theorem, cite
from theory.logic.lemmas import exponentials as laws
from theory.logic.lemmas.numbers import exp_of_ln
from theory.logic.proof import logic
from theory.logic.proof.formulas import atoms
from theory.logic.proof.matching import head_of
from theory.logic.proof.occurrences import OVER_SETS
from theory.logic.search import scalar_facts
from theory.logic.search.logarithms import LAWS, deep, expanded_ln, identity
from theory.logic.search.polynomials import (
    ZERO,
    as_quotient,
    gap,
    power,
    product,
    quotient,
    simplified,
)
from theory.logic.search.scope import Scope
from theory.logic.terms import language as L
from theory.logic.terms.core import (
    DIVIDE,
    EQ,
    GE,
    GT,
    LE,
    LT,
    MULTIPLY,
    POWER,
    Number,
    Term,
    Var,
    subterms,
)
from theory.logic.terms.language import exp, ln, sqrt
from theory.logic.terms.sorts import REAL

HIGH_POWER = 5
_TOTALS = (L.SUM, L.EXPECTATION)
_PIECEWISE = (L.Abs, L.Max, L.Min, L.If, L.indicator)


def through(
    scope: Scope, goal: Term, hidden: Sequence[Term], *facts: Theorem | None
) -> Theorem | None:
    """The goal from the facts by arithmetic in which the `hidden` terms are mere unknowns."""
    known = [fact for fact in facts if fact is not None]
    if len(known) < len(facts):
        return None
    shape = L.implication([fact.claim for fact in known], goal)
    names: dict[Var, Term] = {}
    for term in sorted(dict.fromkeys(hidden), key=lambda term: -sum(1 for _ in subterms(term))):
        if rational(term) is None:
            name = Var(f"§t{len(names)}", term.sort)
            shape, names[name] = logic.with_hole(shape, term)(name), term
    general = scope.arithmetic(shape, [])
    return general and logic.detach(rules.instantiate(general, names), *known)


def sign_of(scope: Scope, term: Term, strictly: bool = True, depth: int = -1) -> Theorem | None:
    """⊢ term > 0 or term < 0; or, unless `strictly`, the weak forms."""
    claims = [term > 0, term < 0, *(() if strictly else (term >= 0, term <= 0))]
    return next(
        filter(None, (scope.prove(claim, depth) for claim in claims if scope.plausible(claim))),
        None,
    )


def _is_upward(sign: Theorem) -> bool:
    return sign.claim.operator in (GT, GE)


def by_identity(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    same = identity(scope, *goal.operands) if goal.operator is not LT else None
    return same if goal.operator is EQ else through(scope, goal, goal.operands, same)


def by_antisymmetry(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    left, right = goal.operands
    one = scope.prove(left <= right, depth)
    return one and through(scope, goal, goal.operands, one, scope.prove(right <= left, depth))


def by_congruence(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    """f(a) = f(b) from a = b, and f(a) ≤ f(b) from the order of the parts."""
    left, right = goal.operands
    if (
        not left.operands
        or head_of(left) != head_of(right)
        or any(part.sort != REAL for part in left.operands)
    ):
        return None
    pairs = list(zip(left.operands, right.operands, strict=True))
    if goal.operator is EQ:
        claims = [a.eq(b) for a, b in pairs]
        equations = (
            [scope.prove(claim, depth) for claim in claims]
            if all(map(scope.plausible, claims))
            else [None]
        )
        return (
            logic.congruence(head_of(left), list(filter(None, equations)))
            if all(equations)
            else None
        )
    if left.operator is None or (left.operator is POWER and pairs[1][0] != pairs[1][1]):
        return None
    facts: list[Theorem | None] = []
    for a, b in (pair for pair in pairs if pair[0] != pair[1]):
        claims = [
            claim
            for claim in (a < b, b < a, a <= b, b <= a)[2 * (goal.operator is LE) :]
            if scope.plausible(claim)
        ]
        facts.append(next(filter(None, (scope.prove(claim, depth) for claim in claims)), None))
        if facts[-1] is None:
            return None
    if left.operator in (MULTIPLY, DIVIDE, POWER, sqrt, ln, L.Abs):
        facts += filter(
            None,
            (
                sign_of(scope, part, strictly=False)
                for part in {*left.operands, *right.operands}
                if part.free
            ),
        )
    if left.operator in (exp, ln):
        order = laws.exp_order if left.operator is exp else laws.ln_order
        facts.append(cite(scalar_facts.MONOTONE, order(a=pairs[0][0], b=pairs[0][1])))
    if left.operator is sqrt:
        facts += [*scalar_facts.signs(scope, left), *scalar_facts.signs(scope, right)]
    return through(scope, goal, [*left.operands, *right.operands], *facts)


def differ_in_one_part(left: Term, right: Term) -> bool:
    """Whether they are one function of one part each, as ln a and ln b, or a + c and b + c, are."""
    if left.operator is None or left.operator is not right.operator:
        return False
    return sum(a != b for a, b in zip(left.operands, right.operands, strict=True)) == 1


def by_the_changed_part(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    """Most links of a chain change one part of an expression, and copy the rest."""
    return by_congruence(scope, goal, depth) if differ_in_one_part(*goal.operands) else None


def _is_multiplicative(term: Term) -> bool:
    if term.operator in (MULTIPLY, DIVIDE, sqrt):
        return any(map(_is_multiplicative, term.operands))
    is_power = term.operator is POWER and (
        rational(term.operands[1]) not in range(HIGH_POWER) or _is_multiplicative(term.operands[0])
    )
    return term.operator in (exp, L.PRODUCT) or is_power


def by_logarithms(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    """Compare two positive products by their logarithms."""
    left, right = goal.operands
    if by_undoing_ln in scope.settled and any(side.operator in _TOTALS for side in goal.operands):
        return None  # That would be the goal from which this one came.
    if not any(map(_is_multiplicative, goal.operands)):
        return None
    if not all(scope.plausible(side > 0) for side in goal.operands):
        return None
    order = scope.meet(cite(LAWS, laws.ln_order(a=left, b=right)))
    if order is None:
        return None
    known = [fact for claim in list(scope.context.facts) if (fact := _in_logarithms(scope, claim))]
    expansions = [expanded_ln(scope, side) for side in goal.operands]
    simpler = head_of(goal)(*(expansion.claim.operands[1] for expansion in expansions))
    theorem = (scope.knowing(*known) if known else scope).prove(simpler, depth)
    return theorem and through(
        scope, goal, [left, right, *simpler.operands], order, *expansions, theorem
    )


def by_exponentiating(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    """Whole multiples of logarithms on both sides compare as the products do."""
    form = as_quotient(gap(goal))
    if (
        form is None
        or by_exponentiating in scope.settled
        or rational(form.below) is None
        or len(form.monomials) < 2
    ):
        return None
    if not all(
        len(m.powers) == 1 and m.powers[0][1] == 1 and m.powers[0][0].operator is ln
        for m in form.monomials
    ):
        return None
    scale = math.lcm(*(m.coefficient.denominator for m in form.monomials))
    counts = {m.powers[0][0].operands[0]: int(m.coefficient * scale) for m in form.monomials}
    if max(map(abs, counts.values())) >= HIGH_POWER or any(map(_is_hard, counts)):
        return None
    low, high = (
        product([power(base, sign * count) for base, count in counts.items() if sign * count > 0])
        for sign in (-1, 1)
    )
    theorem = scope.knowing(settled=by_exponentiating).prove(head_of(goal)(low, high), depth)
    order = theorem and scope.meet(cite(LAWS, laws.ln_order(a=low, b=high)))
    expansions = [expanded_ln(scope, value) for value in (low, high, *counts)] if order else []
    logarithms = [atom for fact in expansions for atom in atoms(fact.claim)]
    return through(scope, goal, [*logarithms, low, high], theorem, order, *expansions)


def _in_logarithms(scope: Scope, claim: Term) -> Theorem | None:
    is_product = any(
        side.operator in (MULTIPLY, DIVIDE, POWER, sqrt, exp) and side.free
        for side in claim.operands
    )
    if claim.operator not in (LE, LT, EQ) or claim.operands[0].sort != REAL or not is_product:
        return None
    if not all(scope.plausible(side > 0) for side in claim.operands):
        return None
    order = scope.meet(laws.ln_order(a=claim.operands[0], b=claim.operands[1]))
    expansions = [expanded_ln(scope, side) for side in claim.operands] if order else []
    sides = [expansion.claim.operands[1] for expansion in expansions]
    return order and through(
        scope,
        head_of(claim)(*sides),
        [*claim.operands, *sides],
        order,
        *expansions,
        scope.context.facts[claim],
    )


def _is_transcendental(term: Term) -> bool:
    return bool(term.free) and (
        term.operator in (exp, ln, POWER, L.PRODUCT) or _is_multiplicative(term)
    )


def isolated(scope: Scope, goal: Term, atom: Term) -> tuple[Term, list[Term], list[Theorem]] | None:
    """An equivalent goal with the atom alone on one side, and what `through` needs to get back."""
    form = as_quotient(gap(goal))
    by_degree = form.coefficients(atom) if form else None
    if form is None or not by_degree or max(by_degree) != 1:
        return None
    slope, rest = (
        simplified(by_degree[1] / form.below),
        simplified(-by_degree.get(0, ZERO) / by_degree[1]),
    )
    sign = sign_of(scope, slope)
    same = sign and identity(scope, goal.operands[1] - goal.operands[0], slope * (atom - rest))
    if sign is None or same is None:
        return None
    simpler = head_of(goal)(rest, atom) if _is_upward(sign) else head_of(goal)(atom, rest)
    return simpler, [*goal.operands, slope, rest], [sign, same]


def by_isolating(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    """Solve for one exponential or logarithm, which other methods can invert or differentiate."""
    form = as_quotient(gap(goal))
    for atom in [atom for atom in form.unknowns if _is_transcendental(atom)][:3] if form else ():
        if atom not in goal.operands and (found := isolated(scope, goal, atom)):
            simpler, hidden, facts = found
            if theorem := scope.prove(simpler, depth - 1):
                return through(scope, goal, hidden, theorem, *facts)
    return None


def by_undoing_ln(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    """Compare a sum or mean with exp of the rest, where the goal has its logarithm."""
    form = (
        as_quotient(gap(goal))
        if by_undoing_ln not in scope.settled and goal.operator is not EQ
        else None
    )
    unknowns = form.unknowns if form else ()
    logarithms = [u for u in unknowns if u.operator is ln and u.operands[0].operator in _TOTALS]
    logarithms = [u for u in logarithms if u.operands[0].operands[1].free] or logarithms
    found = isolated(scope, goal, logarithms[0]) if len(logarithms) == 1 else None
    if found is None:
        return None
    (simpler, hidden, facts), (logarithm,) = found, logarithms
    (low, high), total = simpler.operands, logarithm.operands[0]
    raised = head_of(simpler)(*(total if side == logarithm else exp(side) for side in (low, high)))
    theorem = scope.knowing(settled=by_undoing_ln).prove(raised, depth)
    inverse = theorem and scope.meet(exp_of_ln(a=total))
    order = cite(scalar_facts.MONOTONE, laws.exp_order(a=low, b=high))
    return through(scope, goal, [*hidden, exp(low), exp(high)], theorem, inverse, order, *facts)


def by_factoring(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    """Settle the sign of each factor of the gap."""
    form = as_quotient(gap(goal))
    if form is None or form.is_zero or goal.operator is EQ:
        return None
    constant, factors = form.factors()
    is_total = any(
        u.operator in _TOTALS and (scope.focus is None or scope.focus in u.free)
        for u in form.unknowns
    )
    if (len(factors) == 1 and factors[0][1] == 1) or is_total:
        return None
    signs = []
    for factor, count in sorted(
        factors, key=lambda pair: any(map(_is_transcendental, atoms(pair[0])))
    ):
        if count % 2 == 0 and count > 0 and goal.operator is LE:
            continue
        strictly = count < 0 or goal.operator is LT
        signs.append(
            sign_of(scope, factor, strictly) or sign_of(scope, factor, strictly, depth)
            if strictly
            else weak_sign(scope, factor, depth)
        )
        if signs[-1] is None:
            return None
    above, below = (
        [power(base, sign * count) for base, count in factors if sign * count > 0]
        for sign in (1, -1)
    )
    same = identity(
        scope,
        goal.operands[1] - goal.operands[0],
        quotient(product([Number(constant), *above]), product(below)),
    )
    return through(scope, goal, [*goal.operands, *(factor for factor, _ in factors)], same, *signs)


def weak_sign(scope: Scope, term: Term, depth: int) -> Theorem | None:
    claims = [claim for claim in (term >= 0, term <= 0) if scope.plausible(claim)]
    return next(filter(None, (scope.prove(claim, depth) for claim in claims)), None)


def arithmetic_parts(term: Term) -> Iterator[Term]:
    """The parts that stand under no binder, outermost first."""
    yield term
    for operand in term.operands:
        if not operand.sort.is_function:
            yield from arithmetic_parts(operand)


def _is_hard(term: Term) -> bool:
    return any(
        _is_transcendental(atom) or atom.operator in (*OVER_SETS, L.EXPECTATION)
        for atom in atoms(term)
    )


def by_pieces(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    """Split on the condition inside an absolute value, a maximum or the like."""
    piece = next(
        (part for part in arithmetic_parts(goal) if part.operator in _PIECEWISE and part.free), None
    )
    if piece is None or not _is_hard(goal):
        return None
    condition, *values = (
        piece if piece.operator is L.If else logic.unfolding(piece).claim.operands[1]
    ).operands

    def in_case(case: Scope) -> Theorem | None:
        holds = condition in case.context.proved
        same = through(
            case,
            piece.eq(values[not holds]),
            atoms(piece),
            rules.assume(condition if holds else ~condition),
        )
        return same and case.rewriting(goal, same, depth)

    return scope.by_cases(condition, in_case)


def by_zero_cases(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    """Treat apart the case of a power whose base is not positive, so the rest has a logarithm."""
    for part in arithmetic_parts(goal):
        is_hard_power = part.operator is POWER and rational(part.operands[1]) not in range(
            HIGH_POWER
        )
        base = part.operands[0] if is_hard_power else None
        if (
            base is not None
            and base.free
            and not scope.side(base > 0)
            and not scope.side(base <= 0)
        ):
            return scope.by_cases(base > 0, lambda case: case.prove(goal, depth))
    for side in goal.operands if any(map(_is_multiplicative, goal.operands)) else ():
        for factor in _bases(side):
            if (
                factor.free
                and not scope.side(factor > 0)
                and scope.plausible(factor >= 0)
                and not scope.side(factor <= 0)
            ):
                return scope.by_cases(factor > 0, lambda case: case.prove(goal, depth))
    return None


def _bases(term: Term) -> list[Term]:
    if term.operator in (MULTIPLY, DIVIDE):
        return [factor for operand in term.operands for factor in _bases(operand)]
    return _bases(term.operands[0]) if term.operator in (sqrt, POWER) else [term]


def _high_powers(scope: Scope, goal: Term) -> list[Term]:
    parts = (part for claim in (goal, *scope.context.facts) for part in arithmetic_parts(claim))
    return list(
        dict.fromkeys(
            part for part in parts if part.operator is POWER and part.free and _is_high(part)
        )
    )


def has_high_powers(scope: Scope, goal: Term) -> bool:
    """One variable is no trouble for z3, whatever its degree."""
    return len(goal.free) > 1 and bool(_high_powers(scope, goal))


def by_high_powers(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    """x⁵⁰ is too much for z3, but exp(50 ln x) is just an unknown that keeps order."""
    equations = [
        equation for part in _high_powers(scope, goal) if (equation := _as_exponential(scope, part))
    ]
    if not equations:
        return None

    def rewritten(claim: Term) -> Theorem:
        return deep(rules.reflexivity(claim), equations)

    same = rewritten(goal)
    inner = scope.knowing()
    context = inner.context
    for claim, fact in list(context.facts.items()):
        if (change := rewritten(claim)).claim.operands[1] != claim:
            del context.facts[claim]
            context.learn(logic.transport(change, fact))
    theorem = inner.prove(same.claim.operands[1], depth)
    return theorem and logic.transport(logic.symmetric(same), theorem)


def _is_high(power_: Term) -> bool:
    exponent = rational(power_.operands[1])
    return exponent is not None and max(abs(exponent.numerator), exponent.denominator) >= HIGH_POWER


def _as_exponential(scope: Scope, part: Term) -> Theorem | None:
    base, exponent = part.operands
    if scope.side(base > 0):
        return scope.meet(cite(LAWS, laws.real_power(a=base, b=exponent)))
    count = rational(exponent)
    if count is None or count.denominator > 1 or not scope.side(base <= 0):
        return None
    if scope.side(base < 0):
        mirrored = (-base) ** exponent
        same = identity(scope, part, -mirrored if count % 2 else mirrored)
        inner = _as_exponential(scope, mirrored)
        return same and inner and deep(same, [inner])
    zero = scope.side(base.eq(0))
    return zero and deep(rules.reflexivity(part), [zero])
