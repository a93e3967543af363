"""Finds the displays of a document, with the comments and the prose that give their context."""

import re
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from theory.drafts.formulas.attaching import claims_among
from theory.drafts.formulas.chains import Chain
from theory.drafts.formulas.parting import clauses
from theory.drafts.formulas.tidy import ARRANGING, Fault, environment, tidied, written
from theory.drafts.formulas.unread import LONGEST_FORMULA
from theory.drafts.latex.expansion import Expander
from theory.drafts.latex.lexer import PARAGRAPH, Token, text_of, tokenize
from theory.drafts.latex.modes import Directive, Stretch, directive, events, with_macros
from theory.drafts.latex.sources import Sources
from theory.drafts.latex.spans import Notice, Source, Span

LONGEST_DISPLAY = 50_000
_DISPLAYS = [
    "equation",
    "displaymath",
    "align",
    "alignat",
    "flalign",
    "gather",
    "multline",
    "eqnarray",
    "dmath",
    "IEEEeqnarray",
    "empheq",
]
_CLOSERS = {r"\[": r"\]", "$$": "$$", "$": "$", r"\(": r"\)", r"\begin{math}": r"\end{math}"}
_INLINE = ("$", r"\(", r"\begin{math}")
_SECTIONS = (r"\chapter", r"\section", r"\subsection")
_WORDS = re.compile(
    r"(?<=\s)(i\.i\.d\.|[a-z][-a-z]+)( (i\.i\.d\.|a(?= [a-z]{3})|[a-z][-a-z]+))*(?=[\s,;]|$)"
)
_NEARBY = 10  # How many inline relations before a display may be its conditions.


class Comment(NamedTuple):
    kind: str
    text: str  # With its macros expanded.
    span: Span
    fault: str = ""


@dataclass(kw_only=True)
class Formula:
    """A display, or a piece of inline mathematics."""

    tokens: list[Token]
    span: Span
    chains: list[Chain] = field(default_factory=list)
    fault: Fault | None = None
    is_inline: bool = False
    comments: list[Comment] = field(default_factory=list)
    proof: int = 0  # The number of the proof that it stands in, or 0.
    lead: str = ""  # The words just before it.
    nearby: list[str] = field(default_factory=list)  # Inline relations just before and after it.


@dataclass
class Document:
    formulas: list[Formula] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)

    @property
    def inline_relations(self) -> int:
        return sum(
            len(chain.signs)
            for formula in self.formulas
            if formula.is_inline
            for chain in formula.chains
        )


def read_file(path, macros=(), assume=()):
    expander = with_macros(Sources(), macros, path)
    return _Scanner(expander, assume).scan(path)


def _given(expander, kind, texts):
    return [
        _comment(
            directive(
                expander, kind, text, Span(Source(text, title=f"assumption {at}"), 0, len(text))
            )
        )
        for at, text in enumerate(texts, 1)
    ]


def read_claim(claim, assume=(), macros=()):
    """One display that has all its context."""
    expander = with_macros(Sources(), macros)
    source = Source(claim)
    formula = _formula(
        expander.expand(token for token in tokenize(source) if not token.is_comment),
        Span(source, 0, len(claim)),
        "",
    )
    formula.comments = _given(expander, "assume", assume or ["nothing"])
    if not formula.chains and formula.fault is None:
        formula.fault = Fault("there is no relation here", formula.span)
    return Document([formula], expander.notices, expander.files)


def _comment(found):
    if found.kind in ("by", "fracbound"):
        return Comment(found.kind, found.text, found.span)
    try:
        if len(found.text) > LONGEST_FORMULA:
            raise Fault(f"a formula may have {LONGEST_FORMULA:,} characters", found.span)
        return Comment(found.kind, written(tidied(found.tokens)), found.span)
    except Fault as fault:
        return Comment(found.kind, found.text, found.span, str(fault))


def _formula(tokens: list[Token], span: Span, opening: str) -> Formula:
    name = environment(Token(opening, span))[1]
    formula = Formula(tokens=tokens, span=span, is_inline=opening in _INLINE)
    try:
        if len(tokens) > LONGEST_DISPLAY:
            raise Fault(f"a display may have {LONGEST_DISPLAY:,} characters", span)
        nodes = tidied([Token(opening, span), *tokens] if name in ARRANGING else tokens)
        inner = [environment(token)[1] for token in tokens if environment(token)[1] in ARRANGING]
        style = inner[0].replace("multlined", "multline") if inner else name
        formula.chains = claims_among(
            clauses(
                nodes,
                "multline" if style in ("split", "dmath") and "&" not in text_of(tokens) else style,
            )
        )
    except Fault as fault:
        formula.fault = fault
    return formula


class _Scanner:
    def __init__(self, expander: Expander, assume: Iterable[str]) -> None:
        self.expander, self.document = expander, Document()
        self.assume, self.throughout, self.pending = list(assume), list[Comment](), list[Comment]()
        self.proofs, self.is_in_proof = 0, False
        self.words: deque[str] = deque(maxlen=200)
        self.nearby: deque[str] = deque(maxlen=_NEARBY)
        self.latest: Formula | None = None  # The display that the present paragraph goes on from.

    def scan(self, path):
        for token in events(self.expander, path):
            if isinstance(token, Directive):
                comment = _comment(token)
                (self.throughout if comment.kind == "assume throughout" else self.pending).append(
                    comment
                )
            elif isinstance(token, Stretch):
                self.read(token)
            elif token.text == PARAGRAPH:
                self.latest = None
            elif environment(token)[1] == "proof":
                self.proofs, self.is_in_proof = self.proofs + 1, environment(token)[0] == "begin"
            elif token.text in _SECTIONS:
                self.nearby.clear()
            elif not token.is_command:
                self.words.append(token.text)
        unused = [
            Notice(comment.span, "no display follows this comment") for comment in self.pending
        ]
        self.document.notices = list(dict.fromkeys([*self.expander.notices, *unused]))
        self.document.files = self.expander.files
        return self.document

    def read(self, opening):
        is_closed = opening.is_closed
        formula = _formula(opening.tokens, opening.span, opening.opening)
        formula.lead, formula.proof = "".join(self.words), self.proofs * self.is_in_proof
        if formula.is_inline:
            relations = [text_of(chain.tokens) for chain in formula.chains if chain.signs]
            self.nearby += relations
            self.words.append("$")
            if self.latest is not None and len(self.latest.nearby) < 2 * _NEARBY:
                self.latest.nearby += relations
        else:
            if not is_closed:
                formula.chains, formula.fault = (
                    [],
                    Fault("the display is never closed", opening.span),
                )
            everywhere = _given(self.expander, "assume throughout", self.assume)
            formula.comments, self.pending = [*everywhere, *self.throughout, *self.pending], []
            formula.nearby, self.latest = list(self.nearby), formula
            self.words.clear()
        self.document.formulas.append(formula)
