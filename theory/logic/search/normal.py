"""A normal form for terms with sums, products, suprema and expectations.

Constants move out of every operator, sums move out of expectations, and sums over coordinates go
innermost. Two terms that are equal by these laws alone have normal forms that are the same rational
function.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, reduce
from itertools import permutations

from theory.logic.axioms import probability
from theory.logic.kernel import rules
from theory.logic.kernel.rules import Theorem, cite
from theory.logic.lemmas import increasing, products, sums
from theory.logic.lemmas.linear import by_parts
from theory.logic.lemmas.numbers import exp_of_sum
from theory.logic.lemmas.order import sum_of_multiples
from theory.logic.lemmas.suprema import sup_of_constant
from theory.logic.proof import logic
from theory.logic.proof.formulas import atoms, factors
from theory.logic.proof.lemma import law
from theory.logic.proof.matching import head_of
from theory.logic.proof.monomials import expanded
from theory.logic.search import conditioning, independence
from theory.logic.search.binders import ALL_COORDINATES, OPERATORS, beneath, congruent, ends, like
from theory.logic.search.calculus import attained
from theory.logic.search.logarithms import LAWS, deep, identity
from theory.logic.search.operator_facts import LINEARITY, size_of_range
from theory.logic.search.polynomials import (
    ONE,
    ZERO,
    Monomial,
    as_quotient,
    power,
    product,
    quotient,
    total,
)
from theory.logic.search.rearranging import through, weak_sign
from theory.logic.search.scope import Scope
from theory.logic.terms import language as L
from theory.logic.terms.core import (
    AND,
    EQ,
    MULTIPLY,
    NEGATE,
    NOT,
    Lambda,
    Number,
    Term,
    Var,
    substitute,
)
from theory.logic.terms.language import EXPECTATION, PRODUCT, SUM, SUP

_THROUGH_SUP = "a supremum passes through increasing functions"


def value(equation: Theorem) -> Term:
    return equation.claim.operands[1]


def then(equation: Theorem, *others: Theorem | None) -> Theorem:
    """From a = b, b = c and so on conclude that a is the last. A missing step is passed over."""
    return reduce(logic.replace_right, filter(None, others), equation)


def normal(scope: Scope, term: Term) -> Theorem:
    """⊢ term = its normal form."""
    if (key := ("normal", term)) not in scope.memo:
        scope.memo[key] = rules.reflexivity(term)  # Equations that go round in a circle end here.
        scope.memo[key] = _normal(scope, term) or scope.memo[key]
    return scope.memo[key]  # type: ignore[no-any-return]


def equal(scope: Scope, left: Term, right: Term) -> Theorem | None:
    """⊢ left = right, if their normal forms agree."""
    if plain := identity(scope, left, right):
        return plain
    one, other = normal(scope, left), normal(scope, right)
    same = identity(scope, value(one), value(other))
    return same and logic.replace_right(logic.replace_right(one, same), logic.symmetric(other))


def _then(equation: Theorem, step: Callable[[Term], Theorem | None]) -> Theorem:
    return then(equation, step(value(equation)))


def _again(scope: Scope, equation: Theorem | None) -> Theorem | None:
    return equation and _then(equation, lambda term: normal(scope, term))


def _normal(scope: Scope, term: Term) -> Theorem | None:
    operator, operands = term.operator, term.operands
    if operator in OPERATORS and len(operands) == 2:
        scope.budget.spend(1)
        return (_supremum if operator is SUP else _product if operator is PRODUCT else _total)(
            scope, term
        )
    if operands and operator is None:
        return _again(scope, scope.meaning(term))
    if not operands or any(operand.sort.is_function for operand in operands):
        return None
    same = logic.congruence(head_of(term), [normal(scope, operand) for operand in operands])
    if operator is L.Abs:
        return _then(same, lambda size: _size(scope, size.operands[0]))
    if operator in (L.exp, L.ln, L.sqrt):
        argument = value(same).operands[0]
        tidier = identity(scope, argument, tidy(argument))
        return logic.replace_right(same, logic.congruence(operator, [tidier])) if tidier else same
    return same


@lru_cache(maxsize=20_000)
def order(term: Term) -> tuple[int, str]:
    """A key for sorting that the names of indices affect only where all else is the same."""
    return hash(
        substitute(term, {v: Var("_", v.sort) for v in term.free if not v.sort.is_function})
    ), repr(term)


def _sorted(polynomial: Term) -> list[Monomial]:
    form = as_quotient(polynomial)
    found = [
        Monomial(m.coefficient, tuple(sorted(m.powers, key=lambda pair: order(pair[0]))))
        for m in (form.monomials if form else ())
    ]
    return sorted(found, key=lambda m: [(order(base), count) for base, count in m.powers])


@lru_cache(maxsize=20_000)
def tidy(term: Term) -> Term:
    """One way to write each rational function."""
    form = as_quotient(term)
    if form is None:
        return term
    above, below = _sorted(form.above), _sorted(form.below)
    unit = below[0].coefficient
    return quotient(
        *(total([Monomial(c / unit, powers).term for c, powers in part]) for part in (above, below))
    )


def _factored(term: Term) -> tuple[Number, list[tuple[Term, int]]] | None:
    """A rational number and factors with exponents, each written one way whatever its sign."""
    form = as_quotient(term)
    if form is None or form.is_zero:
        return None
    constant, found = form.factors()
    leads = [_sorted(factor)[0].coefficient for factor, _ in found]
    for lead, (_, count) in zip(leads, found, strict=True):
        constant *= lead**count
    return Number(constant), [
        (tidy(factor / lead), count) for lead, (factor, count) in zip(leads, found, strict=True)
    ]


def _multiplied(constant: Term, powers: Sequence[tuple[Term, int]]) -> Term:
    above, below = (
        [power(base, sign * count) for base, count in powers if sign * count > 0]
        for sign in (1, -1)
    )
    return quotient(product([constant, *above]), product(below))


def _size(scope: Scope, term: Term) -> Theorem | None:
    """⊢ |term| = the product of the sizes of its factors."""
    found = _factored(term)
    same = found and identity(scope, term, _multiplied(*found))
    if found is None or same is None or len(found[1]) > 4:
        return None
    constant, powers = found
    signs = {
        base: weak_sign(scope, base, -1) if _may_have_a_sign(scope, base) else None
        for base, _ in powers
    }
    sizes = {
        b: L.Abs(b) if s is None else b if s.claim == (b >= 0) else -b for b, s in signs.items()
    }
    size = _multiplied(
        Number(abs(constant.value)), [(sizes[base], count) for base, count in powers]
    )
    if size == L.Abs(term):
        return None
    nonzero = [scope.side(base.ne(0)) for base, count in powers if count < 0]
    split = through(
        scope, L.Abs(value(same)).eq(size), list(signs), *filter(None, signs.values()), *nonzero
    )
    return split and logic.replace_right(logic.congruence(L.Abs, [same]), split)


def _may_have_a_sign(scope: Scope, term: Term) -> bool:
    return bool(scope.samples) or all(isinstance(atom, Var) for atom in atoms(term))


def _apart(term: Term, variable: Var) -> tuple[Term, Term]:
    """The summands that lack the variable, and those that have it."""
    form = as_quotient(term)
    if form is None or variable in form.below.free:
        return ZERO, term
    fixed, moving = (
        [m.term for m in form.monomials if (variable in m.term.free) == has]
        for has in (False, True)
    )
    return tidy(total(fixed) / form.below), tidy(total(moving) / form.below)


def _body(inside: Scope, atom: Term, variable: Var) -> Theorem:
    """⊢ the atom's body = its normal form, with exp(c + u) as exp(c) exp(u) for a constant c."""
    same = normal(inside, atom.operands[1](variable))
    for part in atoms(value(same)):
        fixed, moving = (
            _apart(part.operands[0], variable) if part.operator is L.exp else (ZERO, ZERO)
        )
        if ZERO not in (fixed, moving) and (
            added := identity(inside, part.operands[0], fixed + moving)
        ):
            split = logic.replace_right(
                logic.congruence(L.exp, [added]), exp_of_sum(a=fixed, b=moving)
            )
            same = deep(same, [cite(LAWS, split)])
    return same


