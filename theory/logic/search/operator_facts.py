"""What the search tells arithmetic about sums, products, suprema and expectations."""

from collections.abc import Iterable, Sequence
from itertools import permutations

from theory.logic.axioms import probability
from theory.logic.axioms import sums as sum_axioms
from theory.logic.kernel import rules
from theory.logic.kernel.rules import Theorem, cite
from theory.logic.lemmas import moments, products, sums
from theory.logic.lemmas.linear import expectation_of_constant, linearity
from theory.logic.lemmas.order import sum_nonnegative, sup_upper
from theory.logic.lemmas.probability import expectation_nonnegative
from theory.logic.lemmas.suprema import sup_of_constant
from theory.logic.proof import logic
from theory.logic.proof.lemma import law
from theory.logic.proof.matching import head_of
from theory.logic.search.binders import ALL_COORDINATES, OPERATORS, beneath, ends, pointwise_equal
from theory.logic.search.independence import by_independence, of_a_squared_sum, of_an_assumed_moment
from theory.logic.search.logarithms import LAWS, deep, identity
from theory.logic.search.polynomials import ONE, constant_value, simplified
from theory.logic.search.scalar_facts import Facts, deep_fact
from theory.logic.search.scope import Scope
from theory.logic.terms import language as L
from theory.logic.terms.core import LE, LT, MULTIPLY, Lambda, Term, Var
from theory.logic.terms.language import EXPECTATION, PRODUCT, SUM, SUP, Range

LINEARITY = {SUM: "linearity of sums", EXPECTATION: "linearity of expectation"}
_LONGEST_WRITTEN_OUT = 12
_NESTING = "how many sums and means lie open"
_DEEPEST = 4


def _where(atom: Term) -> dict[str, Term]:
    return {"mu" if atom.operator is EXPECTATION else "A": atom.operands[0]}


def signs(scope: Scope, atom: Term) -> Facts:
    # An assumption such as P² = P brings in a further sum under each one that is opened.
    if atom.operator not in OPERATORS or scope.memo.get(_NESTING, 0) > _DEEPEST:
        return
    domain, function = atom.operands
    inside, variable, _guards = beneath(scope, atom)
    inside.memo[_NESTING] = scope.memo.get(_NESTING, 0) + 1
    body = function(variable)
    if atom.operator is SUP:
        yield from _upper_bounds(scope, atom)
    elif inside.side(body >= 0):
        lemma = {
            SUM: sum_nonnegative,
            EXPECTATION: expectation_nonnegative,
            PRODUCT: products.product_nonnegative,
        }
        yield scope.meet(lemma[atom.operator](**_where(atom), f=function))
        if atom.operator is SUM:
            yield from _of_nonnegative_terms(scope, atom)
    if atom.operator is PRODUCT:
        yield scope.meet(cite(LAWS, products.product_by_logarithms(A=domain, f=function)))
    if atom.operator is EXPECTATION and body.operator is L.exp:
        rule = moments.jensen_for_mean_exp(mu=domain, f=Lambda(variable, body.operands[0]))
        yield scope.meet(cite("Jensen's inequality", rule))
    if atom.operator is EXPECTATION and body.operator is None:
        yield from _assumed_range(scope, atom, variable, inside.context.consequences([body]))
    if atom.operator is SUM and body == ONE and ends(atom):
        yield size_of_range(scope, *ends(atom)) or _size_in_either_order(scope, atom)


def _of_nonnegative_terms(scope: Scope, atom: Term) -> Facts:
    """A sum of terms that are not negative is at least each of them."""
    domain, function = atom.operands
    inside, variable, _guards = beneath(scope, atom)
    has_terms = not ends(atom) and L.NonEmpty(domain) in scope.context.proved
    if has_terms and function(variable) == ONE:
        yield scope.meet(sums.size_at_least_one(A=domain))
    elif has_terms and inside.side(function(variable) > 0):
        yield scope.meet(sums.sum_positive(A=domain, f=function))
    for point in _points(scope, atom, or_first=domain != ALL_COORDINATES):
        rule = sums.term_below_sum(A=domain, f=function, u=point)
        yield scope.meet(cite("a term is at most the sum", rule))


def _assumed_range(scope: Scope, atom: Term, outcome: Var, facts: Iterable[Theorem]) -> Facts:
    """a ≤ X gives a ≤ E[X]."""
    mu, body = atom.operands[0], atom.operands[1](outcome)
    for claim in [
        fact.claim
        for fact in facts
        if fact.claim.operator in (LE, LT) and body in fact.claim.operands
    ]:
        for constant in (side for side in claim.operands if outcome not in side.free):
            f, g = (Lambda(outcome, side) for side in claim.operands)
            ordered = scope.meet(
                cite(
                    "monotonicity of expectation",
                    law(probability.expectation_monotone)(mu=mu, f=f, g=g),
                )
            )
            yield ordered and deep_fact(ordered, expectation_of_constant(mu=mu, c=constant))


