"""The commands that rearrange tokens, such as \\expandafter and \\csname."""

from collections.abc import Callable
from functools import partial

from theory.drafts.latex.conditionals import command_name, leave_doubt_early
from theory.drafts.latex.engine import Engine
from theory.drafts.latex.lexer import Token, built_in, fault, spelled, standing_at, text_of
from theory.drafts.latex.macros import RELAXED, Macro
from theory.drafts.latex.standard import commands
from theory.drafts.latex.stream import braced, items, unbraced

LONGEST_RANGE = 200
# LaTeX's macros take a macro as one whole argument. TeX's own ^, _ and \sqrt expand it first, and
# take only its first token.
_ARGUMENTS = dict.fromkeys(
    commands("frac dfrac tfrac cfrac nicefrac sfrac binom dbinom tbinom overset underset"), 2
) | dict.fromkeys(
    commands("hat bar tilde check dot ddot vec breve acute grave widehat widetilde underline")
    | commands("mathbf mathrm mathcal mathbb mathsf mathit mathtt mathfrak mathscr mathds mathbbm")
    | commands("overline boldsymbol bm pmb operatorname textrm textbf textit pmod"),
    1,
)


def _expand_after(engine: Engine, _: Token) -> None:
    stream = engine.stream
    first, second = (stream.next() for _ in range(2))
    if second is not None and not (leave_doubt_early(engine, second) or engine.expand_once(second)):
        stream.push([second])
    stream.push([first] if first else [])


def _csname(engine: Engine, token: Token) -> None:
    name = command_name(engine)
    span = token.span.to(engine.stream.last.span) if engine.stream.last else token.span
    if name is None:
        engine.stream.push([fault(r"the name that this \csname spells is not known", span)])
        return
    if engine.is_defined(name) is False and name not in engine.meanings.table:
        engine.meanings.assign(name, RELAXED)
    engine.stream.push([Token(name if len(name) > 1 else r"\relax", span, True)])


def _no_expand(engine: Engine, token: Token) -> None:
    """Outside \\edef, it makes a macro act as \\relax."""
    following = engine.stream.next()
    if following is not None:
        is_macro = isinstance(engine.meaning(following), Macro)
        engine.stream.push(built_in(r"\relax", token.span) if is_macro else [following])


def _as_characters(engine: Engine, text: str, token: Token) -> None:
    # A brace that is only a character must not open a group, nor a percent sign a comment.
    safe = {"{": r"\{", "}": r"\}", "%": r"\%", "$": r"\$", "#": r"\#"}
    engine.stream.push([Token(safe.get(letter, letter), token.span, True) for letter in text])


def _string(engine: Engine, token: Token) -> None:
    following = engine.stream.next()
    _as_characters(engine, following.text if following else "", token)


def _detokenize(engine: Engine, token: Token) -> None:
    _as_characters(engine, "".join(spelled(engine.general_text())), token)


def _change_case(engine: Engine, change: Callable[[str], str], _: Token) -> None:
    engine.stream.push(
        [
            token.respelled(change(token.text)) if token.text.isalpha() else token
            for token in engine.general_text()
        ]
    )


def _keep_arguments_whole(engine: Engine, count: int, token: Token) -> Token:
    """Put braces round each argument that is a macro, as in \\frac1\\n."""
    stream = engine.stream
    if not engine.in_formula or len(engine.meanings.groups) > 100:
        return token
    taken: list[Token] = []
    if token.text == r"\operatorname" and stream.peek() == "*":
        taken += stream.argument()
    for remaining in reversed(range(count)):
        if not remaining and not _may_be_whole(stream.peek()):
            break
        if (argument := stream.solid()) is None:
            break
        if argument.text == "{":
            stream.push([argument])
            taken += stream.group()
        else:
            taken += (
                braced([argument], argument.span) if _is_whole(engine, argument) else [argument]
            )
    stream.push(taken)
    return token


def _box(engine: Engine, token: Token) -> Token | None:
    """\\mbox{\\boldmath$x$} is the old way to write \\boldsymbol{x}."""
    stream = engine.stream
    if engine.in_formula and [t.text for t in stream.ahead(3)] == ["{", r"\boldmath", "$"]:
        _, _, *inside = content = stream.argument()
        if [other.text for other in inside].count("$") == 1 and inside[-1].text == "$":
            stream.push([*built_in(r"\boldsymbol", token.span), *braced(inside[:-1], token.span)])
            return None
        stream.push(braced(content, token.span))
    return _keep_arguments_whole(engine, 1, token)


