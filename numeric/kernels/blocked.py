"""Gaussian, polynomial and precomputed kernels, summed in blocks of bounded memory."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from numeric.arrays import Floats, Indices
from numeric.inputs.features import Features
from theory.bounds.results.values import exact
from theory.errors import InputError

KernelName: TypeAlias = Literal["linear", "gaussian", "polynomial", "precomputed"]
Points: TypeAlias = NDArray[Any]
"""Rows of features; for a precomputed kernel, their numbers."""

BLOCK = 384  # Rows on each side of a block of kernel values, which then fits the processor's cache.
MOST_VALUES = 2 * 10**10
FULLY_CHECKED = 2000  # The rows of a precomputed matrix that are factorised at a time.
WHY_FIXED = (
    "The bounds hold for a kernel fixed before the data are seen, and scalers, "
    "feature maps and bandwidths are part of "
    "the kernel. One chosen afterwards can certify a risk of 0.607 where the true risk is 1."
)
_ALIASES = {"rbf": "gaussian", "poly": "polynomial"}
_PARAMETERS = {
    "linear": (),
    "gaussian": ("gamma",),
    "polynomial": ("gamma", "degree", "coef0"),
    "precomputed": (),
}
_MOST_DEGREE = 100
_SLACK = 1e-7  # Relative to the trace: as far as single precision can push an eigenvalue below 0.


def pieces(count: int, size: int = BLOCK) -> Iterator[slice]:
    return (slice(start, start + size) for start in range(0, count, size))


@dataclass(frozen=True, eq=False)
class Kernel(ABC):
    """A kernel on the rows of a table. Its sums take row numbers, and its blocks take points."""

    features: Features

    def at(self, rows: Indices) -> Points:
        return self.features[rows]

    @abstractmethod
    def gram(self, ones: Points, others: Points) -> Floats: ...

    @abstractmethod
    def diagonal(self, points: Points) -> Floats: ...

    def distances(self, ones: Points, others: Points) -> Floats:
        """Squared, in the kernel's feature space."""
        return self.diagonal(ones)[:, None] + self.diagonal(others) - 2 * self.gram(ones, others)

    def trace(self, rows: Indices) -> float:
        return sum(float(self.diagonal(self.at(rows[piece])).sum()) for piece in pieces(len(rows)))

    def squared_distances(self, ones: Indices, others: Indices) -> float:
        total = 0.0
        for i in pieces(len(ones)):
            points = self.at(ones[i])
            total += sum(
                self.distances(points, self.at(others[j])).sum() for j in pieces(len(others))
            )
        return float(np.maximum(total, 0))

    def expansion(self, points: Points, centres: Points, weights: Floats) -> Floats:
        """Σₐ weightsₐ K(centresₐ, x) at each of the points."""
        scores = np.zeros(len(points))
        for i in pieces(len(points)):
            for j in pieces(len(centres)):
                scores[i] += np.einsum("ij,j->i", self.gram(points[i], centres[j]), weights[j])
        return scores


@dataclass(frozen=True, eq=False)
class Gaussian(Kernel):
    gamma: float

    def gram(self, ones: Points, others: Points) -> Floats:
        exponents = self._exponents(ones, others)
        return np.exp(exponents, out=exponents)

    def diagonal(self, points: Points) -> Floats:
        return np.ones(len(points))

    def distances(self, ones: Points, others: Points) -> Floats:
        return -2 * np.expm1(self._exponents(ones, others))

    def _exponents(self, ones: Points, others: Points) -> Floats:
        # Measuring from a row, and applying gamma last, keeps whole numbers exact, and so keeps
        # their ties.
        u, v = ones - others[0], others - others[0]
        lengths, other_lengths = (np.einsum("ij,ij->i", side, side) for side in (u, v))
        if self.gamma * other_lengths.max() < 1e3:
            left = np.column_stack((-2 * u, lengths, np.ones(len(u))))
            exponents = left @ np.column_stack((v, np.ones(len(v)), other_lengths)).T
        else:
            # The points are many bandwidths apart: a product would lose the near ones' digits.
            from scipy.spatial.distance import cdist

            exponents = cdist(ones, others, "sqeuclidean")
        exponents *= -self.gamma
        return np.asarray(exponents.clip(-700, 0, out=exponents))  # Underflow is slow.


@dataclass(frozen=True, eq=False)
class Polynomial(Kernel):
    gamma: float
    degree: int
    coef0: float

    def gram(self, ones: Points, others: Points) -> Floats:
        return self._raised(ones @ others.T)

    def diagonal(self, points: Points) -> Floats:
        return self._raised(np.einsum("ij,ij->i", points, points))

    def _raised(self, products: Floats) -> Floats:
        base = self.gamma * products + self.coef0
        result = base.copy()
        for _ in range(self.degree - 1):  # For small degrees, many times quicker than a power.
            result *= base
        return result


