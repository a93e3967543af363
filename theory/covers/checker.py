"""Checks a certificate in exact arithmetic.

It uses the standard library, and nothing of the solver.

A cover of weight W shows that χ ≤ W. Weights y ≥ 0 on the examples that add up to at most 1 on
every independent set show that χ ≥ Σ y. The dependencies come as groups: any two examples of a
group are dependent.
"""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import chain, combinations
from math import lcm
from typing import Any

from theory.errors import InputError

FORMAT = 1
MOST_SEARCHED = 5000  # Examples with a dual weight, unless counting settles the matter.
_FRACTION = re.compile(r"[0-9]{1,4000}(/0*[1-9][0-9]{0,3999})?")

Groups = Callable[[], Iterable[Sequence[int]]]


class Rejected(InputError):
    """The certificate does not prove what it claims."""


def check(
    certificate: Any,
    names: Sequence[str],
    groups: Groups,
    tick: Callable[[], object] = lambda: None,
) -> None:
    """Raise `Rejected` unless every claim holds.

    `groups` numbers the examples by their place in `names`.
    """
    _check_heading(certificate, names)
    places = {name: place for place, name in enumerate(names)}

    def examples(members: Any, where: str) -> list[int]:
        found = [places.get(str(member), -1) for member in _typed(members, list, where)]
        if -1 in found:
            raise Rejected(f"{where} names {members[found.index(-1)]!r:.40}, which is no example")
        if len(set(found)) < len(found):
            raise Rejected(f"{where} names an example twice")
        return found

    cover = []
    for j, entry in enumerate(_typed(certificate["cover"], list, "cover")):
        weight, members = map(_typed(entry, dict, f"cover[{j}]").get, ("weight", "members"))
        cover.append(
            (_exact(weight, f"the weight of cover[{j}]"), examples(members, f"cover[{j}]"))
        )
    listed = _typed(certificate["dual"], dict, "dual")
    dual = dict(
        zip(
            examples(list(listed), "dual"),
            (_exact(y, "a dual weight") for y in listed.values()),
            strict=True,
        )
    )
    cliques = [
        examples(clique, "cliques")
        for clique in _typed(certificate.get("cliques", []), list, "cliques")
    ]

    upper, lower = sum(weight for weight, _ in cover), sum(dual.values())
    _check_cover(cover, names, groups)
    for key, total, part in (("chi", upper, "cover"), ("lower_bound", lower, "dual")):
        if _exact(certificate.get(key), key) != total:
            raise Rejected(
                f"{key} is {certificate[key]}, but the weights of the {part} add up to {total}"
            )
    if certificate.get("optimal") is not (upper == lower):
        raise Rejected(
            f"optimal must be {str(upper == lower).lower()}: "
            f"it bounds χ between {lower} and {upper}"
        )
    _check_dual({example: y for example, y in dual.items() if y}, names, groups, cliques, tick)


def _check_heading(certificate: Any, names: Sequence[str]) -> None:
    if (
        not isinstance(certificate, Mapping)
        or not {"format", "cover", "dual"} <= certificate.keys()
    ):
        raise Rejected(
            "it needs the keys format, cover and dual, which --certificate --json writes"
        )
    if certificate["format"] != FORMAT:
        raise Rejected(
            f"it has format {certificate['format']!r:.20}, and this version reads format {FORMAT}"
        )
    if certificate.get("examples") != len(names):
        raise Rejected(f"it is for {certificate.get('examples')!r:.20} examples, not {len(names)}")


def _typed(value: Any, kind: type, where: str) -> Any:
    if not isinstance(value, kind):
        raise Rejected(
            f"{where} must be {'a list' if kind is list else 'an object'}, not {value!r:.40}"
        )
    return value


def _exact(value: Any, what: str) -> Fraction:
    if not isinstance(value, str | int) or not _FRACTION.fullmatch(str(value)):
        raise Rejected(f'{what} must be exact and not negative, such as "29/10", not {value!r:.40}')
    return Fraction(value)


