r"""A symbol that is never introduced stands where a near twin of it is used.

The twin differs by its font, accent, star or case, or just looks alike, as a and α do. A reader
cannot tell whether a new quantity is meant.

Example:
    Let $\mathcal{F}$ be a class, and $f \in \mathcal{F}$. Put
    \[ \Delta := \max_{f \in F} L(f) . \]
"""

from collections.abc import Iterator

from theory.drafts.document.blocks import Document
from theory.drafts.findings import WARNING, Related, Slip
from theory.drafts.rules.usage.atoms import only_letter, spelling, split
from theory.drafts.rules.usage.edits import renaming, subscripted, told_apart
from theory.drafts.rules.usage.index import CLOSE, FAR, Usage, is_chosen, likeness, usage_of
from theory.drafts.rules.usage.twins import slip_between
from theory.drafts.rules.usage.uses import Use

SEVERITY = WARNING
# How much of what stands round it a stray must share with its twin.
_LIKENESS = {"font": 2, "accent": 1, "plain": 3, "case": 2, "letter": 3}


def check(document: Document) -> Iterator[Slip]:
    usage = usage_of(document)
    for use in usage.strangers:
        if (
            not use.introduces
            and (twin := _twin(usage, use) or _just_introduced(usage, use)) is not None
        ):
            stray, meant = told_apart(use.atom, twin.atom)
            yield Slip(
                use.atom.span,
                f"{stray} is not introduced; is it {meant}?",
                [Related(twin.atom.span, f"{meant} is used here")],
                renaming(use.formula, use.atom, twin),
            )
    for formula in usage.formulas:
        for use in formula.uses:
            if (twin := _with_capital_index(usage, use)) is not None:
                yield Slip(
                    use.atom.whole_span,
                    f"{subscripted(use.atom)} is not introduced; is it {subscripted(twin.atom)}?",
                    [Related(twin.atom.whole_span, f"{subscripted(twin.atom)} is used here")],
                    renaming(formula, use.atom.below[0], twin.formula.use_of(twin.atom.below[0])),
                )


def _with_capital_index(usage: Usage, use: Use) -> Use | None:
    """For H_t, a use of H_T, if that is the only H that there is and t is free."""
    index = only_letter(use.atom.below)
    if index is None or not index.text.islower() or len(use.formula.by_name[use.name]) > 1:
        return None
    if not use.formula.use_of(index).is_free:
        return None
    others = usage.elsewhere(use.name, use.formula, CLOSE)
    if len(others) < 3 or any(spelling(other.atom.below) != index.text.upper() for other in others):
        return None
    if only_letter(others[0].atom.below) is None:
        return None
    is_unique = (
        sum(other.full_name == use.full_name for other in usage.near(use.name, use.formula)) == 1
    )
    return others[0] if is_unique else None


def _twin(usage: Usage, use: Use) -> Use | None:
    is_new = not usage.elsewhere(use.name, use.formula, FAR)
    twins = []
    for formula in usage.around(use.formula):
        if not is_new and formula.sentence is not use.formula.sentence:
            continue
        for others in formula.by_name.values():
            slip = slip_between(use.atom, others[0].atom)
            if slip and _is_established(usage, others[0], use) and not _is_meant(use, others[0]):
                needed = _LIKENESS[slip] + (0 if is_new else 2)
                twins += [other for other in others if _fits(use, other, slip, needed)]
    return max(twins, key=lambda twin: likeness(use, twin), default=None)


def _is_meant(use: Use, twin: Use) -> bool:
    """Whether its own formula sets it against the twin, or shows it to be an entry of a vector."""
    if twin.name in use.formula.by_name:
        return slip_between(use.atom, twin.atom) in ("accent", "plain")
    vectors = (other.atom for other in use.formula.uses if r"\mathbf" in other.atom.styles)
    return bool(use.atom.below) and any(vector.text == use.atom.text for vector in vectors)


def _just_introduced(usage: Usage, use: Use) -> Use | None:
    """A twin that was brought in a moment ago, for a symbol that the draft has nowhere else."""
    if use.atom.word or not usage.is_lone_stranger(use):
        return None
    earlier = [other for other in usage.around(use.formula, (6, 0)) if other is not use.formula]
    for formula in reversed(earlier):
        for twin in formula.uses:
            if twin.is_defined and twin.is_free and is_chosen(twin) and _is_miscopied(use, twin):
                return twin
    return None


def _is_miscopied(use: Use, twin: Use) -> bool:
    atom = use.atom
    if bool(atom.below) != bool(twin.atom.below):
        return False
    slip = slip_between(atom, twin.atom)
    if "case" not in (slip, slip_between(twin.atom, atom)):
        return bool(slip) and (slip != "font" or not atom.styles)
    # Other pairs of a capital and a small letter are a set and its element, or the like.
    is_number = use.shape == twin.shape == (False, False) and not atom.styles and not atom.above
    return (
        is_number
        and atom.text.lower() in (*"bcdglmr", r"\delta")
        and r"\in" not in use.formula.pieces
    )


def _is_established(usage: Usage, twin: Use, use: Use) -> bool:
    uses = usage.near(twin.name, use.formula)
    return len(uses) > len(use.formula.by_name[use.name]) and is_chosen(twin)


def _fits(use: Use, twin: Use, slip: str, needed: int) -> bool:
    if slip == "case" and not _is_small_by_custom(use):
        return False
    indices = [len(split(one.atom.below, ",")) for one in (use, twin)]
    is_same_shape = use.shape == twin.shape and indices[0] == indices[1]
    is_same_slot = bool(use.role) and use.role == twin.role and _holders_agree(use, twin)
    return is_same_shape and twin.is_free and likeness(use, twin) + is_same_slot >= needed


def _is_small_by_custom(use: Use) -> bool:
    """Whether it is an index or an argument. A capital may be a matrix or the end of a list."""
    is_argument = use.role == "argument" and len(use.row) == 1 and not use.atom.styles
    return (is_argument or use.role == "below") and r"\dots" not in use.formula.pieces


def _holders_agree(use: Use, twin: Use) -> bool:
    return (
        use.holder is not None and twin.holder is not None and use.holder.name == twin.holder.name
    )
