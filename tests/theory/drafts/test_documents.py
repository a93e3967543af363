"""Files are read as TeX would read them, and displays are parted as a reader would part them."""

import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.cli import fracbound
from tests.support.documents import checked, displayed, document, texts
from theory.drafts.document.loading import read_claim, read_file
from theory.drafts.formulas.unread import Unread
from theory.drafts.reading.steps import Display
from theory.drafts.tasks import Task
from theory.errors import InputError

LOOP = r"""\def\loop#1{\ifx\loop#1\else\one{#1}\expandafter\loop\fi}
\def\one#1{\expandafter\def\csname c#1\endcsname{\ensuremath{\mathcal{#1}}}}\loop ABH\loop"""


@pytest.mark.parametrize(
    ("preamble", "formula", "meaning"),
    [
        (r"\newcommand{\s}[2][n]{#1+#2}", r"\s{a} \s[m]b", "n+am+b"),
        (r"\newcommand\s{a}\renewcommand*{\s}{b}\providecommand\s{c}", r"\s", "b"),
        (r"\def\p(#1,#2){#2-#1}", r"\p(a,{b})", "b-a"),
        (r"\def\a{x}\let\b\a\def\a{y}", r"\a\b", "yx"),
        (r"\let\root=\sqrt\renewcommand\sqrt[1]{\root{2#1}}", r"\sqrt{x}", r"\sqrt{2x}"),
        (r"\renewcommand{\log}{\exp}\renewcommand\abs[1]{-#1}", r"\log\abs{x}", r"\exp-x"),
        (r"\DeclareMathOperator*{\err}{err}", r"\err(h)", r"\operatorname{err}(h)"),
        (
            r"\DeclarePairedDelimiter{\ceil}{\lceil}{\rceil}",
            r"\ceil*{x}\ceil[\big]{y}",
            r"\lceilx\rceil\lceily\rceil",
        ),
        (
            r"\DeclarePairedDelimiterX\ip[2]{\langle}{\rangle}{#1,#2}",
            r"\ip*{a}{b}",
            r"\langlea,b\rangle",
        ),
        (r"\NewDocumentCommand\n{o m}{#2\IfValueT{#1}{_{#1}}}", r"\n{a}\n[i]{b}", "ab_{i}"),
        (r"\makeatletter\def\v{\@ifstar{a}{b}}\makeatother", r"\v*\v", "ab"),
        (r"\newcommand\w[1][]{w\ifthenelse{\equal{#1}{}}{}{_#1}}", r"\w\w[i]", "ww_i"),
        (r"\def\a{x}{\def\a{y}}\begin{proof}\def\a{z}\end{proof}", r"\a", "x"),
        (r"\newif\iflong\longtrue\iflong\def\a{x}\else\def\a{y}\fi", r"\a", "x"),
        (r"\newglossaryentry{g}{name={$G$}, text={\gamma}}", r"\gls{g}[^2]", r"\gamma^2"),
        (LOOP, r"\cH", r"\mathcal{H}"),
        (
            "",
            r"{\cal F}\textcolor{red}{a}\hspace{1em}\footnote{$1=2$}\label{x}\tag*{A}",
            r"{\mathcal{F}}{a}",
        ),
    ],
)
def test_macros(tmp_path, preamble, formula, meaning):
    assert texts(document(tmp_path, rf"{preamble} \[ 0 = {formula} \]")) == [f"0={meaning}"]


def test_macros_open_and_close_displays(tmp_path):
    text = r"\def\be{\begin{equation}}\def\ee{\end{equation}}"
    text += r"""\newcommand\eq[1]{\begin{align*}#1\end{align*}}
    \newenvironment{steps}{\begin{gather}}{\end{gather}}
    \be a < b \ee \eq{c &< d \\
    &< e} \begin{steps} f < g \end{steps}"""
    steps = displayed(document(tmp_path, text))
    assert [(step.formula.text, step.span.line) for step in steps] == [
        ("a < b", 3),
        ("c < d", 3),
        ("d < e", 4),
        ("f < g", 4),
    ]


def test_what_tex_does_not_typeset_is_not_read(tmp_path):
    text = r"""% \[ 1 = 0 \]
    \iffalse \[ 2 = 0 \] \ifx ab \fi \[ 3 = 0 \] \else \[ a = a \] \fi \verb|\[ 4 = 0 \]|
    \begin{verbatim} \[ 5 = 0 \] \end{verbatim} \newcommand\hide[1]{} \hide{\[ 6 = 0 \]}
    \if0 1 \[ 7 = 0 \] \fi
    \url{a%b} 5\% \[ b = % 8
    b \] \end{document} \[ 9 = 0 \]"""
    assert texts(document(tmp_path, text)) == ["a=a", "b=b"]


