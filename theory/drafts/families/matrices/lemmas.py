"""The inequalities and the laws of inverses that follow from the definitions."""

from theory.drafts.families.convex.slopes import at, so, use
from theory.drafts.families.matrices.algebra import Algebra
from theory.drafts.families.matrices.networks import Network
from theory.drafts.families.matrices.notions import (
    NONZERO,
    A,
    B,
    Definite,
    Semidefinite,
    applied,
    dot,
    largest_eigenvalue,
    largest_ratio,
    least_eigenvalue,
    m,
    n,
    operator_norm,
    q,
    square,
    squared_entries,
    symmetric,
    u,
    v,
)
from theory.errors import ProofError
from theory.logic.axioms import matrices as axioms
from theory.logic.kernel.rules import Theorem
from theory.logic.lemmas.moments import cauchy_schwarz_for_sums
from theory.logic.lemmas.order import sum_nonnegative, sum_of_multiples, sup_least, sup_upper
from theory.logic.lemmas.quotients import EVERYTHING
from theory.logic.lemmas.sums import size_of_range
from theory.logic.proof import logic
from theory.logic.proof.calc import Proof, by_arithmetic, lemma
from theory.logic.proof.context import Context
from theory.logic.proof.lemma import law
from theory.logic.proof.rule import rules_of
from theory.logic.terms.core import Lambda, Term, Var
from theory.logic.terms.language import (
    Abs,
    BoundedAbove,
    ForAll,
    NonEmpty,
    Range,
    Sum,
    natural,
    sqrt,
)
from theory.logic.terms.matrices import determinant, form, inverse

i, j, c, s, t = (Var(name) for name in "ijcst")
_k = Var("k§weight")
_x, _y, _z = Var("x"), Var("y"), Var("z")
_all = Range(1, n)


def _expanding(proof: Proof, left: Term, right: Term) -> Theorem:
    same = Algebra(proof.context).equal(left, right)
    if same is None:
        raise ProofError(f"{left} is not {right} multiplied out")
    return proof.know(same)


def _signed(proof: Proof, total: Term) -> Theorem:
    return proof.note(total >= 0, by=sum_nonnegative)


@lemma(EVERYTHING, dot(n, u, v) ** 2 <= square(n, u) * square(n, v))
def cauchy_schwarz(proof: Proof) -> None:
    terms = {"f": u(i) ** 2, "g": v(i) ** 2, "h": u(i) * v(i)}
    rule = cauchy_schwarz_for_sums(A=_all, **{name: Lambda(i, t) for name, t in terms.items()})
    proof.meet(rule, "squares are non-negative")


_paired = Sum(i, Range(1, m), dot(n, A(i), B(i)))


@lemma(EVERYTHING, _paired**2 <= squared_entries(m, n, A) * squared_entries(m, n, B))
def cauchy_schwarz_for_entries(proof: Proof) -> None:
    for matrix in (A, B):
        with proof.given(i):
            _signed(proof, square(n, matrix(i)))
    with proof.given(i):
        proof.know(cauchy_schwarz(u=A(i), v=B(i)))
    terms = {"f": square(n, A(i)), "g": square(n, B(i)), "h": dot(n, A(i), B(i))}
    named = {name: Lambda(i, term) for name, term in terms.items()}
    proof.meet(cauchy_schwarz_for_sums(A=Range(1, m), **named), "row by row")


_image = square(m, applied(n, A, v))


@lemma(EVERYTHING, _image <= square(n, v) * squared_entries(m, n, A))
def frobenius_bound(proof: Proof) -> None:
    with proof.given(i, Range(1, m, i)):
        so(proof, dot(n, A(i), v) ** 2 <= square(n, v) * square(n, A(i)), cauchy_schwarz(u=A(i)))
    chain = proof.calc(_image).le(Sum(i, Range(1, m), square(n, v) * square(n, A(i))))
    chain.eq(square(n, v) * squared_entries(m, n, A), by=sum_of_multiples).qed()


_ratio = Lambda(v, q(v) / square(n, v))
_tame = ForAll(v, Abs(q(v)) <= c * square(n, v))


@lemma(EVERYTHING, _tame, q(u) <= largest_ratio(n, q) * square(n, u))
def below_largest_ratio(proof: Proof) -> None:
    with proof.given(v, NONZERO(v)):
        so(proof, _ratio(v) <= c, use(proof, _tame, v), NONZERO(v))
    proof.note(BoundedAbove(NONZERO, _ratio), by=c)
    with proof.given(NONZERO(u)):
        proof.meet(sup_upper(A=NONZERO, f=_ratio, u=u), "the ratios are bounded")
    facts = [proof.last, logic.unfolding(largest_ratio(n, q)), _signed(proof, square(n, u))]
    so(proof, q(u) <= largest_ratio(n, q) * square(n, u), *facts, use(proof, _tame, u))


