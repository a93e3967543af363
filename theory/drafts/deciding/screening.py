"""Tries edited steps on sample values, so that only the likely ones reach the prover."""

import math
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from typing import Any

from flint import arb

from theory.drafts.conventions import IDENTITIES
from theory.drafts.deciding.estimates import Estimates, extrema_in
from theory.drafts.deciding.situation import Situation
from theory.drafts.formulas.formula import Formula
from theory.drafts.formulas.tree import Listing, Summand, chain_of
from theory.drafts.formulas.unread import Unread
from theory.drafts.proving.usual import sides_of
from theory.drafts.reading.problem import Problem
from theory.drafts.reading.shapes import template_of
from theory.drafts.reading.steps import Display, Reading, Usage
from theory.drafts.reading.unfolding import unfolded
from theory.drafts.refuting.hunt import Hunt
from theory.drafts.refuting.worlds import Cell, Trial, decimal
from theory.drafts.tasks import Premise, Role
from theory.errors import ProofError
from theory.logic.proof import logic
from theory.logic.proof.formulas import oriented
from theory.logic.proof.matching import head_of, plain_name
from theory.logic.terms import language as L
from theory.logic.terms.core import EQ, LE, LT, Term, Var, subterms
from theory.logic.terms.sorts import REAL

_TIE = 1e-12
_FEWEST_SAMPLES = 3
_MOST_UNTIED = 2
_MOVES = 120
_MOST_TERMS = 1000  # In one evaluation. Each sample is evaluated again for each edit.
_DECLARES_A_KIND = re.compile(r"\\mathbb\{R\}\^|\\text\{")
_BULKY = (L.SUM, L.PRODUCT, L.SUP, L.INF, L.EXPECTATION, L.PROBABILITY, L.VARIANCE)


