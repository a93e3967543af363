"""Parses tokens into a tree. All are consumed, or the place where reading stopped is named."""

from collections.abc import Sequence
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
_LEAVES = ("NAME", "NUMBER")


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
    if len(row) == 1 and row[0].kind in _LEAVES:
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
    if not any(terminal.kind in ("STOP", "SEPARATOR") for terminal in row):
        return list(row)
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


class _Token:
    """What Lark asks of a token. Its own class costs several times as much to make."""

    __slots__ = ("type", "value")
    start_pos = end_pos = line = end_line = column = end_column = None

    def __init__(self, kind: str, value: Terminal | Listing) -> None:
        self.type = kind
        self.value = value


class _Prepared(lark.lexer.Lexer):
    def __init__(self, _: object) -> None:
        pass

    def lex(self, row: Any) -> Any:  # type: ignore[override]
        for at, terminal in enumerate(row):
            kind = terminal.kind
            if (
                kind in _LEAVES
                and at
                and row[at - 1].kind == "LBRACE"
                and row[at + 1].kind == "RBRACE"
            ):
                yield _Token("LONE", alone(_leaf(terminal)))
            else:
                yield _Token(kind, terminal)


def _leaf(terminal: Terminal) -> Item:
    kind, text, position, end = terminal
    return Item(kind, text, position, end=end, head_end=end)


def _value(child: Any) -> Any:
    return child.value if isinstance(child, _Token) else child


def _item(child: Any) -> Item:
    return child if isinstance(child, Item) else _leaf(child.value)


def _compound(kind: str) -> Any:
    def build(_: object, children: Sequence[Any]) -> Item:
        values = [_value(child) for child in children]
        marks = [value for value in values if not isinstance(value, Listing)]
        parts = [value for value in values if isinstance(value, Listing)]
        text = "".join(mark.text for mark in marks if not mark.kind.endswith("BRACE"))
        end = marks[-1].end
        return Item(kind, text, marks[0].position, parts, end=end, head_end=end)

    return build


def _with_suffixes(head: Item, suffixes: Sequence[Any]) -> Item:
    scripts: dict[str, Listing] = {}
    marks = head.marks
    factorials = 0
    end = head.end
    for suffix in suffixes:
        sign, *script = suffix if isinstance(suffix, list) else [suffix.value]
        end = max(end, (script[-1] if script else sign).end)
        text = sign.text
        if text in scripts or (text == "!" and ("^" in scripts or factorials)):
            raise Unread(f"a second {text} here is unclear; use brackets", sign.position)
        if script:
            scripts[text] = script[1]
        elif text == "!":
            factorials = 1
        elif text[0] == "'" or (text[0] == "_" and "'" not in marks):
            marks = text + marks  # Primes first, so that x'_+ and x_+' are one name.
        else:
            marks += text
    below = scripts.get("_")
    above = scripts.get("^")
    start = (head.kind, head.text, head.position, head.parts)
    return Item(*start, below, above, marks, factorials, end, head.head_end)


class _Builder:
    """One method for each rule of the grammar."""

    fenced = _compound("fenced")
    fraction = _compound("fraction")
    root = _compound("root")
    accented = _compound("accented")
    cases = _compound("cases")

    def script(self, children: Any) -> Any:
        return [_value(child) for child in children]

    def item(self, children: Sequence[Any]) -> Item:
        head = _item(children[0])
        return _with_suffixes(head, children[1:]) if len(children) > 1 else head

    def product(self, children: Sequence[Any]) -> Sequence[Item]:
        return [_item(child) for child in children]

    def sum(self, children: Sequence[Any]) -> Sequence[Summand]:
        summands = []
        signs = ""
        for child in children:
            if isinstance(child, _Token):
                signs += _value(child).text
            else:
                summands.append(Summand(signs, child))
                signs = ""
        if len(summands) + max([len(summand.items) for summand in summands]) > LONGEST_ROW:
            message = f"a sum or product may be written with {LONGEST_ROW} terms"
            raise Unread(message, summands[0].items[0].position)
        return summands

    def relation(self, children: Sequence[Any]) -> Relation:
        return Relation(children[::2], [_item(sign) for sign in children[1::2]])

    def clause(self, children: Any) -> Any:
        return [_value(child).text if isinstance(child, _Token) else child for child in children]

    def list(self, children: Sequence[Any]) -> Listing:
        parts: list[Relation | str] = []
        for child in children:
            if isinstance(child, _Token):
                parts.append(_value(child).text)
            else:
                parts += child
        listing = _NOTHING.of(parts)
        if sum(len(part.sides) for part in parts if isinstance(part, Relation)) > LONGEST_ROW:
            raise Unread(f"a list or a chain may have {LONGEST_ROW} entries", listing.position)
        return listing
