"""Results for one structure, and results solved for a symbol."""

import math
from dataclasses import replace

import pytest
import sympy

import theory
from tests.support.cli import fracbound
from tests.support.models import Model, sequence
from tests.theory.printing.test_latex import compile_log, overfull
from theory.bounds.paper.setting import i
from theory.bounds.results.catalogue import STATEMENTS
from theory.bounds.structures import colourings, kinds, solving
from theory.bounds.structures.specialising import has_cover, specialised
from theory.errors import ProofError

DERIVED = ["iid", "bipartite", "pairs", "multiclass", "windows", "equal-clusters"]
NAMES = list(dict.fromkeys(kind.name for kind in kinds.KINDS))
WITH_SIZES = [
    *("bipartite:40000,25000", "pairs:101", "multiclass:m,10", "windows:n,m,s", "windows:100,10,3"),
    *(
        "u-statistic:n,3",
        "multipartite:2,2,3",
        "multipartite:a,b,c",
        "clusters:m1,m2",
        "clusters:" + ",".join("123456789"),
    ),
    *("fixed-queries:2x3,4x5", "user-item:a-x,a-y,b-x", "multigraph:1-2,2-3,1-3"),
]
PENTAGON = [(p, (p + 1) % 5) for p in range(5)]


def number(expression, **values):
    return float(expression.subs({sympy.Symbol(name): value for name, value in values.items()}))


@pytest.mark.parametrize("name", NAMES)
def test_chi_is_gone_and_what_is_assumed_is_said(name):
    printed = fracbound("latex", "thm4b", "--structure", name, "--json").json
    result = theory.theorem("thm4b", structure=name)
    assert result.verdict == "proved"
    assert r"\chi" not in printed["latex"] + "".join(result.hypotheses)
    if name in DERIVED:
        assert "assumed" not in printed and result.assumed is None
        assert not any(mark in "".join(result.hypotheses) for mark in ("C_j", "w_j", "kappa"))
    else:
        assert "cover" in printed["assumed"] == result.assumed
        assert printed["latex"].startswith(
            "% Assumed, not derived by the kernel: " + result.assumed
        )
        assert any(r"\sum_{j=1}^{\kappa} w_j" in hypothesis for hypothesis in result.hypotheses)


def test_every_structure_compiles_with_no_overfull_line(program, tmp_path):
    texts = [
        theory.theorem("thm4b").latex(structure=s, proof=True)
        for s in (*NAMES, *WITH_SIZES, PENTAGON)
    ]
    assert not overfull(program, tmp_path, texts)


@pytest.mark.parametrize("structure", ["iid", "pairs", "clusters"])
def test_every_result_with_a_cover_can_be_specialised(structure, program, tmp_path):
    ids = [id for id, statement in STATEMENTS.items() if has_cover(statement)]
    text = "\n".join(theory.theorem(id).latex(structure=structure, proof=True) for id in ids)
    assert r"\chi" not in text
    assert not overfull(program, tmp_path, [text])