class Screen:
    """A step with its samples. `parts` are taken as unknown numbers, whatever they consist of."""

    def __init__(
        self,
        situation: Situation,
        numbers: Sequence[int],
        conditions: Sequence[str],
        sampled: Reading | None = None,
        parts: Sequence[Sequence[Term]] = (),
    ) -> None:
        self.numbers = numbers
        self.conditions = conditions
        self.step = step = situation.step(numbers, conditions)
        self.is_local = sampled is not None
        self.reading = sampled = sampled or step.reading
        self.parts = parts
        self.untied = _untied(sampled)
        kinds = {*situation.comments, *situation.numbers([Role.KIND])}
        known = sorted(kinds & {*numbers, *situation.comments})
        self.kinds = (
            *(situation.task.premises[at].formula for at in known),
            *map(Formula.of, filter(_DECLARES_A_KIND.search, conditions)),
        )
        usage = step.usage or Usage()
        self.usage = usage._replace(beside=(*usage.beside, step.claim, *step.assume))
        # Screens that read the step alike read its edits alike.
        self.edited = situation.edited[sampled.as_written, sampled.random, self.kinds]
        hypotheses = [self.viewed(hypothesis) for hypothesis in sampled.hypotheses]
        self.claim = self.viewed(sampled.claim)
        self.known = self.claim.free.union(*(hypothesis.free for hypothesis in hypotheses))
        problem = Problem(replace(sampled, claim=self.claim, hypotheses=hypotheses))
        self.hunt = Hunt(problem, _MOST_TERMS)
        self.estimates = Estimates(self.hunt)
        # An estimate costs too much to make again for each edit under the supremum.
        self.extrema = set(extrema_in(self.claim)) if self.claim.operator is EQ else set()
        self.failing: list[Trial] = []
        self.holding: list[Trial] = []
        self.fails_everywhere = False
        self.is_one_change = False  # Whether some edit makes the two sides the same text.
        if oriented(self.claim).operator in (EQ, LE, LT):
            self._sample()

    def _sample(self) -> None:
        hunt = self.hunt
        hunt.gather(14, 40, work=25_000)
        are_too_few = 1 < len(hunt.samples) <= _FEWEST_SAMPLES
        if are_too_few and all(map(hunt.is_counterexample, hunt.samples)):
            hunt.gather(_FEWEST_SAMPLES + 2, 40, work=50_000)  # Each is costly, and so far telling.
        gaps = [(trial, self.gap(self.claim, trial)) for trial in hunt.samples]
        self.failing = [trial for trial, gap in gaps if gap is not None and gap > _TIE]
        self.holding = [trial for trial, gap in gaps if gap is not None and gap <= _TIE]
        spare = any(gap is not None and gap < -_TIE for _, gap in gaps)
        self.fails_everywhere = not spare and self.fails_often
        if not self.failing and not self.is_local:
            hunt.fails(is_hasty=True)  # So that what is found next is not made readable.
            self.failing = list(filter(None, [hunt.run(6000, 12)]))
        # The best constant of an inequality shows only where it fails most.
        is_solvable = not (self.fails_everywhere or self.is_local or self.has_lone_symbol)
        if self.claim.operator is not EQ and is_solvable:
            varied = (trial for trial in self.failing[:2] if trial.cells)
            self.failing[:0] = [hunt.worsened(trial, _MOVES) for trial in varied]

    @property
    def fails_often(self) -> bool:
        return len(self.failing) > _FEWEST_SAMPLES

    @cached_property
    def has_lone_symbol(self) -> bool:
        """Whether a symbol that nothing ties stands just once, so that no constant cancels it."""
        parts = list(subterms(self.reading.claim))
        return any(parts.count(symbol) == 1 for symbol in self.untied if "§" not in symbol.name)

    @property
    def has_like_sides(self) -> bool:
        """Whether they hold the same symbols, so that no unsaid size of one can decide it."""
        return len({side.free for side in sides_of(self.reading.claim)}) == 1

    @property
    def has_probability(self) -> bool:
        """Events absorb each other, so that many a swap of symbols makes the sides equal."""
        return any(part.operator is L.PROBABILITY for part in subterms(self.reading.claim))

    @property
    def has_copies(self) -> bool:
        """Whether each side averages over some Z and Z', which may have one law and be swapped."""
        names = [{plain_name(v) for v in side.free} for side in sides_of(self.step.reading.claim)]
        random = self.reading.random.intersection(*names)
        return any(name + "'" in random for name in random)

    def viewed(self, term: Term) -> Term:
        for number, spellings in enumerate(self.parts):
            for part in spellings:
                term = logic.with_hole(term, part)(Var(f"§part{number}"))
        return term

    def gap(self, claim: Term, trial: Trial) -> float | None:
        """By what share of its sides the claim fails. It is negative if there is some to spare."""
        signed = self._difference(claim, trial)
        return abs(signed) if signed is not None and claim.operator is EQ else signed

    def _difference(self, claim: Term, trial: Trial) -> float | None:
        left, right = (self._value(trial, side) for side in oriented(claim).operands)
        if left is None or right is None:
            return None
        difference = arb(left - right)
        return 0.0 if difference.contains(0) else float(difference / arb(abs(left) + abs(right)))

    def _value(self, trial: Trial, side: Term) -> Any:
        value = self.hunt.evaluate(trial, side)
        if value is not None or not self.extrema or not self.extrema.issuperset(extrema_in(side)):
            return value
        return self.estimates.value(trial, side)

    def as_written(self, formula: Formula) -> Term:
        """An edited step, with defined symbols left as they are. Raises `Unread`."""
        if formula not in self.edited:
            display = Display(formula, self.kinds, self.usage)
            self.edited[formula] = display.with_random(self.reading.random).claim
        return self.edited[formula]

    def read(self, formula: Formula, unknown: str = "") -> Term | None:
        """An edited step, unless it has symbols of other kinds."""
        try:
            claim = self.as_written(formula)
            claim = self.viewed(unfolded(claim, self.reading.assumed.definitions))
        except (Unread, ProofError, ValueError):
            return None
        is_known = claim.free - {Var(unknown)} <= self.known
        return claim if is_known and oriented(claim).operator in (EQ, LE, LT) else None

    def _is_trivial(self, formula: Formula, claim: Term) -> bool:
        left, right = chain_of(formula.tree).sides
        is_restated = len(set(claim.operands)) == 1 and self.reading.assumed.definitions
        return _shape(left) == _shape(right) or bool(is_restated and _is_named(left))

    def slack(self, formula: Formula) -> float | None:
        """The least that an edited step has to spare: −1 if it is an identity, None if it fails."""
        if (claim := self.read(formula)) is None:
            return None
        gaps = []
        for trial in (*self.failing, *self.holding):
            gap = self.gap(claim, trial)
            if gap is None or gap > _TIE:
                return None
            if trial in self.failing or gap < -_TIE:
                gaps.append(-gap)
        if max(gaps) < _TIE and self._is_trivial(formula, claim):
            self.is_one_change = True
            return None
        if all(self.hunt.evaluate(trial, claim.operands[0]) == 0 for trial in self.failing):
            is_empty = max(gaps) < _TIE or claim.operands[0].operator is L.PROBABILITY
            return None if is_empty else min(gaps)
        if max(gaps) >= _TIE:
            return max(0, min(gaps))
        # What is not modelled cancels against nothing, so the edit has only made it idle.
        left, right = claim.operands
        assumed = (hypothesis.free for hypothesis in self.reading.hypotheses)
        lone = (left.free ^ right.free).difference(*assumed)
        return None if any(map(_is_unmodelled, lone)) else -1

    def roots(self, formula: Formula, unknown: str) -> list[float]:
        """For each failing sample, the positive value of the unknown that evens the sides."""
        if (claim := self.read(formula, unknown)) is None:
            return []
        found: list[float] = []
        for trial in self.failing[:5]:
            root = self._root(claim, trial.copy(), Cell(Var(unknown)))
            agrees = found and root is not None and math.isclose(root, found[-1], rel_tol=1e-6)
            if root is None or (claim.operator is EQ and found and not agrees):
                return []
            found.append(root)
            if agrees and claim.operator is EQ:
                break
        return found

    def _root(self, claim: Term, trial: Trial, cell: Cell) -> float | None:
        def difference(logarithm: float) -> float | None:
            trial.cells[cell] = decimal(2**logarithm, 12)
            return self._difference(claim, trial)

        points = [(x, difference(x)) for x in (-7.0, -2.1, 0.1, 2.1, 7.1)]
        for (low, at_low), (high, at_high) in pairwise(points):
            if at_low is None and at_high is not None:
                root = _bisected(difference, high, low)
            elif at_low is not None and (at_high is None or (at_low > 0) != (at_high > 0)):
                root = _bisected(difference, low, high)
            else:
                continue
            if root is not None:
                return float(2**root)
        return None


