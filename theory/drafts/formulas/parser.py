"""Parses a formula into a tree. All of the input is consumed, or the place where reading stopped is named."""

from collections.abc import Iterator, Sequence
from functools import cache
from importlib import resources
from typing import Any, TypeAlias

import lark

from theory.drafts.formulas.tokens import DEEPEST_NESTING, Token, Unread, tokens

Tree: TypeAlias = lark.Tree[lark.Token]
_ENDS_OPERAND = ("NAME", "NUMBER", "CLOSE", "RBRACE", "MARK", "BANG", "END", "SYMBOL", "DOTS")
_STARTS_OPERAND = (
    "NAME",
    "NUMBER",
    "OPEN",
    "BAR",
    "OPERATOR",
    "FRAC",
    "SQRT",
    "SIGN",
    "BEGIN",
    "SYMBOL",
    "ACCENT",
)
_MOST_BAR_TRIALS = 20_000


class _Prepared(lark.lexer.Lexer):
    def __init__(self, _: object) -> None:
        pass

    def lex(self, prepared: Any) -> Iterator[lark.Token]:  # type: ignore[override]
        for kind, text, position in prepared:
            yield lark.Token(
                "_" + kind if kind.endswith("BRACE") else kind, text, start_pos=position
            )


@cache
def parser() -> lark.Lark:
    grammar = resources.files(__package__).joinpath("formula.lark").read_text(encoding="utf-8")
    return lark.Lark(grammar, start="list", parser="lalr", lexer=_Prepared, strict=True)


def parse(source: str) -> Tree:
    row = _without_final_punctuation(tokens(source))
    if not row:
        raise Unread("there is no formula here", 0)
    try:
        return parser().parse(_with_bars_paired(row))
    except lark.UnexpectedToken as error:
        if error.token.type == "$END":
            raise Unread(
                f"the formula ends too soon, after {row[-1].text}", row[-1].position
            ) from None
        raise Unread(f"{error.token} cannot stand here", error.token.start_pos or 0) from None


def _without_final_punctuation(row: Sequence[Token]) -> list[Token]:
    kept: list[Token] = []
    for token in reversed(row):
        ends_row = kept and (
            kept[-1].kind == "END" or (token.kind == "STOP" and kept[-1].kind == "SEPARATOR")
        )
        if token.kind not in ("STOP", "SEPARATOR") or (kept and not ends_row):
            kept.append(token)
    return kept[::-1]


def _with_bars_paired(row: Sequence[Token]) -> list[Token]:
    """Decide which bars open and which close. A bar closes if the rest can then be paired too.

    As a last resort, one that stands in brackets parts what is there, as in P(A | B).
    """
    trials: list[tuple[int, tuple[Token, ...], tuple[Token, ...]]] = [(0, (), ())]
    furthest = Unread("these bars cannot be paired; write \\lvert and \\rvert", 0)
    for _ in range(_MOST_BAR_TRIALS):
        if not trials:
            break
        at, done, pending = trials.pop()
        start = at
        while at < len(row) and row[at].kind != "BAR":
            token = row[at]
            if token.kind in ("OPEN", "LBRACE"):
                pending = (*pending, token)
                if len(pending) > DEEPEST_NESTING:
                    raise Unread(f"brackets may nest {DEEPEST_NESTING} deep", token.position)
            elif token.kind in ("CLOSE", "RBRACE"):
                if (
                    not pending
                    or pending[-1].kind != {"CLOSE": "OPEN", "RBRACE": "LBRACE"}[token.kind]
                ):
                    break
                pending = pending[:-1]
            at += 1
        done = (*done, *row[start:at])
        if at == len(row) and not pending:
            return list(done)
        if at == len(row) or row[at].kind != "BAR":
            culprit = (
                pending[-1]
                if pending and (at == len(row) or pending[-1].kind != "LBRACE")
                else row[at]
            )
            furthest = Unread(f"this {culprit.text} has no partner", culprit.position)
            continue
        bar, furthest = row[at], Unread(f"this {row[at].text} has no partner", row[at].position)
        shape, follows_operand = (
            r"\|" if bar.text[1:] in ("|", "lVert", "rVert") else "|",
            done and (done[-1].kind in _ENDS_OPERAND or done[-1].text == r"\1"),
        )
        leads_operand = at + 1 < len(row) and row[at + 1].kind in _STARTS_OPERAND
        is_second = done and done[-1].text == r"\mid" and shape == "|"
        if pending and pending[-1].kind != "BAR" and (follows_operand or is_second):
            parting = bar._replace(
                kind="SEPARATOR", text=r"\|" if is_second or shape != "|" else r"\mid"
            )
            trials.append((at + 1, (*done[: len(done) - bool(is_second)], parting), pending))
        if leads_operand and bar.text[:2] != r"\r" and len(pending) < DEEPEST_NESTING:
            trials.append(
                (
                    at + 1,
                    (*done, bar._replace(kind="OPEN", text=shape)),
                    (*pending, bar._replace(text=shape)),
                )
            )
        if (
            follows_operand
            and bar.text[:2] != r"\l"
            and pending
            and (pending[-1].kind, pending[-1].text) == ("BAR", shape)
        ):
            trials.append((at + 1, (*done, bar._replace(kind="CLOSE", text=shape)), pending[:-1]))
    raise furthest
