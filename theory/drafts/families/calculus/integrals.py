"""The value of an integral: by an antiderivative, piece by piece, or as the mean of a tail."""

from collections.abc import Iterator

from theory.drafts.families.calculus import laws
from theory.drafts.families.calculus.derivatives import S, equal, has_slope, limit_along
from theory.logic.axioms import calculus as axioms
from theory.logic.axioms.axiom import Axiom
from theory.logic.kernel import rules
from theory.logic.kernel.rules import Theorem, cite
from theory.logic.proof import logic
from theory.logic.proof.formulas import RELATIONS, atoms, oriented
from theory.logic.proof.lemma import law
from theory.logic.proof.matching import head_of
from theory.logic.search.calculus import stationary_points
from theory.logic.search.logarithms import identity
from theory.logic.search.polynomials import ONE, ZERO, simplified
from theory.logic.search.rearranging import arithmetic_parts, through
from theory.logic.search.scope import Scope
from theory.logic.terms import language as L
from theory.logic.terms.analysis import INTEGRAL, Above, Anywhere, Below, Between, Tends
from theory.logic.terms.core import Lambda, Term, Var, contract

FUNDAMENTAL = "the fundamental theorem of calculus"
_THEOREMS: dict[Term, Axiom] = {
    Between: axioms.fundamental_interval,
    Above: axioms.fundamental_right,
    Below: axioms.fundamental_left,
    Anywhere: axioms.fundamental_line,
}
_PIECEWISE = (L.Abs, L.Max, L.Min, L.indicator, L.If)


def ends(domain: Term) -> tuple[Term | None, Term | None]:
    """None for an end at infinity."""
    domain = contract(domain)
    return (
        domain.operands[0] if domain.operator in (Between, Above) else None,
        domain.operands[-1] if domain.operator in (Between, Below) else None,
    )


def interval(low: Term | None, high: Term | None) -> Term:
    if low is None:
        return Anywhere if high is None else Below(high)
    return Above(low) if high is None else Between(low, high)


def value(scope: Scope, atom: Term) -> Theorem | None:
    """⊢ the integral exists, and is a term with no integral."""
    return by_pieces(scope, atom) or _by_antiderivative(scope, atom) or _as_a_mean(scope, atom)


def for_its_sign(scope: Scope, term: Term) -> Term:
    """ln(−u) for ln u where u is negative, which has the same derivative."""
    if term.operator is L.ln and scope.side(term.operands[0] < 0):
        return L.ln(simplified(-term.operands[0]))
    if any(part.sort.is_function for part in term.operands):
        return term
    return head_of(term)(*(for_its_sign(scope, part) for part in term.operands))


def _by_antiderivative(scope: Scope, atom: Term) -> Theorem | None:
    # SymPy takes half a second to import, and most steps never need it.
    from theory.drafts.families.calculus.guessing import antiderivative

    guess = antiderivative(atom.operands[1])
    if guess is None:
        return None
    within, x, _ = laws.inside(scope, atom)
    function = Lambda(x, for_its_sign(within, guess.function(x)))
    if guess.bell is None:
        return _fundamental(scope, atom, function)
    weight, rate, centre = guess.bell
    body, bell = atom.operands[1](x), L.exp(-(rate * (x - centre) ** 2))
    gaussian = scope.meet(
        cite("the Gaussian integral", law(axioms.gaussian_integral)(a=rate, b=centre))
    )
    parts = logic.conjuncts(gaussian) if gaussian else ()
    known = [p for p in parts if laws.is_evaluation_of(p, laws.with_body(atom, x, bell))]
    rest = (
        _fundamental(scope, laws.with_body(atom, x, body - weight * bell), function)
        if known
        else None
    )
    if rest is None:
        return None
    same = rules.arithmetic(body.eq(weight * bell + (body - weight * bell)))
    return laws.rewritten(atom, x, same, laws.combined(weight, known[0], rest))


def _fundamental(scope: Scope, atom: Term, function: Term) -> Theorem | None:
    within, x, guard = laws.inside(scope, atom)
    low, high = ends(atom.operands[0])
    slopes = has_slope(within, function, x, atom.operands[1](x))
    start = slopes and limit_along(scope, function, -S if low is None else low + 1 / S)
    end = start and limit_along(scope, function, S if high is None else high - 1 / S)
    if slopes is None or start is None or end is None:
        return None
    axiom = _THEOREMS[head_of(contract(atom.operands[0]))]
    given = {name: point for name, point in (("a", low), ("b", high)) if point is not None}
    rule = law(axiom)(
        F=function,
        f=atom.operands[1],
        low=start.claim.operands[1],
        high=end.claim.operands[1],
        **given,
    )
    found = logic.detach(cite(FUNDAMENTAL, rule), logic.close([x, guard], slopes), start, end)
    if low is None or high is None:
        return found
    return scope.meet(found) or _even_if_empty(scope, atom, found)


