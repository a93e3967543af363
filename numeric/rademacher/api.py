"""`numeric.complexity`."""

import math
from dataclasses import asdict, dataclass
from fractions import Fraction
from typing import Any

import numpy as np
import sympy
from numpy.typing import NDArray

import theory
from numeric.arrays.threads import one_thread
from numeric.evaluation.api import finite, unchecked
from numeric.inputs.alignment import require_aligned
from numeric.inputs.arguments import TIMEOUT, checked_seed, checked_timeout, whole
from numeric.inputs.features import Features, require_same_length
from numeric.inputs.labels import positives
from numeric.kernels.blocked import (
    Kernel,
    KernelName,
    checked_radius,
    kernel_named,
    require_affordable,
)
from numeric.kernels.linear import LinearKernel, survey
from numeric.rademacher.averaging import Progress, average
from numeric.rademacher.classes import of_pairs, of_rows
from numeric.rademacher.families import Family, Finite, KernelBall, LinearBall
from theory.errors import InputError

_FEWEST_DRAWS, _MOST_DRAWS = 10, 10**7


@dataclass(frozen=True, kw_only=True)
class Complexity:
    """The empirical fractional Rademacher complexity, for one cover."""

    complexity: float
    exact: bool
    """Whether every class and every choice of signs was counted.

    Otherwise `complexity` is an unbiased estimate.
    """
    standard_error: float
    bound: float
    """Theorem 6's bound on the complexity, which is never an estimate."""
    theorem: str
    """The id of the part of Theorem 6 that gave `bound`."""
    examples: int
    chi: Fraction
    """The weight of the cover."""
    classes: int
    classes_drawn: int | None
    """How many were drawn at random, if there were too many to visit."""
    draws: int | None
    """Of signs, for each class. None if `exact`."""

    def as_dict(self) -> dict[str, object]:
        """The keys that `fracbound complexity --json` prints."""
        return asdict(self) | {"chi": str(self.chi)}

    def _repr_latex_(self) -> str:
        value, error, bound = (
            sympy.latex(sympy.Float(x, digits))
            for x, digits in ((self.complexity, 6), (self.standard_error, 2), (self.bound, 6))
        )
        found = f"= {value}" if self.exact else rf"\approx {value} \pm {error}"
        return (
            rf"$$\hat R^* {found}, \qquad \hat R^* \le {bound} \quad "
            rf"\text{{(Theorem {self.theorem[3:]})}}$$"
        )


@one_thread()
@np.errstate(all="ignore")
def complexity(
    X: Any = None,
    y: Any = None,
    *,
    radius: float | None = None,
    kernel: KernelName | None = None,
    gamma: float | None = None,
    degree: int | None = None,
    coef0: float | None = None,
    values: Any = None,
    ramp: bool = False,
    structure: Any = None,
    dependent_by: Any = None,
    positive: object = None,
    draws: int | None = None,
    seed: int = 0,
    timeout: float = TIMEOUT,
    progress: Progress | None = None,
) -> Complexity:
    """Definition 3, for a kernel's ball of `radius` on the rows of X, or for a finite class.

    A finite class is given by its `values`, a column for each function; with `ramp`, the class is
    their ramp losses. With labels y, the examples are the positive-negative pairs, at which h has
    the value h(x) − h(x'). Otherwise they are the rows, which are independent unless a `structure`
    or the columns `dependent_by` say how they are not. `progress` is called with the share of the
    work that is done.
    """
    if (X is None) == (values is None):
        raise InputError(
            "give either features and a radius, for a kernel's ball, "
            "or the values of a finite class"
        )
    if values is None and (radius is None or ramp):
        raise InputError(
            "ramp goes with a finite class, not a ball"
            if ramp
            else "a kernel's ball needs a radius"
        )
    if X is None and any(given is not None for given in (radius, kernel, gamma, degree, coef0)):
        raise InputError("a finite class takes no radius or kernel")
    draws = None if draws is None else whole("draws", draws, _FEWEST_DRAWS, _MOST_DRAWS)
    seed, scale = checked_seed(seed), 1.0 if radius is None else checked_radius(radius)
    timeout = checked_timeout(timeout)
    require_aligned({"X": X, "y": y, "values": values, "dependent_by": dependent_by})
    table = Features(values, "function") if X is None else Features(X)
    table.require_finite()
    if y is None:
        if positive is not None:
            raise InputError("positive names a label, but there are no labels")
        is_positive, classes = None, of_rows(len(table), structure, dependent_by, timeout)
    else:
        if dependent_by is not None:
            raise InputError(
                "with labels the rows must be independent: leave out either them or dependent_by"
            )
        require_same_length(table, is_positive := positives(y, positive))
        classes = of_pairs(is_positive, structure)
    family: Family
    if X is None:
        family, id = Finite(table, y is not None, ramp), "thm6.2"
    else:
        blocked, id = kernel_named(table, kernel, gamma, degree, coef0), "thm6.3"
        family = (
            LinearBall(table, y is not None)
            if blocked is None
            else KernelBall(blocked, y is not None)
        )
        require_affordable(0 if blocked is None else classes.examples)
    found = average(family, classes, draws, seed, progress or (lambda share: None))
    sizes, statement = {"N": float(classes.examples), "chi": float(classes.chi)}, theory.theorem(id)
    if isinstance(family, Finite):
        bound = unchecked(id, sizes | {"M": family.massart(is_positive)})(statement.bound)
    else:
        (trace,) = statement.bound.atoms(sympy.Sum)
        bound = unchecked(id, sizes | {"B": scale}, {trace: _trace(table, blocked, is_positive)})(
            statement.bound
        )
    unit = 2 * scale / classes.examples
    if not math.isfinite(unit * (found.value + found.standard_error)):
        raise InputError("the complexity is not a finite number at these values: one is too large")
    return Complexity(
        complexity=float(unit * found.value),
        exact=found.draws is None,
        standard_error=float(unit * found.standard_error),
        bound=finite(id, bound),
        theorem=id,
        examples=classes.examples,
        chi=classes.chi,
        classes=len(classes.sizes),
        classes_drawn=found.classes_drawn,
        draws=found.draws,
    )


def _trace(table: Features, kernel: Kernel | None, is_positive: NDArray[np.bool_] | None) -> float:
    """Σ K(zᵢ, zᵢ) over the examples.

    For a pair, K(z, z) is the squared distance between its two rows.
    """
    if is_positive is None:
        if kernel is not None:
            return kernel.trace(np.arange(len(table)))
        return LinearKernel().trace(
            survey(table, np.ones(len(table), bool), np.zeros(table.width)).ones
        )
    if kernel is not None:
        return kernel.squared_distances(np.flatnonzero(is_positive), np.flatnonzero(~is_positive))
    seen = survey(table, is_positive, table.origin())
    return LinearKernel().squared_distances(seen.ones, seen.others)
