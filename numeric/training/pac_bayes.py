"""A linear ranker with a short description, certified by the chromatic PAC-Bayes theorem.

The prior is fixed here, once and for all. It draws a number of features, a set of that many, a
format, and for each feature a sign and a size of that format, all uniformly. The posterior is one
such ranker, so the bound is about that very ranker, and its empirical risk is exactly 1 − AUC.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, fields
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

import theory
from numeric.arrays import Floats, Indices
from numeric.arrays.pairs import auc
from numeric.evaluation.evaluator import Evaluator
from numeric.evaluation.rounding import level, rounded_up
from numeric.evaluation.sentences import counted, with_probability
from numeric.inputs.features import Features
from numeric.kernels.linear import survey
from numeric.training.scorers import Scorer, doubts
from numeric.training.search import sampled
from numeric.training.svm import ranking_svm
from theory.bounds.extensions.pac_bayes import pac_bayes_kl
from theory.bounds.results.result import general
from theory.errors import InputError

_SCOUTED_ROWS = 5000  # Of each class. The certificate is taken on all rows.
_PENALTY = 1e-3  # Against the mean loss, for features of spread 1.
_CLIPPED_SPREADS = 10  # A few wild rows would mislead a convex loss.


class Format(NamedTuple):
    """The sizes 1, 2^(−1/steps), 2^(−2/steps), ..., down to 2^(−octaves)."""

    steps: int
    octaves: int

    @property
    def values(self) -> int:
        """How many weights it has, of both signs."""
        return 2 * (self.steps * self.octaves + 1)

    def nearest(self, weights: Floats) -> Floats:
        """To these, scaled so that the largest is ±1. None of them is 0."""
        below = np.round(-self.steps * np.log2(abs(weights) / abs(weights).max()))
        return np.asarray(np.sign(weights) * 2 ** -np.minimum(below / self.steps, self.octaves))


FORMATS = [
    Format(1, 0),
    *(Format(*sizes) for sizes in product((1, 2, 8), (1, 2, 4, 8, 16, 32, 64))),
]


def divergence(width: int, used: int, form: Format) -> float:
    """From the prior to one ranker: the logarithm of the choices that the prior made."""
    return math.log(width * math.comb(width, used) * len(FORMATS) * form.values**used)


def risk_bound(empirical: Any, kl: Any, ones: int, others: int, delta: float) -> Any:
    """For one ranker or an array of them. The examples are the pairs, given the labels."""
    pairs = theory.structure(f"bipartite:{ones},{others}")
    known = {"r_hat": empirical, "KL": kl, "N": pairs.examples, "chi": pairs.chi, "delta": delta}
    result = general(pac_bayes_kl)
    values = {symbol: np.float64(known[name]) for name, symbol in result.symbols.items()}
    return Evaluator(values).each(result.bound)


@dataclass(frozen=True, kw_only=True)
class PacBayesBound:
    """An upper bound on a ranker's 1 − AUC that holds with probability at least ``1 - delta``."""

    method: str = "pac-bayes"
    theorem: str = pac_bayes_kl.id
    """The id of `theory.derive("pac-bayes", inequality="kl")`."""
    ranker: str = "deterministic"
    """The posterior is concentrated on `weights`, so the bound is not about a random ranker."""
    delta: float
    n_positive: int
    n_negative: int
    auc: float
    """Of the ranker on this sample. A tie counts one half."""
    empirical: float
    divergence: float
    """KL(posterior ‖ prior), in nats."""
    risk_bound: float
    auc_lower_bound: float
    weights: tuple[float, ...]
    """The score of a row is the sum of its features times these."""
    warnings: tuple[str, ...]
    """What the bound rests on that there is reason to doubt."""

    @property
    def vacuous(self) -> bool:
        return self.risk_bound >= 1

    @property
    def beats_chance(self) -> bool:
        """Whether the AUC is certified to exceed ½."""
        return self.auc_lower_bound > 0.5

    def as_dict(self) -> dict[str, object]:
        """The keys that `fracbound bound --json` prints."""
        keys = (*(key.name for key in fields(self)), "vacuous", "beats_chance")
        return {key: value for key in keys if (value := getattr(self, key)) != ()}

    def latex(self) -> str:
        """A sentence for a paper."""
        return (
            f"The linear ranker has an AUC of ${self.auc:.4f}$ on its {counted(self.n_positive)} "
            f"positive and {counted(self.n_negative)} negative training examples. "
            f"{with_probability(self.delta)}, its true AUC is at least "
            f"${1 - rounded_up(self.risk_bound):f}$, by the chromatic PAC-Bayes bound for a "
            rf"posterior that is concentrated on it, with $\mathrm{{KL}} = {self.divergence:.1f}$."
        )

    def _repr_latex_(self) -> str:
        return (
            rf"$$\mathrm{{AUC}} \ge {1 - rounded_up(self.risk_bound):f} \quad "
            rf"\text{{with probability at least {level(self.delta)} (PAC-Bayes)}}$$"
        )


