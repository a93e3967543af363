"""How variables are spelled."""

import re
import unicodedata
from collections.abc import Mapping

from theory.errors import InputError

_SMALL = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau "
    "upsilon phi chi psi omega"
)
_CAPITAL = "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"


def _letter(case: str, name: str) -> str:
    return unicodedata.lookup(f"GREEK {case} LETTER {name.upper().replace('LAMBDA', 'LAMDA')}")


# The letters that TeX has a command for, and how each looks in a terminal.
LETTERS = (
    {name: _letter("SMALL", name) for name in _SMALL.split()}
    | {name: _letter("CAPITAL", name) for name in _CAPITAL.split()}
    | {"epsilon": "ϵ", "varepsilon": "ε", "phi": "ϕ", "varphi": "φ", "vartheta": "ϑ", "varrho": "ϱ"}
    | {"varsigma": "ς", "varpi": "ϖ", "ell": "ℓ"}
)
ACCENTS = {
    "hat": "\u0302", "widehat": "\u0302", "tilde": "\u0303", "widetilde": "\u0303",
    "bar": "\u0304", "overline": "\u0304", "check": "\u030c", "dot": "\u0307", "vec": "\u20d7",
    "underline": "\u0332", "acute": "\u0301", "grave": "\u0300", "breve": "\u0306",
    "ddot": "\u0308", "mathring": "\u030a",
}  # fmt: skip
FONTS = ("mathcal", "mathbb", "mathbf", "mathrm", "mathsf", "mathit", "mathfrak", "boldsymbol")

_LETTER = rf"(?:[A-Za-z]|\\(?:{'|'.join(LETTERS)}))"
_DECORATION = rf"\\(?:{'|'.join([*ACCENTS, *FONTS])})"
_DECORATED = rf"\{{(?:[A-Za-z]+|{_LETTER}|{_DECORATION}\{{{_LETTER}\}})\}}| {_LETTER}"
_BASE = rf"(?:{_LETTER}|{_DECORATION}(?:{_DECORATED}))"
_MARK = rf"(?:[0-9+*-]|\\star|\\ast|\\max|\\min|{_BASE})"
_SCRIPT = rf"(?:{_MARK}|\{{(?:{_MARK}|[(), ])+\}})"
_SYMBOL = re.compile(
    rf"{_BASE}(?:_{_SCRIPT})?(?:\^{_SCRIPT}|'+)?|{_BASE}(?:\^{_SCRIPT}|'+)_{_SCRIPT}"
)
_WORDS = re.compile(r"([A-Za-z]+)((?:_[A-Za-z0-9]+)*)('*)")
_SIGNS = {"plus": "+", "minus": "-"}


def spell(name: str, subscripted: bool = False, stems: Mapping[str, str] | None = None) -> str:
    """TeX for a name such as `delta`, `S_tilde`, `Q_cal` or `n_plus`. TeX stays as it is.

    A new spelling in `stems` carries over to the names built on it: from n to n_plus, say.
    """
    words = _WORDS.fullmatch(name)
    if words is None:
        return name
    base, suffixes, primes = words.groups()
    text = _word(base)
    if stems and base in stems and "cal" not in suffixes:
        text = f"{{{stems[base]}}}" if re.search("[_^']", stems[base]) else stems[base]
    scripts = []
    for suffix in suffixes.split("_")[1:]:
        if suffix in ACCENTS or suffix == "cal":
            text = f"\\{'mathcal' if suffix == 'cal' else suffix}{{{text}}}"
        else:
            scripts.append(_SIGNS.get(suffix) or (suffix if suffix.isdigit() else spell(suffix)))
    if not scripts:
        return text + primes
    return text + primes + ("^" if subscripted else "_") + script(",".join(scripts))


def _word(word: str) -> str:
    if word in LETTERS:
        return f"\\{word}"
    return word if len(word) == 1 else rf"\mathrm{{{word}}}"


def script(text: str) -> str:
    return text if len(text) == 1 else f"{{{text}}}"


def checked_symbol(text: str) -> str:
    """A user's spelling of one symbol. Nothing else may pass into the LaTeX that we write."""
    symbol = text.strip()
    if symbol in LETTERS:
        return "\\" + symbol
    if len(symbol) > 60 or not _SYMBOL.fullmatch(symbol):
        raise InputError(
            f"{text!r:.70} is not a symbol: use a Latin or Greek letter with accents, a font or "
            r"scripts, such as \eta, m_1 or \hat{\mathcal{F}}"
        )
    return symbol
