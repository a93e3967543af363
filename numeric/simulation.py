"""How often each bound fails, and how loose it is, on samples whose true risk is known.

Each input is a standard normal. An example's loss is 1 if the sum of its inputs is among the lowest
`risk` of such sums. For `bipartite` that is the binormal model with an AUC of 1 − risk.
"""

from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from fractions import Fraction
from functools import partial
from itertools import chain
from statistics import NormalDist
from typing import Any

import numpy as np
from joblib import Parallel, cpu_count, delayed

import theory
from numeric.arrays import Floats
from numeric.holdout.dependence import has_even_cover, squared_sizes
from numeric.holdout.evidence import Design
from numeric.holdout.methods import checked_delta, normal_margin
from numeric.holdout.placements import delong_variance
from numeric.inputs.arguments import checked_seed, whole
from numeric.inputs.structures import sized
from theory.bounds.results.values import exact
from theory.bounds.structures.structure import Structure
from theory.errors import InputError

MOST_TRIALS = 10**7
MOST_INPUTS = 10**7
MOST_WORK = 10**10  # Numbers drawn or added, over all trials.
_AT_ONCE = 1 << 19  # Numbers in memory.
# Numbers in a task. Batches do not depend on the cores, so neither do the results.
_BATCH = 1 << 24
_MOST_IN_BATCH = 500
_TRAINED, _FEATURES = "thm7b-uniform", 5
_FIT_WORK, _FIT_BATCH = 200_000, 2_000_000  # Training a ranker, counted in numbers drawn.

_Draw = Callable[[np.random.Generator, int], list[Floats]]
"""Each trial's mean loss and, where there is one, DeLong's variance."""


@dataclass(frozen=True, kw_only=True)
class Outcome:
    """One method's record over all trials."""

    method: str
    guaranteed: bool
    """Whether a theorem keeps its chance of failure at or below δ."""
    failures: int
    """The trials in which the true risk exceeded the bound."""
    failure_rate: float
    failure_interval: tuple[float, float]
    """Clopper and Pearson's 95% interval for the chance of failure."""
    mean_bound: float
    mean_slack: float
    """The mean of the bound less the true risk."""


@dataclass(frozen=True, kw_only=True)
class Simulation:
    """How each method fared on samples of one structure.

    `result["kl"]` is the outcome of one method.
    """

    structure: str
    examples: int
    chi: Fraction
    risk: float
    delta: float
    trials: int
    seed: int
    methods: tuple[Outcome, ...]

    def __getitem__(self, method: str) -> Outcome:
        return {outcome.method: outcome for outcome in self.methods}[method]

    def as_dict(self) -> dict[str, object]:
        """The keys that `fracbound simulate --json` prints."""
        return asdict(self) | {"chi": str(self.chi)}

    def _repr_latex_(self) -> str:
        head = (
            r"\text{method} & \mathbb{P}(\text{risk} > \text{bound}) & "
            r"\mathbb{E}[\text{bound}] \\ \hline "
        )
        rows = (
            rf"\text{{{o.method}}} & {o.failure_rate:.4f} & {o.mean_bound:.4f}"
            for o in self.methods
        )
        return r"$$\begin{array}{lrr}" + head + r" \\ ".join(rows) + r"\end{array}$$"


