"""All that a letter suggests, where the text does not say."""

import re

COUNTS = frozenset("nmNMTKd")  # How many terms, rounds, arms or coordinates there are.
DIMENSIONS = frozenset("dnp")
INDICES = frozenset("ijk")
TIMES = frozenset("tkni")  # As a subscript on E, each is the time of a filtration.
SECOND_INDICES = frozenset("jkl")  # Under a sum over i < j, these are bound along with i.
SAMPLE = "S"
RANDOM_VARIABLES = frozenset("XYZUVW")  # As the subscript in a definition, each stands for any.
ESTIMATES = (r"\hat", r"\bar", r"\tilde")  # The accents of a quantity that depends on the sample.
LIKELY_FUNCTIONS = frozenset({*"fghFG", r"\phi", r"\varphi", r"\psi", r"\Phi", r"\Psi", r"\ell"})
# Called with no declaration, each of these may be one particular function.
CUSTOMARY_FUNCTIONS = frozenset({*"EPH", r"\Gamma", r"\zeta", r"\Phi", r"\sigma"})
ORDERS_OF_GROWTH = ("O", "o", r"\Theta", r"\Omega")
INDICATORS = ("1", "I", r"\mathbf{I}", r"\boldsymbol{I}", r"\chi")
DIFFERENTIALS = ("d", r"\mathrm{d}", r"\partial")
COMPLEMENTS = ("c", "C", r"\mathrm{c}", r"\mathsf{c}")  # As a superscript on an event.
DOTTED_VECTORS = frozenset({"w", r"\theta"})  # Vectors, if they stand only beside a dot.

# The usual conditions on a number of which the text gives no range.
POSITIVE, LARGE, SMALL = USUAL_RANGES = ("{} > 0", r"{} \ge 1", "0 < {} < 1")
LEVELS = frozenset({r"\delta", "p", "q"})  # Probabilities.
NEVER_LARGE = frozenset({*LEVELS, r"\epsilon", r"\varepsilon", r"\gamma"})
SELDOM_LARGE = frozenset({r"\delta", r"\epsilon", r"\varepsilon", r"\gamma", r"\eta"})
SIGNS = r"\sigma"  # Rademacher variables, if they are random and have an index.
LOOSE_CONSTANTS = frozenset("cC")  # Their values may change from one line to the next.
MATHEMATICAL_CONSTANTS = frozenset({"e", r"\pi"})

_OFTEN_RANDOM = frozenset({*"xyzuvwgXYZUVWSAEFHIJQ", r"\xi", r"\zeta", r"\tau", r"\theta"})
STEP_SIZES = (r"\eta", r"\alpha", r"\gamma", r"\lambda", r"\tau")  # Numbers, if by a vector.
IDENTITIES = ("I", r"\mathbf{I}", r"\mathrm{I}", r"\mathrm{Id}", r"\boldsymbol{I}")  # By a matrix.
OPERATOR_NORMS = ("op", "spec", "sp")  # As a subscript on a norm.
FROBENIUS = ("F", "Fr", "Fro", "fro", "HS")
FUNCTION_SPACES = ("L", "K", "TV", "Lip")  # As a subscript on a norm, none of these is a matrix.
FREE_VECTORS = ("v", "z", "u", r"\xi")  # For the vector at which two quadratic forms are compared.
PROJECTIONS = (r"\Pi", "P", r"\mathcal{P}", r"\mathrm{proj}", r"\mathrm{Proj}")  # With a set below.
BREGMAN_DIVERGENCES = ("D", "B")  # With a function below.
BREGMAN_GENERATORS = ("h", "R", r"\phi", r"\varphi", r"\psi", r"\Phi", r"\Psi", r"\omega")
# With a class as a subscript or first argument, if the VC dimension of that class is in sight.
GROWTH_FUNCTIONS = frozenset({*"SsmG", r"\Pi", r"\tau", r"\Gamma", r"\Delta"})

