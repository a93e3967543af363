"""What words say of a symbol, as in "a positive integer n" and "let X take values in [0, 1]"."""

import re
from enum import Enum, auto
from typing import NamedTuple


class Nature(Enum):
    NUMBER = auto()
    RANDOM = auto()
    OTHER = auto()  # A function, a vector, or something else that the assumptions can state.
    UNMODELLED = auto()  # The laws of real numbers may fail for it.
    ANY = auto()  # The word does not tell.


class Description(NamedTuple):
    """In an assumption, `@` is the symbol, `@@` the whole list, and `#1` the phrase's formula."""

    pattern: re.Pattern[str]
    nature: Nature
    assumptions: tuple[str, ...]
    is_complete: bool  # Whether the assumptions say all that the words do.
    is_unbounded: bool


_FORMULA = r"(⟦\d+⟧|zero|one|\d+)"
NUMERALS = {"zero": "0", "one": "1"}
_RANDOM = r"@ \text{ random}"
_CONSTANT = r"@ \text{ constant}"
_HAVING = "(?:with|of|having|and)(?: common| finite)?"
_VC = rf"(?:{_HAVING}|ha(?:s|ve)(?: a)?(?: finite)?) VC[- ]dimension"
_MATRIX = r"@ \text{ matrix}"
_KERNEL = r"(?: \w+)? (?:function|kernel)"
# A property that the next words narrow to a set, an argument or a norm is not taken as it stands.
_OUTRIGHT = r"(?!(?: \w+)? (?:on|over|in|with respect|w\.r\.t|wrt|relative|near|at)\b)"


def _says(
    pattern: str, nature: Nature, *assumptions: str, partly: bool = False, unbounded: bool = False
) -> Description:
    compiled = re.compile(rf"(?:{pattern.replace('#', _FORMULA)})(?![\w'-])", re.IGNORECASE)
    return Description(compiled, nature, assumptions, not partly, unbounded)