@pytest.mark.parametrize(
    ("id", "structure", "expected"),
    [
        (
            "thm4b",
            "iid",
            r"\mathbb{E}_{v \sim D}[q(v)] - \frac{1}{n} \sum_{i=1}^{n} q(S_i)"
            r" \le \hat{R}_{n}(\mathcal{Q}, S) + 3\sqrt{\frac{\ln(2/\delta)}{2n}}",
        ),
        ("thm4a", "iid", r"\le R_{n}(\mathcal{Q}) + \sqrt{\frac{\ln(1/\delta)}{2n}}"),
        (
            "eq8",
            "iid",
            r"\mathbb{P}_{(x, y) \sim D}(y h(x) \le 0)"
            r" \le \frac{1}{n} \sum_{i=1}^{n} \phi(y_i h(x_i))",
        ),
        ("thm2-sharp", "iid", r"\exp\biggl(-\frac{2\epsilon^2}{\sum_{i=1}^{n} \beta_i^2}\biggr)"),
        ("thm6.2", "iid", r"\hat{R}_{n}(\mathcal{Q}, z) \le \frac{M}{\sqrt{n}}"),
        ("thm6.3", "iid", r"\frac{2B}{n} \sqrt{\sum_{i=1}^{n} K(z_i, z_i)}"),
        ("thm4b", "bipartite", r"3\sqrt{\frac{\ln(2/\delta)}{2\min(n_+, n_-)}}"),
        ("thm4b", "bipartite:40000,25000", r"3\sqrt{\frac{\ln(2/\delta)}{50000}}"),
        ("thm4b", "pairs", r"3\sqrt{\frac{\ln(2/\delta)}{2\lfloor n/2\rfloor}}"),
        ("thm4b", "pairs", r"N = \frac{n (n - 1)}{2}"),
        ("thm4b", "multiclass", r"3\sqrt{\frac{\ln(2/\delta)}{2n}}"),
        ("thm6.3", "multiclass", r"k(z_i, z_i)"),
        ("thm7b", "bipartite:30,50", "whenever $n_+ = 30$ and $n_- = 50$"),
        ("eq4", "iid:m", r"\sqrt{\frac{\ln(1/\delta)}{2m}}"),
    ],
)
def test_the_bound_is_in_its_authors_form(id, structure, expected):
    assert expected in theory.theorem(id).latex(structure=structure, columns=1)


def test_for_iid_data_theorem_2_is_mcdiarmids_inequality():
    assert theory.theorem("thm2", structure="iid").bound == theory.theorem("thm2-mcdiarmid").bound


@pytest.mark.parametrize(
    "source", [*(s for s in WITH_SIZES if not theory.structure(s).symbolic), PENTAGON], ids=str
)
def test_the_bound_has_the_structures_numbers(source):
    structure, term = theory.structure(source), theory.theorem("thm4b", structure=source).terms[-1]
    assert number(term, delta=0.05) == pytest.approx(
        3 * math.sqrt(structure.chi * math.log(40) / 2 / structure.examples)
    )


@pytest.mark.parametrize(
    ("name", "listing"),
    [
        ("bipartite:2,3", [(a, b) for a in (1, 2) for b in (1, 2, 3)]),
        ("pairs:4", [(a, b) for a in range(1, 5) for b in range(a + 1, 5)]),
        ("multiclass:2,3", [(a, b) for a in (1, 2) for b in (1, 2)]),
        ("equal-clusters:2,3", [(a, b) for a in (1, 2) for b in (1, 2, 3)]),
        ("windows:5,2", []),
        ("windows:5,3,2", []),
    ],
)
def test_the_kernels_cover_is_about_the_structure(name, listing):
    """Its hypotheses hold for the structure's own supports, and its classes partition them."""
    structure = theory.structure(name)
    supports, statement = structure.supports(), specialised(STATEMENTS["thm4b"], structure)
    values = {letter: sequence([pair[at] for pair in listing], 0) for at, letter in enumerate("ab")}
    values["varphi"] = lambda example: (
        lambda sample: sum(sample(p + 1) for p in supports[example - 1])
    )
    model = Model(values, window=max(map(max, supports)) + 1)
    assert statement.told and all(map(model, statement.told))
    member = model(statement.abbreviations[-1].value)
    classes = [
        [e for e in range(len(supports)) if member(c + 1)(e + 1)] for c in range(int(structure.chi))
    ]
    assert (
        theory.structure(structure, cover=[(1, members) for members in classes]).chi
        == structure.chi
    )


@pytest.mark.parametrize(
    ("kind", "change"),
    [
        (kinds.BIPARTITE, {"label": colourings.b(i)}),
        (kinds.PAIRS, {"label": colourings.a(i) + colourings.b(i), "helps": None}),
        (kinds.WINDOWS, {"uses": colourings.Range(i, i + kinds.m, colourings.p)}),
    ],
    ids=["one column a class", "no rest", "wider windows"],
)
def test_the_kernel_refuses_an_improper_colouring(kind, change, monkeypatch):
    monkeypatch.setitem(colourings.COLOURINGS, kind, replace(colourings.COLOURINGS[kind], **change))
    with pytest.raises(ProofError):
        specialised(STATEMENTS["eq2"], theory.structure(kind.name))


