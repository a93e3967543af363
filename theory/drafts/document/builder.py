"""Builds the tree of blocks and sentences from all that TeX would set."""

import re
from collections import deque
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from theory.drafts.document import environments as known
from theory.drafts.document.blocks import Block, Kind, Sentence
from theory.drafts.document.mathematics import Comment, comment_of, math_of, reference
from theory.drafts.english.headings import ABBREVIATION, OPENING, PROOFS, RESULTS, TYPED_HEADING
from theory.drafts.formulas.tidy import environment
from theory.drafts.latex.lexer import PARAGRAPH, Token, text_of
from theory.drafts.latex.modes import Directive, Event, Stretch
from theory.drafts.latex.spans import NOWHERE, Notice

DEEPEST_BLOCK = 60
_LONGEST_ARGUMENT = 5000
_SPELLINGS = {"~": " ", "\\ ": " ", "\\\\": " ", r"\,": " ", r"\;": " ", r"\quad": " "}
_SPELLINGS |= {r"\dots": "…", r"\ldots": "…", r"\%": "%", r"\&": "&", r"\iid": "i.i.d. "}
_SPELLINGS |= dict.fromkeys("{}⟦⟧⟪⟫", "")


class _Open(NamedTuple):
    block: Block
    closer: str  # The environment that ends it; empty if it was typed by hand, or is a section.
    level: int = len(known.SECTIONS)


