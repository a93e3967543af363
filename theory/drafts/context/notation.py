"""Notation whose meaning the text sets: logarithms, norms, superscripts, e and π."""

import re
from collections.abc import Iterator

from theory.drafts import conventions
from theory.drafts.context.facts import EVERYTHING, NORM, Caveat, Concern, Fact
from theory.drafts.context.scopes import Entry, Scope
from theory.drafts.context.sentences import Mention
from theory.drafts.context.symbols import name_of, subjects_in
from theory.drafts.document.blocks import Sentence
from theory.drafts.english import descriptions
from theory.drafts.english.cues import Mood
from theory.drafts.formulas.formula import Formula
from theory.drafts.formulas.logarithms import LOGARITHM, insertions_of_base
from theory.drafts.formulas.tree import Item, only_item, written
from theory.drafts.tasks import Origin, Role


def logarithm_base(sentence: Sentence) -> str | None:
    """The base that it gives \\log: a numeral, `e`, or `?` if that is unclear."""
    short = [m.formula.text for m in sentence.maths if m.is_inline and len(m.names) <= 1]
    logarithms = re.findall(r"\\log(?:_\{?(\w+)\}?)?", " ".join(filter(_is_logarithm, short)))
    if len(logarithms) == 2 and logarithms.count("") == 1:  # As in "log stands for log₂".
        return "".join(logarithms) if "".join(logarithms).isdigit() else "?"
    found = descriptions.LOGARITHM_BASE.search(sentence.text)
    about_logs = "log" in sentence.text.lower() or any(
        math.formula.text.startswith(LOGARITHM) for math in sentence.maths if math.is_inline
    )
    if found is None or not (about_logs or found[4]):
        return None
    word = found[found.lastindex or 0].lower()
    if word.startswith("⟦"):
        word = sentence.maths[int(word[1:-1])].formula.text
    base = descriptions.BASES.get(word, word)
    return base if (base.isdigit() or base == "e") and found[4] != "bits" else "?"


def _is_logarithm(text: str) -> bool:
    """Whether a formula only names a logarithm, or equates two."""
    one = r"\\log(_\{?\w+\}?)?\(?(\w|\\cdot)?\)?"
    return re.fullmatch(rf"{one}((:?=|\\equiv){one})?", text.replace(" ", "")) is not None


def notation_entries(sentence: Sentence, mentions: list[Mention]) -> Iterator[Entry]:
    text = sentence.text
    if found := descriptions.OTHER_ARITHMETIC.search(text):
        yield Caveat(frozenset([EVERYTHING]), Concern.UNMODELLED, sentence.span, found[0])
    other_norm = descriptions.OTHER_NORM.search(text)
    if other_norm and not _is_euclidean(sentence):
        yield Caveat(frozenset([NORM]), Concern.UNMODELLED, sentence.span, other_norm[0])
    for mention in mentions:
        math = mention.math
        if any(comment.kind == "assume" for comment in math.comments):
            continue
        has_dot = math.is_inline and re.fullmatch(r"\\\S+ ?\\cdot ?\\\S+", math.formula.key)
        is_named = has_dot and _is_norm(math.formula.tree.item) and not _is_euclidean(sentence)
        if is_named or _defines_norm(mention):
            yield Caveat(frozenset([NORM]), Concern.UNMODELLED, math.span, "a norm of its own")
        if names := _iterates(mention, descriptions.SEQUENCE.search(text) is not None):
            yield Caveat(names, Concern.ITERATE, math.span)
        if math.is_inline and not descriptions.MATHEMATICAL_CONSTANT.search(text):
            yield from _own_constants(mention)


def _is_euclidean(sentence: Sentence) -> bool:
    twos = (re.search(r"(\\ell|L|\\\||Vert)[_^]\{?2", math.formula.text) for math in sentence.maths)
    return descriptions.EUCLIDEAN.search(sentence.text) is not None or any(twos)


def _own_constants(mention: Mention) -> Iterator[Fact]:
    if mention.is_bare or mention.mood not in (Mood.ASSERT, Mood.REASON):
        for item in subjects_in(mention.math.formula.tree):
            if item.is_plain and item.name in conventions.MATHEMATICAL_CONSTANTS:
                formula = Formula.of(item.name, r" \text{ real}")
                yield Fact(formula, Role.KIND, Origin.PROSE, mention.math.span)


