"""The syntax of each command that defines a macro."""

from collections.abc import Callable, Iterator
from functools import partial

from theory.drafts.latex.lexer import Token, built_in, standing_at, text_of
from theory.drafts.latex.macros import (
    MANDATORY,
    OPTIONAL,
    STAR,
    Alias,
    Doubt,
    Macro,
    Meaning,
    Parameter,
)
from theory.drafts.latex.spans import Span
from theory.drafts.latex.standard import commands, is_standard
from theory.drafts.latex.stream import Stream, braced, key_values

Definitions = Iterator[tuple[str, Meaning]]
Definer = Callable[[Stream, Span], Definitions]
Signature = Callable[[Stream], list[Parameter]]
_UNFOLLOWED = Parameter("?")
_FONTS = commands("mathscr mathds mathbbm mathbbold mathbfit mathup bm")


def _name(stream: Stream) -> str:
    stream.accept("*")
    return stream.word()


def _mandatory(stream: Stream) -> list[Parameter]:
    count = text_of(stream.optional() or ())
    return [MANDATORY] * (int(count) if count in list("123456789") else 0)


def _counted(stream: Stream) -> list[Parameter]:
    """The `[2][default]` of \\newcommand, and the second default of twoopt."""
    parameters = _mandatory(stream)
    for at in range(min(len(parameters), 2)):
        if (default := stream.optional()) is not None:
            parameters[at] = OPTIONAL._replace(default=default)
    return parameters


def _keyed(stream: Stream) -> list[Parameter]:
    """The `[3][1=a, 3=b]` of xargs."""
    parameters = _mandatory(stream)
    defaults = key_values(stream.optional() or [])
    return [
        OPTIONAL._replace(default=defaults[str(at)]) if str(at) in defaults else parameter
        for at, parameter in enumerate(parameters, 1)
    ]


def _specified(stream: Stream) -> list[Parameter]:
    """The `{s O{x} m}` of \\NewDocumentCommand."""
    letters = Stream(stream.argument())
    parameters = []
    while letters.peek():
        must_touch = _modifiers(letters)
        parameters.append(_specifier(letters)._replace(must_touch=must_touch))
    return parameters


def _modifiers(letters: Stream) -> bool:
    """Pass over what changes no formula, and say whether a space hides an optional argument."""
    must_touch = False
    while letters.peek() in ("+", "!") or text_of(letters.ahead(4)) == r">{\TrimSpaces}":
        modifier = letters.word()
        must_touch |= modifier == "!"
        if modifier == ">":
            letters.argument()
    return must_touch


def _specifier(letters: Stream) -> Parameter:
    token = letters.solid()
    letter = token.text if token else ""
    kind = letter.lower()
    fixed = {"o": Parameter("d", "[]"), "g": Parameter("o", "{}"), "s": STAR}
    if kind in fixed:
        parameter = fixed[kind]
    elif kind in ("d", "r"):
        parameter = Parameter("d", [letters.word(), letters.word()])
    elif kind in ("e", "t", "u") and (marks := [mark.text for mark in letters.argument()]):
        parameter = Parameter(kind, marks)
    else:
        return Parameter(kind) if kind in ("m", "l", "v", "b") else _UNFOLLOWED
    return parameter._replace(default=letters.argument()) if letter.isupper() else parameter


def _macro(body: list[Token], parameters: list[Parameter], span: Span, **flags: bool) -> Meaning:
    if any(parameter.kind == _UNFOLLOWED.kind for parameter in parameters):
        return Doubt(f"its arguments are processed in a way that is not followed ({span})")
    return Macro(body, parameters, **flags)


def _command(signature: Signature, is_robust: bool, stream: Stream, span: Span) -> Definitions:
    is_long = not stream.accept("*")
    name = stream.word()
    parameters = [p for p in signature(stream) if p.kind != "b"]
    is_protected = is_robust or any(parameter != MANDATORY for parameter in parameters)
    yield (
        name,
        _macro(stream.argument(), parameters, span, is_long=is_long, is_protected=is_protected),
    )


def _environment(stream: Stream, span: Span) -> Definitions:
    name = _name(stream)
    parameters = _counted(stream)
    yield "\\" + name, Macro(stream.argument(), parameters)
    yield r"\end" + name, Macro(stream.argument())


def _document_environment(stream: Stream, span: Span) -> Definitions:
    """The code at its end may use the arguments, so the code at its beginning defines that."""
    name = _name(stream)
    parameters = [p._replace(marks=[name]) if p.kind == "b" else p for p in _specified(stream)]
    beginning = stream.argument()
    ending = Token(rf"\end{name} code", span)
    body = [*built_in(r"\def"), ending, *braced(stream.argument(), span), *beginning]
    yield "\\" + name, _macro(body, parameters, span)
    yield r"\end" + name, Macro([ending])


def _collecting_environment(stream: Stream, span: Span) -> Definitions:
    """That of the environ package, whose code finds the body in \\BODY."""
    name = _name(stream)
    parameters = [*_counted(stream), Parameter("b", [name])]
    saving = [*built_in(r"\def"), *standing_at(rf"\BODY{{#{len(parameters)}}}")]
    yield "\\" + name, Macro([*saving, *stream.argument()], parameters)
    yield r"\end" + name, Macro(stream.optional() or [])