_N, _R, _O, _U, _A = Nature
# The first that matches counts.
DESCRIPTIONS = [
    _says(r"real[- ]valued|measurable|integrable|arbitrary|given|particular|generic", _A),
    _says(rf"{_VC} (?:at most|no more than) #", _A, r"@ \text{ has VC dimension at most } #1"),
    _says(rf"{_VC} #", _A, r"@ \text{ has VC dimension } #1"),
    _says(r"complex(?:[- ]valued| numbers?)?|quaternions?|(?:linear )?operators?", _U),
    _says(r"(?:group )?elements? of (?:an?|the) (?:\w+ )?(?:group|ring|algebra|field)", _U),
    _says(r"permutations?|polynomials? over|ideals?|(?:sub)?groups?|strings?|words?", _U),
    _says(r"residues?|ordinals?|cardinals?|extended reals?|tensors?|languages?", _U),
    _says(r"finite (?:hypothesis |function )?(?:set|class|family|subset)", _U, r"@ \text{ finite}"),
    _says(r"(?:sub)?sets?|(?:sub)?spaces?|intervals?|(?:hypothesis |function )?class(?:es)?", _U),
    _says(rf"positive[- ](?:semi-?)?definite(?={_KERNEL})", _A, partly=True),
    _says(
        rf"(?:symmetric )?positive[- ]definite(?!{_KERNEL})",
        _O,
        _MATRIX,
        r"@ \text{ positive definite}",
    ),
    _says(
        rf"(?:(?:symmetric )?positive[- ]semi-?definite|p\.?s\.?d\.?)(?!{_KERNEL})",
        _O,
        _MATRIX,
        r"@ \text{ positive semidefinite}",
    ),
    _says(r"symmetric(?= matri)", _O, r"@ \text{ symmetric}"),
    _says(r"(?:invertible|non-?singular)(?= matri)", _O, r"@ \text{ invertible}"),
    _says(r"(?:square )?matri(?:x|ces)(?: of (?:one|the same) size)?", _O, _MATRIX),
    _says(r"hessians?|jacobians?|hermitian", _O, _MATRIX, partly=True),
    _says(r"unit vectors?", _O, r"@ \text{ vector}", r"\|@\| = 1"),
    _says(r"random vectors?", _R, r"@ \text{ vector}", _RANDOM),
    _says(
        r"(?:probability )?(?:distribution|vector)s? (?:over|on) #",
        _O,
        r"@_i \ge 0 \text{ for all } i \in #1",
        r"\sum_{i \in #1} @_i = 1",
        r"@(i) \ge 0 \text{ for all } i \in #1",
        r"\sum_{i \in #1} @(i) = 1",
    ),
    _says(
        r"(?:euclidean |orthogonal )?projection(?: operator)? (?:on|onto|to) (?:the set )?"
        r"(⟦\d+⟧|it)",
        _O,
        r"@ \text{ is the projection onto } #1",
    ),
    _says(r"vectors?", _O, r"@ \text{ vector}"),
    _says(r"(?:strictly )?positive integers?|natural numbers?", _N, r"@ \in \mathbb{N}", _CONSTANT),
    _says(r"non-?negative integers?", _N, r"@ \in \mathbb{N}_0", _CONSTANT),
    _says(r"integers?", _N, r"@ \in \mathbb{Z}", _CONSTANT),
    _says(r"(?:strictly )?positive", _N, "@ > 0"),
    _says(r"(?:strictly )?negative", _N, "@ < 0"),
    _says(r"non-?negative", _N, r"@ \ge 0"),
    _says(r"non-?positive", _N, r"@ \le 0"),
    _says(r"non-?zero", _A, r"@ \ne 0"),
    _says(r"even(?= integer|$|[.,])", _N, r"@ \text{ even}"),
    _says(r"odd", _N, r"@ \text{ odd}"),
    _says(r"(?:real )?random variables?|r\.v\.s?|random", _R, _RANDOM),
    _says(r"real (?:valued )?functions?|functions?|maps?|mappings?", _O, r"@ \text{ function}"),
    _says(r"real numbers?|reals|real(?! part)|scalars?", _N, r"@ \in \mathbb{R}", _CONSTANT),
    _says(r"(?:absolute |universal |numerical )constants?", _N, _CONSTANT, partly=True),
    _says(r"constants?|deterministic|fixed|non-?random", _A, _CONSTANT),
    _says(r"(?:sample size|horizon|dimension)", _N, r"@ \in \mathbb{N}", _CONSTANT),
    _says(r"step[- ]?sizes?|learning rates?", _N, "@ > 0", partly=True),
    _says(r"numbers?(?! of)|parameters?|sequences?|famil(?:y|ies)|variables?|points?", _A),
    _says(r"i\.?i\.?d\.?|independent(?:,| and) identically distributed", _R, r"@@ \text{ i.i.d.}"),
    _says(r"independent of #", _R, r"@, #1 \text{ independent}"),
    _says(r"(?:mutually |jointly )?independent(?! cop)", _R, r"@@ \text{ independent}"),
    _says(r"rademacher(?! compl| aver)", _R, _RANDOM, r"@@ \text{ Rademacher}"),
    _says(
        r"martingale[- ]differences?(?: sequences?)?",
        _R,
        _RANDOM,
        r"@@ \text{ are martingale differences}",
        partly=True,  # The filtration may hold more than the earlier terms.
    ),
    _says(r"bernoulli", _R, _RANDOM, r"@ \in \{0, 1\}"),
    _says(r"centred|centered|(?:zero[- ]mean|mean[- ]zero)", _R, r"\mathbb{E}[@] = 0"),
    _says(rf"{_HAVING} (?:mean|expectation) #", _R, r"\mathbb{E}[@] = #1"),
    _says(rf"{_HAVING} variance #", _R, r"\operatorname{Var}(@) = #1"),
    _says(r"(?:with|of|and) variance at most #", _R, r"\operatorname{Var}(@) \le #1"),
    _says(r"(?:with|taking|takes?|that takes?) values in #|supported (?:on|in) #", _A, r"@ \in #1"),
    _says(r"(?:lies?|lying|bounded) in #|in #|#-valued", _A, r"@ \in #1"),
    _says(r"events?", _O, r"@ \text{ event}"),
    _says(r"(?:with|of) probability at most #", _O, r"\Pr(@) \le #1"),
    _says(r"at most #", _N, r"@ \le #1"),
    _says(r"at least #", _N, r"@ \ge #1"),
    _says(r"#-lipschitz(?: continuous)?", _O, r"@ \text{ is } #1 \text{-Lipschitz}"),
    _says(r"convex(?: function)? (?:on|over) #", _O, r"@ \text{ is convex on } #1"),
    _says(
        rf"(?:strictly )?convex{_OUTRIGHT}(?! (?:comb|hull|conj|opt|pro))",
        _O,
        r"@ \text{ is convex}",
    ),
    _says(rf"(?:strictly )?concave{_OUTRIGHT}", _O, r"@ \text{ is concave}"),
    _says(rf"#-strongly[- ]convex{_OUTRIGHT}", _O, r"@ \text{ is } #1 \text{-strongly convex}"),
    _says(rf"#-smooth{_OUTRIGHT}", _O, r"@ \text{ is } #1 \text{-smooth}"),
    _says(rf"(?:continuously )?differentiable{_OUTRIGHT}", _O, r"@ \text{ function}"),
    _says(
        r"standard (?:gaussian|normal)(?! (?:random )?(?:vec|matri))",
        _R,
        _RANDOM,
        r"@ \sim \mathcal{N}(0, 1)",
        unbounded=True,
    ),
    _says(
        r"#-sub-?gaussian(?! (?:random )?(?:vec|matri))",
        _R,
        _RANDOM,
        r"@ \text{ is } #1 \text{-sub-Gaussian}",
        partly=True,  # Authors differ on whether it is centred.
        unbounded=True,
    ),
    _says(r"(?:closed|compact|non-?empty)(?=,? (?:and )?(?:closed|convex|compact))", _A),
    _says(r"bounded(?! by| above| below)", _A),
    _says(
        r"(?:standard )?(?:gaussian|normal|exponential|poisson|geometric|cauchy|laplace)"
        r"|(?:#-)?sub-?(?:gaussian|exponential)|heavy-tailed|chi-squared?|pareto",
        _R,
        _RANDOM,
        partly=True,
        unbounded=True,
    ),
    _says(
        r"unbounded|linear|affine|quadratic|polynomial|coercive", _A, partly=True, unbounded=True
    ),
]
FILLER = re.compile(
    r"(?:an?|the|any|some|all|each|every|both|two|three|also|and|⟦\d+⟧(?= i\.?i\.?d| indep))\b"
    r"|,(?= (?:each|all|both|[a-z-]+ (?:and |random |function|real )))",
    re.IGNORECASE,
)
COPULA = re.compile(r"(?:to )?(be|is|are|denotes?|represents?)\b")
NAMING = re.compile(r"(for |(?=the |an? ))")  # As in "write H for the Hessian".
PLURAL = re.compile(r"\b(?:\w+[^su\W]s|matrices)$")
# A number, though we know no more of it.
NUMERIC = re.compile(
    r"\b(?:number|probability|loss|error|risk|regret|rate|size|mean|variance|weight|value|length"
    r"|radius|diameter|margin|gap|index|time|count|fraction|level|bound|cost|reward|threshold"
    r"|constant|parameter|degree|distance|norm|sum|average|maximum|minimum|coefficient|round)",
    re.IGNORECASE,
)
SET = re.compile(r"set|space|interval|class|family", re.IGNORECASE)
SO_MANY = "so many"  # What is said of the n in "n points".
AFTER_NOUN = re.compile(r"\b(?:of|on|over|in|from|for|to|at|that|which|whose|drawn|defined)\b")
NAMED_LAW = re.compile(r"^(\\\w+\{)?(N\b|Ber|Bin|Exp|Unif)")
UNBOUNDED_LAW = re.compile(r"^(\\math\w+\{)?N\b|Normal|Gauss|Exp|Poi|Geo|Cauchy|Lap|Gamma|chi")

