"""Parts a display into chains of relations, with the conditions and remarks that belong to each."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice, pairwise

from theory.drafts.formulas import vocabulary as known
from theory.drafts.formulas.formula import Formula
from theory.drafts.formulas.tidy import Node
from theory.drafts.formulas.top_level import SOLID, Kind, Piece, pieces, tokens_of
from theory.drafts.latex.lexer import Token, text_of

_CONDITION = re.compile(
    r"\W*((simultaneously|uniformly) +)?"
    r"(for(?! some)|if|when\w*|provided( that)?|as long as|assuming|given|where|with(?! prob| high))\b",
    re.I,
)
_REASON = re.compile(r"\W*(since|because|as|by|using|from|due|via)\b", re.I)
_FRESH_START = re.compile(
    r"\W*((and|so|thus|hence|then|therefore|that is|i\.e|also|similarly|while|we have)\W*)*", re.I
)
_RESTRICTS = re.compile(
    r"\b(for|if|iff|when\w*|provided|unless|only|or|otherwise|such|subject|s\.t|some|large|small|up to|prob\w*|assuming"
    r"|w\.p|w\.h\.p|whp|implies|as|on|under|given)\b",
    re.I,
)
_LEANS = re.compile(r"ref|def|assum|lemma|hypoth|choice|since|because|\d|\$", re.I)
_SYMBOL = r"(\\[a-z]+\{)*(\\[A-Za-z]+|[A-Za-z])\}*(_(\w|\{[^{}]*\}))?'*"
_NUMERAL = re.compile(r"[-+\d./{}]*(\\d?frac)?[-+\d./{}]*|[-+]?\\infty")
_TAG = re.compile(
    r"[(\[](\d+|[ivx]+|[IVX]+|[a-z]|\*+|(\\(star|ast|dagger) ?)+)[)\]]|\\(black)?square|\\Box|\\checkmark"
)
_IMPLYING = ("implies", "iff", "is implied by")
_PAIRED_COLUMNS = ("align", "alignat", "flalign", "aligned", "alignedat", "")


@dataclass
class Condition:
    tokens: list[Token]
    after: int  # How many relation signs of its chain stand before it.
    is_universal: bool = False


@dataclass
class Chain:
    sides: list[list[Piece]] = field(default_factory=lambda: [[]])
    signs: list[Piece] = field(default_factory=list)
    words: str = ""  # What introduces it.
    column: int = 0
    starts_row: bool = True
    rows: list[int] = field(default_factory=list)  # The row of each sign.
    labels: dict[str, int] = field(default_factory=dict)  # The row of each label.
    conditions: list[Condition] = field(default_factory=list)
    doubt: str = ""  # Why it may not be meant for all values, whatever is assumed.
    leans: bool = False  # Whether a remark points to something outside it.
    faults: dict[int, str] = field(
        default_factory=dict
    )  # Why a side's extent is unclear, by its number.

    @property
    def tokens(self) -> list[Token]:
        return self.between(0, len(self.signs))

    @cached_property
    def formula(self) -> Formula:
        return Formula(self.tokens)

    @cached_property
    def formulas(self) -> list[Formula]:
        """One for each side."""
        return [Formula(tokens_of(side)) for side in self.sides]

    def link(self, at: int) -> Formula:
        """A sign with its two sides."""
        return Formula(self.between(at, at + 1))

    def between(self, first: int, last: int) -> list[Token]:
        """From one side to another."""
        tokens = tokens_of(self.sides[first])
        for sign, side in zip(self.signs[first:last], self.sides[first + 1 :], strict=False):
            space = Token(" ", sign.nodes[0].span)
            tokens += [*[space] * bool(tokens), *tokens_of([sign]), space, *tokens_of(side)]
        return tokens

    def side(self, at: int) -> str:
        return text_of(tokens_of(self.sides[at])).replace(" ", "")

    @property
    def is_empty(self) -> bool:
        return not self.signs and not self.sides[0]

    @property
    def is_range(self) -> bool:
        """Whether it only says where a symbol lies, as x > 0, i = 1, …, n and h ∈ H do."""
        if not self.signs:
            return False
        sides = [self.side(at) for at in range(len(self.sides))]
        symbols = [re.fullmatch(rf"{_SYMBOL}(,{_SYMBOL})*", side) is not None for side in sides]
        if self.signs[0].text in (r"\in", "=", ":="):
            return symbols[0] and (
                self.signs[0].text == r"\in" or "dots" in sides[1] or "..." in sides[1]
            )
        numerals = [_NUMERAL.fullmatch(side) is not None for side in sides]
        return any(symbols) and any(numerals) and all(map(max, symbols, numerals))


def clauses(nodes: Sequence[Node], environment: str = "") -> list[Chain]:
    """All that commas, gaps, words and rows set apart. Raises `Fault` at an unpaired bracket."""
    return _Parting(pieces(nodes), environment).clauses()


class _Parting:
    """Decides, at each gap, comma or new row, whether a clause goes on."""

    def __init__(self, found: Sequence[Piece], environment: str) -> None:
        self.pieces, self.environment = found, environment
        self.done, self.current = list[Chain](), Chain()
        self.tabs = 0
        self.row = 0
        self.is_row_empty = True

    def clauses(self) -> list[Chain]:
        between: list[Piece] = []
        labels: dict[str, int] = {}
        self.done = [self.current]
        for at, piece in enumerate(self.pieces):
            self.tabs = 0 if piece.kind is Kind.ROW else self.tabs + (piece.kind is Kind.TAB)
            self.row += piece.kind is Kind.ROW
            self.is_row_empty |= piece.kind is Kind.ROW
            if piece.kind is Kind.LABEL:
                is_row_start = self.current.is_empty or any(
                    other.kind is Kind.ROW for other in between
                )
                (labels if is_row_start else self.claim().labels)[piece.words] = self.row
            elif piece.kind not in SOLID:
                between.append(piece)
            else:
                self.place(at, between)
                between, self.is_row_empty = [], False
                if labels:
                    self.claim().labels |= labels
                    labels = {}
        if labels:
            self.claim().labels |= labels
        return self.done

    @property
    def column(self) -> int:
        return self.tabs // 2 if self.environment in _PAIRED_COLUMNS else 0

    def claim(self) -> Chain:
        """The chain that a row goes on with: the latest in its column that is no remark."""
        recent = [c for c in self.done[:-12:-1] if not c.is_empty]
        claims = [
            c
            for c in recent
            if not _is_aside(c)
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
        self.current.words, self.current.column, self.current.starts_row = (
            words,
            self.column,
            self.is_row_empty or bool(words),
        )

    def place(self, at: int, between: Sequence[Piece]) -> None:
        piece, kinds = self.pieces[at], {piece.kind for piece in between}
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
        """Whether a row that starts with an operation belongs to the side before it. Only a minus may not."""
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
        piece, clause = self.pieces[at], self.current
        kinds, stops = {p.kind for p in between}, [p.text for p in between if p.kind is Kind.STOP]
        if clause.is_empty:
            is_complete = clause.words[:1] in ("(", "[") or clause.words == "by reference"
            return not (clause.words and (Kind.ROW in kinds or is_complete))
        if not clause.sides[-1] or clause.sides[-1][-1].kind is Kind.OPERATION:
            return True
        later = self.ahead(at, Kind.ROW, Kind.WORDS, Kind.RELATION, Kind.GAP, Kind.TAB)
        if stops:
            return stops == [","] and kinds <= {Kind.STOP, Kind.SPACE} and self.is_list(at, later)
        has_relation = any(p.kind is Kind.RELATION for p in self.ahead(at, Kind.ROW, Kind.WORDS))
        if Kind.ROW in kinds:
            is_indented = self.tabs and not (has_relation and clause.signs)
            if is_indented and clause.signs and not _is_aside(clause) and self.is_left_side(at):
                self.part_unclearly()
                return True
            return (
                piece.kind is Kind.OPERAND
                and not _is_aside(clause)
                and bool(self.environment == "multline" or is_indented)
            )
        is_gap = bool(kinds & {Kind.GAP, Kind.TAB})
        if piece.kind is Kind.OPERATION and not (
            Kind.TAB in kinds and has_relation and self.tabs % 2 == 0 and clause.signs
        ):
            return True
        if clause.words in ("for all", "for some") and any(p.text != " " for p in between):
            return False
        return not (is_gap and (clause.signs or _TAG.fullmatch(clause.side(0))))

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
                rf"{_SYMBOL}(\\in.*|(\\[lg]eq?|[<>])\d+)?",
                text_of(tokens_of(rest)).replace(" ", ""),
            )
            is not None
        )


def _is_aside(clause: Chain) -> bool:
    return clause.words not in _IMPLYING and not _FRESH_START.fullmatch(clause.words)


def claims_among(clauses: Sequence[Chain]) -> list[Chain]:
    """The clauses that claim something, each with its conditions and remarks."""
    claims, leading = list[Chain](), Chain()
    words = ""
    for at, clause in enumerate(clauses):
        owner = claims[-1] if claims else leading
        # A list of conditions goes on after a comma or an "and".
        continues = words and clause.words.strip(" ,") in ("", "and") and clause.is_range
        words = words if continues else clause.words
        has_claim = bool(claims) or any(
            later.signs and not _is_aside(later) for later in clauses[at + 1 : at + 9]
        )
        if "equality" in words:  # When the bound is attained is no condition for it.
            continue
        if clause.is_empty:
            _note(owner, words)
        elif words == "is implied by" and claims:
            owner.conditions.append(Condition(clause.tokens, 0))
        elif has_claim and (
            _CONDITION.match(words)
            or (clause.is_range and not words and not _is_first(clause, claims))
        ):
            _add_condition(owner, clause, words)
            claims += (
                [clause]
                if clause.signs
                and clause.signs[0].text in ("=", ":=")
                and not clause.is_range
                and re.match(r"\W*w(here|ith)", words)
                else []
            )
        elif has_claim and (
            _REASON.match(words)
            or words == "for some"
            or (words and not clause.signs and _is_aside(clause))
        ):
            _note(owner, words)
            owner.leans = True
        elif clause.signs:
            _add_claim(claims, clause, leading)
        else:
            _note_stray(owner, clause, claims)
    # Statements are equivalent if each gives the next, and the last the first.
    starts = [at for at, claim in enumerate(claims) if not at or claim.words != "iff"]
    for first, end in pairwise([*starts, len(claims)]):
        if end - first > 1 and claims[first].words not in _IMPLYING:
            claims[first].conditions.append(Condition(claims[end - 1].tokens, 0))
        elif end - first > 1:
            claims[first].faults[0] = "it stands between two kinds of implication"
    return claims


def _is_first(clause: Chain, claims: Sequence[Chain]) -> bool:
    return not claims or all(claim.is_range for claim in claims[-3:])


def _note(owner: Chain, words: str) -> None:
    if _RESTRICTS.search(words) and not (words[:1] in "([" and _REASON.match(words)):
        owner.doubt = f"it is stated with “{' '.join(words.split())}”"
    owner.leans |= _LEANS.search(words) is not None


def _add_condition(owner: Chain, clause: Chain, words: str) -> None:
    is_universal = re.search(r"for (all|every|each|any)\b", words) is not None
    if re.sub(r"\b(all|every|each|any|that)\b", "", _CONDITION.sub("", words, 1)).strip(" ,()"):
        owner.doubt = f"it is stated with “{' '.join(words.split())}”"
    elif clause.signs or is_universal:
        owner.conditions.append(Condition(clause.tokens, len(owner.signs), is_universal))
    else:
        _note(owner, words)


def _add_claim(claims: list[Chain], clause: Chain, leading: Chain) -> None:
    clause.conditions[:0] = leading.conditions
    clause.doubt = clause.doubt or leading.doubt
    if not claims:
        clause.labels |= leading.labels
    if clause.words in _IMPLYING:
        for part in (*claims[-1:], clause):
            part.doubt = "it is one side of an implication"
        if claims:
            clause.conditions.append(Condition(claims[-1].tokens, 0))
    elif _is_aside(clause):
        for part in (*claims[-1:], clause):
            _note(part, clause.words)
    if (
        claims
        and re.fullmatch(_SYMBOL, clause.side(0))
        and clause.side(0) in text_of(claims[-1].tokens)
    ):
        claims[-1].leans = True
    clause.leans |= bool(claims) and bool(clause.words.strip(" ,").removeprefix("and"))
    claims.append(clause)


def _note_stray(owner: Chain, clause: Chain, claims: list[Chain]) -> None:
    """Something with no relation: a tag, a condition in brackets, or else a sign that a side was cut short."""
    owner.labels |= clause.labels
    (first, *rest), text = clause.sides[0], clause.side(0)
    if not claims:
        claims += [clause] if any(_is_unknown(token) for token in clause.tokens) else []
    elif (
        not rest
        and first.text in ("(", "[")
        and (inner := claims_among(clauses(first.nodes[1:-1])))
        and inner[0].signs
    ):
        owner.leans = True
        owner.conditions += [
            Condition(part.tokens, len(owner.signs)) for part in inner if part.is_range
        ]
    elif not _TAG.fullmatch(text) and not re.fullmatch(r"\\[lcv]?dots|\.\.\.", text):
        owner.faults[len(owner.signs)] = f"it is not clear whether “{text[:30]}” belongs to it"


def _is_unknown(token: Token) -> bool:
    """An undefined macro may stand for a relation."""
    return token.is_command and not known.is_known(token.text)
