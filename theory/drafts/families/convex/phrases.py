"""The assumptions of convex analysis, as their words state them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from theory.drafts.formulas.tree import Item, Listing, Summand, alone, expression, plain_symbol
from theory.drafts.reading import vectors
from theory.drafts.reading.sentences import Sentence, sentence_of

GRADIENT = r"\nabla "
_WITH = r" with (?:parameter |modulus |constant )?#"
# Each clause with the properties that it states. A formula in it belongs to the first.
_CLAUSES = [
    (re.compile(rf"(?:{pattern})(?: |$)"), properties.split())
    for pattern, properties in (
        (rf"# strongly convex|strongly convex{_WITH}", "modulus convex"),
        (rf"# strongly concave|strongly concave{_WITH}", "modulus concave"),
        (r"(?:strongly|strictly) convex", "strict convex"),
        (r"(?:strongly|strictly) concave", "strict concave"),
        (r"convex", "convex"),
        (r"concave", "concave"),
        (r"(?:has|have|with) # lipschitz(?: continuous)? gradients?", "smooth"),
        (rf"# (?:lipschitz )?smooth|smooth{_WITH}", "smooth"),
        (rf"# lipschitz(?: continuous)?|lipschitz(?: continuous)?{_WITH}", "lipschitz"),
        (r"twice (?:continuously )?differentiable|smooth", "polynomial differentiable"),
        (r"(?:continuously )?differentiable", "differentiable"),
        (r"continuous|proper|functions?", "function"),
        (r"closed", "closed"),
        (r"compact|bounded|non ?empty|sets?", "set"),
        (r": #", "signature"),
        (r"(?:with respect to|w r t|wrt|in) (?:norm )?#", "norm"),
        (r"(?:euclidean |orthogonal )?projection (?:operator )?(?:onto|on|to) #", "projection"),
        (r"minimi[sz]es #|(?:global )?minimi[sz]er of #", "minimiser"),
        (r"maximi[sz]es #|(?:global )?maximi[sz]er of #", "maximiser"),
        (r"subgradient of #", "subgradient"),
        (r"at #", "at"),
        (r"(?:on|over|subset of) #", "domain"),
        (r"dual norm|norm", "a-norm"),
    )
]
_OF_FUNCTIONS = {"convex", "concave", "smooth", "lipschitz", "differentiable"}
_BESIDE_FUNCTIONS = {"modulus", "strict", "polynomial", "function", "closed", "signature", "norm"}
_FORMS: Sequence[tuple[set[str], set[str]]] = (  # What must be stated, and what else may be.
    (_OF_FUNCTIONS, {*_BESIDE_FUNCTIONS, "domain"}),
    ({"convex"}, {"closed", "set", "domain"}),
    ({"signature"}, {"function"}),
    ({"projection"}, set()),
    ({"minimiser", "maximiser"}, {"domain"}),
    ({"subgradient"}, {"at"}),
    ({"a-norm"}, {"domain"}),
)


@dataclass(frozen=True)
class Statement:
    """What is said of one subject: each property, with its formula if it has one."""

    subject: Listing
    said: dict[str, Listing | None] = field(default_factory=dict)

    @property
    def item(self) -> Item:
        return next(self.subject.products())[0]

    def part(self, name: str) -> Listing | None:
        return self.said.get(name)


def statements(listing: Listing) -> list[Statement]:
    """What the assumption says, or nothing if it is not one of convex analysis."""
    if listing.relation is not None:
        return _of_a_relation(listing)
    sentence = sentence_of(listing)
    said = sentence and _properties(sentence)
    if sentence is None or not said:
        return []
    found = [_about(subject, said) for subject in sentence.subjects]
    return [one for one in found if one] if all(found) else []


def _properties(sentence: Sentence) -> dict[str, Listing | None] | None:
    said: dict[str, Listing | None] = {}
    words = sentence.words
    parts = iter(sentence.parts)
    while words:
        matches = ((clause.match(words), names) for clause, names in _CLAUSES)
        found, names = next((pair for pair in matches if pair[0]), (None, []))
        if found is None or said.get(names[0]):
            return None
        said |= {name: said.get(name) for name in names}
        said[names[0]] = next(parts) if "#" in found[0] else None
        words = words[found.end() :]
    fits = any(needed & said.keys() and said.keys() <= needed | more for needed, more in _FORMS)
    has_space = "signature" not in said or space_of_signature(said["signature"]) is not None
    return said if fits and has_space and ("subgradient" in said) == ("at" in said) else None


def _about(subject: Listing, said: dict[str, Listing | None]) -> Statement | None:
    if inclusion := _inclusion(subject):
        is_set = "convex" in said and said.keys() <= {"convex", "closed", "set"}
        return Statement(inclusion.subject, said | inclusion.said) if is_set else None
    item = subject.item
    if item is None or "a-norm" in said:
        return (
            Statement(subject, said)
            if item and vectors.as_norm(item).text == vectors.NORM
            else None
        )
    if item.kind != "NAME":
        return None
    if not item.name.startswith(GRADIENT):
        return Statement(subject, said)
    if "lipschitz" not in said or not said.keys() <= {"lipschitz", "domain", "function"}:
        return None
    said = {"smooth" if name == "lipschitz" else name: part for name, part in said.items()}
    return Statement(alone(function_under(item)), said)


def function_under(gradient: Item) -> Item:
    """fₜ for ∇fₜ."""
    return replace(gradient, text=gradient.text.removeprefix(GRADIENT))


def dimension_of(space: Listing | None) -> Listing | None:
    """d for ℝᵈ."""
    item = space.item if space else None
    if item is None or item.name != r"\mathbb{R}" or item.above is None or item.below is not None:
        return None
    return None if any(part.text == r"\cdot" for part in item.above.items()) else item.above


def is_the_line(space: Listing) -> bool:
    return plain_symbol(space.item) == r"\mathbb{R}"


def space_of_signature(signature: Listing | None) -> Listing | None:
    """A for A → ℝ, where A is ℝ, ℝᵈ or a named set."""
    relation = signature.relation if signature else None
    if relation is None or [sign.text for sign in relation.signs] != [r"\to"]:
        return None
    source, target = map(expression, relation.sides)
    is_known = dimension_of(source) or plain_symbol(source.item)
    return source if is_known and is_the_line(target) else None


def _inclusion(listing: Listing) -> Statement | None:
    """K ⊆ ℝᵈ."""
    relation = listing.relation
    if relation is None or [s.text for s in relation.signs] not in ([r"\subset"], [r"\subseteq"]):
        return None
    subject, space = map(expression, relation.sides)
    is_plain = plain_symbol(subject.item) and dimension_of(space)
    return Statement(subject, {"set": None, "domain": space}) if is_plain else None


def _of_a_relation(listing: Listing) -> list[Statement]:
    """K ⊆ ℝᵈ, g ∈ ∂f(x), and x ∈ argmin f."""
    if inclusion := _inclusion(listing):
        return [inclusion]
    relation = listing.relation
    if relation is None or [s.text for s in relation.signs] not in ([r"\in"], ["="], [":="]):
        return []
    subject = expression(relation.sides[0])
    (signs, (first, *rest)), *later = relation.sides[1]
    if signs or subject.item is None or subject.item.kind != "NAME":
        return []
    if first.text in (r"\argmin", r"\argmax") and first.below is not None and (rest or later):
        body = expression([Summand("", rest), *later] if rest else later)
        role = "minimiser" if first.text == r"\argmin" else "maximiser"
        return [Statement(subject, {role: body, "over": alone(first)})]
    is_call = [item.kind for item in rest] == ["NAME", "fenced"] and rest[1].is_plain
    if first.text == r"\partial" and first.is_plain and is_call and not later:
        return [Statement(subject, {"subgradient": alone(rest[0]), "at": rest[1].parts[0]})]
    return []
