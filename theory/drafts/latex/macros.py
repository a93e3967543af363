"""What a command can mean, and how a macro takes its arguments."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from theory.drafts.latex.lexer import FAULT, Token, text_of
from theory.drafts.latex.spans import Span
from theory.drafts.latex.stream import Stream, Unclosed, stripped, unbraced

NO_VALUE, STARRED, UNSTARRED = r"\NoValue", r"\BooleanTrue", r"\BooleanFalse"
_NAMING = (r"\def", r"\edef", r"\gdef", r"\xdef", r"\let", r"\futurelet", r"\ifx", r"\newif")


class Parameter(NamedTuple):
    """One way of taking an argument.

    The kinds are those of xparse: m (mandatory), d (between two marks), t (a token), e (after a
    mark such as ^), u (until the marks), l (until a brace), v (verbatim) and b (the body of an
    environment). Two are TeX's and LaTeX's: p (marks that must be there) and o (optional, and
    ended by the first closing bracket).
    """

    kind: str
    marks: Sequence[str] = ()
    default: Sequence[Token] | None = None
    is_numbered: bool = True  # The body can name it, as #1.
    must_touch: bool = False  # It is absent if a space comes first.

    def take(self, stream: Stream, span: Span) -> list[list[Token] | None]:
        """The arguments, with None for each that is absent."""
        if self.kind == "m":
            return [stream.argument()]
        if self.kind == "e":
            return self._embellishments(stream)
        if self.kind in "odt":
            return [self._optional(stream, span)]
        return [self._delimited(stream)]

    def _optional(self, stream: Stream, span: Span) -> list[Token] | None:
        opening = self.marks[0]
        is_there = (not self.must_touch or stream.touches(opening)) and stream.accept(opening)
        if self.kind == "t":
            return [Token(STARRED if is_there else UNSTARRED, span, True)]
        if not is_there:
            return None
        return unbraced(stream.until(self.marks[1:], opening if self.kind == "d" else ""))

    def _embellishments(self, stream: Stream) -> list[list[Token] | None]:
        found: dict[str, list[Token]] = {}
        while (mark := stream.peek()) in self.marks and mark not in found:
            stream.solid()
            found[mark] = stream.argument()
        return [found.get(mark) for mark in self.marks]

    def _delimited(self, stream: Stream) -> list[Token]:
        if self.kind == "u":
            return unbraced(stream.until(self.marks))
        if self.kind == "b":
            return _environment_body(stream, self.marks[0])
        if self.kind == "l":
            taken = stream.until([*self.marks, "{"])
            stream.push([stream.last] if stream.last else [])
            return taken
        if self.kind == "v":
            stream.skip_verbatim(stream.character().replace("{", "}"), within_line=True)
        for mark in self.marks:
            if stream.touches(mark):
                stream.next()
        return []


def _environment_body(stream: Stream, name: str) -> list[Token]:
    taken: list[Token] = []
    depth = 0
    while (token := stream.next()) is not None:
        if token.text in (r"\begin", r"\end"):
            if text_of(stream.ahead(len(name) + 2)) == f"{{{name}}}":
                depth += 1 if token.text == r"\begin" else -1
            if depth < 0:
                stream.push([token])
                return stripped(taken)
        taken.append(token)
    raise Unclosed(rf"\end{{{name}}}", taken)


MANDATORY = Parameter("m")
OPTIONAL = Parameter("o", "[]")
STAR = Parameter("t", "*")


@dataclass(frozen=True, eq=False)
class Macro:
    body: Sequence[Token]
    parameters: Sequence[Parameter] = ()
    is_long: bool = False
    is_protected: bool = False  # \edef leaves it alone.
    is_from_package: bool = False
    is_tentative: bool = False  # It is not known whether TeX made this definition.

    @cached_property
    def spelling(self) -> tuple[object, ...]:
        """What two macros share if they always expand alike."""
        parameters = [(p.kind, tuple(p.marks), text_of(p.default or ())) for p in self.parameters]
        return (*parameters, *(token.text for token in self.body))

    @cached_property
    def internals(self) -> set[str]:
        """The commands with an @ that the body calls and does not define."""
        texts = [token.text for token in self.body]
        named = {name for command, name in pairwise(texts) if command in _NAMING}
        return {text for text in texts if "@" in text[1:] and len(text) > 2} - named

    @cached_property
    def is_faulty(self) -> bool:
        return any(token.text.startswith(FAULT) for token in self.body)

    def expand(self, stream: Stream, span: Span) -> list[Token]:
        """The body stands where the macro was called, and each argument where it was written."""
        if not self.parameters:
            return _substituted(self.body, [], span)
        taken: list[list[Token] | None] = []
        for parameter in self.parameters:
            found = parameter.take(stream, span)
            if parameter.is_numbered:
                taken += found
        call = span.to(stream.last.span) if stream.last else span
        arguments = [argument or [] for argument in taken]
        for at, argument in enumerate(taken):
            if argument is None:
                arguments[at] = _substituted(self._defaults[at], arguments, call)
        return _substituted(self.body, arguments, call)

    @cached_property
    def _defaults(self) -> list[Sequence[Token]]:
        """What stands for each numbered argument if it is absent."""
        return [default for p in self.parameters if p.is_numbered for default in _defaults(p)]


def _defaults(parameter: Parameter) -> list[Sequence[Token]]:
    missing = [Token(NO_VALUE)]
    if parameter.kind != "e":
        return [missing if parameter.default is None else parameter.default]
    listed = Stream(parameter.default or ())
    return [listed.argument() if listed.peek() else missing for _ in parameter.marks]


def _substituted(body: Sequence[Token], arguments: list[list[Token]], call: Span) -> list[Token]:
    result: list[Token] = []
    numbers = "123456789"[: len(arguments)]
    tokens = iter(body)
    for token in tokens:
        if token.text == "#" and (token := next(tokens, token)).text in numbers:
            result += arguments[int(token.text) - 1]
        else:
            result.append(tuple.__new__(Token, (token.text, call, True, token.is_primitive)))
    return result


@dataclass(frozen=True)
class Alias:
    """What \\let makes of a character, or of a command that is no macro of the author's."""

    text: str
    is_vacant: bool = False  # The name was only cleared, and a package may have taken it since.


@dataclass(frozen=True)
class Register:
    value: int | None  # None if it is not known.


@dataclass(frozen=True)
class Doubt:
    """The meaning of a command that TeX may have defined in more than one way."""

    reason: str


Meaning: TypeAlias = Macro | Alias | Register | Doubt
UNDEFINED = Alias(r"\undefined", is_vacant=True)
RELAXED = Alias(r"\relax", is_vacant=True)
UNKNOWN_SWITCH = Alias(r"\if@unknown")
