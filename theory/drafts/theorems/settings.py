"""What “R is as in Theorem 6.2” means, and the kernel's proof that the theorem's bound follows."""

from collections.abc import Sequence
from functools import cache, cached_property, reduce

from theory.bounds.results.catalogue import find
from theory.bounds.results.result import general
from theory.drafts.theorems.citations import Citation
from theory.logic.kernel import rules
from theory.logic.kernel.rules import Theorem
from theory.logic.proof import logic
from theory.logic.search.logarithms import deep
from theory.logic.terms.core import Term, Var, substitute
from theory.logic.terms.language import Exists, define
from theory.logic.terms.sorts import BETA


class Setting:
    """Some class, sample and cover meet the result's hypotheses and give its notions these values.

    Hypotheses on the numbers in the bound stay outside, where a step can prove them.
    """

    def __init__(self, id: str) -> None:
        self.citation = citation = Citation(general(find(id)), frozenset([BETA]))
        self.parameters = [*citation.holes, *citation.letters]
        self._equations = list(map(Term.eq, citation.holes, citation.meanings))
        self._inner = [h for h in citation.hypotheses if h not in citation.conditions]
        self._body = reduce(Term.__and__, [*self._equations, *self._inner])
        self._hidden = sorted(self._body.free - set(self.parameters), key=repr)
        meaning = reduce(lambda body, hidden: Exists(hidden, body), self._hidden, self._body)
        self.predicate = define(f"as_in_{id}", self.parameters, meaning)

    def of(self, subjects: Sequence[Term]) -> Term:
        """That these are the result's notions."""
        return self.predicate(*subjects, *self.citation.letters)

    def bound(self, assumption: Term) -> Term:
        """The inequality that follows from an assumption of this setting."""
        return substitute(self.citation.pattern, self._values(assumption))

    def proof(self, assumption: Term) -> Theorem:
        """The assumption and the citation's conditions ⊢ `bound`."""
        return rules.instantiate(self._lemma, self._values(assumption))

    def conditions(self, assumption: Term) -> list[Term]:
        return [substitute(c, self._values(assumption)) for c in self.citation.conditions]

    def _values(self, assumption: Term) -> dict[Var, Term]:
        return dict(zip(self.parameters, assumption.operands, strict=True))

    @cached_property
    def _lemma(self) -> Theorem:
        equations = [rules.assume(equation) for equation in self._equations]
        same = deep(rules.reflexivity(self.citation.pattern), equations)
        theorem = logic.transport(logic.symmetric(same), self.citation.theorem)
        rest = rules.assume(self._body)
        for _ in range(len(self._equations) + len(self._inner) - 1):
            rest, last = logic.conjuncts(rest)
            theorem = logic.cut(last, theorem)
        theorem = logic.cut(rest, theorem)
        formula = self._body
        for hidden in self._hidden:
            formula = Exists(hidden, formula)
            theorem = logic.exists_elimination(rules.assume(formula), hidden, theorem)
        return logic.cut(logic.unfolded(rules.assume(self.predicate(*self.parameters))), theorem)


@cache
def setting(id: str) -> Setting:
    return Setting(id)
