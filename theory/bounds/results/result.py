"""A result as Python users see it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from theory.bounds.results.catalogue import RANGES
from theory.bounds.results.possible import require_possible
from theory.bounds.results.request import Request
from theory.errors import InputError, ProofError
from theory.logic.proof.matching import head_of
from theory.logic.proof.statement import Hypothesis, Statement
from theory.logic.proof.transcript import Block, Entry, Line
from theory.logic.terms.core import ADD, Lambda, Term, Var
from theory.printing import page
from theory.printing.notebook import markdown
from theory.printing.terminal import Terminal


@dataclass(frozen=True, kw_only=True)
class Step:
    """One line of a derivation, which the kernel has confirmed."""

    relation: Any
    """The line as a SymPy relation."""
    claim: str
    """The line in LaTeX."""
    reason: str
    assuming: tuple[str, ...]
    """The local assumptions that it stands under, in LaTeX."""

    def _repr_latex_(self) -> str:
        return f"$${self.claim}$$"


class Result:
    """One result, general or specialised. Its verdict, axioms or steps run its proof."""

    def __init__(self, statement: Statement, request: Request | None = None) -> None:
        self._request = request or Request()
        self._general = statement
        self._shown = self._request.presentation(statement)
        self._statement = self._shown.source

    @cached_property
    def _ranged(self) -> Mapping[Var, Any]:
        from theory.logic.bridge.ranges import ranged_symbols

        return ranged_symbols([*RANGES, *self._statement.hypotheses])

    def _in_sympy(self, term: Term) -> Any:
        """SymPy is imported here, because proving and printing do without it."""
        from theory.logic.bridge.to_sympy import symbol, to_sympy

        if isinstance(term, Var) and term not in self._ranged:
            return symbol(term)
        return to_sympy(term, self._ranged)

    @property
    def id(self) -> str:
        return self._statement.id

    @property
    def title(self) -> str:
        return self._statement.title

    @property
    def verdict(self) -> str:
        """`proved` if the kernel holds a theorem of exactly this statement, else `open`."""
        return "open" if self.failure else "proved"

    @cached_property
    def failure(self) -> str | None:
        """The step at which the derivation fails, if it does."""
        try:
            self._statement.theorem  # noqa: B018
        except ProofError as error:
            return str(error)
        return None

    @property
    def hypotheses(self) -> list[str]:
        """In LaTeX."""
        shown = self._shown
        return [
            Hypothesis(shown.printer(inline=True).sentence(shown.shown(h)))
            for h in self._statement.hypotheses
            if h not in shown.met
        ]

    @property
    def assumed(self) -> str | None:
        """What is taken for granted of a cover that the kernel does not derive. Text with LaTeX."""
        return self._page().gloss(self._shown.outline.assumed) or None

    @property
    def solution(self) -> Any:
        """For a solved result, the SymPy relation under which the inequality is claimed."""
        solution = self._shown.outline.solution
        return None if solution is None else self._in_sympy(solution)

    def _page(self, columns: int = 1) -> page.Page:
        room = page.ROOMS[columns]
        shown = self._shown
        return page.Page(shown.printer(room=room), shown.printer(inline=True), room)

    @property
    def axioms(self) -> list[str]:
        """The names of the axioms that the proof rests on."""
        return [] if self.failure else sorted(self._statement.theorem.axioms)

    @cached_property
    def inequality(self) -> Any:
        """A SymPy relation. For a confidence bound, the one that holds with high probability."""
        return self._in_sympy(self._shown.concluded(self._statement.inequality))

    @property
    def bound(self) -> Any:
        """The right side of the inequality."""
        return self.inequality.rhs

    @cached_property
    def terms(self) -> list[Any]:
        """The summands of the bound in the paper's order, which SymPy's own sum forgets."""
        rest = self._shown.concluded(self._statement.inequality).operands[1]
        terms = []
        while rest.operator is ADD:
            rest, last = rest.operands
            terms.append(last)
        return [self._in_sympy(term) for term in (rest, *reversed(terms))]

    @cached_property
    def symbols(self) -> dict[str, Any]:
        """Each name that `numeric.evaluate` takes for the bound, and its SymPy object."""
        parts = {self._shown.concluded(term): name for name, term in self._statement.parts.items()}
        found: dict[str, Any] = {}

        def visit(term: Term) -> None:
            head = head_of(term)
            if term in parts:
                found[parts[term]] = self._in_sympy(term)
            elif isinstance(term, Lambda):
                visit(term.body)
            elif isinstance(head, Var):
                found[head.name] = self._in_sympy(head)
            if term not in parts:
                for operand in term.operands:
                    visit(operand)

        visit(self._shown.concluded(self._statement.inequality).operands[1])
        return found

    def require(self, numbers: Mapping[str, object]) -> None:
        """Raises `InputError` if these values of its symbols break a hypothesis about numbers."""
        require_possible(self._statement, self._shown.values, numbers)

    @cached_property
    def steps(self) -> list[Step]:
        printer = self._shown.printer(inline=True)

        def steps(entries: Sequence[Entry], assuming: tuple[str, ...]) -> Iterator[Step]:
            for entry in entries:
                if isinstance(entry, Line):
                    yield Step(
                        relation=self._in_sympy(entry.claim),
                        claim=printer(entry.claim),
                        reason=entry.reason,
                        assuming=assuming,
                    )
                elif isinstance(entry, Block):
                    yield from steps(
                        entry.entries, (*assuming, *map(printer.sentence, entry.assumptions))
                    )

        return list(steps(self._shown.proof, ()))

    def latex(
        self,
        *,
        structure: object = None,
        solve_for: str | None = None,
        set: Mapping[str, object] | None = None,
        rename: Mapping[str, str] | None = None,
        proof: bool = False,
        numbered: bool = False,
        document: bool = False,
        columns: int = 2,
    ) -> str:
        """The statement, as `fracbound latex` prints it.

        The first four arguments add to those of `theory.theorem`. `proof` adds the derivation,
        `numbered` relies on your paper's environments, and `document` makes a whole file.
        Lines that are broken for two `columns` fit one column too.
        """
        if any(change is not None for change in (structure, solve_for, set, rename)):
            request = self._request.refined(
                Request(structure=structure, solve_for=solve_for, set=set, rename=rename)
            )
            return Result(self._general, request).latex(
                proof=proof, numbered=numbered, document=document, columns=columns
            )
        if not isinstance(columns, int) or columns not in page.ROOMS:
            raise InputError(f"a page has 1 or 2 columns, not {columns!r:.60}")
        shown = self._shown
        shown.check_names(proof)
        text = self._page(columns).result(
            shown.outline,
            shown.proof if proof else None,
            has_environments=numbered or document,
            titled=not numbered,
        )
        return page.document(text) if document else text

    def text(self, *, proof: bool = False) -> str:
        """The statement in plain Unicode."""
        self._shown.check_names(proof)
        layout = Terminal(self._shown.printer(inline=True))
        derivation = (
            ["Proof:", *("  " + line for line in layout.proof(self._shown.proof))] if proof else []
        )
        return "\n".join([*layout.statement(self._shown.outline), *derivation])

    def as_dict(self, *, steps: bool = False) -> dict[str, object]:
        """The keys that `fracbound prove --json` prints."""
        keys: dict[str, object] = {
            key: getattr(self, key) for key in ("id", "verdict", "hypotheses", "axioms")
        }
        if steps and not self.failure:
            keys["steps"] = [
                {"claim": s.claim, "reason": s.reason, "assuming": s.assuming} for s in self.steps
            ]
        return keys

    def _repr_latex_(self) -> str:
        printer = self._shown.printer()
        outline = self._shown.outline
        condition = (
            "" if outline.solution is None else rf" \quad \text{{if }} {printer(outline.solution)}"
        )
        return f"$${printer(outline.conclusions[0])}{condition}$$"

    def _repr_markdown_(self) -> str:
        return markdown(self._shown.outline, self._page())

    def __str__(self) -> str:
        return f"{self.title}\n{self.text()}"

    def __repr__(self) -> str:
        return f"<{self.id}: {self.title}>"


def requested(statement: Statement, request: Request) -> Result:
    """A result whose new names are checked at once, so that showing it cannot fail."""
    result = Result(statement, request)
    result.text()
    return result


@cache
def general(statement: Statement) -> Result:
    """The result as it is stated. There is only one, so that its SymPy forms are built once."""
    return Result(statement)
