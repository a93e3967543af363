"""Turns one formula, and the words that describe it, into facts and caveats."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from theory.drafts.context.facts import Caveat, Concern, Fact
from theory.drafts.context.scopes import Entry
from theory.drafts.context.sentences import Mention, Trait
from theory.drafts.context.symbols import (
    Subject,
    defined_by,
    listed_symbols,
    name_of,
    subjects_in,
    symbols_of,
)
from theory.drafts.document.mathematics import Math
from theory.drafts.english import descriptions
from theory.drafts.english.descriptions import Nature
from theory.drafts.formulas.formula import Formula
from theory.drafts.formulas.tree import Item, Listing, expression, written
from theory.drafts.formulas.vocabulary import STEP_SIGNS
from theory.drafts.latex.spans import Span
from theory.drafts.tasks import Origin, Role

_MATRICES = re.compile(r"\\mathbb\{R\}\^\{.*\\cdot|\\math(bb|cal|bf)\{S\}(_\{?\++\}?)\^|^M_")
_NO_REALS = re.compile(r"\\math(bb|bf)\{[CFHK]\}|\\mathbb\{Z\}(_\{[pqnm2]\}| /)|^(G L|S O|S L)")
_NUMBERS = re.compile(r"\\mathbb\{[NZQR]\}[^ ]*$|[\[(].*[\])]$|\\\{ ?[-\d\\]")
_KIND = re.compile(
    r"\\text\{ (random|constant|function|vector|matrix|event|independent|i\.i\.d\.)\}$"
    r"|\\text\{ has VC dimension"
)
RANDOM, CONSTANT, FUNCTION = r"\text{ random}", r"\text{ constant}", r"\text{ function}"
IID = r"\text{ i.i.d.}"


class Member(NamedTuple):
    """One symbol of a list. For x₁, …, xₙ it is xᵢ, with the range of i."""

    name: str
    text: str
    quantifier: str = ""
    length: str = ""  # The n of that list.


def members_of(listing: Listing) -> list[Member]:
    items = subjects_in(listing)
    if not any(item.kind == "DOTS" for item in next(_top_items(listing))):
        return [Member(name_of(item), _spelled(item)) for item in items]
    first, last = (items[0], items[-1]) if items else (None, None)
    if first is None or last is None or first.name != last.name or not first.below:
        return []
    if not last.below or first.below.split(",")[1:] or first.above:
        return []
    index = next(letter for letter in "ijklrs" if letter not in listing.names)
    limits = rf" \text{{ for all }} {written(first.below)} \le {index} \le {written(last.below)}"
    member = Member(name_of(first), f"{first.name}_{{{index}}}", limits if last.below.names else "")
    is_counted = written(first.below) == "1" and last.below.names == {written(last.below)}
    return [member._replace(length=written(last.below)) if is_counted else member]


def _top_items(listing: Listing) -> Iterator[list[Item]]:
    yield [relation.sides[0][0].items[0] for relation in listing.relations]


def _spelled(item: Item) -> str:
    below = f"_{{{written(item.below)}}}" if item.below else ""
    return item.name + below + (f"^{{{written(item.above)}}}" if item.above else "")


def subjects_of(math: Math) -> list[Member]:
    """What a formula introduces: the f of f : A → B, and a and b of a, b > 0."""
    if math.is_inline:
        return members_of(math.formula.tree)
    return [m for chain in math.claims[:1] for m in members_of(chain.formulas[0].tree)]


def described(mention: Mention, origin: Origin) -> Iterator[Entry]:
    """What the words say of a formula's symbols."""
    span = mention.math.span
    members = subjects_of(mention.math)
    names = frozenset(member.name for member in members) or mention.math.names
    for length in (member.length for member in members if member.length and mention.traits):
        yield Fact(Formula.of(rf"{length} \in \mathbb{{N}}"), Role.RANGE, origin, span)
    for trait in mention.traits:
        description = trait.description
        is_sure = origin is not Origin.DOUBTFUL and _ends_in_noun(mention)
        for member in members:
            for formula in _assumptions(trait, member, mention):
                role = _role_of(formula)
                yield Fact(formula, role, origin if is_sure else Origin.DOUBTFUL, span)
        if description.nature is Nature.UNMODELLED:
            yield Caveat(names, Concern.UNMODELLED, span, trait.words)
        if description.is_unbounded:
            yield Caveat(names, Concern.UNBOUNDED, span, trait.words)
        if not description.is_complete or not members:
            yield Caveat(names, Concern.MENTIONED, span, trait.words)
    if mention.unknown and members:
        yield from _partly_described(mention, members)


