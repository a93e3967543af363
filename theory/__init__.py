"""The symbolic half of fracbound: the paper's results, and a checker for the steps of other derivations."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

from theory.errors import FracboundError, InputError

if TYPE_CHECKING:
    from collections.abc import Hashable, Iterable

    from theory.checker.verdict import Verdict
    from theory.results.result import Result
    from theory.structures.structure import Structure

__all__ = ["FracboundError", "InputError", "check", "structure", "theorem"]
DEFAULT_TIMEOUT = 30.0


@cache
def theorem(id: str) -> Result:
    """The result with this id, such as `thm7b`."""
    # Imported here so that `fracbound --help` does not wait for SymPy.
    from theory.results.catalogue import find
    from theory.results.result import Result

    return Result(find(id))


def structure(
    source: str | Structure | Iterable[Iterable[Hashable]], *, cover: Iterable[object] | None = None
) -> Structure:
    """A dependency structure, by name as in `"bipartite:40,25"`, or from the inputs that each example uses.

    With supports, `cover` may give pairs of a weight and its examples, to use in place of an optimal cover.
    """
    from theory.structures.structure import Structure, from_supports, parse

    if not isinstance(source, str | Structure):
        return from_supports(source, cover)
    named = parse(source) if isinstance(source, str) else source
    return named if cover is None else from_supports(named.supports(), cover)


def check(claim: object, assume: Iterable[object] | str = (), *, timeout: float = DEFAULT_TIMEOUT) -> Verdict:
    """Prove one step, or refute it. The claim and each assumption are LaTeX or a SymPy relation."""
    from theory.checker.checking import check_claim

    return check_claim(claim, assume, timeout)
