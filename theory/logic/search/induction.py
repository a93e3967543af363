"""Induction on a whole number, with a stronger claim where the plain one does not carry itself."""

from collections.abc import Iterator
from fractions import Fraction

from theory.logic.axioms import basics
from theory.logic.kernel import rules
from theory.logic.kernel.arithmetic import rational
from theory.logic.kernel.rules import Theorem, cite
from theory.logic.lemmas.sums import telescope, telescope_back
from theory.logic.proof import logic
from theory.logic.proof.lemma import law
from theory.logic.proof.matching import head_of
from theory.logic.search.binders import DIMENSION, beneath, ends
from theory.logic.search.logarithms import deep, identity
from theory.logic.search.polynomials import ONE, ZERO, as_quotient, quotient, simplified, total
from theory.logic.search.rearranging import arithmetic_parts, through
from theory.logic.search.saturation import described
from theory.logic.search.scalar_facts import bounds_on
from theory.logic.search.scope import Scope
from theory.logic.terms.core import (
    EQ,
    POWER,
    SUBTRACT,
    Lambda,
    Number,
    Term,
    Var,
    substitute,
    subterms,
)
from theory.logic.terms.language import PRODUCT, SUM, binomial, factorial, integer

_SLACKS = (Fraction(1), Fraction(1, 2), Fraction(2))


def counters(scope: Scope, goal: Term) -> list[Var]:
    """Whole numbers that count terms, factors or steps in the goal."""
    counting: list[Term] = []
    for part in arithmetic_parts(goal):
        if part.operator in (SUM, PRODUCT):
            counting += ends(part)[1:]
        elif part.operator in (POWER, factorial, binomial) or (
            part.operator is None and part.operands
        ):
            counting += part.operands[part.operator is POWER :]
    variables = dict.fromkeys(
        v for term in counting for v in sorted(term.free, key=repr) if v.sort == ONE.sort
    )
    return [
        v for v in variables if v not in (*scope.settled, DIMENSION) and scope.side(integer(v))
    ][:2]


