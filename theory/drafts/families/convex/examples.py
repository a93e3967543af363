"""Explicit functions, sets and norms for counterexamples, and when they have each property.

Trusted. A function is a constant plus a sum of one curve for each coordinate, so its properties
follow from the slopes and curvatures of those. A set is a cube, and a norm is a Euclidean one.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import product

from theory.drafts.families.convex import notions as n
from theory.drafts.families.convex.notions import LINE, VECTOR, k
from theory.drafts.families.convex.optimality import taken_apart
from theory.drafts.families.convex.reading import DUAL_NORM, NORM, Reading, is_interval, squared
from theory.drafts.reading.family import EXAMPLE
from theory.drafts.refuting.constraints import Constraint
from theory.drafts.refuting.worlds import signature
from theory.logic.proof import logic
from theory.logic.proof.formulas import atoms, oriented
from theory.logic.proof.matching import head_of
from theory.logic.search.polynomials import ONE, ZERO, as_quotient
from theory.logic.terms import language as L
from theory.logic.terms.core import LE, POWER, Lambda, Number, Term, Var, substitute, subterms
from theory.logic.terms.language import FALSE, TRUE, Abs, ForAll, If, Max, Min, Sum
from theory.logic.terms.sorts import REAL, function

STRETCH = Var(f"{EXAMPLE} stretch")  # The ratio of a general norm to the Euclidean one.
_S, _OTHER = Var("§s"), Var("§other", VECTOR)


def clipped(value: Term, low: Term, high: Term) -> Term:
    return Max(low, Min(value, high))


def ends_of(symbol: Var) -> tuple[Term, Term]:
    """The cube's least and greatest coordinate."""
    return Var(f"{EXAMPLE} low {symbol.name}"), Var(f"{EXAMPLE} high {symbol.name}")


def all_of(conditions: Sequence[Term]) -> Term:
    return reduce(Term.__and__, conditions) if conditions else TRUE


@dataclass(frozen=True)
class Curves:
    """One function, for given subscripts. Along coordinate k it is b s + a s²/2 near 0.

    If it is `flattened` it goes on as a line beyond ±r. Otherwise its curvature is a + e for s > 0.
    """

    symbol: Var
    scripts: tuple[Term, ...]  # With the outcome, if it is random.
    indices: Term
    flattened: bool
    polynomial: bool  # Then it has no such change of curvature.

    def parameter(self, role: str, *where: Term) -> Term:
        given = (*self.scripts, *where)
        sort = function(*(term.sort for term in given), REAL)
        return Var(f"{EXAMPLE} {role} {self.symbol.name}", sort)(*given)

    def a(self, at: Term) -> Term:
        return ZERO if self.flattened and self.polynomial else self.parameter("a", at)

    def e(self, at: Term) -> Term:
        return ZERO if self.flattened or self.polynomial else self.parameter("e", at)

    @property
    def r(self) -> Term:
        return Abs(self.parameter("r"))

    def curve(self, at: Term, s: Term) -> Term:
        line = self.parameter("b", at) * s
        if self.flattened:
            return line + self.a(at) * If(
                Abs(s) <= self.r, s**2 / 2, self.r * (Abs(s) - self.r / 2)
            )
        return line + (self.a(at) * s**2 + self.e(at) * Max(s, 0) ** 2) / 2

    def slope(self, at: Term, s: Term) -> Term:
        if self.flattened:
            return self.parameter("b", at) + self.a(at) * clipped(s, -self.r, self.r)
        return self.parameter("b", at) + self.a(at) * s + self.e(at) * Max(s, 0)

    def value(self, point: Term) -> Term:
        return self.parameter("c") + Sum(k, self.indices, self.curve(k, point(k)))

    @property
    def curvatures(self) -> list[Term]:
        """At coordinate k, all others lie between these."""
        return [self.a(k), ZERO if self.flattened else self.a(k) + self.e(k)]

    def steepest(self, ends: tuple[Term, Term] | None) -> Term | None:
        """A bound on the gradient's squared length: within the cube, if one is given."""
        ends = (-self.r, self.r) if self.flattened else ends
        if ends is None:
            return None
        slopes = [Abs(self.slope(k, s)) for s in (*ends, clipped(ZERO, *ends))]
        return Sum(k, self.indices, reduce(Max, slopes) ** 2)


