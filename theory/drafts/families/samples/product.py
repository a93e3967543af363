"""Restates the means of a step under product laws, in which independence needs no assumption.

A sample is n outcomes, and Zᵢ is Z₁ at the i-th of them. Each E then averages over just the draws
that its subscript names.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from theory.drafts.conventions import SAMPLE, letter_of
from theory.drafts.families.samples.draws import Draws
from theory.drafts.formulas.formula import Formula
from theory.drafts.formulas.tree import Listing, Relation, expression
from theory.drafts.reading.properties import members
from theory.drafts.reading.shapes import LAW, OMEGA, template_of
from theory.drafts.reading.steps import Reading
from theory.drafts.refuting.constraints import Constraint
from theory.logic.kernel.arithmetic import rational
from theory.logic.proof.matching import bound_variable, head_of, plain_name
from theory.logic.proof.occurrences import OVER_OUTCOMES, closed_over, occurrences
from theory.logic.terms import language as L
from theory.logic.terms.core import Lambda, Number, Term, Var, contract, substitute, subterms
from theory.logic.terms.sorts import BOOL, OUTCOME, REAL, function, sequence_of

FIRST = Var("S§drawn", sequence_of(OUTCOME), 1)
GHOST = Var("S'§drawn", sequence_of(OUTCOME), 1)
SIGNS = Var("σ§drawn", sequence_of(BOOL), 1)
SINGLE = Var("z§drawn", OUTCOME)
_ORDER = (FIRST, GHOST, SINGLE, SIGNS)  # The outermost first.
_MEMBER = function(REAL, OUTCOME, REAL)
_ANY = Var("i§any")


class Unfit(Exception):
    """The step's random symbols or its subscripts leave the joint law in doubt."""


