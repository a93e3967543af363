"""Prints a step as it was read: with its norms, its subscripts on E, and its opaque parts."""

import re
from collections.abc import Sequence

from theory.drafts.reading.family import Family
from theory.drafts.reading.shapes import COORDINATE, OMEGA, SET, template_of
from theory.logic.proof.abbreviation import own_variable
from theory.logic.proof.formulas import conjuncts
from theory.logic.proof.matching import head_of, plain_name
from theory.logic.terms import language as L
from theory.logic.terms.core import (
    AND,
    MULTIPLY,
    POWER,
    Const,
    Lambda,
    Term,
    Var,
    contract,
    substitute,
)
from theory.logic.terms.sorts import BOOL, OUTCOME
from theory.logic.terms.unstated import UNSTATED
from theory.printing.breaks import unbroken
from theory.printing.notation import Binding
from theory.printing.printer import Piece, Printer

_MOMENTS = {L.VARIANCE: "Var", L.COVARIANCE: "Cov"}


class StepPrinter(Printer):
    def __init__(self, scripts: str = "", families: Sequence[Family] = ()) -> None:
        """`scripts` are those of every E and P that has the space's own law."""
        super().__init__()
        self.scripts = scripts
        self.families = families

    def piece(self, term: Term) -> Piece:
        for family in self.families:
            if (found := family.printed(self, term)) is not None:
                return found
        if _is_vector(term):
            return self.piece(term(COORDINATE))
        if term.operator is L.FORALL and _is_vector(term.operands[0]):
            return self.piece(term.operands[0](COORDINATE).operands[1])
        if (
            term.operator is L.sqrt
            and (body := _by_coordinates(term.operands[0])) is not None
            and body.operator is POWER
        ):
            return Piece(self._norm(body.operands[0]))
        if term.operator is AND and _is_unstated(term.operands[0]):
            return self.piece(term.operands[1])
        if term.operator in _MOMENTS:
            return self._by_law(_MOMENTS[term.operator], term.operands[0], term.operands[1:])
        if (body := _by_coordinates(term)) is not None:
            return self._of_vectors(term, body)
        return super().piece(term)

    def formula(self, term: Term) -> Piece:
        return (
            self.piece(term)
            if isinstance(head := head_of(term), Var) and template_of(head)
            else super().formula(term)
        )

    def _norm(self, vector: Term) -> str:
        return self.fence(r"\lVert ", self.text(vector), r"\rVert")

    def _of_vectors(self, term: Term, body: Term) -> Piece:
        if body.operator is MULTIPLY:
            return Piece(
                self.fence(r"\langle ", ", ".join(map(self.text, body.operands)), r"\rangle")
            )
        script = (
            "^2" if body.operator is POWER else "_1" if term.operator is L.SUM else r"_{\infty}"
        )
        return Piece(self._norm(body.operands[0]) + script, Binding.POWER)

    def name(self, variable: Var) -> str:
        return plain_name(variable) if "," in variable.name else super().name(variable)

    def _application(self, term: Term) -> Piece:
        head, arguments = head_of(term), term.operands
        assert isinstance(head, Var)
        if (template := template_of(head)) is not None:
            text = self.filled(template, arguments)
            if term.sort == BOOL and SET in head.name:
                return Piece(rf"{self.text(arguments[-1])} \in {text}", Binding.RELATION)
            is_sum = (
                head.name.startswith("§")
                and re.search(
                    r"\s", re.sub(r"(\\langle|\\\||[({\[]).*(\\rangle|\\\||[)}\]])", "", text)
                )
                is not None
            )
            return Piece(
                text,
                Binding.RELATION if term.sort == BOOL else Binding.SUM if is_sum else Binding.ATOM,
            )
        if COORDINATE in arguments:
            rest = [argument for argument in arguments if argument != COORDINATE]
            head = Var(
                head.name,
                L.lambdas([Var("_", a.sort) for a in rest], term).sort,
                max(0, head.subscripts - 1),
            )
            return super()._application(head(*rest))
        return super()._application(term)

    def filled(self, template: str, arguments: Sequence[Term]) -> str:
        def hole(found: re.Match[str]) -> str:
            at = int(found[2])
            if found[1] == "@":
                return r", \dots, ".join(
                    self(arguments[at](end)) for end in arguments[at + 1 : at + 3]
                )
            is_whole = (
                re.search(r"[{(\[,:;] ?$|mid $", template[: found.start()])
                and template[found.end() :][:1] in "})],:; "
            )
            return unbroken(
                self.text(arguments[at], Binding.SENTENCE if is_whole else Binding.ATOM)
            )

        return re.sub(r"([#@])\{(\d+)\}", hole, template)

    def _large_operator(self, operator: Const, domain: Term, function: Term) -> Piece:
        head = head_of(contract(domain))
        template = (
            template_of(head) if isinstance(head, Var) and head.name.startswith(UNSTATED) else None
        )
        guard = domain(variable := own_variable(function, domain))
        stated = [part for part in conjuncts(guard) if not _is_unstated(part)]
        piece = super()._large_operator(operator, domain, function)
        if template is None and not (
            stated and any(v.name.startswith(UNSTATED) for v in domain.free)
        ):
            return piece
        conditions = ", ".join(map(self, stated))
        limits = (
            conditions
            if len(stated) == len(conjuncts(guard))
            else f"{self.name(variable)} : {conditions}"
        )
        limits = self.filled(template, contract(domain).operands) if template else limits
        return piece._replace(
            text=piece.text.replace(f"_{{{self.name(variable)}}}", f"_{{{limits}}}", 1)
        )

    def _scripts(self, law: Term) -> tuple[str, str]:
        """What follows the E, and what follows its argument."""
        head = head_of(law)
        template = template_of(head) if isinstance(head, Var) else None
        scripts, bar, given = (
            self.scripts if template is None else self.filled(template, law.operands)
        ).partition(r"\mid ")
        return (
            (scripts, f" {bar}{given}" * bool(bar))
            if scripts.count("{") == scripts.count("}")
            else (scripts + bar + given, "")
        )

    def _mean(self, law: Term, function: Term, operator: Const) -> Piece:
        if function.sort.parts[0] != OUTCOME:
            return super()._mean(law, function, operator)
        (scripts, given), body = self._scripts(law), self.formula(function(OMEGA)).text
        sign, left, right = ("P", "(", ")") if operator is L.PROBABILITY else ("E", "[", "]")
        return Piece(rf"\mathbb{{{sign}}}{scripts}" + self.fence(left, body + given, right))

    def _by_law(self, name: str, law: Term, variables: Sequence[Term]) -> Piece:
        (scripts, given), inside = (
            self._scripts(law),
            ", ".join(self.text(variable(OMEGA)) for variable in variables),
        )
        return Piece(rf"\operatorname{{{name}}}{scripts}" + self.fence("(", inside + given, ")"))

    def general(self, term: Term, givens: Sequence[Term]) -> str:
        """A part of a formula, with the variables that it stands under by their own names."""
        return self(substitute(term, {v: _as_written(v) for v in givens if isinstance(v, Var)}))


def _as_written(variable: Var) -> Var:
    return (
        COORDINATE
        if plain_name(variable) == plain_name(COORDINATE)
        else Var(plain_name(variable), variable.sort)
    )


def _is_unstated(guard: Term) -> bool:
    places = (head_of(guard), *guard.operands[: 2 * (guard.operator is L.Range)])
    return any(isinstance(place, Var) and place.name.startswith(UNSTATED) for place in places)


def _is_vector(term: Term) -> bool:
    return isinstance(term, Lambda) and term.variable == COORDINATE


def _by_coordinates(term: Term) -> Term | None:
    """The general term, if this is a sum or a maximum over coordinates."""
    is_fold = (
        term.operator in (L.SUM, L.SUP) and len(term.operands) == 2 and _is_vector(term.operands[1])
    )
    return term.operands[1](COORDINATE) if is_fold else None
