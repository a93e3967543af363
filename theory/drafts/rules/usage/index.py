"""The uses of each symbol throughout a draft, for the questions that the rules ask of them."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cached_property, lru_cache

from theory.drafts.document.blocks import Document
from theory.drafts.english.fixing import brings_in
from theory.drafts.rules.usage.atoms import Kind
from theory.drafts.rules.usage.uses import Use, Written

CLOSE = (14, 6)  # How many formulas before and after one are read together with it.
NEAR = (60, 12)
FAR = (150, 40)
# Letters that need no introduction.
CUSTOMARY = {
    *"edOoEPI", r"\pi", r"\Omega", r"\Theta", r"\mathcal{O}", r"\mathcal{N}", r"\tilde{O}",
    r"\tilde{\mathcal{O}}",
}  # fmt: skip
_GENERIC = ("n", "t", "x", "y")  # Letters that authors often leave to the reader.


class Usage:
    def __init__(self, formulas: Sequence[Written]) -> None:
        self.formulas = formulas
        self._uses: dict[str, list[Use]] = {}
        for formula in formulas:
            for use in formula.uses + formula.named:
                self._uses.setdefault(use.name, []).append(use)

    def uses(self, name: str) -> Sequence[Use]:
        return self._uses.get(name, ())

    def near(self, name: str, formula: Written, reach: tuple[int, int] = NEAR) -> Sequence[Use]:
        """The uses of a symbol in the formulas round this one, and in this one."""
        uses = self.uses(name)
        start = bisect_left(uses, formula.number - reach[0], key=_number)
        return uses[start : bisect_right(uses, formula.number + reach[1], key=_number)]

    def elsewhere(self, name: str, formula: Written, reach: tuple[int, int] = NEAR) -> list[Use]:
        return [use for use in self.near(name, formula, reach) if use.formula is not formula]

    def around(self, formula: Written, reach: tuple[int, int] = CLOSE) -> Sequence[Written]:
        return self.formulas[max(0, formula.number - reach[0]) : formula.number + reach[1] + 1]

    def is_fixed(self, name: str, formula: Written, reach: tuple[int, int] = CLOSE) -> bool:
        """Whether its own sentence introduces the symbol, or one nearby does so for good."""
        return any(
            use.introduces
            and use.is_free
            and (use.formula.sentence is formula.sentence or _is_lasting(use, formula))
            for use in self.near(name, formula, reach)
        )

    def is_lone_stranger(self, use: Use) -> bool:
        """Whether the draft has it once only, in a formula whose other symbols are all known."""
        formula = use.formula
        return len(self.uses(use.name)) == 1 and not any(
            other is not use
            and other.side
            and other.is_free
            and is_chosen(other)
            and other.name not in _GENERIC
            and len(self.near(other.name, formula, CLOSE)) == 1
            for other in formula.uses
        )

    @cached_property
    def strangers(self) -> list[Use]:
        """The first use of each symbol that a formula uses once or twice, out of nowhere."""
        return [
            uses[0]
            for formula in self.formulas
            for name, uses in formula.by_name.items()
            if len(uses) <= 2
            and len(self.near(name, formula, CLOSE)) == len(uses)
            and all(use.is_free and is_chosen(use) and not use.is_defined for use in uses)
        ]


@lru_cache(maxsize=1)
def usage_of(document: Document) -> Usage:
    placed = enumerate(document.sentence_of.items())
    return Usage([Written(math, number, sentence) for number, (math, sentence) in placed])


def _is_lasting(use: Use, formula: Written) -> bool:
    """Whether an introduction reaches another sentence, as `i = 1, ..., n` does not."""
    if use.formula.number > formula.number:
        return False
    is_definition = use.is_defined and use.formula.pieces[use.place_after] in ("=", ":=")
    return brings_in(use.formula.words[0]) or (is_definition and r"\dots" not in use.formula.pieces)


def _number(use: Use) -> int:
    return use.formula.number


def is_chosen(use: Use) -> bool:
    """Whether this is neither a customary constant, nor a letter of a word, nor a label."""
    atom = use.atom
    if use.name in CUSTOMARY or len(atom.word) > 2 or (atom.word and use.role == "below"):
        return False
    is_transpose = atom.text == "T" and use.formula.pieces[use.place - 1] == "^"
    is_upright = bool({r"\mathbb", r"\mathrm", r"\mathsf", r"\mathtt"} & set(atom.styles))
    is_unread = use.at > 0 and use.row[use.at - 1].kind is Kind.UNKNOWN
    return not (is_transpose or is_upright or is_unread)


def likeness(one: Use, other: Use, with_scripts: bool = True) -> int:
    """How many pieces on either side of two uses are the same.

    Without scripts, the scripts of the two symbols themselves are passed over.
    """
    first = one.formula.pieces
    second = other.formula.pieces
    left = _agreeing(first, one.place - 1, second, other.place - 1, -1)
    if with_scripts:
        return left + _agreeing(first, one.place + 1, second, other.place + 1, 1)
    return left + _agreeing(first, one.place_after, second, other.place_after, 1)


def _agreeing(first: list[str], i: int, second: list[str], j: int, step: int) -> int:
    count = 0
    for _ in range(16):
        if min(i, j) < 0 or first[i] != second[j] or first[i] == ";":
            break
        count += first[i] not in ("}", "_", "^")
        i += step
        j += step
    return count
