"""TeX's integers: in tests, in registers and in counters. None stands for one that is not known."""

import operator
from collections.abc import Callable
from fractions import Fraction
from functools import partial

from theory.drafts.latex.engine import SET_REGISTER, Command, Engine
from theory.drafts.latex.lexer import Token, fault, standing_at
from theory.drafts.latex.macros import Macro, Register

LARGEST = 2**31 - 1
RELATIONS = {"<": operator.lt, "=": operator.eq, ">": operator.gt}
_CONSTANTS = {r"\z@": 0, r"\@ne": 1, r"\tw@": 2, r"\thr@@": 3, r"\m@ne": -1}
_DIGITS = {8: "01234567", 10: "0123456789", 16: "0123456789ABCDEF"}
_ROMAN = [
    (1000, "m"), (900, "cm"), (500, "d"), (400, "cd"), (100, "c"), (90, "xc"), (50, "l"),
    (40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i"),
]  # fmt: skip
Operation = Callable[[int, int], int]


def _rounded(dividend: int, divisor: int) -> int:
    quotient = Fraction(dividend, divisor)
    return int(quotient + Fraction(1 if quotient > 0 else -1, 2))


def _truncated(dividend: int, divisor: int) -> int:
    return int(Fraction(dividend, divisor))


_LEVELS: list[dict[str, Operation]] = [
    {"+": operator.add, "-": operator.sub},
    {"*": operator.mul, "/": _rounded},
]


def _applied(operation: Operation, left: int | None, right: int | None) -> int | None:
    if left is None or right is None or (not right and operation in (_rounded, _truncated)):
        return None
    result = operation(left, right)
    return result if abs(result) <= LARGEST else None


def solid(engine: Engine) -> Token | None:
    """The next token that does not expand and is no space."""
    while (token := engine.unexpandable()) is not None and token.text == " ":
        pass
    return token


def _accept(engine: Engine, *texts: str) -> str:
    token = solid(engine)
    if token is not None and token.text in texts:
        return token.text
    engine.stream.push([token] if token else [])
    return ""


def number(engine: Engine) -> int | None:
    sign = 1
    while mark := _accept(engine, "+", "-"):
        sign = -sign if mark == "-" else sign
    return _applied(operator.mul, sign, _unsigned(engine))


def _unsigned(engine: Engine) -> int | None:
    token = engine.stream.next()
    if token is None:
        return None
    if token.is_command:
        return _internal(engine, token)
    if token.text == "`":
        character = engine.stream.next()
        _digits(engine, "")
        return ord(character.text[-1]) if character else None
    base = {"'": 8, '"': 16}.get(token.text, 10)
    if base == 10:
        engine.stream.push([token])
    digits = _digits(engine, _DIGITS[base])
    return int(digits, base) if 0 < len(digits) < 20 else None


def _digits(engine: Engine, allowed: str) -> str:
    """The run of digits. One space after it is taken too."""
    digits = ""
    while (token := engine.unexpandable()) is not None and token.text in list(allowed):
        digits += token.text
    if token is not None and token.text != " ":
        engine.stream.push([token])
    return digits


def _internal(engine: Engine, token: Token) -> int | None:
    if token.text == r"\numexpr":
        value = _expression(engine)
        _accept(engine, r"\relax")
        return value
    if token.text == r"\value":
        token = Token(_counter(engine))
    meaning = engine.meaning(token)
    return meaning.value if isinstance(meaning, Register) else _CONSTANTS.get(token.text)


def _expression(engine: Engine, level: int = 0) -> int | None:
    if level == len(_LEVELS):
        if not _accept(engine, "("):
            return number(engine)
        value = _expression(engine)
        return value if _accept(engine, ")") else None
    value = _expression(engine, level + 1)
    while mark := _accept(engine, *_LEVELS[level]):
        value = _applied(_LEVELS[level][mark], value, _expression(engine, level + 1))
    return value


def comparison(engine: Engine) -> bool | None:
    """The truth of a test such as `\\version > 1`."""
    left = number(engine)
    relation = skip_to_relation(engine)
    right = number(engine) if relation else None
    return None if left is None or right is None else bool(RELATIONS[relation](left, right))


def skip_to_relation(engine: Engine) -> str:
    """The relation, after what is left of a quantity that was not understood."""
    if relation := _accept(engine, *RELATIONS):
        return relation
    for count, token in enumerate(engine.stream.ahead(30), 1):
        if token.text in (r"\else", r"\fi", "$", r"\[", r"\begin"):
            break
        if token.text in RELATIONS:
            for _ in range(count):
                engine.stream.next()
            return token.text
    return ""


def _counter(engine: Engine) -> str:
    return r"\c@" + engine.name()


def _roman(value: int) -> str:
    letters = ""
    for worth, numeral in _ROMAN:
        count, value = divmod(max(value, 0), worth)
        letters += numeral * count
    return letters


def _letter(first: str, value: int) -> str:
    return chr(ord(first) + value - 1) if 1 <= value <= 26 else ""


def _write(engine: Engine, spell: Callable[[int], str], token: Token) -> None:
    value = number(engine)
    if value is None:
        engine.stream.push([fault(f"the number after {token.text} is not known", token.span)])
    else:
        text = spell(value)
        engine.spend(len(text), token)
        engine.stream.push(standing_at(text, token.span))


def _assign(engine: Engine, name: str, value: int | None) -> None:
    engine.assign(name, Register(value))
    engine.prefixes.clear()


def _set(engine: Engine, token: Token) -> Token | None:
    """A register that no number follows was given to a command that may do anything with it."""
    is_set = engine.stream.accept("=") or engine.stream.peek() in list("0123456789")
    _assign(engine, token.text, number(engine) if is_set else None)
    return None if is_set else token


def _change(engine: Engine, operation: Operation, token: Token) -> Token | None:
    target = solid(engine)
    if target is None or not isinstance(register := engine.meaning(target), Register):
        engine.stream.push([target] if target else [])
        engine.prefixes.clear()
        return token
    if engine.stream.accept("b"):
        engine.stream.accept("y")
    _assign(engine, target.text, _applied(operation, register.value, number(engine)))
    return None


def _new_counter(engine: Engine, token: Token) -> None:
    """A counter that sections reset is not followed."""
    name = engine.name()
    is_followed = engine.stream.optional() is None
    engine.meanings.assign(rf"\c@{name}", Register(0) if is_followed else None, is_global=True)
    shown = Macro(standing_at(rf"\arabic{{{name}}}", token.span))
    engine.meanings.assign(rf"\the{name}", shown, is_global=True)


def _set_counter(engine: Engine, is_added: bool, _: Token) -> None:
    name = _counter(engine)
    with engine.aside(engine.stream.argument()):
        value = _expression(engine)
    if isinstance(register := engine.meanings.table.get(name), Register):
        value = _applied(operator.add, register.value if is_added else 0, value)
        engine.meanings.assign(name, Register(value), is_global=True)


def _define_constant(engine: Engine, _: Token) -> None:
    name = engine.stream.word()
    engine.stream.accept("=")
    _assign(engine, name, number(engine))


def _name_register(engine: Engine, _: Token) -> None:
    name = engine.stream.word()
    engine.stream.accept("=")
    number(engine)
    _assign(engine, name, None)


def install(engine: Engine) -> None:
    engine.expandables |= {
        r"\number": partial(_write, engine, str),
        r"\the": partial(_write, engine, str),
        r"\romannumeral": partial(_write, engine, _roman),
        r"\@alph": partial(_write, engine, partial(_letter, "a")),
        r"\@Alph": partial(_write, engine, partial(_letter, "A")),
    }
    assignments: dict[str, Command] = {
        SET_REGISTER: partial(_set, engine),
        r"\advance": partial(_change, engine, operator.add),
        r"\multiply": partial(_change, engine, operator.mul),
        r"\divide": partial(_change, engine, _truncated),
        r"\newcount": lambda _: engine.meanings.assign(engine.stream.word(), Register(0), True),
        r"\countdef": partial(_name_register, engine),
        r"\chardef": partial(_define_constant, engine),
        r"\newcounter": partial(_new_counter, engine),
        r"\setcounter": partial(_set_counter, engine, False),
        r"\addtocounter": partial(_set_counter, engine, True),
    }
    engine.add_lasting(assignments)
