r"""A phrase that the draft keeps using is copied into the next row with one token changed.

The new spelling stands nowhere else in the draft, and it takes the place of the usual one.

Example:
    \begin{align*}
      R &\le a \|x_t - u\|^2 \\
        &\le 2 b \|x_t - u\|^2 \\
        &\le c + \|x_t - u\|^2 \\
        &\le c \|x_t + u\|^2 .
    \end{align*}
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import product
from string import ascii_letters

from theory.drafts.document.blocks import Document
from theory.drafts.findings import WARNING, Fix, Related, Slip
from theory.drafts.formulas.formula import Formula
from theory.drafts.rules.carrying import FOLDS, TURN_FOLDS
from theory.drafts.rules.phrases import Change, Phrase, phrases_of
from theory.printing.names import LETTERS

SEVERITY = WARNING
_USUAL = 3  # A phrase that so many sides hold is a word of the draft.
_SIGNS = {"+", "-"}
_EXTREMA = ({r"\min", r"\max"}, {r"\sup", r"\inf"})
_FACTORS = {*ascii_letters, *("\\" + name for name in LETTERS)}
_LETTERS = [set(pair) for pair in ("ij", "ik", "jk", "in", "mn", "nN", "st", "tT")]


class _Side:
    def __init__(self, formula: Formula) -> None:
        self.formula = formula
        self.phrases = Counter(phrases_of(formula))

    @cached_property
    def tokens(self) -> Counter[str]:
        return Counter(self.formula.texts)


class _Copy:
    """A phrase of one side that is a phrase of a side next to it, but for a small change."""

    def __init__(
        self, side: _Side, odd: Phrase, other: _Side, usual: Phrase, change: Change
    ) -> None:
        self.side = side
        self.odd = odd
        self.other = other
        self.usual = usual
        self.change = change
        self.old = "".join(change.old)
        self.new = "".join(change.new)
        self.before = usual.texts[: change.at]

    def is_slip(self, chain: Sequence[_Side], is_usual: bool, comes_back: bool) -> bool:
        pair = {self.old, self.new}
        if pair in _LETTERS:
            return sum(side.tokens[self.new] for side in chain) == 1
        if pair == FOLDS:
            return self.keeps(TURN_FOLDS) and self.keeps_order(TURN_FOLDS)
        if pair in _EXTREMA:
            return is_usual and self.keeps(["-", "+"])
        if pair == _SIGNS or self.is_lost_or_squared:
            return is_usual or comes_back
        # A limit changes when a term that is 0 is left out.
        if not (self.old.isdigit() and self.new.isdigit()) or self.before[-1:] == ("=",):
            return False
        return comes_back or (is_usual and not self.may_be_worked_out)

    @property
    def is_lost_or_squared(self) -> bool:
        """Whether a factor, a root or a square is lost inside the phrase, or a square is gained."""
        is_inside = 0 < self.change.at < len(self.usual.texts) - len(self.change.old)
        is_lost = not self.new and (self.old == r"\sqrt" or self.old in _FACTORS)
        is_moment = self.before[-2:-1] in (("(",), ("[",))  # As E[X²] is, beside E[X].
        return is_inside and (is_lost or ({self.old, self.new} == {"", "^2"} and not is_moment))

    @property
    def may_be_worked_out(self) -> bool:
        """Whether the numeral is a coefficient, an offset or in a script, which steps change."""
        if self.before[-1:] == (r"\frac",):
            return len(self.before) == 1 or "^" in self.before
        return not self.before or self.before[-1] in (*_SIGNS, "_", "^")

    def keeps(self, texts: Sequence[str]) -> bool:
        return all(self.side.tokens[text] == self.other.tokens[text] for text in texts)

    def keeps_order(self, texts: Sequence[str]) -> bool:
        """Whether as many of these stand before the phrase in both sides."""
        own = self.side.formula.texts[: self.odd.positions[0]]
        other = self.other.formula.texts[: self.usual.positions[0]]
        return all(own.count(text) == other.count(text) for text in texts)

    def slip(self, is_earlier: bool) -> Slip:
        at, old, new = self.change
        formula = self.side.formula
        # What is lost is marked at the token before it.
        marked = self.odd.positions[at : at + len(new)] or self.odd.positions[at - 1 : at]
        source = self.usual.positions[at : at + len(old)] or self.usual.positions[at - 1 : at]
        text = "".join(self.other.formula.texts[position] for position in source) if old else ""
        has = f"has `{text}` here" if old else f"has no `{self.new}` here"
        span = formula.editable(marked[0], marked[-1] + 1) if new else None
        return Slip(
            formula.span_at(marked[0], marked[-1] + 1),
            f"the side {'before' if is_earlier else 'after'} this one {has}, "
            "and no other formula spells the phrase like this one",
            [Related(self.other.formula.span_at(source[0]), "it is written so here")],
            [Fix(span, text)] if span else [],
        )


def check(document: Document) -> Iterator[Slip]:
    displays = (math for math in document.maths if not math.is_inline)
    chains = [list(map(_Side, chain.formulas)) for math in displays for chain in math.claims]
    uses = Counter(phrase for chain in chains for side in chain for phrase in side.phrases)
    for chain in chains:
        # A lone relation may compare two like things.
        for at in range(len(chain)) if len(chain) > 2 else ():
            if slip := next(_slips(chain, at, uses), None):
                yield slip


def _slips(chain: Sequence[_Side], at: int, uses: Counter[Phrase]) -> Iterator[Slip]:
    side = chain[at]
    rare = [phrase for phrase, count in side.phrases.items() if count == uses[phrase] == 1]
    neighbours = [other for other in (at - 1, at + 1) if 0 <= other < len(chain)]
    for other in neighbours:
        for odd, usual in product(rare, chain[other].phrases - side.phrases):
            # Of two spellings that each stand once, the later is the copy.
            if (change := usual.change_to(odd)) is None or (other > at and uses[usual] == 1):
                continue
            copy = _Copy(side, odd, chain[other], usual, change)
            comes_back = sum(usual in chain[k].phrases for k in neighbours) == 2
            if copy.is_slip(chain, uses[usual] >= _USUAL, comes_back):
                yield copy.slip(other < at)