def _is_unmodelled(variable: Var) -> bool:
    """Whether it stands for opaque text or a conditional law, and not for a symbol."""
    return template_of(variable) is not None and not plain_name(variable)


def _is_named(side: Listing) -> bool:
    """Whether it is one symbol or one call, to which an equation may give a new value."""
    relation = side.relation
    terms = relation.sides[0] if relation else []
    kinds = [[item.kind for item in term.items] for term in terms]
    return kinds in ([["NAME"]], [["NAME", "fenced"]])


def _shape(listing: Listing) -> str:
    """The text, but for the order of terms and of factors, and for a leading plus."""
    shapes = []
    for entry in listing.entries:
        if isinstance(entry, str):
            shapes.append(entry)
        else:
            shapes += [*map(_shape_of_sum, entry.sides), *(sign.text for sign in entry.signs)]
    return str(shapes)


def _shape_of_sum(summands: Sequence[Summand]) -> str:
    terms = []
    for signs, items in summands:
        factors = [
            f"{item.name}{[_shape(part) for part in item.listings()]}{bool(item.above)}"
            for item in items
            if item.text != r"\cdot"
        ]
        is_ordered = any(item.text == "/" or item.kind == "OPERATOR" for item in items)
        terms.append(signs.replace("+", "") + str(factors if is_ordered else sorted(factors)))
    return str(sorted(terms))


def _bisected(f: Callable[[float], float | None], start: float, end: float) -> float | None:
    """Where f first changes its sign on the way from `start`, if it does while it has a value."""
    is_positive = (f(start) or 0) > 0
    has_crossed = f(end) is not None
    for _ in range(26):
        middle = (start + end) / 2
        value = f(middle)
        if value is not None and (value > 0) == is_positive:
            start = middle
        else:
            end = middle
            has_crossed |= value is not None
    return start if has_crossed else None