def test_included_files_and_local_packages(tmp_path):
    text = "\\usepackage[x]{amsmath,mine}\n\\input{one}\\include{two.tex}\\input three \n"
    text += "\\input{absent}"
    found = document(
        tmp_path,
        text,
        mine_sty=r"\def\@a{x}\def\a{\@a}",
        one_tex="\n\\[ \\a < 1 \\]",
        two_tex="$$ b<2 $$",
        three_tex="\\[c<3\\]\\input{main}",
    )
    places = [
        (step.span.file.rpartition("/")[2], step.span.line, step.formula.text)
        for step in displayed(found)
    ]
    assert places == [("one.tex", 2, "x < 1"), ("two.tex", 1, "b < 2"), ("three.tex", 1, "c < 3")]
    assert [(notice.span.line, notice.message) for notice in found.notices] == [
        (1, "main includes itself; the cycle is not followed"),
        (3, "the file absent was not found, so its displays are not checked"),
    ]


def test_a_main_file_gives_only_its_definitions(tmp_path):
    document(tmp_path, r"\def\a{x} \[ 1 = 0 \] \input{part}", part_tex=r"\[ \a = y \] \def\a{z}")
    assert texts(read_file(tmp_path / "part.tex", [tmp_path / "main.tex"])) == ["x=y"]


@pytest.mark.parametrize(
    "definition", [r"\def\a{\a}", r"\def\a{x\a\a}", r"\def\a{\b{x}}\def\b#1{\b{#1#1}}"]
)
def test_a_runaway_macro_costs_only_its_display(tmp_path, definition):
    found = document(tmp_path, definition + "\n\\[ \\a = 1 \\]\n\\[ 1 < 2 \\]")
    first, second = displayed(found)
    assert r"\a expands without end" in str(first.task)
    assert second.formula.text == "1 < 2"
    assert found.notices[0].span.line == 2


def test_files_that_multiply_are_refused(tmp_path):
    files = {f"f{k}_tex": rf"\input{{f{k + 1}}}" * 2 for k in range(30)}
    with pytest.raises(InputError, match="may include 2,000 files"):
        document(tmp_path, r"\input{f0}", **files)


@pytest.mark.parametrize("content", [b"\x89PNG\r\n\x1a\n\0\0", b"%PDF-1.5\n%\xd0\xd4"])
def test_a_binary_file_is_refused(tmp_path, content):
    (tmp_path / "a.tex").write_bytes(content)
    run = fracbound("check", tmp_path / "a.tex")
    assert (run.status, "a.tex is not a text file" in run.err) == (2, True)


@pytest.mark.parametrize(
    ("display", "steps"),
    [
        (
            r"\begin{align} a &= b \nonumber \\[2pt] &\le c \\ &\quad - d, \\ e &> f. \end{align}",
            r"a=b b\lec-d e>f",
        ),
        (r"\begin{eqnarray*} && a \\ &=& b \\ & & {} + c \\ \end{eqnarray*}", "a=b+c"),
        (r"\begin{multline} a \\ b = c \\ + d \end{multline}", "ab=c+d"),
        (r"\begin{gather} a = b \\ -c = d \end{gather}", "a=b -c=d"),
        (
            r"\[ \begin{split} a &= \bigl( b \\ &+ c \bigr) \\ &< d \end{split} \]",
            "a=(b+c) (b+c)<d",
        ),
        (
            r"\[ \begin{aligned}[t] a &= \left( b \right. \\ & \left. + c \right) \end{aligned} \]",
            "a=(b+c)",
        ),
        (r"\begin{align} a &= b & c &= d \\ &< e & &< f \end{align}", "a=b b<e c=d d<f"),
        (
            r"\begin{alignat}{2} a &= b &&\text{(by $x > 0$)} \\ "
            r"&< c && \text{Jensen} \end{alignat}",
            "a=b b<c",
        ),
        (r"\[ a = b, \qquad c = d \quad \text{and} \quad e = f \]", "a=b c=d e=f"),
        (
            r"\[ a \overset{(i)}{\le} b \stackrel{\text{def}}{=} c "
            r"\underset{(*)}{<} d \qquad (1) \]",
            r"a\leb b:=c c<d",
        ),
        (r"\begin{align} a &= b - \\ & - c = \\ &= d \end{align}", "a=b-c b-c=d"),
        (r"\begin{align} a &< 0 \\ -b & \\ &< c \end{align}", "a<0 -b<c"),
        (r"\[ a < b, \quad \text{with equality iff } a = 0 \]", "a<b"),
        (r"\[ \boxed{a \le b} \]", r"a\leb"),
        (r"\[ \left\{ \begin{array}{l} a = b \\ c = d \end{array} \right. \]", "a=b c=d"),
        (
            r"\[ \text{err} \le P(\text{bad event}) + 1_{x > 0} \]",
            r"\text{err}\leP(\text{badevent})+1_{x>0}",
        ),
        (r"\[ \min_x f(x) \]", ""),
    ],
)
def test_rows_and_remarks(tmp_path, display, steps):
    assert texts(document(tmp_path, display)) == steps.split()


