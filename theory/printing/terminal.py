"""Lays a result out as plain text."""

from collections.abc import Iterator, Sequence
from itertools import count

from theory.logic.proof.abbreviation import Gloss
from theory.logic.proof.transcript import Block, Definition, Entry, Line, Remark
from theory.printing.breaks import AT_RELATION, unbroken
from theory.printing.outline import Outline, is_step
from theory.printing.plain import plain
from theory.printing.printer import Printer


class Terminal:
    def __init__(self, printer: Printer) -> None:
        self.printer = printer

    def gloss(self, parts: Gloss) -> str:
        return "".join(
            part if isinstance(part, str) else plain(self.printer(part)) for part in parts
        )

    def definition(self, definition: Definition) -> str:
        return plain(unbroken(self.printer.definition(*definition)))

    def statement(self, outline: Outline) -> Iterator[str]:
        if outline.setting:
            yield self.gloss(outline.setting)
        if outline.values:
            yield f"Let {', '.join(plain(self.printer(value)) for value in outline.values)}."
        if outline.hypotheses:
            yield "Hypotheses:"
        yield from (
            "  " + plain(self.printer.sentence(hypothesis)) for hypothesis in outline.hypotheses
        )
        yield self.gloss(outline.lead_in)
        yield from ("  " + plain(self.printer(claim)) for claim in outline.conclusions)
        if outline.solution is not None:
            yield from ("provided that", "  " + plain(self.printer(outline.solution)))
        if outline.rounded is not None:
            yield self.gloss(outline.rounding)
        notes = [*map(self.gloss, outline.glosses), *map(self.definition, outline.definitions)]
        if notes:
            yield from ["where", *("  " + note for note in notes)]
        if outline.assumed:
            yield f"Assumed, not derived by the kernel: {self.gloss(outline.assumed)}"

    def proof(self, entries: Sequence[Entry]) -> Iterator[str]:
        numbers = count(1)
        for entry in entries:
            if isinstance(entry, Line):
                text = self.printer.text(entry.claim)
                indent, text = (
                    ("  ", text.split(AT_RELATION, 1)[1]) if entry.continues else ("", text)
                )
                yield f"{indent}{plain(unbroken(text))}    [{entry.reason}]"
            elif isinstance(entry, Definition):
                yield f"Put {self.definition(entry)}."
            elif isinstance(entry, Remark):
                yield self.gloss(entry.words)
            elif is_step(entry) and isinstance(entry, Block):
                yield f"Step {next(numbers)}. {self.gloss(entry.words)}"
                yield from self.proof(entry.entries)
            elif isinstance(entry, Block):
                assumptions = "; ".join(plain(self.printer.sentence(a)) for a in entry.assumptions)
                yield self.gloss(entry.words) or f"Suppose {assumptions}."
                yield from ("│ " + line for line in self.proof(entry.entries))