def size_of_range(scope: Scope, low: Term, high: Term) -> Theorem | None:
    count = high if low == ONE else simplified(high - low + 1)
    counted = scope.meet(sums.size_of_range(n=count))
    if counted is None or low == ONE:
        return counted
    shift = scope.meet(law(sum_axioms.sum_shift)(a=1, b=count, k=low - 1, t=Lambda(Var("i"), 1)))
    same = shift and _same_range(scope, L.size(Range(low, high)), shift.claim.operands[1])
    return (
        same
        and shift
        and logic.replace_right(logic.replace_right(same, logic.symmetric(shift)), counted)
    )


def _size_in_either_order(scope: Scope, atom: Term) -> Theorem | None:
    """⊢ the size of a range of integers = its length, or 0 if its limits are reversed."""
    low, high = ends(atom)
    if not (scope.side(L.integer(low)) and scope.side(L.integer(high))):
        return None
    empty = sums.empty_sum(A=atom.operands[0], f=atom.operands[1])

    def in_one_case(case: Scope) -> Theorem | None:
        size = size_of_range(case, low, high) or case.meet(empty)
        return size and case.arithmetic(
            atom.eq(L.Max(0, high - low + 1)), [size, *case.context.facts.values()]
        )

    return scope.by_cases(low <= high + 1, in_one_case)


def _same_range(scope: Scope, atom: Term, other: Term) -> Theorem | None:
    """⊢ atom = the same with the other's limits, if those are equal."""
    limits = [
        identity(scope, a, b) or scope.side(a.eq(b))
        for a, b in zip(ends(atom), ends(other), strict=True)
    ]
    if not limits or not all(limits):
        return None
    domain = logic.congruence(Range, list(filter(None, limits)))
    return logic.congruence(head_of(atom), [domain, rules.reflexivity(atom.operands[1])])


def _points(scope: Scope, atom: Term, or_first: bool = True) -> list[Term]:
    """Members of the atom's domain that the proof has met, or else its first."""
    domain = atom.operands[0]
    stated = [
        claim.operands[-1]
        for claim in scope.context.facts
        if claim.operands and head_of(claim) == head_of(domain)
    ]
    candidates = [point for point in (*scope.points, *stated) if point.sort == domain.sort.parts[0]]
    members = [
        point
        for point in dict.fromkeys(candidates)
        if scope.plausible(domain(point)) and scope.side(domain(point))
    ]
    return members or [point for point in ends(atom)[:1] if or_first and scope.side(domain(point))]


def _upper_bounds(scope: Scope, atom: Term) -> Facts:
    for point in _points(scope, atom):
        yield scope.meet(
            cite(
                "a supremum is an upper bound",
                sup_upper(A=atom.operands[0], f=atom.operands[1], u=point),
            )
        )


def definitions(scope: Scope, atom: Term) -> Facts:
    """Equations that bring in simpler atoms."""
    if atom.operator not in OPERATORS:
        return
    domain, function = atom.operands
    _inside, variable, _ = beneath(scope, atom)
    body = function(variable)
    if atom.operator in (SUM, PRODUCT) and (short := written_out(scope, atom)):
        yield short
    elif atom.operator in LINEARITY and (linear := linearity(scope.context, atom)):
        yield cite(LINEARITY[atom.operator], linear)
    elif (
        atom.operator is EXPECTATION
        and body.operator is SUM
        and variable not in body.operands[0].free
    ):
        rule = law(probability.expectation_of_sum)(
            mu=domain, Y=body.operands[0], F=Lambda(variable, body.operands[1])
        )
        yield scope.meet(cite(LINEARITY[EXPECTATION], rule))
    elif atom.operator is EXPECTATION:
        yield from by_independence(scope, atom, variable)
        yield of_a_squared_sum(scope, atom, variable)
        yield from of_an_assumed_moment(scope, atom, variable)
    elif atom.operator is SUP and variable not in body.free:
        yield scope.meet(sup_of_constant(A=domain, c=body))
    elif atom.operator is PRODUCT and body.operator is MULTIPLY:
        f, g = (Lambda(variable, factor) for factor in body.operands)
        yield scope.meet(
            cite("regrouping a product", products.product_of_products(A=domain, f=f, g=g))
        )


def written_out(scope: Scope, atom: Term) -> Theorem | None:
    """A sum or product with a few terms, one by one."""
    if not ends(atom) or (length := constant_value(ends(atom)[1] - ends(atom)[0] + 1)) is None:
        return None
    (low, high), function = ends(atom), atom.operands[1]
    if length <= 0:
        empty = (
            sums.empty_sum(A=atom.operands[0], f=function)
            if atom.operator is SUM
            else products.empty_product(a=low, b=high, t=function)
        )
        return scope.meet(empty)
    last = _last_term(scope, atom) if length <= _LONGEST_WRITTEN_OUT else None
    rest = last and written_out(scope, last.claim.operands[1].operands[0])
    return last and rest and deep(last, [rest])


