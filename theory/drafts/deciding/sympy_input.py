"""A SymPy relation as a step. It goes through LaTeX, so that one set of rules reads all input."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import count, islice
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from theory.errors import InputError
from theory.logic.bridge.from_sympy import from_sympy
from theory.logic.bridge.limits import with_oriented_limits
from theory.logic.bridge.properties import kind_unless_real, properties
from theory.logic.bridge.ranges import Ranged
from theory.logic.terms.core import Term, Var, subterms
from theory.logic.terms.language import PI
from theory.logic.terms.sorts import REAL
from theory.printing.names import checked_symbol, spell
from theory.printing.printer import Printer


def as_latex(relation: Any) -> tuple[str, list[str]]:
    """The relation, and what SymPy assumes of its symbols."""
    _check_is_relation(relation)
    symbols = _Symbols(relation)
    term = from_sympy(relation)
    if r"\pi" in symbols.names.values() and PI in subterms(term):
        raise InputError("a symbol named pi cannot stand beside the constant")
    assume: list[str] = []
    known: list[Term] = []
    for variable in sorted(term.free, key=repr):
        assume += symbols.declarations(variable)
        if variable.sort is REAL:
            known += symbols.facts(variable, variable)
    return symbols.printer(with_oriented_limits(term, known)), assume


def _check_is_relation(relation: Any) -> None:
    if isinstance(relation, bool) or relation is sympy.true or relation is sympy.false:
        raise InputError(
            f"SymPy has already reduced this to {relation}; build it with evaluate=False, or pass "
            "LaTeX"
        )
    if not isinstance(relation, sympy.core.relational.Relational | sympy.And):
        kind = type(relation).__name__
        raise InputError(f"a step or an assumption must be LaTeX or a SymPy relation, not {kind}")


def _spelling(name: str) -> str:
    numbered = re.fullmatch(r"([A-Za-z]+)(\d+)", name)
    return checked_symbol(spell(f"{numbered[1]}_{numbered[2]}" if numbered else name))


class _Symbols:
    """The symbols, indexed families and functions of one relation."""

    def __init__(self, relation: Any) -> None:
        symbols = relation.atoms(sympy.Symbol)
        ranged = [symbol for symbol in symbols if isinstance(symbol, Ranged)]
        self.ranges = [condition for symbol in ranged for condition in symbol.conditions()]
        # A result's M and the user's own M are one number.
        owners = [symbol for symbol in symbols if symbol not in ranged]
        owners += {call.func for call in relation.atoms(AppliedUndef)}
        self.names = {owner.name: _spelling(owner.name) for owner in (*owners, *ranged)}
        if len(set(self.names.values())) < len(self.names) or _has_namesakes(owners):
            raise InputError(
                f"two different symbols in {relation} would be written alike; rename one"
            )
        self.assumptions = {owner.name: _assumptions(owner) for owner in owners}
        for base in relation.atoms(sympy.IndexedBase):
            self.assumptions[base.name] = base.assumptions0
        self.printer = Printer(names=self.names)

    def facts(self, variable: Var, value: Term) -> list[Term]:
        """What is assumed of the variable, said of one of its values."""
        stated = properties(self.assumptions.get(variable.name, {}), value)
        return [*stated, *(formula for formula in self.ranges if variable in formula.free)]

    def declarations(self, variable: Var) -> Iterator[str]:
        """In LaTeX: what kind of thing the variable is, and what is assumed of it."""
        name = self.names[variable.name]
        if kind := kind_unless_real(self.assumptions.get(variable.name, {})):
            # The step is then `unread`, and its reason quotes this.
            yield rf"{name} \text{{ {kind}}}"
            return
        if variable.sort is REAL:
            yield rf"{name} \text{{ real}}"
        elif not variable.subscripts:
            yield rf"{name} \text{{ function}}"
        arguments = list(islice(_fresh(self.names.values()), _arity(variable)))
        for fact in self.facts(variable, variable(*arguments)):
            text = self.printer.sentence(fact)
            if arguments and not variable.subscripts:
                text += rf" \text{{ for all }} {', '.join(map(self.printer, arguments))}"
            yield text


def _has_namesakes(owners: Sequence[Any]) -> bool:
    return len({owner.name for owner in owners}) < len(owners)


def _assumptions(owner: Any) -> Mapping[str, bool | None]:
    return dict(
        owner.assumptions0 if isinstance(owner, sympy.Symbol) else owner.default_assumptions
    )


def _arity(variable: Var) -> int:
    sort = variable.sort
    arity = 0
    while sort.is_function:
        sort = sort.parts[1]
        arity += 1
    return arity


def _fresh(taken: Collection[str]) -> Iterator[Var]:
    """Variables that are not written like any of the user's."""
    names = (letter + "'" * primes for primes in count() for letter in ("ell", "j", "k", "t", "s"))
    return (Var(name) for name in names if spell(name) not in taken)
