"""`% by:` a known theorem, and the assumptions that state its hypotheses."""

import re
from pathlib import Path

import pytest

from tests.support.documents import checked, closed, step_of, word
from theory.drafts.formulas.unread import Unread
from theory.drafts.theorems import applied
from theory.drafts.theorems.apply_theorem import theorems_named
from theory.drafts.theorems.deriving import derive

MEAN = r"\frac1n\sum_{i=1}^n X_i"
UPPER = rf"\Pr({MEAN} - \mu \ge t) \le e^{{-2nt^2}}"
HOEFFDING = [
    r"X_i \text{ independent}",
    r"X_i \in [0, 1]",
    r"\mathbb{E}[X_i] = \mu",
    r"n \in \mathbb{N}",
    "t > 0",
]


@pytest.fixture
def check(tmp_path):
    def last_verdict(display, by, lines=(), kind="given", before=""):
        comments = [f"% by: {by}"] * bool(by) + [
            line if line[0] == "%" else f"% {kind}: {line}" for line in lines
        ]
        return checked(tmp_path, "\n".join([before, *comments, rf"\[ {display} \]", ""])).steps[-1]

    return last_verdict


# In each display, @ stands for the constant that is right, and then for one that is too small.
@pytest.mark.parametrize(
    ("by", "display", "constants", "expected"),
    [
        (
            "Hoeffding's inequality",
            r"\Pr(|\sum_{k=1}^m (Y_k - \mathbb{E} Y_k)| > s)"
            r" \le @\exp(-\frac{2s^2}{\sum_{k=1}^m (b_k - a_k)^2})",
            ("2", ""),
            r"a_k \le Y_k \le b_k",
        ),
        (
            "hoeffding",
            r"\Pr(|\bar X_n - \mu| \le t) \ge 1 - 2\exp(-\frac{nt^2}{@B^2})",
            ("2", "1.9"),
            r"\lvert X_i\rvert \le B",
        ),
        (
            "hoeffding",
            r"\Pr(R(h) - \frac1m\sum_{i=1}^m \mathbf{1}\{h(x_i) \ne y_i\} \ge \epsilon)"
            r" \le e^{-@m\epsilon^2}",
            ("2", "3"),
            r"(x_1, y_1), \dots, (x_m, y_m) \text{ independent}",
        ),
        (
            "hoeffding",
            r"\Pr(\sum_i X_i \ge nt) \le e^{-@nt^2}",
            ("2", "3"),
            r"\lvert X_i\rvert \le 0.5",
        ),
        (
            "hoeffding and union bound",
            r"\Pr(\sup_{h \in \mathcal{H}} |\hat L(h) - L(h)| \ge t) \le @|\mathcal{H}| e^{-2nt^2}",
            ("2", ""),
            r"\mathbb{E}[\ell(h, Z_i)] = L(h) \text{ for all } h \in \mathcal{H}",
        ),
        (
            "thm2",
            r"\Pr(\frac{1}{nm}\sum_{i=1}^n \sum_{j=1}^m Y_{ij} - A \ge t)"
            r" \le \exp(-@\min(n, m) t^2)",
            ("2", "3"),
            "t > 0",
        ),
        (
            "mcdiarmid",
            r"\Pr(g(Y_1, \dots, Y_m) - \mathbb{E} g(Y_1, \dots, Y_m) \ge t)"
            r" \le \exp(-@t^2 / \sum_{j=1}^m d_j^2)",
            ("2", "4"),
            r"g(Y_1, \dots, Y_m) \text{ has bounded differences } d_j",
        ),
        (
            "bounded differences",
            r"\Pr_{S \sim D^m}(\Phi(S)"
            r" \le \mathbb{E}_S[\Phi(S)] + \sqrt{\frac{\ln(1/\delta)}{@m}}) \ge 1 - \delta",
            ("2", "3"),
            r"\Phi(S) \text{ has bounded differences } \frac{1}{m}"
            r" \text{ with respect to } X_1, \dots, X_m",
        ),
        (
            "union",
            r"\Pr(\bigcup_{k=1}^K A_k) \le @K\delta",
            ("", "0.9"),
            r"\mathbb{P}(A_k) \le \delta \text{ for all } k \in [K]",
        ),
        (
            "union bound",
            r"\Pr(\forall h \in H: L(h) \le \hat L(h) + \epsilon) \ge 1 - @\delta",
            ("", "0.9"),
            r"\lvert H \rvert > 0",
        ),
        (
            "Theorem 2",
            r"\Pr(F(U_1, \dots, U_M) - \mathbb{E} F(U_1, \dots, U_M) > t)"
            r" \le \exp(-\frac{@t^2}{k\sum_{i=1}^M c_i^2})",
            ("2", "3"),
            r"F(U_1, \dots, U_M) \text{ splits along a fractional cover of weight } k"
            r" \text{ with bounded differences } c_i",
        ),
        (
            "janson",
            r"\Pr(\frac1N\sum_{i=1}^N Y_i \le p - t) \le \exp(-@Nt^2 / \chi^*(G))",
            ("2", "3"),
            r"Y_1, \dots, Y_N \text{ have a fractional cover of weight } \chi^*(G)",
        ),
    ],
)
def test_a_theorem_is_conditional_then_proved_and_its_constant_is_sharp(
    check, by, display, constants, expected
):
    right, wrong = (display.replace("@", constant) for constant in constants)
    verdict = check(right, by)
    assert (verdict.verdict, expected in verdict.conditions) == ("conditional", True), verdict
    assert check(right, by, verdict.conditions, kind="assume").verdict == "proved"
    too_small = applied(step_of(wrong, verdict.conditions), [by]).outcome
    assert (word(too_small), "gives only the bound" in too_small.reason) == ("open", True)


