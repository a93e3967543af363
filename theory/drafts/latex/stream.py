"""Tokens waiting to be read, and the ways in which TeX takes an argument from them."""

import re
from collections.abc import Container, Iterable, Sequence

from theory.drafts.latex.lexer import PARAGRAPH, Token, text_of, tokens_in
from theory.drafts.latex.spans import Source, Span

_ORDINARY = frozenset(map(chr, range(128))) - set("{}")
_LINE = re.compile(r"[^\r\n]*")


class Unclosed(Exception):
    """An argument ran on to the end of its file."""

    def __init__(self, wanted: str, taken: list[Token]) -> None:
        super().__init__(f"an argument is never closed by {wanted}")
        self.taken = taken


class Stream:
    def __init__(self, tokens: Iterable[Token] = (), is_silent: bool = False) -> None:
        self.is_silent = is_silent  # It is read for its definitions alone, as a package is.
        self.last: Token | None = None  # The latest token that was taken, and not just looked at.
        self.comments: list[Token] = []  # Those that were passed on the way to an argument.
        self._tokens = iter(tokens)
        self._waiting: list[Token] = []
        self._newest: Token | None = None  # The latest that was not put back, but new.

    def next(self) -> Token | None:
        if self._waiting:
            self.last = self._waiting.pop()
            return self.last
        token = next(self._tokens, None)
        if token is not None:
            self.last = self._newest = token
        return token

    def run(self, texts: Container[str]) -> list[Token]:
        """The next tokens, as long as each is one of these."""
        taken = []
        waiting = self._waiting
        while waiting and waiting[-1].text in texts:
            taken.append(waiting.pop())
        if not waiting:
            for token in self._tokens:
                self._newest = token
                if token.text not in texts:
                    waiting.append(token)
                    break
                taken.append(token)
        return taken

    def push(self, tokens: Sequence[Token]) -> None:
        self._waiting += tokens[::-1]

    def abandon(self) -> list[Token]:
        """Gives up all that was put back."""
        dropped = self._waiting[::-1]
        self._waiting = []
        return dropped

    def close(self) -> None:
        self._tokens = iter(())
        self._waiting = []

    def ahead(self, count: int) -> list[Token]:
        """The next tokens, spaces included, which stay where they are."""
        if len(self._waiting) >= count:
            return self._waiting[: -count - 1 : -1]
        last = self.last
        tokens = [token for _ in range(count) if (token := self.next()) is not None]
        self.push(tokens)
        self.last = last
        return tokens

    def touches(self, text: str) -> bool:
        """Whether this is the very next token."""
        if not self._waiting:
            self.ahead(1)
        return bool(self._waiting) and self._waiting[-1].text == text

    def peek(self) -> str:
        """The text of the next token that is no space or comment."""
        if self._waiting and self._waiting[-1].text[0] not in " %":
            return self._waiting[-1].text
        last = self.last
        seen = []
        while (token := self.next()) is not None:
            seen.append(token)
            if token.text[0] not in " %":
                break
        self.push(seen)
        self.last = last
        return token.text if token else ""

    def solid(self) -> Token | None:
        while (token := self.next()) is not None and token.text[0] in " %":
            if token.is_comment:
                self.comments.append(token)
        return token

    def accept(self, text: str) -> bool:
        return self.peek() == text and self.solid() is not None

    def until(self, ending: Sequence[str], opening: str = "") -> list[Token]:
        """The tokens before the ending, which must stand outside braces and close each opening."""
        taken: list[Token] = []
        depth = nested = 0
        while (token := self.next()) is not None:
            taken.append(token)
            text = token.text
            if not depth and text == ending[-1] and _ends_with(taken, ending):
                if not nested:
                    return taken[: -len(ending)]
                nested -= 1
            elif text == "{":
                depth += 1
            elif text == "}":
                if not depth:
                    raise Unclosed(ending[-1], taken)
                depth -= 1
            elif text == opening and not depth:
                nested += 1
        raise Unclosed(ending[-1], taken)

    def argument(self) -> list[Token]:
        token = self.solid()
        if token is None:
            return []
        if token.text == "}":
            self.push([token])
            return []
        if token.text != "{":
            return [token]
        start = self.run(_ORDINARY)
        try:
            return start + self.until("}")
        except Unclosed as error:
            error.taken = start + error.taken
            raise

    def optional(self, opening: str = "[", closing: str = "]") -> list[Token] | None:
        return unbraced(self.until([closing])) if self.accept(opening) else None

    def word(self) -> str:
        return text_of(self.argument())

    def group(self) -> list[Token]:
        """The next group with its braces, or as much of it as its paragraph holds."""
        taken = []
        depth = 0
        while (token := self.next()) is not None:
            taken.append(token)
            depth += (token.text == "{") - (token.text == "}")
            if depth <= 0 or token.text == PARAGRAPH:
                break
            taken += self.run(_ORDINARY)
        return taken

    def skip_verbatim(self, ending: str, within_line: bool = False) -> bool:
        """Pass over all up to the ending and the ending itself. Says whether there was one."""
        text = ""
        while not self._is_at_characters() and (token := self.next()) is not None:
            text = (text + token.text.strip())[-len(ending) :]
            if text == ending:
                return True
        return self._skip_characters(ending, within_line)

    def character(self) -> str:
        """The next character, even if it would start a comment."""
        token = self.solid()
        return token.text if token else ""

    def _is_at_characters(self) -> bool:
        return False

    def _skip_characters(self, ending: str, within_line: bool) -> bool:
        return False


