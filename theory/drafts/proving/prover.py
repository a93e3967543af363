"""Sets a step up for the proof search, and checks the result against the step as read."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

from theory.drafts.reading.problem import Obligation, Problem, boundedness
from theory.drafts.refuting.constraints import Constraint
from theory.drafts.refuting.hunt import Hunt
from theory.logic.kernel import rules
from theory.logic.kernel.arithmetic import Effort
from theory.logic.kernel.rules import Theorem
from theory.logic.lemmas.quotients import EVERYTHING
from theory.logic.proof import logic
from theory.logic.proof.context import Context
from theory.logic.proof.formulas import RELATIONS, oriented
from theory.logic.proof.tactics import unfolded_throughout
from theory.logic.search import prover
from theory.logic.search.calculus import critical_points
from theory.logic.search.methods import Search
from theory.logic.search.saturation import described
from theory.logic.search.scope import Budget, Exhausted, Sample, Scope
from theory.logic.terms import language as L
from theory.logic.terms.core import EQ, IMPLIES, LE, LT, Lambda, Term, Var, contract
from theory.logic.terms.sorts import REAL

_ABBREVIATIONS = (L.PROBABILITY, L.VARIANCE, L.COVARIANCE, L.INF, L.root, L.sinh, L.cosh, L.tanh)
SIDE_WORK = 150
_WORK_AFTER_FAILURE = 15  # The step is then conditional, or open, whatever the others come to.


class Prover:
    def __init__(
        self, problem: Problem, hunt: Hunt, extra: Sequence[Term] = (), defaults: bool = True
    ) -> None:
        self.problem = problem
        self.effort = Effort.NORMAL  # For the side conditions.
        self.samples = [Sample(trial, {}) for trial in hunt.samples]
        plugged = [family.search for family in problem.reading.families]
        self.search = Search(prover.search.strategy, [*prover.FAMILIES, *plugged])
        given = [
            *problem.hypotheses,
            *problem.reading.assumed.structural,
            *problem.conventions,
            *extra,
        ]
        given += problem.defaults if defaults else ()
        self.allowed = frozenset(given)
        facts = [rules.assume(formula) for formula in dict.fromkeys(given)]
        facts = [
            logic.transport(unfolded_throughout(fact.claim, _ABBREVIATIONS), fact) for fact in facts
        ]
        self.equations: list[Theorem] = []
        while found := next(
            ((at, e) for at, fact in enumerate(facts) if (e := self._as_definition(fact))), None
        ):
            self.equations.append(found[1])
            facts = [
                logic.transport(logic.replacing(f.claim, found[1]), f)
                for at, f in enumerate(facts)
                if at != found[0]
            ]
        self.facts = facts
        self.context = Context(EVERYTHING)
        for fact in facts:
            self.context.learn(fact)
        for sign in filter(None, map(self._sign_of_bound, facts)):
            self.context.learn(sign)

    def _sign_of_bound(self, fact: Theorem) -> Theorem | None:
        """⊢ b ≥ 0, from |Xᵢ| ≤ b for all i."""
        body = next(Constraint.parts_of(fact.claim)).body
        if body == fact.claim or oriented(body).operator not in (LE, LT):
            return None
        size, bound = oriented(body).operands
        if size.operator is not L.Abs or not isinstance(bound, Var) or bound not in fact.claim.free:
            return None
        if any(sign in self.context.facts for sign in map(oriented, (bound > 0, bound >= 0))):
            return None
        with suppress(Exhausted):
            scope = self._scope(Budget(_WORK_AFTER_FAILURE))
            return scope.arithmetic(bound >= 0, [_at_one_end(scope, fact, 0)])
        return None

    @staticmethod
    def _as_definition(fact: Theorem) -> Theorem | None:
        """⊢ x = t, where t lacks x."""
        for turn in (False, True) if fact.claim.operator is EQ else ():
            symbol, meaning = fact.claim.operands[turn], fact.claim.operands[not turn]
            if isinstance(symbol, Var) and symbol.sort == REAL and symbol not in meaning.free:
                return logic.symmetric(fact) if turn else fact
        return None

    def _prepared(self, formula: Term) -> Theorem:
        """⊢ formula = the same without abbreviations and defined symbols."""
        same = unfolded_throughout(formula, _ABBREVIATIONS)
        for equation in self.equations:
            same = logic.replace_right(same, logic.replacing(same.claim.operands[1], equation))
        return same

    def _scope(self, budget: Budget) -> Scope:
        return Scope(Context(EVERYTHING, self.context), self.samples, budget, self.search)

    def prove(
        self, formula: Term, budget: Budget | None = None, learn: bool = False
    ) -> Theorem | None:
        """A theorem of exactly this formula, from nothing but the step's own assumptions."""
        same = self._prepared(formula)
        budget = budget or Budget(SIDE_WORK, effort=self.effort)
        found = prover.deepening(self._scope(budget), same.claim.operands[1])
        if found is None:
            return None
        if learn:
            self.context.learn(found)
        theorem = logic.transport(logic.symmetric(same), found)
        return theorem if theorem.claim == formula and theorem.hypotheses <= self.allowed else None

    @cached_property
    def unmet_obligations(self) -> list[Obligation]:
        return [obligation for obligation, theorem in self._obligations if theorem is None]

    @property
    def definedness(self) -> list[Theorem]:
        return [theorem for _, theorem in self._obligations if theorem is not None]

    @cached_property
    def _obligations(self) -> list[tuple[Obligation, Theorem | None]]:
        found = []
        work = SIDE_WORK
        for obligation in self.problem.obligations:
            theorem = self.prove(obligation.formula, Budget(work, effort=self.effort))
            found.append((obligation, theorem))
            if theorem is None and self.effort is not Effort.NORMAL:
                work = _WORK_AFTER_FAILURE
        return found

    @cached_property
    def finiteness(self) -> tuple[list[Theorem], Term | None]:
        """That each mean and supremum in the claim is finite, or the first not known to be."""
        claim, proved = self._prepared(self.problem.claim).claim.operands[1], list[Theorem]()
        for part, formula in boundedness(claim):
            theorem = self.prove(formula, learn=True) or self._by_a_value(part, formula, claim)
            if theorem is None:
                return proved, part
            proved.append(theorem)
        return proved, None

    def _by_a_value(self, supremum: Term, formula: Term, claim: Term) -> Theorem | None:
        """A supremum may be bounded by the other side of the claim, or by its best value."""
        if formula.operator is not L.BoundedAbove:
            return None
        domain, function = supremum.operands
        sides = [
            side for side in claim.operands if side.sort == REAL and not any(boundedness(side))
        ]
        points = (
            critical_points(self._scope(Budget(SIDE_WORK)), domain, function)
            if function.sort.parts[0] == REAL
            else []
        )
        meaning = logic.unfolding(formula).claim.operands[1]
        for limit in (*sides, *(-side for side in sides), *map(function, points)):
            if bound := self.prove(meaning.operands[0](limit)):
                theorem = logic.folded(formula, logic.exists_introduction(meaning, limit, bound))
                self.context.learn(theorem)
                return theorem
        return None

    def contradiction(self) -> bool:
        """Whether the kernel can derive falsehood from the assumptions."""
        scope = self._scope(Budget(SIDE_WORK))
        scope.samples = []
        try:
            ground = list(
                {
                    (f := _at_one_end(scope, g, end)).claim: f for g in self.facts for end in (0, 1)
                }.values()
            )
            if any(self._is_empty(scope, fact.claim) for fact in ground):
                return True
            ground = [fact for fact in ground if fact.claim.operator is not L.FORALL]
            if described(scope, L.FALSE, *ground).close(tidy=False):
                return True
        except Exhausted:
            return False
        for fact in ground[::-1][:6]:
            if fact.claim.operator in RELATIONS and fact.claim.operands[0].sort == REAL:
                low, high = oriented(fact.claim).operands
                scope = self._scope(Budget(SIDE_WORK // 2))
                scope.samples = []
                strict = [high < low, *([low < high] if fact.claim.operator is EQ else [])]
                options = [high <= low] if oriented(fact.claim).operator is LT else strict
                if any(prover.deepening(scope, option) for option in options):
                    return True
        return False

    @staticmethod
    def _is_empty(scope: Scope, claim: Term) -> bool:
        if claim.operator is not L.NonEmpty or not isinstance(contract(claim.operands[0]), Lambda):
            return False
        member = scope.fresh(claim.operands[0])
        return bool(scope.side(~claim.operands[0](member)))


def _at_one_end(scope: Scope, fact: Theorem, end: int) -> Theorem:
    """A general assumption at the first or the last of its indices, and at some outcome."""
    while fact.claim.operator is L.FORALL:
        point: Term = Var("§any", fact.claim.operands[0].sort.parts[0])
        body = fact.claim.operands[0](point)
        if body.operator is IMPLIES and body.operands[0].operator is L.Range:
            point = body.operands[0].operands[end]
        fact = rules.specialize(fact, point)
        if fact.claim.operator is IMPLIES and (guard := scope.side(fact.claim.operands[0])):
            fact = logic.detach(fact, guard)
    return fact