class Examples:
    def __init__(self, reading: Reading, hypotheses: Sequence[Term]) -> None:
        self.reading = reading
        self.functions = {slope: symbol for symbol, slope in reading.gradients.items()}
        self.functions |= {symbol: symbol for symbol in reading.gradients}
        self.flattened: set[Term] = set()
        for part in (part for formula in hypotheses for part in Constraint.parts_of(formula)):
            bound = self._bound_on_slopes(part.body, [g for binder in part.binders for g in binder])
            if bound and self._cube(bound[1]) is None:
                self.flattened.add(bound[0].symbol)

    def curves(self, taken: Term) -> Curves | None:
        """Those of the function, if the term is a value of it or of its gradient."""
        head = head_of(taken)
        if not isinstance(head, Var) or (symbol := self.functions.get(head)) is None:
            return None
        sorts = signature(symbol.sort)[:-1]
        given = taken.operands[: len(sorts)]
        indices = LINE if sorts[symbol.subscripts] == REAL else self.reading.indices
        scripts = (*given[: symbol.subscripts], *given[symbol.subscripts + 1 :])
        is_polynomial = symbol.name in self.reading.polynomial
        return Curves(symbol, scripts, indices, symbol in self.flattened, is_polynomial)

    @property
    def values(self) -> dict[Var, Term]:
        reading = self.reading
        found: dict[Var, Term] = {}
        for symbol, gradient in reading.gradients.items():
            inputs = [Var(f"§in{at}", sort) for at, sort in enumerate(signature(symbol.sort)[:-1])]
            curves = self.curves(symbol(*inputs))
            given = inputs[symbol.subscripts]
            if curves and given.sort == REAL:
                found[symbol] = L.lambdas(inputs, curves.parameter("c") + curves.curve(ZERO, given))
                found[gradient] = L.lambdas(inputs, curves.slope(ZERO, given))
            elif curves:
                found[symbol] = L.lambdas(inputs, curves.value(given))
                found[gradient] = L.lambdas([*inputs, k], curves.slope(k, given(k)))
        for symbol, indices in reading.sets.items():
            low, high = ends_of(symbol)
            inside = Lambda(_S, (low <= _S) & (_S <= high))
            cube = Lambda(n.u, ForAll(k, inside(n.u(k)), within=indices))
            found[symbol] = inside if indices == LINE else cube
        for symbol, domain in reading.projections.items():
            if ends := self._cube(domain):
                found[symbol] = L.lambdas([n.u, k], clipped(n.u(k), *ends))
        if reading.kinds.has_general_norm and reading.space is not None:
            length = n.euclidean(reading.space)(n.u)
            found[NORM] = Lambda(n.u, self.stretch * length)
            found[DUAL_NORM] = Lambda(n.u, length / self.stretch)
        return found

    @property
    def stretch(self) -> Term:
        """With no dual in sight, the author's norm may well be the Euclidean one."""
        return STRETCH if self.reading.kinds.has_dual_norm else ONE

    @property
    def conditions(self) -> Iterator[Term]:
        for symbol in self.reading.sets:
            low, high = ends_of(symbol)
            yield low < high
        if self.reading.kinds.has_dual_norm:
            yield STRETCH > 0

    def _cube(self, domain: Term) -> tuple[Term, Term] | None:
        test = domain(n.u)
        symbol = head_of(test)
        if isinstance(symbol, Var) and symbol in self.reading.sets:
            return ends_of(symbol) if test.operands[0] in (n.u, n.u(0)) else None
        return None

    def _against_euclidean(self, square: Term, indices: Term) -> tuple[Term, Term]:
        """Bounds on the ratio of a squared norm to the Euclidean one."""
        size = square(n.u).operands[0] if square(n.u).operator is POWER else ONE
        count = indices.operands[1] if indices != LINE else ONE
        if head_of(size) in (NORM, DUAL_NORM):
            ratio = self.stretch ** (2 if head_of(size) == NORM else -2)
            return ratio, ratio
        if size.operator is L.SUP:
            return 1 / count, ONE
        return ONE, count if size.operator is L.SUM else ONE

    def sufficient(self, condition: Term, givens: Sequence[Term]) -> Term | None:
        operator = condition.operator
        if bound := self._bound_on_slopes(condition, givens):
            curves, domain, most = bound
            steepest = curves.steepest(self._cube(domain))
            return FALSE if steepest is None else steepest <= most
        if operator in (n.Convex, n.Smooth, n.Gradient):
            return self._of_a_function(condition)
        if operator is n.Minimises:
            return self._of_a_minimum(*condition.operands)
        if operator in (n.ConvexSet, n.Projects):
            domain = condition.operands[1]
            is_convex = self._cube(domain) or (operator is n.ConvexSet and is_interval(domain(n.u)))
            return TRUE if is_convex else FALSE
        if operator in (n.Norm, n.Dual):
            return TRUE
        return FALSE if operator is n.Lipschitz else self._at_the_corners(condition, givens)

    def _bound_on_slopes(
        self, condition: Term, givens: Sequence[Term]
    ) -> tuple[Curves, Term, Term] | None:
        """For a Lipschitz function, or ‖∇f(x)‖ ≤ G for all x: f, where, and G²."""
        if condition.operator is n.Lipschitz:
            indices, domain, value, constant, norm = condition.operands
            least = self._against_euclidean(squared(norm), indices)[0]
            curves = self.curves(value(n.u))
            return (curves, domain, constant**2 * least) if curves else None
        points = [given for given in givens if isinstance(given, Var) and given.sort == VECTOR]
        bounded = _bounded_vector(condition, self.reading.space)
        curves = self.curves(bounded[0]) if bounded else None
        if not bounded or not curves or len(points) != 1 or points[0] in bounded[1].free:
            return None
        if (
            bounded[0].operands[curves.symbol.subscripts] != points[0]
            or head_of(bounded[0]) == curves.symbol
        ):
            return None
        return curves, Lambda(points[0], _guard_of(points[0], givens)), bounded[1]

    def _of_a_function(self, condition: Term) -> Term:
        if condition.operator is n.Gradient:
            return TRUE if self.curves(condition.operands[1](n.u)) else FALSE
        indices, _, value, *rest = condition.operands
        if (curves := self.curves(value(n.u))) is None:
            return FALSE
        if condition.operator is n.Smooth:
            bounds = [rest[1] > 0, *(Abs(bend) <= rest[1] for bend in curves.curvatures)]
        else:
            sign, modulus, square = rest
            least = modulus * self._against_euclidean(square, indices)[1]
            bounds = [sign * bend >= least for bend in curves.curvatures]
            if modulus != ZERO:
                bounds.append(modulus > 0)
            if curves.symbol.name in self.reading.strict:
                bounds += [sign * bend > 0 for bend in curves.curvatures]
        return ForAll(k, all_of(bounds), within=indices)

    def _of_a_minimum(self, indices: Term, domain: Term, objective: Term, point: Term) -> Term:
        """The objective is convex along each coordinate, and falls along none."""
        parts = taken_apart(objective)
        parabola = parts and _along_a_coordinate(parts.rest, indices)
        if parts is None or parabola is None:
            return FALSE
        here = point(k)
        slope = (parabola(here + 1) - parabola(here - 1)) / 2
        bends = [parabola(1) + parabola(-1) - 2 * parabola(0)]
        if parts.function is not None:
            taken = parts.function(n.u)
            curves = self.curves(taken)
            is_whole = curves and taken.operands[curves.symbol.subscripts] in (n.u, n.u(0))
            if curves is None or not is_whole or head_of(taken) != curves.symbol:
                return FALSE
            slope += parts.weight * curves.slope(k, here)
            bends = [bends[0] + parts.weight * bend for bend in curves.curvatures]
        ends = self._cube(domain)
        level = (here - clipped(here - slope, *ends) if ends else slope).eq(0)
        return domain(point) & ForAll(k, all_of([*(b >= 0 for b in bends), level]), within=indices)

    def _at_the_corners(self, condition: Term, givens: Sequence[Term]) -> Term | None:
        """In one dimension, the norm of an affine function is largest at a corner."""
        points = [given for given in givens if isinstance(given, Var) and given.sort == VECTOR]
        bounded = _bounded_vector(condition, self.reading.space)
        cubes = [self._cube(Lambda(point, _guard_of(point, givens))) for point in points]
        if not points or not bounded or not all(cubes) or not bounded[1].free.isdisjoint(points):
            return None
        moving = [atom for atom in atoms(bounded[0]) if not atom.free.isdisjoint(points)]
        if not set(moving) <= {point(k) for point in points} or not _has_degree(
            bounded[0], moving, 1
        ):
            return None
        corners = [
            substitute(
                condition, {p: Lambda(k, end) for p, end in zip(points, corner, strict=True)}
            )
            for corner in product(*filter(None, cubes))
        ]
        return all_of([self.reading.indices.operands[1] <= 1, *corners])


