"""Numbers, symbols, products and functions."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import reduce
from typing import TYPE_CHECKING

from theory.reading.symbols import is_word
from theory.reading.syntax import Item, Summand, plain_symbol
from theory.terms import language as L
from theory.terms.core import Const, Number, Term, Var
from theory.terms.sorts import OUTCOME, REAL, function, law_of
from theory.tex.tokens import Unread

if TYPE_CHECKING:
    from theory.reading.reader import Reader

OMEGA, LAW = Var("§outcome", OUTCOME), Var("§law", law_of(OUTCOME))
EULER = L.exp(1)
_FUNCTIONS: dict[str, Const] = {
    r"\exp": L.exp, r"\ln": L.ln, r"\sinh": L.sinh, r"\cosh": L.cosh, r"\tanh": L.tanh, r"\sgn": L.signum,
}  # fmt: skip
_FENCES: dict[str, Const] = {"||": L.Abs, r"\lfloor\rfloor": L.floor, r"\lceil\rceil": L.ceil}
_ORDERS_OF_GROWTH = ("O", "o", r"\mathcal{O}", r"\tilde{O}", r"\tilde{\mathcal{O}}", r"\Theta", r"\Omega")
BINDERS = (r"\sum", r"\prod", r"\sup", r"\inf", r"\max", r"\min", r"\bigcup", r"\bigcap")


class Product:
    """Reads one run of items. A sum or a supremum in it may reach on into the `later` summands."""

    def __init__(self, reader: Reader, items: Sequence[Item], later: deque[Summand]) -> None:
        self.reader, self.items, self.later = reader, deque(items), later

    def read(self) -> Term:
        result = self._run(None)
        while self.items:
            operation = self.items.popleft()
            negated = self.items[0].kind == "SIGN" and self.items.popleft().text == "-"
            if operation.text == "/":
                below = self._run(None, in_denominator=True)
                result = result / (-below if negated else below)
                result = self._run(result) if self._has_factor() else result
            else:
                result = result * -self._run(None) if negated else self._run(result)
        return result

    def _has_factor(self) -> bool:
        return bool(self.items) and self.items[0].kind != "TIMES"

    def _run(self, result: Term | None, in_denominator: bool = False) -> Term:
        """Factors that stand side by side."""
        previous = None
        while True:
            item = self.items[0]
            if previous is not None and _is_numeral(previous) and (item.kind == "NUMBER" or _is_simple_fraction(item)):
                raise Unread(r"two numbers side by side are unclear; write \cdot or +", item.position)
            factor = self.factor()
            result, previous = factor if result is None else result * factor, item
            if not self._has_factor():
                return result
            if in_denominator and self.items[0].kind == "OPERATOR":
                if not self.reader.choices.other_way("how far the denominator reaches"):
                    return result

    def factor(self) -> Term:
        item = self.items.popleft()
        if self._is_indicator(item):
            return self._indicator(item)
        if item.kind == "NAME":
            return self._symbol(item)
        if item.kind == "OPERATOR":
            return self._operator(item)
        return self.scripted(self._primary(item), item)

    def _primary(self, item: Item) -> Term:
        reader = self.reader
        if item.kind == "NUMBER":
            return Number(Fraction(item.text))
        if item.kind == "fraction":
            above, below = map(reader.value, item.parts)
            return above / below if item.text == r"\frac" else L.binomial(above, below)
        if item.kind == "root":
            return (L.root if item.parts[1:] else L.sqrt)(*map(reader.value, item.parts))
        if item.kind == "cases":
            return reader.cases(item.parts[0])
        if item.is_bracket("[]") and item.parts[0].is_formula:
            return L.indicator(reader.formula(item.parts[0]))
        if item.is_bracket():
            return reader.value(item.parts[0])
        if item.kind == "fenced" and item.text in _FENCES:
            inside = item.parts[0].item
            if item.text == "||" and inside is not None and inside.text == "||" and inside.is_plain:
                raise Unread("norms are not modelled", item.position)
            if item.text == "||" and (name := plain_symbol(inside)) and reader.symbols.is_set(name):
                return reader.size_of(name, item.position)
            return _FENCES[item.text](reader.value(item.parts[0]))
        raise Unread(
            "dots are not modelled here; write a sum or a product"
            if item.kind == "DOTS"
            else f"the brackets {item.text} do not match",
            item.position,
        )

    def scripted(self, term: Term, item: Item) -> Term:
        """The term with the scripts of an item that is not a symbol."""
        if item.marks in ("_+", "^+") and item.is_bracket():
            term = L.Max(term, 0)
        elif item.marks or item.below is not None:
            raise Unread("this script has no meaning that fracbound knows", item.position)
        return self._raised(term, item)

    def _raised(self, term: Term, item: Item) -> Term:
        term = L.factorial(term) if item.factorials else term
        if item.above is None:
            return term
        exponent = self.reader.value(item.above)
        return L.exp(exponent) if term == EULER and item.kind == "NAME" else term**exponent

    def _bracket(self, *kinds: str) -> Item | None:
        return self.items.popleft() if self.items and self.items[0].is_bracket(*kinds) else None

    def _symbol(self, item: Item) -> Term:
        reader, name = self.reader, item.name
        following = self.items[0] if self.items else None
        raised = None if item.above is None else item.above.item
        if raised is not None and raised.is_bracket("()") and raised.is_plain and name not in ("e", r"\mathrm{e}"):
            if sum(map(len, raised.parts[0].products())) <= 2:
                raise Unread(
                    "this could be an index or a power; use a subscript, or drop the brackets", raised.position
                )
        if following is not None and following.is_bracket() and name not in reader.symbols.bare | reader.bound.keys():
            if name == "E" and following.text == "[]":
                return self._operator(replace(item, text=r"\E"))
            if name == "P" and following.parts[0].is_formula:
                return self._operator(replace(item, text=r"\P"))
            if name in _ORDERS_OF_GROWTH and name not in reader.declared_functions:
                raise Unread("orders of growth are not modelled", item.position)
        if not (reader.symbols.is_function(name, reader.choices) and (bracket := self._bracket("()"))):
            return self._raised(reader.symbol(item), item)
        if item.above is not None and item.above.item is None:
            raise Unread(f"a power of {name} could mean its inverse or its iterate", item.position)
        arguments = [reader.argument(part) for part in bracket.parts[0].split(",", ";")]
        if is_word(name) and name not in reader.declared_functions:
            reader.opaque[name] = None
        return self.scripted(self._raised(reader.symbol(item, arguments), item), bracket)

    def _is_indicator(self, item: Item) -> bool:
        if item.text == r"\1":
            return True
        if item.text not in ("1", "I", r"\chi"):
            return False
        if item.below is not None:
            inner = item.below.item
            return (
                item.text == "1"
                or item.below.is_formula
                or bool(inner and inner.is_bracket() and inner.parts[0].is_formula)
            )
        return bool(self.items) and self.items[0].is_bracket() and self.items[0].parts[0].is_formula

    def _indicator(self, item: Item) -> Term:
        reader = self.reader
        if item.below is None:
            if (bracket := self._bracket()) is None:
                raise Unread("an indicator needs its condition", item.position)
            return self.scripted(L.indicator(reader.formula(bracket.parts[0])), bracket)
        inner = item.below.item
        is_condition = item.below.is_formula or (inner is not None and inner.is_bracket() and inner.parts[0].is_formula)
        if not is_condition and inner is not None and (bracket := self._bracket("()")):
            point = reader.value(bracket.parts[0])
            return self.scripted(L.indicator(reader.collection(inner, point.sort)(point)), bracket)
        return self._raised(L.indicator(reader.formula(item.below)), item)

    def _operator(self, item: Item) -> Term:
        reader, name = self.reader, item.text
        if item.marks:
            raise Unread(f"this script on {name} has no meaning that fracbound knows", item.position)
        if name in BINDERS and item.below is not None:
            return reader.binder(item, self._reach)
        if name in (r"\E", r"\P", r"\Var", r"\Cov"):
            return self._average(item)
        if name in BINDERS:
            bracket = self._bracket()
            if bracket is None or name in (r"\sum", r"\prod") or len(bracket.parts[0].split(",")) < 2:
                raise Unread(f"{name} needs an index, or at least two values in brackets", item.position)
            values = map(reader.value, bracket.parts[0].split(","))
            return self.scripted(
                self._raised(reduce(L.Max if name in (r"\max", r"\sup") else L.Min, values), item), bracket
            )
        if item.above is not None and not (item.above.item and item.above.item.kind in ("NUMBER", "NAME")):
            raise Unread(f"a power of {name} could mean its inverse", item.position)
        if item.below is not None and name != r"\ln":
            raise Unread(f"{name} takes no subscript", item.position)
        bracket = self._bracket()
        argument = reader.value(bracket.parts[0]) if bracket else self._bare_argument(item)
        if name not in _FUNCTIONS:
            reader.opaque[name] = None
        value = _FUNCTIONS.get(name, Var(name, function(REAL, REAL)))(argument)
        value = self._raised(value if item.below is None else value / L.ln(reader.value(item.below)), item)
        return self.scripted(value, bracket) if bracket else value

    def _bare_argument(self, operator: Item) -> Term:
        """ln 2n is ln(2n), but ln n x and ln n / n can each be read in two ways."""
        if not self._has_factor():
            raise Unread(f"{operator.text} needs an argument", operator.position)
        choices, first = self.reader.choices, self.items[0]
        result = self.factor()
        while self._has_factor() and self.items[0].kind != "OPERATOR":
            is_simple = self.items[0].kind == "NAME" and first.kind in ("NAME", "NUMBER")
            if is_simple == choices.other_way(f"how far {operator.text} reaches"):
                return result
            result *= self.factor()
        if len(self.items) > 1 and self.items[0].text == "/" and self.items[1].kind not in ("OPERATOR", "SIGN"):
            if choices.other_way(f"whether the slash is inside {operator.text}"):
                self.items.popleft()
                result /= self._run(None, in_denominator=True)
        return result

    def _average(self, item: Item) -> Term:
        if item.below is not None:
            raise Unread("a subscript on E, P or Var is not modelled", item.position)
        reader, bracket = self.reader, self._bracket()
        with reader.averaging():
            if bracket is None and item.text in (r"\P", r"\Cov"):
                raise Unread(f"{item.text[1:]} needs brackets", item.position)
            if bracket is None:
                bodies = [self._bare_argument(item)]
            elif item.text == r"\P":
                bodies = [reader.formula(bracket.parts[0])]
            elif (
                item.text == r"\E"
                and bracket.text == "()"
                and bracket.above is not None
                and reader.choices.other_way("whether the power is inside E")
            ):
                bodies, bracket = [self.scripted(reader.value(bracket.parts[0]), bracket)], None
            else:
                bodies = [reader.value(part) for part in bracket.parts[0].split(",")]
        if len(bodies) != (2 if item.text == r"\Cov" else 1):
            raise Unread(f"{item.text[1:]} has the wrong number of arguments", item.position)
        constant = {r"\E": L.EXPECTATION, r"\P": L.PROBABILITY, r"\Var": L.VARIANCE, r"\Cov": L.COVARIANCE}[item.text]
        value = self._raised(constant(LAW, *(L.lambdas([OMEGA], body) for body in bodies)), item)
        return self.scripted(value, bracket) if bracket else value

    def _reach(self, operator: Item, names: Sequence[str]) -> Term:
        """The rest of the product, and the later summands in which the operator's variable is free."""
        if self.items and not self._has_factor():
            raise Unread(f"{operator.text} needs something to act on", operator.position)
        summands = [Summand("", list(self.items))] if self.items else [self.later.popleft()] if self.later else []
        self.items.clear()
        if not summands:
            raise Unread(f"{operator.text} needs something to act on", operator.position)
        reaching = [not set(names).isdisjoint(self.reader.free_names(summand.items)) for summand in self.later]
        count = reaching.index(False) if False in reaching else len(reaching)
        if any(reaching[count:]) and not self.reader.choices.other_way(f"how far {operator.text} reaches"):
            count = len(reaching) - reaching[::-1].index(True)
        return self.reader.side([*summands, *(self.later.popleft() for _ in range(count))])


def _is_numeral(item: Item) -> bool:
    return item.kind == "NUMBER" and item.is_plain


def _is_simple_fraction(item: Item) -> bool:
    return item.text == r"\frac" and all(part.item is not None and _is_numeral(part.item) for part in item.parts)
