"""Every display that TeX would set is a formula or a warning, and nothing else is."""

import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.latex import read, read_from
from theory.drafts.latex.expansion import Expander
from theory.drafts.latex.lexer import FAULT, text_of
from theory.drafts.latex.modes import Directive
from theory.drafts.latex.sources import Sources

D = r"\[ (a+b)^2 \le a^2+b^2 \]"
FOUND = [r"(a+b)^2\lea^2+b^2"]


def document(body, kind="{article}"):
    return rf"\documentclass{kind}\begin{{document}}{body}\end{{document}}"


def faults(reading):
    tokens = [token for stretch in reading.stretches for token in stretch.tokens]
    return [token.text.removeprefix(FAULT) for token in tokens if token.text.startswith(FAULT)]


SUBFILES = {
    "c1_tex": document("One", "[main]{subfiles}"),
    "c2_tex": document(D, "[main]{subfiles}") + r"\[ 1 = 0 \]",
}


@pytest.mark.parametrize(
    ("text", "files"),
    [
        (r"\subfile{c1}\subfile{c2}", SUBFILES),
        (document(r"\subfile{c1}\subfile{c2}"), SUBFILES),
        (r"\input{fig}" + D, {"fig_tex": document("picture", "[tikz]{standalone}")}),
        (document(r"\includestandalone[a]{fig}" + D), {"fig_tex": document("", "{standalone}")}),
        (r"\InputIfFileExists{part}{}{}\InputIfFileExists{no}{\[1\]}{}", {"part_tex": D}),
        (
            r"\input{head}" + D + r"\input{foot}\[1\]",
            {"head_tex": document("")[:-14], "foot_tex": r"\end{document}"},
        ),
        (
            r"\import{a/}{b}",
            {
                "a__b_tex": r"\subimport{c/}{d}",
                "a__c__d_tex": r"\input{e}",
                "a__c__e_tex": D,
                "e_tex": r"\[1\]",
            },
        ),
        (r"\makeatletter\def\input@path{{a/}}\input{b}", {"a__b_tex": D}),
        (r"\def\f{part}\input\f\relax", {"part_tex": D}),
        (r"\input{part}", {"part_tex": "\\endinput " + D + "\n\\[1\\]"}),
        (r"\input{part}", {"part_tex": "\\ifpdf\\endinput\\fi\n" + D}),
        (r"\usepackage{own}" + D, {"own_sty": r"\setbox0\hbox{$}\ifnum\x>1 {\[1\]"}),
        (r"\newenvironment{eqs}{\align}{\endalign}\begin{eqs}" + D[2:-2] + r"\end{eqs}", {}),
        (r"\def\b{\csname align*\endcsname}\b" + D[2:-2] + r"\csname endalign*\endcsname", {}),
        (
            r"\let\o\equation\let\e\endequation"
            r"\renewenvironment{equation}{\o}{\e}\begin{equation}" + D[2:-2] + r"\end{equation}",
            {},
        ),
        (r"\NewEnviron{e}{\begin{gather}\BODY\end{gather}}\begin{e}" + D[2:-2] + r"\end{e}", {}),
        (r"\begin{dmath}[label={e}]" + D[2:-2] + r"\end{dmath}", {}),
        ("$$" + D[2:-2] + r"\eqno(1)$$", {}),
        (r"\iffalse \iffieldundef{a}{}{} \newif\ifa \fi" + D, {}),
        (r"\lstinline[language=C]|$x| \verb*%$% \mintinline{c}{$} \url{%$}" + D, {}),
        (r"\lstMakeShortInline| |$| $|x|$" + D, {}),
        (r"\newcommand\bv{\begin{verbatim}}" + D + r"\bv \[1\] \end{verbatim}", {}),
        (r"\lstnewenvironment{code}[1][]{}{}\begin{code}$%\end{code}" + D, {}),
        (r"\newenvironment{h}{\comment}{\endcomment}\begin{h}\[1\]\end{h}" + D, {}),
        (r"\excludecomment{old}\begin{old}\[1\]\end{old}" + D, {}),
        (r"\newenvironment{comment}{}{}\begin{comment}" + D + r"\end{comment}", {}),
        (r"\begin{tabular}{>{$}c<{$}}\end{tabular}" + D, {}),
        (r"\section{\texorpdfstring{$L^2$}{L^2}}\includegraphics[width=1cm]{a}" + D, {}),
        (r"\AtEndDocument{\input{part}}" + document("") + r"\[1\]", {"part_tex": D}),
        (r"\alt<2->{a}{" + D + "}", {}),
        (r"\end{}" + D, {}),
        (r"\only<2>{" + D + "}", {}),
        (r"\begin{tikzpicture}\draw plot (\x,\x^2);\end{tikzpicture}" + D, {}),
    ],
)
def test_the_display_is_found(text, files):
    reading = read(text, **files)
    assert (reading.displays, reading.warnings) == (FOUND, [])
    assert all(stretch.is_closed for stretch in reading.stretches)


