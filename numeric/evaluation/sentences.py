"""The pieces of a sentence in LaTeX, for a paper."""

from numeric.evaluation.rounding import level
from theory.printing.inert import inert

# By their codes, which in a typewriter font give the characters themselves.
_SPECIAL = {ord(character): rf"\symbol{{{ord(character)}}}" for character in "\\{}~^"}
_SPECIAL |= {ord(character): "\\" + character for character in "#$%&_"}


def typed(name: str) -> str:
    """A user's text, which stays text."""
    return rf"\texttt{{{inert(' '.join(name.split())).translate(_SPECIAL)}}}"


def of(name: str | None) -> str:
    return "" if name is None else f" of {typed(name)}"


def counted(count: int) -> str:
    return f"${count:,}$".replace(",", "{,}")


def with_probability(delta: float) -> str:
    return f"With probability at least ${powers_of_ten(level(delta))}$"


def powers_of_ten(number: str) -> str:
    """1e-12 as it is typeset."""
    digits, _, exponent = number.partition("e")
    return rf"{digits} \cdot 10^{{{int(exponent)}}}" if exponent else digits
