"""What a user asks of a result: a structure, a symbol to solve for, values and names."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from theory.bounds.derived.building import Derived
from theory.bounds.derived.targets import TOLERANCES, within_epsilon
from theory.bounds.results.naming import by_symbol, symbol_name
from theory.bounds.results.presentation import Presentation
from theory.bounds.results.values import exact
from theory.bounds.structures.conditions import isolated
from theory.bounds.structures.corollary import Corollary
from theory.bounds.structures.letters import in_users_letters
from theory.bounds.structures.specialising import fixed_sizes, has_cover, specialised
from theory.bounds.structures.structure import Structure, as_structure
from theory.errors import InputError
from theory.logic.proof.statement import Statement
from theory.logic.terms.core import Var
from theory.printing.names import spell


@dataclass(frozen=True, kw_only=True)
class Request:
    structure: Any = None
    solve_for: str | None = None
    set: Mapping[str, object] | None = None
    rename: Mapping[str, str] | None = None

    def refined(self, later: Request) -> Request:
        """With whatever the later request gives."""
        return Request(
            structure=self.structure if later.structure is None else later.structure,
            solve_for=self.solve_for if later.solve_for is None else later.solve_for,
            set=by_symbol(self.set, "set") | by_symbol(later.set, "set"),
            rename=by_symbol(self.rename, "rename") | by_symbol(later.rename, "rename"),
        )

    def presentation(self, general: Statement) -> Presentation:
        structure = None if self.structure is None else as_structure(self.structure)
        values, names = by_symbol(self.set, "set"), by_symbol(self.rename, "rename")
        if structure is not None and not has_cover(general):
            for name, size in fixed_sizes(general, structure).items():
                if name in values:
                    raise InputError(
                        f"cannot set {name}: the structure {structure} gives it already"
                    )
                if isinstance(size, Var):
                    names.setdefault(name, spell(size.name))
                else:
                    values[name] = size
            structure = None
        if structure is not None:
            structure, values = _with_sizes_set(structure, values)
        if not isinstance(self.solve_for, str | None):
            raise InputError(
                f"solve_for must be the name of a symbol, such as 'delta', not {self.solve_for!r}"
            )
        unknown = None if self.solve_for is None else symbol_name(self.solve_for)
        return Presentation(_derived(general, structure, unknown), values, names)


def _with_sizes_set(
    structure: Structure, values: dict[str, object]
) -> tuple[Structure, dict[str, object]]:
    """The structure with the values of its symbols as sizes, and the other values."""
    sizes = structure.sizes or structure.kind.symbols
    symbols = {size.name for size in sizes if isinstance(size, Var) and not size.subscripts}
    given = {name: exact(name, value) for name, value in values.items() if name in symbols}
    if not given:
        return structure, values
    typed = [given.get(size.name, size) if isinstance(size, Var) else size for size in sizes]
    others = {name: value for name, value in values.items() if name not in given}
    return as_structure(f"{structure.name}:{','.join(map(str, typed))}"), others


@lru_cache(maxsize=64)
def _derived(statement: Statement, structure: Structure | None, unknown: str | None) -> Statement:
    """The corollary that was asked for. It is proved here, so that nothing else can be printed."""
    if isinstance(statement, Derived) and unknown is not None:
        statement = _whole_bound_solved(statement, structure, unknown)
    elif unknown is not None:
        # These need SymPy, which printing does not.
        from theory.bounds.structures.solving import prepared, solved

        statement = prepared(statement, unknown)
        statement = solved(specialised(statement, structure) if structure else statement, unknown)
    elif structure is not None:
        statement = specialised(statement, structure)
    statement = in_users_letters(statement)
    if isinstance(statement, Corollary):
        statement.theorem  # noqa: B018
    return statement


def _whole_bound_solved(general: Derived, structure: Structure | None, unknown: str) -> Corollary:
    met = within_epsilon(general, unknown)
    if structure is not None:
        met = specialised(met, structure)
    return met if unknown in TOLERANCES else isolated(met, unknown)
