"""Lays a result out as LaTeX, for amsmath and amssymb and the 345-point line of `article`."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from theory.logic.proof.abbreviation import Gloss
from theory.logic.proof.transcript import Block, Definition, Entry, Line, Remark
from theory.logic.terms.core import Term
from theory.printing.breaks import AT_RELATION, lines, unbroken, width
from theory.printing.outline import Outline
from theory.printing.printer import Printer

ROOM = 340.0
INLINE_ROOM = 190.0  # A wider formula is displayed.
NESTING = 10.0
WIDEST_ROOT = 255.0
_BEGIN_SCOPE = rf"\begin{{list}}{{}}{{\leftmargin={NESTING:g}pt \topsep=2pt}}\item"
_END_SCOPE = r"\end{list}"
PREAMBLE = r"""\documentclass{article}
\usepackage{amsmath,amssymb}
\allowdisplaybreaks
"""
_THEOREMS = r"""\usepackage{amsthm}
\newtheorem{theorem}{Theorem}
"""
_NEEDS = (
    "% Needs amsmath and amssymb. "
    "Numbers of results are those of Usunier, Amini and Gallinari (NIPS 2005)."
)


def in_text(latex: str) -> str:
    """A formula for running text. Its words leave math mode, so that a line can break there."""
    if "cases" in latex:
        return f"${latex}$"
    pieces = re.split(r"\\text\{([^{}]*)\}", latex)
    pieces[::2] = [f"${piece.strip()}$" if piece.strip() else "" for piece in pieces[::2]]
    return "".join(pieces)


def prose(text: str) -> str:
    return text.replace("λ", r"$\lambda$").replace("±1", r"$\pm 1$").replace("i.i.d. ", r"i.i.d.\ ")


class Page:
    def __init__(self, display: Printer, inline: Printer) -> None:
        self.display = display
        self.inline = inline
        self.running = inline.for_prose()

    def gloss(self, parts: Gloss) -> str:
        return "".join(
            prose(part) if isinstance(part, str) else in_text(self.running(part)) for part in parts
        )

    def displayed(self, formulas: Sequence[str], end: str = "", room: float = ROOM) -> str:
        """Marked formulas, one under the other."""
        ends = [","] * (len(formulas) - 1) + [end]
        broken = [
            lines(text + mark, room, indent=10) for text, mark in zip(formulas, ends, strict=True)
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

    def statement(self, outline: Outline, numbered: bool = False) -> str:
        """Under its own title, or `numbered` by the `theorem` environment of the user's paper."""
        if numbered:
            text = [f"% {outline.title}", r"\begin{theorem}\sloppy"]
        else:
            text = [r"\begin{sloppypar}\medskip\noindent\textbf{" + prose(outline.title) + ".}"]
        text += self.opening(outline)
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
        end = "." if outline.solution is None else ","
        text.append(
            self.displayed([self.display.text(claim) for claim in outline.conclusions], end)
        )
        if outline.solution is not None:
            end = "." if outline.rounded is None else ","
            text += ["provided that", self.displayed([self.display.text(outline.solution)], end)]
        if outline.rounded is not None:
            text.append(self.gloss(outline.rounding))
        if legend := self.legend(outline):
            text.append(legend)
        if outline.definitions:
            text.append(
                self.displayed([self.display.definition(*d) for d in outline.definitions], ".")
            )
        note = (
            [f"% Assumed, not derived by the kernel: {self.gloss(outline.assumed)}"]
            if outline.assumed
            else []
        )
        return "\n".join(
            [*note, _NEEDS, *text, r"\end{theorem}" if numbered else r"\end{sloppypar}"]
        )

    def _hypotheses(self, hypotheses: Sequence[Term]) -> Iterator[str]:
        """One item each, but short neighbours share one."""
        sentences = [self.inline.sentence(hypothesis) for hypothesis in hypotheses]
        for is_short, group in groupby(sentences, key=lambda sentence: width(sentence) < 70):
            items = [in_text(sentence) for sentence in group]
            yield from [", ".join(items)] if is_short else items

    def proof(self, entries: Sequence[Entry]) -> str:
        body = self._entries(entries, ROOM, "We have")
        opening = r"\begin{sloppypar}\medskip\noindent\textit{Proof.}"
        end = r"This proves the claim.\hfill$\square$"
        return "\n".join([opening, *body, end, r"\end{sloppypar}"])

    def _entries(self, entries: Sequence[Entry], room: float, lead: str) -> Iterator[str]:
        """`lead` is said before a display that would otherwise open the paragraph."""
        for _, run in groupby(entries, key=type):
            group = list(run)
            if definitions := [
                self.display.definition(*entry) for entry in group if isinstance(entry, Definition)
            ]:
                yield from ("Put", self.displayed(definitions, ".", room))
            if steps := [entry for entry in group if isinstance(entry, Line)]:
                if lead:
                    yield lead
                yield self._chains(steps, room)
            lead = "Then" if definitions else ""
            for entry in group:
                if isinstance(entry, Remark):
                    yield self.gloss(entry.words)
                elif isinstance(entry, Block):
                    yield _BEGIN_SCOPE
                    yield (
                        self.gloss(entry.words)
                        if entry.words
                        else self._suppose(entry.assumptions, room - NESTING)
                    )
                    yield from self._entries(entry.entries, room - NESTING, "Then")
                    yield _END_SCOPE
                    lead = "Next,"

    def _suppose(self, assumptions: Sequence[Term], room: float) -> str:
        sentences = {assumption: self.inline.sentence(assumption) for assumption in assumptions}
        long = [
            a
            for a in assumptions
            if width(re.sub(r"\\text\{[^{}]*\}", "", sentences[a])) > INLINE_ROOM
        ]
        short = "; ".join(in_text(sentences[a]) for a in assumptions if a not in long)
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
                broken = _indented(lines(right, room - 10), r"\quad ")
            elif width(whole) <= room:
                broken = [unbroken(whole)]
            else:
                broken = _indented(lines(left, room), "") + _indented(
                    lines(right, room - 10), r"\quad "
                )
            reason = rf"\footnotesize {prose(step.reason)}"
            rows += [f"  &{row} &" for row in broken]
            if width(broken[-1]) + 3.9 * len(step.reason) + 30 <= room:
                rows[-1] += rf" \llap{{{reason}}}"
            else:
                rows.append(rf"  && \llap{{\parbox{{{room - 30:g}pt}}{{\raggedleft{reason}}}}}")
        return "\\begin{flalign*}\n" + " \\\\\n".join(rows) + "\n\\end{flalign*}"


def _indented(rows: Sequence[str], indent: str) -> list[str]:
    return [indent + (r"\qquad " if at else "") + row for at, row in enumerate(rows)]


def document(body: str, numbered: bool = False) -> str:
    return (
        f"{PREAMBLE}{_THEOREMS if numbered else ''}\\begin{{document}}\n{body}\n\\end{{document}}\n"
    )