def _def(stream: Stream, _: Span) -> Definitions:
    name = stream.word()
    texts = iter([token.text for token in stream.until("{") if not token.is_comment])
    marks: list[list[str]] = [[]]
    ends_at_brace = False
    for text in texts:
        if text != "#":
            marks[-1].append(text)
        elif next(texts, None) is None:
            ends_at_brace = True
        else:
            marks.append([])
    parameters = [Parameter("u", ending) if ending else MANDATORY for ending in marks[1:]]
    if ends_at_brace and parameters:
        parameters[-1] = Parameter("l", marks[-1])
    if marks[0]:
        parameters.insert(0, Parameter("p", marks[0], is_numbered=False))
    yield name, Macro(stream.until("}"), parameters)


def _operator(stream: Stream, span: Span) -> Definitions:
    name = _name(stream)
    body = [*built_in(r"\operatorname"), *braced(stream.argument(), span)]
    yield name, Macro(body, is_protected=True)


def _delimiter(has_body: bool, has_ends: bool, stream: Stream, span: Span) -> Definitions:
    name = _name(stream)
    parameters = _counted(stream) if has_body else [MANDATORY]
    before = stream.argument() if has_ends else []
    left, right = (stream.argument() or standing_at(".") for _ in range(2))
    after = stream.argument() if has_ends else []
    inside = stream.argument() if has_body else standing_at("#1")
    body = [*before, *built_in(r"\left"), *left, *inside, *built_in(r"\right"), *right, *after]
    sizes = [size._replace(is_numbered=False) for size in (STAR, OPTIONAL)]
    yield name, Macro(body, [*sizes, *parameters], is_protected=True)


def _switch(stream: Stream, span: Span) -> Definitions:
    name = stream.word()
    yield name, Alias(r"\iffalse")
    for value in ("true", "false"):
        let, test = built_in(rf"\let\if{value}")
        yield f"\\{name[3:]}{value}", Macro([let, Token(name), test])


def _alphabet(stream: Stream, span: Span) -> Definitions:
    """A font of the author's own stands in as the script font, which few papers use beside it."""
    name, *_ = (stream.word() for _ in range(5))
    yield name, Alias(name if is_standard(name) or name in _FONTS else r"\mathscr")


def _glyph(arguments: int, stream: Stream, span: Span) -> Definitions:
    """A symbol from a font is known by its name alone."""
    name, *_ = (stream.word() for _ in range(arguments))
    if name.startswith("\\"):
        yield name, Alias(name)


def _character(stream: Stream, span: Span) -> Definitions:
    name = stream.word()
    body = stream.argument()
    if 4 <= len(name) <= 5 and set(name.upper()) <= set("0123456789ABCDEF"):
        name = chr(int(name, 16))
    yield name, Macro(body)


def _glossary_entry(stream: Stream, span: Span) -> Definitions:
    key = stream.word()
    values = key_values(stream.argument())
    text = values.get("text", values.get("name", []))
    yield rf"\gls {key}", Macro([token for token in text if token.text != "$"])


def _computed(stream: Stream, span: Span) -> Definitions:
    name = stream.word()
    stream.argument()
    yield name, Doubt(f"it is computed by a package ({span})")


_FORMS: dict[str, Definer] = {
    "newcommand renewcommand providecommand newcommandtwoopt renewcommandtwoopt": partial(
        _command, _counted, False
    ),
    "DeclareRobustCommand newrobustcmd renewrobustcmd providerobustcmd": partial(
        _command, _counted, True
    ),
    "newcommandx renewcommandx providecommandx": partial(_command, _keyed, False),
    "NewDocumentCommand RenewDocumentCommand DeclareDocumentCommand ProvideDocumentCommand": (
        partial(_command, _specified, True)
    ),
    "NewExpandableDocumentCommand RenewExpandableDocumentCommand DeclareExpandableDocumentCommand "
    "ProvideExpandableDocumentCommand": partial(_command, _specified, False),
    "newenvironment renewenvironment provideenvironment": _environment,
    "NewDocumentEnvironment RenewDocumentEnvironment DeclareDocumentEnvironment "
    "ProvideDocumentEnvironment": _document_environment,
    "NewEnviron RenewEnviron": _collecting_environment,
    "def gdef edef xdef": _def,
    "DeclareMathOperator": _operator,
    "DeclarePairedDelimiter": partial(_delimiter, False, False),
    "DeclarePairedDelimiterX": partial(_delimiter, True, False),
    "DeclarePairedDelimiterXPP": partial(_delimiter, True, True),
    "newif": _switch,
    "DeclareMathAlphabet": _alphabet,
    "DeclareMathSymbol DeclareMathAccent": partial(_glyph, 4),
    "DeclareMathDelimiter": partial(_glyph, 6),
    "newunicodechar DeclareUnicodeCharacter": _character,
    "newglossaryentry": _glossary_entry,
    "pgfmathsetmacro pgfmathtruncatemacro": _computed,
}
DEFINERS = {name: form for names, form in _FORMS.items() for name in commands(names)}