def simulate(
    structure: Any,
    *,
    risk: float = 0.2,
    delta: float = 0.05,
    trials: int | None = None,
    fit: bool = False,
    seed: int = 0,
    jobs: int | None = None,
    progress: Callable[[float], object] | None = None,
) -> Simulation:
    """Draws `trials` samples of a structure, and sets each bound beside the true risk.

    `iid-kl` and `iid-hoeffding` wrongly take χ = 1. `delong`, for `bipartite`, is the one-sided
    normal limit. With `fit`, for `bipartite`, each trial also trains a ranker on five features, of
    which one matters, and sets its training-set bound beside that ranker's own risk. There are
    10,000 trials by default, or 200 with `fit`. It runs on `jobs` cores, by default all. `progress`
    is called with the share of the work that is done.
    """
    shape = sized(theory.structure(structure))
    delta = checked_delta(delta)
    risk = float(exact("risk", risk))
    trials = (200 if fit else 10_000) if trials is None else trials
    trials, seed = whole("trials", trials, 1, MOST_TRIALS), checked_seed(seed)
    jobs = cpu_count() if jobs is None else min(whole("jobs", jobs, 1, 10**4), cpu_count())
    if not 0 < risk < 1:
        raise InputError(f"risk must lie strictly between 0 and 1, not {risk}")
    draw, work = _sampler(shape, risk, trials, fit)
    design = Design(shape.examples, shape.chi, has_even_cover(shape), squared_sizes(shape))
    limits = _limits(design, risk, delta)
    if fit:
        _trained(np.random.default_rng(seed), 2, 2, risk, delta)

    def batch(number: int, size: int) -> tuple[int, dict[str, Floats]]:
        random = np.random.default_rng([number, seed])
        empirical, *variance = np.hstack(
            [draw(random, part) for part in _sizes(size, work, _AT_ONCE)]
        )
        distinct, counts = np.unique(empirical, return_counts=True)
        bounds = {name: limit(distinct).repeat(counts) for name, limit in limits.items()}
        if variance:
            bounds["delong"] = empirical + normal_margin(variance[0], delta)
        risks: dict[str, Any] = dict.fromkeys(bounds, risk)
        if fit:
            trained = [
                _trained(random, shape.sizes[0], shape.sizes[1], risk, delta) for _ in range(size)
            ]
            bounds[_TRAINED], risks[_TRAINED] = np.array(trained).T
        slacks = {name: bound - risks[name] for name, bound in bounds.items()}
        return size, {
            name: np.array([(gap < 0).sum(), bounds[name].sum(), gap.sum()])
            for name, gap in slacks.items()
        }

    totals: dict[str, Floats] = {}
    done = 0
    # Threads suffice, as NumPy works outside the interpreter's lock, and they cannot outlive the
    # program.
    run = Parallel(n_jobs=jobs, backend="threading", return_as="generator")
    for size, sums in run(
        delayed(batch)(*numbered)
        for numbered in enumerate(_sizes(trials, work, _FIT_BATCH if fit else _BATCH))
    ):
        totals = {name: totals.get(name, 0) + sums[name] for name in sums}
        if progress is not None:
            progress((done := done + size) / trials)
    outcomes = (
        _outcome(
            name,
            name in (*design.methods, _TRAINED),
            int(failures),
            trials,
            float(bounds),
            float(slacks),
        )
        for name, (failures, bounds, slacks) in totals.items()
    )
    return Simulation(
        structure=str(shape),
        examples=shape.examples,
        chi=shape.chi,
        risk=risk,
        delta=delta,
        trials=trials,
        seed=seed,
        methods=tuple(outcomes),
    )


def _sampler(shape: Structure, risk: float, trials: int, fit: bool) -> tuple[_Draw, int]:
    """How to draw a trial, and the work that one takes."""
    sampler = _ranking if shape.name == "bipartite" else _any_structure
    draw, work = sampler(shape, NormalDist().inv_cdf(risk))
    if fit:
        if shape.name != "bipartite":
            raise InputError(
                "fit trains a ranker, so it needs a structure such as bipartite:500,500, "
                f"not {str(shape)!r}"
            )
        work = _FIT_WORK + 100 * work
    if work * trials > MOST_WORK:
        raise InputError(
            f"structure {str(shape)!r} is too large for {trials:,} trials: "
            f"at most {MOST_WORK // work:,}"
        )
    return draw, work


