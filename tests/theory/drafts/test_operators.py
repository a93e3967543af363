"""One step for each method on norms, means and suprema. `tests.benchmarks.steps` runs them all."""

import json
from pathlib import Path

import pytest

from tests.support.documents import closed, word
from theory.logic.kernel import rules
from theory.logic.lemmas.quotients import EVERYTHING
from theory.logic.proof.context import Context
from theory.logic.search import prover
from theory.logic.search.scope import Budget, Scope
from theory.logic.terms.core import Var
from theory.logic.terms.language import Abs, Bounded, ForAll, exp, lambdas

LINES = (Path(__file__).parents[2] / "cases" / "operators.jsonl").read_text().splitlines()
CASES = {case["id"]: case for case in map(json.loads, LINES)}
KEYS = {
    "norms-02": "Cauchy-Schwarz",
    "norms-05": "the triangle inequality",
    "norms-06": "the triangle inequality",
    "norms-09": "the triangle inequality",
    "norms-11": "homogeneity of norms",
    "norms-15": "comparing norms",
    "norms-21": "linearity of sums",
    "norms-24": "Cauchy-Schwarz",
    "norms-28": "the triangle inequality",
    "norms-29": "Cauchy-Schwarz",
    "norms-30": "exchanging sums",
    "norms-33": "Hölder's inequality",
    "norms-36": "Jensen's inequality",
    "norms-39": "linearity of expectation",
    "vectors-01": "Cauchy-Schwarz",
    "vectors-17": "the triangle inequality",
    "conditional-07": "the tower rule",
    "conditional-09": "the tower rule",
    "moments-01": "independence",
    "moments-04": "identical distributions",
    "moments-07": "the Chernoff bound",
    "moments-08": "Jensen's inequality",
    "moments-10": "a finite maximum is attained",
    "extrema-03": "a supremum passes through increasing functions",
    "tails-01": "the union bound",
    "tails-05": "a supremum is attained",
    "tails-10": "monotonicity of expectation",
    "regret-01": "telescoping",
    "confidence-01": "Markov's inequality",
    "confidence-05": "the union bound",
    "confidence-10": "splitting a sum",
}


def verdict(name):
    return closed(CASES[name]["claim"], CASES[name]["assume"])


@pytest.mark.parametrize("name", KEYS)
def test_a_step_is_proved_by_its_key_fact_and_its_false_twin_is_not(name):
    true = verdict(f"{name}-t")
    assert word(true) == "proved"
    assert KEYS[name] in true.lemmas
    assert word(verdict(f"{name}-f")) in ("refuted", "open")


def test_side_conditions_count_against_the_budget():
    x, f = Var("x"), Var("f", exp.sort)
    goal = Bounded(lambdas([x], exp(f(x)) * f(x)))

    def attempt(work):
        context = Context(EVERYTHING)
        context.learn(rules.assume(ForAll(x, Abs(f(x)) <= 1)))
        return prover.deepening(Scope(context, [], Budget(work), prover.search), goal)

    assert attempt(100).claim == goal
    assert attempt(0.15) is None
