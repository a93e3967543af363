"""Parts a display into clauses, at its commas, gaps, words and rows."""

import re
from collections.abc import Sequence
from itertools import islice

from theory.drafts.formulas.chains import SYMBOL, TAG, Chain
from theory.drafts.formulas.tidy import Node
from theory.drafts.formulas.top_level import SOLID, Kind, Piece, pieces, tokens_of
from theory.drafts.latex.lexer import text_of

_TERMS = (Kind.OPERAND, Kind.OPERATION)
_PAIRED_COLUMNS = ("align", "alignat", "flalign", "aligned", "alignedat", "")


def clauses(nodes: Sequence[Node], environment: str = "") -> list[Chain]:
    """All that commas, gaps, words and rows set apart. Raises `Fault` at an unpaired bracket."""
    return _Parting(pieces(nodes), environment).clauses()


class _Parting:
    """Decides, at each gap, comma or new row, whether a clause goes on."""

    def __init__(self, found: Sequence[Piece], environment: str) -> None:
        self.pieces = found
        self.environment = environment
        self.current = Chain()
        self.done = [self.current]
        self.tabs = 0
        self.row = 0
        self.is_row_empty = True

    def clauses(self) -> list[Chain]:
        between: list[Piece] = []
        labels: dict[str, int] = {}
        for at, piece in enumerate(self.pieces):
            if not labels and self.simply_follows(piece, between):
                self.current.sides[-1] += [*between, piece]
                self.is_row_empty = False
                between = []
                continue
            self.tabs = 0 if piece.kind is Kind.ROW else self.tabs + (piece.kind is Kind.TAB)
            self.row += piece.kind is Kind.ROW
            self.is_row_empty |= piece.kind is Kind.ROW
            if piece.kind is Kind.LABEL:
                is_row_start = self.current.is_empty or any(
                    other.kind is Kind.ROW for other in between
                )
                owner = labels if is_row_start else self.claim().labels
                owner[piece.words] = self.row
            elif piece.kind not in SOLID:
                between.append(piece)
            else:
                self.place(at, between)
                between = []
                self.is_row_empty = False
                if labels:
                    self.claim().labels |= labels
                    labels = {}
        if labels:
            self.claim().labels |= labels
        return self.done

    def simply_follows(self, piece: Piece, between: Sequence[Piece]) -> bool:
        """The common case: only blanks part it from the side that it goes on with."""
        return (
            piece.kind in _TERMS
            and bool(self.current.sides[-1])
            and (not between or (len(between) == 1 and between[0].nodes[0].text == " "))
        )

    @property
    def column(self) -> int:
        return self.tabs // 2 if self.environment in _PAIRED_COLUMNS else 0

    def claim(self) -> Chain:
        """The chain that a row goes on with: the latest in its column that is no remark."""
        recent = [c for c in self.done[:-12:-1] if not c.is_empty]
        claims = [
            c
            for c in recent
            if not c.is_aside
            and (c.signs or (c is self.current and c.starts_row))
            and not c.is_range
        ]
        return next(
            (c for c in claims if c.column == self.column), claims[0] if claims else self.current
        )

    def start(self, words: str = "") -> None:
        if not self.current.is_empty or self.current.words:
            self.current = Chain()
            self.done.append(self.current)
        self.current.words = words
        self.current.column = self.column
        self.current.starts_row = self.is_row_empty or bool(words)

    def place(self, at: int, between: Sequence[Piece]) -> None:
        piece = self.pieces[at]
        kinds = {other.kind for other in between}
        if piece.kind is Kind.WORDS:
            self.start(piece.words)
            return
        if Kind.ROW in kinds and self.repeats(piece):
            return
        is_new_cell = Kind.ROW in kinds or (
            Kind.TAB in kinds and self.column != self.current.column and bool(self.current.signs)
        )
        if (is_new_cell and piece.kind is Kind.RELATION) or (
            Kind.ROW in kinds and piece.kind is Kind.OPERATION and self.adds_on(at, between)
        ):
            self.current = self.claim()
        elif piece.kind is not Kind.RELATION and not self.goes_on(at, between):
            self.start()
        elif piece.kind is not Kind.RELATION and self.current.sides[-1]:
            self.current.sides[-1] += [p for p in between if p.kind in (Kind.SPACE, Kind.STOP)]
        if piece.kind is Kind.RELATION:
            self.current.signs.append(piece)
            self.current.rows.append(self.row)
            self.current.sides.append([])
        else:
            self.current.sides[-1].append(piece)

    def repeats(self, piece: Piece) -> bool:
        """Some authors end a row with a sign, and start the next with it again."""
        last = [*self.current.signs[-1:], *self.current.sides[-1][-1:]][-1:]
        return piece.kind is not Kind.OPERAND and [other.text for other in last] == [piece.text]

    def is_left_side(self, at: int) -> bool:
        """Whether the row has no relation, and the next starts with one."""
        rest = self.ahead(at, Kind.ROW, Kind.WORDS, Kind.RELATION)
        later = (
            piece
            for piece in self.pieces[at + len(rest) : at + len(rest) + 12]
            if piece.kind in (*SOLID, Kind.ROW)
        )
        return [piece.kind for piece in islice(later, 2)] == [Kind.ROW, Kind.RELATION]

    def part_unclearly(self) -> None:
        unclear = "it is not clear whether a row goes on from the one before, or starts anew"
        self.claim().faults[len(self.claim().signs)] = unclear
        self.start()
        self.current.faults[0] = unclear

    def ahead(self, at: int, *ends: Kind) -> Sequence[Piece]:
        end = next(
            (k for k in range(at, min(at + 2000, len(self.pieces))) if self.pieces[k].kind in ends),
            at + 2000,
        )
        return self.pieces[at:end]

    def adds_on(self, at: int, between: Sequence[Piece]) -> bool:
        """Whether a row that starts with an operation goes on. Only one with a minus may not."""
        has_relation = any(p.kind is Kind.RELATION for p in self.ahead(at, Kind.ROW, Kind.WORDS))
        is_leftmost = not self.tabs and any(p.kind is Kind.TAB for p in self.ahead(at, Kind.ROW))
        if (
            self.pieces[at].text != "-"
            or not (has_relation or is_leftmost)
            or not self.claim().signs
        ):
            return True
        if (
            self.environment == "multline"
            or between[-1].kind is Kind.GAP
            or between[-2:][0].kind is Kind.GAP
        ):
            return True
        if self.tabs and all(p.kind is not Kind.STOP for p in between):
            self.part_unclearly()
        return False

    def goes_on(self, at: int, between: Sequence[Piece]) -> bool:
        piece = self.pieces[at]
        clause = self.current
        kinds = {p.kind for p in between}
        stops = [p.text for p in between if p.kind is Kind.STOP]
        if clause.is_empty:
            is_complete = clause.words[:1] in ("(", "[") or clause.words == "by reference"
            return not (clause.words and (Kind.ROW in kinds or is_complete))
        if not clause.sides[-1] or clause.sides[-1][-1].kind is Kind.OPERATION:
            return True
        if stops:
            later = self.ahead(at, Kind.ROW, Kind.WORDS, Kind.RELATION, Kind.GAP, Kind.TAB)
            return stops == [","] and kinds <= {Kind.STOP, Kind.SPACE} and self.is_list(at, later)
        has_relation = any(p.kind is Kind.RELATION for p in self.ahead(at, Kind.ROW, Kind.WORDS))
        if Kind.ROW in kinds:
            is_indented = self.tabs and not (has_relation and clause.signs)
            if is_indented and clause.signs and not clause.is_aside and self.is_left_side(at):
                self.part_unclearly()
                return True
            return (
                piece.kind is Kind.OPERAND
                and not clause.is_aside
                and bool(self.environment == "multline" or is_indented)
            )
        is_gap = bool(kinds & {Kind.GAP, Kind.TAB})
        if piece.kind is Kind.OPERATION and not (
            Kind.TAB in kinds and has_relation and self.tabs % 2 == 0 and clause.signs
        ):
            return True
        if clause.words in ("for all", "for some") and any(p.text != " " for p in between):
            return False
        return not (is_gap and (clause.signs or TAG.fullmatch(clause.side(0))))

    def is_list(self, at: int, later: Sequence[Piece]) -> bool:
        """A comma lists the values in i = 1, …, n, and the symbols in a, b > 0."""
        clause = self.current
        if clause.signs:
            return (
                re.search(r"dots|\.\.\.", clause.side(-1) + text_of(tokens_of(later))) is not None
            )
        if clause.words not in ("for all", "for some"):
            return True
        rest = self.ahead(at, Kind.ROW, Kind.WORDS, Kind.GAP, Kind.STOP)
        return (
            re.fullmatch(
                rf"{SYMBOL}(\\in.*|(\\[lg]eq?|[<>])\d+)?", text_of(tokens_of(rest)).replace(" ", "")
            )
            is not None
        )