def by_induction(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    for n in counters(scope, goal):
        for claim in _claims(scope, goal, n):
            if theorem := _induct(scope, claim, n, depth):
                return (
                    theorem
                    if claim == goal
                    else scope.knowing(theorem, settled=n).prove(goal, depth - 1)
                )
    return None


def _claims(scope: Scope, goal: Term, n: Var) -> Iterator[Term]:
    """Closed forms of its sums, the goal itself, and the goal with room to spare."""
    totals = [
        part
        for part in dict.fromkeys(arithmetic_parts(goal))
        if part.operator is SUM and n in part.free
    ]
    for atom in totals if goal.operator is not EQ else ():
        if (closed := _closed_form(scope, atom)) is not None and scope.plausible(atom.eq(closed)):
            yield atom.eq(closed)
    yield goal
    left, right = goal.operands
    for slack in _SLACKS if totals and goal.operator is not EQ else ():
        for scale in dict.fromkeys([ONE, *(side for side in goal.operands if n not in side.free)]):
            if scope.likely(
                stronger := head_of(goal)(left + slack * scale / n, right)
            ) or scope.likely(stronger := left + slack * scale / n <= right):
                yield stronger


def _closed_form(scope: Scope, atom: Term) -> Term | None:
    _, _index, _ = beneath(scope, atom)
    if not ends(atom) or any(variable.sort != ONE.sort for variable in atom.free):
        return None
    # SymPy takes half a second to import, and most steps never need it.
    from theory.logic.bridge.calculus import closed_form

    scope.budget.spend(20)
    return closed_form(atom)


def _induct(scope: Scope, claim: Term, n: Var, depth: int) -> Theorem | None:
    """For k from a base up to n, so that what is assumed of the terms up to n stays in force."""
    values = [rational(bound) for bound in bounds_on(scope, n)]
    starts = sorted({0, 1, *(int(value) for value in values if value is not None)}, reverse=True)
    bases = [Number(start) for start in starts] + [
        bound for bound in bounds_on(scope, n) if bound.free
    ]
    base = next(
        (base for base in bases if scope.side(base <= n) and scope.side(integer(base))), None
    )
    if base is None:
        return None
    k, offset = Var(f"k§s{scope.context.level}"), Var(f"j§s{scope.context.level}")
    at = Lambda(n, claim)
    guard = integer(k) & (base <= k) & (k + 1 <= n)
    earlier = scope.assuming(guard, fixing=k, among=[base, base + 1, n - 1, base + 3])
    if not (scope.plausible(at(base)) and earlier.plausible(at(k))):
        return None
    inside = earlier.assuming(at(k), keep_samples=True)
    inside.settled = (*scope.settled, n, k)
    step = _step(inside, at(k), at(k + 1), depth)
    first = step and scope.knowing(settled=n).prove(at(base), depth - 1)
    if step is None or first is None:
        return None
    holds = Lambda(offset, (base + offset <= n).implies(at(base + offset)))

    def moved(source: Term, target: Term) -> Theorem:
        return rules.discharge(
            at(source),
            rules.rewrite(rules.arithmetic(source.eq(target)), at, rules.assume(at(source))),
        )

    general = rules.instantiate(logic.close([guard, at(k)], step), {k: base + offset})
    whole, hidden = (
        scope.side(integer(base) & integer(n) & (base <= n)),
        [
            at(t)
            for t in (
                base,
                base + 0,
                base + offset,
                base + offset + 1,
                base + (offset + 1),
                base + (n - base),
                n,
            )
        ],
    )
    rule = cite("induction", law(basics.induction)(A=holds, n=n - base))
    inductive = rule.claim.operands[1].operands[0].operands[0](offset)
    start = through(scope, holds(0), hidden, first, moved(base, base + 0))
    carried = through(
        scope, inductive, hidden, whole, general, moved(base + offset + 1, base + (offset + 1))
    )
    if start is None or carried is None:
        return None
    return through(
        scope,
        claim,
        hidden,
        logic.detach(rule, start, rules.generalize(offset, carried)),
        whole,
        moved(base + (n - base), n),
    )


def _step(scope: Scope, before: Term, after: Term, depth: int) -> Theorem | None:
    """Directly, or by showing that the gap does not shrink."""
    if theorem := scope.prove(after, 0):
        return theorem
    old, new = (claim.operands[1] - claim.operands[0] for claim in (before, after))
    growth = old.eq(new) if before.operator is EQ else old <= new
    if scope.plausible(growth):
        same = rules.reflexivity(growth)
        for fact in described(scope, growth).facts.values():
            is_recursion = fact.claim.operator is EQ and fact.claim.operands[0].operator in (
                SUM,
                PRODUCT,
            )
            if is_recursion and fact.claim.operands[0] in arithmetic_parts(same.claim.operands[1]):
                same = deep(same, [fact])
        written = same.claim.operands[1]
        simpler = head_of(written)(Number(0), simplified(written.operands[1] - written.operands[0]))
        theorem = scope.prove(simpler, depth)
        equal = theorem and identity(
            scope, written.operands[1] - written.operands[0], simpler.operands[1]
        )
        grown = through(scope, written, [*written.operands, simpler.operands[1]], theorem, equal)
        if grown:
            return through(
                scope,
                after,
                [*before.operands, *after.operands],
                logic.transport(logic.symmetric(same), grown),
                rules.assume(before),
            )
    return scope.prove(after, depth - 1)


def by_telescoping(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    """Cancel the summands that come again one step later with the other sign."""
    for atom in (
        part
        for part in dict.fromkeys(arithmetic_parts(goal))
        if part.operator is SUM and ends(part)
    ):
        inside, k, guards = beneath(scope, atom)
        body, (low, high) = atom.operands[1](k), ends(atom)
        form = as_quotient(body)
        for lemma, moved in (
            ((telescope, k + 1), (telescope_back, k - 1))
            if form and k not in form.below.free
            else ()
        ):
            pieces = (
                [quotient(monomial.term, form.below) for monomial in form.monomials] if form else []
            )
            paired = [
                piece
                for piece in pieces
                if any(operand.operator is None and operand.operands for operand in subterms(piece))
                and any(
                    simplified(substitute(piece, {k: moved}) + other) == ZERO
                    for other in pieces
                    if other != piece
                )
            ]
            g = Lambda(k, total(paired))
            rest = simplified(body - g(k) + g(moved))
            rule = (
                cite(
                    "telescoping", lemma(a=low, b=high, t=atom.operands[1], g=g, r=Lambda(k, rest))
                )
                if paired
                else None
            )
            split = rule and identity(inside, body, g(k) - g(moved) + rest)
            if rule and split and (same := scope.meet(rule, -1, logic.close([k, *guards], split))):
                limits = [
                    identity(scope, end, simplified(end))
                    for end in (low - 1, high + 1)
                    if end in subterms(same.claim) and (not end.free or high.operator is SUBTRACT)
                ]
                return scope.rewriting(goal, deep(same, list(filter(None, limits))), depth)
    return None
