"""A normal form for sums over indices: multiplied out, with each network in one order.

Transposition, association and the cyclic law of the trace are all changes of that order. Known
equations, such as AA⁻¹ = I, are then used to shorten the networks in which their longest one lies.
"""

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from typing import NamedTuple

from theory.drafts.families.matrices.networks import Network, is_contraction, summed
from theory.drafts.families.matrices.notions import Zero
from theory.errors import ProofError
from theory.logic.axioms import sums as axioms
from theory.logic.kernel import rules
from theory.logic.kernel.arithmetic import rational
from theory.logic.kernel.rules import Theorem, cite
from theory.logic.lemmas.linear import by_parts
from theory.logic.lemmas.order import sum_congruence, sum_of_multiples, sum_of_zeros
from theory.logic.lemmas.quotients import EVERYTHING
from theory.logic.lemmas.sums import exchange, size_of_range
from theory.logic.proof import logic
from theory.logic.proof.calc import by_arithmetic
from theory.logic.proof.context import DEPTH, Context
from theory.logic.proof.formulas import atoms, factors
from theory.logic.proof.hints import NO_HINTS
from theory.logic.proof.lemma import law
from theory.logic.proof.matching import head_of, match
from theory.logic.proof.monomials import expanded
from theory.logic.proof.occurrences import occurrences
from theory.logic.proof.rule import Rule, rules_of
from theory.logic.search.normal import order, tidy, value
from theory.logic.search.polynomials import (
    ONE,
    ZERO,
    Monomial,
    as_quotient,
    power,
    product,
    simplified,
)
from theory.logic.terms.core import EQ, Lambda, Term, Var, substitute
from theory.logic.terms.language import FORALL, SUM, Range, exp, indicator, ln, sqrt
from theory.logic.terms.sorts import REAL

_MOST_REDUCTIONS = 16
_a, _b = Var("a"), Var("b")


class Reduction(NamedTuple):
    """An equation, with the longest network in the difference of its sides."""

    rule: Rule
    longest: Network
    coefficient: Term


def chained(first: Theorem, *rest: Theorem) -> Theorem:
    for step in rest:
        first = logic.replace_right(first, step)
    return first


def met(context: Context, rule: Theorem, *first: Theorem) -> Theorem:
    found = context.meet(rule, *first)
    if found is None:
        raise ProofError(f"a condition of {rule.claim} is not known")
    return found


def rearranged(context: Context, left: Term, right: Term) -> Theorem:
    return rules.reflexivity(left) if left == right else met(context, rules.field(left, right))


def beneath(context: Context, total: Term) -> tuple[Context, Var]:
    index = Var(f"i§n{context.level}")
    return context.assuming(total.operands[0](index)), index


def under(context: Context, total: Term, step: Callable[[Context, Term], Theorem]) -> Theorem:
    """⊢ the sum = the sum of what the step makes of its general term."""
    inside, index = beneath(context, total)
    domain, function = total.operands
    same = step(inside, function(index))
    if value(same) == function(index):
        return rules.reflexivity(total)
    rule = sum_congruence(A=domain, f=function, g=Lambda(index, value(same)))
    return met(context, rule, logic.close([index, domain(index)], same))


def at_depth(
    context: Context, term: Term, depth: int, step: Callable[[Context, Term], Theorem]
) -> Theorem:
    if not depth:
        return step(context, term)
    return under(context, term, lambda inside, body: at_depth(inside, body, depth - 1, step))


