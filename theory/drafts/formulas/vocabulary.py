"""The TeX commands that the reader knows, each reduced to one spelling."""

import re

from theory.printing.names import ACCENTS, FONTS, LETTERS


def _table(groups: dict[str, str]) -> dict[str, str]:
    return {member: key for key, members in groups.items() for member in members.split()}


ALIASES = _table({
    r"\le": r"\leq \leqslant \leqq ≤", r"\ge": r"\geq \geqslant \geqq ≥", r"\ne": r"\neq ≠",
    "<": r"\lt", ">": r"\gt", "=:": r"\eqqcolon \eqcolon",
    ":=": r"\coloneqq \coloneq \triangleq \doteq \colonequals \defeq \eqdef",
    r"\succeq": r"\succcurlyeq ⪰", r"\preceq": r"\preccurlyeq ⪯",
    r"\in": "∈", "-": "−", r"\cdot": r"\times \ast * · × \bullet \cdotp", "/": r"\div",
    r"\frac": r"\dfrac \tfrac \cfrac \nicefrac \sfrac", r"\binom": r"\dbinom \tbinom",
    r"\ln": r"\log", r"\dots": r"\ldots \cdots \dotsc \dotsb \dotsm \hdots …",
    "|": r"\vert \arrowvert", r"\|": r"\Vert ‖ \parallel", r"\{": r"\lbrace", r"\}": r"\rbrace",
    "[": r"\lbrack \llbracket", "]": r"\rbrack \rrbracket", r"\langle": "⟨", r"\rangle": "⟩",
    r"\hat": r"\widehat \Hat", r"\tilde": r"\widetilde \Tilde", r"\vec": r"\Vec",
    r"\bar": r"\overline \widebar \Bar", r"\mathfrak": r"\frak", r"\perp": r"\bot",
    r"\check": r"\widecheck", r"\boldsymbol": r"\bm \pmb \mathbfit", r"\mathbf": r"\textbf",
    r"\mathrm": r"\mathtt \mathup", r"\mathbb": r"\mathds \mathbbm \mathbbold",
    ":": r"\colon \vcentcolon", r"\P": r"\Pr \Prob", r"\sgn": r"\sign", r"\infty": "∞",
    r"\to": r"\rightarrow \longrightarrow", r"\gets": r"\leftarrow", r"\mapsto": r"\longmapsto",
    r"\setminus": r"\backslash \smallsetminus", r"\emptyset": r"\varnothing",
    r"\bmod": r"\mod", r"\sharp": r"\#",
    "and": r"\land \wedge \cap", "or": r"\lor \vee \cup", "not": r"\neg \lnot",
    "for all": r"\forall", "exists": r"\exists",
    "implies": r"\implies \Rightarrow \Longrightarrow",
})  # fmt: skip
ALIASES |= {rf"\var{name}": "\\" + name for name in LETTERS if name[0].isupper()}
SPACING = {" ", "~", "\\ ", "\\\n", "\u00a0"} | {
    "\\" + name
    for name in (*",;:!/", "quad", "qquad", "displaystyle", "textstyle", "limits", "nolimits")
}
SIZING = re.compile(r"\\(left|right|middle|[Bb]igg?[lrm]?)")
MORE_FONTS = ("mathscr",)
PROSE = (
    "text",
    "textrm",
    "textup",
    "textnormal",
    "mbox",
    "hbox",
    "textit",
    "emph",
    "textsc",
    "textsf",
    "texttt",
)
TEXT = (*PROSE, "operatorname")
GROUPED = r"\fracboundgroup"  # What a brace above or below marks as one thing.

ORDERS_OF_MATRICES = (r"\succeq", r"\preceq", r"\succ", r"\prec")
ORDERS_OF_RATES = (r"\lesssim", r"\gtrsim", r"\asymp")
STEP_SIGNS = (
    "=",
    "<",
    ">",
    r"\le",
    r"\ge",
    r"\ne",
    ":=",
    "=:",
    *ORDERS_OF_MATRICES,
    *ORDERS_OF_RATES,
)
# Operations that are looser than + or have no fixed place beside it: they make their side opaque.
JOINING = ("and", "or", r"\pm", r"\mp", r"\setminus", r"\bmod", r"\oplus", r"\sqcup", r"\triangle")
FUNCTIONS = r"\exp \ln \sinh \cosh \tanh \sgn"
UNMODELLED_FUNCTIONS = r"\sin \cos \tan \cot \arctan \arcsin \arccos \det \dim \deg \lg \gcd"
LARGE_OPERATORS = r"\min \max \sup \inf \sum \prod \bigcup \bigcap"
UNMODELLED_OPERATORS = (
    r"\int \iint \oint \lim \limsup \liminf \argmin \argmax \esssup \bigotimes \bigoplus"
)
KINDS = _table({
    "REL": " ".join(STEP_SIGNS) + r" \in \notin \sim \approx \simeq \cong \equiv \propto"
           r" \ll \gg \subset \subseteq \subsetneq \supset \supseteq \prec \preceq"
           r" \succ \succeq \preccurlyeq \succcurlyeq \to \gets \mapsto \nleq \ngeq \ni \downarrow"
           r" \uparrow \rightsquigarrow",
    "SIGN": "+ -", "TIMES": r"\cdot / \circ \otimes \odot \star", "BANG": "!", "MARK": "'",
    "BAR": r"| \| \lvert \rvert \lVert \rVert",
    "OPEN": r"( [ \{ \lfloor \lceil \langle", "CLOSE": r") ] \} \rfloor \rceil \rangle",
    "SEPARATOR": r", ; : & \\ \mid", "DOTS": r"\dots \vdots \ddots", "STOP": ".",
    "NAME": r"\infty \nabla \imath \jmath \varkappa",
    "SYMBOL": r"\emptyset \partial \top \perp \sharp \dagger \aleph \angle",
    "WORD": " ".join(JOINING) + " not exists implies",
    "OPERATOR": rf"\P {FUNCTIONS} {UNMODELLED_FUNCTIONS} {LARGE_OPERATORS} {UNMODELLED_OPERATORS}",
}) | {"for all": "WORD"}  # fmt: skip
ENVIRONMENTS = _table(
    {"cases": "cases dcases cases* dcases*", "matrix": "matrix pmatrix bmatrix smallmatrix vmatrix"}
)
PAIRS: dict[str, dict[str, tuple[str, str]]] = {
    ":": {"=": ("REL", ":=")},
    "=": {":": ("REL", "=:")},
    "<": {"=": ("REL", r"\le")},
    ">": {"=": ("REL", r"\ge")},
    r"\mid": {r"\mid": ("BAR", r"\|")},
    r"\not": {"=": ("REL", r"\ne"), r"\in": ("REL", r"\notin")},
    r"\arg": dict.fromkeys([r"\min", r"\inf"], ("OPERATOR", r"\argmin"))
    | dict.fromkeys([r"\max", r"\sup"], ("OPERATOR", r"\argmax")),
}

