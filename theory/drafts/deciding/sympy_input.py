"""A SymPy relation as a step. It goes through LaTeX, so that one set of rules reads all input."""

import re
from typing import Any

import sympy

from theory.errors import InputError
from theory.logic.bridge.from_sympy import from_sympy
from theory.logic.terms.core import Var, subterms
from theory.logic.terms.language import PI
from theory.printing.names import checked_symbol, spell
from theory.printing.printer import Printer

_PROPERTIES = {
    "integer": r"{} \in \mathbb{{Z}}", "even": r"{} \text{{ even}}",
    "odd": r"{} \text{{ odd}}", "positive": "{} > 0",
    "negative": "{} < 0", "nonnegative": r"{} \ge 0",
    "nonpositive": r"{} \le 0", "nonzero": r"{} \ne 0",
}  # fmt: skip


def _spelling(name: str) -> str:
    numbered = re.fullmatch(r"([A-Za-z]+)(\d+)", name)
    return checked_symbol(spell(f"{numbered[1]}_{numbered[2]}" if numbered else name))


def as_latex(relation: Any) -> tuple[str, list[str]]:
    """The relation, and what SymPy assumes of its symbols."""
    if isinstance(relation, bool) or relation in (sympy.true, sympy.false):
        raise InputError(
            f"SymPy has already reduced this to {relation}; build it with "
            "evaluate=False, or pass LaTeX"
        )
    if not isinstance(relation, sympy.core.relational.Relational | sympy.And):
        raise InputError(
            "a step or an assumption must be LaTeX or a SymPy relation, not "
            f"{type(relation).__name__}"
        )
    symbols = sorted((s for s in relation.atoms(sympy.Symbol)), key=str)
    functions = sorted(
        {call.func.__name__ for call in relation.atoms(sympy.core.function.AppliedUndef)}
    )
    names = {name: _spelling(name) for name in (*(symbol.name for symbol in symbols), *functions)}
    if len(set(names.values())) < len(symbols) + len(functions):
        raise InputError(f"two different symbols in {relation} would be written alike; rename one")
    term = from_sympy(relation)
    if r"\pi" in names.values() and PI in subterms(term):
        raise InputError("a symbol named pi cannot stand beside the constant")
    families = {base.label for base in relation.atoms(sympy.IndexedBase)}
    assume = [rf"{names[name]} \text{{ function}}" for name in functions]
    for symbol in (s for s in symbols if s in families or Var(s.name) in term.free):
        text = names[symbol.name] + (r"_{\ell}" if symbol in families else "")
        assume += [] if symbol in families else [rf"{text} \text{{ real}}"]
        assume += [
            form.format(text) for fact, form in _PROPERTIES.items() if symbol.assumptions0.get(fact)
        ]
    return Printer(names=names)(term), assume
