"""Which theorem gives the tails of a random quantity, and what is known of its hypotheses."""

from collections.abc import Iterator, Sequence
from functools import reduce
from typing import NamedTuple

from theory.bounds.extensions.covered import Covered, Splits
from theory.drafts.conventions import FAMILY_NAMES, LIKELIEST_COUNTS, SAMPLE
from theory.drafts.english.assumptions import COVERED, DIFFERENCES, INPUTS, SPLITS
from theory.drafts.reading.shapes import LAW
from theory.drafts.theorems import guesses
from theory.drafts.theorems.facts import Facts, Unfit, instances
from theory.drafts.theorems.forms import W, affine, count_of, is_symbol, parts, unknowns
from theory.drafts.theorems.means import through_tuple, without_tuples
from theory.logic.kernel import rules
from theory.logic.kernel.rules import Theorem, cite
from theory.logic.lemmas import concentration
from theory.logic.lemmas.concentration import HasDifferences
from theory.logic.proof import logic
from theory.logic.proof.calc import by_arithmetic
from theory.logic.proof.context import DEPTH
from theory.logic.proof.formulas import RELATIONS, atoms
from theory.logic.proof.hints import NO_HINTS, Hints
from theory.logic.proof.matching import head_of, plain_name
from theory.logic.proof.occurrences import occurrences
from theory.logic.search.polynomials import ONE, ZERO, constant_value, simplified
from theory.logic.terms import language as L
from theory.logic.terms.core import DIVIDE, Const, Lambda, Number, Term, Var, subterms
from theory.logic.terms.sorts import REAL
from theory.logic.terms.unstated import UNSTATED

_a = Var("a")
_b = Var("b")
_x = Var("x")
_between = by_arithmetic(
    "a range bounds the size", (_a <= _x) & (_x <= _b), L.Abs(_x) <= L.Abs(_a) + L.Abs(_b)
)


class Option(NamedTuple):
    """One way to fill the gaps in the hypotheses."""

    weight: Term  # Of the cover; 1 for independent variables.
    sizes: tuple[Term, ...]  # The ends of a range, or the differences.


def stated(facts: Facts, operator: Const) -> Iterator[Theorem]:
    """The assumptions of one kind, at the indices that are in scope."""
    yield from (
        fact for claim, fact in list(facts.context.facts.items()) if claim.operator is operator
    )
    for rule in list(facts.context.rules):
        if rule.conclusion.operator is operator and rule.variables:
            yield from filter(None, [facts.context.fire(rule, {}, NO_HINTS, DEPTH)])


def subjects(facts: Facts) -> list[Term]:
    """What is assumed to have bounded differences."""
    found = [
        fact.claim.operands[at]
        for op, at in ((HasDifferences, 0), (Splits, 1))
        for fact in stated(facts, op)
    ]
    return [subject(W) for subject in found]


def _independent(facts: Facts, domain: Term) -> Iterator[Theorem]:
    """Each ⊢ some family is independent over the domain."""
    yield from (f for f in stated(facts, L.Independent) if f.claim.operands[:2] == (LAW, domain))
    for rule in list(facts.context.rules):
        if rule.conclusion.operator is L.Independent and not rule.premises:
            yield from filter(
                None, [instances(facts.context, rule, rule.conclusion.operands[1], domain)]
            )


def _families(facts: Facts) -> list[Term]:
    """The families that are assumed independent, over whatever range."""
    claims = [*facts.context.facts, *(rule.conclusion for rule in facts.context.rules)]
    return [
        c.operands[2]
        for c in claims
        if c.operator is L.Independent and c.operands[2](W, _x).operator is not L.If
    ]


