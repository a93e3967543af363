"""What a worker is asked of one step, and what it answers. Neither holds a place in the text."""

from dataclasses import asdict, dataclass, field, replace
from enum import StrEnum, auto
from typing import Any, NamedTuple

from theory.drafts.formulas.formula import Formula
from theory.drafts.latex.lexer import Token


class Role(StrEnum):
    KIND = auto()  # It decides how a symbol is read, as "X is random" does.
    RANGE = auto()  # It bounds one symbol by numbers.
    DEFINITION = auto()
    HYPOTHESIS = auto()
    UPDATE = auto()  # It gives the next member of a sequence.
    EARLIER = auto()  # What the text has claimed before.
    CITED = auto()  # An earlier claim that the step names.


class Origin(StrEnum):
    COMMENT = auto()
    DISPLAY = auto()  # A condition in the step's own formula.
    PROSE = auto()
    DOUBTFUL = auto()  # It may be misread, out of date or unproved, so it is only a condition.


class Premise(NamedTuple):
    formula: Formula
    role: Role
    origin: Origin
    by: tuple[str, ...] = ()  # The theorems that give it, if it is an earlier claim.


class Aim(StrEnum):
    READ = auto()  # It is a definition.
    CLOSED = auto()  # Its comments are all its context.
    PREPARED = auto()  # It has a comment, so its author waits for a verdict.
    UNTOUCHED = auto()
    JOIN = auto()  # It was proved from earlier claims, whose proofs are now to be joined to it.


@dataclass(frozen=True)
class Task:
    claim: Formula
    aim: Aim
    premises: tuple[Premise, ...] = ()
    by: tuple[str, ...] = ()  # The theorems that a comment names,
    named: tuple[str, ...] = ()  # and those that the text round it does.
    # If the text asserts it with some probability, what stands before and after it in that claim.
    frame: tuple[str, ...] = ()
    seeks_slip: bool = False
    may_be_certain: bool = False  # Whether all that the text says of it was understood.
    is_derived: bool = False  # Whether the text says that it only rewrites earlier claims.
    settled: tuple[str, ...] = ()  # The symbols whose range the text gives in full.
    beside: tuple[Formula, ...] = ()  # The other sides of its chain.
    numbers: tuple[str, ...] = ()  # What its scope uses only as numbers,
    functions: tuple[str, ...] = ()  # and only as functions.

    def as_json(self) -> dict[str, Any]:
        return vars(self) | {
            "claim": self.claim.texts,
            "premises": [[premise.formula.texts, *premise[1:]] for premise in self.premises],
            "beside": [side.texts for side in self.beside],
        }

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "Task":
        lists: dict[str, Any] = {k: tuple(v) for k, v in fields.items() if isinstance(v, list)}
        premises = [
            Premise(_formula(texts), Role(role), Origin(origin), tuple(by))
            for texts, role, origin, by in fields["premises"]
        ]
        return replace(
            cls(**fields | lists),
            claim=_formula(fields["claim"]),
            aim=Aim(fields["aim"]),
            premises=tuple(premises),
            beside=tuple(map(_formula, fields["beside"])),
        )


def _formula(texts: list[str]) -> Formula:
    return Formula(map(Token, texts))


class Result(StrEnum):
    PROOF = auto()
    COUNTEREXAMPLE = auto()
    CONTRADICTION = auto()
    UNKNOWN = auto()
    UNREAD = auto()
    READ = auto()


class Splice(NamedTuple):
    """LaTeX to put in place of the claim's tokens from `position` up to `end`."""

    position: int
    end: int
    text: str


class Edit(NamedTuple):
    kind: str  # Such as "sign".
    splices: list[Splice]  # From left to right.


@dataclass(frozen=True, kw_only=True)
class Outcome:
    result: Result
    claim: str = ""  # As it was read.
    reason: str = ""
    opaque: list[str] = field(default_factory=list)
    is_late: bool = False  # Then another run may give another outcome.
    # Of a formula that was not read:
    position: int | None = None
    premise: int | None = None
    # Of a proof:
    used: list[int] = field(default_factory=list)  # Premises, by their numbers.
    conditions: list[str] = field(default_factory=list)  # What it needs beyond the premises.
    lemmas: list[str] = field(default_factory=list)
    bounded: list[str] = field(default_factory=list)  # The symbols that it takes to be bounded.
    # Of a counterexample:
    counterexample: dict[str, Any] | None = None
    is_verified: bool = False  # Whether all is modelled, and it meets every premise.
    is_plain: bool = False  # Whether both sides hold the same few numbers.
    fails_everywhere: bool = False
    edits: list[Edit] = field(default_factory=list)  # The likeliest first.
    is_edit_proved: bool = False  # Whether the kernel proves the step after it, or only samples do.
    is_tight: bool = False  # Whether the first somewhere leaves nothing to spare,
    is_identity: bool = False  # or everywhere.
    is_local: bool = False  # Whether it fails only against the claims that it rewrites.

    def as_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "Outcome":
        edits = [Edit(kind, [Splice(*one) for one in splices]) for kind, splices in fields["edits"]]
        return replace(cls(**fields), result=Result(fields["result"]), edits=edits)
