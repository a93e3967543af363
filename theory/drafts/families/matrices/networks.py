"""A product of entries that is summed over some of their indices, as a graph.

Nothing here proves anything: it only chooses orders, and finds where one network lies in another.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import count, islice, permutations
from typing import NamedTuple, TypeAlias

from theory.logic.proof.formulas import factors
from theory.logic.proof.matching import match
from theory.logic.search.polynomials import product
from theory.logic.terms.core import POWER, Lambda, Number, Term, Var, contract, substitute
from theory.logic.terms.language import SUM, Range

Spellings: TypeAlias = Callable[[Term], Sequence[Term]]  # An entry, and its mirror if it is equal.
_MOST_ORDERS = 720
_HOLE = Var("§hole")


def is_contraction(term: Term) -> bool:
    """Whether it is a sum over a range of integers."""
    return term.operator is SUM and contract(term.operands[0]).operator is Range


class Network(NamedTuple):
    indices: tuple[tuple[Var, Term], ...]  # Each with its range, outermost first.
    entries: tuple[Term, ...]

    @staticmethod
    def of(parts: Sequence[Term], mark: str) -> Network:
        """The product of these, with all their sums in front."""
        names = (Var(f"i§{mark}{number}") for number in count())
        indices: list[tuple[Var, Term]] = []
        entries: list[Term] = []
        pending = list(parts)
        while pending:
            part = pending.pop(0)
            if is_contraction(part) and all(i not in part.operands[0].free for i, _ in indices):
                indices.append((next(names), part.operands[0]))
                pending.append(part.operands[1](indices[-1][0]))
            elif len(several := _factors(part)) > 1:
                pending += several
            else:
                entries.append(part)
        return Network(tuple(indices), tuple(entries))

    @property
    def term(self) -> Term:
        return summed(self.indices, product(self.entries))

    def arranged(self, spellings: Spellings) -> Network:
        """The same network in the one way in which all that are equal to it are written."""
        variables = [index for index, _ in self.indices]
        shapes = [[(_shape(e, variables), e) for e in spellings(entry)] for entry in self.entries]

        def written(order: Sequence[tuple[Var, Term]]) -> list[tuple[object, Term]]:
            place = {index: at for at, (index, _) in enumerate(order)}
            options = (
                [
                    (sorted((place[i], role) for i, role in roles), kind, e)
                    for (kind, roles), e in ways
                ]
                for ways in shapes
            )
            best = sorted(
                (min(ways, key=lambda way: way[:2]) for ways in options), key=lambda way: way[:2]
            )
            return [(way[:2], way[2]) for way in best]

        def key(order: Sequence[tuple[Var, Term]]) -> tuple[list[int], list[object]]:
            return [hash(domain) for _, domain in order], [place for place, _ in written(order)]

        order = min(islice(permutations(self.indices), _MOST_ORDERS), key=key)
        return Network(order, tuple(entry for _, entry in written(order)))

    def pieces(self) -> Iterator[tuple[Term, Term]]:
        """Each vector that is cut off by leaving one index free, with its range."""
        for index, domain in self.indices:
            others = [pair for pair in self.indices if pair[0] != index]
            for start in (at for at, entry in enumerate(self.entries) if index in entry.free):
                piece = {start}
                for _ in self.entries:
                    reached = {i for at in piece for i, _ in others if i in self.entries[at].free}
                    piece |= {at for at, entry in enumerate(self.entries) if reached & entry.free}
                if 2 * len(piece) <= len(self.entries):
                    inner = tuple(pair for pair in others if pair[0] in reached)
                    entries = tuple(self.entries[at] for at in sorted(piece))
                    yield domain, Lambda(index, Network(inner, entries).term)

    def around(
        self, pattern: Network, free: Sequence[Var], spellings: Spellings
    ) -> Iterator[tuple[Network, dict[Var, Term]]]:
        """Each way to take the pattern out: what is left, and the values of its free indices."""
        variables = {*free, *(index for index, _ in pattern.indices)}
        for used, values in _embeddings(pattern.entries, self.entries, variables, {}, spellings):
            rest = tuple(entry for at, entry in enumerate(self.entries) if at not in used)
            inner = {(values.get(index), domain) for index, domain in pattern.indices}
            outside = [*rest, *(values[index] for index in free if index in values)]
            is_closed = len(inner) == len(pattern.indices) and inner <= set(self.indices)
            if is_closed and not any(i in term.free for i, _ in inner for term in outside):
                if variables <= values.keys():
                    yield Network(tuple(p for p in self.indices if p not in inner), rest), values


def summed(indices: Sequence[tuple[Var, Term]], body: Term) -> Term:
    for index, domain in reversed(indices):
        body = SUM(domain, Lambda(index, body))
    return body


def _factors(term: Term) -> list[Term]:
    exponent = term.operands[1] if term.operator is POWER else None
    if isinstance(exponent, Number) and exponent.value in range(2, 5):
        return [term.operands[0]] * int(exponent.value)
    return factors(term)


def _shape(entry: Term, variables: Sequence[Var]) -> tuple[int, list[tuple[Var, int]]]:
    """What the entry is but for its summed indices, and the part that each plays in it."""
    own = [variable for variable in variables if variable in entry.free]
    blank: dict[Var, Term] = dict.fromkeys(own, _HOLE)
    roles = [(index, hash(substitute(entry, blank | {index: Number(0)}))) for index in own]
    return hash(substitute(entry, blank)), roles


def _embeddings(
    wanted: Sequence[Term],
    entries: Sequence[Term],
    variables: set[Var],
    values: Mapping[Var, Term],
    spellings: Spellings,
    used: frozenset[int] = frozenset(),
) -> Iterator[tuple[frozenset[int], dict[Var, Term]]]:
    if not wanted:
        yield used, dict(values)
        return
    for at, entry in enumerate(entries):
        for spelling in spellings(entry) if at not in used else ():
            if (more := match(wanted[0], spelling, variables, values)) is not None:
                yield from _embeddings(wanted[1:], entries, variables, more, spellings, used | {at})