def counts_in(facts: Facts, terms: Sequence[Term]) -> list[Term]:
    """How many inputs a bound may be about, the likeliest first."""
    found = [part for term in terms for part in parts(term)]
    ranges = [c.operands[1] for c in facts.context.facts if c.operator is L.Independent]
    ranges += [part.operands[0] for part in found if part.operator is L.SUM]
    ends = [r.operands[1] for r in ranges if r.operator is L.Range and r.operands[1].free]
    named = [
        part
        for name in LIKELIEST_COUNTS
        for part in found
        if is_symbol(part) and repr(head_of(part)) == name
    ]
    divisors = [
        u
        for part in found
        if part.operator is DIVIDE
        for u in unknowns(part.operands[1])
        if is_symbol(u)
    ]
    counts = [
        c
        for c in (*ends, *named, *divisors)
        if not any(v.name.startswith(UNSTATED) for v in c.free)
    ]
    return [count for count in dict.fromkeys(counts) if count not in facts.case.levels][:3] or [
        Var("n")
    ]


def family_name(facts: Facts, preferred: Sequence[str]) -> str:
    """An assumed family of independent variables, or else the first name that no family has."""
    claims = (facts.case.problem.claim, *facts.case.given)
    heads = [head_of(family(W, _x)) for family in _families(facts)]
    heads += [head_of(fact.claim.operands[2](W, _x)) for fact in stated(facts, Covered)]
    taken = {
        v.name
        for claim in claims
        for v in claim.free
        if v.subscripts or v.name not in preferred[:1]
    }
    free = (name for name in (*preferred, *FAMILY_NAMES) if name not in taken)
    return next((head.name for head in heads if isinstance(head, Var)), next(free, r"\zeta"))


class Source:
    """A random quantity, as a function of the members of a family."""

    name: str
    domain: Term
    member: Term  # Xᵢ at the index and the outcome.

    def __init__(
        self, facts: Facts, quantity: Term, domain: Term, function: Term, is_dependent: bool
    ) -> None:
        self.facts = facts
        self.quantity = quantity
        self.domain = domain
        self.is_dependent = is_dependent
        self.inside, self.index = facts.within(domain, function)

    @property
    def family(self) -> Term:
        return L.lambdas([W, self.index], self.member)

    @property
    def listed(self) -> str:
        """X₁, …, Xₙ."""

        def one(member: Term) -> str:
            names = [self.facts.printed(part) for part in _components(member)]
            return f"({', '.join(names)})" if names[1:] else names[0]

        if any(v.name.startswith(UNSTATED) for v in self.domain.free):
            return one(self.member)
        return r", \dots, ".join(one(self.family(W, end)) for end in self.domain.operands)

    def independence(self) -> Theorem:
        claim = L.Independent(LAW, self.domain, self.family)
        known = next(
            (fact for fact in _independent(self.facts, self.domain) if fact.claim == claim), None
        )
        return known or self.facts.suppose(
            rf"{self.listed} \text{{ independent}}{self.facts.for_all(self.family)}", claim
        )

    def options(self, terms: Sequence[Term]) -> list[Option]:
        """What is given, completed by guesses from these parts of the bound."""
        raise NotImplementedError

    def spread(self, option: Option) -> Term:
        raise NotImplementedError

    def settle(self, option: Option) -> None:
        """Supposes what is missing, and learns that the quantity is bounded."""
        raise NotImplementedError

    def tails(self, option: Option, positive: Theorem) -> Theorem:
        """⊢ Tails(law, quantity, spread), given that the spread is positive."""
        raise NotImplementedError


def _components(member: Term) -> list[Term]:
    return (
        [c for side in member.operands for c in _components(side)]
        if member.operator is L.pair
        else [member]
    )


