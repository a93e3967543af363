"""LaTeX's tests that take their two branches as arguments, such as \\ifthenelse."""

import re
from functools import partial

from theory.drafts.latex import numbers
from theory.drafts.latex.conditionals import OVERLAY, Test, choose, primitive_of
from theory.drafts.latex.engine import Engine, has_fault
from theory.drafts.latex.lexer import Token, text_of
from theory.drafts.latex.macros import NO_VALUE, STARRED

_LAST_SLIDE = re.compile(r".*-|\\NoValue")  # Such as <2->.


def _is_undefined(engine: Engine, name: str) -> bool | None:
    is_defined = engine.is_defined(name)
    return None if is_defined is None else not is_defined


def _are_equal(engine: Engine) -> bool | None:
    first, second = (engine.expanded(engine.stream.argument()) for _ in range(2))
    if has_fault([*first, *second]):
        return None
    if [token.text for token in first] == [token.text for token in second]:
        return True
    # A command that is left may be a macro of LaTeX's for the other text, as \thesection is.
    is_open = any(token.text.startswith((r"\the", r"\jobname")) for token in [*first, *second])
    is_open |= any(_is_undefined(engine, t.text) is None for t in [*first, *second] if t.is_command)
    return None if is_open else False


def _boolean(engine: Engine) -> bool | None:
    switch = primitive_of(engine, Token(r"\if" + engine.name()))
    return {r"\iftrue": True, r"\iffalse": False, r"\ifmmode": engine.is_math}.get(switch)


def _is_odd(engine: Engine) -> bool | None:
    with engine.aside(engine.stream.argument()):
        value = numbers.number(engine)
    return None if value is None else value % 2 == 1


def _negation(engine: Engine) -> bool | None:
    holds = _proposition(engine)
    return None if holds is None else not holds


def _bracketed(engine: Engine) -> bool | None:
    holds = _connected(engine)
    return holds if engine.stream.accept(r"\)") else None


_PROPOSITIONS: dict[str, Test] = {
    r"\equal": _are_equal,
    r"\boolean": _boolean,
    r"\isodd": _is_odd,
    r"\isempty": lambda engine: not engine.stream.word(),
    r"\isundefined": lambda engine: _is_undefined(engine, engine.stream.word()),
    r"\not": _negation,
    r"\NOT": _negation,
    r"\(": _bracketed,
}


def _proposition(engine: Engine) -> bool | None:
    if (test := _PROPOSITIONS.get(engine.stream.peek())) is None:
        return numbers.comparison(engine)
    engine.stream.solid()
    return test(engine)


def _connected(engine: Engine) -> bool | None:
    """Propositions with \\and and \\or between them, which are taken from left to right."""
    holds = _proposition(engine)
    while (connective := engine.stream.peek().lower()) in (r"\and", r"\or"):
        engine.stream.solid()
        values = holds, _proposition(engine)
        decisive = connective == r"\or"
        holds = decisive if decisive in values else None if None in values else not decisive
    return holds


def _if_then_else(engine: Engine) -> bool | None:
    # In capitals, \or is not taken for the primitive, nor any of them for a macro of the author's.
    test = [
        token.respelled(token.text.upper()) if token.text in (r"\or", r"\and") else token
        for token in engine.stream.argument()
    ]
    test = [t._replace(is_primitive=True) if t.text in _PROPOSITIONS else t for t in test]
    with engine.aside(test):
        holds = _connected(engine)
        return None if engine.stream.peek() else holds


_TESTS: dict[str, Test] = {
    r"\ifthenelse": _if_then_else,
    r"\@ifundefined": lambda engine: _is_undefined(engine, "\\" + engine.name()),
    r"\ifundef": lambda engine: _is_undefined(engine, engine.stream.word()),
    r"\IfNoValueTF": lambda engine: engine.stream.word() == NO_VALUE,
    r"\IfBooleanTF": lambda engine: engine.stream.word() == STARRED,
    r"\ifblank": lambda engine: not engine.stream.word(),
    r"\ifstrempty": lambda engine: not engine.stream.argument(),
    r"\ifstrequal": lambda engine: engine.stream.word() == engine.stream.word(),
}


def _if_next(engine: Engine, _: Token) -> None:
    wanted, first, second = (engine.stream.argument() for _ in range(3))
    following = engine.stream.solid()
    engine.stream.push([following] if following else [])
    found = [_spelling(engine, token) for token in [*wanted[:1], following] if token]
    engine.stream.push(first if len(found) == 2 and found[0] == found[1] else second)


def _spelling(engine: Engine, token: Token) -> str:
    return (primitive_of(engine, token) or token.text).replace(r"\bgroup", "{")


def _on_last_slide(engine: Engine, token: Token) -> None:
    is_final = _LAST_SLIDE.fullmatch(text_of(engine.stream.argument()))
    choose(engine, True if is_final else None, token, OVERLAY)


def _choose_by(engine: Engine, test: Test, token: Token) -> None:
    choose(engine, test(engine), token)


def install(engine: Engine) -> None:
    engine.expandables |= {name: partial(_choose_by, engine, test) for name, test in _TESTS.items()}
    engine.commands[r"\ifthenelse"] = engine.expandables.pop(r"\ifthenelse")
    engine.commands[r"\@ifnextchar"] = partial(_if_next, engine)
    engine.commands[r"\@onslides"] = partial(_on_last_slide, engine)
