"""The classical inequalities between sums or expectations, and where in a goal they might apply."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations, permutations

from theory.errors import ProofError
from theory.logic.axioms import probability
from theory.logic.kernel.derivatives import derivative
from theory.logic.kernel.rules import Theorem, cite
from theory.logic.lemmas import inequalities, moments
from theory.logic.lemmas.holder import holder
from theory.logic.proof import logic
from theory.logic.proof.formulas import atoms
from theory.logic.proof.lemma import Lemma, law
from theory.logic.search.binders import OPERATORS, beneath, like, pointwise_equal
from theory.logic.search.lifting import by_domain, compared, lifted, same_kind, totals_in
from theory.logic.search.logarithms import expanded_ln
from theory.logic.search.normal import normal
from theory.logic.search.polynomials import (
    ONE,
    ZERO,
    as_quotient,
    gap,
    quotient,
    simplified,
    squared,
    with_arguments_simplified,
)
from theory.logic.search.rearranging import arithmetic_parts
from theory.logic.search.saturation import Premises, by_linearity, described
from theory.logic.search.scalar_facts import Facts
from theory.logic.search.scope import Scope
from theory.logic.terms import language as L
from theory.logic.terms.core import (
    EQ,
    LE,
    LT,
    POWER,
    Const,
    Lambda,
    Term,
    Var,
    substitute,
    subterms,
)
from theory.logic.terms.language import EXPECTATION, SUM, SUP

_MOST_COMPARED = 7
_JENSEN: dict[Const | None, Lemma] = {
    L.exp: inequalities.jensen_for_exp,
    L.sqrt: inequalities.jensen_for_sqrt,
}


def by_comparisons(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    """Gather what holds term by term among the operators in sight, then classical inequalities."""
    if not by_domain(
        scope, [part for part in arithmetic_parts(goal) if part.operator in OPERATORS]
    ):
        return None
    premises = described(scope, goal)
    facts: list[Theorem] = []
    restating = (_summed_hypotheses, _expanded_logarithms)
    for source in (
        _holder,
        _hoeffding,
        *restating,
        _termwise,
        _several_suprema,
        _cauchy_schwarz,
        _jensen,
        _ranges,
    ):
        found = list(filter(None, source(scope, goal, list(premises.atoms), depth)))
        if not found:
            continue
        facts += found
        # Each kind of fact alone first: z3 is easily drowned.
        for chosen in (found, facts)[: 1 + (len(facts) > len(found))]:
            if theorem := by_linearity(scope, goal, *chosen):
                return theorem
        if source in restating:
            premises = described(scope, goal, *facts)
    return None


def by_jensen(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    """For a goal that has both exp of a sum and a weighted sum of exponentials, or so with √."""
    outside = {part.operator for part in arithmetic_parts(goal) if totals_in(part.operands)}
    for atom in (atom for atom in totals_in([goal]) if atom.operator is SUM):
        _, index, _ = beneath(scope, atom)
        body = atom.operands[1](index)
        for curve in atoms(body):
            if curve.operator in outside & _JENSEN.keys() and index in curve.free:
                weight = Lambda(index, simplified(body / curve))
                argument = Lambda(index, curve.operands[0])
                rule = _JENSEN[curve.operator](A=atom.operands[0], w=weight, f=argument)
                if fact := scope.meet(cite("Jensen's inequality", rule), 0):
                    return _in_normal_form(scope, goal, fact)
    return None


def _in_normal_form(scope: Scope, goal: Term, fact: Theorem) -> Theorem | None:
    """The goal, if it is the fact up to arithmetic and the laws of sums."""
    sides = [normal(scope, side) for side in (*goal.operands, *fact.claim.operands)]
    return Premises(scope, goal).add([fact, *sides]).close()


def _summed_hypotheses(scope: Scope, goal: Term, known: Sequence[Term], depth: int) -> Facts:
    """What is assumed of each E[Xᵢ] or P(Aᵢ), added up over i."""
    for rule in list(scope.context.rules):
        claim = rule.conclusion
        if (
            len(rule.variables) == 1
            and len(rule.premises) == 1
            and claim.operator in (LE, EQ)
            and totals_in([claim])
        ):
            (index,), guard = rule.variables, rule.premises[0]
            if guard.operator is L.Range and guard.operands[2] == index:
                small, large = (
                    L.Sum(index, L.Range(*guard.operands[:2]), side) for side in claim.operands
                )
                yield compared(
                    scope, small, large, 0, "the union bound" if "indicator" in repr(claim) else ""
                )
                yield from _mean_of_sum(scope, small)
    for atom in known:
        yield from _mean_of_sum(scope, atom)


def _expanded_logarithms(scope: Scope, goal: Term, known: Sequence[Term], depth: int) -> Facts:
    """Σ ln(xᵢ^pᵢ) as Σ pᵢ ln xᵢ, where Jensen's inequality can see its weights."""
    for atom in totals_in(known):
        inside, variable, _ = beneath(scope, atom)
        body = atom.operands[1](variable)
        if (
            body.operator is L.ln
            and body.operands[0].operator is POWER
            and inside.side(body.operands[0] > 0)
        ):
            expanded = expanded_ln(inside, body.operands[0]).claim.operands[1]
            yield (
                pointwise_equal(scope, atom, like(atom, variable, expanded), 0)
                if expanded != body
                else None
            )


