"""Definitions, premises and the prose around a display."""

import pytest

from tests.support.documents import checked, document, verdicts
from theory.drafts.context.prose import Prose
from theory.drafts.context.walker import paper_of


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"\[ \eta := 1/n \] \[ \eta n = 1 \]", "definition proved"),
        (r"Put $\eta \triangleq 2$. \[ \eta > 1 \]", "proved"),
        (r"Let $p = 2q$. \[ p = 2 q \]", "definition"),
        (r"\[ k := 2 \] \[ \forall k > 0: \quad k^2 < k^3 + 2 k - 7 \]", "definition refuted"),
        (r"Choose $\lambda = 2t$. \[ \lambda - t = t \]", "proved"),
        (r"\[ c := 2 \] Now $c = 3$. \[ c^2 = 4 \]", "definition conditional"),
        (
            r"\begin{proof} \[ c := 2 \] \[ c > 1 \] \end{proof} \[ c > 1 \]",
            "definition proved open",
        ),
        (r"\[ s = a + b \] \[ s = a \] \[ s - a = 0 \]", "definition open conditional"),
        (
            r"\[ \epsilon := L(h) \] \[ \sup_{h \in H} \epsilon \le \inf_{h \in H} \epsilon \]",
            "definition open",
        ),
        (
            "\\[ s := X^2 \\]\n% assume: X random\n\\[ \\operatorname{Var}(s + 0 X) = 0 \\]",
            "definition refuted",
        ),
        (
            "\\[ s = X^2 \\]\n% assume: X random\n\\[ \\operatorname{Var}(s + 0 X) = 0 \\]",
            "definition refuted",
        ),
        (r"\[ 2 =: c \] \[ c > 1 \]", "definition proved"),
        (
            r"\[ f(x) := x^2 \] \[ f(u + 1) \ge 0 \] \[ f(x) := -1 - x^2 \] \[ f(u) \ge 0 \]",
            "definition proved definition open",
        ),
        (r"\[ f(x) := \ln x \] \[ f(u) < u \]", "definition conditional"),
        (
            r"\[ b := 1 \] \[ a := b \] \[ b := 2 \] \[ a > 1 \]",
            "definition definition definition open",
        ),
        (r"\[ y := y + 1 \] \[ y > y \]", "open open"),
        (r"\[ a := b \] \[ b := a + 1 \] \[ a > a + 0 b \]", "definition open open"),
        (r"\[ L(h, S) := h^2 \] \[ L(g, D) \ge 0 \] \[ L(g, S) \ge 0 \]", "definition open proved"),
        (r"\[ Z := t^2 \] \[ \sup_{t \in A} Z \le t^2 \]", "definition open"),
        (r"\[ Y := 2X \] \[ \mathbb{E}[Y^2] \le \mathbb{E}[Y]^2 \]", "definition open"),
        ("\\[ c := 2 \\]\n% assume: nothing\n\\[ c > 1 \\]", "definition refuted"),
        ("\\[ c := 2 \\]\n% assume: c = 0\n\\[ c < 1 \\]", "definition proved"),
    ],
)
def test_definitions(tmp_path, text, expected):
    assert verdicts(tmp_path, text) == expected.split()


def test_a_plain_equation_may_be_a_claim_so_it_is_a_condition(tmp_path):
    text = "\\[ s = a + b \\] \\[ u = 3 \\]\n%s\\[ s^2 + u \\ge 4ab + u \\]"
    *_, step = checked(tmp_path, text % "").steps
    assert (step.verdict, step.conditions) == ("conditional", ["s = a + b"])
    assert verdicts(tmp_path, text % "% given: s = a + b\n")[-1] == "proved"


def citing(own, premise, assumed, step):
    return "\n".join(
        [own, rf"\[ {premise} \label{{p}} \]", assumed, r"% by: \eqref{p}", rf"\[ {step} \]"]
    )


