"""The top level of a display: its relation signs, its operands, and what may part clauses."""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import cache
from string import ascii_letters, digits
from typing import NamedTuple

from theory.drafts.english.remarks import KEYWORD, REASON, UPRIGHT_WORDS
from theory.drafts.formulas import vocabulary as known
from theory.drafts.formulas.tidy import (
    LABEL,
    Fault,
    Group,
    Node,
    environment,
    flattened,
    is_relation,
    meaning,
    tidied,
    written,
)
from theory.drafts.latex.lexer import Token

CONNECTIVES = (
    dict.fromkeys([r"\implies", r"\Rightarrow", r"\Longrightarrow"], "implies")
    | dict.fromkeys([r"\iff", r"\Leftrightarrow", r"\Longleftrightarrow"], "iff")
    | dict.fromkeys([r"\impliedby", r"\Leftarrow", r"\Longleftarrow"], "is implied by")
    | {r"\forall": "for all", r"\exists": "for some", r"\because": "since"}
    | {r"\therefore": "so", r"\land": "and", r"\lor": "or"}
)
REFERENCES = (r"\eqref", r"\ref", r"\cref", r"\Cref", r"\autoref", r"\cite", r"\citep", r"\citet")


class Kind(Enum):
    OPERAND = auto()
    OPERATION = auto()
    RELATION = auto()
    WORDS = auto()
    LABEL = auto()
    STOP = auto()  # Punctuation.
    ROW = auto()
    TAB = auto()
    GAP = auto()
    SPACE = auto()

    __hash__ = object.__hash__  # An enum's own is written in Python, and these are hashed often.


SOLID = (Kind.OPERAND, Kind.OPERATION, Kind.RELATION, Kind.WORDS)
_KINDS = (
    {text: Kind.OPERATION for text, kind in known.KINDS.items() if kind in ("SIGN", "TIMES")}
    | dict.fromkeys(known.JOINING, Kind.OPERATION)
    | dict.fromkeys(known.SPACING, Kind.SPACE)
    | dict.fromkeys(",;:", Kind.STOP)
    | {"&": Kind.TAB, "\\\\": Kind.ROW, r"\quad": Kind.GAP}
)
# Most tokens are one of these, which need no second look.
_PLAIN = dict.fromkeys(ascii_letters + digits, Kind.OPERAND) | {
    text: _KINDS[text] for text in " +-,"
}
_TAKING_TEXT = {known.GROUPED, r"\mathrm", *REFERENCES, *("\\" + name for name in known.TEXT)}


class Piece(NamedTuple):
    kind: Kind
    nodes: Sequence[Node]
    words: str = ""

    @property
    def text(self) -> str:
        return meaning(self.nodes[0])


def pieces(nodes: Sequence[Node]) -> list[Piece]:
    """Raises `Fault` if the brackets are not balanced."""
    found = list(_top_level(deque(nodes)))
    solid = [at for at, piece in enumerate(found) if piece.kind in SOLID]
    for k, at in enumerate(solid):
        may_be_words = len(found[at].nodes) > 1 and found[at].kind is Kind.OPERAND
        if may_be_words and (words := _words(found[at].nodes)) is not None:
            before = found[solid[k - 1] : at] if k else []
            after = found[at + 1 : solid[k + 1] + 1] if solid[k + 1 :] else []
            is_argument = found[at].text in ("(", "[") and all(
                piece.text == " " for piece in before[1:]
            )
            is_argument &= not (REASON.match(words) and before and len(before[0].nodes) > 1)
            if not (is_argument and before) and _is_remark(words, before, after):
                found[at] = Piece(Kind.WORDS, found[at].nodes, words)
    return found