@pytest.mark.parametrize(
    ("text", "opening", "formula"),
    [
        (r"\begin{xalignat}{2} a&=b \end{xalignat}", "alignat", "{2}a&=b"),
        (r"\begin{subeqnarray} a&=&b \slabel{x}\end{subeqnarray}", "eqnarray", r"a&=&b\label{x}"),
        (
            r"\begin{numcases}{a=} b & c \end{numcases}",
            "equation",
            r"a=\begin{cases*}b&c\end{cases*}",
        ),
        ("\\begin{mathpar} a=b \\and c=d\n\ne=f \\end{mathpar}", "gather*", r"a=b\\c=d\\e=f"),
    ],
)
def test_an_unusual_display_becomes_one_of_amsmath(text, opening, formula):
    reading = read(text)
    assert (reading.displays, reading.stretches[0].opening) == ([formula], rf"\begin{{{opening}}}")


@pytest.mark.parametrize(
    ("text", "message", "displays"),
    [
        ("\\iffalse\n" + D, r"\iffalse is never closed by \fi", []),
        ("\\begin{verbatim}\n" + D, r"\begin{verbatim} is never closed", []),
        ("It costs 5$.\n\n" + D, "this $ is never closed", FOUND),
        ("It costs 5$.\n" + D, "this $ is never closed", FOUND),
        ("\\textbf{5$} and\n$x$" + D, "this $ is never closed", FOUND),
        ("\\verb|a\n" + D, r"\verb is not closed in its line", FOUND),
        ("\\def\\a#1.{}\\a\n" + D, "never closed by .", FOUND),
        ("\\beq\n(a+b)^2 \\le a^2+b^2 \\eeq", r"\beq may open one", []),
        ("\\be\na = b \\ee", r"\be may open one", []),
        ("\\begin{myeqn}\na = b \\end{myeqn}", r"\begin{myeqn} may open one", []),
        (r"\eq{a \le \frac12}", "mathematics stands where no formula was seen", []),
        (r"\eqn{a = b}", r"\eqn may open one", []),
        (r"\mine{a^2 = b}", "mathematics stands where no formula was seen", []),
        ("\\ifarxiv\n" + D + "\\fi", r"not known which branch of \ifarxiv", FOUND),
        (r"\ifa\expandafter\def\else\expandafter\gdef\fi\a{}", "only the first is read", []),
        (r"\else " + D, r"this \else belongs to no test", FOUND),
        (r"\catcode`\!=3 " + D, r"\catcode is not followed", FOUND),
        (r"\newcommand\a{1}\newcommand\a{2}\[\a\]", "keeps its first meaning", ["1"]),
    ],
)
def test_what_cannot_be_followed_is_a_warning_where_it_begins(text, message, displays):
    reading = read("First\n\n" + text)
    ((line, warning),) = reading.warnings
    assert (line, message in warning, reading.displays) == (3, True, displays)