def _may_be_whole(text: str) -> bool:
    return len(text) > 1 or not text.isascii()


def _is_whole(engine: Engine, token: Token) -> bool:
    macro = engine.meaning(token)
    if not isinstance(macro, Macro):
        return not token.text.isascii() and token.text.isalnum()
    return all(parameter.kind in "odte" for parameter in macro.parameters)


def _root(engine: Engine, token: Token) -> Token:
    """With an index, \\sqrt takes its argument as a macro does."""
    stream = engine.stream
    if engine.in_formula and stream.peek() == "[" and "]" in text_of(stream.ahead(20)):
        index = stream.until("]")
        index += [stream.last] if stream.last else []
        _keep_arguments_whole(engine, 1, token)
        stream.push(index)
    return token


def _listed(tokens: list[Token]) -> list[list[Token]]:
    """The items of a list of pgffor, with a range such as `A,...,Z` written out."""
    listed = items(tokens)
    texts = [text_of(item) for item in listed]
    if len(texts) != 3 or texts[1] != "...":
        return [] if "..." in texts else listed
    first, _, last = texts
    if first.isdecimal() and last.isdecimal() and len(first + last) < 9:
        values = list(map(str, range(int(first), int(last) + 1)[:LONGEST_RANGE]))
    elif len(first) == len(last) == 1:
        values = list(map(chr, range(ord(first), ord(last) + 1)[:LONGEST_RANGE]))
    else:
        return []
    return [standing_at(value, tokens[0].span) for value in values]


def _for_each(engine: Engine, token: Token) -> Token | None:
    """A loop is run if it defines macros, as for \\cA to \\cZ. A picture's is read just once."""
    stream = engine.stream
    head = [other for other in stream.ahead(5) if other.text != " "]
    if [other.text for other in head[1:4]] != ["i", "n", "{"]:
        return token
    variable = stream.until("in")
    values = stream.argument()
    body = stream.argument() if stream.peek() == "{" else []
    if not any(other.text in (r"\xdef", r"\gdef", r"\global", r"\csxdef") for other in body):
        if variable and engine.meaning(variable[0]):  # The loop hides a macro of the same name.
            body = [
                *built_in(r"\pgfmathsetmacro", token.span),
                variable[0],
                *braced([], token.span),
                *body,
            ]
        stream.push(braced(body, token.span) if body else [])
        return None
    for value in reversed(_listed(values)):
        setting = [*built_in(r"\def", token.span), *variable, *braced(unbraced(value), token.span)]
        engine.spend(len(body), token)
        stream.push(braced([*setting, *body], token.span))
    engine.previous = ""
    return None


def _for_items(engine: Engine, token: Token) -> None:
    """The \\forcsvlist of etoolbox: a handler, and the list that it is applied to."""
    handler = engine.stream.argument()
    for item in reversed(items(engine.stream.argument())):
        engine.spend(len(handler), token)
        engine.stream.push([*handler, *braced(unbraced(item), token.span)])


def _label(engine: Engine, token: Token) -> Token:
    """With cleveref, a kind in brackets may come before the name."""
    engine.stream.optional()
    return token


def install(engine: Engine) -> None:
    engine.expandables |= {
        r"\expandafter": partial(_expand_after, engine),
        r"\csname": partial(_csname, engine),
        r"\noexpand": partial(_no_expand, engine),
        r"\string": partial(_string, engine),
        r"\detokenize": partial(_detokenize, engine),
        r"\unexpanded": lambda _: engine.stream.push(engine.general_text()),
        r"\expanded": lambda _: engine.stream.push(engine.expanded(engine.general_text())),
        r"\forcsvlist": partial(_for_items, engine),
    }
    engine.commands |= {
        r"\relax": lambda _: None,
        r"\protect": lambda _: None,
        r"\@asitis": lambda _: engine.stream.next(),
        r"\uppercase": partial(_change_case, engine, str.upper),
        r"\lowercase": partial(_change_case, engine, str.lower),
        r"\sqrt": partial(_root, engine),
        r"\label": partial(_label, engine),
        r"\foreach": partial(_for_each, engine),
    }
    engine.commands |= dict.fromkeys(commands("text mbox hbox"), partial(_box, engine))
    for name, count in _ARGUMENTS.items():
        engine.commands[name] = partial(_keep_arguments_whole, engine, count)
