"""Finds the clauses of a display that claim something, and attaches the others to them."""

import re
from collections.abc import Sequence
from itertools import pairwise

from theory.drafts.english import remarks
from theory.drafts.formulas import vocabulary as known
from theory.drafts.formulas.chains import IMPLYING, SYMBOL, TAG, Chain, Condition
from theory.drafts.formulas.parting import clauses
from theory.drafts.latex.lexer import Token, text_of


def claims_among(found: Sequence[Chain]) -> list[Chain]:
    """The clauses that claim something, each with its conditions and remarks."""
    claims: list[Chain] = []
    leading = Chain()  # It holds what is said before the first claim.
    words = ""
    for at, clause in enumerate(found):
        # A list of conditions goes on after a comma or an "and".
        if not (words and remarks.only_joins(clause.words) and clause.is_range):
            words = clause.words
        if remarks.tells_of_equality(words):  # When the bound is attained is no condition for it.
            continue
        owner = claims[-1] if claims else leading
        has_claim = bool(claims) or any(
            later.signs and not later.is_aside for later in found[at + 1 : at + 9]
        )
        if clause.is_empty:
            _note(owner, words)
        elif has_claim and _attach(owner, clause, words, claims):
            continue
        elif clause.signs:
            _add_claim(claims, clause, leading)
        else:
            _note_stray(owner, clause, claims)
    _doubt_constraints(found)
    _close_equivalences(claims)
    return claims


def _attach(owner: Chain, clause: Chain, words: str, claims: list[Chain]) -> bool:
    """Whether the clause is a condition or a remark, which the owner then has."""
    if words == "is implied by" and claims:
        owner.conditions.append(Condition(clause.tokens, 0))
    elif remarks.CONDITION.match(words) or (not words and _is_later_range(clause, claims)):
        _add_condition(owner, clause, words)
        is_equation = clause.signs and clause.signs[0].text in ("=", ":=")
        if is_equation and remarks.INTRODUCES_DEFINITION.match(words) and not clause.is_range:
            claims.append(clause)
    elif (
        remarks.REASON.match(words)
        or words == "for some"
        or (words and not clause.signs and clause.is_aside)
    ):
        _note(owner, words)
        owner.leans = True
    else:
        return False
    return True


def _is_later_range(clause: Chain, claims: Sequence[Chain]) -> bool:
    return clause.is_range and not all(claim.is_range for claim in claims[-3:])


def _doubt_constraints(found: Sequence[Chain]) -> None:
    """All that follows "or" or "subject to" is said under those words, over any number of rows."""
    words = ""
    for clause in found:
        if remarks.CONSTRAINS.match(clause.words):
            words = clause.words
        if words:
            clause.words = clause.words or words
            clause.doubt = clause.doubt or _stated_with(words)


def _close_equivalences(claims: Sequence[Chain]) -> None:
    """Statements are equivalent if each gives the next, and the last the first."""
    starts = [at for at, claim in enumerate(claims) if not at or claim.words != "iff"]
    for first, end in pairwise([*starts, len(claims)]):
        if end - first > 1 and claims[first].words not in IMPLYING:
            claims[first].conditions.append(Condition(claims[end - 1].tokens, 0))
        elif end - first > 1:
            claims[first].faults[0] = "it stands between two kinds of implication"


def _stated_with(words: str) -> str:
    return f"it is stated with “{' '.join(words.split())}”"


def _note(owner: Chain, words: str) -> None:
    if remarks.RESTRICTS.search(words) and not (words[:1] in "([" and remarks.REASON.match(words)):
        owner.doubt = _stated_with(words)
    owner.leans |= remarks.LEANS.search(words) is not None


def _add_condition(owner: Chain, clause: Chain, words: str) -> None:
    is_universal = remarks.UNIVERSAL.search(words) is not None
    if not remarks.is_plain_condition(words):
        owner.doubt = _stated_with(words)
    elif clause.signs or is_universal:
        owner.conditions.append(Condition(clause.tokens, len(owner.signs), is_universal))
    else:
        _note(owner, words)


def _add_claim(claims: list[Chain], clause: Chain, leading: Chain) -> None:
    clause.conditions[:0] = leading.conditions
    clause.doubt = clause.doubt or leading.doubt
    if clause.words in IMPLYING:
        for part in (*claims[-1:], clause):
            part.doubt = "it is one side of an implication"
        if claims:
            clause.conditions.append(Condition(claims[-1].tokens, 0))
    elif clause.is_aside:
        for part in (*claims[-1:], clause):
            _note(part, clause.words)
    if claims:
        subject = clause.side(0)
        if re.fullmatch(SYMBOL, subject) and subject in text_of(claims[-1].tokens):
            claims[-1].leans = True
        clause.leans |= not remarks.only_joins(clause.words)
    else:
        clause.labels |= leading.labels
    claims.append(clause)


def _note_stray(owner: Chain, clause: Chain, claims: list[Chain]) -> None:
    """What has no relation is a tag, a condition in brackets, or the rest of a side cut short."""
    owner.labels |= clause.labels
    first, *rest = clause.sides[0]
    text = clause.side(0)
    if not claims:
        if any(_is_unknown(token) for token in clause.tokens):
            claims.append(clause)
    elif (
        not rest
        and first.text in ("(", "[")
        and (inner := claims_among(clauses(first.nodes[1:-1])))
        and inner[0].signs
    ):
        owner.leans = True
        owner.conditions += [
            Condition(part.tokens, len(owner.signs)) for part in inner if part.is_range
        ]
    elif not TAG.fullmatch(text) and not re.fullmatch(r"\\[lcv]?dots|\.\.\.", text):
        owner.faults[len(owner.signs)] = f"it is not clear whether “{text[:30]}” belongs to it"


def _is_unknown(token: Token) -> bool:
    """An undefined macro may stand for a relation."""
    return token.is_command and not known.is_known(token.text)
