"""From TeX tokens to the terminals of the formula grammar.

What is not understood is never skipped. It is a complaint, and stands in the tree as a symbol.
"""

from __future__ import annotations

import re
import string
from collections.abc import Callable, Sequence
from typing import NamedTuple

from theory.drafts.english.assumptions import words
from theory.drafts.formulas import vocabulary as known
from theory.drafts.formulas.unread import DEEPEST_NESTING, LONGEST_NUMBER, Unread
from theory.printing.names import ACCENTS, FONTS, LETTERS

_UPRIGHT = ("mathrm", *known.TEXT)
_STYLES = (*FONTS, *known.MORE_FONTS, *known.TEXT)
_OPERAND_ENDS = {"NAME", "NUMBER", "CLOSE", "RBRACE", "MARK", "BANG", "END", "BAR", "DOTS"}
_OPERAND_ENDS.add("SYMBOL")
_LETTERS = {*string.ascii_letters, *("\\" + name for name in LETTERS)}
_SIMPLE = dict.fromkeys(_LETTERS, "NAME") | dict.fromkeys(string.digits, "NUMBER")
_DEPTH = {"OPEN": 1, "LBRACE": 1, "CLOSE": -1, "RBRACE": -1}
_WORDLIKE = re.compile(r"(?=.*[aeou])[a-z]{3,}|min|init|lin")
_FROM_UNICODE = {letter: "\\" + name for name, letter in LETTERS.items()}
_TAKE_BRACES = {*known.FUNCTIONS.split(), *known.UNMODELLED_FUNCTIONS.split()}
_TAKE_BRACES |= {r"\E", r"\P", r"\Var", r"\1"}
_ENVIRONMENT = re.compile(r"\\(begin|end)\{(.*)\}")
_THIN_SPACE = re.compile(r"\s|\\[,;!]")


class Terminal(NamedTuple):
    """It is written by the tokens from `position` up to `end`."""

    kind: str
    text: str
    position: int
    end: int


class _Node(NamedTuple):
    """One TeX token, or a group in braces."""

    text: str
    position: int
    end: int
    group: Sequence[_Node] | None = None

    @property
    def content(self) -> Sequence[_Node]:
        return [self] if self.group is None else self.group


def terminals(texts: Sequence[str], complaints: list[Unread]) -> list[Terminal]:
    """The terminals of the tokens that are spelled so. Raises `Unread` if there are none."""
    try:
        return _with_placeholders(_Lexer(_grouped(texts), complaints).terminals())
    except RecursionError:
        raise Unread("its commands are nested too deeply", 0) from None


def _grouped(texts: Sequence[str]) -> list[_Node]:
    rows: list[list[_Node]] = [[]]
    openings: list[int] = []
    for at, text in enumerate(texts):
        if text == "{":
            if len(openings) == DEEPEST_NESTING:
                raise Unread(f"braces may nest {DEEPEST_NESTING} deep", at)
            rows.append([])
            openings.append(at)
        elif text == "}":
            if not openings:
                raise Unread("this } closes nothing", at)
            group = _Node("{", openings.pop(), at + 1, rows.pop())
            if rows[-1] and rows[-1][-1].text in (r"\begin", r"\end"):
                command = rows[-1].pop()
                group = _Node(command.text + _spelling([group]), command.position, group.end)
            rows[-1].append(group)
        else:
            rows[-1].append(_Node(_FROM_UNICODE.get(text, text), at, at + 1))
    if openings:
        raise Unread("this { is never closed", openings[-1])
    return rows[0]


def _unwrapped(row: Sequence[_Node]) -> list[_Node]:
    """The row without outer braces, and without the upright fonts of names such as arg min."""
    parts: list[_Node] = []
    for at, node in enumerate(row):
        is_argument = at and row[at - 1].text[1:] not in _UPRIGHT and row[at - 1].text[0] in "\\_^"
        if node.group is not None and not is_argument:
            parts += _unwrapped(node.group)
        elif node.text[1:] not in _UPRIGHT:
            parts.append(node)
    return parts


