"""From tokens to atoms. Nothing is refused: what has no known meaning is an atom of its own."""

import re
from collections.abc import Sequence

from theory.drafts.latex.lexer import Token
from theory.drafts.rules.usage import commands
from theory.drafts.rules.usage.atoms import Atom, Kind, Row, letters

DEEPEST = 40
MOST_TOKENS = 10_000
_MARKS = {"*": "^*", r"\prime": "'", r"\dagger": r"^\dagger"}
_PAIRS = {(":", "="): ":=", ("=", ":"): "=:", (r"\not", "="): r"\ne", (r"\not", r"\in"): r"\notin"}
_ANGLES = {"<": r"\langle", ">": r"\rangle"}  # After \left and \right.
_LARGE_NAME = re.compile(r"(arg|ess)?(min|max|sup|inf)(imi[sz]e)?")
_ROWS = re.compile(r"\\(begin|end)\{(aligned|split|gathered|multlined|alignedat)\*?\}")
_STYLES = commands.FONTS | commands.ACCENTS
_CONNECTIVES = ("and", "or", "if", "for", "where", "with", "otherwise", "then", "so", "as", "when")
_PICTURE = r"\begin{tikzpicture}"
_END = Token("")


class TooDeep(Exception):
    """Braces or brackets are nested beyond what anyone writes."""


def parsed(tokens: Sequence[Token]) -> Row:
    """The atoms of a formula, or none if it is a picture, too long or nested too deeply."""
    if len(tokens) > MOST_TOKENS or any(token.text == _PICTURE for token in tokens):
        return ()
    try:
        return _Parser(tokens).formula()
    except TooDeep:
        return ()


class _Parser:
    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens = [*tokens, _END]
        self.words = _words(tokens)
        self.at = 0
        self.depth = 0

    def formula(self) -> Row:
        row: list[Atom] = []
        while self.peek():
            row += self.row()
        row = _bracketed(row)
        _require_shallow(row, DEEPEST)
        return row

    def peek(self) -> str:
        while self.tokens[self.at].text == " ":
            self.at += 1
        return self.tokens[self.at].text

    def take(self) -> Token:
        token = self.tokens[self.at]
        self.at += token is not _END
        return token

    @property
    def taken(self) -> Token:
        return self.tokens[self.at - 1]

    def row(self) -> list[Atom]:
        """The atoms up to the end of the present group, which is taken too."""
        row: list[Atom] = []
        while (text := self.peek()) and text != "}" and not _ends_environment(text):
            self.extend(row)
        self.take()
        return row

    def argument(self) -> list[Atom]:
        row: list[Atom] = []
        if self.peek() not in ("", "}"):
            self.extend(row)
        return _bracketed(row)

    def extend(self, row: list[Atom]) -> None:
        """Adds the next thing to the row."""
        token = self.take()
        text = commands.ALIASES.get(token.text, token.text)
        if text in commands.KINDS:
            self.simple(row, Atom(commands.KINDS[text], text, token))
        elif text not in commands.SILENT:
            self.depth += 1
            if self.depth > DEEPEST:
                raise TooDeep
            if text in ("_", "^", "'"):
                self.script(row, token)
            else:
                row += self.construct(text, token)
            self.depth -= 1

    def simple(self, row: list[Atom], atom: Atom) -> None:
        before = row[-1] if row else None
        if atom.kind is Kind.LETTER:
            atom.word = self.words.get(self.at - 1, "")
            row.append(atom)
        elif before is None or not before.is_bare:
            row.append(atom)
        elif joined := _joined(before, atom, self.tokens[self.at - 2] is before.last):
            before.kind, before.text = joined
            before.last = before.end = atom.last
        else:
            row.append(atom)

    def script(self, row: list[Atom], token: Token) -> None:
        if not row:
            row.append(Atom(Kind.OTHER, "", token))
        atom = row[-1]
        has_braces = self.peek() == "{"
        script = [Atom(Kind.OTHER, r"\prime", token)] if token.text == "'" else self.argument()
        atom.end = self.taken
        if token.text == "_":
            atom.below = script
            atom.has_braces = has_braces
        elif all(mark.text in _MARKS for mark in script):
            atom.marks += "".join(_MARKS[mark.text] for mark in script)
            if atom.is_bare:
                atom.last = atom.end
        elif script[0].text == "*":  # As in x^{*\top}.
            atom.marks += _MARKS["*"]
            atom.above = script[1:]
        else:
            atom.above = script

    def construct(self, text: str, token: Token) -> list[Atom]:
        if text == "{":
            row = self.row()
            if row:
                row[0].follows_brace = True
            return row
        if text in commands.FONTS or text in commands.ACCENTS:
            self.at += self.peek() == "*"
            return _styled(text, self.argument(), token, self.taken)
        if text in commands.SWITCHES:
            row = self.row()
            self.at -= self.taken.text == "}"
            return _styled(commands.SWITCHES[text], row, token, self.taken)
        if text in commands.PROSE:
            return self.prose(token)
        if text in commands.ARGUMENT_COUNTS or _begins_environment(text):
            return [self.compound(text, token)]
        return self.decoration(text, token)

    def decoration(self, text: str, token: Token) -> list[Atom]:
        if text in (r"\overset", r"\underset"):
            script = self.argument()
            row = self.argument()
            if row and row[-1].kind is not Kind.RELATION:
                setattr(row[-1], "above" if text == r"\overset" else "below", script)
            return row
        if text in commands.UNSEEN:
            self.at += self.peek() == "*"
            self.argument()
        elif text in (r"\left", r"\right"):
            if self.peek() in _ANGLES:
                bracket = _ANGLES[self.peek()]
                return [Atom(commands.KINDS[bracket], bracket, self.take())]
            self.at += self.peek() == "."
        elif not _ROWS.fullmatch(text):
            return [Atom(Kind.UNKNOWN if token.is_command else Kind.OTHER, text, token)]
        return []

    def compound(self, text: str, token: Token) -> Atom:
        atom = Atom(Kind.COMPOUND, text, token)
        if text in commands.ARGUMENT_COUNTS:
            atom.parts = [self.argument() for _ in range(commands.ARGUMENT_COUNTS[text])]
        else:
            if "array" in text:
                self.argument()
            atom.parts = [_bracketed(self.row())]
        atom.last = atom.end = self.taken
        return atom

    def prose(self, token: Token) -> list[Atom]:
        """Words, then the mathematics among them."""
        words = ""
        inner: list[Atom] = []
        depth = 0
        self.peek()
        while (text := self.take().text) and (depth := depth + (text == "{") - (text == "}")):
            if text == "$":
                while self.peek() not in ("$", "", "}"):
                    self.extend(inner)
                self.at += self.peek() == "$"
                inner.append(Atom(Kind.TEXT, "", token))
            elif text not in "{}":
                # No text may be spelled like a sign or a bracket.
                words += text if text.isalpha() else " "
        is_name = words.isalpha() and words not in _CONNECTIVES
        atom = Atom(Kind.NAME if is_name else Kind.TEXT, words.strip(), token)
        if _LARGE_NAME.fullmatch(words):
            atom = Atom(Kind.LARGE, "\\" + words, token)
        atom.last = atom.end = self.taken
        return [atom, *inner]


