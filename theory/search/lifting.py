"""Methods that prove an inequality between sums or expectations from one between their terms."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, permutations, product

from theory.axioms import probability
from theory.axioms import sums as sum_axioms
from theory.errors import ProofError
from theory.kernel import rules
from theory.kernel.derivatives import derivative
from theory.kernel.rules import Theorem, cite
from theory.lemmas import moments, products, sums
from theory.lemmas.holder import holder
from theory.lemmas.order import sup_monotone
from theory.proof import logic
from theory.proof.formulas import atoms, oriented
from theory.proof.lemma import law
from theory.proof.matching import head_of
from theory.search import scalar_facts
from theory.search.operator_facts import OPERATORS, beneath, ends, pointwise_equal
from theory.search.polynomials import ONE, ZERO, Monomial, as_quotient, gap, quotient, simplified, total, with_arguments_simplified
from theory.search.rearranging import arithmetic_parts, through
from theory.search.saturation import by_linearity, described
from theory.search.scalar_facts import Facts
from theory.search.scope import Scope
from theory.terms import language as L
from theory.terms.core import DIVIDE, EQ, LE, LT, MULTIPLY, POWER, Lambda, Term, Var, substitute
from theory.terms.language import EXPECTATION, PRODUCT, SUM, SUP
from theory.terms.sorts import REAL

_MONOTONE = {
    SUM: ("termwise comparison", law(sum_axioms.sum_monotone)),
    EXPECTATION: ("monotonicity of expectation", law(probability.expectation_monotone)),
    SUP: ("monotonicity of the supremum", sup_monotone),
    PRODUCT: ("comparison factor by factor", products.product_monotone),
}
_MOST_COMPARED = 7


def like(atom: Term, variable: Var, body: Term) -> Term:
    """The atom's operator and domain, on another body."""
    return head_of(atom)(atom.operands[0], Lambda(variable, body))


def compared(scope: Scope, small: Term, large: Term, depth: int, name: str = "") -> Theorem | None:
    """⊢ small ≤ large, term by term."""
    inside, variable, guards = beneath(scope, small)
    pointwise = inside.prove(small.operands[1](variable) <= large.operands[1](variable), depth)
    if pointwise is None or small.operator is None:
        return None
    usual, lemma = _MONOTONE[small.operator]
    where = {"mu" if small.operator is EXPECTATION else "A": small.operands[0]}
    rule = cite(name or usual, lemma(**where, f=small.operands[1], g=large.operands[1]))
    return scope.meet(rule, 0, logic.close([variable, *guards], pointwise))


def _same_kind(one: Term, other: Term) -> bool:
    return one.operator in OPERATORS and head_of(one) == head_of(other) and one.operands[0] == other.operands[0]