def vc_dimension(math: Math, origin: Origin) -> Iterator[Fact]:
    """VCdim(H) = d as a fact about H, which makes Π_H(n) its growth function."""
    sides = math.formula.key.split(" = ")
    for text in (math.formula.key, " = ".join(reversed(sides))):
        if found := descriptions.VC_DIMENSION.fullmatch(text):
            words = "has VC dimension" if found[2] == "=" else "has VC dimension at most"
            formula = Formula.of(rf"{found[1]} \text{{ {words} }} {found[3]}")
            yield Fact(formula, Role.KIND, origin, math.span)
            return


def _ends_in_noun(mention: Mention) -> bool:
    """Whether unknown words leave the known ones their sense, unlike "positive operator"."""
    return not mention.unknown or descriptions.AFTER_NOUN.match(mention.unknown) is not None


def _partly_described(mention: Mention, members: Sequence[Member]) -> Iterator[Entry]:
    words = mention.unknown
    span = mention.math.span
    names = frozenset(member.name for member in members)
    head = descriptions.AFTER_NOUN.split(words)[0]
    natures = {trait.description.nature for trait in mention.traits}
    for description in descriptions.DESCRIPTIONS:
        found = description.pattern.search(head)
        if found is None or (found.start() and head[found.start() - 1] != " "):
            continue
        natures.add(description.nature)
        if description.nature is Nature.UNMODELLED and found.end() == len(head.strip()):
            yield Caveat(names, Concern.UNMODELLED, span, found[0])
        if description.is_unbounded:
            yield Caveat(names, Concern.UNBOUNDED, span, found[0])
        for text in {r"@ \text{ matrix}", "@ " + RANDOM}.intersection(description.assumptions):
            for member in members:
                formula = Formula.of(text.replace("@", member.text))
                yield Fact(formula, Role.KIND, Origin.DOUBTFUL, span)
    is_number = descriptions.NUMERIC.search(head) or words == descriptions.SO_MANY
    if not is_number and not natures - {Nature.ANY}:
        yield Caveat(names, Concern.UNKNOWN_KIND, span, words)
    yield Caveat(names, Concern.MENTIONED if is_number else Concern.RESTRICTED, span, words)


def _assumptions(trait: Trait, member: Member, mention: Mention) -> Iterator[Formula]:
    parameter = trait.parameter or ""
    if isinstance(parameter, Math):
        sides = [chain.formulas[0] for chain in parameter.clauses[:1] if chain.signs]
        parameter = (sides[0] if sides else parameter.formula).text
    parameter = descriptions.NUMERALS.get(parameter, parameter)
    for template in trait.description.assumptions:
        if "@@" in template:
            if mention is trait.group[0] and member == subjects_of(mention.math)[0]:
                whole = ", ".join(_listed(other.math) for other in trait.group)
                yield Formula.of(template.replace("@@", whole))
            continue
        if "_" in member.text and "@_" in template:
            template = template.replace("@_i", member.text[:-1] + ",i}")
        text = template.replace("@", member.text).replace("#1", parameter)
        is_relation = r"\text" not in template and not template.endswith(r"\mathbb{R}")
        yield Formula.of(text + (member.quantifier if is_relation else ""))


