"""Reads and prints integrals, series and derivatives."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING

from theory.drafts.conventions import DIFFERENTIALS, is_capital
from theory.drafts.formulas.tree import (
    Item,
    Listing,
    Relation,
    Summand,
    alone,
    expression,
    only_item,
    plain_symbol,
    written,
)
from theory.drafts.reading.shapes import Unmodelled
from theory.logic.proof.abbreviation import own_variable
from theory.logic.terms.analysis import (
    DERIVATIVE,
    INTEGRAL,
    SERIES,
    Above,
    Anywhere,
    Below,
    Between,
    From,
)
from theory.logic.terms.core import Lambda, Term, Var, contract
from theory.printing.notation import Binding
from theory.printing.printer import Piece, Printer

if TYPE_CHECKING:
    from theory.drafts.reading.expressions import Product
    from theory.drafts.reading.reader import Reader

_INFINITY, _MINUS_INFINITY = (r"\infty", r"+ \infty"), r"- \infty"
_HIGHEST_ORDER = 4
_VARIABLES, _FUNCTIONS = frozenset("rstuvxyz"), frozenset("fgh")


def _holds_its_meaning(reader: Reader, variable: str, body: Listing) -> bool:
    """False if a symbol in the body may hide the variable, as y does after y = x²."""
    if any(item.name == variable and item.below is not None for item in body.items()):
        return False
    if any(reader.symbols.is_vector(item) and item.name == variable for item in body.items()):
        return False
    equations = [
        assumption.of([relation])
        for assumption in reader.listings[1:]
        for relation in assumption.relations
        if any("=" in sign.text for sign in relation.signs)
    ]
    dependent = {variable}
    for _ in equations:
        dependent = dependent.union(*(e.names for e in equations if e.names & dependent))
    defining = {
        name for equation in equations for name in equation.names if _is_parameter(name, equation)
    }
    hidden = dependent - {variable} - reader.symbols.arity.keys() - defining
    return hidden.isdisjoint(body.names)


def _is_parameter(name: str, equation: Listing) -> bool:
    """Whether the name stands on the right of f(x) := ..., which says nothing of its value."""
    (relation,) = equation.relations
    is_of_function = [item.text for item in relation.sides[0][0].items[1:]] == ["()"]
    return relation.signs[0].text == ":=" and is_of_function and name in equation.names


def _function(reader: Reader, name: str, body: Listing) -> Term:
    if not _holds_its_meaning(reader, name, body):
        raise Unmodelled(f"it is not clear what depends on {name}", body.position)
    variable = Var(name)
    with reader.binding(variable):
        return Lambda(variable, reader.value(body))


def _differential(items: Sequence[Item]) -> str | None:
    """The x of dx."""
    is_d = len(items) == 2 and items[0].text in DIFFERENTIALS and items[0].is_plain
    return plain_symbol(items[1]) if is_d else None


def _without_differential(items: Sequence[Item]) -> tuple[list[Item], str] | None:
    """f and x, from f dx. The dx may end the numerator of a last fraction."""
    *rest, last = items
    one = Item("NUMBER", "1", last.position)
    if (name := _differential(items[-2:])) is not None:
        return list(items[:-2]) or [one], name
    relation = last.parts[0].relation if last.text == r"\frac" and last.is_plain else None
    if relation is None or relation.signs or len(relation.sides[0]) > 1:
        return None
    signs, above = relation.sides[0][0]
    if (name := _differential(above[-2:])) is None:
        return None
    numerator = expression([Summand(signs, list(above[:-2]) or [one])])
    return [*rest, replace(last, parts=[numerator, last.parts[1]])], name


def _integrand(summands: Sequence[Summand]) -> tuple[list[Summand], str, int, Sequence[Item]]:
    """The integrand, its variable, how many summands it touches, and the items after its dx."""
    unclosed = 1
    for count, (signs, items) in enumerate(summands):
        for at, item in enumerate(items):
            unclosed += item.text == r"\int"
            found = _without_differential(items[: at + 1])
            unclosed -= found is not None
            if found is not None and not unclosed:
                body = [*summands[:count], Summand(signs, found[0])]
                return body, found[1], count + 1, items[at + 1 :]
    raise Unmodelled("an integral needs its differential", summands[0].items[0].position)


def _interval(reader: Reader, sign: Item) -> Term:
    if sign.below is not None and sign.above is None and written(sign.below) == r"\mathbb{R}":
        return Anywhere
    if sign.below is None or sign.above is None or sign.marks:
        raise Unmodelled("an integral needs both limits", sign.position)
    has_start, has_end = written(sign.below) != _MINUS_INFINITY, not _is_infinite(sign.above)
    if has_start and has_end:
        return Between(reader.value(sign.below), reader.value(sign.above))
    if has_start:
        return Above(reader.value(sign.below))
    return Below(reader.value(sign.above)) if has_end else Anywhere


def _is_infinite(limit: Listing) -> bool:
    return written(limit) in _INFINITY


def _ahead(product: Product) -> list[Summand]:
    """What follows the first item, in its own summand and in the later ones."""
    rest = list(product.items)[1:]
    ahead = [Summand("", rest), *product.later] if rest else list(product.later)
    if not ahead or ahead[0].items[0].kind == "TIMES":
        raise Unmodelled("there is nothing to act on", product.items[0].position)
    return ahead


def _consume(product: Product, count: int, rest: Sequence[Item] = ()) -> None:
    """Removes the first item and this many of the summands ahead, but for the `rest`."""
    for _ in range(count - (len(product.items) > 1)):
        product.later.popleft()
    product.items = deque(rest)


def _is_plainly_over(reader: Reader, name: str, body: Listing, rest: Sequence[Item]) -> bool:
    """False of ∫ dx f(x), of ∫ x dF(x), of ∫ g dμ and of ∫ f dx."""
    if rest and rest[0].is_bracket():
        return False
    if name not in body.names and (name not in _VARIABLES or name in reader.free_names(rest)):
        return False
    runs = (pairwise([*run, None]) for run in body.products())
    return not any(
        item and item.name in _FUNCTIONS and not (following and following.is_bracket())
        for run in runs
        for item, following in run
    )


def _has_spare_differential(summands: Sequence[Summand]) -> bool:
    """Then one d is a number, as in ∫ d n x dx."""
    runs = [summand.items for summand in summands]
    closing = [_without_differential(run[: at + 1]) for run in runs for at in range(len(run))]
    opening = [item for run in runs for item in run if item.text == r"\int"]
    return len(list(filter(None, closing))) > len(opening) + 1


def integral(product: Product) -> Term:
    reader, sign = product.reader, product.items[0]
    summands, name, count, rest = _integrand(_ahead(product))
    body = expression(summands)
    if not _is_plainly_over(reader, name, body, rest) or _has_spare_differential(_ahead(product)):
        raise Unmodelled("it is not clear what is integrated", sign.position)
    limits = {n for limit in (sign.below, sign.above) if limit for n in limit.names}
    if name in reader.scope.bound and name not in limits:
        raise Unmodelled(f"an operator over {name} may not reach this far", sign.position)
    unclear = _moving(reader, name, body) if name in body.names else sorted(body.names)
    reader.unverifiable |= dict.fromkeys(unclear)
    term = INTEGRAL(_interval(reader, sign), _function(reader, name, body))
    _consume(product, count, rest)
    return term


def series_start(sign: Item) -> tuple[str, Listing, int] | None:
    """The index of an infinite sum, its limit, and how far beyond that it starts."""
    relation = sign.below.relation if sign.below is not None and not sign.marks else None
    if relation is None or len(relation.signs) != 1:
        return None
    name, mark = plain_symbol(only_item(relation.sides[0])), relation.signs[0].text
    if sign.above is None:
        # Over i > j or t ≥ s, the sum is more often a finite one whose end goes without saying.
        start = only_item(relation.sides[1])
        is_endless = mark in (r"\ge", ">") and start is not None and start.kind == "NUMBER"
    else:
        is_endless = mark == "=" and _is_infinite(sign.above)
    if name is None or not is_endless:
        return None
    return name, expression(relation.sides[1]), int(mark == ">")


def series(product: Product, name: str, limit: Listing, offset: int) -> Term:
    reader = product.reader
    first, *later = _ahead(product)
    summands = [first, *reader.reached(deque(later), {name}, r"\sum")]
    start = reader.value(limit)
    variable = Var(name)
    with reader.binding(variable):
        body = Lambda(variable, reader.value(expression(summands)))
    _consume(product, len(summands))
    return SERIES(From(start + offset if offset else start), body)


def _order(power: Listing | None) -> int | None:
    text = "1" if power is None else written(power)
    return int(text) if text in map(str, range(1, _HIGHEST_ORDER + 1)) else None


def leibniz(fraction: Item) -> tuple[str, int, Sequence[Item]] | None:
    """The variable and the order of dⁿ/dxⁿ, with what follows the upper d."""
    if fraction.text != r"\frac" or not fraction.is_plain:
        return None
    above, below = (_only_product(part.relation) for part in fraction.parts)
    if not above or len(below) != 2 or above[0].text != below[0].text or above[0].below:
        return None
    name = _differential([below[0], replace(below[1], above=None)])
    order = _order(above[0].above)
    if name is None or order is None or order != _order(below[1].above):
        return None
    return name, order, above[1:]


def _only_product(relation: Relation | None) -> Sequence[Item]:
    is_one = relation and not relation.signs and len(relation.sides[0]) == 1
    return (
        relation.sides[0][0].items if relation and is_one and not relation.sides[0][0].signs else ()
    )


def _derived(function: Term, order: int, point: Term) -> Term:
    variable = own_variable(function)
    for _ in range(order - 1):
        function = Lambda(variable, DERIVATIVE(function, variable))
    return DERIVATIVE(function, point)


def derivative(product: Product, name: str, order: int, above: Sequence[Item]) -> Term:
    reader, fraction = product.reader, product.items[0]
    after = list(product.items)[1:]
    operand = list(above) or after
    # d/dx (f) g is the derivative of f alone, or of the product.
    stops = [
        at
        for at in range(1, len(after))
        if after[at].text == r"\cdot" or (at == 1 and after[0].is_bracket())
    ]
    if not above and stops and reader.choices.other_way("how far the derivative reaches"):
        operand = after[: stops[0]]
    if not operand or operand[0].kind == "TIMES" or name not in alone(*operand).names:
        raise Unmodelled(f"it is not clear how this depends on {name}", fraction.position)
    function = _function(reader, name, alone(*operand))
    if fraction.parts[0].names & set(DIFFERENTIALS):  # It is no partial derivative.
        reader.unverifiable |= dict.fromkeys(_moving(reader, name, alone(*operand)))
    point = reader.value(alone(Item("NAME", name, fraction.position)))
    product.items = deque(after if above else after[len(operand) :])
    return _derived(function, order, point)


def _moving(reader: Reader, name: str, operand: Listing) -> list[str]:
    """The symbols that may be functions of the variable, though they are not written so."""
    rates = [n for n in reader.listings[0].names if n.startswith(r"\dot") or n.endswith("'")]
    others = operand.names - {name}
    return rates + sorted(others & {"x", "y", "z", "u", "v", "w", r"\theta"} if name == "t" else ())


def primed(product: Product) -> Term | None:
    """f'(a), if an assumption defines f by f(x) := ..."""
    reader, item, *rest = product.reader, *list(product.items)[:2]
    if not (rest and rest[0].is_bracket("()") and item.is_plain) or item.marks.strip("'"):
        return None
    definitions = [
        relation.sides[0][0].items
        for assumption in reader.listings[1:]
        if (relation := assumption.relation) and [s.text for s in relation.signs] == [":="]
    ]
    calls = [call for call in definitions if len(call) == 2 and plain_symbol(call[0]) == item.text]
    name = plain_symbol(calls[0][1].parts[0].item) if calls and calls[0][1].parts else None
    if name is None or is_capital(name) or item.name in reader.symbols.defined:
        return None
    function = _function(reader, name, alone(*calls[0]))
    term = _derived(function, len(item.marks), reader.value(rest[0].parts[0]))
    term = product.scripted(term, rest[0])
    product.items = deque(list(product.items)[2:])
    return term


