"""What kind of atom each character and standard command makes."""

from theory.drafts.rules.usage.atoms import Kind
from theory.printing.names import LETTERS


def commands(names: str) -> list[str]:
    return ["\\" + name for name in names.split()]


def _aliases(groups: dict[str, str]) -> dict[str, str]:
    return {member: key for key, members in groups.items() for member in members.split()}


GREEK = frozenset(commands(" ".join(LETTERS)))
ALIASES = {character: "\\" + name for name, character in LETTERS.items()} | _aliases({
    r"\le": r"\leq \leqslant \leqq ≤", r"\ge": r"\geq \geqslant \geqq ≥", r"\ne": r"\neq ≠",
    "<": r"\lt", ">": r"\gt", r"\in": "∈", "-": "−", ":": r"\colon",
    ":=": r"\coloneqq \coloneq \triangleq \doteq \colonequals \defeq \eqdef",
    "=:": r"\eqqcolon \eqcolon", r"\to": r"\rightarrow \longrightarrow \downarrow \uparrow",
    r"\gets": r"\leftarrow", r"\mapsto": r"\longmapsto",
    r"\implies": r"\Rightarrow \Longrightarrow \Leftarrow \impliedby",
    r"\iff": r"\Leftrightarrow \Longleftrightarrow", r"\quad": r"\qquad",
    r"\frac": r"\dfrac \tfrac \cfrac \nicefrac \sfrac", r"\binom": r"\dbinom \tbinom",
    r"\dots": r"\ldots \cdots \dotsc \dotsb \dotsm \hdots \vdots \ddots …",
    "|": r"\vert \lvert \rvert", r"\|": r"\Vert \lVert \rVert \parallel",
    r"\{": r"\lbrace", r"\}": r"\rbrace", "[": r"\lbrack \llbracket", "]": r"\rbrack \rrbracket",
    r"\hat": r"\widehat", r"\tilde": r"\widetilde", r"\bar": r"\overline \widebar",
    r"\mathbf": r"\textbf \boldsymbol \bm \pmb \mathbfit \bold",
    r"\mathbb": r"\mathds \mathbbm \Bbb",
    r"\mathrm": r"\mathup \operatorname", "*": r"\ast \star", r"\int": r"\oint",
    r"\mathfrak": r"\frak",
})  # fmt: skip
FONTS = frozenset(commands("mathcal mathbb mathbf mathrm mathsf mathtt mathit mathfrak mathscr"))
ACCENTS = frozenset(commands("hat tilde bar check dot ddot vec underline breve mathring"))
SWITCHES = {r"\cal": r"\mathcal", r"\bf": r"\mathbf", r"\rm": r"\mathrm", r"\sf": r"\mathsf"}
PROSE = frozenset(
    commands("text textrm textup textnormal mbox hbox textit emph textsc textsf texttt")
)
ARGUMENT_COUNTS = dict.fromkeys(commands("frac binom"), 2) | dict.fromkeys(
    commands("sqrt fracboundgroup pmod"), 1
)
UNSEEN = frozenset(commands("label tag ref eqref cref Cref cite"))
SILENT = frozenset(
    [" ", "~", "\\ ", "$", "\u00a0", *commands(", ; : ! / middle hline limits nolimits")]
    + [f"\\{size}{side}" for size in ("big", "Big", "bigg", "Bigg") for side in ("", *"lrm")]
)
FUNCTIONS = commands(
    "exp ln log lg sin cos tan cot sec csc sinh cosh tanh arctan arcsin arccos det dim deg gcd ker "
    "arg Pr hom"
)
_KINDS = {
    Kind.LETTER: [*"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ", *GREEK],
    Kind.NUMBER: [*"0123456789"],
    Kind.NAME: FUNCTIONS,
    Kind.LARGE: commands(
        "sum prod coprod bigcup bigcap bigoplus bigotimes bigsqcup bigvee bigwedge min max sup inf "
        "argmin argmax lim limsup liminf int iint iiint"
    ),
    Kind.RELATION: [
        "=", "<", ">", ":=", "=:",
        *commands(
            "le ge ne in notin ni sim approx simeq cong equiv propto asymp lesssim gtrsim ll gg "
            "subset subseteq subsetneq supset supseteq prec preceq succ succeq to gets mapsto"
        ),
    ],
    Kind.OPERATION: [
        *"+-/*",
        *commands(
            "cdot times pm mp circ otimes oplus odot cup cap wedge vee land lor setminus bmod over "
            "choose"
        ),
    ],
    Kind.SEPARATOR: [*",;:&.", *commands("\\ quad mid implies iff forall exists")],
    Kind.DOTS: [r"\dots"],
    Kind.OPENING: [*"([", *commands("{ langle lfloor lceil")],
    Kind.CLOSING: [*")]", *commands("} rangle rfloor rceil")],
    Kind.OTHER: commands(
        "| infty nabla partial top intercal perp dagger emptyset varnothing prime not neg # % "
        "bullet backslash hbar Re Im"
    ),
}  # fmt: skip
KINDS = {text: kind for kind, texts in _KINDS.items() for text in texts}
