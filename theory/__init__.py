"""The symbolic half of fracbound: the paper's results, and a checker for other derivations."""

from __future__ import annotations

from typing import TYPE_CHECKING

from theory.errors import FracboundError, InputError

if TYPE_CHECKING:
    from collections.abc import Hashable, Iterable, Mapping
    from os import PathLike

    from theory.bounds.results.result import Result
    from theory.bounds.structures.structure import Structure
    from theory.drafts.chains import Chain
    from theory.drafts.report.notebook import Report
    from theory.drafts.verdict import Verdict

__all__ = [
    "FracboundError",
    "InputError",
    "chain",
    "check",
    "check_file",
    "derive",
    "structure",
    "theorem",
]
DEFAULT_TIMEOUT = 30.0


def __dir__() -> list[str]:
    return __all__


def theorem(
    id: str,
    *,
    structure: str | Structure | Iterable[Iterable[Hashable]] | None = None,
    solve_for: str | None = None,
    set: Mapping[str, object] | None = None,
    rename: Mapping[str, str] | None = None,
) -> Result:
    r"""The result with this id, such as `thm7b`. `fracbound latex --list` shows the ids.

    A `structure` specialises it, and `solve_for` is `"epsilon"`, `"delta"` or a sample size such
    as `"n"`. `set` puts numbers for symbols, as in `{"delta": 0.05}`, and `rename` respells them,
    as in `{"delta": r"\eta"}`.
    """
    # Imported here so that `fracbound --help` does not wait for SymPy.
    from theory.bounds.results.catalogue import find
    from theory.bounds.results.request import Request
    from theory.bounds.results.result import general, requested
    from theory.bounds.structures.structure import as_structure

    if all(change is None for change in (structure, solve_for, set, rename)):
        return general(find(id))
    described = None if structure is None else as_structure(structure)
    return requested(
        find(id), Request(structure=described, solve_for=solve_for, set=set, rename=rename)
    )


def derive(
    class_: str = "fixed",
    *,
    inequality: str = "hoeffding",
    range: str | Iterable[object] | None = None,
    two_sided: bool = False,
    margin: bool = False,
    structure: str | Structure | Iterable[Iterable[Hashable]] | None = None,
    solve_for: str | None = None,
    set: Mapping[str, object] | None = None,
    rename: Mapping[str, str] | None = None,
) -> Result:
    """The generalization bound for this class, by this inequality, proved by the kernel.

    `range` is that of the loss, such as `(0, 5)` or `"a,b"`, and [0, 1] by default.
    `margin` bounds the rate of errors by the ramp loss, in place of a Lipschitz loss.
    The last four arguments are those of `theorem`.
    """
    from theory.bounds.derived.recipe import derived
    from theory.bounds.results.choices import recipe
    from theory.bounds.results.request import Request
    from theory.bounds.results.result import requested

    request = Request(structure=structure, solve_for=solve_for, set=set, rename=rename)
    return requested(derived(recipe(class_, inequality, range, two_sided, margin)), request)


def chain(*steps: object, assume: Iterable[object] | str = ()) -> Chain:
    r"""One theorem from a row of steps, or an `InputError` that shows the step that fails.

    A step is LaTeX or a SymPy relation. In LaTeX it may start with its sign, as in `\le x^2`, and
    so go on from the step before. A pair of a step and a result, or its name, cites that result.
    """
    from theory.drafts.chains import Chain

    return Chain(steps, assume)


def structure(
    source: str | Structure | Iterable[Iterable[Hashable]], *, cover: Iterable[object] | None = None
) -> Structure:
    """A dependency structure, by name as in `"bipartite:40,25"`, or from each example's inputs.

    With supports, `cover` may give pairs of a weight and its examples, to use in place of an
    optimal cover.
    """
    from theory.bounds.structures.structure import as_structure

    return as_structure(source, cover)


def check(
    claim: object, assume: Iterable[object] | str = (), *, timeout: float = DEFAULT_TIMEOUT
) -> Verdict:
    """Prove one step, or refute it. The claim and each assumption are LaTeX or a SymPy relation."""
    from theory.drafts.checking import check_claim
    from theory.drafts.deciding.read_back import check_under

    return check_under(lambda step, given: check_claim(step, given, timeout), claim, assume)


def check_file(
    path: str | PathLike[str],
    *,
    macros: Iterable[str | PathLike[str]] | str | PathLike[str] = (),
    assume: Iterable[str] | str = (),
    ignore: Iterable[str] | str = (),
    quick: bool = False,
    timeout: float | None = None,
    cache: bool = True,
) -> Report:
    """The findings and steps of a file, a folder or an archive, as `fracbound check` gives them."""
    from theory.drafts.report.notebook import report_on
    from theory.drafts.results import Options

    options = Options(timeout=DEFAULT_TIMEOUT, is_quick=quick, has_cache=cache)
    return report_on(path, macros, assume, ignore, timeout, options)