def _mean_of_sum(scope: Scope, atom: Term) -> Facts:
    if atom.operator is SUM:
        _, index, _ = beneath(scope, atom)
        mean = atom.operands[1](index)
        if mean.operator is EXPECTATION:
            outcome = Var("§m", mean.operands[1].sort.parts[0])
            terms = L.lambdas([outcome, index], mean.operands[1](outcome))
            name = (
                "the union bound"
                if mean.operands[1](outcome).operator is L.indicator
                else "linearity of expectation"
            )
            yield scope.meet(
                cite(
                    name,
                    law(probability.expectation_of_sum)(
                        mu=mean.operands[0], Y=atom.operands[0], F=terms
                    ),
                )
            )


def _termwise(scope: Scope, goal: Term, known: Sequence[Term], depth: int) -> Facts:
    operators = list(
        dict.fromkeys(
            p for atom in known for p in arithmetic_parts(atom) if p.operator in OPERATORS
        )
    )
    for group in by_domain(scope, operators):
        inside, variable, _ = beneath(scope, group[0])
        bodies = {atom: atom.operands[1](variable) for atom in group[:_MOST_COMPARED]}
        for small, large in permutations(bodies, 2):
            if inside.likely(bodies[small] <= bodies[large]):
                yield compared(scope, small, large, depth - 1)
            if (
                small.operator in (SUM, EXPECTATION)
                and not inside.plausible(bodies[small] >= 0)
                and inside.likely(-bodies[small] <= bodies[large])
            ):
                yield compared(
                    scope,
                    like(small, variable, -bodies[small]),
                    large,
                    depth - 1,
                    "the triangle inequality",
                )
        for atom, body in bodies.items():
            for bound in (ONE, ZERO) if atom.operator is not SUP else ():
                if variable in body.free and inside.likely(body <= bound):
                    yield compared(scope, atom, like(atom, variable, bound), -1)


def _several_suprema(scope: Scope, goal: Term, known: Sequence[Term], depth: int) -> Facts:
    """One below the sum or the larger of two others, which is what splits an event about it."""
    for group in by_domain(scope, [atom for atom in atoms(goal) if atom.operator is SUP]):
        inside, variable, _ = beneath(scope, group[0])
        for small, (one, other) in (
            (s, p) for s in group[:4] for p in combinations(group[:4], 2) if s not in p
        ):
            low, a, b = (atom.operands[1](variable) for atom in (small, one, other))
            for join in (Term.__add__, L.Max):
                if (
                    inside.likely(low <= join(a, b))
                    and (claim := small <= join(one, other)) != goal
                ):
                    yield scope.prove(claim, 0)