def fitted_by_pac_bayes(
    features: Features, is_positive: NDArray[np.bool_], delta: float
) -> PacBayesBound:
    """The theorem holds for all posteriors at once, so the search is free."""
    seen = survey(features, is_positive, features.origin())
    counts = (len(seen.ones), len(seen.others))
    sides = (np.flatnonzero(side) for side in (is_positive, ~is_positive))
    ones, others = (features[sampled(side, _SCOUTED_ROWS)] for side in sides)
    weights, kl = _best_ranker(ones, others, counts, delta)
    scores = np.concatenate([_scores(block, weights) for _, block in features.blocks()])
    if not np.isfinite(scores).all():
        raise InputError("a score is not a finite number: the features are too large")
    on_sample = auc(scores[is_positive], scores[~is_positive])
    bound = float(risk_bound(1 - on_sample, kl, *counts, delta))
    return PacBayesBound(
        delta=delta,
        n_positive=counts[0],
        n_negative=counts[1],
        auc=on_sample,
        empirical=1 - on_sample,
        divergence=kl,
        risk_bound=bound,
        auc_lower_bound=1 - bound,
        weights=tuple(weights.tolist()),
        warnings=doubts(Scorer(features, weights), seen),
    )


def _scores(rows: Floats, weights: Floats) -> Floats:
    """A matrix product may round equal rows differently, and so break their tie."""
    total = np.zeros(len(rows))
    for column in np.flatnonzero(weights):
        total += weights[column] * rows[:, column]
    return total


def _best_ranker(
    ones: Floats, others: Floats, counts: tuple[int, int], delta: float
) -> tuple[Floats, float]:
    """Its weights and its divergence. `counts` are those of the whole sample."""
    width = ones.shape[1]
    best = (math.inf, np.zeros(width), 0.0)
    for columns, exact in _fits(ones, others):
        prices = np.array([divergence(width, len(columns), form) for form in FORMATS])
        if risk_bound(0, prices.min(), *counts, delta) >= best[0]:
            break
        rounded = np.array([form.nearest(exact) for form in FORMATS])
        distinct, places = np.unique(rounded, axis=0, return_inverse=True)
        first, second = (side[:, columns] for side in (ones, others))
        risks = np.array([1 - auc(_scores(first, w), _scores(second, w)) for w in distinct])
        bounds = risk_bound(risks[places.ravel()], prices, *counts, delta)
        if bounds[at := int(bounds.argmin())] < best[0]:
            weights = np.zeros(width)
            weights[columns] = rounded[at]
            best = (bounds[at], weights, float(prices[at]))
    return best[1:]


def _fits(ones: Floats, others: Floats) -> Iterator[tuple[Indices, Floats]]:
    """Ever larger sets of the most useful features, each with weights of which none is 0."""
    alone = np.array([auc(a, b) - 0.5 for a, b in zip(ones.T, others.T, strict=True)])
    single = np.array([abs(alone).argmax()])
    yield single, np.where(alone[single] < 0, -1.0, 1.0)
    rows = np.vstack((ones, others))
    rows -= np.median(rows, axis=0)
    usual = np.quantile(abs(rows), 0.9, axis=0)
    spreads = np.where(usual > 0, usual, abs(rows).max(axis=0))
    rows = np.nan_to_num(rows / spreads).clip(-_CLIPPED_SPREADS, _CLIPPED_SPREADS)

    def fit(columns: Indices) -> Floats:
        first, second = np.split(rows[:, columns], [len(ones)])
        cost = 1 / (_PENALTY * len(ones) * len(others))
        return ranking_svm(first, second, cost, np.zeros(len(columns)))

    importance = abs(fit(np.arange(len(spreads)))) * rows.std(axis=0)
    ranking = np.argsort(-importance, kind="stable")[: np.count_nonzero(importance)]
    count = 1
    while count < len(ranking):
        count = min(max(count + 1, count * 4 // 3), len(ranking))
        weights = fit(ranking[:count]) / spreads[ranking[:count]]
        if (usable := np.isfinite(weights) & (weights != 0)).any():
            yield ranking[:count][usable], weights[usable]