class Algebra:
    """What is known in one context. `spend` is told of the work that is done."""

    def __init__(self, context: Context, spend: Callable[[float], None] = lambda _: None) -> None:
        self.context = Context(EVERYTHING, context)
        self.spend = spend
        self.symmetries: list[Rule] = []
        self.meanings: list[Rule] = []
        self._equations: list[Rule] = []
        self._reductions: dict[Rule, Reduction | None] = {}
        self._normal: dict[tuple[Context, Term], Theorem] = {}
        self._reduced: dict[tuple[Context, Term], Theorem] = {}
        for rule in context.rules:
            self._sort(rule)
        for claim, fact in context.facts.items():
            if claim.operator is EQ and claim.operands[0].operator is None:
                self.learn(fact)
            elif claim.operator is Zero:
                self.learn(logic.unfolded(fact))

    def learn(self, theorem: Theorem) -> None:
        """Take an equation, for all values of its indices, into account from now on."""
        for rule in rules_of(theorem.claim, lambda: theorem):
            self._sort(rule)
        self._normal.clear()
        self._reduced.clear()
        self._reductions.clear()

    def _sort(self, rule: Rule) -> None:
        claim = rule.conclusion
        if claim.operator is not EQ or claim.operands[0].sort != REAL:
            return
        left, right = claim.operands
        if any(variable.sort.is_function for variable in rule.variables):
            return
        if right in _mirrors(left):
            self.symmetries.append(rule)
        elif left.operator is None and left.free - rule.variables and not _recurs(rule):
            self.meanings.append(rule)
        elif rule.variables:
            self._equations.append(_renamed(rule))

    def spellings(self, entry: Term) -> list[Term]:
        """The entry, and its mirror image if the matrix is symmetric."""
        if _is_delta(entry):
            return [entry, indicator(EQ(*entry.operands[0].operands[::-1]))]
        for rule in self.symmetries:
            for mirror in _mirrors(entry):
                if match(rule.conclusion, entry.eq(mirror), rule.variables) is not None:
                    return [entry, mirror]
        return [entry]

    def respelled(self, context: Context, entry: Term, other: Term) -> Theorem:
        if entry == other:
            return rules.reflexivity(entry)
        if _is_delta(entry):
            general = rules.arithmetic(indicator(_a.eq(_b)).eq(indicator(_b.eq(_a))))
            return rules.instantiate(
                general, dict(zip((_a, _b), entry.operands[0].operands, strict=True))
            )
        found = next(
            filter(None, (context.apply(r, entry.eq(other)) for r in self.symmetries)), None
        )
        return cite("symmetry", found) if found else rules.reflexivity(entry)

    def normal(self, term: Term, context: Context | None = None) -> Theorem:
        """⊢ term = the same arithmetic on networks in their one order."""
        context = context or self.context
        if (key := (context, term)) not in self._normal:
            self.spend(0.08)
            self._normal[key] = rules.reflexivity(term)  # Meanings that go round end here.
            self._normal[key] = self._normalised(context, term)
        return self._normal[key]

    def within(self, count: Term, *indices: Var) -> Context:
        """The context in which these lie between 1 and the count."""
        return self.context.assuming(*(Range(1, count, index) for index in indices))

    def _then_normal(self, context: Context, same: Theorem) -> Theorem:
        return chained(same, self.normal(value(same), context))

    def _normalised(self, context: Context, term: Term) -> Theorem:
        if is_contraction(term):
            return self._sum(context, term)
        if _is_delta(term) and len(set(term.operands[0].operands)) == 1:
            return rules.arithmetic(term.eq(1))
        for rule in self.meanings if term.operator is None else ():
            values = match(rule.conclusion.operands[0], term, rule.variables)
            if values is not None and (found := context.fire(rule, values, NO_HINTS, DEPTH)):
                return self._then_normal(context, found)
        if len(spellings := self.spellings(term)) > 1:
            return self.respelled(context, term, min(spellings, key=order))
        if term.operator is None or any(part.sort.is_function for part in term.operands):
            return rules.reflexivity(term)
        return logic.congruence(head_of(term), [self.normal(t, context) for t in term.operands])

    def _sum(self, context: Context, total: Term) -> Theorem:
        self.spend(0.1)
        inside, index = beneath(context, total)
        body = self.normal(total.operands[1](index), inside)
        parts = [part for part in expanded(value(body), index, order) if rational(part[0]) != 0]
        same = by_parts(context, total, index, body, parts)
        if same is None:
            raise ProofError("a sum over a range is finite")
        singles = [
            self._single(context, SUM(total.operands[0], Lambda(index, m))) for _, m in parts
        ]
        return cite("linearity of sums", chained(same, replaced(value(same), singles)))

    def _single(self, context: Context, total: Term) -> Theorem:
        """A sum of one product."""
        index = beneath(context, total)[1]
        domain, function = total.operands
        parts = factors(function(index))
        if parts == [ONE] and domain.operands[:1] == (ONE,):
            return context.meet(size_of_range(n=domain.operands[1])) or rules.reflexivity(total)
        for at, part in enumerate(parts):
            others = set(part.operands[0].operands) - {index} if _is_delta(part) else set()
            other = others.pop() if len(others) == 1 else index
            if index not in other.free and context.prove(domain(other)):
                rest = product(parts[:at] + parts[at + 1 :])
                return self._one_term(context, total, part, other, rest)
        flat = under(context, total, _sums_in_front)
        return chained(flat, self._arranged(context, value(flat)))

    def _one_term(
        self, context: Context, total: Term, delta: Term, at: Term, rest: Term
    ) -> Theorem:
        """A sum of `delta` times `rest`, where the delta is 0 unless the index is `at`."""
        index = beneath(context, total)[1]

        def delta_first(inside: Context, body: Term) -> Theorem:
            turned = self.respelled(inside, delta, indicator(index.eq(at)))
            return chained(rearranged(inside, body, delta * rest), replaced(delta * rest, [turned]))

        rule = law(axioms.sum_of_one_term)(A=total.operands[0], u=at, f=Lambda(index, rest))
        same = chained(under(context, total, delta_first), met(context, rule))
        return self._then_normal(context, same)

    def _arranged(self, context: Context, total: Term) -> Theorem:
        network = Network.of([total], "a")
        wanted = network.arranged(self.spellings)
        present = list(network.indices)
        same = rules.reflexivity(total)
        for place, index in enumerate(wanted.indices):
            for at in reversed(range(place, present.index(index))):
                self.spend(0.02)
                present[at : at + 2] = present[at + 1], present[at]
                same = chained(same, at_depth(context, value(same), at, _exchanged))
        opened: dict[Var, Term] = {
            index: Var(f"i§n{context.level + at}") for at, (index, _) in enumerate(wanted.indices)
        }
        entries = [substitute(entry, opened) for entry in wanted.entries]

        def sorted_(inside: Context, body: Term) -> Theorem:
            left = _in_spelling(inside, self, body)
            right = _in_spelling(inside, self, product(entries))
            middle = rearranged(inside, value(left), value(right))
            return chained(left, middle, logic.symmetric(right))

        return chained(same, at_depth(context, value(same), len(present), sorted_))

    def reduced(self, term: Term) -> Theorem:
        """⊢ term = its normal form, shortened by the known equations."""
        if (key := (self.context, term)) not in self._reduced:
            self._reduced[key] = self._reduce(term)
        return self._reduced[key]

    def _reduce(self, term: Term) -> Theorem:
        if not is_contraction(term) and term.operator is not None and term.operands:
            if not any(part.sort.is_function for part in term.operands) and not _is_delta(term):
                same = logic.congruence(head_of(term), [self.reduced(t) for t in term.operands])
                return self._tidied_inside(same) if term.operator in (sqrt, exp, ln) else same
        return self.shortened(self.normal(term))

    def _tidied_inside(self, same: Theorem) -> Theorem:
        (argument,) = value(same).operands
        tidier = self.context.meet(rules.field(argument, tidy(argument)))
        return chained(same, logic.congruence(head_of(value(same)), [tidier])) if tidier else same

    def shortened(self, same: Theorem) -> Theorem:
        """The equation, with multiples of known ones taken from its right side while that helps."""
        for _ in range(_MOST_REDUCTIONS):
            zero = next(self._multiples(value(same)), None)
            if zero is None:
                break
            shorter = self.normal(zero.claim.operands[0])
            vanishing = chained(logic.symmetric(shorter), zero)
            less = value(same) - value(shorter)
            dropped = chained(
                replaced_whole(less, vanishing),
                rearranged(self.context, value(same) - 0, value(same)),
            )
            same = chained(
                same, logic.symmetric(dropped), rearranged(self.context, less, simplified(less))
            )
        return same

    def _multiples(self, term: Term) -> Iterator[Theorem]:
        """⊢ t = 0, for a t whose longest network cancels one in the term."""
        form = as_quotient(term)
        if form is None or not self._equations:
            return
        for monomial in form.monomials:
            network = Network.of([power(base, count) for base, count in monomial.powers], "m")
            for rule, longest, coefficient in filter(None, map(self._reduction, self._equations)):
                free = sorted(rule.variables, key=repr)
                for rest, values in network.around(longest, free, self.spellings):
                    weight = monomial.coefficient / substitute(coefficient, values) / form.below
                    try:
                        zero = self.weighted_zero(rule, rest, values)
                    except ProofError:
                        continue
                    scaled = replaced_whole(weight * zero.claim.operands[0], zero)
                    yield chained(scaled, rearranged(self.context, weight * 0, ZERO))

    def weighted_zero(self, rule: Rule, rest: Network, values: dict[Var, Term]) -> Theorem:
        """⊢ Σ rest · (left − right) = 0, for the rule's two sides at these values."""
        left, right = rule.conclusion.operands
        weight = product(rest.entries)

        def vanishes(context: Context, term: Term, opened: dict[Var, Term]) -> Theorem:
            if len(opened) < len(rest.indices):
                more = opened | {rest.indices[len(opened)][0]: beneath(context, term)[1]}
                zeros = under(context, term, lambda inside, body: vanishes(inside, body, more))
                return chained(zeros, met(context, sum_of_zeros(A=term.operands[0])))
            chosen = {index: substitute(values[index], opened) for index in rule.variables}
            known = context.fire(rule, chosen, NO_HINTS, DEPTH)
            if known is None:
                raise ProofError("an index is out of the equation's range")
            factor, difference = term.operands
            same = logic.congruence(head_of(difference), [known, rules.reflexivity(value(known))])
            scaled = logic.congruence(head_of(term), [rules.reflexivity(factor), same])
            return chained(
                scaled, logic.instance(_TIMES_ZERO.theorem, {_a: factor, _b: value(known)})
            )

        return vanishes(
            self.context, summed(rest.indices, weight * substitute(left - right, values)), {}
        )

    def _reduction(self, rule: Rule) -> Reduction | None:
        if rule not in self._reductions:
            left, right = rule.conclusion.operands
            inside = self.context.assuming(*rule.premises)
            form = as_quotient(value(self.normal(left - right, inside)))
            options = [_split(m, rule) for m in form.monomials] if form else []
            longest, coefficient = max(options, key=_length, default=(Network((), ()), ZERO))
            is_useful = form and longest.entries
            self._reductions[rule] = (
                Reduction(rule, longest, coefficient / form.below) if form and is_useful else None
            )
        return self._reductions[rule]

    def equal(self, left: Term, right: Term) -> Theorem | None:
        """⊢ left = right, if their reduced forms agree."""
        same = self.shortened(self.reduced(left - right))
        form = as_quotient(value(same))
        zero = form and form.is_zero and self.context.meet(rules.field(value(same), ZERO))
        return logic.detach(_DIFFERENCE(a=left, b=right), chained(same, zero)) if zero else None

    def entrywise(self, claim: Term) -> Theorem | None:
        """⊢ an equation for all indices in their ranges."""
        givens: list[Term] = []
        while claim.operator is FORALL:
            index = Var(f"i§e{self.context.level}.{len(givens)}")
            guard, claim = claim.operands[0](index).operands
            givens += [index, guard]
        inside = copy(self)
        inside.context = self.context.assuming(*givens[1::2])
        same = inside.equal(*claim.operands)
        return same and logic.close(givens, same)