# Scripts that are part of a name.
TRANSPOSED = r"^{\top}"
MARKS = {
    "+": "+",
    "-": "-",
    "*": "*",
    r"\ast": "*",
    r"\star": r"{\star}",
    r"\max": r"{\max}",
    r"\min": r"{\min}",
}
MARKS |= {
    r"\cdot": "*",
    "++": "{++}",
    ">0": "{>0}",
    r"\ge0": r"{\ge0}",
    r"\geq0": r"{\ge0}",
    "**": "{**}",
}
MARKS |= {
    name: f"{{{name}}}"
    for name in (r"\dagger", r"\circ", r"\perp", r"\pm", r"\sharp", r"\inf", r"\sup")
}
MARKS |= dict.fromkeys(
    [r"\top", r"\intercal", r"\mathsf{T}", r"\mathsfT", r"\mathrm{T}", r"\text{T}"], TRANSPOSED[1:]
)

_FONTS = ("mathbb", "mathbf", "mathrm", "mathsf")
STYLED = (
    {(font, letter): ("OPERATOR", "\\" + letter) for font in _FONTS for letter in "EP"}
    | {(font, name): ("OPERATOR", "\\" + name) for font in _FONTS for name in ("Var", "Cov")}
    | {(font, name): ("OPERATOR", r"\P") for font in _FONTS for name in ("Pr", "Prob")}
    | {
        (font, one): ("OPERATOR", r"\1")
        for font in ("mathbb", "mathbf", "boldsymbol")
        for one in ("1I" if font == "mathbb" else "1")
    }
    | {(font, "1"): ("OPERATOR", r"\1") for font in ("mathscr", "mathcal", "mathsf")}
    | {("mathbb", "V"): ("OPERATOR", r"\Var"), ("mathrm", "var"): ("OPERATOR", r"\Var")}
    | {("mathrm", "cov"): ("OPERATOR", r"\Cov"), ("mathrm", "e"): ("NAME", r"\mathrm{e}")}
    | {(font, "0"): ("NUMBER", "0") for font in ("mathbf", "boldsymbol")}
)
# Names that the field gives a meaning. Any other name is the author's own.
STANDARD_NAMES = {
    *("KL", "kl", "TV", "tr", "Tr", "trace", "rank", "diag", "diam", "dist", "VC", "VCdim"),
    *("Vcdim", "Pdim", "Ent", "Bin", "Ber", "Bern", "supp", "vol", "Vol", "card", "erf", "poly"),
    *("polylog", "relu", "ReLU", "softmax", "Lip", "conv", "span", "proj", "prox"),
}
FORGOTTEN_BACKSLASH = re.compile(r"(log|ln|exp|sqrt|max|min|sin|cos|abs|sum|floor|ceil) *[(_]")
# Written in italics, each of these would look like a product of letters.
ITALIC_WORDS = re.compile(
    r"(?:KL|TV|VC|VCdim|Var|Cov|Pr|Tr|Rad|Reg|err|Err)(?=[(\[_])"
    r"|[Rr]egret|[Ll]oss|[Rr]isk|OPT|MSE|UCB"
)


def is_known(command: str) -> bool:
    command = ALIASES.get(command, command)
    in_tables = (
        command in KINDS
        or command in SPACING
        or command in PAIRS
        or command.startswith((r"\begin", r"\end"))
    )
    names = (
        *LETTERS,
        *ACCENTS,
        *FONTS,
        *MORE_FONTS,
        *TEXT,
        "frac",
        "binom",
        "sqrt",
        "over",
        "choose",
        GROUPED[1:],
    )
    return in_tables or command[1:] in names
