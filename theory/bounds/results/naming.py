"""The names that a user gives to the symbols of a result."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import TypeVar

from theory.bounds.extensions import notation as extensions
from theory.bounds.paper import notation
from theory.bounds.structures import colourings
from theory.bounds.structures.letters import spare_letters
from theory.errors import InputError
from theory.logic.proof.abbreviation import own_variable
from theory.logic.proof.matching import plain_name
from theory.logic.terms.core import Const, Lambda, Term, Var, subterms
from theory.printing.names import checked_symbol, spell
from theory.printing.notation import Notation
from theory.printing.printer import Printer

T = TypeVar("T")
NOTATION = notation.NOTATION | extensions.NOTATION | colourings.NOTATION
_SPELLINGS = {
    "H": "H_cal",
    "Q": "Q_cal",
    "δ": "delta",
    "χ": "chi",
    "φ": "varphi",
    "ϕ": "phi",
} | dict.fromkeys(("eps", "varepsilon", "ε", "ϵ"), "epsilon")


def symbol_name(name: str) -> str:
    """The name of a symbol, also when it is typed as TeX."""
    name = re.sub(r"\\(hat|tilde|mathcal) *\{?(.)\}?", r"\2_\1", name.strip()).replace(
        "_mathcal", "_cal"
    )
    name = re.sub(r"\\mathrm|[\\{}]", "", name)
    name = re.sub(r"_?([-+])$", lambda sign: "_plus" if sign[1] == "+" else "_minus", name)
    return _SPELLINGS.get(name, name)


def by_symbol(settings: Mapping[str, T] | None, verb: str) -> dict[str, T]:
    """What a user gave for `set` or `rename`, under the symbols' own names."""
    if not isinstance(settings, Mapping | None) or not all(
        isinstance(name, str) for name in settings or ()
    ):
        raise InputError(
            f"{verb} must be a dict with the names of symbols as keys, not {settings!r:.60}"
        )
    found: dict[str, T] = {}
    for name, value in (settings or {}).items():
        if symbol_name(name) in found:
            raise InputError(f"cannot {verb} {symbol_name(name)!r:.60} twice")
        found[symbol_name(name)] = value
    return found


def require_among(symbols: Collection[str], name: str, verb: str) -> None:
    if name not in symbols:
        choices = ", ".join(sorted(symbols)) or "none"
        raise InputError(f"cannot {verb} {name!r:.60}: the symbols to {verb} are {choices}")


def open_subterms(term: Term) -> Iterator[Term]:
    """The subterms, with each bound variable free under the name that is printed."""
    yield term
    for part in [term(own_variable(term))] if isinstance(term, Lambda) else term.operands:
        yield from open_subterms(part)


def printed_variables(terms: Sequence[Term]) -> dict[str, Var]:
    return {plain_name(v): v for term in terms for part in open_subterms(term) for v in part.free}


class Naming:
    def __init__(self, rename: Mapping[str, str] | None) -> None:
        self.names = {
            name: _checked(name, tex) for name, tex in by_symbol(rename, "rename").items()
        }
        self._asked = list(self.names)
        self.notation = {constant: self._respelled(constant) for constant in NOTATION}

    def _respelled(self, constant: Const) -> Notation:
        old = NOTATION[constant]
        letter = notation.LETTERS.get(constant)
        if letter is None or letter not in self.names:
            return old
        return old._replace(
            template=old.template.replace(spell(letter), spell(letter, stems=self.names), 1)
        )

    def _make_room(self, stated: Sequence[Term], in_proof: Sequence[Term]) -> None:
        """Move aside the letters of the proof alone that the user has given to other symbols."""
        ours = printed_variables(stated).keys()
        local = printed_variables(in_proof).keys() - ours - self.names.keys()
        theirs = {symbol_name(tex) for tex in self.names.values()}
        moves = spare_letters(local & theirs, {*ours, *local, *theirs})
        self.names |= {name: spell(letter) for name, letter in moves.items()}

    def check(self, stated: Sequence[Term], in_proof: Sequence[Term]) -> None:
        """Each renamed symbol must occur in the terms, and no two may end up looking alike."""
        if not self.names:
            return
        self._make_room(stated, in_proof)
        terms = [*stated, *in_proof]
        variables = printed_variables(terms)
        used = {
            part.declared for term in terms for part in subterms(term) if isinstance(part, Const)
        }
        notions = [constant for constant in NOTATION if constant in used]
        letters = {
            notation.LETTERS[constant] for constant in notions if constant in notation.LETTERS
        }
        for name in self._asked:
            if all(
                other.partition("_")[0] != name or other.endswith("_cal") for other in variables
            ):
                require_among({*variables, *letters}, name, "rename")
        printer, usual = Printer(names=self.names), Printer()
        spellings = [
            (name, usual.name(variable), printer.name(variable))
            for name, variable in variables.items()
        ]
        spellings += [
            (notation.LETTERS.get(c, c.name), _head(NOTATION[c]), _head(self.notation[c]))
            for c in notions
        ]
        taken: dict[str, str] = {}
        for name, old, new in sorted(spellings, key=lambda entry: (entry[1] != entry[2], entry[0])):
            if (owner := taken.setdefault(re.sub(r"[{} ]", "", new), name)) != name and new != old:
                raise InputError(f"cannot rename {name} to {new}: that already stands for {owner}")


def _head(written: Notation) -> str:
    return written.template.partition("⟨")[0]


def _checked(name: str, tex: object) -> str:
    try:
        return checked_symbol(str(tex))
    except InputError as error:
        raise InputError(f"cannot rename {name!r:.60}: {error}") from None
