"""Definition 3's sum over classes of the mean over signs: exact if cheap, else Monte Carlo."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from numeric.arrays import Floats, Indices
from numeric.kernels.blocked import pieces
from numeric.rademacher.classes import Classes
from numeric.rademacher.families import Family, Signs
from theory.errors import InputError

Progress = Callable[[float], object]

# In multiplications, of which a core does some 3e10 a second.
_QUICK, _PATIENT, _LIMIT = 1e10, 1e11, 5e12
_A_SIGN, _SHARING = 40, 50
_LARGEST_EXACT = 20
_FEWEST_DRAWS, _MOST_DRAWS = 200, 10_000
_FEWEST_CLASSES = 30
_SIGNS_AT_ONCE, _DRAWS_AT_ONCE = 1 << 26, 1 << 12
_MEMBERS_AT_ONCE = 1 << 22


class Average(NamedTuple):
    value: float
    standard_error: float
    draws: int | None
    """None if the value is exact."""
    classes_drawn: int | None
    """None if every class was visited."""


class _Part(NamedTuple):
    """The mean and variance of each class's suprema, over a share of its draws."""

    share: float
    mean: Floats
    variance: Floats


def average(
    family: Family, classes: Classes, draws: int | None, seed: int, progress: Progress
) -> Average:
    """Σⱼ wⱼ E sup Σᵢ σᵢ q(zᵢ). The plan depends on sizes alone, so the estimate is unbiased."""
    random, sizes = np.random.default_rng(seed), classes.sizes.astype(float)
    draws = _affordable_draws(family, sizes) if draws is None else draws
    all_signs = 2.0 ** np.minimum(sizes, 64)
    work = _work(family, sizes, np.minimum(all_signs, draws))
    chances = classes.weights / classes.weights.sum()
    count = max(_FEWEST_CLASSES, int(_PATIENT / (chances @ work)))
    is_sampled = work.sum() > _PATIENT and count * (chances @ work) < work.sum()
    if (planned := count * (chances @ work) if is_sampled else work.sum()) > _LIMIT:
        raise InputError(
            f"that takes {planned / _LIMIT:,.1f} times the limit on work: use fewer rows or draws"
        )
    visited = random.choice(len(sizes), count, p=chances) if is_sampled else np.arange(len(sizes))
    means, variances = np.zeros((2, len(visited)))
    shares, done = work[visited] / work[visited].sum(), 0.0
    for places in _batches(family, classes.sizes[visited], draws):
        parts = []
        for part in _parts(family, classes, visited[places], draws, random):
            parts.append(part)
            progress(done := done + part.share * shares[places].sum())
        means[places] = mean = sum(part.share * part.mean for part in parts)
        variances[places] = sum(
            part.share * (part.variance + (part.mean - mean) ** 2) for part in parts
        ) / (draws - 1)
    if is_sampled:
        weight = float(classes.chi)
        return Average(
            weight * means.mean(), weight * means.std(ddof=1) / math.sqrt(count), draws, count
        )
    error = math.sqrt(classes.weights**2 @ (variances * (all_signs > draws)))
    return Average(
        float(classes.weights @ means), error, None if all_signs.max() <= draws else draws, None
    )


def _work(family: Family, sizes: Floats, draws: Floats | int) -> Floats:
    """For each class, with its part in making the signs that classes of one size share."""
    _, which, counts = np.unique(sizes, return_inverse=True, return_counts=True)
    return np.asarray(
        family.work(sizes, draws) + _A_SIGN * sizes * draws / np.minimum(counts[which], _SHARING)
    )


def _affordable_draws(family: Family, sizes: Floats) -> int:
    if sizes.max() <= _LARGEST_EXACT and _work(family, sizes, 2**sizes).sum() <= _PATIENT / 2:
        return int(2 ** sizes.max())
    each = (_work(family, sizes, 1) - _work(family, sizes, 0)).sum()
    return int(np.clip(_QUICK // each // 100 * 100, _FEWEST_DRAWS, _MOST_DRAWS))


def _batches(family: Family, sizes: Indices, draws: int) -> Iterator[Indices]:
    """Places in `sizes` that hold one size. An empty class adds nothing."""
    order = sizes.argsort(kind="stable")
    distinct, starts = np.unique(sizes[order], return_index=True)
    for size, alike in zip(distinct.tolist(), np.split(order, starts[1:]), strict=True):
        if size:
            at_once = min(draws, 2 ** min(size, _LARGEST_EXACT), _DRAWS_AT_ONCE)
            batch = min(family.batch(size, at_once), 1 + _MEMBERS_AT_ONCE // size)
            yield from (alike[some] for some in pieces(len(alike), batch))


def _parts(
    family: Family, classes: Classes, chosen: Indices, draws: int, random: np.random.Generator
) -> Iterator[_Part]:
    """For classes of one size: all choices of signs, or random ones if those exceed `draws`.

    The classes share their rows of signs, so that one matrix product serves them all, but each
    flips the columns by its own signs. Any two of the resulting draws are independent, which is all
    that a variance needs.
    """
    size, members = int(classes.sizes[chosen[0]]), classes.members(chosen)
    is_exact = size < draws.bit_length()
    count = 2**size if is_exact else draws
    flips = None if is_exact else _random_signs(random, size, len(chosen))
    for some in pieces(count, max(1, min(_DRAWS_AT_ONCE, _SIGNS_AT_ONCE // size))):
        numbers = np.arange(some.start, min(some.stop, count))
        signs = (
            _numbered_signs(numbers, size)
            if is_exact
            else _random_signs(random, len(numbers), size)
        )
        suprema = family.suprema(members, signs, flips)
        yield _Part(len(numbers) / count, suprema.mean(axis=0), suprema.var(axis=0))


def _signs(bits: np.ndarray) -> Signs:
    signs = bits.view(np.int8)
    signs *= 2
    signs -= 1
    return signs


def _random_signs(random: np.random.Generator, rows: int, columns: int) -> Signs:
    octets = np.frombuffer(random.bytes(rows * columns // 8 + 1), np.uint8)
    return _signs(np.unpackbits(octets, count=rows * columns)).reshape(rows, columns)


def _numbered_signs(numbers: Indices, size: int) -> Signs:
    octets = numbers.astype("<u4").view(np.uint8).reshape(-1, 4)
    return _signs(np.unpackbits(octets, axis=1, count=size, bitorder="little"))