def _top_level(waiting: deque[Node]) -> Iterator[Piece]:
    previous = ""
    while waiting:
        node = waiting.popleft()
        text = meaning(node)
        following = waiting[0].text if waiting else ""
        if text in _PLAIN:
            yield Piece(_PLAIN[text], [node])
        elif isinstance(node, Group) and _is_only_layout(node, previous):
            waiting.extendleft(reversed(node.nodes))
        elif following == "{" and text in _TAKING_TEXT:
            yield from _with_argument(node, waiting)
        elif text in ("^", "_"):
            yield Piece(Kind.OPERAND, [node, *_script(waiting)])
        elif _opens(node):
            yield from _bracket(node, waiting)
        elif is_relation(node):
            label = _label_of_relation(waiting) if following in ("^", "_") else []
            yield Piece(Kind.RELATION, [node, *label])
        elif text == "." and not following.isdigit() and "." not in (previous, following):
            yield Piece(Kind.STOP, [node])
        else:
            yield _single(node, text)
        previous = previous if text == " " else text


def _with_argument(command: Node, waiting: deque[Node]) -> Iterator[Piece]:
    if command.text == known.GROUPED:
        if not _is_only_layout(waiting[0], ""):
            yield Piece(Kind.OPERAND, [command])
    elif command.text in REFERENCES:
        yield Piece(Kind.WORDS, [command, waiting.popleft()], "by reference")
    elif meaning(command)[1:] in known.PROSE:
        yield from _prose(command, waiting)
    else:
        yield Piece(Kind.OPERAND, [command, waiting.popleft()])


def _single(node: Node, text: str) -> Piece:
    if _closes(node):
        raise Fault(f"this {node.text} has no partner", node.span)
    if node.text in CONNECTIVES:
        return Piece(Kind.WORDS, [node], CONNECTIVES[node.text])
    if text.startswith(LABEL):
        return Piece(Kind.LABEL, [node], text.removeprefix(LABEL))
    return Piece(_KINDS.get(text, Kind.OPERAND), [node])


def _is_only_layout(group: Node, previous: str) -> bool:
    """Braces round a whole relation, or round nothing, are no argument."""
    if not isinstance(group, Group):
        return False
    if previous == "{" or (
        previous[:1] == "\\" and previous not in known.SPACING and previous not in known.KINDS
    ):
        return False
    depth = 0
    for node in group.nodes:
        depth += _step(node.text)
        if not depth and (is_relation(node) or meaning(node)[1:] in known.PROSE):
            return known.KINDS.get(previous) != "OPERATOR"
    return depth != 0 or all(
        node.text in known.SPACING or node.text in ("+", "-") for node in group.nodes
    )


def _opens(node: Node) -> bool:
    return _step(node.text) > 0


def _closes(node: Node) -> bool:
    return _step(node.text) < 0


@cache
def _step(text: str) -> int:
    """By how much a token changes the depth of brackets and environments."""
    token = Token(text)
    kind = known.KINDS.get(meaning(token)) or environment(token)[0]
    return {"OPEN": 1, "begin": 1, "CLOSE": -1, "end": -1}.get(kind, 0)


def _balance(nodes: Sequence[Node]) -> int:
    return sum([_step(node.text) for node in nodes])


def _script(waiting: deque[Node]) -> list[Node]:
    while waiting and waiting[0].text == " ":
        waiting.popleft()
    if not waiting or _closes(waiting[0]) or _opens(waiting[0]):
        return []
    taken = [waiting.popleft()]
    if taken[0].text[1:] in known.PROSE and waiting:
        taken.append(waiting.popleft())
    return taken


def _label_of_relation(waiting: deque[Node]) -> list[Node]:
    """A script on a relation sign stays with it, unless it is a label such as (a)."""
    script = [waiting.popleft(), *_script(waiting)]
    return [] if re.fullmatch(r"[_^]\{(\\text\w*\{)?\(.*\)\}+", written(script)) else script


