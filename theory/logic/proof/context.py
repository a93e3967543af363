"""What is known at one point of a proof, and the search that proves one step from it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from theory.errors import ProofError
from theory.logic.kernel import rules
from theory.logic.kernel.arithmetic import is_atom
from theory.logic.kernel.rules import Theorem
from theory.logic.proof import logic
from theory.logic.proof.formulas import atoms, conjuncts, oriented
from theory.logic.proof.hints import NO_HINTS, Hint, Hints, Library
from theory.logic.proof.lemma import Lemma
from theory.logic.proof.matching import bound_variable, head_of, match
from theory.logic.proof.rule import Rule, reorient, rules_of
from theory.logic.terms.core import (
    AND,
    EQ,
    IMPLIES,
    LE,
    App,
    Lambda,
    Term,
    Var,
    contract,
    substitute,
)
from theory.logic.terms.language import EXISTS, FORALL, Subset
from theory.logic.terms.sorts import BOOL, REAL

DEPTH = 3  # How many rules may be chained to meet a side condition.
LOOK_UP = -1
_a = Var("a")
_LE_REFLEXIVE = Lemma("a ≤ a", _a <= _a, lambda: rules.arithmetic(_a <= _a))


class Context:
    def __init__(self, library: Library, parent: Context | None = None) -> None:
        self.library = library
        self.level: int = parent.level + 1 if parent else 0
        self.facts: dict[Term, Theorem] = dict(parent.facts) if parent else {}
        self.rules: list[Rule] = list(parent.rules) if parent else []
        self.proved: dict[Term, Theorem] = dict(parent.proved) if parent else {}
        self._failed: dict[Term, int] = {}
        self._children: dict[tuple[Term, ...], Context] = {}

    def learn(self, theorem: Theorem) -> None:
        self._failed.clear()
        self._children.clear()
        self.proved[theorem.claim] = theorem
        found = rules_of(theorem.claim, lambda: theorem)
        for rule in found:
            if not rule.variables and all(
                atom.operator is not FORALL for p in rule.premises for atom in atoms(p)
            ):
                self.facts[rule.theorem.claim] = rule.theorem
            if rule.variables or rule.premises:
                self.rules.append(rule)
            if rule.conclusion.operator is Subset:
                self.learn(_with_conclusion_unfolded(rule))

    def assuming(self, *assumptions: Term) -> Context:
        """A context one level deeper."""
        if assumptions not in self._children:
            child = self._children[assumptions] = Context(self.library, self)
            for assumption in assumptions:
                child.learn(rules.assume(assumption))
        return self._children[assumptions]

    def fresh(self, function: Term) -> Var:
        """A new variable for the argument of `function`. Go one level deeper to use it."""
        return bound_variable(function, f"§{self.level}")

    def require(self, goal: Term, hint: Hint = ()) -> Theorem:
        theorem = self.prove(goal, Hints.of(hint))
        if theorem is None:
            raise ProofError(f"cannot prove {goal}")
        return theorem

    def meet(self, implication: Theorem, *first: Theorem) -> Theorem | None:
        """The conclusion of an implication, given its first premises. The rest are proved here."""
        implication = logic.detach(implication, *first)
        while implication.claim.operator is IMPLIES:
            premise = self.prove(implication.claim.operands[0])
            if premise is None:
                return None
            implication = logic.detach(implication, premise)
        return implication

    def prove(self, goal: Term, hints: Hints = NO_HINTS, depth: int = DEPTH) -> Theorem | None:
        if goal in self.proved:
            return self.proved[goal]
        if hints is NO_HINTS and self._failed.get(goal, LOOK_UP - 1) >= depth:
            return None
        theorem = next(
            (t for t in self._attempts(oriented(goal), hints, depth) if t is not None), None
        )
        if theorem is None:
            if hints is NO_HINTS:
                self._failed[goal] = depth
            return None
        self.proved[goal] = reorient(theorem, goal)
        return self.proved[goal]

    def _attempts(self, goal: Term, hints: Hints, depth: int) -> Iterator[Theorem | None]:
        operator = goal.operator
        operands = goal.operands
        yield self.facts.get(goal)
        yield next((fact for fact in hints.facts if fact.claim == goal), None)
        if (operator is EQ or operator is LE) and operands[0] == operands[1]:
            yield rules.reflexivity(operands[0]) if operator is EQ else _LE_REFLEXIVE(a=operands[0])
        if depth == LOOK_UP:
            return
        for solver in self.library.solvers:
            yield solver(self, goal)
        if operator is FORALL or operator is IMPLIES or operator is AND:
            yield self._introduce(goal, hints, depth)
            return
        yield from self._by_rules(goal, hints, depth)
        if operator is EQ:
            yield self._congruence(contract(operands[0]), contract(operands[1]), hints, depth)
        if operator is EXISTS:
            yield self._witness(goal, hints, depth)
        elif operator is not None and is_atom(goal) and operator.definition is not None:
            meaning = self.prove(logic.unfolding(goal).claim.operands[1], hints, depth)
            yield meaning and logic.folded(goal, meaning)
        if not is_atom(goal) or hints.facts or any(goal in atoms(fact) for fact in self.facts):
            yield self._arithmetic(goal, hints, depth)

    def _by_rules(self, goal: Term, hints: Hints, depth: int) -> Iterator[Theorem | None]:
        if depth:
            for rule in hints.rules:
                yield self.apply(rule, goal, hints.without(rule), depth - 1)
            for rule in (*reversed(self.rules), *_rules(self.library.facts)):
                # A rule that concludes x = y fits every equation, so it gets only known premises.
                yield self.apply(rule, goal, NO_HINTS, depth - 1 if rule.triggers else LOOK_UP)
        if goal.operator in (EQ, LE) and hints is not NO_HINTS:
            for rule in _rules(self.library.descents):
                yield self.apply(rule, goal, hints, depth)

    def _introduce(self, goal: Term, hints: Hints, depth: int) -> Theorem | None:
        if goal.operator is AND:
            left = self.prove(goal.operands[0], hints, depth)
            right = left and self.prove(goal.operands[1], hints, depth)
            return left and right and logic.both(left, right)
        if goal.operator is FORALL:
            variable = self.fresh(goal.operands[0])
            body = self.assuming().prove(goal.operands[0](variable), hints, depth)
            return body and rules.generalize(variable, body)
        premise, conclusion = goal.operands
        body = self.assuming(premise).prove(conclusion, hints, depth)
        return body and rules.discharge(premise, body)

    def _congruence(self, left: Term, right: Term, hints: Hints, depth: int) -> Theorem | None:
        if isinstance(left, Lambda) or isinstance(right, Lambda):
            variable = self.fresh(left if isinstance(left, Lambda) else right)
            body = self.assuming().prove(left(variable).eq(right(variable)), hints, depth)
            return body and logic.abstraction(variable, body)
        if not (isinstance(left, App) and left.head == head_of(right)):
            return None
        if hints is NO_HINTS and not is_atom(left):
            return None
        equations = self._each(map(Term.eq, left.operands, right.operands), hints, depth)
        return None if equations is None else logic.congruence(left.head, equations)

    def _witness(self, goal: Term, hints: Hints, depth: int) -> Theorem | None:
        predicate = goal.operands[0]
        unknown = bound_variable(predicate, "§w")
        body = predicate(unknown)
        first = body.operands[0] if body.operator is AND else body
        matches = (match(oriented(first), fact, {unknown}) for fact in self.facts)
        for witness in (*hints.witnesses, *(found[unknown] for found in matches if found)):
            if witness.sort == unknown.sort and (
                body_holds := self.prove(predicate(witness), hints, depth)
            ):
                return logic.exists_introduction(goal, witness, body_holds)
        return None

    def _each(self, goals: Iterable[Term], hints: Hints, depth: int) -> list[Theorem] | None:
        theorems = []
        for goal in goals:
            theorem = self.prove(goal, hints, depth)
            if theorem is None:
                return None
            theorems.append(theorem)
        return theorems

    def apply(
        self, rule: Rule, goal: Term, hints: Hints = NO_HINTS, depth: int = DEPTH
    ) -> Theorem | None:
        """Prove the goal as an instance of the rule's conclusion."""
        if found := rule.matches(rule.conclusion, goal):
            return self.fire(*found, hints, depth)
        if goal.operator is EQ and (
            found := rule.matches(rule.conclusion, goal.operands[1].eq(goal.operands[0]))
        ):
            mirrored = self.fire(*found, hints, depth)
            return mirrored and logic.symmetric(mirrored)
        return None

    def fire(self, rule: Rule, values: dict[Var, Term], hints: Hints, depth: int) -> Theorem | None:
        """The rule's conclusion, if its premises hold. Known facts supply any missing values."""
        missing = rule.variables - values.keys()
        if not missing:
            premises = self._each((substitute(p, values) for p in rule.premises), hints, depth)
            return (
                None
                if premises is None
                else logic.detach(rules.instantiate(rule.theorem, values), *premises)
            )
        for premise in (part for whole in rule.premises for part in conjuncts(whole)):
            if missing.isdisjoint(premise.free):
                continue
            for fact in (*(oriented(f.claim) for f in hints.facts), *self.facts):
                more = match(oriented(premise), fact, rule.variables, values)
                if (
                    more
                    and len(more) > len(values)
                    and (theorem := self.fire(rule, more, hints, depth))
                ):
                    return theorem
        return None

    def consequences(self, known: Sequence[Term]) -> Iterator[Theorem]:
        """What the general facts say of these atoms."""
        for rule in [rule for rule in self.rules if rule.variables]:
            for sorted_rule, values in _instances(rule, known):
                if theorem := self.fire(sorted_rule, values, NO_HINTS, DEPTH - 1):
                    yield theorem

    def _arithmetic(self, goal: Term, hints: Hints, depth: int) -> Theorem | None:
        premises = _Premises(self, goal, hints.facts)
        for _ in range(2):
            premises.add_by_tactics(hints)
            if depth:
                premises.add_by_hinted_rules(hints, depth - 1)
        for _ in range(3):
            premises.add_signs()
        if depth:
            premises.add_by_assumed_rules(depth - 1)
        premises.add_facts()
        try:
            return rules.arithmetic(goal, *premises.theorems.values())
        except ProofError:
            return None


