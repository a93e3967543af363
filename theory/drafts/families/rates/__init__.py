"""Rates: O, o, Ω, Θ, Õ and ≲, with the symbols that grow and those that stay fixed."""

from collections.abc import Iterable, Sequence
from typing import Any

from theory.drafts.families.rates import notation, paths, proofs, regimes
from theory.drafts.families.rates.claims import Comparison, Limit, Rate, conjunction
from theory.drafts.formulas.tree import Item, Listing
from theory.drafts.reading.assumptions import Assumed
from theory.drafts.reading.family import Family
from theory.drafts.reading.printing import StepPrinter
from theory.drafts.reading.reader import Reader
from theory.drafts.reading.symbols import Symbols
from theory.drafts.refuting.hunt import Hunt
from theory.logic.kernel.rules import Theorem
from theory.logic.proof.formulas import conjuncts
from theory.logic.search import methods
from theory.logic.search.scope import Scope
from theory.logic.terms.core import Const, Term, Var, substitute
from theory.logic.terms.sorts import BOOL, REAL, function
from theory.printing.breaks import unbroken
from theory.printing.notation import Binding
from theory.printing.plain import plain
from theory.printing.printer import Piece

# Stands for small ≤ C·large, until the assumptions have shown which symbols vary.
_UP_TO_A_CONSTANT = Const("up_to_a_constant", function(REAL, REAL, BOOL))


class Rates(Family):
    _question: paths.Question

    def __init__(self) -> None:
        self._written: notation.Written | None = None
        self._limits: list[Limit] = []
        self._bound: set[str] = set()  # The names on the side that gives the rate.

    def declare(self, assumption: Listing, symbols: Symbols) -> bool:
        limits = notation.limits_of(assumption)
        symbols.subjects |= {limit.symbol.name for limit in limits or ()}
        return limits is not None

    def assume(self, assumption: Listing, reader: Reader, assumed: Assumed) -> Iterable[Term]:
        if self._written is None:
            return [reader.opaque_term(assumption, BOOL)]
        self._limits += notation.limits_of(assumption) or []
        return ()

    def relation(self, reader: Reader, left: Listing, sign: Item, right: Listing) -> Term | None:
        is_the_step = any(sign is own for r in reader.listings[0].relations for own in r.signs)
        found = notation.relation(reader, left, sign, right) if is_the_step else None
        if found is None:
            return None
        self._written = found
        self._bound = notation.names_in_the_bound(reader, left, sign, right)
        return conjunction([_UP_TO_A_CONSTANT(*pair) for pair in found.comparisons])

    def restated(self, reader: Reader, claim: Term, hypotheses: Sequence[Term]) -> Term:
        if self._written is None:
            return claim
        pairs = [Comparison(*part.operands) for part in conjuncts(claim)]
        constants, stated = reader.symbols.constant, [*hypotheses, *reader.facts]
        rate = regimes.rate_of(
            self._written._replace(comparisons=pairs), self._limits, constants, stated
        )
        symbols = {*rate.varying, *rate.fixed}
        facts = [part for h in stated for part in conjuncts(h) if part.free & symbols]
        self._question = paths.Question(
            rate,
            tuple(dict.fromkeys([*facts, *rate.guards])),
            bool(self._limits),
            frozenset(constants),
            frozenset(symbol for symbol in symbols if symbol.name in self._bound),
            self._written.may_hide_logarithms,
        )
        self.search = methods.Family(methods=(methods.Method(self.by_growth, is_final=True),))
        return rate.claim

    def by_growth(self, scope: Scope, goal: Term, depth: int) -> Theorem | None:
        rate = self._question.rate
        is_the_rate = goal.operands[0].operator is rate.claim.operands[0].operator
        return proofs.prove(scope, rate, goal) if is_the_rate else None

    def printed(self, printer: StepPrinter, term: Term) -> Piece | None:
        parts = conjuncts(term)
        if self._written is None or parts[0].operator is not _UP_TO_A_CONSTANT:
            return None
        rate = self._question.rate
        factor = r"C \, \mathrm{polylog} \cdot" if rate.hides_logarithms else r"C \cdot"
        pairs = (
            rf"{printer.text(small)} \le {factor} {printer.text(large, Binding.PRODUCT)}"
            for small, large in (part.operands for part in parts)
        )
        return Piece(r" \text{ and } ".join(pairs) + _regime(printer, rate), Binding.SENTENCE)

    def refutation(self, hunt: Hunt) -> dict[str, Any] | None:
        found = paths.failure(self._question) if self._written is not None else None
        if found is None:
            return None
        printer = hunt.problem.reading.printer
        rate = self._question.rate
        taken = {symbol.name for symbol in (*rate.varying, *rate.fixed)}
        letter = Var(next(name for name in ("s", "u", "s'", "s''") if name not in taken))
        path = {symbol: substitute(value, {paths.S: letter}) for symbol, value in found.path}
        meanings = regimes.definitions(self._question.facts)
        small, large = (substitute(paths.resolved(s, meanings), path) for s in found.comparison)
        values = {printer(symbol): plain(printer(value)) for symbol, value in path.items()}
        return {
            "values": values | {letter.name: "→ ∞"},
            "left": plain(printer(small)),
            "right": "C · " + plain(unbroken(printer.text(large, Binding.PRODUCT))),
        }


def _regime(printer: StepPrinter, rate: Rate) -> str:
    """Which constants C the step speaks of, what tends where, and what stays fixed."""
    text = rf" \text{{ for {'every' if rate.is_little else 'some'} }} C > 0"
    limits = [
        rf"{printer(limit.symbol)} \to " + ("0" if limit.is_to_zero else r"\infty")
        for limit in rate.limits
    ]
    if limits:
        text += r" \text{ as } " + ", ".join(limits)
    if rate.fixed:
        return text + r" \text{, with } " + ", ".join(map(printer, rate.fixed)) + r" \text{ fixed}"
    others = set(rate.varying) - regimes.definitions(rate.guards).keys()
    return text + (r" \text{, uniformly}" if len(others) > len(limits) else "")


FAMILY = Rates
