"""From TeX source to the tokens of the formula grammar. Whatever is not understood is refused, never skipped."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from theory.drafts.english.assumptions import words
from theory.drafts.formulas import vocabulary as known
from theory.printing.names import ACCENTS, FONTS, LETTERS

LONGEST_FORMULA = 10_000
DEEPEST_NESTING = 40
LONGEST_NUMBER = 100

_UPRIGHT = ("mathrm", *known.TEXT)
_RAW = re.compile(r"%[^\n]*|\s+|\\(?:begin|end)\s*\{[A-Za-z*]+\}|\\[A-Za-z]+|\\.|.", re.DOTALL)
_OPERAND_ENDS = (
    "NAME",
    "NUMBER",
    "CLOSE",
    "RBRACE",
    "MARK",
    "BANG",
    "END",
    "BAR",
    "DOTS",
    "SYMBOL",
)
_SLOT_ENDS = ("CLOSE", "RBRACE", "SEPARATOR", "BAR", "SCRIPT")
_WORDLIKE = re.compile(r"(?=.*[aeou])[a-z]{3,}|min|init|lin")
_FROM_UNICODE = {letter: "\\" + name for name, letter in LETTERS.items()}
_TAKE_BRACES = (
    *known.FUNCTIONS.split(),
    *known.UNMODELLED_FUNCTIONS.split(),
    r"\E",
    r"\P",
    r"\Var",
    r"\1",
)
_FORGOTTEN_BACKSLASH = re.compile(
    r"(?<![\\A-Za-z{])(log|ln|exp|sqrt|max|min|sin|cos|abs|sum|floor|ceil)\s*[(_]"
)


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


def _unwrapped(row: Sequence[_Raw]) -> list[_Raw]:
    """Without outer braces, and without the upright fonts of names such as {\\rm arg}\\,{\\rm min}."""
    parts: list[_Raw] = []
    for at, item in enumerate(row):
        is_argument = at and row[at - 1].text[1:] not in _UPRIGHT and row[at - 1].text[0] in "\\_^"
        if item.group is not None and not is_argument:
            parts += _unwrapped(item.group)
        elif item.text[1:] not in _UPRIGHT:
            parts.append(item)
    return parts


def tokens(source: str) -> list[Token]:
    if len(source) > LONGEST_FORMULA:
        raise Unread(
            f"a formula may have {LONGEST_FORMULA:,} characters, and this has {len(source):,}", 0
        )
    if forgotten := _FORGOTTEN_BACKSLASH.search(source):
        raise Unread(
            f"{forgotten[1]} would be a product of letters; write \\{forgotten[1]}",
            forgotten.start(1),
        )
    raw = (
        _Raw(found[0], found.start())
        for found in _RAW.finditer(source)
        if not found[0].startswith("%")
    )
    try:
        return _with_placeholders(list(_Lexer(_grouped(raw, None, 0)).tokens()))
    except RecursionError:
        raise Unread("its commands are nested too deeply", 0) from None


def _with_placeholders(row: list[Token]) -> list[Token]:
    """A dot with nothing to multiply, as in p(· | x), is a symbol. So are words that are added or compared."""
    kinds = ["", *(token.kind for token in row), ""]
    for at, token in enumerate(row):
        before, after = kinds[at], kinds[at + 2]
        is_idle = token.text != "/" and (
            before in ("OPEN", "LBRACE", "SEPARATOR") or after in _SLOT_ENDS[:3]
        )
        is_idle |= token.text != "/" and (
            after == "SCRIPT" or (before == after == "BAR" and kinds[at - 1] not in _OPERAND_ENDS)
        )
        is_phrase = token.kind == "WORD" and token.text.startswith(r"\text")
        is_operand = before in ("SIGN", "TIMES", "REL") or (
            before not in _OPERAND_ENDS and after in ("REL", "SIGN", "SCRIPT")
        )
        if (token.kind == "TIMES" and is_idle) or (is_phrase and is_operand):
            row[at] = token._replace(kind="SYMBOL")
    return row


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
            row.append(
                item._replace(
                    text=" " if item.text.isspace() else _FROM_UNICODE.get(item.text, item.text)
                )
            )
    if opening is not None:
        raise Unread("this { is never closed", opening.position)
    return row


def _spelling(row: Sequence[_Raw]) -> str:
    return "".join(
        item.text if item.group is None else f"{{{_spelling(item.group)}}}" for item in row
    )


def _outer_kinds(row: Sequence[Token]) -> set[str]:
    """The kinds of the tokens, after the first, that stand outside all brackets."""
    depth, kinds = 0, set()
    for at, token in enumerate(row):
        depth += {"OPEN": 1, "LBRACE": 1, "CLOSE": -1, "RBRACE": -1}.get(token.kind, 0)
        kinds |= {token.kind} if at and not depth else set()
    return kinds


class _Lexer:
    """Reads one group. Every argument comes out in braces, since TeX takes just one token for a bare one."""

    def __init__(self, row: Sequence[_Raw]) -> None:
        self.row, self.at = (
            [item._replace(text=known.ALIASES.get(item.text, item.text)) for item in row],
            0,
        )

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
                yield from (
                    *self.braced(self.row[:at], item.position),
                    *self.braced(self.row[at + 1 :], item.position),
                )
                return
        previous = Token("", "", 0)
        while (following := self.peek()) is not None:
            self.at += 1
            found = self.read(following)
            if (
                following.group is not None
                and previous.text in _TAKE_BRACES
                and {"SIGN", "REL", "NAME"} & _outer_kinds(found)
            ):
                # Whoever writes \exp{a + b} means exp(a + b).
                found = [
                    Token("OPEN", "(", following.position),
                    *found,
                    Token("CLOSE", ")", following.position),
                ]
            yield from found
            previous = found[-1] if found else previous

    def read(self, item: _Raw) -> Sequence[Token]:
        text, name, position = item.text, item.text[1:], item.position
        if item.group is not None:
            return self.bare_group(item)
        if text.isalpha() and (word := self.italic_word()):
            return self.named("mathrm", word, position)
        if text == known.GROUPED:
            return self.marked_group(item)
        if (
            text == r"\nabla"
            and (following := self.peek()) is not None
            and following.text not in "_^"
        ):
            inner = self.read(self.take(item))
            is_named = [token.kind for token in inner] == ["NAME"]
            return (
                [Token("NAME", rf"\nabla {inner[0].text}", position)]
                if is_named
                else [Token("SYMBOL", text, position), *inner]
            )
        if (found := re.fullmatch(r"\\(begin|end)\s*\{(.*)\}", text)) and found[
            2
        ] in known.ENVIRONMENTS:
            return [
                Token(found[1].upper(), rf"\{found[1]}{{{known.ENVIRONMENTS[found[2]]}}}", position)
            ]
        if text.isascii() and (text.isdigit() or (text == "." and self.digit_at(self.at))):
            return [self.number(item)]
        if (len(text) == 1 and text.isascii() and text.isalpha()) or (
            text.startswith("\\") and name in LETTERS
        ):
            return [Token("NAME", text, position)]
        if text in ("_", "^"):
            return self.script(item)
        if text in (r"\frac", r"\binom"):
            above, below = self.argument(item), self.argument(item)
            return [
                Token("FRAC", text, position),
                *self.braced(above, position),
                *self.braced(below, position),
            ]
        if text == r"\sqrt":
            return [
                Token("SQRT", text, position),
                *self.root_index(item),
                *self.braced(self.argument(item), position),
            ]
        if known.SIZING.fullmatch(text):
            return self.sized(item)
        if text.startswith("\\") and name in ACCENTS:
            return self.accented(item)
        if text.startswith("\\") and name in (*FONTS, *known.MORE_FONTS, *known.TEXT):
            return self.styled(item)
        if (
            text in known.PAIRS
            and (following := self.peek()) is not None
            and following.text in known.PAIRS[text]
        ):
            self.at += 1
            return [Token(*known.PAIRS[text][following.text], position)]
        if text == "." and _spelling(self.row[self.at : self.at + 2]) == "..":
            self.at += 2
            return [Token("DOTS", r"\dots", position)]
        if text in known.KINDS:
            return [Token(known.KINDS[text], text, position)]
        if (
            text == r"\arg"
            and (inner := self.read(self.take(item)))
            and inner[0].text in known.PAIRS[text]
        ):
            return [Token(*known.PAIRS[text][inner[0].text], position)]
        if re.fullmatch(r"\\[A-Za-z]+", text):
            raise Unread(
                f"{text} is not notation that fracbound knows; if it is a macro, give its file with --macros",
                position,
            )
        raise Unread(f"{text} is not notation that fracbound knows", position)

    def italic_word(self) -> str:
        """A word such as KL or Regret that starts at the letter just taken."""
        start = self.at - 1
        if start and self.row[start - 1].text.isalpha():
            return ""
        ahead = "".join(item.text[0] for item in self.row[start : start + 16])
        found = known.ITALIC_WORDS.match(ahead)
        if found is None or ahead[found.end() : found.end() + 1].isalpha():
            return ""
        self.at = start + found.end()
        return found[0]

    def marked_group(self, item: _Raw) -> Sequence[Token]:
        """A brace under a sum sets it apart, yet is no bracket."""
        before = next(
            (
                other.text
                for other in reversed(self.row[: self.at - 1])
                if other.text not in known.SPACING
            ),
            "+",
        )
        inner, after = self.inside(self.argument(item)), self.peek()
        is_added = before == "+" or known.KINDS.get(before) in ("REL", "OPEN", "SEPARATOR")
        is_added &= after is None or known.KINDS.get(after.text) in (
            "SIGN",
            "REL",
            "CLOSE",
            "SEPARATOR",
            "STOP",
        )
        if not is_added and "SIGN" in _outer_kinds(inner):
            raise Unread(
                "a brace over or under a sum is no bracket, so how far it reaches is unclear",
                item.position,
            )
        return inner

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
            raise Unread(
                f"{written}e could start a power of ten or a product; write \\cdot", first.position
            )
        digits = re.sub(r"[^\d.]", "", written)
        if len(digits) > LONGEST_NUMBER:
            raise Unread(f"a number may have {LONGEST_NUMBER} digits", first.position)
        return Token("NUMBER", digits, first.position)

    def bare_group(self, item: _Raw) -> Sequence[Token]:
        """Braces are invisible on the page, so they are not brackets: {a + b}c looks like a + bc."""
        inner, following = self.inside(item.content), self.peek()
        is_compound = bool({"SIGN", "TIMES", "NAME", "NUMBER", "REL"} & _outer_kinds(inner))
        if (
            is_compound
            and following is not None
            and following.text in ("^", "_", "!")
            and inner[0].kind != "BAR"
        ):
            raise Unread(
                "a script on braces looks as if it were on their last symbol; use brackets",
                following.position,
            )
        return inner

    def script(self, item: _Raw) -> Sequence[Token]:
        if item.text == "^" and re.match(
            r"-[\w(]|-\\(?![lg]e|ne|cdot|right|[,;: ])", _spelling(self.row[self.at : self.at + 2])
        ):
            raise Unread(
                "only the minus sign is raised here; put the exponent in braces", item.position
            )
        content, marks = [part for part in self.argument(item) if part.text != " "], []
        while (
            item.text == "^"
            and len(content) > 1
            and content[0].text in ("*", r"\star", r"\ast", r"\prime")
        ):
            marks += self.mark(item, content[:1])
            content = content[1:]
        if mark := self.mark(item, content):
            return [*marks, *mark]
        inner = self.inside(content)
        for at in (0, -1) if inner else ():  # As in x_{<t}, A_{i,:} and D^{⊗n}.
            if inner[at].kind in ("REL", "SEPARATOR", "TIMES") or (
                at and inner[at].kind == "SIGN" and item.text == "_"
            ):
                inner[at] = inner[at]._replace(kind="SYMBOL")
        braces = Token("LBRACE", "{", item.position), Token("RBRACE", "}", item.position)
        return [*marks, Token("SCRIPT", item.text, item.position), braces[0], *inner, braces[1]]

    def mark(self, script: _Raw, content: Sequence[_Raw]) -> list[Token]:
        """The script as a part of a name, if it is one."""
        spelled = re.sub(r"\s|\\[,;!]", "", _spelling(content))
        bare = re.sub(r"\s|\\[,;!]", "", _spelling(_unwrapped(content)))
        if spelled == r"\prime":
            return [Token("MARK", "'", script.position)]
        if mark := known.MARKS.get(spelled) or known.MARKS.get(bare):
            return [Token("MARK", script.text + mark, script.position)]
        is_upright = re.fullmatch(r"\{*\\(mathrm|text\w*|operatorname|mbox)\{[^_^\\]*\}+", spelled)
        is_word = is_upright and re.fullmatch(r"[A-Za-z][-A-Za-z0-9.]+", bare)
        if is_word or (script.text == "_" and _WORDLIKE.fullmatch(spelled)):
            return [Token("MARK", rf"{script.text}{{\mathrm{{{bare}}}}}", script.position)]
        return []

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
        if known.KINDS.get(delimiter.text) not in ("OPEN", "CLOSE", "BAR", "TIMES"):
            raise Unread(
                f"{item.text}{delimiter.text} is not a bracket that fracbound knows", item.position
            )
        return self.read(delimiter)

    def accented(self, item: _Raw) -> Sequence[Token]:
        inner = self.inside(self.argument(item))
        if not inner:
            raise Unread(f"{item.text} must stand on something", item.position)
        if [token.text for token in inner] in ([r"\E"], [r"\P"], [r"\Var"], [r"\Cov"]):
            return [inner[0], Token("MARK", rf"^{{\mathrm{{{item.text[1:]}}}}}", item.position)]
        return self.decorated(item.text, inner, item.position)

    def decorated(self, decoration: str, inner: Sequence[Token], position: int) -> Sequence[Token]:
        """An accent or a font on one symbol is part of its name. On more, its meaning is unknown."""
        has_power = any(token.text == "^" for token in inner)
        if inner[0].text.startswith(decoration + "{") and decoration[1:] in FONTS:
            return inner
        if (
            inner[0].kind == "NAME"
            and _outer_kinds(inner) <= {"SCRIPT", "MARK", "RBRACE"}
            and not has_power
        ):
            return [Token("NAME", f"{decoration}{{{inner[0].text}}}", position), *inner[1:]]
        return [
            Token("ACCENT", decoration, position),
            Token("LBRACE", "{", position),
            *inner,
            Token("RBRACE", "}", position),
        ]

    def styled(self, item: _Raw) -> Sequence[Token]:
        if (
            item.text == r"\operatorname"
            and (star := self.peek()) is not None
            and star.text == r"\cdot"
        ):
            self.at += 1
        row, font, position = _unwrapped(self.argument(item)), item.text[1:], item.position
        content = re.sub(r"\\[,;!:]", "", _spelling(row)).replace("~", " ").replace("\\ ", " ")
        is_text, is_prose = font in _UPRIGHT, font in known.PROSE
        if is_text and (said := words(content)) is not None:
            return [Token("SEPARATOR" if word in ",:" else "WORD", word, position) for word in said]
        is_name = (
            not is_prose
            or " " not in content
            or re.fullmatch(r"\s*(Var|Cov|E|P|Pr|arg m..)\s*", content)
        )
        if is_name and re.fullmatch(r"[A-Za-z][-A-Za-z0-9 ]*|[01]", content.strip()):
            return self.named("mathrm" if is_text else font, content.replace(" ", ""), position)
        if is_prose:
            return [
                Token(
                    "WORD",
                    rf"\text{{ {' '.join(re.findall('[A-Za-z0-9]+', content)) or '?'} }}",
                    position,
                )
            ]
        inner = self.inside(row)
        return (
            inner
            if is_text or not inner or inner[0].kind == "OPERATOR"
            else self.decorated(item.text, inner, position)
        )

    def named(self, font: str, name: str, position: int) -> Sequence[Token]:
        command = known.ALIASES.get("\\" + name, "\\" + name)
        if special := known.STYLED.get((font, name)):
            return [Token(*special, position)]
        if font in ("mathrm", "mathsf") and known.KINDS.get(command) == "OPERATOR":
            return [Token("OPERATOR", command, position)]
        return [
            Token("NUMBER", name, position)
            if name.isdigit()
            else Token("NAME", f"\\{font}{{{name}}}", position)
        ]