@pytest.mark.parametrize(
    ("parts", "verdict", "conditions"),
    [
        (("", r"A \le B", "", r"2A \le 2B"), "conditional", [r"A \le B"]),
        (
            (r"% assume: w \ge p; p \ge 2", r"w \ge 2", "", r"w \ge 1"),
            "conditional",
            [r"w \ge p", r"p \ge 2"],
        ),
        (
            (r"% assume: A + 1 \le B", r"A \le B", r"% assume: A + 1 \le B", r"A \le B + 1"),
            "proved",
            [],
        ),
        (("% assume: nothing", r"A \le B", "", r"2A \le 2B"), "open", []),
        (("", r"A \le B", "% assume: A > 0", r"2A \le B"), "refuted", []),
        (
            (
                r"% assume: i \ge 2; x_i = 1/i",
                r"x_i \le 1/2",
                r"% assume: i \ge 2; x_i = 1/i",
                r"x_1 + 0 x_2 \le 1/2",
            ),
            "open",
            [],
        ),
    ],
)
def test_another_display_as_a_premise(tmp_path, parts, verdict, conditions):
    *_, step = checked(tmp_path, citing(*parts)).steps
    assert (step.verdict, step.conditions) == (verdict, conditions)


def test_what_was_constant_in_a_premise_is_not_made_random(tmp_path):
    claim = r"\mathbb{E}[XY] = Y \mathbb{E}[X]"
    text = citing(
        r"% assume: X \text{ random}",
        claim,
        r"% assume: X \text{ random}; Y \text{ random}",
        claim + " + 0",
    )
    assert verdicts(tmp_path, text) in (["proved", "conditional"], ["proved", "open"])


@pytest.mark.parametrize(
    ("assumed", "step"),
    [
        (r"% assume: A, B, C \in \mathbb{R}^{n \times n}", "ABC = ACB"),
        ("% assume: nothing", r"\mathrm{tr}(ABC) = \mathrm{tr}(ACB)"),
    ],
)
def test_what_was_proved_of_numbers_is_not_cited_of_matrices(tmp_path, assumed, step):
    premise, cited = verdicts(tmp_path, citing("% assume: nothing", "ABC = ACB", assumed, step))
    assert (premise, cited == "proved") == ("proved", False)


def test_steps_that_cite_each_other_prove_nothing(tmp_path):
    text = "% by: \\eqref{b}\n\\[ x < y \\label{a} \\]\n"
    text += "% by: \\eqref{a}, \\eqref{c}\n\\[ 2x < 2y \\label{b} \\]"
    found = checked(tmp_path, text)
    assert [step.verdict for step in found.steps] == ["conditional", "conditional"]
    assert [notice.message for notice in found.notices] == ["no other display has the label c"]


def test_a_premise_does_not_outlive_its_definitions(tmp_path):
    text = "\\[ u := a \\] \\[ u \\le |a| \\label{p} \\] \\[ u := 2a \\]\n"
    text += "% by: \\eqref{p}\n\\[ u \\le |a| \\]"
    assert verdicts(tmp_path, text) == ["definition", "proved", "definition", "open"]


@pytest.mark.parametrize(
    "remark",
    [
        r"\text{ simultaneously for all } t",
        r", \quad t = 1, \dots, T",
        r"\text{ for } 1 \le t \le T",
        r"\text{ on every round}",
    ],
)
def test_a_bound_for_each_index_is_none_for_all_at_once(tmp_path, remark):
    context = "% with probability: 1 - \\delta\n% given: X_t random; \\Pr(X_t > a) \\le \\delta\n"
    is_understood = "simultaneously" in remark
    expected = "refuted" if is_understood else "open"
    assert verdicts(tmp_path, context + rf"\[ X_t \le a {remark} \]") == [expected]