# In a tail bound.
LIKELIEST_COUNTS = tuple("nmNTMKkd")  # How many variables it is about, the likeliest first.
FAMILY_NAMES = ("X", "Z", "Y", "U", r"\xi")  # For variables that the text has not named.
SELDOM_RANDOM = frozenset(
    {*"abcwpt", r"\mu", r"\alpha", r"\lambda", r"\theta", r"\delta", r"\gamma"}
)
THRESHOLDS = frozenset(
    {*"tsurxa", r"\epsilon", r"\varepsilon", r"\lambda", r"\Delta", r"\eta", r"\gamma", r"\tau"}
)

_BOLD = (r"\mathbf", r"\boldsymbol", r"\vec")
_VECTORS = frozenset({*"xwuvgz", r"\theta", r"\phi", r"\varphi", r"\psi"})
_EVENT = re.compile(r"[ABE]|\\mathcal\{[ABCE]\}")
_INFORMATION = re.compile(r"[SXYZswxyz]|\\theta|\\math(cal|scr)\{[FGH]\}|\\dots")
_PARTICULAR_LAW = re.compile(r"sigma|epsilon|\\xi|\^|\(.*\)$|mathrm|mathcal\{N\}|\\in")


def letter_of(name: str) -> str:
    """The letter under a name's accents, fonts and marks."""
    return name.split("^")[0].split("_")[0].rstrip("'}").rpartition("{")[2]


def is_capital(name: str) -> bool:
    """Under E a capital is random, as a subscript it is a label, and by a vector it is a matrix."""
    return letter_of(name).lstrip("\\")[:1].isupper()


def is_word(name: str) -> bool:
    """Whether it is a name such as KL or err, which has a meaning of its own."""
    font, _, letters = name.partition("{")
    return font in (r"\mathrm", r"\mathsf", r"\mathbf", r"\mathit") and letters[:2].isalpha()


def is_decorated(name: str) -> bool:
    """Whether it has an accent or a mark, as ĥ and x* do, and so is one particular value."""
    return letter_of(name) != name


def is_bold(name: str) -> bool:
    return name.startswith(_BOLD)


def is_calligraphic(name: str) -> bool:
    """Such a letter is a set, unless it is called."""
    return name.startswith((r"\mathcal", r"\mathscr"))


def is_estimate(name: str) -> bool:
    """Whether it is random even where other symbols are declared so. A tilde says less."""
    return name.startswith((r"\hat", r"\bar"))


def is_parameter(name: str) -> bool:
    """Whether it is no random variable, if the text introduces it by its range."""
    return not is_decorated(name) and name not in _OFTEN_RANDOM


def usual_range(name: str) -> str:
    if name in COUNTS:
        return LARGE
    return SMALL if name in LEVELS else POSITIVE


def is_likely_function(name: str) -> bool:
    return letter_of(name) in LIKELY_FUNCTIONS


def is_likely_vector(name: str) -> bool:
    """Whether it is the one to pick as the vector in a product."""
    return is_bold(name) or name.startswith(r"\nabla") or letter_of(name) in _VECTORS


def may_be_transposed(name: str) -> bool:
    """Whether a superscript T on it is more likely a transpose than a power."""
    return is_likely_vector(name) or letter_of(name) in ("y", "a") or is_capital(name)


def may_be_operand(name: str) -> bool:
    """Whether, after a matrix, it is surely a vector."""
    return may_be_transposed(name) or letter_of(name) in ("b", r"\beta")


def may_mark_a_dual(marks: str) -> bool:
    """Whether a norm with these marks may be a dual one, so that the plain one may be any."""
    return marks[-1:] in ("*", "}") and letter_of(marks[1:]) not in (*OPERATOR_NORMS, *FROBENIUS)


def has_integral_norms(name: str) -> bool:
    """Whether it looks like a function or a random variable, whose norms are no sums."""
    return is_capital(name) or letter_of(name) in ("f", "h")


def may_be_event(name: str) -> bool:
    return any(map(str.isupper, name)) or name == r"\xi"


def is_likely_event(name: str) -> bool:
    return _EVENT.fullmatch(name) is not None


def is_information(name: str) -> bool:
    """Whether conditioning on it is conditioning on a σ-algebra."""
    return _INFORMATION.fullmatch(name) is not None


def names_a_particular_law(scripts: str) -> bool:
    """Whether these scripts on E name one law by custom, as σ does that of Rademacher signs."""
    return _PARTICULAR_LAW.search(scripts) is not None
