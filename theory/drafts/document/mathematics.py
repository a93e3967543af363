"""A display or a piece of inline mathematics, parted into clauses."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from theory.drafts.formulas.attaching import claims_among
from theory.drafts.formulas.chains import Chain
from theory.drafts.formulas.formula import Formula
from theory.drafts.formulas.parting import clauses
from theory.drafts.formulas.tidy import ARRANGING, Fault, environment, flattened, tidied
from theory.drafts.formulas.top_level import REFERENCES
from theory.drafts.formulas.unread import LONGEST_FORMULA
from theory.drafts.latex.lexer import Token, text_of
from theory.drafts.latex.modes import Directive, Stretch
from theory.drafts.latex.spans import Span

LONGEST_DISPLAY = 50_000


class Reference(NamedTuple):
    labels: Sequence[str]  # None for a citation of the literature.
    span: Span


class Comment(NamedTuple):
    """One such as `% given: x > 0`."""

    kind: str
    text: str
    formula: Formula
    span: Span
    fault: str = ""


@dataclass(eq=False)
class Math:
    tokens: list[Token]  # With macros expanded, and else as they are written.
    span: Span  # With its delimiters.
    is_inline: bool
    environment: str = ""  # Such as "align".
    clauses: list[Chain] = field(default_factory=list)  # None if there is a fault.
    claims: list[Chain] = field(default_factory=list)
    is_certain: bool = True  # Whether TeX surely takes the branch that it stands in.
    fault: Fault | None = None
    comments: list[Comment] = field(default_factory=list)

    def formulas(self) -> Iterator[Formula]:
        """Each side of each clause."""
        return (side for clause in self.clauses for side in clause.formulas if side.tokens)

    @cached_property
    def formula(self) -> Formula:
        """All of it as one, which suits inline mathematics."""
        return Formula([] if self.fault else flattened(tidied(self.tokens)))

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset().union(*(formula.names for formula in self.formulas()))

    @cached_property
    def labels(self) -> list[str]:
        return [text for _, text in self._arguments([r"\label"])]

    @cached_property
    def references(self) -> list[Reference]:
        return [reference(command, text) for command, text in self._arguments(REFERENCES)]

    @property
    def ends_sentence(self) -> bool:
        solid = [token.text for token in self.tokens[-60:] if token.text not in " {}"]
        if r"\label" in solid[1:] and "." not in solid[solid.index(r"\label") :][-1:]:
            solid = solid[: len(solid) - solid[::-1].index(r"\label") - 1]
        solid = [text for text in solid if text not in ("\\\\", r"\,", r"\;", r"\quad", "~")]
        solid = [text for text in solid if not text.startswith(r"\end{")]
        return solid[-1:] == ["."] and solid[-2:] not in ([r"\right", "."], [".", "."])

    def _arguments(self, commands: Sequence[str]) -> Iterator[tuple[Token, str]]:
        texts = [token.text for token in self.tokens]
        for at, token in enumerate(self.tokens):
            if token.text in commands and texts[at + 1 : at + 2] == ["{"] and "}" in texts[at:]:
                yield token, text_of(self.tokens[at + 2 : texts.index("}", at)])


def reference(command: Token, argument: str) -> Reference:
    labels = [] if "cite" in command.text else [label.strip() for label in argument.split(",")]
    return Reference(labels, command.span)


def math_of(stretch: Stretch) -> Math:
    opening = Token(stretch.opening, stretch.span)
    math = Math(stretch.tokens, stretch.span, stretch.is_inline, environment(opening)[1])
    math.is_certain = stretch.is_certain
    try:
        if len(math.tokens) > LONGEST_DISPLAY:
            raise Fault(f"a display may have {LONGEST_DISPLAY:,} characters", math.span)
        if not stretch.is_closed:
            raise Fault("the formula is never closed", math.span)
        nodes = tidied([opening, *math.tokens] if math.environment in ARRANGING else math.tokens)
        math.clauses = clauses(nodes, _layout(math))
        math.claims = claims_among(math.clauses)
    except Fault as fault:
        math.fault = fault
        math.clauses = []
    return math


def _layout(math: Math) -> str:
    """The environment whose way of arranging rows it has."""
    names = (environment(token)[1] for token in math.tokens if token.text.startswith(r"\begin"))
    name = next((name for name in names if name in ARRANGING), math.environment)
    is_unaligned = name in ("split", "dmath") and all(token.text != "&" for token in math.tokens)
    return "multline" if is_unaligned or name == "multlined" else name


def comment_of(directive: Directive) -> Comment:
    kind, text, tokens, span = directive
    try:
        if tokens and len(text) > LONGEST_FORMULA:
            raise Fault(f"a formula may have {LONGEST_FORMULA:,} characters", span)
        return Comment(kind, text, Formula(flattened(tidied(tokens))), span)
    except Fault as fault:
        return Comment(kind, text, Formula([]), span, str(fault))
