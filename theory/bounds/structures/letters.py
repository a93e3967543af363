"""Keeps a user's symbols apart from ours. Theirs keep their letters, and ours move aside."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import count
from string import ascii_letters

from theory.bounds.structures.corollary import Corollary, restated
from theory.bounds.structures.steps import Rewording
from theory.logic.kernel import rules
from theory.logic.proof.abbreviation import Abbreviation
from theory.logic.proof.calc import Proof
from theory.logic.proof.matching import bound_variable, head_of, plain_name
from theory.logic.proof.statement import Confidence, Statement
from theory.logic.proof.transcript import Block, Entry, terms_of
from theory.logic.terms.core import Lambda, Term, Var, substitute, subterms

_MARK = "§user"
# The letters that come to mind for another, best first.
_NEIGHBOURS = {
    "w": ("omega",), "i": ("k", "l"), "j": ("k", "l"), "p": ("k", "l"), "q": ("f", "g", "psi"),
    "h": ("f", "g"), "S": ("X", "Z"), "D": ("P", "mu"), "N": ("M",), "W": ("V",), "L": ("Lambda",),
    "t": ("s", "tau"), "T": ("V",), "G": ("F",), "C": ("A",), "I": ("J",), "r": ("R",),
}  # fmt: skip
_CONFUSING = {*"deEloOPR"}


def marked(symbol: Var) -> Var:
    """A user's symbol, as a variable that no result has."""
    return Var(symbol.name + _MARK, symbol.sort, symbol.subscripts)


def spare_letters(clashes: Iterable[str], taken: Collection[str]) -> dict[str, str]:
    """For each letter another, which is not taken."""
    moves: dict[str, str] = {}
    for letter in sorted(clashes):
        moves[letter] = next(
            other for other in _others(letter) if other not in (*taken, *moves.values())
        )
    return moves


def _others(letter: str) -> Iterator[str]:
    yield from _NEIGHBOURS.get(letter, ())
    same_case = [other for other in reversed(ascii_letters) if other.isupper() == letter.isupper()]
    for other in (letter.swapcase(), *same_case):
        if len(other) == 1 and other not in _CONFUSING:
            yield other
    yield from (letter + "'" * primes for primes in count(1))


def variables_in(terms: Iterable[Term]) -> set[Var]:
    """The free ones and the bound ones."""
    parts = (part for term in terms for part in subterms(term))
    named = (part.variable if isinstance(part, Lambda) else part for part in parts)
    return {part for part in named if isinstance(part, Var)}


def terms_in(entries: Sequence[Entry]) -> list[Term]:
    """Those that a reader sees, and those of the definitions."""
    return [*terms_of(entries), *_defining(entries)]


def _defining(entries: Sequence[Entry]) -> Iterator[Term]:
    for entry in entries:
        if isinstance(entry, Abbreviation):
            yield from (entry.symbol, entry.value)
        elif isinstance(entry, Block):
            yield from _defining(entry.entries)


def respelling(moves: Mapping[str, str], unmark: bool = False) -> Rewording:
    """Moves our letters, free or bound. A decorated one, such as r̂, follows its letter."""

    def variable(old: Var) -> Var:
        name = plain_name(old)
        if old.name.endswith(_MARK):
            return Var(name, old.sort, old.subscripts) if unmark else old
        letter, _, accent = name.partition("_")
        if name in moves:
            return Var(moves[name], old.sort, old.subscripts)
        if letter in moves and accent in ("hat", "tilde"):
            return Var(f"{moves[letter]}_{accent}", old.sort, old.subscripts)
        return old

    def rebound(term: Term, depth: int) -> Term:
        if isinstance(term, Lambda):
            new = variable(bound_variable(term, ""))
            opened = Var(f"{new.name}§s{depth}", new.sort, new.subscripts)
            return Lambda(opened, rebound(term(opened), depth + 1))
        return head_of(term)(*(rebound(operand, depth) for operand in term.operands))

    def respelled(term: Term) -> Term:
        term = substitute(term, {old: variable(old) for old in term.free})
        return rebound(term, 0) if moves else term

    return Rewording(respelled, variable)


def in_users_letters(statement: Statement) -> Statement:
    """The same result with its marked symbols as the user typed them."""
    free = statement.claim.free.union(*(hypothesis.free for hypothesis in statement.hypotheses))
    theirs = {plain_name(v) for v in free if v.name.endswith(_MARK)}
    if not theirs:
        return statement
    old = restated(statement)
    setting = [word for word in old.setting if isinstance(word, Term)]
    entries = [*old.abbreviations, *old.shorthands, *statement.proof.transcript]
    variables = variables_in([old.claim, *old.hypotheses, *setting, *terms_in(entries)])
    ours = {plain_name(v) for v in variables if not v.name.endswith(_MARK)}
    new = respelling(spare_letters(ours & theirs, ours | theirs), unmark=True)

    def argue(proof: Proof, _: Statement) -> None:
        proof.transcript += new.entries(statement.proof.transcript)
        proof.know(rules.instantiate(statement.theorem, {v: new.variable(v) for v in free}))

    return restated(_reworded(old, new), argument=argue)


def _reworded(old: Corollary, new: Rewording) -> Corollary:
    def optional(term: Term | None) -> Term | None:
        return None if term is None else new.term(term)

    drawn = old.confidence
    return restated(
        old,
        hypotheses=[new.term(hypothesis) for hypothesis in old.hypotheses],
        told=[new.term(hypothesis) for hypothesis in old.told],
        inequality=new.term(old.inequality),
        also=[new.term(claim) for claim in old.also],
        confidence=drawn
        and Confidence(new.variable(drawn.sample), new.term(drawn.law), new.term(drawn.level)),
        provided=optional(old.provided),
        solution=optional(old.solution),
        for_all=old.for_all and (new.variable(old.for_all[0]), new.term(old.for_all[1])),
        uniform_in=optional(old.uniform_in),
        setting=new.words(old.setting),
        assumed=new.words(old.assumed),
        abbreviations=[new.abbreviation(named) for named in old.abbreviations],
        shorthands=[new.abbreviation(named) for named in old.shorthands],
        parts={name: new.term(term) for name, term in old.parts.items()},
    )
