"""What authors draw from their assumptions without a word. A step gets each as a condition."""

import re
from collections.abc import Iterator
from itertools import chain, starmap

from theory.drafts.context.facts import Fact
from theory.drafts.context.scopes import Scope
from theory.drafts.conventions import PROJECTIONS
from theory.drafts.formulas.formula import Formula
from theory.drafts.formulas.tree import Item, Relation, expression, written
from theory.drafts.tasks import Origin, Role

_PROJECTION = re.compile(r".* \\text\{ is the projection onto \} (.+)")
_NORM = r"\|\|"


def corollaries(fact: Fact, scope: Scope) -> Iterator[Fact]:
    """Those of a new fact, with what is known already."""
    if fact.role is Role.UPDATE:
        texts = _within_its_set(fact, scope)
    elif fact.role is Role.HYPOTHESIS:
        known = dict.fromkeys(f for name in sorted(fact.names) for f in scope.facts_about(name))
        earlier = [other for other in known if scope.times[other] < scope.times[fact]]
        pairs = (pair for other in earlier for pair in ((fact, other), (other, fact)))
        texts = chain(_feasible(fact), *starmap(_size_of_mean, pairs))
    else:
        return
    for text in texts:
        yield Fact(Formula.of(text), Role.HYPOTHESIS, Origin.DOUBTFUL, fact.span, is_lasting=True)


def _within_its_set(update: Fact, scope: Scope) -> Iterator[str]:
    """xₜ ∈ X, from xₜ₊₁ = Π(…) for the projection Π onto X."""
    relation = update.formula.tree.relations[0]
    member, (first, *others) = relation.sides[0][0].items[0], relation.sides[-1]
    if others or first.signs or len(first.items) != 2 or member.below is None:
        return
    projection = first.items[0]
    said = (_PROJECTION.fullmatch(f.formula.key) for f in scope.facts_about(projection.name))
    sets = [found[1] for found in said if found]
    if projection.name in PROJECTIONS and projection.below is not None:
        sets = [written(projection.below)]
    for index in sorted(member.below.names)[:1]:
        yield from (rf"{member.name}_{{{index}}} \in {onto}" for onto in sets[-1:])


def _feasible(fact: Fact) -> Iterator[str]:
    """x* ∈ X, from x* ∈ argmin over x ∈ X."""
    relation = _relation(fact, r"\in")
    best = relation.sides[1][0].items[0] if relation else None
    if relation and best and best.text in (r"\argmin", r"\argmax") and best.below:
        among = best.below.relation
        if among and [sign.text for sign in among.signs] == [r"\in"]:
            point, domain = (written(expression(s)) for s in (relation.sides[0], among.sides[1]))
            yield rf"{point} \in {domain}"


def _size_of_mean(mean: Fact, bound: Fact) -> Iterator[str]:
    """‖v‖ ≤ G, from E[g | F] = v and ‖g‖ ≤ G."""
    equation, inequality = _relation(mean, "="), _relation(bound, r"\le")
    if equation is None or inequality is None:
        return
    average, size = _items(equation), _items(inequality)
    if [item.text for item in average] != [r"\E", "[]"] or len(size) != 1:
        return
    averaged = written(average[1].parts[0].split(r"\mid")[0])
    if size[0].is_bracket(_NORM) and size[0].is_plain and written(size[0].parts[0]) == averaged:
        value, limit = (written(expression(r.sides[1])) for r in (equation, inequality))
        yield rf"\|{value}\| \le {limit}"


def _relation(fact: Fact, sign: str) -> Relation | None:
    first = next(iter(fact.formula.tree.relations), None)
    is_plain = first is not None and [own.text for own in first.signs] == [sign]
    return first if is_plain and fact.role is Role.HYPOTHESIS else None


def _items(relation: Relation) -> list[Item]:
    """Those of its left side, if that is one product."""
    (signs, items), *others = relation.sides[0]
    return [] if signs or others else list(items)
