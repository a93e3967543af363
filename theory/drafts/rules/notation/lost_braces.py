r"""A script of several characters has no braces, so only its first character is raised or lowered.

The rest is set as a factor or a summand, which changes the meaning without an error from TeX.

Example:
    \[ x_t+1 = x_t - \eta g_t , \]
    and we compare $x_{t+1}$ with $x_t$.
"""

import re
from collections.abc import Iterator, Sequence

from theory.drafts.document.blocks import Document
from theory.drafts.findings import WARNING, Fix, Related, Slip
from theory.drafts.latex.spans import Span
from theory.drafts.rules.surface import Glyph, surfaces
from theory.drafts.rules.usage.atoms import only_letter, spelling
from theory.drafts.rules.usage.edits import named, subscripted
from theory.drafts.rules.usage.index import CLOSE, Usage, usage_of
from theory.drafts.rules.usage.uses import Use, Written

SEVERITY = WARNING
# Scripts that no one means to end after their first character.
_TORN = re.compile(
    r"(?:(?<=[A-Za-z})\d][_^])\d{2,}(?![_^])|(?<=\^)-\d+|(?<=e\^)-[a-z]"
    r"|(?:(?<=\\sum_)|(?<=\\prod_))[a-z]=\d(?=\^))"
)
_IN_SUBSCRIPT = re.compile(r"_\{[^{}]*$")  # As in A_{j_11}, the entry at j_1 and 1.
_SHIFT = re.compile(r"([A-Za-z])([-+])(\d)(?![\d/.]\d?\w)|([a-z])([a-z])(?![A-Za-z_(])")


def check(document: Document) -> Iterator[Slip]:
    usage = usage_of(document)
    for formula in usage.formulas:
        yield from _torn(formula, surfaces(document).get(formula.math, ()))
        for use in formula.uses:
            if use.atom.below and not use.atom.has_braces:
                yield from _shortened(usage, use)
                yield from _mark_outside(usage, use)


def _slip(span: Span, related: list[Related]) -> Slip:
    message = f"only {span.text[0]} is in the script; {span.text} needs braces"
    return Slip(span, message, related, [Fix(span, f"{{{span.text}}}")])


def _torn(formula: Written, glyphs: Sequence[Glyph]) -> Iterator[Slip]:
    if "_" not in formula.pieces and "^" not in formula.pieces:
        return
    for token in (glyph.token for glyph in glyphs):
        source, _, end = token.span
        if (
            token.text in ("_", "^")
            and not token.from_macro
            and (found := _TORN.match(source.text, end))
        ):
            if not _IN_SUBSCRIPT.search(source.text, max(0, end - 30), end):
                yield _slip(Span(source, *found.span()), [])


def _shortened(usage: Usage, use: Use) -> Iterator[Slip]:
    """A subscript such as t+1 or ij, which the same letter has in braces nearby."""
    index = use.atom.below[0].first
    source, start, _ = index.span
    found = None if index.from_macro else _SHIFT.match(source.text, start)
    if found is None:
        return
    wanted = " ".join(found[0])
    near = usage.near(use.name, use.formula, CLOSE)
    model = next((other for other in near if spelling(other.atom.below) == wanted), None)
    if found[2]:
        is_slip = _is_updated(use) or (model is not None and _is_tight(use, found.span()))
    else:
        is_slip = model is not None and sum(len(other.atom.below) == 1 for other in near) == 1
    if is_slip:
        related = [Related(model.atom.whole_span, "it has braces here")] if model else []
        yield _slip(Span(source, *found.span()), related)


def _is_updated(use: Use) -> bool:
    """Whether x_t + 1 is all that stands left of an equation that has x_t on its right."""
    clause = use.formula.clauses[use.clause]
    is_whole_side = use.row is clause and not use.at and len(clause) > 4
    if not is_whole_side or clause[3].text not in ("=", ":=", r"\gets"):
        return False
    return any(
        other.side and other.full_name == use.full_name for other in use.formula.by_name[use.name]
    )


def _is_tight(use: Use, place: tuple[int, int]) -> bool:
    """Whether the author, who puts spaces round the other signs of the formula, left them out."""
    source, start, end = use.formula.math.span
    rest = (
        source.text[max(start, place[0] - 200) : place[0]]
        + source.text[place[1] : min(end, place[1] + 200)]
    )
    signs = re.findall(r"(?<=[^\s({=])\s?[-+]\s?", re.sub(r"[_^]\{[^{}]*\}", "", rest))
    return bool(signs) and all(len(sign) == 3 for sign in signs) and use.role != "range"


def _mark_outside(usage: Usage, use: Use) -> Iterator[Slip]:
    """The star or the prime of an index, set on the letter that bears the index."""
    atom = use.atom
    index = only_letter(atom.below)
    if index is None or not atom.marks or index.marks or use.arguments is not None:
        return
    marked = usage.near(index.name + atom.marks, use.formula, (2, 0))
    if marked and len(usage.near(use.name, use.formula)) == 1 and atom.last is not atom.end:
        span = index.span.to(atom.end.span)
        yield Slip(
            span,
            f"{subscripted(atom)} is not introduced; without braces the mark of "
            f"{named(marked[0].atom)} lands on the wrong letter",
            [Related(marked[0].atom.span, "the index stands here")],
            []
            if index.first.from_macro or atom.end.from_macro
            else [Fix(span, f"{{{span.text}}}")],
        )
