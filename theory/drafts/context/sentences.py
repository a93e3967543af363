"""Reads a sentence: in what mood each of its formulas stands, and what its words say of it."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from theory.drafts import conventions
from theory.drafts.context.symbols import listed_symbols, subjects_in
from theory.drafts.document.blocks import Sentence
from theory.drafts.document.mathematics import Math
from theory.drafts.english import cues, descriptions
from theory.drafts.english.cues import Mood
from theory.drafts.english.descriptions import Description
from theory.drafts.formulas.formula import Formula

_MATH = re.compile(r"⟦(\d+)⟧")
_PLURAL = re.compile(r"(?<=⟧)['’]?s\b")  # As in "the Zᵢ's are independent".
_NEXT_IN_LIST = re.compile(r"(, and |, | and )⟦(\d+)⟧(?!-)")
_WORD = re.compile(r"⟪\d+⟫|[^\W\d][\w'.-]*[\w']|\w+|.")
_PHRASE_END = re.compile(r"[,;:.()⟦]|$|and ⟦")
_LEADING = (Mood.QUANTIFY, Mood.IF, Mood.SUBSTITUTE, Mood.REASON, Mood.QUALIFY)
_TRAILING = (*_LEADING, Mood.EXIST, Mood.SUPPOSE)
_SUPPOSING = (Mood.INTRODUCE, Mood.SUPPOSE, Mood.DEFINE, Mood.QUANTIFY, Mood.IF, Mood.EXIST)


class Trait(NamedTuple):
    description: Description
    words: str
    parameter: Math | str | None
    group: list[Mention]  # All of which it is said at once.


@dataclass(eq=False)
class Mention:
    math: Math
    mood: Mood
    is_plain: bool  # Whether the words that lead to it were understood.
    traits: list[Trait] = field(default_factory=list)
    unknown: str = ""  # The words that describe it and were not understood.
    trailing: list[Mention] = field(default_factory=list)  # As "for all t" after it.

    @property
    def is_relation(self) -> bool:
        return any(chain.signs for chain in self.math.claims) or not self.math.is_inline

    @property
    def with_range(self) -> Formula:
        """Its formula; or a ∈ A, if it is the a of "a in A"."""
        sets = [t.parameter for t in self.traits if t.words.startswith("in ")]
        if self.is_bare and len(self.traits) == len(sets) == 1 and isinstance(sets[0], Math):
            return Formula.of(self.math.formula, r" \in ", sets[0].formula)
        return self.math.formula

    @property
    def is_bare(self) -> bool:
        """Whether it only names symbols."""
        return self.math.is_inline and bool(listed_symbols(self.math.formula.tree))

    @property
    def is_simple(self) -> bool:
        """Whether it only names symbols, or says in a few signs where they lie."""
        formula = self.math.formula
        is_short = self.math.is_inline and len(list(formula.tree.items())) <= 10
        is_equation = any(c.signs and c.signs[0].text == "=" for c in self.math.claims)
        is_range = all(chain.is_range for chain in self.math.claims)
        is_call = any(item.is_bracket("()") for item in next(formula.tree.products(), ()))
        is_bound = is_short and not is_call and not is_equation and subjects_in(formula.tree)
        return self.is_bare or (self.math.is_inline and is_range) or bool(is_bound)


@dataclass
class Gist:
    mentions: list[Mention] = field(default_factory=list)
    unknown: list[str] = field(default_factory=list)
    supposes: bool = False  # Whether some cue does, with or without a formula.


def gist_of(sentence: Sentence, mood: Mood) -> Gist:
    """`mood` is that of a formula which no cue leads to."""
    return _Reader(sentence, mood).read()


class _Reader:
    def __init__(self, sentence: Sentence, mood: Mood) -> None:
        self.sentence = sentence
        self.text = _PLURAL.sub("", sentence.text)
        self.at = 0
        self.gist = Gist()
        self.default = mood
        self.mood = mood
        self.outer = (
            Mood.SUPPOSE if mood is Mood.SUPPOSE else Mood.ASSERT
        )  # After a leading clause.
        self.latest: Mention | None = None  # The relation that a trailing clause would belong to.
        self.host: Mention | None = None  # That which the present clause does belong to.
        self.starts_clause = True
        self.has_content = False  # Whether anything stands between the cue and here.
        self.restricts = False  # Whether the cue picks some of the things just named.
        self.after_comma = False
        self.after_and = False
        self.unknown: list[str] = []  # Since the last cue, comma or formula.

    def read(self) -> Gist:
        while self.at < len(self.text):
            if self.text[self.at] == " ":
                self.at += 1
            elif not (self.read_described() or self.read_cue()):
                self.read_word()
        return self.gist

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        start = self.at + (self.text[self.at : self.at + 1] == " " and pattern is not _NEXT_IN_LIST)
        if found := pattern.match(self.text, start):
            self.at = found.end()
        return found

    def cue_here(self) -> tuple[Mood, re.Match[str]] | None:
        for mood, pattern in (*(cues.COMMANDS if self.starts_clause else ()), *cues.CUES):
            if found := pattern.match(self.text, self.at):
                return mood, found
        return None

    def read_cue(self) -> bool:
        if (cue := self.cue_here()) is None:
            return False
        mood, found = cue
        words = found[0].lower()
        self.at = found.end()
        self.gist.supposes |= mood in (Mood.SUPPOSE, Mood.IF) and not self.sentence.references
        explains = self.host is not None and mood in (Mood.REASON, Mood.SUPPOSE, Mood.QUALIFY)
        trails = mood in _TRAILING and self.latest is not None and (explains or not self.after_and)
        if cues.RESTRICTING.match(words) and mood is Mood.ASSERT:
            self.unsettle_latest()
        if not trails:
            mood = self.standing_alone(mood, found[0])
        if not self.goes_on(mood, words):
            self.start_clause(mood, words, trails)
        self.restricts = cues.SELECTING.fullmatch(words) is not None and self.has_content
        self.starts_clause = True
        self.has_content = self.after_comma = self.after_and = False
        self.unknown = []
        return True

    def standing_alone(self, mood: Mood, words: str) -> Mood:
        """The mood of a cue that follows no relation."""
        if mood is Mood.EXIST and self.outer is Mood.SUPPOSE:
            return Mood.INTRODUCE
        if mood is Mood.QUALIFY and self.mood not in _SUPPOSING and cues.LOOSE.fullmatch(words):
            if words == "With":
                return Mood.SUBSTITUTE
            return mood if self.leads_to_display() else Mood.NEUTRAL
        return mood

    def leads_to_display(self) -> bool:
        found = _MATH.match(self.text[self.at :].lstrip(" ,:"))
        return found is not None and not self.sentence.maths[int(found[1])].is_inline

    def goes_on(self, mood: Mood, words: str) -> bool:
        """Whether a cue leaves the mood as it is."""
        if mood is Mood.QUALIFY:  # As in "let x be such that".
            return self.mood in (*_SUPPOSING, Mood.MENTION, Mood.SUBSTITUTE)
        if self.mood is Mood.MENTION and cues.WANTED.fullmatch(words):  # As in "we want to have".
            return True
        return mood is Mood.ASSERT and self.is_inside_supposition(words)

    def start_clause(self, mood: Mood, words: str, trails: bool) -> None:
        is_nested = mood in _LEADING and (self.after_and or not self.has_content)
        if is_nested and self.mood in (Mood.SUPPOSE, Mood.EXIST, Mood.INTRODUCE, Mood.MENTION):
            self.outer = Mood.SUPPOSE if self.mood is Mood.INTRODUCE else self.mood
        if cues.THEN.fullmatch(words) and self.mood is not Mood.IF:
            self.outer = Mood.SUPPOSE if self.default is Mood.SUPPOSE else Mood.ASSERT
        if cues.REPHRASING.fullmatch(words) and (self.mood is not Mood.ASSERT or self.unknown):
            mood = Mood.MENTION  # It spells out what the words before it mean.
        self.host = self.latest = self.latest if trails else None
        self.mood = self.outer if mood is Mood.ASSERT and self.mood is not Mood.MENTION else mood

    def is_inside_supposition(self, word: str) -> bool:
        """As in "suppose that we have", or "if f satisfies"."""
        is_verb = cues.STATIVE.fullmatch(word) is not None
        is_open = self.mood in (Mood.SUPPOSE, Mood.EXIST, Mood.INTRODUCE, Mood.MENTION)
        is_open |= self.mood is Mood.IF and not self.after_comma
        return is_verb and is_open and (not self.after_comma or not self.gist.mentions)

    def read_word(self) -> None:
        found = self.take(_WORD)
        word = found[0].lower() if found else ""
        self.starts_clause = not word[:1].isalnum() or bool(cues.BEFORE_COMMAND.fullmatch(word))
        if word in ",;:(" or cues.BEFORE_NEW_CLAUSE.fullmatch(word):
            self.after_comma |= word in ",;:" and self.has_content
            self.after_and |= word not in ",:("
            self.unknown = []
        elif word[:1].isalpha() and word not in cues.HARMLESS:
            self.unsettle_latest()
            self.unknown.append(word)
            self.gist.unknown.append(word)
        self.has_content |= word[:1].isalnum() or word[:1] == "⟪"

    def unsettle_latest(self) -> None:
        """Words straight after a relation may weaken it, as "on average" does."""
        if self.latest is not None and not (self.after_comma or self.after_and):
            self.latest.is_plain = False

    def descriptions(self) -> list[tuple[Description, re.Match[str]]]:
        """Those that follow, with the small words between them."""
        found = []
        end = self.at
        while True:
            for description in descriptions.DESCRIPTIONS:
                if words := self.take(description.pattern):
                    found.append((description, words))
                    end = self.at
                    break
            else:
                if not self.take(descriptions.FILLER):
                    self.at = end
                    return found

    def read_described(self) -> bool:
        """Formulas in a list, with the words that describe them before and after."""
        start = self.at
        is_cue = self.cue_here() is not None
        before = [] if is_cue or _is_lone(self.text, start) else self.descriptions()
        if (found := self.take(_MATH)) is None:
            self.at = start
            return False
        naming = self.unknown[-3:]
        group = [self.mention(int(found[1]))]
        while group[-1].math.is_inline and (following := self.take(_NEXT_IN_LIST)):
            self.after_comma |= following[1] == ", "
            self.after_and = "and" in following[1]
            group.append(self.mention(int(following[2])))
        self.describe_from_before(group, before, naming)
        if group[-1].math.is_inline:
            self.describe_from_after(group)
        self.restricts = False
        return True

    def mention(self, number: int) -> Mention:
        mention = Mention(self.sentence.maths[number], self.mood, not self.unknown)
        if mention.is_relation and not mention.is_simple:
            self.leave_clause_for(mention)
        (self.host.trailing if self.host else self.gist.mentions).append(mention)
        if mention.is_relation and self.host is None:
            is_condition = mention.mood in (Mood.QUANTIFY, Mood.IF, Mood.SUBSTITUTE)
            self.latest = None if is_condition and mention.is_simple else mention
        self.has_content = True
        self.starts_clause = self.after_comma = self.after_and = False
        self.unknown = []
        return mention

    def leave_clause_for(self, mention: Mention) -> None:
        """A clause may end with no cue, as the first in "for all x > 0, ln x < x" does."""
        is_display = not mention.math.is_inline
        if self.host is not None and self.after_and and self.mood is Mood.QUANTIFY:
            self.mood = self.host.mood
            self.host = None
        elif self.mood in _LEADING and self.has_content and not self.after_and:
            has_then = self.mood is Mood.IF and cues.THEN.search(self.text, self.at)
            is_main = self.after_comma or (is_display and self.mood is not Mood.IF)
            if is_main and not has_then and (is_display or self.host is None):
                self.mood = self.outer
                self.host = None
        elif self.mood in _SUPPOSING and is_display and self.after_comma and not self.after_and:
            mention.is_plain = False
        mention.mood = self.mood

    def describe_from_before(
        self, group: list[Mention], said: list[tuple[Description, re.Match[str]]], naming: list[str]
    ) -> None:
        last = said[-1][1][0] if said else "".join(naming[-1:])
        is_plural = descriptions.PLURAL.search(last) or last in ("real", "positive")
        subjects = group[:1]
        for mention in group[1:]:
            if is_plural and mention.is_simple and subjects[-1] is group[group.index(mention) - 1]:
                subjects.append(mention)
        if group[0].is_simple or said:
            self.describe(subjects, said, " ".join(naming))

    def describe_from_after(self, group: list[Mention]) -> None:
        start = self.at
        copula = self.take(descriptions.COPULA)
        if copula is None and group[-1].mood is Mood.DEFINE and group[-1].is_bare:
            copula = self.take(descriptions.NAMING)
        if copula and copula[1] in ("is", "are") and self.restricts and not group[-1].is_bare:
            group[-1].mood = Mood.MENTION  # As in "the xᵢ with i ∈ C are distinct".
            self.unknown.append(copula[1])
            return
        is_one = copula is not None and copula[1] in ("is", "denotes", "represents")
        subjects = group[-1:]
        for mention in reversed(group[:-1]):
            is_quantified = mention is group[0] and mention.mood is Mood.QUANTIFY
            if is_one or not mention.is_bare or is_quantified:
                break
            subjects.insert(0, mention)
        is_apart = not copula and self.text[self.at : self.at + 5].startswith((",", " and "))
        said = [] if is_apart else self.descriptions()
        unknown = self.phrase() if copula or said else ""
        is_plural = said and descriptions.PLURAL.search(f"{said[-1][1][0]} {unknown}".strip())
        is_count = not copula and group[-1].math.formula.key in conventions.COUNTS
        if not said and not unknown:
            self.at = start
        elif is_count and is_plural and not _MATH.match(self.text, self.at + 1):
            self.describe(subjects[-1:], [], descriptions.SO_MANY)  # As in "n random walks".
        elif not copula and unknown and not said[0][1][0].startswith(("with", "in", "tak")):
            self.describe(subjects, [], f"{said[-1][1][0]} {unknown}")  # As in "n iid examples".
        elif copula or not _MATH.match(self.text, self.at + 1) or said[-1][1].lastindex:
            self.describe(subjects, said, unknown)
        else:
            self.describe(subjects, [], descriptions.SO_MANY)  # As in "n vectors x₁, …, xₙ".
            self.at = start

    def phrase(self) -> str:
        """The words up to the end of a description."""
        words = []
        while not _PHRASE_END.match(self.text, self.at + (self.text[self.at : self.at + 1] == " ")):
            self.at += self.text[self.at] == " "
            self.starts_clause = False
            cue = self.cue_here()
            if cue and cue[1][0].lower() not in ("at", "by", "from", "as", "under", "for"):
                break
            words.append(found[0] if (found := self.take(_WORD)) else "")
        words = [word for word in words if word not in ("and", "a", "an", "the")]
        self.gist.unknown += words
        self.unknown = list(words)
        return " ".join(words)

    def set_before(self, mention: Mention) -> Math | None:
        """The formula just before this one, if it names a set."""
        maths = self.sentence.maths
        before = maths[: maths.index(mention.math)][-1:]
        subjects = [item for math in before for item in math.formula.tree.items()][:1]
        is_set = any(conventions.is_capital(item.name) for item in subjects)
        return before[0] if is_set else None

    def describe(
        self, subjects: list[Mention], said: list[tuple[Description, re.Match[str]]], unknown: str
    ) -> None:
        for description, words in said:
            text = words[words.lastindex] if words.lastindex else None
            number = _MATH.fullmatch(text or "")
            parameter = self.sentence.maths[int(number[1])] if number else text
            if text == "it":
                parameter = self.set_before(subjects[0])
                unknown = unknown if parameter else words[0]
            for subject in subjects if parameter or text != "it" else ():
                subject.traits.append(Trait(description, words[0], parameter, subjects))
        for subject in subjects:
            subject.unknown = f"{subject.unknown} {unknown}".strip()


def _is_lone(text: str, at: int) -> bool:
    """Whether a formula starts here that is no part of a word, as the L of L-Lipschitz is."""
    found = _MATH.match(text, at)
    return found is not None and text[found.end() : found.end() + 1] != "-"
