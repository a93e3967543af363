r"""A proof ends in its statement but for one constant, exponent or sign, and does not imply it.

One of the two was changed, and the other forgotten. The two are compared at sample points, with
all factors positive. A proof that gives more than is stated is in order, and so is one that goes
on to rescale.

Example:
    \begin{lemma} For all $t$, \[ r_t \le 2 L / t . \] \end{lemma}
    \begin{proof} Summing the steps gives \[ r_t \le 4 L / t . \] \end{proof}
"""

from collections.abc import Iterator, Sequence

from theory.drafts.document.blocks import Block, Document, Sentence
from theory.drafts.english.headings import RESULTS
from theory.drafts.english.restating import SUPPOSES_OTHERWISE, VARIES
from theory.drafts.findings import WARNING, Related, Slip
from theory.drafts.formulas.chains import Chain
from theory.drafts.rules.bounds import (
    Bound,
    aligned,
    bounds_in,
    follows,
    maths_in,
    own_sentences,
    ranges_in,
    shortfall,
)

SEVERITY = WARNING

_MOST_CLAIMS = 12
_LAST_SENTENCES = 3  # The last line of a proof stands in one of so many.


def check(document: Document) -> Iterator[Slip]:
    for proof in document.root.blocks():
        if proof.proves is not None and proof.proves.title in RESULTS:
            yield from _slips(proof.proves, proof)


def _slips(statement: Block, proof: Block) -> Iterator[Slip]:
    ending = _ending(list(own_sentences(proof)))
    maths = [math for sentence in ending for math in sentence.maths]
    stated = list(bounds_in(maths_in(statement)))[-_MOST_CLAIMS:]
    lines = list(bounds_in(maths))[-_MOST_CLAIMS:]
    for bound in stated:
        pairs = [pair for last in lines if (pair := aligned(bound, last))]
        if not pairs or bound.chain.is_range or len(bound.subject.key + bound.value.key) < 6:
            continue
        wanted, reached = pairs[-1]
        ranges = ranges_in([*maths_in(statement), *maths])
        slip = _slip(wanted, reached, ranges, proof)
        if slip and not _is_reached(bound, proof, ranges) and not _serves(reached, stated, ranges):
            yield slip


def _ending(sentences: Sequence[Sentence]) -> Sequence[Sentence]:
    """From the last display on, or the last few; none if they change what was reached."""
    ending = sentences[-_LAST_SENTENCES:]
    displays = [at for at, s in enumerate(ending) if any(not math.is_inline for math in s.maths)]
    ending = ending[max(displays, default=0) :]
    text = " ".join(sentence.text for sentence in ending)
    return [] if VARIES.search(text, max(text.find("⟧"), 0)) else ending


def _slip(wanted: Bound, reached: Bound, ranges: Sequence[Chain], proof: Block) -> Slip | None:
    if found := shortfall(wanted, reached, ranges):
        return found.slip("the end of the proof")
    is_turned = wanted.way * reached.way < 0 and wanted.value.key == reached.value.key
    if is_turned and not any(SUPPOSES_OTHERWISE.search(s.text) for s in proof.sentences()):
        end = Related(reached.chain.signs[-1].nodes[0].span, "it goes the other way here")
        message = "the proof ends in this inequality turned round"
        return Slip(wanted.chain.signs[-1].nodes[0].span, message, [end])
    return None


def _is_reached(bound: Bound, proof: Block, ranges: Sequence[Chain]) -> bool:
    """Whether some line of the proof gives the bound."""
    pairs = (aligned(bound, line) for line in bounds_in(maths_in(proof), every_side=True))
    return any(follows(*pair, ranges) for pair in [pair for pair in pairs if pair][-_MOST_CLAIMS:])


def _serves(reached: Bound, stated: Sequence[Bound], ranges: Sequence[Chain]) -> bool:
    """Whether the last line gives another part of the statement."""
    pairs = (aligned(bound, reached) for bound in stated)
    return any(follows(*pair, ranges) for pair in pairs if pair)