def _is_norm(item: Item | None) -> bool:
    return item is not None and item.is_bracket(r"\|\|") and item.below is None


def has_euclidean_norm(formula: Formula) -> bool:
    """Whether it has a norm that is read so. Beside a dual one, it is read as any norm."""
    norms = [item for item in formula.tree.items() if _is_norm(item)]
    return bool(norms) and not any(item.marks in ("_*", r"_{\star}") for item in norms)


def _defines_norm(mention: Mention) -> bool:
    for chain in mention.math.claims:
        sign = chain.signs[0].text if chain.signs else ""
        is_defined = sign == ":=" or (sign == "=" and mention.mood is Mood.DEFINE)
        if is_defined and _is_norm(chain.formulas[0].tree.item):
            return chain.formulas[1].names != frozenset()
    return False


def _is_raised_to_index(item: Item) -> bool:
    names = item.above.names if item.kind == "NAME" and item.above else set()
    is_index = len(names) == 1 and names <= conventions.TIMES
    return is_index and item.name != "e" and not any(i.parts for i in item.above.items())  # type: ignore[union-attr]


def _is_first_of_list(item: Item, mention: Mention) -> bool:
    """Whether it is the x⁰ of "x⁰, x¹, …" or of "x⁰ ∈ A"."""
    is_start = item.kind == "NAME" and item.above is not None and written(item.above) == "0"
    texts = mention.math.formula.texts if mention.math.is_inline else ()
    return is_start and item.position == 0 and bool(texts) and "=" not in texts


def _iterates(mention: Mention, speaks_of_sequence: bool) -> frozenset[str]:
    """The symbols whose superscripts this formula shows to be indices."""
    items = [item for formula in mention.math.formulas() for item in formula.tree.items()]
    raised = [item for item in items if _is_raised_to_index(item)]
    names = {name_of(item) for item in raised}
    starts = {item.name for item in items if _is_first_of_list(item, mention)}
    if mention.math.is_inline and (whole := mention.math.formula.tree.item) in raised:
        is_introduced = mention.mood in (Mood.DEFINE, Mood.INTRODUCE) or speaks_of_sequence
        return frozenset(names if is_introduced and whole else ())
    shown = {item.text for item in items if item.marks in ("^*", r"^{\star}")}
    for item in items:
        if item.is_bracket(r"\|\|", r"\langle\rangle"):
            shown |= {inner.name for inner in item.parts[0].items() if inner in raised}
    for chain in mention.math.claims:
        left = chain.formulas[0].tree.relation
        first = only_item(left.sides[0]) if left else None
        is_update = first in raised and chain.signs and chain.signs[0].text in ("=", ":=", r"\gets")
        if (
            first
            and is_update
            and "+" in chain.side(0)
            and _is_no_power_law(chain.formulas[1], first)
        ):
            shown.add(first.name)
    return frozenset((names & shown) | (names if speaks_of_sequence else set()) | starts)


def _is_no_power_law(right: Formula, first: Item) -> bool:
    """Whether the right side has neither the bare symbol, nor it with the same superscript."""
    assert first.above is not None
    own = written(first.above)
    scripts = [item.above for item in right.tree.items() if item.name == first.name]
    return all(script is not None and not written(script).startswith(own) for script in scripts)


def respelled(formula: Formula, scope: Scope, base: str) -> Formula:
    """The formula with the base of each \\log, and with brackets round an index that is raised."""
    insertions = insertions_of_base(formula, base) if base.isdigit() else []
    for item in formula.tree.items():
        if item.above is not None and is_iterate(item, scope) and not may_be_power(item):
            start = formula.texts.index("^", item.position) + 1
            is_last = item.below is None or item.below.position < start
            end = item.end if is_last else formula.texts.index("_", start)
            if not (item.above.item and item.above.item.is_bracket("()")):
                insertions += [(start, "{("), (end, ")}")]
    return formula.with_insertions(insertions)


def is_iterate(item: Item, scope: Scope) -> bool:
    entries = scope.about(name_of(item)) if item.kind == "NAME" else ()
    return any(isinstance(e, Caveat) and e.concern is Concern.ITERATE for e in entries)


def may_be_power(item: Item) -> bool:
    """Whether a superscript on an iterate is a numeral such as 2, or a T that may transpose."""
    raised = item.above.item if item.above else None
    if raised is None:
        return item.above is not None and not item.above.names
    return (raised.kind == "NUMBER" and raised.text not in "01") or raised.name == "T"
