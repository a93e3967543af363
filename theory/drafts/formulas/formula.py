"""A formula: its tokens, which know their places, and their tree."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise

from theory.drafts.formulas.parser import parse
from theory.drafts.formulas.tree import Item, Listing, Summand, written
from theory.drafts.formulas.unread import Unread
from theory.drafts.latex.lexer import Token, span_of, standing_at, text_of
from theory.drafts.latex.spans import NOWHERE, Span


class Formula:
    """Two are equal if their tokens are spelled alike, wherever they stand."""

    def __init__(self, tokens: Iterable[Token]) -> None:
        self.tokens = tuple(tokens)
        self.texts = tuple([token.text for token in self.tokens])

    @classmethod
    def of(cls, *parts: str | Formula | Sequence[Token]) -> Formula:
        """The formula that these make in a row. A string is LaTeX of our own, with no macros."""
        tokens: list[Token] = []
        for part in parts:
            if isinstance(part, str):
                tokens += standing_at(part)
            else:
                tokens += part.tokens if isinstance(part, Formula) else part
        return cls(tokens)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Formula) and self.texts == other.texts

    def __hash__(self) -> int:
        return hash(self.texts)

    def __repr__(self) -> str:
        return f"Formula.of({self.text!r})"

    @cached_property
    def text(self) -> str:
        """As LaTeX, with macros expanded."""
        return text_of(self.tokens)

    @cached_property
    def tree(self) -> Listing:
        """As far as it can be made out: an unknown command is a symbol, and a wreck is empty."""
        return parse(self.texts).tree

    @property
    def error(self) -> Unread | None:
        return parse(self.texts).error

    def read(self) -> Listing:
        """The tree. Raises `Unread` unless all was understood."""
        if (error := self.error) is not None:
            raise Unread(str(error), error.position)
        return self.tree

    @cached_property
    def key(self) -> str:
        """One spelling for all the ways to type it."""
        return written(self.tree) if self.tree.entries else self.text

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset(self.tree.names)

    @property
    def span(self) -> Span:
        return span_of(self.tokens)

    def span_at(self, position: int, end: int | None = None) -> Span:
        """Where a token stands, or those up to `end`."""
        span = span_of(self.tokens[position : end or position + 1])
        return self.span if span is NOWHERE else span

    def span_of(self, item: Item) -> Span:
        return self.span_at(item.position, item.end)

    def share_in(self, other: Formula) -> float:
        """How much of it is spelled out in the other, from 0 to 1."""
        pairs = set(pairwise(self.texts))
        return len(pairs.intersection(pairwise(other.texts))) / max(1, len(pairs))

    def part(self, position: int, end: int) -> Formula:
        return Formula(self.tokens[position:end])

    def with_text(self, position: int, end: int, text: str) -> Formula:
        """The formula with this LaTeX in place of the tokens from `position` up to `end`."""
        return Formula.of(self.tokens[:position], text, self.tokens[end:])

    def with_insertions(self, insertions: Iterable[tuple[int, str]]) -> Formula:
        """The formula with each text written before the token at its position."""
        formula = self
        for position, text in sorted(insertions, reverse=True):
            formula = formula.with_text(position, position, text)
        return formula

    def editable(self, position: int, end: int) -> Span | None:
        """The text that writes these tokens and no others, if there is such a piece."""
        span = span_of(self.tokens[position:end])
        beside = (*self.tokens[max(position - 1, 0) : position], *self.tokens[end : end + 1])
        if span is NOWHERE or any(_is_cut(span, token) for token in beside):
            return None
        depth = 0
        for character in span.text.replace(r"\{", "").replace(r"\}", ""):
            depth += (character == "{") - (character == "}")
            if depth < 0:
                return None
        return None if depth else span

    def sign_of(self, summand: Summand) -> int | None:
        """The position of the + or − before it."""
        if not summand.signs:
            return None
        earlier = range(summand.items[0].position - 1, -1, -1)
        return next((at for at in earlier if self.texts[at] in ("+", "-", "−")), None)


def _is_cut(span: Span, token: Token) -> bool:
    """Whether to replace the span would harm the token. That of an argument spares its macro."""
    other = token.span
    overlaps = span.source is other.source and span.start < other.end and other.start < span.end
    return (
        overlaps
        and token.text != " "
        and not (token.from_macro and other.holds(span) and other != span)
    )