@pytest.mark.parametrize(
    ("claim", "remarks", "is_doubted"),
    [
        (r"a < x \quad \text{for all } x > 0", ["x > 0"], False),
        (r"a < x \text{ if $x > 0$ and $a < 0$}", ["x > 0", "a < 0"], False),
        (r"\forall x, y \in A, \; x < y + c", [r"x, y \in A"], False),
        (r"a_i < b, \quad i = 1, \dots, n", [r"i = 1, \dots, n"], False),
        (r"a < x \qquad (x > 0)", ["x > 0"], False),
        (r"a < x \quad \text{for large } x", [], True),
        (r"a < x \quad \text{with probability } 1 - \delta", [], True),
        (r"a < x, \quad \text{with equality when } x = 0", [], False),
        (r"a < x \text{ for almost every } x > 0", [], True),
        (r"a < x \impliedby 0 < x < 1", ["0 < x < 1"], False),
        (r"\exists x > 0 : a < x", [], True),
    ],
)
def test_conditions_in_a_display(claim, remarks, is_doubted):
    (step,) = displayed(read_claim(claim))
    assert ([fact.formula.text for fact in step.facts], bool(step.stance)) == (remarks, is_doubted)


@pytest.mark.parametrize(
    ("display", "cause"),
    [
        ("\\begin{align} a &= (b \\\\\n &= c \\end{align}", "( has no partner"),
        (r"\[ a = \frac{b}{c \]", "{ is never closed"),
        ("\\[ a = b\n\n", "never closed"),
        (r"\[ a \le 1,000 \]", "whether “000” belongs"),
        (r"\[ a \approx b \]", r"\approx does not"),
        (r"\[ X \overset{d}{=} Y \]", "marked d"),
        (r"\[ \le b \]", "no left side"),
        pytest.param(r"\[" + r"\rm " * 5000 + r"x = 1 \]", "nested too deeply", id="fonts"),
    ],
)
def test_what_is_unclear_is_one_unread_step_and_reading_goes_on(tmp_path, display, cause):
    first, second = displayed(document(tmp_path, display + r"\[ 1 < 2 \]"))
    assert (cause in str(first.task), first.span.line, second.formula.text) == (True, 1, "1 < 2")


def test_a_row_that_may_be_a_factor_or_a_new_left_side_is_unclear():
    steps = displayed(
        read_claim(r"\begin{aligned} &a \le 2b \\ &(c - d)^2 \\ &\le e \end{aligned}")
    )
    assert ["not clear" in str(step.task) for step in steps] == [True, True]


def test_inline_relations_that_are_not_checked_are_counted(tmp_path):
    text = r"Let $a < b \le c$, \(x = 1\), $\sum_{i=1}^n x_i$, \$ = \$. Then $1 < 2$."
    found = checked(tmp_path, text)
    assert (found.inline_relations, [step.inline for step in found.steps]) == (3, [True])


PIECES = [
    r"\[",
    r"\]",
    r"$",
    r"$$",
    r"{",
    r"}",
    r"(",
    r")",
    r"[",
    r"]",
    r"&",
    r"\\",
    r"=",
    r"\le",
    r"+",
    r"-",
    r",",
    r".",
    r":",
    r"|",
    r"\|",
    r"^",
    r"_",
    r"x",
    r"y",
    r"1",
    r"#",
    r"%",
    r"\def",
    r"\let",
    r"\a",
    r"\b",
    r"#1",
    r"\newcommand",
    r"\ifx",
    r"\iffalse",
    r"\else",
    r"\fi",
    r"\begin{align}",
    r"\end{align}",
    r"\begin{cases}",
    r"\end{cases}",
    r"\begin{array}",
    r"\end{array}",
    r"\text",
    r"\quad",
    r"\left",
    r"\right",
    r"\overset",
    r"\label",
    r"\csname",
    r"\endcsname",
    r"\expandafter",
    r"\rm",
    r"\forall",
    r"\in",
    r"\sum",
    r"\int",
    r"\mathbb{E}",
    r"\hat",
    r"\frac",
    r"\dots",
    r"\langle",
    r"\rangle",
    r"\mid",
    r"\top",
    r"\input",
    r"\NewDocumentCommand",
    r"\underbrace",
    r"\nabla",
    r"\cdot",
    r"\implies",
    r"\{",
    r"\}",
    r"d",
    r"\Pr",
    r"\cup",
    r"\max",
]


@settings(max_examples=500)
@given(
    st.lists(st.sampled_from(PIECES), max_size=14), st.lists(st.sampled_from(PIECES), max_size=8)
)
def test_any_file_is_read_or_refused(tmp_path_factory, before, inside):
    text = rf"\[ x \le {' '.join(inside)} \] {' '.join(before)}"
    steps = displayed(document(tmp_path_factory.getbasetemp(), "\\[ 0 < 1 \\]" + text))
    for step in steps:
        with contextlib.suppress(Unread):
            assert not isinstance(step.task, Task) or Display(step.formula).readings(0)[0][0].latex
    assert steps[0].formula.text == "0 < 1"