def _all_but_one(scope: Scope, atom: Term) -> Theorem | None:
    """A sum over j ≠ i as the whole sum less one term."""
    domain, function = atom.operands
    guard = domain(member := scope.fresh(function))
    if guard.operator is not AND or guard.operands[1].operator is not NOT:
        return None
    whole, excluded = guard.operands[0], guard.operands[1].operands[0]
    for one, other in permutations(excluded.operands) if excluded.operator is EQ else ():
        if one == member and member not in other.free:
            rule = sums.all_but_one(A=Lambda(member, whole), B=domain, f=function, u=other)
            same = scope.arithmetic(rule.claim.operands[0].operands[0](member), [])
            return same and scope.meet(
                cite("splitting a sum", rule), -1, rules.generalize(member, same)
            )
    return None


def _total(scope: Scope, atom: Term) -> Theorem | None:
    if atom.operator is SUM and (completed := _all_but_one(scope, atom)):
        return _again(scope, completed)
    inside, variable, _ = beneath(scope, atom)
    body = _body(inside, atom, variable)
    parts = expanded(value(body), variable, order)
    if len(parts) == 1 and parts[0][0] == ONE and (atom.operator is SUM or parts[0][1] != ONE):
        sorted_ = _then(body, lambda term: identity(inside, term, parts[0][1]))
        same = congruent(scope, atom, variable, sorted_)
    else:
        scope.budget.spend(len(parts))
        same = by_parts(scope.context, atom, variable, body, parts)
        same = same and cite(LINEARITY[atom.operator], same)  # type: ignore[index]
    singles = dict.fromkeys(like(atom, variable, monomial) for _, monomial in parts) if same else ()
    return same and deep(same, list(filter(None, (_single(scope, single) for single in singles))))