def whole_screen(
    situation: Situation, met: Sequence[int], conditions: Sequence[str]
) -> Screen | None:
    """The step under all these premises, if one edit could tie its sides."""
    step = situation.step(met, conditions)
    untied = _untied(step.reading)
    if any(v.sort == REAL and v.name in IDENTITIES for v in step.reading.claim.free):
        return None  # It is read as a number, and is likelier the identity matrix.
    if len(untied) > _MOST_UNTIED or sum(v.sort.is_function for v in untied) > 1:
        return None
    others = (Hunt(Problem(variants[-1])) for variants in step.readings[1:])
    fails = all(hunt.fails(is_hasty=True) for hunt in others)
    return Screen(situation, met, conditions) if fails else None


def rewriting_screen(
    situation: Situation, usable: Sequence[int], met: Sequence[int], conditions: Sequence[str]
) -> Screen | None:
    """The step against the claims that it is said to rewrite, each taken as an equation."""
    premises = situation.task.premises
    earlier = [
        at for at in situation.numbers([Role.EARLIER]) if len(premises[at].formula.names) > 1
    ]
    cited = [at for at in situation.numbers([Role.CITED]) or earlier[:1] if at in usable]
    if not cited:
        return None
    basic = [at for at in met if at in situation.numbers([Role.KIND, Role.RANGE, Role.DEFINITION])]
    # A symbol that stands only in parts which the step takes over need not be spelled out.
    names = situation.task.claim.names
    common = names.intersection(*(premises[at].formula.names for at in cited))
    basic = [at for at in basic if not _defines_family(premises[at], common)]
    if not situation.step(basic, conditions).fails:
        return None
    equations = [_as_equation(premises[at].formula) for at in cited]
    try:
        readings = situation.step(basic, conditions).assuming(equations).readings
        parts = _shared_parts(readings[0][-1], situation.step(basic, conditions).reading)
        screens = (Screen(situation, [*basic, *cited], conditions, r[-1], parts) for r in readings)
        screen = next(screens)
        if not screen.fails_often or not all(other.fails_often for other in screens):
            return None
    except Unread:
        return None
    if situation.numbers([Role.CITED]):
        return screen
    # The text does not say what it rewrites, so the rest may give the step in another way.
    return screen if Screen(situation, met, conditions, None, parts).failing else None


def _defines_family(premise: Premise, names: Collection[str]) -> bool:
    subject = next(premise.formula.tree.items())
    is_family = premise.role is Role.DEFINITION and ":=" in premise.formula.key
    return is_family and subject.name in names


def _as_equation(formula: Formula) -> Formula:
    signs = [sign for relation in formula.tree.relations[:1] for sign in relation.signs]
    return formula.with_text(signs[0].position, signs[0].end, "=") if len(signs) == 1 else formula


def _untied(reading: Reading) -> set[Var]:
    """The symbols that stand on one side only, and that no assumption ties to another."""
    sides = sides_of(reading.claim)
    tied = {v for h in reading.hypotheses if len(h.free) > 1 or h.operator is EQ for v in h.free}
    bounded = {v for h in reading.hypotheses for v in h.free if v.sort.is_function}
    return set(sides[0].free ^ sides[-1].free) - tied - bounded


def _bulky_parts(term: Term) -> Iterator[Term]:
    head = head_of(term)
    is_call = isinstance(head, Var) and len(term.operands) > head.subscripts
    if term.sort == REAL and (term.operator in _BULKY or is_call):
        yield term
    elif term.operator not in (L.FORALL, L.EXISTS):
        for operand in term.operands:
            if not operand.sort.is_function:
                yield from _bulky_parts(operand)


def _shared_parts(reading: Reading, basic: Reading) -> list[list[Term]]:
    """The sums, means and calls that the step takes over from what it assumes, in each spelling.

    After a substitution a part is spelled anew, and is known by its values.
    """
    assumed = [part for hypothesis in reading.hypotheses for part in _bulky_parts(hypothesis)]
    own = list(dict.fromkeys(_bulky_parts(reading.claim)))
    hunt = Hunt(Problem(basic))
    if set(own) - set(assumed):
        hunt.gather(4, 8, work=3000)

    def agree(one: Term, other: Term) -> bool:
        values = [hunt.evaluate(trial, one - other) for trial in hunt.samples]
        return len(values) > 2 and all(v is not None and arb(v).contains(0) for v in values)

    alike = [[part, *(a for a in assumed if a == part or agree(a, part))] for part in own]
    return [spellings for spellings in alike if spellings[1:]]
