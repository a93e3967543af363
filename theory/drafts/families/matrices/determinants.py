"""The laws of determinants, at the matrices whose entries have their shapes."""

from collections.abc import Iterator

from theory.drafts.families.matrices.algebra import Algebra, chained, replaced
from theory.drafts.families.matrices.networks import is_contraction
from theory.drafts.families.matrices.notions import applied
from theory.logic.axioms import matrices as axioms
from theory.logic.axioms.axiom import Axiom
from theory.logic.kernel.rules import Theorem, cite
from theory.logic.proof.lemma import law
from theory.logic.search.normal import value
from theory.logic.search.polynomials import ONE, ZERO, as_quotient, power, product
from theory.logic.terms.core import MULTIPLY, Lambda, Term, Var
from theory.logic.terms.language import Range, lambdas
from theory.logic.terms.matrices import IDENTITY, column, inverse, row, transposed

_BETWEEN = Var("k§factor")
_NOUGHT = Lambda(row, ZERO)


def _applied(algebra: Algebra, axiom: Axiom, **values: Term) -> Iterator[Theorem]:
    """The law, if its matrices have the entries that it asks for."""
    rule = cite("laws of determinants", law(axiom)(**values))
    same = algebra.entrywise(rule.claim.operands[0])
    yield from filter(None, [same and algebra.context.meet(rule, same)])


def _matrix(entry: Term, first: Var = row, second: Var = column) -> Term:
    return lambdas([first, second], entry)


def of_determinant(algebra: Algebra, order: Term, matrix: Term) -> Iterator[Theorem]:
    entry = matrix(row, column)
    named = {"n": order, "C": matrix}
    if entry.operator is inverse and entry.operands[2:] == (row, column):
        whole = {"n": order, "C": IDENTITY, "A": entry.operands[1], "B": matrix}
        yield from _applied(algebra, axioms.determinant_of_product, **whole)
    elif entry.operands[-2:] == (column, row):
        yield from _applied(algebra, axioms.determinant_of_transpose, **named, A=transposed(matrix))
    elif is_contraction(entry) and entry.operands[0] == Range(1, order):
        left, right = (*entry.operands[1](_BETWEEN).operands, ONE, ONE)[:2]
        if (
            column not in left.free
            and row not in right.free
            and right.sort == left.sort == ONE.sort
        ):
            parts = {"A": _matrix(left, row, _BETWEEN), "B": _matrix(right, _BETWEEN, column)}
            yield from _applied(algebra, axioms.determinant_of_product, **named, **parts)
    elif entry.operator is MULTIPLY and entry.operands[0].free.isdisjoint({row, column}):
        multiple, rest = entry.operands
        yield from _applied(
            algebra, axioms.determinant_of_multiple, **named, c=multiple, A=_matrix(rest)
        )
    elif vectors := _rank_one(algebra, order, entry - IDENTITY(row, column)):
        yield from _applied(algebra, axioms.determinant_of_rank_one, **named, **vectors)


def _rank_one(algebra: Algebra, order: Term, entry: Term) -> dict[str, Term] | None:
    """u and v, if this is the general entry of uvᵀ."""
    inside = algebra.within(order, row, column)
    form = as_quotient(value(algebra.normal(entry, inside)))
    if form is None or form.is_zero:
        return {"u": _NOUGHT, "v": _NOUGHT} if form else None
    constant, factors = form.factors()
    left = [power(base, count) for base, count in factors if column not in base.free]
    right = [power(base, count) for base, count in factors if column in base.free]
    if any(row in factor.free for factor in right):
        return None
    return {"u": Lambda(row, constant * product(left)), "v": Lambda(column, product(right))}


def updated(algebra: Algebra, new: Term, old: Term) -> Iterator[Theorem]:
    """⊢ det(A + uvᵀ) = det A · (1 + vᵀA⁻¹u), if the two matrices differ so."""
    order, base = old.operands
    vectors = _rank_one(algebra, order, new.operands[1](row, column) - base(row, column))
    if vectors is None:
        return
    is_same = vectors["u"] == _NOUGHT
    solved = _NOUGHT if is_same else applied(order, inverse(order, base), vectors["u"])
    factor = _matrix(IDENTITY(row, column) + solved(row) * vectors["v"](column))
    parts = {"n": order, "C": new.operands[1], "A": base, "B": factor}
    for split in _applied(algebra, axioms.determinant_of_product, **parts):
        named = {"n": order, "C": factor, "u": solved, "v": vectors["v"]}
        for small in _applied(algebra, axioms.determinant_of_rank_one, **named):
            yield chained(split, replaced(value(split), [small]))