class Precomputed(Kernel):
    def at(self, rows: Indices) -> Points:
        return rows

    def gram(self, ones: Points, others: Points) -> Floats:
        return self.features.cells(ones[:, None], others)

    def diagonal(self, points: Points) -> Floats:
        return self.features.cells(points, points)


def kernel_named(
    features: Features, name: Any, gamma: Any, degree: Any, coef0: Any
) -> Kernel | None:
    """None for the linear kernel, which needs no blocks of kernel values."""
    name = "linear" if name is None else name
    name = _ALIASES.get(name, name) if isinstance(name, str) else type(name).__name__
    if name not in _PARAMETERS:
        raise InputError(f"the kernel must be one of {', '.join(_PARAMETERS)}, not {name!r}")
    for parameter, value in {"gamma": gamma, "degree": degree, "coef0": coef0}.items():
        if value is not None and parameter not in _PARAMETERS[name]:
            raise InputError(f"the {name} kernel takes no {parameter}")
    if name == "linear":
        return None
    if name == "precomputed":
        return _checked_matrix(features)
    if name == "gaussian":
        if gamma is None:
            raise InputError(
                "the gaussian kernel needs gamma, chosen without looking at these rows"
            )
        return Gaussian(features, _gamma(gamma, features))
    if degree is None or (power := exact("degree", degree)) not in range(1, _MOST_DEGREE + 1):
        raise InputError(
            f"the polynomial kernel needs a whole degree from 1 to {_MOST_DEGREE}, not {degree}"
        )
    if (constant := 1.0 if coef0 is None else float(exact("coef0", coef0))) < 0:
        raise InputError(
            f"with coef0 = {coef0}, below 0, the polynomial kernel is not positive semidefinite"
        )
    return Polynomial(
        features, 1.0 if gamma is None else _gamma(gamma, features), int(power), constant
    )


def _gamma(gamma: Any, features: Features) -> float:
    rule = gamma if isinstance(gamma, str) else None
    if rule in ("scale", "median"):
        raise InputError(
            f"gamma={rule!r} fits the kernel to the same data. {WHY_FIXED} "
            "Give gamma as a number, chosen in advance or on other rows."
        )
    value = 1 / features.width if rule == "auto" else float(exact("gamma", gamma))
    if value <= 0:
        raise InputError(f"gamma must be positive, not {gamma}")
    return value


def _checked_matrix(features: Features) -> Precomputed:
    if features.count != features.width:
        raise InputError(
            f"a precomputed kernel must be a square matrix, not {features.count} × {features.width}"
        )
    features.require_finite()
    kernel, rows = Precomputed(features), np.arange(features.count)
    lengths = np.sqrt(abs(kernel.diagonal(rows)))
    for i in pieces(len(rows)):
        for j in pieces(min(i.stop, len(rows))):
            block, limits = kernel.gram(rows[i], rows[j]), np.outer(lengths[i], lengths[j])
            for fault, faulty in (
                (
                    "symmetric",
                    abs(block - kernel.gram(rows[j], rows[i]).T) > 1e-5 * (limits + abs(block)),
                ),
                ("positive semidefinite", abs(block) > (1 + 1e-5) * limits),
            ):
                if faulty.any():
                    row, column = np.argwhere(faulty)[0] + (i.start, j.start)
                    raise InputError(
                        f"the precomputed kernel is not {fault}: see entry ({row}, {column})"
                    )
    squares = (kernel.gram(rows[i], rows[i]) for i in pieces(len(rows), FULLY_CHECKED))
    if not all(map(_semidefinite, squares)) or (
        len(rows) > FULLY_CHECKED and not _semidefinite(_compressed(features))
    ):
        raise InputError(
            "the precomputed kernel is not positive semidefinite: it has a negative eigenvalue"
        )
    return kernel


def _semidefinite(matrix: Floats) -> bool:
    matrix[np.diag_indices_from(matrix)] += _SLACK * abs(matrix.trace()) + np.finfo(float).tiny
    try:
        np.linalg.cholesky(matrix)
    except np.linalg.LinAlgError:
        return False
    return True


def _compressed(matrix: Features, steps: int = 6, width: int = 8) -> Floats:
    """The matrix on a Krylov subspace, which soon holds its extreme eigenvectors."""
    basis, image = (
        np.empty((len(matrix), 0)),
        np.random.default_rng(0).normal(size=(len(matrix), width)),
    )
    for _ in range(steps):
        basis = np.linalg.qr(np.hstack((basis, image[:, -width:])))[0]
        image = np.vstack([block @ basis for _, block in matrix.blocks()])
    return basis.T @ image


def checked_radius(radius: Any) -> float:
    if (value := float(exact("radius", radius))) <= 0:
        raise InputError(f"the radius must be positive, not {radius}")
    return value


def require_affordable(values: int) -> None:
    if values > MOST_VALUES:
        raise InputError(
            f"that takes {values:.1e} kernel values, and the limit is {MOST_VALUES:.0e}: "
            "use fewer rows"
        )
