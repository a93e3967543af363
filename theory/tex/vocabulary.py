"""The TeX commands and the words that the reader knows, each reduced to one spelling."""

import re


def _table(groups: dict[str, str]) -> dict[str, str]:
    return {member: key for key, members in groups.items() for member in members.split()}


ALIASES = _table({
    r"\le": r"\leq \leqslant \leqq ≤", r"\ge": r"\geq \geqslant \geqq ≥", r"\ne": r"\neq ≠", "<": r"\lt", ">": r"\gt",
    ":=": r"\coloneqq \triangleq \doteq", r"\in": "∈", "-": "−", r"\cdot": r"\times \ast * · ×",
    r"\frac": r"\dfrac \tfrac \cfrac \nicefrac", r"\binom": r"\dbinom \tbinom", r"\ln": r"\log",
    r"\dots": r"\ldots \cdots \dotsc",
    "|": r"\vert", r"\{": r"\lbrace", r"\}": r"\rbrace", "[": r"\lbrack \llbracket", "]": r"\rbrack \rrbracket",
    r"\hat": r"\widehat", r"\tilde": r"\widetilde", r"\bar": r"\overline", r"\boldsymbol": r"\bm", ":": r"\colon",
    r"\mathbb": r"\mathds \mathbbm", r"\P": r"\Pr \Prob", r"\sgn": r"\sign", r"\infty": "∞",
    "and": r"\land \wedge \cap", "or": r"\lor \vee \cup", "not": r"\neg \lnot", "for all": r"\forall",
    "exists": r"\exists",
})  # fmt: skip
SPACING = {
    " ",
    "~",
    "\\ ",
    "\\\n",
    *[
        r"\,",
        r"\;",
        r"\:",
        r"\!",
        r"\quad",
        r"\qquad",
        r"\displaystyle",
        r"\textstyle",
        r"\limits",
        r"\nolimits",
        r"\nonumber",
        r"\notag",
    ],
}
SIZING = re.compile(r"\\(left|right|[Bb]igg?[lrm]?)")
MORE_FONTS = ("mathscr",)
TEXT = ("text", "textrm", "textup", "textnormal", "mbox", "operatorname")

KINDS = _table({
    "REL": r"= < > \le \ge \ne \in \notin :=", "SIGN": "+ -", "TIMES": r"\cdot /", "BANG": "!", "MARK": "'", "BAR": "|",
    "OPEN": r"( [ \{ \lvert \lfloor \lceil", "CLOSE": r") ] \} \rvert \rfloor \rceil", "SEPARATOR": r", ; : & \\",
    "BEGIN": r"\begin{cases} \begin{dcases}", "END": r"\end{cases} \end{dcases}", "DOTS": r"\dots", "STOP": ".",
    "NAME": r"\infty", "WORD": "and or not exists",
    "OPERATOR": r"\exp \ln \sinh \cosh \tanh \sgn \sin \cos \tan \arctan "
                r"\min \max \sup \inf \sum \prod \bigcup \bigcap",
}) | {"for all": "WORD"}  # fmt: skip
PAIRS = {
    ":": {"=": ("REL", ":=")},
    "<": {"=": ("REL", r"\le")},
    ">": {"=": ("REL", r"\ge")},
    r"\not": {"=": ("REL", r"\ne"), r"\in": ("REL", r"\notin")},
}
KINDS[r"\P"] = "OPERATOR"

# Scripts that are part of a name.
MARKS = {"+": "+", "-": "-", "*": "*", r"\ast": "*", r"\star": r"{\star}", r"\max": r"{\max}", r"\min": r"{\min}"}
MARKS |= {r"\cdot": "*", "++": "{++}", ">0": "{>0}", r"\ge0": r"{\ge0}", r"\geq0": r"{\ge0}"}

_FONTS = ("mathbb", "mathbf", "mathrm", "mathsf")
STYLED = (
    {(font, letter): ("OPERATOR", "\\" + letter) for font in _FONTS for letter in "EP"}
    | {(font, name): ("OPERATOR", "\\" + name) for font in _FONTS for name in ("Var", "Cov")}
    | {(font, one): ("OPERATOR", r"\1") for font in ("mathbb", "mathbf", "boldsymbol") for one in "1I"}
    | {("mathbb", "V"): ("OPERATOR", r"\Var"), ("mathrm", "var"): ("OPERATOR", r"\Var")}
    | {("mathrm", "cov"): ("OPERATOR", r"\Cov"), ("mathrm", "e"): ("NAME", r"\mathrm{e}")}
)

_WORDS = {
    "and": "and", "or": "or", "not": "not", "if": "if", "when": "if", "for": "if", "otherwise": "otherwise",
    "else": "otherwise", "for all": "for all", "for every": "for all", "for each": "for all", "for any": "for all",
    "random": "random", "random variable": "random", "random variables": "random", "constant": "constant",
    "constants": "constant", "deterministic": "constant", "function": "function", "functions": "function",
    "independent": "independent", "i.i.d.": "iid", "iid": "iid", "real": "real", "integer": "integer",
    "integers": "integer", "even": "even", "odd": "odd", "finite": "finite", "event": "event", "events": "event",
    "positive": "positive", "nonnegative": "nonnegative", "non-negative": "nonnegative", "is": "is", "are": "is",
    ",": ",",
}  # fmt: skip
_WORD = re.compile(r"\s*(" + "|".join(map(re.escape, sorted(_WORDS, key=len, reverse=True))) + r")(?![A-Za-z])")


def words(text: str) -> list[str] | None:
    """The known words that make up the text, if it holds no others."""
    return None if _WORD.sub("", text).strip() else [_WORDS[word] for word in _WORD.findall(text)]
