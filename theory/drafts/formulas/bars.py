"""Decides which bars open and which close."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from theory.drafts.formulas.terminals import Terminal
from theory.drafts.formulas.unread import DEEPEST_NESTING, Unread

ENDS_OPERAND = {"NAME", "NUMBER", "CLOSE", "RBRACE", "MARK", "BANG", "END", "SYMBOL", "DOTS"}
STARTS_OPERAND = {"NAME", "NUMBER", "OPEN", "BAR", "OPERATOR", "FRAC", "SQRT", "SIGN", "BEGIN"}
STARTS_OPERAND |= {"SYMBOL", "ACCENT"}
_PARTNERS = {"CLOSE": "OPEN", "RBRACE": "LBRACE"}
_MOST_TRIALS = 20_000


class _Trial(NamedTuple):
    at: int
    done: tuple[Terminal, ...]
    pending: tuple[Terminal, ...]  # The brackets and bars that are open.


def with_bars_paired(row: Sequence[Terminal]) -> list[Terminal]:
    """The row with each bar as a bracket. A bar closes if the rest can then be paired too.

    As a last resort, one that stands in brackets parts what is there, as in P(A | B).
    """
    trials = [_Trial(0, (), ())]
    failure = Unread("these bars cannot be paired; write \\lvert and \\rvert", 0)
    for _ in range(_MOST_TRIALS):
        if not trials:
            break
        at, done, pending = trial = _up_to_bar(row, trials.pop())
        if at == len(row) and not pending:
            return list(done)
        is_bar = at < len(row) and row[at].kind == "BAR"
        is_unclosed = pending and not is_bar and (at == len(row) or pending[-1].kind != "LBRACE")
        culprit = pending[-1] if is_unclosed else row[at]
        failure = Unread(f"this {culprit.text} has no partner", culprit.position)
        if is_bar:
            trials += _roles(row, trial)
    raise failure


def _up_to_bar(row: Sequence[Terminal], trial: _Trial) -> _Trial:
    """The trial at the next bar, or at a bracket that closes the wrong thing."""
    at, done, pending = trial
    while at < len(row) and (kind := row[at].kind) != "BAR":
        if kind in ("OPEN", "LBRACE"):
            pending = (*pending, row[at])
            if len(pending) > DEEPEST_NESTING:
                raise Unread(f"brackets may nest {DEEPEST_NESTING} deep", row[at].position)
        elif kind in _PARTNERS:
            if not pending or pending[-1].kind != _PARTNERS[kind]:
                break
            pending = pending[:-1]
        at += 1
    return _Trial(at, (*done, *row[trial.at : at]), pending)


def _roles(row: Sequence[Terminal], trial: _Trial) -> Iterator[_Trial]:
    """The ways to go on past a bar, the likeliest last."""
    at, done, pending = trial
    bar = row[at]
    shape = r"\|" if bar.text[1:] in ("|", "lVert", "rVert") else "|"
    follows_operand = done and (done[-1].kind in ENDS_OPERAND or done[-1].text == r"\1")
    leads_operand = at + 1 < len(row) and row[at + 1].kind in STARTS_OPERAND
    is_second = bool(done) and done[-1].text == r"\mid" and shape == "|"
    if pending and pending[-1].kind != "BAR" and (follows_operand or is_second):
        text = r"\|" if is_second or shape != "|" else r"\mid"
        before = done[:-1] if is_second else done
        yield _Trial(at + 1, (*before, bar._replace(kind="SEPARATOR", text=text)), pending)
    if leads_operand and bar.text[:2] != r"\r" and len(pending) < DEEPEST_NESTING:
        opening = bar._replace(text=shape)
        yield _Trial(at + 1, (*done, opening._replace(kind="OPEN")), (*pending, opening))
    is_open = pending and (pending[-1].kind, pending[-1].text) == ("BAR", shape)
    if follows_operand and bar.text[:2] != r"\l" and is_open:
        yield _Trial(at + 1, (*done, bar._replace(kind="CLOSE", text=shape)), pending[:-1])
