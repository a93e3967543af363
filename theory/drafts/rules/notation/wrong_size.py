r"""A family is summed, listed or averaged with another size than it was given.

The sample has size m, say, and n, which means nothing here, has crept in from habit.

Example:
    Let $z_1, \dots, z_m$ be a sample, with mean $\frac1m \sum_{i=1}^n z_i$.
"""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from theory.drafts.document.blocks import Document
from theory.drafts.english.counts import count_of_list
from theory.drafts.english.fixing import brings_in
from theory.drafts.findings import WARNING, Related, Slip
from theory.drafts.rules.usage.atoms import Atom, Row, letters, only_letter, sides, spelling, split
from theory.drafts.rules.usage.binders import Binder
from theory.drafts.rules.usage.edits import named, renaming
from theory.drafts.rules.usage.ellipses import ellipses
from theory.drafts.rules.usage.index import Usage, is_chosen, likeness, usage_of
from theory.drafts.rules.usage.uses import Use, Written

SEVERITY = WARNING
_SIZES = (*"nmkdpNMKT",)
_RUNNING = (*"ijt",)
_REMEMBERED = 40  # For how many formulas a family keeps its size.


class _Size(NamedTuple):
    family: str
    last: Use


def check(document: Document) -> Iterator[Slip]:
    usage = usage_of(document)
    latest: dict[str, Use] = {}
    for formula in usage.formulas:
        listed = list(_listed(formula))
        yield from _miscounted(usage, formula, listed)
        reported = set()
        for family, last in [*listed, *_summed(formula)]:
            known = latest.get(family)
            if known is None or not _is_stranger(usage, last, known):
                latest[family] = last
            elif last not in reported:
                reported.add(last)
                yield _slip(last, known)
        yield from _habitual(usage, formula, latest.values())
        yield from _in_same_place(usage, formula)


def _in_same_place(usage: Usage, formula: Written) -> Iterator[Slip]:
    """An argument n that its section has not introduced, where the same function takes its m."""
    for name, other in ("nm", "mn"):
        use = next(iter(formula.by_name.get(name, [])), None)
        if use is None or use.role != "argument" or not _is_foreign(usage, use):
            continue
        near = _in_section(usage.near(other, formula, (8, 20)), formula)
        given = [one for one in near if one.is_defined and _number(one) < formula.number]
        if given and any(one.role == "argument" and likeness(use, one) >= 4 for one in near):
            yield _slip(use, given[-1])


def _in_section(uses: Sequence[Use], formula: Written) -> list[Use]:
    return [use for use in uses if use.formula.section is formula.section]


def _is_foreign(usage: Usage, use: Use) -> bool:
    """Whether its section has it a few times at most, and never says anything of it."""
    own = _in_section(usage.near(use.name, use.formula), use.formula)
    others = [other for other in own if other is not use and other.role != "below"]
    is_spoken_of = any(other.introduces or other.side or not other.role for other in others)
    return use.is_free and is_chosen(use) and len(own) <= 3 and not is_spoken_of


def _habitual(usage: Usage, formula: Written, sizes: Collection[Use]) -> Iterator[Slip]:
    """An n that comes from nowhere, just after a family was given the size m; or the reverse."""
    for name, other in ("nm", "mn"):
        uses = formula.by_name.get(name, [])
        if len(uses) != 1 or not usage.is_lone_stranger(use := uses[0]):
            continue
        if use.is_free and is_chosen(use) and not use.is_defined and use.role != "below":
            known = max((size for size in sizes if size.name == other), key=_number, default=None)
            if known is not None and formula.number - _number(known) <= 8:
                yield _slip(use, known)


def _number(use: Use) -> int:
    return use.formula.number


def _use(formula: Written, atom: Atom | None) -> Use | None:
    if atom is None or not atom.is_bare:
        return None
    return formula.use_of(atom)


def _listed(formula: Written) -> Iterator[_Size]:
    for before, after, _ in ellipses(formula):
        firsts = {atom.name for atom in letters(before) if spelling(atom.below) in ("1", "2")}
        for atom in letters(after):
            if atom.name in firsts and (last := _use(formula, only_letter(atom.below))):
                yield _Size(atom.name, last)


def _summed(formula: Written) -> Iterator[_Size]:
    for binder in formula.binders:
        if len(binder.variables) == 1 and (last := _use(formula, only_letter(_top(binder)))):
            for use in formula.under(binder):
                is_index = use.binder is binder and use.role == "below" and len(use.row) == 1
                if is_index and use.holder is not None:
                    yield _Size(use.holder.name, last)


def _top(binder: Binder) -> Row:
    """The n of i = 1 to n, of i = 1, ..., n, of 1 ≤ i ≤ n and of i ∈ [n]."""
    if binder.atom.above or not binder.limits:
        return binder.atom.above
    limit = binder.limits[0]
    if len(limit) == 1 and limit[0].parts:
        is_interval = limit[0].text != r"\{\}" and len(split(limit[0].parts[0], ",")) > 1
        return () if is_interval else split(limit[0].parts[0], ",")[-1]
    return () if sides(binder.atom.below)[1] == [r"\in"] else split(limit, ",")[-1]


def _is_stranger(usage: Usage, last: Use, known: Use) -> bool:
    """Whether the size is another than the known one, and stands for nothing else."""
    formula = last.formula
    if last.name == known.name or not last.is_free or not known.is_free:
        return False
    if known.name in _RUNNING:
        return False  # That was a part of the family, up to the present index.
    if (
        formula.number - known.formula.number > _REMEMBERED
        or known.formula.section is not formula.section
    ):
        return False
    if formula.math.is_inline and last.role == "below" and brings_in(formula.words[0]):
        return False
    since = formula.number - known.formula.number
    return len(usage.near(last.name, formula, (max(since + 4, 12), 3))) == 1


def _miscounted(usage: Usage, formula: Written, listed: list[_Size]) -> Iterator[Slip]:
    """A list that its own sentence says to have another length."""
    if len({last.name for _, last in listed}) != 1 or (at := count_of_list(*formula.words)) is None:
        return
    sentence = formula.sentence
    counting = usage.formulas[formula.number + at - sentence.maths.index(formula.math)]
    last = listed[0].last
    size, *rest = counting.pieces or [""]
    if size in _SIZES and rest == [";"] and size not in formula.by_name:
        yield _slip(last, counting.uses[0])


def _slip(last: Use, known: Use) -> Slip:
    return Slip(
        last.atom.span,
        f"the size is {named(last.atom)} here, but it was given as {named(known.atom)}",
        [Related(known.atom.span, "it is given here")],
        renaming(last.formula, last.atom, known),
    )
