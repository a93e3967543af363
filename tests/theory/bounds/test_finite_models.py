"""Each statement, as the kernel proves it, evaluated on small spaces with drawn maps and covers."""

from fractions import Fraction
from itertools import combinations, product
from math import comb, log
from random import Random

import pytest
from hypothesis import Phase, find, given, settings
from hypothesis import strategies as st

from tests.support.models import Model, Table, random_law, sequence
from tests.support.variants import swapped, with_bound
from theory.bounds.extensions import holdout
from theory.bounds.paper import complexity, setting, thm4
from theory.bounds.paper.setting import S, chi, classes, delta, j, law, mapped, w
from theory.bounds.paper.symmetrization import largest_shortfall
from theory.bounds.results.catalogue import STATEMENTS
from theory.logic.lemmas.binomial import TailMean, m, p
from theory.logic.lemmas.divergence import kl
from theory.logic.terms.core import Number
from theory.logic.terms.language import E, P, Sum
from theory.logic.terms.sorts import BETA, GAMMA, REAL, VECTOR, function

seeds = st.integers(0, 2**32)
FEATURES = {0: (1, 0), 1: (-1, 1)}


def draw_cover(random, supports):
    """A mixture of two random partitions into independent sets, so that weights are fractions."""
    share, cover = Fraction(random.randint(1, 3), 4), []
    for weight in (share, 1 - share):
        parts = []
        for i in random.sample(sorted(supports), len(supports)):
            fitting = [
                part for part in parts if all(supports[i].isdisjoint(supports[k]) for k in part)
            ]
            if fitting:
                random.choice(fitting).add(i)
            else:
                parts.append({i})
        cover += [(part, weight) for part in parts]
    return cover + [(set(), 1)] * (random.random() < 0.1)


def random_function(random, values, key=lambda x: x):
    table = {}
    return lambda x: table.setdefault(key(x), random.choice(values))


