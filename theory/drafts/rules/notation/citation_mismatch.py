r"""A formula that quotes an equation differs from it in one constant, exponent or sign.

The argument then rests on what was never shown. A weaker bound than the cited one is in order,
unless the sentence says that it recalls that one.

Example:
    \begin{equation}\label{step} \|g_t\| \le 2 G . \end{equation}
    Recall from \eqref{step} that $\|g_t\| \le G$.
"""

from collections.abc import Iterator, Sequence

from theory.drafts.document.blocks import Block, Document, Kind, Sentence
from theory.drafts.document.mathematics import Math
from theory.drafts.english.restating import DERIVES, QUOTES, VARIES
from theory.drafts.findings import WARNING, Slip
from theory.drafts.rules.bounds import aligned, bounds_in, follows, maths_in, ranges_in, shortfall

SEVERITY = WARNING

_MOST_CLAIMS = 12


def check(document: Document) -> Iterator[Slip]:
    for sentence in document.root.sentences():
        for math, labels in _quotations(sentence):
            if len(labels) == 1 and not VARIES.search(sentence.text):
                yield from _slips(math, _maths_of(document.labelled.get(labels[0])), sentence)


def _quotations(sentence: Sentence) -> Iterator[tuple[Math, Sequence[str]]]:
    """Each formula that rests on one reference alone, with the labels of that."""
    if len(sentence.references) == 1 and not DERIVES.search(sentence.text):
        yield from ((math, sentence.references[0].labels) for math in sentence.maths)
    elif not sentence.references:
        for math in sentence.maths:
            is_one_link = not math.is_inline and sum(len(c.signs) for c in math.claims) == 1
            if is_one_link and len(math.references) == 1:
                yield math, math.references[0].labels


def _maths_of(cited: Block | Math | None) -> list[Math]:
    if isinstance(cited, Block):
        return maths_in(cited) if cited.kind is Kind.STATEMENT else []
    return [] if cited is None else [cited]


def _slips(math: Math, cited: Sequence[Math], sentence: Sentence) -> Iterator[Slip]:
    if not cited or math in cited:
        return
    ranges = ranges_in([*cited, *sentence.maths])
    originals = list(bounds_in(cited, every_side=True))[-_MOST_CLAIMS:]
    for bound in bounds_in([math]):
        pairs = [pair for original in originals if (pair := aligned(bound, original))]
        if len(bound.chain.signs) > 1 or any(a.value.key == b.value.key for a, b in pairs):
            continue
        if QUOTES.search(sentence.text):  # Then a weaker bound is a slip too.
            pairs = [(a._replace(way=0), b._replace(way=0)) for a, b in pairs if a.way == b.way]
        if not any(follows(*pair, ranges) for pair in pairs):
            found = [short for pair in pairs if (short := shortfall(*pair, ranges))]
            if found:
                yield found[-1].slip("the cited formula")
