"""Finds the displays of a document, with the comments and the prose that give their context."""

import re
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from theory.drafts.formulas.chains import Chain, chains
from theory.drafts.formulas.tidy import ARRANGING, Fault, environment, tidied, written
from theory.drafts.formulas.tokens import LONGEST_FORMULA
from theory.drafts.formulas.words import words
from theory.drafts.latex.expansion import Expander, Notice
from theory.drafts.latex.sources import DIRECTIVE, PARAGRAPH, Place, Token, text_of, tokenize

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
    place: Place
    fault: str = ""


@dataclass(kw_only=True)
class Formula:
    """A display, or a piece of inline mathematics."""

    tokens: list[Token]
    place: Place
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


def read_file(path: Path, macros: Sequence[Path] = (), assume: Iterable[str] = ()) -> Document:
    expander = _with_macros(macros, path)
    expander.folder = path.parent
    expander.open(path)
    return _Scanner(expander, assume).scan()


def read_claim(claim: str, assume: Sequence[str] = (), macros: Sequence[Path] = ()) -> Document:
    """One display that has all its context."""
    expander = _with_macros(macros)
    comments = [
        _comment(expander, "assume", text, Place(None, at))
        for at, text in enumerate(assume or ["nothing"], 1)
    ]
    formula = _formula(
        expander.expand(token for token in tokenize(claim) if not token.is_comment),
        Place(None, 1),
        "",
    )
    formula.comments = comments
    if not formula.chains and formula.fault is None:
        formula.fault = Fault("there is no relation here", formula.place)
    return Document([formula], expander.notices, expander.files)


def _with_macros(files: Sequence[Path], checked: Path | None = None) -> Expander:
    expander = Expander()
    expander.passed_over = {checked.resolve()} if checked else set()
    for path in files:
        expander.folder = path.parent
        expander.open(path)
        _Scanner(expander, ()).scan()
    expander.restart()
    return expander


def _comment(expander: Expander, kind: str, text: str, place: Place) -> Comment:
    if kind == "by":
        return Comment(kind, text.strip(), place)
    try:
        if len(text) > LONGEST_FORMULA:
            raise Fault(f"a formula may have {LONGEST_FORMULA:,} characters", place)
        expander.forget(place)
        tokens = (
            Token(token.text, place)
            for token in tokenize(_with_words_as_text(text))
            if token.text != "$"
        )
        return Comment(kind, written(tidied(expander.expand(tokens))), place)
    except Fault as fault:
        return Comment(kind, text.strip(), place, str(fault))


def _with_words_as_text(comment: str) -> str:
    """In a comment, `X_i are independent` needs no \\text."""
    return (
        comment
        if r"\text" in comment or comment.strip() == "nothing"
        else _WORDS.sub(
            lambda run: rf"\text{{ {run[0]} }}" if _is_prose(run[0]) else run[0], comment
        )
    )


def _is_prose(run: str) -> bool:
    return words(run) is not None or any(
        re.fullmatch(r"(?=.*[aeou])[a-z]{5,}", word) for word in run.split()
    )


def _formula(tokens: list[Token], place: Place, opening: str) -> Formula:
    name = environment(Token(opening, place))[1]
    formula = Formula(tokens=tokens, place=place, is_inline=opening in _INLINE)
    try:
        if len(tokens) > LONGEST_DISPLAY:
            raise Fault(f"a display may have {LONGEST_DISPLAY:,} characters", place)
        nodes = tidied([Token(opening, place), *tokens] if name in ARRANGING else tokens)
        inner = [environment(token)[1] for token in tokens if environment(token)[1] in ARRANGING]
        style = inner[0].replace("multlined", "multline") if inner else name
        formula.chains = chains(
            nodes,
            "multline" if style in ("split", "dmath") and "&" not in text_of(tokens) else style,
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

    def scan(self) -> Document:
        while (token := self.next()) is not None and token.text != r"\end{document}":
            if token.is_comment:
                self.note(token)
            elif self.opens(token):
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
            Notice(comment.place, "no display follows this comment") for comment in self.pending
        ]
        self.document.notices = list(dict.fromkeys([*self.expander.notices, *unused]))
        self.document.files = self.expander.files
        return self.document

    def next(self, may_double: bool = True) -> Token | None:
        token = self.expander.next()
        if (
            may_double
            and token is not None
            and token.text == "$"
            and (second := self.expander.stream.next())
        ):
            if second.text == "$":
                return Token("$$", token.place)
            self.expander.stream.push([second])
        return token

    @staticmethod
    def opens(token: Token) -> bool:
        return token.text in _CLOSERS or (
            token.is_command and environment(token) in [("begin", name) for name in _DISPLAYS]
        )

    def note(self, token: Token) -> None:
        directive = DIRECTIVE.match(token.text)
        assert directive is not None
        comment = _comment(
            self.expander, " ".join(directive[1].lower().split()), directive[2], token.place
        )
        (self.throughout if comment.kind == "assume throughout" else self.pending).append(comment)

    def read(self, opening: Token) -> None:
        tokens, is_closed = self.body(opening)
        formula = _formula(tokens, opening.place, opening.text)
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
                    Fault("the display is never closed", opening.place),
                )
            everywhere = [
                _comment(self.expander, "assume throughout", text, Place(None, at))
                for at, text in enumerate(self.assume, 1)
            ]
            formula.comments, self.pending = [*everywhere, *self.throughout, *self.pending], []
            formula.nearby, self.latest = list(self.nearby), formula
            self.words.clear()
        self.document.formulas.append(formula)

    def body(self, opening: Token) -> tuple[list[Token], bool]:
        """The tokens of a formula, and whether it was closed before its paragraph ended or another display began."""
        closer, is_inline = (
            _CLOSERS.get(opening.text, opening.text.replace("begin", "end", 1)),
            opening.text in _INLINE,
        )
        tokens, depth, self.expander.in_formula = list[Token](), 0, True
        try:
            while (token := self.next(may_double=not is_inline and depth <= 0)) is not None:
                depth += (token.text == "{") - (token.text == "}")
                if token.text == closer and (depth <= 0 or closer != "$"):
                    return tokens, True
                if token.text in (PARAGRAPH, r"\end{document}") or (
                    self.opens(token) and token.text not in _INLINE
                ):
                    self.expander.stream.push([token._replace(is_primitive=True)])
                    break
                self.note(token) if token.is_comment else tokens.append(token)
            return tokens, False
        finally:
            self.expander.in_formula = False