class TextStream(Stream):
    """A text that is lexed as it is read, so that a command can change how the rest is lexed."""

    def __init__(self, source: Source, letters: str = "", is_silent: bool = False) -> None:
        self.letters = letters  # What may stand in the name of a command, beside A to Z.
        self._unread = Span(source, 0, len(source.text))
        super().__init__(tokens_in(self._unread, letters), is_silent)

    def set_letters(self, letters: str) -> None:
        self.letters = letters
        self._resume_after_command()

    def end_with_line(self) -> None:
        self._unread = self._unread._replace(end=self._line_end)
        self._resume_after_command()

    def character(self) -> str:
        if self._waiting:
            return super().character()
        at = self._offset
        self._resume(at + 1)
        return self._unread.source.text[at : at + 1]

    @property
    def _offset(self) -> int:
        return self._newest.span.end if self._newest else self._unread.start

    @property
    def _line_end(self) -> int:
        line = _LINE.match(self._unread.source.text, self._offset)
        return line.end() if line else self._offset

    def _resume(self, offset: int) -> None:
        self._unread = self._unread._replace(start=offset)
        self._newest = None
        self._tokens = tokens_in(self._unread, self.letters)

    def _resume_after_command(self) -> None:
        self._resume(self._offset)
        if not self._waiting and self.touches(" "):
            self.next()

    def _is_at_characters(self) -> bool:
        return not self._waiting

    def _skip_characters(self, ending: str, within_line: bool) -> bool:
        pattern = re.escape(ending).replace(r"end\{", r"end[ \t]*\{")
        search = re.compile(pattern + r"|(?=[\r\n])" if within_line else pattern).search
        found = search(self._unread.source.text, self._offset, self._unread.end)
        self._resume(found.end() if found else self._unread.end)
        return found is not None and bool(found[0])


def _ends_with(tokens: list[Token], ending: Sequence[str]) -> bool:
    return len(ending) == 1 or [token.text for token in tokens[-len(ending) :]] == list(ending)


def braced(tokens: Sequence[Token], span: Span) -> list[Token]:
    return [Token("{", span, True), *tokens, Token("}", span, True)]


def items(tokens: Sequence[Token]) -> list[list[Token]]:
    """The parts between those commas that stand outside braces, without their outer spaces."""
    parts: list[list[Token]] = [[]]
    depth = 0
    for token in tokens:
        depth += (token.text == "{") - (token.text == "}")
        if token.text == "," and not depth:
            parts.append([])
        else:
            parts[-1].append(token)
    return [item for part in parts if (item := stripped(part))]


def unbraced(tokens: list[Token]) -> list[Token]:
    """The tokens without one pair of braces round them all."""
    depth = 0
    for at, token in enumerate(tokens):
        depth += (token.text == "{") - (token.text == "}")
        if not depth:
            return tokens[1:-1] if at and at == len(tokens) - 1 else tokens
    return tokens


def key_values(tokens: Sequence[Token]) -> dict[str, list[Token]]:
    """The values of a list such as `name=Lemma, numbered`."""
    values = {}
    for item in items(tokens):
        at = next((at for at, token in enumerate(item) if token.text == "="), len(item))
        values[text_of(item[:at])] = unbraced(stripped(item[at + 1 :]))
    return values


def stripped(tokens: list[Token]) -> list[Token]:
    """The tokens without the spaces at either end."""
    solid = [at for at, token in enumerate(tokens) if token.text != " "]
    return tokens[solid[0] : solid[-1] + 1] if solid else []
