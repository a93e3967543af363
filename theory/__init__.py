"""The symbolic half of fracbound: the paper's results, and a checker for the steps of other derivations."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

from theory.errors import FracboundError, InputError

if TYPE_CHECKING:
    from collections.abc import Iterable

    from theory.checker.verdict import Verdict
    from theory.results.result import Result

__all__ = ["FracboundError", "InputError", "check", "theorem"]
DEFAULT_TIMEOUT = 30.0


@cache
def theorem(id: str) -> Result:
    """The result with this id, such as `thm7b`."""
    # Imported here so that `fracbound --help` does not wait for SymPy.
    from theory.results.catalogue import find
    from theory.results.result import Result

    return Result(find(id))


def check(claim: object, assume: Iterable[object] | str = (), *, timeout: float = DEFAULT_TIMEOUT) -> Verdict:
    """Prove one step, or refute it. The claim and each assumption are LaTeX or a SymPy relation."""
    from theory.checker.checking import check_claim

    return check_claim(claim, assume, timeout)