VC_DIMENSION = re.compile(r"\\mathrm\{VC(?:-?dim|D)?\}\((\S+)\) (=|\\le) (.+)", re.IGNORECASE)
LOGARITHM_BASE = re.compile(
    r"\b(?:log(?:arithm)?s?\b|⟦\d+⟧).{0,60}?\bbase[- ](?:of )?(two|ten|\d+|⟦\d+⟧)"
    r"|\b(?:(binary|natural|decimal)|base[- ](two|ten|\d+|⟦\d+⟧)) log|\bin (bits|nats)\b"
    r"|\bbase of (?:\w+ ){0,2}log\w*.{0,40}? (?:is|be) (?:always )?(two|ten|\d+|⟦\d+⟧)",
    re.IGNORECASE,
)
BASES = {"two": "2", "binary": "2", "bits": "2", "ten": "10", "decimal": "10"}
BASES |= {"natural": "e", "nats": "e"}
OTHER_NORM = re.compile(
    r"\b(?:banach|normed|(?:arbitrary|any|general|some|a|dual|operator|spectral|nuclear|sup\w*"
    r"|max\w*|matrix|induced|uniform) (?:semi-?)?norm)\b",
    re.IGNORECASE,
)
EUCLIDEAN = re.compile(r"\b(?:euclidean|hilbert)\b", re.IGNORECASE)
OTHER_ARITHMETIC = re.compile(
    r"\b(?:finite field|characteristic (?:two|\d|⟦)|non-?commutative|tropical|max-plus"
    r"|floating[- ]point|(?:arithmetic|work|working|computations?|operations) (?:\w+ )?modulo)\b",
    re.IGNORECASE,
)
SEQUENCE = re.compile(r"\b(?:iterates?|iterations?|at (?:time|step|round)|superscripts?)\b", re.I)
MATHEMATICAL_CONSTANT = re.compile(r"\b(?:euler|base of|natural log\w*|circle)\b", re.IGNORECASE)
