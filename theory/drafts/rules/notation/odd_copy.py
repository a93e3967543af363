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
from itertools import pairwise, product

from theory.drafts.document.blocks import Document
from theory.drafts.findings import WARNING, Fix, Related, Slip
from theory.drafts.formulas.formula import Formula
from theory.drafts.rules.carrying import FOLDS, TURN_FOLDS
from theory.drafts.rules.phrases import Phrase, phrases_of

SEVERITY = WARNING
_USUAL = 3  # A phrase that so many sides hold is a word of the draft.
_SIGNS = {"+", "-"}
_EXTREMA = ({r"\min", r"\max"}, {r"\sup", r"\inf"})
_LETTERS = [set(pair) for pair in ("ij", "ik", "jk", "in", "mn", "nN", "st", "tT")]


class _Side:
    def __init__(self, formula: Formula) -> None:
        self.formula = formula
        self.phrases = Counter(phrases_of(formula))

    @cached_property
    def tokens(self) -> Counter[str]:
        return Counter(self.formula.texts)

    @cached_property
    def starts(self) -> set[str]:
        """The values from which its sums run."""
        texts = (text for text in self.formula.texts if text != " ")
        return {value for sign, value in pairwise(texts) if sign == "="}


class _Copy:
    """A phrase of one side that differs in one token from a phrase of a side next to it."""

    def __init__(self, side: _Side, odd: Phrase, other: _Side, usual: Phrase, at: int) -> None:
        self.side = side
        self.odd = odd
        self.other = other
        self.usual = usual
        self.at = at
        self.old = usual.texts[at]
        self.new = odd.texts[at]

    def is_slip(self, chain: Sequence[_Side], is_usual: bool, comes_back: bool) -> bool:
        change = {self.old, self.new}
        if change in _LETTERS:
            return sum(side.tokens[self.new] for side in chain) == 1
        if change == FOLDS:
            return self.keeps(TURN_FOLDS) and self.keeps_order(TURN_FOLDS)
        if change in _EXTREMA:
            return is_usual and self.keeps(["-"]) and self.keeps(["+"])
        if change == _SIGNS:
            is_shift = "".join(self.odd.texts[self.at + 1 : self.at + 2]).isdigit()
            is_reindexed = is_shift and self.side.starts != self.other.starts
            return (is_usual or comes_back) and not is_reindexed
        if not (self.old.isdigit() and self.new.isdigit()):
            return False
        before = self.usual.texts[self.at - 1]
        if before == "=":
            return False  # A limit changes when a term that is 0 is left out.
        may_be_worked_out = before in (*_SIGNS, "_", "^", r"\frac")
        may_be_worked_out |= all(text.isdigit() for text in self.usual.texts[1:])
        return comes_back or (is_usual and not may_be_worked_out)

    def keeps(self, texts: Sequence[str]) -> bool:
        return all(self.side.tokens[text] == self.other.tokens[text] for text in texts)

    def keeps_order(self, texts: Sequence[str]) -> bool:
        """Whether as many of these stand before the phrase in both sides."""
        own = self.side.formula.texts[: self.odd.positions[0]]
        other = self.other.formula.texts[: self.usual.positions[0]]
        return all(own.count(text) == other.count(text) for text in texts)

    def slip(self, is_earlier: bool) -> Slip:
        position = self.odd.positions[self.at]
        source = self.usual.positions[self.at]
        span = self.side.formula.editable(position, position + 1)
        text = self.other.formula.texts[source]
        return Slip(
            self.side.formula.span_at(position),
            f"the side {'before' if is_earlier else 'after'} this one has `{text}` here, "
            f"and no other formula has `{self.side.formula.texts[position]}` in this phrase",
            [Related(self.other.formula.span_at(source), "it is written so here")],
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
            if (place := odd.only_difference(usual)) is None or (other > at and uses[usual] == 1):
                continue
            copy = _Copy(side, odd, chain[other], usual, place)
            comes_back = sum(usual in chain[k].phrases for k in neighbours) == 2
            if copy.is_slip(chain, uses[usual] >= _USUAL, comes_back):
                yield copy.slip(other < at)