class _Premises:
    """The theorems that arithmetic is given for one goal."""

    def __init__(self, context: Context, goal: Term, given: Iterable[Theorem]) -> None:
        self.context = context
        self.goal = goal
        self.theorems = {theorem.claim: theorem for theorem in given}
        self._tried: set[object] = set()

    def _atoms(self) -> list[Term]:
        claims = (self.goal, *self.theorems)
        return list(dict.fromkeys(atom for claim in claims for atom in atoms(claim)))

    def _add(self, theorem: Theorem | None) -> None:
        if theorem is not None:
            self.theorems[theorem.claim] = theorem

    def _is_new(self, *attempt: object) -> bool:
        """True the first time that it is asked of an attempt."""
        is_new = attempt not in self._tried
        self._tried.add(attempt)
        return is_new

    def add_by_tactics(self, hints: Hints) -> None:
        for tactic in hints.tactics * 2:
            for atom in self._atoms():
                if self._is_new(tactic, atom):
                    self._add(tactic(self.context, atom))

    def add_by_hinted_rules(self, hints: Hints, depth: int) -> None:
        # Arithmetic sees an implication with no variables as it stands, among the facts.
        for rule in [rule for rule in hints.rules if rule.variables or rule.sort_variables]:
            for sorted_rule, values in list(_instances(rule, self._atoms())):
                if self._is_new(sorted_rule, frozenset(values.items())):
                    self._add(self.context.fire(sorted_rule, values, hints.without(rule), depth))

    def add_signs(self) -> None:
        for rule in _rules(self.context.library.signs):
            for sorted_rule, values in list(_instances(rule, self._atoms())):
                if self._is_new(sorted_rule, frozenset(values.items())):
                    self._add(rules.instantiate(sorted_rule.theorem, values))

    def add_by_assumed_rules(self, depth: int) -> None:
        present = set(self._atoms())
        for rule in self.context.rules:
            for sorted_rule, values in list(_instances(rule, self._atoms())):
                is_new = self._is_new(rule, frozenset(values.items()))
                if is_new and _within(substitute(rule.conclusion, values), present):
                    self._add(self.context.fire(sorted_rule, values, NO_HINTS, depth))

    def add_facts(self) -> None:
        count = -1
        while count < len(self.theorems):
            count = len(self.theorems)
            present = set(self._atoms())
            for claim, fact in self.context.facts.items():
                if not present.isdisjoint(atoms(claim)) and _within(claim, present):
                    self._add(fact)