class Builder:
    def __init__(self, theorem_titles: Mapping[str, str]) -> None:
        self.theorem_titles = theorem_titles
        self.root = Block(Kind.DOCUMENT, NOWHERE)
        self.open = [_Open(self.root, "", -1)]
        self.sentence = Sentence(self.root, starts_paragraph=True)
        self.letters: list[str] = []
        self.may_end = False  # Whether the sentence ends if what follows can start one.
        self.word_span = NOWHERE  # Where the latest word starts.
        self.throughout: list[Comment] = []
        self.pending: list[Comment] = []
        self.latest_result: Block | None = None
        self.waiting: deque[Event] = deque()

    @property
    def block(self) -> Block:
        return self.open[-1].block

    @property
    def notices(self) -> list[Notice]:
        return [Notice(comment.span, "no display follows this comment") for comment in self.pending]

    def read(self, events: Iterable[Event]) -> None:
        outer = self.waiting
        self.waiting = deque(events)
        while self.waiting:
            event = self.waiting.popleft()
            if isinstance(event, Stretch):
                self.add_math(event)
            elif isinstance(event, Directive):
                is_standing = event.kind == "assume throughout"
                (self.throughout if is_standing else self.pending).append(comment_of(event))
            elif len(event.text) == 1 or event.text in _SPELLINGS:
                self.add_text(_SPELLINGS.get(event.text, event.text), event)
            else:
                self.obey(event)
        self.end_sentence()
        self.waiting = outer

    def add_text(self, text: str, token: Token) -> None:
        if text in ("", " "):
            if text and self.letters and self.letters[-1] != " ":
                self.letters.append(" ")
                self.part_after_abbreviation()
            return
        if self.may_end:
            is_apart = self.letters[-1] == " " or self.letters[-1].endswith("⟧")
            if is_apart and (text[0].isupper() or text[0] in "⟦⟪("):
                self.end_sentence()
            self.may_end &= text == ")"
        if not self.letters:
            self.sentence.span = token.span
        elif self.letters[-1] == " ":
            self.word_span = token.span
        self.letters.append(text)
        if text in ".?!":
            self.sentence.span = self.sentence.span.to(token.span)
            self.may_end = not ABBREVIATION.search("".join(self.letters[-10:-1]))
        if text in ".:":
            self.obey_typed_heading()

    def part_after_abbreviation(self) -> None:
        """As in "let them be i.i.d. Then"."""
        _, stop, word = "".join(self.letters[-12:]).rpartition(". ")
        if stop and OPENING.fullmatch(word) and self.letters[-len(word) :] == list(word):
            del self.letters[-len(word) :]
            self.end_sentence()
            self.sentence.span = self.word_span
            self.letters = list(word)

    def add_math(self, stretch: Stretch) -> None:
        math = math_of(stretch)
        if not math.is_inline:
            self.add_text(" ", Token(" "))
        if self.may_end and self.letters[-1] == " ":
            self.end_sentence()
        self.add_text(f"⟦{len(self.sentence.maths)}⟧", Token("$", math.span))
        self.sentence.maths.append(math)
        self.sentence.span = self.sentence.span.to(math.span)
        # After a display, a capital letter starts a sentence even if the full stop is missing.
        self.may_end = not math.is_inline or math.ends_sentence
        math.comments = [c for c in self.pending if not math.is_inline or c.kind == "fracbound"]
        self.pending = [comment for comment in self.pending if comment not in math.comments]
        if not math.is_inline:
            math.comments[:0] = self.throughout
            if math.ends_sentence:
                self.end_sentence()
        elif text_of(math.tokens) in known.ENDS_OF_PROOF:
            self.close_typed()

    def end_sentence(self, ends_paragraph: bool = False) -> None:
        self.sentence.text = "".join(self.letters).strip()
        if self.sentence.text:
            self.sentence.block = self.block
            self.block.children.append(self.sentence)
        starts = ends_paragraph or (self.sentence.starts_paragraph and not self.sentence.text)
        self.sentence = Sentence(self.block, starts_paragraph=starts)
        self.letters = []
        self.may_end = False

    def obey(self, command: Token) -> None:
        text = command.text
        if text == PARAGRAPH:
            self.end_paragraph()
        elif text in known.SECTIONS:
            self.open_section(command)
        elif text == r"\label":
            self.block.labels.append(self.word())
        elif text in known.CITING:
            self.add_reference(command)
        elif text in known.NOTES:
            self.add_note(command)
        elif text in known.SILENT:
            self.word()
        elif text == r"\item":
            self.open_item(command)
        elif text in known.ENDS_OF_PROOF:
            self.close_typed()
        else:
            self.obey_environment(command)

    def obey_environment(self, command: Token) -> None:
        end, name = environment(command)
        if end == "begin":
            self.open_environment(name, command)
        elif end == "end":
            closers = [entry.closer for entry in self.open]
            if name in closers:
                self.close_to(len(closers) - closers[::-1].index(name) - 1)

    def end_paragraph(self) -> None:
        # A blank line before a display does not end the sentence that leads to it.
        following = self.waiting[0] if self.waiting else None
        is_led_to = isinstance(following, Stretch) and not following.is_inline
        if not is_led_to or self.may_end:
            self.end_sentence(ends_paragraph=True)
            if self.block.kind is Kind.STATEMENT and self.block.children:
                self.close_typed()

    def argument(self, opening: str = "{", closing: str = "}") -> list[Event]:
        """What follows in these brackets, if anything does."""
        texts = (event.text if isinstance(event, Token) else "" for event in self.waiting)
        depth = 0
        start = -1
        for at, text in zip(range(_LONGEST_ARGUMENT), texts, strict=False):
            if start < 0 and text not in (" ", "*"):
                if text != opening:
                    return []
                start = at
            elif text == closing and not depth:
                return [self.waiting.popleft() for _ in range(at + 1)][start + 1 : -1]
            else:
                depth += (text == "{") - (text == "}")
        return []

    def word(self) -> str:
        self.argument("[", "]")
        return text_of(event for event in self.argument() if isinstance(event, Token))

    def add_reference(self, command: Token) -> None:
        self.argument("[", "]")
        found = reference(command, self.word())
        if self.may_end and self.letters[-1] == " ":
            self.end_sentence()
        self.add_text(f"⟪{len(self.sentence.references)}⟫", command)
        self.sentence.references.append(found)

    def add_note(self, command: Token) -> None:
        """A note interrupts its sentence, which then goes on."""
        if len(self.open) >= DEEPEST_BLOCK:
            return
        self.argument("[", "]")
        interrupted = self.sentence, self.letters, self.may_end
        self.letters = []
        depth = len(self.open)
        self.enter(Block(Kind.ASIDE, command.span, command.text[1:]), command.text)
        self.read(self.argument())
        self.close_to(depth)
        self.sentence, self.letters, self.may_end = interrupted

    def enter(self, block: Block, closer: str, level: int = len(known.SECTIONS)) -> None:
        self.end_sentence(ends_paragraph=True)
        self.close_to(DEEPEST_BLOCK)
        block.parent = self.block
        self.block.children.append(block)
        self.open.append(_Open(block, closer, level))
        if block.kind is Kind.PROOF:
            owners = [b for b in block.outwards() if b.kind is Kind.STATEMENT]
            block.proves = self.latest_result or next(iter(owners), None)
            self.latest_result = None

    def close_to(self, depth: int) -> None:
        """Leave only so many blocks open."""
        while len(self.open) > depth:
            self.end_sentence(ends_paragraph=True)
            block = self.open.pop().block
            if block.kind is Kind.STATEMENT and (block.title in RESULTS or not self.latest_result):
                is_proved = any(other.proves is block for other in block.blocks())
                self.latest_result = None if is_proved else block
            elif block.kind in (Kind.SECTION, Kind.PROOF):
                self.latest_result = None

    def close_typed(self) -> None:
        if self.block.kind in (Kind.STATEMENT, Kind.PROOF) and not self.open[-1].closer:
            self.close_to(len(self.open) - 1)

    def read_heading(self, events: list[Event]) -> None:
        """The heading of the block just entered."""
        block = self.block
        if len(self.open) < DEEPEST_BLOCK:
            self.read(events)
        if block.children and isinstance(first := block.children[0], Sentence):
            block.heading = first
            del block.children[0]
        self.sentence.starts_paragraph = True

    def open_section(self, command: Token) -> None:
        self.argument("[", "]")
        heading = self.argument()
        words = text_of(event for event in heading if isinstance(event, Token))
        if command.text == r"\paragraph" and TYPED_HEADING.fullmatch(words):
            self.end_sentence(ends_paragraph=True)
            self.waiting.extendleft(reversed([*heading, Token(".", command.span)]))
            return
        level = known.SECTIONS.index(command.text)
        while not self.open[-1].closer and self.open[-1].level >= level:
            self.close_to(len(self.open) - 1)
        self.enter(Block(Kind.SECTION, command.span, command.text[1:]), "", level)
        self.read_heading(heading)

    def open_item(self, command: Token) -> None:
        if self.block.kind is Kind.ITEM:
            closer = self.open[-1].closer
            self.close_to(len(self.open) - 1)
            self.enter(Block(Kind.ITEM, command.span), closer)
            self.read_heading(self.argument("[", "]"))

    def open_environment(self, name: str, command: Token) -> None:
        if name in known.LISTS:
            self.argument("[", "]")
            self.enter(Block(Kind.ITEM, command.span), name)
            return
        if name == "restatable":
            self.argument("[", "]")
            found = known.block_kind(self.word(), self.theorem_titles)
            self.word()
        else:
            found = known.block_kind(name, self.theorem_titles)
        if found is None:
            self.end_sentence()
            return
        if found[0] is Kind.STATEMENT and self.block.kind is Kind.STATEMENT:
            self.close_typed()
        self.enter(Block(found[0], command.span, found[1]), name)
        self.read_heading(self.argument("[", "]"))

    def obey_typed_heading(self) -> None:
        """Open a block at a heading such as a bold "Proof." that starts a paragraph."""
        if not self.sentence.starts_paragraph or len(self.letters) > 80:
            return
        found = TYPED_HEADING.fullmatch("".join(self.letters))
        following = self.waiting[0] if self.waiting else None
        is_numbering = isinstance(following, Token) and re.fullmatch(r"\d", following.text)
        if found is None or is_numbering or (self.open[-1].closer and not self.block.children):
            return
        heading = self.sentence
        heading.text = found[0]
        self.letters = []
        self.close_typed()
        title = found[1].lower()
        kind = Kind.PROOF if title in PROOFS else Kind.STATEMENT
        self.enter(Block(kind, heading.span, title, heading=heading), "")
        heading.block = self.block
