"""`theory.chain`. The manual's worked example, which cites two results, is run with the manual."""

import math

import pytest
import sympy

import numeric
import theory
from theory.logic.terms.core import GE, LT, Var
from theory.logic.terms.language import PROBABILITY

WIDTH = r"\sqrt{\frac{\chi \ln(1/\delta)}{2N}}"
HELD_OUT = (rf"r \le \hat r + {WIDTH}", "holdout-hoeffding")
RATE = r"\le M \sqrt{\chi / N}"


def test_the_links_are_one_theorem_with_the_strictest_sign():
    chain = theory.chain(r"x \le x + y^2 < x + y^2 + 1", r"\le 2 + y^2", assume=r"x \le 1")
    x = Var("x")
    y = Var("y")
    assert (chain.theorem.claim, chain.theorem.hypotheses) == (LT(x, 2 + y**2), {x <= 1})
    assert chain.latex(hypotheses=False).splitlines() == [
        r"\begin{align*}",
        r"  x &\le x + y^2 && \text{algebra} \\",
        r"   &< x + y^2 + 1 && \text{algebra} \\",
        r"   &\le 2 + y^2 && \text{algebra}",
        r"\end{align*}",
    ]
    assert chain._repr_markdown_().startswith("Suppose that $x \\le 1$. Then\n\n$$\\begin{aligned}")


def test_sympy_steps_bring_their_assumptions_and_are_evaluated():
    x = sympy.Symbol("x", positive=True)
    chain = theory.chain(sympy.log(1 + x) <= x, sympy.Le(x, x + x**3, evaluate=False))
    assert (chain.hypotheses, numeric.evaluate(chain, x=2)) == (["x > 0"], 10)
    with pytest.raises(theory.InputError, match="out of range"):
        numeric.evaluate(chain, x=-2)


def test_sequences_and_labelled_constants_are_evaluated():
    chain = theory.chain(r"0 \le c_0^2 + \sum_{i=1}^n y_{i+1}^2", assume=r"n \in \mathbb{N}")
    assert numeric.evaluate(chain, c_0=1, n=2, y=[9, 2, 3]) == 14


def test_a_default_bound_is_among_the_hypotheses():
    steps = [r"\mathbb{E}[X]^2 \le \mathbb{E}[X^2]", r"\le \mathbb{E}[X^2 + 1]"]
    assert theory.chain(*steps, assume="X random").hypotheses == [r"X \text{ is bounded}"]


def test_a_known_theorem_is_a_reason():
    tail = r"\Pr(\frac1n\sum_{i=1}^n X_i - \mu \ge t) \le e^{-2nt^2}"
    assume = [r"X_i independent; X_i \in [0, 1]; \mathbb{E}[X_i] = \mu; n \in \mathbb{N}; t > 0"]
    chain = theory.chain((tail, "hoeffding"), r"\le e^{-nt^2}", assume=assume)
    assert "Hoeffding's inequality" in chain.reasons[0]
    assert any("independent" in hypothesis for hypothesis in chain.hypotheses)


def test_a_confidence_bound_carries_its_probability_and_hypotheses():
    chain = theory.chain(HELD_OUT, f"= {WIDTH}", assume=[r"\hat r = 0", r"\delta = 0.05"])
    claim = chain.theorem.claim
    assert (claim.operator, claim.operands[0].operator) == (GE, PROBABILITY)
    assert r"over $S$, if $\hat{r} = 0$," in chain.latex()
    theirs = set(theory.theorem("holdout-hoeffding").hypotheses)
    assert theirs - set(chain.hypotheses) == {r"0 < \delta < 1"}  # That one was proved.
    assert len(chain.hypotheses) == len(chain.theorem.hypotheses)
    value = numeric.evaluate(chain, chi=2, N=100, delta=0.05)
    assert value == pytest.approx(math.sqrt(math.log(20) / 100))


def test_a_result_is_cited_in_sympy_and_with_new_letters():
    result = theory.theorem("holdout-hoeffding", rename={"N": "m"}, set={"delta": 0.05})
    chain = theory.chain((r"r \le \hat r + \sqrt{2 \chi / m}", result))
    assert r"m \in \mathbb{N}" in chain.hypotheses
    result = theory.theorem("holdout-hoeffding")
    assert theory.chain((result.inequality, result)).symbols.keys() == result.symbols.keys()


def test_a_second_result_is_about_the_class_of_the_first():
    steps = [(r"R(\phi \circ F) \le L R(F)", "thm6.1"), (r"\le L M \sqrt{\chi / N}", "thm6.2")]
    chain = theory.chain(*steps, assume=r"L \ge 0")
    assert chain.definitions[1] == r"R(F) = \hat{R}^*(\mathcal{Q}, z)"
    assert r"u \text{ is } L\text{-Lipschitz}" in chain.hypotheses
    assert "fractional_rademacher" in repr(chain.theorem.claim)


@pytest.mark.parametrize(
    ("steps", "assume", "message"),
    [
        ([], (), "at least one step"),
        ([r"\le x"], (), "step 1 needs a left side"),
        (["x + 1"], (), "step 1 cannot be read"),
        (["x = x", r"\le \unheard{x}"], (), "step 2 cannot be read"),
        (["x = x"], ["x > 0", r"x \unheard 1"], "assumption 2 cannot be read"),
        ([r"x \ne x + 1"], (), "must compare two numbers"),
        ([r"x < x + 1, \quad y < y + 1"], (), "relations in a row"),
        (["x < x + 1", "> x"], (), "step 2, .* points the other way"),
        (["x < x + 1", "x < x + 2"], (), "step 2, .* does not start with x \\+ 1"),
        ([r"x/x \le 1"], (), r"needs more in `assume`: x \\ne 0"),
        (["x < 0"], ["x > 1", "x < 1"], "contradict"),
        ([("x = x", "__import__('os')")], (), "the reason for step 1"),
        ([("x = x", "Theorem 6")], (), "must cite one result"),
        ([3], (), "must be LaTeX or a SymPy relation"),
        ([(rf"r \le \hat r + \frac12 {WIDTH}", HELD_OUT[1])], (), "fails at .* The result gives"),
        ([(f"r \\le {WIDTH}", HELD_OUT[1])], (), "must have one symbol for the result's r̂"),
        ([HELD_OUT], [r"\delta = 2"], "contradict"),
        ([HELD_OUT, (rf"\le \hat r + 2{WIDTH}", HELD_OUT[1])], (), "second confidence bound"),
        ([HELD_OUT, rf"\le \hat r + {WIDTH} + w^2"], (), "w is one thing in the chain"),
        ([(rf"A {RATE}", "thm6.2"), (r"\le M \sqrt{\chi / N} + B^2", "thm6.2")], (), "rename"),
    ],
)
def test_a_bad_chain_is_refused_with_its_place(steps, assume, message):
    with pytest.raises(theory.InputError, match=message):
        theory.chain(*steps, assume=assume)
