"""For each result of a draft, how much of its proof was checked, and what that rests on."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from theory.drafts.document.blocks import Block, Document, Kind, Sentence
from theory.drafts.document.mathematics import Math
from theory.drafts.english.headings import RESULTS
from theory.drafts.verdict import Verdict


@dataclass(frozen=True)
class Coverage:
    statement: Block
    proofs: Sequence[Block]
    steps: Sequence[Verdict]  # Of the proofs, without the definitions.
    cited: Sequence[Block]  # The other statements that it or its proofs refer to.

    @property
    def lemmas(self) -> list[str]:
        """The known facts that the checker's own proofs of the steps use."""
        used = (lemma for step in self.steps for lemma in step.uses)
        return [lemma for lemma in dict.fromkeys(used) if not lemma.startswith("the step on")]

    @property
    def conditions(self) -> list[str]:
        return list(dict.fromkeys(text for step in self.steps for text in step.conditions))


def coverage_of(document: Document, steps: Mapping[Math, Sequence[Verdict]]) -> Iterator[Coverage]:
    proofs: dict[Block | None, list[Block]] = defaultdict(list)
    for block in document.root.blocks():
        if block.kind is Kind.PROOF:
            proofs[block.proves].append(block)
    for block in document.root.blocks():
        if block.kind is Kind.STATEMENT and (block.title in RESULTS or proofs[block]):
            argument = [sentence for proof in proofs[block] for sentence in proof.sentences()]
            found = (step for s in argument for math in s.maths for step in steps.get(math, ()))
            cited = (c for s in (*block.sentences(), *argument) for c in _cited(document, s))
            yield Coverage(
                block,
                proofs[block],
                [step for step in found if step.verdict != "definition"],
                [other for other in dict.fromkeys(cited) if other is not block],
            )


def _cited(document: Document, sentence: Sentence) -> Iterator[Block]:
    """The statements that it refers to, or whose formulas it does, or those of their proofs."""
    references = [*sentence.references, *(r for math in sentence.maths for r in math.references)]
    for label in (label for reference in references for label in reference.labels):
        target = document.labelled.get(label)
        if isinstance(target, Math):
            target = document.sentence_of[target].block
        for block in target.outwards() if target else ():
            if owner := block if block.kind is Kind.STATEMENT else block.proves:
                yield owner
                break
