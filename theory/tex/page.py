"""Lays a result out as LaTeX. It needs amsmath and amssymb, and fits the 345-point line of `article`."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from theory.terms.core import Term
from theory.tex.breaks import AT_RELATION, lines, unbroken, width
from theory.tex.outline import Definition, Gloss, Outline, ProofItem, Step, scope_change
from theory.tex.printer import Printer

ROOM = 335.0
INLINE_ROOM = 190.0  # A wider formula is displayed.
NESTING = 10.0
_BEGIN_SCOPE = rf"\begin{{list}}{{}}{{\leftmargin={NESTING:g}pt \topsep=2pt}}\item"
_END_SCOPE = r"\end{list}"
PREAMBLE = r"""\documentclass{article}
\usepackage{amsmath,amssymb}
\allowdisplaybreaks
\begin{document}
"""


def in_text(latex: str) -> str:
    """A formula for running text. Its words leave math mode, so that the line can break among them."""
    if "cases" in latex:
        return f"${latex}$"
    pieces = re.split(r"\\text\{([^{}]*)\}", latex)
    return "".join(
        piece if at % 2 else f"${piece.strip()}$" if piece.strip() else "" for at, piece in enumerate(pieces)
    )


def prose(text: str) -> str:
    return text.replace("λ", r"$\lambda$").replace("-1", "$-1$") if "0-1" not in text else text


class Page:
    def __init__(self, display: Printer, inline: Printer) -> None:
        self.display, self.inline = display, inline

    def gloss(self, parts: Gloss) -> str:
        return "".join(prose(part) if isinstance(part, str) else in_text(self.inline(part)) for part in parts)

    def displayed(self, formulas: Sequence[str], end: str = "", room: float = ROOM) -> str:
        """Marked formulas, one under the other."""
        ends = [","] * (len(formulas) - 1) + [end]
        broken = [lines(text + mark, room) for text, mark in zip(formulas, ends, strict=True)]
        if len(broken) == len(broken[0]) == 1:
            return f"\\[\n  {broken[0][0]}\n\\]"
        rows = [("  &" if at == 0 else r"  &\qquad ") + row for rows in broken for at, row in enumerate(rows)]
        return "\\begin{align*}\n" + " \\\\\n".join(rows) + "\n\\end{align*}"

    def definition(self, definition: Definition) -> str:
        symbol, meaning = definition
        relation = r"\iff" if meaning.sort.name == "bool" else "="
        return f"{self.display(symbol)} {AT_RELATION}{relation} {self.display.text(meaning)}"

    def statement(self, outline: Outline) -> str:
        opening = [self.gloss(outline.setting)] if outline.setting else []
        if outline.values:
            opening.append("Let " + ", ".join(in_text(self.inline(value)) for value in outline.values) + ".")
        text = [r"\begin{sloppypar}\noindent\textbf{" + outline.title + ".}", *opening]
        if outline.hypotheses:
            text += ["Suppose that", r"\begin{itemize}\setlength{\itemsep}{0pt}\setlength{\parskip}{0pt}"]
            items = list(self._hypotheses(outline.hypotheses))
            text += [rf"\item {item}{';' if at < len(items) else '.'}" for at, item in enumerate(items, 1)]
            text.append(r"\end{itemize}")
        text.append(self.gloss(outline.lead_in))
        text.append(self.displayed([self.display.text(claim) for claim in outline.conclusions], "."))
        words = "; ".join(map(self.gloss, outline.glosses))
        if outline.definitions:
            text.append(f"Here {words}; and" if words else "Here")
            text.append(self.displayed([self.definition(d) for d in outline.definitions], "."))
        elif words:
            text.append(f"Here {words}.")
        return "\n".join([*text, r"\end{sloppypar}"])

    def _hypotheses(self, hypotheses: Sequence[Term]) -> Iterator[str]:
        """One item each, but short neighbours share one."""
        sentences = [self.inline.sentence(hypothesis) for hypothesis in hypotheses]
        for is_short, group in groupby(sentences, key=lambda sentence: width(sentence) < 70):
            items = [in_text(sentence) for sentence in group]
            yield from [", ".join(items)] if is_short else items

    def proof(self, items: Sequence[ProofItem]) -> str:
        text = [r"\begin{sloppypar}\medskip\noindent\textit{Proof.}"]
        scope: tuple[Term, ...] = ()
        depths: list[int] = []  # How many assumptions each open list stands under.
        for block in _blocks(items):
            first = block[0]
            if isinstance(first, Step):
                kept = scope_change(scope, first.scope)
                while depths and depths[-1] > kept:
                    text.append(_END_SCOPE)
                    depths.pop()
                scope, assumed = first.scope, first.scope[depths[-1] if depths else 0 :]
                if assumed:
                    depths.append(len(scope))
                    text += [_BEGIN_SCOPE, self._suppose(assumed, ROOM - NESTING * len(depths))]
                elif text[-1] == _END_SCOPE or len(text) == 1:
                    text.append("Next," if len(text) > 1 else "We have")
            room = ROOM - NESTING * len(depths)
            if isinstance(first, Definition):
                text += [
                    "Put",
                    self.displayed(
                        [self.definition(d) for d in block if isinstance(d, Definition)], ".", room
                    ),
                ]
            else:
                text.append(self._chains([step for step in block if isinstance(step, Step)], room))
        return "\n".join(
            [*text, *[_END_SCOPE] * len(depths), r"This proves the claim.\hfill$\square$", r"\end{sloppypar}"]
        )

    def _suppose(self, assumptions: Sequence[Term], room: float) -> str:
        sentences = {assumption: self.inline.sentence(assumption) for assumption in assumptions}
        long = [a for a in assumptions if width(re.sub(r"\\text\{[^{}]*\}", "", sentences[a])) > INLINE_ROOM]
        short = "; ".join(in_text(sentences[a]) for a in assumptions if a not in long)
        if not long:
            return f"Suppose that {short}. Then"
        opening = f"Suppose that {short}, and that" if short else "Suppose that"
        return "\n".join([opening, self.displayed([self.display.text(a) for a in long], ".", room), "Then"])

    def _chains(self, steps: Sequence[Step], room: float) -> str:
        rows = []
        for step in steps:
            whole = self.display.text(step.claim)
            left = self.display.text(step.claim.operands[0])
            right = whole[len(left) :].strip()[1:]
            if step.continues:
                broken = _indented(lines(right, room - 10), r"\quad ")
            elif width(whole) <= room:
                broken = [unbroken(whole)]
            else:
                broken = _indented(lines(left, room), "") + _indented(lines(right, room - 10), r"\quad ")
            reason = rf"\footnotesize {prose(step.reason)}"
            rows += [f"  &{row} &" for row in broken]
            if width(broken[-1]) + 3.9 * len(step.reason) + 55 <= room:
                rows[-1] += rf" \llap{{{reason}}}"
            else:
                rows.append(rf"  && \llap{{\parbox{{{room - 30:g}pt}}{{\raggedleft{reason}}}}}")
        return "\\begin{flalign*}\n" + " \\\\\n".join(rows) + "\n\\end{flalign*}"


def _indented(rows: Sequence[str], indent: str) -> list[str]:
    return [indent + (r"\qquad " if at else "") + row for at, row in enumerate(rows)]


def _blocks(items: Sequence[ProofItem]) -> Iterator[list[ProofItem]]:
    """Runs of definitions, and runs of steps under the same assumptions."""
    for _, block in groupby(items, key=lambda item: item.scope if isinstance(item, Step) else None):
        yield list(block)


def document(body: str) -> str:
    return f"{PREAMBLE}{body}\n\\end{{document}}\n"
