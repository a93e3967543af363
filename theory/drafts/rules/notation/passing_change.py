r"""A part that a chain carries along changes in one link, and changes back in the next.

The sign, numeral, exponent or operator in the middle is then more likely a slip of copying than a
step of the argument.

Example:
    \begin{align*}
      R &\le A(f) + \eta L^2 T + \epsilon \\
        &\le B(f) + \eta L T + \epsilon \\
        &\le C(f) + \eta L^2 T + \epsilon .
    \end{align*}
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

from theory.drafts.document.blocks import Document
from theory.drafts.findings import WARNING, Fix, Related, Slip
from theory.drafts.formulas.formula import Formula
from theory.drafts.formulas.vocabulary import SPACING
from theory.drafts.rules.carrying import CLASS_OF

SEVERITY = WARNING
# How many tokens before and after a place must agree.
_REACHES = ((3, 3), (0, 8), (8, 0))

_Surroundings: TypeAlias = tuple[str, tuple[str, ...], tuple[str, ...]]


class _Place(NamedTuple):
    text: str
    position: int
    end: int


def _places(side: Formula) -> list[_Place]:
    """The tokens that are seen on the page. A square counts as part of its base."""
    found: list[_Place] = []
    for at, text in enumerate(side.texts):
        if text == "2" and found[1:] and found[-1].text == "^":
            base = found[-2]
            found[-2:] = [_Place(f"{base.text}^2", base.position, at + 1)]
        elif text not in SPACING and text not in "{}":
            found.append(_Place(text, at, at + 1))
    return found


def _by_surroundings(side: Formula) -> dict[_Surroundings, list[_Place]]:
    places = _places(side)
    texts = tuple(place.text for place in places)
    scripts = (item.below for item in side.tree.items() if item.kind == "NAME" and item.below)
    in_subscripts = {item.position for script in scripts for item in script.items()}
    found = defaultdict(list)
    for at, place in enumerate(places):
        kind = CLASS_OF.get(place.text, place.text.removesuffix("^2"))
        if r"\infty" in texts[at : at + 3] or place.position in in_subscripts:
            continue  # An index is often shifted, and shifted back.
        if place.text.isdigit() and {*texts[max(0, at - 1) : at + 2]} <= {place.text, *"+-"}:
            continue  # A term that is a number absorbs another.
        # Terms change their order, and a bracket is squared in one term and not in the next.
        needs_both_neighbours = place.text.removesuffix("^2") in ("+", "-", ")", "]")
        for before, after in _REACHES[:1] if needs_both_neighbours else _REACHES:
            # What follows a numeral shows whether it is a term or a coefficient.
            after = max(after, place.text.isdigit() and at + 1 < len(places))
            if before <= at < len(places) - after:
                found[kind, texts[at - before : at], texts[at + 1 : at + 1 + after]].append(place)
    return found


def _changes(earlier: Formula, side: Formula, later: Formula) -> Iterator[Slip]:
    before, own, after = map(_by_surroundings, (earlier, side, later))
    for surroundings, places in own.items():
        if surroundings not in before or surroundings not in after:
            continue
        counts = [Counter(p.text for p in found[surroundings]) for found in (before, own, after)]
        new = [place for place in places if place.text not in counts[0] + counts[2]]
        lost = (counts[0] & counts[2]) - counts[1]
        if len(new) == 1 and len(lost) == 1:
            usual = next(place for place in before[surroundings] if place.text in lost)
            yield _slip(side, new[0], earlier, usual)


def _slip(side: Formula, place: _Place, earlier: Formula, usual: _Place) -> Slip:
    span = side.editable(place.position, place.end)
    return Slip(
        side.span_at(place.position, place.end),
        f"the sides before and after this one have `{usual.text}` here, not `{place.text}`",
        [Related(earlier.span_at(usual.position, usual.end), "it is written so here")],
        [Fix(span, usual.text)] if span else [],
    )


def check(document: Document) -> Iterator[Slip]:
    for math in document.maths:
        for sides in (chain.formulas for chain in math.claims if len(chain.signs) > 1):
            for earlier, side, later in zip(sides, sides[1:], sides[2:], strict=False):
                yield from list(_changes(earlier, side, later))[:1]