def _listed(math: Math) -> str:
    return math.clauses[0].formulas[0].text if math.claims else math.formula.text


def _role_of(formula: Formula) -> Role:
    if _KIND.search(formula.text):
        return Role.KIND
    body = formula.tree.split("for all")[0]
    subjects = {name for item in subjects_in(body) for name in expression_names(item)}
    names = {name for name in body.names if not name.startswith(r"\mathbb")}
    return Role.RANGE if subjects and names <= subjects else Role.HYPOTHESIS


def expression_names(item: Item) -> set[str]:
    return {name_of(item)}.union(*(part.names for part in item.listings()))


def one_by_one(formula: Formula) -> list[tuple[Formula, str]]:
    """a > 0 and b > 0 for a, b > 0; and for a₁, …, aₙ > 0, aᵢ > 0 with the range of i."""
    tree = formula.tree
    relations = tree.relations
    members = members_of(tree)
    if len(relations) < 2 or not members or any(mark != "," for mark in tree.entries[1::2]):
        return [(formula, "")]
    first, *inner, last = relations
    if any(relation.signs for relation in inner) or not last.signs:
        return [(formula, "")]
    before = formula.tokens[: first.signs[-1].end] if first.signs else ()
    after = formula.tokens[last.signs[0].position :]
    if first.signs:
        middle = tree.of([first._replace(sides=first.sides[-1:], signs=[]), *tree.entries[1:]])
        members = members_of(middle)
    return [(Formula.of(before, f" {m.text} ", after), m.quantifier) for m in members]


def definition_in(link: Formula, is_meant: bool) -> tuple[Subject, Formula] | None:
    """The symbol that an equation gives a value, and the equation as an assumption."""
    signs = [sign for relation in link.tree.relations for sign in relation.signs]
    if len(signs) != 1 or signs[0].text not in ((":=", "=:", "=") if is_meant else (":=", "=:")):
        return None
    left = link.part(0, signs[0].position)
    right = link.part(signs[0].end, len(link.tokens))
    if signs[0].text == "=:" or (signs[0].text == ":=" and defined_by(left) is None):
        left, right = right, left
    subject = defined_by(left)
    if subject is None or subject.stem in symbols_of(right).stems:
        return None
    if signs[0].text == "=" and (not subject.is_general or r"\dots" in right.tree.entries):
        return None
    return subject, Formula.of(left, " := " if subject.parameters else " = ", right)


def supposed(formula: Formula, quantifier: Formula, origin: Origin, span: Span) -> Iterator[Entry]:
    """The facts of a relation that is no definition. `quantifier` may be empty."""
    for part, limits in one_by_one(formula):
        relation = next(iter(part.tree.relations), None)
        names = frozenset(name_of(item) for item in subjects_in(part.tree))
        signs = {sign.text for relation in part.tree.relations for sign in relation.signs}
        whole = Formula.of(part, limits, quantifier)
        if relation is None or part.error:
            yield Caveat(symbols_of(part).names, Concern.MENTIONED, span, part.text)
        elif signs == {r"\in"} and names and len(relation.sides) == 2:
            among = written(expression(relation.sides[1]))
            yield from _membership(part, whole, among, origin, span)
        elif signs == {"="} and names and relation.signs and _is_dotted_list(part):
            index = part.part(0, relation.signs[0].position)
            values = part.part(relation.signs[0].end, len(part.tokens))
            yield Fact(Formula.of(index, r"\in \{", values, r"\}"), Role.RANGE, origin, span)
        elif signs <= {*STEP_SIGNS, r"\in"}:
            yield Fact(whole, _role_of(whole), origin, span)
        else:
            yield from _other_relation(part, whole, signs, origin, span)


def _is_dotted_list(part: Formula) -> bool:
    return "dots" in part.text and len(part.tree.relations) > 2