class Summed(Source):
    """A sum of bounded terms: Hoeffding's inequality, or Janson's."""

    def __init__(self, facts: Facts, quantity: Term, is_dependent: bool) -> None:
        super().__init__(facts, quantity, quantity.operands[0], quantity.operands[1], is_dependent)
        self.name = "Theorem 2" if is_dependent else "Hoeffding's inequality"
        self.scale, self.core, self.shift = affine(quantity.operands[1](self.index))
        if self.domain.operator is not L.Range or (is_dependent and self.domain.operands[0] != ONE):
            raise Unfit(f"{self.name} needs a sum from 1 to some n")
        covers = [
            f for f in stated(facts, Covered) if L.Range(1, f.claim.operands[1]) == self.domain
        ]
        structures = covers if is_dependent else _independent(facts, self.domain)
        known = [fact.claim.operands[2](W, self.index) for fact in structures]
        leaves = [
            p
            for p in parts(self.core)
            if is_symbol(p) and W in p.operands and self.index in p.operands
        ]
        own = [reduce(L.pair, leaves)] if leaves else []
        fitting = (m for m in (*known, *own) if W not in through_tuple(self.core, m).free)
        if (member := next(fitting, None)) is None:
            raise Unfit(
                f"{self.name} needs terms that are each a function of one variable of a family"
            )
        self.member = member
        self.cover = next(
            (f for f in covers if is_dependent and f.claim.operands[2] == self.family), None
        )
        self._said = list(self.inside.context.consequences(atoms(self.core)))
        self.low = self._end(lower=True)
        self.high = self._end(lower=False)

    def _holds(self, claim: Term) -> Theorem | None:
        return self.inside.context.prove(
            claim, Hints(facts=tuple(self._said)) if self._said else NO_HINTS, 1
        )

    def _end(self, lower: bool) -> Term | None:
        """The best end of the terms' range that the assumptions state."""
        relations = [
            p
            for fact in self._said
            for p in subterms(fact.claim)
            if p.operator in RELATIONS and p.operands and not p.loose
        ]
        ends: list[Term] = []
        for left, right in (r.operands for r in relations if r.operands[0].sort == REAL):
            for one, other in ((left, right), (right, left)):
                scale, core, shift = affine(one.operands[0] if one.operator is L.Abs else one)
                if core == self.core and W not in other.free:
                    sides = (other, -other) if one.operator is L.Abs else (other,)
                    ends += [
                        s if (scale, shift) == (ONE, ZERO) else simplified((s - shift) / scale)
                        for s in sides
                    ]
        ends += [] if is_symbol(self.core) else [ZERO, ONE, Number(-1)]

        def is_below(one: Term, other: Term) -> bool:
            return self._holds(one <= other if lower else other <= one) is not None

        true = [end for end in dict.fromkeys(ends) if is_below(end, self.core)]
        return next(
            (end for end in true if all(is_below(other, end) for other in true)),
            true[0] if true else None,
        )

    def options(self, terms: Sequence[Term]) -> list[Option]:
        case = self.facts.case
        if self.low is not None and self.high is not None:
            ranges = [(self.low, self.high)]
        else:
            guessed = guesses.ranges(terms, self.index, self.domain, case)
            ranges = [
                (a if self.low is None else self.low, b if self.high is None else self.high)
                for a, b in guessed
            ]
        weights = [self.cover.claim.operands[3]] if self.cover else guesses.weights(terms, case)
        if not self.is_dependent:
            weights = [ONE]
        return [Option(w, ends) for w in weights for ends in dict.fromkeys(ranges)]

    def around(self, option: Option, mean: Term, is_guessed: bool) -> Option:
        """The option with a guessed range moved so that the mean lies strictly inside it."""
        low, high = option.sizes
        below = constant_value(mean - low)
        above = constant_value(high - mean)
        if all(room is None or room > 0 for room in (below, above)):
            return option
        if self.low is None and self.high is None:
            half = simplified((high - low) / 2)
            return option._replace(
                sizes=(-half, half) if mean == ZERO else (mean - half, mean + half)
            )
        if is_guessed or self.low is None or self.high is None:
            raise Unfit("the mean that it needs does not lie inside the range of the terms")
        return option

    def spread(self, option: Option) -> Term:
        low, high = option.sizes
        total = L.Sum(self.index, self.domain, (self.scale * (high - low)) ** 2)
        return option.weight * total if self.is_dependent else total

    def settle(self, option: Option) -> None:
        if not self.is_dependent:
            self.structure = self.independence()
        else:
            count = self.domain.operands[1]
            weight = option.weight
            text = rf"{self.listed} \text{{ {COVERED} }} {self.facts.printed(weight)}"
            text += self.facts.for_all(self.family)
            covered = Covered(LAW, count, self.family, weight)
            self.structure = self.cover or self.facts.suppose(
                text, L.natural(count), weight >= 1, covered
            )
        low, high = option.sizes
        claim = (low <= self.core) & (self.core <= high)
        if self.low is None or self.high is None:
            chain = [self.core]
            if self.low is None:
                chain.insert(0, low)
            if self.high is None:
                chain.append(high)
            chain = [L.Abs(self.core), high] if low == -high and len(chain) == 3 else chain
            text = r" \le ".join(map(self.facts.printed, chain)) + self.facts.for_all(claim)
            everywhere = self.inside.suppose(text, L.ForAll(W, claim))
        elif known := self._holds(claim):
            everywhere = rules.generalize(W, known)
        else:
            raise Unfit
        self.ranges = self.inside.closed(everywhere)
        size = logic.detach(_between(a=low, x=self.core, b=high), rules.specialize(everywhere, W))
        self.facts.context.learn(self.inside.closed(rules.generalize(W, size)))

    def tails(self, option: Option, positive: Theorem) -> Theorem:
        by_index = dict(
            zip(("gamma", "d", "a", "b"), (self.scale, self.shift, *option.sizes), strict=True)
        )
        values = {name: Lambda(self.index, value) for name, value in by_index.items()}
        term = self.quantity.operands[1](self.index)
        functions = {
            "q": Lambda(self.index, through_tuple(self.core, self.member)),
            "Y": L.lambdas([self.index, W], term),
        }
        if self.is_dependent:
            from theory.bounds.extensions.covered_tails import janson  # It imports SymPy.

            rule = janson(
                mu=LAW,
                X=self.family,
                N=self.domain.operands[1],
                chi=option.weight,
                **values,
                **functions,
            )
        else:
            rule = concentration.hoeffding(
                mu=LAW, X=self.family, I=self.domain, **values, **functions
            )
        terms = self.inside.closed(
            rules.generalize(W, rules.arithmetic(term.eq(self.scale * self.core + self.shift)))
        )
        self.facts.context.learn(positive)
        return cite(
            self.name, self.facts.meet(without_tuples(rule), self.structure, terms, self.ranges)
        )