def _bracket(opening: Node, waiting: deque[Node]) -> Iterator[Piece]:
    """A bracket may run over several rows."""
    taken = [opening]
    pending = [opening]
    while pending:
        if not waiting:
            raise Fault(f"this {pending[-1].text} has no partner", pending[-1].span)
        node = waiting.popleft()
        if (
            isinstance(node, Group)
            and _balance(node.nodes)
            and _is_only_layout(node, taken[-1].text)
        ):
            waiting.extendleft(reversed(node.nodes))
            continue
        if (step := _step(node.text)) > 0:
            pending.append(node)
        elif step < 0:
            pending.pop()
        if node.text.startswith(LABEL):
            yield Piece(Kind.LABEL, [node], node.text.removeprefix(LABEL))
        elif node.text not in ("&", "\\\\") or any(environment(bracket)[0] for bracket in pending):
            taken.append(node)
    yield Piece(Kind.OPERAND, taken)


def _prose(command: Node, waiting: deque[Node]) -> Iterator[Piece]:
    """\\text{for $x > 0$} is \\text{for } x > 0."""
    group = waiting.popleft()
    assert isinstance(group, Group)
    dollars = [at for at, node in enumerate(group.nodes) if node.text in ("$", r"\(", r"\)")]
    if len(dollars) < 2 or written(group.nodes)[:1] in "([":
        yield Piece(Kind.OPERAND, [command, group])
        return
    before = group.nodes[: dollars[0]]
    after = group.nodes[dollars[1] + 1 :]
    formula = tidied(flattened(group.nodes[dollars[0] + 1 : dollars[1]]))
    rest = [command, Group(after, group.span)] if written(after).strip(" .,") else []
    waiting.extendleft(reversed([*formula, *rest]))
    if written(before):
        yield Piece(Kind.OPERAND, [command, Group(before, group.span)])


def _words(nodes: Sequence[Node]) -> str | None:
    """What a piece says, if it is text, or a bracket that starts with text or holds a reference."""
    if nodes[0].text in ("^", "_"):
        return None
    solid = [node for node in nodes if node.text not in known.SPACING]
    if solid[0].text[1:] in known.PROSE and len(solid) == 2 and isinstance(solid[1], Group):
        return "".join(
            " " if node.text in known.SPACING else written([node]) for node in solid[1].nodes
        )
    if solid[0].text in (r"\mathrm", r"\operatorname") and len(solid) == 2:
        letters = re.sub(r"\\[a-z]+|[^a-z.]", "", written(solid[1:]))
        return UPRIGHT_WORDS.get(letters)
    if solid[0].text in ("(", "[") and len(solid) > 2:
        inside = _words(solid[1:3]) if solid[1].text[1:] in known.PROSE else None
        is_phrase = inside is not None and (
            len(solid) == 4 or " " in inside or KEYWORD.match(inside)
        )
        if (
            is_phrase
            or solid[1].text in (r"\because", r"\forall")
            or any(node.text in REFERENCES for node in solid)
        ):
            return f"({inside or written(solid[1:2])} {written(solid[3 if inside else 2 : -1])})"
    return None


def _is_remark(words: str, before: Sequence[Piece], after: Sequence[Piece]) -> bool:
    """Text is a remark, or else a name. Each neighbour comes with the space up to it."""
    is_apart = not before or any(piece.kind is not Kind.SPACE for piece in before[1:])
    is_ended = any(piece.kind in (Kind.ROW, Kind.STOP) for piece in after)
    following = None if is_ended or not after else after[-1]
    if before and before[0].kind in (Kind.OPERATION, Kind.RELATION):
        return False
    if not words.strip(" .,;"):
        return True
    if following is not None and (following.kind is Kind.RELATION or following.text in ("^", "_")):
        return bool(before) and not is_apart and " " in words
    if KEYWORD.match(words):
        return is_apart or words[0] not in "([" or " " in words.strip("() ")
    if following is not None and (following.kind is Kind.OPERATION or following.text in ("(", "[")):
        return False
    if not before and not after:
        return True
    return " " in words or words.endswith(":") or (is_apart and bool(before) and following is None)


def tokens_of(found: Sequence[Piece]) -> list[Token]:
    return flattened([node for piece in found for node in piece.nodes])
