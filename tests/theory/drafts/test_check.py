import json
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
import sympy

import theory
from tests.benchmarks.soundness import audit
from tests.support.cli import fracbound
from tests.support.documents import claim_verdicts, closed, word
from tests.support.generated import FAMILIES, fault, generate
from theory.drafts.verdict import Verdict
from theory.logic.kernel import rules
from theory.logic.search import prover

CASES = Path(__file__).parents[2] / "cases"
PATIENT = 300  # Seconds. No test should depend on the speed of the machine.


def cases(name):
    return [json.loads(line) for line in (CASES / f"{name}.jsonl").read_text().splitlines()]


def verdicts(found):
    return claim_verdicts((case["claim"], case["assume"]) for case in found)


def check(claim, *assume):
    return theory.check(claim, assume, timeout=PATIENT)


# The benchmark `steps` runs all of them.
@pytest.mark.parametrize(
    ("name", "stride", "proved", "refuted"), [("steps", 4, 14, 15), ("textbook", 8, 12, 13)]
)
def test_true_steps_are_proved_and_their_false_twins_refuted(name, stride, proved, refuted):
    found = [case for at, case in enumerate(cases(name)) if at // 2 % stride == 0]
    counts = Counter(
        (case["truth"], verdict.verdict)
        for case, verdict in zip(found, verdicts(found), strict=True)
    )
    assert set(counts) <= {(True, "proved"), (True, "open"), (False, "refuted"), (False, "open")}
    assert counts[True, "proved"] >= proved
    assert counts[False, "refuted"] >= refuted


@pytest.mark.parametrize("name", ["traps", "pitfalls", "notation"])
def test_no_trap_is_fallen_into(name):
    found = cases(name)
    pairs = zip(found, verdicts(found), strict=True)
    assert [
        (case["claim"], v.verdict)
        for case, v in pairs
        if v.verdict not in case["accept"] or "failed on" in v.reason
    ] == []


def test_a_slice_of_the_soundness_run():
    counts, faults = audit(range(60), PATIENT)
    assert faults == []
    for family in FAMILIES:
        assert min(counts[family, "proved"], counts[family, "refuted"]) >= 2


def test_the_soundness_run_would_notice_wrong_verdicts():
    steps = [generate(seed) for seed in range(20)]
    found = claim_verdicts((step.claim, step.assume) for step in steps)
    refuted = [
        (step, verdict)
        for step, verdict in zip(steps, found, strict=True)
        if verdict.verdict == "refuted"
    ]
    assert sum(bool(fault(step, Verdict(verdict="proved"))) for step, _ in refuted) > 0.8 * len(
        refuted
    )
    for step, verdict in refuted:
        opposite = step._replace(left=0, relation="=", right=0)
        assert fault(opposite, verdict) == "the counterexample satisfies the step"


def test_verdicts_do_not_depend_on_what_a_worker_did_before():
    found = cases("steps")[:12] + cases("traps")
    assert verdicts(found) == verdicts(found[::-1])[::-1]


@pytest.mark.parametrize(
    "cheat",
    [
        lambda scope, goal: rules.assume(goal),
        lambda scope, goal: rules.arithmetic(goal, rules.assume(goal)),
    ],
)
def test_the_search_cannot_bring_its_own_hypothesis(cheat, monkeypatch):
    monkeypatch.setattr(prover, "deepening", cheat)
    assert word(closed(r"x^2 \ge 0")) == "open"


@pytest.mark.parametrize(
    ("claim", "assume", "lemma"),
    [
        (
            r"\Pr(X \ge t) \le \mathbb{E}[X]/t",
            r"X \text{ random}; X \ge 0; t>0",
            "Markov's inequality",
        ),
        (
            r"\Pr(|X - \mathbb{E}X| \ge t) \le \operatorname{Var}(X)/t^2",
            r"X \text{ random}; t>0",
            "Chebyshev's inequality",
        ),
        (
            r"\exp(\sum_{j=1}^n w_j x_j) \le \sum_{j=1}^n w_j e^{x_j}",
            r"n \in \mathbb{N}; w_j>0; \sum_{j=1}^n w_j = 1",
            "Jensen's inequality",
        ),
    ],
)
def test_the_key_lemma_is_named_even_where_a_sign_would_stand_in_for_it(claim, assume, lemma):
    assert lemma in check(claim, assume).uses


def test_a_verdict_echoes_the_step_and_names_its_lemmas():
    verdict = check(r"\Pr[X \geq t]\leq \mathbb E[X]/t", r"X \text{ random}; X \ge 0", "t > 0")
    assert verdict.claim == r"\mathbb{P}(X \ge t) \le \frac{\mathbb{E}[X]}{t}"
    assert "Markov's inequality" in verdict.uses
    assert verdict.reason == "taking X to be bounded"
    assert check("(a + b)^2 = a^2 + 2ab + b^2").uses == ["algebra"]
    assert (
        "Cauchy-Schwarz"
        in check(
            r"\left(\sum_{i=1}^n x_i\right)^2 \le n \sum_{i=1}^n x_i^2", r"n \in \mathbb{N}"
        ).uses
    )


def test_a_counterexample_is_small_and_shows_both_sides():
    assert check(r"\sqrt{x^2} = x").counterexample == {
        "values": {"x": "-1"},
        "left": "1",
        "right": "-1",
    }
    example = check(r"\ln(1 + 10^{-10}) \ge 10^{-10}").counterexample
    assert example["left"].startswith("≈9.99999999")
    assert example["right"] == "0.0000000001"


@pytest.mark.parametrize(
    ("claim", "assume", "conditions"),
    [
        (r"\frac{x}{x} = 1", [], [r"x \ne 0"]),
        (r"\ln(ab) = \ln a + \ln b", ["a > 0"], ["b > 0"]),
        (r"\mathbb{E}[tX] = t\,\mathbb{E}[X]", [], [r"t \text{ constant}"]),
        (r"\sum_{i=1}^n \frac{w_i}{w_i} = n", [], [r"n \in \mathbb{N}", r"w_i \ne 0"]),
    ],
)
def test_conditions_can_be_pasted(claim, assume, conditions):
    verdict = check(claim, *assume)
    assert (verdict.verdict, verdict.conditions) == ("conditional", conditions)
    assert check(claim, *assume, *conditions).verdict == "proved"


def test_a_condition_is_never_the_step_itself():
    assert check(r"x + 0 \cdot \sqrt{x - y} \ge y").verdict == "open"


def test_readings_that_differ_in_verdict_are_both_shown():
    verdict = check(r"\log n/n = 0", r"n \ge 2")
    assert verdict.verdict == "unread"
    assert "as ln(n)/n = 0 it is refuted; as ln(n/n) = 0 it is proved" in verdict.reason


def test_opaque_notation_is_never_refuted():
    verdict = check(r"\sin x \le 1")
    assert (verdict.verdict, verdict.opaque, verdict.counterexample) == ("open", [r"\sin"], None)


def test_a_step_out_of_time_is_open_and_the_next_is_checked():
    (hard,) = [case for case in cases("steps") if case["id"] == "sums-22-t"]
    verdict = theory.check(hard["claim"], hard["assume"], timeout=0.001)
    assert (verdict.verdict, verdict.reason) == ("open", "time ran out after 0.001 s")
    assert check("1 < 2").verdict == "proved"


def test_sympy_goes_in_with_its_assumptions():
    x, e = sympy.symbols("x e")
    p, n, i = (
        sympy.Symbol("p", positive=True),
        sympy.Symbol("n", integer=True, positive=True),
        sympy.Symbol("i"),
    )
    w = sympy.IndexedBase("w", positive=True)
    for claim, assume, expected in [
        (1 + x <= sympy.exp(x), [], "proved"),
        (sympy.log(p) <= p - 1, [], "proved"),
        (sympy.log(x) <= x - 1, [], "conditional"),
        (x**2 <= x, [x >= 0, r"x \le 1"], "proved"),
        (e > 2, [], "refuted"),
        (sympy.Eq(sympy.Mul(x, 1 / x, evaluate=False), 1, evaluate=False), [], "conditional"),
        (sympy.Eq(sympy.Sum(i, (i, 1, n)), n * (n + 1) / 2), [], "proved"),
        (sympy.Le(w[1], sympy.Sum(w[i], (i, 1, n)), evaluate=False), [], "proved"),
    ]:
        assert check(claim, *assume).verdict == expected, claim


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        (sympy.Integer(1) <= 2, "already reduced"),
        (sympy.Symbol("x") + 1, "SymPy relation"),
        (sympy.Symbol(r"x \le 0 \text{ or } x") > 0, "not a symbol"),
        (sympy.Symbol("x", positive=True) <= sympy.Symbol("x"), "written alike"),
        ("1 < 2 < 3", "2 steps"),
    ],
)
def test_bad_claims_are_refused(claim, message):
    with pytest.raises(theory.InputError, match=message):
        theory.check(claim)