_TIMES_ZERO = by_arithmetic("a multiple of 0", (_a * (_b - _b)).eq(0))
_DIFFERENCE = by_arithmetic("no difference", (_a - _b).eq(0), _a.eq(_b))


def _renamed(rule: Rule) -> Rule:
    """The rule in variables of its own, since other rules are matched against its terms."""
    fresh = {v: Var(f"{v.name}§equation", v.sort) for v in rule.variables}
    return Rule(
        frozenset(fresh.values()),
        tuple(substitute(premise, fresh) for premise in rule.premises),
        substitute(rule.conclusion, fresh),
        lambda: rules.instantiate(rule.theorem, fresh),
        False,
    )


def _split(monomial: Monomial, rule: Rule) -> tuple[Network, Term]:
    """The part of a monomial that has the rule's indices, and the number that multiplies it."""
    indexed = [pair for pair in monomial.powers if pair[0].free & rule.variables]
    rest = tuple(pair for pair in monomial.powers if pair not in indexed)
    network = Network.of([power(base, count) for base, count in indexed], "p")
    return network, Monomial(monomial.coefficient, rest).term


def _length(option: tuple[Network, Term]) -> tuple[int, bool, list[int]]:
    entries = [entry for entry in option[0].entries if not _is_delta(entry)]
    return len(entries), not option[1].free, sorted(hash(head_of(entry)) for entry in entries)