def test_an_included_file_that_cannot_be_read_costs_only_itself(tmp_path):
    (tmp_path / "main.tex").write_text(r"\input{figure.pdf}" + D)
    (tmp_path / "figure.pdf").write_bytes(b"%PDF-1.5")
    reading = read_from(Sources(), tmp_path / "main.tex")
    assert (reading.displays, "but a PDF" in reading.warnings[0][1]) == (FOUND, True)


@pytest.mark.parametrize(
    ("preamble", "formula", "meaning"),
    [
        (r"\newcommand\nn{2n}", r"\frac1\nn", r"\frac1{2n}"),
        (r"\def\c{1}\newenvironment{n}{\par}{\par}\begin{n}\def\c{2}\end{n}", r"\c", "1"),
        (r"\ifx\kk\undefined\newcommand\kk{2}\else\renewcommand\kk{3}\fi", r"\kk", "2"),
        (r"\providecommand{\max}{\min}", r"\max", r"\max"),
        (r"\usepackage{physics}", r"2\qty{a+b}\qty(c)", r"2\left\{a+b\right\}(c)"),
        (r"\usepackage{physics}", r"\abs\Big{x}\log[2](y)", r"\left\lvertx\right\rvert\log^{2}(y)"),
        ("", r"\alert<2>{x^2}\pause\uncover<3->{+1}\only<4->{+2}\color<2>{red}", "x^2+1+2"),
        (r"\ifpdf\def\a{1}\else\def\a{1}\fi", r"\a", "1"),
        (r"\ifpdf\def\a{1}\fi\newcommand\a{2}", r"\a", "2"),
        (r"\@ifpackageloaded{x}{\def\n{1}}{}\unknown{\def\m{2}}", r"\n\m", "12"),
        (r"\newcount\C\C=1 \ifnum\C=1 \def\a{1}\else\def\a{2}\fi", r"\a", "1"),
        (r"\documentclass{a}\AtBeginDocument{\def\a{2}}\def\a{1}\begin{document}", r"\a", "2"),
        (r"\foreach\x in {A,...,C}{\csxdef{c\x}{\noexpand\mathcal{\x}}}", r"\cB", r"\mathcal{B}"),
        (r"\newcommandx\f[3][1=a,3=c]{#1#2#3}", r"\f{b}\f[x]y[z]", "abcxyz"),
        (
            r"\let\l\left\let\r\right\def\left{\mathopen{}\mathclose\bgroup\l}"
            r"\def\right{\aftergroup\egroup\r}",
            r"2\left(a+b\right)",
            r"2\left(a+b\right)",
        ),
        (r"\let\vec\relax\usepackage{accents}", r"\vec x", r"\vecx"),
        (r"\def\quad{+}\def\left{+}", r"\qquad\abs{x}", r"\quad\left\lvertx\right\rvert"),
        (r"\newunicodechar{≤}{<}\DeclareUnicodeCharacter{2265}{>}", "a≤b≥c", "a<b>c"),
        ("", r"\mbox{\boldmath $x$}^½", r"\boldsymbol{x}^{\frac{1}{2}}"),
        (r"$\a$\def\a{1}", r"x\a", "x1"),
        ("", r"\action x\alt a\del b\del{c}", r"\actionx\alta\delb\left(c\right)"),
        (r"\documentclass{beamer}", r"\action<2>{x}\alt<2->{a}{b}\visible{c}", "xac"),
        (r"\def\R{\ensuremath{R}}", r"\R\text{ in \R}", r"R\text{in$R$}"),
    ],
)
def test_a_formula_means_what_tex_sets(preamble, formula, meaning):
    reading = read(rf"\makeatletter {preamble} \[{formula}\]")
    assert (reading.displays, reading.warnings) == ([meaning], [])