def _even_if_empty(scope: Scope, atom: Term, if_ordered: Theorem) -> Theorem | None:
    """From a < b → the value, the value given only a ≤ b."""
    ordered, wanted = if_ordered.claim.operands
    low, high = ordered.operands
    weakly = scope.side(low <= high) or scope.prove(low <= high, 0)
    if weakly is None:
        return None
    point = scope.assuming(low.eq(high))
    empty = point.meet(law(axioms.integral_empty)(A=atom.operands[0], f=atom.operands[1]))
    total = wanted.operands[1].operands[1]
    no_rise = point.prove(total.eq(0), 0)
    if empty is None or no_rise is None:
        return None
    if_equal = rules.discharge(low.eq(high), laws.revalued(empty, logic.symmetric(no_rise)))
    return through(scope, wanted, [wanted, low, high], weakly, if_ordered, if_equal)


def _kinks(body: Term, x: Var) -> Iterator[Term]:
    for part in arithmetic_parts(body):
        if x in part.free and part.operator is L.Abs:
            yield from stationary_points(part.operands[0], x)
        elif x in part.free and part.operator in (L.Max, L.Min, *RELATIONS):
            yield from stationary_points(part.operands[0] - part.operands[1], x)


def _branches(part: Term) -> tuple[Term, ...]:
    if part.operator is L.Abs:
        return part.operands[0], -part.operands[0]
    return (ONE, ZERO) if part.operator is L.indicator else part.operands[-2:]


def _on_one_branch(scope: Scope, body: Term, x: Var) -> Theorem | None:
    """⊢ body = the same with the first part that keeps to one branch replaced by that."""
    for part in arithmetic_parts(body):
        if x in part.free and part.operator in _PIECEWISE:
            depth = 0 if any(atom.operator is not None for atom in atoms(part)) else -1
            for branch in _branches(part):
                if same := scope.prove(part.eq(branch), depth):
                    return logic.replacing(body, same)
    return None


def by_pieces(scope: Scope, atom: Term) -> Theorem | None:
    within, x, _ = laws.inside(scope, atom)
    body = atom.operands[1](x)
    if same := _on_one_branch(within, body, x):
        found = value(scope, laws.with_body(atom, x, same.claim.operands[1]))
        return found and laws.rewritten(atom, x, same, found)
    for point in dict.fromkeys(_kinks(body, x)):
        if x in point.free or point in ends(atom.operands[0]):
            continue
        if (found := split_at(scope, atom, point, value)) is not None:
            return found
    return None


def split_at(scope: Scope, atom: Term, point: Term, evaluate: laws.Evaluation) -> Theorem | None:
    """The integral's value, from those of the two on either side of the point."""
    domain, function = atom.operands
    low, high = ends(domain)
    before, after = interval(low, point), interval(point, high)
    rule = law(axioms.integral_split)(A=before, B=after, C=domain, f=function, c=point)
    parted = scope.side(rule.claim.operands[0])
    one = parted and evaluate(scope, INTEGRAL(before, function))
    other = one and evaluate(scope, INTEGRAL(after, function))
    if parted is None or one is None or other is None:
        return None
    exist, values = zip(*map(logic.conjuncts, (one, other)), strict=True)
    whole = logic.detach(cite("splitting an integral", rule), parted, *exist)
    return laws.revalued(whole, logic.congruence(head_of(ONE + ONE), values))


def _as_a_mean(scope: Scope, atom: Term) -> Theorem | None:
    """∫ F'(t) P(X > t) dt = E F(X) − F(0)."""
    from theory.drafts.families.calculus.guessing import antiderivative

    within, t, _ = laws.inside(scope, atom)
    body = atom.operands[1](t)
    tails = [p for p in arithmetic_parts(body) if p.operator is L.EXPECTATION and t in p.free]
    if len(tails) != 1:
        return None
    law_, chance = tails[0].operands
    omega = scope.fresh(chance)
    omega = Var("ω" + omega.name, omega.sort)
    event = chance(omega).operands[0] if chance(omega).operator is L.indicator else L.TRUE
    if event.operator not in RELATIONS or oriented(event).operands[0] != t:
        return None
    weight = Lambda(t, simplified(body / tails[0]))
    guess = antiderivative(weight)
    same = identity(within, body, weight(t) * tails[0])
    if guess is None or guess.bell is not None or same is None:
        return None
    rule = law(axioms.tail_formula)(
        mu=law_,
        A=atom.operands[0],
        X=Lambda(omega, oriented(event).operands[1]),
        T=L.lambdas([omega, t], event),
        F=guess.function,
        f=weight,
    )
    found = _with_premises(scope, cite("the tail formula", rule), guess.function, weight)
    return found and laws.rewritten(atom, t, same, found)


def _with_premises(scope: Scope, rule: Theorem, function: Term, weight: Term) -> Theorem | None:
    """The conclusion of the tail formula."""
    for _ in range(2):
        if (premise := scope.prove(rule.claim.operands[0], 0)) is None:
            return None
        rule = logic.detach(rule, premise)
    t = Var(f"x§s{scope.context.level}")
    positive = scope.assuming(Above(0, t))
    slopes, rising = has_slope(positive, function, t, weight(t)), positive.side(weight(t) >= 0)
    start = limit_along(scope, function, 0 + 1 / S)
    is_continuous = start and equal(scope, start.claim.operands[1], function(0))
    if slopes is None or rising is None or start is None or is_continuous is None:
        return None
    return scope.meet(
        rule,
        0,
        logic.close([t, Above(0, t)], logic.both(slopes, rising)),
        rules.rewrite(is_continuous, Tends(start.claim.operands[0]), start),
    )
