"""Breaks a long formula into lines, at the least nested place that fits."""

import re
from collections.abc import Sequence
from functools import lru_cache

from theory.printing.boxes import Box, boxes

# A mark is one private-use character. A higher one is a worse break; odd ones break a product.
_FIRST = 0xE000
AT_WORD, AT_RELATION, AT_TERM, AT_FACTOR = (chr(_FIRST + cost) for cost in (0, 2, 4, 11))
_BRACKET_COST = 6
_MARK = re.compile("([\ue000-\uf8ff])")

# Widths in points of Computer Modern at 10 points, rounded up.
_WIDTHS = {
    " ": 0.0, ",": 4.5, "(": 3.9, ")": 3.9, "[": 2.8, "]": 2.8, "'": 3.0, ".": 2.8, "/": 5.0,
    "&": 10.0, ":": 8.4,
    "i": 3.5, "j": 4.7, "l": 3.2, "t": 3.7, "m": 8.8, "w": 7.5,
    "M": 10.8, "N": 9.2, "K": 9.3, "H": 9.2,
    r"\,": 1.7, r"\cdot": 7.3, r"\lvert": 2.8, r"\rvert": 2.8, r"\colon": 8.0, r"\dots": 13.4,
    r"\sum": 14.5, r"\bigotimes": 15.2, r"\sup": 15.2, r"\inf": 11.5, r"\prod": 12.8,
    r"\exp": 17.0, r"\ln": 10.0, r"\min": 18.4, r"\max": 20.3,
    r"\implies": 28.0, r"\iff": 30.0, r"\mapsto": 15.6,
    r"\bigl": 0.8, r"\bigr": 0.8, r"\Bigl": 2.2, r"\Bigr": 2.2, r"\biggl": 3.6, r"\biggr": 3.6,
}  # fmt: skip
_SPACED = {
    "+",
    "-",
    "=",
    "<",
    ">",
    r"\le",
    r"\ge",
    r"\ne",
    r"\in",
    r"\sim",
    r"\subseteq",
    r"\equiv",
    r"\circ",
}
_WITH_LIMITS = {r"\sum", r"\prod", r"\bigotimes", r"\sup", r"\inf"}
_SCRIPT_SCALE = 0.78


def unbroken(text: str) -> str:
    return _MARK.sub("", text)


def deeper(text: str) -> str:
    """The same text once it stands in brackets, where a break is worse."""
    return _MARK.sub(
        lambda mark: chr(min(ord(mark[0]) + _BRACKET_COST, 0xF8FE + ord(mark[0]) % 2)), text
    )


@lru_cache(maxsize=4096)
def width(text: str) -> float:
    """A generous estimate in points, in display style."""
    text = unbroken(text)
    if cases := re.search(r"\\begin\{cases\}(.*)\\end\{cases\}", text):
        rows = [row.split("&") for row in cases[1].split(r"\\")]
        columns = sum(max(map(width, column)) for column in zip(*rows, strict=False))
        return width(text[: cases.start()] + text[cases.end() :]) + columns + 22
    return _width(boxes(text))


def _width(row: Sequence[Box], in_script: bool = False) -> float:
    # Scripts on one base overlap each other, and limits overlap their operator.
    total = scripts = 0.0
    for token, arguments in row:
        inner = [_width(argument, in_script or token in "_^") for argument in arguments]
        if token in ("_", "^"):
            scripts = max(scripts, inner[0] * _SCRIPT_SCALE + 0.5)
            continue
        total = total + scripts
        scripts = 0.0
        if token in _WITH_LIMITS:
            total = total + 3.4
            scripts = _WIDTHS[token]
        elif arguments:
            total += max(inner) + {r"\frac": 2.4, r"\sqrt": 10.6, r"\binom": 15.0}.get(token, 0.0)
        elif token.startswith(r"\text{"):
            total += 4.8 * len(token[6:-1])
        elif token in _SPACED:
            total += 7.8 if in_script else 13.4
        else:
            usual = 8.2 if token.isupper() else 5.8
            total += _WIDTHS.get(token, 5.0 if token.isdigit() else usual)
    return total + scripts


def lines(text: str, room: float, indent: float = 20.0) -> list[str]:
    """The marked text in lines no wider than `room`, if it can be. Later lines are indented."""
    parts = _MARK.split(text)
    result: list[str] = []
    start = 0
    prefix = ""
    while True:
        available = room - (indent if result else 0)

        def line(end: int, start: int = start, prefix: str = prefix) -> str:
            return (prefix + unbroken("".join(parts[start:end]))).strip()

        marks = range(start + 1, len(parts), 2)
        if not marks or width(line(len(parts))) <= available:
            return [*result, line(len(parts))]
        fitting = [mark for mark in marks if width(line(mark)) <= available] or [marks[0]]
        worthwhile = [mark for mark in fitting if width(line(mark)) >= available / 6] or fitting
        chosen = min(reversed(worthwhile), key=parts.__getitem__)
        result.append(line(chosen))
        start = chosen + 1
        prefix = r"\cdot " if ord(parts[chosen]) % 2 else ""
