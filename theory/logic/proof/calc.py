"""A proof as its author writes it: facts and chains of relations, each with one reason."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar

from theory.errors import ProofError
from theory.logic.kernel import rules
from theory.logic.kernel.rules import Theorem
from theory.logic.proof import logic
from theory.logic.proof.abbreviation import Abbreviation, Gloss
from theory.logic.proof.context import Context
from theory.logic.proof.hints import Hint, Library
from theory.logic.proof.lemma import Lemma
from theory.logic.proof.matching import head_of
from theory.logic.proof.transcript import Block, Entry, Line, Remark
from theory.logic.terms.core import EQ, GE, GT, IMPLIES, LE, LT, Const, Operand, Term, Var, as_term
from theory.logic.terms.language import implication, lambdas

_Found = TypeVar("_Found")


class StepError(ProofError):
    """A step does not follow. `reason` names it."""

    def __init__(self, reason: str, detail: object) -> None:
        super().__init__(f'the step "{reason}" fails: {detail}')
        self.reason = reason


class Proof:
    def __init__(self, hypotheses: Sequence[Term], library: Library) -> None:
        self.hypotheses = tuple(hypotheses)
        self.context = Context(library).assuming(*hypotheses)
        self.transcript: list[Entry] = []
        self._last: Theorem | None = None

    @property
    def last(self) -> Theorem:
        """The latest fact. After a block, that is the block's last fact in general form."""
        if self._last is None:
            raise ProofError("nothing has been proved here yet")
        return self._last

    def open_with(self, argument: Callable[[Proof], _Found]) -> _Found:
        """Begin with steps that other proofs from the same hypotheses share. They run only once."""
        if self.transcript or self._last is not None:
            raise ProofError("a shared opening must come first")
        opening, found = _opening(self.hypotheses, self.context.library, argument)
        self.context, self.transcript = (
            Context(self.context.library, opening.context),
            list(opening.transcript),
        )
        self._last = opening.last
        return found  # type: ignore[no-any-return]

    def know(self, theorem: Theorem) -> Theorem:
        self.context.learn(theorem)
        self._last = theorem
        return theorem

    def abbreviate(self, abbreviations: Sequence[Abbreviation]) -> None:
        self.transcript += abbreviations

    def say(self, *words: str | Term) -> None:
        self.transcript.append(Remark(words))

    def let(
        self, symbol: Var, parameters: Sequence[Var], meaning: Term, gloss: Gloss | None = None
    ) -> Term:
        """Name a term for the reader. The kernel sees only the term."""
        self.transcript.append(Abbreviation(symbol, tuple(parameters), meaning, gloss))
        return lambdas(parameters, meaning)

    def note(self, claim: Term, reason: str = "a side condition", by: Hint = ()) -> Theorem:
        """Prove a fact that a reader would not ask to see."""
        return self.know(self.step(claim, reason, by))

    def have(self, claim: Term, reason: str, by: Hint = ()) -> Theorem:
        """Prove a relation, as a line of the proof."""
        theorem = self.note(claim, reason, by)
        self.show(claim, reason)
        return theorem

    def step(self, claim: Term, reason: str, by: Hint) -> Theorem:
        with _named(reason):
            return self.context.require(claim, by)

    def show(self, claim: Term, reason: str, continues: bool = False) -> None:
        if claim not in self.context.proved:
            raise StepError(reason, "a line may show only what has been proved")
        self.transcript.append(Line(claim, reason, continues))

    def calc(self, start: Operand) -> Chain:
        return Chain(self, as_term(start))

    def apply(
        self, theorem: Theorem, values: Mapping[Var, Operand], reason: str, by: Hint = ()
    ) -> Theorem:
        """An instance of an earlier theorem, with its hypotheses proved here."""
        result = logic.instance(
            theorem, {variable: as_term(value) for variable, value in values.items()}
        )
        for hypothesis in result.hypotheses:
            result = logic.cut(self.step(hypothesis, reason, by), result)
        return self.know(result)

    def meet(self, implication: Theorem, reason: str) -> Theorem:
        """The conclusion of an implication, with its premises proved here."""
        while implication.claim.operator is IMPLIES:
            implication = logic.detach(
                implication, self.step(implication.claim.operands[0], reason, ())
            )
        return self.know(implication)

    @contextmanager
    def given(self, *givens: Term, saying: Gloss = ()) -> Iterator[None]:
        """A block about arbitrary variables, and under assumptions."""
        assumptions, start = (
            [given for given in givens if not isinstance(given, Var)],
            len(self.transcript),
        )
        with self._inside(assumptions):
            yield
            if assumptions:
                self.transcript[start:] = [Block(assumptions, saying, self.transcript[start:])]
            with _named("an arbitrary variable"):
                result = logic.close(givens, self.last)
        self.know(result)

    @contextmanager
    def obtain(self, variable: Var, existence: Theorem) -> Iterator[Theorem]:
        """A block about something that is known to exist."""
        chosen = existence.claim.operands[0](variable)
        with self._inside([chosen]):
            yield rules.assume(chosen)
            result = logic.exists_elimination(existence, variable, self.last)
        self.know(result)

    @contextmanager
    def _inside(self, assumptions: Sequence[Term]) -> Iterator[None]:
        outer = self.context
        self.context, self._last = Context(outer.library, outer), None
        for assumption in assumptions:
            self.context.learn(rules.assume(assumption))
        try:
            yield
        finally:
            self.context = outer