def printed_integral(printer: Printer, domain: Term, function: Term) -> Piece:
    variable, domain = own_variable(function, domain), contract(domain)
    ends = [printer.compact(end) for end in domain.operands]
    low = ends[0] if domain.operator in (Between, Above) else r"-\infty"
    high = ends[-1] if domain.operator in (Between, Below) else r"\infty"
    body = printer.text(function(variable), Binding.PRODUCT)
    text = rf"\int_{{{low}}}^{{{high}}} {body} \, \mathrm{{d}}{printer.name(variable)}"
    return Piece(text, Binding.PRODUCT)


def printed_series(printer: Printer, domain: Term, function: Term) -> Piece:
    variable = own_variable(function, domain)
    name, start = printer.name(variable), printer.compact(contract(domain).operands[0])
    body = printer.text(function(variable), Binding.PRODUCT)
    text = rf"\sum_{{{name} = {start}}}^{{\infty}} {body}"
    return Piece(text, Binding.PRODUCT, frozenset([variable.name]))


def printed_derivative(printer: Printer, function: Term, point: Term) -> Piece:
    is_at_itself = isinstance(point, Var) and point not in function.free
    variable = point if isinstance(point, Var) and is_at_itself else own_variable(function, point)
    name = printer.name(variable)
    body = printer.fence("(", printer.text(function(variable)), ")")
    text = rf"\frac{{\partial {body}}}{{\partial {name}}}"
    return Piece(text if is_at_itself else rf"{text} \Big|_{{{name} = {printer.compact(point)}}}")
