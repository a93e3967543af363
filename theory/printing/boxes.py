"""Our own LaTeX, read back as a tree, so that it can be measured and shown in a terminal."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from theory.printing.names import ACCENTS, FONTS

_TOKEN = re.compile(r"\\text\{[^{}]*\}|\\(?:begin|end)\{cases\}|\\[A-Za-z]+|\\.|.", re.DOTALL)
_ARGUMENTS = {r"\frac": 2, r"\binom": 2, r"\sqrt": 1, r"\operatorname": 1, "_": 1, "^": 1} | {
    "\\" + name: 1 for name in (*ACCENTS, *FONTS)
}


class Box(NamedTuple):
    """A token with its arguments. A group in braces is the token `{` with one argument."""

    token: str
    arguments: tuple[list[Box], ...] = ()


def boxes(text: str) -> list[Box]:
    return _row(iter(_TOKEN.findall(text)))


def _row(tokens: Iterator[str]) -> list[Box]:
    row = []
    for token in tokens:
        if token == "}":
            break
        row.append(_box(token, tokens))
    return row


def _box(token: str, tokens: Iterator[str]) -> Box:
    if token == "{":
        return Box(token, (_row(tokens),))
    arguments = []
    for _ in range(_ARGUMENTS.get(token, 0)):
        argument = _box(next((t for t in tokens if t != " "), " "), tokens)
        arguments.append(argument.arguments[0] if argument.token == "{" else [argument])
    return Box(token, tuple(arguments))
