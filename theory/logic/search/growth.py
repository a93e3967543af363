"""Compares sizes up to constant factors, by linear arithmetic on the magnitudes ln|a|.

A product adds magnitudes, a sum has about that of its largest term, and a logarithm grows more
slowly than any power. Each such law is a lemma, so the result is a theorem like any other.
"""

from collections.abc import Iterable, Iterator, Sequence, Set
from itertools import permutations

import z3

from theory.errors import ProofError
from theory.logic.axioms import basics
from theory.logic.kernel import rules
from theory.logic.kernel.arithmetic import Effort, rational, script_for, solver_for
from theory.logic.kernel.rules import Theorem, cite
from theory.logic.lemmas import limits
from theory.logic.lemmas import magnitudes as laws
from theory.logic.lemmas.exponentials import ln_of_one
from theory.logic.lemmas.magnitudes import magnitude
from theory.logic.proof import logic
from theory.logic.proof.formulas import RELATIONS
from theory.logic.proof.lemma import law
from theory.logic.proof.matching import head_of
from theory.logic.search.logarithms import identity
from theory.logic.search.polynomials import ONE, ZERO, simplified, total
from theory.logic.search.scalar_facts import enclosure
from theory.logic.search.scope import Scope
from theory.logic.terms import language as L
from theory.logic.terms.analysis import DiesOut, Tends
from theory.logic.terms.core import (
    ADD,
    DIVIDE,
    MULTIPLY,
    NEGATE,
    POWER,
    SUBTRACT,
    Lambda,
    Number,
    Term,
    Var,
)
from theory.logic.terms.sorts import REAL

GROWTH = "orders of growth"
# Exponents that differ by less than about one part in this many are not told apart.
_LARGE, _TWO = Number(1000), Number(2)
_MOST_PARTS, _MOST_PAIRED, _HIGHEST_WRITTEN_OUT = 90, 8, 6
_LINEAR = (ADD, SUBTRACT, NEGATE, L.Abs, L.Max, L.Min)
_EFFORT = 3 * Effort.NORMAL


