"""The assumption that a symbol is the complexity in one of our results: “R as in Theorem 6.2”."""

from collections.abc import Iterable

from theory.drafts.english.theorems import setting_in
from theory.drafts.formulas.tree import Listing
from theory.drafts.formulas.unread import Unread
from theory.drafts.reading.assumptions import Assumed
from theory.drafts.reading.family import Family
from theory.drafts.reading.printing import StepPrinter
from theory.drafts.reading.reader import Reader
from theory.drafts.reading.symbols import Symbols
from theory.logic.proof.matching import head_of
from theory.logic.terms.core import Term
from theory.printing.notation import Binding
from theory.printing.printer import Piece


def _result_of(assumption: Listing) -> str | None:
    words = assumption.entries[-1] if assumption.entries else None
    return setting_in(words.removeprefix(r"\text")) if isinstance(words, str) else None


def _subjects(assumption: Listing) -> list[Listing]:
    listed = assumption.of(assumption.entries[:-1]).split(",", "and")
    return [subject for subject in listed if subject.entries]


def as_in(subjects: Iterable[str], id: str) -> str:
    """The assumption in LaTeX."""
    return rf"{', '.join(subjects)} \text{{ as in Theorem {id.removeprefix('thm')}}}"


class Results(Family):
    def __init__(self) -> None:
        self.assumed: dict[Term, str] = {}  # The id of the result, by the assumption's predicate.

    def declare(self, assumption: Listing, symbols: Symbols) -> bool:
        if _result_of(assumption) is None:
            return False
        for subject in _subjects(assumption):
            symbols.survey(subject)
        return True

    def assume(self, assumption: Listing, reader: Reader, assumed: Assumed) -> Iterable[Term]:
        from theory.drafts.theorems.settings import setting  # It loads every result.

        id = _result_of(assumption)
        assert id is not None
        cited = setting(id)
        subjects = [reader.number(subject) for subject in _subjects(assumption)]
        if len(subjects) != len(cited.citation.holes):
            example = as_in(cited.citation.names, id)
            raise Unread(f"write this assumption like {example}", assumption.position)
        self.assumed[cited.predicate] = id
        assumed.structural.append(cited.of(subjects))
        reader.unverifiable["a Rademacher complexity"] = None
        return ()

    def printed(self, printer: StepPrinter, term: Term) -> Piece | None:
        if (id := self.assumed.get(head_of(term))) is None:
            return None
        from theory.drafts.theorems.settings import setting

        subjects = term.operands[: len(setting(id).citation.holes)]
        return Piece(as_in(map(printer, subjects), id), Binding.RELATION)
