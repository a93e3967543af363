"""A document as a tree: blocks hold blocks and sentences, and sentences hold mathematics."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from pathlib import Path

from theory.drafts.document.mathematics import Math, Reference
from theory.drafts.latex.spans import NOWHERE, Notice, Span


class Kind(Enum):
    DOCUMENT = auto()
    SECTION = auto()
    STATEMENT = auto()  # A theorem, a definition, an example and their kin.
    PROOF = auto()
    ITEM = auto()
    ASIDE = auto()  # A footnote, a figure, an algorithm, or an environment that we do not know.


@dataclass(eq=False)
class Sentence:
    """In `text`, ⟦k⟧ stands for `maths[k]`, inline or displayed, and ⟪k⟫ for `references[k]`."""

    block: Block = field(repr=False)
    text: str = ""
    maths: list[Math] = field(default_factory=list)
    references: list[Reference] = field(default_factory=list)
    span: Span = NOWHERE
    starts_paragraph: bool = False

    def place_of(self, math: Math) -> int:
        """Where it stands in `text`."""
        return self.text.find(f"⟦{self.maths.index(math)}⟧")


@dataclass(eq=False)
class Block:
    kind: Kind
    span: Span  # Of what opens it.
    title: str = ""  # Such as "lemma" or "algorithm", in lower case.
    parent: Block | None = field(default=None, repr=False)
    heading: Sentence | None = None  # Of a section, or what stands in brackets after \begin.
    children: list[Block | Sentence] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    proves: Block | None = field(default=None, repr=False)

    def sentences(self) -> Iterator[Sentence]:
        """Its own, and those of the blocks in it, in order."""
        if self.heading is not None:
            yield self.heading
        for child in self.children:
            if isinstance(child, Block):
                yield from child.sentences()
            else:
                yield child

    def blocks(self) -> Iterator[Block]:
        """Itself, and all in it."""
        yield self
        for child in self.children:
            if isinstance(child, Block):
                yield from child.blocks()

    def outwards(self) -> Iterator[Block]:
        """Itself, and those that hold it."""
        block: Block | None = self
        while block is not None:
            yield block
            block = block.parent


@dataclass(eq=False)
class Document:
    root: Block
    notices: list[Notice] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)

    @cached_property
    def sentence_of(self) -> dict[Math, Sentence]:
        return {math: sentence for sentence in self.root.sentences() for math in sentence.maths}

    @cached_property
    def maths(self) -> list[Math]:
        """All, inline or displayed, in order."""
        return list(self.sentence_of)

    @cached_property
    def labelled(self) -> dict[str, Block | Math]:
        blocks = {label: block for block in self.root.blocks() for label in block.labels}
        return {**blocks, **{label: math for math in self.maths for label in math.labels}}
