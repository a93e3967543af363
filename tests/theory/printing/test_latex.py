import subprocess

import pytest

import theory
from theory.bounds.results.catalogue import STATEMENTS
from theory.logic.terms.core import Number, Var
from theory.logic.terms.language import Range, Sum, ln
from theory.logic.terms.sorts import REAL, sequence_of
from theory.printing.page import document
from theory.printing.plain import plain
from theory.printing.printer import Printer

a, b, c, i, n = (Var(name) for name in "abcin")
x = Var("x", sequence_of(REAL), 1)


def compile_log(program, folder, source):
    (folder / "result.tex").write_text(source, encoding="ascii")
    command = [program("pdflatex"), "-interaction=nonstopmode", "-halt-on-error", "result.tex"]
    run = subprocess.run(
        command, cwd=folder, capture_output=True, text=True, errors="replace", check=False
    )
    assert run.returncode == 0, run.stdout[-1500:]
    return run.stdout


def overfull(program, folder, texts, columns=2):
    """The lines that are too wide, on a page of so many columns."""
    log = compile_log(program, folder, document("\n".join(texts), columns))
    return [line for line in log.splitlines() if line.startswith("Overfull")]


def test_each_proof_compiles_with_no_overfull_line(program, tmp_path):
    narrow = [theory.theorem(id).latex(proof=True) for id in STATEMENTS]
    wide = [theory.theorem(id).latex(proof=True, columns=1) for id in STATEMENTS]
    assert not overfull(program, tmp_path, narrow)
    assert not overfull(program, tmp_path, wide, columns=1)
    assert overfull(program, tmp_path, wide[-9:-8])


def test_a_paper_without_amsthm_gets_the_environments(program, tmp_path):
    text = theory.theorem("eq2").latex(proof=True)
    preamble = r"\documentclass{article}\usepackage{amsmath,amssymb}\begin{document}"
    assert r"\begin{theorem}" in text and r"\begin{proof}" in text
    compile_log(program, tmp_path, "\n".join([preamble, text, text, r"\end{document}"]))


def test_values_and_names_compile(program, tmp_path):
    names = {"h": "f^*", "K": "k_1", "H": r"\hat{\mathcal{F}}", "x_plus": "u_1", "S": "Z'"}
    source = theory.theorem("thm7b").latex(
        set={"n": 123456, "B": "1/3", "delta": 0.001}, rename=names, proof=True, document=True
    )
    assert "Overfull" not in compile_log(program, tmp_path, source)


def test_the_statement_keeps_the_authors_form_and_order():
    text = theory.theorem("thm7a").latex(columns=1)
    assert (
        r"\frac{1}{n} \sum_{i=1}^{n} \phi(y_i h(x_i))"
        r" + \frac{2B}{n} \sqrt{\sum_{i=1}^{n} K(x_i, x_i)}"
        r" + 3\sqrt{\frac{\ln(2/\delta)}{2n}}"
    ) in text
    assert r"with probability at least $1 - \delta$ over $S$, for all $h \in \mathcal{H}$" in text
    assert r"$0 < \delta < 1$" in text


def test_set_puts_values_in_and_drops_the_hypotheses_that_they_meet():
    text = theory.theorem("thm7a").latex(set={"n": 1000, "delta": 0.05})
    assert r"3\sqrt{\frac{\ln(2/0.05)}{2000}}" in text
    assert "at least $0.95$" in text
    assert r"\mathbb{N}" not in text


def test_a_count_of_the_sample_becomes_a_condition():
    assert "whenever $n_+ = 30$ and $n_- = 50$" in theory.theorem("thm7b").latex(
        set={"n_+": 30, "n_minus": 50}
    )


DEFINED = [
    (id, named.symbol.name)
    for id, statement in STATEMENTS.items()
    for named in statement.abbreviations
    if named.symbol.sort == REAL
]


@pytest.mark.parametrize(("id", "symbol"), DEFINED)
def test_the_value_of_a_defined_symbol_changes_no_definition_and_no_proof(id, symbol):
    value = "37" if symbol.startswith("n_") else "0.37"
    plain_text = theory.theorem(id).text(proof=True)
    valued = theory.theorem(id, set={symbol: value})
    claim, _, rest = valued.text(proof=True).partition("\nwhere\n")
    assert rest == plain_text.partition("\nwhere\n")[2] != ""
    assert f" = {value}" in claim.partition("whenever")[2]
    assert symbol not in map(str, valued.inequality.free_symbols)


def test_rename_reaches_every_occurrence():
    text = theory.theorem("thm4b").latex(rename={"delta": r"\eta", "N": "m"}, proof=True)
    assert r"\delta" not in text
    assert r"3\sqrt{\frac{\chi \ln(2/\eta)}{2m}}" in text


def test_rename_carries_over_to_related_symbols():
    assert r"\min(m_+, m_-)" in theory.theorem("thm7b").latex(rename={"n": "m"})


def test_the_complexity_and_the_ramp_can_be_renamed():
    text = theory.theorem("eq8").latex(
        rename={"R": r"\mathfrak{R}", r"\phi": r"\ell", r"\tilde{S}": "T"}
    )
    assert r"\ell(y_i h(x_i)) + \hat{\mathfrak{R}}^*(\mathcal{H}, x)" in text
    assert r"\varphi_i(T)" in text and r"\phi" not in text and r"\hat{R}" not in text


