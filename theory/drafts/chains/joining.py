"""Proves each link of a chain, and joins the proofs into one theorem."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

from flint import ctx

from theory.drafts.chains.citing import Vocabulary
from theory.drafts.chains.links import Link
from theory.drafts.proving.attempts import Effort, attempt
from theory.drafts.proving.proofs import Attempt
from theory.drafts.proving.step import BITS
from theory.drafts.reading.assumptions import Assumed
from theory.drafts.reading.steps import Reading
from theory.drafts.tasks import Outcome, Result
from theory.drafts.theorems import applied
from theory.drafts.theorems.views import Viewed, with_proved
from theory.drafts.verdict import example_lines
from theory.errors import InputError
from theory.logic.kernel import rules
from theory.logic.kernel.rules import Theorem
from theory.logic.proof import logic
from theory.logic.terms.core import EQ, GE, GT, LE, LT, Const, Term, Var
from theory.logic.terms.language import implication
from theory.logic.terms.sorts import REAL
from theory.printing.plain import plain


class Joined:
    """Raises `InputError` at the first link that is not proved."""

    def __init__(self, links: Sequence[Link]) -> None:
        self.links = links
        self.sign = _overall_sign(links)
        for earlier, link in pairwise(links):
            if earlier.reading.claim.operands[1] != link.reading.claim.operands[0]:
                side = plain(earlier.reading.printer(earlier.reading.as_written.operands[1]))
                raise link.error(
                    f"does not start with {side} as step {earlier.number} has it. If the two look "
                    "alike, say in `assume` which symbols are random or functions"
                )
        self.vocabulary = Vocabulary(links)
        self._refuse_namesakes()
        with ctx.workprec(BITS):
            self.attempts = [self._proved(link) for link in links]
        self.given = self._in_own_symbols()
        self.outer: list[Term] = []  # The variables and conditions inside the probability.
        self.theorem = self._interpreted()

    @cached_property
    def stated(self) -> list[Term]:
        """The user's assumptions."""
        readings = [self.vocabulary.view(link.reading) for link in self.links]
        formulas = (f for r in readings for f in (*r.hypotheses, *r.assumed.structural))
        return list(dict.fromkeys(formulas))

    def _refuse_namesakes(self) -> None:
        """A letter may not be one thing in the chain and another in a result's statement."""
        vocabulary = self.vocabulary
        claims = [vocabulary.abstracted(link.reading.claim) for link in self.links]
        ours = {v for formula in (*claims, *self.stated) for v in formula.free}
        for cited in vocabulary.cited.values():
            statement = cited.citation.statement
            formulas = (*cited.hypotheses, cited.own(statement.inequality))
            theirs = {v for formula in formulas for v in formula.free}
            clashes = {v.name for v in ours - theirs} & {v.name for v in theirs}
            if clashes:
                raise InputError(
                    f"{plain(min(clashes))} is one thing in the chain and another in "
                    f"{statement.title}; use another letter, or `rename` it in the result"
                )

    def _proved(self, link: Link) -> Attempt:
        vocabulary = self.vocabulary
        cited = vocabulary.cited.get(link.number)
        facts = [*vocabulary.conditions, *([cited.inequality] if cited else [])]
        step = link.step
        if vocabulary.cited:
            step = Viewed(step, lambda reading: vocabulary.view(reading, *facts))
        found = named = applied(step, [link.reason] if isinstance(link.reason, str) else [])
        if found is None or found.result is not Result.PROOF:
            found = attempt(step, Effort(is_thorough=True))
        if found.result is Result.PROOF and not found.outcome.conditions:
            if found.proofs[0].theorems[0].claim == step.readings[0][0].claim:
                return found
            raise link.error("is proved only if every E and P has one law; write them alike")
        message = _failure(found.outcome)
        if named is not None and named.result is not Result.PROOF and named.outcome.reason:
            message += f"; {named.outcome.reason}"
        if cited is not None:
            message += f". The result gives {plain(cited.citation.printer(cited.inequality))}"
        raise link.error(message)

    def _in_own_symbols(self) -> Theorem:
        """First side against last, from the assumptions and the cited inequalities."""
        proofs = [found.proofs[0] for found in self.attempts]
        theorem = _transitive([proof.theorems[0] for proof in proofs], self.sign)
        # What makes each side defined and finite belongs to the claim, used or not.
        needed = {*self.stated, *self.vocabulary.conditions}
        for formula in needed.union(*(proof.hypotheses for proof in proofs)):
            theorem = logic.cut(rules.assume(formula), theorem)
        vocabulary = self.vocabulary
        inequalities = [cited.inequality for cited in vocabulary.cited.values()]
        owed = theorem.hypotheses - {*needed, *inequalities, *self.bounded}
        return with_proved(theorem, owed, self._assuming([*self.stated, *vocabulary.conditions]))

    def _assuming(self, formulas: Sequence[Term]) -> Reading:
        structural = {f for link in self.links for f in link.reading.assumed.structural}
        hypotheses = [formula for formula in formulas if formula not in structural]
        return replace(self.links[0].reading, hypotheses=hypotheses, assumed=Assumed())

    @property
    def bounded(self) -> dict[Term, str]:
        """That a symbol is bounded, as it is by default under a mean or a supremum."""
        problems = [found.proofs[0].problem for found in self.attempts]
        return {bound: name for problem in problems for bound, name in problem.defaults.items()}

    def _interpreted(self) -> Theorem:
        """The same about what the symbols mean, with each cited inequality proved."""
        vocabulary = self.vocabulary
        theorem = rules.instantiate(self.given, vocabulary.meanings)
        for cited in vocabulary.cited.values():
            inequality, givens = cited.opened()
            theorem = logic.cut(inequality, theorem)
            if cited is vocabulary.likely:
                self.outer = givens
        if (likely := vocabulary.likely) is not None:
            # What is assumed of the sample, or of a member of the class, restricts the claim.
            bound = {likely.sample, *(given for given in self.outer if isinstance(given, Var))}
            others = theorem.hypotheses - {*self.outer, likely.own(likely.citation.statement.event)}
            self.outer += sorted((h for h in others if not bound.isdisjoint(h.free)), key=repr)
            theorem = likely.likely(logic.close(self.outer, theorem))
        theirs = [h for cited in vocabulary.cited.values() for h in cited.hypotheses]
        numeric = [
            formula
            for formula in (*theirs, *vocabulary.conditions)
            if all(v.sort == REAL for v in formula.free) and formula not in self.stated
        ]
        fixed = [formula for formula in self.stated if vocabulary.meant(formula) == formula]
        return with_proved(theorem, numeric, self._assuming(fixed))


