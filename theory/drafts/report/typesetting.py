"""A draft's formulas as MathML, row by row, with the sign of each step marked."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from html import escape, unescape
from xml.etree import ElementTree

from latex2mathml.converter import convert_to_element

from theory.drafts.document.mathematics import Math
from theory.drafts.formulas.tidy import ARRANGING, environment, is_relation
from theory.drafts.latex.lexer import Token, text_of
from theory.drafts.latex.spans import Span
from theory.drafts.verdict import VERDICTS, Verdict
from theory.printing.inert import inert

_ELEMENTS = re.compile(
    r"m(ath|row|i|n|o|text|space|frac|sqrt|root|style|su[bp]|subsup|under|over|underover|table|tr|td)"
)
_ATTRIBUTES = {"display", "displaystyle", "stretchy", "fence", "form", "accent", "width"}
_ATTRIBUTES |= {"linethickness", "mathvariant", "minsize", "maxsize"}
_MARK = "\ue000"  # Carries a verdict through the converter. A draft's own are taken out.
_SIZING = re.compile(r"\\(?:left|right|middle|[Bb]igg?[lrm]?)(?![a-zA-Z])\s*\.?")
_BARE_FONT = re.compile(r"(\\math(?:cal|bb|bf|scr|frak|sf|rm)|\\boldsymbol)\b\s*(\\[a-zA-Z]+|\w)")
_FUNCTIONS = ("log", "ln", "exp", "sin", "cos", "tan", "det")
_UNSEEN = {r"\nonumber", r"\notag", r"\qedhere", r"\allowbreak", r"\displaybreak", _MARK}
_UNSEEN_WITH_ARGUMENT = {r"\label", r"\tag", r"\vspace", r"\vphantom"}
_RESPELLED = {r"\coloneqq": "≔", r"\eqqcolon": "≕", r"\bm": r"\boldsymbol", r"\mbox": r"\text"}
_RESPELLED |= dict.fromkeys([r"\eqref", r"\ref", r"\cref", r"\intertext"], r"\text")
_RESPELLED |= dict.fromkeys([r"\mathbbm", r"\mathds"], r"\mathbb")


@dataclass
class Row:
    cells: list[list[Token]] = field(default_factory=lambda: [[]])  # Either side of its first &.
    steps: list[Verdict] = field(default_factory=list)


def as_text(text: str) -> str:
    return escape(inert(text))


def rows_of(math: Math, steps: Mapping[Span, Sequence[Verdict]]) -> list[Row]:
    """`steps` are by the place of their signs. One whose sign is not met goes in the last row."""
    waiting = {span: list(own) for span, own in steps.items()}
    rows = [Row()]
    for token, is_outermost in _seen(math.tokens):
        row = rows[-1]
        if is_outermost and token.text == "\\\\" and not math.is_inline:
            rows.append(Row())
        elif is_outermost and token.text == "&":
            if len(row.cells) == 1:
                row.cells.append([])
        elif waiting.get(token.span) and is_relation(token):
            row.steps.append(waiting[token.span].pop(0))
            mark = rf"{{\text{{{_MARK}{row.steps[-1].verdict}}}"
            row.cells[-1] += [Token(mark), _respelled(token), Token("}")]
        else:
            row.cells[-1].append(_respelled(token))
    rows = [row for row in rows if any(map(text_of, row.cells))] or rows[:1]
    rows[-1].steps += [step for own in waiting.values() for step in own]
    return rows


def _respelled(token: Token) -> Token:
    return token.respelled(_RESPELLED.get(token.text, token.text))


def _seen(tokens: Sequence[Token]) -> Iterator[tuple[Token, bool]]:
    """The tokens that are set, each with whether it stands outside all groups and matrices."""
    depth = 0
    at = 0
    while at < len(tokens):
        token = tokens[at]
        at += 1
        end, name = environment(token)
        if token.text in _UNSEEN_WITH_ARGUMENT:
            at = _after(tokens, at, "{}")
        elif name in ARRANGING and name != "array" and not depth:
            at = _after(tokens, at, "{}") if end == "begin" and ARRANGING[name] else at
        elif token.text not in _UNSEEN:
            depth += (token.text == "{" or end == "begin") - (token.text == "}" or end == "end")
            yield token, depth <= 0
            if token.text == "\\\\" and tokens[at:] and tokens[at].text == "[":
                at = _after(tokens, at, "[]")


def _after(tokens: Sequence[Token], start: int, brackets: str) -> int:
    """Where the argument that starts here has ended."""
    depth = 0
    for at in range(start, len(tokens)):
        text = tokens[at].text
        depth += (text == brackets[0]) - (text == brackets[1])
        if not depth and text not in (" ", "*"):
            return at + 1
    return start


def typeset(latex: str, is_display: bool = False) -> str:
    """MathML, or the source where there can be none."""
    if not latex:
        return ""
    latex = _BARE_FONT.sub(r"\1{\2}", latex)  # The converter gives a font only to a group.
    fitted = re.sub(r"\\[Bb]igg?l(?![a-z])", r"\\left", latex)
    fitted = re.sub(r"\\[Bb]igg?r(?![a-z])", r"\\right", fitted)
    for attempt in (fitted, _SIZING.sub("", latex)):
        with suppress(Exception):  # The converter has many errors and no common root for them.
            element = convert_to_element(attempt, display="block" if is_display else "inline")
            element.set("display", "inline")  # A cell of a row stands on its baseline.
            element.set("displaystyle", str(is_display).lower())
            return _serialized(element)
    source = re.sub(rf"\{{\\text\{{{_MARK}\w+\}}(.*?)\}}", r"\1 ", latex)
    return f"<code>{as_text(source)}</code>"


def _serialized(element: ElementTree.Element, after_operand: bool = False) -> str:
    """Only mathematics gets through, and all its text stays text."""
    tag = element.tag if _ELEMENTS.fullmatch(element.tag) else "mrow"
    text = unescape(element.text or "")
    children = list(element)
    if text in ("≔", "≕"):
        tag = "mo"
    attributes = {name: value for name, value in element.attrib.items() if name in _ATTRIBUTES}
    if verdict := _verdict_on(element):
        attributes["class"] = f"sign {verdict}"
        del children[0]
    if tag == "mo" and text in "()[]{}|‖⟨⟩⌊⌋⌈⌉" and not {"fence", "minsize"} & attributes.keys():
        attributes["stretchy"] = "false"
    if tag == "mo" and (text in ("|", "‖", "/") or (text == "−" and not after_operand)):
        attributes |= {"lspace": "0", "rspace": "0"}
    if tag == "mi" and text in _FUNCTIONS:
        attributes["class"] = "function"
    ends = [False, *map(_ends_operand, children)]
    written = "".join(f' {name}="{escape(value)}"' for name, value in attributes.items())
    return f"<{tag}{written}>{as_text(text)}{''.join(map(_serialized, children, ends))}</{tag}>"


def _verdict_on(element: ElementTree.Element) -> str | None:
    text = element[0].text or "" if len(element) else ""
    return text[1:] if text[:1] == _MARK and text[1:] in VERDICTS else None


def _ends_operand(element: ElementTree.Element) -> bool:
    if element.tag == "mo":
        return unescape(element.text or "") in ")]}|‖⟩⌋⌉!"
    return not _verdict_on(element)
