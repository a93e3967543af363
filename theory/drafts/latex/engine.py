"""TeX's main loop: expand each macro, obey each primitive, and hand on the tokens that are left."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from theory.drafts.latex.characters import spelled_in_latex
from theory.drafts.latex.lexer import FAULT, PARAGRAPH, Token, fault, text_of
from theory.drafts.latex.macros import Alias, Doubt, Macro, Meaning, Register
from theory.drafts.latex.meanings import Changes, Meanings, Mode
from theory.drafts.latex.spans import Notice, Source, Span
from theory.drafts.latex.standard import is_conditional, is_standard, may_be_predefined
from theory.drafts.latex.stream import Stream, Unclosed
from theory.errors import InputError

LONGEST_EXPANSION = 50_000  # Tokens from one macro call, with all that it calls.
MOST_EXPANDED, MOST_EXPANDED_PER_BYTE = 1_000_000, 4
# Two primitives that no file can spell: any conditional that is not known, and an assignment.
UNKNOWN_TEST, SET_REGISTER = r"\unknown test", r"\set register"
_PLAIN = frozenset(map(chr, range(128))) - set("{}$&~")

Command = Callable[[Token], Token | None]  # Returns the token that is handed on, if any.
Expandable = Callable[[Token], None]


@dataclass(eq=False)
class Conditional:
    """One whose \\fi has not been reached."""

    token: Token
    is_testing: bool = True
    doubt: str = ""  # If it is set, every branch is read.
    branches: list[Changes] = field(default_factory=list)  # What each of them has defined.
    has_else: bool = False


class Depths(NamedTuple):
    groups: int
    conditionals: int


class Engine:
    def __init__(self, everywhere: Mapping[str, Macro], in_formulas: Mapping[str, Macro]) -> None:
        self.meanings = Meanings()
        self.notices: list[Notice] = []
        self.stream = Stream()
        self.conditionals: list[Conditional] = []
        self.commands: dict[str, Command] = {}
        self.expandables: dict[str, Expandable] = {}
        self.lasting = {r"\csname"}  # The commands that may define something or open a file.
        self.prefixes: set[str] = set()  # Such as \global, before the next assignment.
        self.in_formula = False
        self.previous = ""  # The latest token that was handed on, spaces aside.
        self.bytes_read = 0
        self._everywhere = everywhere
        self._in_formulas = in_formulas
        self._plain = set(_PLAIN)  # The characters that only stand for themselves.
        self.meanings.inert |= _PLAIN
        self._outer: list[tuple[Stream, Callable[[], None] | None]] = []
        self._runaways: set[Macro] = set()
        # All that a call leads to is charged to the macro that the author wrote at its span.
        self._calls: dict[tuple[Source, int], tuple[Token, Macro, Depths]] = {}
        self._work: dict[tuple[Source, int], int] = {}
        self._spent = 0

    # Reading

    def next(self) -> Token | None:
        """The next token that is no macro. `\\begin{align}` comes as one token."""
        while True:
            token = self.stream.next()
            if token is None:
                if not self._leave():
                    return None
                continue
            if token.text in ("{", "}", "$"):  # Half of all that is obeyed, and never redefined.
                token = self.commands[token.text](token)
            elif token.text not in self._plain:
                token = self._obey_guarded(token)
            if token is not None:
                if token.text != " ":
                    self.previous = token.text
                if not self.stream.is_silent:
                    return token

    def characters(self) -> list[Token]:
        """As many of the next tokens as only stand for themselves. This is the fast way to read."""
        tokens = self.stream.run(self.meanings.inert if self.in_formula else self._plain)
        if not tokens:
            return tokens
        last = tokens[-1].text
        if last != " ":
            self.previous = last
        elif len(tokens) > 1:
            self.previous = tokens[-2].text
        return [] if self.stream.is_silent else tokens

    def enter(self, stream: Stream, on_leaving: Callable[[], None] | None = None) -> None:
        """Read this stream to its end, and then go on with the present one."""
        self._outer.append((self.stream, on_leaving))
        self.stream = stream

    def _leave(self) -> bool:
        if not self._outer:
            return False
        self.stream, on_leaving = self._outer.pop()
        if on_leaving is not None:
            on_leaving()
        return True

    def stop(self) -> None:
        """Read no further in any file."""
        while self._leave():
            pass
        self.stream.close()

    @contextmanager
    def aside(self, tokens: Iterable[Token]) -> Iterator[None]:
        """Read these tokens, and nothing that follows them."""
        stream = self.stream
        outer = self._outer
        self.stream = Stream(tokens, stream.is_silent)
        self._outer = []
        try:
            yield
        finally:
            self.stream = stream
            self._outer = outer

    @property
    def depths(self) -> Depths:
        return Depths(len(self.meanings.groups), len(self.conditionals))

    def unwind(self, depths: Depths) -> None:
        """Close the conditionals and the groups that were opened since."""
        while len(self.conditionals) > depths.conditionals:
            self.close_conditional()
        self.meanings.close_to(depths.groups)

    def close_conditional(self) -> None:
        conditional = self.conditionals.pop()
        if conditional.doubt:
            branches = [*conditional.branches, self.meanings.take_back()]
            if not conditional.has_else:
                branches.append({})
            self.meanings.merge(branches, f"it is defined under {_place(conditional.token)}")

    @property
    def is_math(self) -> bool:
        return self.meanings.groups[-1].mode in (Mode.MATH, Mode.BOXED_MATH)

    @property
    def doubts(self) -> list[Conditional]:
        """The open conditionals whose outcome is not known."""
        return [conditional for conditional in self.conditionals[-100:] if conditional.doubt]

    def warn(self, span: Span, message: str) -> None:
        if not self.stream.is_silent:
            self.notices.append(Notice(span, message))

    # Meanings

    def meaning(self, token: Token) -> Meaning | None:
        """What the author or a built-in macro makes of the token, in text."""
        own = None if token.is_primitive else self.meanings.table.get(token.text)
        return own or self._everywhere.get(token.text)

    def is_defined(self, name: str) -> bool | None:
        """None if it is not known. A name that means \\relax counts as undefined, as in LaTeX."""
        meaning = self.meanings.table.get(name)
        if isinstance(meaning, Alias):
            return not meaning.is_vacant and meaning.text != r"\relax"
        if isinstance(meaning, Macro) and meaning.is_tentative:
            return None
        if meaning is not None or is_standard(name) or ("@" in name and self._is_known(name)):
            return True
        return None if may_be_predefined(name) else False

    def _is_known(self, name: str) -> bool:
        tables = self.meanings.table, self._everywhere, self.commands, self.expandables
        return any(name in table for table in tables)

    def assign(self, name: str, meaning: Meaning | None) -> None:
        self.meanings.assign(name, meaning, r"\global" in self.prefixes)

    def add_lasting(self, commands: Mapping[str, Command]) -> None:
        self.commands |= commands
        self.lasting |= commands.keys()

    def activate(self, character: str, command: Command) -> None:
        """Have a character that only stood for itself obeyed as a command."""
        if character in self._plain:
            self._plain.remove(character)
            self.commands[character] = command

    # Obeying

    def _obey_guarded(self, token: Token) -> Token | None:
        stream = self.stream
        try:
            result = self._obey(token)
        except Unclosed as error:
            self.spend(len(error.taken), token)
            stream.push(error.taken)
            result = self._give_up(token, f"{token.text}: {error}")
        except RecursionError:
            stream.abandon()
            result = self._give_up(token, f"{token.text} is nested too deeply")
        if stream.comments:
            stream.push(stream.comments)
            stream.comments = []
        return result

    def _obey(self, token: Token) -> Token | None:
        text = token.text
        meaning = None if token.is_primitive else self.meanings.table.get(text)
        if meaning is None and self.in_formula:
            meaning = self._in_formulas.get(text)
        meaning = meaning or self._everywhere.get(text)
        if meaning is not None:
            return self._follow(meaning, token)
        if (command := self.commands.get(text)) is not None:
            return command(token)
        is_test = text[:3] == r"\if"
        if (is_test or text in self.expandables) and self._expand_primitive(token):
            return None
        self.prefixes.clear()
        if not self.in_formula:
            return token
        if len(text) == 1 and not text.isascii():
            return spelled_in_latex(token, self.stream, self.previous, self.is_math)
        if text[1:].isalpha() and text != PARAGRAPH and not (token.is_primitive or is_test):
            self.meanings.inert.add(text)
        return token

    def _follow(self, meaning: Meaning, token: Token) -> Token | None:
        if isinstance(meaning, Macro):
            if self.is_layout(meaning):
                return token
            self.call(meaning, token)
        elif isinstance(meaning, Doubt):
            return _doubted(token, meaning) if self.in_formula else token
        elif isinstance(meaning, Register):
            return self.commands[SET_REGISTER](token)
        elif meaning.is_vacant:
            return self._obey(token._replace(is_primitive=True))
        else:
            self.stream.push([Token(meaning.text, token.span, True, True)])
        return None

    def is_layout(self, macro: Macro) -> bool:
        """Whether a package built it for text, on internals that could only be misread."""
        if not macro.is_from_package or self.in_formula or self.stream.is_silent:
            return False
        return not all(map(self._is_known, macro.internals))

    # Expanding

    def expand_once(self, token: Token) -> bool:
        """Replace the token by its expansion, if it has one."""
        meaning = self.meaning(token)
        if isinstance(meaning, Macro):
            self.call(meaning, token)
        elif isinstance(meaning, Doubt):
            self.stream.push([_doubted(token, meaning)])
        elif isinstance(meaning, Alias) and not meaning.is_vacant:
            return self.expand_once(Token(meaning.text, token.span, True, True))
        else:
            return meaning is None and self._expand_primitive(token)
        return True

    def _expand_primitive(self, token: Token) -> bool:
        text = token.text
        if text in self.expandables:
            self.expandables[text](token)
        elif text.startswith(r"\if") and is_conditional(text, self.stream.peek()):
            self.expandables[UNKNOWN_TEST](token)
        else:
            return False
        return True

    def unexpandable(self) -> Token | None:
        """The next token that does not expand. Nothing is obeyed."""
        while (token := self.stream.next()) is not None and self.expand_once(token):
            pass
        return token

    def expanded(self, tokens: Iterable[Token]) -> list[Token]:
        """What \\edef makes of the tokens."""
        result: list[Token] = []
        with self.aside(tokens):
            while (token := self.stream.next()) is not None:
                meaning = self.meaning(token)
                is_protected = isinstance(meaning, Macro) and meaning.is_protected
                if token.text in (r"\noexpand", r"\protect"):
                    result += self.stream.ahead(1)
                    self.stream.next()
                elif token.text == r"\unexpanded":
                    result += _with_doubled_hashes(self.general_text())
                elif is_protected or not self.expand_once(token):
                    result.append(token)
        return result

    def general_text(self) -> list[Token]:
        """The argument of a primitive, which expands what comes before its brace."""
        token = self.unexpandable()
        self.stream.push([token] if token else [])
        return self.stream.argument()

    def name(self) -> str:
        """The next argument, expanded, as the name of a file or an environment is."""
        tokens = self.stream.argument()
        if all(token.text in _PLAIN for token in tokens):
            return "".join(token.text for token in tokens).strip()
        return text_of(self.expanded(tokens))

    def call(self, macro: Macro, token: Token) -> None:
        place = token.span[:2]
        if macro in self._runaways:
            self.stream.push([fault(_endless(token), token.span)])
            return
        if place not in self._calls:
            self._calls[place] = token, macro, self.depths
        body = macro.expand(self.stream, token.span)
        self.stream.push(body)
        self.spend(len(body) + 1, token)
        work = self._work[place] = self._work.get(place, 0) + 1 + len(macro.body) + len(body) // 4
        if work > LONGEST_EXPANSION:
            self._run_away(*self._calls[place])

    def _run_away(self, token: Token, macro: Macro, depths: Depths) -> None:
        self._runaways.add(macro)
        waiting = dict.fromkeys(self.stream.abandon())
        self.stream.push([other for other in waiting if other.span[:2] != token.span[:2]])
        self.unwind(depths)
        self.stream.push([self._give_up(token, _endless(token))])

    def forget(self, span: Span) -> None:
        """A new call may stand at this span, as those of one comment all do."""
        self._calls.pop(span[:2], None)
        self._work.pop(span[:2], None)

    def spend(self, tokens: int, token: Token) -> None:
        self._spent += tokens
        if self._spent > (limit := MOST_EXPANDED + MOST_EXPANDED_PER_BYTE * self.bytes_read):
            raise InputError(
                f"{token.span}: the macros up to {token.text} expand to over {limit:,} tokens"
            )

    def _give_up(self, token: Token, message: str) -> Token:
        self.warn(token.span, message)
        return fault(message, token.span)


def has_fault(tokens: Iterable[Token]) -> bool:
    return any(token.text.startswith(FAULT) for token in tokens)


def _endless(token: Token) -> str:
    return f"{token.text} expands without end, or to over {LONGEST_EXPANSION:,} tokens"


def _doubted(token: Token, doubt: Doubt) -> Token:
    return fault(f"the meaning of {token.text} is not known: {doubt.reason}", token.span)


def _place(test: Token) -> str:
    return f"a test whose outcome is not known ({test.span})"


def _with_doubled_hashes(tokens: list[Token]) -> list[Token]:
    return [copy for token in tokens for copy in [token] * (2 if token.text == "#" else 1)]