class Magnitudes:
    """What is known of the parts of some terms. A part without the varying symbols is constant."""

    def __init__(self, scope: Scope, varying: Set[Var], terms: Iterable[Term]) -> None:
        self.scope = scope
        self.varying = varying
        self.parts: dict[Term, None] = {}
        self.hidden: set[Term] = set()  # The parts that linear arithmetic takes as unknowns.
        self.logarithms: dict[Term, None] = {}  # The parts that are magnitudes of others.
        self.facts: list[Theorem | None] = [ln_of_one(), *map(enclosure, map(L.ln, (_TWO, _LARGE)))]
        for term in (ONE, *terms):
            self.add(term)
        symbols = set(varying).union(*(part.free for part in self.parts))
        for claim, fact in scope.context.facts.items():
            if claim.operator in RELATIONS and claim.operands[0].sort == REAL:
                if not claim.free.isdisjoint(symbols):
                    self.know(fact)

    def know(self, comparison: Theorem) -> None:
        self.facts.append(comparison)
        self.compare(comparison.claim.operands, ONE)

    def compare(self, terms: Sequence[Term], factor: Term) -> None:
        for term in terms:
            self.add(term)
        sized = [term for term in dict.fromkeys(terms) if term != ZERO]
        self.facts += [laws.compared(a=a, b=b, c=factor) for a, b in permutations(sized, 2)]

    def add(self, part: Term) -> None:
        if part in self.parts or part == ZERO:
            return
        if len(self.parts) > _MOST_PARTS:
            raise ProofError("the terms are too large to compare")
        self.parts[part] = None
        if rational(part) is not None:
            self.facts.append(enclosure(magnitude(part), 3))
            return
        self.compare([part, ONE], ONE)
        if part.operator in _LINEAR:
            self.compare([part, *part.operands], ONE)
            if part.operator in (ADD, SUBTRACT):
                self.compare([part, *part.operands], _TWO)
            if not self.logarithms.keys().isdisjoint(part.operands):
                self.logarithms[part] = None
            self.facts += self._signs(part) if part.free.isdisjoint(self.varying) else []
            return
        if not _is_multiple(part):
            self.hidden.add(part)
        self.facts += list(self._laws_of(part))
        if part.free.isdisjoint(self.varying) or part.operator not in _KNOWN:
            self.facts += self._signs(part)

    def _signs(self, part: Term) -> list[Theorem | None]:
        if part.operator in (MULTIPLY, DIVIDE, L.exp):
            return []
        lower = (self.scope.side(claim) for claim in (part > 0, part >= 0, part < 0))
        sign = next(filter(None, lower), None)
        return [sign, sign and (self.scope.side(part >= 1) or self.scope.side(part <= 1))]

    def _laws_of(self, part: Term) -> Iterator[Theorem | None]:
        operator = part.operator
        if operator not in _KNOWN:
            return
        a, b = part.operands[0], part.operands[-1]
        self.add(a)
        if operator is MULTIPLY:
            self.add(b)
            yield from (laws.sign_of_product(a=a, b=b), laws.of_product(a=a, b=b))
        elif operator is DIVIDE:
            self.add(b)
            yield from (laws.sign_of_quotient(a=a, b=b), laws.of_quotient(a=a, b=b))
        elif operator is POWER:
            yield from self._of_power(a, b)
        elif operator is L.sqrt:
            yield from (laws.of_root(a=a), laws.root_of_zero(a=a))
        elif operator is L.exp:
            self.logarithms[a] = None
            yield laws.of_exp(a=a)
        elif operator is L.ln:
            yield from self._of_logarithm(a)
        else:
            self.compare([part, a], _TWO)
            self.compare([a, _TWO], ONE)
            yield rules.arithmetic((a - 1 < part) & (part < a + 1) & (a > 0).implies(part >= 0))
            yield rules.arithmetic((a >= (1 if operator is L.floor else 0)).eq(part >= 1) | a.eq(0))

    def _of_power(self, base: Term, exponent: Term) -> Iterator[Theorem | None]:
        count = rational(exponent)
        if count is not None and count.denominator == 1 and 1 <= count <= _HIGHEST_WRITTEN_OUT:
            shorter = base if count == 1 else (base if count == 2 else base ** (count - 1)) * base
            self.compare([base**exponent, shorter], ONE)
            yield rules.arithmetic((base**exponent).eq(shorter))
            return
        yield from (laws.of_power(a=base, b=exponent), laws.of_positive(a=base))
        yield law(basics.power_of_zero)(a=base, b=exponent)
        if count is None:
            self.add(exponent * L.ln(base))
            self.logarithms[exponent * L.ln(base)] = None
            if whole := self.scope.side(L.integer(exponent) & (exponent >= 0)):
                if not self.scope.side(base >= 0):
                    self.compare([base**exponent, L.Abs(base) ** exponent], ONE)
                    yield logic.detach(laws.size_of_whole_power(a=base, n=exponent), whole)

    def _of_logarithm(self, value: Term) -> Iterator[Theorem | None]:
        self.logarithms[L.ln(value)] = None
        yield laws.of_positive(a=value)
        if value.operator in (ADD, SUBTRACT, DIVIDE) and not value.free.isdisjoint(self.varying):
            excess = simplified(value - 1)
            if same := identity(self.scope, value - 1, excess):
                self.compare([L.ln(value), excess], _TWO)
                self.compare([value, excess, ONE], _TWO)
                yield from (same, laws.ln_near_one(a=value))

    @property
    def allowance(self) -> Term:
        """A magnitude far beyond those of all the constants."""
        constants = [
            part
            for part in self.parts
            if part.free.isdisjoint(self.varying) and part != ONE and part.operator not in _SPLIT
        ]
        return _LARGE * total([ONE, *(L.Abs(magnitude(constant)) for constant in constants)])

    def at_infinity(self, large: Sequence[Term]) -> Term:
        """A threshold, beyond which each of these terms is assumed to lie."""
        for term in large:
            self.add(L.ln(term))
        level = self.allowance
        for term in large:
            beyond = rules.assume(threshold(level) <= term)
            self.facts.append(logic.detach(laws.far_out(a=term, b=level), beyond))
        return threshold(level)

    def multiple(self, term: Term, factor: Term) -> Term:
        """exp(factor)·term, whose factor is not looked into."""
        scale = L.exp(factor)
        self.add(term)
        self.parts |= dict.fromkeys([scale, scale * term])
        self.hidden |= {scale, scale * term}
        self.facts += [laws.of_exp(a=factor), laws.sign_of_product(a=scale, b=term)]
        self.facts.append(laws.of_product(a=scale, b=term))
        return scale * term

    def prove(self, goal: Term) -> Theorem | None:
        """A claim that is linear in the parts. Its sides must have been compared."""
        moving = [part for part in self.logarithms if not part.free.isdisjoint(self.varying)]
        self.facts += [laws.grows_slowly(a=part, c=_LARGE) for part in moving]
        self.compare(moving[:_MOST_PAIRED], _LARGE)
        self.scope.budget.spend(10)
        names = _Names(self.hidden)
        facts = {names(fact.claim): fact for fact in self.facts if fact is not None}
        needed = _core(list(facts), names(goal))
        if needed is None:
            return None
        general = rules.arithmetic(L.implication(needed, names(goal)))
        instance = rules.instantiate(general, names.meanings)
        return cite(GROWTH, logic.detach(instance, *(facts[claim] for claim in needed)))