def _instances(rule: Rule, known: Sequence[Term]) -> Iterator[tuple[Rule, dict[Var, Term]]]:
    """The ways in which the rule's conclusion speaks of the known atoms."""
    for trigger in rule.triggers:
        for atom in known:
            if found := rule.matches(trigger, atom):
                yield from ((found[0], values) for values in _extend(*found, known))


def _rules(lemmas: Iterable[Lemma]) -> Iterator[Rule]:
    return (rule for lemma in lemmas for rule in lemma.rules)


def _within(claim: Term, present: set[Term]) -> bool:
    """Whether a fact brings in no compound atom of its own. Those that do must be named in `by`."""
    return all(
        atom in present or (isinstance(atom, Var) and atom.sort in (REAL, BOOL))
        for atom in atoms(claim)
    )


def _extend(
    rule: Rule, values: dict[Var, Term], known: Sequence[Term]
) -> Iterator[dict[Var, Term]]:
    """Bind what one trigger left open by matching the others."""
    pending = [t for t in rule.triggers if not (t.free & rule.variables) <= values.keys()]
    if not pending:
        yield values
    for atom in known if pending else ():
        more = match(pending[0], atom, rule.variables, values)
        if more and len(more) > len(values):
            yield from _extend(rule, more, known)


def _with_conclusion_unfolded(rule: Rule) -> Theorem:
    conclusion = logic.detach(rule.theorem, *map(rules.assume, rule.premises))
    return logic.close(
        [*sorted(rule.variables, key=repr), *rule.premises], logic.unfolded(conclusion)
    )