def _rank(atom: Term) -> tuple[int, tuple[int, str]]:
    domain = atom.operands[0]
    return 2 if atom.operator is EXPECTATION else int(domain == ALL_COORDINATES), order(domain)


def _single(scope: Scope, atom: Term) -> Theorem | None:
    """A sum or expectation of a product with no constant factor."""
    inside, variable, _ = beneath(scope, atom)
    domain, body = atom.operands[0], atom.operands[1](variable)
    if body == ONE:
        return size_of_range(scope, *ends(atom)) if atom.operator is SUM and ends(atom) else None
    if atom.operator is EXPECTATION and (
        square := independence.of_a_squared_sum(scope, atom, variable)
    ):
        return _again(scope, square)
    for at, inner in enumerate(parts := factors(body)):
        if (
            inner.operator is SUM
            and variable not in inner.operands[0].free
            and _rank(inner) < _rank(atom)
        ):
            _, index, _ = beneath(inside, inner)
            rest = product(parts[:at] + parts[at + 1 :])
            multiple = inside.meet(
                sum_of_multiples(A=inner.operands[0], f=inner.operands[1], c=rest)
            )
            moved = identity(inside, body, rest * inner)
            if multiple is None or moved is None:
                return None
            nested = congruent(
                scope, atom, variable, logic.replace_right(moved, logic.symmetric(multiple))
            )
            values = {
                "Y": inner.operands[0],
                "F": L.lambdas([variable, index], rest * inner.operands[1](index)),
            }
            swapped = scope.meet(
                cite("exchanging sums", sums.exchange(A=domain, **values))
                if atom.operator is SUM
                else cite(
                    LINEARITY[EXPECTATION], law(probability.expectation_of_sum)(mu=domain, **values)
                )
            )
            return _again(scope, nested and swapped and logic.replace_right(nested, swapped))
    if atom.operator is EXPECTATION:
        found = (
            conditioning.tower(scope, atom)
            or factorised(scope, atom)
            or independence.as_the_first(scope, atom)
            or independence.as_its_family(scope, atom)
            or independence.of_one_coordinate(scope, atom)
        )
        return _again(scope, found)
    return None


def factorised(scope: Scope, atom: Term) -> Theorem | None:
    """⊢ E Π gᵢ(Xᵢ) = Π E gᵢ(Xᵢ) for independent Xᵢ. The product may be exp of a sum."""
    if not independence.is_assumed(scope):
        return None
    inside, outcome, _ = beneath(scope, atom)
    body = atom.operands[1](outcome)
    totals = (
        [part for part in atoms(body.operands[0]) if part.operator is SUM]
        if body.operator is L.exp
        else []
    )
    if not totals:
        return independence.of_a_product(scope, atom)
    _, index, _ = beneath(inside, totals[0])
    term = body.operands[0]
    for part in (part for part in totals if part.operands[0] == totals[0].operands[0]):
        term = logic.with_hole(term, part)(part.operands[1](index))
    exponent = equal(inside, body.operands[0], like(totals[0], index, term))
    split = exponent and inside.meet(
        products.exp_of_finite_sum(A=totals[0].operands[0], f=Lambda(index, term))
    )
    if exponent is None or split is None:
        return None
    same = congruent(
        scope, atom, outcome, logic.replace_right(logic.congruence(L.exp, [exponent]), split)
    )
    joint = same and independence.of_a_product(scope, value(same))
    return same and joint and logic.replace_right(same, joint)


