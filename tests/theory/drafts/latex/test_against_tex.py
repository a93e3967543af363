"""TeX sets each input and what we expand it to, in one run. The two boxes must be the same."""

import random
import re
import shutil
import subprocess

import pytest

from theory.drafts.latex.expansion import Expander
from theory.drafts.latex.lexer import Token
from theory.drafts.latex.modes import Stretch, events
from theory.drafts.latex.sources import Sources
from theory.drafts.latex.standard import commands, resource

pytestmark = pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")

WRITTEN = r"""
\def\A{2n}$\frac1\A+\frac\A\A+\frac{\A}\A+\binom\A2$
\def\A{ab}$x^\A+x_\A+\sqrt\A+\sqrt[3]\A+\overline\A$
\def\A{ab}$\hat\A\bar\A\tilde\A\widehat\A\widetilde\A\vec\A\underline\A\dot\A$
\def\A{AB}$\mathbf\A\mathcal\A\mathbb\A\mathrm\A\boldsymbol\A\operatorname\A\text\A$
\newcommand\A[1]{\frac#12}$\A{ab}\A{{ab}}$
\def\A{x}{\def\A{y}\A}\A\begingroup\def\A{z}\A\endgroup\A\bgroup\def\A{w}\egroup\A
\def\A{x}{\def\A{y}{\gdef\A{z}}\A}\A{\gdef\A{u}\def\A{v}}\A
\def\A{x}{\def\A{y}}{\def\A{z}}\textbf{\def\A{w}}\A$\def\A{v}$\A
\def\A{1}\newenvironment{E}{a}{b}\begin{E}\renewcommand\A{2}\A\end{E}\A
\def\E{(}\def\endE{)}\begin{E}x\end{E}
\newenvironment{E}[2][o]{#1#2}{e}\begin{E}{a}\end{E}\begin{E}[p]b\end{E}
\NewDocumentEnvironment{E}{O{o} m}{#1}{#2}\begin{E}{a}\begin{E}[p]{b}x\end{E}\end{E}
\NewDocumentEnvironment{E}{m +b}{#2#1#2}{}\begin{E}{a} x\begin{E}by\end{E} \end{E}
\def\A{x}\let\B\A\def\A{y}\A\B\let\C= \A\C\let\D=a\D
\let\A\sqrt\def\sqrt#1{\A{2#1}}$\sqrt x$
\def\A{x}\edef\B{\A\noexpand\A\unexpanded{\A}}\def\A{y}\B
\def\A{x}\edef\A{\A\A}\edef\A{\A\A}\A
\def\A{x}\protected\def\B{\A}\DeclareRobustCommand\C{\A}\protected@edef\D{\B\C\A}\def\A{y}\D
\edef\A{\def\noexpand\B{b}}\ifdefined\B y\else n\fi\A\B
\def\A{B}\expandafter\def\csname\A\endcsname{b}\B\csname B\endcsname\@nameuse{B}
\def\A#1#2{#2#1}\def\B{xy}\A\B z\expandafter\A\B z
\def\A#1#2{#2#1}\def\B{\C}\def\C{xy}\expandafter\expandafter\expandafter\A\B
\def\A#1 #2.{#2#1}\A ab cd.\def\B(#1,#2){#2#1}\B({a,b},c)
\def\A#1#{[#1]}\A ab{c}
\def\A#1{\def\B##1{#1##1}}\A x\B y
\def\A#1ab{(#1)}\A aaab
\def\A{\futurelet\B\C}\def\C{\ifx\B*s\else n\fi}\A*\A+
\ifx\A\undefined u\else d\fi\ifx\A\B s\else d\fi\def\A{}\ifx\A\B s\else d\fi
\def\A{}\newcommand\B{}\newcommand*\C{}\ifx\A\empty y\fi\ifx\B\empty y\else n\fi\ifx\C\@empty y\fi
\def\A#1{}\newcommand\B[1]{}\long\def\C#1{}\ifx\A\B y\else n\fi\ifx\B\C y\else n\fi
\def\A#1.{}\def\B#1,{}\ifx\A\B y\else n\fi
\ifx\max\undefined u\else d\fi\ifx\max\min s\else d\fi\let\A\max\ifx\A\max s\fi
\expandafter\ifx\csname A\endcsname\relax r\fi\ifdefined\A d\fi\ifcsname B\endcsname d\else u\fi
\let\A\relax\ifx\A\undefined u\else d\fi\@ifundefined{A}{u}{d}\newcommand\A{a}\A
\providecommand\max{\min}\providecommand\A{a}\providecommand\A{b}$\max\A$
\def\A#1{\ifx\relax#1\relax e\else f\fi}\A{}\A{x}
\def\A#1{\if\relax\detokenize{#1}\relax e\else f\fi}\A{}\A{x}\A{\alpha}
\def\A{aa}\if\A y\else n\fi\if ab y\else n\fi\ifcat ab y\fi\ifcat a1 y\else n\fi
\if\ifx aa TT\else TF\fi y\else n\fi\if\ifx ab TT\else TF\fi y\else n\fi
\newif\ifA\ifA y\else n\fi{\Atrue\ifA y\fi}\ifA y\else n\fi{\global\Atrue}\ifA y\fi
\newif\ifA\iffalse\ifA a\else b\fi\else c\fi\unless\ifA d\fi
\iffalse\iffieldundef{a}{}{}$a\iff b$\fi x
\let\A\iffalse\let\B\fi\A a\B b
\def\A{2}\ifnum\A>1 y\else n\fi\ifnum-\A=-2y\fi\ifnum1=1\else n\fi\ifodd\A o\else e\fi
\ifcase2 a\or b\or c\else d\fi\ifcase5 a\or b\else d\fi\ifcase-1 a\or b\fi\ifcase0 a\or b\fi
\newcount\A\A=3 \advance\A by 4 \multiply\A2 {\A=0 }\the\A\divide\A4 \number\A
\number\numexpr(7+2)/2*-3\relax\romannumeral1994 \number"1F \number`a \number'17
\newcount\F\loop\advance\F1 \csdef{\@Alph\F}{x}\ifnum\F<3 \repeat\C\iffalse\ifx\repeat\fi
\newcounter{F}\stepcounter{F}{\addtocounter{F}{2}}\theF\alph{F}\ifnum\value{F}=3 y\fi
\def\A{\ifmmode m\else t\fi}\A$\A\text{\A$\A$}$\ensuremath{\A}
\newcommand\A[2][n]{#1#2}\A a\A[m]b\A [{]}] c\A[]d
\def\A{\@ifstar{s}{n}}\A*\A x\def\B{\@ifnextchar[{o}{n}}\B [\B x
\NewDocumentCommand\A{s o m}{\IfBooleanT{#1}{s}\IfValueT{#2}{#2}#3}\A*[a[b]c]d\A e
\NewDocumentCommand\A{m O{#1} D(){d}}{#1#2#3}\A a x\A a[b](c(d))
\NewDocumentCommand\A{t+ r<> g}{\IfBooleanTF{#1}{p}{m}#2\IfValueT{#3}{#3}}\A+<a>{b}\A<c>x
\NewDocumentCommand\A{E{^_}{{u}{d}}}{#1#2}\A_a\A^b_c\A_e^f\A x
\NewDocumentCommand\A{m !o}{#1\IfValueT{#2}{(#2)}}\A a[b]\A a [b]
\NewDocumentCommand\A{u{..} l}{#2#1}\A a.b..cd{e}
\newcommand\A[1][]{\ifthenelse{\equal{#1}{}}{e}{#1}}\A\A[x]
\newboolean{A}\setboolean{A}{True}\ifthenelse{\boolean{A}\and\not\(1>2\or2=3\)}{y}{n}
\ifthenelse{\isundefined{\A}\OR1<0}{y}{n}\ifthenelse{\isodd{4}}{y}{n}
\newtoggle{A}\iftoggle{A}{y}{n}{\toggletrue{A}\iftoggle{A}{y}{n}}\nottoggle{A}{y}{n}
\def\A{}\ifdef{\A}{y}{n}\ifundef{\B}{y}{n}\ifdefempty{\A}{y}{n}\ifblank{ }{y}{n}\ifstrempty{ }{y}{n}
\ifstrequal{a}{a}{y}{n}\ifnumless{1+1}{3}{y}{n}\csdef{A}{a}\csuse{A}\csuse{B}
\def\A{a}\appto\A{b}\preto\A{c}\g@addto@macro\A{d}\A
\def\do#1{(#1)}\docsvlist{a, b,{c,d}}\@for\A:=x,y\do{\A\A}\@tfor\B:=p{qr}\do{\B.}
\def\A{b}\uppercase{a\A}\lowercase{AB}\MakeUppercase{a\A}
\def\A#1{\ifx\A#1\else(#1)\expandafter\A\fi}\A xyz\A
\def\A{x}$\begin{aligned}\def\A{y}\A&\A\\\A\end{aligned}$
""".strip().splitlines()
LINES = [
    "a%\n   b",
    "\\def\\A{x}\\A  \n  b \n c",
    "\\def\\A{x}\\A% c\n b\\ \n  c",
    "\\newcommand{\\A}%\n[1]\n{(#1)}\\A\n{a}",
]
ARITIES = {"A": 0, "B": 0, "C": 1, "D": 2}


