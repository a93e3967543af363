"""Makes a row of terminals fit the grammar, so that an unknown notation still has a tree.

A sign with nothing to work on, as in (V, +), f(t−) or f|_A, becomes a symbol. Where an operand
must stand and none does, as in f() or {}^t A, an empty symbol is put.
"""

from collections.abc import Sequence

from theory.drafts.formulas.bars import ENDS_OPERAND, STARTS_OPERAND, with_bars_paired
from theory.drafts.formulas.terminals import Terminal
from theory.drafts.formulas.unread import Unread

_SUFFIXES = ("SCRIPT", "MARK", "BANG")
_OPENING = ("OPEN", "LBRACE", "BEGIN")
_CLOSING = ("CLOSE", "RBRACE", "END")
_ENDS = {*ENDS_OPERAND, "OPERATOR"}
_STARTS = {*STARTS_OPERAND, "DOTS"}
_LARGE = {"or": r"\bigcup", "and": r"\bigcap", r"\oplus": r"\bigoplus", r"\otimes": r"\bigotimes"}


def mended(row: Sequence[Terminal]) -> list[Terminal]:
    """The row with its bars paired. Raises `Unread` if its brackets cannot be."""
    row = _paired(row)
    done: list[Terminal] = []
    for at, terminal in enumerate(row):
        before = done[-1].kind if done else "OPEN"
        after = row[at + 1].kind if at + 1 < len(row) else "CLOSE"
        if _lacks_operand(terminal.kind, before) or _is_second_script(done, terminal):
            done.append(Terminal("SYMBOL", "{}", terminal.position, terminal.position + 1))
        if terminal.text in _LARGE and after == "SCRIPT":
            done.append(terminal._replace(kind="OPERATOR", text=_LARGE[terminal.text]))
        elif _is_idle(terminal.kind, before, after):
            done.append(terminal._replace(kind="SYMBOL"))
        else:
            done.append(terminal)
    return done


def _lacks_operand(kind: str, before: str) -> bool:
    if kind in _SUFFIXES:
        return before not in _ENDS
    if kind == "SEPARATOR":
        return before in _OPENING
    return kind in _CLOSING and before in (*_OPENING, "SEPARATOR")


def _is_second_script(done: Sequence[Terminal], script: Terminal) -> bool:
    """Whether a script of its kind has just ended, as in {x^{(i)}}^2."""
    if script.kind != "SCRIPT":
        return False
    depth = 0
    for terminal in reversed(done):
        depth += (terminal.kind == "RBRACE") - (terminal.kind == "LBRACE")
        if not depth and terminal.kind not in ("LBRACE", "MARK"):
            if terminal.kind != "SCRIPT" or terminal.text == script.text:
                return terminal.kind == "SCRIPT"
    return False


def _is_idle(kind: str, before: str, after: str) -> bool:
    if kind == "SIGN":
        return after not in _STARTS or (after == "SIGN" and before not in _ENDS)
    if kind in ("TIMES", "REL"):
        return before not in _ENDS or after not in _STARTS
    return kind == "STOP"


def _paired(row: Sequence[Terminal]) -> list[Terminal]:
    """If the bars do not pair, one of them is a condition, a restriction or a mark."""
    bars = [at for at, terminal in enumerate(row) if terminal.kind == "BAR"]
    following = [*(terminal.kind for terminal in row[1:]), ""]
    likeliest = sorted(bars, key=lambda at: following[at] not in ("RBRACE", "SCRIPT"))
    for idle in ([], *([at] for at in likeliest[:8]), bars):
        trial = list(row)
        for at in idle:
            trial[at] = _unpaired(row, at)
        try:
            return with_bars_paired(trial)
        except Unread:
            continue
    raise Unread("its brackets cannot be paired", 0)


def _unpaired(row: Sequence[Terminal], at: int) -> Terminal:
    if 0 < at < len(row) - 1 and row[at - 1].kind in _ENDS and row[at + 1].kind in _STARTS:
        return row[at]._replace(kind="SEPARATOR", text=r"\mid")
    return row[at]._replace(kind="SYMBOL")
