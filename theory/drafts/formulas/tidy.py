"""Reduces a formula's tokens to one way of writing it: without layout, decoration or old fonts."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import islice
from typing import NamedTuple, TypeAlias

from theory.drafts.english.remarks import DEFINING, NOT_PLAIN
from theory.drafts.formulas import vocabulary as known
from theory.drafts.formulas.unread import DEEPEST_NESTING
from theory.drafts.latex.expansion import FAULT
from theory.drafts.latex.lexer import Token, text_of
from theory.drafts.latex.spans import NOWHERE, Span

# These start tokens that no file can spell.
LABEL = "\\label "
UNKNOWN_RELATION = "\\relation "
_SWITCHES = {
    r"\rm": r"\mathrm",
    r"\bf": r"\mathbf",
    r"\cal": r"\mathcal",
    r"\it": r"\mathit",
    r"\sf": r"\mathsf",
}
_SWITCHES |= {
    r"\tt": r"\mathrm",
    r"\sc": r"\mathrm",
    r"\Bbb": r"\mathbb",
    r"\upshape": "",
    r"\normalfont": "",
}
# Environments that only arrange rows, with the number of arguments that each takes.
ARRANGING = {
    "split": 0,
    "aligned": 0,
    "gathered": 0,
    "multlined": 0,
    "alignedat": 1,
    "array": 1,
    "subarray": 1,
}
ARRANGING |= {"alignat": 1, "IEEEeqnarray": 1, "IEEEeqnarraybox": 1, "empheq": 1}
_LAYOUT = (r"\label", r"\tag", "\\\\", r"\kern", r"\mkern", r"\hskip", r"\mskip")
_BETWEEN_SETS = (r"\times", r"\cup", r"\cap", r"\setminus")
_AFTER_SET = {*_BETWEEN_SETS, *",.;^)&", "\\\\", r"\}", r"\text", *known.SPACING}
_ENVIRONMENT = re.compile(r"\\(begin|end)\{([^*]*)\*?\}")
_STACKING = (r"\overset", r"\underset")
_STAR = re.compile(r"\*")
_SMALL_GAPS = ("\\ ", r"\;", "~")
_DIMENSION = re.compile(r"\s*-?[\d.]*\s*(pt|mu|em|ex|mm|cm|in|\\[a-z]+)\s*")


class Fault(Exception):
    """What keeps a whole display from being read."""

    def __init__(self, message: str, span: Span) -> None:
        super().__init__(message)
        self.span = span


class Group(NamedTuple):
    """What stands in braces."""

    nodes: list[Node]
    span: Span  # Of the opening brace.
    closing: Span = NOWHERE
    text: str = "{"


Node: TypeAlias = Token | Group


def flattened(nodes: Iterable[Node]) -> list[Token]:
    tokens = []
    for node in nodes:
        if isinstance(node, Group):
            tokens += [Token("{", node.span), *flattened(node.nodes), Token("}", node.closing)]
        elif not node.text.startswith(LABEL):
            tokens.append(node)
    return tokens


def written(nodes: Iterable[Node]) -> str:
    return text_of(flattened(nodes))


def meaning(node: Node | None) -> str:
    return "" if node is None else known.ALIASES.get(node.text, node.text)


def is_relation(node: Node | None) -> bool:
    return node is not None and _is_relation(node.text)


@cache
def _is_relation(text: str) -> bool:
    kind = known.KINDS.get(known.ALIASES.get(text, text))
    return kind == "REL" or text.startswith(UNKNOWN_RELATION)


@cache
def _stays(text: str) -> bool:
    """Whether a token is left as it is, whatever stands round it."""
    return not (
        text in (*_SWITCHES, *_LAYOUT, *_SMALL_GAPS, *_STACKING, *"{|[]")
        or known.ALIASES.get(text, text) in known.PAIRS
        or known.SIZING.fullmatch(text)
        or _ENVIRONMENT.fullmatch(text)
    )


def environment(node: Node) -> tuple[str, str]:
    """`begin` or `end`, and the name without its star."""
    found = _ENVIRONMENT.fullmatch(node.text)
    return (found[1], found[2]) if found else ("", "")


def tidied(tokens: Iterable[Token]) -> list[Node]:
    groups = [Group([], NOWHERE)]
    for token in tokens:
        if token.text.startswith(FAULT):
            raise Fault(token.text.removeprefix(FAULT), token.span)
        if token.text == "{":
            if len(groups) > DEEPEST_NESTING:
                raise Fault(f"braces may nest {DEEPEST_NESTING} deep", token.span)
            groups.append(Group([], token.span))
            groups[-2].nodes.append(groups[-1])
        elif token.text == "}":
            if len(groups) == 1:
                raise Fault("this } closes nothing", token.span)
            closed = groups.pop()
            groups[-1].nodes[-1] = closed._replace(closing=token.span)
        else:
            groups[-1].nodes.append(token)
    if groups[1:]:
        raise Fault("this { is never closed", groups[-1].span)
    try:
        return _Row(groups[0].nodes).tidied()
    except RecursionError:
        raise Fault("its commands are nested too deeply", groups[0].nodes[0].span) from None


class _Row:
    def __init__(self, nodes: Iterable[Node], is_text: bool = False) -> None:
        self.waiting = deque(nodes)
        self.done: list[Node] = []
        self.is_text = is_text
        self.is_after_blank = False  # Whether there was a \left. with no bracket.
        self.has_lone_brace = False  # Whether rows after it have just ended at a \right.
        self.arrays: list[str] = []  # What each open array has become.

    def tidied(self) -> list[Node]:
        while self.waiting:
            node = self.waiting.popleft()
            if _stays(node.text):
                self.done.append(node)
            else:
                self.done += self.read(node)
        return self.done if self.is_text else _with_angle_brackets(self.done)

    def peek(self) -> str:
        while self.waiting and self.waiting[0].text == " ":
            self.waiting.popleft()
        return self.waiting[0].text if self.waiting else ""

    def argument(self) -> list[Node]:
        node = self.waiting.popleft() if self.peek() else None
        if isinstance(node, Group):
            return node.nodes
        return [] if node is None else [node]

    def previous(self) -> Node | None:
        for node in reversed(self.done):
            if node.text not in known.SPACING and node.text != "&":
                return node
        return None

    def skip(self, pattern: re.Pattern[str], within: str = "") -> None:
        """Drop the next few tokens, if they spell the pattern."""
        text = ""
        for count, node in enumerate(self.waiting, 1):
            text += node.text
            if count > 24 or text[:1] != (within or text)[:1]:
                return
            if (not within or text.endswith(within[1])) and pattern.fullmatch(
                text[1:-1] if within else text
            ):
                break
        else:
            return
        for _ in range(count):
            self.waiting.popleft()

    def read(self, node: Node) -> Sequence[Node]:
        if isinstance(node, Group):
            return self.group(node)
        if node.text in _SWITCHES:
            return self.switch(node)
        if node.text in _LAYOUT:
            return self.layout(node)
        if self.is_text:
            return [node]
        if node.text in _STACKING:
            return self.stacked(node)
        if known.SIZING.fullmatch(node.text):
            return self.sized(node)
        if environment(node)[1] in ARRANGING:
            return self.arranged(node)
        return self.sign(node)

    def group(self, group: Group) -> Sequence[Node]:
        is_text = self.is_text or meaning(self.previous())[1:] in known.PROSE
        inside = _Row(group.nodes, is_text).tidied()
        solid = [part for part in inside if part.text != " "]
        if len(solid) == 1 and is_relation(solid[0]) and not self.takes_argument():
            return solid
        return [group._replace(nodes=inside)]

    def switch(self, font: Token) -> Sequence[Node]:
        if self.is_text or not _SWITCHES[font.text]:
            return []
        self.waiting = deque([Group(list(self.waiting), font.span)])
        return [Token(_SWITCHES[font.text], font.span)]

    def layout(self, command: Token) -> Sequence[Node]:
        if command.text == r"\label":
            return [Token(LABEL + written(self.argument()), command.span)]
        if command.text == "\\\\":
            self.skip(_STAR)
            self.skip(_DIMENSION, "[]")
            return [command]
        if command.text == r"\tag":
            self.skip(_STAR)
            self.argument()
        else:
            self.skip(_DIMENSION)
        return []

    def sign(self, node: Token) -> Sequence[Node]:
        """The token, joined with its neighbours if they spell one sign."""
        pair = known.PAIRS.get(meaning(node))
        if pair and self.waiting and self.waiting[0].text in pair:
            second = self.waiting.popleft()
            return [Token(pair[second.text][1], node.span.to(second.span))]
        if node.text == "|" and [other.text for other in islice(self.waiting, 2)] == [r"\!", "|"]:
            self.skip(re.compile(r"\\!\|"))
            return [Token(r"\|", node.span)]
        if (
            node.text in _SMALL_GAPS
            and self.done
            and self.done[-1].text in (*_SMALL_GAPS, r"\quad")
        ):
            self.done[-1] = Token(r"\quad", node.span)
            return []
        if node.text in ("[", "]"):
            return [self.square_bracket(node)]
        return [node]

    def takes_argument(self) -> bool:
        before = self.previous()
        return (isinstance(before, Group) and bool(before.nodes)) or meaning(before) in ("^", "_")

    def stacked(self, command: Token) -> Sequence[Node]:
        note = _Row(self.argument()).tidied()
        base = [node for node in _Row(self.argument()).tidied() if node.text not in known.SPACING]
        if len(base) != 1 or not is_relation(base[0]):
            return [
                *base,
                Token("^" if command.text == r"\overset" else "_", command.span),
                Group(note, command.span),
            ]
        words = re.sub(r"\\(math[a-z]+|text[a-z]*|mbox|operatorname)|[{}\s]", "", written(note))
        if base[0].text == r"\sim":
            return base
        if base[0].text == "=" and DEFINING.fullmatch(words) and not words.startswith("("):
            return [Token(":=", base[0].span)]
        if NOT_PLAIN.fullmatch(words) and not words.startswith("("):
            return [Token(f"{UNKNOWN_RELATION}{base[0].text} marked {words}", base[0].span)]
        return base

    def sized(self, size: Token) -> Sequence[Node]:
        delimiter = self.peek()
        is_left = size.text.endswith(("left", "gl"))
        is_right = size.text.endswith(("right", "gr"))
        self.is_after_blank |= is_left and delimiter == "."
        turned = {"<": r"\langle", ">": r"\rangle"}
        if is_left:
            turned["]"] = "("
        if is_right:
            turned["["] = ")"
        if delimiter == "." or (delimiter == r"\}" and self.has_lone_brace):
            self.waiting.popleft()
            self.has_lone_brace = False
            return []
        if self.waiting and isinstance(following := self.waiting[0], Token):
            self.waiting[0] = following._replace(span=size.span.to(following.span))
        if delimiter in turned:
            return [Token(turned[delimiter], self.waiting.popleft().span)]
        shape = {"|": "vert", r"\|": "Vert"}.get(known.ALIASES.get(delimiter, delimiter))
        if shape and (is_left or is_right):
            side = "l" if is_left else "r"
            return [Token(f"\\{side}{shape}", self.waiting.popleft().span)]
        return [] if delimiter else [size]

    def arranged(self, node: Token) -> Sequence[Node]:
        """Rows after a lone brace are cases or a system of statements; in brackets, a matrix."""
        end, name = environment(node)
        if end == "end":
            kind = self.arrays.pop() if self.arrays else ""
            self.has_lone_brace = self.is_after_blank and self.peek() == r"\right"
            return [Token(rf"\end{{{kind}}}", node.span)] if kind else []
        self.skip(re.compile(r"[a-z]+(=.*)?"), "[]")
        for _ in range(ARRANGING[name]):
            self.argument()
        opening = meaning(self.previous())
        kind = ""
        if opening == r"\{":
            while meaning(self.done.pop()) != opening:
                pass
            kind = "cases" if self.previous() is not None else ""
        elif name == "array" and known.KINDS.get(opening) == "OPEN":
            kind = "matrix"
        self.arrays.append(kind)
        return [Token(rf"\begin{{{kind}}}", node.span)] if kind else []

    def square_bracket(self, bracket: Token) -> Token:
        """]a, b[ is (a, b), and [a, b[ is [a, b)."""
        is_reversed = bracket.text == "]"
        if is_reversed and not self.may_start_set():
            return bracket
        ahead = [node.text for node in islice(self.waiting, 40)]
        marks = [at for at, text in enumerate(ahead) if text in "[](),"][:2]
        if len(marks) < 2 or ahead[marks[0]] != "," or ahead[marks[1]] in "(,":
            return bracket
        if ahead[marks[1]] == "[":
            following = next((text for text in ahead[marks[1] + 1 :] if text != " "), ",")
            if following not in _AFTER_SET and not is_relation(Token(following)):
                return bracket
            self.waiting[marks[1]] = Token(")", self.waiting[marks[1]].span)
        return Token("(", bracket.span) if is_reversed else bracket

    def may_start_set(self) -> bool:
        before = self.previous()
        if meaning(before) == ":":  # As in f : ]0, 1[ → ℝ, and not in A[i, :].
            return all(node.text != "[" for node in self.done[-40:])
        return before is None or is_relation(before) or before.text in _BETWEEN_SETS


def _with_angle_brackets(nodes: list[Node]) -> list[Node]:
    """<u, v> is an inner product, if nothing that could be compared follows it."""
    if ">" not in [node.text for node in nodes]:
        return nodes
    solid = [at for at, node in enumerate(nodes) if node.text not in known.SPACING]
    marks = [k for k, at in enumerate(solid) if is_relation(nodes[at]) or nodes[at].text == ","]
    for opening, comma, closing in zip(marks, marks[1:], marks[2:], strict=False):
        if [nodes[solid[k]].text for k in (opening, comma, closing)] == ["<", ",", ">"]:
            after = nodes[solid[closing + 1]] if solid[closing + 1 :] else None
            if (
                after is None
                or is_relation(after)
                or after.text in "+)]^_,."
                or meaning(after) == r"\rvert"
            ):
                for k, bracket in ((opening, r"\langle"), (closing, r"\rangle")):
                    nodes[solid[k]] = Token(bracket, nodes[solid[k]].span)
    return nodes
