"""Numbers, symbols, products and functions."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import reduce
from typing import TYPE_CHECKING

from theory.drafts.conventions import DIFFERENTIALS, INDICATORS, is_calligraphic
from theory.drafts.formulas.tree import Item, Summand, alone, expression, written
from theory.drafts.formulas.unread import Unread
from theory.drafts.reading import domains, events, vectors
from theory.drafts.reading.averages import AVERAGES, as_average, average, drawn_names
from theory.drafts.reading.names import EULER, has_upper_index, symbol
from theory.drafts.reading.shapes import Unmodelled
from theory.logic.terms import language as L
from theory.logic.terms.core import Const, Lambda, Number, Term, Var
from theory.logic.terms.sorts import REAL, function
from theory.logic.terms.unstated import UNSTATED

if TYPE_CHECKING:
    from theory.drafts.reading.reader import Reader

_FUNCTIONS: dict[str, Const] = {
    r"\exp": L.exp, r"\ln": L.ln,
    r"\sinh": L.sinh, r"\cosh": L.cosh, r"\tanh": L.tanh,
    r"\sgn": L.signum,
}  # fmt: skip
_FENCES: dict[str, Const] = {"||": L.Abs, r"\lfloor\rfloor": L.floor, r"\lceil\rceil": L.ceil}
_FOLDS = {
    r"\sum": L.SUM,
    r"\prod": L.PRODUCT,
    r"\sup": L.SUP,
    r"\max": L.SUP,
    r"\inf": L.INF,
    r"\min": L.INF,
}


class Product:
    """Reads one run of items. A sum or a supremum in it may reach on into the `later` summands."""

    def __init__(self, reader: Reader, items: Sequence[Item], later: deque[Summand]) -> None:
        self.reader = reader
        self.items = deque(items)
        self.later = later

    def read(self) -> Term:
        result = self._run(None)
        while self.items:
            operation = self.items.popleft()
            negated = self.items[0].kind == "SIGN" and self.items.popleft().text == "-"
            if operation.text == "/":
                below = (
                    self.factor()
                    if self._is_coefficient(result)
                    else self._run(None, in_denominator=True)
                )
                result = result / (-below if negated else below)
                result = self._run(result) if self._has_factor() else result
            elif operation.text != r"\cdot":
                raise Unmodelled(f"{operation.text} is not modelled", operation.position)
            else:
                result = result * -self._run(None) if negated else self._run(result)
        return result

    def _is_coefficient(self, above: Term) -> bool:
        """1/2n is 1/(2n), but 1/2 n and 1/2(n + 1) may start with a half."""
        if not isinstance(above, Number) or len(self.items) < 2 or not _is_numeral(self.items[0]):
            return False
        below, following = self.items[0], self.items[1]
        is_apart = following.is_bracket() or (
            following.kind == "NAME" and following.position > below.end
        )
        return is_apart and self.reader.choices.other_way("how far the denominator reaches")

    def _has_factor(self) -> bool:
        return bool(self.items) and self.items[0].kind != "TIMES"

    def _run(self, result: Term | None, in_denominator: bool = False) -> Term:
        """Factors that stand side by side."""
        previous = None
        while True:
            item = self.items[0]
            if (
                previous is not None
                and _is_numeral(previous)
                and (item.kind == "NUMBER" or _is_simple_fraction(item))
            ):
                raise Unread(
                    r"two numbers side by side are unclear; write \cdot or +", item.position
                )
            factor = self.factor()
            result, previous = factor if result is None else result * factor, item
            if not self._has_factor():
                return result
            if in_denominator and self.items[0].kind == "OPERATOR":
                if not self.reader.choices.other_way("how far the denominator reaches"):
                    return result

    def factor(self) -> Term:
        for family in self.reader.symbols.families:
            if (term := family.factor(self)) is not None:
                family.is_used = True
                return term
        if (product := self._inner_product()) is not None:
            return product
        item = self.items.popleft()
        if self._is_indicator(item):
            return self._indicator(item)
        if item.kind == "NAME" and item.name not in self.reader.scope.bound:
            plain, item = item, as_average(item, self._next, self.reader.symbols)
            self.reader.unverifiable |= (
                {"P[\\cdot]": None} if (plain.text, item.text) == ("P", r"\E") else {}
            )
        if item.kind == "NAME":
            return self._symbol(item)
        if item.kind == "OPERATOR":
            return self._operator(item)
        if (item := vectors.as_norm(item)).text == vectors.NORM:
            return self.scripted(*vectors.norm(self.reader, item))
        return self.scripted(self._primary(item), item)

    @property
    def _next(self) -> Item | None:
        return self.items[0] if self.items else None

    def _first_factor(self, start: int = 0) -> list[Item]:
        """A symbol with its arguments, or one item."""
        items = [self.items[at] for at in range(start, min(start + 2, len(self.items)))]
        is_call = len(items) == 2 and items[0].kind == "NAME" and items[1].is_bracket("()")
        return (
            items
            if is_call and self.reader.symbols.is_function(items[0].name, self.reader.choices)
            else items[:1]
        )

    def _inner_product(self) -> Term | None:
        """uᵀv, and u · v between vectors."""
        reader, left = self.reader, self._first_factor()
        after = self.items[len(left)] if len(self.items) > len(left) else None
        if (plain := vectors.untransposed(left[-1], after)) is not None:
            left[-1], start = plain, len(left)
        elif (
            after is not None
            and (after.kind, after.text) == ("TIMES", r"\cdot")
            and reader.symbols.is_vector(left[0])
        ):
            start = len(left) + 1
            if not vectors.is_vector(alone(*self._first_factor(start)), reader.symbols):
                return None
        else:
            return None
        right = self._first_factor(start)
        goes_on = len(self.items) > start + len(right) and self.items[start + len(right)].kind in (
            "NAME",
            "fenced",
        )
        if not right or right[0].kind not in ("NAME", "fenced") or goes_on:
            raise Unmodelled("this product of vectors is not modelled", left[0].position)
        for _ in range(start + len(right)):
            self.items.popleft()
        return vectors.inner_product(reader, alone(*left), alone(*right))

    def _primary(self, item: Item) -> Term:
        reader = self.reader
        if item.kind == "NUMBER":
            return Number(Fraction(item.text))
        if item.kind == "fraction" and not _is_derivative(item):
            if item.text == r"\binom":
                return L.binomial(*map(reader.number, item.parts))
            return reader.value(item.parts[0]) / reader.number(item.parts[1])
        if item.kind == "root":
            return (L.root if item.parts[1:] else L.sqrt)(*map(reader.number, item.parts))
        if item.text.startswith(r"\begin{cases}"):
            return events.cases(reader, item.parts[0])
        return self._bracketed(item)

    def _bracketed(self, item: Item) -> Term:
        reader = self.reader
        if item.is_bracket("[]") and item.parts[0].is_formula:
            return L.indicator(reader.formula(item.parts[0]))
        if item.is_bracket(r"\{\}") and (lone := item.parts[0].item) and not lone.listings():
            raise Unmodelled("a set is no number", item.position)
        if item.is_bracket():
            return reader.value(item.parts[0])
        if item.text in _FENCES:
            return self._fenced(item)
        if item.text == vectors.INNER:
            return self._angled(item)
        if item.kind == "fenced" and len(item.parts[0].split(",", ";")) != 2:
            raise Unread(f"the brackets {item.text} do not match", item.position)
        raise Unmodelled("this notation is not modelled", item.position)

    def _fenced(self, item: Item) -> Term:
        """A floor, a ceiling, an absolute value or the size of a set."""
        reader = self.reader
        inside = item.parts[0].item if item.text == "||" else None
        if inside is not None and inside.above is None and reader.symbols.is_set(inside):
            if not is_calligraphic(inside.name):
                reader.may_be_random(inside.name)
            return L.size(domains.named_set(reader, inside))
        if inside is not None and inside.is_bracket(r"\{\}"):
            return L.Abs(reader.opaque_term(item.parts[0]))
        return _FENCES[item.text](reader.number(item.parts[0]))

    def _angled(self, item: Item) -> Term:
        parts = item.parts[0].split(",", r"\mid")
        try:
            if len(parts) == 2 and item.below is None:
                return vectors.inner_product(self.reader, *parts)
        except Unmodelled:
            pass
        if item.below is not None:
            raise Unmodelled("this inner product is not modelled", item.position)
        return self.reader.opaque_term(alone(replace(item, above=None)))

    def scripted(self, term: Term, item: Item) -> Term:
        """The term with the scripts of an item that is not a symbol."""
        if item.marks in ("_+", "^+") and item.is_bracket():
            term = L.Max(term, 0)
        elif item.marks or item.below is not None:
            raise Unmodelled("this script has no meaning that fracbound knows", item.position)
        return self._raised(term, item)

    def _raised(self, term: Term, item: Item) -> Term:
        term = L.factorial(term) if item.factorials else term
        if item.above is None:
            return term
        if any(inner.kind == "SYMBOL" for inner in next(item.above.products(), ())):
            raise Unmodelled("this superscript is no power", item.position)
        exponent = self.reader.number(item.above)
        return L.exp(exponent) if term == EULER and item.kind == "NAME" else term**exponent

    def _bracket(self, *kinds: str) -> Item | None:
        return self.items.popleft() if self.items and self.items[0].is_bracket(*kinds) else None

    def _symbol(self, item: Item) -> Term:
        reader, following = self.reader, self._next
        if following is not None and reader.is_order(item, following):
            return reader.opaque_term(alone(item, self.items.popleft()))
        if item.name == r"\nabla" and self._has_factor():
            raise Unmodelled("this gradient is not modelled", item.position)
        is_function = (
            following is not None
            and following.is_bracket("()", "[]")
            and reader.symbols.is_function(item.name, reader.choices)
        )
        bracket = self._bracket("()", "[]") if is_function else None
        term = symbol(reader, item, bracket)
        term = self._raised(
            term,
            replace(item, above=None) if has_upper_index(reader, item, bool(bracket)) else item,
        )
        return self.scripted(term, bracket) if bracket else term

    def _is_indicator(self, item: Item) -> bool:
        if item.text == r"\1":
            return True
        if item.text not in INDICATORS:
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
                raise Unmodelled("an indicator needs its condition", item.position)
            return self.scripted(L.indicator(reader.formula(bracket.parts[0])), bracket)
        inner = item.below.item
        is_condition = item.below.is_formula or (
            inner is not None and inner.is_bracket() and inner.parts[0].is_formula
        )
        if not is_condition and inner is not None and (bracket := self._bracket("()")):
            point = reader.argument(bracket.parts[0])
            return self.scripted(
                L.indicator(domains.collection(reader, item.below, point.sort)(point)), bracket
            )
        return self._raised(L.indicator(reader.formula(item.below)), item)

    def _operator(self, item: Item) -> Term:
        reader, name = self.reader, item.text
        if name in AVERAGES:
            return self._average(item)
        if name in domains.BINDERS:
            return self._large_operator(item)
        is_inverse = item.above is not None and written(item.above).startswith("-")
        if item.marks or is_inverse or (item.below is not None and name != r"\ln"):
            raise Unmodelled(f"this script on {name} is not modelled", item.position)
        bracket = self._bracket()
        with reader.scoped(in_vector=False):
            argument = reader.number(bracket.parts[0]) if bracket else self._bare_argument(item)
        if name not in _FUNCTIONS:
            reader.opaque[name] = None
        value = _FUNCTIONS.get(name, Var(name, function(REAL, REAL)))(argument)
        value = self._raised(
            value if item.below is None else value / L.ln(reader.number(item.below)), item
        )
        return self.scripted(value, bracket) if bracket else value

    def _large_operator(self, item: Item) -> Term:
        reader, following = self.reader, self._next
        if (
            item.below is None
            and item.text in (r"\max", r"\min", r"\sup", r"\inf")
            and following
            and following.is_bracket()
        ):
            bracket, entries = self.items.popleft(), following.parts[0].split(",")
            if len(entries) < 2 or any(
                not entry.relation or entry.is_formula or written(entry) == r"\dots"
                for entry in entries
            ):
                return self.scripted(
                    reader.opaque_term(alone(item, replace(bracket, above=None))), bracket
                )
            extreme = reduce(
                L.Max if item.text in (r"\max", r"\sup") else L.Min, map(reader.number, entries)
            )
            return self.scripted(self._raised(extreme, item), bracket)
        if (self.items and not self._has_factor()) or not (self.items or self.later):
            raise Unread(f"{item.text} needs something to act on", item.position)
        items, later = self.items.copy(), self.later.copy()
        try:
            if item.text in _FOLDS and not item.marks:
                return self._folded(
                    item if item.below is not None else self._with_evident_index(item)
                )
        except Unmodelled:
            if reader.scope.in_vector:
                raise
            self.items = items
            self.later.clear()
            self.later += later
        if reader.scope.in_vector:
            raise Unmodelled(f"{item.text} is not modelled", item.position)
        first, *rest = (
            self._integrand()
            if item.text.endswith("int")
            else self._operand(domains.mentioned(item) or reader.indices, "")
        )
        return reader.opaque_term(
            expression(
                [Summand("", [item]), first, *rest]
                if first.signs
                else [Summand("", [item, *first.items]), *rest]
            )
        )

    def _with_evident_index(self, item: Item) -> Item:
        """Σ xᵢ runs over i."""
        scripts = [
            inner.below
            for inner in (alone(*self.items).items() if self.items else ())
            if inner.kind == "NAME" and inner.below
        ]
        indices = {
            i.name: i
            for script in scripts
            for i in script.items()
            if i.kind == "NAME" and i.name not in self.reader.scope.bound
        }
        if len(indices) != 1 or item.above is not None:
            raise Unmodelled(f"{item.text} needs an index", item.position)
        return replace(item, below=alone(*indices.values()))

    def _folded(self, item: Item) -> Term:
        reader, names = self.reader, domains.mentioned(item)
        ahead = [Summand("", list(self.items))] if self.items else [self.later[0]]
        body = expression([*ahead, *reader.reached(self.later.copy(), names)])
        ranges, term = domains.over(
            reader,
            item,
            body,
            lambda bound: reader.side(self._operand(bound, item.text), not reader.scope.in_vector),
        )
        for variable, domain in reversed(ranges):
            if (
                isinstance(domain, Var)
                and domain.name in (UNSTATED, UNSTATED + variable.name)
                and _is_calculated_with(variable, term)
            ):
                domain = Lambda(variable, L.TRUE)
            term = _FOLDS[item.text](domain, Lambda(variable, term))
        return term

    def _operand(self, names: set[str], operator: str) -> list[Summand]:
        """The rest of the product, and the later summands that hold the operator's variable."""
        first = Summand("", list(self.items)) if self.items else self.later.popleft()
        self.items.clear()
        return [first, *self.reader.reached(self.later, names, operator)]

    def _integrand(self) -> list[Summand]:
        """As far as the last differential before the next integral of its own."""
        summands = [Summand("", list(self.items)), *self.later] if self.items else list(self.later)
        open_integrals = 1
        for count, summand in enumerate(summands):
            for at, item in enumerate(summand.items):
                open_integrals += item.text.endswith("int")
                is_differential = (
                    item.text in DIFFERENTIALS[:2]
                    and item.is_plain
                    and summand.items[at + 1 : at + 2]
                )
                open_integrals -= bool(is_differential and summand.items[at + 1].kind == "NAME")
                rest = summand.items[at + 2 :]
                if not open_integrals and (
                    not rest or rest[0].kind == "TIMES" or rest[0].text.endswith("int")
                ):
                    for _ in range(count + (not self.items)):
                        self.later.popleft()
                    self.items = deque(rest)
                    return [*summands[:count], summand._replace(items=summand.items[: at + 2])]
            if open_integrals <= 0:
                break
        else:
            count = 0
        for _ in range(count + (not self.items)):
            self.later.popleft()
        self.items.clear()
        return summands[: count + 1]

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
        if (
            len(self.items) > 1
            and self.items[0].text == "/"
            and self.items[1].kind not in ("OPERATOR", "SIGN")
        ):
            if choices.other_way(f"whether the slash is inside {operator.text}"):
                self.items.popleft()
                result /= self._run(None, in_denominator=True)
        return result

    def _average(self, item: Item) -> Term:
        reader, bracket = self.reader, self._bracket()
        if bracket is None and (item.text in (r"\P", r"\Cov") or not self._has_factor()):
            raise Unmodelled(f"{item.text[1:]} needs brackets", item.position)
        if (
            bracket is not None
            and item.text == r"\E"
            and bracket.text == "()"
            and len(bracket.parts[0].entries) == 1
        ):
            goes_on = bracket.above is not None or (
                self._next is not None and self._next.is_bracket("()")
            )
            # E(X)² is likelier the square of a mean, and E(X − μ)² the mean of a square.
            inner = next(bracket.parts[0].items(), bracket)
            relation = bracket.parts[0].relation
            is_sum = bool(relation and relation.sides[0][1:]) or inner.text == r"\sum"
            question = "whether E reaches past its round bracket"
            if goes_on and reader.choices.other_way(question) != is_sum:
                self.items.appendleft(bracket)
                bracket = None
        value = average(
            reader, item, bracket.parts[0] if bracket else None, lambda: self._averaged(item)
        )
        is_power = (
            item.above is not None
            and item.above.item is not None
            and item.above.item.kind == "NUMBER"
        )
        value = self._raised(value, item) if is_power else value
        return self.scripted(value, bracket) if bracket else value

    def _averaged(self, operator: Item) -> Term:
        """The factors up to the next E, and the later summands that hold what this one draws."""
        result = self.factor()
        while self._has_factor() and self.items[0].text not in AVERAGES:
            if self.items[0].kind != "OPERATOR" and self.reader.choices.other_way(
                f"how far {operator.text} reaches"
            ):
                return result
            result *= self.factor()
        reached = (
            []
            if self.items
            else self.reader.reached(
                self.later.copy(), drawn_names(operator) - self.reader.scope.bound.keys()
            )
        )
        if (
            reached
            and self.reader.laws.declared
            and not self.reader.choices.other_way("whether E reaches past + and −")
        ):
            return result + self.reader.side([self.later.popleft() for _ in reached])
        return result


def _is_derivative(fraction: Item) -> bool:
    above, below = (next(part.products(), ()) for part in fraction.parts)
    is_differential = (
        len(below) > 1
        and below[0].text in DIFFERENTIALS
        and below[0].is_plain
        and below[1].kind == "NAME"
    )
    return (
        is_differential
        and bool(above)
        and above[0].text == below[0].text
        and above[0].below is None
    )


def _is_calculated_with(variable: Var, term: Term) -> bool:
    """Whether the variable occurs other than as the argument of an unknown function."""
    if variable not in term.free or variable.sort != REAL:
        return False
    if isinstance(term, Lambda):
        return _is_calculated_with(variable, term.body)
    parts = [part for part in term.operands if part != variable or term.operator is not None]
    return term == variable or any(_is_calculated_with(variable, part) for part in parts)


def _is_numeral(item: Item) -> bool:
    return item.kind == "NUMBER" and item.is_plain


def _is_simple_fraction(item: Item) -> bool:
    return item.text == r"\frac" and all(
        part.item is not None and _is_numeral(part.item) for part in item.parts
    )
