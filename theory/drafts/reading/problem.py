"""What must hold for a step to make sense, and what its notation takes for granted."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from theory.drafts.reading.averages import CONDITIONED
from theory.drafts.reading.family import Family
from theory.drafts.reading.parts import all_parts, without_idle
from theory.drafts.reading.printing import StepPrinter
from theory.drafts.reading.shapes import COORDINATE, LAW, NON_NEGATIVE, OMEGA, OPAQUE
from theory.drafts.reading.steps import Reading
from theory.logic.kernel.arithmetic import rational
from theory.logic.proof.formulas import conjuncts
from theory.logic.proof.matching import bound_variable, head_of, plain_name
from theory.logic.proof.occurrences import (
    OVER_OUTCOMES,
    OVER_SETS,
    closed_over,
    needed,
    occurrences,
)
from theory.logic.terms import language as L
from theory.logic.terms.core import (
    AND,
    DIVIDE,
    EQ,
    LE,
    LT,
    MULTIPLY,
    NEGATE,
    POWER,
    Lambda,
    Term,
    Var,
    contract,
    subterms,
)
from theory.logic.terms.sorts import OUTCOME, REAL, function
from theory.logic.terms.unstated import UNSTATED


class Obligation(NamedTuple):
    """What one part of a formula needs in order to be defined."""

    givens: tuple[Term, ...]
    condition: Term
    suggestion: Term  # Simpler, and enough.

    @property
    def formula(self) -> Term:
        return closed_over(self.givens, self.condition)

    @property
    def suggested(self) -> Term:
        return closed_over(self.givens, self.suggestion)

    def latex(self, printer: StepPrinter) -> str:
        """The suggestion as an assumption that a user can paste."""
        givens = needed(self.givens, self.suggestion)
        names, text = (
            [given for given in givens if isinstance(given, Var)],
            printer.general(self.suggestion, givens),
        )
        guards = [given for given in givens if not isinstance(given, Var)]
        is_bare = any(
            part.operator is not None and not set(names).isdisjoint(part.operands)
            for part, _ in occurrences(self.suggestion)
        )
        return (
            rf"{text} \text{{ for all }} {printer.general(guards[-1], givens)}"
            if is_bare and guards
            else text
        )


def _nonzero(term: Term) -> list[Term]:
    """The factors that must not vanish."""
    if term.operator in (MULTIPLY, NEGATE, L.Abs):
        return [factor for operand in term.operands for factor in _nonzero(operand)]
    if term.operator is DIVIDE or (term.operator is POWER and rational(term.operands[1])):
        return _nonzero(term.operands[0])
    return [] if rational(term) or term.operator is L.exp else [term]


def _is_squared_length(term: Term) -> bool:
    """Whether it is a sum of squares over a range, and so has a root."""
    if term.operator is not L.SUM or contract(term.operands[0]).operator is not L.Range:
        return False
    body = term.operands[1](bound_variable(term.operands[1], "§square"))
    return body.operator is POWER and rational(body.operands[1]) == 2


def _needs(part: Term) -> Iterator[tuple[Term, Term]]:
    """Each condition for the part's own operation, with a simple one that is enough."""
    operator, operands = part.operator, part.operands
    count = rational(operands[1]) if operator is POWER else None
    if operator is DIVIDE or (count is not None and count < 0):
        for factor in _nonzero(operands[operator is DIVIDE]):
            yield (
                factor.ne(0),
                factor.operands[0] > 0 if factor.operator is L.sqrt else factor.ne(0),
            )
    if operator is L.ln:
        yield operands[0] > 0, operands[0] > 0
    elif (operator is L.sqrt and not _is_squared_length(operands[0])) or (
        count is not None and count.denominator > 1
    ):
        yield operands[0] >= 0, operands[0] >= 0
    elif operator is POWER and count is None:
        x, y = operands
        yield (x > 0) | (x.eq(0) & (y >= 0)) | ((x < 0) & L.integer(y)), x > 0
    elif operator is L.root:
        n, x = operands
        yield n > 0, n > 0
        yield (x >= 0) | L.integer((n - 1) / 2), x >= 0
    elif operator is L.factorial:
        yield L.integer(operands[0]) & (operands[0] >= 0), L.natural(operands[0])
    elif operator is L.binomial:
        yield L.integer(operands[1]), L.natural(operands[1])


