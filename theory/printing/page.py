"""Lays a result out as LaTeX, for amsmath and amssymb and the page of `article`."""

import re
from collections.abc import Iterator, Sequence
from itertools import count, groupby

from theory.logic.proof.abbreviation import Gloss
from theory.logic.proof.transcript import Block, Definition, Entry, Line, Remark
from theory.logic.terms.core import Term
from theory.printing.breaks import AT_RELATION, lines, width
from theory.printing.outline import Outline, is_step
from theory.printing.printer import Printer

# In points, with some to spare: a line has 345 in one column, and 229.5 in two.
ROOMS = {1: 340.0, 2: 225.0}
_NESTING, _INDENT = 10.0, 10.0
_REASON_LETTER = 4.2
_BEGIN_SCOPE = rf"\begin{{list}}{{}}{{\leftmargin={_NESTING:g}pt \topsep=2pt}}\item"
_END_SCOPE = r"\end{list}"
_NEEDS = "% Needs amsmath and amssymb."
# For a paper that has neither environment.
_OWN_THEOREM = r"\ifdefined\theorem\else\newtheorem{theorem}{Theorem}\fi"
_OWN_PROOF = (
    r"\ifdefined\proof\else"
    r"\newenvironment{proof}{\par\noindent\textit{Proof.}}{\hfill$\square$\par}\fi"
)
_IN_WORDS = {
    "ö": r"\"o",
    "λ": r"$\lambda$",
    "±1": r"$\pm 1$",
    "[0, 1]": "$[0, 1]$",
    "i.i.d. ": r"i.i.d.\ ",
}


def widest_root(room: float) -> float:
    """A radical cannot break, so a wider one is written as a power."""
    return 0.75 * room


def in_text(latex: str) -> str:
    """A formula for running text. Its words leave math mode, so that a line can break there."""
    if "cases" in latex:
        return f"${latex}$"
    pieces = re.split(r"\\text\{([^{}]*)\}", latex)
    pieces[::2] = [f"${piece.strip()}$" if piece.strip() else "" for piece in pieces[::2]]
    return "".join(pieces)


def prose(text: str) -> str:
    for words, latex in _IN_WORDS.items():
        text = text.replace(words, latex)
    return text


