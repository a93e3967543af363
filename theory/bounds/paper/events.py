"""The last step of every confidence bound: a likely event implies the one that is claimed."""

from theory.bounds.paper.setting import S
from theory.logic.kernel import rules
from theory.logic.kernel.rules import Theorem
from theory.logic.lemmas.probability import union_bound
from theory.logic.proof.calc import Proof
from theory.logic.proof.statement import Statement
from theory.logic.terms.core import Term, Var
from theory.logic.terms.sorts import set_of


def event_of(likely: Theorem, sample: Term = S) -> Term:
    """The event in P(event) ≥ level."""
    return likely.claim.operands[0].operands[1](sample)


def confidence_term(statement: Statement) -> Term:
    """The last summand of a bound."""
    return statement.inequality.operands[1].operands[1]


def name_event(
    proof: Proof, likely: Theorem, reason: str, sample: Var = S, name: str = "E_cal"
) -> Term:
    """Show a confidence bound as a line, with a name for its event."""
    event = event_of(likely, sample)
    proof.let(Var(name, set_of(sample.sort)), [sample], event)
    proof.show(likely.claim, reason)
    return event


def for_member(proof: Proof, event: Term, member: Term) -> Theorem:
    """What an assumed event about all members of a class says of one."""
    return proof.meet(rules.specialize(proof.note(event), member), "the assumed event")


def conclude(
    proof: Proof,
    statement: Statement,
    *likely: Theorem,
    reason: str = "this event follows from the likely one",
) -> None:
    """The statement, once the last fact is that its event follows from one or two likely ones."""
    implication = proof.last
    claimed = statement.claim.operands[0]
    chances = [theorem.claim.operands[0] for theorem in likely]
    if len(likely) == 1:
        proof.note(chances[0] <= claimed, "one event implies the other", by=implication)
        proof.have(statement.claim, reason, by=[proof.last, *likely])
    else:
        events = {name: chance.operands[1] for name, chance in zip("AB", chances, strict=True)}
        joint = union_bound.at(**events)
        proof.note(
            claimed >= chances[0] + chances[1] - 1, "the union bound", by=[joint, implication]
        )
        proof.have(statement.claim, "the union bound over the two events", by=[proof.last, *likely])