_at_most = ForAll(v, q(v) <= c * square(n, v))
ONES = Lambda(i, 1)


def _ones_are_long(proof: Proof) -> Theorem:
    count = proof.meet(size_of_range(n=n), "n is a natural number")
    same = proof.note(square(n, ONES).eq(count.claim.operands[0]))
    return so(proof, NONZERO(ONES), same, count, natural(n))


@lemma(EVERYTHING, _at_most, natural(n), largest_ratio(n, q) <= c)
def largest_ratio_below(proof: Proof) -> None:
    _ones_are_long(proof)
    proof.note(NonEmpty(NONZERO), by=ONES)
    with proof.given(v, NONZERO(v)):
        so(proof, _ratio(v) <= c, use(proof, _at_most, v), NONZERO(v))
    least = proof.meet(sup_least(A=NONZERO, f=_ratio, c=c), "each ratio is at most c")
    so(proof, largest_ratio(n, q) <= c, least, logic.unfolding(largest_ratio(n, q)))


_stretch = Lambda(v, _image)
_norm = operator_norm(m, n, A)
_best = largest_ratio(n, _stretch)


@lemma(
    EVERYTHING,
    natural(n),
    (_norm >= 0) & ((_norm**2).eq(_best) & (_image <= _norm**2 * square(n, v))),
)
def operator_bound(proof: Proof) -> None:
    entries = squared_entries(m, n, A)
    with proof.given(v):
        so(proof, Abs(_image) <= entries * square(n, v), frobenius_bound(), _signed(proof, _image))
    at_v, at_ones = (
        proof.meet(below_largest_ratio(q=_stretch, c=entries, u=vector), "by the Frobenius norm")
        for vector in (v, ONES)
    )
    signed = so(proof, _best >= 0, at_ones, _ones_are_long(proof), _signed(proof, _stretch(ONES)))
    root = proof.note((sqrt(_best) >= 0) & (sqrt(_best) ** 2).eq(_best), by=signed)
    claim = (_norm >= 0) & ((_norm**2).eq(_best) & (_image <= _norm**2 * square(n, v)))
    so(proof, claim, root, at_v, logic.unfolding(_norm))


_stretches_little = ForAll(v, _image <= c**2 * square(n, v))


@lemma(EVERYTHING, _stretches_little, c >= 0, natural(n), _norm <= c)
def operator_norm_below(proof: Proof) -> None:
    least = proof.meet(largest_ratio_below(q=_stretch, c=c**2), "no vector is stretched more")
    so(proof, _norm <= c, least, proof.meet(operator_bound(), "n is a natural number"), c >= 0)


_form = form(n, A, v, v)
_by_means = by_arithmetic(
    "the mean of two squares",
    (_y >= 0) & (_z >= 0) & (c >= 0),
    _x**2 <= _y * _z,
    _z <= _y * c,
    Abs(_x) <= (1 + c) * _y,
)


@lemma(EVERYTHING, Abs(_form) <= (1 + squared_entries(n, n, A)) * square(n, v))
def _form_is_tame(proof: Proof) -> None:
    image = applied(n, A, v)
    with proof.given(i):
        _signed(proof, square(n, A(i)))
    totals = {"y": square(n, v), "z": square(n, image), "c": squared_entries(n, n, A)}
    for total in totals.values():
        _signed(proof, total)
    proof.know(cauchy_schwarz(u=v, v=image))
    proof.know(frobenius_bound(m=n))
    proof.meet(_by_means(x=_form, **totals), "by Cauchy-Schwarz")


_least, _largest = least_eigenvalue(n, A), largest_eigenvalue(n, A)
_within = (_least * square(n, v) <= _form) & (_form <= _largest * square(n, v))


@lemma(EVERYTHING, _within)
def rayleigh(proof: Proof) -> None:
    facts = [logic.unfolding(_least), logic.unfolding(_largest)]
    bound = 1 + squared_entries(n, n, A)
    for signed in (_form, -_form):
        with proof.given(v):
            so(proof, Abs(signed) <= bound * square(n, v), _form_is_tame())
        facts.append(
            proof.meet(below_largest_ratio(q=Lambda(v, signed), c=bound, u=v), "it is tame")
        )
    so(proof, _within, *facts)


