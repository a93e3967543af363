"""The proof of a general result, retold for one structure with short names for its N and χ."""

from collections.abc import Callable, Mapping, Set
from dataclasses import replace

from theory.bounds.paper.setting import N, i
from theory.bounds.structures.corollary import Substitution, is_published
from theory.bounds.structures.letters import respelling, spare_letters, terms_in, variables_in
from theory.bounds.structures.steps import Rewording, as_steps
from theory.bounds.structures.wording import FRACTIONAL_WEIGHT
from theory.logic.proof.abbreviation import Abbreviation, own_variable
from theory.logic.proof.matching import head_of, plain_name
from theory.logic.proof.statement import Statement
from theory.logic.proof.transcript import Entry
from theory.logic.terms.core import Lambda, Number, Term, Var, subterms
from theory.logic.terms.language import SUM, Range, Sum


class Retelling:
    def __init__(self, general: Statement, letters: Set[str]) -> None:
        """The structure needs these letters for itself."""
        self.general = general
        self.letters = letters
        terms = [general.claim, *terms_in([*general.abbreviations, *general.proof.transcript])]
        self.in_proof = {plain_name(variable) for variable in variables_in(terms)}

    def shorthands(self, count: Term, weight: Term, longest: int) -> list[Abbreviation]:
        """Names for N and χ, where they have more parts than the longest that goes unnamed."""
        taken = self.letters | (self.in_proof - {N.name})
        moves = spare_letters(taken & {N.name, FRACTIONAL_WEIGHT.name}, taken)
        return [
            Abbreviation(Var(moves.get(symbol.name, symbol.name)), (), term)
            for symbol, term in ((N, count), (FRACTIONAL_WEIGHT, weight))
            if term.free and len(list(subterms(term))) > longest
        ]

    def steps(
        self, values: Mapping[Var, Term], is_stated: Callable[[Abbreviation], bool]
    ) -> list[Entry]:
        """The proof at these values, unless the result can be cited."""
        general = self.general
        if is_published(general):
            return []
        free = general.claim.free.union(*(hypothesis.free for hypothesis in general.hypotheses))
        put = Substitution({v: x for v, x in values.items() if v in free})
        local = self.in_proof - {plain_name(v) for v in free}
        taken = self.letters | {v.name for x in put.values.values() for v in x.free}
        aside = respelling(spare_letters(taken & local, taken | self.in_proof))
        new = Rewording(
            lambda term: _without_single_sums(put(aside.term(term))),
            lambda symbol: put.variable(aside.variable(symbol)),
        )
        # Those that the statement defines are used in silence.
        named = [replace(a, gloss=()) if is_stated(a) else a for a in general.abbreviations]
        return new.entries([*named, *as_steps(general.proof.transcript, "The bound.")])


def _without_single_sums(term: Term) -> Term:
    """f(1) for the sum of f(j) over the one class of i.i.d. data, and n for its size."""
    if isinstance(term, Lambda):
        variable = own_variable(term)
        return Lambda(variable, _without_single_sums(term(variable)))
    if term.operator is SUM and term.operands[0] == Range(1, 1):
        return _without_single_sums(term.operands[1](1))
    if term.operator is SUM and term.operands[0].operator is Range:
        first, last = term.operands[0].operands
        if first == Number(1) and term == Sum(i, term.operands[0], 1):
            return last
    return head_of(term)(*map(_without_single_sums, term.operands))