def by_one_mean(scope: Scope, goal: Term, depth: int) -> Theorem | None:
    """Bring a sum of means under one expectation, to compare it with the mean of a maximum."""
    totals = totals_in([goal])
    if any(
        atom.operator is EXPECTATION and any(part.operator is SUP for part in subterms(atom))
        for atom in totals
    ):
        for same in (same for atom in totals for same in _mean_of_sum(scope, atom) if same):
            return scope.rewriting(goal, logic.symmetric(same), depth)
    return None


def _cauchy_schwarz(scope: Scope, goal: Term, known: Sequence[Term], depth: int) -> Facts:
    for group in by_domain(scope, totals_in([*known, *_assumed_totals(scope)])):
        inside, variable, _ = beneath(scope, group[0])
        bodies = list(
            dict.fromkeys([*(atom.operands[1](variable) for atom in group[:_MOST_COMPARED]), ONE])
        )
        positive = [body for body in bodies if inside.likely(body >= 0)]
        found = 0
        for f, g in combinations(positive, 2):
            # The geometric mean of two terms can be a constant multiple of a third.
            for h in (body for body in bodies if body not in (f, g)):
                scale = simplified(squared(h) / (f * g))
                candidates = [g * scale] if variable not in scale.free else [g]
                for scaled in candidates:
                    if found < 4 and inside.likely(h**2 <= f * scaled * (1 + _SLACK)):
                        lemma = (
                            moments.cauchy_schwarz_for_sums
                            if group[0].operator is SUM
                            else moments.cauchy_schwarz_for_means
                        )
                        where = {"A" if group[0].operator is SUM else "mu": group[0].operands[0]}
                        parts = {
                            name: Lambda(variable, body)
                            for name, body in zip("fgh", (f, scaled, h), strict=True)
                        }
                        theorem = scope.meet(cite("Cauchy-Schwarz", lemma(**where, **parts)), 0)
                        found += theorem is not None
                        yield theorem


_SLACK = Fraction(1, 10**12)  # Balls cannot confirm an equality, which is the usual case.


def _holder(scope: Scope, goal: Term, known: Sequence[Term], depth: int) -> Facts:
    """For a product of two powers of sums whose exponents add up to 1."""
    powers = [
        part
        for part in dict.fromkeys(arithmetic_parts(goal))
        if part.operator is POWER and part.operands[0].operator is SUM
    ]
    for one, other in combinations(powers, 2):
        (first, s), (second, t) = one.operands, other.operands
        for small in (
            totals_in([goal]) if same_kind(first, second) and scope.plausible((s + t).eq(1)) else ()
        ):
            if same_kind(first, small) and small not in (first, second):
                parts = {"f": first.operands[1], "g": second.operands[1], "h": small.operands[1]}
                yield scope.meet(
                    cite("Hölder's inequality", holder(A=first.operands[0], s=s, t=t, **parts)),
                    depth,
                )


def _assumed_totals(scope: Scope) -> dict[Term, Term]:
    """The sums and expectations whose values are given, such as weights that add up to 1."""
    equations = [fact for fact in scope.context.facts if fact.operator is EQ]
    return {
        a: b
        for claim in equations
        for a, b in permutations(claim.operands)
        if a.operator in (SUM, EXPECTATION)
    }