def _last_term(scope: Scope, atom: Term) -> Theorem | None:
    (low, high), function = ends(atom), atom.operands[1]
    before = simplified(high - 1)
    rule = scope.meet(
        (sums.last_term if atom.operator is SUM else products.last_factor)(
            a=low, k=before, t=function
        )
    )
    same = identity(scope, before + 1, high)
    if rule is None or same is None:
        return None
    place = logic.hole(high.sort)
    shorter = head_of(atom)(Range(low, before), function)
    pattern = Lambda(
        place,
        head_of(atom)(Range(low, place), function).eq(
            head_of(rule.claim.operands[1])(shorter, function(place))
        ),
    )
    return rules.rewrite(same, pattern, rule)


def relations(scope: Scope, atoms_: Sequence[Term]) -> Facts:
    """Ties together two operators that differ in their limits, their order or only their form."""
    operators = [atom for atom in atoms_ if atom.operator in OPERATORS][:10]
    for atom in operators:
        if atom.operator in (SUM, SUP):
            indices = [
                a.operands[0]
                for a in atoms_
                if a.operator is None and a.operands and head_of(a) in atom.free
            ]
            if new := [index for index in dict.fromkeys(indices) if index not in scope.points]:
                yield from signs(scope.knowing(points=new), atom)
    for one, other in permutations(operators, 2):
        key = ("relations", one, other)
        if head_of(one) == head_of(other):
            if key not in scope.memo:
                scope.memo[key] = []
                scope.memo[key] = list(
                    _between(scope, one, other, operators.index(one) < operators.index(other))
                )
            yield from scope.memo[key]


def _between(scope: Scope, one: Term, other: Term, is_first: bool) -> Facts:
    (domain, _function), (other_domain, other_function) = one.operands, other.operands
    if domain == other_domain:
        if (
            is_first
            and scope.plausible(one.eq(other))
            and scope.is_blind_to(one) == scope.is_blind_to(other)
        ):
            yield pointwise_equal(scope, one, other, 0) or _exchanged(scope, one, other)
        return
    if is_first and scope.plausible(one.eq(other)):
        yield _exchanged(scope, one, other)
    if not (ends(one) and ends(other)):
        yield from _on_a_subset(scope, one, other)
        return
    (low, high), (other_low, other_high) = ends(one), ends(other)
    shift, longer = constant_value(other_low - low), constant_value(other_high - high)
    if shift == longer == 0:
        yield _same_range(scope, one, other) if is_first else None
    elif shift == 0 and longer in (1, 2) and one.operator is not SUP:
        last = _last_term(scope, other)
        yield last
        yield (
            last and longer == 2 and _last_term(scope, last.claim.operands[1].operands[0])
        ) or None
        yield _same_range(scope, head_of(one)(Range(low, simplified(high)), other_function), one)
    elif (
        one.operator is SUM
        and constant_value((other_high - high) - (other_low - low)) == 0
        and is_first
    ):
        moved = scope.meet(
            cite(
                "shifting an index",
                law(sum_axioms.sum_shift)(a=low, b=high, k=other_low - low, t=other_function),
            )
        )
        yield moved
        yield moved and _same_range(scope, moved.claim.operands[1], other)
        yield moved and pointwise_equal(scope, one, moved.claim.operands[0], 0)
    elif one.operator is SUM and (shift == 0 or longer == 0):
        middle = high if shift == 0 else simplified(low - 1)
        split = scope.meet(
            cite(
                "splitting a sum",
                sums.sum_split(a=other_low, m=middle, b=other_high, t=other_function),
            )
        )
        yield split
        yield split and _same_range(scope, split.claim.operands[1].operands[shift != 0], one)
    yield from _on_a_subset(scope, one, other)


def _on_a_subset(scope: Scope, one: Term, other: Term) -> Facts:
    if (
        one.operator is SUM
        and one.operands[1] == other.operands[1]
        and scope.plausible(one <= other)
    ):
        rule = sums.fewer_terms(A=one.operands[0], B=other.operands[0], f=one.operands[1])
        yield scope.meet(cite("leaving out non-negative terms", rule))


def _exchanged(scope: Scope, one: Term, other: Term) -> Theorem | None:
    _, variable, _ = beneath(scope, one)
    body = one.operands[1](variable)
    if one.operator is not SUM or body.operator is not SUM or body.operands[0] != other.operands[0]:
        return None
    rule = sums.exchange(
        A=one.operands[0], Y=body.operands[0], F=Lambda(variable, body.operands[1])
    )
    swapped = scope.meet(cite("exchanging sums", rule))
    same = swapped and pointwise_equal(scope, swapped.claim.operands[1], other, 0)
    return swapped and same and logic.replace_right(swapped, same)