def _with_placeholders(row: list[Terminal]) -> list[Terminal]:
    """The row in which an idle dot, as in p(· | x), and words that are added are symbols."""
    kinds = ["", *(terminal.kind for terminal in row), ""]
    for at, terminal in enumerate(row):
        before = kinds[at]
        after = kinds[at + 2]
        if terminal.kind == "TIMES" and terminal.text != "/":
            is_symbol = (
                before in ("OPEN", "LBRACE", "SEPARATOR")
                or after in ("CLOSE", "RBRACE", "SEPARATOR", "SCRIPT")
                or (before == after == "BAR" and kinds[at - 1] not in _OPERAND_ENDS)
            )
        elif terminal.kind == "WORD" and terminal.text.startswith(r"\text"):
            is_symbol = before in ("SIGN", "TIMES", "REL") or (
                before not in _OPERAND_ENDS and after in ("REL", "SIGN", "SCRIPT")
            )
        else:
            continue
        if is_symbol:
            row[at] = terminal._replace(kind="SYMBOL")
    return row


def _spelling(row: Sequence[_Node]) -> str:
    return "".join(
        node.text if node.group is None else f"{{{_spelling(node.group)}}}" for node in row
    )


def _outer_kinds(row: Sequence[Terminal]) -> set[str]:
    """The kinds of the terminals, after the first, that stand outside all brackets."""
    depth = 0
    kinds = set()
    for at, terminal in enumerate(row):
        depth += _DEPTH.get(terminal.kind, 0)
        if at and not depth:
            kinds.add(terminal.kind)
    return kinds