def _membership(
    part: Formula, whole: Formula, among: str, origin: Origin, span: Span
) -> Iterator[Entry]:
    names = frozenset(name_of(item) for item in subjects_in(part.tree))
    if _NO_REALS.search(among):
        yield Caveat(names, Concern.UNMODELLED, span, part.text)
    elif _MATRICES.search(among):
        is_plain = among.startswith(r"\mathbb{R}")
        matrix = Formula.of(members_of(part.tree)[0].text, r" \text{ matrix}")
        yield Fact(part if is_plain else matrix, Role.KIND, origin, span)
        if not is_plain:
            yield Caveat(names, Concern.RESTRICTED, span, part.text)
    elif re.fullmatch(r"\\mathbb\{R\}\^\{[^+]*\}", among):
        yield Fact(part, Role.KIND, origin, span)
    else:
        is_number = _NUMBERS.match(among)
        yield Fact(whole, Role.RANGE if is_number else Role.HYPOTHESIS, origin, span)
        if not is_number:
            yield Caveat(names, Concern.UNKNOWN_KIND, span, part.text)


def _other_relation(
    part: Formula, whole: Formula, signs: set[str], origin: Origin, span: Span
) -> Iterator[Entry]:
    members = members_of(part.tree)
    names = frozenset(member.name for member in members)
    right = written(expression(part.tree.relations[-1].sides[-1]))
    concern = Concern.MENTIONED
    if signs == {r"\sim"}:
        for member in members:
            yield Fact(Formula.of(member.text, RANDOM), Role.KIND, origin, span)
        if descriptions.UNBOUNDED_LAW.search(right):
            yield Caveat(names, Concern.UNBOUNDED, span, part.text)
        if descriptions.NAMED_LAW.search(right):
            yield Fact(whole, Role.HYPOTHESIS, origin, span)
        concern = Concern.RESTRICTED
    elif signs <= {r"\subset", r"\subseteq", r"\subsetneq", r"\supset", r"\supseteq"}:
        yield Caveat(names, Concern.UNMODELLED, span, part.text)
    elif signs <= {r"\succ", r"\succeq", r"\prec", r"\preceq", r"\succcurlyeq", r"\preccurlyeq"}:
        for member in members:
            yield Fact(Formula.of(member.text, r" \text{ matrix}"), Role.KIND, origin, span)
        yield Fact(whole, Role.HYPOTHESIS, origin, span)
    yield Caveat(names or symbols_of(part).names, concern, span, part.text)


def typed_maps(math: Math, origin: Origin) -> Iterator[Entry] | None:
    """The facts of f : A → B, if it is such a formula."""
    head, *rest = math.formula.tree.split(":")
    arrow = rest[0].relation if len(rest) == 1 else None
    if arrow is None or [sign.text for sign in arrow.signs] != [r"\to"] or not listed_symbols(head):
        return None
    domain, values = (written(expression(side)) for side in arrow.sides)
    return _maps(members_of(head), domain, values, origin, math.span)


def _maps(
    members: Sequence[Member], domain: str, values: str, origin: Origin, span: Span
) -> Iterator[Entry]:
    names = frozenset(member.name for member in members)
    is_number = _NUMBERS.match(values) and "^" not in values
    for member in members:
        yield Fact(Formula.of(member.text, FUNCTION), Role.KIND, origin, span)
        if is_number and values != r"\mathbb{R}" and r"\cdot" not in domain:
            text = rf"{member.text}(z) \in {values} \text{{ for all }} z"
            yield Fact(Formula.of(text), Role.RANGE, origin, span)
    if _NO_REALS.search(values) or _MATRICES.search(values):
        yield Caveat(names, Concern.UNMODELLED, span, f"with values in {values}")
    elif not is_number or (values != r"\mathbb{R}" and r"\cdot" in domain):
        yield Caveat(names, Concern.MENTIONED, span, f"with values in {values}")
