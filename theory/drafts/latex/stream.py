"""Tokens waiting to be read, and the ways in which TeX takes an argument from them."""

from collections.abc import Iterable, Iterator, Sequence

from theory.drafts.latex.lexer import Token, text_of


class Stream:
    def __init__(self, tokens: Iterable[Token] = ()) -> None:
        self._sources: list[tuple[Iterator[Token], list[Token], object]] = []
        self._source, self._waiting, self._name = iter(tokens), list[Token](), object()

        self.last: Token | None = None  # The latest token that was taken, and not just looked at.

    @property
    def open_files(self) -> list[object]:
        return [*(name for _, _, name in self._sources), self._name]

    def enter(self, tokens: Iterable[Token], name: object) -> None:
        self._sources.append((self._source, self._waiting, self._name))
        self._source, self._waiting, self._name = iter(tokens), [], name

    def leave(self) -> None:
        self._source, self._waiting = iter(()), []

    def next(self) -> Token | None:
        while not self._waiting:
            if (token := next(self._source, None)) is not None:
                self.last = token
                return token
            if not self._sources:
                return None
            self._source, self._waiting, self._name = self._sources.pop()
        self.last = self._waiting.pop()
        return self.last

    def push(self, tokens: Sequence[Token]) -> None:
        self._waiting += reversed(tokens)

    def abandon(self) -> list[Token]:
        """Gives up all that was put back."""
        dropped, self._waiting = self._waiting[::-1], []
        return dropped

    def peek(self) -> str:
        """The text of the next token that is not a space."""
        last, token = self.last, self.solid()
        self._waiting += [token] if token else []
        self.last = last
        return token.text if token else ""

    def solid(self) -> Token | None:
        while (token := self.next()) is not None and token.text == " ":
            pass
        return token

    def accept(self, text: str) -> bool:
        return self.peek() == text and self.next() is not None

    def until(self, ending: Sequence[str]) -> list[Token]:
        """The tokens before the ending, which must stand outside braces."""
        taken, depth = list[Token](), 0
        while (token := self.next()) is not None:
            taken.append(token)
            if (
                not depth
                and token.text == ending[-1]
                and [t.text for t in taken[-len(ending) :]] == list(ending)
            ):
                return taken[: -len(ending)]
            depth += (token.text == "{") - (token.text == "}")
            if depth < 0:
                self._waiting.append(taken.pop())
                return taken
        raise Unclosed(ending[-1], taken)

    def argument(self) -> list[Token]:
        if self.peek() == "}" or (token := self.next()) is None:
            return []
        return self.until(["}"]) if token.text == "{" else [token]

    def optional(self, opening: str = "[", closing: str = "]") -> list[Token] | None:
        return unbraced(self.until([closing])) if self.accept(opening) else None

    def word(self) -> str:
        return text_of(self.argument())


class Unclosed(Exception):
    """An argument ran on to the end of the input."""

    def __init__(self, wanted: str, taken: list[Token]) -> None:
        super().__init__(f"an argument is never closed by {wanted}")
        self.taken = taken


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
    items = Stream([*tokens, Token(",")])
    values = {}
    while items.peek() not in ("", "}"):
        item = items.until([","])
        at = next((at for at, token in enumerate(item) if token.text == "="), len(item))
        values[text_of(item[:at])] = unbraced(stripped(item[at + 1 :]))
    return values


def stripped(tokens: list[Token]) -> list[Token]:
    """The tokens without the spaces at either end."""
    solid = [at for at, token in enumerate(tokens) if token.text != " "]
    return tokens[solid[0] : solid[-1] + 1] if solid else []