def test_a_proof_for_windows_stands_alone():
    text = theory.theorem("thm4c", structure="windows:T,w").latex(proof=True)
    assert text.count(r"\min(") == 1 and r"W = \min(N, w)" in text and "N = T - w + 1" in text
    assert "Theorem 4c" not in text and "colour" not in text
    assert "at most 1/2" in text and "Usunier, Amini and Gallinari" in text


@pytest.mark.parametrize(
    ("structure", "moved"),
    [
        ("iid:q", r"for all $\psi \in \mathcal{Q}$"),
        ("iid:i", r"\sum_{l=1}^{i} q(S_l)"),
        ("clusters:w,3", r"\omega_j"),
        ("windows:N,m,s", r"\sum_{i=1}^{M}"),
        ("equal-clusters:S,G", r"over $X$"),
    ],
)
def test_our_letters_move_aside_for_the_users(structure, moved):
    result = theory.theorem("thm4c", structure=structure)
    assert result.verdict == "proved"
    assert moved in result.latex(proof=True) and "§" not in result.latex(proof=True)


def test_setting_a_size_is_giving_it():
    result = theory.theorem("thm4b")
    assert result.latex(structure="bipartite", set={"n_+": 10}) == result.latex(
        structure="bipartite:10,n-"
    )
    assert r"\max(m_1, m_2, m_3)" in result.latex(structure="clusters:m1,m2,m3")


def test_an_author_gets_a_bound_in_their_own_notation(program, tmp_path):
    names = [
        "--rename",
        r"delta=\eta",
        "--rename",
        "m=s",
        "--rename",
        "G=J",
        "--rename",
        r"\mathcal{Q}=\mathcal{F}",
    ]
    source = fracbound(
        "latex", "thm4c", "--structure", "clusters", *names, "--set", "N=5000", "--document"
    ).out
    assert r"2\sqrt{\frac{s_{\mathrm{max}} \ln(1/\eta)}{10000}}" in source
    assert r"\sum_{g=1}^{J} s_g = 5000" in source
    assert r"\delta" not in source and "m_" not in source.replace("sum_", "")
    assert "Overfull" not in compile_log(program, tmp_path, source)
    assert r"3\sqrt{\frac{\ln(2/\delta)}{100}}" in theory.theorem("thm4b").latex(
        structure="pairs", set={"n": 101}
    )


VALUES = dict(
    delta=0.05,
    epsilon=0.2,
    chi=3,
    N=900,
    n=900,
    n_plus=300,
    n_minus=400,
    m=7,
    k=2,
    c=2,
    K=4,
    m_max=6,
)


@pytest.mark.parametrize(
    ("id", "structure", "unknown", "expected"),
    [
        ("thm4b", None, "N", 9 * 3 * math.log(40) / 0.08),
        ("thm4b", None, r"\delta", 2 * math.exp(-2 * 900 * 0.04 / 27)),
        ("thm4c", "bipartite", "n", 4 * math.log(20) / 0.08),
        ("thm4c", "bipartite", "epsilon", 2 * math.sqrt(math.log(20) / 600)),
        ("holdout-hoeffding", "pairs", "n", 2 * math.ceil(math.log(20) / 0.08)),
        ("holdout-hoeffding", "windows", "n", 7 * math.log(20) / 0.08 + 6),
        ("holdout-hoeffding", "clusters", "n", 6 * math.log(20) / 0.08),
        ("holdout-hoeffding", "equal-clusters", "n", math.log(20) / 0.08),
        ("thm2-janson", "u-statistic", "n", 2 * math.ceil(4 * math.log(20) / 0.08)),
        ("thm2", None, "N", 3 * 4 * math.log(20) / 0.08),
        ("thm2-mcdiarmid", None, "n", 4 * math.log(20) / 0.08),
        ("thm7b", None, "n", 9 * math.log(40) / 0.08),
        ("thm7b-uniform", None, "delta", 12 * math.exp(-300 * 0.04 / 2)),
    ],
)
def test_solutions(id, structure, unknown, expected):
    result = theory.theorem(id, structure=structure, solve_for=unknown)
    assert result.verdict == "proved"
    assert number(result.solution.rhs, **VALUES) == pytest.approx(expected)
    assert "provided that" in result.latex() and "provided that" in result.text()


