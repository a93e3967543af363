"""Macros, and the commands that define them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from theory.drafts.formulas.vocabulary import is_known
from theory.drafts.latex.lexer import Token, standing_at, text_of
from theory.drafts.latex.spans import Span
from theory.drafts.latex.stream import Stream, unbraced

NO_VALUE, STARRED, UNSTARRED = r"\NoValue", r"\BooleanTrue", r"\BooleanFalse"


class Parameter(NamedTuple):
    """In xparse's letters: mandatory, optional, token, embellishments, until; `l` is skipped."""

    kind: str
    marks: Sequence[str] = ()
    default: Sequence[Token] | None = None

    def take(self, stream: Stream, span: Span) -> list[list[Token]]:
        missing = (
            [Token(NO_VALUE, span)]
            if self.default is None
            else [t._replace(span=span, from_macro=True) for t in self.default]
        )
        match self.kind:
            case "m":
                return [stream.argument()]
            case "o":
                return [missing if (given := stream.optional(*self.marks)) is None else given]
            case "t":
                return [[Token(STARRED if stream.accept(self.marks[0]) else UNSTARRED, span)]]
            case "u":
                return [unbraced(stream.until(self.marks))]
            case "e":
                found: dict[str, list[Token]] = {}
                while (
                    (mark := stream.peek()) in self.marks
                    and mark not in found
                    and stream.accept(mark)
                ):
                    found[mark] = stream.argument()
                return [found.get(mark, missing) for mark in self.marks]
        for mark in self.marks:
            stream.accept(mark)
        return []


MANDATORY, OPTIONAL, STAR = Parameter("m"), Parameter("o", "[]"), Parameter("t", "*")


@dataclass(frozen=True)
class Macro:
    body: Sequence[Token]
    parameters: Sequence[Parameter] = ()
    is_alias: bool = field(
        default=False, compare=False
    )  # Made by \let from something that is not a macro.

    def expand(self, stream: Stream, span: Span) -> list[Token]:
        """The body stands where the macro was called, and each argument where it was written."""
        arguments = [
            argument for parameter in self.parameters for argument in parameter.take(stream, span)
        ]
        call = span.to(stream.last.span) if arguments and stream.last else span
        result, tokens = list[Token](), iter(self.body)
        for token in tokens:
            if (
                token.text == "#"
                and (token := next(tokens, token)).text in "123456789"[: len(arguments)]
            ):
                result += arguments[int(token.text) - 1]
            else:
                result.append(Token(token.text, call, True, token.is_primitive))
        return result


Definitions = Iterator[tuple[str, Macro]]


def _name(stream: Stream) -> str:
    stream.accept("*")
    return stream.word()


def _counted(stream: Stream) -> list[Parameter]:
    """The `[2][default]` of \\newcommand."""
    count = text_of(stream.optional() or ())
    parameters = [MANDATORY] * (int(count) if count in list("123456789") else 0)
    if parameters and (default := stream.optional()) is not None:
        parameters[0] = OPTIONAL._replace(default=default)
    return parameters


def _specified(stream: Stream) -> list[Parameter]:
    """The `{s O{x} m}` of \\NewDocumentCommand."""
    letters, parameters = Stream(stream.argument()), []
    while (letter := letters.solid()) is not None:
        kind = letter.text.lower()
        marks = {"o": "[]", "g": "{}", "s": "*"}.get(kind) or (
            [letters.word(), letters.word()]
            if kind in "dr"
            else [t.text for t in letters.argument()]
            if kind in "etu"
            else ()
        )
        default = letters.argument() if letter.text in "ODRGE>" else None
        if kind in "modrgsteu":
            shape = "o" if kind in "drg" else "t" if kind == "s" else kind
            parameters.append(
                Parameter(shape, marks, None if kind == "e" else default) if marks else MANDATORY
            )
    return parameters


def _command(
    signature: Callable[[Stream], list[Parameter]],
) -> Callable[[Stream, Span], Definitions]:
    def define(stream: Stream, _: Span) -> Definitions:
        name, parameters = _name(stream), signature(stream)
        yield name, Macro(stream.argument(), parameters)

    return define


def _environment(
    signature: Callable[[Stream], list[Parameter]],
) -> Callable[[Stream, Span], Definitions]:
    def define(stream: Stream, _: Span) -> Definitions:
        name, parameters = _name(stream), signature(stream)
        yield rf"\begin{{{name}}}", Macro(stream.argument(), parameters)
        yield rf"\end{{{name}}}", Macro(stream.argument())

    return define