@pytest.mark.parametrize(
    ("preamble", "formula", "cause"),
    [
        ("", r"\ifarxiv 1\else 2\fi", r"which branch of \ifarxiv"),
        ("", r"\ifnum\value{page}>1 a\fi", r"which branch of \ifnum"),
        ("", r"\ifdim\linewidth>3cm a\fi", r"which branch of \ifdim"),
        ("", r"\ifthenelse{\lengthtest{1pt<2pt}}{a}{b}", r"which branch of \ifthenelse"),
        ("", r"\only<1>{a}", "from slide to slide"),
        ("", r"\alt<2>{a}{b}", "from slide to slide"),
        (r"\ifpdf\def\a{1}\else\def\a{2}\fi", r"\a", r"the meaning of \a is not known"),
        (r"\def\a{1}\ifpdf\gdef\a{2}\fi\let\b\a", r"\b", "a test whose outcome is not known"),
        (r"\ifx\pdfoutput\undefined\def\log{\exp}\fi", r"\log", r"the meaning of \log"),
        (r"\iftoggle{a}{\def\a{1}}{\def\a{2}}", r"\a", r"the meaning of \a"),
        (r"\newif\ifa\ifpdf\atrue\fi", r"\ifa 1\fi", "which branch"),
        (r"\edef\a{\ifpdf 1\else 2\fi}", r"\a", r"which branch of \ifpdf"),
        (r"\def\a{1}\unknown{x}{\def\a{2}}", r"\a", r"in an argument of \unknown"),
        (r"\def\a{1}\patchcmd{\a}{1}{2}{}{}", r"\a", r"changed by \patchcmd"),
        (r"\NewDocumentCommand\a{>{\SplitList{,}}m}{#1}", r"\a{1,2}", "not followed"),
        (r"\def\x{1}\foreach\x in {2,3}{$\x$}", "", r"the meaning of \x"),
        ("", "√ab", "how far √ reaches"),
        ("", "1½", "a sum or a product"),
        ("", "a ⊠ b", "U+22A0"),
    ],
)
def test_what_is_not_known_is_a_fault_of_the_formula(preamble, formula, cause):
    assert cause in faults(read(rf"{preamble} \[{formula}\]"))[0]


def test_a_bracket_that_is_never_closed_is_no_option():
    assert read(r"\begin{dmath}[0, 1) \end{dmath}").displays == ["[0,1)"]


def test_a_display_that_tex_may_not_set_says_so():
    reading = read(r"\ifarxiv \[a\] \else \[b\] \fi \[c\]")
    assert [stretch.is_certain for stretch in reading.stretches] == [False, False, True]


def test_a_package_is_given_its_options():
    own = r"""\newif\ifa\DeclareOption{a}{\atrue}\DeclareOption{b}{\afalse}\DeclareOption*{}
    \ExecuteOptions{b}\ProcessOptions\relax \ifa\def\n{1}\else\def\n{2}\fi"""
    assert read(r"\usepackage[a]{own}\[\n\]", own_sty=own).displays == ["1"]
    assert read(r"\documentclass[a]{book}\usepackage{own}\[\n\]", own_sty=own).displays == ["1"]
    assert read(r"\usepackage{own}\[\n\]", own_sty=own).displays == ["2"]


def test_a_class_that_restyles_the_structure_does_not_hide_it():
    own = r"""\renewcommand\section{\@startsection{section}{1}}\def\equation{$$\@eqnnum}
    \def\name#1{\@mkboth{#1}}"""
    text = r"\documentclass{own}\section{A}\name{B}\begin{equation}a\end{equation}"
    assert read(text, own_cls=own).shown == r"\section{A}\name{B}«a»"