def draw_model(id, seed):
    """Values that meet the result's hypotheses. Inputs and examples are bits, perhaps labelled."""
    random = Random(seed)
    if id == "tail-mean":
        return draw_balanced_model(random)
    is_uniform, id = id.endswith("-uniform"), id.removesuffix("-uniform")
    n = N = 2 if is_uniform else random.randint(2, 3)
    is_labelled = id in ("eq8", "thm7a", "thm7b")
    examples = list(product((0, 1), (False, True))) if is_labelled else [0, 1]
    supports = {
        i: set(random.sample(range(1, n + 1), random.choice([1, 1, 2]))) for i in range(1, N + 1)
    }
    if random.random() < 0.3:
        supports = {i: {1} for i in supports}
    cover = draw_cover(random, supports)
    maps = {
        i: random_function(random, examples, lambda S, i=i: tuple(map(S, supports[i])))
        for i in supports
    }
    if random.random() < 0.5 and not is_labelled:
        maps = {i: lambda S, i=i: S(min(supports[i])) for i in supports}
    beta = sequence([1] + [random.randint(0, 1) for _ in range(N - 1)], 0)
    parts = [
        (lambda z, members=members: sum(beta(i) * z(i) for i in members))
        if random.random() < 0.7
        else random_function(
            random, [0, 1], lambda z, members=members: tuple(beta(i) * z(i) for i in members)
        )
        for members, _ in cover
    ]
    weights = random.sample([(1, 0), (-1, 0), (0, 1), (0, -1), (0, 0)], 2)
    scorers = [
        Table({x: sum(a * b for a, b in zip(v, FEATURES[x], strict=True)) for x in FEATURES})
        for v in weights
    ]
    losses = [
        Table({0: a, 1: b})
        for a, b in random.sample(list(product((0, Fraction(1, 2), 1), repeat=2)), 2)
    ]
    source = random_law(random, examples)
    values = {
        "n": n,
        "N": N,
        "kappa": len(cover),
        "chi": sum(weight for _, weight in cover),
        "C": sequence([members.__contains__ for members, _ in cover]),
        "w": sequence([x for _, x in cover]),
        "I": lambda i: supports[i].__contains__,
        "varphi": Table(maps, lambda _: examples[0]),
        "D": source
        if id in ("eq4", "thm7a", "thm7b")
        else sequence([random_law(random, [0, 1]) for _ in range(n)]),
        "delta": Fraction(random.choice([3, 7, 9]), 10),
        "epsilon": Fraction(random.randint(1, 12), 8),
        "beta": beta,
        "a": lambda i: 0,
        "q": lambda i: lambda z: beta(i) * z,
        "t": sequence([random.randint(-3, 3) for _ in range(N)]),
        "z": sequence([random.randint(0, 1) for _ in range(N)]),
        "Q_cal": lambda q: True,
        "H_cal": lambda h: True,
        "B": 1,
        "L": 2,
        "u": lambda t: 2 * abs(t - Fraction(1, 4)),
        "K": lambda x: lambda y: sum(a * b for a, b in zip(FEATURES[x], FEATURES[y], strict=True)),
        "n_plus": random.randint(1, 4),
        "n_minus": random.randint(1, 4),
        "f": lambda z: sum(
            weight * part(z) for part, (_, weight) in zip(parts, cover, strict=True)
        ),
        thm4.thm2.part: sequence(parts),
    }
    if id == "thm2-mcdiarmid":
        values["f"] = lambda z: sum(beta(i) * z(i) for i in supports)
    if is_uniform:
        values |= {"B_0": 1, "a": 2, "H_cal": lambda k: lambda h: True}
    carriers = {
        REAL: [*range(-1, 3 if is_uniform else 9), Fraction(1, 2)],
        function(BETA, REAL): scorers if id == "thm6.3" else losses,
        function(GAMMA, REAL): scorers,
        function(BETA, VECTOR): [FEATURES.get],
        function(GAMMA, VECTOR): [FEATURES.get],
        VECTOR: weights,
    }
    model = Model(values, carriers, window=N)
    if id == "thm6.2":
        # The least M that the hypothesis allows, so that the bound is as tight as it gets.
        subsets = [
            set(members)
            for size in range(1, N + 1)
            for members in combinations(range(1, N + 1), size)
        ]
        rate = model(complexity.Rademacher(complexity.Q, setting.Z))
        model.values["M"] = max(
            0.01, *(rate(members.__contains__)(N) * len(members) ** 0.5 for members in subsets)
        )
    if id.startswith("read-k"):
        model.values["chi"] = values["chi"] = max(
            sum(at in support for support in supports.values()) for at in range(1, n + 1)
        )
    if id == "holdout-clusters":
        sizes = [random.randint(1, 3) for _ in range(n)]
        model.values |= {"m": sequence(sizes), "N": sum(sizes)}
        model.values["L"] = lambda i: lambda x: sizes[i - 1] * x
    elif id.startswith(("holdout", "read-k")):
        # No finite set of points below 1 has the supremum 1, so the loss is not always 1.
        is_constant = Model(values | {"ell": lambda z: z}, carriers, window=N)(holdout.risk) == 1
        model.values["ell"] = lambda z: Fraction(z, 2) if is_constant else z
        model.between = [
            model(holdout.risk),
            *(Fraction(k, 12) for k in range(1, 12)),
            1 - Fraction(1, 10**4),
        ]
    return model


# Supports, and the classes of a cover of weights 1 whose classes have one size.
BALANCED = [
    ([{1}, {2}, {3}], [{1, 2, 3}]),
    ([{1}, {1}, {1}], [{1}, {2}, {3}]),
    ([{1}, {1}, {2}, {2}], [{1, 3}, {2, 4}]),
    ([{1, 3}, {1, 4}, {2, 3}, {2, 4}], [{1, 4}, {2, 3}]),
]


def draw_balanced_model(random):
    """Every example is the same function of i.i.d. bits, so the losses have one mean."""
    supports, cover = random.choice(BALANCED)
    example, source = random.choice([min, max]), random_law(random, [0, 1])
    low, high = random.choice([(0, 1), (1, 0), (Fraction(1, 4), 1)])
    values = {
        "n": max(map(max, supports)),
        "N": len(supports),
        "kappa": len(cover),
        "chi": len(cover),
        "m": len(cover[0]),
        "C": sequence([members.__contains__ for members in cover]),
        "w": lambda j: 1,
        "D": lambda p: source,
        "I": sequence([support.__contains__ for support in supports]),
        "ell": lambda z: high if z else low,
        "varphi": sequence([lambda S, at=at: example(map(S, at)) for at in supports], lambda S: 0),
        "delta": Fraction(random.randint(1, 9), 10),
    }
    model = Model(values, window=len(supports))
    model.values["r"] = model(holdout.risk)
    model.between = [model.values["r"]]
    return model


@pytest.mark.parametrize("id", STATEMENTS)
@settings(max_examples=15)
@given(seed=seeds)
def test_the_hypotheses_can_be_met_and_the_claim_then_holds(id, seed):
    model, statement = draw_model(id, seed), STATEMENTS[id]
    assert [h for h in statement.hypotheses if not model(h)] == []
    assert model(statement.claim)