def obligations(formula: Term, families: Sequence[Family] = ()) -> list[Obligation]:
    """Inner parts come first."""
    found = {}
    for part, givens in all_parts(formula):
        theirs = (need for family in families for need in family.needs(part))
        for condition, suggestion in (*_needs(part), *theirs):
            obligation = Obligation(without_idle(givens, condition), condition, suggestion)
            found[obligation.formula] = obligation
    return list(found.values())


def boundedness(formula: Term) -> Iterator[tuple[Term, Term]]:
    """Each expectation and supremum, with what makes it finite."""
    for part, givens in occurrences(formula):
        if part.operator is L.EXPECTATION:
            yield part, closed_over(givens, L.Bounded(part.operands[1]))
        elif part.operator is L.SUP:
            yield part, closed_over(givens, L.BoundedAbove(*part.operands))


@dataclass(frozen=True)
class Problem:
    reading: Reading

    @property
    def claim(self) -> Term:
        return self.reading.claim

    @cached_property
    def hypotheses(self) -> list[Term]:
        """The assumptions, which also assert that their own expressions are defined."""
        stated = self.reading.hypotheses
        unstated = [
            L.natural(v) for v in self._variables if v.name.startswith(UNSTATED) and v.sort == REAL
        ]
        own = [
            o.formula
            for hypothesis in stated
            for o in obligations(hypothesis, self.reading.families)
        ]
        norms = [
            closed_over(needed(givens, part), part >= 0)
            for part, givens in self._parts
            if isinstance(head := head_of(part), Var) and NON_NEGATIVE in head.name
        ]
        return list(dict.fromkeys([*unstated, *stated, *own, *norms]))

    @cached_property
    def obligations(self) -> list[Obligation]:
        return obligations(self.claim, self.reading.families)

    @cached_property
    def _parts(self) -> list[tuple[Term, tuple[Term, ...]]]:
        return [
            found
            for formula in (self.claim, *self.reading.hypotheses)
            for found in occurrences(formula)
        ]

    @cached_property
    def _variables(self) -> list[Var]:
        return sorted(
            {v for formula in (self.claim, *self.reading.hypotheses) for v in formula.free},
            key=repr,
        )

    @cached_property
    def conventions(self) -> list[Term]:
        """What the notation says: a set under sup is not empty, one under a sum is finite, etc."""
        found: list[Term] = []
        for part, givens in self._parts:
            found += _towers(part, givens)
            domain = contract(part.operands[0]) if part.operator in OVER_SETS else None
            if domain is not None and part.operator in (L.SUP, L.INF):
                found.append(closed_over(needed(givens, domain), L.NonEmpty(domain)))
                if domain.operator is L.Range:
                    found.append(
                        closed_over(
                            needed(givens, domain), domain.operands[0] <= domain.operands[1]
                        )
                    )
            elif domain is not None and (isinstance(head_of(domain), Var) or _is_narrowed(domain)):
                found.append(closed_over(needed(givens, domain), L.Finite(domain)))
        return list(dict.fromkeys(found))

    @cached_property
    def defaults(self) -> dict[Term, str]:
        """That each unknown function and random variable is bounded where used, with its name."""
        found: dict[Term, str] = {}
        # The default is there so that means and suprema exist, and for nothing else.
        if not any(part.operator in (*OVER_OUTCOMES, L.SUP, L.INF) for part, _ in self._parts):
            return found
        assumed_of = {v for hypothesis in self.reading.hypotheses for v in hypothesis.free}
        for part, givens in self._parts:
            head = head_of(part)
            if not (isinstance(head, Var) and part.operands and part.sort == REAL) or _is_opaque(
                head, self.reading
            ):
                continue
            if any(head in family.unbounded for family in self.reading.families):
                continue
            is_random = part.operands[-1].sort == OUTCOME
            if is_random:
                places = [Var(f"§d{at}", operand.sort) for at, operand in enumerate(part.operands)]
                limit = Var(
                    head.name + "§bound", function(*(place.sort for place in places[:-1]), REAL)
                )
                found[closed_over(places, L.Abs(head(*places)) <= limit(*places[:-1]))] = (
                    plain_name(head)
                )
            own = needed(givens, part)
            if head in own and not _lies_in_class_or_ball(head, own[own.index(head) + 1 :]):
                continue
            variables = [given for given in own if isinstance(given, Var) and given.sort != OUTCOME]
            guards = [given for given in own if not isinstance(given, Var)]
            over_numbers = any(guard.operator not in (None, L.Range) for guard in guards)
            is_infinite = len(guards) < len(variables) or any(
                guard.operator is not L.Range for guard in guards
            )
            is_infinite |= not is_random and len(own) > len(variables) + len(guards)
            # What is assumed of a function on an interval may make it unbounded there.
            if (
                is_infinite
                and not (over_numbers and head in assumed_of)
                and not (is_random and len(guards) < len(variables))
            ):
                bounded = closed_over(own, L.Abs(part) <= Var(f"{len(found)}§bound"))
                found[L.ForAll(OMEGA, bounded) if OMEGA in bounded.free else bounded] = plain_name(
                    head
                )
        return found

    @cached_property
    def limits(self) -> list[Var]:
        """The symbols that count terms."""
        ends = (
            end for part, _ in self._parts if part.operator is L.Range for end in part.operands[:2]
        )
        return [
            v
            for v in dict.fromkeys(
                v for end in ends if not _is_rounded(end) for v in sorted(end.free, key=repr)
            )
            if v in self._variables and v.sort == REAL
        ]

    @cached_property
    def summed_sets(self) -> list[Term]:
        """The named sets under sums that might be empty."""
        domains = (contract(part.operands[0]) for part, _ in self._parts if part.operator is L.SUM)
        return [
            A
            for A in dict.fromkeys(domains)
            if A in self._variables and L.NonEmpty(A) not in self.conventions
        ]

    @cached_property
    def subscripts(self) -> set[Var]:
        scripts = (
            s
            for part, _ in self._parts
            if isinstance(head := head_of(part), Var)
            for s in part.operands[: head.subscripts]
        )
        return {variable for script in scripts for variable in script.free if variable.sort == REAL}


