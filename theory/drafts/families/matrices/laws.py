"""What linear algebra says of the vectors and matrices that a goal shows."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations, combinations_with_replacement, product

from theory.drafts.families.matrices import lemmas, notions
from theory.drafts.families.matrices.algebra import Algebra
from theory.drafts.families.matrices.networks import Network, is_contraction
from theory.drafts.families.matrices.notions import square
from theory.drafts.reading.parts import all_parts
from theory.logic.kernel import rules
from theory.logic.kernel.rules import Theorem, cite
from theory.logic.lemmas.order import sum_nonnegative
from theory.logic.proof import logic
from theory.logic.proof.formulas import atoms
from theory.logic.search.normal import tidy, value
from theory.logic.search.polynomials import ONE
from theory.logic.search.scope import Scope
from theory.logic.terms.core import (
    ADD,
    MULTIPLY,
    POWER,
    SUBTRACT,
    Const,
    Lambda,
    Number,
    Term,
    Var,
    contract,
)
from theory.logic.terms.language import Range, indicator, lambdas
from theory.logic.terms.matrices import inverse, transposed
from theory.logic.terms.sorts import REAL

Vector = tuple[Term, Term]  # Its number of coordinates, and its coordinates.
_MOST_VECTORS = 8
_K, _L = Var("k§sight"), Var("l§sight")


def closed_parts(terms: Sequence[Term], *operators: Const) -> list[Term]:
    """The uses of these operators, less their indices, whose matrices hold no bound variable."""
    found = []
    for part, givens in (pair for term in terms for pair in all_parts(term)):
        if part.operator is not None and part.operator in operators:
            whole = part.operator(*part.operands[:2]) if part.operator is inverse else part
            found += [whole] if whole.free.isdisjoint(givens) else []
    return list(dict.fromkeys(found))


def _count(total: Term) -> Term | None:
    ends = contract(total.operands[0]).operands if is_contraction(total) else ()
    return ends[1] if ends[:1] == (ONE,) else None


def _is_square(term: Term) -> bool:
    return term.operator is POWER and term.operands[1] == Number(2)


def _vectors_in(count: Term, general: Term) -> Iterator[Vector]:
    """The vector with this general coordinate, its summands, and those that a matrix acts on."""
    if _K not in general.free:
        return
    yield count, Lambda(_K, general)
    if general.operator in (ADD, SUBTRACT):
        for side in general.operands:
            yield from _vectors_in(count, side)
    elif (columns := _count(general)) is not None:
        body = general.operands[1](_L)
        if body.operator is MULTIPLY and _K not in body.operands[1].free:
            yield from _vectors_in(columns, Lambda(_L, body.operands[1])(_K))


class Sight:
    def __init__(self, scope: Scope, algebra: Algebra, claims: Sequence[Term]) -> None:
        """The first claim is the goal, and the others are assumptions that bear on it."""
        self.scope = scope
        self.algebra = algebra
        self.claims = claims
        parts = (part for claim in claims for part in inner_atoms(claim))
        self.totals = [atom for atom in dict.fromkeys(parts) if _count(atom) is not None]

    @cached_property
    def pairs(self) -> list[tuple[Term, Term, Term]]:
        """Each inner product: the number of coordinates, and the two vectors."""
        found: list[tuple[Term, Term, Term]] = []
        for total in self.totals:
            body = total.operands[1](_K)
            if body.operator is MULTIPLY and all(_K in side.free for side in body.operands):
                left, right = (Lambda(_K, side) for side in body.operands)
                found.append((contract(total.operands[0]).operands[1], left, right))
        return found

    @cached_property
    def vectors(self) -> list[Vector]:
        found = [
            v for count, *two in self.pairs for one in two for v in _vectors_in(count, one(_K))
        ]
        for total in self.totals:
            body = total.operands[1](_K)
            if _is_square(body):
                found += _vectors_in(contract(total.operands[0]).operands[1], body.operands[0])
        distinct: dict[tuple[Term, Term], Vector] = {}
        for count, vector in (*found, *self._hidden()):
            general = value(self.algebra.normal(vector(_K), self.algebra.within(count, _K)))
            distinct.setdefault((count, tidy(general)), (count, vector))
        return list(distinct.values())[:_MOST_VECTORS]

    def _hidden(self) -> Iterator[Vector]:
        """The vectors in the goal once it is multiplied out. A diagonal entry shows a unit one."""
        for atom in inner_atoms(value(self.algebra.reduced(self.claims[0]))):
            if is_contraction(atom):
                pieces = Network.of([atom], "h").pieces()
                yield from ((contract(domain).operands[1], vector) for domain, vector in pieces)
            elif len(atom.operands) > 1 and atom.operands[-1] == atom.operands[-2]:
                index = atom.operands[-1]
                for known in self.scope.context.proved:
                    if known.operator is Range and known.operands[::2] == (ONE, index):
                        yield known.operands[1], Lambda(_K, indicator(_K.eq(index)))

    def of_length(self, count: Term) -> list[Term]:
        return [vector for length, vector in self.vectors if length == count]

    def squares(self) -> Iterator[Theorem | None]:
        """Each sum of squares is non-negative, whether it is written as one or multiplied out."""
        found = [square(*vector) for vector in self.vectors]
        found += [total for total in self.totals if _is_sum_of_squares(total)]
        for total in dict.fromkeys(found):
            yield self.algebra.context.meet(
                sum_nonnegative(A=total.operands[0], f=total.operands[1])
            )

    def definiteness(self, known: Sequence[Theorem]) -> Iterator[Theorem]:
        for fact in known:
            general = cite("positive definiteness", logic.unfolded(fact))
            yield from (
                rules.specialize(general, v) for v in self.of_length(fact.claim.operands[0])
            )

    def bounds(self) -> Iterator[Theorem | None]:
        """How far each matrix whose norm or eigenvalue is shown can stretch each vector."""
        context = self.algebra.context
        for norm in closed_parts(self.claims, notions.operator_norm):
            named = dict(zip("mnA", norm.operands, strict=True))
            for vector in self.of_length(named["n"]) or [lemmas.ONES]:
                both = context.meet(lemmas.operator_bound(**named, v=vector))
                if both is not None:
                    signed, rest = logic.conjuncts(cite("the operator norm", both))
                    yield from (signed, logic.conjuncts(rest)[1])
        for extreme in closed_parts(
            self.claims, notions.largest_eigenvalue, notions.least_eigenvalue
        ):
            order, matrix = extreme.operands
            for vector in self.of_length(order):
                yield from logic.conjuncts(
                    cite("Rayleigh's principle", lemmas.rayleigh(n=order, A=matrix, v=vector))
                )
        for rows, columns, matrix in self._frobenius:
            for vector in self.of_length(columns):
                yield cite(
                    "Cauchy-Schwarz", lemmas.frobenius_bound(m=rows, n=columns, A=matrix, v=vector)
                )

    @cached_property
    def _frobenius(self) -> list[tuple[Term, Term, Term]]:
        found = []
        for total in self.totals:
            row = total.operands[1](_L)
            if _count(row) is not None and _is_square(body := row.operands[1](_K)):
                counts = (contract(part.operands[0]).operands[1] for part in (total, row))
                found.append((next(counts), next(counts), lambdas([_L, _K], body.operands[0])))
        return found

    def cauchy_schwarz(self) -> Iterator[Theorem]:
        named = "Cauchy-Schwarz"
        for (count, one), (other_count, other) in combinations(self.vectors, 2):
            if count == other_count:
                yield cite(named, lemmas.cauchy_schwarz(n=count, u=one, v=other))
        for (m, n, left), (*shape, right) in combinations_with_replacement(self._frobenius, 2):
            options = [right] if shape == [m, n] else []
            for matrix in options + ([transposed(right)] if shape == [n, m] else []):
                yield cite(named, lemmas.cauchy_schwarz_for_entries(m=m, n=n, A=left, B=matrix))

    def against_images(self) -> Iterator[Theorem]:
        """Cauchy-Schwarz for u and Av, where the norm of A is shown."""
        for norm in closed_parts(self.claims, notions.operator_norm):
            rows, columns, matrix = norm.operands
            for u, v in product(self.of_length(rows)[:2], self.of_length(columns)[:2]):
                rule = lemmas.cauchy_schwarz(n=rows, u=u, v=notions.applied(columns, matrix, v))
                yield cite("Cauchy-Schwarz", rule)

    def weighted_cauchy_schwarz(self, semidefinite: Sequence[Theorem]) -> Iterator[Theorem]:
        for fact in semidefinite:
            order, matrix = fact.claim.operands
            for one, other in combinations(self.of_length(order), 2):
                rule = lemmas.weighted_cauchy_schwarz(n=order, A=matrix, u=one, v=other)
                yield cite("Cauchy-Schwarz", logic.detach(rule, fact))


def _is_sum_of_squares(term: Term) -> bool:
    return _is_square(term) or (is_contraction(term) and _is_sum_of_squares(term.operands[1](_K)))


def inner_atoms(term: Term) -> Iterator[Term]:
    """The atoms, and those under a root or another function of numbers."""
    for atom in atoms(term):
        yield atom
        if atom.operator is not None and all(part.sort == REAL for part in atom.operands):
            for operand in atom.operands:
                yield from inner_atoms(operand)
