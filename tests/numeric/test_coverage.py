"""No certificate fails more often than δ, and the i.i.d. formula on dependent examples does."""

import math
from itertools import combinations, product

import numpy as np
import pytest
from scipy import stats

import numeric
import theory
from numeric.holdout.evidence import Design
from numeric.holdout.methods import THEOREMS
from theory import InputError

RISKS = np.linspace(0.02, 0.98, 49)


def worst_failure(bounds, laws):
    """Each law is a true risk and the chance of every outcome."""
    return max(chances[bounds < risk].sum() for risk, chances in laws)


@pytest.mark.parametrize("delta", [0.05, 0.3])
@pytest.mark.parametrize(
    ("name", "loss"),
    [
        ("iid:12", all),
        ("bipartite:5,7", all),
        ("pairs:10", any),
        ("windows:14,3", all),
        ("cyclic-windows:11,2", any),
        ("clusters:4,4,4,4,4,4,4,4", all),
        ("clusters:9,9,8,7,5,5,1,1", all),
    ],
)
def test_every_sample_of_biased_bits(name, loss, delta):
    structure = theory.structure(name)
    supports = structure.supports()
    bits = np.array(list(product([0, 1], repeat=1 + max(map(max, supports)))))
    losses = np.array(
        [getattr(bits[:, list(support)], loss.__name__)(axis=1) for support in supports]
    ).T
    means, ones = losses.mean(axis=1), bits.sum(axis=1)
    laws = [
        (law @ means, law) for law in (p**ones * (1 - p) ** (bits.shape[1] - ones) for p in RISKS)
    ]
    _, examples, outcome = np.unique(means, return_index=True, return_inverse=True)

    def failure(method, structure):
        bounds = [
            numeric.loss_bound(losses[at], structure=structure, method=method, delta=delta)
            for at in examples
        ]
        return worst_failure(np.array([bound.risk_bound for bound in bounds])[outcome], laws)

    uneven = name in ("cyclic-windows:11,2", "clusters:9,9,8,7,5,5,1,1")
    for method in list(THEOREMS)[uneven:]:
        assert 0 < failure(method, structure) <= delta
    if structure.chi > 2.5:
        assert failure("kl", None) > delta


@pytest.mark.parametrize("delta", [0.05, 0.3])
def test_every_ranking_of_a_small_sample(delta):
    """A positive is the largest of θ uniform scores, and a negative is one, so 1 − AUC is
    1/(1 + θ).
    """
    ones, others = 5, 7
    orders = np.array([np.isin(range(12), places) for places in combinations(range(12), ones)])

    def law(theta):
        weights = np.where(orders, theta, 1)
        return (
            math.factorial(ones)
            * math.factorial(others)
            * (weights / weights.cumsum(axis=1)).prod(axis=1)
        )

    laws = [(risk, law(1 / risk - 1)) for risk in RISKS]
    assert [chances.sum() for _, chances in laws] == pytest.approx([1] * len(laws))
    _, examples, outcome = np.unique(orders @ range(12), return_index=True, return_inverse=True)
    for method in THEOREMS:
        results = [
            numeric.auc_bound(orders[at], range(12), method=method, delta=delta) for at in examples
        ]
        assert (
            0
            < worst_failure(np.array([result.risk_bound for result in results])[outcome], laws)
            <= delta
        )
    empirical = np.array([result.empirical for result in results])[outcome]
    assert worst_failure(Design(ones * others, 1).limit("kl", empirical, delta), laws) > delta


@pytest.mark.parametrize("method", ["tail-mean", "kl"])
def test_the_bounds_are_sharp_where_one_class_decides(method):
    """If each positive beats all negatives or none, the count of errors is binomial, and δ is
    reached.
    """
    counts = np.arange(31)
    bounds = Design(30 * 50, 50).limit(method, counts / 30, 0.05)
    laws = [(risk, stats.binom.pmf(counts, 30, risk)) for risk in bounds[:-1] + 1e-9]
    assert 0.0499 < worst_failure(bounds, laws) <= 0.05


def test_tail_mean_would_fail_on_unequal_clusters():
    """Clusters of sizes 2 and 1, with losses of 1 by chances p and q, taken for two examples."""
    bounds = Design(2, 1).limit("tail-mean", np.array([0, 1, 2, 3]) / 3, 0.05)
    laws = [
        ((2 * p + q) / 3, np.outer([1 - p, p], [1 - q, q]).ravel())
        for p in RISKS
        for q in (0, *RISKS, 1)
    ]
    assert worst_failure(bounds, laws) > 0.05
    assert worst_failure(Design(3, 2).limit("kl", np.array([0, 1, 2, 3]) / 3, 0.05), laws) <= 0.05


@pytest.mark.parametrize(
    "name", ["bipartite:60,200", "pairs:40", "windows:509,10", "multiclass:100,11"]
)
def test_simulated_samples(name):
    result = numeric.simulate(name, risk=0.3, trials=1000, seed=1)
    for method in THEOREMS:
        assert result[method].guaranteed
        assert result[method].failure_interval[1] <= 0.05
        assert 0.3 < result[method].mean_bound < 0.65
    assert not result["iid-kl"].guaranteed
    assert min(result[method].failure_interval[0] for method in ("iid-kl", "iid-hoeffding")) > 0.05


def test_delongs_limit_fails_too_often_at_a_high_auc():
    result = numeric.simulate("bipartite:100,100", risk=0.02, trials=1000)
    assert 0.1 < result["delong"].failure_rate < 0.17
    assert result["tail-mean"].failure_rate < 0.01


def test_a_simulation_agrees_with_the_binomial_law():
    result, counts = numeric.simulate("iid:40", risk=0.3, delta=0.3, trials=20_000), np.arange(41)
    for method in THEOREMS:
        bounds, chances = (
            Design(40, 1).limit(method, counts / 40, 0.3),
            stats.binom.pmf(counts, 40, 0.3),
        )
        assert result[method].failure_rate == pytest.approx(chances[bounds < 0.3].sum(), abs=0.007)
        assert result[method].mean_slack == pytest.approx(chances @ bounds - 0.3, abs=0.002)


def test_a_trained_ranker_stays_below_its_bound():
    outcome = numeric.simulate("bipartite:600,600", risk=0.05, fit=True, trials=6)["thm7b-uniform"]
    assert (outcome.failures, outcome.guaranteed, outcome.mean_bound < 0.8) == (0, True, True)
    assert outcome.mean_bound - outcome.mean_slack == pytest.approx(0.05, abs=0.01)


def test_the_seed_alone_decides_a_simulation():
    seen = []
    one = numeric.simulate("pairs:6", trials=1200, jobs=1, progress=seen.append)
    assert one == numeric.simulate("pairs:6", trials=1200, jobs=3)
    assert one.methods != numeric.simulate("pairs:6", trials=1200, seed=1).methods
    assert seen == [500 / 1200, 1000 / 1200, 1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (dict(structure="pairs"), "needs numbers"),
        (dict(structure="pairs:100000"), "too large"),
        (dict(structure="bipartite:1000000,1000000"), "at most 1,000"),
        (dict(risk=1), "risk must"),
        (dict(trials=0), "trials must"),
        (dict(seed=-1), "seed must"),
        (dict(jobs=0), "jobs must"),
        (dict(fit=True), "bipartite"),
    ],
)
def test_bad_simulations(arguments, message):
    with pytest.raises(InputError, match=message):
        numeric.simulate(**dict(structure="iid:5") | arguments)
