"""The author's definitions, as groups end them and as unknown tests cast doubt on them."""

from dataclasses import dataclass, field, replace
from enum import Enum

from theory.drafts.latex.macros import UNKNOWN_SWITCH, Alias, Doubt, Macro, Meaning, Register
from theory.drafts.latex.standard import STRUCTURAL, is_conditional, is_standard

NEVER_CLOSED = " "  # The opening of the outermost group. No environment has this name.
Changes = dict[str, Meaning | None]


class Mode(Enum):
    TEXT = "text"
    MATH = "mathematics"
    BOX = "text inside a formula"
    BOXED_MATH = "mathematics inside that text"


@dataclass(slots=True, eq=False)
class Group:
    opening: str  # Such as `{`, `\begingroup` or the name of an environment.
    mode: Mode
    doubt: str = ""  # Why this may be no group at all, but an argument that is obeyed outside it.
    is_template: bool = False  # Of a table's column, as in >{$}c<{$}.
    saved: dict[str, tuple[Meaning | None, int]] = field(default_factory=dict)


class Meanings:
    def __init__(self) -> None:
        self.table: dict[str, Meaning] = {}
        self.groups = [Group(NEVER_CLOSED, Mode.TEXT)]
        self.inert: set[str] = set()  # What was found to stand only for itself in a formula.
        self._levels: dict[str, int] = {}  # The depth of the group that made each definition.
        self._trials: list[Changes] = []  # What each open trial has overwritten.

    def assign(self, name: str, meaning: Meaning | None, is_global: bool = False) -> None:
        level = 0 if is_global else len(self.groups) - 1
        earlier = self._levels.get(name, 0)
        if level and earlier != level:
            self.groups[-1].saved[name] = self.table.get(name), earlier
        self._levels[name] = level
        self._write(name, meaning)

    def _write(self, name: str, meaning: Meaning | None) -> None:
        if len(name) > 1:
            self.inert.discard(name)
        if self._trials:
            self._trials[-1].setdefault(name, self.table.get(name))
        if meaning is None:
            self.table.pop(name, None)
        else:
            self.table[name] = meaning

    def open(self, opening: str, mode: Mode | None = None, doubt: str = "") -> Group:
        self.groups.append(Group(opening, mode or self.groups[-1].mode, doubt))
        return self.groups[-1]

    def close(self, opening: str) -> Group | None:
        """End the innermost group that began so, and the few that were left open inside it."""
        if self.groups[-1].opening == opening and not self.groups[-1].saved:
            return self.groups.pop()
        for depth in range(len(self.groups) - 1, max(len(self.groups) - 50, 0), -1):
            if (group := self.groups[depth]).opening == opening:
                self.close_to(depth)
                return group
        return None

    def close_to(self, depth: int) -> None:
        while len(self.groups) > depth:
            group = self.groups.pop()
            for name, (outer, level) in group.saved.items():
                if self._levels[name]:
                    inner = self.table.get(name)
                    self._levels[name] = level
                    self._write(name, outer)
                    if group.doubt:
                        self.assign(name, either(name, outer, inner, group.doubt))

    def begin_trial(self) -> None:
        """What is defined from here on can be taken back."""
        self._trials.append({})

    def take_back(self) -> Changes:
        """End the trial and undo it. Returns the meanings that it gave."""
        changes = {name: self.table.get(name) for name in self._trials[-1]}
        for name, meaning in self._trials[-1].items():
            self._write(name, meaning)
        self._trials.pop()
        return changes

    def merge(self, branches: list[Changes], reason: str) -> None:
        """Keep what is known if TeX has taken one of the branches."""
        for name in {name: None for changes in branches for name in changes}:
            meaning, *others = (changes.get(name, self.table.get(name)) for changes in branches)
            for other in others:
                meaning = either(name, meaning, other, reason)
            self._write(name, meaning)


def are_alike(first: Meaning | None, second: Meaning | None) -> bool:
    if isinstance(first, Macro) and isinstance(second, Macro):
        return first.spelling == second.spelling
    return first == second


def is_vacant(meaning: Meaning | None) -> bool:
    return meaning is None or (isinstance(meaning, Alias) and meaning.is_vacant)


def either(name: str, first: Meaning | None, second: Meaning | None, reason: str) -> Meaning | None:
    """The meaning of a command that has one of two."""
    if are_alike(first, second):
        return first
    if name in STRUCTURAL and None in (first, second):
        return None
    given = [meaning for meaning in (first, second) if not is_vacant(meaning)]
    if not given:
        return first or second
    if all(isinstance(meaning, Alias) and is_conditional(meaning.text, "") for meaning in given):
        return UNKNOWN_SWITCH if len(given) == 2 else given[0]
    if all(isinstance(meaning, Register) for meaning in given):
        return Register(None)
    if len(given) == 1 and not is_standard(name):
        # A draft that uses the command compiles only if TeX took the branch that defines it.
        return replace(given[0], is_tentative=True) if isinstance(given[0], Macro) else given[0]
    return Doubt(reason)