class Product:
    def __init__(self, reading: Reading, draws: Draws) -> None:
        self.reading = reading
        self.draws = draws
        self.count = _count(reading.claim)
        self.laws: set[str] = set()  # The names that subscripts give to the law of the sample.
        if draws.counts - {reading.printer(self.count)}:
            raise Unfit

    def restated(self) -> Reading:
        """Raises `Unfit`."""
        reading = self.reading
        claim = self._converted(reading.claim)
        if not claim.free.isdisjoint(_ORDER):
            raise Unfit
        hypotheses = []
        dropped = []
        for hypothesis in reading.hypotheses:
            if {plain_name(v) for v in hypothesis.free if v.sort.is_function} != {self.draws.signs}:
                try:
                    hypotheses += list(self._assumption(hypothesis))
                except Unfit:
                    dropped = sorted(self.draws.sample)
        return replace(
            reading,
            claim=claim,
            hypotheses=list(dict.fromkeys(hypotheses)),
            assumed=replace(reading.assumed, structural=[], independent=[], alike=[]),
            unverifiable=[*filter(_stays_in_doubt, reading.unverifiable), *dropped],
        )

    def _assumption(self, formula: Term) -> Iterator[Term]:
        """One about each member of the sample alone is one about their common law."""
        if all(v.sort != LAW.sort and OUTCOME not in _sorts(v) for v in formula.free):
            yield formula
            return
        self._check_indices(formula)
        for part in Constraint.parts_of(formula):
            body = self._visit(part.body, 0)
            if (single := _at_one_draw(body, OMEGA)) is not None:
                body = single
            givens = [g for v, guard in part.binders if v.sort != OUTCOME for g in (v, guard)]
            whole = closed_over([given for given in givens if given != L.TRUE], body)
            if any(v in _ORDER or (v.sort == OUTCOME and v != OMEGA) for v in whole.free):
                raise Unfit
            yield L.ForAll(OMEGA, whole) if OMEGA in whole.free else whole

    def _converted(self, formula: Term) -> Term:
        self._check_indices(formula)
        return self._visit(formula, 0)

    def _check_indices(self, formula: Term) -> None:
        for part, givens in occurrences(formula):
            if head_of(part).sort == _MEMBER and isinstance(head_of(part), Var) and part.operands:
                index = part.operands[0]
                ranges = [g for g in givens if g.operator is L.Range and g.operands[2] == index]
                starts = [rational(g.operands[0]) for g in ranges if g.operands[1] == self.count]
                if index != Number(1) and not any(start and start >= 1 for start in starts):
                    raise Unfit

    def _visit(self, term: Term, depth: int) -> Term:
        if isinstance(term, Lambda):
            variable = bound_variable(term, f"§p{depth}")
            return Lambda(variable, self._visit(term(variable), depth + 1))
        if term.operator is L.EXPECTATION:
            return self._mean(term, depth)
        if term.operator in OVER_OUTCOMES:
            raise Unfit
        head = head_of(term)
        if isinstance(head, Var) and OUTCOME in _sorts(head):
            return self._drawn(head, term.operands)
        return head(*(self._visit(operand, depth) for operand in term.operands))

    def _drawn(self, symbol: Var, operands: Sequence[Term]) -> Term:
        draws, name = self.draws, symbol.name
        if symbol.sort == _MEMBER and len(operands) == 2:
            if name == draws.signs:
                return L.sign(SIGNS(operands[0]))
            if name in draws.sample:
                return _first(name, FIRST(operands[0]))
            if name in draws.ghost:
                return _first(draws.ghost[name], GHOST(operands[0]))
        if symbol.sort == function(OUTCOME, REAL) and operands and name in draws.single:
            return _first(draws.single[name], SINGLE)
        raise Unfit

    def _mean(self, term: Term, depth: int) -> Term:
        """Means that stand directly within one another are taken as one."""
        scripts = []
        while term.operator is L.EXPECTATION:
            scripts.append(self._script(term.operands[0]))
            term = term.operands[1](OMEGA)
        body = self._visit(term, depth)
        taken: list[Var] = []
        for script in reversed(scripts):
            present = [draw for draw in _ORDER if draw in body.free and draw not in taken]
            own = self._named(script, present)
            is_joint = SIGNS in own and own[1:] and script is None
            if not own or (is_joint and not self.draws.are_signs_apart):
                raise Unfit
            taken += own
        if len(taken) == 1 and (marginal := _at_one_draw(body, OMEGA, taken)) is not None:
            return L.E(OMEGA, LAW, marginal)
        laws = {SIGNS: L.signs(self.count), SINGLE: LAW}
        for draw in (draw for draw in reversed(_ORDER) if draw in taken):
            body = L.E(draw, laws.get(draw, L.iid(self.count, LAW)), body)
        return body

    def _script(self, law: Term) -> Listing | None:
        head = head_of(law)
        template = template_of(head) if isinstance(head, Var) else None
        text = self.reading.printer.filled(template, law.operands) if template else ""
        text = text or self.reading.scripts
        item = Formula.of(f"E{text}").tree.item
        if item is None or item.above is not None or r"\mid" in text:
            raise Unfit
        return item.below

    def _named(self, script: Listing | None, present: Sequence[Var]) -> list[Var]:
        """The draws that an E with this subscript averages over."""
        if script is None:
            return list(present)
        named: set[Var] = set()
        for relation in script.relations:
            names = [item.name for item in members(expression(relation.sides[0]))]
            own = set(chain(*(self._draws_called(name, present) for name in names)))
            if own != {SIGNS}:
                self._note_law(relation)
            named |= own
        if {FIRST, SINGLE} <= named:
            raise Unfit
        return [draw for draw in present if draw in named]

    def _draws_called(self, name: str, present: Sequence[Var]) -> list[Var]:
        draws = self.draws
        if letter_of(name) == letter_of(draws.signs):
            return [SIGNS]
        if name in draws.ghost or name == SAMPLE + "'":
            return [GHOST]
        if name == SAMPLE:
            return [FIRST]
        found = [FIRST] * (name in draws.sample) + [SINGLE] * (name in draws.single)
        if not found:  # It names the law, as the D of E_D does.
            self.laws.add(name)
            found = [SINGLE]
        if len(self.laws) > 1:
            raise Unfit
        return [draw for draw in found if draw in present]

    def _note_law(self, relation: Relation) -> None:
        if relation.signs:
            first, *rest = chain(*(summand.items for summand in relation.sides[-1]))
            self.laws.add(first.name)
            is_plain = not rest and first.kind == "NAME" and first.below is None
            if [sign.text for sign in relation.signs] != [r"\sim"] or not is_plain:
                raise Unfit
        if len(self.laws) > 1 or SAMPLE in self.laws:
            raise Unfit


def _sorts(variable: Var) -> Iterator[object]:
    """Those of its arguments."""
    sort = variable.sort
    while sort.is_function:
        yield sort.parts[0]
        sort = sort.parts[1]


def _first(name: str, outcome: Term) -> Term:
    return Var(name, _MEMBER, 1)(1, outcome)


def _count(claim: Term) -> Term:
    """The one upper limit of the sums over random terms."""
    sums = [part for part, _ in occurrences(claim) if part.operator is L.SUM]
    domains = [
        contract(total.operands[0])
        for total in sums
        if any(v.sort == _MEMBER for v in total.operands[1].free)
    ]
    counts = {domain.operands[1] if domain.operator is L.Range else None for domain in domains}
    count = counts.pop() if len(counts) == 1 else None
    if count is None or not count.free <= claim.free or any(v.sort != REAL for v in count.free):
        raise Unfit
    return count


def _at_one_draw(term: Term, outcome: Var, among: Sequence[Var] = _ORDER) -> Term | None:
    """The term at this outcome, if it holds one member of one sample and no more."""
    present = [draw for draw in among if draw in term.free]
    if present == [SINGLE]:
        return substitute(term, {SINGLE: outcome})
    if present not in ([FIRST], [GHOST]):
        return None
    uses = {part for part in subterms(term) if part.operands and head_of(part) == present[0]}
    is_one = len(uses) == 1 and not uses.pop().loose
    return substitute(term, {present[0]: Lambda(_ANY, outcome)}) if is_one else None


def _stays_in_doubt(what: str) -> bool:
    return not what.startswith((r"\mathbb{E}", "independent tuples"))
