r"""A link rewrites one part of a side, and a part that it only carries along changes too.

The two copies agree in all but one sign, numeral or operator, and nothing else that the link
changes could account for that.

Example:
    \begin{align*}
      R &\le A(f) + \sqrt{\frac{\ln(2/\delta)}{2n}} \\
        &\le B(f) - \sqrt{\frac{\ln(2/\delta)}{2n}} .
    \end{align*}
"""

from collections.abc import Iterator

from theory.drafts.document.blocks import Document
from theory.drafts.findings import WARNING, Related, Slip
from theory.drafts.formulas.chains import Chain
from theory.drafts.formulas.tree import Item, Listing
from theory.drafts.formulas.vocabulary import STEP_SIGNS
from theory.drafts.rules.carrying import FOLDS, TURN_FOLDS, Miscopy, Part, miscopies

SEVERITY = WARNING
_SHORTEST = 8  # In fewer tokens, two terms look alike by chance.


def check(document: Document) -> Iterator[Slip]:
    for math in document.maths:
        for chain in math.claims:
            yield from _in_chain(chain) if chain.signs and not math.is_inline else ()


def _in_chain(chain: Chain) -> Iterator[Slip]:
    sides = chain.formulas
    reported = set()
    for at, sign in enumerate(chain.signs):
        if sign.text not in STEP_SIGNS or (at == 0 and len(sides) == 2):
            continue  # A lone relation may compare two like things.
        for found in filter(_is_unexplained, miscopies(sides[at], sides[at + 1])):
            if found.old.texts not in reported:
                reported.add(found.new.texts)
                yield _slip(found)
                break


def _is_unexplained(found: Miscopy) -> bool:
    new = found.new
    names = new.names
    if not found.beside or len(new.texts) < _SHORTEST or len(names) < 2:
        return False
    if any(term.summand.items[0].kind == "DOTS" for term in found.beside):
        return False
    is_fold = new.texts[found.at] in FOLDS
    if is_fold and any(text in TURN_FOLDS for text in (*new.side.texts, *found.old.side.texts)):
        return False
    holders = new.holders_of(found.at)
    if any(item.kind != "OPERATOR" and _holds(item.below, new, found.at) for item in holders):
        return False  # An index is often shifted.
    factors = [term for term in found.beside if term.is_factor]
    if holders and holders[-1].kind == "OPERATOR" and holders[-1].text != new.texts[found.at]:
        # A limit changes when the index is shifted, or when a term is split off.
        split_off = {name for term in found.beside for name in term.families}
        return not factors and not new.families <= split_off
    if new.texts[found.at - 1] == "^" and factors:
        return False  # One factor of the power may have been bounded.
    if _is_shape(holders, new.texts[found.at]):
        # An inner product is split into two, or a square expanded, in the same letters.
        is_split = any(term.names == names for term in found.beside)
        return not is_split and all(term.names.isdisjoint(names) for term in factors)
    # A constant changes when a like term, a number or another factor is absorbed.
    is_absorbed = any(2 * len(term.names & names) > len(names) for term in found.beside)
    is_number = any(not term.names and term.texts[1:] != ("0",) for term in found.beside)
    return not (factors or is_absorbed or is_number)


def _holds(script: Listing | None, term: Part, at: int) -> bool:
    items = script.items() if script else ()
    return script is not None and script.position <= term.position(at) < max(
        (item.end for item in items), default=0
    )


def _is_shape(holders: list[Item], text: str) -> bool:
    """Whether no like term could make this change: in a norm or a call, or of an operator."""
    is_enclosed = any(item.is_bracket(r"\|\|", "||", r"\langle\rangle") for item in holders)
    return is_enclosed or text.startswith("\\") or (text in "+-" and bool(holders))


def _slip(found: Miscopy) -> Slip:
    old, new, at = found.old, found.new, found.at
    return Slip(
        new.side.span_at(new.position(at)),
        f"the side before this one has `{old.texts[at]}` here, not `{new.texts[at]}`, "
        "and the step changes something else",
        [Related(old.side.span_at(old.position(at)), "it is written so here")],
    )