_SPLIT = (MULTIPLY, DIVIDE, NEGATE, L.sqrt, L.Abs)  # Their magnitudes follow from their parts'.
_KNOWN = (MULTIPLY, DIVIDE, POWER, L.sqrt, L.exp, L.ln, L.floor, L.ceil)


def threshold(level: Term) -> Term:
    return L.exp(L.exp(level))


def _is_multiple(part: Term) -> bool:
    if part.operator is DIVIDE:
        return bool(rational(part.operands[1]))
    return part.operator is MULTIPLY and any(rational(side) is not None for side in part.operands)


class _Names:
    """Puts an unknown for each hidden part."""

    def __init__(self, hidden: Set[Term]) -> None:
        self.hidden = hidden
        self.meanings: dict[Var, Term] = {}
        self._known: dict[Term, Term] = {}

    def __call__(self, term: Term) -> Term:
        if term not in self._known:
            if term in self.hidden or term.operator in (magnitude, L.ln):
                self._known[term] = name = Var(f"§m{len(self.meanings)}")
                self.meanings[name] = term
            elif term.operands and not any(part.sort.is_function for part in term.operands):
                self._known[term] = head_of(term)(*map(self, term.operands))
            else:
                self._known[term] = term
        return self._known[term]


def _core(facts: Sequence[Term], goal: Term) -> list[Term] | None:
    """A few of the facts that give the goal. The kernel has too little patience for them all."""
    switches = [Var(f"§on{at}", goal.sort) for at in range(len(facts))]
    script = script_for([*map(Term.implies, switches, facts), ~goal], exact=False)
    solver = solver_for(script, "smt", _EFFORT)
    by_name = {script.unknowns[switch]: fact for switch, fact in zip(switches, facts, strict=True)}
    if solver.check(*(z3.Bool(name, solver.ctx) for name in by_name)) != z3.unsat:
        return None
    used = {str(switch) for switch in solver.unsat_core()}
    return [fact for name, fact in by_name.items() if name in used]


def eventually(guard: Term, variable: Var, theorem: Theorem) -> Theorem:
    """⊢ the claim holds eventually, from a proof under the guard N ≤ variable."""
    rule = limits.from_some_point(P=Lambda(variable, theorem.claim), N=guard.operands[0])
    return logic.detach(rule, logic.close([variable, guard], theorem))


def vanishes(scope: Scope, claim: Term) -> Theorem | None:
    """⊢ the claim, which is that a function `Tends` to a limit or `DiesOut`."""
    s, tolerance = (Var(f"{name}§g{scope.context.level}") for name in ("s", "tolerance"))
    is_discrete = claim.operator is DiesOut
    guards = [s > 1, *([L.integer(s)] if is_discrete else [])]
    inside = scope.assuming(tolerance > 0, *guards)
    distance = claim.operands[0](s) if is_discrete else claim.operands[0](s) - claim.operands[1]
    sizes = Magnitudes(inside, {s}, [distance, tolerance])
    if claim.operator is Tends and claim.operands[1] != ZERO:
        if same := identity(inside, distance, simplified(distance)):
            sizes.know(same)
    sizes.compare([distance, tolerance], ONE)
    beyond = sizes.at_infinity([s]) <= s
    close = sizes.prove(L.Abs(distance) <= tolerance)
    if close is None:
        return None
    level = beyond.operands[0].operands[0].operands[0]
    far = logic.detach(laws.far_out(a=s, b=level), rules.assume(beyond))
    close = logic.cut(logic.conjuncts(logic.conjuncts(far)[0])[0], close)
    close = logic.close(guards[1:], close)
    return logic.folded(
        claim, logic.close([tolerance, tolerance > 0], eventually(beyond, s, close))
    )