def by_terms(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    """Both sides are one operator on one domain."""
    left, right = goal.operands
    if not _same_kind(left, right) or goal.operator is LT:
        return None
    return pointwise_equal(scope, left, right, depth) if goal.operator is EQ else compared(scope, left, right, depth)


def _totals(terms: Sequence[Term]) -> list[Term]:
    """The sums and expectations among the terms' parts, outside any binder."""
    parts = (part for term in terms for part in arithmetic_parts(term))
    return list(dict.fromkeys(part for part in parts if part.operator in (SUM, EXPECTATION)))


def _kinds(scope: Scope, totals: Sequence[Term]) -> list[list[Term]]:
    groups: dict[tuple[Term, Term], list[Term]] = {}
    for atom in (atom for atom in totals if scope.focus is None or scope.focus in atom.free):
        groups.setdefault((head_of(atom), atom.operands[0]), []).append(atom)
    return list(groups.values())


def _lifted(scope: Scope, model: Term, variable: Var, body: Term, depth: int, name: str = "") -> Theorem | None:
    """⊢ 0 ≤ the model's operator on this body."""
    return compared(scope, like(model, variable, ZERO), like(model, variable, body), depth, name)


def _named_by_shape(goal: Term) -> str:
    """What a theorist calls the termwise argument for a bound on a probability."""
    small, large = (_totals([side]) for side in goal.operands)
    bodies = [[atom.operands[1](Var("§n", atom.operands[1].sort.parts[0])) for atom in side if atom.operator is EXPECTATION] for side in (small, large)]
    if len(bodies[0]) != 1 or bodies[0][0].operator is not L.indicator or not bodies[1]:
        return ""
    if all(body.operator is L.indicator for body in bodies[1]):
        return "the union bound" if len(bodies[1]) > 1 else "monotonicity of probability"
    is_variance = bodies[1][0].operator is POWER and bool(_totals(bodies[1]))
    return "Chebyshev's inequality" if is_variance else "the Chernoff bound" if bodies[1][0].operator is L.exp else "Markov's inequality"


def by_one_total(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    """Move everything under one sum or expectation, and prove its terms non-negative."""
    form = as_quotient(gap(goal))
    if form is None or goal.operator is EQ:
        return None
    for group in _kinds(scope, _totals(form.unknowns)):
        model = group[0]
        inside, variable, _ = beneath(scope, model)
        known = [f for f in map(oriented, scope.context.facts) if f.operator in (EQ, LE) and _same_kind(model, f.operands[f.operator is LE and not _same_kind(model, f.operands[0])])]
        # A constant is spread evenly over the terms, or in proportion to those of a total whose value is known.
        shares = [quotient(ONE, _count(model)), *(side.operands[1](variable) / side for f in known for side in f.operands if _same_kind(model, side))]
        # What is known of a total may also be added or taken away, as with a Lagrange multiplier.
        slacks = [side.operands[1](variable) - side / _count(model) for f in known[:2] for side in f.operands if _same_kind(model, side)][:2]
        for multipliers, order, share in product(product((0, 1, -1), repeat=len(slacks)), (group, group[::-1])[: len(group)], dict.fromkeys(shares)):
            body = quotient(total([_under(m, order, variable, share) for m in form.monomials]), form.below)
            body = total([body, *(sign * slack for sign, slack in zip(multipliers, slacks, strict=True) if sign)])
            if inside.likely(body >= 0) and (theorem := _conclude(scope, goal, model, variable, body, depth)):
                return theorem
    return None


def _under(monomial: Monomial, group: Sequence[Term], variable: Var, share: Term) -> Term:
    powers = dict(monomial.powers)
    atom = next((atom for atom in group if atom in powers), None)
    if atom is None:
        return monomial.term * share
    powers[atom] -= 1
    return Monomial(monomial.coefficient, tuple(pair for pair in powers.items() if pair[1])).term * atom.operands[1](variable)


def _conclude(scope: Scope, goal: Term, model: Term, variable: Var, body: Term, depth: int) -> Theorem | None:
    facts = [_lifted(scope, model, variable, body, depth, _named_by_shape(goal))]
    if facts[0] and goal.operator is LT and model.operator is SUM and ends(model):
        # One positive term makes the sum positive.
        term = scope.meet(sums.term_below_sum(A=model.operands[0], f=Lambda(variable, body), u=ends(model)[0]), depth)
        facts += [term, scope.prove(substitute(body, {variable: ends(model)[0]}) > 0, depth)]
    return by_linearity(scope, goal, *filter(None, facts)) if all(facts) else None


def by_factors(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    """A product against exp of a sum, factor by factor. This needs no logarithm, so factors may be 0."""
    for at in (0, 1) if goal.operator is not LT else ():
        whole, other = goal.operands[at], goal.operands[1 - at]
        form = as_quotient(other.operands[0]) if whole.operator is PRODUCT and other.operator is L.exp else None
        if form is None:
            continue
        _, variable, _ = beneath(scope, whole)
        model = L.SUM(*whole.operands)
        group = [atom for atom in _totals(form.unknowns) if _same_kind(model, atom)]
        term = quotient(total([_under(m, group, variable, ONE / _count(model)) for m in form.monomials]), form.below)
        exponent = by_linearity(scope, other.operands[0].eq(like(model, variable, term)))
        factors = scope.meet(products.exp_of_finite_sum(A=whole.operands[0], f=Lambda(variable, term)))
        if exponent and factors:
            return scope.rewriting(goal, logic.replace_right(logic.congruence(L.exp, [exponent]), factors), depth)
    return None


def _count(model: Term) -> Term:
    if model.operator is EXPECTATION:
        return ONE
    return simplified(ends(model)[1] - ends(model)[0] + 1) if ends(model) else L.size(model.operands[0])


def by_comparisons(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    """Gather what holds term by term among the operators in sight, then the classical inequalities."""
    if not _kinds(scope, [part for part in arithmetic_parts(goal) if part.operator in OPERATORS]):
        return None
    premises = described(scope, goal)
    facts: list[Theorem] = []
    for source in (_holder, _summed_hypotheses, _termwise, _cauchy_schwarz, _jensen, _ranges, _hoeffding):
        found = list(filter(None, source(scope, goal, list(premises.atoms), depth)))
        if not found:
            continue
        facts += found
        # Each kind of fact alone first: z3 is easily drowned.
        for chosen in (found, facts)[: 1 + (len(facts) > len(found))]:
            if theorem := by_linearity(scope, goal, *chosen):
                return theorem
        if source is _summed_hypotheses:
            premises = described(scope, goal, *facts)
    return None


def _summed_hypotheses(scope: Scope, goal: Term, known: Sequence[Term], depth: int) -> Facts:
    """What is assumed of each E[Xᵢ] or P(Aᵢ), added up over i."""
    for rule in list(scope.context.rules):
        claim = rule.conclusion
        if len(rule.variables) == 1 and len(rule.premises) == 1 and claim.operator in (LE, EQ) and _totals([claim]):
            (index,), guard = rule.variables, rule.premises[0]
            if guard.operator is L.Range and guard.operands[2] == index:
                small, large = (L.Sum(index, L.Range(*guard.operands[:2]), side) for side in claim.operands)
                yield compared(scope, small, large, 0, "the union bound" if "indicator" in repr(claim) else "")
                yield from _mean_of_sum(scope, small)
    for atom in known:
        yield from _mean_of_sum(scope, atom)


def _mean_of_sum(scope: Scope, atom: Term) -> Facts:
    if atom.operator is SUM:
        _, index, _ = beneath(scope, atom)
        mean = atom.operands[1](index)
        if mean.operator is EXPECTATION:
            outcome = Var("§m", mean.operands[1].sort.parts[0])
            terms = L.lambdas([outcome, index], mean.operands[1](outcome))
            name = "the union bound" if mean.operands[1](outcome).operator is L.indicator else "linearity of expectation"
            yield scope.meet(cite(name, law(probability.expectation_of_sum)(mu=mean.operands[0], Y=atom.operands[0], F=terms)))


def _termwise(scope: Scope, goal: Term, known: Sequence[Term], depth: int) -> Facts:
    operators = [atom for atom in known if atom.operator in OPERATORS]
    for group in _kinds(scope, operators):
        inside, variable, _ = beneath(scope, group[0])
        bodies = {atom: atom.operands[1](variable) for atom in group[:_MOST_COMPARED]}
        for small, large in permutations(bodies, 2):
            if inside.likely(bodies[small] <= bodies[large]):
                yield compared(scope, small, large, depth - 1)
            if small.operator in (SUM, EXPECTATION) and not inside.plausible(bodies[small] >= 0) and inside.likely(-bodies[small] <= bodies[large]):
                yield compared(scope, like(small, variable, -bodies[small]), large, depth - 1, "the triangle inequality")
        for atom, body in bodies.items():
            for bound in (ONE, ZERO) if atom.operator is not SUP else ():
                if variable in body.free and inside.likely(body <= bound):
                    yield compared(scope, atom, like(atom, variable, bound), -1)


def _cauchy_schwarz(scope: Scope, goal: Term, known: Sequence[Term], depth: int) -> Facts:
    for group in _kinds(scope, _totals(known)):
        inside, variable, _ = beneath(scope, group[0])
        bodies = list(dict.fromkeys([*(atom.operands[1](variable) for atom in group[:_MOST_COMPARED]), ONE]))
        positive = [body for body in bodies if inside.likely(body >= 0)]
        found = 0
        for f, g in combinations(positive, 2):
            # The geometric mean of two terms can be a constant multiple of a third.
            for h in (body for body in bodies if body not in (f, g)):
                scale = simplified(_squared(h) / (f * g))
                candidates = [g * scale] if variable not in scale.free else [g]
                for scaled in candidates:
                    if found < 4 and inside.likely(h**2 <= f * scaled * (1 + _SLACK)):
                        lemma = moments.cauchy_schwarz_for_sums if group[0].operator is SUM else moments.cauchy_schwarz_for_means
                        where = {"A" if group[0].operator is SUM else "mu": group[0].operands[0]}
                        parts = {name: Lambda(variable, body) for name, body in zip("fgh", (f, scaled, h), strict=True)}
                        theorem = scope.meet(cite("Cauchy-Schwarz", lemma(**where, **parts)), 0)
                        found += theorem is not None
                        yield theorem


_SLACK = Fraction(1, 10**12)  # Balls cannot confirm an equality, which is the usual case.


def _holder(scope: Scope, goal: Term, known: Sequence[Term], depth: int) -> Facts:
    """For a product of two powers of sums whose exponents add up to 1."""
    powers = [part for part in dict.fromkeys(arithmetic_parts(goal)) if part.operator is POWER and part.operands[0].operator is SUM]
    for one, other in combinations(powers, 2):
        (first, s), (second, t) = one.operands, other.operands
        for small in _totals([goal]) if _same_kind(first, second) and scope.plausible((s + t).eq(1)) else ():
            if _same_kind(first, small) and small not in (first, second):
                parts = {"f": first.operands[1], "g": second.operands[1], "h": small.operands[1]}
                yield scope.meet(cite("Hölder's inequality", holder(A=first.operands[0], s=s, t=t, **parts)), depth)


def _squared(term: Term) -> Term:
    if term.operator in (MULTIPLY, DIVIDE):
        return head_of(term)(*map(_squared, term.operands))
    return term.operands[0] if term.operator is L.sqrt else term.operands[0] ** 2 if term.operator is L.Abs else term**2


def _jensen(scope: Scope, goal: Term, known: Sequence[Term], depth: int) -> Facts:
    """Each term lies on one side of its tangent at the weighted mean of its argument."""
    for group in _kinds(scope, _totals(known)):
        inside, variable, _ = beneath(scope, group[0])
        bodies = list(dict.fromkeys(atom.operands[1](variable) for atom in group[:_MOST_COMPARED]))
        weights = [body for body in dict.fromkeys([*bodies, ONE]) if inside.likely(body >= 0)]
        found = 0
        for body, weight, linear in ((b, w, a) for b in bodies for w in weights for a in bodies if len({a, b, w}) == 3):
            argument, curved = simplified(linear / weight), simplified(body / weight)
            curve = logic.with_hole(curved, argument)
            if found >= 3 or variable in curve.free or variable not in argument.free:
                continue
            mean = quotient(like(group[0], variable, linear), ONE if group[0].operator is EXPECTATION and weight == ONE else like(group[0], variable, weight))
            point = Var(f"m§s{scope.context.level}")
            try:
                tangent = curve(point) + derivative(curve(point), point).value * (argument - point)
            except ProofError:
                continue
            for side in (weight * (curve(argument) - tangent), weight * (tangent - curve(argument))):
                at_mean = with_arguments_simplified(substitute(side, {point: mean}))
                if inside.plausible(at_mean >= 0) and inside.possible(at_mean > 0):
                    theorem = _lifted(scope, group[0], variable, at_mean, depth, "Jensen's inequality")
                    found += theorem is not None
                    yield theorem


def _bounds_on_terms(scope: Scope, inside: Scope, group: Sequence[Term], variable: Var) -> list[Theorem]:
    """What is assumed of each term's ingredients."""
    leaves = [a for atom in group for part in arithmetic_parts(atom.operands[1](variable)) for a in atoms(part) if variable in a.free]
    facts = inside.context.consequences(list(dict.fromkeys(leaves)))
    return list({fact.claim: fact for fact in facts if fact.claim.operator in (LE, LT) and not _is_default(fact.claim)}.values())


def _is_default(claim: Term) -> bool:
    return any("§bound" in variable.name for variable in claim.free)


def _ranges(scope: Scope, goal: Term, known: Sequence[Term], depth: int) -> Facts:
    """The assumed bounds on the terms, and their products in pairs: (X − a)(b − X) ≥ 0, say."""
    for group in _kinds(scope, _totals(known)):
        inside, variable, _ = beneath(scope, group[0])
        gaps = [gap(fact.claim) for fact in _bounds_on_terms(scope, inside, group, variable)][:4]
        for body in [*gaps, *(a * b for a, b in combinations(gaps, 2))]:
            yield _lifted(scope, group[0], variable, body, -1)


def _hoeffding(scope: Scope, goal: Term, known: Sequence[Term], depth: int) -> Facts:
    for atom in (atom for atom in known if atom.operator is EXPECTATION):
        inside, variable, _ = beneath(scope, atom)
        body = atom.operands[1](variable)
        facts = [fact.claim for fact in _bounds_on_terms(scope, inside, [atom], variable)] if body.operator is L.exp else []
        for lower, upper in permutations(facts, 2):
            (a, x), (same, b) = lower.operands, upper.operands
            form = as_quotient(body.operands[0]) if x == same and variable in x.free - a.free - b.free else None
            by_degree = form.coefficients(x) if form else None
            if form and by_degree and max(by_degree) == 1:
                rate = simplified(by_degree[1] / form.below)
                rule = moments.hoeffding_lemma(mu=atom.operands[0], f=Lambda(variable, x), a=a, b=b, t=rate)
                if theorem := scope.meet(cite("Hoeffding's lemma", rule)):
                    yield theorem
                    centred = theorem.claim.operands[0]
                    factor = L.exp(simplified(body.operands[0] - centred.operands[1](variable).operands[0]))
                    yield pointwise_equal(scope, atom, like(atom, variable, factor * centred.operands[1](variable)), 0)
