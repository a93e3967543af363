"""Parses tokens into a tree. All are consumed, or the place where reading stopped is named."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from importlib import resources
from typing import Any, NamedTuple

import lark

from theory.drafts.formulas.bars import with_bars_paired
from theory.drafts.formulas.mending import mended
from theory.drafts.formulas.terminals import Terminal, terminals
from theory.drafts.formulas.tree import Item, Listing, Relation, Summand, alone
from theory.drafts.formulas.unread import LONGEST_FORMULA, LONGEST_ROW, Unread

_NOTHING = Listing([], 0)


class Parse(NamedTuple):
    tree: Listing  # As far as it can be made out, which may be not at all.
    error: Unread | None = None


@lru_cache(maxsize=20_000)
def parse(texts: tuple[str, ...]) -> Parse:
    """The tree of the tokens that are spelled so."""
    if (length := sum(map(len, texts))) > LONGEST_FORMULA:
        message = f"a formula may have {LONGEST_FORMULA:,} characters, and this has {length:,}"
        return Parse(_NOTHING, Unread(message, 0))
    complaints: list[Unread] = []
    row: list[Terminal] = []
    try:
        row = _without_final_punctuation(terminals(texts, complaints))
        tree = _tree(with_bars_paired(row))
    except Unread as error:
        complaints.append(error.with_traceback(None))
        tree = _mended_tree(row)
    return Parse(tree, complaints[0] if complaints else None)


def _mended_tree(row: Sequence[Terminal]) -> Listing:
    try:
        return _tree(mended(row))
    except Unread:
        return _NOTHING


def _tree(row: Sequence[Terminal]) -> Listing:
    if not row:
        raise Unread("there is no formula here", 0)
    if len(row) == 1 and row[0].kind in ("NAME", "NUMBER"):
        return alone(_leaf(row[0]))
    try:
        tree: Any = parser().parse(row)
    except lark.UnexpectedToken as error:
        if error.token.type == "$END":
            message = f"the formula ends too soon, after {row[-1].text}"
            raise Unread(message, row[-1].position) from None
        stray = error.token.value
        raise Unread(f"{stray.text} cannot stand here", stray.position) from None
    assert isinstance(tree, Listing)
    return tree


def _without_final_punctuation(row: Sequence[Terminal]) -> list[Terminal]:
    kept: list[Terminal] = []
    for terminal in reversed(row):
        ends_row = kept and (
            kept[-1].kind == "END" or (terminal.kind == "STOP" and kept[-1].kind == "SEPARATOR")
        )
        if terminal.kind not in ("STOP", "SEPARATOR") or (kept and not ends_row):
            kept.append(terminal)
    return kept[::-1]


@cache
def parser() -> lark.Lark:
    grammar = resources.files(__package__).joinpath("formula.lark").read_text(encoding="utf-8")
    return lark.Lark(
        grammar, start="list", parser="lalr", lexer=_Prepared, strict=True, transformer=_Builder()
    )


class _Prepared(lark.lexer.Lexer):
    def __init__(self, _: object) -> None:
        pass

    def lex(self, prepared: Any) -> Iterator[lark.Token]:  # type: ignore[override]
        for terminal in prepared:
            token = lark.Token(terminal.kind, terminal.text)
            token.value = terminal
            yield token


def _leaf(terminal: Terminal) -> Item:
    kind, text, position, end = terminal
    return Item(kind, text, position, end=end, head_end=end)


def _item(child: Any) -> Item:
    return child if isinstance(child, Item) else _leaf(child.value)


def _compound(kind: str) -> Any:
    def build(_: object, children: Sequence[Any]) -> Item:
        marks = [child.value for child in children if not isinstance(child, Listing)]
        parts = [child for child in children if isinstance(child, Listing)]
        text = "".join(mark.text for mark in marks if not mark.kind.endswith("BRACE"))
        end = marks[-1].end
        return Item(kind, text, marks[0].position, parts, end=end, head_end=end)

    return build


def _with_suffix(item: Item, suffix: Any) -> Item:
    sign, *script = suffix if isinstance(suffix, list) else [suffix]
    end = max(item.end, (script[-1] if script else sign).value.end)
    taken = {"_": item.below, "^": item.above, "!": item.above or item.factorials}
    if taken.get(sign):
        raise Unread(f"a second {sign} here is unclear; use brackets", sign.value.position)
    if sign == "_":
        return replace(item, below=script[1], end=end)
    if sign == "^":
        return replace(item, above=script[1], end=end)
    if sign == "!":
        return replace(item, factorials=1, end=end)
    # Primes first, then the subscript, so that x'_+ and x_+' are one name.
    leads = sign[0] == "'" or (sign[0] == "_" and "'" not in item.marks)
    return replace(item, marks=sign + item.marks if leads else item.marks + sign, end=end)


class _Builder:
    """One method for each rule of the grammar."""

    fenced = _compound("fenced")
    fraction = _compound("fraction")
    root = _compound("root")
    accented = _compound("accented")
    cases = _compound("cases")

    def script(self, children: Any) -> Any:
        return children

    def item(self, children: Sequence[Any]) -> Item:
        item = _item(children[0])
        for suffix in children[1:]:
            item = _with_suffix(item, suffix)
        return item

    def product(self, children: Sequence[Any]) -> Sequence[Item]:
        return [_item(child) for child in children]

    def sum(self, children: Sequence[Any]) -> Sequence[Summand]:
        summands = []
        signs = ""
        for child in children:
            if isinstance(child, str):
                signs += child
            else:
                summands.append(Summand(signs, child))
                signs = ""
        if len(summands) + max(len(summand.items) for summand in summands) > LONGEST_ROW:
            message = f"a sum or product may be written with {LONGEST_ROW} terms"
            raise Unread(message, summands[0].items[0].position)
        return summands

    def relation(self, children: Sequence[Any]) -> Relation:
        return Relation(children[::2], [_item(sign) for sign in children[1::2]])

    def clause(self, children: Any) -> Any:
        return children

    def list(self, children: Sequence[Any]) -> Listing:
        parts = [
            part for child in children for part in ([child] if isinstance(child, str) else child)
        ]
        listing = _NOTHING.of([str(part) if isinstance(part, str) else part for part in parts])
        if sum(len(part.sides) for part in parts if isinstance(part, Relation)) > LONGEST_ROW:
            raise Unread(f"a list or a chain may have {LONGEST_ROW} entries", listing.position)
        return listing
