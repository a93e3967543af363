"""`numeric.cover` and `numeric.verify_cover`."""

import json
import os
from collections.abc import Callable, Mapping
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import issparse

import theory
from numeric.covers.files import read_graph
from numeric.covers.problem import Problem, from_matrix, from_networkx, from_structure
from numeric.covers.result import Cover, answer, names
from numeric.inputs.arguments import checked_timeout
from numeric.inputs.files import read_bytes
from numeric.tables.sharing import shared
from numeric.tables.sources import opened
from theory.bounds.structures import kinds
from theory.bounds.structures.structure import Structure
from theory.covers.checker import Rejected, check
from theory.covers.solution import OutOfTime, Search
from theory.errors import InputError
from theory.files import decoded


def cover(
    source: Any = None,
    *,
    structure: Any = None,
    dependent_by: Any = None,
    sheet: str | None = None,
    certificate: bool = False,
    timeout: float | None = None,
    progress: Callable[[float, float], object] | None = None,
) -> Cover:
    """The fractional chromatic number χ of a dependency graph, exactly.

    `source` is a file, an adjacency matrix or a networkx graph. With `dependent_by` it is a table:
    a file, a data frame or a mapping of columns. `dependent_by` names its columns, or needs no
    table if it holds the columns themselves. `structure` takes the place of a source, as anything
    that `theory.structure` takes.

    After `timeout` seconds the best cover so far is returned, with a lower bound. `progress` is
    called with both.
    """
    search = Search(_seconds(timeout), certificate, progress)
    found = _understood(source, structure, dependent_by, sheet)
    if isinstance(found, Structure) and found.kind is not kinds.LISTED and not certificate:
        return Cover(
            examples=found.examples, chi=found.chi, lower_bound=found.chi, method=found.name
        )
    return answer(from_structure(found) if isinstance(found, Structure) else found, search)


def verify_cover(
    certificate: Cover | Mapping[str, Any] | str | os.PathLike[str],
    source: Any = None,
    *,
    structure: Any = None,
    dependent_by: Any = None,
    sheet: str | None = None,
    timeout: float | None = None,
) -> Cover:
    """What a certificate proves of the dependencies, which are given as for `cover`.

    The certificate is a result of `cover`, its `as_dict()`, or a JSON file of that. A wrong one
    raises `InputError`.
    """
    search, what = Search(_seconds(timeout)), "the certificate"
    content: Any = certificate.as_dict() if isinstance(certificate, Cover) else certificate
    if isinstance(certificate, str | os.PathLike):
        what = f"the certificate {certificate}"
        text = decoded(read_bytes(Path(certificate)), what)
        try:
            content = json.loads(text, object_pairs_hook=_without_repeats)
        except (ValueError, RecursionError) as error:
            raise InputError(f"{what} is not valid JSON: {error}") from None
    found = _understood(source, structure, dependent_by, sheet)
    problem = from_structure(found) if isinstance(found, Structure) else found
    try:
        check(content, names(problem), problem.groups, search.tick)
    except Rejected as error:
        raise InputError(f"{what} is rejected: {error}") from None
    except OutOfTime:
        raise InputError(
            f"{what} could not be checked within the timeout of {timeout:g} seconds"
        ) from None
    chi, lower = Fraction(content["chi"]), Fraction(content["lower_bound"])
    return Cover(examples=len(problem.members), chi=chi, lower_bound=lower, method="certificate")


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(content := dict(pairs)) < len(pairs):
        raise ValueError("an object has the same key twice")
    return content


def _seconds(timeout: float | None) -> float | None:
    return None if timeout is None else checked_timeout(timeout)


def _understood(
    source: Any, structure: Any, dependent_by: Any, sheet: str | None
) -> Problem | Structure:
    if (source is None) == (structure is None) and (source is not None or dependent_by is None):
        raise InputError("give either a graph or table, or --structure")
    if source is None and structure is None and isinstance(dependent_by, str):
        raise InputError("--dependent-by names columns of a table, so give the table too")
    if sheet is not None and (dependent_by is None or not isinstance(source, str | os.PathLike)):
        raise InputError("--sheet goes with a workbook and --dependent-by")
    if structure is not None or isinstance(source, Structure):
        if dependent_by is not None:
            raise InputError(
                "--dependent-by names columns of a table, and does not go with --structure"
            )
        return theory.structure(source if structure is None else structure)
    if dependent_by is not None:
        from numeric.covers.rows import from_columns  # Only tables need polars.

        return from_columns(
            shared(dependent_by, opened(source, {"dependent_by": dependent_by}, sheet))
        )
    if isinstance(source, str | os.PathLike):
        return read_graph(Path(source))
    if issparse(source) or isinstance(source, np.ndarray):
        return from_matrix(source)
    if hasattr(source, "number_of_edges"):
        return from_networkx(source)
    raise InputError(
        "the source must be a file, an adjacency matrix or a networkx graph, "
        f"not a {type(source).__name__}; "
        "a table needs dependent_by, and a list of supports is a structure"
    )
