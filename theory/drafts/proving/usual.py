"""The conditions that authors leave unsaid: a number is positive, n counts, and δ is below 1."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import product

from theory.drafts import conventions
from theory.drafts.conventions import LARGE, POSITIVE, SMALL, letter_of
from theory.drafts.reading.shapes import COORDINATE, DIMENSION, OPAQUE
from theory.drafts.reading.steps import Reading
from theory.logic.proof.matching import bound_variable, head_of, plain_name
from theory.logic.proof.occurrences import occurrences
from theory.logic.terms.core import EQ, NOT, Term, Var, contract
from theory.logic.terms.language import INF, SUM, SUP, Range, natural
from theory.logic.terms.sorts import OUTCOME, REAL, function
from theory.logic.terms.unstated import UNSTATED

_FEW = 3  # For more symbols than this, only some mixtures of the usual conditions are tried.


def sides_of(claim: Term) -> Sequence[Term]:
    return claim.operands[0].operands if claim.operator is NOT else claim.operands


def is_plain(reading: Reading) -> bool:
    """Whether both sides hold the same few numbers, so that context could hardly save a failure."""
    free = reading.claim.free
    are_numbers = all(v.sort == REAL and "§" not in v.name for v in free) and len(free) <= _FEW
    return are_numbers and len({side.free for side in sides_of(reading.claim)}) == 1


class Usual:
    """`settled` are the symbols whose range is known, so that none is guessed."""

    def __init__(self, reading: Reading, settled: Collection[str]) -> None:
        self.reading = reading
        self.settled = settled
        self.parts = list(occurrences(reading.claim))

    @cached_property
    def symbols(self) -> dict[str, Term]:
        """The unknown numbers of the step and of its equations, by how they are written."""
        equations = [h for h in self.reading.hypotheses if h.operator is EQ]
        parts = [*self.parts, *(found for equation in equations for found in occurrences(equation))]
        free = self.reading.claim.free.union(*(equation.free for equation in equations))
        defined = {equation.operands[0] for equation in equations}
        values = {
            o for part, _ in parts if part.operator not in (None, Range) for o in part.operands
        }
        found = {}
        for part, givens in parts:
            head = head_of(part)
            if (
                isinstance(head, Var)
                and head in free
                and part in values - defined
                and self._is_unknown(part, head)
            ):
                found[self.reading.printer.general(part, givens)] = part
        return {name: found[name] for name in sorted(found) if found[name] not in self._signs}

    @cached_property
    def _signs(self) -> dict[Term, str]:
        """Each random σᵢ of which nothing is known, as it is written."""
        if conventions.SIGNS not in self.reading.random.difference(self.settled):
            return {}
        return {
            part: self.reading.printer.general(part, givens)
            for part, givens in self.parts
            if isinstance(head := head_of(part), Var) and part.sort == REAL
            if head.subscripts == 1 and plain_name(head) == conventions.SIGNS
        }

    @property
    def laws(self) -> list[str]:
        signs = [rf"{name} \text{{ i.i.d. Rademacher}}" for name in self._signs.values()]
        return list(dict.fromkeys([*self.reading.unsaid, *signs[:1]]))

    def _is_unknown(self, part: Term, head: Var) -> bool:
        is_call = any(operand.sort != OUTCOME for operand in part.operands[head.subscripts :])
        is_coordinate = any(plain_name(v) == plain_name(COORDINATE) for v in part.free)
        is_ours = head.name.startswith(("§", OPAQUE)) or plain_name(head) in self.settled
        return part.sort == REAL and not (is_call or is_coordinate or is_ours)

    @cached_property
    def counts(self) -> list[str]:
        """The symbols that say how many terms a sum has."""
        ends = [
            end for part, _ in self.parts if part.operator is Range for end in part.operands[:2]
        ]
        variables = {v for end in ends for v in end.free & self.reading.claim.free}
        wanted = [
            v for v in variables if v.sort == REAL and natural(v) not in self.reading.hypotheses
        ]
        fixed = [self.reading.printer(v) for v in wanted if not v.name.startswith(UNSTATED)]
        random = [plain_name(v) for v in variables if v.sort == function(OUTCOME, REAL)]
        return sorted(filter(None, [*fixed, *random]))

    @cached_property
    def memberships(self) -> list[str]:
        """That ĥ, h* and h₀ lie in the class over which a supremum over h runs."""
        printer = self.reading.printer
        passed = [
            (contract(a), g)
            for part, g in self.parts
            if part.operator is None
            for a in part.operands
        ]
        members = {
            printer.general(argument, givens): letter_of(head.name)
            for argument, givens in passed
            if (head := head_of(argument)) in self.reading.claim.free and isinstance(head, Var)
        }
        found = set()
        for part, _ in self.parts:
            among = contract(part.operands[0]) if part.operator in (SUP, INF) else None
            if isinstance(among, Var) and plain_name(among):
                letter = letter_of(plain_name(bound_variable(part.operands[1], "")))
                found |= {
                    rf"{text} \in {printer(among)}" for text in members if members[text] == letter
                }
        return sorted(found)

    @cached_property
    def spaces(self) -> list[str]:
        """That a vector has as many coordinates as a sum over them has terms."""
        formulas = [self.reading.claim, *self.reading.hypotheses]
        sums = [part for f in formulas for part, _ in occurrences(f) if part.operator is SUM]
        lengths: dict[Term, set[Term]] = {}
        for total in sums:
            among = contract(total.operands[0])
            index = bound_variable(total.operands[1], "§length")
            for part, _ in occurrences(total.operands[1](index)) if among.operator is Range else ():
                if part.operator is None and part.operands == (index,):
                    lengths.setdefault(head_of(part), set()).add(among.operands[1])
        printer = self.reading.printer
        return [
            rf"{plain_name(vector)} \in \mathbb{{R}}^{{{printer(count)}}}"
            for vector, counts in lengths.items()
            if DIMENSION in counts and len(counts) == 2 and isinstance(vector, Var)
            for count in counts - {DIMENSION}
        ]

    def _conditions(self, mixture: Sequence[str]) -> list[str]:
        named = zip(mixture, self.symbols, strict=True)
        ranges = [form.format(name) for form, name in named if name not in self.counts]
        whole = [*self.whole, *self.memberships, *self.spaces, *self.laws]
        return list(dict.fromkeys([*whole, *ranges]))

    @property
    def whole(self) -> list[str]:
        return [rf"{name} \in \mathbb{{N}}" for name in self.counts]

    @property
    def positive(self) -> list[str]:
        return self._conditions([POSITIVE] * len(self.symbols))

    @property
    def customary(self) -> list[str]:
        """Each symbol in the range that its letter suggests."""
        return self._conditions([conventions.usual_range(name) for name in self.symbols])

    @property
    def typical(self) -> list[str]:
        """That each tolerance and rate is below 1, and each count is at least 2."""
        small = [SMALL.format(name) for name in self.symbols if name in conventions.SELDOM_LARGE]
        return [*small, *(rf"{name} \ge 2" for name in self.symbols if name in conventions.COUNTS)]

    def others(self) -> Iterator[tuple[list[str], bool]]:
        """Further mixtures, each with whether it may be offered to the author."""
        ranges = conventions.USUAL_RANGES
        count = len(self.symbols)
        mixtures = product(ranges, repeat=count) if count <= _FEW else ([r] * count for r in ranges)
        for mixture in mixtures:
            ranges_of = dict(zip(self.symbols, mixture, strict=True))
            if any(ranges_of.get(name) == SMALL for name in conventions.COUNTS):
                continue
            large = {n for n, form in ranges_of.items() if form == LARGE} - conventions.COUNTS
            is_odd = large & conventions.NEVER_LARGE or (large and SMALL in mixture)
            by_term = dict(zip(self.symbols.values(), mixture, strict=True))
            yield self._conditions(mixture), not is_odd and not self._compares_through_one(by_term)

    def is_fair(self, conditions: Sequence[str]) -> bool:
        usual = {
            t: form
            for n, t in self.symbols.items()
            for form in (LARGE, SMALL)
            if form.format(n) in conditions
        }
        return not self._compares_through_one(usual)

    def _compares_through_one(self, usual: Mapping[Term, str]) -> bool:
        """R < 1 ≤ T would rescue R ≤ T, by assuming in effect what is claimed."""
        sides = sides_of(self.reading.claim)
        left, right = ({part for part, _ in occurrences(side)} for side in (sides[0], sides[-1]))
        own = [{usual.get(part) for part in parts} for parts in (left - right, right - left)]
        return any(LARGE in large and SMALL in small for large, small in (own, own[::-1]))
