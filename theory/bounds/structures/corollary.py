"""An instance of a result, simplified, and proved by the kernel like any other."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, fields
from functools import reduce
from typing import Any

from theory.bounds.structures.simplifying import TIDYING, Rewrite, simplification
from theory.bounds.structures.steps import Rewording, as_steps
from theory.logic.kernel.rules import Theorem
from theory.logic.proof import logic
from theory.logic.proof.abbreviation import Abbreviation, Gloss
from theory.logic.proof.calc import Proof
from theory.logic.proof.context import Context
from theory.logic.proof.statement import Confidence, Statement
from theory.logic.proof.transcript import Entry
from theory.logic.terms.core import ADD, EQ, IMPLIES, Term, Var, resort, resort_variable, substitute
from theory.logic.terms.language import FORALL, Range
from theory.logic.terms.sorts import Sort

_SIMPLIFIED = "The last bound, simplified, is the claim."


@dataclass(frozen=True, kw_only=True, eq=False)
class Corollary(Statement):
    told: Collection[Term] = ()  # Hypotheses that the setting states in words.
    assumed: Gloss = ()  # What the hypotheses take for granted about the structure.
    solution: Term | None = None  # The conclusions are claimed only where this holds.
    shorthands: Sequence[Abbreviation] = ()  # For the page alone: SymPy gets what they stand for.

    @property
    def event(self) -> Term:
        if self.solution is None:
            return super().event
        conclusion = reduce(Term.__and__, self.also, self.inequality)
        return restated(
            self, inequality=self.solution.implies(conclusion), also=(), solution=None
        ).event


def restated(statement: Statement, **changes: Any) -> Corollary:
    return Corollary(
        **{field.name: getattr(statement, field.name) for field in fields(statement)} | changes
    )


def summands(term: Term) -> list[Term]:
    return [*summands(term.operands[0]), term.operands[1]] if term.operator is ADD else [term]


def is_published(statement: Statement) -> bool:
    """Whether a proof can cite it by its number in the paper. Otherwise it has to prove it."""
    return re.fullmatch(r"thm\d[ab]?|thm6\.\d|eq\d", statement.id) is not None


def cited(statement: Statement) -> str:
    """How a proof refers to a result: Theorem 4b, Equation (8), or its title."""
    if number := re.fullmatch(r"thm(\d[.\da-z]*)", statement.id):
        return f"Theorem {number[1]}"
    return re.sub(r"^The ", "the ", re.split(r":| \((?=\D)", statement.title)[0])


@dataclass(frozen=True)
class Substitution:
    """Terms for variables, with whatever sorts that takes."""

    values: Mapping[Var, Term]

    @property
    def sorts(self) -> dict[Sort, Sort]:
        sorts: dict[Sort, Sort] = {}
        for variable, value in self.values.items():
            variable.sort.match(value.sort, sorts)
        return sorts

    def variable(self, variable: Var) -> Var:
        return resort_variable(variable, self.sorts)

    @property
    def rewording(self) -> Rewording:
        return Rewording(self, self.variable)

    def __call__(self, term: Term) -> Term:
        return substitute(
            resort(term, self.sorts), {self.variable(v): x for v, x in self.values.items()}
        )


def corollary(
    general: Statement,
    values: Mapping[Var, Term],
    *,
    given: Sequence[Term] = (),
    prepare: Callable[[Proof], object] = lambda _: None,
    rewrites: Sequence[Rewrite] = TIDYING,
    reason: str,
    retold: Sequence[Entry] = (),
) -> Corollary:
    """The general result at these values.

    `prepare` argues from the new hypotheses, `given`. Those of the general result that then follow
    are dropped. A proof that cannot cite the general result has its steps `retold`.
    """
    put = Substitution(values)
    opening = Proof(given, general.library)
    prepare(opening)
    theorem = logic.instance(general.theorem, values)
    known = opening.context
    needed = [put(hypothesis) for hypothesis in general.hypotheses]
    context = known.assuming(*(h for h in needed if h not in known.proved))

    def simpler(term: Term, within: Context = context) -> Term:
        return simplification(within, term, rewrites).claim.operands[1]

    theorem = logic.transport(simplification(context, theorem.claim, rewrites), theorem)
    hypotheses = dict.fromkeys(given)
    equivalences = []
    for old, hypothesis in zip(general.hypotheses, needed, strict=True):
        if hypothesis in known.proved:
            continue
        equivalences.append(simplification(context, hypothesis, rewrites))
        kept = _without_idle_index(equivalences[-1].claim.operands[1])
        if kept == old or not _is_evident(kept, known):
            hypotheses[kept] = None

    def argue(proof: Proof, statement: Statement) -> None:
        proof.transcript += _before(opening.transcript, retold)
        for fact in known.proved.values():
            proof.context.proved.setdefault(fact.claim, fact)
        proof.know(_from_new_hypotheses(proof, theorem, equivalences, hypotheses))
        if statement.confidence is not None:
            proof.say(_SIMPLIFIED if retold else f"Apply {reason}, and simplify.")
        else:
            for claim in (statement.inequality, *statement.also):
                proof.have(
                    claim, "the steps above" if retold else reason, by=proof.note(statement.claim)
                )

    member = (
        None
        if general.for_all is None
        else (put.variable(general.for_all[0]), put(general.for_all[1]))
    )
    inside = context if member is None else context.assuming(member[1](member[0]))
    conclusions = [simpler(put(claim), inside) for claim in (general.inequality, *general.also)]
    drawn = general.confidence
    solution = restated(general).solution
    return restated(
        general,
        argument=argue,
        hypotheses=list(hypotheses),
        inequality=conclusions[0],
        also=conclusions[1:],
        confidence=drawn
        and Confidence(put.variable(drawn.sample), simpler(put(drawn.law)), drawn.level),
        for_all=member,
        solution=None if solution is None else simpler(put(solution), inside),
        setting=put_in(general.setting, lambda term: simpler(put(term))),
        abbreviations=[
            Rewording(lambda term: simpler(put(term), inside), put.variable).abbreviation(a)
            for a in general.abbreviations
        ],
        parts={name: simpler(put(term), inside) for name, term in general.parts.items()},
    )


def put_in(words: Gloss, change: Callable[[Term], Term]) -> Gloss:
    return [word if isinstance(word, str) else change(word) for word in words]


def _before(opening: Sequence[Entry], retold: Sequence[Entry]) -> list[Entry]:
    """The opening and then the retold steps, which can use the names that it gives."""
    named = [entry for entry in opening if isinstance(entry, Abbreviation)]
    rest = [entry for entry in opening if not isinstance(entry, Abbreviation)]
    return (
        [*named, *as_steps(rest, "The cover."), *retold] if retold and rest else [*opening, *retold]
    )


def _without_idle_index(claim: Term) -> Term:
    """p for `p for all j in a range`, where p does not mention j."""
    if claim.operator is FORALL:
        index = logic.hole(claim.operands[0].sort.parts[0])
        body = claim.operands[0](index)
        if (
            body.operator is IMPLIES
            and body.operands[0].operator is Range
            and index not in body.operands[1].free
        ):
            return body.operands[1]
    return claim


def _is_evident(claim: Term, known: Context) -> bool:
    """Whether the new hypotheses settle it, if it is an identity or is on their own symbols."""
    body = (
        claim.operands[0](logic.hole(claim.operands[0].sort.parts[0]))
        if claim.operator is FORALL
        else claim
    )
    is_identity = body.operator is EQ and body.operands[0] == body.operands[1]
    symbols = {variable for fact in known.facts for variable in fact.free}
    return (is_identity or claim.free <= symbols) and known.prove(claim) is not None


def _from_new_hypotheses(
    proof: Proof, theorem: Theorem, equivalences: Sequence[Theorem], hypotheses: Collection[Term]
) -> Theorem:
    """Prove each hypothesis that the theorem still has in its old form."""
    by_old_form = {equivalence.claim.operands[0]: equivalence for equivalence in equivalences}
    for _ in range(2):  # Simplifying one hypothesis may have used another.
        for old in theorem.hypotheses - set(hypotheses):
            if old in by_old_form:
                new = proof.step(by_old_form[old].claim.operands[1], "a hypothesis, simplified", ())
                theorem = logic.cut(
                    logic.transport(logic.symmetric(by_old_form[old]), new), theorem
                )
            else:
                theorem = logic.cut(
                    proof.step(old, "a hypothesis of the general result", ()), theorem
                )
    return theorem
