"""The symbolic half of fracbound: the paper's results, proved, as SymPy and as LaTeX."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

from theory.errors import FracboundError, InputError

if TYPE_CHECKING:
    from theory.results.result import Result

__all__ = ["FracboundError", "InputError", "theorem"]


@cache
def theorem(id: str) -> Result:
    """The result with this id, such as `thm7b`."""
    # Imported here so that `fracbound --help` does not wait for SymPy.
    from theory.results.catalogue import find
    from theory.results.result import Result

    return Result(find(id))