def first_summand(side):
    return side.operands[0].operands[0]


def fourth_power(side):
    return side**4


FALSIFIED = {
    "eq2": lambda side: swapped(side, w(j), 1),
    "thm2": lambda side: swapped(side, chi, 1),
    "thm2-mcdiarmid": fourth_power,
    "thm2-janson": lambda side: swapped(side, chi, 1),
    "eq4": first_summand,
    "thm4a": lambda side: Number(0),
    "thm4b": lambda side: Number(0),
    "thm6.1": lambda side: side / 2,
    "thm6.2": lambda side: swapped(side, chi, 1),
    "thm6.3": lambda side: side / 3,
    "eq8": first_summand,
    "thm7a": first_summand,
    "thm7b": first_summand,
    "rate-remark": lambda side: side / 2,
    "thm2-sharp": lambda side: swapped(side, w(j), w(j) / 2),
    "thm4c": lambda side: Number(0),
    "thm7a-uniform": first_summand,
    "thm7b-uniform": first_summand,
    "holdout-hoeffding": lambda side: swapped(side, chi, Fraction(1, 4)),
    "holdout-kl": lambda side: swapped(side, chi, Fraction(1, 4)),
    "tail-mean": lambda side: swapped(side, TailMean(m, p, delta), p),
    "holdout-clusters": lambda side: swapped(side, 2 * setting.N**2, 8 * setting.N**2),
    "read-k-hoeffding": lambda side: swapped(side, chi, Fraction(1, 4)),
    "read-k-kl": lambda side: swapped(side, chi, Fraction(1, 4)),
}


def some_model(id, is_wanted):
    return find(
        seeds,
        lambda seed: is_wanted(draw_model(id, seed)),
        settings=settings(max_examples=600, phases=[Phase.generate]),
    )


@pytest.mark.parametrize("id", STATEMENTS)
def test_enumeration_notices_a_false_statement(id):
    false = with_bound(STATEMENTS[id], FALSIFIED[id])
    assert not draw_model(id, some_model(id, lambda model: not model(false.claim)))(false.claim)


# At these sizes Theorem 4's bounds mostly exceed 1, so its parts are tested too, in its own terms.
G = Sum(j, classes, w(j) * (1 / setting.N * largest_shortfall(mapped(S))))
mean_complexity, radius = STATEMENTS["thm4a"].inequality.operands[1].operands
sample_complexity, _ = STATEMENTS["thm4b"].inequality.operands[1].operands
PARTS = {
    "symmetrization": (E(S, law, G) <= mean_complexity, (mean_complexity, mean_complexity / 4)),
    "the tail of G": (P(S, law, G - E(S, law, G) > radius) <= delta, (radius, -radius)),
    "the tail of the complexity": (
        P(S, law, mean_complexity - sample_complexity > 2 * radius) <= delta,
        (radius, -radius),
    ),
    "the tail of their difference": (
        P(S, law, G - sample_complexity > 2 * radius) <= delta,
        (radius, -radius),
    ),
}


@pytest.mark.parametrize("part", PARTS)
@given(seed=seeds)
def test_the_parts_of_theorem_4_hold(part, seed):
    assert draw_model("thm4a", seed)(PARTS[part][0])


@pytest.mark.parametrize("part", PARTS)
def test_enumeration_notices_a_false_part(part):
    claim, change = PARTS[part]
    false = swapped(claim, *change)
    assert not draw_model("thm4a", some_model("thm4a", lambda model: not model(false)))(false)


@pytest.mark.parametrize(
    ("trials", "chance", "risk"), [(1, "1/2", "3/4"), (4, "2/3", "1/20"), (6, "9/10", "3/10")]
)
def test_the_tail_mean_is_the_mean_of_the_lowest_fraction(trials, chance, risk):
    chance, risk = Fraction(chance), Fraction(risk)
    left, total = risk, 0
    for successes in range(trials + 1):
        taken = min(
            left, comb(trials, successes) * chance**successes * (1 - chance) ** (trials - successes)
        )
        left, total = left - taken, total + taken * Fraction(successes, trials)
    assert Model()(TailMean(trials, chance, risk)) == total / risk


@pytest.mark.parametrize(("empirical", "limit"), [("0", "0.029513050"), ("0.1", "0.188829338")])
def test_the_divergence_meets_its_budget_at_the_known_limits(empirical, limit):
    assert Model()(kl(Fraction(empirical), Fraction(limit))) == pytest.approx(
        log(20) / 100, abs=1e-9
    )
