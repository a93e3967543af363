"""A proved chain as Python users see it."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from theory.bounds.results.naming import symbol_name
from theory.bounds.results.values import exact, settled
from theory.drafts.chains.joining import Joined
from theory.drafts.chains.links import links_of
from theory.drafts.theorems.citations import name_of, symbols_in
from theory.errors import InputError
from theory.logic.kernel.rules import Theorem
from theory.logic.proof import logic
from theory.logic.proof.matching import head_of, plain_name
from theory.logic.terms.core import EQ, GE, GT, LE, LT, Number, Term, Var, substitute
from theory.printing.page import in_text, prose
from theory.printing.plain import plain

_SIGNS: dict[Term | None, str] = {EQ: "=", LE: r"\le", LT: "<", GE: r"\ge", GT: ">"}


class Chain:
    """Steps that the kernel has joined into one theorem. `theory.chain` makes one."""

    id = "the chain"

    def __init__(self, steps: Sequence[object], assume: object) -> None:
        try:
            self._joined = Joined(links_of(steps, assume))
        except RecursionError:
            raise InputError("the chain is nested too deeply") from None
        self._vocabulary = self._joined.vocabulary
        self._readings = [link.reading for link in self._joined.links]

    @property
    def theorem(self) -> Theorem:
        """The kernel's theorem: the first side against the last, under `hypotheses`."""
        return self._joined.theorem

    @property
    def axioms(self) -> list[str]:
        """The names of the axioms that the proof rests on."""
        return sorted(self.theorem.axioms)

    @cached_property
    def reasons(self) -> list[str]:
        """For each step, the result that it cites or else the lemmas in its proof."""
        cited = self._vocabulary.cited
        return [
            cited[number].citation.statement.title
            if number in cited
            else ", ".join(found.outcome.lemmas)
            for number, found in enumerate(self._joined.attempts, 1)
        ]

    @cached_property
    def _sentences(self) -> dict[Term, str]:
        """The LaTeX of each formula that the theorem may assume, with the user's own first."""
        joined = self._joined
        printer = self._readings[0].printer
        found = {}
        for formula in (*joined.stated, *sorted(joined.given.hypotheses, key=repr)):
            name = joined.bounded.get(formula)
            text = printer.sentence(formula) if name is None else rf"{name} \text{{ is bounded}}"
            found[self._vocabulary.meant(formula)] = text
        for cited in self._vocabulary.cited.values():
            for formula in (*cited.hypotheses, *cited.opened()[1]):
                found.setdefault(formula, cited.citation.printer.sentence(formula))
        for formula in sorted(self.theorem.hypotheses - found.keys(), key=repr):
            found[formula] = printer.sentence(formula)
        return found

    @property
    def hypotheses(self) -> list[str]:
        """In LaTeX: the assumptions, and the cited results' hypotheses that were not proved."""
        formulas = sorted(self.theorem.hypotheses, key=list(self._sentences).index)
        return list(dict.fromkeys(self._sentences[formula] for formula in formulas))

    @property
    def definitions(self) -> list[str]:
        """In LaTeX: what the symbols that are defined, or taken from a result, stand for."""
        reading = self._readings[0]
        found = [
            f"{reading.printer(symbol)} = {reading.printer(meaning)}"
            for symbol, meaning in reading.assumed.definitions
        ]
        for cited in list(self._vocabulary.cited.values())[:1]:
            printer = cited.citation.printer
            for symbol, meaning in self._vocabulary.meanings.items():
                index = [Var("i")] if symbol.subscripts else []
                sides = [printer(symbol(*index)), printer(meaning(*index))]
                if sides[0] != sides[1]:
                    found.append(" = ".join(sides))
        return found

    def _lead_in(self) -> str:
        """The words between the hypotheses and the steps."""
        likely = self._vocabulary.likely
        if likely is None:
            return "Then"
        printer = likely.citation.printer
        level = printer(likely.theorem.claim.operands[1])
        assert likely.sample is not None
        words = f"Then, with probability at least ${level}$ over ${printer(likely.sample)}$,"
        variables = [f"${printer(v)}$" for v in self._joined.outer if isinstance(v, Var)]
        conditions = [
            in_text(self._sentences[c]) for c in self._joined.outer if not isinstance(c, Var)
        ]
        if variables:
            words += f" for all {', '.join(variables)}"
        if conditions:
            words += f" {'with' if variables else 'if'} {' and '.join(conditions)}"
        return words.removesuffix(",") + ","

    def _rows(self) -> list[tuple[str, str, str]]:
        """For each step: its left side if it is the first, its sign and right side, its reason."""
        rows: list[tuple[str, str, str]] = []
        for reading, reason in zip(self._readings, self.reasons, strict=True):
            left, right = map(reading.printer, reading.as_written.operands)
            sign = _SIGNS[reading.as_written.operator]
            rows.append(("" if rows else left, f"{sign} {right}", reason))
        return rows

    def _aligned(self, environment: str) -> str:
        rows = [rf"  {a} &{b} && \text{{{prose(reason)}}}" for a, b, reason in self._rows()]
        return f"\\begin{{{environment}}}\n" + " \\\\\n".join(rows) + f"\n\\end{{{environment}}}"

    def _words(self) -> list[str]:
        """What comes before the steps, as text with LaTeX."""
        sentences = []
        likely = self._vocabulary.likely
        if likely is not None and likely.sample is not None:
            printer = likely.citation.printer
            law = likely.theorem.claim.operands[0].operands[0]
            sentences.append(f"Let ${printer(likely.sample)}$ be drawn from ${printer(law)}$.")
        if self._vocabulary.has_points:
            sentences.append("Let the examples be coded as real numbers.")
        if self.hypotheses:
            sentences.append(f"Suppose that {'; '.join(map(in_text, self.hypotheses))}.")
        if self.definitions:
            sentences.append(f"Write {'; '.join(map(in_text, self.definitions))}.")
        for cited in self._vocabulary.cited.values():
            if assumed := cited.citation.result.assumed:
                sentences.append(f"Assumed, not derived by the kernel: {assumed}")
        return [*sentences, self._lead_in()] if sentences else []

    def latex(self, *, hypotheses: bool = True) -> str:
        """The steps as an `align*` with their reasons, after the words that they hold under."""
        return "\n".join([*(self._words() if hypotheses else []), self._aligned("align*")])

    def _repr_markdown_(self) -> str:
        return " ".join(self._words()) + f"\n\n$${self._aligned('aligned')}$$"

    def _repr_latex_(self) -> str:
        return self._repr_markdown_()

    def __str__(self) -> str:
        lines = []
        for sentence in self._words():
            pieces = sentence.split("$")
            pieces[1::2] = map(plain, pieces[1::2])
            lines.append("".join(pieces))
        for left, right, reason in self._rows():
            lines += [plain(left)] if left else []
            lines.append(f"  {plain(right)}    ({reason})")
        return "\n".join(lines)

    def __repr__(self) -> str:
        left = self._rows()[0][0]
        last = self._readings[-1]
        right = last.printer(last.as_written.operands[1])
        return f"<chain: {plain(f'{left} {_SIGNS[self._joined.sign]} {right}')}>"

    @cached_property
    def _unknowns(self) -> dict[Term, Var]:
        """A variable with a Python name for each symbol of the last side."""
        side = self._readings[-1].claim.operands[1]
        numbers = list(dict.fromkeys(symbols_in(side)))
        found: dict[Term, Var] = {}
        for number in numbers:
            head = head_of(number)
            is_only = sum(head_of(other) == head for other in numbers) == 1
            assert isinstance(head, Var)
            text = name_of(number)
            if head.subscripts or not is_only or not text:
                text = self._readings[-1].printer(number)
            found[number] = Var(symbol_name(text).replace("^*", "_star"))
        rest = _replaced(side, dict.fromkeys(numbers, Number(0)))
        for letter in sorted(rest.free, key=repr):
            found[letter] = Var(symbol_name(plain_name(letter)), letter.sort, letter.subscripts)
        names = [variable.name for variable in found.values()]
        if twice := [name for name in names if names.count(name) > 1]:
            raise InputError(f"two symbols of the bound are both called {twice[0]}; rename one")
        return found

    @cached_property
    def bound(self) -> Any:
        """The last side, in SymPy."""
        from theory.logic.bridge.to_sympy import to_sympy

        return to_sympy(_replaced(self._readings[-1].claim.operands[1], self._unknowns))

    @cached_property
    def symbols(self) -> dict[str, Any]:
        """Each name that `numeric.evaluate` takes for the bound, and its SymPy object."""
        from theory.logic.bridge.to_sympy import symbol

        return {variable.name: symbol(variable) for variable in self._unknowns.values()}

    def require(self, numbers: Mapping[str, object]) -> None:
        """Raises `InputError` if these values of its symbols break a hypothesis about numbers."""
        abstracted = self._vocabulary.abstracted
        unknowns = {abstracted(term): variable for term, variable in self._unknowns.items()}
        formulas = [*self._joined.stated, *self._joined.given.hypotheses]
        values = {Var(name): Number(exact(name, x)) for name, x in numbers.items()}
        settled([_replaced(formula, unknowns) for formula in formulas], values)


def _replaced(term: Term, values: Mapping[Any, Term]) -> Term:
    """The term with a value for each of these symbols. One such as f(x) goes before its x."""
    for symbol, value in values.items():
        if symbol.operands:
            term = logic.with_hole(term, symbol)(value)
    return substitute(term, {v: value for v, value in values.items() if isinstance(v, Var)})
