"""Tells the chapters that cannot change how another is read, so that they can be passed over."""

import re

from theory.drafts.latex.engine import Engine
from theory.drafts.latex.lexer import Token
from theory.drafts.latex.macros import Alias, Macro

_NAME = re.compile(r"\\begin\s*\{([^{}\\]*)\}|\\([A-Za-z@]+)")


def may_leave_a_trace(engine: Engine, text: str) -> bool:
    """Whether the text may define something or include a file, if only by way of a macro."""
    waiting = {"\\" + (name or command) for name, command in set(_NAME.findall(text))}
    waiting |= {r"\end" + name[1:] for name in waiting}
    seen = set(waiting)
    while waiting:
        name = waiting.pop()
        meaning = engine.meaning(Token(name))
        if isinstance(meaning, Macro):
            called = {token.text for token in meaning.body if token.is_command}
        elif isinstance(meaning, Alias) and meaning.text != name:
            called = {meaning.text}
        elif name in engine.lasting or not (meaning is None or isinstance(meaning, Alias)):
            return True
        else:
            continue
        waiting |= called - seen
        seen |= called
    return False