def _is_delta(term: Term) -> bool:
    return (
        term.operator is indicator
        and term.operands[0].operator is EQ
        and term.operands[0].operands[0].sort == REAL
    )


def _mirrors(entry: Term) -> list[Term]:
    """The entry with its row and column exchanged. An outcome may follow those."""
    given = list(entry.operands)
    places = [at for at, operand in enumerate(given) if operand.sort == REAL][-2:]
    if len(places) < 2 or places[0] + 1 != places[1] or atoms(entry) != (entry,):
        return []
    given[places[0]], given[places[1]] = given[places[1]], given[places[0]]
    return [head_of(entry)(*given)]


def _recurs(rule: Rule) -> bool:
    name, meaning = rule.conclusion.operands
    return any(match(name, part, rule.variables) is not None for part, _ in occurrences(meaning))


def _in_spelling(context: Context, algebra: Algebra, body: Term) -> Theorem:
    """⊢ the product = the same with one spelling of each entry, wherever it occurs."""
    steps = []
    for entry in dict.fromkeys(Network.of([body], "s").entries):
        steps.append(algebra.respelled(context, entry, min(algebra.spellings(entry), key=order)))
    return replaced(body, steps)


def replaced(term: Term, equations: Sequence[Theorem]) -> Theorem:
    """⊢ term = the same arithmetic, with the right side of each equation for its left."""
    known = {same.claim.operands[0]: same for same in equations}

    def visit(part: Term) -> Theorem:
        if part in known:
            return known[part]
        if not part.operands or atoms(part) == (part,):
            return rules.reflexivity(part)
        return logic.congruence(head_of(part), [visit(operand) for operand in part.operands])

    return visit(term)


def replaced_whole(term: Term, equation: Theorem) -> Theorem:
    """⊢ a ∘ b = a ∘ c, from b = c."""
    return logic.congruence(head_of(term), [rules.reflexivity(term.operands[0]), equation])


def _sums_in_front(context: Context, term: Term) -> Theorem:
    parts = factors(term)
    opened = {Var(f"i§n{level}") for level in range(context.level)}
    movable = (
        at for at, p in enumerate(parts) if is_contraction(p) and not opened & p.operands[0].free
    )
    if (at := next(movable, None)) is None:
        return rules.reflexivity(term)
    rest = product(parts[:at] + parts[at + 1 :])
    domain, function = parts[at].operands
    inward = logic.symmetric(met(context, sum_of_multiples(A=domain, f=function, c=rest)))
    same = chained(rearranged(context, term, rest * parts[at]), inward)
    return chained(same, under(context, value(same), _sums_in_front))


def _exchanged(context: Context, total: Term) -> Theorem:
    outer = Var("i§outer")
    domain, function = total.operands[1](outer).operands
    return met(context, exchange(A=total.operands[0], Y=domain, F=Lambda(outer, function)))
