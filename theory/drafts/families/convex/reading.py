"""The notation and the assumptions of convex analysis, as terms."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from theory.drafts.conventions import ESTIMATES, is_decorated
from theory.drafts.families.convex import notions as n
from theory.drafts.families.convex.kinds import DUAL_MARKS, Kinds, is_set
from theory.drafts.families.convex.notions import EVERYWHERE, LINE, VECTOR
from theory.drafts.families.convex.phrases import (
    GRADIENT,
    Statement,
    dimension_of,
    function_under,
    is_the_line,
    space_of_signature,
)
from theory.drafts.formulas.tree import Item, Listing, plain_symbol, written
from theory.drafts.formulas.unread import Unread
from theory.drafts.reading import domains, vectors
from theory.drafts.reading.assumptions import subject_of
from theory.drafts.reading.expressions import Product
from theory.drafts.reading.names import scripted_name
from theory.drafts.reading.parts import all_parts
from theory.drafts.reading.reader import Reader
from theory.drafts.reading.shapes import COORDINATE, OMEGA
from theory.logic.proof.formulas import conjuncts, oriented
from theory.logic.proof.matching import head_of, plain_name
from theory.logic.terms import language as L
from theory.logic.terms.core import GE, GT, LE, LT, Lambda, Number, Term, Var, contract
from theory.logic.terms.sorts import REAL, function, set_of
from theory.logic.terms.unstated import UNSTATED

NORM, DUAL_NORM = (Var(name, function(VECTOR, REAL)) for name in (r"\|\cdot\|", r"\|\cdot\|_*"))


class Function(NamedTuple):
    """A function and its gradient, as functions of a vector."""

    indices: Term
    value: Term
    gradient: Term


@dataclass
class Reading:
    """Reads one step, and notes the symbols that it makes."""

    kinds: Kinds
    reader: Reader
    gradients: dict[Var, Var] = field(default_factory=dict)  # Of each function's symbol.
    sets: dict[Var, Term] = field(default_factory=dict)  # With the coordinates of their members.
    projections: dict[Var, Term] = field(default_factory=dict)  # With their sets.
    implied: dict[Term, None] = field(default_factory=dict)
    polynomial: set[str] = field(default_factory=set)  # Functions that are twice differentiable.
    strict: set[str] = field(default_factory=set)
    space: Term | None = None  # The coordinates of the vectors, once any are read.

    @property
    def indices(self) -> Term:
        self.space = vectors.coordinates(self.reader)
        return self.space

    def vector(self, listing: Listing) -> Term:
        return Lambda(COORDINATE, vectors.vector(self.reader, listing))

    def function(self, item: Item) -> Function:
        reader = self.reader
        name = item.name
        scripts: list[Term] = []
        scripted_name(reader, item, False, scripts)
        if reader.scope.averages and (scripts or name.startswith(ESTIMATES)):
            reader.may_be_random(name)  # fₜ may be a random loss.
        outcome = [OMEGA] if name in reader.symbols.random else []
        takes_vectors = self.kinds.takes_vectors(name)
        arguments = [*scripts, n.u if takes_vectors else n.u(0), *outcome]
        sorts = [argument.sort for argument in arguments]
        symbol = Var(name, function(*sorts, REAL), len(scripts))
        value = Lambda(n.u, symbol(*arguments))
        if takes_vectors:
            slope = self.gradients[symbol] = Var(
                GRADIENT + name, function(*sorts, VECTOR), len(scripts)
            )
            return Function(self.indices, value, Lambda(n.u, slope(*arguments)))
        slope = self.gradients[symbol] = Var(f"{name}'", symbol.sort, len(scripts))
        return Function(LINE, value, L.lambdas([n.u, n.k], slope(*arguments)))

    def differentiable(self, item: Item) -> Function:
        found = self.function(item)
        self.implied[self.reader.for_all_bound(n.Gradient(*found))] = None
        return found

    def named_set(self, name: str) -> Term:
        holds_vectors = self.kinds.holds_vectors(name)
        symbol = Var(name, set_of(VECTOR if holds_vectors else REAL))
        indices = self.indices if holds_vectors else LINE
        if name in self.kinds.convex_sets:
            self.sets[symbol] = indices
        return symbol if holds_vectors else Lambda(n.u, symbol(n.u(0)))

    def domain(self, listing: Listing | None) -> Term:
        if listing is None or dimension_of(listing) or is_the_line(listing):
            return EVERYWHERE
        if (name := plain_symbol(listing.item)) in self.kinds.sets:
            return self.named_set(str(name))
        guard = domains.collection(self.reader, listing, REAL)(n.u(0))
        if not is_interval(guard):
            raise Unread("a domain must be ℝᵈ, an interval or a named set", listing.position)
        return Lambda(n.u, guard)

    def projection(self, item: Item, onto: str) -> Term:
        name = item.name if item.below is None else f"{item.name}_{{{onto}}}"
        symbol = Var(name, function(VECTOR, VECTOR))
        self.projections[symbol] = self.named_set(onto)
        self.implied[n.Projects(self.indices, self.projections[symbol], symbol)] = None
        return symbol

    def norm(self, listing: Listing | None, indices: Term) -> Term:
        """The norm that a property refers to: the one that it names, or else the step's."""
        item = listing and listing.item and vectors.as_norm(listing.item)
        kind = item.marks + (written(item.below) if item.below else "") if item else ""
        if listing is not None and (not item or item.text != vectors.NORM):
            raise Unread(r"name the norm as \|\cdot\|", listing.position)
        if indices == LINE or kind == "2" or not (kind or self.kinds.has_general_norm):
            return n.euclidean(indices)
        if kind in ("1", r"\infty"):
            fold = L.Sum if kind == "1" else L.Sup
            return Lambda(n.u, fold(COORDINATE, indices, L.Abs(n.u(COORDINATE))))
        if kind and kind not in DUAL_MARKS:
            raise Unread("this norm is not modelled", listing.position if listing else 0)
        return self._general_norm(bool(kind))

    def _general_norm(self, is_dual: bool) -> Term:
        self.implied[n.Norm(self.indices, NORM)] = None
        if is_dual:
            self.implied[n.Norm(self.indices, DUAL_NORM)] = None
            self.implied[n.Dual(self.indices, NORM, DUAL_NORM)] = None
        return DUAL_NORM if is_dual else NORM

    def factor(self, product: Product) -> Term | None:
        item = vectors.as_norm(product.items[0])
        if item.text == vectors.NORM:
            return self._norm_of(product, item)
        bracket = product.items[1] if len(product.items) > 1 else None
        if item.kind != "NAME" or bracket is None or not bracket.is_bracket("()"):
            return None
        is_bound = function_under(item).name in self.reader.scope.bound
        if is_bound or item.above is not None or bracket.marks or bracket.below:
            return None
        if (found := self._call(item, bracket)) is None:
            return None
        product.items.popleft()
        return product.scripted(found, product.items.popleft())

    def _call(self, item: Item, bracket: Item) -> Term | None:
        kinds = self.kinds
        inside = bracket.parts[0]
        if generator := kinds.generator(item, bracket):
            return self._divergence(generator, *map(self.vector, inside.split(",", ";", r"\|")))
        if inside.relation is None:
            return None
        if item.name in kinds.functions and kinds.takes_vectors(item.name):
            return self.function(item).value(self.vector(inside))
        if not self.reader.scope.in_vector or bracket.above is not None:
            return None
        if (onto := kinds.onto(item)) is not None:
            return self.projection(item, onto)(self.vector(inside), COORDINATE)
        if item.name.startswith(GRADIENT) and function_under(item).name in kinds.differentiated:
            gradient = self.differentiable(function_under(item)).gradient
            return gradient(self.vector(inside), COORDINATE)
        return None

    def _divergence(self, generator: Item, point: Term, base: Term) -> Term:
        indices, value, gradient = self.differentiable(generator)
        rise = gradient(base, COORDINATE) * (point(COORDINATE) - base(COORDINATE))
        return value(point) - value(base) - L.Sum(COORDINATE, indices, rise)

    def _norm_of(self, product: Product, item: Item) -> Term | None:
        is_dual = item.marks in DUAL_MARKS and self.kinds.has_dual_norm
        is_general = self.kinds.has_general_norm and item.below is None and not item.marks
        if not (is_dual or is_general) or item.parts[0].names & self.reader.symbols.matrices:
            return None
        size = self._general_norm(is_dual)(self.vector(item.parts[0]))
        product.items.popleft()
        return product.scripted(size, replace(item, marks=""))

    def formulas(self, statement: Statement) -> Iterator[Term]:
        said = statement.said
        item = statement.item
        if "projection" in said:
            if not self.kinds.projections[item.name] or not item.is_plain:
                raise Unread("a projection and its set need plain names", item.position)
            self.projection(item, self.kinds.projections[item.name])
        elif "a-norm" in said:
            self.norm(statement.subject, self.indices)
        elif said.keys() & {"minimiser", "maximiser"}:
            yield self._minimum(statement)
        elif "subgradient" in said:
            yield self._subgradient(statement)
        elif not is_set(statement, self.reader.symbols, self.kinds.differentiated):
            yield from self._of_a_function(statement)
        elif not item.is_plain:
            raise Unread("a convex set needs a plain name", item.position)
        elif "convex" in said:
            indices = self.indices if self.kinds.holds_vectors(item.name) else LINE
            yield n.ConvexSet(indices, self.named_set(item.name))

    def _of_a_function(self, statement: Statement) -> Iterator[Term]:
        said = statement.said
        item = statement.item
        if self.reader.symbols.arity.get(item.name, 1) > 1 or item.above is not None:
            raise Unread(f"{item.name} must take one argument to be declared so", item.position)
        indices, value, gradient = found = self.function(item)
        domain = self.domain(statement.part("domain") or space_of_signature(said.get("signature")))
        if indices != LINE and isinstance(contract(domain), Lambda) and domain != EVERYWHERE:
            raise Unread(f"{item.name} takes vectors, and not numbers", item.position)
        norm = self.norm(statement.part("norm"), indices)
        constants = {
            name: self.reader.number(part)
            for name in ("modulus", "smooth", "lipschitz")
            if (part := statement.part(name))
        }
        yield from (constant >= 0 for constant in constants.values())
        self.polynomial |= {item.name} if "polynomial" in said else set()
        self.strict |= {item.name} if "strict" in said else set()
        if "differentiable" in said or self._has_derivative(item, indices):
            yield n.Gradient(*found)
        for sign in (sign for name, sign in (("convex", 1), ("concave", -1)) if name in said):
            modulus = constants.get("modulus", Number(0))
            yield n.Convex(indices, domain, value, sign, modulus, squared(norm))
            yield from [n.ConvexSet(indices, domain)] if domain != EVERYWHERE else []
        if "lipschitz" in said:
            yield n.Lipschitz(indices, domain, value, constants["lipschitz"], norm)
        if "smooth" in said:
            if norm != n.euclidean(indices):
                raise Unread("smoothness is modelled only in the Euclidean norm", item.position)
            yield n.Smooth(indices, domain, value, gradient, constants["smooth"])

    def _has_derivative(self, item: Item, indices: Term) -> bool:
        return indices == LINE and f"{item.name}'" in self.reader.symbols.arity

    def _point(self, listing: Listing, indices: Term) -> Term:
        return Lambda(n.k, self.reader.number(listing)) if indices == LINE else self.vector(listing)

    def _named_function(self, listing: Listing | None) -> Function:
        if listing is None or listing.item is None or listing.item.kind != "NAME":
            raise Unread("name the function here, as in f", listing.position if listing else 0)
        return self.function(listing.item)

    def _subgradient(self, statement: Statement) -> Term:
        """g is a subgradient at x just when f less ⟨g, ·⟩ is least at x."""
        indices, value, _ = self._named_function(statement.part("subgradient"))
        slope = self._point(statement.subject, indices)
        tilt = slope(0) * n.u(0) if indices == LINE else n.dot(slope, n.u, indices)
        point = self._point(statement.part("at") or statement.subject, indices)
        return n.Minimises(indices, EVERYWHERE, Lambda(n.u, value(n.u) - tilt), point)

    def _minimum(self, statement: Statement) -> Term:
        body = statement.part("minimiser") or statement.part("maximiser")
        operator = statement.part("over")
        if body is None or operator is None or operator.item is None:
            indices, objective, _ = self._named_function(body)
            domain = self.domain(statement.part("domain"))
        else:
            domain, objective = self._programme(operator.item, body)
            indices = (
                self.indices if vectors.is_vector(statement.subject, self.reader.symbols) else LINE
            )
        if "maximiser" in statement.said:
            variable = Var("§z", objective.sort.parts[0])
            objective = Lambda(variable, -objective(variable))
        if objective.sort.parts[0] == REAL and not self.gradients.keys().isdisjoint(objective.free):
            domain, objective = (Lambda(n.u, part(n.u(0))) for part in (domain, objective))
        elif operator is not None and indices == LINE:
            return self._among_all(statement.subject, domain, objective)
        if objective.sort.parts[0] != VECTOR:
            raise Unread("the minimiser is a vector, but not its variable", statement.item.position)
        return n.Minimises(indices, domain, objective, self._point(statement.subject, indices))

    def _programme(self, operator: Item, body: Listing) -> tuple[Term, Term]:
        """The set under argmin, and the objective."""
        reader = self.reader
        ranges, objective = domains.over(reader, operator, body, lambda _: reader.number(body))
        if len(ranges) > 1:
            raise Unread(f"{operator.text} may bind one variable", operator.position)
        variable, domain = ranges[0]
        if isinstance(domain, Var) and domain.name.startswith(UNSTATED):
            reader.all_ranges.remove(domain)
            domain = Lambda(variable, L.TRUE)
        elif isinstance(domain, Var) and domain.name in self.kinds.sets:
            self.named_set(domain.name)
        return domain, Lambda(variable, objective)

    def _among_all(self, subject: Listing, domain: Term, objective: Term) -> Term:
        """A minimiser over a class or a set of numbers, of which no more is known."""
        point = self.reader.argument(subject)
        other = objective.variable if isinstance(objective, Lambda) else Var("§z", point.sort)
        if point.sort != objective.sort.parts[0]:
            point = Var(written(subject), other.sort)
            self.reader.unverifiable[point.name] = None
            if not self.reader.symbols.random.isdisjoint(subject.names) or subject.item is None:
                raise Unread("it is not clear what kind of thing this is", subject.position)
        other = Var(f"{other.name}§rival", other.sort)
        return domain(point) & L.ForAll(other, objective(point) <= objective(other), within=domain)

    def doubts(self, formulas: Sequence[Term]) -> Iterator[str]:
        """The symbols for which an example might not be what the author means."""
        defined = set(filter(None, map(_defined_by, self.reader.listings[1:])))
        made = {*self.gradients, *self.gradients.values(), *self.sets, *self.projections}
        names = [plain_name(symbol) for symbol in made]
        others = {plain_name(v) for formula in formulas for v in formula.free - made}
        for name in names:
            if name in others | defined | self.reader.ever_bound or names.count(name) > 1:
                yield name
        taken = _arguments(formulas[0], made)
        for formula in formulas[1:]:
            stated = _arguments(formula, made) if formula.operator in (LE, LT, GE, GT) else set()
            # ‖∇f(x)‖ ≤ G may be meant for every x.
            if stated and all(map(_is_generic, stated)) and not taken <= stated:
                yield from (plain_name(symbol) for symbol in made & formula.free)