@pytest.mark.parametrize(
    ("level", "verdict"), [(r"1 - \delta", "proved"), (r"1 - \delta/2", "refuted")]
)
def test_with_probability(tmp_path, level, verdict):
    context = r"% assume: X \text{ random}; \delta > 0; \mathbb{P}(X > t) \le \delta"
    assert verdicts(tmp_path, f"{context}\n% with probability: {level}\n\\[ X \\le t \\]") == [
        verdict
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"For $a, b > 0$ we have \[ (a + b)^2 \le a^2 + b^2. \]", "refuted"),
        (r"Suppose that \[ (a + b)^2 \le a^2 + b^2. \]", "open"),
        (r"As $b = -a$, \[ (a + b)^2 \le a^2 + b^2. \]", "conditional"),
        (r"\[ (a + b)^2 \le a^2 + b^2 \] for $a > 0$ and $b < 0$.", "proved"),
        (r"\[ (a + b)^2 \le a^2 + b^2 \quad \text{(by assumption)} \]", "open"),
        (r"\[ (a + b)^2 \le a^2 + b^2 \iff ab \le 0 \]", "proved proved"),
        (r"\[ x^2 > 1 \iff x > 1 \]", "proved conditional"),
        (r"\[ \frac{1}{n} \le \frac{1}{n^2} \]", "refuted"),
        (r"\[ \mathbb{E}[\max(X, Y)] \le \max(\mathbb{E}[X], \mathbb{E}[Y]) \]", "open"),
        (r"\[ x^2 \le x \quad \text{for } x \in [0, 1] \]", "proved"),
        (r"\[ \mathbb{P}(X > t) \le \delta \]", "open"),
        (r"\[ \mathbb{P}(X > t) \le c \]", "open"),
    ],
)
def test_prose_raises_no_false_alarm(tmp_path, text, expected):
    assert verdicts(tmp_path, text) == expected.split()


@pytest.mark.parametrize(
    ("claim", "conditions"),
    [
        (r"\frac{x}{1 + x} \le \ln(1 + x)", ["1 + x > 0"]),
        (r"\sum_{t=1}^T \frac{1}{\sqrt{t}} \le 2\sqrt{T}", [r"T \in \mathbb{N}"]),
        (r"\mathbb{P}(Y \ge t) \le \mathbb{E}[Y]/t", ["Y > 0", "t > 0", r"t \text{ constant}"]),
        (r"L(\hat h) \le \sup_{h \in \mathcal{H}} L(h)", [r"\hat{h} \in \mathcal{H}"]),
        (
            r"\sum_{h \in \mathcal{H}} \frac{\delta}{|\mathcal{H}|} = \delta",
            [r"\lvert \mathcal{H} \rvert \ge 1"],
        ),
        (r"\|\eta g\| = \eta \|g\|", [r"\eta > 0"]),
    ],
)
def test_suggested_conditions_are_few_and_can_be_pasted(tmp_path, claim, conditions):
    (step,) = checked(tmp_path, rf"\[ {claim} \]").steps
    assert (step.verdict, step.conditions) == ("conditional", conditions)
    assert verdicts(
        tmp_path, "".join(f"% given: {c}\n" for c in conditions) + rf"\[ {claim} \]"
    ) == ["proved"]


@pytest.mark.parametrize("supposed", [r"i, j = 1, \dots, n", r"A = B \cap \{x : x_1 = 0\}"])
def test_an_odd_list_is_no_fault(tmp_path, supposed):
    assert paper_of(document(tmp_path, f"Suppose ${supposed}$. \\[ 1 < 2 \\]")).notices == []


def test_a_fault_in_one_sentence_costs_its_section_its_proofs_and_no_more(tmp_path, monkeypatch):
    follow = Prose.follow
    monkeypatch.setattr(Prose, "follow", lambda p: 1 / ("Odd" not in p.sentence.text) and follow(p))
    text = r"\section{A} Odd words. Then \[ x + x = 2x \] \section{B} Then \[ x + x = 2x \]"
    paper = paper_of(document(tmp_path, text))
    assert [bool(claim.hazard) for claim in paper.claims] == [True, False]
    assert ["ZeroDivisionError" in notice.message for notice in paper.notices] == [True]