class Programs:
    """Seeded programs that TeX runs without an error. A macro calls only those before it."""

    def __init__(self, seed):
        self.choice = random.Random(seed).choice

    def text(self, names, depth, parameters=0):
        return "".join(self.piece(names, depth, parameters) for _ in range(self.choice([1, 2, 3])))

    def piece(self, names, depth, parameters):
        kind = self.choice(["letter", "call", "call", "test"]) if depth and names else "letter"
        if kind == "letter":
            return self.choice([*"abxy", *(f"#{k + 1}" for k in range(parameters))])
        first, second = (self.text(names, depth - 1, parameters) for _ in range(2))
        if kind == "test":
            return self.test(names) + first + self.choice(["", rf"\else {second}"]) + r"\fi "
        name = self.choice(names)
        call = self.choice([rf"\{name} ", rf"\csname {name}\endcsname "])
        arguments = [self.choice([f"{{{text}}}", "z", r"\A "]) for text in (first, second)]
        return call + "".join(arguments[: ARITIES[name]])

    def test(self, names):
        one, other = (self.choice(names) for _ in range(2))
        plain = [r"\ifA ", r"\iftrue ", r"\unless\ifA ", r"\ifdefined\F ", r"\ifodd\E "]
        return self.choice([*plain, rf"\ifx\{one}\{other} ", r"\ifnum\E>1 ", r"\ifcase\E c\or "])

    def definition(self, name):
        names = list(ARITIES)
        body = self.text(names[: names.index(name)], 2, ARITIES[name])
        marks = "#1#2"[: 2 * ARITIES[name]]
        forms = [rf"\{definer}\{name}{marks}{{{body}}}" for definer in ("def", "gdef", "long\\def")]
        forms += [rf"\expandafter\def\csname {name}\endcsname{marks}{{{body}}}"]
        forms += [rf"\{definer}\{name}{marks}{{{body}}}" for definer in ("edef", "xdef")]
        return self.choice(forms)

    def statement(self, depth):
        kind = self.choice(
            ["text", "text", "define", "set", "group", "test"] if depth else ["text"]
        )
        if kind == "text":
            return self.text(list(ARITIES), 2)
        if kind == "define":
            return self.definition(self.choice(list(ARITIES)))
        if kind == "set":
            settings = [r"\Atrue ", r"\Afalse ", r"\let\B\A ", r"\let\F\C ", r"\advance\E1 "]
            return self.choice(["", r"\global"]) + self.choice(settings)
        inside = self.statements(depth - 1)
        if kind == "test":
            return self.test(list(ARITIES)) + inside + r"\else " + self.statement(0) + r"\fi "
        groups = ["{%s}", r"\begingroup %s\endgroup ", r"\begin{G}%s\end{G}", r"\mbox{%s}"]
        return self.choice(groups) % inside

    def statements(self, depth):
        return "".join(self.statement(depth) for _ in range(4))

    def program(self):
        start = r"\newif\ifA\countdef\E=200 \E=0 \newenvironment{G}{\def\A{g}}{\A}"
        return start + "".join(map(self.definition, ARITIES)) + self.statements(3) + r"\A\B"


