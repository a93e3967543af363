"""A theorem taken apart into variables, premises and a conclusion, ready to be matched."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, lru_cache

from theory.logic.kernel import rules
from theory.logic.kernel.rules import Theorem
from theory.logic.proof import logic
from theory.logic.proof.formulas import atoms, oriented
from theory.logic.proof.matching import bound_variable, head_of, match, match_sorts
from theory.logic.terms.core import AND, IMPLIES, Term, Var, resort, resort_variable
from theory.logic.terms.language import FORALL
from theory.logic.terms.sorts import Sort

_a, _b = Var("a"), Var("b")


def reorient(theorem: Theorem, claim: Term) -> Theorem:
    """Turn a ≤ b into the claim b ≥ a, or the like."""
    if theorem.claim == claim:
        return theorem
    have, want = head_of(theorem.claim), head_of(claim)
    left, right = theorem.claim.operands
    return logic.detach(rules.instantiate(_mirror(have, want), {_a: left, _b: right}), theorem)


@cache
def _mirror(have: Term, want: Term) -> Theorem:
    return rules.arithmetic(have(_a, _b).implies(want(_b, _a)))


@lru_cache(maxsize=10_000)
def _resorted(pattern: Term, sorts: tuple[tuple[Sort, Sort], ...]) -> Term:
    return resort(pattern, dict(sorts))


@dataclass(frozen=True, eq=False)
class Rule:
    """premises → conclusion, for all values of the variables. It is proved when first needed."""

    variables: frozenset[Var]
    premises: tuple[Term, ...]
    conclusion: Term
    derive: Callable[[], Theorem]
    sort_variables: bool
    preset: Mapping[Var, Term] = field(default_factory=dict)
    _instances: dict[frozenset[tuple[Sort, Sort]], Rule] = field(default_factory=dict)

    @cached_property
    def theorem(self) -> Theorem:
        return self.derive()

    @cached_property
    def triggers(self) -> tuple[Term, ...]:
        """The atoms of the conclusion whose presence in a goal makes the rule worth using."""
        compound = [atom for atom in atoms(self.conclusion) if atom not in self.variables]
        return tuple([atom for atom in compound if head_of(atom) not in self.variables] or compound)

    def matches(self, pattern: Term, term: Term) -> tuple[Rule, dict[Var, Term]] | None:
        """This rule at the sorts, and with the values, that turn its part `pattern` into `term`."""
        head = head_of(pattern)
        if head not in self.variables and pattern.operator is not term.operator:
            return None
        sorts: dict[Sort, Sort] = {}
        if self.sort_variables:
            presets_fit = all(v.sort.match(value.sort, sorts) for v, value in self.preset.items())
            if not (presets_fit and match_sorts(pattern, term, sorts)):
                return None
        rule = self.at_sorts(sorts)
        values = match(
            _resorted(pattern, tuple(sorts.items())) if sorts else pattern,
            term,
            rule.variables,
            rule.preset,
        )
        return None if values is None else (rule, values)

    def at_sorts(self, sorts: Mapping[Sort, Sort]) -> Rule:
        key = frozenset((old, new) for old, new in sorts.items() if old != new)
        if key and key not in self._instances:
            self._instances[key] = Rule(
                frozenset(resort_variable(v, sorts) for v in self.variables),
                tuple(resort(premise, sorts) for premise in self.premises),
                resort(self.conclusion, sorts),
                lambda: rules.instantiate_sorts(self.theorem, dict(key)),
                False,
                {resort_variable(v, sorts): value for v, value in self.preset.items()},
            )
        return self._instances[key] if key else self

    def with_values(self, values: Mapping[Var, Term]) -> Rule:
        preset = {v: value for v, value in values.items() if v in self.variables}
        return replace(self, derive=lambda: self.theorem, preset=preset, _instances={})


def rules_of(
    claim: Term,
    derive: Callable[[], Theorem],
    variables: frozenset[Var] = frozenset(),
    general: bool = False,
) -> tuple[Rule, ...]:
    """One rule for each conjunct that `claim` concludes, under its quantifiers and implications."""

    def split(
        claim: Term,
        derive: Callable[[], Theorem],
        variables: frozenset[Var],
        premises: tuple[Term, ...],
    ) -> Iterator[Rule]:
        if claim.operator is FORALL:
            variable = bound_variable(claim.operands[0], f"§r{len(variables)}")
            body = claim.operands[0](variable)
            yield from split(
                body, lambda: rules.specialize(derive(), variable), variables | {variable}, premises
            )
        elif claim.operator is IMPLIES:
            premise, rest = claim.operands
            yield from split(
                rest,
                lambda: logic.detach(derive(), rules.assume(premise)),
                variables,
                (*premises, premise),
            )
        elif claim.operator is AND:
            yield from split(
                claim.operands[0], lambda: logic.conjuncts(derive())[0], variables, premises
            )
            yield from split(
                claim.operands[1], lambda: logic.conjuncts(derive())[1], variables, premises
            )
        else:

            def finish() -> Theorem:
                theorem = reorient(derive(), oriented(claim))
                for premise in reversed(premises):
                    theorem = rules.discharge(premise, theorem)
                return theorem

            used = variables & claim.free.union(*(premise.free for premise in premises))
            yield Rule(used, premises, oriented(claim), finish, general)

    return tuple(split(claim, derive, variables, ()))