def test_a_script_needs_no_main_guard(tmp_path):
    (tmp_path / "numeric.py").write_text("raise SystemExit('the user has a module of this name')")
    (tmp_path / "script.py").write_text("import theory\nprint(theory.check('1 < 2').verdict)")
    assert (
        subprocess.run(
            [sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True, check=True
        ).stdout
        == "proved\n"
    )


DRAFT = r"""\documentclass{article}
\newcommand{\eps}{\varepsilon}
\begin{document}
Prose with $a \le b$, a price of \$5, and a row break \\[2pt].
% assume throughout: n \in \mathbb{N}
% assume: x > 0
\[ \ln x \le x - 1
   < x \]
% \[ 1 > 2 \]
\iffalse \[ 1 > 2 \] \fi
\begin{verbatim} \[ 1 > 2 \] \end{verbatim}
\begin{equation} \label{eq:a} (a + b)^2 \le a^2 + b^2. \end{equation}
\[ \sqrt{a + b} \le \sqrt{a} + \sqrt{b} \]
\[ R \le \varepsilon + T \]
\[ \eta := 1/n \]
% assume: n \ge 1
\[ \eta \le 1 \]
\[ (a + b \le c \]
$$ \eps \ge 0 $$
\begin{align} a &\le b \end{align}
% assume: x >
\[ x = x \]
% assume: n < 1
\[ n = 2 \]
\end{document}
"""
EXPECTED = [
    (7, "proved"), (8, "proved"), (12, "open"), (13, "conditional"), (14, "open"),
    (15, "definition"), (17, "proved"), (18, "unread"), (19, "open"), (20, "open"),
    (22, "unread"), (24, "vacuous"),
]  # fmt: skip


@pytest.mark.parametrize(
    "encode", [str.encode, lambda text: text.replace("\n", "\r\n").encode("utf-8-sig")]
)
def test_a_file(tmp_path, encode):
    path = tmp_path / "draft.tex"
    path.write_bytes(encode(DRAFT))
    run = fracbound("check", path, "--json", "--timeout", PATIENT)
    steps = run.json["steps"]
    assert [(step["line"], step["verdict"]) for step in steps] == EXPECTED
    assert set(steps[0]) == {
        "file",
        "line",
        "verdict",
        "claim",
        "opaque",
        "conditions",
        "counterexample",
        "uses",
        "reason",
        "inline",
        "facts",
    }
    assert Counter(run.json["summary"]) == Counter(verdict for _, verdict in EXPECTED)
    assert "the assumption on line 21" in steps[10]["reason"]
    assert (run.status, path.read_bytes()) == (1, encode(DRAFT))


def test_the_terminal_report_puts_findings_first_and_keeps_text_inert(tmp_path):
    path = tmp_path / "draft.tex"
    path.write_text("\\[ 1 < 2 \\]\n\\[ \x1b[2J] = 1 \\]\n\\[ 2 < 1 \\]\n\\input{more}")
    run = fracbound("check", path, "--verbose")
    assert run.out.splitlines()[:3] == [
        f"{path}:3:6: error: refuted: 2 < 1 [false-step]",
        r"    3 | \[ 2 < 1 \]",
        "      |      ^",
    ]
    assert run.out.endswith(
        "3 steps: 1 proved, 1 refuted, 1 unread; 0 inline relations not checked\n"
    )
    assert "\x1b" not in run.out
    assert f"{path}:4: warning: the file more was not found" in run.err


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["--claim", r"x^2 \ge 0", "--strict"], 0),
        (["--claim", r"x/x = 1"], 0),
        (["--claim", r"x/x = 1", "--strict"], 1),
        (["--claim", r"x/x = 1", "--assume", "x > 0", "--strict"], 0),
        (["--claim", r"x \ge 0"], 1),
        (["--claim", "1 < 2", "--timeout", "0"], 2),
        (["absent.tex"], 2),
        ([sys.executable], 2),
        ([], 2),
    ],
)
def test_exit_status(arguments, status):
    assert fracbound("check", *arguments).status == status
