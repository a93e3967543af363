"""A term as LaTeX, in its author's form and order."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from theory.logic.proof.abbreviation import own_variable
from theory.logic.proof.formulas import conjuncts, factors
from theory.logic.proof.matching import head_of, plain_name
from theory.logic.terms import core
from theory.logic.terms import language as L
from theory.logic.terms.core import Const, Lambda, Number, Term, Var, contract, subterms
from theory.logic.terms.sorts import BOOL, OUTCOME
from theory.logic.terms.unstated import UNSTATED
from theory.printing.breaks import AT_FACTOR, AT_RELATION, AT_TERM, AT_WORD, deeper, unbroken, width
from theory.printing.names import script, spell
from theory.printing.notation import GENERAL, Binding, Notation
from theory.printing.shapes import (
    alternatives,
    chained,
    coordinate,
    is_first_n,
    is_membership,
    is_sign,
)

_RELATIONS = {core.EQ: "=", core.LE: r"\le", core.LT: "<", core.GE: r"\ge", core.GT: ">"}
_LARGE_OPERATORS = {
    L.SUM: r"\sum",
    L.VECTOR_SUM: r"\sum",
    L.PRODUCT: r"\prod",
    L.SUP: r"\sup",
    L.INF: r"\inf",
}
_ON_RANGES = {L.SUP: r"\max", L.INF: r"\min"}
_SIZES = {r"\bigg": r"\\sum|\\prod|cases", r"\Big": r"\\frac|\\sup|\\inf_|\\m[axin]+_|\\binom"}


class NoNotation(LookupError):
    """The term holds a constant that the printer was given no way to write."""


class Piece(NamedTuple):
    text: str  # With marks where a line may break.
    binding: Binding = Binding.ATOM
    # Variables of the sums and suprema that are open at its end.
    trailing: frozenset[str] = frozenset()


class Printer:
    def __init__(
        self,
        notation: Mapping[Const, Notation] | None = None,
        names: Mapping[str, str] | None = None,
        understood_laws: Collection[Term] = (),
        inline: bool = False,
        widest_root: float = math.inf,
        typeset: bool = False,
    ) -> None:
        """`names` respells variables. An understood law is left out of the subscript of E and P.

        A radical cannot break, so one wider than `widest_root` points is written as a power,
        and so wide a fraction as a product.
        `typeset` is for our own results, where n(n − 1) cannot be taken for a call.
        """
        self.widest_root = widest_root
        self.typeset = typeset
        self.notation = GENERAL | dict(notation or {})
        self.names = names or {}
        self.understood_laws = understood_laws
        self.inline = inline
        self.in_prose = False
        self._special: dict[Const, Callable[..., Piece]] = {
            core.ADD: lambda a, b: self._sum(a, "+", b),
            core.SUBTRACT: lambda a, b: self._sum(a, "-", b),
            core.MULTIPLY: self._product,
            core.DIVIDE: self._fraction,
            core.POWER: self._power,
            core.NEGATE: self._negation,
            core.NOT: self._not,
            core.AND: lambda a, b: self._connective(a, r"\text{ and }", b, Binding.AND),
            core.OR: lambda a, b: self._connective(a, r"\text{ or }", b, Binding.OR),
            core.IMPLIES: lambda a, b: self._connective(a, r"\implies", b, Binding.SENTENCE),
            L.FORALL: lambda body: self._quantifier(r"\forall", body, core.IMPLIES),
            L.EXISTS: lambda body: self._quantifier(r"\exists", body, core.AND),
            L.EXPECTATION: lambda law, body: self._mean(law, body, L.EXPECTATION),
            L.PROBABILITY: lambda law, event: self._mean(law, event, L.PROBABILITY),
            L.Abs: lambda a: Piece(self.fence(r"\lvert ", self.text(a), r"\rvert")),
            L.floor: lambda a: Piece(self.fence(r"\lfloor ", self.low(a), r"\rfloor")),
            L.indicator: lambda a: Piece(
                r"\mathbf{1}" + self.fence("[", self.formula(a).text, "]")
            ),
            L.ceil: lambda a: Piece(self.fence(r"\lceil ", self.low(a), r"\rceil")),
            L.VARIANCE: lambda _, *variables: self._moment("Var", variables),
            L.COVARIANCE: lambda _, *variables: self._moment("Cov", variables),
            L.sqrt: self._root,
            L.ln: self._logarithm,
            L.If: self._cases,
            L.ProductLaw: self._product_law,
        }

    def __call__(self, term: Term) -> str:
        return unbroken(self.formula(term).text)

    def for_prose(self) -> Printer:
        """The same printer, but with slashes for fractions, which would spread the lines."""
        printer = Printer(
            self.notation, self.names, self.understood_laws, True, typeset=self.typeset
        )
        printer.in_prose = True
        return printer

    def text(self, term: Term, at_least: Binding = Binding.SENTENCE) -> str:
        return self.held(self.piece(term), at_least).text

    def held(self, piece: Piece, at_least: Binding) -> Piece:
        return piece if piece.binding >= at_least else Piece(self.fence("(", piece.text, ")"))

    def fence(self, left: str, text: str, right: str) -> str:
        """Brackets of a fixed size, which unlike \\left and \\right can span a line break."""
        size = next((size for size, tall in _SIZES.items() if re.search(tall, text)), None)
        if size is None:
            return left + deeper(text) + right
        size = r"\big" if self.inline else size
        return f"{size}l{left}{deeper(text)}{size}r{right}"

    def formula(self, term: Term) -> Piece:
        """Like `piece`, but a sign that is used as a truth value says that it is 1."""
        piece = self.piece(term)
        return Piece(f"{piece.text} = 1", Binding.RELATION) if is_sign(term) else piece

    def piece(self, term: Term) -> Piece:
        term = contract(term)
        operator, operands = term.operator, term.operands
        if isinstance(term, Number):
            return (self.typeset and _round_number(term.value)) or _number(term.value)
        if isinstance(term, Lambda):
            return self._function(term)
        if operator is None:
            return self._application(term)
        if operator in (L.Range, L.Image):
            return (
                self._membership(operands[2], head_of(term)(*operands[:2]))
                if operands[2:]
                else self._set(term)
            )
        if term.sort.is_function:
            return self._function(term)
        return self._operation(operator, term)

    def _operation(self, operator: Const, term: Term) -> Piece:
        operands = term.operands
        if term == L.exp(1):
            return Piece(r"\mathrm{e}")
        if operator in _RELATIONS:
            return self._relation(operator, *operands)
        if operator in _LARGE_OPERATORS:
            return self._large_operator(operator, *operands)
        if self.typeset and operator in (L.BoundedOn, L.Disjoint):
            return self._spelled_out(operator, *operands)
        if self.typeset and operator in (L.Min, L.Max):
            return Piece(
                f"\\{operator.name}"
                + self.fence("(", ", ".join(map(self.text, chained(term))), ")")
            )
        if operator in self._special:
            return self._special[operator](*operands)
        if operator not in self.notation:
            raise NoNotation(operator)
        return self._by_template(self.notation[operator], operands)

    def _spelled_out(self, operator: Const, first: Term, second: Term) -> Piece:
        """A property of a function or a family, said of its values."""
        if operator is L.BoundedOn:
            variable = own_variable(second, first)
            largest = self.text(L.Sup(variable, first, L.Abs(second(variable))))
            return Piece(rf"{largest} {AT_RELATION}< \infty", Binding.RELATION)
        index = own_variable(Lambda(Var("i"), first(Var("i"))), second)
        sets = rf"{self.text(first(index))} \text{{ with }} {self.text(second(index))}"
        return Piece(
            rf"\text{{the sets }} {sets} \text{{ are pairwise disjoint}}", Binding.RELATION
        )

    def _by_template(self, notation: Notation, operands: Sequence[Term]) -> Piece:
        def operand(place: re.Match[str]) -> str:
            term = operands[int(place[1]) - 1]
            if notation.template[: place.start()].endswith("_{") and is_first_n(term):
                term = contract(term).operands[1]
            text = self.text(term, notation.operands)
            text = (
                self._ready_for_exponent(text)
                if notation.template[place.end() :].startswith("^")
                else text
            )
            text = (
                f"{{{text}}}"
                if "]" in text and notation.template[place.end() :].startswith("]")
                else text
            )
            return unbroken(text) if notation.template[: place.start()].endswith("{") else text

        text = re.sub(r"#(\d)", operand, notation.template)
        return Piece(
            re.sub("⟨(.*)⟩", lambda inside: self.fence("(", inside[1], ")"), text), notation.binding
        )

    def compact(self, term: Term) -> str:
        """Where a stacked fraction would be cramped, a simple one takes a slash."""
        if term.operator is core.DIVIDE and all(
            isinstance(part, Var | Number) for part in term.operands
        ):
            above, below = (self.piece(part) for part in term.operands)
            if above.binding == below.binding == Binding.ATOM:
                return f"{above.text}/{below.text}"
        return self.text(term)

    def _logarithm(self, term: Term) -> Piece:
        """The odds of a confidence bound take a slash, if they are a quotient of products."""
        is_flat = term.operator is core.DIVIDE and all(
            isinstance(factor, Var | Number) or factor == L.exp(1)
            for side in term.operands
            for factor in factors(side)
        )
        text = (
            self._slashed(*term.operands).text if self.typeset and is_flat else self.compact(term)
        )
        return Piece(r"\ln" + self.fence("(", text, ")"))

    def low(self, term: Term) -> str:
        """For a limit or a rounded quotient, where a count such as n(n − 1)/2 takes a slash."""
        is_count = term.operator is core.DIVIDE and all(
            part.operator is not L.ln for part in subterms(term)
        )
        return self._slashed(*term.operands).text if self.typeset and is_count else self.text(term)

    def _slashed(self, above: Term, below: Term) -> Piece:
        first = self.piece(above)
        first = self.held(first, Binding.ATOM if first.trailing else Binding.PRODUCT)
        return Piece(f"{first.text}/{self.text(below, Binding.POWER)}", Binding.SUM)

    def name(self, variable: Var) -> str:
        name = plain_name(variable)
        if name in self.names:
            return self.names[name]
        if name.startswith("("):
            return "(" + ", ".join(self.name(Var(part)) for part in name[1:-1].split(", ")) + ")"
        return spell(name, bool(variable.subscripts), self.names)

    def _application(self, term: Term) -> Piece:
        head = head_of(term)
        arguments = term.operands
        if not isinstance(head, Var):
            raise TypeError(f"{term} lies under a binder that was not opened")
        if arguments and arguments[-1].sort == OUTCOME:
            arguments = arguments[:-1]
        elif term.sort == BOOL and len(arguments) > head.subscripts:
            return self._membership(arguments[-1], head(*arguments[:-1]))
        text = self.name(head)
        scripts = arguments[: head.subscripts]
        rest = arguments[head.subscripts :]
        if scripts:
            text = f"{{{text}}}" if "_" in text else text
            text += "_" + script(unbroken(",".join(map(self._subscript, scripts))))
        listed = f", {AT_TERM}".join(map(self.text, rest))
        return Piece(text + (self.fence("(", listed, ")") if rest else ""))

    def _subscript(self, term: Term) -> str:
        """x_{ij} has two subscripts, so a product of letters takes brackets."""
        is_letters = term.operator is core.MULTIPLY and not isinstance(term.operands[0], Number)
        return f"({self.text(term)})" if is_letters else self.compact(term)

    def _membership(self, element: Term, among: Term) -> Piece:
        return Piece(rf"{self.text(element)} \in {self.text(among)}", Binding.RELATION)

    def _set(self, term: Term) -> Piece:
        first, second = term.operands
        if term.operator is L.Image:
            variable = own_variable(first)
            members = rf"{self.text(first(variable))} :{AT_WORD} {self.text(second(variable))}"
            return Piece(self.fence(r"\{", members, r"\}"))
        if first == Number(1):
            return Piece(
                self.fence("[", self.low(second), "]") if self.typeset else f"[{self.text(second)}]"
            )
        return Piece(rf"\{{{self.text(first)}, \dots, {self.text(second)}\}}")

    def _function(self, term: Term) -> Piece:
        variable = own_variable(term)
        body = term(variable)
        head = head_of(body)
        if (
            body.operator in self.notation
            and self.notation[body.operator].explained
            and body.operands == (variable,)
        ):
            return Piece(self.notation[body.operator].template.partition("⟨")[0])
        if isinstance(head, Var) and head.subscripts == 1 and body.operands[:1] == (variable,):
            # The whole family: φ(S) for the sequence of the φᵢ(S).
            if not any(variable in rest.free for rest in body.operands[1:]) and body.sort != BOOL:
                return Piece(
                    self.name(head)
                    + self.fence("(", ", ".join(map(self.text, body.operands[1:])), ")")
                )
        if body.sort == BOOL:
            return self._set_builder(variable, body)
        if variable not in body.free:
            return self.piece(body)
        if (
            isinstance(body, Lambda)
            and body.variable.subscripts
            and body == coordinate(body.variable, variable)
        ):
            return Piece(r"\mathrm{id}")
        if isinstance(head, Var) and len(body.operands) == 1 and not head.subscripts:
            inner = contract(Lambda(variable, body.operands[0]))
            if isinstance(inner, Var) and head != variable and not inner.subscripts:
                return Piece(rf"{self.name(head)} \circ {self.name(inner)}", Binding.PRODUCT)
        return Piece(
            self.fence("(", rf"{self.name(variable)} {AT_WORD}\mapsto {self.text(body)}", ")")
        )

    def _set_builder(self, variable: Var, guard: Term) -> Piece:
        if values := alternatives(guard, variable):
            return Piece(self.fence(r"\{", ", ".join(map(self.text, values)), r"\}"))
        members = self.name(variable)
        if guard.operator is core.AND and is_membership(guard.operands[0], variable):
            members = self.text(guard.operands[0])
            guard = guard.operands[1]
        return Piece(self.fence(r"\{", f"{members} :{AT_WORD} {self.formula(guard).text}", r"\}"))

    def _relation(self, relation: Const, left: Term, right: Term) -> Piece:
        is_logical = left.sort == BOOL and not is_sign(left)
        symbol, tight = (r"\iff", Binding.OR) if is_logical else (_RELATIONS[relation], Binding.SUM)
        text = f"{self.text(left, tight)} {AT_RELATION}{symbol} {self.text(right, tight)}"
        return Piece(text, Binding.SENTENCE if is_logical else Binding.RELATION)

    def _not(self, claim: Term) -> Piece:
        if is_sign(claim):
            return Piece(f"{self.text(claim)} = -1", Binding.RELATION)
        if claim.operator is core.EQ and claim.operands[0].sort != BOOL:
            left, right = (self.text(side, Binding.SUM) for side in claim.operands)
            return Piece(rf"{left} {AT_RELATION}\ne {right}", Binding.RELATION)
        if claim.operator is L.NonEmpty:
            return Piece(rf"{self.text(claim.operands[0])} = \emptyset", Binding.RELATION)
        return Piece(r"\neg " + self.text(claim, Binding.ATOM), Binding.RELATION)

    def _connective(self, left: Term, word: str, right: Term, binding: Binding) -> Piece:
        same = core.AND if binding == Binding.AND else core.OR
        if (
            binding == Binding.AND
            and left.operator is L.integer
            and right == (left.operands[0] >= 0)
        ):
            return Piece(rf"{self.text(left.operands[0])} \in \mathbb{{N}}_0", Binding.RELATION)
        if (
            binding == Binding.AND
            and left.operator in (core.LE, core.LT)
            and right.operator in (core.LE, core.LT)
        ):
            if left.operands[1] == right.operands[0] and right.operator is not None:
                last = self.text(right.operands[1], Binding.SUM)
                tail = f"{AT_RELATION}{_RELATIONS[right.operator]} {last}"
                return Piece(f"{self.text(left)} {tail}", Binding.RELATION)
        tight = Binding.RELATION if binding > Binding.SENTENCE else binding
        first = self.held(
            self.formula(left),
            binding if left.operator is same and tight else max(tight, Binding.OR),
        )
        second = self.held(self.formula(right), tight)
        return Piece(f"{first.text} {AT_WORD}{word} {second.text}", binding)

    def scope(self, body: Term, joiner: Const) -> tuple[str, Term]:
        """`x \\in A` and the claim, for the body of a quantifier."""
        variable = own_variable(body)
        claim = body(variable)
        if claim.operator is joiner and self._is_scope(claim.operands[0], variable):
            is_unstated = any(free.name.startswith(UNSTATED) for free in claim.operands[0].free)
            member = self.name(variable) if is_unstated else self.text(claim.operands[0])
            return member, claim.operands[1]
        return self.name(variable), claim

    def _is_scope(self, guard: Term, variable: Var) -> bool:
        """Whether the guard is written as the variable and then what it is, as in `k ∈ ℕ`."""
        written = self.notation.get(guard.operator) if guard.operator is not None else None
        if self.typeset and written and written.template.startswith((r"#1 \in", r"#1 \text{ with")):
            return guard.operands[0] == variable
        return is_membership(guard, variable)

    def _quantifier(self, symbol: str, body: Term, joiner: Const) -> Piece:
        scope, claim = self.scope(body, joiner)
        return Piece(
            rf"{symbol} {scope}\colon {AT_WORD}{self.formula(claim).text}", Binding.SENTENCE
        )

    def _sum(self, left: Term, sign: str, right: Term) -> Piece:
        first = self.held(self.piece(left), Binding.SUM)
        second = self.piece(right)
        if right.operator is not core.DIVIDE:
            second = self.held(second, Binding.PRODUCT)
        if not first.trailing.isdisjoint(variable.name for variable in right.free):
            first = Piece(self.fence("(", first.text, ")"))
        return Piece(
            f"{first.text} {AT_TERM}{sign} {second.text}",
            Binding.SUM,
            first.trailing | second.trailing,
        )

    def _negation(self, term: Term) -> Piece:
        piece = self.held(self.piece(term), Binding.PRODUCT)
        return Piece("-" + piece.text, Binding.SUM, piece.trailing)

    def _product(self, left: Term, right: Term) -> Piece:
        first, second = self.piece(left), self.piece(right)
        first = self.held(first, Binding.ATOM if first.trailing else Binding.PRODUCT)
        stands_alone = right.operator in _LARGE_OPERATORS
        second = second if stands_alone else self.held(second, Binding.POWER)
        # 2·3 is not 23, and 2·½ is not two and a half.
        numeral = second.text[0].isdigit() or (
            first.text[-1].isdigit() and second.text.startswith(r"\frac")
        )
        # a(b) looks like a call.
        last = left.operands[1] if left.operator is core.MULTIPLY else left
        is_number = isinstance(last, Number) or (self.typeset and isinstance(last, Var))
        numeral |= last.operator in (None, core.POWER) and not is_number and _opens(second.text)
        tight = isinstance(left, Number) and first.binding == Binding.ATOM
        space = "" if tight else f" {AT_FACTOR}"
        gap = rf" {AT_TERM}\cdot " if numeral else space
        return Piece(first.text + gap + second.text, Binding.PRODUCT, second.trailing)

    def _fraction(self, above: Term, below: Term) -> Piece:
        if self.in_prose:
            return self._slashed(above, below)
        text = unbroken(rf"\frac{{{self.compact(above)}}}{{{self.compact(below)}}}")
        if self._is_too_wide(text) and above != Number(1):
            first, *rest = factors(above)
            if not rest or self._is_too_wide(self.text(first)):
                return self._product(1 / below, above)
            return self._product(first / below, reduce(Term.__mul__, rest))
        return Piece(text, Binding.POWER)

    def _is_too_wide(self, text: str) -> bool:
        return self.widest_root < math.inf and width(text) > self.widest_root

    def _power(self, base: Term, exponent: Term) -> Piece:
        text = self.text(base, Binding.ATOM)
        text = (
            self.fence("(", text, ")")
            if base.operator in (L.sqrt, L.EXPECTATION)
            else self._ready_for_exponent(text)
        )
        return Piece(f"{text}^{script(unbroken(self.compact(exponent)))}", Binding.POWER)

    def _ready_for_exponent(self, text: str) -> str:
        has_one = re.search(r"(\^(.|\{[^{}]*\})|')(_(.|\{.*\}))?$", text)
        return self.fence("(", text, ")") if has_one else text

    def _root(self, term: Term) -> Piece:
        text = self.text(term)
        if self._is_too_wide(text):
            return Piece(self.fence("(", text, ")") + "^{1/2}", Binding.POWER)
        return Piece(rf"\sqrt{{{unbroken(text)}}}")

    def _cases(self, condition: Term, if_so: Term, if_not: Term) -> Piece:
        rows = rf"{self(if_so)} & \text{{if }} {self(condition)}"
        while if_not.operator is L.If:
            condition, if_so, if_not = if_not.operands
            rows += rf" \\ {self(if_so)} & \text{{if }} {self(condition)}"
        if if_not != Number(1) / 0:
            rows += rf" \\ {self(if_not)} & \text{{otherwise}}"
        return Piece(rf"\begin{{cases}} {rows} \end{{cases}}", Binding.POWER)

    def _large_operator(self, operator: Const, domain: Term, function: Term) -> Piece:
        variable = own_variable(function, domain)
        domain = contract(domain)
        body = function(variable)
        if operator is L.SUM and body == Number(1) and domain.operator is not L.Range:
            return Piece(rf"\lvert {self.text(domain)} \rvert")
        if (
            operator in _ON_RANGES
            and body == variable
            and isinstance(domain, Lambda)
            and self.typeset
        ):
            return Piece(f"{_LARGE_OPERATORS[operator]} {self.text(domain)}", Binding.POWER)
        symbol = (_LARGE_OPERATORS | (_ON_RANGES if domain.operator is L.Range else {}))[operator]
        if any(free.name.startswith(UNSTATED) for free in domain.free):
            limits = f"_{{{self.name(variable)}}}"
        elif domain(variable) == L.TRUE:
            limits = rf"_{{{self.name(variable)} \in \mathbb{{R}}}}"
        elif domain.operator is L.Range and operator not in _ON_RANGES:
            low, high = (unbroken(self.low(limit)) for limit in domain.operands)
            limits = f"_{{{self.name(variable)}={low}}}^{{{high}}}"
        else:
            limits = f"_{{{self._condition(domain(variable), variable)}}}"
        piece = self.piece(body)
        piece = (
            piece if piece.binding >= Binding.PRODUCT else Piece(self.fence("[", piece.text, "]"))
        )
        text = f"{symbol}{limits} {piece.text}"
        return Piece(text, Binding.PRODUCT, piece.trailing | {variable.name})

    def _condition(self, guard: Term, variable: Var) -> str:
        values = alternatives(guard, variable)
        if values:
            return rf"{self.name(variable)} \in \{{{', '.join(map(self, values))}\}}"
        is_filtered = guard.operator is core.AND and is_membership(guard.operands[0], variable)
        return " : ".join(map(self, guard.operands)) if is_filtered else self(guard)

    def _moment(self, name: str, variables: Sequence[Term]) -> Piece:
        inside = ", ".join(self.text(variable(own_variable(variable))) for variable in variables)
        return Piece(rf"\operatorname{{{name}}}" + self.fence("(", inside, ")"))

    def _drawn(self, law: Term, function: Term) -> tuple[str, Term]:
        variable = own_variable(function, law)
        understood = law in self.understood_laws or (
            law.operator is L.ProductLaw and law == L.signs(law.operands[0])
        )
        return self.name(variable) + ("" if understood else rf" \sim {self(law)}"), function(
            variable
        )

    def _mean(self, law: Term, function: Term, operator: Const) -> Piece:
        """E or P. Several draws in a row share one sign, since E of a P is a P."""
        if function.sort.parts[0] == OUTCOME:
            body = function(own_variable(function))
            sign, left, right = ("P", "(", ")") if operator is L.PROBABILITY else ("E", "[", "]")
            return Piece(rf"\mathbb{{{sign}}}" + self.fence(left, self.formula(body).text, right))
        drawn, body = self._drawn(law, function)
        while operator is L.EXPECTATION and (following := body.operator) in (
            L.EXPECTATION,
            L.PROBABILITY,
        ):
            if following is None or (following is L.PROBABILITY and law.operator is L.ProductLaw):
                break
            operator = following
            (more, body) = self._drawn(*body.operands)
            drawn += rf",\, {more}"
        if operator is L.PROBABILITY:
            return Piece(
                rf"\mathbb{{P}}_{{{drawn}}}" + self.fence("(", self.formula(body).text, ")")
            )
        return Piece(rf"\mathbb{{E}}_{{{drawn}}}" + self.fence("[", self.text(body), "]"))

    def _product_law(self, count: Term, laws: Term) -> Piece:
        index = Var("p") if not isinstance(laws, Lambda) else own_variable(laws)
        if index not in laws(index).free:
            base = self._ready_for_exponent(self.text(laws(index), Binding.ATOM))
            return Piece(f"{base}^{script(self(count))}", Binding.POWER)
        return Piece(
            rf"\bigotimes_{{{self.name(index)}=1}}^{{{self(count)}}} {self(laws(index))}",
            Binding.PRODUCT,
        )

    def definition(self, symbol: Term, meaning: Term) -> str:
        relation = r"\iff" if meaning.sort == BOOL else "="
        return f"{self(symbol)} {AT_RELATION}{relation} {self.formula(meaning).text}"

    def sentence(self, claim: Term) -> str:
        """A hypothesis as people say it, with its quantifiers last."""
        scopes = []
        while claim.operator is L.FORALL:
            scope, claim = self.scope(claim.operands[0], core.IMPLIES)
            scopes.append(unbroken(scope))
        text = self(claim)
        if claim.operator is core.IMPLIES:
            premises = r" \text{ and } ".join(map(self, conjuncts(claim.operands[0])))
            text = self(claim.operands[1])
            scopes[-1:] = [rf"{''.join(scopes[-1:])} \text{{ with }} {premises}"]
        return text + (r" \text{ for all } " + r" \text{ and } ".join(scopes) if scopes else "")


def _opens(text: str) -> bool:
    return re.match(r"(\\[Bb]igg?l)?\(", text) is not None


def _round_number(value: Fraction) -> Piece | None:
    """5·10⁸, where the zeros would be hard to count."""
    if not (parts := re.fullmatch(r"([1-9]\d*?)(0{7,})", str(value))):
        return None
    power = f"10^{{{len(parts[2])}}}"
    return (
        Piece(power, Binding.POWER)
        if parts[1] == "1"
        else Piece(rf"{parts[1]} \cdot {power}", Binding.PRODUCT)
    )


def _number(value: Fraction) -> Piece:
    size = abs(value)
    places = next(
        (p for p in range(size.denominator.bit_length() + 1) if 10**p % size.denominator == 0), None
    )
    if places is None:
        piece = Piece(rf"\frac{{{size.numerator}}}{{{size.denominator}}}", Binding.POWER)
    else:
        digits = str(int(size * 10**places)).rjust(places + 1, "0")
        piece = Piece(f"{digits[:-places]}.{digits[-places:]}" if places else digits)
    return Piece("-" + piece.text, Binding.SUM) if value < 0 else piece