class _Lexer:
    """Reads one group. Every argument comes out in braces, since a bare one is just one token."""

    def __init__(self, row: Sequence[_Node], complaints: list[Unread]) -> None:
        self.row = [
            node._replace(text=known.ALIASES[node.text]) if node.text in known.ALIASES else node
            for node in row
        ]
        self.at = 0
        self.complaints = complaints

    def peek(self) -> _Node | None:
        """The next node that is no space. Nothing is consumed."""
        at = self.at
        while at < len(self.row) and self.row[at].text in known.SPACING:
            at += 1
        return self.row[at] if at < len(self.row) else None

    def next_text(self) -> str:
        following = self.peek()
        return "" if following is None else following.text

    def take(self, after: _Node) -> _Node:
        while self.at < len(self.row):
            self.at += 1
            if self.row[self.at - 1].text not in known.SPACING:
                return self.row[self.at - 1]
        raise Unread(f"something must follow {after.text}", after.position)

    def argument(self, after: _Node) -> Sequence[_Node]:
        node = self.take(after)
        if node.text == r"\frac" and after.text in ("^", "_", r"\sqrt"):
            return [node, self.take(node), self.take(node)]
        return [node, self.take(node)] if node.text[1:] in _STYLES else node.content

    def made(self, kind: str, text: str, first: _Node) -> Terminal:
        """A terminal that reaches from this node to the last that was consumed."""
        return Terminal(kind, text, first.position, self.row[self.at - 1].end)

    def complain(self, message: str, node: _Node) -> None:
        self.complaints.append(Unread(message, node.position))

    def inside(self, row: Sequence[_Node]) -> list[Terminal]:
        if len(row) == 1 and (kind := _SIMPLE.get(row[0].text)):
            return [Terminal(kind, row[0].text, row[0].position, row[0].end)]
        return _Lexer(row, self.complaints).terminals()

    def braced(self, inner: Sequence[Terminal], first: _Node) -> list[Terminal]:
        return [self.made("LBRACE", "{", first), *inner, self.made("RBRACE", "}", first)]

    def terminals(self) -> list[Terminal]:
        for at, node in enumerate(self.row):
            if node.text in (r"\over", r"\choose"):
                self.at = len(self.row)
                bar = self.made("FRAC", r"\frac" if node.text == r"\over" else r"\binom", node)
                above = self.braced(self.inside(self.row[:at]), node)
                return [bar, *above, *self.braced(self.inside(self.row[at + 1 :]), node)]
        done: list[Terminal] = []
        while self.at < len(self.row):
            node = self.row[self.at]
            self.at += 1
            if node.text in known.SPACING:
                continue
            found = self.read(node)
            is_argument = node.group is not None and done and done[-1].text in _TAKE_BRACES
            if is_argument and {"SIGN", "REL", "NAME"} & _outer_kinds(found):
                # Whoever writes \exp{a + b} means exp(a + b).
                found = [self.made("OPEN", "(", node), *found, self.made("CLOSE", ")", node)]
            done += found
        return done

    def read(self, node: _Node) -> Sequence[Terminal]:
        text = node.text
        if node.group is not None:
            return self.bare_group(node)
        if text.isalpha() and (word := self.italic_word()):
            return self.named("mathrm", word, node)
        if text in _READERS:
            return _READERS[text](self, node)
        if text in _LETTERS:
            return [self.made("NAME", text, node)]
        if len(text) > 3 and known.SIZING.fullmatch(text):
            return self.sized(node)
        return self.sign(node)

    def sign(self, node: _Node) -> Sequence[Terminal]:
        text = node.text
        if text in known.PAIRS and self.next_text() in known.PAIRS[text]:
            return [self.made(*known.PAIRS[text][self.take(node).text], node)]
        if text in known.KINDS:
            return [self.made(known.KINDS[text], text, node)]
        if text == r"\arg":
            inner = self.read(self.take(node))
            if inner and inner[0].text in known.PAIRS[text]:
                return [self.made(*known.PAIRS[text][inner[0].text], node)]
            return [*self.unknown(node), *inner]
        if (found := _ENVIRONMENT.fullmatch(text)) and found[2] in known.ENVIRONMENTS:
            spelling = rf"\{found[1]}{{{known.ENVIRONMENTS[found[2]]}}}"
            return [self.made(found[1].upper(), spelling, node)]
        return self.unknown(node)

    def unknown(self, node: _Node) -> Sequence[Terminal]:
        is_command = re.fullmatch(r"\\[A-Za-z]+", node.text)
        advice = "; if it is a macro, give its file with --macros" if is_command else ""
        self.complain(f"{node.text} is not notation that fracbound knows{advice}", node)
        return [Terminal("SYMBOL", node.text, node.position, node.end)]

    def italic_word(self) -> str:
        """A word such as KL or Regret that starts at the letter just taken."""
        start = self.at - 1
        is_run = self.at < len(self.row) and self.row[self.at].text.isalpha()
        if not is_run or (start and self.row[start - 1].text.isalpha()):
            return ""
        ahead = "".join(node.text[0] for node in self.row[start : start + 16])
        if forgotten := known.FORGOTTEN_BACKSLASH.match(ahead):
            message = f"{forgotten[1]} would be a product of letters; write \\{forgotten[1]}"
            self.complain(message, self.row[start])
        found = known.ITALIC_WORDS.match(ahead)
        if found is None or ahead[found.end() : found.end() + 1].isalpha():
            return ""
        self.at = start + found.end()
        return found[0]

    def gradient(self, node: _Node) -> Sequence[Terminal]:
        if self.next_text() in "_^":
            return [self.made("NAME", node.text, node)]
        inner = self.read(self.take(node))
        if [terminal.kind for terminal in inner] == ["NAME"]:
            return [self.made("NAME", rf"\nabla {inner[0].text}", node)]
        return [Terminal("SYMBOL", node.text, node.position, node.end), *inner]

    def fraction(self, node: _Node) -> Sequence[Terminal]:
        above = self.braced(self.inside(self.argument(node)), node)
        below = self.braced(self.inside(self.argument(node)), node)
        return [self.made("FRAC", node.text, node), *above, *below]

    def root(self, node: _Node) -> Sequence[Terminal]:
        index: list[Terminal] = []
        if self.next_text() == "[":
            opening = self.take(node)
            texts = [other.text for other in self.row]
            if "]" not in texts[self.at :]:
                raise Unread("this [ is never closed", opening.position)
            end = texts.index("]", self.at)
            inner = self.inside(self.row[self.at : end])
            self.at = end + 1
            index = [self.made("INDEX", "[", node), *self.braced(inner, opening)]
        under = self.braced(self.inside(self.argument(node)), node)
        return [self.made("SQRT", node.text, node), *index, *under]

    def marked_group(self, node: _Node) -> Sequence[Terminal]:
        """A brace under a sum sets it apart, yet is no bracket."""
        earlier = (other.text for other in reversed(self.row[: self.at - 1]))
        before = next((text for text in earlier if text not in known.SPACING), "+")
        inner = self.inside(self.argument(node))
        after = known.KINDS.get(self.next_text() or ",")
        is_added = before == "+" or known.KINDS.get(before) in ("REL", "OPEN", "SEPARATOR")
        is_added &= after in ("SIGN", "REL", "CLOSE", "SEPARATOR", "STOP")
        if not is_added and "SIGN" in _outer_kinds(inner):
            message = "a brace over or under a sum is no bracket, so how far it reaches is unclear"
            self.complain(message, node)
        return inner

    def point(self, node: _Node) -> Sequence[Terminal]:
        ahead = _spelling(self.row[self.at : self.at + 2])
        if re.match("[0-9]", ahead):
            return self.number(node)
        if ahead == "..":
            self.at += 2
            return [self.made("DOTS", r"\dots", node)]
        return self.sign(node)

    def number(self, first: _Node) -> Sequence[Terminal]:
        ahead = first.text
        for node in self.row[self.at : self.at + 3 * LONGEST_NUMBER]:
            ahead += _spelling([node])
            if node.text not in ("{", r"\,", *"0123456789.eE+-"):
                break
        found = re.match(r"\d*(?:(?:\\,|\{,\})\d{3}(?!\d))*(?:\.\d+)?", ahead, re.ASCII)
        written = found[0] if found else first.text
        consumed = len(first.text)
        while consumed < len(written):
            consumed += len(_spelling([self.row[self.at]]))
            self.at += 1
        if re.match(r"[eE][-+]?\d", ahead[len(written) :]):
            message = f"{written}e could start a power of ten or a product; write \\cdot"
            self.complain(message, first)
        digits = re.sub(r"[^\d.]", "", written)
        if len(digits) > LONGEST_NUMBER:
            raise Unread(f"a number may have {LONGEST_NUMBER} digits", first.position)
        return [self.made("NUMBER", digits, first)]

    def bare_group(self, node: _Node) -> Sequence[Terminal]:
        """Braces are invisible on the page, so they are no brackets: {a + b}c looks like a + bc."""
        inner = self.inside(node.content)
        following = self.peek()
        if following is not None and following.text in ("^", "_", "!"):
            is_compound = {"SIGN", "TIMES", "NAME", "NUMBER", "REL"} & _outer_kinds(inner)
            if is_compound and inner[0].kind != "BAR":
                message = "a script on braces looks as if it were on their last symbol"
                self.complain(f"{message}; use brackets", following)
        return inner

    def script(self, node: _Node) -> Sequence[Terminal]:
        is_raised = node.text == "^"
        ahead = _spelling(self.row[self.at : self.at + 2]) if self.next_text() == "-" else ""
        if is_raised and re.match(r"-[\w(]|-\\(?![lg]e|ne|cdot|right|[,;: ])", ahead):
            self.complain("only the minus sign is raised here; put the exponent in braces", node)
        content = [part for part in self.argument(node) if part.text != " "]
        if not content:  # A macro leaves one where an optional argument is not given.
            return []
        if len(content) == 1 and content[0].text in _SIMPLE:
            return [self.made("SCRIPT", node.text, node), *self.braced(self.inside(content), node)]
        marks = []
        while is_raised and content[1:] and content[0].text in ("*", r"\star", r"\ast", r"\prime"):
            marks += self.mark(node, [content.pop(0)])
        if mark := self.mark(node, content):
            return [*marks, *mark]
        inner = self.inside(content)
        for at in (0, -1)[: len(inner) * 2]:  # As in x_{<t}, A_{i,:} and D^{⊗n}.
            is_trailing_sign = at and inner[at].kind == "SIGN" and not is_raised
            if inner[at].kind in ("REL", "SEPARATOR", "TIMES") or is_trailing_sign:
                inner[at] = inner[at]._replace(kind="SYMBOL")
        return [*marks, self.made("SCRIPT", node.text, node), *self.braced(inner, node)]

    def mark(self, script: _Node, content: Sequence[_Node]) -> list[Terminal]:
        """The script as a part of a name, if it is one."""
        spelled = _THIN_SPACE.sub("", _spelling(content))
        if spelled.isalnum() and len(spelled) == 1:
            return []
        bare = _THIN_SPACE.sub("", _spelling(_unwrapped(content)))
        if spelled == r"\prime":
            return [self.made("MARK", "'", script)]
        if mark := known.MARKS.get(spelled) or known.MARKS.get(bare):
            return [self.made("MARK", script.text + mark, script)]
        is_upright = re.fullmatch(r"\{*\\(mathrm|text\w*|operatorname|mbox)\{[^_^\\]*\}+", spelled)
        is_word = is_upright and re.fullmatch(r"[A-Za-z][-A-Za-z0-9.]+", bare)
        if is_word or (script.text == "_" and _WORDLIKE.fullmatch(spelled)):
            return [self.made("MARK", rf"{script.text}{{\mathrm{{{bare}}}}}", script)]
        return []

    def sized(self, node: _Node) -> Sequence[Terminal]:
        delimiter = self.take(node)
        if known.KINDS.get(delimiter.text) not in ("OPEN", "CLOSE", "BAR", "TIMES"):
            message = f"{node.text}{delimiter.text} is not a bracket that fracbound knows"
            raise Unread(message, node.position)
        return self.read(delimiter)

    def accented(self, node: _Node) -> Sequence[Terminal]:
        inner = self.inside(self.argument(node))
        if not inner:
            raise Unread(f"{node.text} must stand on something", node.position)
        if len(inner) == 1 and inner[0].text in (r"\E", r"\P", r"\Var", r"\Cov"):
            operator = self.made(inner[0].kind, inner[0].text, node)
            return [operator, self.made("MARK", rf"^{{\mathrm{{{node.text[1:]}}}}}", node)]
        return self.decorated(node, inner)

    def decorated(self, node: _Node, inner: Sequence[Terminal]) -> Sequence[Terminal]:
        """An accent or a font on one symbol is part of its name. On more, it means the unknown."""
        first, *rest = inner
        if first.text.startswith(node.text + "{") and node.text[1:] in FONTS:
            return inner
        has_power = any(terminal.text == "^" for terminal in inner)
        is_one = first.kind == "NAME" and _outer_kinds(inner) <= {"SCRIPT", "MARK", "RBRACE"}
        if is_one and not has_power:
            return [self.made("NAME", f"{node.text}{{{first.text}}}", node), *rest]
        return [self.made("ACCENT", node.text, node), *self.braced(inner, node)]

    def styled(self, node: _Node) -> Sequence[Terminal]:
        if node.text == r"\operatorname" and self.next_text() == r"\cdot":  # That is, a star.
            self.take(node)
        row = _unwrapped(self.argument(node))
        font = node.text[1:]
        content = re.sub(r"\\[,;!:]", "", _spelling(row)).replace("~", " ").replace("\\ ", " ")
        is_upright = font in _UPRIGHT
        if is_upright and (said := words(content)) is not None:
            return [self.made("SEPARATOR" if w in ",:" else "WORD", w, node) for w in said]
        is_phrase = font in known.PROSE and " " in content
        is_name = not is_phrase or re.fullmatch(r"\s*(Var|Cov|E|P|Pr|arg m..)\s*", content)
        if is_name and re.fullmatch(r"[A-Za-z][-A-Za-z0-9 ]*|[01]", content.strip()):
            return self.named("mathrm" if is_upright else font, content.replace(" ", ""), node)
        if font in known.PROSE:
            phrase = " ".join(re.findall("[A-Za-z0-9]+", content)) or "?"
            return [self.made("WORD", rf"\text{{ {phrase} }}", node)]
        inner = self.inside(row)
        if is_upright or not inner or inner[0].kind == "OPERATOR":
            return inner
        return self.decorated(node, inner)

    def named(self, font: str, name: str, first: _Node) -> Sequence[Terminal]:
        command = known.ALIASES.get("\\" + name, "\\" + name)
        if special := known.STYLED.get((font, name)):
            return [self.made(*special, first)]
        if font in ("mathrm", "mathsf") and known.KINDS.get(command) == "OPERATOR":
            return [self.made("OPERATOR", command, first)]
        if name.isdigit():
            return [self.made("NUMBER", name, first)]
        return [self.made("NAME", f"\\{font}{{{name}}}", first)]


_READERS: dict[str, Callable[[_Lexer, _Node], Sequence[Terminal]]] = {
    **dict.fromkeys("0123456789", _Lexer.number),
    **dict.fromkeys("_^", _Lexer.script),
    **dict.fromkeys([r"\frac", r"\binom"], _Lexer.fraction),
    **dict.fromkeys(["\\" + name for name in _STYLES], _Lexer.styled),
    **dict.fromkeys(["\\" + name for name in ACCENTS], _Lexer.accented),
    known.GROUPED: _Lexer.marked_group,
    r"\nabla": _Lexer.gradient,
    r"\sqrt": _Lexer.root,
    ".": _Lexer.point,
}
