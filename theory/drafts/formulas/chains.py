"""A chain of relations, with the conditions and remarks that belong to it."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from theory.drafts.english.remarks import FRESH_START
from theory.drafts.formulas.formula import Formula
from theory.drafts.formulas.top_level import Piece, tokens_of
from theory.drafts.latex.lexer import Token, text_of

SYMBOL = r"(\\[a-z]+\{)*(\\[A-Za-z]+|[A-Za-z])\}*(_(\w|\{[^{}]*\}))?'*"
TAG = re.compile(
    r"[(\[](\d+|[ivx]+|[IVX]+|[a-z]|\*+|(\\(star|ast|dagger) ?)+)[)\]]"
    r"|\\(black)?square|\\Box|\\checkmark"
)
IMPLYING = ("implies", "iff", "is implied by")
_NUMERAL = re.compile(r"[-+\d./{}]*(\\d?frac)?[-+\d./{}]*|[-+]?\\infty")


@dataclass
class Condition:
    tokens: list[Token]
    after: int  # How many relation signs of its chain stand before it.
    is_universal: bool = False


@dataclass
class Chain:
    sides: list[list[Piece]] = field(default_factory=lambda: [[]])
    signs: list[Piece] = field(default_factory=list)
    words: str = ""  # What introduces it.
    column: int = 0
    starts_row: bool = True
    rows: list[int] = field(default_factory=list)  # The row of each sign.
    labels: dict[str, int] = field(default_factory=dict)  # The row of each label.
    conditions: list[Condition] = field(default_factory=list)
    doubt: str = ""  # Why it may not be meant for all values, whatever is assumed.
    leans: bool = False  # Whether a remark points to something outside it.
    faults: dict[int, str] = field(default_factory=dict)  # Why a side's extent is unclear.

    @property
    def tokens(self) -> list[Token]:
        return self.between(0, len(self.signs))

    @cached_property
    def formula(self) -> Formula:
        return Formula(self.tokens)

    @cached_property
    def formulas(self) -> list[Formula]:
        """One for each side."""
        return [Formula(tokens_of(side)) for side in self.sides]

    def link(self, at: int) -> Formula:
        """A sign with its two sides."""
        return Formula(self.between(at, at + 1))

    def between(self, first: int, last: int) -> list[Token]:
        """From one side to another."""
        tokens = tokens_of(self.sides[first])
        for sign, side in zip(self.signs[first:last], self.sides[first + 1 :], strict=False):
            space = Token(" ", sign.nodes[0].span)
            if tokens:
                tokens.append(space)
            tokens += [*tokens_of([sign]), space, *tokens_of(side)]
        return tokens

    def side(self, at: int) -> str:
        return text_of(tokens_of(self.sides[at])).replace(" ", "")

    @property
    def is_empty(self) -> bool:
        return not self.signs and not self.sides[0]

    @property
    def is_aside(self) -> bool:
        """Whether words make it a remark on another clause."""
        return self.words not in IMPLYING and not FRESH_START.fullmatch(self.words)

    @property
    def is_range(self) -> bool:
        """Whether it only says where a symbol lies, as x > 0, i = 1, …, n and h ∈ H do."""
        if not self.signs:
            return False
        sides = [self.side(at) for at in range(len(self.sides))]
        symbols = [re.fullmatch(rf"{SYMBOL}(,{SYMBOL})*", side) is not None for side in sides]
        if self.signs[0].text in (r"\in", "=", ":="):
            return symbols[0] and (
                self.signs[0].text == r"\in" or "dots" in sides[1] or "..." in sides[1]
            )
        numerals = [_NUMERAL.fullmatch(side) is not None for side in sides]
        return any(symbols) and any(numerals) and all(map(max, symbols, numerals))