def _product(scope: Scope, atom: Term) -> Theorem | None:
    inside, variable, _ = beneath(scope, atom)
    domain, body = (
        atom.operands[0],
        _then(_body(inside, atom, variable), lambda t: identity(inside, t, tidy(t))),
    )
    same, factor = congruent(scope, atom, variable, body), value(body)
    if factor.operator is MULTIPLY:
        f, g = (Lambda(variable, part) for part in factor.operands)
        step = scope.meet(
            cite("regrouping a product", products.product_of_products(A=domain, f=f, g=g))
        )
    elif factor.operator is L.exp:
        step = scope.meet(
            cite(LAWS, products.exp_of_finite_sum(A=domain, f=Lambda(variable, factor.operands[0])))
        )
        step = step and logic.symmetric(step)
    elif variable not in factor.free and ends(atom)[:1] == (ONE,):
        step = scope.meet(products.product_of_constant(n=ends(atom)[1], c=factor))
    else:
        step = None
    return same and _then(same, lambda _: _again(scope, step))


def _supremum(scope: Scope, atom: Term) -> Theorem | None:
    inside, variable, guards = beneath(scope, atom)
    domain, body = atom.operands[0], _body(inside, atom, variable)
    if value(body).operator is not NEGATE and (best := attained(scope, atom)):
        return best
    fixed, moving = _apart(value(body), variable)
    found = _factored(moving)
    if found is None:
        same = congruent(
            scope, atom, variable, _then(body, lambda term: identity(inside, term, fixed))
        )
        return same and _then(
            same,
            lambda constant: scope.meet(
                sup_of_constant(A=domain, c=constant.operands[1](variable))
            ),
        )
    scale = _positive_part(scope, *found, variable)
    rest = tidy(moving / scale)
    affine = _then(body, lambda term: identity(inside, term, scale * rest + fixed))
    same = None
    if (scale, fixed) != (ONE, ZERO) and value(affine) == scale * rest + fixed:
        rule = increasing.sup_of_affine(
            A=domain, g=atom.operands[1], f=Lambda(variable, rest), k=scale, c=fixed
        )
        if both := scope.meet(
            cite(_THROUGH_SUP, rule), -1, logic.close([variable, *guards], affine)
        ):
            same, finite = logic.conjuncts(both)
            scope.context.proved[finite.claim] = finite
    if same is None:
        body = _then(body, lambda term: identity(inside, term, tidy(term)))
        same, rest = congruent(scope, atom, variable, body), value(body)
    return same and deep(same, list(filter(None, _past_a_curve(scope, like(atom, variable, rest)))))


def _positive_part(
    scope: Scope, constant: Number, powers: Sequence[tuple[Term, int]], variable: Var
) -> Term:
    """The product of the constant factors that are not 0, with the sign that makes it positive."""
    chosen = []
    for base, count in powers:
        signed = [power(base, 2)] if count % 2 == 0 else [base, -base]
        for factor in signed if variable not in base.free else ():
            if scope.plausible(factor > 0) and scope.side(factor > 0):
                chosen.append((factor, count // 2 if count % 2 == 0 else count))
    return _multiplied(Number(abs(constant.value)), chosen)


def _past_a_curve(scope: Scope, atom: Term) -> Iterator[Theorem | None]:
    """sup exp(u) as exp(sup u), and so on."""
    inside, variable, _ = beneath(scope, atom)
    body = atom.operands[1](variable)
    curve = (
        body.operands[1] if body.operator is MULTIPLY and body.operands[0] == Number(-1) else body
    )
    lemmas = {
        L.exp: increasing.sup_of_exp,
        L.ln: increasing.sup_of_ln,
        L.sqrt: increasing.sup_of_sqrt,
    }
    if curve.operator not in (lemmas if curve == body else (L.exp,)):
        return
    argument, written = curve.operands[0], rules.reflexivity(body)
    if curve != body:
        argument = tidy(-argument)
        inner, outer = (
            identity(inside, curve.operands[0], -argument),
            identity(inside, body, -curve),
        )
        if inner is None or outer is None:
            return
        written = logic.replace_right(
            outer, logic.congruence(NEGATE, [logic.congruence(L.exp, [inner])])
        )
    function = Lambda(variable, argument)
    if scope.side(L.BoundedAbove(atom.operands[0], function)) or attained(
        scope, like(atom, variable, argument)
    ):
        lemma = lemmas[curve.operator] if curve == body else increasing.inf_of_exp  # type: ignore[index]
        same = congruent(scope, atom, variable, written)
        passed = scope.meet(cite(_THROUGH_SUP, lemma(A=atom.operands[0], f=function)))
        yield _again(scope, same and passed and logic.replace_right(same, passed))