def _guard_of(point: Term, givens: Sequence[Term]) -> Term:
    following = list(givens[givens.index(point) + 1 :][:1])
    return following[0] if following and not isinstance(following[0], Var) else TRUE


def _bounded_vector(condition: Term, indices: Term | None) -> tuple[Term, Term] | None:
    """The coordinate v(k) and c, if the condition says that ‖v‖² ≤ c."""
    if oriented(condition).operator is not LE:
        return None
    size, most = oriented(condition).operands
    squares = size.operands[0] if size.operator is L.sqrt else size
    is_total = squares.operator is L.SUM and squares.operands[0] == indices
    body = squares.operands[1](k) if is_total else ZERO
    if body.operator is not POWER or body.operands[1] != Number(2):
        return None
    return body.operands[0], most * Abs(most) if size.operator is L.sqrt else most


def _along_a_coordinate(rest: Term, indices: Term) -> Term | None:
    """The parabola in coordinate k, if the function is a sum of one for each coordinate."""
    body = rest(_OTHER)
    if indices != LINE:
        totals = [atom for atom in atoms(body) if _OTHER in atom.free]
        if not _has_degree(body, totals, 1):
            return None
        for atom in totals:
            if atom.operator is not L.SUM or atom.operands[0] != indices:
                return None
            body = logic.with_hole(body, atom)(atom.operands[1](k))
    parabola = logic.with_hole(body, _OTHER(0 if indices == LINE else k))
    return parabola if _OTHER not in parabola.free and _has_degree(parabola(_S), [_S], 2) else None


def _has_degree(term: Term, unknowns: Sequence[Term], most: int) -> bool:
    """Whether the term is a polynomial in these, of at most this degree."""
    form = as_quotient(term)
    below = form and as_quotient(form.below)
    if form is None or below is None or set(unknowns) & set(below.unknowns):
        return False
    others = [other for other in form.unknowns if other not in unknowns]
    if any(unknown in subterms(other) for other in others for unknown in unknowns):
        return False
    return all(sum(n for base, n in m.powers if base in unknowns) <= most for m in form.monomials)
