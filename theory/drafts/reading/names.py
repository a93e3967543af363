"""A symbol with its subscripts and arguments, as a variable applied to them."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from theory.drafts.conventions import (
    CUSTOMARY_FUNCTIONS,
    ESTIMATES,
    is_calligraphic,
    is_word,
    letter_of,
)
from theory.drafts.formulas.tree import Item, Listing, alone, written
from theory.drafts.formulas.unread import Unread
from theory.drafts.formulas.vocabulary import STANDARD_NAMES, TRANSPOSED
from theory.drafts.reading.ellipses import run_of
from theory.drafts.reading.shapes import COORDINATE, OMEGA, Unmodelled, shaped
from theory.drafts.reading.symbols import NUMBER_SETS
from theory.logic.terms import language as L
from theory.logic.terms.core import Term, Var
from theory.logic.terms.sorts import BOOL, REAL, Sort, function

if TYPE_CHECKING:
    from theory.drafts.reading.reader import Reader

EULER = L.exp(1)

_PARTINGS = (",", ";", ":", r"\mid", r"\|")


def has_upper_index(reader: Reader, item: Item, is_called: bool) -> bool:
    """x⁽ᵗ⁾, Vᵖ(s), f⁻¹(y), and any superscript of a vector, are not powers."""
    if item.above is None or item.name in ("e", r"\mathrm{e}"):
        return False
    raised = item.above.item
    if reader.symbols.is_vector(item) or len(item.above.entries) > 1:
        return True
    if is_called:
        return raised is None or raised.kind != "NUMBER"
    if raised is None or not raised.is_bracket("()") or not raised.is_plain:
        return False
    return len(list(raised.parts[0].items())) == 1 or not reader.choices.other_way(
        "whether a bracketed superscript is a power"
    )


def scripted_name(reader: Reader, item: Item, has_index: bool, arguments: list[Term]) -> str:
    """Reads the subscripts and any upper index into `arguments`, and gives their template."""
    template = item.name
    # An index is no candidate for being random.
    with reader.scoped(in_vector=False, averages=(set(),)):
        if item.below is not None:
            template = f"{_braced(template, '_')}_{{{_subscripts(reader, item.below, arguments)}}}"
        if has_index and item.above is not None:
            template = _braced(template, "^") if "^" in item.name else template
            template += f"^{{{_upper_index(reader, item.above, arguments)}}}"
    return template


def symbol(reader: Reader, item: Item, bracket: Item | None = None, gives: Sort = REAL) -> Term:
    """An upper index is read here. A power is not."""
    whole = reader.scope.bound.get(written(alone(replace(item, above=None))))
    if whole is not None and item.below and not bracket:
        return whole
    _refuse_other_kinds(reader, item, bracket is not None, gives)
    if (constant := _constant(reader, item, bracket is not None)) is not None:
        return constant
    return _applied(reader, item, bracket, gives)


def _applied(reader: Reader, item: Item, bracket: Item | None, gives: Sort) -> Term:
    name = item.name
    symbols = reader.symbols
    scope = reader.scope
    arguments: list[Term] = []
    has_index = has_upper_index(reader, item, bracket is not None)
    template = scripted_name(reader, item, has_index, arguments)
    scripts = len(arguments)
    is_plain = not has_index and not (
        item.below is not None and {*_PARTINGS[1:], r"\dots"} & set(written(item.below).split())
    )
    if symbols.is_vector(item):
        arguments.append(COORDINATE)
    count = len(arguments)
    if bracket is not None:
        listed = _listed(reader, bracket.parts[0], arguments)
        template += f"{bracket.text[0]}{listed}{bracket.text[1]}"
        is_plain &= bracket.text == "()" and not any(
            mark in listed for mark in ("@", *_PARTINGS[1:])
        )
    if name in scope.bound and not scripts and name not in scope.within:
        variable = scope.bound[name]
        if is_plain and variable.sort == function(
            *(argument.sort for argument in arguments), gives
        ):
            return variable(*arguments)
        arguments.append(variable)  # Used in a second way, so it is some function of what is bound.
        is_plain = False
    elif name in scope.within:
        arguments.append(scope.within[name])
        is_plain = False
    elif bracket is None or _may_be_random_function(reader, name, bracket):
        reader.may_be_random(name)
    if (
        name in symbols.random and name not in scope.within and (scripts or name not in scope.bound)
    ) or gives == BOOL:
        arguments.append(scope.conditioned.get(name, OMEGA) if item.below is None else OMEGA)
    is_part = name in scope.within and scope.within[name].name == name  # As aᵢ is of a bound a.
    is_member = (
        bracket is None
        and len(arguments) - (OMEGA in arguments) - is_part == count
        and _is_indexed(item)
    )
    _note_meaning(reader, item, bracket is not None, is_plain or is_member)
    if not is_plain:
        return shaped(name, template, arguments, gives, scripts)
    variable = Var(name, function(*(argument.sort for argument in arguments), gives), count)
    _note_use(reader, item, variable)
    return variable(*arguments)


def _note_use(reader: Reader, item: Item, variable: Var) -> None:
    """A name that stands for two things is read more generally than it is meant."""
    name = item.name
    symbols = reader.symbols
    count = variable.subscripts
    uses = reader.variables.setdefault(f"{name} {count}", set())
    uses.add(variable)
    if len(uses) > 1 or (
        not symbols.is_vector(item)
        and (name, count - 1) in symbols.vectors
        and not symbols.dimensions
    ):
        reader.unverifiable[name] = None


def member_of_family(reader: Reader, item: Item) -> Term:
    """A function with a subscript, as something that is passed to another."""
    arguments: list[Term] = []
    scripted_name(reader, item, False, arguments)
    reader.may_be_random(item.name)
    inputs = [Var(f"§input{at}") for at in range(reader.symbols.arity[item.name])]
    given = [*arguments, *inputs, *([OMEGA] if item.name in reader.symbols.random else [])]
    return L.lambdas(
        inputs,
        Var(item.name, function(*(term.sort for term in given), REAL), len(arguments))(*given),
    )


def _is_indexed(item: Item) -> bool:
    """x⁽ᵗ⁾ and μ₁:ₙ are members of families like any other."""
    scripts = [written(script) for script in (item.below, item.above) if script is not None]
    return "dots" not in "".join(scripts) and (
        item.above is None or re.fullmatch(r"\(\\?\w+\)", scripts[-1]) is not None
    )


def _braced(text: str, sign: str) -> str:
    return f"{{{text}}}" if sign in text else text


def _refuse_other_kinds(reader: Reader, item: Item, is_called: bool, gives: Sort) -> None:
    symbols, name = reader.symbols, item.name
    is_set = symbols.is_set(item) and not is_calligraphic(name) and not is_called and gives == REAL
    is_misplaced = symbols.is_vector(item) and not reader.scope.in_vector
    is_differential = name == r"\mathrm{d}" and not is_called
    if (
        name == r"\infty"
        or item.text in NUMBER_SETS
        or name in symbols.matrices
        or TRANSPOSED in name
    ):
        raise Unmodelled(f"{item.text} is not a real number", item.position)
    if is_set or is_misplaced or is_differential:
        raise Unmodelled(f"{name} is not a number here", item.position)


def _constant(reader: Reader, item: Item, is_called: bool) -> Term | None:
    name = item.name
    is_own = (
        item.below is not None
        or is_called
        or name in reader.scope.bound
        or name in reader.scope.within
    )
    if name == r"\mathrm{e}" and not is_own:
        return EULER
    if (
        name not in ("e", r"\pi")
        or is_own
        or name in reader.symbols.subjects
        or reader.symbols.is_vector(item)
    ):
        return None
    if name in reader.symbols.doubtful and reader.choices.other_way(
        f"whether {name} is the constant"
    ):
        return None
    # As a subscript, an upper index or an argument, π is more often a policy or a prior.
    is_label = name == r"\pi" and any(
        isinstance(names, set) and not any(names is other for other in reader.averaged)
        for names in reader.scope.averages
    )
    return None if is_label else L.PI if name == r"\pi" else EULER


def _may_be_random_function(reader: Reader, name: str, bracket: Item) -> bool:
    """f(X) is random through X. An estimate L̂(h), or A(f) for a bound f, may be so by itself."""
    if name in reader.symbols.declared_functions:
        return False
    return (
        name in reader.symbols.defined
        or name.startswith(ESTIMATES)
        or not bracket.parts[0].names - reader.scope.bound.keys() - reader.indices
    )


def _note_meaning(reader: Reader, item: Item, is_called: bool, is_plain: bool) -> None:
    name = item.name
    is_standard = (is_word(name) and letter_of(name) in STANDARD_NAMES) or any(
        f"{{{word}}}" in item.marks for word in STANDARD_NAMES
    )
    is_inverse = is_called and item.above is not None and written(item.above) == "- 1"
    if name in reader.symbols.declared_functions and is_plain:
        return
    if (is_standard and is_called) or is_inverse or name.startswith(r"\nabla"):
        reader.opaque[name + "^{-1}" * is_inverse] = None
    elif not is_plain or (is_called and (is_word(name) or name in CUSTOMARY_FUNCTIONS)):
        reader.unverifiable[name] = None


def _hole(term: Term, arguments: list[Term]) -> str:
    arguments.append(term)
    return f"#{{{len(arguments) - 1}}}"


def _subscripts(reader: Reader, below: Listing, arguments: list[Term]) -> str:
    runs = list(below.products())
    is_run = (
        len(runs) == 1
        and len(runs[0]) > 1
        and below.relation
        and not below.relation.sides[0][0].signs
    )
    if is_run and all(
        item.kind == "NAME" or (at and item.kind == "NUMBER") for at, item in enumerate(runs[0])
    ):
        return ",".join(_hole(reader.argument(alone(item)), arguments) for item in runs[0])
    return _listed(reader, below, arguments)


def _upper_index(reader: Reader, above: Listing, arguments: list[Term]) -> str:
    if above.item is not None and above.item.is_bracket("()") and above.item.is_plain:
        return f"({_listed(reader, above.item.parts[0], arguments)})"
    return _listed(reader, above, arguments)


def _listed(reader: Reader, listing: Listing, arguments: list[Term]) -> str:
    """Reads the entries into `arguments`, and gives their template."""
    parts = listing.split(*_PARTINGS)
    partings = [
        *(entry for entry in listing.entries if isinstance(entry, str) and entry in _PARTINGS),
        "",
    ]
    if not all(part.entries for part in parts):
        raise Unread("an entry of this list is missing", listing.position)
    # The terms of each entry, its kind of hole, and what follows it.
    groups: list[tuple[list[Term], str, str]] = []
    entries = iter(zip(parts, partings, strict=True))
    for part, parting in entries:
        if part.item is None or part.item.kind != "DOTS":
            groups.append(([reader.argument(part)], "#", parting))
            continue
        last, parting = next(entries, (None, ""))
        run = (
            None
            if last is None
            else run_of([terms[0] for terms, _, _ in groups], reader.argument(last))
        )
        if run is None:
            return _hole(reader.opaque_term(listing), arguments)
        groups[-run.before :] = [([run.family, run.low, run.high], "@", parting)]
    template = ""
    for terms, hole, parting in groups:
        template += (
            f"{hole}{{{len(arguments)}}}{' ' * (len(parting) > 1)}{parting}{' ' * bool(parting)}"
        )
        arguments += terms
    return template
