"""From TeX source to the tokens of the formula grammar. Whatever is not understood is refused, never skipped."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from theory.tex import vocabulary as known
from theory.tex.names import ACCENTS, FONTS, LETTERS

LONGEST_FORMULA = 10_000
DEEPEST_NESTING = 40
LONGEST_NUMBER = 100

_RAW = re.compile(r"%[^\n]*|\s+|\\(?:begin|end)\s*\{[A-Za-z*]+\}|\\[A-Za-z]+|\\.|.", re.DOTALL)
_FROM_UNICODE = {letter: "\\" + name for name, letter in LETTERS.items()}
_FORGOTTEN_BACKSLASH = re.compile(r"(?<![\\A-Za-z{])(log|ln|exp|sqrt|max|min|sin|cos|abs|sum|floor|ceil|Var)\s*[(_]")


class Unread(Exception):
    """Text that cannot be read. `position` counts characters from the start of the display, or of an assumption."""

    def __init__(self, message: str, position: int, assumption: int | None = None) -> None:
        super().__init__(message)
        self.position, self.assumption = position, assumption


class Token(NamedTuple):
    kind: str
    text: str
    position: int


class _Raw(NamedTuple):
    """One TeX token, or a group in braces."""

    text: str
    position: int
    group: Sequence[_Raw] | None = None

    @property
    def content(self) -> Sequence[_Raw]:
        return [self] if self.group is None else self.group


def tokens(source: str) -> list[Token]:
    if len(source) > LONGEST_FORMULA:
        raise Unread(f"a formula may have {LONGEST_FORMULA:,} characters, and this has {len(source):,}", 0)
    if forgotten := _FORGOTTEN_BACKSLASH.search(source):
        raise Unread(f"{forgotten[1]} would be a product of letters; write \\{forgotten[1]}", forgotten.start(1))
    raw = (_Raw(found[0], found.start()) for found in _RAW.finditer(source) if not found[0].startswith("%"))
    return list(_Lexer(_grouped(raw, None, 0)).tokens())


def _grouped(raw: Iterator[_Raw], opening: _Raw | None, depth: int) -> list[_Raw]:
    row = []
    for item in raw:
        if item.text == "{":
            if depth == DEEPEST_NESTING:
                raise Unread(f"braces may nest {DEEPEST_NESTING} deep", item.position)
            row.append(item._replace(group=_grouped(raw, item, depth + 1)))
        elif item.text == "}":
            if opening is None:
                raise Unread("this } closes nothing", item.position)
            return row
        else:
            row.append(item._replace(text=" " if item.text.isspace() else _FROM_UNICODE.get(item.text, item.text)))
    if opening is not None:
        raise Unread("this { is never closed", opening.position)
    return row


def _spelling(row: Sequence[_Raw]) -> str:
    return "".join(item.text if item.group is None else f"{{{_spelling(item.group)}}}" for item in row)


class _Lexer:
    """Reads one group. Every argument comes out in braces, since TeX takes just one token for a bare one."""

    def __init__(self, row: Sequence[_Raw]) -> None:
        self.row, self.at = [item._replace(text=known.ALIASES.get(item.text, item.text)) for item in row], 0

    def peek(self) -> _Raw | None:
        while self.at < len(self.row) and self.row[self.at].text in known.SPACING:
            self.at += 1
        return self.row[self.at] if self.at < len(self.row) else None

    def take(self, after: _Raw) -> _Raw:
        item = self.peek()
        if item is None:
            raise Unread(f"something must follow {after.text}", after.position)
        self.at += 1
        return item

    def argument(self, after: _Raw) -> Sequence[_Raw]:
        item = self.take(after)
        if item.text[1:] in (*FONTS, *known.MORE_FONTS, *known.TEXT):
            return [item, self.take(item)]
        return item.content

    def inside(self, row: Sequence[_Raw]) -> list[Token]:
        return list(_Lexer(row).tokens())

    def braced(self, row: Sequence[_Raw], position: int) -> list[Token]:
        return [Token("LBRACE", "{", position), *self.inside(row), Token("RBRACE", "}", position)]

    def tokens(self) -> Iterator[Token]:
        for at, item in enumerate(self.row):
            if item.text in (r"\over", r"\choose"):
                yield Token("FRAC", r"\frac" if item.text == r"\over" else r"\binom", item.position)
                yield from (*self.braced(self.row[:at], item.position), *self.braced(self.row[at + 1 :], item.position))
                return
        while (following := self.peek()) is not None:
            self.at += 1
            yield from self.read(following)

    def read(self, item: _Raw) -> Sequence[Token]:
        text, name, position = item.text, item.text[1:], item.position
        if item.group is not None:
            return self.bare_group(item)
        if text.isascii() and (text.isdigit() or (text == "." and self.digit_at(self.at))):
            return [self.number(item)]
        if (len(text) == 1 and text.isascii() and text.isalpha()) or (text.startswith("\\") and name in LETTERS):
            return [Token("NAME", text, position)]
        if text in ("_", "^"):
            return self.script(item)
        if text in (r"\frac", r"\binom"):
            above, below = self.argument(item), self.argument(item)
            if re.fullmatch(r"d(\^.+)?/d.+", f"{_spelling(above)}/{_spelling(below)}".replace(" ", "")):
                raise Unread("derivatives are not modelled", position)
            return [Token("FRAC", text, position), *self.braced(above, position), *self.braced(below, position)]
        if text == r"\sqrt":
            return [Token("SQRT", text, position), *self.root_index(item), *self.braced(self.argument(item), position)]
        if known.SIZING.fullmatch(text):
            return self.sized(item)
        if text.startswith("\\") and name in ACCENTS:
            return self.accented(item)
        if text.startswith("\\") and name in (*FONTS, *known.MORE_FONTS, *known.TEXT):
            return self.styled(item)
        if text in (r"\label", r"\tag"):
            self.argument(item)
            return []
        if text in known.PAIRS and (following := self.peek()) is not None and following.text in known.PAIRS[text]:
            self.at += 1
            return [Token(*known.PAIRS[text][following.text], position)]
        if text == "." and _spelling(self.row[self.at : self.at + 2]) == "..":
            self.at += 2
            return [Token("DOTS", r"\dots", position)]
        if text in known.KINDS:
            return [Token(known.KINDS[text], text, position)]
        raise Unread(f"{text} is not notation that fracbound knows", position)

    def digit_at(self, at: int) -> bool:
        return at < len(self.row) and self.row[at].text in list("0123456789")

    def number(self, first: _Raw) -> Token:
        rest = _spelling(self.row[self.at : self.at + 3 * LONGEST_NUMBER])
        found = re.match(r"\d*(?:(?:\\,|\{,\})\d{3}(?!\d))*(?:\.\d+)?", first.text + rest, re.ASCII)
        written = found[0] if found else first.text
        consumed = len(first.text)
        while consumed < len(written):
            consumed, self.at = consumed + len(_spelling([self.row[self.at]])), self.at + 1
        if re.match(r"[eE][-+]?\d", (first.text + rest)[len(written) :]):
            raise Unread(f"{written}e could start a power of ten or a product; write \\cdot", first.position)
        digits = re.sub(r"[^\d.]", "", written)
        if len(digits) > LONGEST_NUMBER:
            raise Unread(f"a number may have {LONGEST_NUMBER} digits", first.position)
        return Token("NUMBER", digits, first.position)

    def bare_group(self, item: _Raw) -> Sequence[Token]:
        """Braces are invisible on the page, so they are not brackets: {a + b}c looks like a + bc."""
        inner, following = self.inside(item.content), self.peek()
        depth, is_compound = 0, False
        for at, token in enumerate(inner):
            depth += {"OPEN": 1, "LBRACE": 1, "CLOSE": -1, "RBRACE": -1}.get(token.kind, 0)
            is_compound |= depth == 0 and at > 0 and token.kind in ("SIGN", "TIMES", "NAME", "NUMBER", "REL")
        if is_compound and following is not None and following.text in ("^", "_", "!"):
            raise Unread(
                "a script on braces looks as if it were on their last symbol; use brackets", following.position
            )
        return inner

    def script(self, item: _Raw) -> Sequence[Token]:
        if item.text == "^" and re.match(
            r"-[\w(]|-\\(?![lg]e|ne|cdot|right|[,;: ])", _spelling(self.row[self.at : self.at + 2])
        ):
            raise Unread("only the minus sign is raised here; put the exponent in braces", item.position)
        content = self.argument(item)
        spelled = re.sub(r"\s|\\[,;!]", "", _spelling(content))
        if mark := known.MARKS.get(spelled) or (
            "'" * spelled.count("prime") if re.fullmatch(r"(\\prime)+", spelled) else ""
        ):
            return [Token("MARK", mark if "'" in mark else item.text + mark, item.position)]
        if word := re.fullmatch(r"\\(?:mathrm|text\w*|operatorname|rm)\{?([A-Za-z]{2,})\}?", spelled):
            return [Token("MARK", rf"{item.text}{{\mathrm{{{word[1]}}}}}", item.position)]
        return [Token("SCRIPT", item.text, item.position), *self.braced(content, item.position)]

    def root_index(self, item: _Raw) -> Sequence[Token]:
        opening = self.peek()
        if opening is None or opening.text != "[":
            return []
        end = next((at for at in range(self.at, len(self.row)) if self.row[at].text == "]"), None)
        if end is None:
            raise Unread("this [ is never closed", opening.position)
        index, self.at = self.row[self.at + 1 : end], end + 1
        return [Token("INDEX", "[", item.position), *self.braced(index, opening.position)]

    def sized(self, item: _Raw) -> Sequence[Token]:
        delimiter = self.take(item)
        if delimiter.text == ".":
            raise Unread(f"{item.text}. leaves a bracket without its partner", item.position)
        side = "OPEN" if item.text == r"\left" or item.text.endswith("gl") else "CLOSE"
        if delimiter.text == "|" and re.search("left|right|g[lr]$", item.text):
            return [Token(side, "|", delimiter.position)]
        if known.KINDS.get(delimiter.text) not in ("OPEN", "CLOSE", "BAR", "TIMES"):
            raise Unread(f"{item.text}{delimiter.text} is not a bracket that fracbound knows", item.position)
        return self.read(delimiter)

    def accented(self, item: _Raw) -> Sequence[Token]:
        inner = self.inside(self.argument(item))
        if not inner or inner[0].kind != "NAME" or (inner[1:] and inner[1].kind not in ("SCRIPT", "MARK")):
            raise Unread(f"{item.text} must stand on one symbol", item.position)
        if inner[1:] and (inner[1].text == "^" or inner[-1].kind not in ("RBRACE", "MARK")):
            raise Unread(f"{item.text} must stand on one symbol", item.position)
        return [Token("NAME", f"{item.text}{{{inner[0].text}}}", item.position), *inner[1:]]

    def styled(self, item: _Raw) -> Sequence[Token]:
        if item.text == r"\operatorname" and (star := self.peek()) is not None and star.text == "*":
            self.at += 1
        content, font, position = _spelling(self.argument(item)).strip(), item.text[1:], item.position
        is_text = font in known.TEXT or font == "mathrm"
        if special := known.STYLED.get((font, content)) or (known.STYLED.get(("mathrm", content)) if is_text else None):
            return [Token(*special, position)]
        if is_text and known.KINDS.get(known.ALIASES.get("\\" + content, "\\" + content)) == "OPERATOR":
            return [Token("OPERATOR", known.ALIASES.get("\\" + content, "\\" + content), position)]
        if is_text and (words := known.words(content)) is not None:
            return [Token("SEPARATOR" if word == "," else "WORD", word, position) for word in words]
        if (re.fullmatch(r"[A-Za-z]+", content) and font != "text") or (content[1:] in LETTERS and content[0] == "\\"):
            return [Token("NAME", f"\\{'mathrm' if is_text else font}{{{content}}}", position)]
        raise Unread(f"{item.text}{{{content[:40]}}} is not notation that fracbound knows", position)
