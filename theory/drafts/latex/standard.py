"""What LaTeX and its usual packages define before a draft begins."""

import re
from functools import cache
from importlib import resources


def commands(names: str) -> frozenset[str]:
    return frozenset("\\" + name for name in names.split())


_DISPLAYS = "equation displaymath align alignat flalign gather multline eqnarray dmath IEEEeqnarray"
DISPLAYS = frozenset(name + star for name in [*_DISPLAYS.split(), "empheq"] for star in ("", "*"))
_INNER = "split aligned gathered alignedat array cases pmatrix bmatrix vmatrix"
_STRUCTURAL_ENVIRONMENTS = [*DISPLAYS, *f"{_INNER} matrix math proof subequations".split()]
# What the document tree is built from. A class restyles these, and they still mean the same.
STRUCTURAL = (
    commands("part chapter section subsection subsubsection paragraph subparagraph appendix item")
    | commands("label ref eqref cref Cref autoref cite citet citep caption footnote maketitle par")
    | commands(r"[ ] ( ) \ tag nonumber notag qed qedhere text emph textbf textit quad qquad")
    | commands(" ".join(f"{name} end{name}" for name in _STRUCTURAL_ENVIRONMENTS))
)
# The argument of each is text, even in a formula.
BOXES = commands(
    "text mbox hbox fbox textrm textup textnormal textit textbf textsf texttt textsc emph"
)
CONDITIONALS = commands(
    "if ifx ifcat ifnum ifdim ifodd ifcase iftrue iffalse ifmmode ifvmode ifhmode ifinner ifvoid "
    "ifhbox ifvbox ifeof ifdefined ifcsname iffontchar ifincsname"
)
_SWITCHES = re.compile(r"\\if(pdf|pdftex|PDFTeX|xetex|XeTeX|luatex|LuaTeX|CLASS\w+|\w*@[\w@]*)")
_NO_SWITCHES = re.compile(
    r"\\if(f|thenelse|toggle|bool|boolexpr|blank|str(equal|empty)|(cs)?(un)?def"
    r"(empty|void|string|equal|macro)?|(num|dim)(comp|equal|greater|less|odd)|.*[_:].*)"
)
_SET_BY_OTHERS = re.compile(r"\\(.*@.*|pdf.*|XeTeX.*|luatex.*|directlua|(the)?chapter|if.*)")


def resource(name: str) -> str:
    return resources.files(__package__).joinpath("packages", name).read_text("utf-8")


@cache
def _standard() -> frozenset[str]:
    return commands(re.sub("%.*", "", resource("standard.txt")))


def is_standard(name: str) -> bool:
    return name in _standard() or name in STRUCTURAL or name[1:] in list(",;:!{}|#$%&_ ")


def may_be_predefined(name: str) -> bool:
    """Whether the engine, the class or a package that is not read may well define it."""
    return _SET_BY_OTHERS.fullmatch(name) is not None


def is_conditional(name: str, following: str) -> bool:
    """Whether a command that the draft has not defined is one that \\fi closes."""
    if not name.startswith(r"\if") or _NO_SWITCHES.fullmatch(name):
        return False
    return name in CONDITIONALS or bool(_SWITCHES.fullmatch(name)) or following not in ("{", "[")
