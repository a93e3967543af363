"""Takes the branch that TeX takes. Where that is not known, every branch is read, as a doubt."""

from collections.abc import Callable
from functools import partial

from theory.drafts.latex import numbers
from theory.drafts.latex.engine import UNKNOWN_TEST, Conditional, Engine
from theory.drafts.latex.lexer import FAULT, Token, built_in, fault, text_of
from theory.drafts.latex.macros import UNDEFINED, Alias, Doubt, Macro, Register
from theory.drafts.latex.standard import commands, is_conditional

DEEPEST_DOUBT = 8  # A loop on a test that is not known ends here.
OVERLAY = "this part of the formula changes from slide to slide"
_CHOOSING = r"\expandafter\@firstoftwo\else\expandafter\@secondoftwo\fi"
_NAMING = commands("newif def gdef edef xdef newcommand renewcommand providecommand")
_ENDINGS = (r"\else", r"\or", r"\fi")

Test = Callable[[Engine], bool | None]


def primitive_of(engine: Engine, token: Token) -> str:
    """What the token is after \\let, or nothing if it is a macro."""
    meaning = engine.meaning(token)
    if isinstance(meaning, Alias):
        return meaning.text
    if meaning is not None:
        return ""
    return r"\fi" if token.text == r"\repeat" else token.text


def _identity(engine: Engine, token: Token | None) -> object:
    """What \\ifx compares, or None if it is not known."""
    if token is None or token.text.startswith(FAULT):
        return None
    meaning = engine.meaning(token)
    if isinstance(meaning, Macro):
        is_unknown = meaning.is_tentative or meaning.is_faulty
        return None if is_unknown else (meaning.spelling, meaning.is_long, meaning.is_protected)
    if isinstance(meaning, Doubt | Register):
        return None
    text = meaning.text if meaning else token.text
    if text == r"\relax" or len(text) == 1:
        return text
    is_defined = False if text in (r"\@undefined", UNDEFINED.text) else engine.is_defined(text)
    if is_defined is None:
        return None if meaning or not text.startswith((r"\@nil", r"\@nnil")) else text
    return text if is_defined else UNDEFINED.text


def _are_the_same(engine: Engine) -> bool | None:
    tokens = engine.stream.next(), engine.stream.next()
    first, second = (_identity(engine, token) for token in tokens)
    if first is not None and second is not None:
        return first == second
    if tokens[0] and tokens[1] and tokens[0].text == tokens[1].text:
        return True
    # No command of a package is a character.
    is_character = any(isinstance(known, str) and len(known) == 1 for known in (first, second))
    return False if is_character and all(map(partial(_is_bare, engine), tokens)) else None


def _is_bare(engine: Engine, token: Token | None) -> bool:
    return token is not None and not engine.meaning(token) and not token.text.startswith(FAULT)


def _character(engine: Engine) -> str | None:
    """The next character after expansion. All commands count as one and the same."""
    token = engine.unexpandable()
    if token is None or token.text.startswith(FAULT):
        return None
    text = primitive_of(engine, token)
    if len(text) == 1:
        return text
    # Any other command may be a macro of LaTeX's, but none of those begins with a character.
    return r"\relax" if text == r"\relax" or token.is_primitive else "\\" + text


def _have_same(code: Callable[[str], object], engine: Engine) -> bool | None:
    first, second = (_character(engine) for _ in range(2))
    if first is None or second is None:
        return None
    if len(first) > 1 and len(second) > 1:
        return True if first == second else None
    return code(first) == code(second)


def _category(character: str) -> object:
    if len(character) > 1 or character in "{}$&#^_~ ":
        return character
    return character.isalpha()


def _exists(engine: Engine, name: str) -> bool | None:
    meaning = engine.meanings.table.get(name)
    return meaning != UNDEFINED if isinstance(meaning, Alias) else engine.is_defined(name)


def _is_defined(engine: Engine) -> bool | None:
    token = engine.stream.next()
    if token is None or not token.is_command:
        return True
    return _exists(engine, token.text)


def command_name(engine: Engine) -> str | None:
    """The command that the tokens up to \\endcsname spell, if that is known."""
    taken = []
    while (token := engine.unexpandable()) is not None and not token.is_command:
        taken.append(token.text)
    if token is not None and token.text != r"\endcsname":
        engine.stream.until([r"\endcsname"])
        return None
    return "\\" + "".join(taken)


def _is_name_defined(engine: Engine) -> bool | None:
    name = command_name(engine)
    return None if name is None else _exists(engine, name)


def _is_odd(engine: Engine) -> bool | None:
    value = numbers.number(engine)
    return None if value is None else value % 2 == 1


def _compare_lengths(engine: Engine) -> None:
    """Lengths are not followed."""
    numbers.skip_to_relation(engine)
    while engine.stream.peek() in list("-.0123456789"):
        engine.stream.solid()
    if text_of(engine.stream.ahead(2)) in ("pt", "em", "ex", "cm", "mm", "in", "sp"):
        engine.stream.next()
        engine.stream.next()


_TESTS: dict[str, Test] = {
    r"\iftrue": lambda _: True,
    r"\iffalse": lambda _: False,
    r"\ifmmode": lambda engine: engine.is_math,
    r"\ifvmode": lambda engine: False if engine.in_formula else None,
    r"\ifhmode": lambda engine: not engine.is_math if engine.in_formula else None,
    r"\ifx": _are_the_same,
    r"\if": partial(_have_same, str),
    r"\ifcat": partial(_have_same, _category),
    r"\ifdefined": _is_defined,
    r"\ifcsname": _is_name_defined,
    r"\ifnum": numbers.comparison,
    r"\ifodd": _is_odd,
    r"\ifdim": _compare_lengths,
    UNKNOWN_TEST: lambda _: None,
}