class Stable(Source):
    """A function with bounded differences: McDiarmid's inequality, or Theorem 2."""

    def __init__(
        self, facts: Facts, quantity: Term, terms: Sequence[Term], is_dependent: bool
    ) -> None:
        found = stated(facts, Splits if is_dependent else HasDifferences)
        self.known = next(
            (f for f in found if f.claim.operands[is_dependent] == Lambda(W, quantity)), None
        )
        if self.known is None:
            domain, family = _inputs(facts, quantity, terms)
        else:
            domain, family = self.known.claim.operands[1 + is_dependent : 3 + is_dependent]
            domain = L.Range(1, domain) if is_dependent else domain
        sums = [
            p
            for p in parts(facts.case.problem.claim)
            if p.operator is L.SUM and p.operands[0] == domain
        ]
        super().__init__(
            facts,
            quantity,
            domain,
            sums[0].operands[1] if sums else Lambda(Var("i"), ZERO),
            is_dependent,
        )
        self.name = "Theorem 2" if is_dependent else "McDiarmid's inequality"
        self.member = family(W, self.index)

    def options(self, terms: Sequence[Term]) -> list[Option]:
        if self.known is not None:
            *_, weight, differences = self.known.claim.operands
            return [Option(weight if self.is_dependent else ONE, (differences(self.index),))]
        case = self.facts.case
        guessed = guesses.differences(terms, self.index, self.domain, count_of(self.domain), case)
        covers = [fact.claim.operands[3] for fact in stated(self.facts, Covered)]
        weights = (covers or guesses.weights(terms, case)) if self.is_dependent else [ONE]
        return [Option(weight, (c,)) for weight in weights for c in guessed]

    def spread(self, option: Option) -> Term:
        total = L.Sum(self.index, self.domain, option.sizes[0] ** 2)
        return option.weight * total if self.is_dependent else total

    def _values(self, option: Option) -> dict[str, Term]:
        return {
            "f": Lambda(W, self.quantity),
            "X": self.family,
            "beta": Lambda(self.index, option.sizes[0]),
        }

    def settle(self, option: Option) -> None:
        f, family, beta = self._values(option).values()
        first, count = self.domain.operands
        subject, weight, size = map(
            self.facts.printed, (self.quantity, option.weight, option.sizes[0])
        )
        inputs = "" if self.listed in subject else rf" \text{{ {INPUTS} }} {self.listed}"
        if self.is_dependent:
            from theory.bounds.extensions.covered_tails import split_is_bounded  # It imports SymPy.

            text = rf"{subject} \text{{ {SPLITS} }} {weight} "
            text += rf"\text{{ with bounded differences }} {size}{inputs}"
            claims = (
                L.natural(count),
                option.weight >= 1,
                Splits(LAW, f, count, family, option.weight, beta),
            )
            self.premises = [self.known or self.facts.suppose(text + self._range, *claims)]
            rule = split_is_bounded(mu=LAW, N=count, chi=option.weight, **self._values(option))
        else:
            text = rf"{subject} \text{{ {DIFFERENCES} }} {size}{inputs}"
            claim = HasDifferences(f, self.domain, family, beta)
            self.premises = [
                self.independence(),
                self.known or self.facts.suppose(text + self._range, claim),
            ]
            rule = concentration.differences_bound(n=count, **self._values(option))
        if first == ONE:
            bounded = self.facts.meet(rule, self.premises[-1])
            self.facts.context.learn(logic.detach(concentration.largest_size(f=f), bounded))

    @property
    def _range(self) -> str:
        return self.facts.for_all(self.quantity)

    def tails(self, option: Option, positive: Theorem) -> Theorem:
        if self.is_dependent:
            from theory.bounds.extensions.covered_tails import theorem_2

            rule = theorem_2(
                mu=LAW, N=self.domain.operands[1], chi=option.weight, **self._values(option)
            )
        else:
            rule = concentration.mcdiarmid(mu=LAW, I=self.domain, **self._values(option))
        self.facts.context.learn(positive)
        return cite(self.name, self.facts.meet(rule, *self.premises))