def _overall_sign(links: Sequence[Link]) -> Const:
    signs = [link.reading.claim.operator for link in links]
    for at, link in enumerate(links, 1):
        if {LE, LT} & set(signs[:at]) and {GE, GT} & set(signs[:at]):
            raise link.error("points the other way than an earlier step")
    return next(sign for sign in (LT, GT, LE, GE, EQ) if sign in signs)


def _transitive(theorems: Sequence[Theorem], sign: Const) -> Theorem:
    """The first side against the last. The sides are kept from the arithmetic, which is linear."""
    sides = [theorems[0].claim.operands[0], *(theorem.claim.operands[1] for theorem in theorems)]
    names = [Var(f"{at}§side") for at in range(len(sides))]
    links = []
    for theorem, (left, right) in zip(theorems, pairwise(names), strict=True):
        assert theorem.claim.operator is not None
        links.append(theorem.claim.operator(left, right))
    rule = rules.arithmetic(implication(links, sign(names[0], names[-1])))
    return logic.detach(rules.instantiate(rule, dict(zip(names, sides, strict=True))), *theorems)


def _failure(outcome: Outcome) -> str:
    if outcome.result is Result.PROOF:
        return f"needs more in `assume`: {'; '.join(outcome.conditions)}"
    if outcome.is_verified:
        return f"fails {': '.join(example_lines(outcome.counterexample))}"
    return f"is not proved: {outcome.reason}"