def _open(engine: Engine, token: Token) -> Conditional:
    engine.conditionals.append(Conditional(token))
    return engine.conditionals[-1]


def _test(engine: Engine, test: Test, token: Token, is_negated: bool = False) -> None:
    conditional = _open(engine, token)
    try:
        holds = test(engine)
    finally:
        conditional.is_testing = False
    if holds is None:
        _doubt(engine, conditional)
    elif holds == is_negated:
        _skip(engine, conditional, (r"\else",))


def _unless(engine: Engine, token: Token) -> None:
    if (test := engine.stream.solid()) is not None:
        _test(engine, _TESTS.get(primitive_of(engine, test), _TESTS[UNKNOWN_TEST]), test, True)


def _case(engine: Engine, token: Token) -> None:
    conditional = _open(engine, token)
    value = numbers.number(engine)
    conditional.is_testing = False
    if value is None:
        _doubt(engine, conditional)
    elif value < 0:
        _skip(engine, conditional, (r"\else",))
    while value and value > 0 and _skip(engine, conditional, (r"\else", r"\or")) == r"\or":
        value -= 1


def _unknown(token: Token) -> str:
    return f"it is not known which branch of {token.text} TeX takes"


def _doubt(engine: Engine, conditional: Conditional, reason: str = "") -> None:
    token = conditional.token
    reason = reason or _unknown(token)
    if not engine.conditionals or engine.conditionals[-1] is not conditional:
        engine.stream.push([fault(reason, token.span)])
        return
    if text_of(engine.stream.ahead(6)) == _CHOOSING:
        _skip(engine, conditional, ())
        choose(engine, None, token)
        return
    if len(engine.doubts) >= DEEPEST_DOUBT:
        engine.warn(token.span, f"{reason}; the first is not read")
        _skip(engine, conditional, (r"\else",))
    else:
        conditional.doubt = reason
        engine.meanings.begin_trial()
    engine.stream.push([fault(reason, token.span)])


def _skip(engine: Engine, conditional: Conditional, stops: tuple[str, ...]) -> str:
    """Pass over a branch, and return what ended it. At \\fi the conditional is closed."""
    while conditional in engine.conditionals[-100:]:
        ending = _pass_text(engine)
        is_own = engine.conditionals[-1] is conditional  # Its test may have left others open.
        if not ending:
            message = "is never closed by \\fi, so the rest of the file is not read"
            engine.warn(conditional.token.span, f"{conditional.token.text} {message}")
        if ending in ("", r"\fi"):
            engine.close_conditional()
        elif is_own and ending in stops:
            return ending
    return ""


def _pass_text(engine: Engine) -> str:
    depth = 0
    previous = ""
    while (token := engine.stream.next()) is not None:
        if token.is_command:
            text = primitive_of(engine, token)
            if text in _ENDINGS and not depth:
                return text
            depth += _opens(engine, token, text, previous) - (text == r"\fi")
        if token.text not in "{* ":
            previous = token.text
    return ""


def _opens(engine: Engine, token: Token, text: str, previous: str) -> bool:
    if not text.startswith(r"\if"):
        return False
    if text != token.text or text in engine.expandables:
        return is_conditional(text, "")
    is_new = previous in _NAMING or previous == r"\let"
    return not is_new and is_conditional(text, engine.stream.peek())


def _end_branch(engine: Engine, token: Token) -> None:
    if not engine.conditionals:
        message = f"this {token.text} belongs to no test that was seen"
        engine.warn(token.span, message)
        engine.stream.push([fault(message, token.span)])
        return
    conditional = engine.conditionals[-1]
    if conditional.is_testing:
        engine.stream.push([*built_in(r"\relax", token.span), token])
    elif token.text == r"\fi":
        engine.close_conditional()
    elif conditional.doubt:
        conditional.branches.append(engine.meanings.take_back())
        conditional.has_else |= token.text == r"\else"
        engine.meanings.begin_trial()
    else:
        _skip(engine, conditional, ())


def leave_doubt_early(engine: Engine, token: Token) -> bool:
    """Handle an \\else that \\expandafter reaches, where the branches cannot be read in turn."""
    if primitive_of(engine, token) not in (r"\else", r"\or") or not engine.conditionals:
        return False
    conditional = engine.conditionals[-1]
    if conditional.doubt:
        engine.warn(conditional.token.span, f"{conditional.doubt}; only the first is read")
        _skip(engine, conditional, ())
    return bool(conditional.doubt)


def choose(engine: Engine, holds: bool | None, token: Token, reason: str = "") -> None:
    """Go on with the first or the second of the next two arguments, or with both in doubt."""
    first = engine.stream.argument()
    second = engine.stream.argument()
    if holds is not None or text_of(first) == text_of(second):
        engine.stream.push(first if holds else second)
        return
    middle, end = built_in(r"\else\fi", token.span)
    engine.stream.push([*first, middle, *second, end])
    conditional = _open(engine, token)
    conditional.is_testing = False
    _doubt(engine, conditional, reason)


def install(engine: Engine) -> None:
    engine.expandables |= {name: partial(_test, engine, test) for name, test in _TESTS.items()}
    engine.expandables |= dict.fromkeys(_ENDINGS, partial(_end_branch, engine))
    engine.expandables |= {r"\ifcase": partial(_case, engine), r"\unless": partial(_unless, engine)}
