"""Our own LaTeX as plain Unicode, for a terminal."""

import re
import unicodedata
from collections.abc import Sequence

from theory.printing.boxes import Box, boxes
from theory.printing.names import ACCENTS, LETTERS

_SYMBOLS = LETTERS | {
    "le": "≤", "leq": "≤", "leqslant": "≤", "ge": "≥", "geq": "≥", "geqslant": "≥",
    "ne": "≠", "neq": "≠", "sim": "~", "equiv": "≡", "approx": "≈",
    "in": "∈", "notin": "∉", "subset": "⊂", "subseteq": "⊆", "setminus": "∖", "emptyset": "∅",
    "cup": "∪", "cap": "∩", "bigcup": "⋃", "bigcap": "⋂",
    "implies": "⟹", "iff": "⟺", "neg": "¬", "forall": "∀", "exists": "∃", "mapsto": "↦", "to": "→",
    "cdot": "·", "pm": "±", "times": "×", "circ": "∘", "otimes": "⊗", "odot": "⊙", "top": "ᵀ",
    "sum": "Σ", "prod": "Π", "bigotimes": "⊗", "int": "∫", "partial": "∂", "nabla": "∇",
    "lvert": "|", "rvert": "|", "mid": "|", "lVert": "‖", "rVert": "‖", "|": "‖",
    "langle": "⟨", "rangle": "⟩", "lfloor": "⌊", "rfloor": "⌋", "lceil": "⌈", "rceil": "⌉",
    "infty": "∞", "star": "*", "ast": "*", "colon": ":", "dots": "…", "ldots": "…", "cdots": "…",
    ",": "", ";": " ", "quad": " ", "left": "", "right": "",
    "\\": ";", "begin{cases}": "(", "end{cases}": ")",
}  # fmt: skip
_SETS = {"N": "ℕ", "Z": "ℤ", "R": "ℝ"}
_RAISED = str.maketrans("0123456789+-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻")
_LOWERED = str.maketrans("0123456789+-", "₀₁₂₃₄₅₆₇₈₉₊₋")


def plain(latex: str) -> str:
    text = re.sub(r" +", " ", _row(boxes(latex))).strip()
    return unicodedata.normalize("NFC", re.sub(r"(?<=[(⟨⌊⌈]) | (?=[)⟩⌋⌉,])", "", text))


def _row(row: Sequence[Box]) -> str:
    text = ""
    for position, box in enumerate(row):
        part = _box(box)
        later = [other.token for other in row[position + 1 :] if other.token != " "][:1]
        # A slash would swallow the factor that follows it.
        if (
            box.token == r"\frac"
            and later
            and not re.fullmatch(r"[-+=<>,)\]&]|\\(le|ge|ne|[Bb]igg?r|text.*)", later[0])
        ):
            part = f"({part})"
        text = (text.rstrip() if box.token in (r"\rvert", r"\rVert") else text) + part
        if box.token == " " and position and row[position - 1].token in (r"\lvert", r"\lVert"):
            text = text.rstrip()
    return text


def _grouped(text: str) -> str:
    is_simple = re.fullmatch(
        r"[\w.'\u0300-\u036f]+(\([^()]*\))?|√\([^()]*\)|\|[^|]*\|", text
    ) and not re.match(r"[\d.]+[^\d.]", text)
    return text if is_simple else f"({text})"


def _script(mark: str, text: str) -> str:
    if re.fullmatch(r"[0-9+-]+", text):
        return text.translate(_LOWERED if mark == "_" else _RAISED)
    if text == "*":
        return text
    return mark + (text if text.isalnum() else f"{{{text}}}")


def _box(box: Box) -> str:
    token = box.token
    name = box.token[1:]
    arguments = [_row(argument).strip() for argument in box.arguments]
    if token in ("_", "^"):
        return _script(token, arguments[0])
    if token == r"\frac":
        return f"{_grouped(arguments[0])}/{_grouped(arguments[1])}"
    if token == r"\binom":
        return f"C({arguments[0]}, {arguments[1]})"
    if token == r"\sqrt":
        return "√" + (arguments[0] if len(arguments[0]) == 1 else f"({arguments[0]})")
    if arguments:
        text = _SETS.get(arguments[0], arguments[0]) if token == r"\mathbb" else arguments[0]
        return text + ACCENTS.get(name, "")
    if token.startswith(r"\text{"):
        return token[6:-1]
    if re.fullmatch(r"\\[Bb]igg?[lr]|&", token):
        return ""
    return _SYMBOLS.get(name, name) if token.startswith("\\") else token