def _limits(design: Design, risk: float, delta: float) -> dict[str, Callable[[Any], Any]]:
    """For each method, its bound as a function of the mean loss."""
    limits: dict[str, Callable[[Any], Any]] = {
        name: partial(design.limit, name, delta=delta) for name in design.methods
    }
    if design.chi > 1:
        careless = Design(design.examples, Fraction(1))
        limits |= {f"iid-{m}": partial(careless.limit, m, delta=delta) for m in careless.methods}
    # The solver that checks a theorem's hypotheses must not first be called from several threads.
    for limit in limits.values():
        limit(risk)
    return limits


def _sizes(trials: int, work: int, most: int) -> Iterator[int]:
    size = min(max(most // work, 1), _MOST_IN_BATCH)
    return (min(size, trials - start) for start in range(0, trials, size))


def _outcome(
    method: str, guaranteed: bool, failures: int, trials: int, bounds: float, slacks: float
) -> Outcome:
    from scipy.special import betaincinv

    low = float(betaincinv(failures, trials - failures + 1, 0.025)) if failures else 0.0
    high = float(betaincinv(failures + 1, trials - failures, 0.975)) if failures < trials else 1.0
    return Outcome(
        method=method,
        guaranteed=guaranteed,
        failures=failures,
        failure_rate=failures / trials,
        failure_interval=(low, high),
        mean_bound=bounds / trials,
        mean_slack=slacks / trials,
    )


def _trained(
    random: np.random.Generator, ones: int, others: int, risk: float, delta: float
) -> tuple[float, float]:
    """The bound and true risk of a ranker fitted to normal classes, whose best has `risk`."""
    from numeric.training.ranker import fit_ranker

    features, threshold = (
        random.standard_normal((ones + others, _FEATURES)),
        NormalDist().inv_cdf(risk),
    )
    features[:ones, 0] -= threshold * 2**0.5
    result = fit_ranker(features, np.arange(ones + others) < ones, delta=delta)
    weights = np.array(result.weights)
    length = np.linalg.norm(weights)
    return result.risk_bound, NormalDist().cdf(threshold * weights[0] / length) if length else 1.0


def _any_structure(shape: Structure, threshold: float) -> tuple[_Draw, int]:
    from scipy.sparse import csr_array

    supports = shape.supports()
    widths = np.array([len(support) for support in supports])
    _, inputs = np.unique(np.fromiter(chain.from_iterable(supports), int), return_inverse=True)
    sums = csr_array(
        ((widths**-0.5).repeat(widths), inputs, np.concatenate(([0], widths.cumsum())))
    )

    def draw(random: np.random.Generator, trials: int) -> list[Floats]:
        return [(sums @ random.standard_normal((sums.shape[1], trials)) < threshold).mean(axis=0)]

    return draw, len(inputs)


def _ranking(shape: Structure, threshold: float) -> tuple[_Draw, int]:
    """The pairs are never formed."""
    ones, others = shape.sizes
    if ones + others > MOST_INPUTS:
        raise InputError(
            f"structure {str(shape)!r} is too large to simulate: at most {MOST_INPUTS:,} inputs"
        )

    def draw(random: np.random.Generator, trials: int) -> list[Floats]:
        scores = random.standard_normal((trials, ones + others))
        scores[:, :ones] -= threshold * 2**0.5
        is_positive = scores.argsort(axis=1) < ones
        below = is_positive.nonzero()[1].reshape(trials, ones) - np.arange(ones, dtype=float)
        above = (
            ones
            - (~is_positive).nonzero()[1].reshape(trials, others)
            + np.arange(others, dtype=float)
        )
        auc, squares = (
            below.sum(axis=1) / (ones * others),
            [(side**2).sum(axis=1) for side in (below, above)],
        )
        return (
            [1 - auc, delong_variance(auc, ones, others, *squares)]
            if min(ones, others) > 1
            else [1 - auc]
        )

    return draw, 5 * (ones + others)  # Sorting takes about four times as long as drawing.
