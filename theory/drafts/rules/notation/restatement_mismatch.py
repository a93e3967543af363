r"""A restated result differs from the original in one constant, exponent or sign.

One copy was corrected, and the other forgotten. A result is restated if its heading or the
sentence before it says so, or if all its words and its other formulas are those of an earlier one.

Example:
    \begin{lemma}\label{rate} For all $t$, $r_t \le L / t^2$. \end{lemma}
    \begin{lemma}[Lemma~\ref{rate}, restated] For all $t$, $r_t \le L / t$. \end{lemma}
"""

import re
from collections.abc import Iterator

from theory.drafts.document.blocks import Block, Document, Kind, Sentence
from theory.drafts.english.headings import QUESTIONS, RESULTS
from theory.drafts.english.restating import ANNOUNCES_RESTATEMENT, ONLY_CITES, RESTATED, VARIES
from theory.drafts.findings import WARNING, Related, Slip
from theory.drafts.formulas.formula import Formula
from theory.drafts.rules.bounds import bounds_in, maths_in, own_sentences
from theory.drafts.rules.likeness import difference, have_one_value

SEVERITY = WARNING

_MOST_CHANGED = 12
_FEWEST_WORDS = 8  # Shorter statements may be worded alike by chance.


def check(document: Document) -> Iterator[Slip]:
    by_wording: dict[str, Block] = {}
    by_name: dict[str, Block] = {}
    for parent in document.root.blocks():
        for before, block in zip([None, *parent.children], parent.children, strict=False):
            if not isinstance(block, Block) or block.kind is Kind.PROOF:
                continue
            if block.kind in (Kind.STATEMENT, Kind.ASIDE) and block.title not in QUESTIONS:
                twin = by_wording.setdefault(_wording(block), block)
                if original := _named(block, by_name) or _cited(document, block, before):
                    yield from _slips(block, original, is_declared=True)
                elif twin is not block and twin.title in RESULTS and _is_copy(block, twin):
                    yield from _slips(block, twin, is_declared=False)


def _wording(block: Block) -> str:
    text = " ".join(sentence.text for sentence in own_sentences(block))
    return " ".join(re.findall("[a-z]+", text.lower()))


def _is_copy(block: Block, twin: Block) -> bool:
    """Two results in one section that are worded alike are parallel cases."""
    return len(_wording(block).split()) >= _FEWEST_WORDS and block.parent is not twin.parent


def _named(block: Block, by_name: dict[str, Block]) -> Block | None:
    """The earlier statement whose name this one bears, with "restated". Notes its name."""
    if block.heading is None or block.heading.references or block.heading.maths:
        return None
    name, count = RESTATED.subn("", block.heading.text)
    if not count:
        by_name[name] = block
    return by_name.get(name) if count else None


def _cited(document: Document, block: Block, before: Block | Sentence | None) -> Block | None:
    """The statement that this one says it repeats."""
    heading = block.heading
    if heading is not None and (
        ONLY_CITES.fullmatch(heading.text) or RESTATED.search(heading.text)
    ):
        sentence = heading
    elif isinstance(before, Sentence) and ANNOUNCES_RESTATEMENT.search(before.text):
        sentence = before
    else:
        return None
    labels = [label for reference in sentence.references for label in reference.labels]
    cited = [document.labelled.get(label) for label in labels]
    originals = [b for b in cited if isinstance(b, Block) and b.kind is Kind.STATEMENT]
    if len(originals) != 1 or originals[0] is block or VARIES.search(sentence.text):
        return None
    return originals[0]


def _slips(block: Block, original: Block, is_declared: bool) -> Iterator[Slip]:
    """What does not say that it is a copy may differ in one formula only."""
    new = _sides(block)
    old = _sides(original)
    changed = [side for key, side in new.items() if key not in old]
    lost = [side for key, side in old.items() if key not in new]
    if is_declared:
        yield from _turned(block, original)
    elif not len(changed) == len(lost) == 1:
        return
    if max(len(changed), len(lost)) > _MOST_CHANGED:
        return
    for side in changed:
        alike = [(other, found) for other in lost if (found := difference(side, other))]
        if len(alike) == 1 and not have_one_value(side, alike[0][0]):
            yield alike[0][1].slip("the original")


def _turned(block: Block, original: Block) -> Iterator[Slip]:
    old = {(b.subject.key, b.way, b.value.key): b for b in bounds_in(maths_in(original))}
    for subject, way, value, chain in bounds_in(maths_in(block)):
        opposite = old.get((subject.key, -way, value.key))
        if opposite and (subject.key, way, value.key) not in old:
            related = Related(opposite.chain.signs[-1].nodes[0].span, "it goes the other way here")
            message = "the original has this inequality turned round"
            yield Slip(chain.signs[-1].nodes[0].span, message, [related])


def _sides(block: Block) -> dict[str, Formula]:
    return {side.key: side for math in maths_in(block) for side in math.formulas()}