GENERATED = [Programs(seed).program() for seed in range(150)]
INPUTS = [*WRITTEN, *LINES, *GENERATED]
PREAMBLE = r"""\documentclass{article}
\usepackage{amsmath,amssymb,amsthm,mathtools,xparse,ifthen,etoolbox}
\showboxdepth=99 \showboxbreadth=99999 \makeatletter
\def\fresh{\@for\name:=A,B,C,D,E,F,G,ifA,endE\do{\global\cslet{\name}\undefined}}
\def\shown#1{\wlog{^^JBOX #1}\showbox0 \wlog{^^JEND}}
\begin{document}
"""


def expansion(text, folder):
    path = folder / "input.tex"
    expander = Expander(Sources({path: r"\makeatletter " + text}))
    tokens = []
    for event in events(expander, path):
        tokens += [Token("$"), *event.tokens, Token("$")] if isinstance(event, Stretch) else [event]
    assert expander.notices == []
    own = re.compile(r"\\(begin|end)\{[EG]\}")
    kept = [token for token in tokens if not own.fullmatch(token.text)]
    return "".join(spelling(token.text) for token in kept)


def spelling(text):
    return r"\space " if text == " " else text + " " if re.fullmatch(r"\\[a-z]+", text) else text


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tex")
    lines = [PREAMBLE]
    for at, text in enumerate(INPUTS):
        for name, content in (("input", text), ("ours", expansion(text, folder))):
            lines.append(rf"\fresh\setbox0\hbox{{\ttfamily {content}}}\shown{{{name} {at}}}")
    for name in commands(re.sub("%.*", "", resource("standard.txt"))):
        lines.append(rf"\ifcsname {name[1:]}\endcsname\else\wlog{{UNDEFINED {name[1:]}}}\fi")
    (folder / "all.tex").write_text("\n".join([*lines, r"\end{document}"]))
    command = ["pdflatex", "-interaction=batchmode", "-draftmode", "all.tex"]
    subprocess.run(command, cwd=folder, capture_output=True, timeout=120, check=False)
    return (folder / "all.log").read_text("latin-1")


@pytest.fixture(scope="module")
def boxes(log):
    return dict(re.findall(r"BOX (\w+ \d+)\n(.*?)\n! OK", log, re.DOTALL))


def test_tex_finds_no_error_and_knows_each_standard_command(log):
    assert re.findall(r"^(?:! (?!OK)|UNDEFINED).*", log, re.MULTILINE) == []


@pytest.mark.parametrize("at", range(len(INPUTS) - len(GENERATED)))
def test_a_written_input_is_expanded_as_by_tex(boxes, at):
    assert boxes[f"ours {at}"] == boxes[f"input {at}"], INPUTS[at]


def test_generated_programs_are_expanded_as_by_tex(boxes):
    places = range(len(INPUTS) - len(GENERATED), len(INPUTS))
    assert [INPUTS[at] for at in places if boxes[f"ours {at}"] != boxes[f"input {at}"]] == []
    assert len({boxes[f"input {at}"] for at in places}) > len(places) * 0.9
