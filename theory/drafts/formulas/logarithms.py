r"""Gives each bare \log of a formula a base."""

from theory.drafts.formulas.formula import Formula

LOGARITHM = r"\log"


def insertions_of_base(formula: Formula, base: str) -> list[tuple[int, str]]:
    """The places at which to write the base, each with that subscript."""
    return [
        (item.head_end, f"_{{{base}}}")
        for item in formula.tree.items()
        if item.below is None and formula.texts[item.position] == LOGARITHM
    ]