def test_tail_bounds_are_solved_for_epsilon(program, tmp_path):
    texts = [theory.theorem(id).latex(solve_for="eps", proof=True) for id in ("thm2", "thm2-sharp")]
    assert r"\epsilon \ge \sqrt{\frac{\chi \ln(1/\delta) \sum_{i=1}^{N} \beta_i^2}{2}}" in texts[0]
    assert r"\biggr) \sqrt{\frac{\ln(1/\delta)}{2}}" in texts[1]
    assert not overfull(program, tmp_path, texts)


@pytest.mark.parametrize(
    ("unknown", "values", "expected"),
    [
        ("n", {"delta": 0.05, "epsilon": 0.1}, r"$n \ge 1660$"),
        ("epsilon", {"delta": 0.05, "n": 1000}, r"$\epsilon \ge 0.1289$"),
        ("delta", {"epsilon": 0.1, "n": 25000}, r"$\delta \ge 1.492 \cdot 10^{-24}$"),
    ],
)
def test_a_numeric_solution_is_rounded_up(unknown, values, expected):
    assert f"for which {expected} is enough" in theory.theorem("thm7a").latex(
        solve_for=unknown, set=values
    )


@pytest.mark.parametrize(
    ("id", "unknown"), [("thm4b", "N"), ("thm4b", "delta"), ("thm2", "epsilon")]
)
def test_the_kernel_refuses_a_solution_that_is_too_small(id, unknown, monkeypatch):
    solve = sympy.solve
    monkeypatch.setattr(sympy, "solve", lambda *a, **k: [x * 99 / 100 for x in solve(*a, **k)])
    with pytest.raises(ProofError):
        solving.solved(STATEMENTS[id], unknown).theorem  # noqa: B018


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("thm4b --structure bipartite:0,5", "'bipartite:0,5': the size 0 is below 1"),
        ("thm4b --structure pairs:1e40", "at most 30 digits"),
        ("thm4b --structure multigraph:1-1", "self-loop"),
        ("thm4b --structure bipartit", "did you mean bipartite"),
        ("thm4b --structure u-statistic:30,k --solve-for n", "sample size is fixed"),
        ("thm4b --structure pairs --set n=1", "needs at least 2 inputs"),
        ("thm4b --structure pairs --set n=2.5", "neither a whole number"),
        ("thm4b --structure windows --set n=3 --set m=4", "width of at most n"),
        ("thm4b --structure clusters --set N=3 --set m_max=4", "out of range"),
        ("thm4b --structure pairs --set chi=3", "cannot set 'chi'"),
        ("thm4b --structure pairs --rename delta=a", "already stands for a"),
        ("read-k-kl --structure iid:5", "takes no structure"),
        ("holdout-clusters --structure pairs", "takes no structure"),
        ("thm7b --structure pairs", "use eq8"),
        ("thm7a --structure iid:5 --set n=6", "gives it already"),
        ("thm6.2 --solve-for n", "no tail bound or confidence term"),
        ("holdout-kl --solve-for n", "holdout-hoeffding"),
        ("thm4b --solve-for chi", "the choices are epsilon, delta, N"),
        ("thm4b --structure pairs:101 --solve-for n", "sample size is fixed"),
        ("thm7a --solve-for n --set n=5", "both set a symbol and solve for it"),
        ("thm7a --solve-for delta --set n=5 --set epsilon=0.1", "no delta below 1"),
    ],
)
def test_bad_requests_get_status_2(arguments, message):
    run = fracbound("latex", *arguments.split())
    assert (run.status, run.out) == (2, "")
    assert message in run.err