def _words(tokens: Sequence[Token]) -> dict[int, str]:
    """For the place of each letter that touches another, the run of letters that it is in."""
    # The x of a_xy or \hat xy is an argument, and starts no word.
    shape = "".join(_shape(token.text) for token in tokens)
    runs = re.finditer(r"(?<![_^\\])[A-Za-z]{2,}", shape)
    return {at: run[0] for run in runs for at in range(*run.span())}


def _shape(text: str) -> str:
    if len(text) == 1:
        return text
    return "\\" if commands.ALIASES.get(text, text) in _STYLES else " "


def _begins_environment(text: str) -> bool:
    return text.startswith("\\begin{") and not _ROWS.fullmatch(text)


def _ends_environment(text: str) -> bool:
    return text.startswith("\\end{") and not _ROWS.fullmatch(text)


def _joined(before: Atom, atom: Atom, touch: bool) -> tuple[Kind, str] | None:
    """The one atom that two make, if they make one."""
    if touch and before.kind is atom.kind is Kind.NUMBER:
        return Kind.NUMBER, before.text + atom.text
    if (before.text, atom.text) in _PAIRS:
        return Kind.RELATION, _PAIRS[before.text, atom.text]
    if touch and atom.text == "." and before.text in (".", r"\dots"):
        return Kind.DOTS, r"\dots"
    if before.text in (r"\arg", "arg") and atom.text in (r"\min", r"\max"):
        return Kind.LARGE, r"\arg" + atom.text[1:]
    return None


def _styled(style: str, row: list[Atom], first: Token, last: Token) -> list[Atom]:
    if len(row) > 1 and style in commands.FONTS and all(a.text.isalpha() for a in row):
        word = "".join(atom.text for atom in row)
        is_large = _LARGE_NAME.fullmatch(word)
        name = Atom(Kind.LARGE, "\\" + word, first) if is_large else Atom(Kind.NAME, word, first)
        name.below = row[-1].below
        row = [name]
    elif style in commands.ACCENTS and (len(row) != 1 or row[0].parts):
        covered = Atom(Kind.COMPOUND, style, first)
        covered.parts = [row]
        row = [covered]
    else:
        is_one_symbol = len(row) == 1 and not row[0].parts
        for atom in row if is_one_symbol else letters(row):
            # The font goes innermost, whichever was written first.
            styles = {*atom.styles, style}
            atom.styles = tuple(sorted(styles, key=lambda s: (s in commands.ACCENTS, s)))
    if len(row) == 1:
        row[0].first = first
        row[0].last = row[0].end = last
    return row


def _bracketed(row: list[Atom]) -> list[Atom]:
    """The row with each pair of brackets, of whatever shapes, as one atom."""
    done: list[Atom] = []
    openings: list[int] = []
    for atom in row:
        if atom.kind is Kind.CLOSING and openings:
            start = openings.pop()
            atom.kind = Kind.BRACKETS
            atom.text = done[start].text + atom.text
            atom.first = done[start].first
            atom.parts = [done[start + 1 :]]
            del done[start:]
        elif atom.kind is Kind.OPENING:
            openings.append(len(done))
        done.append(atom)
    return done


def _require_shallow(row: Row, depth: int) -> None:
    if not depth:
        raise TooDeep
    for atom in row:
        if atom.parts or atom.below or atom.above:
            for inner in atom.rows():
                _require_shallow(inner, depth - 1)