def _defined_by(assumption: Listing) -> str | None:
    """The symbol that an equation defines. ∇f(x*) = 0 only says something of one point."""
    subject = subject_of(assumption)
    if subject is None:
        return None
    inside = [i for call in next(assumption.products())[1:] for i in call.parts[0].items()]
    is_particular = inside and all(
        is_decorated(i.name) or i.below for i in inside if i.kind == "NAME"
    )
    return None if is_particular else subject.name


def _arguments(formula: Term, functions: set[Var]) -> set[Term]:
    return {
        part.operands[head.subscripts]
        for part, _ in all_parts(formula)
        if isinstance(head := head_of(part), Var) and head in functions
        if len(part.operands) > head.subscripts and part.sort != formula.sort
    }


def _is_generic(point: Term) -> bool:
    symbol = contract(point)
    return isinstance(symbol, Var) and not is_decorated(symbol.name) and "§" not in symbol.name


def is_interval(guard: Term) -> bool:
    """Whether the condition only compares the one coordinate with numbers."""
    parts = [oriented(part) for part in conjuncts(guard) if part != L.TRUE]
    return all(part.operator in (LE, LT) and n.u(0) in part.operands for part in parts)


def squared(norm: Term) -> Term:
    size = norm(n.u)
    return Lambda(n.u, size.operands[0] if size.operator is L.sqrt else size**2)