def _towers(part: Term, givens: tuple[Term, ...]) -> Iterator[Term]:
    """A conditional expectation has the mean of what it averages, whatever that is."""
    law = part.operands[0] if part.operator in OVER_OUTCOMES else None
    if (
        law is not None
        and isinstance(head := head_of(law), Var)
        and head.name.startswith(CONDITIONED)
    ):
        given, f = head(*law.operands[:-1]), Var("§f", function(OUTCOME, REAL))
        rule = L.E(OMEGA, LAW, L.EXPECTATION(given(OMEGA), f)).eq(L.EXPECTATION(LAW, f))
        if all(v.sort != OUTCOME for v in given.free):
            yield closed_over((*needed(givens, given), f), L.Bounded(f).implies(rule))


def _lies_in_class_or_ball(member: Term, later: Sequence[Term]) -> bool:
    """A class of functions may be taken as bounded, but not the set of all vectors."""
    guard = conjuncts(later[0])[0] if later and not isinstance(later[0], Var) else L.TRUE
    if guard.operator not in (LE, LT, EQ) or member in guard.operands[1].free:
        return guard.operator is None
    size = (
        guard.operands[0].operands[0] if guard.operands[0].operator is L.sqrt else guard.operands[0]
    )
    own = (
        member(COORDINATE)
        if member.sort == function(REAL, REAL) and size.operator in (L.SUM, L.SUP)
        else None
    )
    return own is not None and size.operands[1] in (
        Lambda(COORDINATE, own**2),
        Lambda(COORDINATE, L.Abs(own)),
    )


def _is_opaque(variable: Var, reading: Reading) -> bool:
    return variable.name.startswith(OPAQUE) or plain_name(variable) in reading.opaque


def _is_narrowed(domain: Term) -> bool:
    """A set that a condition picks from another."""
    return isinstance(domain, Lambda) and domain(bound_variable(domain, "§n")).operator is AND


def _is_rounded(term: Term) -> bool:
    return any(part.operator in (L.floor, L.ceil) for part in subterms(term))
