"""From displays to verdicts: one for each relation sign, at its line."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from theory.checker.jobs import Given, Job
from theory.checker.pool import decide_all
from theory.checker.verdict import Verdict
from theory.errors import InputError
from theory.reading.documents import Comment, Source
from theory.reading.syntax import Listing, chain_of, syntax
from theory.tex.tokens import Unread

_RELATION_SIGN = re.compile(r"%[^\n]*|(?P<sign>[=<>≤≥≠]|\\(?:[lg]eq?|[lg]eqslant|neq?)(?![A-Za-z]))")
_ASSUMING = ("assume", "assume throughout", "given")


def claim_source(claim: str, assume: Sequence[str]) -> Source:
    return Source(text=claim, comments=[Comment("assume", text, 0) for text in assume or ["nothing"]])


def check_claim(claim: object, assume: object, timeout: float) -> Verdict:
    texts, implied = [], list[str]()
    for part in (claim, *(assume if isinstance(assume, Iterable) and not isinstance(assume, str) else [assume])):
        if not isinstance(part, str):
            from theory.checker.sympy_input import as_latex

            part, more = as_latex(part)
            implied += more
        texts.append(part)
    source = claim_source(texts[0], [*texts[1:], *dict.fromkeys(implied)])
    if (count := len(list(_steps(source, set(), set())))) > 1:
        raise InputError(f"this chain has {count} steps; check them one at a time, or with `fracbound check`")
    return check_all([source], timeout)[0]


def check_all(
    displays: Sequence[Source],
    timeout: float,
    file: str | None = None,
    progress: Callable[[int, int], object] = lambda done, total: None,
) -> list[Verdict]:
    if not 0 < timeout < 10**6 or math.isnan(timeout):
        raise InputError(f"the timeout must be a positive number of seconds below a million, not {timeout}")
    defined: set[str] = set()
    seen: set[str] = set()
    steps = [(source, line, step) for source in displays for line, step in _steps(source, defined, seen)]
    jobs, done = [step for _, _, step in steps if isinstance(step, Job)], iter(range(1, len(steps) + 1))
    outcomes = iter(decide_all(jobs, timeout, lambda: progress(next(done), len(jobs))))
    verdicts = []
    for source, line, step in steps:
        outcome = next(outcomes) if isinstance(step, Job) else step
        verdict = _unread(source, outcome, file is not None) if isinstance(outcome, Unread) else outcome
        verdicts.append(replace(verdict, file=file, line=line))
    return verdicts


def _assumptions(source: Source) -> list[Comment]:
    return [comment for comment in source.comments if comment.kind in _ASSUMING]


def _steps(source: Source, defined: set[str], seen: set[str]) -> Iterator[tuple[int, Job | Verdict | Unread]]:
    """`defined` and `seen` gather the symbols of the displays so far."""
    try:
        listing = _parsed(source)
        chain = chain_of(listing)
    except Unread as error:
        first = next((found.start() for found in _RELATION_SIGN.finditer(source.text) if found["sign"]), 0)
        yield source.place(first), error
        return
    names = {item.name for run in listing.products() for item in run if item.kind == "NAME"}
    is_closed = any(comment.kind == "assume" for comment in source.comments)
    stands_alone = any(comment.kind == "assume" and comment.text == "nothing" for comment in source.comments)
    has_premise = any(comment.kind == "by" and "ref" in comment.text for comment in source.comments)
    given = Given.ALL if is_closed else Given.SOME
    for position, sign in enumerate(chain.signs):
        subject, *rest = chain.sides[position][0].items
        is_symbol = subject.kind == "NAME" and len(chain.sides[position]) == 1 and not chain.sides[position][0].signs
        is_symbol = is_symbol and subject.above is None and all(item.is_bracket("()") for item in rest)
        others = [item.name for run in Listing([chain._replace(sides=chain.sides[1:])], 0).products() for item in run]
        is_new = position == 0 and is_symbol and subject.name not in {*seen, *others} and not is_closed
        if sign.text == ":=" or (sign.text == "=" and is_new):
            defined.add(subject.name)
            yield source.place(sign.position), Verdict(verdict="definition", claim=" ".join(source.text.split()))
            continue
        leans = has_premise or (not names.isdisjoint(defined) and not stands_alone)
        assume = [comment.text for comment in _assumptions(source)]
        yield (
            source.place(sign.position),
            Job(source.text, assume, position, Given.NOT_ITS_PREMISES if leans else given),
        )
    seen |= names


def _parsed(source: Source) -> Listing:
    if source.fault:
        raise Unread(source.fault, 0)
    if any(comment.kind == "with probability" for comment in source.comments):
        raise Unread("% with probability: is not read; write the probability in the display", 0)
    for which, text in enumerate([source.text, *(comment.text for comment in _assumptions(source))]):
        for command in re.finditer(r"\\[A-Za-z]+", text):
            if command[0] in source.macros:
                raise Unread(
                    f"{command[0]} is defined in this file, and macros are not expanded",
                    command.start(),
                    which - 1 if which else None,
                )
    return syntax(source.text)


def _unread(source: Source, error: Unread, in_file: bool) -> Verdict:
    if error.assumption is None:
        text, where = (
            source.text,
            f"line {source.place(error.position)}" if in_file else f"character {error.position + 1}",
        )
    else:
        comment = _assumptions(source)[error.assumption]
        text = comment.text
        where = f"the assumption on line {comment.line}" if comment.line else f"assumption {error.assumption + 1}"
    ahead = " ".join(text[error.position : error.position + 24].split())
    return Verdict(
        verdict="unread", claim=" ".join(source.text.split())[:500], reason=f"{error} ({where}, at “{ahead}”)"
    )