@pytest.mark.parametrize(
    ("formula", "latex"),
    [
        ("√x + √12.5 + √(a+(b)) + ∛{y}", r"\sqrt{x} + \sqrt{12.5} + \sqrt{a+(b)} + \sqrt[3]{y}"),
        ("½x⁻¹ + aᵢ₊₁²", r"\frac{1}{2}x^{-1} + a_{i+1}^{2}"),
        ("a – b − c ⩽ d\u200b\u00a0× µ", r"a - b - c \le d \times \mu"),
        ("𝔼 𝑥 ∈ ℝ, 𝛼, ℱ, 𝐯", r"\mathbb{E} x \in \mathbb{R}, \alpha, \mathcal{F}, \mathbf{v}"),
        (r"\text{Cauchy–Schwarz, é}", r"\text{Cauchy–Schwarz, é}"),
    ],
)
def test_unicode_in_a_formula_becomes_latex(formula, latex):
    assert text_of(read(rf"\[{formula}\]").stretches[0].tokens) == latex


def test_what_unicode_becomes_keeps_its_span():
    tokens = read(r"\[√x–y⁻¹\pause½\]").stretches[0].tokens
    places = [(token.text, token.span.text) for token in tokens if token.text not in "{}"]
    assert places == [
        (r"\sqrt", "√"), ("x", "x"), ("-", "–"), ("y", "y"), ("^", "⁻¹"), ("-", "⁻"), ("1", "¹"),
        (r"\frac", "½"), ("1", "½"), ("2", "½"),
    ]  # fmt: skip


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_file_reads_the_same_however_it_is_saved(tmp_path, encoding, newline):
    text = "Fréchet % note\n% given: a > 0\n\\[ a – \\alpha\n b \\]\n \n$x\n\n"
    (tmp_path / "a.tex").write_text(text, encoding, newline=newline)
    reading = read_from(Sources(), tmp_path / "a.tex")
    (comment,) = (event for event in reading.events if isinstance(event, Directive))
    assert reading.shown == r"Fréchet«a-\alphab»\par‹x›\par"
    assert (comment.span.text, reading.warnings[0][0]) == ("% given: a > 0", 6)
    assert reading.stretches[0].span.text == f"\\[ a – \\alpha{newline} b \\]"


def test_a_file_in_two_encodings_has_a_fault_in_each_display_that_is_garbled(tmp_path):
    (tmp_path / "a.tex").write_bytes(b"% caf\xe9\n" + r"\[a ≤ b\] \[a × b = c\]".encode())
    reading = read_from(Sources(), tmp_path / "a.tex")
    first = [next(t for t in s.tokens if t.text.startswith(FAULT)) for s in reading.stretches]
    assert ["may mix UTF-8" in token.text for token in first] == [True, True]


def test_a_comment_between_arguments_is_no_argument():
    reading = read("\\def\\a#1#2{#2#1}\\[\\a{x}% by: Jensen\n{y}\\]")
    assert (reading.events[0].text, reading.displays) == ("Jensen", ["yx"])


def test_a_comment_changes_nothing_in_the_document():
    assert read(
        "\\def\\a{1}{\\def\\a{2}\\iftrue\n% given: }\\fi\\def\\a{3}\n\\[\\a\\]\\fi}"
    ).displays == ["2"]


KNOWN = Expander(Sources())
PIECES = sorted(name for name in {*KNOWN.commands, *KNOWN.expandables} if " " not in name)
SYNTAX = [*"{}{}[]$#1=,<>*x√²|\n", r"\a", "{a}", "{document}", "{align}", r"\[", r"\]", "%by:\n"]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES) | st.sampled_from(SYNTAX), max_size=16))
def test_any_text_is_read(pieces):
    assert read(r"\makeatletter\[0\]" + " ".join(pieces)).displays[0] == "0"


def test_reading_imports_nothing_heavy():
    code = (
        "import sys, theory.drafts.latex.projects, theory.drafts.latex.modes; print(*sys.modules)"
    )
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert not {"sympy", "numpy", "z3"} & set(loaded.stdout.split())