def _whole(values: Collection[Fraction]) -> tuple[list[int], int]:
    """The numerators over one denominator, and that denominator."""
    one = lcm(*{value.denominator for value in values})
    return [value.numerator * (one // value.denominator) for value in values], one


def _check_cover(
    cover: list[tuple[Fraction, list[int]]], names: Sequence[str], groups: Groups
) -> None:
    weights, one = _whole([weight for weight, _ in cover])
    classes: list[list[int]] = [[] for _ in names]
    for j, (_, members) in enumerate(cover):
        for member in members:
            classes[member].append(j)
    for name, own in zip(names, classes, strict=True):
        if (total := sum(map(weights.__getitem__, own))) != one:
            raise Rejected(
                f"the cover gives example {name} the weight {Fraction(total, one)}, not 1"
            )
    for group in groups():
        used = [j for member in group for j in classes[member]]
        if len(set(used)) < len(used):
            j = Counter(used).most_common(1)[0][0]
            first, second, *_ = (names[member] for member in group if j in classes[member])
            raise Rejected(f"cover[{j}] holds {first} and {second}, which are dependent")


def _check_dual(
    dual: dict[int, Fraction],
    names: Sequence[str],
    groups: Groups,
    cliques: list[list[int]],
    tick: Callable[[], object],
) -> None:
    weights, one = _whole(dual.values())
    places = {example: place for place, example in enumerate(dual)}
    inside = [part for group in groups() if (part := [places[i] for i in group if i in places])]
    most = one // max(weights, default=1)  # No set of this many examples is too heavy.
    if len(dual) <= most or _packing(inside, len(dual)) <= most:
        return
    if cliques:
        pairs = {pair for group in inside for pair in combinations(sorted(group), 2)}
        parts = [sorted(places[i] for i in clique if i in places) for clique in cliques]
        if not all(pairs.issuperset(combinations(part, 2)) for part in parts):
            raise Rejected("one of the cliques holds two examples that are independent")
        if _packing(parts, len(dual)) <= most:
            return
    if len(dual) > MOST_SEARCHED:
        raise Rejected(
            f"the checker searches at most {MOST_SEARCHED:,} examples, "
            f"and the dual weighs {len(dual):,}"
        )
    for heavy in heavier_sets(weights, inside, one, tick):
        examples, total = list(dual), Fraction(sum(weights[place] for place in heavy), one)
        members = ", ".join(
            names[example] for example in sorted(examples[place] for place in heavy)
        )
        raise Rejected(
            f"the dual gives the independent set {{{members}}} the weight {total}, which is above 1"
        )


def _packing(cliques: list[list[int]], count: int) -> int:
    """A limit on the size of an independent set, which meets no clique twice."""
    if any(len(clique) == count for clique in cliques):
        return 1
    uses = Counter(chain.from_iterable(cliques))
    return sum(map(bool, cliques)) // min(uses.values()) if len(uses) == count else count


def heavier_sets(
    weights: Sequence[int], groups: Iterable[Sequence[int]], limit: int, tick: Callable[[], object]
) -> Iterator[list[int]]:
    """Independent sets that weigh more than the limit: at least one, unless there is none.

    Weights are positive.

    Branch and bound. Cliques are paid for, each at the most that it can add, until the room below
    the limit is spent. A heavier set must then hold one of the vertices that are left unpaid.
    """
    order, adjacent = _ordered(weights, groups)
    weight = [weights[vertex] for vertex in order]
    stack: list[tuple[int, int, tuple[int, ...]]] = [((1 << len(order)) - 1, limit, ())]
    while stack:
        tick()
        candidates, room, chosen = stack.pop()
        if room < 0:
            yield [order[v] for v in chosen]
            continue
        owed, waiting, paid, unpaid = weight[:], candidates, 0, []
        while waiting:
            v = (waiting & -waiting).bit_length() - 1
            waiting ^= 1 << v
            if paid + (price := owed[v]) > room:
                unpaid.append(v)
                continue
            paid += price
            clique = waiting & adjacent[v]
            while clique:
                u = (clique & -clique).bit_length() - 1
                clique &= adjacent[u]
                owed[u] -= price
                if owed[u] <= 0:
                    waiting ^= 1 << u
        for v in reversed(unpaid):
            candidates ^= 1 << v
            stack.append((candidates & ~adjacent[v], room - weight[v], (*chosen, v)))


def _ordered(
    weights: Sequence[int], groups: Iterable[Sequence[int]]
) -> tuple[list[int], list[int]]:
    """The vertices, heaviest neighbourhoods last to save time, and their neighbours as bits."""
    around = [{v} for v in range(len(weights))]
    for group in groups:
        for v in group:
            around[v].update(group)
    load, order = (
        {v: sum(map(weights.__getitem__, near)) for v, near in enumerate(around)},
        list[int](),
    )
    while load:
        order.append(v := max(load, key=load.__getitem__))
        del load[v]
        for u in around[v] & load.keys():
            load[u] -= weights[v]
    order.reverse()
    bits = {v: 1 << place for place, v in enumerate(order)}
    return order, [sum(map(bits.__getitem__, around[v])) - bits[v] for v in order]