@pytest.mark.parametrize("missing", range(len(HOEFFDING)))
def test_just_the_missing_hypothesis_remains(check, missing):
    verdict = check(UPPER, "hoeffding", HOEFFDING[:missing] + HOEFFDING[missing + 1 :])
    assert (verdict.verdict, len(verdict.conditions)) == ("conditional", 1)


def test_the_hypotheses_are_enough_without_a_name(check):
    verdict = check(UPPER, "", HOEFFDING)
    assert (verdict.verdict, "Hoeffding's inequality" in verdict.uses) == ("proved", True)


def test_a_closed_display_that_lacks_a_hypothesis_is_refuted_and_told_which(check):
    verdict = check(UPPER, "hoeffding", HOEFFDING[3:], kind="assume")
    assert (verdict.verdict, "independent" in verdict.reason) == ("refuted", True)


def test_a_confidence_bound_uses_an_earlier_definition(check):
    display = r"\mu \le \bar X + \sqrt{\frac{\ln(1/\delta)}{2n}}"
    lines = [
        r"% with probability: 1 - \delta",
        r"X_i \text{ i.i.d.}; 0 \le X_i \le 1; \mu = \mathbb{E}[X_1]",
    ]
    verdict = check(display, "hoeffding", lines, before=rf"\[ \bar X := {MEAN} \]")
    assert sorted(verdict.conditions) == [r"0 < \delta < 1", r"n \in \mathbb{N}"]


def test_an_estimate_is_not_silently_taken_to_be_fixed(check):
    verdict = check(
        r"\Pr(L(\hat h) - \frac1n\sum_{i=1}^n \ell(\hat h, Z_i) \ge t) \le e^{-2nt^2}", "hoeffding"
    )
    assert r"\hat{h} \text{ constant}" in verdict.conditions


@pytest.mark.parametrize(
    ("display", "by", "assume"),
    [
        (UPPER.replace(r"\ge t", r"\le t"), "hoeffding", []),
        (UPPER, "hoeffding", [r"X_i \ge 2"]),
        (UPPER, "hoeffding", [*HOEFFDING, "t < 0"]),
        (r"\Pr(\sum_{i=1}^n X_i \ge t) \le e^{-2t^2/n}", "hoeffding", [r"X_i \in \{0, 1\}"]),
        (r"2\Pr(X > t) \le \delta", "union bound", []),
    ],
)
def test_no_conditions_clash_or_restate_the_step(display, by, assume):
    assert applied(step_of(display, assume), [by]).result == "unknown"


def test_theorem_2_is_the_kernels_own_and_needs_its_cover():
    from theory.bounds.paper.thm2_instances import janson

    covered = [r"X_1, \dots, X_n \text{ have a fractional cover of weight } 3", *HOEFFDING[1:]]
    reading = step_of(UPPER.replace("t^2", "t^2/3"), covered).readings[0][0]
    case, theorem = derive(reading, {"janson"})
    assert (theorem.claim, case.supposed) == (reading.claim, {})
    assert set(reading.assumed.structural) <= theorem.hypotheses <= set(case.given)
    assert janson.theorem.axioms <= theorem.axioms
    assert applied(step_of(UPPER, covered), ["thm2"]).result == "unknown"


def test_names_of_theorems():
    assert theorems_named(["McDiarmid's inequality", "thm2", "the union bound"]) == {
        "mcdiarmid",
        "thm2",
        "union",
    }
    assert not theorems_named(
        ["jensen", "Hoeffding's lemma", "Azuma-Hoeffding", "Theorem 2.1", "Theorem 21"]
    )


def test_a_lipschitz_function_proves_and_refutes():
    assume = [r"f \text{ is } L\text{-Lipschitz}"]
    assert word(closed(r"f(x) - f(z) \le L|x - y| + L|y - z|", assume)) == "proved"
    assert word(closed(r"f(x) \le f(y)", assume)) == "refuted"


@pytest.mark.parametrize(
    "assumption",
    [
        r"f \text{ has bounded differences }",
        r"Z \text{ has bounded differences } c",
        r"Z \text{ has bounded differences } X_1 \text{ with respect to } X_1, \dots, X_n",
        r"X, Y \text{ have a fractional cover of weight } 2",
        r"X_0, \dots, X_n \text{ have a fractional cover of weight } 2",
        r"f + g \text{ is } L\text{-Lipschitz}",
    ],
)
def test_a_malformed_phrase_is_unread(assumption):
    with pytest.raises(Unread):
        step_of(UPPER, [assumption])


def test_the_manuals_examples_have_the_verdicts_that_it_shows(tmp_path):
    page = (Path(__file__).parents[3] / "docs" / "theorems.md").read_text("utf-8")
    steps = checked(tmp_path, "\n".join(re.findall(r"```latex\n(.*?)```", page, re.S))).steps
    assert [step.verdict for step in steps] == ["conditional", *["proved"] * 6]
