"""Short passages whose prose matters: what must not be said of them, and the slips in them."""

import json
from pathlib import Path

import pytest

from tests.support.documents import PATIENT
from tests.support.rules import document_of, with_fix
from theory.drafts.checking import check_all
from theory.drafts.results import Options
from theory.drafts.rules.catalogue import rules

CASES = Path(__file__).parents[2] / "cases"


def cases(name):
    return [json.loads(line) for line in (CASES / f"{name}.jsonl").read_text("utf-8").splitlines()]


def checked(text):
    found = check_all([document_of(text)], Options(timeout=PATIENT))
    # A step on which the checker fails is open, which a test for silence would not notice.
    assert not any("fracbound failed" in step.reason for step in found.steps)
    return found


def corrected(case):
    lines = case["tex"].split("\n")
    if "old" in case:
        lines[case["line"] - 1] = lines[case["line"] - 1].replace(case["old"], case["new"])
    return "\n".join(lines)


def is_forbidden(case):
    found = checked(case["tex"])
    got = {step.verdict for step in found.steps if step.line == case["line"]} or {"nothing"}
    if any(finding.line == case["line"] for finding in found.findings):
        got.add("refuted")
    return bool(got & set(case["never"]))


@pytest.mark.parametrize("name", ["wrong", "passages"])
def test_no_passage_gets_a_verdict_that_it_forbids(name):
    assert [case["id"] for case in cases(name) if is_forbidden(case)] == []


def test_slips_are_found():
    """Of those that need the prover, which takes time, every second one."""
    missed = [
        case["id"]
        for at, case in enumerate(cases("slips"))
        if "old" in case
        and (case["needs"] == "notation" or at % 2)
        and not any(case["first"] <= f.line <= case["last"] for f in checked(case["tex"]).findings)
    ]
    assert missed == []


def test_no_right_passage_gets_a_finding():
    assert [case["id"] for case in cases("slips") if checked(corrected(case)).findings] == []


@pytest.mark.parametrize("id", [id for id, rule in rules().items() if rule.needs_prover])
def test_a_rule_on_steps_finds_its_own_example(id):
    assert [finding.rule for finding in checked(rules()[id].example).findings] == [id]


@pytest.mark.parametrize(
    ("step", "right"),
    [
        (r"(a + b)^2 = a^2 + ab + b^2", r"(a + b)^2 = a^2 + 2ab + b^2"),
        (r"\sq{a - b} = \sq{a} + 2ab + \sq{b}", r"\sq{a - b} = \sq{a} - 2ab + \sq{b}"),
        (r"\sq{a + b} - 4ab = \sq{a - 2b}", r"\sq{a + b} - 4ab = \sq{a - b}"),
        (r"ab \geq \frac{a^2 + b^2}{2}", r"ab \leq \frac{a^2 + b^2}{2}"),
        (r"a (a + b) = a + ab", r"a (a + b) = a^2 + ab"),
    ],
)
def test_a_fix_is_made_in_the_authors_own_text(step, right):
    draft = "\\newcommand{\\sq}[1]{(#1)^2} Let $a, b > 0$. Then\r\n\\[ %s \\]"
    (finding,) = checked(draft % step).findings
    assert with_fix(draft % step, finding) == draft % right


def test_a_slip_is_reported_once():
    chain = r"(a + b)^2 = a^2 - 2ab + b^2 = a (a + 2b) + b^2"
    assert len(checked(rf"Let $a, b > 0$. Then \[ {chain} . \]").findings) == 1


def test_a_verdict_lists_the_facts_that_it_used():
    (step,) = checked("Let $y < 0$\nand $x > 1$.\nThen \\[ x^2 > x . \\]").steps
    assert (step.verdict, [(fact["claim"], fact["line"]) for fact in step.facts]) == (
        "proved",
        [("x > 1", 2)],
    )


@pytest.mark.parametrize(
    ("context", "verdict"), [(r"Let $A + 1 \le B$.", "proved"), ("", "conditional")]
)
def test_a_step_from_an_earlier_one_is_proved_only_if_that_is(context, verdict):
    text = rf"\begin{{lemma}} {context} Then \[ A \le B \label{{a}} \] \end{{lemma}}"
    text += rf"\begin{{lemma}} {context} By \eqref{{a}}, \[ A \le B + 1 . \] \end{{lemma}}"
    assert [step.verdict for step in checked(text).steps][-1] == verdict


TAIL = r"\[ \Pr\Big( \frac1n \sum_{i=1}^n X_i - \mu \ge t \Big) \le \exp(%s) . \]"
BOUNDED = r"Let $X_1, \dots, X_n$ be independent. Let $X_i \in [-1, 1]$ and $t > 0$. "


def test_a_theorem_that_the_text_names_is_applied():
    (step,) = checked("Hoeffding's inequality gives" + TAIL % "-2 n t^2").steps
    assert step.verdict == "conditional"
    assert r"0 \le X_i \le 1" in step.conditions


def test_a_named_theorem_gives_its_own_constant():
    draft = BOUNDED + "By Hoeffding's inequality," + TAIL
    (finding,) = checked(draft % "-2 n t^2").findings
    assert finding.rule == "theorem-mismatch"
    assert with_fix(draft % "-2 n t^2", finding) == draft % r"-\frac{1}{2} n t^2"


@pytest.mark.parametrize(("context", "exponent"), [(BOUNDED, "-n t^2 / 4"), ("", "-4 n t^2")])
def test_a_weaker_bound_or_an_unstated_range_gets_no_finding(context, exponent):
    assert checked(context + "By Hoeffding's inequality," + TAIL % exponent).findings == []