def _def(stream: Stream, _: Span) -> Definitions:
    name, *rest = [stream.word(), *(token.text for token in stream.until(["{"]))]
    groups: list[list[str]] = [[]]
    for at, text in enumerate(rest):
        groups.append([]) if text == "#" else groups[-1].extend(
            [] if at and rest[at - 1] == "#" else [text]
        )
    parameters = [
        Parameter("u", marks) if "".join(marks).strip() else MANDATORY for marks in groups[1:]
    ]
    yield (
        name,
        Macro(
            stream.until(["}"]),
            [Parameter("l", groups[0]), *parameters] if groups[0] else parameters,
        ),
    )


def _operator(stream: Stream, span: Span) -> Definitions:
    name = _name(stream)
    yield (
        name,
        Macro(
            [
                Token(r"\operatorname", span, is_primitive=True),
                Token("{", span),
                *stream.argument(),
                Token("}", span),
            ]
        ),
    )


def _delimiter(has_body: bool, has_ends: bool) -> Callable[[Stream, Span], Definitions]:
    def define(stream: Stream, span: Span) -> Definitions:
        name, parameters = _name(stream), _counted(stream) if has_body else [MANDATORY]
        before = stream.argument() if has_ends else []
        left, right = (stream.argument() or standing_at(".", span) for _ in "lr")
        after = stream.argument() if has_ends else []
        inside = stream.argument() if has_body else standing_at("#1", span)
        body = [
            *before,
            Token(r"\left", span, is_primitive=True),
            *left,
            *inside,
            Token(r"\right", span, is_primitive=True),
            *right,
            *after,
        ]
        # The star and the size are taken first, by a macro that passes on to the real one.
        yield name + " sized", Macro(body, parameters)
        yield name, Macro([Token(name + " sized", span)], [STAR, OPTIONAL])

    return define


def _switch(stream: Stream, span: Span) -> Definitions:
    name = stream.word()
    yield name, Macro([Token(r"\iffalse", span, is_primitive=True)], is_alias=True)
    for value in ("true", "false"):
        yield f"\\{name[3:]}{value}", Macro(standing_at(rf"\global\let{name}\if{value}", span))


def _alphabet(stream: Stream, span: Span) -> Definitions:
    """A font of the author's own stands in as the script font, which few papers use beside it."""
    name, *_ = (stream.word() for _ in range(5))
    if not is_known(name):
        yield name, Macro([Token(r"\mathscr", span, is_primitive=True)])


def _glossary_entry(stream: Stream, span: Span) -> Definitions:
    key, options, values = stream.word(), Stream([*stream.argument(), Token(",", span)]), {}
    while options.peek():
        option = options.until([","])
        at = next((at for at, token in enumerate(option) if token.text == "="), 0)
        values[text_of(option[:at])] = [
            token for token in unbraced(option[at + 1 :]) if token.text != "$"
        ]
    yield rf"\gls {key}", Macro(values.get("text", values.get("name", [])))


def _each(
    names: str, define: Callable[[Stream, Span], Definitions]
) -> dict[str, Callable[[Stream, Span], Definitions]]:
    return {"\\" + name: define for name in names.split()}


DEFINERS = (
    _each(
        "newcommand renewcommand providecommand DeclareRobustCommand newrobustcmd renewrobustcmd",
        _command(_counted),
    )
    | _each(
        "NewDocumentCommand RenewDocumentCommand DeclareDocumentCommand ProvideDocumentCommand",
        _command(_specified),
    )
    | _each("newenvironment renewenvironment", _environment(_counted))
    | _each("NewDocumentEnvironment RenewDocumentEnvironment", _environment(_specified))
    | _each("def gdef edef xdef", _def)
    | _each("DeclareMathOperator", _operator)
    | _each("DeclarePairedDelimiter", _delimiter(has_body=False, has_ends=False))
    | _each("DeclarePairedDelimiterX", _delimiter(has_body=True, has_ends=False))
    | _each("DeclarePairedDelimiterXPP", _delimiter(has_body=True, has_ends=True))
    | _each("newif", _switch)
    | _each("DeclareMathAlphabet", _alphabet)
    | _each("newglossaryentry", _glossary_entry)
)