def _inputs(facts: Facts, quantity: Term, terms: Sequence[Term]) -> tuple[Term, Term]:
    """The range and the family that a quantity is most likely meant to be a function of."""
    for part, _ in occurrences(quantity):
        lists = [
            at
            for at, operand in enumerate(part.operands)
            if operand.sort.parts[:1] == (REAL,) and W in operand.free
        ]
        if is_symbol(part) and lists and "@" in repr(head_of(part)):
            family, *ends = part.operands[lists[0] : lists[0] + 3]
            return L.Range(*ends), Lambda(W, family)
        if (
            part.operator is L.SUM
            and lists
            and part.operands[0].operator is L.Range
            and part.operands[0].free <= quantity.free
        ):
            leaves = [
                p for p in parts(part.operands[1](_x)) if is_symbol(p) and p.operands == (_x, W)
            ]
            if leaves:
                return part.operands[0], L.lambdas([W, _x], reduce(L.pair, leaves))
    domain = L.Range(
        1,
        _terms_of(core)
        if (core := affine(quantity).core).operator is L.SUM
        else counts_in(facts, terms)[0],
    )
    if families := _families(facts):
        return domain, families[0]
    samples = [
        plain_name(head)
        for p in parts(quantity)[:-1]
        if isinstance(head := head_of(p), Var) and p.operands == (W,)
    ]
    name = family_name(facts, [name for name in samples if name != SAMPLE])
    return domain, L.lambdas([W, _x], Var(name, L.lambdas([_x, W], _x).sort, 1)(_x, W))


def _terms_of(total: Term) -> Term:
    """How many terms a sum of sums has."""
    inner = total.operands[1](_x)
    is_nested = inner.operator is L.SUM and _x not in inner.operands[0].free
    return (
        count_of(total.operands[0]) * _terms_of(inner) if is_nested else count_of(total.operands[0])
    )