@pytest.mark.parametrize(
    "context",
    [
        r"Suppose that \begin{itemize} \item $x > 1$; \item $y = 2x$. \end{itemize}",
        r"Assume the following: \begin{enumerate} \item $x > 1$. \item $y = 2x$. \end{enumerate}",
        r"Let $x > 1$. We bound $y$. Here \[ y = 2x . \]",
    ],
)
def test_a_list_or_a_display_may_give_the_hypotheses(context):
    assert checked(context + r" Then \[ y > 2 . \]").steps[-1].verdict == "proved"


@pytest.mark.parametrize(
    "draft",
    [
        r"""\section{Lifted} We claim that \[ p_1 = \alpha . \]
        \section{Reversible} Denote by $p_i$ the chance to return.
        Thus \[ p_1 = \frac{\alpha}{2} \]""",
        r"We have that $x \le \epsilon \max(C_1, C_2) \le \epsilon C_2$.",
    ],
)
def test_a_namesake_or_the_larger_of_two_values_gets_no_finding(draft):
    assert checked(draft).findings == []


TANGENT = r"f(x) - f(y) \le \langle \nabla f(x), x - y \rangle"


@pytest.mark.parametrize(
    ("context", "step", "verdict"),
    [
        ("Let $f$ be a convex function.", TANGENT, "proved"),
        (r"Let $f$ be $\mu$-strongly convex.", TANGENT, "proved"),
        ("Let $f$ be convex on $K$.", TANGENT, "open"),
        ("Let $f$ be convex in its first argument.", TANGENT, "open"),
        ("Let $A$ be a symmetric matrix.", r"x^\top A y = y^\top A x", "proved"),
        ("Let $A$ be positive semidefinite.", r"x^\top A x \ge 0", "proved"),
        (r"Let $X \sim \mathrm{Ber}(p)$.", r"\operatorname{Var}(X) = p(1 - p)", "proved"),
    ],
)
def test_words_give_the_assumptions_of_a_family(context, step, verdict):
    assert checked(rf"{context} Then \[ {step} . \]").steps[-1].verdict == verdict


def test_a_list_is_as_long_as_a_natural_number():
    draft = r"Let $a_1, \dots, a_n$ be positive. Then \[ \sum_{i=1}^n (a_i + 1) > n . \]"
    assert checked(draft).steps[-1].verdict == "proved"


def test_a_statement_follows_from_the_last_chain_of_its_proof():
    draft = r"""\begin{lemma} We have \[ 2A \le 2C . \] \end{lemma}
    \begin{proof} By the choice of the method, \[ 2A \le B \le 2C - 1 . \] \end{proof}"""
    statement = checked(draft).steps[0]
    assert (statement.verdict, statement.conditions) == ("conditional", [r"2A \le 2C - 1"])


def test_a_claim_in_one_case_orders_two_probabilities():
    draft = r"If $X > 1$, then $Y > t$. Hence \[ \Pr(X > 1) \le \Pr(Y > t) . \]"
    assert checked(draft).steps[-1].verdict == "conditional"


@pytest.mark.parametrize(
    ("draft", "lost"),
    [
        (
            r"""Let $t, b, v > 0$. Let $X_1, \dots, X_n$ be independent, with $\mathbb{E}[X_i] = 0$,
            $|X_i| \le b$ and $\mathbb{E}[X_i^2] \le v$. By Bernstein's inequality,
            \[ \Pr(\sum_{i=1}^n X_i \ge t) \le \exp(-%s\frac{t^2}{n v + b t/3}) . \]""",
            r"\frac{1}{2}",
        ),
        (
            r"""Let $s_1, \dots, s_m$ be i.i.d. Rademacher variables, and let $F$ be a finite class
            with $|f(z)| \le 1$ for all $f \in F$ and $z$. By Massart's lemma,
            \[ \mathbb{E}_s \sup_{f \in F} \sum_{i=1}^m s_i f(z_i) \le \sqrt{%sm \ln|F|} . \]""",
            "2",
        ),
        (
            r"""Let $D_1, \dots, D_k$ be a martingale difference sequence with $|D_i| \le 1$, and
            let $s > 0$. By Azuma's inequality,
            \[ \Pr(\sum_{i=1}^k D_i \ge s) \le \exp(-\frac{s^2}{%sk}) . \]""",
            "2",
        ),
    ],
    ids=["Bernstein", "Massart", "Azuma"],
)
def test_a_named_lemma_is_applied_and_gives_its_own_constant(draft, lost):
    assert checked(draft % lost).steps[-1].verdict in ("proved", "conditional")
    (finding,) = checked(draft % "").findings
    assert with_fix(draft % "", finding) == draft % lost


@pytest.mark.parametrize(
    ("square", "verdict"), [(r"\frac{m \ln|F|}{2}", "proved"), (r"m \ln|F| / 2", "unread")]
)
def test_massarts_lemma_is_centred_on_a_range(square, verdict):
    draft = r"""Let $s_1, \dots, s_m$ be i.i.d. Rademacher variables, and let $F$ be a finite class
    with $f(z) \in [0, 1]$ for all $f \in F$ and $z$. By Massart's lemma,
    \[ \mathbb{E}_s \sup_{f \in F} \sum_{i=1}^m s_i f(z_i) \le \sqrt{%s} . \]"""
    found = checked(draft % square)
    assert (found.steps[-1].verdict, found.findings) == (verdict, [])
