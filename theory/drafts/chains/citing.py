"""Gives a chain's symbols the meanings that they have in the results it cites."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from theory.bounds.results.result import Result
from theory.drafts.chains.links import Link
from theory.drafts.reading.steps import Reading
from theory.drafts.theorems.citations import Citation
from theory.logic.kernel import rules
from theory.logic.kernel.rules import Theorem
from theory.logic.lemmas.order import probability_monotone
from theory.logic.proof import logic
from theory.logic.proof.matching import match
from theory.logic.terms.core import IMPLIES, Lambda, Term, Var, substitute
from theory.logic.terms.language import FORALL
from theory.logic.terms.sorts import REAL, Sort
from theory.printing.plain import plain


class Cited(NamedTuple):
    """One use of a result."""

    citation: Citation
    inequality: Term  # In the chain's symbols.
    values: dict[Var, Term]  # Of the result's class and sample, where another result fixes them.

    def own(self, term: Term) -> Term:
        return substitute(self.citation.own(term), self.values)

    @property
    def hypotheses(self) -> list[Term]:
        return [substitute(formula, self.values) for formula in self.citation.hypotheses]

    @property
    def theorem(self) -> Theorem:
        return rules.instantiate(self.citation.theorem, self.values)

    @property
    def sample(self) -> Term | None:
        """What is drawn at random, if the result holds only with some probability."""
        confidence = self.citation.statement.confidence
        return None if confidence is None else self.own(confidence.sample)

    def opened(self) -> tuple[Theorem, list[Term]]:
        """⊢ the inequality, and the variables and conditions that it stands under.

        For a confidence bound, the likely event is a hypothesis.
        """
        statement = self.citation.statement
        theorem = self.theorem if self.sample is None else rules.assume(self.own(statement.event))
        variables = [statement.uniform_in, statement.for_all and statement.for_all[0]]
        waiting = [self.own(variable) for variable in variables if variable is not None]
        givens = []
        while theorem.claim != self.own(statement.inequality):
            if theorem.claim.operator is FORALL:
                givens.append(waiting.pop(0))
                theorem = rules.specialize(theorem, givens[-1])
            elif theorem.claim.operator is IMPLIES:
                givens.append(theorem.claim.operands[0])
                theorem = logic.detach(theorem, rules.assume(givens[-1]))
            else:
                theorem = logic.conjuncts(theorem)[0]
        return theorem, givens

    def likely(self, theorem: Theorem) -> Theorem:
        """From event ⊢ p conclude that p is as likely as the result's event."""
        chance, level = self.theorem.claim.operands
        law, event = chance.operands
        sample = self.sample
        assert isinstance(sample, Var)
        rule = probability_monotone(mu=law, A=event, B=Lambda(sample, theorem.claim))
        wider = logic.detach(rule, logic.close([sample, event(sample)], theorem))
        return rules.arithmetic(wider.claim.operands[1] >= level, wider, self.theorem)


class Vocabulary:
    """The search sees a notion such as r(h) as one unknown number. `meanings` has its value."""

    def __init__(self, links: Sequence[Link]) -> None:
        results = [(link, link.reason) for link in links if isinstance(link.reason, Result)]
        numeric = frozenset[Sort]().union(*(Citation(result).sorts for _, result in results))
        self.has_points = bool(numeric)
        citations = [(link, Citation(result, numeric)) for link, result in results]
        likely = [pair for pair in citations if pair[1].statement.confidence is not None]
        if likely[1:]:
            raise likely[1][0].error("cites a second confidence bound; a chain may cite only one")
        self.symbols: dict[Term, Var] = {}
        self.meanings: dict[Var, Term] = {}
        self.cited: dict[int, Cited] = {}  # By the number of the link.
        # The confidence bound says what the sample is, so it comes first.
        for link, citation in [*likely, *(pair for pair in citations if pair not in likely)]:
            self.cited[link.number] = self._cite(link, citation)
        self.likely = self.cited[likely[0][0].number] if likely else None
        conditions = (c for cited in self.cited.values() for c in cited.citation.conditions)
        self.conditions = list(dict.fromkeys(conditions))

    def _symbols_for(self, link: Link, citation: Citation) -> list[Var]:
        """A variable for the link's symbol for each of the result's notions."""
        symbols = []
        subjects = citation.subjects(link.reading.claim, self.meanings)
        for subject, name in zip(subjects, citation.names, strict=True):
            if subject is None:
                raise link.error(
                    f"must have one symbol for the result's {plain(name)}, and else only the "
                    "result's letters"
                )
            if not isinstance(subject, Var):
                subject = self.symbols.setdefault(subject, Var(link.reading.printer(subject)))
            symbols.append(subject)
        return symbols

    def _cite(self, link: Link, citation: Citation) -> Cited:
        symbols = self._symbols_for(link, citation)
        values: dict[Var, Term] = {}
        notions = list(zip(symbols, citation.meanings, strict=True))
        for symbol, meaning in notions:
            if symbol in self.meanings:
                unknowns = {variable for variable in meaning.free if variable.sort != REAL}
                found = match(meaning, self.meanings[symbol], unknowns, values)
                if found is None:
                    raise link.error(
                        f"cites a result where {plain(symbol.name)} has another meaning"
                    )
                values = found
        for symbol, meaning in notions:
            value = substitute(meaning, values)
            if symbol not in self.meanings and value in self.meanings.values():
                raise link.error(
                    f"gives {plain(symbol.name)} the meaning of another symbol; "
                    "rename the result's class"
                )
            self.meanings[symbol] = value
        for letter in citation.letters:
            value = substitute(citation.abbreviated.get(letter, letter), values)
            if value != letter and self.meanings.setdefault(letter, value) != value:
                raise link.error(f"cites a result where {plain(letter.name)} has another meaning")
        return Cited(citation, citation.about(symbols), values)

    def abstracted(self, term: Term) -> Term:
        for subject, symbol in self.symbols.items():
            term = logic.with_hole(term, subject)(symbol)
        return term

    def meant(self, term: Term) -> Term:
        return substitute(term, self.meanings)

    def view(self, reading: Reading, *facts: Term) -> Reading:
        """The reading in these symbols, with further hypotheses."""
        hypotheses = [*map(self.abstracted, reading.hypotheses), *facts]
        return replace(reading, claim=self.abstracted(reading.claim), hypotheses=hypotheses)