class Page:
    def __init__(self, display: Printer, inline: Printer, room: float = ROOMS[1]) -> None:
        self.room = room
        self.display = display
        self.inline = inline
        self.running = inline.for_prose()

    def gloss(self, parts: Gloss) -> str:
        return "".join(
            prose(part) if isinstance(part, str) else in_text(self.running(part)) for part in parts
        )

    def displayed(self, formulas: Sequence[str], end: str, room: float) -> str:
        """Marked formulas, one under the other."""
        ends = [","] * (len(formulas) - 1) + [end]
        broken = [
            lines(text + mark, room, indent=_INDENT)
            for text, mark in zip(formulas, ends, strict=True)
        ]
        if len(broken) == len(broken[0]) == 1:
            return f"\\[\n  {broken[0][0]}\n\\]"
        rows = [
            ("  &" if at == 0 else r"  &\quad ") + row
            for rows in broken
            for at, row in enumerate(rows)
        ]
        return "\\begin{align*}\n" + " \\\\\n".join(rows) + "\n\\end{align*}"

    def opening(self, outline: Outline) -> Iterator[str]:
        if outline.setting:
            yield self.gloss(outline.setting)
        if outline.values:
            yield "Let " + ", ".join(in_text(self.inline(value)) for value in outline.values) + "."

    def legend(self, outline: Outline) -> str:
        """What explains the symbols of the conclusion, up to the displayed definitions."""
        words = "; ".join(map(self.gloss, outline.glosses))
        if outline.definitions:
            return f"Here {words}; and" if words else "Here"
        return words and f"Here {words}."

    def result(
        self, outline: Outline, proof: Sequence[Entry] | None, has_environments: bool, titled: bool
    ) -> str:
        """The theorem and any proof, after the lines that define what the paper may lack."""
        note = f"% Assumed, not derived by the kernel: {self.gloss(outline.assumed)}"
        text = [note] if outline.assumed else []
        text.append(f"% {outline.title}")
        if not has_environments:
            text += [_NEEDS, _OWN_THEOREM] if proof is None else [_NEEDS, _OWN_THEOREM, _OWN_PROOF]
        heading = f"[{prose(outline.heading)}]" if titled and outline.heading else ""
        text += [rf"\begin{{theorem}}{heading}\sloppy", *self._statement(outline), r"\end{theorem}"]
        if proof is not None:
            body = self._entries(proof, self.room, "We have")
            text += [r"\begin{proof}\sloppy\allowdisplaybreaks", *body, r"\end{proof}"]
        return "\n".join(text)

    def _statement(self, outline: Outline) -> list[str]:
        def displayed(formulas: Sequence[str], is_last: bool) -> str:
            return self.displayed(formulas, "." if is_last else ",", self.room)

        text = list(self.opening(outline))
        if outline.hypotheses:
            text += [
                "Suppose that",
                r"\begin{itemize}\setlength{\itemsep}{0pt}\setlength{\parskip}{0pt}",
            ]
            items = list(self._hypotheses(outline.hypotheses))
            text += [
                rf"\item {item}{';' if at < len(items) else '.'}"
                for at, item in enumerate(items, 1)
            ]
            text.append(r"\end{itemize}")
        text.append(self.gloss(outline.lead_in))
        conclusions = [self.display.text(claim) for claim in outline.conclusions]
        text.append(displayed(conclusions, outline.solution is None))
        if outline.solution is not None:
            solution = self.display.text(outline.solution)
            text += ["provided that", displayed([solution], outline.rounded is None)]
        if outline.rounded is not None:
            text.append(self.gloss(outline.rounding))
        if legend := self.legend(outline):
            text.append(legend)
        if outline.definitions:
            text.append(displayed([self.display.definition(*d) for d in outline.definitions], True))
        return text

    def _hypotheses(self, hypotheses: Sequence[Term]) -> Iterator[str]:
        """One item each, but short neighbours share one."""
        sentences = [self.inline.sentence(hypothesis) for hypothesis in hypotheses]
        for is_short, group in groupby(sentences, key=lambda sentence: width(sentence) < 70):
            items = [in_text(sentence) for sentence in group]
            yield from [", ".join(items)] if is_short else items

    def _entries(self, entries: Sequence[Entry], room: float, lead: str) -> Iterator[str]:
        """`lead` is said before a display that would otherwise open the paragraph."""
        numbers = count(1)
        for _, run in groupby(entries, key=type):
            group = list(run)
            if named := [entry for entry in group if isinstance(entry, Definition)]:
                yield "Put"
                yield self.displayed([self.display.definition(*d) for d in named], ".", room)
            if steps := [entry for entry in group if isinstance(entry, Line)]:
                yield f"{lead}\n{self._chains(steps, room)}".lstrip()
            lead = "Then" if named else ""
            for entry in group:
                if isinstance(entry, Remark):
                    yield self.gloss(entry.words)
                elif isinstance(entry, Block):
                    yield from self._block(entry, room, numbers)
                    lead = "Next,"

    def _step(self, step: Block, number: int) -> Iterator[str]:
        heading = self.gloss(step.words[:1])
        yield rf"\par\noindent\textit{{Step {number}. {heading}}}{self.gloss(step.words[1:])}"
        yield from self._entries(step.entries, self.room, "We have")
        yield ""

    def _block(self, block: Block, room: float, numbers: Iterator[int]) -> Iterator[str]:
        """Its assumptions end with its one display, or else where the indentation ends."""
        if is_step(block):
            yield from self._step(block, next(numbers))
            return
        if all(isinstance(entry, Line) for entry in block.entries):
            if block.words:
                yield self.gloss(block.words)
                yield from self._entries(block.entries, room, "Then")
                return
            if all(self._is_short(assumption, room) for assumption in block.assumptions):
                conditions = [in_text(self.inline.sentence(a)) for a in block.assumptions]
                yield from self._entries(
                    block.entries, room, f"If {' and '.join(conditions)}, then"
                )
                return
        yield _BEGIN_SCOPE
        yield self.gloss(block.words) or self._suppose(block.assumptions, room - _NESTING)
        yield from self._entries(block.entries, room - _NESTING, "Then")
        yield _END_SCOPE

    def _is_short(self, assumption: Term, room: float) -> bool:
        """Whether it can stand in running text."""
        return (
            width(re.sub(r"\\text\{[^{}]*\}", "", self.inline.sentence(assumption))) <= 0.55 * room
        )

    def _suppose(self, assumptions: Sequence[Term], room: float) -> str:
        long = [assumption for assumption in assumptions if not self._is_short(assumption, room)]
        short = "; ".join(in_text(self.inline.sentence(a)) for a in assumptions if a not in long)
        if not long:
            return f"Suppose that {short}."
        opening = f"Suppose that {short}, and that" if short else "Suppose that"
        return "\n".join([opening, self.displayed([self.display.text(a) for a in long], ".", room)])

    def _chains(self, steps: Sequence[Line], room: float) -> str:
        rows = []
        for step in steps:
            whole = self.display.text(step.claim)
            left, right = whole.split(AT_RELATION, 1)
            if step.continues:
                broken = _indented(lines(right, room - _INDENT), r"\quad ")
            elif width(whole) <= room or width(left) < room / 6:
                broken = _indented(lines(whole, room), "")
            else:
                broken = _indented(lines(left, room), "")
                broken += _indented(lines(right, room - _INDENT), r"\quad ")
            rows += [f"  &{row}" for row in broken]
            rows[-1] += _reason(step.reason, room)
        return "\\begin{align*}\n" + " \\\\\n".join(rows) + "\n\\end{align*}"


def _reason(reason: str, room: float) -> str:
    """A tag, which amsmath puts on a line of its own where it has to."""
    text = rf"\footnotesize {prose(reason)}"
    if _REASON_LETTER * len(reason) > room:
        text = rf"\parbox[t]{{{room - _INDENT:g}pt}}{{\raggedleft{text}}}"
    return rf" \tag*{{{text}}}"


def _indented(rows: Sequence[str], indent: str) -> list[str]:
    return [indent + (r"\qquad " if at else "") + row for at, row in enumerate(rows)]


def document(body: str, columns: int = 1) -> str:
    preamble = [
        r"\documentclass[twocolumn]{article}" if columns == 2 else r"\documentclass{article}",
        r"\usepackage{amsmath,amssymb,amsthm}",
        r"\newtheorem{theorem}{Theorem}",
    ]
    return "\n".join([*preamble, r"\begin{document}", body, r"\end{document}", ""])