@lemma(EVERYTHING, ForAll(v, _form <= c * square(n, v)), natural(n), _largest <= c)
def largest_eigenvalue_below(proof: Proof) -> None:
    least = proof.meet(largest_ratio_below(q=Lambda(v, _form)), "each ratio is at most c")
    so(proof, _largest <= c, least, logic.unfolding(_largest))


_at_least = ForAll(v, c * square(n, v) <= _form)


@lemma(EVERYTHING, _at_least, natural(n), c <= _least)
def least_eigenvalue_above(proof: Proof) -> None:
    with proof.given(v):
        so(proof, -_form <= -c * square(n, v), use(proof, _at_least, v))
    least = proof.meet(largest_ratio_below(q=Lambda(v, -_form), c=-c), "each ratio is at least c")
    so(proof, c <= _least, least, logic.unfolding(_least))


@lemma(EVERYTHING, Definite(n, A), Semidefinite(n, A))
def definite_is_semidefinite(proof: Proof) -> None:
    with proof.given(v):
        positive = at(logic.unfolded(proof.note(Definite(n, A))), v)
        so(proof, _form >= 0, positive, _form_is_tame(), _signed(proof, square(n, v)))
    proof.know(logic.folded(Semidefinite(n, A), proof.last))


_uu, _uv, _vu = form(n, A, u, u), form(n, A, u, v), form(n, A, v, u)
_parabola = ForAll(s, ForAll(t, s**2 * _x + s * t * _y + t**2 * _z >= 0))


@lemma(EVERYTHING, _parabola, _y**2 <= 4 * _x * _z)
def _discriminant(proof: Proof) -> None:
    points = ((1, 0), (0, 1), (-_y, 2 * _x), (2 * _z, -_y), (1, -_y))
    so(proof, _y**2 <= 4 * _x * _z, *(use(proof, _parabola, *point) for point in points))


@lemma(EVERYTHING, Semidefinite(n, A), (_uv + _vu) ** 2 <= 4 * _uu * _form)
def weighted_cauchy_schwarz(proof: Proof) -> None:
    with proof.given(s, t):
        mixed = Lambda(i, s * u(i) + t * v(i))
        spread = s**2 * _uu + s * t * (_uv + _vu) + t**2 * _form
        same = _expanding(proof, form(n, A, mixed, mixed), spread)
        so(proof, spread >= 0, same, use(proof, Semidefinite(n, A), mixed))
    proof.meet(_discriminant(x=_uu, y=_uv + _vu, z=_form), "the form is never negative")


_invertible = determinant(n, A).ne(0)
_inverse = inverse(n, A)


def _weighted_law(proof: Proof, side: int, weight: Term, *place: Term) -> Theorem:
    """⊢ Σₖ weight · (AA⁻¹ − I) = 0 at a place that depends on k, or the same of A⁻¹A."""
    laws = logic.conjuncts(proof.meet(law(axioms.inverse_law)(), "A is invertible"))[side]
    (rule,) = rules_of(laws.claim, lambda: laws)
    values = dict(zip(sorted(rule.variables, key=repr), place, strict=True))
    return Algebra(proof.context).weighted_zero(rule, Network(((_k, _all),), (weight,)), values)


@lemma(EVERYTHING, symmetric(n, A), _invertible, symmetric(n, _inverse))
def inverse_of_symmetric(proof: Proof) -> None:
    with proof.given(i, _all(i), j, _all(j)):
        one, other = (_weighted_law(proof, 0, _inverse(_k, a), _k, b) for a, b in ((i, j), (j, i)))
        difference = one.claim.operands[0] - other.claim.operands[0]
        same = _expanding(proof, difference, _inverse(i, j) - _inverse(j, i))
        so(proof, _inverse(i, j).eq(_inverse(j, i)), one, other, same)


_killed = ForAll(i, applied(n, A, v)(i).eq(0), within=_all)


@lemma(EVERYTHING, _killed, _invertible, _all(j), v(j).eq(0))
def cancelling(proof: Proof) -> None:
    undone = _weighted_law(proof, 1, v(_k), j, _k)
    known = proof.note(_killed)
    (rule,) = rules_of(_killed, lambda: known)
    rest = Network(((_k, _all),), (_inverse(j, _k),))
    zero = Algebra(proof.context).weighted_zero(rule, rest, dict.fromkeys(rule.variables, _k))
    plain = Algebra(Context(EVERYTHING).assuming(_all(j)))
    same = plain.equal(zero.claim.operands[0] - undone.claim.operands[0], v(j))
    so(proof, v(j).eq(0), undone, zero, *filter(None, [same]))