def test_a_statement_says_what_it_averages_over():
    text = theory.theorem("thm4b", rename={"sigma": r"\xi"}).latex()
    assert r"$\tilde{S}$ is an independent copy of $S$" in text
    assert r"$\xi$ is a sequence of independent uniform signs" in text


def test_later_values_add_to_earlier_ones():
    stepwise = theory.theorem("thm7a", set={"n": 5, r"\delta": 0.1}).latex(set={"delta": 0.2})
    assert stepwise == theory.theorem("thm7a").latex(set={"n": 5, "delta": 0.2})


def test_a_numbered_theorem_compiles(program, tmp_path):
    source = theory.theorem("thm4c", structure="equal-clusters").latex(
        numbered=True, proof=True, document=True
    )
    assert r"\begin{theorem}" in source and r"\textbf" not in source
    assert "Overfull" not in compile_log(program, tmp_path, source)


def test_a_notebook_shows_the_whole_statement():
    values = {"delta": 0.05, "epsilon": 0.05, "m_max": 5}
    result = theory.theorem(
        "holdout-hoeffding", structure="clusters", solve_for="n", set=values, rename={"r": "L"}
    )
    shown = result._repr_markdown_()
    for part in (
        r"- $0 \le \ell(z) \le 1$",
        "at least $0.95$",
        r"$$L \le \hat{L} + 0.05$$",
        r"$N \ge 2996$",
        "Assumed",
    ):
        assert part in shown
    assert "L ≤ L̂ + 0.05" in str(result) and "δ = 0.05" in str(result) and "N ≥ 2996" in str(result)
    assert result.steps[-1]._repr_latex_() == r"$$L \le \hat{L} + \epsilon$$"


def test_two_symbols_can_trade_names():
    assert r"\frac{2n}{B}" in theory.theorem("thm7a").latex(rename={"B": "n", "n": "B"})


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"set": {"delta": 1}}, "delta = 1 is out of range"),
        ({"set": {"n": 2.5}}, "n = 2.5 is out of range"),
        ({"set": {"B": -1}}, "B = -1 is out of range"),
        ({"set": {"n": "1e999999"}}, "finite number"),
        ({"set": {"h": 1}}, "cannot set 'h'"),
        ({"rename": {"zeta": "z"}}, "cannot rename 'zeta'"),
        ({"rename": {"delta": "n"}}, "already stands for n"),
        ({"rename": {"delta": "i"}}, "already stands for i"),
        ({"rename": {"delta": r"\phi"}}, "already stands for phi"),
        ({"rename": {"delta": r"\input{secrets}"}}, "not a symbol"),
        ({"rename": {"phi": "K"}}, "already stands for K"),
        ({"rename": {"R": "L"}}, "cannot rename 'R'"),
        ({"rename": {"delta": "a", r"\delta": "b"}}, "cannot rename 'delta' twice"),
        ({"set": {"delta": 0.1, "δ": 0.2}}, "cannot set 'delta' twice"),
        ({"set": "delta=0.1"}, "set must be a dict"),
        ({"rename": {"delta": 3}}, "cannot rename 'delta'.*not a symbol"),
        ({"rename": {"delta": "a+b"}}, "not a symbol"),
        ({"rename": {"delta": "x$"}}, "not a symbol"),
    ],
)
def test_bad_values_and_names_are_refused(options, message):
    with pytest.raises(theory.InputError, match=message):
        theory.theorem("thm7a").latex(**options)
    with pytest.raises(theory.InputError, match=message):
        theory.theorem("thm7a", **options)


@pytest.mark.parametrize(
    ("term", "latex", "text"),
    [
        (a - (b - c), "a - (b - c)", "a - (b - c)"),
        (a * -b, r"a \cdot (-b)", "a · (-b)"),
        ((-a) ** 2, "(-a)^2", "(-a)²"),
        ((a**b) ** c, "(a^b)^c", "(a^b)^c"),
        (Number(2) * 3, r"2 \cdot 3", "2 · 3"),
        (a / (2 * b), r"\frac{a}{2b}", "a/(2b)"),
        (a / b * c, r"\frac{a}{b} c", "(a/b) c"),
        (ln(a / b), r"\ln(a/b)", "ln(a/b)"),
        (Sum(i, Range(1, n), x(i)) * a, r"\biggl(\sum_{i=1}^{n} x_i\biggr) a", "(Σ_{i=1}^n x_i) a"),
        (
            Sum(i, Range(1, n), x(i)) + i,
            r"\biggl(\sum_{i=1}^{n} x_i\biggr) + i",
            "(Σ_{i=1}^n x_i) + i",
        ),
        (Sum(i, Range(1, n), x(i) + a), r"\sum_{i=1}^{n} [x_i + a]", "Σ_{i=1}^n [x_i + a]"),
    ],
)
def test_brackets_keep_the_meaning(term, latex, text):
    assert Printer()(term) == latex
    assert plain(latex) == text


def test_the_classical_bound_is_written_as_in_a_textbook():
    text = theory.theorem("eq4").latex(proof=True)
    assert r"\hat{R}_{N}(\mathcal{Q}, z) = \frac{2}{N} \mathbb{E}" in text
    assert r"R^*(\mathcal{Q}, \mathrm{id})" in text
    assert (
        r"\mapsto"
        not in text + theory.theorem("thm7a").latex(proof=True) + theory.theorem("thm6.1").latex()
    )