@cache
def _opening(
    hypotheses: tuple[Term, ...], library: Library, argument: Callable[[Proof], Any]
) -> tuple[Proof, Any]:
    proof = Proof(hypotheses, library)
    return proof, argument(proof)


@contextmanager
def _named(reason: str) -> Iterator[None]:
    try:
        yield
    except StepError:
        raise
    except ProofError as error:
        raise StepError(reason, error) from None


class Chain:
    """start R₁ a R₂ b ..., from which `qed` concludes the relation between the two ends."""

    def __init__(self, proof: Proof, start: Term) -> None:
        self.proof, self.start, self.end = proof, start, start
        self.links: list[Theorem] = []

    def eq(self, to: Operand, reason: str = "", by: Hint = ()) -> Chain:
        return self._link(EQ, to, reason, by)

    def le(self, to: Operand, reason: str = "", by: Hint = ()) -> Chain:
        return self._link(LE, to, reason, by)

    def lt(self, to: Operand, reason: str = "", by: Hint = ()) -> Chain:
        return self._link(LT, to, reason, by)

    def ge(self, to: Operand, reason: str = "", by: Hint = ()) -> Chain:
        return self._link(GE, to, reason, by)

    def _link(self, relation: Const, to: Operand, reason: str, by: Hint) -> Chain:
        claim = relation(self.end, to)
        self.links.append(self.proof.step(claim, reason or "a side calculation", by))
        if reason:
            self.proof.show(claim, reason, continues=len(self.links) > 1)
        self.end = as_term(to)
        return self

    def qed(self) -> Theorem:
        used = {link.claim.operator for link in self.links}
        relation = next((r for r in (LT, GT, IMPLIES, LE, GE) if r in used), EQ)
        if relation is EQ:
            result = self.links[0]
            for link in self.links[1:]:
                result = logic.replace_right(result, link)
            return self.proof.know(result)
        # The arithmetic is only transitivity, so it is done on variables.
        sides = [self.start, *(link.claim.operands[1] for link in self.links)]
        names = [Var(f"side{position}") for position in range(len(sides))]
        shapes = [head_of(link.claim)(*names[at : at + 2]) for at, link in enumerate(self.links)]
        transitivity = rules.arithmetic(implication(shapes, relation(names[0], names[-1])))
        instance = rules.instantiate(transitivity, dict(zip(names, sides, strict=True)))
        return self.proof.know(logic.detach(instance, *self.links))


def lemma(library: Library, *statement: Term) -> Callable[[Callable[[Proof], object]], Lemma]:
    """State premises and a conclusion. The decorated function proves enough to make that plain."""
    *premises, conclusion = statement

    def declare(argue: Callable[[Proof], object]) -> Lemma:
        def derive() -> Theorem:
            proof = Proof(premises, library)
            argue(proof)
            theorem = proof.step(conclusion, argue.__name__, ())
            for premise in reversed(premises):
                theorem = rules.discharge(premise, theorem)
            return theorem

        return Lemma(argue.__name__.replace("_", " "), implication(premises, conclusion), derive)

    return declare


def by_arithmetic(name: str, *statement: Term) -> Lemma:
    """A lemma that arithmetic proves outright."""
    claim = implication(statement[:-1], statement[-1])
    return Lemma(name, claim, lambda: rules.arithmetic(claim))