def _jensen(scope: Scope, goal: Term, known: Sequence[Term], depth: int) -> Facts:
    """Each term lies on one side of its tangent at the weighted mean of its argument."""
    values = _assumed_totals(scope)
    for group in by_domain(scope, totals_in([*known, *values])):
        inside, variable, _ = beneath(scope, group[0])
        bodies = list(dict.fromkeys(atom.operands[1](variable) for atom in group[:_MOST_COMPARED]))
        weights = [body for body in dict.fromkeys([*bodies, ONE]) if inside.likely(body >= 0)]
        found = 0
        for body, weight, linear in (
            (b, w, a) for b in bodies for w in weights for a in bodies if len({a, b, w}) == 3
        ):
            argument, curved = simplified(linear / weight), simplified(body / weight)
            curve = logic.with_hole(curved, argument)
            if found >= 3 or variable in curve.free or variable not in argument.free:
                continue
            mass = (
                ONE
                if group[0].operator is EXPECTATION and weight == ONE
                else like(group[0], variable, weight)
            )
            mean = quotient(like(group[0], variable, linear), values.get(mass, mass))
            point = Var(f"m§s{scope.context.level}")
            try:
                tangent = curve(point) + derivative(curve(point), point).value * (argument - point)
            except ProofError:
                continue
            for side in (
                weight * (curve(argument) - tangent),
                weight * (tangent - curve(argument)),
            ):
                at_mean = with_arguments_simplified(substitute(side, {point: mean}))
                if inside.plausible(at_mean >= 0) and inside.possible(at_mean > 0):
                    theorem = lifted(
                        scope, group[0], variable, at_mean, depth, "Jensen's inequality"
                    )
                    found += theorem is not None
                    yield theorem


def _bounds_on_terms(inside: Scope, group: Sequence[Term], variable: Var) -> list[Term]:
    """What is assumed of each term's ingredients, with |x| ≤ c as two bounds."""
    parts = (part for atom in group for part in arithmetic_parts(atom.operands[1](variable)))
    leaves = dict.fromkeys(atom for part in parts for atom in atoms(part) if variable in atom.free)
    bounds = []
    for claim in dict.fromkeys(fact.claim for fact in inside.context.consequences(list(leaves))):
        if claim.operator in (LE, LT) and not _is_default(claim):
            small, large = claim.operands
            bounds += (
                [-large <= small.operands[0], small.operands[0] <= large]
                if small.operator is L.Abs
                else [claim]
            )
    return bounds


def _is_default(claim: Term) -> bool:
    return any("§bound" in variable.name for variable in claim.free)


def _ranges(scope: Scope, goal: Term, known: Sequence[Term], depth: int) -> Facts:
    """The assumed bounds on the terms, and their products in pairs: (X − a)(b − X) ≥ 0, say."""
    for group in by_domain(scope, totals_in(known)):
        inside, variable, _ = beneath(scope, group[0])
        gaps = [gap(claim) for claim in _bounds_on_terms(inside, group, variable)][:4]
        for body in [*gaps, *(a * b for a, b in combinations(gaps, 2))]:
            yield lifted(scope, group[0], variable, body, -1)


def _hoeffding(scope: Scope, goal: Term, known: Sequence[Term], depth: int) -> Facts:
    for atom in (atom for atom in totals_in(known) if atom.operator is EXPECTATION):
        inside, variable, _ = beneath(scope, atom)
        body = atom.operands[1](variable)
        facts = _bounds_on_terms(inside, [atom], variable) if body.operator is L.exp else []
        for lower, upper in permutations(facts, 2):
            (a, x), (same, b) = lower.operands, upper.operands
            form = (
                as_quotient(body.operands[0])
                if x == same and variable in x.free - a.free - b.free
                else None
            )
            by_degree = form.coefficients(x) if form else None
            if form and by_degree and max(by_degree) == 1:
                rate = simplified(by_degree[1] / form.below)
                rule = moments.hoeffding_lemma(
                    mu=atom.operands[0], f=Lambda(variable, x), a=a, b=b, t=rate
                )
                if theorem := scope.meet(cite("Hoeffding's lemma", rule)):
                    yield theorem
                    centred = theorem.claim.operands[0]
                    factor = L.exp(
                        simplified(body.operands[0] - centred.operands[1](variable).operands[0])
                    )
                    yield pointwise_equal(
                        scope, atom, like(atom, variable, factor * centred.operands[1](variable)), 0
                    )
